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
from docmining.values.results import GIBBERISH, TONES, Topic
from docmining.vectors.corpus import Corpus

# Texts are opinions if they have this many judging words, negations and words of degree per syllable. News, laws and
# names of products have under 0.065, and comments about 0.14.
_LEAST_JUDGING = 0.095
_REST_WEIGHT = 0.2  # of the whole comment's tone, for a topic that is named and not judged
_LEAST_TONE = 0.35  # a weaker score is neither praise nor blame; the weakest listed word passes it
_LEAST_KNOWN = 0.5  # a comment is gibberish unless more than this share of its letters are in real syllables
_LEAST_USERS = 3  # comments that use a spelling which no list has, before it counts as a word


class Raised(NamedTuple):
    """Each pair of a comment and a topic that it raises, by comment and then by topic."""

    rows: np.ndarray
    topics: np.ndarray
    at: np.ndarray  # the syllable whose clause shows its tone best
    tones: np.ndarray  # 1 for praise, -1 for blame, or 0
    weights: np.ndarray  # how much of the comment is about it

    def main(self, count: int) -> np.ndarray:
        """The weightiest topic of each of so many comments, or -1."""
        order, labels = np.lexsort((self.at, -self.weights, self.rows)), np.full(count, -1)
        first = order[np.diff(self.rows[order], prepend=-1) > 0]
        labels[self.rows[first]] = self.topics[first]
        return labels


class Comments:
    def __init__(self, corpus: Corpus) -> None:
        self.clauses, self.count = Clauses.of(corpus), len(corpus)
        self.opinions = tones.find_opinions(self.clauses)
        self._uses: dict[str, int] = {}
        self._latest: tuple[tuple[tuple[str, ...], ...], Raised] | None = None

    def are_opinions(self) -> bool:
        spoken = [*listed("degree"), *listed("negation")]
        hits = self.clauses.whole(self.clauses.find(spoken), spoken, lambda word, compound: False)
        return len(self.opinions.at) + len(hits.at) >= _LEAST_JUDGING * len(self.clauses.syllables)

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
        totals = np.where(totals == 0, _REST_WEIGHT * self._scores[rows], totals)
        signs = _signs(totals + self.stars[rows])
        order = np.lexsort((-scores[use] * signs[pair_of], pair_of))
        best = use[order[np.searchsorted(pair_of[order], np.arange(len(pairs)))]]
        return Raised(rows, labels, hits.at[best], signs, np.bincount(pair_of, weights[use], len(pairs)))

    def main_topics(self, topics: Sequence[Topic]) -> np.ndarray:
        """Each comment's place among these: by its words, or else by its tone, or -1."""
        takers = {kind: label for label, topic in enumerate(topics) for kind in topic.takes}
        labels = np.array([takers.get(tone, -1) for tone in TONES])[self.verdicts]
        labels[self.is_gibberish] = takers.get(GIBBERISH, -1)
        main = self.raised(tuple(topic.words for topic in topics)).main(self.count)
        return np.where(main >= 0, main, labels)

    @cached_property
    def verdicts(self) -> np.ndarray:
        """The tone of each comment as a whole."""
        both = _signs(self._scores + self.stars)
        return np.where(both, both, np.sign(np.where(self._scores, self._scores, self.stars))).astype(int)

    @cached_property
    def lengths(self) -> np.ndarray:
        """In syllables."""
        return np.bincount(self.clauses.row_of, minlength=self.count)

    @cached_property
    def stars(self) -> np.ndarray:
        return tones.read_stars(self.clauses.corpus.entries, self._scores)

    @cached_property
    def is_gibberish(self) -> np.ndarray:
        """Whether a comment is random keys, or padding typed to earn a shop's reward coins, and judges nothing."""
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
        """Whether each clause says that it was written only to earn a shop's reward coins."""
        found = self.clauses.clause_of[self.clauses.find(listed("coins")).at]
        return np.bincount(found, minlength=len(self.clauses)) > 0


def _signs(scores: np.ndarray) -> np.ndarray:
    return np.where(np.abs(scores) >= _LEAST_TONE, np.sign(scores), 0).astype(int)


def _means_the_same(word: str, compound: str) -> bool:
    return not aspects_by_word().get(word, set()).isdisjoint(aspects_by_word().get(compound, ()))


@cache
def _plain_syllables() -> frozenset[str]:
    return frozenset(fold(" ".join(known_syllables())).split()) | word_set("stopwords-en")
