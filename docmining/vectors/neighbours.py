"""The nearest-neighbour graph, and averaging over it, which draws a topic's documents together."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from docmining.parallel import blocks, thread_map
from docmining.vectors.arrays import sample, times, unit_rows

MOST_NEIGHBOURS = 20  # with far fewer, one topic falls into several groups
_LEAST_NEIGHBOURS = 4  # with fewer, the graph falls into pairs
_ROWS_A_NEIGHBOUR = 12  # a small collection gets fewer neighbours, so that they stay within one topic
LANDMARKS = 4_000  # the graph is exact up to this many documents; past that it links a sample
_STEPS = 4  # rounds of averaging; fewer leave a topic in pieces, and more blur different topics together
_OWN_WEIGHT = 0.5  # as much as a neighbour at cosine 0.7
_LANDMARK_SHARES = 8  # a row outside the graph is averaged with its nearest landmark in each of so many slices


@dataclass(frozen=True, eq=False)
class Neighbours:
    vectors: np.ndarray  # unit rows
    landmarks: np.ndarray  # the rows that the graph links
    nearest: np.ndarray  # (landmarks, neighbours), nearest first, as places in `landmarks`
    cosines: np.ndarray

    @classmethod
    def find(cls, vectors: np.ndarray) -> "Neighbours":
        landmarks = sample(len(vectors), LANDMARKS)
        points = vectors[landmarks]
        count = min(len(points) - 1, max(_LEAST_NEIGHBOURS, min(len(points) // _ROWS_A_NEIGHBOUR, MOST_NEIGHBOURS)))

        def search(block: slice) -> tuple[np.ndarray, np.ndarray]:
            distances = -points[block] @ points.T
            np.fill_diagonal(distances[:, block], np.inf)
            found = np.argpartition(distances, count, axis=1)[:, :count]
            cosines = -np.take_along_axis(distances, found, axis=1)
            order = np.lexsort((found, -cosines))
            return np.take_along_axis(found, order, axis=1), np.take_along_axis(cosines, order, axis=1)

        nearest, cosines = map(np.concatenate, zip(*thread_map(search, blocks(len(points), 256)), strict=True))
        return cls(vectors, landmarks, nearest, cosines)

    def graph(self, most: int = MOST_NEIGHBOURS) -> sparse.csr_array:
        """Return symmetric weights between landmarks: the squared cosine, halved unless each lists the other."""
        links = _links(self.nearest[:, :most], self.cosines[:, :most], len(self.landmarks))
        return (links + links.T) / 2

    def averaged_landmarks(self, most: int = MOST_NEIGHBOURS) -> np.ndarray:
        graph, points = self.graph(most), self.vectors[self.landmarks]
        for _ in range(_STEPS):
            points = unit_rows(times(graph, points) + _OWN_WEIGHT * points)
        return points

    def averaged(self, most: int = MOST_NEIGHBOURS) -> np.ndarray:
        """Return every row averaged with up to `most` neighbours. A row outside the graph borrows landmarks near it."""
        settled = self.averaged_landmarks(most)
        if len(settled) == len(self.vectors):
            return settled
        shares = max(1, min(_LANDMARK_SHARES, most))
        points = self.vectors[self.landmarks[: len(settled) // shares * shares]]
        averaged = np.empty_like(self.vectors)

        def borrow(block: slice) -> None:
            # The best of each slice approximates the true nearest neighbours, at a tenth of the cost of sorting.
            own = self.vectors[block]
            cosines = (own @ points.T).reshape(len(own), shares, -1)
            best = cosines.argmax(axis=2)
            found = np.take_along_axis(cosines, best[:, :, None], axis=2)[:, :, 0]
            links = _links(best + np.arange(shares) * cosines.shape[2], found, len(settled))
            averaged[block] = unit_rows(links @ settled + _OWN_WEIGHT * own)

        thread_map(borrow, blocks(len(averaged), 512))
        averaged[self.landmarks] = settled
        return averaged


def _links(nearest: np.ndarray, cosines: np.ndarray, width: int) -> sparse.csr_array:
    rows, each = nearest.shape
    weights = np.maximum(cosines, 0).ravel() ** 2
    return sparse.csr_array((weights, nearest.flatten(), np.arange(rows + 1) * each), (rows, width))
