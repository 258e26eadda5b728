"""Putting documents into groups that exist: the nearest group and subgroup, or none if they fit nowhere."""

import numpy as np

from docmining.clustering.reassignment import cosines_without_self
from docmining.language.wordlists import word_set
from docmining.stages.encoded import Encoded
from docmining.values.arrangement import UNGROUPED, Arrangement
from docmining.vectors.arrays import group_sums, sample, unit_rows
from docmining.vectors.topic_space import Points

# A stray is a document that fits no group: its best cosine is under these shares of the median one, both by its words
# and in the topic space.
_DOUBTFUL_FIT, _VOUCHING_FIT = 0.35, 0.45
_WORDS_WEIGHT = 5  # against the topic space; cosines between sparse rows are far smaller than between dense ones
_COMPARED = 500  # documents that show what share of its words the space usually knows


def strays(points: Points, labels: np.ndarray, known: np.ndarray | float = 1) -> np.ndarray:
    """Tell which rows share few words with any group. `known` discounts rows for the words that the space lacks.

    The topic space cannot tell alone, as it drops the very dimensions in which a stray differs from the rest. It can
    vouch for a short text that is on a group's subject in other words.
    """
    is_stray = np.ones(len(labels), bool)
    for rows, least in (points.words, _DOUBTFUL_FIT), (points.vectors, _VOUCHING_FIT):
        fits = cosines_without_self(rows, labels, labels.max() + 1).max(axis=1) * known
        is_stray &= fits < least * np.median(fits[labels >= 0])
    return is_stray


def closeness(points: Points, labels: np.ndarray, rows: np.ndarray, count: int) -> np.ndarray:
    """Return (rows, count): how near each of these rows is to each group. An empty group is farthest."""
    vectors = points.centred
    near = vectors[rows] @ unit_rows(group_sums(vectors, labels, count)).T
    near += _WORDS_WEIGHT * (points.words[rows] @ unit_rows(group_sums(points.words, labels, count)).T)
    return np.where(np.bincount(labels[labels >= 0], minlength=count) > 0, near, -np.inf)


def settle(encoded: Encoded, arrangement: Arrangement, rows: np.ndarray) -> Arrangement:
    """Place these rows among the groups as the others make them up. A copy goes where its text already is."""
    arrangement = arrangement.with_places(rows, UNGROUPED, as_found=True)
    groups, (firsts, _, point_of) = arrangement.children(None), encoded.texts.distinct
    labels = by_point(encoded, arrangement.labels(groups))
    worded = rows[point_of[rows] >= 0]
    if labels.max(initial=-1) < 0 or not len(worded):
        return arrangement
    points, new = encoded.distinct_points, np.unique(point_of[worded])
    known = np.ones(len(points))
    usual = np.flatnonzero(labels >= 0)
    usual = np.median(_known_share(encoded, firsts[usual[sample(len(usual), _COMPARED)]]))
    known[new] = np.minimum(_known_share(encoded, firsts[new]) / (usual or 1), 1)
    nearest = np.array(groups)[closeness(points, labels, new, len(groups)).argmax(axis=1)]
    nearest[strays(points, labels, known)[new] | ~points.vectors[new].any(axis=1)] = UNGROUPED
    places = into_subgroups(encoded, arrangement, worded, nearest[np.searchsorted(new, point_of[worded])])
    of_text = by_point(encoded, arrangement.places)[point_of[worded]]
    return arrangement.with_places(worded, np.where(of_text == UNGROUPED, places, of_text), as_found=True)


def into_subgroups(encoded: Encoded, arrangement: Arrangement, rows: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Return the places of rows that are bound for these groups: the nearest subgroup, where there are any."""
    places = groups.copy()
    for group in np.unique(groups[groups != UNGROUPED]).tolist():
        if parts := arrangement.children(group):
            labels = arrangement.labels(parts)
            members, bound = np.flatnonzero(labels >= 0), np.flatnonzero(groups == group)
            if len(members):
                vectors = encoded.vectors[members]
                mean = vectors.mean(axis=0)
                centres = unit_rows(group_sums(unit_rows(vectors - mean), labels[members], len(parts)))
                places[bound] = np.array(parts)[((encoded.vectors[rows[bound]] - mean) @ centres.T).argmax(axis=1)]
    return places


def by_point(encoded: Encoded, values: np.ndarray) -> np.ndarray:
    """Turn each document's value into each distinct text's: the highest that any of its copies has, or -1."""
    rows, _, point_of = encoded.texts.distinct
    found = np.full(len(rows) + 1, -1)
    np.maximum.at(found, point_of, values)
    return found[:-1]


def by_document(encoded: Encoded, values: np.ndarray) -> np.ndarray:
    """Turn each distinct text's value into each document's; -1 for one without words."""
    return np.append(values, -1)[encoded.texts.distinct.point_of]


def _known_share(encoded: Encoded, rows: np.ndarray) -> np.ndarray:
    """The share of each row's content words that the topic space knows. A low one points to a new subject."""
    vocabulary = encoded.corpus.vocabulary
    is_telling = ~vocabulary.is_number & ~vocabulary.terms_in(word_set("stopwords-vi") | encoded.stop_words)
    words, lengths = encoded.bodies.flatten(rows)
    owners, terms = np.repeat(np.arange(len(rows)), lengths), vocabulary.term_of[words]
    telling, known = (
        np.bincount(owners, np.append(marked, False)[terms], len(rows))
        for marked in (is_telling, is_telling & vocabulary.terms_in(encoded.encoder.space.terms))
    )
    return known / np.maximum(telling, 1)
