"""The sequential schemes of Theodoridis and Koutroumbas: each row, as it arrives, joins a group or founds one."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable
from itertools import groupby

import numpy as np
from scipy import sparse

from docmining.clustering.distances import COSINE, Metric, row_blocks
from docmining.clustering.partitions import renumber
from docmining.errors import require_one_of
from docmining.vectors.arrays import Matrix, dense, group_sums, sample, unit_rows

SCHEMES = ("bsas", "mbsas", "ttsas")
TRIAL_ROWS = 500  # thresholds are tried on a sample
SPARE = 3  # with k given, the scan aims at this many times k, and merging does the rest
MOST_SPARE = 200  # groups beyond k; merging is quadratic
UPPER = 1.5  # TTSAS's second threshold, unless given, as a multiple of its first
_OVERSHOOT = 10  # a scan founds at most this many times the groups that it aims at
_TRIAL_ROWS_A_GROUP = 10  # at least, so that a trial can found that many groups
_BISECTIONS = 10  # they find the threshold to a thousandth
_SWEEP_STEPS, _SWEEP_ORDERS = 30, 3  # thresholds that are tried, and orders of the rows that vote on each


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


class CosineMeans(Means):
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
    return (CosineMeans if metric.name == "cosine" else Means)(rows, metric, rows.shape[1])


def sequential(
    rows: Matrix,
    k: int | None = None,
    metric: Metric = COSINE,
    *,
    scheme: str = "bsas",
    threshold: float | None = None,
    upper: float | None = None,
    most: int | None = None,
    merge_within: float = 0,
    reassign: bool = True,
) -> tuple[np.ndarray, float]:
    """Scan, merge and reassign. Return the labels, of at most k groups, and the threshold that was used."""
    require_one_of("scheme", scheme, SCHEMES)

    def scan(rows: Matrix, threshold: float, most: int | None) -> Groups:
        groups = groups_of(rows, metric)
        if scheme == "ttsas":
            ttsas(groups, threshold, UPPER * threshold if upper is None else upper, most)
        else:
            (bsas if scheme == "bsas" else mbsas)(groups, threshold, most)
        return groups

    if threshold is None:
        k = k or estimate_k(rows, metric)
        aim = min(SPARE * k, k + MOST_SPARE)
        threshold = _threshold_for(rows, aim, metric, scan)
        most = most or min(_OVERSHOOT * aim, aim + _OVERSHOOT * MOST_SPARE)  # or unlike rows take quadratic time
    groups = scan(rows, threshold, most)
    merge(groups, merge_within, k)
    return renumber(groups.reassigned() if reassign else groups.labels), threshold


def bsas(groups: Groups, threshold: float, most: int | None = None) -> None:
    """One pass: a row founds a group if none is within the threshold and there are fewer than `most`."""
    groups.found(0)
    for row in range(1, len(groups.labels)):
        group, distance = groups.nearest(row)
        if distance > threshold and len(groups) != most:
            groups.found(row)
        else:
            groups.add(row, group)


def mbsas(groups: Groups, threshold: float, most: int | None = None) -> None:
    """The first pass only founds groups, so that in the second every row can choose among all of them."""
    groups.found(0)
    for row in range(1, len(groups.labels)):
        if len(groups) != most and groups.nearest(row)[1] > threshold:
            groups.found(row)
    for row in np.flatnonzero(groups.labels < 0).tolist():
        groups.add(row, groups.nearest(row)[0])


def ttsas(groups: Groups, lower: float, upper: float, most: int | None = None) -> None:
    """A row between the thresholds waits for the next pass. If a pass settles none, the first founds a group."""
    stuck = True
    while len(waiting := np.flatnonzero(groups.labels < 0)):
        for row in waiting.tolist():
            group, distance = groups.nearest(row) if len(groups) else (-1, np.inf)
            if len(groups) != most and (stuck or distance > upper):
                groups.found(row)
            elif distance < lower or len(groups) == most:
                groups.add(row, group)
            stuck = False
        stuck = bool((groups.labels[waiting] < 0).all())


def merge(groups: Groups, within: float, k: int | None = None) -> None:
    """Merge the closest groups while they are nearer than `within`, then go on until at most k are left."""
    if within > 0:
        _merge_cheapest(groups, lambda gaps, size: gaps, within, 1)
    if k is not None and len(groups) > k:
        # Weighted by size as in Ward's linkage, or stray rows would keep their groups while large ones merged.
        _merge_cheapest(groups, lambda gaps, size: gaps / (1 / size + 1 / groups.sizes), np.inf, k)


def _merge_cheapest(groups: Groups, cost: Callable[[np.ndarray, int], np.ndarray], limit: float, k: int) -> None:
    """`cost` turns one group's gaps to all, and its size, into the costs of merging it with each."""
    gaps = groups.gaps(slice(None))
    np.fill_diagonal(gaps, np.inf)
    bounds = np.full(len(groups), -np.inf)  # no merge costs less than the lower of its two groups' bounds
    while len(groups) > k:
        first = int(bounds.argmin())
        costs = cost(gaps[first], groups.sizes[first])
        second = int(costs.argmin())
        if costs[second] > bounds[first]:
            bounds[first] = costs[second]
            continue
        if costs[second] >= limit:
            return
        kept, dropped = sorted((first, second))
        groups.merge(kept, dropped)
        gaps[dropped], bounds[dropped] = gaps[-1], bounds[-1]
        gaps[:, dropped] = gaps[:, -1]
        gaps, bounds = gaps[:-1, :-1], bounds[:-1]
        gaps[kept] = gaps[:, kept] = groups.gaps(slice(kept, kept + 1))[0]
        gaps[kept, kept], bounds[kept] = np.inf, -np.inf


def estimate_k(rows: Matrix, metric: Metric = COSINE) -> int:
    """Sweep BSAS's threshold from the least distance to the mean, and return the count that lasts longest.

    Past the mean distance, only a split in two survives, and it would outlast any real structure.
    """
    random = np.random.default_rng(0)
    chosen = sample(rows.shape[0], TRIAL_ROWS)
    distances = metric.square(rows, chosen)[np.triu_indices(len(chosen), 1)]
    if not distances.any():
        return 1
    shuffles = [metric.select(rows, random.permutation(chosen)) for _ in range(_SWEEP_ORDERS)]
    counts = [
        Counter(_count(shuffled, threshold, metric) for shuffled in shuffles).most_common(1)[0][0]
        for threshold in np.linspace(distances.min(), distances.mean(), _SWEEP_STEPS)
    ]
    # On any data, high thresholds give one group and low ones give a group for each row, so neither count is evidence.
    plateaus = [(len(list(run)), -count) for count, run in groupby(counts) if 1 < count < len(chosen)]
    return -max(plateaus)[1] if plateaus else 1


def _threshold_for(rows: Matrix, count: int, metric: Metric, scan: Callable[[Matrix, float, int], Groups]) -> float:
    """Bisect for the largest threshold at which a scan of a sample founds that many groups."""
    rows = metric.select(rows, sample(rows.shape[0], max(TRIAL_ROWS, _TRIAL_ROWS_A_GROUP * count)))
    low, high = 0.0, 2 * float(metric.nearest(rows, np.zeros(1, np.intp))[1].max())
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        low, high = (middle, high) if len(scan(rows, middle, count)) == count else (low, middle)
    return low


def _count(rows: Matrix, threshold: float, metric: Metric) -> int:
    groups = groups_of(rows, metric)
    bsas(groups, threshold)
    return len(groups)
