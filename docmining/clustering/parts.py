"""The parts of one group, found by what tells its own documents apart: its subgroups, or a split that is asked for."""

from dataclasses import replace

import numpy as np

from docmining.clustering.merging import pair_counts, pair_sums
from docmining.clustering.topics import ROWS_A_GROUP, find_groups, spread
from docmining.clustering.trees import renumber
from docmining.vectors.arrays import sample, times, unit_rows
from docmining.vectors.directions import main_directions
from docmining.vectors.points import Points
from docmining.vectors.tfidf import document_frequencies

MOST_SUBGROUPS = 12
_LEAST_ROWS = 7  # in a subgroup: fewer are alike by chance, and share no phrase to be named by
_LEAST_SHARE = 0.04  # of its group, so that a large group is not trimmed with slivers
_MOST_SHARE = 0.85  # a larger subgroup is just its group again
# Two parts are one topic if their documents are this alike across them, against within them. It is given at breadths
# 0 and 1: across fields a group is itself a field, which has topics, and within one it is mostly a topic already.
_ONE_TOPIC = 0.5, 0.65
_SAMPLE = 600  # rows, which show the smallest part that is kept two dozen times
_DIMENSIONS = 40  # a few for each part
_OUTER_WEIGHT = 0.7  # of a row's vector in the whole collection, against 1 for that within its group


def find_subgroups(points: Points, labels: np.ndarray) -> np.ndarray:
    """Return each row's subgroup, from 0 within its group; -1 if it has no group, or that has no natural parts."""
    parts = np.full(len(labels), -1)
    for group in np.flatnonzero(np.bincount(labels[labels >= 0]) >= 2 * _LEAST_ROWS):
        rows = np.flatnonzero(labels == group)
        chosen = sample(len(rows), _SAMPLE)
        inner = _seen_from_within(points.select(rows), chosen)
        found = find_groups(inner.select(chosen), most=MOST_SUBGROUPS)[0]
        found = _natural_parts(points, rows[chosen], found)
        if np.bincount(found).max() <= _MOST_SHARE * len(found):
            parts[rows] = spread(found, chosen, inner)
    return parts


def split(points: Points, parts: int) -> np.ndarray:
    """Return each row's part from 0. None is empty."""
    chosen = sample(len(points), max(_SAMPLE, ROWS_A_GROUP * parts))
    inner = _seen_from_within(points, chosen)
    return spread(find_groups(inner.select(chosen), parts)[0], chosen, inner)


def _seen_from_within(points: Points, chosen: np.ndarray) -> Points:
    """Give the rows vectors of what tells them apart, which the whole collection's space has little room for."""
    shared = np.flatnonzero(document_frequencies(points.counts[chosen]) > 1)
    vectors = _OUTER_WEIGHT * points.vectors
    if len(shared):
        words = points.words[:, shared]
        vectors = np.hstack([unit_rows(times(words, main_directions(words[chosen], _DIMENSIONS))), vectors])
    return Points(replace(points.space, breadth=0.0), unit_rows(vectors), points.counts)


def _natural_parts(points: Points, rows: np.ndarray, parts: np.ndarray) -> np.ndarray:
    """Join each part that is too small to the one most like it, and then any two that are one topic.

    Words are weighed as in the whole collection, so comments that all say "pin" stay together however they go on.
    """
    words, one_topic = points.words[rows], np.interp(points.space.breadth, (0, 1), _ONE_TOPIC)
    least = max(_LEAST_ROWS, _LEAST_SHARE * len(rows))
    while parts.any():
        sizes = np.bincount(parts)
        likeness = pair_sums(words, parts) / np.maximum(pair_counts(sizes), 1)
        within = np.sqrt(np.maximum(likeness.diagonal(), np.finfo(np.float32).eps))
        overlaps = likeness / np.outer(within, within)
        np.fill_diagonal(overlaps, -np.inf)
        if sizes.min() >= least and overlaps.max() < one_topic:
            break
        joining = sizes.argmin() if sizes.min() < least else overlaps.max(axis=1).argmax()
        parts = renumber(np.where(parts == joining, overlaps[joining].argmax(), parts))
    return parts
