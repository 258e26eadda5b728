"""Giving comments their topics: those that we find, those that the user names, and those that a model advises."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from docmining.comments.discovery import BARE_VERDICT, collection_title, discover, divide
from docmining.comments.lexicon import reading
from docmining.comments.matcher import Comments
from docmining.comments.topic_words import is_general, words_for
from docmining.errors import ConflictError, UsageError
from docmining.messages import Message
from docmining.stages.arranging import all_grouped
from docmining.stages.editing import group_titled
from docmining.stages.encoded import Encoded
from docmining.stages.naming import as_own_title, titled, told_apart
from docmining.stages.placing import by_document, by_point
from docmining.stages.tagging import by_words, topics_of, with_general_groups, with_topic
from docmining.values.arrangement import UNGROUPED, Arrangement, Node, Run
from docmining.values.options import GroupingOptions
from docmining.values.results import BLAME, GENERAL, GIBBERISH, PRAISE, SUBJECT, TONES, Topic
from docmining.vectors.arrays import sample

_MOST_WORDS, _LONGEST_WORD = 200, 80  # that are given at once; in characters
_MOST_TOPICS = 17  # with the three general groups, a list that fits on one screen
_MOST_ASKED_FOR = 40  # more groups than this would be single words, and are better found by wording
_REST_TITLE = "Ý kiến chung"  # where the number of groups leaves room for only one general group
_LEAST_COMMENTS = 20  # fewer are read at a glance, and show no topic by its count
_LEAST_QUOTED = 0.8  # the share of the texts that must be short, or a table's rows, for them to be comments
_USUAL_LENGTH, _USUAL_LENGTH_IN_TABLE = 50, 200  # words, at most; long reviews come in a sheet
_LEAST_COVERED = 0.3  # of the comments that are more than a verdict must have a topic
_LEAST_LEFT = 2 / 3  # of its comments, for a topic to outlive the loss of its commonest word
_STUDIED = 1000  # texts, to tell whether they are comments


def are_comments(encoded: Encoded) -> bool:
    texts = encoded.texts
    if len(encoded) < _LEAST_COMMENTS or texts.is_quoted.mean() < _LEAST_QUOTED or texts.embeddings is not None:
        return False
    rows = texts.distinct.rows[sample(len(texts.distinct.rows), _STUDIED)]
    longest = _USUAL_LENGTH_IN_TABLE if encoded.corpus.entries[rows[0]].row else _USUAL_LENGTH
    return np.median(texts.lengths) <= longest and Comments(encoded.corpus.select(rows)).are_opinions()


def find_topics(encoded: Encoded, before: Arrangement, options: GroupingOptions) -> Arrangement | None:
    """The user's topics stay, and count towards k. None if these are no comments, or have too few topics."""
    if replace(options, k=None) != GroupingOptions() or not (before.has_topics or are_comments(encoded)):
        return None
    if (options.k or 0) > _MOST_ASKED_FOR and not users_topics(before):
        return None
    theirs, survey = users_topics(before), encoded.survey
    after = replace(before, leaves=np.full(len(encoded), -1), run=Run(title=collection_title(survey)))
    # A model's lists of topics go with its topics, except where the user has corrected a complaint on one.
    corrected = [comment for topic in topics_of(before).values() for comment in topic.complaints]
    after = after.with_decided(np.flatnonzero(before.by_assistant & ~np.isin(encoded.ids, corrected)), 0)
    after = _with_proposed_words(encoded, without_groups(after, set(before.children(None)) - set(theirs)))
    taken = {word for topic in topics_of(after).values() for word in (*topic.words, *topic.struck)}
    room = max((options.k or _MOST_TOPICS) - len(theirs), 0)
    # Asking for a few groups more or fewer changes the subjects, and leaves the general groups as they are.
    general = sum(topic.role != SUBJECT for id, topic in topics_of(before).items() if id not in theirs)
    room -= general if options.k and room > 2 * general else 0
    offers = [one for one in discover(survey, taken, options.k is not None) if titled(after, one.title, theirs) is None]
    if not theirs and _lack_topics(encoded, [word for found in offers[:_MOST_TOPICS] for word in found.words]):
        return None
    if options.k:
        offers.sort(key=lambda one: titled(before, one.title, before.children(None)) is None)  # the present ones first
    for found in offers[:room]:
        # A topic that is found again keeps its id, and so its links and its colour.
        if (id := titled(before, found.title, set(before.children(None)) - set(after.nodes))) is None:
            after, [id] = after.with_new_nodes(1, Node())
        after = replace(after, nodes={**after.nodes, id: Node(found.title)})
        after = with_topic(encoded, after, id, Topic(found.words, is_found=True))
    after = by_words(encoded, with_general_groups(after)).tidied()
    notes = (Message("groups_kept", {"count": len(theirs)}),) if len(theirs) > (options.k or len(theirs)) else ()
    after = replace(after, run=replace(after.run, options=options, notes=notes))
    return after if options.k is None else _exactly(encoded, after, options.k, theirs)


