"""The default method: groups, subgroups and splits of any points. docs/grouping.md explains it."""

import numpy as np

from docmining.clustering.choosing import choose_k
from docmining.clustering.kmeans import kmeans
from docmining.clustering.moving import single_moves
from docmining.clustering.refining import refine
from docmining.clustering.uneven import allow_uneven
from docmining.values.results import Choice
from docmining.vectors.arrays import group_sums, is_filled, nearest, sample, unit_rows
from docmining.vectors.neighbours import MOST_NEIGHBOURS
from docmining.vectors.points import Points

MOST_SUBGROUPS = 12
_LEAST_TO_PART = 20
_ROWS_A_GROUP = 30  # that a sample must hold to show the group
_FEW_ROWS = 28  # up to here, a row's neighbours are too often of another topic to average with
_RELATED = 0.5  # the likeness, out of 2, from which two texts that the thesaurus knows are on one topic
_PIECES = 3  # for each group, to merge uneven groups from
_MOST_UNEVEN_GROUPS = 80
_SUBJECT_WEIGHT = 0.5
_RUNS = 10
_RUN_BUDGET = 1_500_000  # rows times groups, over all runs


def find_groups(points: Points, k: int | None = None) -> tuple[np.ndarray, Choice | None]:
    """Return each row's group from 0, and the evidence for their number unless that was given. None is empty."""
    if k is not None:
        return _refined_kmeans(points, k), None
    choice = choose_count(points)
    return _refined_kmeans(points, choice.k), choice


def find_subgroups(points: Points, labels: np.ndarray) -> np.ndarray:
    """Return each row's subgroup, from 0 within its group; -1 if it has no group, or that has no natural parts."""
    parts = np.full(len(labels), -1)
    for group in np.flatnonzero(np.bincount(labels[labels >= 0]) >= _LEAST_TO_PART):
        rows = np.flatnonzero(labels == group)
        members = points.select(rows)
        if (k := min(choose_count(members).k, MOST_SUBGROUPS)) > 1:
            parts[rows] = split(members, k)
    return parts


def split(points: Points, parts: int) -> np.ndarray:
    """Return each row's part from 0, judged by what tells these rows apart. None is empty."""
    return _refined_kmeans(points, parts)


def choose_count(points: Points) -> Choice:
    plain = _plain_rows(points, points.neighbours.landmarks, 1)
    known = np.mean(is_filled(plain[:, points.vectors.shape[1] :]))
    return choose_k(plain, points.neighbours.averaged_landmarks(), _RELATED * known)


def neighbours_for(points: Points, k: int) -> int:
    """Averaging with more neighbours than a group has members would blur the groups into each other."""
    each = len(points.neighbours.landmarks) // k
    is_sampled = len(points.neighbours.landmarks) < len(points)
    return 0 if is_sampled and each < _ROWS_A_GROUP else min(MOST_NEIGHBOURS, each - 1)


def _refined_kmeans(points: Points, k: int) -> np.ndarray:
    """Find the groups among a sample's averaged vectors, and then place every row by its own words."""
    neighbours = points.neighbours
    vectors = neighbours.vectors
    if len(vectors) <= _FEW_ROWS:
        every = np.arange(len(vectors))
        return allow_uneven(_plain_rows(points, every, _SUBJECT_WEIGHT), single_moves(vectors, k), every)
    if most := neighbours_for(points, k):
        chosen, rows = neighbours.landmarks, neighbours.averaged_landmarks(most)
    else:
        chosen = sample(len(vectors), _ROWS_A_GROUP * k)
        rows = vectors[chosen]
    runs = int(np.clip(_RUN_BUDGET // (len(rows) * k), 2, _RUNS))
    found = kmeans(rows, k, runs=runs, tolerance=0.001).labels
    if 1 < k <= _MOST_UNEVEN_GROUPS:
        pieces = kmeans(rows, min(_PIECES * k, len(rows)), runs=2, tolerance=0.01).labels
        found = allow_uneven(_plain_rows(points, chosen, _SUBJECT_WEIGHT), found, pieces)
    if len(chosen) == len(vectors):
        return refine(found, [vectors, rows], points.words)
    labels = nearest(vectors, unit_rows(group_sums(vectors[chosen], found, k)))
    labels[chosen] = found
    return refine(labels, [vectors], points.words)


def _plain_rows(points: Points, rows: np.ndarray, subject_weight: float) -> np.ndarray:
    """Return vectors that are neither centred nor averaged, beside what the thesaurus alone says of each."""
    return np.hstack([points.vectors[rows], subject_weight * points.space.by_subject(points.words[rows])])
