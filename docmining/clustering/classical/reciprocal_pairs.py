"""Average-link and Ward trees in linear memory.

Both distances follow from the groups' means and sizes: between unit rows, the average cosine distance is 1 minus the
dot product of the means. Under both, a merged group is never nearer to a third than the nearer of its parts was. So
two groups that are each other's nearest will merge whatever happens elsewhere, and all such pairs can merge at once.
"""

import numpy as np
from scipy import sparse

from docmining.clustering.distances import row_blocks
from docmining.clustering.trees import sort_merges
from docmining.vectors.arrays import Matrix, dense, squared_lengths
from docmining.workers import thread_map

UNKNOWN = -1

_FEW_SEARCHES = 64  # for fewer, converting the rows costs more than single precision saves
_SINGLE_ROUNDING = 4e-6  # a smaller lead may be the rounding of a float32 dot product


def merge_reciprocal_neighbours(rows: Matrix, ward: bool, sizes: np.ndarray | None = None) -> np.ndarray:
    """Return the merges of float64 rows, which for average linkage have unit length.

    With `sizes`, each row is the mean of that many.
    """
    count = rows.shape[0]
    if ward and not sparse.issparse(rows):
        rows = rows - rows.mean(axis=0)  # far from the origin, squared lengths would swamp the distances
    groups = _Groups(rows, np.ones(count) if sizes is None else sizes.astype(np.float64), ward)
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


class _Groups:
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
