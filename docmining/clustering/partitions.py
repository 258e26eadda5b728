"""What the methods return: a label for each row, and for some a tree that can be cut at any level.

Trees are in scipy's linkage format: a row is (node, node, height, size), and row i makes node leaves + i.
"""

from dataclasses import dataclass

import numpy as np

from docmining.messages import Message


@dataclass(frozen=True, eq=False)
class Partition:
    labels: np.ndarray  # 0 to k - 1, or -1 for dbscan's noise
    merges: np.ndarray | None = None  # as in values.results.Tree
    leaves: np.ndarray | None = None
    notes: tuple[Message, ...] = ()


def cut(merges: np.ndarray, k: int) -> np.ndarray:
    """Label each leaf with one of the k groups left by undoing the last k - 1 merges, numbered by first leaf.

    It goes by the order of the merges and not by their heights, which may tie or, for centroid linkage, fall.
    """
    leaves = len(merges) + 1
    if not 1 <= k <= leaves:
        raise ValueError(f"a tree of {leaves} leaves cannot be cut into {k} groups")
    kept = leaves - k
    top = np.arange(leaves + kept)
    top[merges[:kept, :2].astype(np.intp)] = leaves + np.arange(kept)[:, None]
    while not np.array_equal(higher := top[top], top):  # each pass doubles the steps climbed
        top = higher
    return renumber(top[:leaves])


def renumber(labels: np.ndarray) -> np.ndarray:
    """Number the groups from 0 in order of first appearance."""
    _, first, inverse = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[inverse]


def sort_merges(merges: np.ndarray) -> np.ndarray:
    """Put merges in order of height. None may be lower than one that it builds on."""
    leaves = len(merges) + 1
    order = np.argsort(merges[:, 2], kind="stable")
    new_number = np.concatenate([np.arange(leaves), leaves + np.argsort(order)])
    merges = merges[order]
    merges[:, :2] = np.sort(new_number[merges[:, :2].astype(np.intp)], axis=1)
    return merges
