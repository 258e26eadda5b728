"""What a category model holds, and so what its file does."""

from dataclasses import dataclass, field

import numpy as np

from docmining.categories.corrections import Correction
from docmining.categories.scope import Scope


@dataclass(frozen=True)
class Confusion:
    category: str
    taken_for: str
    count: int


@dataclass(frozen=True)
class Validation:
    """How the examples fared when each was held out of training."""

    examples: int
    accuracy: float
    confusions: tuple[Confusion, ...]  # commonest first
    folds: int
    sizes: tuple[int, ...]  # each category's examples


@dataclass(frozen=True)
class Calibration:
    """What turns scores into a confidence."""

    sharpness: float  # the log odds that a lead of 1 in score is worth
    usual_density: float  # of the evidence in a document that belongs to its category
    length_power: float = 1.0  # a score is the evidence over this power of the document's length


@dataclass(frozen=True, eq=False)
class Contents:
    categories: tuple[str, ...]
    terms: list[str] = field(repr=False)  # runs of syllables
    rarity: np.ndarray = field(repr=False)  # (terms,) float32 inverse document frequencies
    weights: np.ndarray = field(repr=False)  # (terms, categories) float32
    calibration: Calibration = field(repr=False)
    scope: Scope | None = field(default=None, repr=False)  # only from examples
    examples: int = 0  # how many it was trained on
    corrections: tuple[Correction, ...] = field(default=(), repr=False)
    validation: Validation | None = None  # only from `train`
