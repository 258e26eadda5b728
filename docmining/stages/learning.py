"""Learning the user's scheme from the documents that they placed, and choosing which to ask about next.

The model is Gaussian-process regression on the answers, starting from the groups as they were found.
docs/review.md gives the method and its figures.
"""

from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from docmining.clustering.refining import cosines_without_self
from docmining.stages import topic_editing
from docmining.stages.encoded import Encoded
from docmining.stages.placing import by_document, by_point, into_subgroups
from docmining.values.arrangement import MOVED, Arrangement
from docmining.vectors.arrays import Matrix, group_sums, sample, times, unit_rows
from docmining.vectors.points import Points
from docmining.vectors.tfidf import rarities, weigh

_OWN, _AVERAGED, _WORDS = 0.35, 0.5, 2  # the weights of three cosines in the likeness of two documents
_LEAST_RARITY = 0.1  # so that a text of words that all others use keeps a direction
_SECOND_OPINION = 0.8  # its weight, against 1 for the scores
_NOISE = 0.3  # how far one answer may differ from those to documents just like it
# How firmly documents hold to the group that they were found in, against 1 for an answer: until the user has been
# asked about the groups, while they accept them, and once they have answered about all of them.
_FIRST_TRUST, _ACCEPTED_TRUST, _LEAST_TRUST = 0.33, 0.2, 0.01
# For a user who accepts the groups, one placement must not drag a whole group along. So some documents of each then
# count as weak answers that leave them where they are.
_ANCHORS, _ANCHOR_NOISE = 6, 0.5
_NEARNESS = 0.5  # its weight in ranking guesses, against 1 for the scores
_DOUBT = 3  # how fast a document's weight falls with the lead of its best group
_POOL = 1500  # documents that questions are drawn from, which bounds time and memory
_MOST_ANSWERS = 2000  # past this many, a sample of them teaches


