"""What answers about comments teach: they change the topics' words, and the other comments follow the words."""

from dataclasses import replace

import numpy as np

from docmining.comments import feedback
from docmining.comments.proposals import words_for
from docmining.stages.encoded import Encoded
from docmining.stages.tagging import Tags, raised_in, topics_of, with_topic
from docmining.stages.topic_finding import ceded, refreshed
from docmining.values.arrangement import MOVED, TRAY, Arrangement
from docmining.values.results import SUBJECT, Topic

# Answers that must agree before a found topic passes to another: to one that the user started, and to one of ours.
_LEAST_FOR_OWN, _LEAST_FOR_FOUND = 2, 4


def follow(encoded: Encoded, before: Arrangement) -> Arrangement:
    after = _with_passed_topics(encoded, _with_learnt_words(encoded, before))
    taught = [id for id, node in after.nodes.items() if node.topic != before.nodes[id].topic]
    return refreshed(encoded, ceded(encoded, after, taught)) if taught else before


def questions(tags: Tags, count: int, is_open: np.ndarray) -> list[int]:
    """`is_open` and the outcome go by distinct texts. Whoever gives one topic an answer is asked plainer questions."""
    encoded, answered = tags.encoded, np.flatnonzero(tags.arrangement.decided > 0)
    rows, _, point_of = encoded.texts.distinct
    if len(_single_answers(tags)) > np.count_nonzero(tags.is_answered_in_full):
        chosen = feedback.choose_examples(encoded.survey, encoded.found_topics[1] + 1, answered, rows[is_open], count)
    else:
        chosen = feedback.choose_questions(encoded.survey, topics_of(tags.arrangement), answered, rows[is_open], count)
    return point_of[chosen].tolist()


def _with_learnt_words(encoded: Encoded, arrangement: Arrangement) -> Arrangement:
    """Learn from the answers that list all of a comment's topics, and from what was moved into or out of each."""
    tags, survey, groups = Tags(encoded, arrangement), encoded.survey, arrangement.groups()
    is_moved, offers = arrangement.decided == MOVED, feedback.Offers(survey)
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
        id = feedback.heir(groups[asked[~np.isin(asked, shown) | np.isin(groups[asked], holders)]], _LEAST_FOR_OWN)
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
    """The comments that were given one topic when asked about. Those moved by hand are our errors, and no sample."""
    decided, places = tags.arrangement.decided, tags.arrangement.places
    return _distinct(tags.encoded, (decided > MOVED) & (places != TRAY) & ~tags.is_answered_in_full)


def _distinct(encoded: Encoded, is_told: np.ndarray) -> np.ndarray:
    """One row for each text, since an answer about a comment and its copies is still one answer."""
    rows = np.flatnonzero(is_told)
    return rows[np.unique(encoded.texts.distinct.point_of[rows], return_index=True)[1]]
