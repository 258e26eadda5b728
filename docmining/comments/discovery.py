"""Finding the topics of comments: the everyday aspects that they raise, and then the subjects that no list knows."""

from collections.abc import Collection, Iterable, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from docmining.comments.lexicon import Aspect, aspects, aspects_by_word, reading
from docmining.comments.survey import LEAST_COMMENTS, Survey, is_telling, may_name

_UNEXPECTED = 2  # a subject from outside the collection's fields needs this many times the usual comments
_LEAST_NEW_COMMENTS = 4  # that use a word which no list vouches for
_MOST_LIKELY = 4  # an ambiguous word over this many times as common as an aspect's sure ones means something else
_ONE_TOPIC = 0.33  # related aspects, such as food and canteen, are joined if they share this much of the clauses
# A word's closeness to a topic is the share of its clauses that have the topic, plus its likeness to the topic.
_VOUCHED, _OFFERED, _BELONGING = 0.45, 0.6, 0.9  # for a word of an aspect's list, one to offer, and any other
_SYNONYM = 0.4  # the likeness from which a subject is another name of a topic
_LEAST_SUBJECTHOOD, _LEAST_OF_COMPOUND = 0.4, 0.2  # a lone syllable has more meanings, and must show more
_CLEAR_SUBJECTHOOD = 0.3  # from this subjecthood on, an aspect common to all fields, such as price, counts in full
_MOST_COVERED = 0.6  # a new subject is dropped if more than this share of its clauses have a topic already
# Until the first share of the longer comments have a topic, the thresholds for a new subject are scaled by the second.
_ENOUGH_COVERED, _LENIENCE = 0.65, 0.6
BARE_VERDICT = 5  # a comment of at most this many syllables is a mere verdict, such as "very good"
_TITLE_PART = 0.05  # a half of a title "A và B" is kept only if this share of the topic's comments use it
_MOST_OFFERS = 8


class Found(NamedTuple):
    title: str
    words: tuple[str, ...]  # the commonest first
    weight: float = 0  # its number of comments; for an unlisted subject, discounted for passing mentions


def discover(survey: Survey, taken: Collection[str], is_eager: bool = False) -> list[Found]:
    """The topics besides those that have taken some words, the weightiest first. An eager search takes tiny ones."""
    least = 0 if is_eager else survey.least
    found = _joined(survey, raised_aspects(survey, taken, least))
    topics = [Found(title_of(survey, one), tuple(words), survey.size(words)) for one, words in found.items()]
    topics = _with_unlisted(survey, topics, set(taken), max(_UNEXPECTED * least, LEAST_COMMENTS))
    topics = [topic._replace(words=survey.shortlist(topic.words)) for topic in topics]
    return sorted(topics, key=lambda topic: (-topic.weight, topic.title))


def collection_title(survey: Survey) -> str:
    """Goods (hàng), device (máy) and things (đồ) are too vague to name a collection."""
    return f"Ý kiến về {survey.whole}" if survey.whole not in (None, "hàng", "máy", "đồ") else "Ý kiến phản hồi"


def raised_aspects(
    survey: Survey, taken: Collection[str], least: float, named: Collection[Aspect] = ()
) -> dict[Aspect, list[str]]:
    """The aspects that comments raise, and any that the user has named, each with its words that are in use."""

    def free(words: Iterable[str]) -> list[str]:
        return [word for word in words if survey.counts.get(word) and word not in taken and word != survey.whole]

    found = {}
    for aspect in aspects():
        words = free(aspect.sure)
        needed = max(least * (1 if aspect.field in survey.fields else _UNEXPECTED), LEAST_COMMENTS)
        if aspect in named or (survey.whole not in aspect.sure and _weight(survey, aspect, words) >= needed):
            found[aspect] = words
    sizes = {aspect: survey.size(words) for aspect, words in found.items()}
    near = {aspect: closeness(survey, words) for aspect, words in found.items()}
    sure = {word for words in found.values() for word in words}
    for word in sorted({word for aspect in found for word in free(aspect.likely)} - sure):
        column = survey.column[word]
        best = max((one for one in found if word in one.likely), key=lambda one: (near[one][column], sizes[one]))
        is_expected = best.field in survey.fields and survey.counts[word] <= _MOST_LIKELY * sizes[best]
        if is_expected or near[best][column] >= _VOUCHED or best in named:
            found[best].append(word)
    return found


def closeness(survey: Survey, words: Collection[str]) -> np.ndarray:
    return survey.company(words) + survey.likeness(words)


def close_words(survey: Survey, words: Collection[str], least: float = _BELONGING) -> list[str]:
    """The words that are seldom used away from these, the closest first."""
    near = closeness(survey, words)
    close = (survey.words[column] for column in np.argsort(-near, kind="stable") if near[column] >= least)
    return [word for word in close if survey.counts[word] >= _LEAST_NEW_COMMENTS and is_telling(word)]


def synonyms(survey: Survey, words: Collection[str]) -> list[str]:
    """The subjects that no list has, and that shorten one of these words or are spoken of in the same way."""
    is_alike = (survey.likeness(words) >= _SYNONYM) | np.isin(survey.words, [word.partition(" ")[0] for word in words])
    alike = compress(survey.words, is_alike & (survey.subjecthood >= _LEAST_SUBJECTHOOD))
    return [word for word in alike if may_name(word) and word not in aspects_by_word()]


