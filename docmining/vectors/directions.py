"""The directions in which rows differ most. docs/grouping.md says why scikit-learn's SVD is not used."""

import numpy as np
from scipy import sparse

from docmining.vectors.arrays import times

_POWER_STEPS = 2  # more sharpen the weakest directions, which changes no group
_ROUNDING = 1e-10  # of the largest eigenvalue; what lies below is float32's noise


def main_directions(rows: sparse.csr_array, most: int) -> np.ndarray:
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
