"""k-medoids: groups centred on real rows, by PAM or by its sampling forms CLARA and CLARANS.

Medoids are given as row numbers.
"""

import numpy as np
from scipy import sparse

from docmining.clustering.distances import COSINE, Metric, require_free_memory, row_blocks
from docmining.errors import require_one_of
from docmining.vectors.arrays import Matrix

PAM_ROWS = 2_500  # past this, CLARA is the default
CLARA_ROWS = 1_000  # in a sample, on which PAM is still quick
CLARA_SAMPLES = 5  # as its authors advise
_PAM_BYTES = 24  # for each pair of rows: the distances and two working copies
_PATIENCE = 250  # swaps that CLARANS tries in vain before it stops: the least that its authors advise
_CANDIDATES = 16  # tried at a time by CLARANS, as a few cost little more than one


def kmedoids(
    rows: Matrix, k: int, metric: Metric = COSINE, algorithm: str = "auto", size: int = CLARA_ROWS, seed: int = 0
) -> np.ndarray:
    require_one_of("algorithm", algorithm, ("auto", "pam", "clara", "clarans"))
    count = rows.shape[0]
    if algorithm == "clarans":
        return clarans(rows, k, metric, seed)
    if algorithm == "clara" or (algorithm == "auto" and count > PAM_ROWS):
        return clara(rows, k, metric, size, seed)
    require_free_memory(_PAM_BYTES * count**2, "method_needs_memory", count=count, method="PAM")
    return pam(metric.square(rows, np.arange(count)), k)


def pam(distances: np.ndarray, k: int) -> np.ndarray:
    """Pick medoids greedily, then make the best swap until none lowers the total distance."""
    medoids = _build(distances, k)
    while True:
        state = _Assignment(distances[medoids])
        changes = np.concatenate([state.swap_changes(distances[block]) for block in row_blocks(*distances.shape)])
        changes[medoids] = np.inf
        newcomer, leaver = np.unravel_index(changes.argmin(), changes.shape)
        if changes[newcomer, leaver] >= -state.rounding:
            return medoids
        medoids[leaver] = newcomer


def clara(rows: Matrix, k: int, metric: Metric = COSINE, size: int = CLARA_ROWS, seed: int = 0) -> np.ndarray:
    """Run PAM on a few samples, each holding the best medoids so far, and keep those that serve all rows best."""
    random = np.random.default_rng(seed)
    count = rows.shape[0]
    best, least = np.zeros(0, np.intp), np.inf
    for _ in range(CLARA_SAMPLES):
        chosen = np.union1d(best, random.choice(count, min(count, max(size, 2 * k)), replace=False))
        medoids = chosen[pam(metric.square(rows, chosen), k)]
        total = metric.nearest(rows, medoids)[1].sum(dtype=np.float64)
        if total < least:
            best, least = medoids, total
    return best


def clarans(rows: Matrix, k: int, metric: Metric = COSINE, seed: int = 0) -> np.ndarray:
    """From random medoids, swap in random rows until many in a row bring no gain. Keep the better of two runs."""
    random = np.random.default_rng(seed)
    count = rows.shape[0]

    def descend() -> tuple[float, np.ndarray]:
        medoids = random.choice(count, k, replace=False)
        to_medoids = metric.among(rows, medoids, slice(None))
        while True:
            state = _Assignment(to_medoids)
            candidates = random.permutation(np.delete(np.arange(count), medoids))[:_PATIENCE]
            for start in range(0, len(candidates), _CANDIDATES):
                distances = metric.among(rows, candidates[start : start + _CANDIDATES], slice(None))
                changes = state.swap_changes(distances)
                newcomer, leaver = np.unravel_index(changes.argmin(), changes.shape)
                if changes[newcomer, leaver] < -state.rounding:
                    medoids[leaver], to_medoids[leaver] = candidates[start + newcomer], distances[newcomer]
                    break
            else:
                return state.total, medoids

    return min(descend(), descend(), key=lambda run: run[0])[1]


def assign(rows: Matrix, medoids: np.ndarray, metric: Metric = COSINE) -> np.ndarray:
    """Give each row its nearest medoid. A medoid keeps its own group even where another coincides with it."""
    labels = metric.nearest(rows, medoids)[0]
    labels[medoids] = np.arange(len(medoids))
    return labels


def _build(distances: np.ndarray, k: int) -> np.ndarray:
    medoids = [distances.sum(axis=1, dtype=np.float64).argmin()]
    nearest = distances[medoids[0]].copy()
    gains = np.maximum(nearest - distances, 0).sum(axis=1, dtype=np.float64)
    while len(medoids) < k:
        gains[medoids] = -np.inf
        medoids.append(gains.argmax())
        # Only the rows that the new medoid takes change what any other could gain.
        taken = np.flatnonzero(distances[medoids[-1]] < nearest)
        before, nearest[taken] = nearest[taken], distances[medoids[-1], taken]
        gains -= (before[:, None] - distances[taken].clip(nearest[taken, None], before[:, None])).sum(0, np.float64)
    return np.array(medoids)


class _Assignment:
    """Each row's two nearest medoids, from which the effect of every swap follows (Schubert and Rousseeuw, 2019)."""

    def __init__(self, to_medoids: np.ndarray) -> None:
        k, count = to_medoids.shape
        self.first = to_medoids.min(axis=0)
        self.second = np.partition(to_medoids, 1, axis=0)[1] if k > 1 else np.full(count, np.inf)
        self.members = sparse.csc_array((np.ones(count), to_medoids.argmin(axis=0), np.arange(count + 1)), (k, count))
        self.total = float(self.first.sum(dtype=np.float64))
        self.rounding = 16 * np.finfo(to_medoids.dtype).eps * (self.total + count * self.first.max())

    def swap_changes(self, to_candidates: np.ndarray) -> np.ndarray:
        """Return (candidates, medoids): the change in total distance if that candidate replaced that medoid."""
        if_added = np.minimum(to_candidates, self.first)
        if_own_leaves = np.minimum(to_candidates, self.second) - if_added
        return (if_added.sum(axis=1, dtype=np.float64) - self.total)[:, None] + (self.members @ if_own_leaves.T).T