def _lack_topics(encoded: Encoded, words: list[str]) -> bool:
    """Opinions on all sorts of things, such as readers' on the news, are better grouped by their wording."""
    survey, lengths = encoded.survey, encoded.comments.lengths
    is_covered = survey.holding(survey.by_comment, words)[lengths > BARE_VERDICT]
    return bool(np.median(lengths) > BARE_VERDICT and is_covered.mean() < _LEAST_COVERED)


def _exactly(encoded: Encoded, arrangement: Arrangement, k: int, theirs: list[int]) -> Arrangement | None:
    """Keep the largest of our groups, and put every other comment into a general one or else the nearest."""
    while len(ours := _by_size(arrangement, theirs)) + len(theirs) < k:
        divided = (_divided(encoded, arrangement, id) for id in ours)
        more = next((one for one in divided if len(_by_size(one, theirs)) > len(ours)), None)
        if more is None and theirs:
            raise ConflictError("too_few_topics", k=k, most=len(ours) + len(theirs))
        if more is None:
            return None
        arrangement = more
    topics = topics_of(arrangement)
    room, verdicts = max(k - len(theirs), 0), [id for id in ours if topics[id].role == GENERAL]
    kept = [id for id in ours if id not in verdicts[1:] or len(ours) <= room][:room]  # bare verdicts give way first
    after = without_groups(arrangement, topics.keys() - {*theirs, *kept})
    general = [id for id in kept if topics[id].role == GENERAL]
    if len(general) == 1:
        taken = {kind for id in after.children(None) if id not in general for kind in topics[id].takes}
        rest = tuple(kind for kind in (*TONES, GIBBERISH) if kind not in taken)
        after = told_apart(after.with_node(general[0], title=_REST_TITLE, topic=Topic(takes=rest)), general)
    after, ids = by_words(encoded, after), after.children(None)
    nearest = by_document(encoded, all_grouped(encoded, by_point(encoded, after.labels(ids))))
    loose = np.flatnonzero((after.places == UNGROUPED) & (after.decided == 0) & (nearest >= 0))
    return after.with_places(loose, np.array(ids)[nearest[loose]], as_found=True)


def _by_size(arrangement: Arrangement, theirs: list[int]) -> list[int]:
    """Our groups that are the main topic of any comment, the largest first."""
    ids, sizes = np.unique(arrangement.groups(), return_counts=True)
    return [id for id in ids[np.argsort(-sizes, kind="stable")].tolist() if id not in (UNGROUPED, *theirs)]


def _divided(encoded: Encoded, arrangement: Arrangement, id: int) -> Arrangement:
    if not (parts := divide(encoded.survey, arrangement.nodes[id].words, 2)):
        return arrangement
    arrangement, [new] = arrangement.with_new_nodes(1, Node(parts[1].title))
    for part, found in zip((id, new), parts, strict=True):
        arrangement = with_topic(encoded, arrangement, part, Topic(found.words, is_found=True))
    return told_apart(by_words(encoded, arrangement), [new])


def users_topics(arrangement: Arrangement) -> list[int]:
    """Those that the user has named, shaped, filled, or corrected in any way."""
    filled = arrangement.users_groups()
    return [
        id
        for id, topic in topics_of(arrangement).items()
        if id in filled or topic.added or topic.struck or topic.complaints
    ]


def without_groups(arrangement: Arrangement, ids: set[int]) -> Arrangement:
    gone = [id for id, node in arrangement.nodes.items() if (node.parent or id) in ids]
    return arrangement.with_decided(np.flatnonzero(np.isin(arrangement.places, gone)), 0).poured(gone, UNGROUPED)


def without_topics(arrangement: Arrangement) -> Arrangement:
    """As plain groups, for a method that knows no topics."""
    return replace(arrangement, nodes={id: replace(node, topic=None) for id, node in arrangement.nodes.items()})


