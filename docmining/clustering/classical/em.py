"""EM: scikit-learn's Gaussian mixture, started from k-means."""

import warnings
from typing import Any

import numpy as np

from docmining.clustering.kmeans import SETTLED, kmeans
from docmining.clustering.validity import sse
from docmining.vectors.arrays import group_sums


def em(
    rows: np.ndarray,
    k: int,
    covariance: str = "spherical",
    seed: int = 0,
    floor: float = 1e-3,
    start: str = "euclidean",
) -> Any:
    """Return a GaussianMixture fitted to dense rows, of which there must be two or more.

    `start` is the metric of the first k-means. `floor` is added to every variance, in units of what k-means leaves.
    """
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.mixture import GaussianMixture

    rows = rows.astype(np.float64)
    labels = kmeans(rows, k, metric=start, tolerance=SETTLED, seed=seed).labels
    sizes = np.bincount(labels)
    variance = max(sse(rows, labels) / rows.size, 1e-12)
    columns = rows.shape[1]
    unit = {"spherical": np.ones(k), "diag": np.ones((k, columns)), "tied": np.eye(columns)}
    mixture = GaussianMixture(
        k,
        covariance_type=covariance,
        # Without a floor, a component shrinks onto a few near-copies and its likelihood outweighs all the rest.
        reg_covar=floor * variance,
        weights_init=sizes / len(rows),
        means_init=group_sums(rows, labels, k) / sizes[:, None],
        precisions_init=unit.get(covariance, np.tile(np.eye(columns), (k, 1, 1))) / variance,
        init_params="random_from_data",  # the cheapest; all that it finds is replaced by the above
        random_state=0,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return mixture.fit(rows)
