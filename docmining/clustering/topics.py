"""The default method: groups, subgroups and splits of any points. docs/grouping.md explains it."""

from dataclasses import dataclass, replace

import numpy as np

from docmining.clustering.few import FEW_ROWS, group_few
from docmining.clustering.kmeans import kmeans
from docmining.clustering.merging import Pieces
from docmining.clustering.refining import refine
from docmining.values.results import Choice
from docmining.vectors.arrays import Matrix, group_sums, nearest, sample, times, unit_rows
from docmining.vectors.directions import main_directions
from docmining.vectors.neighbours import MOST_NEIGHBOURS
from docmining.vectors.points import Points
from docmining.vectors.tfidf import document_frequencies

MOST_GROUPS = 20  # when their number is chosen: a list that fits on one screen
MOST_SUBGROUPS = 12
_GROUP_PRICE = 0.13  # twice the groups must give a tenth more contrast
_CHANCE_PRICE = 5  # more, over the number of rows, as small groups look tight by chance
_NEXT_BEST = 3

_RUNS = 3  # each with pieces of its own; one run's luck would show in the groups
_PIECES = 56  # several for each group that can be chosen
_ROWS_A_PIECE = 3
_PIECES_A_GROUP = 2  # at least, where many groups are asked for
_MOST_MERGED_GROUPS = 100  # merging takes cubic time, and so many groups are even enough for k-means
_ROWS_A_GROUP = 30  # that a sample must hold to show the group
_LEAST_AVERAGED_WEIGHT = 0.3  # against 1 for plain vectors, in the broadest collection

_LEAST_TO_PART = 12  # rows; fewer are read at a glance
_PART_SAMPLE = 600  # rows that show a group's parts
_PART_DIMENSIONS = 40
_OUTER_WEIGHT = 0.7  # of a row's vector in the whole collection, against 1 for that within its group
_LEAST_SUBGROUP = 3
_LEAST_GAP = 0.0


def find_groups(points: Points, k: int | None = None) -> tuple[np.ndarray, Choice | None]:
    """Return each row's group from 0, and the evidence for their number unless that was given. None is empty."""
    if k == 1:
        return np.zeros(len(points), np.intp), None
    if len(points) <= FEW_ROWS:
        labels, scores = group_few(points, k)
    elif k is not None and (k > _MOST_MERGED_GROUPS or not neighbours_for(points, k)):
        labels, scores = _many_groups(points, k), {}
    else:
        labels, scores = _merged_groups(points, k, MOST_GROUPS)
    if k is not None:
        return labels, None
    best, *others = sorted(scores, key=lambda count: -scores[count])
    return labels, Choice(best, scores, tuple(others[:_NEXT_BEST]))