def from_names(encoded: Encoded, arrangement: Arrangement, names: Iterable[str]) -> Arrangement:
    """Give each name a topic, with its own words or with proposed ones. The found topics keep their other words."""
    ids = {}
    for name in filter(as_own_title, [names] if isinstance(names, str) else names):
        arrangement, id = group_titled(arrangement, name)
        arrangement = arrangement.with_node(id, is_listed=True)
        ids[id] = as_words(encoded, names[name]) if isinstance(names, Mapping) else ()
    proposals = words_for(encoded.survey, [arrangement.nodes[id].shown for id in ids])
    given, theirs = {word for words in ids.values() for word in words}, users_topics(arrangement)
    for (id, words), proposed in zip(ids.items(), proposals, strict=True):
        topic = arrangement.nodes[id].topic or Topic()
        if words:
            topic = replace(topic, words=words, added=words, struck=tuple(sorted(set(topic.struck) - set(words))))
        elif not topic.added:
            held = {word for other in theirs if other not in ids for word in topics_of(arrangement)[other].words}
            free = (word for word in proposed if word not in {*given, *held, *topic.struck})
            topic = replace(topic, words=tuple(dict.fromkeys([*topic.words, *free])))
        arrangement = with_topic(encoded, arrangement, id, topic)
        if is_general(arrangement.nodes[id].shown):
            arrangement = _taking_verdicts(arrangement, id, theirs)
    return refreshed(encoded, ceded(encoded, arrangement, ids))


def ceded(encoded: Encoded, arrangement: Arrangement, takers: Iterable[int]) -> Arrangement:
    """Take these topics' words out of the topics that we found. One that is left with few comments is dropped."""
    topics = topics_of(arrangement)
    taken = {word for id in takers for word in topics[id].words}
    for id in topics.keys() - {*takers, *users_topics(arrangement)}:
        words, size = topics[id].words, encoded.survey.size
        left = tuple(word for word in words if word not in taken)
        if words and words[0] in taken and size(left) <= _LEAST_LEFT * size(words):
            arrangement = without_groups(arrangement, {id})
        elif left != words:
            arrangement = with_topic(encoded, arrangement, id, replace(topics[id], words=left))
    return arrangement


def refreshed(encoded: Encoded, arrangement: Arrangement) -> Arrangement:
    """Place the comments again, after a change of the topics' words."""
    roomy = with_general_groups(arrangement) if arrangement.run.options.k is None else arrangement
    after = by_words(encoded, roomy).tidied()
    return replace(after, last_id=max([arrangement.last_id, *after.nodes]))


def as_words(encoded: Encoded, typed: str | Iterable[str]) -> tuple[str, ...]:
    """Words may come in one string, with commas between them."""
    parts = (
        part for one in ([typed] if isinstance(typed, str) else typed) for part in one.replace(";", ",").split(",")
    )
    words = list(filter(None, map(reading, parts)))
    if len(words) > _MOST_WORDS or any(len(word) > _LONGEST_WORD for word in words):
        raise UsageError("too_many_topic_words", most=_MOST_WORDS, longest=_LONGEST_WORD)
    return tuple(dict.fromkeys(map(encoded.survey.with_accents, words)))


def _taking_verdicts(arrangement: Arrangement, id: int, theirs: list[int]) -> Arrangement:
    for other, topic in topics_of(arrangement).items():
        if other != id and {PRAISE, BLAME} & set(topic.takes):
            if other in theirs:
                return arrangement
            arrangement = without_groups(arrangement, {other})
    return arrangement.with_node(id, topic=replace(topics_of(arrangement)[id], takes=(PRAISE, BLAME)))


def _with_proposed_words(encoded: Encoded, arrangement: Arrangement) -> Arrangement:
    """A group that was named before it was a topic gets words. One that the user shaped stays as it is."""
    held = arrangement.held_groups()
    ids = [id for id in arrangement.children(None) if not arrangement.nodes[id].topic and id not in held]
    taken = {word for topic in topics_of(arrangement).values() for word in topic.words}
    for id, words in zip(ids, words_for(encoded.survey, [arrangement.nodes[id].shown for id in ids]), strict=True):
        if words := tuple(word for word in words if word not in taken):
            arrangement = with_topic(encoded, arrangement, id, Topic(words))
    return told_apart(arrangement, ids)
