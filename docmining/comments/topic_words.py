"""Choosing a topic's words: from its name alone, or from the user's answers, and which comments to ask about."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from scipy import sparse

from docmining.comments.discovery import close_words, raised_aspects, synonyms
from docmining.comments.lexicon import Aspect, aspects, listed, reading
from docmining.comments.survey import Survey, is_telling
from docmining.language.normalise import fold
from docmining.values.results import Topic

_NAME_PARTS = re.compile(r"[,;/&+()]| - | và | va | and ")
_NUMBERING = re.compile(r"^\W*(?:\d+|[ivx]+(?=[.)]))[\d.]*\W+")
# How a name stands to an aspect: it is one of its names, a part of it is, or it holds one.
_EXACT, _PART, _INSIDE = range(3)

Ranks = dict[Aspect, tuple[int, int]]  # how each stands to a name, and which of its own names that is

_LEAST_ANSWERS = 3  # a topic's words change only if this many answers agree; fewer are exceptions
_LEAST_RIGHT = 0.7  # new words are added if this share of the answered comments that they bring in belong
_MAJORITY = 0.6  # the share of the answers that must agree for a found topic to pass to another
_MOST_RIGHT = 0.3  # a word is struck if at most this share of the answered comments that use it belong
_CHANCE_OF_ASPECT, _CHANCE_OF_WORD = 0.4, 0.002  # there are far more words than aspects to be right by luck
_MOST_ADDED = 5  # in one round
_EASY_LENGTH = 40  # syllables; a longer comment takes longer to answer, and says less of each word
_PLAIN = 2  # a comment with about this many words of topics is a clear example to ask about
_FADING = 3  # how fast the worth of asking about a topic falls after its second answer
_UNCOVERED = 0.3  # the worth of asking about a word of no topic, against 1 for a topic's word


def words_for(survey: Survey, names: Sequence[str], is_strict: bool = False) -> list[tuple[str, ...]]:
    """Words for each name. An aspect's words go to the closest name, or if strict only to an exact one."""
    claims = [(rank, n, aspect) for n, name in enumerate(names) for aspect, rank in _meant(name).items()]
    claims.sort(key=lambda claim: claim[:2], reverse=True)
    owners = {aspect: n for (how, _), n, aspect in claims if how == _EXACT or not is_strict}
    # A wide name, such as "Dịch vụ", takes of its many aspects only those that these comments raise.
    firsts = [min(meant, key=meant.__getitem__) for name in names for part in _parts(name) if (meant := _meant(part))]
    raised = raised_aspects(survey, (), survey.least, [aspect for aspect in firsts if aspect in owners])
    proposals = []
    for n, name in enumerate(names):
        words = [word for aspect, found in raised.items() if owners.get(aspect) == n for word in found]
        unlisted = [part for part in _parts(name) if not _meant(part) or not words]
        own = [word for part in unlisted for word in _own_words(survey, part, is_strict)]
        proposals.append([*words, *own, *close_words(survey, own), *synonyms(survey, own)])
    listed_for = {word: owners[aspect] for aspect, found in raised.items() if aspect in owners for word in found}
    return [
        survey.shortlist(word for word in words if listed_for.get(word, n) == n or word in _parts(names[n]))
        for n, words in enumerate(proposals)
    ]


def is_general(name: str) -> bool:
    """Whether a name asks for verdicts on the whole, as "Đánh giá chung" does."""
    return any(not aspect.sure and how == _EXACT for aspect, (how, _) in _meant(name).items())


def _own_words(survey: Survey, name: str, is_strict: bool) -> list[str]:
    """A name itself if comments use it, and otherwise also the words in it that could point to a topic."""
    spelt = fold if name.isascii() else str
    inside = [word for word in survey.words if f" {spelt(word)} " in f" {name} " and survey.counts[word]]
    inside = list({spelt(word): word for word in sorted(inside, key=survey.counts.__getitem__)}.values())
    whole = next((word for word in inside if spelt(word) == name), name)
    if is_strict or survey.comments.uses([whole])[0] > survey.least:
        return [whole]
    telling = [word for word in _longest(inside) if is_telling(word) and word not in listed("measures")]
    # Of several, the rarest is what sets the name apart: beach, in "Beach for children".
    common = [word for word in telling if survey.counts[word] > survey.least]
    return [whole, *sorted(common or telling, key=survey.counts.__getitem__)[:1]]


def _parts(name: str) -> list[str]:
    return list(filter(None, map(reading, _NAME_PARTS.split(_NUMBERING.sub("", name.lower())))))


def _meant(name: str) -> Ranks:
    """The aspects that a name, or else a part of it, stands for."""
    if exact := _called([reading(_NUMBERING.sub("", name.lower()))], _EXACT):
        return exact
    found: Ranks = {}
    vague = {spelling for word in listed("measures") for spelling in (word, fold(word))}
    for part in _parts(name):
        inside = _longest([known for known in _by_name() if f" {known} " in f" {part} "])
        found = (_called([part], _PART) or _called((one for one in inside if one not in vague), _INSIDE)) | found
    return found


def _called(names: Iterable[str], how: int) -> Ranks:
    return {aspect: (how, rank) for name in names for aspect, rank in _by_name().get(name, {}).items()}


def _longest(phrases: Sequence[str]) -> list[str]:
    return [one for one in phrases if not any(one != other and f" {one} " in f" {other} " for other in phrases)]


