from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist
from sklearn.datasets import make_moons

from docmining.clustering import Cure, KMeans
from docmining.clustering.partitions import cut


@pytest.mark.parametrize("seed", range(3))
def test_cure_equals_its_definition(seed):
    rows = np.random.default_rng(seed).normal(size=(30, 2))

    def representatives(group):
        points, picked = rows[group], []
        mean = points.mean(axis=0)
        while len(picked) < min(3, len(group)):
            picked.append(points[cdist(points, picked or [mean]).min(axis=1).argmax()])
        return np.array(picked) + 0.4 * (mean - np.array(picked))

    groups = [[row] for row in range(30)]
    while len(groups) > 3:
        points = list(map(representatives, groups))
        a, b = min(combinations(range(len(groups)), 2), key=lambda ab: cdist(points[ab[0]], points[ab[1]]).min())
        groups[a] += groups.pop(b)
    fit = Cure(3, metric="euclidean", n_representatives=3, shrink=0.4, remove_outliers=False).fit(rows)
    expected = np.concatenate(list(map(representatives, groups)))
    assert_allclose(sorted(fit.representatives_.tolist()), sorted(expected.tolist()))


def test_with_every_row_an_unshrunken_representative_it_is_single_link(members):
    rows = np.random.default_rng(0).normal(size=(80, 3))
    labels = Cure(6, metric="euclidean", n_representatives=80, shrink=0, remove_outliers=False).fit_predict(rows)
    assert members(labels) == members(cut(hierarchy.linkage(rows, "single"), 6))


def test_it_follows_shapes_that_kmeans_cuts_across(members):
    rows, truth = make_moons(600, noise=0.04, random_state=0)
    assert members(Cure(2, metric="euclidean", shrink=0.2, sample_size=300).fit_predict(rows)) == members(truth)
    assert members(KMeans(2, metric="euclidean").fit_predict(rows)) != members(truth)


def test_outliers_do_not_take_a_group(blobs, members):
    rows, truth = blobs(200, 3)
    rows = np.concatenate([rows, 9 * np.eye(12)[5:8]])
    assert members(Cure(3, metric="euclidean").fit_predict(rows)[:200]) == members(truth)
    assert len(set(Cure(3, metric="euclidean", remove_outliers=False).fit_predict(rows)[:200])) == 1
