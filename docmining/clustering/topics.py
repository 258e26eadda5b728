"""The default method: groups of any points. docs/grouping.md explains it."""

from dataclasses import dataclass

import numpy as np

from docmining.clustering.few import FEW_ROWS, group_few
from docmining.clustering.kmeans import SETTLED, kmeans
from docmining.clustering.merging import Pieces
from docmining.clustering.refining import extend, refine
from docmining.values.results import Choice
from docmining.vectors.arrays import sample
from docmining.vectors.neighbours import MOST_NEIGHBOURS
from docmining.vectors.points import Points

MOST_GROUPS = 20  # when their number is chosen: a list that fits on one screen
_MOST_GROUPS_OF_SHORT, _SHORT_TERMS = 15, 25  # short texts can be divided without end, by each way of wording one thing
_GROUP_PRICE = 0.13  # twice the groups must give a tenth more contrast
# More, over the number of rows, as small groups look tight by chance. Long texts, with many terms, less so.
_CHANCE_PRICES, _CHANCE_TERMS = (5, 2), (100, 200)
_NEXT_BEST = 3  # numbers of groups to offer the user

_TRIES = 3  # each with pieces of its own; the luck of one would show in the groups
_PIECES_A_CHOICE = 3  # for each group that could be chosen, so that even the most are merged from several
_PIECES_A_GROUP = 2  # at least, where many groups are asked for
_ROUGHLY_SETTLED = 0.01  # pieces need not be exact, as the rows are placed again at the end
_ROWS_A_PIECE = 3  # at least, or a piece has no pairs to be judged by
_MOST_MERGED_GROUPS = 100  # merging takes cubic time, and so many groups are even enough for k-means
ROWS_A_GROUP = 30  # that a sample must hold to show the group
_LEAST_AVERAGED_WEIGHT = 0.3  # against 1 for plain vectors, in the broadest collection


def find_groups(points: Points, k: int | None = None) -> tuple[np.ndarray, Choice | None]:
    """Return each row's group from 0, and the evidence for their number unless that was given. None is empty."""
    labels, scores = divide(points, k, MOST_GROUPS, _TRIES)
    if k is not None:
        return labels, None
    k = int(labels.max()) + 1
    others = sorted((count for count in scores if count != k), key=lambda count: -scores[count])
    return labels, Choice(k, scores, tuple(others[:_NEXT_BEST]))


def divide(points: Points, k: int | None, most: int, tries: int) -> tuple[np.ndarray, dict[int, float]]:
    """Return the labels of k groups, or of the best number up to `most`, and the score of each number tried."""
    if k == 1:
        return np.zeros(len(points), np.intp), {}
    if len(points) <= FEW_ROWS:
        return group_few(points, k)
    if k is not None and (k > _MOST_MERGED_GROUPS or not neighbours_for(points, k)):
        return _many_groups(points, k), {}
    return _merged_groups(points, k, most, tries)


def neighbours_for(points: Points, k: int) -> int:
    """Averaging with more neighbours than a group has members would blur the groups into each other."""
    each = len(points.neighbours.landmarks) // k
    is_sampled = len(points.neighbours.landmarks) < len(points)
    return 0 if is_sampled and each < ROWS_A_GROUP else min(MOST_NEIGHBOURS, each - 1)


@dataclass(frozen=True, eq=False)
class _Run:
    piece_of: np.ndarray
    pieces: Pieces
    merged: dict[int, np.ndarray]


def _merged_groups(points: Points, k: int | None, most: int, tries: int) -> tuple[np.ndarray, dict[int, float]]:
    neighbours, breadth = points.neighbours, points.space.breadth
    averaged = neighbours.averaged_landmarks(neighbours_for(points, k or 1))
    shown = points if len(averaged) == len(points) else points.select(neighbours.landmarks)
    plain, is_foreign = shown.vectors, shown.is_foreign
    # Across fields, a large topic's documents are alike in their plain vectors, and centring would hide that. Within
    # one field, what all documents share would swamp what parts them.
    rows = np.hstack([(1 - breadth + _LEAST_AVERAGED_WEIGHT) * averaged, breadth * plain])
    count = min(_PIECES_A_CHOICE * most, len(rows) // _ROWS_A_PIECE)
    count = min(max(count, _PIECES_A_GROUP * (k or 1)), len(rows))
    runs = []
    for seed in range(tries):
        # So many pieces need no careful starts, which would cost more than all the rest.
        starts = averaged[np.random.default_rng(seed).choice(len(averaged), count, replace=False)]
        piece_of = kmeans(averaged, count, init=starts, tolerance=_ROUGHLY_SETTLED).labels
        pieces = Pieces.of(rows, piece_of, is_foreign)
        runs.append(_Run(piece_of, pieces, pieces.merged(k or 2)))

    scores = {} if k else _scores(runs, shown, min(most, count))
    k = k or max(scores, key=scores.__getitem__)
    improved = [(run, run.pieces.improved(run.merged[k])) for run in runs]
    run, groups = max(improved, key=lambda pair: pair[0].pieces.worth(pair[1]))
    return _finished(groups[run.piece_of], neighbours.landmarks, points, averaged), scores


def _scores(runs: list[_Run], points: Points, most: int) -> dict[int, float]:
    """Vectors alone would stop at the broadest division, and words alone go on to every story."""
    terms = np.median(np.diff(points.counts.indptr))
    most = min(most, _MOST_GROUPS_OF_SHORT) if terms < _SHORT_TERMS else most
    counts, views = range(2, most + 1), (points.vectors, points.words)
    judged = [[(Pieces.of(view, run.piece_of, points.is_foreign), run.merged) for run in runs] for view in views]
    contrasts = np.array([[[pieces.contrast(merged[k]) for k in counts] for pieces, merged in each] for each in judged])
    both = np.sqrt(np.maximum(contrasts.mean(axis=1), 0).prod(axis=0))
    price = _GROUP_PRICE + np.interp(terms, _CHANCE_TERMS, _CHANCE_PRICES) / len(points)
    return {k: float(contrast / k**price) for k, contrast in zip(counts, both, strict=True)}


def _many_groups(points: Points, k: int) -> np.ndarray:
    chosen = sample(len(points), ROWS_A_GROUP * k)
    rows = points.neighbours.vectors[chosen]
    return _finished(kmeans(rows, k, runs=_TRIES, tolerance=SETTLED).labels, chosen, points, rows)


def _finished(found: np.ndarray, chosen: np.ndarray, points: Points, averaged: np.ndarray) -> np.ndarray:
    """From the groups of the chosen rows, give every row the group that its own words and vector fit."""
    vectors = points.neighbours.vectors
    if len(chosen) == len(points):
        return refine(found, [vectors, averaged], points.words)
    found = refine(found, [vectors[chosen], averaged], points.words[chosen])
    return extend(found, chosen, vectors, points.words)
