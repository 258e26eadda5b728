"""The default method: k-means makes many small pieces, which are merged into groups. docs/grouping.md explains it."""

from dataclasses import dataclass

import numpy as np

from docmining.clustering.kmeans import SETTLED, kmeans
from docmining.clustering.merging import Pieces, pair_sums
from docmining.clustering.reassignment import extend, refine
from docmining.values.results import Choice
from docmining.vectors.arrays import is_filled, sample
from docmining.vectors.neighbours import MOST_NEIGHBOURS
from docmining.vectors.topic_space import Points

MOST_GROUPS = 20  # when their number is chosen: a list that fits on one screen
_MOST_GROUPS_OF_SHORT, _SHORT_TERMS = 15, 25  # short texts would go on dividing by their wording alone
# A number of groups k scores its contrast / k**price, so doubling k must raise the contrast by about a tenth.
_GROUP_PRICE = 0.13
# Small groups look tight by chance, so the price rises by this much / rows. It is less for texts of many terms.
_CHANCE_PRICES, _CHANCE_TERMS = (5, 2), (100, 200)
# Real groups stay good when one is cut in two, and lucky ones do not. So k scores at most this many times k + 1.
_MOST_LEAD = 1.25
_NEXT_BEST = 3  # numbers of groups to offer the user

_TRIES = 3  # from different random pieces, so that one unlucky start does not decide the groups
_PIECES_A_CHOICE = 3  # for each group that could be chosen, so that even the most are merged from several
_PIECES_A_GROUP = 2  # at least, where many groups are asked for
_ROUGHLY_SETTLED = 0.01  # pieces need not be exact, as the rows are placed again at the end
_ROWS_A_PIECE = 3  # at least, or a piece has no pairs to be judged by
_MOST_MERGED_GROUPS = 100  # merging takes cubic time, and so many groups are even enough for k-means
ROWS_A_GROUP = 30  # that a sample must hold to show the group
_LEAST_AVERAGED_WEIGHT = 0.3  # of neighbour-averaged vectors against plain ones, in a collection of many fields

# Among so few documents, a neighbour is too often of another topic to average with, so `_group_few` takes over.
_FEW_ROWS = 19
_MOST_IN_ONE_GROUP = 15  # rows; a larger collection is always divided
_RANDOM_STARTS = 6  # besides the merged groups, as early merges are often wrong
_SUBJECT_WEIGHT = 0.5  # of the thesaurus, which links texts on one subject that share no word
_CHANCE = 1.5  # divided by the rows: how much better a grouping can score just by setting one outlier apart
_RELATED = 0.5  # the likeness, out of 2, from which two texts that the thesaurus knows are on one topic
_ROWS_WITH_STRAYS = 10  # in a smaller collection, one document may well be a topic
_PRICE = 0.2  # per nat of the groups' entropy: twice the groups must make their members about 15% more alike
_DOUBT = 1.0  # a prior: each row gets so many extra group mates of average likeness, as tiny groups look tight
_LEAST_LIKENESS = 1e-3  # keeps the logarithm finite for texts that share nothing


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
    if len(points) <= _FEW_ROWS:
        return _group_few(points, k)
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
    # In a broad collection the plain vectors count most, since centring would hide what a dominant topic shares.
    # Within one field the centred ones do, since what all its documents share would drown their differences.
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
    """Score each k on topic vectors and on words together: vectors alone favour too few groups, and words too many."""
    terms = np.median(np.diff(points.counts.indptr))
    most = min(most, _MOST_GROUPS_OF_SHORT) if terms < _SHORT_TERMS else most
    counts, views = range(2, most + 1), (points.vectors, points.words)
    judged = [[(Pieces.of(view, run.piece_of, points.is_foreign), run.merged) for run in runs] for view in views]
    contrasts = np.array([[[pieces.contrast(merged[k]) for k in counts] for pieces, merged in each] for each in judged])
    both = np.sqrt(np.maximum(contrasts.mean(axis=1), 0).prod(axis=0))
    price = _GROUP_PRICE + np.interp(terms, _CHANCE_TERMS, _CHANCE_PRICES) / len(points)
    scores = both / np.array(counts) ** price
    scores[:-1] = np.minimum(scores[:-1], _MOST_LEAD * scores[1:])
    return dict(zip(counts, scores.tolist(), strict=True))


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


def _group_few(points: Points, k: int | None) -> tuple[np.ndarray, dict[int, float]]:
    """Return the labels, and the score of each number of groups that was tried. So few may all be on one topic."""
    count, subjects = len(points), points.space.by_subject(points.words)
    plain = Pieces.of(np.hstack([points.vectors, _SUBJECT_WEIGHT * subjects]), np.arange(count))
    centred = Pieces.of(points.centred, np.arange(count))
    merged = plain.merged(1)

    def best(k: int) -> np.ndarray:
        """Centred vectors give even groups. Plain ones keep a large topic whole, but also set odd rows apart."""
        random = np.random.default_rng(0)
        starts = [merged[k], *(random.permutation(count) % k for _ in range(_RANDOM_STARTS))]
        even, uneven = max(map(centred.improved, starts), key=centred.worth), plain.improved(merged[k])
        return uneven if plain.worth(uneven) - plain.worth(even) > _CHANCE / count * abs(plain.worth(even)) else even

    if k is not None:
        return best(k), {}
    rows, has_strays = np.hstack([points.vectors, subjects]), count >= _ROWS_WITH_STRAYS
    mean = pair_sums(rows, merged[1]).item() / max(count * (count - 1), 1)
    # A handful of rows cannot show what likeness is usual.
    usual = max(mean, 0 if has_strays else _RELATED * np.mean(is_filled(subjects)), _LEAST_LIKENESS)
    fewest, most = 1 if count <= _MOST_IN_ONE_GROUP else 2, count // 2 if has_strays else count
    found = {each: best(each) for each in range(fewest, most + 1)}
    scores = {each: _few_rows_score(rows, labels, usual) for each, labels in found.items()}
    return found[max(scores, key=scores.__getitem__)], scores


def _few_rows_score(rows: np.ndarray, labels: np.ndarray, usual: float) -> float:
    """More groups are worth having while they make rows much more like their group mates."""
    sizes = np.bincount(labels)
    shares = sizes / len(labels)
    within = pair_sums(rows, labels).diagonal()
    likeness = ((within + _DOUBT * usual * sizes) / (sizes - 1 + _DOUBT)).sum() / len(labels)
    return float(np.log(max(likeness, _LEAST_LIKENESS) / usual) + _PRICE * shares @ np.log(shares))
