"""Corrections to the topics of comments, and what is learnt from them. Each gives a new arrangement.

Answers change the topics' words, and the other comments then follow the words.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from docmining.comments import topic_words
from docmining.comments.discovery import divide
from docmining.comments.lexicon import reading
from docmining.comments.topic_words import words_for
from docmining.errors import ConflictError, UsageError
from docmining.stages import editing
from docmining.stages.encoded import Encoded
from docmining.stages.naming import titled, told_apart
from docmining.stages.tagging import Tags, by_words, raised_in, topics_of, with_topic
from docmining.stages.topic_finding import as_words, ceded, refreshed, users_topics, without_groups
from docmining.values.arrangement import ADVISED, MOVED, UNGROUPED, Advice, Arrangement, Node
from docmining.values.options import MOST_PARTS
from docmining.values.results import SUBJECT, Topic

# Answers that must agree before a found topic passes to another: to one that the user started, and to one of ours.
_LEAST_FOR_OWN, _LEAST_FOR_FOUND = 2, 4


def edit_words(
    encoded: Encoded, arrangement: Arrangement, id: int, add: str | Iterable[str], strike: str | Iterable[str]
) -> Arrangement:
    topic, added, strike = (
        _topic(arrangement, id),
        as_words(encoded, add),
        [strike] if isinstance(strike, str) else strike,
    )
    struck = tuple(word for one in strike for word in ([one] if one in topic.words else as_words(encoded, one)))

    def changed(words: Sequence[str], more: Sequence[str], fewer: Sequence[str]) -> tuple[str, ...]:
        return tuple(word for word in dict.fromkeys([*words, *more]) if word not in fewer)

    if not added and not struck:
        raise UsageError("no_topic_words")
    topic = replace(topic, words=changed(topic.words, added, struck), added=changed(topic.added, added, struck))
    topic = replace(topic, struck=changed(topic.struck, struck, added))
    if not arrangement.nodes[id].topic:  # its comments were put there by hand, and must not follow the words away
        members = arrangement.members(id)
        arrangement = arrangement.with_decided(members[arrangement.decided[members] == 0], MOVED)
    return refreshed(encoded, with_topic(encoded, arrangement.with_node(id, is_shaped=True), id, topic))


def set_blame(encoded: Encoded, arrangement: Arrangement, comment: int, id: int, is_blamed: bool) -> Arrangement:
    topic, pairs = _topic(arrangement, id), Tags(encoded, arrangement).pairs
    if not ((pairs.rows == encoded.rows([comment])[0]) & (pairs.topics == id)).any():
        raise ConflictError("topic_not_raised", title=arrangement.nodes[id].shown)
    return arrangement.with_node(
        id, topic=replace(topic, complaints={**topic.complaints, int(comment): bool(is_blamed)})
    )


def answer(
    encoded: Encoded, arrangement: Arrangement, comment: int, to: int | str | Iterable[int | str] | None, how: int
) -> Arrangement:
    """A list gives all of a comment's topics, the main one first. Any other document has room only for that one."""
    rows, ids = encoded.rows([comment]), []
    if to is None or isinstance(to, str) or not isinstance(to, Iterable):
        arrangement = editing.move(encoded, arrangement, rows, to, how)
    else:
        for one in reversed(list(filter(None, to))[: None if arrangement.has_topics else 1] or [UNGROUPED]):
            arrangement = editing.move(encoded, arrangement, rows, one, how)
            ids.append(int(arrangement.groups()[rows[0]]))
        for id in set(ids[:-1]) - {UNGROUPED}:  # they must stay, though they may be no comment's main topic
            arrangement = arrangement.with_node(id, is_listed=True)
    return _listed_under(encoded, arrangement, rows, ids) if arrangement.has_topics else arrangement


