"""Choosing the number of groups: more are worth having while they make documents much more like their group mates.

docs/grouping.md explains the score and says how well it follows the data.
"""

import numpy as np

from docmining.clustering.agnes import agnes
from docmining.clustering.kmeans import kmeans
from docmining.clustering.trees import cut
from docmining.values.results import Choice
from docmining.vectors.arrays import group_sums, sample, squared_lengths

_COUNTS = (*range(2, 21), *range(22, 41, 2), *range(44, 61, 4), 70, 80)
_ROWS = 2_500
_ROWS_WITH_STRAYS = 10  # in a smaller collection, one document may well be a topic
_PRICE = 0.2  # of each nat of entropy: twice the groups must make mates about 15% more alike
_DOUBT = 1.0  # imagined mates of average likeness, as a tiny group can look tight by chance
_CONTRAST_WEIGHT = 1.5
_LEAST_LIKENESS = 1e-3
_NEXT_BEST = 3


def choose_k(plain: np.ndarray, averaged: np.ndarray, related: float = 0.0) -> Choice:
    """`plain` rows are not centred, so they show when all documents are alike. `averaged` rows show the contrasts.

    A handful of rows cannot show what likeness is usual, so it is taken to be at least `related`.
    """
    if len(plain) < 2:
        return Choice(1, {1: 0.0}, ())
    chosen = sample(len(plain), _ROWS)
    plain, averaged = plain[chosen], averaged[chosen]
    merges = agnes(averaged, "ward")
    count, is_few = len(plain), len(plain) < _ROWS_WITH_STRAYS
    mean = _pair_sums(plain, np.zeros(count, np.intp))[0] / (count * (count - 1))
    usual = max(mean, related * is_few, _LEAST_LIKENESS)
    scores = {1: _score(plain, averaged, np.zeros(count, np.intp), usual) if is_few else 0.0}
    for k in (k for k in _COUNTS if k <= (count if is_few else count // 2)):
        start = group_sums(averaged, cut(merges, k), k)
        labels = kmeans(averaged, k, init=start, max_rounds=2).labels
        # A stray is no group, and goes to the tray.
        real = k if is_few else int(np.count_nonzero(np.bincount(labels) > 1))
        if real > 1:
            scores[real] = max(scores.get(real, -np.inf), _score(plain, averaged, labels, usual))
    scores = dict(sorted(scores.items()))
    best, *others = sorted(scores, key=lambda k: -scores[k])
    return Choice(best, scores, tuple(others[:_NEXT_BEST]))


def _score(plain: np.ndarray, averaged: np.ndarray, labels: np.ndarray, usual: float) -> float:
    count, sizes = len(labels), np.bincount(labels)
    likeness = ((_pair_sums(plain, labels) + _DOUBT * usual * sizes) / (sizes - 1 + _DOUBT)).sum() / count
    contrast = _pair_sums(averaged, labels).sum() / count**2
    entropy = -(sizes / count) @ np.log(sizes / count)
    return float(np.log(max(likeness, _LEAST_LIKENESS) / usual) * (1 + _CONTRAST_WEIGHT * contrast) - _PRICE * entropy)


def _pair_sums(rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Return, for each group, the sum of the dot products between its different rows."""
    return squared_lengths(group_sums(rows, labels, labels.max() + 1)) - np.bincount(labels, squared_lengths(rows))
