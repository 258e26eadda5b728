"""Documents as words, and which of them have the same text."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from docmining.vectors.copies import copy_keys, text_keys
from docmining.vectors.corpus import Corpus

_SLIGHT_WORDS = 8  # a text has almost no words if it has fewer than this, and under an eighth of the usual number
_COPY_MARK = re.compile(r"(?i)\bcopy\b|bản sao|ban sao|\(\d+\)\.\w+$")


class Distinct(NamedTuple):
    """One document for each text that has words. Only their content decides their order."""

    rows: np.ndarray
    substantial: int  # the first this many shape the groups; the others have almost no text
    point_of: np.ndarray  # for each document, the place of its text in `rows`, or -1


@dataclass(frozen=True, eq=False)
class Texts:
    """Each field has a row for each document, in the order of their ids."""

    ids: np.ndarray
    corpus: Corpus  # with accents restored
    keys: np.ndarray  # equal for the same text
    copy_keys: np.ndarray  # equal for duplicates
    lengths: np.ndarray  # in words
    embeddings: np.ndarray | None

    @classmethod
    def of(cls, corpus: Corpus, ids: np.ndarray, embeddings: np.ndarray | None) -> "Texts":
        keys, lengths = text_keys(corpus)
        return cls(ids, corpus, keys, copy_keys(keys, corpus.entries), lengths, embeddings)

    def select(self, rows: np.ndarray) -> "Texts":
        arrays = {name: values[rows] for name, values in self._arrays().items()}
        return replace(self, corpus=self.corpus.select(rows), **arrays)

    def joined(self, other: "Texts") -> "Texts":
        arrays = {name: np.concatenate([values, getattr(other, name)]) for name, values in self._arrays().items()}
        return replace(self, corpus=self.corpus.joined(other.corpus), **arrays)

    def _arrays(self) -> dict:
        names = "ids", "keys", "copy_keys", "lengths", "embeddings"
        return {name: values for name in names if (values := getattr(self, name)) is not None}

    @cached_property
    def is_quoted(self) -> np.ndarray:
        """Whether a document is a comment or a table's row, whose text is kept whole."""
        return np.array([bool(entry.text) for entry in self.corpus.entries], bool)

    @cached_property
    def distinct(self) -> Distinct:
        order = by_name(self.corpus, self.keys)
        _, first, same = np.unique(self.keys[order], return_index=True, return_inverse=True)
        rows = order[first]
        lengths = self.lengths[rows]
        is_slight = lengths < min(_SLIGHT_WORDS, np.median(lengths[lengths > 0]) / 8 if lengths.any() else 0)
        kept = np.argsort(is_slight, kind="stable")
        kept = kept[lengths[kept] > 0]
        numbers, point_of = np.full(len(rows), -1), np.empty(len(order), np.intp)
        numbers[kept] = np.arange(len(kept))
        point_of[order] = numbers[same]
        return Distinct(rows[kept], int(np.count_nonzero(~is_slight[kept])), point_of)


def by_name(corpus: Corpus, kinds: np.ndarray) -> np.ndarray:
    """Of the rows of one kind, those whose names call them copies come last, and shorter names first."""
    _, inverse, sizes = np.unique(kinds, return_inverse=True, return_counts=True)
    shared = np.flatnonzero(sizes[inverse] > 1).tolist()
    shared.sort(key=lambda row: (bool(_COPY_MARK.search(name := corpus.entries[row].name)), len(name), name))
    return np.append(np.array(shared, np.intp), np.flatnonzero(sizes[inverse] == 1))
