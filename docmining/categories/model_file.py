"""What a category model holds, and its file: an uncompressed zip that docs/categorise.md describes."""

import io
import zipfile
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
from scipy import sparse

from docmining.categories.confidence import Scope
from docmining.categories.corrected_examples import Correction
from docmining.errors import DocminingError
from docmining.storage import MODEL_FILE, TooNewError, from_stored, open_member, read_facts, to_stored, write_archive

_NUMBERS = "<f4"
_LARGEST = 1e6  # far beyond any real weight, and small enough that no sum overflows
_MOST_COUNTED = 1e12  # likewise, of examples or of a word's uses
_STEEPEST_LENGTH_POWER = 2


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
    idf: np.ndarray = field(repr=False)  # (terms,) float32 inverse document frequencies
    weights: np.ndarray = field(repr=False)  # (terms, categories) float32
    calibration: Calibration = field(repr=False)
    scope: Scope | None = field(default=None, repr=False)  # only from examples
    examples: int = 0  # how many it was trained on
    corrections: tuple[Correction, ...] = field(default=(), repr=False)
    validation: Validation | None = None  # only from `train`


def pack(model: Contents) -> bytes:
    facts = {
        "categories": model.categories,
        "subjects": len(model.scope.profiles) if model.scope else 0,
        "examples": model.examples,
        "calibration": to_stored(model.calibration),
        "validation": to_stored(model.validation),
        "corrections": list(map(to_stored, model.corrections)),
    }
    members = {
        "terms.txt": "\n".join(model.terms).encode(),
        "rarity.f32": model.idf.astype(_NUMBERS).tobytes(),
        "weights.f32": model.weights.astype(_NUMBERS).tobytes(),
    }
    if model.scope:
        cells = model.scope.subjects.tocoo()
        members["subjects.f32"] = np.column_stack([cells.row, cells.col, cells.data]).astype(_NUMBERS).tobytes()
        members["profiles.f32"] = model.scope.profiles.astype(_NUMBERS).tobytes()
    write_archive(stream := io.BytesIO(), MODEL_FILE, facts, members)
    return stream.getvalue()


def unpack(data: bytes, name: str) -> Contents:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            if MODEL_FILE.member not in package.namelist():
                raise DocminingError("not_a_model", name=name)
            return _checked(_model(package, read_facts(package, MODEL_FILE)))
    except TooNewError as error:
        raise DocminingError("model_too_new", name=name, version=error.args[0], known=MODEL_FILE.version) from error
    except (DocminingError, MemoryError):
        raise
    except Exception as error:  # damage shows as almost any error of zipfile, json or numpy
        raise DocminingError("model_damaged", name=name) from error


def _member(package: zipfile.ZipFile, name: str) -> bytes:
    with open_member(package, name) as member:
        return member.read()


def _numbers(package: zipfile.ZipFile, name: str, *shape: int) -> np.ndarray:
    numbers = np.frombuffer(_member(package, f"{name}.f32"), _NUMBERS).reshape(shape)
    _require(abs(numbers).max(initial=0) < _LARGEST)
    return numbers


def _scope(package: zipfile.ZipFile, terms: int, subjects: int, categories: int) -> Scope:
    profiles = _numbers(package, "profiles", subjects, categories)
    rows, columns, values = _numbers(package, "subjects", -1, 3).T
    return Scope(sparse.csr_array((values, (rows.astype(int), columns.astype(int))), (terms, subjects)), profiles)


def _model(package: zipfile.ZipFile, facts: dict[str, Any]) -> Contents:
    terms = _member(package, "terms.txt").decode().split("\n")
    return Contents(
        categories=tuple(facts["categories"]),
        terms=terms,
        idf=_numbers(package, "rarity", len(terms)),
        weights=_numbers(package, "weights", len(terms), len(facts["categories"])),
        calibration=from_stored(facts["calibration"], Calibration),
        scope=_scope(package, len(terms), facts["subjects"], len(facts["categories"])) if facts["subjects"] else None,
        examples=facts["examples"],
        corrections=from_stored(facts["corrections"], tuple[Correction, ...]),
        validation=facts["validation"] and from_stored(facts["validation"], Validation),
    )


def _checked(model: Contents) -> Contents:
    """Refuse now whatever would fail, or give nonsense, in the middle of a job."""
    calibration = model.calibration
    _require(len(set(model.categories)) == len(model.categories) > 0 and bool("".join(model.categories).encode()))
    _require(model.idf.min() >= 0 and calibration.length_power <= _STEEPEST_LENGTH_POWER)
    _require(
        all(0 <= value < _LARGEST for value in asdict(calibration).values()) and 0 <= model.examples < _MOST_COUNTED
    )
    _require(calibration.usual_density >= 1 / _LARGEST)
    for correction in model.corrections:
        _require(
            correction.category in model.categories and all(0 < n < _MOST_COUNTED for n in correction.words.values())
        )
    return model


def _require(holds: bool) -> None:
    if not holds:
        raise ValueError("not a valid model")
