"""Documents as the grouping methods see them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from docmining.vectors.arrays import centred
from docmining.vectors.neighbours import Neighbours
from docmining.vectors.space import TopicSpace
from docmining.vectors.tfidf import document_frequencies, weigh

_MOST_ACCENTED = 0.15  # of a foreign text's terms; Vietnamese has accents on about nine in ten
_LEAST_TERMS = 8  # fewer may all be brands and loan words
_LEAST_OF_A_LANGUAGE = 8  # rows, to make two topics


@dataclass(frozen=True, eq=False)
class Points:
    """The fields are plain data, with a row for each document. The rest is derived from these rows alone."""

    space: TopicSpace
    vectors: np.ndarray  # of unit length, or zeros
    counts: sparse.csr_array  # of the space's terms

    def __len__(self) -> int:
        return len(self.vectors)

    def select(self, rows: np.ndarray | slice) -> "Points":
        return Points(self.space, self.vectors[rows], self.counts[rows])

    def without_unused_terms(self) -> "Points":
        """Forget the terms that no row uses, so that nothing is left of an erased document."""
        used = np.flatnonzero(document_frequencies(self.counts))
        return Points(self.space.select(used), self.vectors, self.counts[:, used])

    @cached_property
    def words(self) -> sparse.csr_array:
        """TF-IDF rows of unit length."""
        return weigh(self.counts, self.space.term_weights(self.counts))

    @cached_property
    def is_foreign(self) -> np.ndarray:
        """Which rows are not in Vietnamese. None is marked unless both languages have enough rows for topics."""
        used, sizes = self.counts.sign(), np.diff(self.counts.indptr)
        is_foreign = (used @ self.space.is_accented < _MOST_ACCENTED * sizes) & (sizes >= _LEAST_TERMS)
        return is_foreign & (min(is_foreign.sum(), (~is_foreign).sum()) >= _LEAST_OF_A_LANGUAGE)

    @cached_property
    def centred(self) -> np.ndarray:
        return centred(self.vectors)

    @cached_property
    def neighbours(self) -> Neighbours:
        return Neighbours.find(self.centred)
