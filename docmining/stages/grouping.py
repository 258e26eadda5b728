"""From points to a label for each row, by the method that the user asked for."""

from dataclasses import replace

import numpy as np

from docmining.clustering import default_method
from docmining.clustering.partitions import Partition
from docmining.errors import DocminingError
from docmining.values.results import Choice
from docmining.vectors.arrays import Matrix
from docmining.vectors.topic_space import Points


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
