from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from docmining.clustering import KMedoids
from docmining.clustering.classical.kmedoids import pam


def total(square, medoids):
    return square[list(medoids)].min(axis=0).sum()


def swaps(medoids, count):
    return [medoids - {old} | {new} for old in medoids for new in set(range(count)) - medoids]


@pytest.mark.parametrize("k", [1, 2, 5])
@pytest.mark.parametrize("seed", range(5))
def test_pam_equals_its_definition(seed, k):
    square = squareform(pdist(np.random.default_rng(seed).normal(size=(40, 3))))
    medoids = set()
    while len(medoids) < k:
        medoids.add(min(range(40), key=lambda row: total(square, medoids | {row})))
    while total(square, best := min(swaps(medoids, 40), key=lambda s: total(square, s))) < total(square, medoids):
        medoids = best
    assert total(square, pam(square, k)) == pytest.approx(total(square, medoids))


@pytest.mark.parametrize("algorithm", ["pam", "clara", "clarans"])
def test_clear_groups_get_the_best_of_all_medoids(algorithm, blobs):
    rows, _ = blobs(24, 3)
    square = squareform(pdist(rows, "cityblock"))
    fit = KMedoids(3, metric="manhattan", algorithm=algorithm).fit(rows)
    assert set(fit.medoid_indices_) == set(min(combinations(range(24), 3), key=lambda s: total(square, s)))
    assert fit.inertia_ == pytest.approx(total(square, fit.medoid_indices_))
    assert (fit.cluster_centers_ == rows[fit.medoid_indices_]).all()


def test_clarans_stops_where_no_swap_helps():
    square = squareform(pdist(np.random.default_rng(0).normal(size=(60, 3))))
    fit = KMedoids(4, metric="precomputed", algorithm="clarans").fit(square)
    assert min(total(square, swap) for swap in swaps(set(fit.medoid_indices_), 60)) >= fit.inertia_ - 1e-9


@pytest.mark.parametrize("algorithm", ["clara", "clarans"])
def test_sampling_comes_close_to_pam(algorithm, blobs):
    rows, _ = blobs(800, 6, spread=0.2)
    assert KMedoids(6, algorithm=algorithm, sample_size=200).fit(rows).inertia_ < 1.1 * KMedoids(6).fit(rows).inertia_
