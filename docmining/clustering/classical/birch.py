"""BIRCH: scikit-learn's CF tree sums the rows up in one pass, and AGNES groups its leaves."""

from dataclasses import dataclass

import numpy as np

from docmining.clustering.classical.hierarchical import merge_reciprocal_neighbours
from docmining.clustering.distances import EUCLIDEAN
from docmining.clustering.partitions import cut
from docmining.vectors.arrays import sample

LANDMARKS = 300  # rows whose gaps set the radius; the leaves come to a few times as many
_LANDMARKS_A_GROUP = 4  # at least, so that there are more leaves than groups
RADIUS = 0.6  # of a leaf, as a share of the usual gap between landmarks


@dataclass(frozen=True, eq=False)
class BirchFit:
    labels: np.ndarray
    leaf_centres: np.ndarray
    leaf_labels: np.ndarray
    threshold: float


def birch(rows: np.ndarray, k: int, threshold: float | None = None, branching: int = 50, ward: bool = True) -> BirchFit:
    """Group dense rows by Euclidean distance, into fewer than k groups only if the tree has fewer leaves.

    Without `ward`, the rows must have unit length, and the leaves merge by average cosine distance.
    """
    from sklearn.cluster import Birch

    rows = rows.astype(np.float64)  # a leaf's radius is a small difference of large sums
    threshold = _threshold(rows, k) if threshold is None else threshold
    tree = Birch(threshold=threshold, branching_factor=branching, n_clusters=None).fit(rows)
    used, leaf_of, sizes = np.unique(tree.labels_, return_inverse=True, return_counts=True)
    centres = tree.subcluster_centers_[used]
    # scikit-learn's own last step would give a leaf of one row the same weight as a leaf of a thousand.
    leaf_labels = cut(merge_reciprocal_neighbours(centres, ward, sizes), min(k, len(used)))
    return BirchFit(leaf_labels[leaf_of], centres, leaf_labels, threshold)


def _threshold(rows: np.ndarray, k: int) -> float:
    """Take the leaves' radius from the gaps within a sample, so that their number hardly grows with the rows."""
    landmarks = rows[sample(len(rows), max(LANDMARKS, _LANDMARKS_A_GROUP * k))]
    gaps = np.sort(EUCLIDEAN.between(landmarks[:LANDMARKS], landmarks))[:, :2].max(axis=1)  # the least is to itself
    return max(float(np.median(gaps)) * RADIUS, 1e-6 * float(abs(landmarks).max()) or 1.0)
