"""Every method with the settings that suit documents, behind one call."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from docmining.clustering.agnes import agnes
from docmining.clustering.distances import COSINE, require_one_of
from docmining.clustering.kmeans import kmeans
from docmining.clustering.trees import cut
from docmining.messages import Message
from docmining.vectors.arrays import Matrix, sample

__all__ = ["Partition", "cut", "partition"]


@dataclass(frozen=True, eq=False)
class Partition:
    labels: np.ndarray  # 0 to k - 1, or -1 for dbscan's noise
    merges: np.ndarray | None = None  # as in records.Tree
    leaves: np.ndarray | None = None
    notes: tuple[Message, ...] = ()


def partition(rows: Matrix, k: int, method: str = "kmeans", linkage: str | None = None) -> Partition:
    """Sort unit rows into exactly k groups, the same on every run. k is from 1 to the number of rows."""
    require_one_of("method", method, ("kmeans", "agnes"))
    if method == "agnes":
        most = 5_000 if sparse.issparse(rows) else 40_000
        return _hierarchy(rows, k, most, lambda rows: agnes(rows, linkage or "average"))
    return Partition(kmeans(rows, k).labels)


def _hierarchy(rows: Matrix, k: int, most: int, build: Callable[[Matrix], np.ndarray]) -> Partition:
    count = rows.shape[0]
    chosen = sample(count, max(most, k))
    merges = build(rows[chosen])
    if len(chosen) == count:
        return Partition(cut(merges, k), merges, chosen)
    leaves = COSINE.nearest(rows, chosen)[0]
    leaves[chosen] = np.arange(len(chosen))
    note = Message("clustered_a_sample", {"sample": len(chosen), "count": count})
    return Partition(cut(merges, k)[leaves], merges, leaves, (note,))