def offers(survey: Survey, words: Sequence[str], taken: Collection[str]) -> list[str]:
    """Other words that a topic might take, by how many comments each would bring."""
    kin = {other for word in words[:1] for aspect in aspects_by_word().get(word, ()) for other in aspect.words}
    offered = {*kin, *close_words(survey, words, _OFFERED)} & survey.column.keys() - {*taken, survey.whole}
    gains = survey.by_comment.T @ (~survey.holding(survey.by_comment, words)).astype(np.float32)
    best = sorted((-gains[survey.column[word]], word) for word in offered)
    return [word for loss, word in best[:_MOST_OFFERS] if -loss >= LEAST_COMMENTS]


def divide(survey: Survey, words: Sequence[str], count: int) -> list[Found]:
    """Share out a topic's words among its commonest ones that keep apart. Nothing if there are too few of those."""
    if len(words) < count:
        return []
    table = survey.comments.clauses.by_comment(survey.comments.find(words), len(words))
    together = (table.T @ table).toarray()
    uses, heads = together.diagonal(), list[int]()
    kinds = [{word, *(aspect.title for aspect in aspects_by_word().get(word, ()))} for word in words]
    are_kin = np.array([[not one.isdisjoint(other) for other in kinds] for one in kinds]).reshape(together.shape)
    near = (together / np.maximum(uses, 1) + are_kin) / 2
    while len(heads) < count:
        gains = uses * (1 - near[heads].max(axis=0, initial=0)) ** 2
        if gains.max(initial=0) < 1:
            return []
        heads.append(int(gains.argmax()))
    owners = near[heads].argmax(axis=0)
    owners[heads] = range(count)
    titles = []
    for part, head in enumerate(heads):
        own = [one for one in aspects() if words[head] in one.sure and not are_kin[head, heads[:part]].any()]
        titles.append(title_of(survey, own[0]) if own else _capitalised(words[head]))
    return [Found(title, tuple(compress(words, owners == part))) for part, title in enumerate(titles)]


def title_of(survey: Survey, aspect: Aspect) -> str:
    def uses(part: str) -> int:
        return int(survey.comments.uses([reading(part)])[0])

    title = max(aspect.title.split("|"), key=lambda title: max(map(uses, title.split(" và "))))
    parts = [part for part in title.split(" và ") if uses(part) >= max(_TITLE_PART * survey.size(aspect.words), 1)]
    return _capitalised(" và ".join(parts) or title)


def _weight(survey: Survey, aspect: Aspect | None, words: Sequence[str]) -> float:
    """The less a topic is expected of these comments, the more its words must show themselves to be subjects."""
    if aspect and aspect.field in survey.fields and aspect.field != aspects()[0].field:
        return survey.size(words)
    uses = np.array([survey.counts[word] for word in words])
    subjecthood = float(survey.subjecthood[[survey.column[word] for word in words]] @ uses / max(uses.sum(), 1))
    is_expected = aspect and aspect.field in survey.fields
    return survey.size(words) * (min(subjecthood / _CLEAR_SUBJECTHOOD, 1) if is_expected else subjecthood)


def _joined(survey: Survey, found: dict[Aspect, list[str]]) -> dict[Aspect, list[str]]:
    """Join the aspects that share a name, if they often stand in the same clause."""
    joined: dict[Aspect, list[str]] = {}
    for aspect in sorted(found, key=lambda aspect: -survey.size(aspect.sure)):
        own = survey.holding(survey.by_clause, found[aspect])
        kin = (other for other in joined if not set(other.names).isdisjoint(aspect.names))
        same = next(
            (one for one in kin if survey.holding(survey.by_clause, joined[one])[own].mean() >= _ONE_TOPIC), aspect
        )
        wider = aspect if aspect.names[0] in same.names else same  # the wider one names both, as teachers does teaching
        joined[wider] = joined.pop(same, []) + found[aspect]
    return joined


def _with_unlisted(survey: Survey, topics: list[Found], taken: set[str], least: float) -> list[Found]:
    """Take in turn the noun that is the subject of most clauses which no topic covers yet."""
    taken |= {word for topic in topics for word in topic.words}
    needed = np.array([_LEAST_OF_COMPOUND if " " in word else _LEAST_SUBJECTHOOD for word in survey.words])
    is_name = [may_name(word) and survey.counts[word] >= _LEAST_NEW_COMMENTS for word in survey.words]
    weights = survey.subjecthood * is_name * np.diff(survey.by_clause.indptr)
    is_wordy = survey.comments.lengths > BARE_VERDICT
    likenesses = [survey.likeness(topic.words) for topic in topics]
    while True:
        uncovered = 1 - survey.company(taken)
        is_covered = survey.holding(survey.by_comment, taken)[is_wordy]
        strictness = 1 if is_covered.sum() >= _ENOUGH_COVERED * len(is_covered) else _LENIENCE
        gains = weights * uncovered * (uncovered >= 1 - _MOST_COVERED) * (survey.subjecthood >= strictness * needed)
        if gains.max(initial=0) < strictness * least:
            return topics
        column = int(gains.argmax())
        head, alike = survey.words[column], [likeness[column] for likeness in likenesses]
        close = (word for word in close_words(survey, [head]) if word not in taken and word not in aspects_by_word())
        words = tuple(dict.fromkeys([head, *close]))
        taken |= set(words)
        if max(alike, default=0) >= _SYNONYM:
            same = int(np.argmax(alike))
            topics[same] = topics[same]._replace(words=topics[same].words + words)
        else:
            topics.append(Found(_capitalised(head), words, _weight(survey, None, words)))
            likenesses.append(survey.likeness(words))


def _capitalised(title: str) -> str:
    return title[0].upper() + title[1:]
