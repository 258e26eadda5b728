import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn import metrics

from docmining.clustering import scores


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_internal_scores_are_scikit_learns(form):
    random = np.random.default_rng(0)
    rows, labels = random.normal(size=(90, 5)), random.integers(-1, 4, 90)
    labels[0], rows[1] = 9, 0  # a group of one, and a row of zeros
    expected = sum(((rows[labels == group] - rows[labels == group].mean(axis=0)) ** 2).sum() for group in set(labels))
    assert scores.sse(form(rows), labels) == pytest.approx(expected)
    assert scores.davies_bouldin(form(rows), labels) == pytest.approx(metrics.davies_bouldin_score(rows, labels))
    expected = metrics.silhouette_score(rows, labels, metric="cosine")
    assert scores.silhouette(form(rows), labels) == pytest.approx(expected, abs=1e-6)


def test_a_single_group_has_no_separation_to_score():
    assert scores.silhouette(np.eye(3), np.zeros(3, int)) is None
    assert scores.davies_bouldin(np.eye(3), np.zeros(3, int)) is None


def test_identical_rows_score_zero():
    rows, labels = np.full((9, 3), 0.1, np.float32), np.arange(9) % 2
    assert scores.silhouette(rows, labels) == scores.davies_bouldin(rows, labels) == 0


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=25))
def test_agreement_is_scikit_learns(pairs):
    groups, labels = zip(*pairs, strict=True)
    confusion = metrics.cluster.contingency_matrix(groups, labels)
    assert scores.nmi(confusion) == pytest.approx(metrics.normalized_mutual_info_score(labels, groups), abs=1e-9)
    assert scores.ari(confusion) == pytest.approx(metrics.adjusted_rand_score(labels, groups))


def test_ari_does_not_overflow_on_a_large_collection():
    assert scores.ari(np.array([[900_000, 100_000], [100_000, 900_000]])) == pytest.approx(0.64, abs=1e-5)


def test_purity_and_entropy_step_by_step():
    confusion = np.array([[4, 0, 0], [2, 1, 1]])  # 0 bits and 1.5 bits, for half of the rows each
    assert scores.purity(confusion) == 6 / 8
    assert scores.entropy(confusion) == pytest.approx(0.75)
