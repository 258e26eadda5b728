"""AGNES: merge the two nearest groups until one is left."""

import numpy as np

from docmining.clustering.classical.reciprocal_pairs import merge_reciprocal_neighbours
from docmining.clustering.distances import COSINE, EUCLIDEAN, Metric, require_free_memory
from docmining.errors import require_one_of
from docmining.values.options import LINKAGES
from docmining.vectors.arrays import Matrix, unit_rows

GEOMETRIC_LINKAGES = ("ward", "centroid", "median")  # defined through groups' centres, so by Euclidean distance


def agnes(rows: Matrix, linkage: str = "average", metric: Metric = COSINE) -> np.ndarray:
    """Return the merges in scipy's linkage format.

    Under cosine, the geometric linkages measure Euclidean distance between the rows scaled to unit length.
    """
    require_one_of("linkage", linkage, LINKAGES)
    if linkage in GEOMETRIC_LINKAGES:
        require_one_of(f"metric for {linkage} linkage", metric.name, ("cosine", "euclidean", "precomputed"))
    if rows.shape[0] < 2:
        return np.zeros((0, 4))
    _check_memory(rows.shape[0], linkage, metric)
    if metric.name != "precomputed":
        rows = rows.astype(np.float64)
    if metric.name == "cosine":
        rows = unit_rows(rows)
    if not _needs_matrix(linkage, metric):
        return merge_reciprocal_neighbours(rows, ward=linkage == "ward")

    from scipy.cluster import hierarchy

    if metric.name == "cosine" and linkage in GEOMETRIC_LINKAGES:
        metric = EUCLIDEAN
    return hierarchy.linkage(metric.condensed(rows), linkage)


def _check_memory(count: int, linkage: str, metric: Metric) -> None:
    """Refuse a linkage whose distances would not fit in the memory that is free now."""
    if _needs_matrix(linkage, metric):
        # Eight bytes a pair, and scipy works on a copy for all linkages but single.
        size = 8 * count * (count - 1) // 2 * (1 if linkage == "single" else 2)
        code = "linkage_needs_memory" if metric.name == "cosine" else "metric_needs_memory"
        require_free_memory(size, code, linkage=linkage, count=count)


def _needs_matrix(linkage: str, metric: Metric) -> bool:
    return (linkage, metric.name) not in {("average", "cosine"), ("ward", "cosine"), ("ward", "euclidean")}
