"""Which topics each comment has. That follows from the topics' words, except where somebody has answered."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from docmining.comments.matcher import Raised
from docmining.stages.encoded import Encoded
from docmining.stages.naming import told_apart
from docmining.values.arrangement import MOVED, UNGROUPED, Arrangement, Node
from docmining.values.results import BLAME, GIBBERISH, PRAISE, TONES, Mention, Topic

GENERAL_TITLES = {PRAISE: "Khen chung", BLAME: "Chê chung", GIBBERISH: "Không có nội dung"}
_NO_TOPIC = Topic()


def topics_of(arrangement: Arrangement) -> dict[int, Topic]:
    """For each group. One that was filled by hand has no words."""
    return {id: arrangement.nodes[id].topic or _NO_TOPIC for id in arrangement.children(None)}


def raised_in(encoded: Encoded, arrangement: Arrangement) -> Raised:
    return encoded.comments.raised(tuple(topic.words for topic in topics_of(arrangement).values()))


def with_general_groups(arrangement: Arrangement) -> Arrangement:
    """Make room for the comments that raise no topic. Tidying drops what stays empty."""
    taken = {kind for topic in topics_of(arrangement).values() for kind in topic.takes}
    for kind, title in GENERAL_TITLES.items():
        if kind not in taken:
            arrangement, ids = arrangement.with_new_nodes(1, Node(title, topic=Topic(takes=(kind,), is_found=True)))
            arrangement = told_apart(arrangement, ids)
    return arrangement


def by_words(encoded: Encoded, arrangement: Arrangement, rows: np.ndarray | None = None) -> Arrangement:
    """Put the comments that nobody has placed, or only these, under their main topics. It is not tidied."""
    topics, groups = topics_of(arrangement), arrangement.groups()
    places = np.array([*topics, UNGROUPED])[encoded.comments.main_topics(list(topics.values()))]
    by_hand = [id for id in topics if arrangement.nodes[id].topic is None]
    is_free = (arrangement.decided == 0) & (places != groups) & ~np.isin(groups, by_hand)
    moving = np.flatnonzero(is_free) if rows is None else rows[is_free[rows]]
    return arrangement.with_places(moving, places[moving], as_found=True)


def with_topic(encoded: Encoded, arrangement: Arrangement, id: int, topic: Topic) -> Arrangement:
    """A topic's words are also its key terms."""
    uses = dict(zip(topic.words, encoded.comments.uses(topic.words).tolist(), strict=True))
    words = tuple(sorted(uses, key=lambda word: -uses[word]))
    terms = tuple(word for word in words if uses[word])
    weights = tuple(uses[word] / uses[words[0]] for word in terms)
    return arrangement.with_node(id, topic=replace(topic, words=words), terms=terms, weights=weights)


@dataclass(frozen=True, eq=False)
class Tags:
    """Each pair of a comment and a topic that it has, by comment."""

    encoded: Encoded
    arrangement: Arrangement

    @cached_property
    def pairs(self) -> Raised:
        """Its `topics` are ids. A pair that no word shows stands at -1."""
        arrangement, ids = self.arrangement, np.array(self.arrangement.children(None), int)
        if not arrangement.has_topics:
            return Raised(*np.zeros((5, 0), int))
        raised, labels = raised_in(self.encoded, arrangement), arrangement.labels(ids.tolist())
        left = np.where(arrangement.decided == MOVED, arrangement.labels(ids.tolist(), arrangement.found), -1)
        shown, placed = raised.rows * len(ids) + raised.topics, np.flatnonzero(labels >= 0)
        is_kept = ~self.is_answered_in_full[raised.rows] & (raised.topics != left[raised.rows])
        codes = np.unique(np.concatenate([shown[is_kept], placed * len(ids) + labels[placed], self._answers]))
        rows, topics = np.divmod(codes, len(ids))

        at, tones, weights = np.full(len(codes), -1), self.encoded.comments.verdicts[rows], np.zeros(len(codes))
        _, ours, theirs = np.intersect1d(codes, shown, assume_unique=True, return_indices=True)
        at[ours], tones[ours], weights[ours] = raised.at[theirs], raised.tones[theirs], raised.weights[theirs]
        for label, topic in enumerate(topics_of(arrangement).values()):
            if len(topic.takes) == 1 and not topic.words:
                tones[topics == label] = {PRAISE: 1, BLAME: -1}.get(topic.takes[0], 0)
            told = {**topic.advised_complaints, **topic.complaints}
            for is_blamed in True, False:
                said = self._rows(id for id, verdict in told.items() if verdict == is_blamed) * len(ids) + label
                which = np.isin(codes, said)
                tones[which] = -1 if is_blamed else np.maximum(tones[which], 0)
        return Raised(rows, ids[topics], at, tones, weights)

    @cached_property
    def is_answered_in_full(self) -> np.ndarray:
        """Whether somebody has listed all of a comment's topics, or has said that it has none."""
        is_full = (self.arrangement.decided > 0) & (self.arrangement.places == UNGROUPED)
        is_full[self._answers // max(len(self.arrangement.children(None)), 1)] = True
        return is_full

    def mentions(self, rows: np.ndarray) -> dict[int, tuple[Mention, ...]]:
        """By each comment's id, with the main topic first."""
        pairs, found = self.pairs, dict[int, tuple[Mention, ...]]()
        wanted = np.flatnonzero(np.isin(pairs.rows, rows))
        if not len(wanted):
            return found
        rows, topics, at, tones, _ = (column[wanted] for column in pairs)
        order = np.lexsort((at, topics != self.arrangement.groups()[rows], rows))
        quotes, entries = (
            iter(self.encoded.comments.clauses.quotes(at[order][at[order] >= 0])),
            self.encoded.corpus.entries,
        )
        for row, id, topic, place, tone in np.column_stack([rows, self.encoded.ids[rows], topics, at, tones])[
            order
        ].tolist():
            clause = next(quotes) if place >= 0 else entries[row].text
            found[id] = (*found.get(id, ()), Mention(topic, clause, tone=TONES[tone]))
        return found

    @cached_property
    def _answers(self) -> np.ndarray:
        """The pairs that were listed in answers which still stand, each as one number."""
        topics, arrangement = topics_of(self.arrangement), self.arrangement
        stands = (arrangement.decided > 0) & (arrangement.places != UNGROUPED)
        rows = (self._rows(topic.answered) for topic in topics.values())
        codes = [some[stands[some]] * len(topics) + label for label, some in enumerate(rows)]
        return np.concatenate([np.zeros(0, int), *codes])

    def _rows(self, ids: Iterable[int]) -> np.ndarray:
        """Without those of removed comments."""
        wanted = np.array(list(ids), int)
        return np.flatnonzero(np.isin(self.encoded.ids, wanted)) if len(wanted) else wanted
