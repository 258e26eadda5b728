"""The methods as scikit-learn estimators. docs/methods.md lists their settings and what they learn.

They are dataclasses only to spare each a constructor that copies its arguments.
"""

from dataclasses import KW_ONLY, dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import check_random_state, check_scalar
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from docmining.clustering.classical import kmedoids
from docmining.clustering.classical.birch import birch
from docmining.clustering.classical.cure import CURE_ROWS, cure
from docmining.clustering.classical.dbscan import dbscan
from docmining.clustering.classical.em import em
from docmining.clustering.classical.hierarchical import agnes, diana
from docmining.clustering.classical.sequential import sequential
from docmining.clustering.classical.som import grid, som
from docmining.clustering.distances import EUCLIDEAN, Metric, require_free_memory
from docmining.clustering.kmeans import kmeans
from docmining.clustering.partitions import cut
from docmining.errors import UsageError, require_one_of
from docmining.vectors.arrays import Matrix, dense, one_blas_thread, sample
from docmining.vectors.svd import find_projection, project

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

MEAN_METRICS = ("cosine", "euclidean")  # those under which a group's best centre is its mean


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


@dataclass(eq=False, repr=False)
class KMeans(Estimator):
    """k-means from several k-means++ starts, or from the centres in `init`. No group is empty."""

    n_clusters: int = 8
    _: KW_ONLY
    metric: str = "cosine"
    init: Any = "k-means++"
    n_init: int = 10
    max_iter: int = 300
    random_state: Any = 0

    def _fit(self, rows: Matrix) -> np.ndarray:
        require_one_of("metric", self.metric, MEAN_METRICS)
        init = None
        if isinstance(self.init, str):
            require_one_of("init", self.init, ("k-means++",))
        elif (init := np.array(dense(self.init), float)).shape != (self.n_clusters, rows.shape[1]):
            raise UsageError("wrong_starting_centres", k=self.n_clusters, columns=rows.shape[1])
        fit = kmeans(
            rows.astype(np.float64) if self.metric == "euclidean" else rows,  # or far-off rows would lose their gaps
            self.n_clusters,
            metric=self.metric,
            init=init,
            runs=self.n_init,
            max_rounds=self.max_iter,
            seed=self._seed,
        )
        self.cluster_centers_, self.inertia_, self.n_iter_ = fit.centres, fit.sse, fit.rounds
        return fit.labels

    def predict(self, X: Any) -> np.ndarray:
        return self._metric.closest(self._new_rows(X), self.cluster_centers_)


class _Hierarchy(Estimator):
    def _fit(self, rows: Matrix) -> np.ndarray:
        self.merges_ = self._build(rows)
        self.children_, self.distances_ = self.merges_[:, :2].astype(np.intp), self.merges_[:, 2]
        return self.cut(self.n_clusters)

    def cut(self, n_clusters: int) -> np.ndarray:
        """Return the labels for another number of groups, from the same tree."""
        return cut(self.merges_, n_clusters)


@dataclass(eq=False, repr=False)
class Agnes(_Hierarchy):
    """A hierarchy from the bottom up. `merges_` is in the format that scipy's `dendrogram` draws."""

    n_clusters: int = 2
    _: KW_ONLY
    linkage: str = "average"
    metric: str = "cosine"
    p: float = 2

    def _build(self, rows: Matrix) -> np.ndarray:
        return agnes(rows, self.linkage, self._metric)


@dataclass(eq=False, repr=False)
class Diana(_Hierarchy):
    """A hierarchy from the top down. `merges_` is in the format that scipy's `dendrogram` draws."""

    n_clusters: int = 2
    _: KW_ONLY
    metric: str = "cosine"
    p: float = 2

    def _build(self, rows: Matrix) -> np.ndarray:
        require_free_memory(8 * rows.shape[0] ** 2, "method_needs_memory", count=rows.shape[0], method="DIANA")
        return diana(self._metric.square(rows, np.arange(rows.shape[0])))


@dataclass(eq=False, repr=False)
class KMedoids(Estimator):
    """Groups centred on real rows. `algorithm` is pam, clara, clarans, or auto for PAM on small sets and else CLARA."""

    n_clusters: int = 8
    _: KW_ONLY
    metric: str = "cosine"
    p: float = 2
    algorithm: str = "auto"
    sample_size: int = kmedoids.CLARA_ROWS
    random_state: Any = 0

    def _fit(self, rows: Matrix) -> np.ndarray:
        medoids = kmedoids.kmedoids(rows, self.n_clusters, self._metric, self.algorithm, self.sample_size, self._seed)
        self.medoid_indices_ = medoids
        self.cluster_centers_ = None if self.metric == "precomputed" else dense(rows[medoids])
        self.inertia_ = float(self._metric.nearest(rows, medoids)[1].sum(dtype=np.float64))
        return kmedoids.assign(rows, medoids, self._metric)

    def predict(self, X: Any) -> np.ndarray:
        rows = self._new_rows(X)
        if self.cluster_centers_ is None:
            return self._metric.nearest(rows, self.medoid_indices_)[0]
        return self._metric.closest(rows, self.cluster_centers_)


class _OnDenseRows(Estimator):
    """Wide sparse rows are first projected onto `directions_`, and what is learnt lies in that space."""

    def _fit(self, rows: Matrix) -> np.ndarray:
        self.directions_ = find_projection(rows)
        return self._fit_dense(project(rows, self.directions_))

    def _new_rows(self, X: Any) -> np.ndarray:
        return project(super()._new_rows(X), self.directions_)


