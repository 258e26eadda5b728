import numpy as np
import pytest
from sklearn.cluster import DBSCAN

from docmining.clustering import Dbscan


@pytest.mark.parametrize(("metric", "eps"), [("euclidean", 0.35), ("manhattan", 0.5), ("cosine", 0.012)])
def test_cores_groups_and_noise_are_scikit_learns(metric, eps, members):
    rows = np.random.default_rng(0).normal(size=(300, 3))
    ours = Dbscan(eps, min_samples=4, metric=metric).fit(rows)
    theirs = DBSCAN(eps, min_samples=4, metric=metric).fit(rows)
    cores = theirs.core_sample_indices_
    assert theirs.labels_.max() > 2
    assert ours.core_sample_indices_.tolist() == cores.tolist()
    assert members(ours.labels_[cores]) == members(theirs.labels_[cores])
    assert (ours.labels_ < 0).tolist() == (theirs.labels_ < 0).tolist()


def test_a_border_row_joins_its_nearest_core_whatever_the_order():
    rows = np.array([0, 0.01, 0.02, 0.2, 1.15, 2, 2.2, 2.3, 2.4])[:, None]
    for order in slice(None), slice(None, None, -1):
        labels = Dbscan(1, min_samples=4, metric="euclidean").fit_predict(rows[order])[order]
        assert labels[0] != labels[4] == labels[8]


@pytest.mark.parametrize("k", [2, 5])
def test_the_chosen_radius_keeps_clear_groups_whole(k, blobs, members):
    rows, truth = blobs(200, k)
    assert members(Dbscan().fit_predict(rows)) == members(truth)


@pytest.mark.parametrize("strays", [30, 400])
def test_the_chosen_radius_finds_tight_stories_amid_noise(strays, blobs, members):
    stories, truth = blobs(60, 4, columns=60, spread=0.04)
    labels = Dbscan().fit_predict(np.concatenate([stories, np.random.default_rng(1).normal(size=(strays, 60))]))
    assert members(labels[:60]) == members(truth)
    assert labels[:60].min() == 0
    assert (labels[60:] < 0).mean() > 0.9


def test_too_small_a_radius_leaves_only_noise():
    assert Dbscan(0.1, min_samples=2).fit_predict(np.eye(3)).tolist() == [-1, -1, -1]
