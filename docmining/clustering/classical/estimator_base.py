"""What the scikit-learn estimators share: checking their input."""

from numbers import Integral, Real
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import check_random_state, check_scalar
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from docmining.clustering.distances import Metric
from docmining.errors import UsageError
from docmining.vectors.arrays import Matrix, dense, one_blas_thread

_COUNTS = (
    "n_clusters",
    "n_init",
    "max_iter",
    "min_samples",
    "max_clusters",
    "n_representatives",
    "sample_size",
    "grid_width",
)
_AMOUNTS = ("eps", "threshold", "upper_threshold", "merge_threshold", "shrink")


class Estimator(ClusterMixin, BaseEstimator):
    """`fit` checks the settings and the matrix, and leaves the method itself to `_fit`."""

    def fit(self, X: Any, y: Any = None) -> "Estimator":
        settings = {name: value for name, value in self.get_params().items() if value is not None}
        for name in settings.keys() & _COUNTS:
            check_scalar(settings[name], name, Integral, min_val=1)
        for name in settings.keys() & _AMOUNTS:
            check_scalar(settings[name], name, Real, min_val=0, max_val=1 if name == "shrink" else None)
        rows = self._checked(X, reset=True)
        if self._metric.name == "precomputed":
            rows = dense(rows)
            mirrored = rows.shape[0] == rows.shape[1] and np.allclose(rows, rows.T, atol=1e-6)
            if not (mirrored and np.allclose(rows.diagonal(), 0, atol=1e-5)):
                raise UsageError("not_a_distance_matrix")
        if settings.get("n_clusters", 1) > rows.shape[0]:
            raise UsageError("more_groups_than_rows", k=settings["n_clusters"], count=rows.shape[0])
        with one_blas_thread():
            self.labels_ = self._fit(rows)
        return self

    def _fit(self, rows: Matrix) -> np.ndarray:
        raise NotImplementedError

    def _new_rows(self, X: Any) -> Matrix:
        check_is_fitted(self)
        return self._checked(X, reset=False)

    def _checked(self, X: Any, reset: bool) -> Matrix:
        rows = validate_data(self, X, reset=reset, accept_sparse="csr", dtype=[np.float64, np.float32])
        if self._metric.name == "precomputed":
            check_non_negative(rows, type(self).__name__)
        if sparse.issparse(rows):
            rows = sparse.csr_array(rows, copy=not rows.has_canonical_format)
            rows.sum_duplicates()
        return rows

    @property
    def _metric(self) -> Metric:
        return Metric(getattr(self, "metric", "euclidean"), getattr(self, "p", 2))

    @property
    def _seed(self) -> int:
        """scikit-learn's random_state may be a number, None or a RandomState."""
        if isinstance(self.random_state, Integral):
            return int(self.random_state)
        return check_random_state(self.random_state).randint(2**31 - 1)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.pairwise = tags.input_tags.positive_only = getattr(self, "metric", None) == "precomputed"
        return tags