def move(encoded: Encoded, before: Arrangement, rows: np.ndarray, to: int | str | None, how: int) -> Arrangement:
    """Where an answer listed a comment's topics, its new main topic takes the place of the old one in that list."""
    after, rows = editing.move(encoded, before, rows, to, how), encoded.with_copies(rows)
    is_listed = Tags(encoded, before).is_answered_in_full[rows] & (before.places[rows] != UNGROUPED)
    after, rows = _listed_under(encoded, after, rows[~is_listed], ()), rows[is_listed]  # a lapsed list must not revive
    comments, left, joined = encoded.ids[rows], before.groups()[rows], after.groups()[rows]
    for id, topic in topics_of(after).items():
        listed = set(topic.answered).difference(comments[left == id].tolist()).union(comments[joined == id].tolist())
        if listed != set(topic.answered):
            after = after.with_node(id, topic=replace(topic, answered=tuple(sorted(listed))))
    return after


def _listed_under(encoded: Encoded, arrangement: Arrangement, rows: np.ndarray, ids: Sequence[int]) -> Arrangement:
    comments = set(encoded.ids[encoded.with_copies(rows)].tolist())
    for id, topic in topics_of(arrangement).items():
        listed = comments.union(topic.answered) if id in ids else set(topic.answered) - comments
        if len(listed) != len(topic.answered):
            arrangement = arrangement.with_node(id, topic=replace(topic, answered=tuple(sorted(listed))))
    return arrangement


def without_answers(arrangement: Arrangement) -> Arrangement:
    """The same topics for other comments, to which the ids in these answers would wrongly apply."""
    for id, topic in topics_of(arrangement).items():
        if arrangement.nodes[id].topic:
            blank = replace(topic, answered=(), complaints={}, advised_complaints={})
            arrangement = arrangement.with_node(id, topic=blank)
    return arrangement


def settle(encoded: Encoded, arrangement: Arrangement, rows: np.ndarray) -> Arrangement:
    return by_words(encoded, arrangement.with_places(rows, UNGROUPED, as_found=True), rows)


def merge(encoded: Encoded, arrangement: Arrangement, ids: Sequence[int]) -> Arrangement:
    """The first topic takes the others' words, and what was said of their comments."""
    merged, parts = editing.merge(encoded, arrangement, ids), [arrangement.nodes[id] for id in dict.fromkeys(ids)]
    topics = [node.topic for node in parts if node.topic]
    if not topics or ids[0] not in merged.nodes:
        return merged

    def union(name: str) -> tuple:
        return tuple(dict.fromkeys(one for topic in topics for one in getattr(topic, name)))

    def verdicts(name: str) -> dict[int, bool]:
        said = (pair for topic in topics for pair in getattr(topic, name).items())
        return dict(sorted(said, key=lambda pair: pair[1]))  # a complaint of one part is a complaint of the whole

    struck = tuple(word for word in union("struck") if word not in union("words"))
    lists = union("words"), union("takes"), union("added"), struck, union("answered")
    merged = with_topic(encoded, merged, ids[0], Topic(*lists, verdicts("complaints"), verdicts("advised_complaints")))
    first, *others = (node.shown for node in parts)
    title = ", ".join([first, *(other[:1].lower() + other[1:] for other in others)])
    merged = merged.with_node(ids[0], title=title, alternatives=tuple(node.shown for node in parts))
    by_hand = np.isin(arrangement.groups(), [id for id in ids if not arrangement.nodes[id].topic])
    return told_apart(merged.with_decided(np.flatnonzero(by_hand & (merged.decided == 0)), MOVED), ids[:1])


def split(encoded: Encoded, arrangement: Arrangement, id: int, count: int) -> Arrangement:
    """Share out a topic's words. One with too few is split as any group is, and its new parts have none."""
    topic = arrangement.node(id).topic
    parts = divide(encoded.survey, topic.words, count) if topic and 2 <= count <= MOST_PARTS else []
    if not topic or not parts:
        return editing.split(encoded, arrangement, id, count)
    node = arrangement.nodes[id]
    arrangement, new = arrangement.with_node(id, is_shaped=True).with_new_nodes(count - 1, Node(is_shaped=True))
    for part, found in zip([id, *new], parts, strict=True):
        kept = topic if part == id else Topic(complaints=topic.complaints)
        kept = replace(kept, words=found.words, added=tuple(word for word in topic.added if word in found.words))
        title = node.title if part == id and not node.alternatives else found.title
        arrangement = with_topic(encoded, arrangement.with_node(part, title=title, alternatives=()), part, kept)
    return told_apart(by_words(encoded, arrangement, arrangement.members(id)), [*new, id])


