import numpy as np
import pytest
from scipy import sparse
from sklearn import metrics

from docmining.clustering import validity


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_internal_scores_are_scikit_learns(form):
    random = np.random.default_rng(0)
    rows, labels = random.normal(size=(90, 5)), random.integers(-1, 4, 90)
    labels[0], rows[1] = 9, 0  # a group of one, and a row of zeros
    expected = sum(((rows[labels == group] - rows[labels == group].mean(axis=0)) ** 2).sum() for group in set(labels))
    assert validity.sse(form(rows), labels) == pytest.approx(expected)
    assert validity.davies_bouldin(form(rows), labels) == pytest.approx(metrics.davies_bouldin_score(rows, labels))
    expected = metrics.silhouette_score(rows, labels, metric="cosine")
    assert validity.silhouette(form(rows), labels) == pytest.approx(expected, abs=1e-6)


def test_a_single_group_has_no_separation_to_score():
    assert validity.silhouette(np.eye(3), np.zeros(3, int)) is None
    assert validity.davies_bouldin(np.eye(3), np.zeros(3, int)) is None


def test_identical_rows_score_zero():
    rows, labels = np.full((9, 3), 0.1, np.float32), np.arange(9) % 2
    assert validity.silhouette(rows, labels) == validity.davies_bouldin(rows, labels) == 0


def test_purity_and_entropy_step_by_step():
    confusion = np.array([[4, 0, 0], [2, 1, 1]])  # 0 bits and 1.5 bits, for half of the rows each
    assert validity.purity(confusion) == 6 / 8
    assert validity.entropy(confusion) == pytest.approx(0.75)
