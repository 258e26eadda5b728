"""How far a phrase sets a group apart from its siblings."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

_LEAST_LEAD = 0.02  # of a phrase's coverage, so that a group which nothing sets apart still gets a title
_BREADTH = 0.4
TINY = 1e-9  # keeps a divisor from being zero


def breadth(lead: np.ndarray, coverage: np.ndarray) -> np.ndarray:
    """Count coverage once more: a broad title that fits most members is better than a precise one that fits few."""
    return lead * np.minimum(coverage, 1) ** _BREADTH


@dataclass(frozen=True, eq=False)
class Siblings:
    """Groups that must be told apart, as documents of the sample."""

    members: list[np.ndarray]
    sizes: np.ndarray  # in the corpus
    shares: sparse.csr_array  # (groups, documents); times a table of the documents, it gives each group's mean

    @classmethod
    def of(cls, members: list[np.ndarray], weights: np.ndarray) -> "Siblings":
        counts, documents = list(map(len, members)), np.concatenate(members)
        sizes = np.array([weights[own].sum() for own in members])
        cells = (weights[documents] / np.repeat(sizes, counts)).astype(np.float32), documents, np.cumsum([0, *counts])
        return cls(members, sizes, sparse.csr_array(cells, (len(members), len(weights))))

    @property
    def counts(self) -> np.ndarray:
        """A column of how many documents each group has here, and 1 for none."""
        return np.maximum(np.diff(self.shares.indptr), 1)[:, None]

    def lead(self, coverage: np.ndarray) -> np.ndarray:
        """Return by how much each (group, phrase)'s coverage passes that of the other groups together."""
        others = np.maximum(self.sizes.sum() - self.sizes, 1)[:, None]
        rest = (self.sizes @ coverage - self.sizes[:, None] * coverage) / others
        noise = np.sqrt(np.maximum(rest * (1 - rest), 0) / self.counts)  # the standard error of so few documents
        return np.maximum(coverage - rest - noise, _LEAST_LEAD * coverage)

    def distinctness(self, coverage: np.ndarray, overall: np.ndarray) -> np.ndarray:
        """Return 1 where no sibling has the phrase, and 0.5 where one has it as much, or the whole collection does."""
        if np.count_nonzero(self.sizes) < 2:
            return np.ones_like(coverage)
        second, first = np.sort(coverage, axis=0)[-2:]
        rival = np.maximum(np.where(coverage == first, second, first), overall)
        return coverage / (coverage + rival + TINY)
