"""The parts of one group, found by what tells its own documents apart: its subgroups, or a split that is asked for."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from docmining.clustering.default_method import ROWS_A_GROUP, divide, find_groups
from docmining.clustering.merging import overlaps_of
from docmining.clustering.partitions import renumber
from docmining.clustering.reassignment import extend
from docmining.parallel import thread_map
from docmining.vectors.arrays import centred, sample, unit_rows
from docmining.vectors.svd import svd_basis
from docmining.vectors.tfidf import document_frequencies
from docmining.vectors.topic_space import Points

MOST_SUBGROUPS = 12
# The fewest rows in a subgroup, interpolated between two sizes of collection. A smaller subgroup shares no phrase
# that could title it, and in a large collection more documents are alike by chance.
_LEAST_ROWS, _AT_SIZES = (7, 25), (700, 2_500)
_LEAST_SHARE = 0.04  # of its group, so that a large group is not trimmed with slivers
_LEAST_PARTS = 3  # a group is divided only if it could hold so many of the smallest subgroups
_MOST_SHARE = 0.85  # a larger subgroup is just its group again
# Two parts are one topic if the likeness across them is this share of the likeness within them. The first value is
# for a collection of one field, where all documents are much alike, and the second for one of many fields.
_ONE_TOPIC = 0.75, 0.65
_SAMPLE = 400  # rows, which show every part that is large enough to keep
_TRIES = 1  # more find no better parts, since those that are alike are joined afterwards
_DIMENSIONS = 24  # two for each part
_OUTER_WEIGHT = 0.7  # of a row's vector in the whole collection, against 1 for that within its group


def find_subgroups(points: Points, labels: np.ndarray) -> np.ndarray:
    """Return each row's subgroup, from 0 within its group; -1 if it has no group, or that has no natural parts."""
    least, words = float(np.interp(len(points), _AT_SIZES, _LEAST_ROWS)), points.words
    one_topic = float(np.interp(points.space.breadth, (0, 1), _ONE_TOPIC))
    parts = np.full(len(labels), -1)

    def part(group: int) -> None:
        rows = np.flatnonzero(labels == group)
        chosen = sample(len(rows), _SAMPLE)
        found = divide(_seen_from_within(points.select(rows[chosen])), None, MOST_SUBGROUPS, _TRIES)[0]
        found = _natural_parts(words[rows[chosen]], found, max(least, _LEAST_SHARE * len(chosen)), one_topic)
        if np.bincount(found).max() <= _MOST_SHARE * len(found):
            parts[rows] = _for_all(found, chosen, centred(points.vectors[rows]), words[rows])

    thread_map(part, np.flatnonzero(np.bincount(labels[labels >= 0]) >= _LEAST_PARTS * least).tolist())
    return parts


def split(points: Points, parts: int) -> np.ndarray:
    """Return each row's part from 0. None is empty."""
    chosen = sample(len(points), max(_SAMPLE, ROWS_A_GROUP * parts))
    return _for_all(
        find_groups(_seen_from_within(points.select(chosen)), parts)[0], chosen, points.centred, points.words
    )


def _seen_from_within(points: Points) -> Points:
    """Give the rows vectors of what tells them apart, which the whole collection's space has little room for."""
    shared = np.flatnonzero(document_frequencies(points.counts) > 1)
    if not len(shared):
        return points
    inner = Points(replace(points.space.select(shared), breadth=0.0), points.vectors, points.counts[:, shared])
    own = unit_rows(inner.words @ svd_basis(inner.words, _DIMENSIONS))
    return replace(inner, vectors=unit_rows(np.hstack([own, _OUTER_WEIGHT * points.vectors])))


def _for_all(found: np.ndarray, chosen: np.ndarray, vectors: np.ndarray, words: sparse.csr_array) -> np.ndarray:
    return found if len(chosen) == len(vectors) else extend(found, chosen, vectors, words)


def _natural_parts(words: sparse.csr_array, parts: np.ndarray, least: float, one_topic: float) -> np.ndarray:
    """Join each part that is too small to the one most like it, and then any two that are one topic.

    Words keep their weights from the whole collection, so texts that share their main word stay together.
    """
    while parts.any():
        sizes, overlaps = np.bincount(parts), overlaps_of(words, parts)
        if sizes.min() >= least and overlaps.max() < one_topic:
            break
        joining = sizes.argmin() if sizes.min() < least else overlaps.max(axis=1).argmax()
        parts = renumber(np.where(parts == joining, overlaps[joining].argmax(), parts))
    return parts
