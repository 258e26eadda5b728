"""Learning the user's scheme from the documents that they placed, and choosing which to ask about next.

The model is Gaussian-process regression on the answers, starting from the groups as they were found.
docs/review.md gives the method and its figures.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from docmining.clustering.reassignment import cosines_without_self
from docmining.stages import topic_editing
from docmining.stages.encoded import Encoded
from docmining.stages.placing import by_document, by_point, into_subgroups
from docmining.stages.tagging import Tags
from docmining.values.arrangement import MOVED, UNGROUPED, Arrangement, Flow
from docmining.vectors.arrays import Matrix, group_sums, sample, times, unit_rows
from docmining.vectors.tfidf import tfidf_rows, unsmoothed_idf
from docmining.vectors.topic_space import Points

_OWN, _AVERAGED, _WORDS = 0.35, 0.5, 2  # the weights of three cosines in the likeness of two documents
_LEAST_IDF = 0.1  # so that a text of only the commonest words does not become a zero vector
_SECOND_OPINION = 0.8  # the weight of likeness to all the texts that a group has drawn, against 1 for the scores
_NOISE = 0.3  # how far one answer may differ from those to documents just like it
# How firmly documents hold to the group that they were found in, against 1 for an answer: until the user has been
# asked about the groups, while they accept them, and once they have answered about all of them.
_FIRST_TRUST, _ACCEPTED_TRUST, _LEAST_TRUST = 0.33, 0.2, 0.01
# For a user who accepts the groups, one placement must not drag a whole group along. So some documents of each then
# count as weak answers that leave them where they are.
_ANCHORS, _ANCHOR_NOISE = 6, 0.5
_LEAST_EVIDENCE, _MOST_UNASKED = 2, 0.5  # with fewer answers than this, at most this share of a group leaves it
_WAITING = 1.5  # a question's weight if its group needs only such an answer to move, against 1 for full doubt
_STRAY_TRUST = 0.4  # for such a user, the score from which an ungrouped document joins a group
_NEARNESS = 0.5  # the weight of nearness to a group's centre in ranking guesses, against 1 for the scores
_DOUBT = 3  # how fast a document's weight falls with the lead of its best group
_POOL = 1500  # documents that questions are drawn from, which bounds time and memory
_MOST_LESSONS = 400  # past this many answers, alike ones are averaged, which bounds time and memory
# Past this many answers, questions are chosen against a sample of them, and among a shortlist of doubtful documents.
_MANY_ANSWERS, _SHORTLIST = 200, 400


@dataclass(frozen=True, eq=False)
class _Features:
    """Of some texts, or of averages of texts. The product of two rows is their likeness."""

    dense: np.ndarray
    words: Matrix

    @classmethod
    def of(cls, points: Points) -> "_Features":
        neighbours = points.neighbours
        averaged = neighbours.averaged() if len(points) > 1 else neighbours.vectors
        dense = np.hstack([_OWN**0.5 * neighbours.vectors, _AVERAGED**0.5 * averaged], dtype=np.float32)
        # Plain IDF, without the space's view of which words name a subject: the user's scheme may rest on any.
        return cls(dense, tfidf_rows(points.counts, unsmoothed_idf(points.counts) + np.float32(_LEAST_IDF)))

    def __getitem__(self, rows: np.ndarray) -> "_Features":
        """The rows rise. All of them need no copy."""
        return self if len(rows) == len(self.dense) else _Features(self.dense[rows], self.words[rows])

    def averaged(self, means: sparse.csr_array) -> "_Features":
        return _Features(means @ self.dense, means @ self.words)

    def likeness(self, others: "_Features") -> np.ndarray:
        return self.dense @ others.dense.T + _WORDS * (self.words @ others.words.T).toarray()

    def spread(self, others: "_Features", weights: np.ndarray) -> np.ndarray:
        """Return likeness(others) @ weights, without that matrix."""
        return self.dense @ (others.dense.T @ weights) + _WORDS * times(self.words, others.words.T @ weights)

    @cached_property
    def pool(self) -> tuple[np.ndarray, np.ndarray]:
        rows = sample(len(self.dense), _POOL)
        return rows, self[rows].likeness(self[rows])


_features: WeakKeyDictionary[Encoded, _Features] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Learner:
    """Chooses among siblings. Its rows are the distinct texts."""

    encoded: Encoded
    arrangement: Arrangement
    siblings: list[int]

    @cached_property
    def features(self) -> _Features:
        if self.encoded not in _features:
            _features[self.encoded] = _Features.of(self.encoded.distinct_points)
        return _features[self.encoded]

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
        return np.flatnonzero(self.answers >= 0)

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
        learnt = self.features[rows].spread(*self._lessons)
        return np.float32(self.trust) * self._one_hot(self.found[rows]) + learnt

    def verdicts(self, rows: np.ndarray) -> np.ndarray:
        """Each of these texts goes to a group that the user has put something in, or stays as it was found."""
        scores, found, answers = self.scores(rows), self.found[rows], self.answers[rows]
        taught = np.unique(self.answers[self.answered])
        if_ungrouped = max(self.trust, _STRAY_TRUST * self.acceptance)
        staying = np.where(found >= 0, scores[np.arange(len(rows)), found], if_ungrouped)
        scores = scores[:, taught]
        follows = scores.max(axis=1) > staying
        if self.acceptance < 1 and len(taught) > 1 and follows.any():
            # A second opinion, from the words of all the texts that each group has just drawn, not only of its answers.
            drawn = np.where(
                answers >= 0, np.searchsorted(taught, answers), np.where(follows, scores.argmax(axis=1), -1)
            )
            cosines = cosines_without_self(self.features[rows].words, drawn, len(taught))
            cosines -= cosines.mean(axis=1, keepdims=True)
            scores += _SECOND_OPINION * (1 - self.acceptance) * cosines / (cosines.max(axis=1).mean() or 1)
        targets = np.where(follows, taught[scores.argmax(axis=1)], found)
        # A lone answer is an exception: it takes no text out of a group but its own versions.
        evidence = np.bincount(self.answers[self.answered], minlength=len(self.siblings))
        is_lone = (found >= 0) & (evidence[targets] < _LEAST_EVIDENCE)
        families = self.encoded.families[self.encoded.texts.distinct.rows]
        stays = (is_lone | self._is_swallowed(rows, targets)) & ~np.isin(families[rows], families[self.answered])
        return np.where(answers >= 0, answers, np.where(stays, found, targets))

    def _is_swallowed(self, rows: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Whether a text would leave with most of its group, though too few of that group were sent there."""
        found, size = self.found[rows], len(self.siblings) + 1
        told, leaving = np.zeros((2, size, size))
        np.add.at(told, (self.found[self.answered], self.answers[self.answered]), 1)
        np.add.at(leaving, (found, targets), 1)
        is_swallowed = (leaving > _MOST_UNASKED * leaving.sum(axis=1, keepdims=True)) & (told < _LEAST_EVIDENCE)
        return (found >= 0) & (found != targets) & is_swallowed[found, targets]

    def ranking(self, row: int) -> np.ndarray:
        """The siblings for one text, likeliest first. Where the answers say little, the nearness of each decides."""
        labels, dense = by_point(self.encoded, self.arrangement.labels(self.siblings)), self.features.dense
        nearness = unit_rows(group_sums(dense, labels, len(self.siblings))) @ dense[row]
        return np.argsort(-self.scores(np.array([row]))[0] - _NEARNESS * nearness, kind="stable")

    @cached_property
    def _lessons(self) -> tuple[_Features, np.ndarray]:
        """The fitted model: a row and its weights for each answer or average of answers, and for each anchor."""
        answered = self.answered[np.lexsort((self.found[self.answered], self.answers[self.answered]))]
        count, anchors = min(len(answered), _MOST_LESSONS), np.zeros(0, int)
        for label in range(len(self.siblings) if self.acceptance else 0):
            members = np.flatnonzero((self.found == label) & (self.answers < 0))
            anchors = np.append(anchors, members[sample(len(members), _ANCHORS)])
        lesson_of = np.append(
            np.arange(len(answered)) * count // max(len(answered), 1), count + np.arange(len(anchors))
        )
        taught, sizes = np.append(answered, anchors), np.bincount(lesson_of)
        shares = (1 / sizes[lesson_of]).astype(np.float32)
        means = sparse.csr_array((shares, np.array([lesson_of, taught], np.int32)), (len(sizes), len(self.found)))
        noise = np.append(_NOISE / sizes[:count], _ANCHOR_NOISE / (sizes[count:] * self.acceptance**2))
        wanted = self._one_hot(np.where(self.answers >= 0, self.answers, self.found))
        features, missing = self.features.averaged(means), means @ (wanted - self.trust * self._one_hot(self.found))
        weights = np.linalg.solve(features.likeness(features) + np.diag(noise), missing)
        return features, weights.astype(np.float32)

    def _one_hot(self, labels: np.ndarray) -> np.ndarray:
        return np.eye(len(self.siblings) + 1, len(self.siblings), dtype=np.float32)[labels]  # -1 finds zeros

    def questions(self, count: int, is_open: np.ndarray) -> list[int]:
        """Choose in turn the doubtful open text whose answer would say most about the doubtful others."""
        (usual, likeness), left = self.features.pool, np.flatnonzero(is_open)
        is_usual = np.count_nonzero(is_open[usual]) >= min(len(left), max(count, _POOL // 4))
        pool = usual if is_usual else left[sample(len(left), max(count, _POOL // 2))]
        doubts, waiting = self._doubts(pool)
        if len(self.answered) > _MANY_ANSWERS:
            best = np.argsort(-np.maximum(doubts, waiting) * is_open[pool], kind="stable")
            best = np.sort(best[: max(count, _SHORTLIST)])
            pool, doubts, waiting = pool[best], doubts[best], waiting[best]
        is_open, pooled = is_open[pool], self.features[pool]
        answered = self.features[self.answered[sample(len(self.answered), _MANY_ANSWERS)]]
        told, among = pooled.likeness(answered), answered.likeness(answered) + _NOISE * np.eye(len(answered.dense))
        unknown = likeness if pool is usual else pooled.likeness(pooled)
        unknown = unknown - told @ np.linalg.inv(among).astype(np.float32) @ told.T
        chosen = []
        for _ in range(min(count, int(is_open.sum()))):
            weights = np.where(waiting, _WAITING, doubts)
            gains = weights * np.einsum("ij,ij,j->i", unknown, unknown, weights) / (unknown.diagonal() + _NOISE)
            at = np.where(is_open, gains, -1).argmax()
            chosen.append(pool[at].item())
            is_open[at] = False
            waiting &= self.found[pool] != self.found[pool[at]]
            unknown -= np.outer(unknown[at], unknown[at] / (unknown[at, at] + np.float32(_NOISE)))
        return chosen

    def _doubts(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each text's doubt, from 0 to 1, and whether its group only waits for a second answer to follow."""
        scores = np.pad(self.scores(rows), ((0, 0), (0, 2)))
        best = np.sort(scores, axis=1)
        leads = best[:, -1] - best[:, -2] + self.trust * (self.found[rows] < 0)  # a stray teaches no more than another
        targets = np.where(best[:, -1] > 0, scores.argmax(axis=1), self.found[rows])
        is_unanswered = self.answers[rows] < 0
        return np.exp(-_DOUBT * leads) * is_unanswered, self._is_swallowed(rows, targets) & is_unanswered


def follow(encoded: Encoded, arrangement: Arrangement, rows: np.ndarray | None = None) -> Arrangement:
    """Move documents, or only these, to the groups and subgroups that the answers point to. It is not tidied."""
    if arrangement.has_topics:
        return topic_editing.follow(encoded, arrangement) if rows is None else arrangement
    is_free = ~arrangement.by_user & (encoded.texts.distinct.point_of >= 0)
    if rows is not None:
        is_free &= np.isin(np.arange(len(encoded)), rows)
    for parent in None, *arrangement.children(None):
        siblings = arrangement.children(parent)
        # A document that was given only a group got its subgroup from us, and teaches nothing about that.
        if parent and not any(arrangement.nodes[id].is_users or arrangement.nodes[id].is_advised for id in siblings):
            continue
        learner, labels = Learner(encoded, arrangement, siblings), arrangement.labels(siblings)
        is_inside, best = (labels >= 0) | (parent is None), learner.found.copy()
        if len(learner.answered):
            asked = np.flatnonzero(by_point(encoded, is_inside.astype(int)) > 0)
            best[asked] = learner.verdicts(asked)
        best = by_document(encoded, best)
        has_place = (best >= 0) | ((arrangement.found == UNGROUPED) & (parent is None))  # its found group may be gone
        moving = np.flatnonzero(is_free & is_inside & has_place & (best != labels))
        places = into_subgroups(encoded, arrangement, moving, np.array([*siblings, UNGROUPED])[best[moving]])
        arrangement = arrangement.with_places(moving, places)
    return arrangement


def choose_questions(
    learner: Learner, tags: Tags | None, count: int, is_wanted: np.ndarray, is_closed: np.ndarray
) -> list[int]:
    """Return the ids of wanted documents, the first of each text, and of no text that a closed one has."""
    encoded, ids = learner.encoded, learner.encoded.ids
    from_end = by_point(encoded, np.where(is_wanted, len(ids) - np.arange(len(ids)), -1))
    is_open = (from_end >= 0) & (by_point(encoded, is_closed.astype(int)) < 1)
    if not is_open.any():
        return []
    chosen = topic_editing.questions(tags, count, is_open) if tags else learner.questions(count, is_open)
    return ids[len(ids) - from_end[chosen]].tolist()


def flows(ids: np.ndarray, before: Arrangement, after: Arrangement) -> list[Flow]:
    """The moves between two arrangements, the largest first. Those within a group go by its subgroups."""
    old, new = before.groups(), after.groups()
    sources, targets = np.where(old == new, before.places, old), np.where(old == new, after.places, new)
    moves = defaultdict(list)
    for row in np.flatnonzero(sources != targets).tolist():
        moves[sources[row].item(), targets[row].item()].append(ids[row].item())
    emptied = {id for id, _ in moves if id != UNGROUPED and not len(after.members(id))}
    found = (Flow(source, target, tuple(some), source in emptied) for (source, target), some in moves.items())
    return sorted(found, key=lambda flow: (-len(flow.documents), flow.source, flow.target))


def partly(before: Arrangement, after: Arrangement, rows: np.ndarray) -> Arrangement:
    """What `follow` made of an arrangement, with only these documents moved. It is not tidied."""
    others = np.delete(np.arange(len(before.places)), rows)
    return replace(after, nodes={**before.nodes, **after.nodes}).with_places(others, before.places[others])
