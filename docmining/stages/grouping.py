"""From vectors to a label for each row, by the method that the user asked for."""

from dataclasses import replace
from numbers import Integral

import numpy as np

from docmining.clustering.choosing import choose_k
from docmining.clustering.distances import require_one_of
from docmining.clustering.kmeans import kmeans
from docmining.clustering.methods import Partition, partition
from docmining.clustering.moving import single_moves
from docmining.clustering.refining import refine
from docmining.clustering.uneven import allow_uneven
from docmining.errors import DocminingError, UsageError
from docmining.stages.preparing import Prepared
from docmining.values.options import LINKAGES, METHODS
from docmining.values.results import Choice
from docmining.vectors.arrays import Matrix, group_sums, is_filled, nearest, row_block, sample, unit_rows
from docmining.vectors.neighbours import MOST_NEIGHBOURS

_ROWS_A_GROUP = 30  # that a sample must hold to show the group
_FEW_ROWS = 28  # up to here, a row's neighbours are too often of another topic to average with
_RELATED = 0.5  # the likeness, out of 2, from which two texts that the thesaurus knows are on one topic
_PIECES = 3  # for each group, to merge uneven groups from
_MOST_UNEVEN_GROUPS = 80
_SUBJECT_WEIGHT = 0.5
_RUNS = 10
_RUN_BUDGET = 1_500_000  # rows times groups, over all runs


def check_options(k: int | None, method: str, linkage: str | None, has_examples: bool, seeded: bool) -> None:
    require_one_of("method", method, METHODS)
    if k is not None and (not isinstance(k, Integral) or isinstance(k, bool) or k < 1):
        raise UsageError("bad_group_count", k=repr(k))
    if k is not None and method == "dbscan":
        raise UsageError("dbscan_takes_no_k")
    if linkage is not None:
        require_one_of("linkage", linkage, LINKAGES)
        if method != "agnes":
            raise UsageError("linkage_without_agnes")
    if has_examples and method != "kmeans":
        raise UsageError("examples_need_kmeans")
    if seeded and not has_examples:
        raise UsageError("seeded_without_examples")


def choose_count(prepared: Prepared) -> Choice:
    plain = _plain_rows(prepared, prepared.neighbours.landmarks, 1)
    known = np.mean(is_filled(plain[:, prepared.vectors.shape[1] :]))
    return choose_k(plain, prepared.neighbours.averaged_landmarks(), _RELATED * known)


def find_groups(prepared: Prepared, k: int, method: str, linkage: str | None) -> Partition:
    """Return a label for each row: -1 for dbscan's noise, and for rows with too little text to shape a group."""
    total = len(prepared.vectors)
    if k > total:
        raise DocminingError("too_many_groups", k=k, distinct=total)
    count = prepared.substantial if k <= prepared.substantial else total
    if method == "kmeans" and not prepared.on_words and count == prepared.substantial:
        found = Partition(_refined_kmeans(prepared, k))
    elif method == "sequential":
        arrival = np.argsort(np.unique(prepared.row_of[prepared.row_of >= 0], return_index=True)[1][:count])
        found = partition(method_rows(prepared, k, count)[arrival], k, method)
        found = replace(found, labels=found.labels[np.argsort(arrival)])
    else:
        found = partition(method_rows(prepared, k, count), k, method, linkage)
    leaves = None if found.leaves is None else _padded(found.leaves, total)
    return replace(found, labels=_padded(found.labels, total), leaves=leaves)


def method_rows(prepared: Prepared, k: int, count: int) -> Matrix:
    """Return the first rows as the methods get them: sparse TF-IDF, or vectors averaged with their neighbours."""
    if prepared.on_words and prepared.words.nnz:
        return row_block(prepared.words, slice(count))
    if count > prepared.substantial:
        return prepared.vectors
    most = _neighbours_for(prepared, k)
    return prepared.neighbours.averaged(most) if most else prepared.neighbours.vectors


def _neighbours_for(prepared: Prepared, k: int) -> int:
    """Averaging with more neighbours than a group has members would blur the groups into each other."""
    each = len(prepared.neighbours.landmarks) // k
    is_sampled = len(prepared.neighbours.landmarks) < prepared.substantial
    return 0 if is_sampled and each < _ROWS_A_GROUP else min(MOST_NEIGHBOURS, each - 1)


def _refined_kmeans(prepared: Prepared, k: int) -> np.ndarray:
    """Find the groups among a sample's averaged vectors, and then place every row by its own words."""
    neighbours = prepared.neighbours
    vectors = neighbours.vectors
    if len(vectors) <= _FEW_ROWS:
        every = np.arange(len(vectors))
        return allow_uneven(_plain_rows(prepared, every, _SUBJECT_WEIGHT), single_moves(vectors, k), every)
    if most := _neighbours_for(prepared, k):
        chosen, points = neighbours.landmarks, neighbours.averaged_landmarks(most)
    else:
        chosen = sample(len(vectors), _ROWS_A_GROUP * k)
        points = vectors[chosen]
    runs = int(np.clip(_RUN_BUDGET // (len(points) * k), 2, _RUNS))
    found = kmeans(points, k, runs=runs, tolerance=0.001).labels
    if 1 < k <= _MOST_UNEVEN_GROUPS:
        pieces = kmeans(points, min(_PIECES * k, len(points)), runs=2, tolerance=0.01).labels
        found = allow_uneven(_plain_rows(prepared, chosen, _SUBJECT_WEIGHT), found, pieces)
    words = row_block(prepared.words, slice(len(vectors)))
    if len(chosen) == len(vectors):
        return refine(found, [vectors, points], words)
    labels = nearest(vectors, unit_rows(group_sums(vectors[chosen], found, k)))
    labels[chosen] = found
    return refine(labels, [vectors], words)


def _plain_rows(prepared: Prepared, rows: np.ndarray, subject_weight: float) -> np.ndarray:
    """Return vectors that are neither centred nor averaged, beside what the thesaurus alone says of each."""
    return np.hstack([prepared.vectors[rows], subject_weight * prepared.space.by_subject(prepared.words[rows])])


def _padded(values: np.ndarray, total: int) -> np.ndarray:
    return np.pad(values, (0, total - len(values)), constant_values=-1)
