import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import pdist, squareform
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from docmining import clustering
from docmining.clustering import Agnes, Cure, Dbscan, Diana, Em, KMeans, KMedoids, Sequential, Som

EVERY = [getattr(clustering, name)() for name in clustering.__all__]
ANY_DISTANCE = [Agnes(4), Diana(4), KMedoids(4), Sequential(4), Dbscan()]


def asking_for(k, estimator):
    return clone(estimator) if isinstance(estimator, Dbscan) else clone(estimator).set_params(n_clusters=k)


def checks_that_do_not_apply(estimator):
    reason = "it takes whatever has predict_proba for a classifier"
    names = ("check_estimator_sparse_array", "check_estimator_sparse_matrix")
    return dict.fromkeys(names, reason) if isinstance(estimator, Em) else {}


@parametrize_with_checks([asking_for(3, each) for each in EVERY], expected_failed_checks=checks_that_do_not_apply)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("form", [np.array, np.ndarray.tolist, sparse.coo_matrix])
@pytest.mark.parametrize("estimator", EVERY, ids=repr)
def test_each_finds_clear_groups_and_predicts_them(estimator, form, blobs, members):
    rows, truth = blobs()
    fit = asking_for(4, estimator).fit(form(rows))
    assert members(fit.labels_) == members(truth)
    if hasattr(fit, "predict"):
        assert fit.predict(form(rows[:9])).tolist() == fit.labels_[:9].tolist()


@pytest.mark.parametrize("estimator", EVERY, ids=repr)
def test_each_follows_a_vectoriser_in_a_pipeline(estimator, members):
    random = np.random.default_rng(0)
    truth = np.arange(60) % 3
    texts = [" ".join(f"t{topic}w{word}" for word in random.integers(250, size=200)) for topic in truth]
    assert members(make_pipeline(TfidfVectorizer(), asking_for(3, estimator)).fit_predict(texts)) == members(truth)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "minkowski", "jaccard", "tanimoto", "precomputed"])
@pytest.mark.parametrize("estimator", ANY_DISTANCE, ids=repr)
def test_methods_defined_for_any_distance_take_any(estimator, metric, members):
    random = np.random.default_rng(0)
    truth = np.arange(48) % 4
    rows = np.eye(4).repeat(20, axis=1)[truth] * random.uniform(1, 1.2, (48, 80)) * (random.random((48, 80)) < 0.95)
    data = squareform(pdist(rows)) if metric == "precomputed" else rows
    assert members(clone(estimator).set_params(metric=metric, p=3).fit_predict(data)) == members(truth)


@pytest.mark.parametrize(
    ("estimator", "rows", "complaint"),
    [
        (KMeans(4), np.eye(3), "4 groups from 3 rows"),
        (KMeans(0), np.eye(3), "n_clusters"),
        (KMeans(2, metric="manhattan"), np.eye(3), "cosine, euclidean"),
        (KMeans(2, init=np.eye(3)), np.eye(3), "2 rows of 3"),
        (Agnes(linkage="mean"), np.eye(3), "average, ward"),
        (Agnes(metric="precomputed"), np.tril(1 - np.eye(3)), "symmetric"),
        (Agnes(metric="precomputed"), np.eye(3), "similarities"),
        (Agnes(metric="minkowski", p=0), np.eye(3), "exponent"),
        (KMedoids(2, algorithm="fast"), np.eye(3), "clarans"),
        (Sequential(scheme="basic"), np.eye(3), "bsas"),
        (Cure(2, shrink=2), np.eye(3), "shrink"),
        (Dbscan(-1), np.eye(3), "eps"),
        (Som(2, metric="jaccard"), np.eye(3), "cosine, euclidean"),
    ],
)
def test_a_wrong_setting_is_named(estimator, rows, complaint):
    with pytest.raises(ValueError, match=complaint):
        estimator.fit(rows)
