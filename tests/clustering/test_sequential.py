import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist, pdist, squareform

from docmining.clustering import Sequential


def scan(values, **settings):
    settings = {"metric": "euclidean", "reassign": False} | settings
    return Sequential(**settings).fit_predict(np.array(values)[:, None]).tolist()


def test_bsas_step_by_step():
    # 2 joins 0, making a mean of 1. 3.5 is within 3 of that and joins. 5 is 3.17 from the new mean, so it founds.
    assert scan([0, 2, 3.5, 5, 9], threshold=3) == [0, 0, 0, 1, 2]
    assert scan([0, 2, 3.5, 5, 9], threshold=3, max_clusters=2) == [0, 0, 0, 1, 1]


def test_mbsas_lets_a_row_join_a_group_founded_after_it():
    assert scan([0, 3, 5], threshold=3) == [0, 0, 1]
    assert scan([0, 3, 5], threshold=3, scheme="mbsas") == [0, 1, 1]


def test_ttsas_step_by_step():
    # 3 and 13 fall between the thresholds and wait. In the second pass 3 is near 4.5. The third settles none.
    settings = {"scheme": "ttsas", "threshold": 2, "upper_threshold": 4}
    assert scan([0, 3, 4.5, 10, 13, 1], **settings) == [0, 1, 1, 2, 3, 0]


def test_merging_joins_groups_that_drifted_together():
    values = [0, 3.1, 1.4, 2.1, 10]  # the means end at 0.7 and 2.6
    assert scan(values, threshold=3) == [0, 1, 0, 1, 2]
    assert scan(values, threshold=3, merge_threshold=2) == [0, 0, 0, 0, 1]
    assert scan(values, threshold=3, n_clusters=2) == [0, 0, 0, 0, 1]


def test_reassignment_moves_a_row_that_came_too_early():
    assert scan([0, 0, 3, 4.5], threshold=3) == [0, 0, 0, 1]
    assert scan([0, 0, 3, 4.5], threshold=3, reassign=True) == [0, 0, 1, 1]


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("metric", ["cosine", "precomputed"])
def test_bsas_and_merging_equal_their_definitions(metric, form, blobs, members):
    rows = blobs(100, 5, spread=0.25)[0].astype(float)
    square = squareform(pdist(rows, "cosine"))

    def distance(a, b):
        if metric == "precomputed":
            return square[np.ix_(a, b)].mean()
        return cdist([rows[a].mean(axis=0)], [rows[b].mean(axis=0)], "cosine").item()

    groups = [[0]]
    for row in range(1, len(rows)):
        nearest = min(groups, key=lambda group: distance([row], group))
        if distance([row], nearest) > 0.4:
            groups.append([row])
        else:
            nearest.append(row)
    scanned = len(groups)
    while (best := min((distance(a, b), a, b) for a in groups for b in groups if a < b))[0] < 0.5:
        groups.remove(best[2])
        best[1].extend(best[2])
    assert 2 < len(groups) < scanned
    ours = Sequential(metric=metric, threshold=0.4, merge_threshold=0.5, reassign=False)
    assert members(ours.fit_predict(form(square if metric == "precomputed" else rows))) == set(map(frozenset, groups))


@pytest.mark.parametrize("scheme", ["bsas", "mbsas", "ttsas"])
@pytest.mark.parametrize("k", [2, 3, 7])
def test_sweeping_the_threshold_finds_clear_groups(k, scheme, blobs, members):
    rows, truth = blobs(70, k)
    fit = Sequential(scheme=scheme).fit(rows)
    assert fit.n_clusters_ == k
    assert members(fit.labels_) == members(truth)
