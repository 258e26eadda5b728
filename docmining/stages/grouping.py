"""From points to a label for each row, by the method that the user asked for."""

from dataclasses import replace
from numbers import Integral

import numpy as np

from docmining.clustering import topics
from docmining.clustering.partition import Partition
from docmining.errors import DocminingError, UsageError, require_one_of
from docmining.stages.preparing import Prepared
from docmining.values.options import LINKAGES, METHODS
from docmining.values.results import Choice
from docmining.vectors.arrays import Matrix
from docmining.vectors.points import Points


def check_options(k: int | None, method: str, linkage: str | None, has_examples: bool, seeded: bool) -> None:
    require_one_of("method", method, METHODS)
    if k is not None and (not isinstance(k, Integral) or isinstance(k, bool) or k < 1):
        raise UsageError("bad_group_count", k=repr(k))
    if k is not None and method == "dbscan":
        raise UsageError("dbscan_takes_no_k")
    if linkage is not None:
        require_one_of("linkage", linkage, LINKAGES)
        if method != "agnes":
            raise UsageError("linkage_without_agnes")
    if has_examples and method != "kmeans":
        raise UsageError("examples_need_kmeans")
    if seeded and not has_examples:
        raise UsageError("seeded_without_examples")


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
        labels, choice = topics.find_groups(points, k)
        return Partition(labels), choice
    from docmining.clustering.classical.methods import partition  # the default run need not import them

    choice = topics.find_groups(points)[1] if k is None and method != "dbscan" else None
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
    most = topics.neighbours_for(points, k)
    return points.neighbours.averaged(most) if most else points.neighbours.vectors


def first_points(prepared: Prepared, count: int) -> Points:
    return Points(prepared.space, prepared.vectors, prepared.space.counts(prepared.distinct)).select(slice(count))


def choose_count(prepared: Prepared) -> Choice:
    choice = topics.find_groups(first_points(prepared, prepared.substantial))[1]
    assert choice
    return choice


def find_groups(prepared: Prepared, k: int, method: str, linkage: str | None) -> Partition:
    """Return a label for each row: -1 for dbscan's noise, and for rows with too little text to shape a group."""
    total = len(prepared.vectors)
    count = prepared.substantial if k <= prepared.substantial else total
    arrival = np.argsort(np.unique(prepared.row_of[prepared.row_of >= 0], return_index=True)[1][:count])
    points = first_points(prepared, count)
    found = group_points(points, k, method, linkage, on_words=prepared.on_words, arrival=arrival)[0]
    leaves = None if found.leaves is None else _padded(found.leaves, total)
    return replace(found, labels=_padded(found.labels, total), leaves=leaves)


def _padded(values: np.ndarray, total: int) -> np.ndarray:
    return np.pad(values, (0, total - len(values)), constant_values=-1)