def file_as_advised(encoded: Encoded, before: Arrangement, advice: Advice) -> Arrangement:
    """A model's topics take the place of ours. The user's stay, with their words and answers.

    The model takes no comment out of a topic of theirs that it did not use, or where they corrected the complaint.
    """
    theirs, ids, pairs = users_topics(before), {}, Tags(encoded, before).pairs
    after = without_groups(before, {id for id, topic in topics_of(before).items() if id not in theirs and topic.words})
    after = after.with_decided(np.flatnonzero(after.by_assistant), 0)
    proposals = words_for(encoded.survey, [folder.title for folder in advice.folders])
    for folder, proposed in zip(advice.folders, proposals, strict=True):
        if (id := titled(after, folder.title, after.children(None))) is None:
            after, [id] = after.with_new_nodes(1, Node(folder.title, is_advised=True, description=folder.description))
        ids[folder], topic = id, topics_of(after)[id]
        words = encoded.survey.shortlist([*filter(None, map(reading, folder.words)), *proposed])
        words = () if topic.added else tuple(word for word in words if word not in (*topic.words, *topic.struck))
        told = {comment: folder in advice.complaints.get(comment, ()) for comment in advice.filed}
        told = {comment: verdict for comment, verdict in told.items() if folder in advice.filed[comment]}
        after = with_topic(encoded, after, id, replace(topic, words=topic.words + words, advised_complaints=told))
    used = {ids[folder] for folders in advice.filed.values() for folder in folders}
    topics = {id: topic for id, topic in topics_of(before).items() if id in theirs and topic.role == SUBJECT}
    for comment, folders in advice.filed.items():
        rows = encoded.with_copies(encoded.rows([comment]))
        if folders and not before.by_user[rows].any():
            had = topics.keys() & pairs.topics[pairs.rows == rows[0]].tolist()
            kept = [id for id in had if id not in used or topics[id].complaints.keys() & encoded.ids[rows].tolist()]
            after = after.with_places(rows, ids[folders[0]]).with_decided(rows, ADVISED)
            after = _listed_under(encoded, after, rows, [*(ids[folder] for folder in folders), *kept])
    return follow(encoded, refreshed(encoded, after))


def _topic(arrangement: Arrangement, id: int) -> Topic:
    if arrangement.node(id).parent or not arrangement.has_topics:
        raise ConflictError("not_a_topic")
    return topics_of(arrangement)[id]


def follow(encoded: Encoded, before: Arrangement) -> Arrangement:
    after = _with_passed_topics(encoded, _with_learnt_words(encoded, before))
    taught = [id for id, node in after.nodes.items() if node.topic != before.nodes[id].topic]
    return refreshed(encoded, ceded(encoded, after, taught)) if taught else before


def questions(tags: Tags, count: int, is_open: np.ndarray) -> list[int]:
    """`is_open` and the outcome go by distinct texts. A user who answers with single topics gets simpler comments."""
    encoded, answered = tags.encoded, np.flatnonzero(tags.arrangement.decided > 0)
    rows, _, point_of = encoded.texts.distinct
    if len(_single_answers(tags)) > np.count_nonzero(tags.is_answered_in_full):
        chosen = topic_words.choose_examples(
            encoded.survey, encoded.found_topics[1] + 1, answered, rows[is_open], count
        )
    else:
        chosen = topic_words.choose_questions(
            encoded.survey, topics_of(tags.arrangement), answered, rows[is_open], count
        )
    return point_of[chosen].tolist()


