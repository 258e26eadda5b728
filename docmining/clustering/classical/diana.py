"""DIANA (Kaufman and Rousseeuw): split the widest group until every row stands alone."""

import numpy as np

from docmining.clustering.trees import sort_merges


def diana(distances: np.ndarray) -> np.ndarray:
    """Return the splits as merges in scipy's linkage format. A height is the diameter of the group that was split."""
    count = len(distances)
    merges = np.zeros((count - 1, 4))
    # For each row, within its present group: its summed distance, and its farthest fellow when last looked for.
    totals = distances.sum(axis=1, dtype=np.float64)
    farthest = distances.argmax(axis=1)
    unused = iter(range(count - 2, -1, -1))  # a part's row of the tree comes before that of its whole
    waiting = [(np.arange(count), next(unused))] if count > 1 else []
    while waiting:
        members, place = waiting.pop()
        merges[place, 2:] = _diameter(distances, members, farthest), len(members)
        for side, part in enumerate(_split(distances, members, totals)):
            if len(part) > 1:
                waiting.append((part, next(unused)))
            merges[place, side] = count + waiting[-1][1] if len(part) > 1 else part[0]
    return sort_merges(merges)


def _split(distances: np.ndarray, members: np.ndarray, totals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The most remote row leaves, then whichever is on average nearer to the leavers than to the rest, one by one."""
    to_all = totals[members]
    to_leavers = np.zeros(len(members))
    left = np.zeros(len(members), bool)
    leaver = to_all.argmax()
    for leavers in range(1, len(members)):
        left[leaver] = True
        to_leavers += distances[members[leaver]][members]
        pull = (to_all - to_leavers) / max(len(members) - leavers - 1, 1) - to_leavers / leavers
        pull[left] = -np.inf
        leaver = pull.argmax()
        if pull[leaver] <= 0:
            break
    totals[members] = np.where(left, to_leavers, to_all - to_leavers)
    return members[left], members[~left]


def _diameter(distances: np.ndarray, members: np.ndarray, farthest: np.ndarray) -> float:
    """A row's old farthest fellow bounds its reach, so only rows that could hold the record look again."""
    reach = distances[members, farthest[members]]
    is_member = np.zeros(len(distances), bool)
    is_member[members] = True
    while not is_member[farthest[row := members[top := reach.argmax()]]]:
        within = distances[row][members]
        farthest[row], reach[top] = members[within.argmax()], within.max()
    return float(reach[top])
