"""The hierarchical methods of Kaufman and Rousseeuw.

AGNES merges the two nearest groups until one is left. DIANA splits the widest group until every row stands alone.
"""

import numpy as np
from scipy import sparse

from docmining.clustering.distances import COSINE, EUCLIDEAN, Metric, require_free_memory, row_blocks
from docmining.clustering.partitions import sort_merges
from docmining.errors import require_one_of
from docmining.parallel import thread_map
from docmining.values.options import LINKAGES
from docmining.vectors.arrays import Matrix, dense, squared_lengths, unit_rows

GEOMETRIC_LINKAGES = ("ward", "centroid", "median")  # defined through groups' centres, so by Euclidean distance

UNKNOWN = -1

_FEW_SEARCHES = 64  # for fewer, converting the rows costs more than single precision saves
_SINGLE_ROUNDING = 4e-6  # a smaller lead may be the rounding of a float32 dot product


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


def merge_reciprocal_neighbours(rows: Matrix, ward: bool, sizes: np.ndarray | None = None) -> np.ndarray:
    """Return the average-link or Ward tree of float64 rows, in linear memory. For average linkage they have length 1.

    Both distances follow from the groups' means and sizes: between unit rows, the average cosine distance is 1 minus
    the dot product of the means. Under both, a merged group is never nearer to a third than the nearer of its parts
    was. So all pairs of groups that are each other's nearest can merge at once.

    With `sizes`, each row is the mean of that many.
    """
    count = rows.shape[0]
    if ward and not sparse.issparse(rows):
        rows = rows - rows.mean(axis=0)  # far from the origin, squared lengths would swamp the distances
    groups = _Unmerged(rows, np.ones(count) if sizes is None else sizes.astype(np.float64), ward)
    merges = [np.zeros((0, 4))]
    neighbour, distance = np.full(count, UNKNOWN), np.zeros(count)
    asking = np.arange(count)
    while len(neighbour) > 1:
        neighbour[asking] = groups.nearest(asking)
        distance[asking] = groups.distances(asking, neighbour[asking])
        first, second = _reciprocal_pairs(neighbour, distance)
        merged = np.zeros(len(neighbour), bool)
        if len(first):
            merged[first] = merged[second] = True
            neighbour[merged | merged[neighbour]] = UNKNOWN
            merges.append(groups.merge(first, second, distance[first]))
            kept = np.delete(np.arange(len(neighbour)), second)
            neighbour = np.where(neighbour == UNKNOWN, UNKNOWN, np.searchsorted(kept, neighbour))[kept]
            distance, merged = distance[kept], merged[kept]
        # A group that lost its neighbour looks again only once another points to it. Otherwise the many that point
        # to one growing group would all search in every round.
        merged[neighbour[neighbour != UNKNOWN]] = True
        asking = np.flatnonzero(merged & (neighbour == UNKNOWN))
    return sort_merges(np.concatenate(merges))


def _reciprocal_pairs(neighbour: np.ndarray, distance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return disjoint pairs in which neither has anything nearer. Comparing distances lets ties pair up too."""
    first = np.flatnonzero((neighbour != UNKNOWN) & (neighbour[neighbour] != UNKNOWN))
    first = first[distance[first] <= distance[neighbour[first]]]
    pairs = np.column_stack([first, neighbour[first]])
    is_first_mention = np.zeros(pairs.size, bool)
    is_first_mention[np.unique(pairs, return_index=True)[1]] = True
    pairs = pairs[is_first_mention.reshape(-1, 2).all(axis=1)]
    return pairs[:, 0], pairs[:, 1]


class _Unmerged:
    """The groups that are still to be merged."""

    def __init__(self, rows: Matrix, sizes: np.ndarray, ward: bool) -> None:
        self.ward = ward
        self.means = rows
        self.sizes = sizes
        self.heights = np.zeros(rows.shape[0])
        self.nodes = np.arange(rows.shape[0])
        self.next_node = rows.shape[0]

    def nearest(self, asking: np.ndarray) -> np.ndarray:
        """Search in single precision, which is twice as fast, and again in double where rounding could decide."""
        lengths = squared_lengths(self.means) if self.ward else self.sizes
        if len(asking) < _FEW_SEARCHES:
            return self._search(asking, self.means, lengths)[0]
        scale = (lengths.max() or 1) if self.ward else 1
        rough = (self.means / np.sqrt(scale)).astype(np.float32)
        found, lead = self._search(asking, rough, (lengths / scale).astype(np.float32))
        doubtful = lead < _SINGLE_ROUNDING * (self.sizes[asking] if self.ward else 1)
        if doubtful.any():
            found[doubtful] = self._search(asking[doubtful], self.means, lengths)[0]
        return found

    def _search(self, asking: np.ndarray, means: Matrix, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each asking group's nearest, and its lead over the second nearest."""
        shares = (1 / self.sizes).astype(means.dtype)

        def search(block: slice) -> tuple[np.ndarray, np.ndarray]:
            these = asking[block]
            closeness = np.ascontiguousarray(dense(means[these]) @ means.T)
            if self.ward:
                closeness -= lengths / 2
                closeness -= lengths[these, None] / 2
                closeness /= shares[these, None] + shares
            each = np.arange(len(these))
            closeness[each, these] = -np.inf
            found = closeness.argmax(axis=1)
            best = closeness[each, found]
            closeness[each, found] = -np.inf
            return found, best - closeness.max(axis=1)

        found, lead = zip(*thread_map(search, row_blocks(len(asking), max(means.shape))), strict=True)
        return np.concatenate(found), np.concatenate(lead)

    def distances(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        if self.ward:
            gaps = squared_lengths(self.means[first] - self.means[second])
            return np.sqrt(2 * gaps / (1 / self.sizes[first] + 1 / self.sizes[second]))
        return 1 - (self.means[first] * self.means[second]).sum(axis=1)

    def merge(self, first: np.ndarray, second: np.ndarray, distances: np.ndarray) -> np.ndarray:
        """Put each second group into its first, and return the rows of the tree that say so."""
        sizes = self.sizes[first] + self.sizes[second]
        # Rounding must not put a merge below one that it builds on.
        heights = np.maximum(distances, np.maximum(self.heights[first], self.heights[second]))
        merges = np.column_stack([self.nodes[first], self.nodes[second], heights, sizes])

        count = len(self.sizes)
        kept = np.delete(np.arange(count), second)
        target = np.arange(count)
        target[second] = first
        old_sizes = self.sizes.copy()
        self.sizes[first], self.heights[first] = sizes, heights
        self.nodes[first] = self.next_node + np.arange(len(first))
        self.next_node += len(first)
        weights = (old_sizes / self.sizes[target], (np.searchsorted(kept, target), np.arange(count)))
        self.means = sparse.csr_array(weights, (len(kept), count)) @ self.means
        self.sizes, self.heights, self.nodes = self.sizes[kept], self.heights[kept], self.nodes[kept]
        return merges


def diana(distances: np.ndarray) -> np.ndarray:
    """Return the splits as merges in scipy's linkage format. A height is the diameter of the group that was split."""
    count = len(distances)
    merges = np.zeros((count - 1, 4))
    # For each row, within its present group: its summed distance, and the farthest member at the last search.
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
    """A row's farthest member before the split is an upper bound, so only the row with the top bound is searched."""
    reach = distances[members, farthest[members]]
    is_member = np.zeros(len(distances), bool)
    is_member[members] = True
    while not is_member[farthest[row := members[top := reach.argmax()]]]:
        within = distances[row][members]
        farthest[row], reach[top] = members[within.argmax()], within.max()
    return float(reach[top])
