"""Documents as words, and which of them have the same words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from docmining.stages.duplicates import find_originals
from docmining.values.documents import Document
from docmining.vectors.corpus import Corpus
from docmining.vectors.versions import text_keys

_SLIGHT_WORDS = 8  # a text has almost no words if it has fewer than this, and under an eighth of the usual number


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
    keys: np.ndarray  # equal for the same words
    lengths: np.ndarray  # in words
    embeddings: np.ndarray | None

    @classmethod
    def of(cls, corpus: Corpus, ids: np.ndarray, embeddings: np.ndarray | None) -> "Texts":
        keys, lengths = text_keys(corpus)
        return cls(ids, corpus, keys, lengths, embeddings)

    def select(self, rows: np.ndarray) -> "Texts":
        arrays = {name: values[rows] for name, values in self._arrays().items()}
        return replace(self, corpus=self.corpus.select(rows), **arrays)

    def joined(self, other: "Texts") -> "Texts":
        arrays = {name: np.concatenate([values, getattr(other, name)]) for name, values in self._arrays().items()}
        return replace(self, corpus=self.corpus.joined(other.corpus), **arrays)

    def with_shared_records(self, earlier: Sequence[Document] = ()) -> "Texts":
        """A record may take hints from a file's name. Copies get that of an earlier copy, or else of their original."""
        entries = self.corpus.entries
        records = {one.checksum: one.record for one in (*map(entries.__getitem__, self.originals), *earlier)}
        shared = [
            replace(one, record=records[one.checksum]) if one.checksum and one.record != records[one.checksum] else one
            for one in entries
        ]
        return self if shared == entries else replace(self, corpus=replace(self.corpus, entries=shared))

    def _arrays(self) -> dict:
        names = "ids", "keys", "lengths", "embeddings"
        return {name: values for name in names if (values := getattr(self, name)) is not None}

    @cached_property
    def is_quoted(self) -> np.ndarray:
        """Whether a document is a comment or a table's row, whose text is kept whole."""
        return np.array([bool(entry.text) for entry in self.corpus.entries], bool)

    @cached_property
    def originals(self) -> np.ndarray:
        """The row of the document that each duplicates, or its own."""
        return find_originals(self.corpus.entries)

    @cached_property
    def distinct(self) -> Distinct:
        order = _by_name(self.corpus, self.keys)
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


def _by_name(corpus: Corpus, kinds: np.ndarray) -> np.ndarray:
    """Of the rows of one kind, those with shorter names come first, whatever the order of the inputs."""
    _, inverse, sizes = np.unique(kinds, return_inverse=True, return_counts=True)
    shared = np.flatnonzero(sizes[inverse] > 1).tolist()
    shared.sort(key=lambda row: (len(name := corpus.entries[row].name), name))
    return np.append(np.array(shared, np.intp), np.flatnonzero(sizes[inverse] == 1))
