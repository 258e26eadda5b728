import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.cluster import KMeans

from docmining import parallel
from docmining.clustering.kmeans import kmeans


def test_euclidean_follows_scikit_learn_from_the_same_start():
    rows = np.random.default_rng(0).normal(size=(300, 5))
    ours = kmeans(rows, 6, metric="euclidean", init=rows[:6])
    theirs = KMeans(6, init=rows[:6], tol=0).fit(rows)
    assert ours.labels.tolist() == theirs.labels_.tolist()
    assert ours.sse == pytest.approx(theirs.inertia_)


def test_cosine_ends_at_a_fixed_point_and_ignores_length():
    random = np.random.default_rng(0)
    rows = random.normal(size=(200, 6))
    units = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    fit = kmeans(rows, 5)
    sums = np.array([units[fit.labels == group].sum(axis=0) for group in range(5)])
    assert_allclose(fit.centres, sums / np.linalg.norm(sums, axis=1, keepdims=True))
    assert fit.labels.tolist() == (units @ fit.centres.T).argmax(axis=1).tolist()
    assert fit.sse == pytest.approx(((units - fit.centres[fit.labels]) ** 2).sum())
    assert kmeans(rows * 2.0 ** random.integers(9, size=(200, 1)), 5).labels.tolist() == fit.labels.tolist()


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
def test_sparse_equals_dense(metric, members):
    rows = sparse.random_array((150, 40), density=0.2, rng=0, format="csr")
    assert members(kmeans(rows, 5, metric=metric).labels) == members(kmeans(rows.toarray(), 5, metric=metric).labels)


def test_more_runs_never_do_worse():
    rows = np.random.default_rng(0).normal(size=(300, 4))
    assert kmeans(rows, 12, runs=10).sse < kmeans(rows, 12, runs=1).sse


def test_threads_do_not_matter(blobs, monkeypatch):
    rows, _ = blobs(3000, 8, 50, spread=0.4)
    found = []
    for cores in 1, 4:
        monkeypatch.setattr(parallel, "cores", lambda cores=cores: cores)
        found.append(kmeans(rows, 8).labels.tolist())
    assert found[0] == found[1]


def test_pinned_rows_stay_where_they_were_put(blobs):
    rows, truth = blobs()
    pinned = np.full(len(rows), -1)
    strangers = [np.flatnonzero(truth == group)[0] for group in (0, 1)]
    pinned[strangers] = 2
    assert kmeans(rows, 4, pinned=pinned).labels[strangers].tolist() == [2, 2]


@given(arrays(float, st.tuples(st.integers(1, 12), st.just(2)), elements=st.integers(-1, 1)), st.data())
def test_no_group_is_empty_even_where_rows_coincide(rows, data):
    k = data.draw(st.integers(1, len(rows)))
    metric = data.draw(st.sampled_from(["cosine", "euclidean"]))
    assert set(kmeans(rows, k, metric=metric, runs=2).labels) == set(range(k))
