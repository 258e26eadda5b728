"""DBSCAN: rows with enough neighbours within a radius are cores, and cores within reach of each other form a group."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import squareform

from docmining.clustering.distances import COSINE, Metric, row_blocks
from docmining.clustering.validity import silhouette_widths
from docmining.parallel import thread_map
from docmining.vectors.arrays import Matrix, group_sums, sample

DBSCAN_ROWS = 3_000  # choosing the radius is quadratic, so past this many it works on a sample
_CORE_DIVISOR = 3  # a core needs sqrt(rows) / this many neighbours, which even a small topic can supply
_EVEN_RADII, _TOP_RADII, _PAUSE_RADII = 22, 10, 4  # to try; each costs a pass over all the distances


@dataclass(frozen=True, eq=False)
class DbscanFit:
    labels: np.ndarray  # -1 for noise
    cores: np.ndarray
    radius: float


def dbscan(rows: Matrix, metric: Metric = COSINE, radius: float | None = None, least: int | None = None) -> DbscanFit:
    """A core has `least` rows within the radius, itself included. Any other row joins its nearest core in reach.

    Without a radius, one is chosen from the data, and the cores are sought in a sample of at most DBSCAN_ROWS.
    """
    count = rows.shape[0]
    chosen = sample(count, DBSCAN_ROWS if radius is None else count)
    least = least or min(count, max(2, int(np.ceil(np.sqrt(min(count, DBSCAN_ROWS)) / _CORE_DIVISOR))))
    if radius is None:
        radius = _choose_radius(metric.square(rows, chosen), min(least, len(chosen)))

    def within_reach(block: slice) -> sparse.csr_array:
        near = metric.among(rows, chosen[block], chosen) <= radius
        np.fill_diagonal(near[:, block], True)
        return sparse.csr_array(near)

    graph = sparse.vstack(thread_map(within_reach, row_blocks(len(chosen), len(chosen))), format="csr")
    is_core = np.diff(graph.indptr) >= least
    cores, labels = chosen[is_core], np.full(count, -1)
    if len(cores):
        groups = connected_components(graph[is_core][:, is_core], directed=False)[1]
        nearest, distances = metric.nearest(rows, cores)
        labels = np.where(distances <= radius, groups[nearest], -1)
        labels[cores] = groups
    return DbscanFit(labels, cores, radius)


def _choose_radius(distances: np.ndarray, least: int) -> float:
    """Try radii from all noise to all one group, and keep the one whose groups are best set apart.

    The usual knee of the neighbour distances leaves one giant group on documents, whose topics shade into each other.
    """
    if len(distances) < 2:
        return 0.0
    core_radius = np.partition(distances, least - 1)[:, least - 1]
    # Two rows are linked cores from this radius on, so one single-link tree holds the groups for every radius.
    linked_at = np.maximum(distances, np.maximum(core_radius[:, None], core_radius))
    tree = hierarchy.linkage(squareform(linked_at, checks=False), "single")
    # Try evenly spread merge heights, more near the top where whole groups join, and those before the widest gaps.
    spread, top = np.linspace(0, len(tree) - 1, _EVEN_RADII), len(tree) - np.geomspace(1, len(tree), _TOP_RADII)
    pauses = np.argsort(np.diff(tree[:, 2]), kind="stable")[-_PAUSE_RADII:]
    heights = np.unique(tree[np.concatenate([spread, top, pauses]).astype(np.intp), 2])[::-1]  # the widest wins a tie
    # Widen each radius by the rounding error, or identical rows could fall outside it. In float32 that is absolute.
    radii = heights + 8 * np.finfo(distances.dtype).eps * np.maximum(heights, distances.dtype == np.float32)

    def merit(radius: float) -> float:
        cores = np.flatnonzero(core_radius <= radius)
        _, groups = np.unique(hierarchy.fcluster(tree, radius, "distance")[cores], return_inverse=True)
        to_cores = distances.take(cores, axis=1)
        labels = np.where(to_cores.min(axis=1) <= radius, groups[to_cores.argmin(axis=1)], -1)
        grouped = labels >= 0
        sizes = np.bincount(labels[grouped], minlength=groups.max() + 1)
        if len(sizes) < 2 or not sizes.all():
            return 0.0
        widths = silhouette_widths(group_sums(distances, labels, len(sizes)).T[grouped], labels[grouped], sizes)
        # The silhouette alone would accept one giant group beside a few small ones.
        evenness = 1 - sizes @ sizes / sizes.sum() ** 2
        return float(widths.sum() * evenness)

    return float(radii[np.argmax(thread_map(merit, radii))])
