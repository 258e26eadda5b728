from itertools import product

import numpy as np
import pytest

from docmining.clustering.choosing import choose_k
from docmining.clustering.moving import single_moves
from docmining.vectors.arrays import group_sums, unit_rows
from docmining.vectors.neighbours import Neighbours
from docmining.vectors.space import centred


@pytest.mark.parametrize("topics", [1, 3, 10, 40])
def test_the_choice_follows_the_data_at_one_size(topics):
    rows = np.eye(100)[np.arange(800) % topics] + np.random.default_rng(0).normal(0, 0.1, (800, 100))
    rows[:, -1] += 0.3  # what all documents share
    rows = unit_rows(rows).astype(np.float32)
    choice = choose_k(rows, Neighbours.find(centred(rows)).averaged_landmarks())
    assert choice.k == topics == max(choice.scores, key=choice.scores.get)
    assert len(choice.next_best) == 3
    assert choice.k not in choice.next_best


@pytest.mark.parametrize("seed", range(5))
def test_single_moves_find_what_brute_force_finds(seed):
    rows = unit_rows(np.random.default_rng(seed).normal(size=(7, 5)))

    def length(labels):
        return np.linalg.norm(group_sums(rows, np.array(labels), 3), axis=1).sum()

    assert length(single_moves(rows, 3)) == pytest.approx(max(map(length, product(range(3), repeat=7))))