class _Likeness:
    def __init__(self, points: Points) -> None:
        neighbours = points.neighbours
        averaged = neighbours.averaged() if len(points) > 1 else neighbours.vectors
        self.dense = np.hstack([_OWN**0.5 * neighbours.vectors, _AVERAGED**0.5 * averaged], dtype=np.float32)
        # Plain IDF, without the space's view of which words name a subject: the user's scheme may rest on any.
        rarity = rarities(points.counts)
        self.words = weigh(points.counts, rarity + np.float32(_LEAST_RARITY))

    def words_of(self, rows: np.ndarray) -> Matrix:
        """The rows rise. All of them need no copy."""
        return self.words if len(rows) == len(self.dense) else self.words[rows]

    def between(self, ones: np.ndarray, others: np.ndarray) -> np.ndarray:
        words = (self.words[ones] @ self.words[others].T).toarray()
        return self.dense[ones] @ self.dense[others].T + _WORDS * words

    def spread(self, rows: np.ndarray, answered: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Return between(rows, answered) @ weights, without that matrix."""
        dense, words = self.dense if len(rows) == len(self.dense) else self.dense[rows], self.words_of(rows)
        by_words = times(words, self.words[answered].T @ weights)
        return dense @ (self.dense[answered].T @ weights) + _WORDS * by_words

    @cached_property
    def pool(self) -> tuple[np.ndarray, np.ndarray]:
        rows = sample(len(self.dense), _POOL)
        return rows, self.between(rows, rows)


_likenesses: WeakKeyDictionary[Encoded, _Likeness] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Learner:
    """Chooses among siblings. Its rows are the distinct texts."""

    encoded: Encoded
    arrangement: Arrangement
    siblings: list[int]

    @cached_property
    def likeness(self) -> _Likeness:
        if self.encoded not in _likenesses:
            _likenesses[self.encoded] = _Likeness(self.encoded.distinct_points)
        return _likenesses[self.encoded]

    @cached_property
    def answers(self) -> np.ndarray:
        labels = self.arrangement.labels(self.siblings)
        own, advised = (
            by_point(self.encoded, np.where(is_placed, labels, -1))
            for is_placed in (self.arrangement.by_user, self.arrangement.by_assistant)
        )
        return np.where(own >= 0, own, advised)

    @cached_property
    def answered(self) -> np.ndarray:
        rows = np.flatnonzero(self.answers >= 0)
        return rows[sample(len(rows), _MOST_ANSWERS)]

    @cached_property
    def found(self) -> np.ndarray:
        return by_point(self.encoded, self.arrangement.labels(self.siblings, self.arrangement.found))

    @cached_property
    def acceptance(self) -> float:
        """From 0 to 1: how far the user takes the groups as they are, by correcting them or by confirming them."""
        if not len(self.answered):
            return 0
        moved = np.mean(by_point(self.encoded, self.arrangement.decided)[self.answered] == MOVED)
        return float(max(moved, np.mean(self.answers[self.answered] == self.found[self.answered]) ** 2))

    @cached_property
    def trust(self) -> float:
        unseen = 1 - np.isin(self.found, [-1, *self.found[self.answered]]).mean()
        return max(_FIRST_TRUST * unseen**2, _ACCEPTED_TRUST * self.acceptance, _LEAST_TRUST)

    def scores(self, rows: np.ndarray) -> np.ndarray:
        """Return (rows, siblings): about 1 for the group that a text surely belongs in, and about 0 for the others."""
        taught, weights = self._weights
        return np.float32(self.trust) * self._one_hot(self.found[rows]) + self.likeness.spread(rows, taught, weights)

    def verdicts(self, rows: np.ndarray) -> np.ndarray:
        """Each of these texts goes to a group that the user has put something in, or stays as it was found."""
        scores, found, answers = self.scores(rows), self.found[rows], self.answers[rows]
        taught = np.unique(self.answers[self.answered])
        staying = np.where(found >= 0, scores[np.arange(len(rows)), found], self.trust)
        scores = scores[:, taught]
        follows = scores.max(axis=1) > staying
        if self.acceptance < 1 and len(taught) > 1 and follows.any():
            # A second opinion, from the words of all the texts that each group has just drawn, not only of its answers.
            drawn = np.where(
                answers >= 0, np.searchsorted(taught, answers), np.where(follows, scores.argmax(axis=1), -1)
            )
            cosines = cosines_without_self(self.likeness.words_of(rows), drawn, len(taught))
            cosines -= cosines.mean(axis=1, keepdims=True)
            scores += _SECOND_OPINION * (1 - self.acceptance) * cosines / (cosines.max(axis=1).mean() or 1)
        return np.where(answers >= 0, answers, np.where(follows, taught[scores.argmax(axis=1)], found))

    def ranking(self, row: int) -> np.ndarray:
        """The siblings for one text, likeliest first. Where the answers say little, the nearness of each decides."""
        labels, dense = by_point(self.encoded, self.arrangement.labels(self.siblings)), self.likeness.dense
        nearness = unit_rows(group_sums(dense, labels, len(self.siblings))) @ dense[row]
        return np.argsort(-self.scores(np.array([row]))[0] - _NEARNESS * nearness, kind="stable")

    @cached_property
    def _weights(self) -> tuple[np.ndarray, np.ndarray]:
        taught, noise = self.answered, np.full(len(self.answered), _NOISE)
        for label in range(len(self.siblings) if self.acceptance else 0):
            members = np.flatnonzero((self.found == label) & (self.answers < 0))
            members = members[sample(len(members), _ANCHORS)]
            taught = np.append(taught, members)
            noise = np.append(noise, np.full(len(members), _ANCHOR_NOISE / self.acceptance**2))
        wanted = np.where(self.answers >= 0, self.answers, self.found)[taught]
        missing = self._one_hot(wanted) - self.trust * self._one_hot(self.found[taught])
        weights = np.linalg.solve(self.likeness.between(taught, taught) + np.diag(noise), missing)
        return taught, weights.astype(np.float32)

    def _one_hot(self, labels: np.ndarray) -> np.ndarray:
        return np.eye(len(self.siblings) + 1, len(self.siblings), dtype=np.float32)[labels]  # -1 finds zeros

    def questions(self, count: int, is_open: np.ndarray) -> list[int]:
        """Choose in turn the doubtful open text whose answer would say most about the doubtful others."""
        (pool, likeness), left = self.likeness.pool, np.flatnonzero(is_open)
        if np.count_nonzero(is_open[pool]) < min(len(left), max(count, _POOL // 4)):
            pool = left[sample(len(left), max(count, _POOL // 2))]
            likeness = self.likeness.between(pool, pool)
        is_open = is_open[pool]
        told = self.likeness.between(pool, self.answered)
        among = self.likeness.between(self.answered, self.answered) + _NOISE * np.eye(len(self.answered))
        unknown = likeness - told @ np.linalg.inv(among).astype(np.float32) @ told.T
        best = np.sort(np.pad(self.scores(pool), ((0, 0), (2, 0))), axis=1)
        leads = best[:, -1] - best[:, -2] + self.trust * (self.found[pool] < 0)  # a stray teaches no more than another
        doubts = np.exp(-_DOUBT * leads) * (self.answers[pool] < 0)
        chosen = []
        for _ in range(min(count, int(is_open.sum()))):
            gains = doubts * np.einsum("ij,ij,j->i", unknown, unknown, doubts) / (unknown.diagonal() + _NOISE)
            at = np.where(is_open, gains, -1).argmax()
            chosen.append(pool[at].item())
            is_open[at] = False
            unknown -= np.outer(unknown[at], unknown[at] / (unknown[at, at] + np.float32(_NOISE)))
        return chosen


def follow(encoded: Encoded, arrangement: Arrangement, rows: np.ndarray | None = None) -> Arrangement:
    """Move documents, or only these, to the groups and subgroups that the answers point to. It is not tidied."""
    if arrangement.has_topics:
        return topic_editing.follow(encoded, arrangement) if rows is None else arrangement
    is_free = ~arrangement.by_user & (encoded.texts.distinct.point_of >= 0)
    if rows is not None:
        is_free &= np.isin(np.arange(len(encoded)), rows)
    for parent in None, *arrangement.children(None):
        siblings = arrangement.children(parent)
        learner = Learner(encoded, arrangement, siblings)
        if not siblings or not len(learner.answered):
            continue
        labels = arrangement.labels(siblings)
        is_inside = (labels >= 0) | (parent is None)
        asked, best = np.flatnonzero(by_point(encoded, is_inside.astype(int)) > 0), np.full(len(learner.found), -1)
        best[asked] = learner.verdicts(asked)
        best = by_document(encoded, best)
        moving = np.flatnonzero(is_free & is_inside & (best >= 0) & (best != labels))
        places = into_subgroups(encoded, arrangement, moving, np.array(siblings)[best[moving]])
        arrangement = arrangement.with_places(moving, places)
    return arrangement
