"""Groups of very different sizes.

k-means likes even groups: it cuts a dominant topic in two, and lumps small ones together to make up the number.
Merging many small pieces has no such leaning but is less exact, so it is believed only when it is clearly better.
"""

import numpy as np

from docmining.clustering.trees import renumber
from docmining.vectors.arrays import group_sums, squared_lengths

# A group is worth its pairs' likeness above the usual, over a power of its size. At 1, that is k-means's own measure;
# the lower the power, the larger a group may grow.
_MERGING_POWER, _JUDGING_POWER = 0.4, 0.7
_MARGIN = 0.03
_CHANCE = 1.5  # over the number of rows: among a few, one odd row can make a difference that means nothing


def allow_uneven(rows: np.ndarray, labels: np.ndarray, pieces: np.ndarray) -> np.ndarray:
    """Return the labels, or as many groups merged from the pieces if those are clearly better. Rows are not centred."""
    merged = _merge(rows, pieces, labels.max() + 1)
    own, other = (_worth(_likeness(rows, each).diagonal(), np.bincount(each)).sum() for each in (labels, merged))
    return merged if other - own > (_MARGIN + _CHANCE / len(rows)) * abs(own) else labels


def _likeness(rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Return, for each two groups, the sum over their pairs of different rows of the likeness above the usual."""
    sizes = np.bincount(labels)
    sums = group_sums(rows, labels, len(sizes)).astype(np.float64)
    products = sums @ sums.T - np.diag(np.bincount(labels, squared_lengths(rows)))
    pairs = np.outer(sizes, sizes) - np.diag(sizes)
    return products - pairs * products.sum() / max(pairs.sum(), 1)


def _worth(likeness: np.ndarray, sizes: np.ndarray, power: float = _JUDGING_POWER) -> np.ndarray:
    return likeness / sizes**power


def _merge(rows: np.ndarray, pieces: np.ndarray, k: int) -> np.ndarray:
    likeness, sizes = _likeness(rows, pieces), np.bincount(pieces)
    group_of = np.arange(len(sizes))
    for _ in range(len(sizes) - k):
        within, is_gone = likeness.diagonal(), group_of != np.arange(len(sizes))
        alone = _worth(within, sizes, _MERGING_POWER)
        together = _worth(within[:, None] + within + 2 * likeness, sizes[:, None] + sizes, _MERGING_POWER)
        gains = together - alone[:, None] - alone
        gains[is_gone] = gains[:, is_gone] = -np.inf
        np.fill_diagonal(gains, -np.inf)
        kept, gone = np.unravel_index(gains.argmax(), gains.shape)
        likeness[kept] += likeness[gone]
        likeness[:, kept] += likeness[:, gone]
        sizes[kept] += sizes[gone]
        group_of[group_of == gone] = kept
    return renumber(group_of[pieces])
