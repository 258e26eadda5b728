"""k-means on sparse or dense rows, by cosine (spherical k-means) or Euclidean distance."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from docmining.parallel import thread_map
from docmining.vectors.arrays import Matrix, dense, group_sums, squared_lengths, unit_rows

SETTLED = 0.001  # a tolerance past which further rounds change no topic
_THREADED_CELLS = 1_000_000  # on a smaller product of rows and centres, threads only wait for each other


@dataclass(frozen=True, eq=False)
class KMeansFit:
    labels: np.ndarray
    centres: np.ndarray  # of unit length for cosine
    sse: float  # squared distances to the centres; between unit vectors that is 2 - 2 cos
    rounds: int


def kmeans(
    rows: Matrix,
    k: int,
    *,
    metric: str = "cosine",
    init: np.ndarray | None = None,
    pinned: np.ndarray | None = None,
    runs: int = 10,
    max_rounds: int = 100,
    tolerance: float = 0.0,
    seed: Any = 0,
) -> KMeansFit:
    """Return the best of several runs from k-means++ starts. No group is empty, so k must not exceed the rows.

    `init` holds the first starting centres, or all of them. `pinned` gives each row the group that it must stay
    in, or -1. A run ends when at most the share `tolerance` of the rows move.
    """
    spherical = metric == "cosine"
    if spherical:
        rows = unit_rows(rows)
        init = None if init is None else unit_rows(init)
    lengths = squared_lengths(rows)

    def run(random: np.random.Generator) -> KMeansFit:
        centres = _spread_starts(rows, lengths, k, init, random)
        return _lloyd(rows, lengths, centres, spherical, pinned, max_rounds, tolerance)

    starts = np.random.default_rng(seed).spawn(1 if init is not None and len(init) == k else runs)
    fits = thread_map(run, starts) if rows.size * k > _THREADED_CELLS else map(run, starts)
    return min(fits, key=lambda fit: fit.sse)


def _spread_starts(
    rows: Matrix, lengths: np.ndarray, k: int, init: np.ndarray | None, random: np.random.Generator
) -> np.ndarray:
    """Greedy k-means++: of a few rows drawn by squared distance, keep the one that lowers the error most."""

    def distances(points: np.ndarray) -> np.ndarray:
        return np.maximum(squared_lengths(points)[:, None] - 2 * (rows @ points.T).T + lengths, 0)

    centres = list(dense(rows[[random.integers(rows.shape[0])]]) if init is None else init.astype(rows.dtype))
    nearest = distances(np.array(centres)).min(axis=0)
    while len(centres) < k:
        shares = np.cumsum(nearest, dtype=np.float64)
        drawn = np.searchsorted(shares, random.random(2 + int(np.log(k))) * shares[-1])
        candidates = dense(rows[drawn])
        after = np.minimum(nearest, distances(candidates))
        best = after.sum(axis=1).argmin()
        centres.append(candidates[best])
        nearest = after[best]
    return np.array(centres)


def _lloyd(
    rows: Matrix,
    lengths: np.ndarray,
    centres: np.ndarray,
    spherical: bool,
    pinned: np.ndarray | None,
    max_rounds: int,
    tolerance: float,
) -> KMeansFit:
    k, count = len(centres), rows.shape[0]
    labels = np.full(count, -1)
    rounds = 0
    while rounds < max_rounds:
        rounds += 1
        closeness = rows @ centres.T
        if not spherical:
            closeness -= squared_lengths(centres) / 2
        previous, labels = labels, closeness.argmax(axis=1)
        if pinned is not None:
            labels = np.where(pinned >= 0, pinned, labels)
        sizes = np.bincount(labels, minlength=k)
        if not sizes.all():
            errors = lengths - 2 * closeness[np.arange(count), labels]
            _fill_empty_groups(labels, sizes, errors if pinned is None else np.where(pinned >= 0, -np.inf, errors))
        sums = group_sums(rows, labels, k)
        centres = unit_rows(sums) if spherical else sums / sizes[:, None].astype(sums.dtype)
        if np.count_nonzero(labels != previous) <= tolerance * count:
            break
    sse = lengths.sum(dtype=np.float64) + sizes @ squared_lengths(centres) - 2 * (sums * centres).sum(dtype=np.float64)
    return KMeansFit(labels, centres, max(float(sse), 0.0), rounds)


def _fill_empty_groups(labels: np.ndarray, sizes: np.ndarray, errors: np.ndarray) -> None:
    """Give each empty group the worst-placed row that leaves no other group empty."""
    worst_first = iter(np.argsort(-errors, kind="stable"))
    for empty in np.flatnonzero(sizes == 0):
        row = next(row for row in worst_first if sizes[labels[row]] > 1)
        sizes[labels[row]] -= 1
        labels[row], sizes[empty] = empty, 1
