import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from reports.made import blobs
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist
from scipy.stats import spearmanr

from docmining.vectors.arrays import unit_rows
from docmining.vectors.map_layout import layout


def around(centres, each, noise=0.05):
    groups = np.repeat(np.arange(len(centres)), each)
    vectors = centres[groups] + noise * np.random.default_rng(0).normal(size=(len(groups), centres.shape[1]))
    return unit_rows(vectors), groups


@given(st.data(), st.integers(0, 12), st.integers(0, 4))
def test_any_grouping_gives_the_same_points_in_the_unit_square(data, count, dimensions):
    vectors = unit_rows(data.draw(arrays(np.float32, (count, dimensions), elements=st.sampled_from([-1, 0, 1]))))
    groups = data.draw(arrays(int, count, elements=st.sampled_from([-1, 0, 3, 70])))
    points = layout(vectors, groups)
    assert points.shape == (count, 2)
    assert ((points >= 0) & (points <= 1)).all()
    assert np.array_equal(points, layout(vectors, groups))


def test_groups_do_not_overlap():
    vectors, groups = blobs(3000, 60).vectors, np.arange(3000) % 60
    points = layout(vectors, groups)
    assert (groups[KDTree(points).query(points, 2)[1][:, 1]] == groups).mean() > 0.99


def test_like_groups_lie_near_each_other():
    angles = np.linspace(0, 2.5, 8)
    centres = np.column_stack([np.cos(angles), np.sin(angles), np.zeros(8)])
    vectors, groups = around(centres, 50)
    middles = layout(vectors, groups).reshape(8, 50, 2).mean(axis=1)
    assert spearmanr(pdist(middles), pdist(centres)).statistic > 0.9


def test_a_document_leans_towards_the_other_group_that_it_resembles():
    vectors, groups = around(np.eye(20)[:3], 100)
    vectors[0] = unit_rows(np.eye(20)[[0]] + 0.6 * np.eye(20)[[1]])
    points = layout(vectors, groups)
    distances = np.linalg.norm(points[:100] - points[100:200].mean(axis=0), axis=1)
    assert distances[0] < np.quantile(distances, 0.1)


def test_copies_do_not_hide_each_other():
    assert pdist(layout(np.ones((6, 1)), np.zeros(6, int))).min() > 0.1


def test_very_many_groups_are_laid_out():
    assert np.isfinite(layout(blobs(4000, 2000).vectors, np.arange(4000) % 2000)).all()
