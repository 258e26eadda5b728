"""A category model: a weight for each term in each category, however they were found."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from docmining.categories.corrections import Correction, corrections_of
from docmining.categories.labels import attach_labels, category_names
from docmining.categories.scope import Scope
from docmining.files import writing
from docmining.values.documents import Document, Skipped
from docmining.vectors.accents import restore_accents
from docmining.vectors.corpus import Corpus, gather

_LEAST_COMMONNESS = 0.4  # as a reading of unaccented text, a term seen in no example ranks just below the stop words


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
class Model:
    categories: tuple[str, ...]
    terms: list[str] = field(repr=False)  # runs of syllables
    rarity: np.ndarray = field(repr=False)  # (terms,) float32 inverse document frequencies
    weights: np.ndarray = field(repr=False)  # (terms, categories) float32
    calibration: Calibration = field(repr=False)
    scope: Scope | None = field(default=None, repr=False)  # only from examples
    examples: int = 0  # how many it was trained on
    corrections: tuple[Correction, ...] = field(default=(), repr=False)
    validation: Validation | None = None  # only from `train`
    skipped: tuple[Skipped, ...] = field(default=(), repr=False)  # examples that could not be used; not saved

    def corrected(self, documents: Corpus | Iterable[str | Document], labels: Sequence[str]) -> "Model":
        """Return a model that gives these documents, and ones much like them, these categories (new ones too).

        Of two corrections of one text, the later holds.
        """
        if not len(labels):
            return self
        if isinstance(documents, Corpus):
            corpus, names = documents, category_names(labels, self.categories)
        else:
            corpus = gather(attach_labels(documents, labels))
            names = category_names((entry.label for entry in corpus.entries), self.categories)
        categories = tuple(dict.fromkeys([*self.categories, *filter(None, names)]))
        added = (0, 0), (0, len(categories) - len(self.categories))
        return replace(
            self,
            categories=categories,
            weights=np.pad(self.weights, added),
            scope=self.scope and replace(self.scope, profiles=np.pad(self.scope.profiles, added)),
            corrections=self.corrections + corrections_of(self.with_accents(corpus), names),
        )

    def with_accents(self, corpus: Corpus) -> Corpus:
        """Read unaccented documents by what the model knows, so that the rest of the batch has no say."""
        seen_in = np.maximum((1 + self.examples) * np.exp(1 - self.rarity) - 1, _LEAST_COMMONNESS)
        # A term without accents may itself come from an unaccented keyword or example, so it proves nothing.
        known = zip(self.terms, seen_in.tolist(), strict=True)
        return restore_accents(corpus, {term: count for term, count in known if count > 1 or not term.isascii()})

    def to_bytes(self) -> bytes:
        from docmining.categories.storage import pack

        return pack(self)

    @staticmethod
    def from_bytes(data: bytes, name: str = "The model") -> "Model":
        from docmining.categories.storage import unpack

        return unpack(data, name)

    def save(self, path: str | os.PathLike[str]) -> None:
        with writing(path) as stream:
            stream.write(self.to_bytes())
