"""Whether a document is on the subjects that its category's examples were on.

Weights only tell the categories apart: among law and health, football leans to one or the other all the same.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from docmining.categories.features import weigh_counts
from docmining.vectors.arrays import group_sums, squared_lengths, unit_rows

_LEAST_FIT = 0.05  # so that in a field or language which the thesaurus lacks, all documents fit alike


@dataclass(frozen=True, eq=False)
class Scope:
    subjects: sparse.csr_array  # (terms, subjects) from the thesaurus, copied so that a saved model outlives its edits
    profiles: np.ndarray  # (subjects, categories)

    @classmethod
    def of(cls, subjects: sparse.csr_array, counts: sparse.csr_array, labels: np.ndarray) -> "Scope":
        sizes = np.bincount(labels)
        means = group_sums(_profiles(counts, subjects), labels, len(sizes)) / sizes[:, None]
        # So scaled, a category's examples score 1 on average, be it as narrow as tennis or as broad as society.
        return cls(subjects, (means.T / np.maximum(squared_lengths(means), _LEAST_FIT)).astype(np.float32))

    def fit(self, counts: sparse.csr_array, categories: np.ndarray) -> np.ndarray:
        """Return how well each document fits its category's subjects: about 1 if as well as the examples."""
        likeness = (_profiles(counts, self.subjects) @ self.profiles)[np.arange(len(categories)), categories]
        return _LEAST_FIT + likeness**2


def _profiles(counts: sparse.csr_array, subjects: sparse.csr_array) -> sparse.csr_array:
    return unit_rows(weigh_counts(counts) @ subjects)
