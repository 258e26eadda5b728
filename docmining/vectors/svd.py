"""Truncated singular value decomposition (SVD): the few axes along which rows differ most.

The default run has a small one of its own, as importing scikit-learn would take longer than a small job does.
"""

import numpy as np
from scipy import sparse

from docmining.vectors.arrays import Matrix, dense, sample, times

_POWER_STEPS = 2  # further steps only refine the weakest axes, which changes no group
_ROUNDING = 1e-10  # of the largest eigenvalue; what lies below is float32's noise

_WIDEST = 500  # sparse rows with more columns are projected
_PROJECTED_DIMENSIONS = 100  # as many as the topic space has
_PROJECTION_SAMPLE = 5_000  # rows; a larger sample gives the same main axes
_PROJECTION_STEPS = 3  # power iterations; the axes need not be exact


def svd_basis(rows: sparse.csr_array, most: int) -> np.ndarray:
    """Return (columns, at most `most`) orthonormal columns that span the rows best: a randomised range finder."""
    columns = rows.T.tocsr()
    probes = _orthonormal(np.random.default_rng(0).standard_normal((rows.shape[0], most), np.float32))
    for _ in range(_POWER_STEPS if rows.shape[0] > most else 0):
        probes = _orthonormal(times(rows, times(columns, probes)))
    return _orthonormal(times(columns, probes))


def principal_axes(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the eigenvalues and eigenvectors of matrix.T @ matrix, largest first."""
    wide = matrix.astype(np.float64)
    values, vectors = np.linalg.eigh(wide.T @ wide)
    real = np.flatnonzero(values > values[-1] * _ROUNDING)[::-1]
    return values[real].astype(np.float32), vectors[:, real].astype(np.float32)


def _orthonormal(matrix: np.ndarray) -> np.ndarray:
    values, vectors = principal_axes(matrix)
    return matrix @ (vectors / np.sqrt(values))


def find_projection(rows: Matrix) -> np.ndarray | None:
    """Return (columns, dimensions) axes that make wide sparse rows dense for BIRCH, CURE and EM, or else None."""
    if not sparse.issparse(rows) or rows.shape[1] <= _WIDEST:
        return None
    from sklearn.utils.extmath import randomized_svd

    rows = rows[sample(rows.shape[0], _PROJECTION_SAMPLE)]
    dimensions = min(_PROJECTED_DIMENSIONS, rows.shape[0])
    return randomized_svd(rows, dimensions, n_iter=_PROJECTION_STEPS, random_state=0)[2].T


def project(rows: Matrix, axes: np.ndarray | None) -> np.ndarray:
    return dense(rows) if axes is None else rows @ axes
