"""Groups that grow a row at a time, for the sequential schemes."""

from abc import ABC, abstractmethod

import numpy as np
from scipy import sparse

from docmining.clustering.distances import Metric, row_blocks
from docmining.vectors.arrays import Matrix, dense, group_sums, unit_rows


class Groups(ABC):
    """Each group keeps a sum over its members, from which its distance to a row or to another group follows."""

    def __init__(self, rows: Matrix, metric: Metric, width: int) -> None:
        self.rows, self.metric = rows, metric
        self.labels = np.full(rows.shape[0], -1)
        self.sizes = np.zeros(0, np.intp)
        self._store = np.zeros((8, width))

    def __len__(self) -> int:
        return len(self.sizes)

    @property
    def sums(self) -> np.ndarray:
        return self._store[: len(self.sizes)]

    def nearest(self, row: int) -> tuple[int, float]:
        distances = self._distances(slice(row, row + 1))[0]
        group = int(distances.argmin())
        return group, distances[group]

    def found(self, row: int) -> None:
        if len(self) == len(self._store):
            self._store = np.concatenate([self._store, self._store])
        self.sizes = np.append(self.sizes, 0)
        self.sums[-1] = 0
        self.add(row, len(self) - 1)

    def add(self, row: int, group: int) -> None:
        self.labels[row] = group
        self.sizes[group] += 1
        self._store[group] += self._summand(row)

    def merge(self, kept: int, dropped: int) -> None:
        """Put a group into an earlier one. The last group takes over its number."""
        last = len(self) - 1
        self.labels[self.labels == dropped] = kept
        self.labels[self.labels == last] = dropped
        for values in self._store, self.sizes:
            values[kept] += values[dropped]
            values[dropped] = values[last]
        self.sizes = self.sizes[:last]

    def reassigned(self) -> np.ndarray:
        """Return each row's nearest group, now that all the groups are known."""
        blocks = row_blocks(len(self.labels), len(self))
        return np.concatenate([self._distances(block).argmin(axis=1) for block in blocks])

    @abstractmethod
    def _summand(self, row: int) -> np.ndarray: ...

    @abstractmethod
    def _distances(self, block: slice) -> np.ndarray: ...

    @abstractmethod
    def gaps(self, these: slice) -> np.ndarray:
        """Return the distances from some of the groups to all."""


class Means(Groups):
    """A group is represented by its mean."""

    def _summand(self, row: int) -> np.ndarray:
        return dense(self.rows[row : row + 1])[0]

    def _distances(self, block: slice) -> np.ndarray:
        return self.metric.between(self.rows[block], self.sums / self.sizes[:, None])

    def gaps(self, these: slice) -> np.ndarray:
        means = self.sums / self.sizes[:, None]
        return self.metric.between(means[these], means)


class Directions(Means):
    """Means under cosine distance, where a row costs only as much as its non-zero columns."""

    def __init__(self, rows: Matrix, metric: Metric, width: int) -> None:
        super().__init__(unit_rows(rows), metric, width)
        self._squares = np.zeros(rows.shape[0])  # of the sums' lengths, while rows arrive

    def nearest(self, row: int) -> tuple[int, float]:
        columns, values = self._entries(row)
        cosines = self.sums[:, columns] @ values / np.sqrt(np.maximum(self._squares[: len(self)], 1e-12))
        group = int(cosines.argmax())
        return group, 1 - cosines[group]

    def add(self, row: int, group: int) -> None:
        columns, values = self._entries(row)
        before = self._store[group, columns]
        self._squares[group] += (2 * before + values) @ values
        self._store[group, columns] = before + values
        self.labels[row] = group
        self.sizes[group] += 1

    def _entries(self, row: int) -> tuple[np.ndarray | slice, np.ndarray]:
        if not sparse.issparse(self.rows):
            return slice(None), self.rows[row]
        span = slice(self.rows.indptr[row], self.rows.indptr[row + 1])
        return self.rows.indices[span], self.rows.data[span]


class Members(Groups):
    """Where a mean makes no sense, the distance to a group is the average distance to its members."""

    def _summand(self, row: int) -> np.ndarray:
        return self.metric.among(self.rows, slice(row, row + 1), slice(None))[0]

    def _distances(self, block: slice) -> np.ndarray:
        return self.sums[:, block].T / self.sizes

    def gaps(self, these: slice) -> np.ndarray:
        return group_sums(self.sums[these].T, self.labels, len(self)).T / np.outer(self.sizes[these], self.sizes)


def groups_of(rows: Matrix, metric: Metric) -> Groups:
    """Return no groups yet, of the kind that suits the metric."""
    if metric.name in ("precomputed", "jaccard"):
        return Members(rows, metric, rows.shape[0])
    return (Directions if metric.name == "cosine" else Means)(rows, metric, rows.shape[1])
