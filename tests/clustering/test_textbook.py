"""Small cases from Vietnamese data-mining courses, with their known answers."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import squareform

from docmining.clustering import Agnes, KMeans
from docmining.clustering.distances import Metric
from docmining.clustering.validity import sse

SIX_DISTANCES = squareform([0.23, 0.22, 0.37, 0.34, 0.24, 0.15, 0.19, 0.14, 0.24, 0.16, 0.29, 0.10, 0.28, 0.22, 0.39])
EIGHT_POINTS = np.array([(2, 10), (2, 5), (8, 4), (5, 8), (7, 5), (6, 4), (1, 2), (4, 9)])


def test_single_link_on_six_points():
    fit = Agnes(linkage="single", metric="euclidean").fit([(1, 1), (1.5, 1.5), (5, 5), (3, 4), (4, 4), (3, 3.5)])
    assert fit.children_.tolist() == [[3, 5], [0, 1], [4, 6], [2, 8], [7, 9]]
    assert_allclose(fit.distances_, [0.50, 0.71, 1.00, 1.41, 2.50], atol=0.005)


@pytest.mark.parametrize(
    ("linkage", "heights", "labels"),
    [
        ("single", [0.10, 0.14, 0.15, 0.16, 0.22], [0, 1, 1, 2, 1, 1]),
        ("complete", [0.10, 0.14, 0.22, 0.34, 0.39], [0, 1, 2, 2, 1, 2]),
    ],
)
def test_agnes_from_a_distance_matrix(linkage, heights, labels):
    fit = Agnes(3, linkage=linkage, metric="precomputed").fit(SIX_DISTANCES)
    assert_allclose(fit.distances_, heights)
    assert fit.labels_.tolist() == labels


def test_kmeans_on_six_customers():
    customers = [(0.55, 0.175), (0.34, 0.25), (1, 1), (0.93, 0.85), (0.39, 0.2), (0.58, 0.25)]
    fit = KMeans(2, metric="euclidean", init=customers[4:]).fit(customers)
    assert fit.labels_.tolist() == [0, 0, 1, 1, 0, 0]
    assert_allclose(fit.cluster_centers_, [(0.465, 0.219), (0.965, 0.925)], atol=0.0005)


def test_kmeans_on_eight_points():
    kmeans = KMeans(3, metric="euclidean", init=EIGHT_POINTS[[0, 3, 6]])
    assert kmeans.fit_predict(EIGHT_POINTS).tolist() == [0, 2, 1, 0, 1, 1, 2, 0]
    assert kmeans.inertia_ == pytest.approx(14.33, abs=0.005)
    assert_allclose(kmeans.set_params(max_iter=1).fit(EIGHT_POINTS).cluster_centers_, [(2, 10), (6, 6), (1.5, 3.5)])


def test_sse_around_given_centres():
    rows = np.array([2, 3, 4, 10, 12, 20, 30, 11, 25])[:, None]
    assert sse(rows, np.array([0, 0, 1, 1, 1, 1, 1, 1, 1]), np.array([[3], [4]])) == 1523


@pytest.mark.parametrize(
    ("metric", "distance"), [(Metric("manhattan"), 11), (Metric("euclidean"), 6.708), (Metric("minkowski", 3), 6.153)]
)
def test_distances(metric, distance):
    found = metric.between(np.array([(22.0, 1, 42, 10)]), np.array([(20.0, 0, 36, 8)]))
    assert found.item() == pytest.approx(distance, abs=0.0005)