def find_subgroups(points: Points, labels: np.ndarray) -> np.ndarray:
    """Return each row's subgroup, from 0 within its group; -1 if it has no group, or that has no natural parts."""
    parts = np.full(len(labels), -1)
    for group in np.flatnonzero(np.bincount(labels[labels >= 0]) >= _LEAST_TO_PART):
        rows = np.flatnonzero(labels == group)
        members = points.select(rows)
        chosen = sample(len(rows), _PART_SAMPLE)
        inner = _seen_from_within(members, chosen)
        found = _merged_groups(inner.select(chosen), None, min(MOST_SUBGROUPS, len(rows) // 5))[0]
        parts[rows] = _spread(found, chosen, inner)
    return parts


def split(points: Points, parts: int) -> np.ndarray:
    """Return each row's part from 0, judged by what tells these rows apart. None is empty."""
    chosen = sample(len(points), max(_PART_SAMPLE, _ROWS_A_GROUP * parts))
    inner = _seen_from_within(points, chosen)
    return _spread(find_groups(inner.select(chosen), parts)[0], chosen, inner)


def neighbours_for(points: Points, k: int) -> int:
    """Averaging with more neighbours than a group has members would blur the groups into each other."""
    each = len(points.neighbours.landmarks) // k
    is_sampled = len(points.neighbours.landmarks) < len(points)
    return 0 if is_sampled and each < _ROWS_A_GROUP else min(MOST_NEIGHBOURS, each - 1)


@dataclass(frozen=True, eq=False)
class _Run:
    piece_of: np.ndarray
    pieces: Pieces
    merged: dict[int, np.ndarray]


def _merged_groups(points: Points, k: int | None, most: int) -> tuple[np.ndarray, dict[int, float]]:
    """Return the labels, and the score of each number of groups that was tried."""
    neighbours, breadth = points.neighbours, points.space.breadth
    averaged = neighbours.averaged_landmarks(neighbours_for(points, k or 1))
    plain = points.vectors[neighbours.landmarks]
    # Across fields, a large topic's documents are alike in their plain vectors, and centring would hide that. Within
    # one field, what all documents share would swamp what parts them.
    rows = np.hstack([(1 - breadth + _LEAST_AVERAGED_WEIGHT) * averaged, breadth * plain])
    count = min(max(min(_PIECES, len(rows) // _ROWS_A_PIECE), _PIECES_A_GROUP * (k or 1)), len(rows))
    runs = []
    for seed in range(_RUNS):
        piece_of = kmeans(averaged, count, runs=1, tolerance=0.01, seed=seed).labels
        pieces = Pieces.of(rows, piece_of)
        runs.append(_Run(piece_of, pieces, pieces.merged(k or 2)))

    scores = {} if k else _scores(runs, [plain, points.words[neighbours.landmarks]], min(most, count))
    k = k or max(scores, key=scores.__getitem__)
    improved = [(run, run.pieces.improved(run.merged[k])) for run in runs]
    run, groups = max(improved, key=lambda pair: pair[0].pieces.worth(pair[1]))
    return _finished(groups[run.piece_of], neighbours.landmarks, points, averaged), scores


def _scores(runs: list[_Run], views: list[Matrix], most: int) -> dict[int, float]:
    """Vectors alone would stop at the broadest division, and words alone go on to every story."""
    counts = range(2, most + 1)
    judged = [[(Pieces.of(view, run.piece_of), run.merged) for run in runs] for view in views]
    contrasts = np.array([[[pieces.contrast(merged[k]) for k in counts] for pieces, merged in each] for each in judged])
    both = np.sqrt(np.maximum(contrasts.mean(axis=1), 0).prod(axis=0))
    price = _GROUP_PRICE + _CHANCE_PRICE / len(runs[0].piece_of)
    return {k: float(contrast / k**price) for k, contrast in zip(counts, both, strict=True)}


def _many_groups(points: Points, k: int) -> np.ndarray:
    chosen = sample(len(points), _ROWS_A_GROUP * k)
    rows = points.neighbours.vectors[chosen]
    return _finished(kmeans(rows, k, runs=2, tolerance=0.001).labels, chosen, points, rows)


def _finished(found: np.ndarray, chosen: np.ndarray, points: Points, averaged: np.ndarray) -> np.ndarray:
    """From the groups of the chosen rows, give every row the group that its own words and vector fit."""
    vectors = points.neighbours.vectors
    if len(chosen) == len(points):
        return refine(found, [vectors, averaged], points.words)
    return refine(_spread(found, chosen, points), [vectors], points.words)


def _spread(found: np.ndarray, chosen: np.ndarray, points: Points) -> np.ndarray:
    vectors = points.centred
    labels = nearest(vectors, unit_rows(group_sums(vectors[chosen], found, found.max() + 1)))
    labels[chosen] = found
    return labels


def _seen_from_within(points: Points, chosen: np.ndarray) -> Points:
    """Give the rows vectors of what tells them apart, which the whole collection's space has little room for."""
    shown = points.words[chosen]
    shared = np.flatnonzero(document_frequencies(shown) > 1)
    vectors = _OUTER_WEIGHT * points.vectors
    if len(shared):
        own = times(points.words[:, shared], main_directions(shown[:, shared], _PART_DIMENSIONS))
        vectors = np.hstack([unit_rows(own), vectors])
    return Points(replace(points.space, breadth=0.0), unit_rows(vectors), points.counts)
