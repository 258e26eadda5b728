"""Reassigning each document to its nearest group, by its own vector and words.

Groups are found among neighbour-averaged vectors, which misplace the documents that lie between two groups.
"""

import numpy as np
from scipy import sparse

from docmining.vectors.arrays import Matrix, group_sums, is_filled, nearest, squared_lengths, times, unit_rows

_WORDS_WEIGHT = 14  # cosines between sparse rows are far smaller than those between dense ones
_TRUSTED_SIZE = 10  # a group of this size counts its words at half weight; fewer documents say too little
_MOST_GROUPS_WITH_WORDS = 100  # the sparse centres cost time and memory for each group
_ROUNDS = 5  # few rows still move after these
_SETTLED = 0.01  # the share of rows moving at which it ends sooner


def refine(
    labels: np.ndarray,
    views: list[np.ndarray],
    words: sparse.csr_array,
    pinned: np.ndarray | None = None,
    pull: np.ndarray | int = 0,
) -> np.ndarray:
    """Move rows to the group that the dense views and the sparse unit rows, taken together, put them nearest.

    `pinned` is as for `kmeans`. `pull` is added to each row's closeness to each group.
    """
    k, count = labels.max() + 1, len(labels)
    if k > _MOST_GROUPS_WITH_WORDS:
        return labels
    for _ in range(_ROUNDS):
        closeness = pull + _words_weight(count, k) * cosines_without_self(words, labels, k)
        for view in views:
            closeness += cosines_with_groups(view, labels, k)
        moved = closeness.argmax(axis=1)
        if pinned is not None:
            moved = np.where(pinned >= 0, pinned, moved)
        emptied = np.bincount(moved, minlength=k) == 0
        if emptied.any():
            break
        labels, share = moved, np.mean(moved != labels)
        if share <= _SETTLED:
            break
    return labels


def extend(found: np.ndarray, chosen: np.ndarray, vectors: np.ndarray, words: sparse.csr_array) -> np.ndarray:
    """From the groups of the chosen rows, give every other row the one that its vector and words are nearest."""
    k = found.max() + 1
    by_vector = unit_rows(group_sums(vectors[chosen], found, k))
    if k > _MOST_GROUPS_WITH_WORDS:
        labels = nearest(vectors, by_vector)
    else:
        by_words = _words_weight(len(found), k) * unit_rows(group_sums(words[chosen], found, k))
        labels = (times(vectors, by_vector.T) + times(words, by_words.T)).argmax(axis=1)
    labels[chosen] = found
    return labels


def _words_weight(count: int, k: int) -> np.float32:
    return np.float32(_WORDS_WEIGHT * count / (count + _TRUSTED_SIZE * k))


def cosines_with_groups(rows: np.ndarray, labels: np.ndarray, k: int) -> np.ndarray:
    return times(rows, unit_rows(group_sums(rows, labels, k)).T)


def cosines_without_self(rows: Matrix, labels: np.ndarray, k: int) -> np.ndarray:
    """Return each unit row's cosine with each group's centre, leaving the row out of its own group.

    Among thousands of sparse columns, a row's own share of the centre would hold it wherever it happens to be.
    """
    sums = group_sums(rows, labels, k)
    products, lengths = times(rows, sums.T), squared_lengths(sums)
    members = np.flatnonzero(labels >= 0)
    own, own_lengths = (members, labels[members]), is_filled(rows)[members]
    remaining = lengths[labels[members]] - 2 * products[own] + own_lengths
    cosines = products / np.sqrt(np.maximum(lengths, 1e-3))
    cosines[own] = (products[own] - own_lengths) / np.sqrt(np.maximum(remaining, 1e-3))
    return cosines
