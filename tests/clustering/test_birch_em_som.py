import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist
from scipy.stats import multivariate_normal

from docmining.clustering import Birch, Em, Som
from docmining.clustering.classical.birch import birch
from docmining.clustering.classical.som import grid, train
from docmining.clustering.partitions import cut


def test_birch_is_wards_linkage_when_a_leaf_holds_only_copies(members):
    random = np.random.default_rng(0)
    rows = random.normal(size=(40, 3)).repeat(random.integers(1, 20, 40), axis=0)
    fit = Birch(5, threshold=1e-4).fit(rows)
    assert len(fit.subcluster_centers_) == 40
    assert members(fit.labels_) == members(cut(hierarchy.linkage(rows, "ward"), 5))


@pytest.mark.parametrize("scale", [1e-9, 1, 1e6])
def test_birch_takes_its_threshold_from_the_data(scale, blobs, members):
    rows, truth = blobs(1500)
    fit = Birch(4).fit(rows * scale)
    assert members(fit.labels_) == members(truth)
    assert len(fit.subcluster_centers_) < len(rows) * 2 / 3


def test_birch_for_documents_is_average_linkage_when_a_leaf_holds_only_copies(blobs, members):
    rows = np.repeat(blobs(30, 3, spread=0.4)[0], np.arange(30) % 4 + 1, axis=0)
    expected = hierarchy.fcluster(hierarchy.linkage(rows, "average", "cosine"), 5, "maxclust")
    assert members(birch(rows, 5, threshold=1e-3, ward=False).labels) == members(expected)


def test_em_recovers_a_known_mixture_and_gives_bayes_shares():
    random = np.random.default_rng(0)
    rows = np.concatenate([random.normal(0, 0.5, (1500, 2)), random.normal(3, 1.5, (500, 2))])
    fit = Em(2).fit(rows)
    order = np.argsort(fit.cluster_centers_[:, 0])
    assert_allclose(fit.cluster_centers_[order], [(0, 0), (3, 3)], atol=0.2)
    joint = np.column_stack(
        [0.75 * multivariate_normal([0, 0], 0.25).pdf(rows), 0.25 * multivariate_normal([3, 3], 2.25).pdf(rows)]
    )
    assert abs(fit.predict_proba(rows)[:, order] - joint / joint.sum(axis=1, keepdims=True)).mean() < 0.005


@pytest.mark.parametrize("covariance", ["spherical", "diag", "tied", "full"])
def test_em_takes_every_covariance(covariance, blobs, members):
    rows, truth = blobs()
    assert members(Em(4, covariance_type=covariance).fit_predict(rows)) == members(truth)


def test_som_rounds_equal_kohonens_batch_rule():
    rows = np.random.default_rng(0).normal(size=(60, 3))
    cells, radii, centres = grid(6), np.array([1.5, 1, 0.5]), rows[:6]
    for radius in radii:
        best = cdist(rows, centres).argmin(axis=1)
        pulls = np.exp(-cdist(cells, cells[best], "sqeuclidean") / (2 * radius**2))
        centres = np.array([np.average(rows, axis=0, weights=weights) for weights in pulls])
    fit = train(rows, rows[:6], cells, radii, spherical=False)
    assert_allclose(fit.centres, centres)
    assert fit.error == pytest.approx(cdist(rows, centres, "sqeuclidean").min(axis=1).sum())


def test_som_puts_neighbouring_rows_in_neighbouring_cells():
    rows = np.random.default_rng(0).random((1000, 2))
    fit = Som(16, metric="euclidean").fit(rows)
    best, second = np.argsort(cdist(rows, fit.cluster_centers_))[:, :2].T
    assert (abs(fit.grid_[best] - fit.grid_[second]).max(axis=1) == 1).mean() > 0.95


def test_a_map_one_cell_wide_sorts_a_line():
    centres = Som(6, grid_width=1, metric="euclidean").fit(np.arange(60)[:, None]).cluster_centers_.ravel().tolist()
    assert centres in (sorted(centres), sorted(centres, reverse=True))
