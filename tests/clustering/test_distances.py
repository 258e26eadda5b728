import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.spatial.distance import pdist, squareform

from docmining.clustering import distances
from docmining.clustering.distances import Metric

ORACLES = {
    "cosine": lambda rows: pdist(rows, "cosine"),
    "euclidean": pdist,
    "manhattan": lambda rows: pdist(rows, "cityblock"),
    "minkowski": lambda rows: pdist(rows, "minkowski", p=3),
    "jaccard": lambda rows: pdist(rows != 0, "jaccard"),
    "tanimoto": lambda rows: pdist(rows, lambda x, y: 1 - x @ y / (x @ x + y @ y - x @ y)),
}


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("name", ORACLES)
def test_every_way_of_asking_agrees_with_scipy(name, form, monkeypatch):
    monkeypatch.setattr(distances, "BLOCK_CELLS", 100)
    random = np.random.default_rng(0)
    rows = random.random((23, 15)) * (random.random((23, 15)) < 0.5)
    expected = squareform(ORACLES[name](rows))
    chosen = np.array([3, 8, 20])
    for metric, data in (Metric(name, 3), form(rows)), (Metric("precomputed"), expected):
        assert_allclose(metric.condensed(data), squareform(expected), atol=1e-7)
        assert_allclose(metric.square(data, chosen), expected[chosen][:, chosen], atol=1e-7)
        assert_allclose(metric.nearest(data, chosen)[1], expected[:, chosen].min(axis=1), atol=1e-7)


@pytest.mark.parametrize("name", ORACLES)
def test_rows_of_zeros_have_finite_distances(name):
    rows = np.array([(0.0, 0), (0, 0), (1, 2)])
    assert np.isfinite(Metric(name).between(rows, rows)).all()
