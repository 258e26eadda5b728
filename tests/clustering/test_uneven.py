import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from docmining.clustering.kmeans import kmeans
from docmining.clustering.uneven import allow_uneven
from docmining.vectors.arrays import unit_rows
from docmining.vectors.space import centred


def grouped(sizes, seed):
    truth = np.repeat(np.arange(len(sizes)), sizes)
    rows = unit_rows(np.eye(30)[truth] + np.random.default_rng(seed).normal(0, 0.12, (len(truth), 30)))
    even = kmeans(centred(rows), len(sizes)).labels
    pieces = 3 * truth + np.concatenate([kmeans(rows[truth == topic], 3).labels for topic in range(len(sizes))])
    return truth, even, allow_uneven(rows, even, pieces)


@pytest.mark.parametrize("seed", range(3))
def test_a_dominant_topic_is_put_together_again(seed):
    truth, even, found = grouped([200, 12, 8, 5], seed)
    assert adjusted_rand_score(truth, even) < 0.5
    assert adjusted_rand_score(truth, found) == 1
    assert sorted(set(found)) == [0, 1, 2, 3]


@pytest.mark.parametrize("seed", range(3))
def test_even_groups_are_left_alone(seed):
    _, even, found = grouped([40] * 4, seed)
    assert found is even
