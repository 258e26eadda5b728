"""A collection of comments, ready to say which of them raise any topic and in what tone."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from docmining.comments import tones
from docmining.comments.clause_index import Clauses, Hits
from docmining.comments.lexicon import aspects_by_word, known_syllables, listed
from docmining.language.normalise import fold
from docmining.language.wordlists import word_set
from docmining.vectors.corpus import Corpus

# Comments judge all the time, where news, laws and names of products seldom do.
_LEAST_JUDGING, _LEAST_OPINIONS = 0.5, 0.045  # the share of the texts that judge, and opinions for each syllable
_STARS_WEIGHT = 1.2  # one star makes a complaint of faint praise, and five stars cancel a hint but not a word of blame
_REST_WEIGHT = 0.3  # of the whole comment's tone, for a topic that is named and not judged
_LEAST_TONE = 0.35
_LEAST_KNOWN = 0.5  # of a comment's letters, in syllables that exist
_LEAST_USERS = 3  # comments that use a spelling which no list has, before it counts as a word


class Raised(NamedTuple):
    """Each pair of a comment and a topic that it raises, by comment and then by topic."""

    rows: np.ndarray
    topics: np.ndarray
    at: np.ndarray  # the syllable whose clause shows its tone best
    tones: np.ndarray  # 1 for praise, -1 for blame, or 0
    weights: np.ndarray  # how much of the comment is about it


class Comments:
    def __init__(self, corpus: Corpus) -> None:
        self.clauses, self.count = Clauses.of(corpus), len(corpus)
        self.opinions = tones.find_opinions(self.clauses)
        self._uses: dict[str, int] = {}
        self._latest: tuple[tuple[tuple[str, ...], ...], Raised] | None = None

    def are_opinions(self) -> bool:
        rows = self.clauses.row_of[self.opinions.at]
        is_dense = len(rows) >= _LEAST_OPINIONS * len(self.clauses.syllables)
        return is_dense and len(np.unique(rows)) >= _LEAST_JUDGING * self.count

    def find(self, words: Sequence[str]) -> Hits:
        """Find topics' words, which must all differ, wherever they are no part of a longer one or of an idiom."""
        sought = list(dict.fromkeys([*words, *listed("idioms")]))
        hits = self.clauses.whole(self.clauses.find(sought), sought, _means_the_same).longest()
        return hits.select((hits.word < len(words)) & ~self._is_for_coins[self.clauses.clause_of[hits.at]])

    def uses(self, words: Sequence[str]) -> np.ndarray:
        """How many comments have each word, alone or in a longer one."""
        if new := sorted(set(words) - self._uses.keys()):
            hits = self.clauses.whole(self.clauses.find(new), new, _means_the_same)
            self._uses |= zip(new, np.diff(self.clauses.by_comment(hits, len(new)).indptr).tolist(), strict=True)
        return np.array([self._uses[word] for word in words], int)

    def raised(self, topics: tuple[tuple[str, ...], ...]) -> Raised:
        """Most edits leave the words as they were, so the latest answer is kept."""
        if (latest := self._latest) is None or latest[0] != topics:
            latest = self._latest = topics, self._raised(topics)
        return latest[1]

    def _raised(self, topics: Sequence[Sequence[str]]) -> Raised:
        words = sorted({word for topic in topics for word in topic})
        hits, clauses = self.find(words), self.clauses
        scores, rows = tones.judge(clauses, self.opinions, hits), clauses.row_of[hits.at]
        # The word that opens a clause is usually its subject, and the first clause is usually the point.
        weights = 1 + (np.diff(clauses.clause_of[hits.at], prepend=-1) > 0) + (np.diff(rows, prepend=-1) > 0) / 2
        holds = np.array([np.isin(words, list(topic)) for topic in topics], bool).reshape(len(topics), len(words))
        use, topic = np.nonzero(holds.T[hits.word])
        pairs, pair_of = np.unique(rows[use].astype(int) * len(topics) + topic, return_inverse=True)
        rows, labels = np.divmod(pairs, max(len(topics), 1))
        totals = np.bincount(pair_of, scores[use], len(pairs))
        totals = np.where(totals == 0, _REST_WEIGHT * np.clip(self._scores[rows], -2, 2), totals)
        signs = _signs(totals + _STARS_WEIGHT * self.stars[rows])
        order = np.lexsort((-scores[use] * signs[pair_of], pair_of))
        best = use[order[np.searchsorted(pair_of[order], np.arange(len(pairs)))]]
        return Raised(rows, labels, hits.at[best], signs, np.bincount(pair_of, weights[use], len(pairs)))

    @cached_property
    def verdicts(self) -> np.ndarray:
        """The tone of each comment as a whole."""
        return _signs(self._scores + _STARS_WEIGHT * self.stars)

    @cached_property
    def stars(self) -> np.ndarray:
        return tones.read_stars(self.clauses.corpus.entries, self._scores)

    @cached_property
    def is_gibberish(self) -> np.ndarray:
        """Whether a comment is keys struck at random or text to earn coins with, and judges nothing."""
        clauses, spellings = self.clauses, list(self.clauses.numbers)
        places = np.arange(len(clauses.syllables))
        users = np.diff(clauses.by_comment(Hits(places, places, clauses.syllables), len(spellings)).indptr)
        is_known = np.array([fold(one) in _plain_syllables() for one in spellings], bool) | (users >= _LEAST_USERS)
        letters = np.array([len(one) * one.isalnum() for one in spellings], int)
        known, written = (
            np.bincount(clauses.row_of, counted[clauses.syllables], self.count)
            for counted in (letters * (is_known & (letters > 1)), letters)
        )
        is_for_coins = np.bincount(clauses.row_of, self._is_for_coins[clauses.clause_of], self.count) > 0
        judging = self.opinions.at[~self.opinions.is_hint]
        judges = np.bincount(clauses.row_of[judging], ~self._is_for_coins[clauses.clause_of[judging]], self.count) > 0
        return ~judges & (is_for_coins | (known <= _LEAST_KNOWN * written))

    @cached_property
    def _scores(self) -> np.ndarray:
        return np.bincount(self.clauses.row_of[self.opinions.at], self.opinions.weights, self.count)

    @cached_property
    def _is_for_coins(self) -> np.ndarray:
        """For each clause."""
        found = self.clauses.clause_of[self.clauses.find(listed("coins")).at]
        return np.bincount(found, minlength=len(self.clauses)) > 0


def _signs(scores: np.ndarray) -> np.ndarray:
    return np.where(np.abs(scores) >= _LEAST_TONE, np.sign(scores), 0).astype(int)


def _means_the_same(word: str, compound: str) -> bool:
    """Where the lists do not say, a compound is usually a kind of its first syllable."""
    known = aspects_by_word()
    return not known[word].isdisjoint(known.get(compound, ())) if word in known else compound.startswith(f"{word} ")


@cache
def _plain_syllables() -> frozenset[str]:
    return frozenset(fold(" ".join(known_syllables())).split()) | word_set("stopwords-en")
