"""Validity indices: how good a grouping is, by its own geometry and against known labels.

Rows labelled -1 count as one more group, so that a method gains nothing by leaving the hard ones out.
"""

import numpy as np

from docmining.clustering.distances import EUCLIDEAN
from docmining.vectors.arrays import Matrix, group_sums, sample, squared_lengths, unit_rows

_MOST_CELLS = 20_000_000  # rows times groups: the silhouette takes every row, unless groups are very many
_LEAST_SAMPLE = 1_000


def sse(rows: Matrix, labels: np.ndarray, centres: np.ndarray | None = None) -> float:
    """Return the sum of squared distances from each row to its group's centre, which by default is its mean."""
    if centres is None:
        labels, _, centres = _groups(rows, labels)
    return float(_squared_errors(rows, labels, centres).sum())


def silhouette(rows: Matrix, labels: np.ndarray) -> float | None:
    """Return the mean silhouette by cosine distance: -1 to 1, higher is better, None for a single group.

    A unit row's mean distance to a group is 1 minus its dot product with the group's mean, so no pairs are needed.
    """
    rows = unit_rows(rows.astype(np.float64))
    labels, sizes, means = _groups(rows, labels)
    if len(sizes) < 2:
        return None
    chosen = sample(len(labels), max(_LEAST_SAMPLE, _MOST_CELLS // len(sizes)))
    rows, labels = rows[chosen], labels[chosen]
    totals = (1 - rows @ means.T) * sizes
    totals[np.arange(len(labels)), labels] -= 1 - squared_lengths(rows)  # a row of zeros is at 1 from itself
    return float(silhouette_widths(totals.round(6), labels, sizes).mean())


def silhouette_widths(totals: np.ndarray, labels: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Return each row's silhouette from its (rows, groups) summed distances. It is 0 for a row alone."""
    each, others = np.arange(len(labels)), sizes[labels] - 1
    own = totals[each, labels] / np.maximum(others, 1)
    means = totals / sizes
    means[each, labels] = np.inf
    nearest = means.min(axis=1)
    larger = np.maximum(own, nearest)
    return np.divide(nearest - own, larger, out=np.zeros(len(each)), where=(others > 0) & (larger > 0))


def davies_bouldin(rows: Matrix, labels: np.ndarray) -> float | None:
    """Return how far, on average, a group overlaps the one most like it: lower is better, None for a single group."""
    labels, sizes, means = _groups(rows, labels)
    if len(sizes) < 2:
        return None
    spreads = np.bincount(labels, np.sqrt(_squared_errors(rows, labels, means))) / sizes
    gaps = EUCLIDEAN.between(means, means)
    gaps[gaps < 1e-9] = np.inf
    return float(((spreads[:, None] + spreads) / gaps).max(axis=1).mean())


def purity(confusion: np.ndarray) -> float:
    """Return the share of rows that carry their group's commonest label. `confusion` counts (groups, labels)."""
    return float(confusion.max(axis=1).sum() / confusion.sum())


def entropy(confusion: np.ndarray) -> float:
    """Return the bits of doubt about a row's label that remain once its group is known: lower is better."""
    return max(0.0, _bits(confusion) - _bits(confusion.sum(axis=1)))


def _bits(counts: np.ndarray) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-(shares * np.log2(shares)).sum())


def _groups(rows: Matrix, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the labels as 0 and up, and each group's size and mean."""
    _, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    return labels, sizes, group_sums(rows.astype(np.float64), labels, len(sizes)) / sizes[:, None]


def _squared_errors(rows: Matrix, labels: np.ndarray, centres: np.ndarray) -> np.ndarray:
    rows = rows.astype(np.float64)
    products = np.empty(len(labels))
    for group, centre in enumerate(centres):
        members = np.flatnonzero(labels == group)
        products[members] = rows[members] @ centre
    return np.maximum(squared_lengths(rows) - 2 * products + squared_lengths(centres)[labels], 0)
