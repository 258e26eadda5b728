"""Finding the topics of comments: the everyday aspects that they raise, and then the subjects that no list knows."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cache, cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy import sparse

from docmining.comments.lexicon import Aspect, aspects, aspects_by_word, dictionary, listed, reading
from docmining.comments.matcher import Comments
from docmining.language.normalise import fold
from docmining.language.pyvi_model import parts_of_speech
from docmining.language.readings import plain_syllables
from docmining.language.wordlists import word_set

MOST_WORDS = 30  # that we propose for a topic
_LEAST_COMMENTS, _LEAST_SHARE = 2, 0.005  # that raise an everyday aspect
_LEAST_NEW_COMMENTS, _LEAST_NEW_SHARE = 4, 0.015  # that raise a subject which no list vouches for
_MOST_LIKELY = 4  # times as common as an aspect's sure words; a word that is commoner still means something else
_WHOLE_SHARE = 0.15  # of the comments name the thing that all of them are about
_WHOLE_COMPANY = 0.3  # of which so many go on to an aspect of it
_ONE_TOPIC = 0.33  # of the clauses of an aspect also hold a larger one of its kind, as with food and a canteen
_VARIANT = 3  # a phrase is not listed beside a word of it that is this many times as common
_COMPANION = 0.6  # of a word's clauses must be about a topic for it to be a word of that topic
_ACQUAINTANCE, _MOST_OFFERS = 0.35, 8  # the same share for a word that is only offered to the user
_LEAST_LEADING = 0.3  # of a subject's uses open a clause or are judged at once
_CANDIDATES = 300  # of the commonest words
_NAME_PARTS = re.compile(r"[,;/&+()]| - | và | and ")


class Found(NamedTuple):
    title: str
    words: tuple[str, ...]  # the commonest first
    size: int  # in comments


class Survey:
    """Which comments and clauses use each word that could stand for a topic."""

    def __init__(self, comments: Comments, stop_words: Collection[str]) -> None:
        self.comments, self.stop_words = comments, frozenset(map(reading, stop_words))
        self.least = max(_LEAST_COMMENTS, _LEAST_SHARE * comments.count)
        known = [word for word in aspects_by_word() if word not in self.stop_words]
        comments.uses(known)  # in one pass, where each topic would need its own
        self.words = [*known, *sorted(set(self._nouns()) - set(known))]
        self.column = {word: column for column, word in enumerate(self.words)}
        self.hits = comments.find(self.words)
        self.by_comment = comments.clauses.by_comment(self.hits, len(self.words))
        self.by_clause = comments.clauses.by_clause(self.hits, len(self.words))
        self.counts = dict(zip(self.words, np.diff(self.by_comment.indptr).tolist(), strict=True))

    def topics(self, taken: Collection[str], is_eager: bool = False) -> list[Found]:
        """The topics besides those that have taken some words, the largest first. An eager search takes tiny ones."""
        found = self._joined(self._everyday(taken, _LEAST_COMMENTS if is_eager else self.least))
        topics = [Found(aspect.title, self.shortlist(words), self.size(words)) for aspect, words in found.items()]
        least = max(_LEAST_NEW_COMMENTS, 0 if is_eager else _LEAST_NEW_SHARE * self.comments.count)
        topics += self._unlisted({*taken, *(word for words in found.values() for word in words)}, least)
        return sorted(topics, key=lambda topic: (-topic.size, topic.title))

    def words_for(self, names: Sequence[str], is_strict: bool = False) -> list[tuple[str, ...]]:
        """Propose words for some names. An aspect goes to the closest name; if strict, only to its very own."""
        claims = sorted(
            (rank, n, aspect.title) for n, name in enumerate(names) for aspect, rank in _meant(name).items()
        )
        owners = {title: n for (distance, _), n, title in reversed(claims) if not (is_strict and distance)}
        raised = self._everyday((), self.least, [aspect for aspect in aspects() if aspect.title in owners])
        proposals = []
        for n, name in enumerate(names):
            words = [word for aspect, found in raised.items() if owners.get(aspect.title) == n for word in found]
            own = [self._as_written(part) for part in _parts(name) if not _meant(part)]
            own = [word for part in own for word in self._telling(part)]
            proposals.append(self.shortlist([*words, *own, *self._companions(own)]))
        return proposals

    def shortlist(self, words: Iterable[str]) -> tuple[str, ...]:
        """The words that comments use, the commonest first, without the rare phrases that hold another of them."""
        words = sorted(set(words))
        uses = {word: count for word, count in zip(words, self.comments.uses(words).tolist(), strict=True) if count}
        kept = [
            word
            for word, count in uses.items()
            if not any(f" {part} " in f" {word} " and uses[part] > _VARIANT * count for part in uses)
        ]
        return tuple(sorted(kept, key=lambda word: -uses[word])[:MOST_WORDS])

    def offers(self, words: Sequence[str], taken: Collection[str]) -> list[str]:
        """Other words that a topic might take: those of its aspects, and the nouns that keep its company."""
        aspect_words = {other for word in words[:1] for one in aspects_by_word().get(word, ()) for other in one.words}
        has_topic = self.holding(self.by_comment, words)
        gains = self.by_comment.T @ (~has_topic).astype(np.float32)
        offers = {*aspect_words, *self._companions(words, _ACQUAINTANCE)} & self.column.keys() - {*taken, self.whole}
        offers = {word for word in offers if gains[self.column[word]] >= _LEAST_COMMENTS}
        return sorted(offers, key=lambda word: (-gains[self.column[word]], word))[:_MOST_OFFERS]

    def divide(self, words: Sequence[str], count: int) -> list[Found]:
        """Share out a topic's words among its commonest ones that keep apart. Nothing if there are too few of those."""
        table = self.comments.clauses.by_comment(self.comments.find(words), len(words))
        together = (table.T @ table).toarray()
        uses, heads = together.diagonal(), list[int]()
        kin = np.array([[_are_kin(one, other) for other in words] for one in words], bool)
        closeness = together / np.maximum(uses, 1) + kin.reshape(together.shape)
        while len(heads) < count:
            gains = uses * (2 - closeness[heads].max(axis=0, initial=0)) ** 2
            if gains.max(initial=0) < self.least:
                return []
            heads.append(int(gains.argmax()))
        owners = closeness[heads].argmax(axis=0)
        owners[heads] = range(count)
        parts = [tuple(compress(words, owners == part)) for part in range(count)]
        return [Found(_title(words[head], words), part, uses[head]) for head, part in zip(heads, parts, strict=True)]

    @property
    def title(self) -> str:
        return f"Ý kiến về {self.whole}" if self.whole and self.whole not in listed("fillers") else "Ý kiến phản hồi"

    def size(self, words: Iterable[str]) -> int:
        return int(self.holding(self.by_comment, words).sum())

    def holding(self, table: sparse.csc_array, words: Iterable[str]) -> np.ndarray:
        """Whether each comment, or each clause, has one of these words."""
        holds = np.zeros(table.shape[0], bool)
        for column in (self.column[word] for word in words if word in self.column):
            holds[table.indices[table.indptr[column] : table.indptr[column + 1]]] = True
        return holds

    @cached_property
    def whole(self) -> str | None:
        """What all the comments are about, such as an app or a hotel. It is no topic among the others."""
        wholes = listed("wholes")
        uses = self.comments.uses(wholes)
        word = wholes[uses.argmax()]
        others = {one for aspect in aspects() if word not in aspect.names for one in aspect.sure}
        naming = self.holding(self.by_comment, [word])
        has_aspects = (naming & self.holding(self.by_comment, others)).sum() >= _WHOLE_COMPANY * naming.sum()
        return word if uses.max() >= _WHOLE_SHARE * self.comments.count and has_aspects else None

    def _everyday(
        self, taken: Collection[str], least: float, named: Collection[Aspect] = ()
    ) -> dict[Aspect, list[str]]:
        def free(words: Iterable[str]) -> list[str]:
            return [word for word in words if self.counts.get(word) and word not in taken and word != self.whole]

        sizes = {aspect: self.size(free(aspect.sure)) for aspect in aspects() if self.whole not in aspect.sure}
        found = {aspect: free(aspect.sure) for aspect, size in sizes.items() if size >= least or aspect in named}
        sure = {word for words in found.values() for word in words}
        company = {
            aspect: self.by_clause.T @ self.holding(self.by_clause, words).astype(np.float32)
            for aspect, words in found.items()
        }
        for word in sorted({word for aspect in found for word in free(aspect.likely)} - sure):
            rivals = [aspect for aspect in found if word in aspect.likely]
            best = max(rivals, key=lambda aspect: (company[aspect][self.column[word]], sizes[aspect]))
            if best in named or self.counts[word] <= _MOST_LIKELY * sizes[best]:
                found[best].append(word)
        return found

    def _joined(self, found: dict[Aspect, list[str]]) -> dict[Aspect, list[str]]:
        """Join the aspects that share a name, where these comments speak of them in one breath."""
        joined: dict[Aspect, list[str]] = {}
        for aspect in sorted(found, key=lambda aspect: -self.size(aspect.sure)):
            own = self.holding(self.by_clause, found[aspect])
            kin = (other for other in joined if not set(other.names).isdisjoint(aspect.names))
            same = (one for one in kin if self.holding(self.by_clause, joined[one])[own].mean() >= _ONE_TOPIC)
            joined.setdefault(next(same, aspect), []).extend(found[aspect])
        return joined

    def _unlisted(self, taken: set[str], least: float) -> list[Found]:
        """Take in turn the noun that is the subject of most clauses which no topic covers yet."""
        is_open = ~self.holding(self.by_clause, taken)
        is_subject, topics = self._is_subject.copy(), list[Found]()
        is_subject[[self.column[word] for word in taken if word in self.column]] = False
        uses = np.diff(self.by_clause.indptr)
        while True:
            gains = self.by_clause.T @ is_open.astype(np.float32)
            gains *= is_subject & (gains >= (1 - _COMPANION) * uses)
            if gains.max(initial=0) < least:
                return topics
            head = self.words[gains.argmax()]
            words = [head, *(word for word in self._companions([head]) if word not in taken)]
            topics.append(Found(_title(head), self.shortlist(words), self.size(words)))
            is_open &= ~self.holding(self.by_clause, words)
            taken = taken | set(words)

    def _companions(self, words: Collection[str], share: float = _COMPANION) -> list[str]:
        """The nouns that are seldom used without these words."""
        together = self.by_clause.T @ self.holding(self.by_clause, words).astype(np.float32)
        is_close = together >= np.maximum(share * np.diff(self.by_clause.indptr), _LEAST_NEW_COMMENTS)
        return [word for column in np.flatnonzero(is_close) if _may_name(word := self.words[column])]

    @cached_property
    def _is_subject(self) -> np.ndarray:
        clauses, hits = self.comments.clauses, self.hits
        opens = np.append(-1, clauses.clause_of)[hits.at] != clauses.clause_of[hits.at]
        leading = np.bincount(hits.word, opens, len(self.words))
        is_leading = leading >= _LEAST_LEADING * np.bincount(hits.word, minlength=len(self.words))
        return is_leading & np.array([_may_name(word) for word in self.words])

    def _nouns(self) -> list[str]:
        clauses = self.comments.clauses
        uses = np.bincount(clauses.term_of, minlength=len(clauses.terms)).tolist()
        common = sorted((-count, term) for count, term in zip(uses, clauses.terms, strict=True) if count > 2)
        return [term for _, term in common if _may_name(term) and term not in self.stop_words][:_CANDIDATES]

    def _as_written(self, name: str) -> str:
        """A name that was typed without accents stands for the commonest word that is spelt so."""
        alike = [word for word in self.words if fold(word) == name] if name.isascii() else []
        return max(alike, key=self.counts.__getitem__, default=name)

    def _telling(self, name: str) -> list[str]:
        """A name itself if comments use it, and otherwise the words in it that could name a topic."""
        if self.comments.uses([name])[0] >= self.least:
            return [name]
        inside = [word for word in self.words if f" {word} " in f" {name} " and _may_name(word)]
        return [name, *(word for word in inside if not any(word != other and word in other for other in inside))]