def _with_learnt_words(encoded: Encoded, arrangement: Arrangement) -> Arrangement:
    """Learn from the answers that list all of a comment's topics, and from what was moved into or out of each."""
    tags, survey, groups = Tags(encoded, arrangement), encoded.survey, arrangement.groups()
    is_moved, offers = arrangement.decided == MOVED, topic_words.Offers(survey)
    for id, topic in topics_of(arrangement).items():
        node, learnt = arrangement.nodes[id], topic
        if (topic.is_found and topic.role != SUBJECT) or (node.is_shaped and not node.topic):
            continue
        if not topic.words and not topic.struck and node.own_title:
            learnt = replace(topic, words=words_for(survey, [node.own_title], is_strict=True)[0])
        told = _distinct(encoded, tags.is_answered_in_full | (is_moved & ((groups == id) | (arrangement.found == id))))
        if len(told):
            learnt = offers.learn(learnt, told, np.isin(told, tags.pairs.rows[tags.pairs.topics == id]))
        if set(learnt.words) != set(topic.words):
            arrangement = with_topic(encoded, arrangement, id, learnt)
    return arrangement


def _with_passed_topics(encoded: Encoded, arrangement: Arrangement) -> Arrangement:
    """Where the comments of a found topic are answered into another, that one takes the found topic whole."""
    rows = _single_answers(Tags(encoded, arrangement))
    if len(rows) < _LEAST_FOR_OWN:
        return arrangement
    (found, labels), groups, topics = encoded.found_topics, arrangement.groups(), topics_of(arrangement)
    raised, ids = raised_in(encoded, arrangement), np.array(list(topics))
    shown = raised.rows[ids[raised.topics] == groups[raised.rows]]
    for label, passing in enumerate(found):
        holders = [id for id, topic in topics.items() if _holds(topic, passing)]
        asked = rows[labels[rows] == label]
        # Choosing another of a comment's own topics says nothing against this one.
        id = topic_words.heir(groups[asked[~np.isin(asked, shown) | np.isin(groups[asked], holders)]], _LEAST_FOR_OWN)
        if id is None or id in holders or (passing.words and topics[id].is_found and topics[id].role != SUBJECT):
            continue
        if topics[id].is_found and np.count_nonzero(groups[asked] == id) < _LEAST_FOR_FOUND:
            continue
        arrangement = _passed(encoded, arrangement, passing, id)
    return arrangement


def _passed(encoded: Encoded, arrangement: Arrangement, passing: Topic, heir: int) -> Arrangement:
    """The words that the user added or struck stay as they are."""
    for id, topic in topics_of(arrangement).items():
        takes = tuple(kind for kind in topic.takes if kind not in passing.takes)
        if id == heir:
            words = topic.words + tuple(word for word in passing.words if word not in (*topic.words, *topic.struck))
            arrangement = with_topic(encoded, arrangement, id, replace(topic, words=words, takes=takes + passing.takes))
        elif _holds(topic, passing):
            words = tuple(word for word in topic.words if word not in passing.words or word in topic.added)
            arrangement = with_topic(encoded, arrangement, id, replace(topic, words=words, takes=takes))
    return arrangement


def _holds(topic: Topic, found: Topic) -> bool:
    return found.words[0] in topic.words if found.words else found.takes[0] in topic.takes


def _single_answers(tags: Tags) -> np.ndarray:
    """The comments that were given one topic in Review. Moves by hand are left out, as they show only our errors."""
    decided, places = tags.arrangement.decided, tags.arrangement.places
    return _distinct(tags.encoded, (decided > MOVED) & (places != UNGROUPED) & ~tags.is_answered_in_full)


def _distinct(encoded: Encoded, is_told: np.ndarray) -> np.ndarray:
    """One row for each text, since an answer about a comment and its copies is still one answer."""
    rows = np.flatnonzero(is_told)
    return rows[np.unique(encoded.texts.distinct.point_of[rows], return_index=True)[1]]
