"""Dense rows for the methods that cannot work on sparse ones: BIRCH, CURE and EM."""

import numpy as np
from scipy import sparse

from docmining.vectors.arrays import Matrix, dense, sample

WIDEST = 500  # sparse rows with more columns are projected
DIMENSIONS = 100  # as many as the topic space has
_SAMPLE = 5_000  # rows, which show the main directions as well as all would
_POWER_STEPS = 3  # enough for directions that need not be exact


def find_projection(rows: Matrix) -> np.ndarray | None:
    """Return the (columns, dimensions) projection that wide sparse rows need, or None for any others."""
    if not sparse.issparse(rows) or rows.shape[1] <= WIDEST:
        return None
    from sklearn.utils.extmath import randomized_svd

    rows = rows[sample(rows.shape[0], _SAMPLE)]
    return randomized_svd(rows, min(DIMENSIONS, rows.shape[0]), n_iter=_POWER_STEPS, random_state=0)[2].T


def project(rows: Matrix, directions: np.ndarray | None) -> np.ndarray:
    return dense(rows) if directions is None else rows @ directions