def is_general(name: str) -> bool:
    """Whether a name asks for verdicts on the whole, as "Đánh giá chung" does."""
    return any(not aspect.sure and not distance for aspect, (distance, _) in _meant(name).items())


def _title(word: str, among: Sequence[str] = ()) -> str:
    """After its aspect, if it is the commonest of these words to have that."""
    for aspect in aspects():
        if word in aspect.sure and next((one for one in among if one in aspect.words), None) == word:
            return aspect.title
    return word[0].upper() + word[1:]


def _are_kin(one: str, other: str) -> bool:
    return not aspects_by_word().get(one, set()).isdisjoint(aspects_by_word().get(other, ())) or one == other


def _parts(name: str) -> list[str]:
    """Without any number before it."""
    parts = (reading(part).lstrip("0123456789 ") for part in _NAME_PARTS.split(name.lower()))
    return list(filter(None, parts))


def _meant(name: str) -> dict[Aspect, tuple[int, int]]:
    """The aspects that a name, or else a part of it, stands for. The lower an aspect's rank, the closer it is."""

    def called(phrases: Iterable[str], distance: int) -> dict[Aspect, tuple[int, int]]:
        return {
            aspect: (distance, rank)
            for phrase in phrases
            for aspect in aspects()
            for rank, known in reversed(list(enumerate(aspect.names)))
            if phrase in (known, fold(known))
        }

    if exact := called([reading(name).lstrip("0123456789 ")], 0):
        return exact
    found: dict[Aspect, tuple[int, int]] = {}
    for part in _parts(name):
        names = {one for aspect in aspects() for known in aspect.names for one in (known, fold(known))}
        inside = [known for known in names if f" {known} " in f" {part} "]
        inside = [known for known in inside if not any(known != other and known in other for other in inside)]
        vague = {one for word in listed("measures") for one in (word, fold(word))}
        found |= called([part], 1) or called(set(inside) - vague, 2)
    return found


def _may_name(word: str) -> bool:
    """Whether a word could be what a clause is about."""
    if word in parts_of_speech():
        is_noun = parts_of_speech()[word] in (("N", "V") if " " in word else ("N",))
    elif " " in word:  # the segmenter also joins words at random
        is_noun = word in dictionary() or _no_subjects().isdisjoint(word.split())
    else:  # a foreign word or an abbreviation
        is_noun = fold(word) not in plain_syllables()
    return is_noun and len(word) > 2 and word.replace(" ", "").isalpha() and word not in _no_subjects()


@cache
def _no_subjects() -> frozenset[str]:
    sections = "wholes", "fillers", "measures", "praise", "blame", "wish", "negation", "neutral", "degree", "turns"
    common = word_set("stopwords-vi") | word_set("stopwords-en") | word_set("weak-title-words")
    return common | {word for section in sections for word in listed(section)}
