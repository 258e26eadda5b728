"""The sequential schemes of Theodoridis and Koutroumbas: each row, as it arrives, joins a group or founds one."""

from collections import Counter
from collections.abc import Callable
from itertools import groupby

import numpy as np

from docmining.clustering.classical.growing_groups import Groups, groups_of
from docmining.clustering.distances import COSINE, Metric
from docmining.clustering.trees import renumber
from docmining.errors import require_one_of
from docmining.vectors.arrays import Matrix, sample

SCHEMES = ("bsas", "mbsas", "ttsas")
TRIAL_ROWS = 500  # thresholds are tried on a sample
SPARE = 3  # with k given, the scan aims at this many times k, and merging does the rest
MOST_SPARE = 200  # groups beyond k; merging is quadratic
UPPER = 1.5  # TTSAS's second threshold, unless given, as a multiple of its first
_OVERSHOOT = 10  # a scan founds at most this many times the groups that it aims at
_TRIAL_ROWS_A_GROUP = 10  # at least, so that a trial can found that many groups
_BISECTIONS = 10  # they find the threshold to a thousandth
_SWEEP_STEPS, _SWEEP_ORDERS = 30, 3  # thresholds that are tried, and orders of the rows that vote on each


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
    # One group lasts from some threshold on whatever the data, and so does a group a row below another.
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