@cache
def _by_name() -> dict[str, dict[Aspect, int]]:
    """Each name is also known without its accents."""
    found: dict[str, dict[Aspect, int]] = {}
    for aspect in aspects():
        for rank, name in enumerate(aspect.names):
            for spelling in name, fold(name):
                found.setdefault(spelling, {}).setdefault(aspect, rank)
    return found


class Offers:
    """The words that a topic might take: all those of one aspect, or a single one."""

    def __init__(self, survey: Survey) -> None:
        bundles = [aspect.words for aspect in aspects() if survey.size(aspect.sure) > survey.least]
        singles = [(word,) for word in survey.words if survey.counts[word] >= _LEAST_ANSWERS]
        offers = ([word for word in one if word in survey.column and word != survey.whole] for one in bundles + singles)
        self.survey, self.words = survey, list(offers)
        self.chances = np.where(np.arange(len(self.words)) < len(bundles), _CHANCE_OF_ASPECT, _CHANCE_OF_WORD)
        cells = [(survey.column[word], offer) for offer, words in enumerate(self.words) for word in words]
        places = tuple(np.array(cells, int).reshape(-1, 2).T)
        self.table = sparse.csr_array((np.ones(len(cells), np.float32), places), (len(survey.words), len(self.words)))

    def learn(self, topic: Topic, rows: np.ndarray, belongs: np.ndarray) -> Topic:
        """`belongs` says of each of these answered comments whether it has the topic."""
        survey, used = self.survey, self.survey.by_comment[rows]
        holds = (used.multiply(~np.isin(survey.words, topic.struck)) @ self.table).sign().T
        words = [
            one for one in topic.words if one in topic.added or not _misleads(survey.holding(used, [one]), belongs)
        ]
        for _ in range(_MOST_ADDED):
            is_missed = ~survey.holding(used, words)
            brought, right = (
                (holds @ some.astype(np.float32)).astype(int) for some in (is_missed, is_missed & belongs)
            )
            if words or not belongs.all():
                luck = _chance_of(right, brought, ((is_missed & belongs).sum() + 1) / (is_missed.sum() + 2))
            else:  # with no answered comment to tell them from, they are told from the whole collection
                luck = _chance_of(right, len(rows), (survey.by_comment @ self.table).sign().mean(axis=0))
            luck = np.where((right < _LEAST_ANSWERS) | (right < _LEAST_RIGHT * brought), np.inf, luck / self.chances)
            if luck.min(initial=np.inf) > 1:
                break
            words += [one for one in survey.shortlist(self.words[luck.argmin()]) if one not in (*words, *topic.struck)]
        return replace(topic, words=tuple(words))


def _chance_of(successes: np.ndarray, tries: np.ndarray | int, share: np.ndarray | float) -> np.ndarray:
    """The binomial chance of at least so many successes."""
    from scipy.special import bdtrc  # slow to import, and the default run learns nothing

    return bdtrc(successes - 1, tries, share)


def heir(votes: np.ndarray, least: int) -> int | None:
    """The topic that answers agree on, if they do."""
    choices, counts = np.unique(votes, return_counts=True)
    is_agreed = counts.max(initial=0) >= max(least, _MAJORITY * len(votes))
    return int(choices[counts.argmax()]) if is_agreed else None


def _misleads(holds: np.ndarray, belongs: np.ndarray) -> bool:
    return bool((holds & ~belongs).sum() >= _LEAST_ANSWERS and belongs[holds].mean() <= _MOST_RIGHT)


def choose_examples(
    survey: Survey, labels: np.ndarray, answered: np.ndarray, open_rows: np.ndarray, count: int
) -> list[int]:
    """Choose in turn a plain example of the largest topic that has had few answers. `labels` start at 0."""
    sizes, asked = np.bincount(labels), np.bincount(labels[answered], minlength=labels.max() + 1)
    mixed = np.bincount(survey.by_comment.indices, minlength=len(labels))
    waiting = open_rows[np.argsort(np.abs(mixed[open_rows] - _PLAIN), kind="stable")]
    chosen = []
    for _ in range(min(count, len(waiting))):
        at = (sizes / np.maximum(asked, 1) ** _FADING)[labels[waiting]].argmax()
        chosen.append(int(waiting[at]))
        asked[labels[waiting[at]]] += 1
        waiting = np.delete(waiting, at)
    return chosen


def choose_questions(
    survey: Survey, topics: Mapping[int, Topic], answered: np.ndarray, open_rows: np.ndarray, count: int
) -> list[int]:
    """Choose in turn the comment whose words are commonest among those that few answers have had."""
    table = survey.by_comment.tocsr()
    in_topics = np.isin(survey.words, [word for topic in topics.values() for word in topic.words])
    worth = np.sqrt(table.sum(axis=0)) * np.where(in_topics, 1, _UNCOVERED)
    seen, candidates = table[answered].sum(axis=0), table[open_rows]
    ease = ~survey.comments.is_gibberish[open_rows] / np.maximum(survey.comments.lengths[open_rows], _EASY_LENGTH)
    chosen: list[int] = []
    for _ in range(min(count, len(open_rows))):
        gains = ease * (candidates @ (worth / (1 + seen)))
        gains[chosen] = -1
        chosen.append(int(gains.argmax()))
        seen = seen + candidates[chosen[-1:]].sum(axis=0)
    return open_rows[chosen].tolist()
