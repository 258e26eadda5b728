"""Distances between dense or sparse rows, by every measure that the methods take."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from docmining.errors import DocminingError, UsageError, require_one_of
from docmining.limits import GB
from docmining.parallel import blocks, thread_map
from docmining.vectors.arrays import Matrix, dense, squared_lengths, unit_rows

METRICS = ("cosine", "euclidean", "manhattan", "minkowski", "jaccard", "tanimoto", "precomputed")
BLOCK_CELLS = 2_000_000  # distances held at once by each thread


def require_free_memory(size: int, code: str, **params: str | int) -> None:
    import psutil

    if size > (free := psutil.virtual_memory().available):
        raise DocminingError(code, needed=round(size / GB, 1), free=round(free / GB, 1), **params)


def row_blocks(count: int, width: int) -> list[slice]:
    """Cut `count` rows into blocks that are small enough to hold `width` numbers each."""
    return blocks(count, max(1, BLOCK_CELLS // max(width, 1)))


@dataclass(frozen=True)
class Metric:
    """A way to measure distance. Under "precomputed", a row holds its distances to the rows that were fitted."""

    name: str = "cosine"
    p: float = 2  # Minkowski's exponent

    def __post_init__(self) -> None:
        require_one_of("metric", self.name, METRICS)
        if not self.p > 0:
            raise UsageError("bad_exponent", p=self.p)

    def between(self, these: Matrix, those: Matrix) -> np.ndarray:
        """Return the distance from each of these rows to each of those."""
        if self.name == "cosine":
            return np.maximum(1 - dense(unit_rows(these) @ unit_rows(those).T), 0)
        if self.name == "tanimoto":
            return _tanimoto(these, those)
        if self.name == "jaccard":  # Tanimoto's measure on presence and absence
            return _tanimoto((these != 0).astype(these.dtype), (those != 0).astype(those.dtype))
        return _minkowski(these, those, {"euclidean": 2, "manhattan": 1}.get(self.name, self.p))

    def among(self, rows: Matrix, these: np.ndarray | slice, those: np.ndarray | slice) -> np.ndarray:
        """Return the distances between two choices of rows."""
        if self.name == "precomputed":
            return np.array(dense(rows[these][:, those]))
        return self.between(rows[these], rows[those])

    def select(self, rows: Matrix, chosen: np.ndarray) -> Matrix:
        """Return a choice of rows as a data set of its own."""
        return rows[chosen][:, chosen] if self.name == "precomputed" else rows[chosen]

    def square(self, rows: Matrix, chosen: np.ndarray) -> np.ndarray:
        """Return all the distances within a choice of rows."""
        exact = self.name in ("euclidean", "manhattan", "minkowski")  # scipy gives these in double precision
        distances = np.empty((len(chosen), len(chosen)), np.float64 if exact else rows.dtype)

        def fill(block: slice) -> None:
            distances[block] = self.among(rows, chosen[block], chosen)

        thread_map(fill, row_blocks(len(chosen), len(chosen)))
        np.fill_diagonal(distances, 0)
        return distances

    def condensed(self, rows: Matrix) -> np.ndarray:
        """Return the upper triangle of all the distances in scipy's order, without holding the square."""
        count = rows.shape[0]
        triangle = np.empty(count * (count - 1) // 2)

        def fill(block: slice) -> None:
            for row, distances in enumerate(self.among(rows, block, slice(block.start, count)), block.start):
                start = row * count - row * (row + 1) // 2
                triangle[start : start + count - row - 1] = distances[row - block.start + 1 :]

        thread_map(fill, row_blocks(count, count))
        return triangle

    def nearest(self, rows: Matrix, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return, for every row, the place in `chosen` of its nearest chosen row, and the distance to it."""

        def search(block: slice) -> tuple[np.ndarray, np.ndarray]:
            distances = self.among(rows, block, chosen)
            return distances.argmin(axis=1), distances.min(axis=1)

        places, distances = zip(*thread_map(search, row_blocks(rows.shape[0], len(chosen))), strict=True)
        return np.concatenate(places), np.concatenate(distances)

    def closest(self, rows: Matrix, centres: np.ndarray) -> np.ndarray:
        """Return each row's nearest centre."""
        parts = row_blocks(rows.shape[0], len(centres))
        return np.concatenate(thread_map(lambda block: self.between(rows[block], centres).argmin(axis=1), parts))


COSINE = Metric("cosine")
EUCLIDEAN = Metric("euclidean")


def _tanimoto(these: Matrix, those: Matrix) -> np.ndarray:
    shared = dense(these @ those.T)
    either = squared_lengths(these)[:, None] + squared_lengths(those) - shared
    return np.maximum(1 - np.divide(shared, either, out=np.ones_like(shared), where=either > 0), 0)


def _minkowski(these: Matrix, those: Matrix, p: float) -> np.ndarray:
    from scipy.spatial.distance import cdist

    if not (sparse.issparse(these) or sparse.issparse(those)):
        return cdist(these, those, "minkowski", p=p)
    if p == 2:
        these, those = these.astype(np.float64), those.astype(np.float64)
        squares = squared_lengths(these)[:, None] - 2 * dense(these @ those.T) + squared_lengths(those)
        return np.sqrt(np.maximum(squares, 0))
    left, right = (row_blocks(*rows.shape) for rows in (these, those))
    return np.block([[cdist(dense(these[a]), dense(those[b]), "minkowski", p=p) for b in right] for a in left])
