"""Every classical method with the settings that suit documents, behind one call."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy import sparse

from docmining.clustering.classical import kmedoids
from docmining.clustering.classical.birch import birch
from docmining.clustering.classical.cure import CURE_ROWS, cure
from docmining.clustering.classical.em import em
from docmining.clustering.classical.hierarchical import agnes, diana
from docmining.clustering.classical.sequential import sequential
from docmining.clustering.classical.som import grid, som
from docmining.clustering.distances import COSINE
from docmining.clustering.kmeans import kmeans
from docmining.clustering.partitions import Partition, cut, renumber
from docmining.errors import require_one_of
from docmining.messages import Message
from docmining.values.options import METHODS
from docmining.vectors.arrays import Matrix, group_sums, nearest, sample, squared_lengths, unit_rows
from docmining.vectors.svd import find_projection, project

# Past these, a method works on a sample, as its time grows with the square of the rows.
AGNES_ROWS = 40_000
SPARSE_AGNES_ROWS = 3_000
DIANA_ROWS = 3_000
_CURE_SHRINK = 0.7  # the top of its authors' range; with less, neighbouring topics chain together
# Added to EM's variances. With the usual tiny amount, one wide component takes the outlying documents of every topic.
_EM_FLOOR = 3


def partition(rows: Matrix, k: int, method: str = "kmeans", linkage: str | None = None) -> Partition:
    """Sort unit rows into exactly k groups, the same on every run. k is from 1 to the number of rows.

    dbscan ignores k, and finds at least one group.
    """
    require_one_of("method", method, METHODS)
    if method == "agnes":
        most = SPARSE_AGNES_ROWS if sparse.issparse(rows) else AGNES_ROWS
        return _hierarchy(rows, k, most, lambda chosen: agnes(rows[chosen], linkage or "average"))
    if method == "diana":
        return _hierarchy(rows, k, DIANA_ROWS, lambda chosen: diana(COSINE.square(rows, chosen)))
    if method == "dbscan":
        return _dbscan(rows)
    if k == 1:
        return Partition(np.zeros(rows.shape[0], np.intp))
    found = _FLAT_METHODS[method](rows, k)
    return replace(found, labels=_split_up_to(rows, found.labels, k))


def warm_up(method: str, linkage: str | None = None) -> None:
    """Have a method import its libraries, which on a small collection takes far longer than its work."""
    partition(np.eye(4, dtype=np.float32), 2, method, linkage)


def _hierarchy(rows: Matrix, k: int, most: int, build: Callable[[np.ndarray], np.ndarray]) -> Partition:
    leaves = chosen = sample(rows.shape[0], max(most, k))
    merges = build(chosen)
    if len(chosen) < rows.shape[0]:
        leaves = kmedoids.assign(rows, chosen)
    return Partition(cut(merges, k)[leaves], merges, leaves, _sample_note(len(chosen), rows))


def _dbscan(rows: Matrix) -> Partition:
    # scipy's graph and tree modules are slow to import.
    from docmining.clustering.classical.dbscan import DBSCAN_ROWS, dbscan

    return Partition(dbscan(rows).labels, notes=_sample_note(DBSCAN_ROWS, rows))


def _kmedoids(rows: Matrix, k: int) -> Partition:
    size = kmedoids.PAM_ROWS if rows.shape[0] <= kmedoids.PAM_ROWS else max(kmedoids.CLARA_ROWS, 2 * k)
    return Partition(kmedoids.assign(rows, kmedoids.kmedoids(rows, k, size=size)), notes=_sample_note(size, rows))


def _cure(rows: np.ndarray, k: int) -> Partition:
    chosen = sample(len(rows), max(CURE_ROWS, k))
    return Partition(cure(rows[chosen], k, shrink=_CURE_SHRINK).predict(rows), notes=_sample_note(len(chosen), rows))


def _em(rows: np.ndarray, k: int) -> Partition:
    return Partition(em(rows, k, floor=_EM_FLOOR, start="cosine").predict(rows))


def _birch(rows: np.ndarray, k: int) -> Partition:
    # The mean of a loose group is a short vector, which is near to every row by Euclidean distance. So use cosine.
    labels = birch(rows, k, ward=False).labels
    return Partition(nearest(rows, unit_rows(group_sums(rows, labels, labels.max() + 1))))


def _on_dense_rows(method: Callable[[np.ndarray, int], Partition]) -> Callable[[Matrix, int], Partition]:
    def run(rows: Matrix, k: int) -> Partition:
        axes = find_projection(rows)
        found = method(unit_rows(project(rows, axes)), k)
        if axes is None:
            return found
        return replace(found, notes=(*found.notes, Message("reduced_columns", {"dimensions": axes.shape[1]})))

    return run


_FLAT_METHODS: dict[str, Callable[[Matrix, int], Partition]] = {
    "kmeans": lambda rows, k: Partition(kmeans(rows, k).labels),
    "kmedoids": _kmedoids,
    "birch": _on_dense_rows(_birch),
    "cure": _on_dense_rows(_cure),
    "sequential": lambda rows, k: Partition(sequential(rows, k)[0]),
    "em": _on_dense_rows(_em),
    "som": lambda rows, k: Partition(som(rows, grid(k)).labels),
}


def _sample_note(size: int, rows: Matrix) -> tuple[Message, ...]:
    return (Message("clustered_a_sample", {"sample": size}),) if size < rows.shape[0] else ()


def _split_up_to(rows: Matrix, labels: np.ndarray, k: int) -> np.ndarray:
    """Where a method left a cell or a component empty, halve the loosest group until there are k."""
    labels = renumber(labels)
    for new in range(labels.max() + 1, k):
        sizes = np.bincount(labels)
        errors = sizes - squared_lengths(group_sums(rows, labels, new)) / sizes
        members = np.flatnonzero(labels == np.where(sizes > 1, errors, -np.inf).argmax())
        labels[members[kmeans(rows[members], 2, runs=3).labels == 1]] = new
    return labels
