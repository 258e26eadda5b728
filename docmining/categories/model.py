"""A category model."""

import io
import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from scipy import sparse

from docmining.files import writing
from docmining.records import Document, Skipped
from docmining.vectors.corpus import Corpus, gather
from docmining.vectors.tfidf import count_terms, weigh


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


@dataclass(frozen=True, eq=False)
class Model:
    categories: tuple[str, ...]
    terms: list[str] = field(repr=False)
    rarity: np.ndarray = field(repr=False)
    weights: np.ndarray = field(repr=False)
    validation: Validation | None = None
    skipped: tuple[Skipped, ...] = ()

    def rows(self, corpus: Corpus) -> sparse.csr_array:
        numbers = {term: number for number, term in enumerate(self.terms)}
        own = np.array([numbers.get(term, -1) for term in corpus.vocabulary.terms], np.int32)
        counts = count_terms(corpus, own >= 0)
        shape = len(corpus), len(numbers)
        return weigh(sparse.csr_array((counts.data, own[counts.indices], counts.indptr), shape), self.rarity)

    def corrected(self, documents: Corpus | Iterable[str | Document], labels: Sequence[str]) -> "Model":
        """Return a model that gives these documents, and ones much like them, these categories (new ones too)."""
        rows = self.rows(documents if isinstance(documents, Corpus) else gather(documents)).toarray()
        names = tuple(dict.fromkeys([*self.categories, *labels]))
        weights = np.pad(self.weights, ((0, 0), (0, len(names) - len(self.categories))))
        for row, label in zip(rows, labels, strict=True):
            weights[:, names.index(label)] += row
        return replace(self, categories=names, weights=weights)

    def to_bytes(self) -> bytes:
        stream = io.BytesIO()
        np.savez(stream, names=json.dumps([self.categories, self.terms]), rarity=self.rarity, weights=self.weights)
        return stream.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes, name: str = "The model") -> "Model":
        arrays = np.load(io.BytesIO(data))
        categories, terms = json.loads(str(arrays["names"]))
        return cls(tuple(categories), terms, arrays["rarity"], arrays["weights"])

    def save(self, path: str | os.PathLike[str]) -> None:
        with writing(path) as stream:
            stream.write(self.to_bytes())
