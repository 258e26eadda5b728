"""The whole pipeline as a scikit-learn estimator that takes raw text."""

from collections.abc import Collection, Iterable
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted

from docmining.pipeline import cluster
from docmining.result import Result


class TextClusterer(ClusterMixin, BaseEstimator):
    """Labels count from 0, with -1 for a text that has no group. `titles_` names them, and `result_` has the rest."""

    def __init__(self, n_clusters: int | None = None, *, method: str = "kmeans", stop_words: Collection[str] = ()):
        self.n_clusters = n_clusters
        self.method = method
        self.stop_words = stop_words

    def fit(self, X: Iterable[str], y: object = None) -> Self:
        self.result_ = cluster(X, self.n_clusters, method=self.method, stop_words=self.stop_words)
        self.labels_ = _labels(self.result_)
        self.titles_ = [group.title for group in self.result_.groups]
        return self

    def predict(self, X: Iterable[str]) -> np.ndarray:
        check_is_fitted(self)
        return _labels(self.result_.place(X))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def _labels(result: Result) -> np.ndarray:
    return np.array([(label or 0) - 1 for label in result.labels])