@dataclass(eq=False, repr=False)
class Birch(_OnDenseRows):
    """A CF tree whose leaves have at most the radius `threshold`, by default chosen from the data."""

    n_clusters: int = 8
    _: KW_ONLY
    threshold: float | None = None
    branching_factor: int = 50

    def _fit_dense(self, rows: np.ndarray) -> np.ndarray:
        fit = birch(rows, self.n_clusters, self.threshold, self.branching_factor)
        self.subcluster_centers_, self.subcluster_labels_ = fit.leaf_centres, fit.leaf_labels
        self.threshold_ = fit.threshold
        return fit.labels

    def predict(self, X: Any) -> np.ndarray:
        leaves = EUCLIDEAN.closest(self._new_rows(X), self.subcluster_centers_)
        return self.subcluster_labels_[leaves]


@dataclass(eq=False, repr=False)
class Cure(_OnDenseRows):
    """Several shrunken representatives a group, found on a sample. Every row then joins its nearest one."""

    n_clusters: int = 8
    _: KW_ONLY
    metric: str = "cosine"
    n_representatives: int = 10
    shrink: float = 0.3
    remove_outliers: bool = True
    sample_size: int = CURE_ROWS

    def _fit_dense(self, rows: np.ndarray) -> np.ndarray:
        require_one_of("metric", self.metric, MEAN_METRICS)
        chosen = rows[sample(len(rows), max(self.sample_size, self.n_clusters))]
        self._found = cure(
            chosen, self.n_clusters, self.metric, self.n_representatives, self.shrink, self.remove_outliers
        )
        self.representatives_, self.representative_labels_ = self._found.points, self._found.owners
        return self._found.predict(rows)

    def predict(self, X: Any) -> np.ndarray:
        rows = self._new_rows(X)
        return self._found.predict(rows)


@dataclass(eq=False, repr=False)
class Em(_OnDenseRows):
    """A Gaussian mixture, started from k-means. `predict_proba` gives each row's share in every group."""

    n_clusters: int = 8
    _: KW_ONLY
    covariance_type: str = "spherical"
    random_state: Any = 0

    def _fit_dense(self, rows: np.ndarray) -> np.ndarray:
        self.mixture_ = em(rows, self.n_clusters, self.covariance_type, self._seed)
        self.cluster_centers_ = self.mixture_.means_
        return self.mixture_.predict(rows)

    def predict(self, X: Any) -> np.ndarray:
        return self.predict_proba(X).argmax(axis=1)

    def predict_proba(self, X: Any) -> np.ndarray:
        rows = self._new_rows(X)
        return self.mixture_.predict_proba(rows)


@dataclass(eq=False, repr=False)
class Sequential(Estimator):
    """BSAS, MBSAS or TTSAS, then merging and reassignment. The result depends on the order of the rows.

    With neither `n_clusters` nor `threshold`, the number of groups is estimated by sweeping the threshold.
    """

    n_clusters: int | None = None
    _: KW_ONLY
    scheme: str = "bsas"
    metric: str = "cosine"
    p: float = 2
    threshold: float | None = None
    upper_threshold: float | None = None
    max_clusters: int | None = None
    merge_threshold: float = 0
    reassign: bool = True

    def _fit(self, rows: Matrix) -> np.ndarray:
        labels, self.threshold_ = sequential(
            rows,
            self.n_clusters,
            self._metric,
            scheme=self.scheme,
            threshold=self.threshold,
            upper=self.upper_threshold,
            most=self.max_clusters,
            merge_within=self.merge_threshold,
            reassign=self.reassign,
        )
        self.n_clusters_ = int(labels.max()) + 1
        return labels


@dataclass(eq=False, repr=False)
class Dbscan(Estimator):
    """Dense regions amid noise, which is labelled -1. `eps` and `min_samples` are by default chosen from the data."""

    eps: float | None = None
    _: KW_ONLY
    min_samples: int | None = None
    metric: str = "cosine"
    p: float = 2

    def _fit(self, rows: Matrix) -> np.ndarray:
        fit = dbscan(rows, self._metric, self.eps, self.min_samples)
        self.core_sample_indices_, self.eps_ = fit.cores, fit.radius
        return fit.labels


@dataclass(eq=False, repr=False)
class Som(Estimator):
    """A self-organising map of `n_clusters` cells, `grid_width` to a line. `grid_` gives each cell's place."""

    n_clusters: int = 9
    _: KW_ONLY
    grid_width: int | None = None
    metric: str = "cosine"
    n_init: int = 4
    max_iter: int = 40
    random_state: Any = 0

    def _fit(self, rows: Matrix) -> np.ndarray:
        require_one_of("metric", self.metric, MEAN_METRICS)
        self.grid_ = grid(self.n_clusters, self.grid_width)
        fit = som(rows.astype(np.float64), self.grid_, self.metric, self.max_iter, self.n_init, self._seed)
        self.cluster_centers_, self.inertia_, self.n_iter_ = fit.centres, fit.error, self.max_iter
        return fit.labels

    def predict(self, X: Any) -> np.ndarray:
        return self._metric.closest(self._new_rows(X), self.cluster_centers_)
