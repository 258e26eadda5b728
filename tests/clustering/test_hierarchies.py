import tracemalloc
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, pdist, squareform

from docmining.clustering import Diana, distances
from docmining.clustering.classical.hierarchical import GEOMETRIC_LINKAGES, agnes, diana
from docmining.clustering.distances import EUCLIDEAN, Metric
from docmining.clustering.partitions import cut
from docmining.errors import DocminingError, UsageError
from docmining.values.options import LINKAGES
from docmining.vectors.arrays import unit_rows

tied_rows = arrays(float, st.tuples(st.integers(2, 12), st.just(3)), elements=st.integers(1, 3))


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("linkage", LINKAGES)
def test_agnes_gives_scipys_tree(linkage, form):
    rows = np.random.default_rng(0).normal(size=(200, 8))
    by_angle = hierarchy.linkage(unit_rows(rows), linkage, "euclidean" if linkage in GEOMETRIC_LINKAGES else "cosine")
    assert_allclose(agnes(form(rows), linkage), by_angle, atol=1e-9)
    assert_allclose(agnes(form(rows), linkage, EUCLIDEAN), hierarchy.linkage(rows, linkage), atol=1e-9)


@pytest.mark.parametrize(("linkage", "metric"), [("average", "cosine"), ("ward", "euclidean")])
@pytest.mark.parametrize(("spread", "offset"), [(1e-4, 0), (1e-2, 0), (1, 100)])
def test_gaps_too_fine_for_single_precision_still_give_scipys_heights(linkage, metric, spread, offset):
    random = np.random.default_rng(0)
    rows = random.normal(size=(5, 20)).repeat(80, axis=0) + random.normal(offset, spread, (400, 20))
    expected = hierarchy.linkage(rows, linkage, metric)[:, 2]
    assert_allclose(agnes(rows, linkage, Metric(metric))[:, 2], expected, rtol=1e-6, atol=1e-14)


@given(tied_rows, st.booleans())
def test_among_ties_each_merge_is_still_of_a_nearest_pair(rows, ward):
    def distance(a, b):
        if not ward:
            return cdist(rows[a], rows[b], "cosine").mean()
        return np.linalg.norm(rows[a].mean(axis=0) - rows[b].mean(axis=0)) * (2 / (1 / len(a) + 1 / len(b))) ** 0.5

    merges = agnes(rows, "ward", EUCLIDEAN) if ward else agnes(rows)
    groups = {row: [row] for row in range(len(rows))}
    for node, (first, second, height, size) in enumerate(merges, len(rows)):
        assert height == pytest.approx(min(distance(a, b) for a, b in combinations(groups.values(), 2)), abs=1e-7)
        assert height == pytest.approx(distance(groups[first], groups[second]), abs=1e-7)
        groups[node] = groups.pop(first) + groups.pop(second)
        assert size == len(groups[node])


@pytest.mark.parametrize("linkage", ["average", "ward"])
def test_average_and_ward_hold_no_matrix(linkage, monkeypatch):
    monkeypatch.setattr(distances, "BLOCK_CELLS", 50_000)
    rows = np.random.default_rng(0).normal(size=(4000, 8))
    tracemalloc.start()
    agnes(rows, linkage)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < len(rows) ** 2  # a quarter of the condensed matrix


def test_a_linkage_too_big_for_memory_names_those_that_work():
    with pytest.raises(DocminingError, match=r"complete linkage needs .* average or ward"):
        agnes(np.ones((3_000_000, 1), np.float32), "complete")


def test_ward_refuses_a_distance_that_has_no_centres():
    with pytest.raises(UsageError, match="euclidean"):
        agnes(np.eye(3), "ward", Metric("manhattan"))


@pytest.mark.parametrize("linkage", ["average", "centroid", "median"])
def test_a_cut_undoes_the_last_merges_even_where_heights_fall(linkage, members):
    merges = hierarchy.linkage(np.random.default_rng(0).normal(size=(40, 6)), linkage)
    assert hierarchy.is_monotonic(merges) == (linkage == "average")
    groups = {row: frozenset([row]) for row in range(40)}
    for node, (first, second, *_) in enumerate(merges, 40):
        assert members(cut(merges, len(groups))) == set(groups.values())
        groups[node] = groups.pop(first) | groups.pop(second)
    assert cut(merges, 1).tolist() == [0] * 40


@pytest.mark.parametrize("k", [0, 4])
def test_an_impossible_cut_is_refused(k):
    with pytest.raises(ValueError, match="3 leaves"):
        cut(agnes(np.eye(3)), k)


def test_diana_step_by_step():
    # 0 is on average the farthest (6.75), so it leaves. 1 is then 7.33 from the rest and 2 from it, and follows.
    # 2 is 4.5 from the rest and 5.5 from the leavers, so the split ends. Then 2 leaves {2, 3, 4}, of diameter 5.
    fit = Diana(metric="precomputed").fit(squareform([2, 6, 10, 9, 5, 9, 8, 4, 5, 3]))
    assert fit.merges_.tolist() == [[0, 1, 2, 2], [3, 4, 3, 2], [2, 6, 5, 3], [5, 7, 10, 5]]
    assert fit.cut(3).tolist() == [0, 0, 1, 2, 2]


@pytest.mark.parametrize("seed", range(5))
def test_diana_equals_its_definition(seed, members):
    square = squareform(pdist(np.random.default_rng(seed).normal(size=(30, 3))))

    def average(row, group):
        return np.mean([square[row, other] for other in group if other != row])

    merges = diana(square)
    groups = [set(range(30))]
    for height in merges[::-1, 2]:
        rest = max(groups, key=lambda group: square[np.ix_(list(group), list(group))].max())
        assert height == square[np.ix_(list(rest), list(rest))].max()
        leavers = {max(rest, key=lambda row: average(row, rest))}
        rest -= leavers
        while len(rest) > 1:
            pull, row = max((average(row, rest) - average(row, leavers), row) for row in rest)
            if pull <= 0:
                break
            rest.remove(row)
            leavers.add(row)
        groups.append(leavers)
        assert members(cut(merges, len(groups))) == set(map(frozenset, groups))


@given(tied_rows)
def test_diana_gives_a_valid_rising_tree_among_ties(rows):
    merges = diana(squareform(pdist(rows)))
    assert hierarchy.is_valid_linkage(merges)
    assert hierarchy.is_monotonic(merges)
