"""Groups that start from the user's examples: constrained and seeded k-means."""

import numpy as np

from docmining.clustering.kmeans import SETTLED, kmeans
from docmining.clustering.reassignment import cosines_with_groups, refine
from docmining.errors import DocminingError
from docmining.stages.grouping import method_rows
from docmining.vectors.arrays import group_sums
from docmining.vectors.topic_space import Points

_RUNS = 4  # they differ only in where the new groups start
_ANCHOR_WEIGHT = 2  # of the examples, against all the documents that have joined them


def seed_groups(
    points: Points, given: np.ndarray, k: int, *, seeded: bool = False, on_words: bool = False
) -> np.ndarray:
    """`given` is each example's category from 0, and -1 for other rows. Labels past the categories are new groups."""
    categories = int(given.max()) + 1
    if k < categories:
        raise DocminingError("fewer_groups_than_categories", k=k, categories=categories)
    if k > (most := categories + np.count_nonzero(given < 0)):
        raise DocminingError("too_many_new_groups", k=k, most=int(most))
    rows, pinned = method_rows(points, k, on_words), None if seeded else given
    centres = group_sums(rows, given, categories)
    labels = kmeans(rows, k, init=centres, pinned=pinned, runs=_RUNS, tolerance=SETTLED).labels
    if not on_words:
        views = [points.neighbours.vectors, rows]
        # Left to itself, k-means drifts from the user's categories to the groups that it would have found anyway.
        anchors = np.where(labels >= categories, labels, given)
        pull = _ANCHOR_WEIGHT * np.sum([cosines_with_groups(view, anchors, k) for view in views], axis=0)
        start = np.where(anchors >= 0, anchors, pull.argmax(axis=1))
        if np.bincount(start, minlength=k).all():
            labels = refine(start, views, points.words, pinned, pull)
    return labels
