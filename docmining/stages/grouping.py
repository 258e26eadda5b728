"""From points to a label for each row: by the method that the user asked for, or by k-means from their examples."""

from dataclasses import replace

import numpy as np

from docmining.clustering import default_method
from docmining.clustering.kmeans import SETTLED, kmeans
from docmining.clustering.partitions import Partition
from docmining.clustering.reassignment import cosines_with_groups, refine
from docmining.errors import DocminingError
from docmining.values.results import Choice
from docmining.vectors.arrays import Matrix, group_sums
from docmining.vectors.topic_space import Points

_RUNS = 4  # they differ only in where the new groups start
_ANCHOR_WEIGHT = 2  # of the examples, against all the documents that have joined them


def group_points(
    points: Points,
    k: int | None = None,
    method: str = "kmeans",
    linkage: str | None = None,
    *,
    on_words: bool = False,
    arrival: np.ndarray | None = None,
) -> tuple[Partition, Choice | None]:
    """Return a label for each row, -1 for dbscan's noise, and the evidence for k if that was not given.

    `on_words` groups TF-IDF rows in place of vectors. `arrival` lists the rows as they came, for the sequential method.
    """
    if k is not None and k > len(points):
        raise DocminingError("too_many_groups", k=k, distinct=len(points))
    if method == "kmeans" and not on_words:
        labels, choice = default_method.find_groups(points, k)
        return Partition(labels), choice
    from docmining.clustering.classical.methods import partition  # the default run need not import them

    choice = default_method.find_groups(points)[1] if k is None and method != "dbscan" else None
    k = choice.k if choice else k or 1
    rows = method_rows(points, k, on_words)
    if method == "sequential" and arrival is not None:
        found = partition(rows[arrival], k, method)
        return replace(found, labels=found.labels[np.argsort(arrival)]), choice
    return partition(rows, k, method, linkage), choice


def method_rows(points: Points, k: int, on_words: bool) -> Matrix:
    """Return the rows as the classical methods get them: sparse TF-IDF, or vectors averaged with their neighbours."""
    if on_words and points.words.nnz:
        return points.words
    most = default_method.neighbours_for(points, k)
    return points.neighbours.averaged(most) if most else points.neighbours.vectors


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
