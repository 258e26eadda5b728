"""The topics of a collection of comments: what their pages show, and the user's corrections to them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from docmining.errors import ConflictError, require_one_of
from docmining.language.normalise import tidy_title
from docmining.reports.content.topic_counts import Tagging, TopicCount
from docmining.result import Result
from docmining.values.arrangement import UNGROUPED
from docmining.values.results import BLAME, TONES
from docmining.workspace.database.collection import Collection
from docmining.workspace.database.snapshot import snapshot
from docmining.workspace.editing import edits, history
from docmining.workspace.queries.facets import facets


def tagging(collection: Collection) -> Tagging | None:
    """What the reports count from. It is None unless the collection is one of comments."""
    now = snapshot(collection)
    if not now.arrangement.has_topics or not now.is_grouped:
        return None
    return replace(now.result.tagging, columns=facets(collection).parsed)  # cached, so edits need not parse them again


def tallies(collection: Collection) -> dict[int | None, TopicCount]:
    return {one.id: one for one in counted.counts() if one.id} if (counted := tagging(collection)) else {}


def having(collection: Collection, topic: int, ids: Sequence[int], tone: str = "", word: str = "") -> list[int]:
    """Those of some comments that have a topic, perhaps only in one tone or by one word, in the same order."""
    result = snapshot(collection).result
    comments, topics, tones = result.tagged
    is_wanted = topics == topic
    if tone:
        require_one_of("tone", tone, TONES)
        is_wanted &= np.array(TONES)[tones] == tone
    if word:
        is_wanted &= np.isin(comments, result.using(word))
    return np.array(ids, int)[np.isin(ids, comments[is_wanted])].tolist()


def word_counts(collection: Collection, topic: int) -> tuple[dict[str, int], dict[str, int]]:
    """How many comments use each of a topic's words, and each of some words that it might take."""
    return snapshot(collection).result.word_counts(topic)


def edit_words(collection: Collection, topic: int, add: Sequence[str], strike: Sequence[str]) -> int:
    with collection.writing():
        now, new = edits.changed(collection, lambda result: result.with_words(topic, add, strike))
        old, node = now.arrangement.nodes[topic], new.nodes[topic]
        struck, added = (
            [word for word in one.words if word not in other.words] for one, other in ((old, node), (node, old))
        )
        if not struck and not added:
            raise ConflictError("topic_words_unchanged")
        count = int((Result(now.result.encoded, new).tagged[1] == topic).sum())
        edit = history.record(collection, "words", struck, [node.shown, *added], count)
        history.rearrange(collection, edit, now, new)
    return edit


def set_complaint(collection: Collection, comment: int, topic: int, is_blamed: bool) -> int:
    with collection.writing():
        now, new = edits.changed(collection, lambda result: result.with_complaint(comment, topic, is_blamed))
        return edits.log(collection, "complaint" if is_blamed else "no_complaint", now, new, [], [topic], 1, [comment])


def answer(
    collection: Collection, comment: int, topics: Sequence[int], title: str = "", blamed: Sequence[int] | None = None
) -> int:
    """Give a comment all its topics, with a new one if there is a title, and perhaps say which of them it blames."""

    def topics_in(result: Result) -> dict[int, str]:
        return {one.group: one.tone for one in result.topics_of([comment]).get(comment, ())}

    def change(result: Result) -> Result:
        result = result.with_topics(comment, [*topics, *filter(None, [tidy_title(title)])])
        for topic, tone in topics_in(result).items():
            if blamed is not None and topic in topics and (topic in blamed) != (tone == BLAME):
                result = result.with_complaint(comment, topic, topic in blamed)
        return result

    with collection.writing():
        now, new = edits.changed(collection, change)
        before, after = (list(topics_in(one)) or [UNGROUPED] for one in (now.result, Result(now.result.encoded, new)))
        edit = edits.log(collection, "answer", now, new, before, after, 1, [comment])
        collection.run("UPDATE edits SET was_foreseen = ? WHERE id = ?", set(before) == set(after), edit)
    return edit
