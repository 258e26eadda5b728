"""The words of a collection of comments that could stand for a topic, and how each of them is used."""

from collections.abc import Collection, Iterable
from functools import cache, cached_property

import numpy as np
from scipy import sparse

from docmining.comments.clause_index import Hits
from docmining.comments.lexicon import aspects, aspects_by_word, dictionary, listed, reading
from docmining.comments.matcher import Comments
from docmining.language.casing import is_syllable
from docmining.language.normalise import fold
from docmining.language.pyvi_model import parts_of_speech
from docmining.language.wordlists import word_set
from docmining.vectors.arrays import unit_rows

MOST_WORDS = 30  # that we propose for a topic
LEAST_COMMENTS, _LEAST_SHARE = 2, 0.005  # that make a topic
_CANDIDATES = 400  # of the commonest words that no list has
_CONTEXTS = 600  # two words are compared by how often they share a clause with this many commonest words
_BOUND = 0.5  # two syllables are one word, as vân tay (fingerprint) is, if this share of one's uses are in the pair
_JUDGED_WITHIN = 2  # an opinion within this many syllables after a word is about that word
_OFTEN, _PASTED = 50, 0.9  # a word that nearly always goes on in one way comes from a sentence that people paste
_FIELD_SHARE = 0.12  # a collection is in a field, such as hotels, if this share of it raises that field's aspects
_WHOLE_SHARE = 0.15  # a thing such as an app is what all the comments are about if this share of them name it
_WHOLE_COMPANY = 0.3  # and if this share of those also raise an aspect
_VARIANT = 3  # a phrase is not listed beside a word of it that is this many times as common


class Survey:
    def __init__(self, comments: Comments, stop_words: Collection[str]) -> None:
        self.comments, self.least = comments, _LEAST_SHARE * comments.count
        words = dict.fromkeys([*aspects_by_word(), *self._unlisted_words()])
        self.words = sorted(words.keys() - set(map(reading, stop_words)))
        self.column = {word: column for column, word in enumerate(self.words)}
        comments.uses(self.words)  # in one pass, where each topic would need its own
        self._hits = comments.find(self.words)
        self.by_comment = comments.clauses.by_comment(self._hits, len(self.words))
        self.by_clause = comments.clauses.by_clause(self._hits, len(self.words))
        self.counts = dict(zip(self.words, np.diff(self.by_comment.indptr).tolist(), strict=True))

    def holding(self, table: sparse.csc_array, words: Iterable[str]) -> np.ndarray:
        """Whether each comment, or each clause, has one of these words."""
        holds = np.zeros(table.shape[0], bool)
        for column in (self.column[word] for word in words if word in self.column):
            holds[table.indices[table.indptr[column] : table.indptr[column + 1]]] = True
        return holds

    def size(self, words: Iterable[str]) -> int:
        return int(self.holding(self.by_comment, words).sum())

    def company(self, words: Iterable[str]) -> np.ndarray:
        """For each word, the share of its clauses that have one of these."""
        together = self.by_clause.T @ self.holding(self.by_clause, words).astype(np.float32)
        return together / np.maximum(np.diff(self.by_clause.indptr), 1)

    def likeness(self, words: Iterable[str]) -> np.ndarray:
        """For each word, how far people say the same things of it as of these, from 0 to 1."""
        columns = [self.column[word] for word in words if word in self.column]
        weights = np.sqrt(np.diff(self.by_clause.indptr)[columns])
        return self._contexts @ unit_rows((weights @ self._contexts[columns])[None])[0]

    def with_accents(self, word: str) -> str:
        """A word that was typed without accents stands for the commonest one that is spelt so."""
        alike = [word, *(other for other in self.words if fold(other) == word)] if word.isascii() else [word]
        return alike[int(self.comments.uses(alike).argmax())]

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

    @cached_property
    def subjecthood(self) -> np.ndarray:
        """For each word, from 0 to 1: how often it opens a clause, and how often a judgement follows it."""
        clauses, hits, opinions = self.comments.clauses, self._hits, self.comments.opinions
        clause_of = np.append(clauses.clause_of, -1)
        judging = np.union1d(opinions.at, clauses.find(listed("degree")).at)
        following = np.append(judging, -1)[np.searchsorted(judging, hits.end)]
        is_judged = (clause_of[following] == clause_of[hits.at]) & (following - hits.end <= _JUDGED_WITHIN)
        marks = is_judged.astype(int) + (clause_of[hits.at - 1] != clause_of[hits.at])
        uses = np.bincount(hits.word, minlength=len(self.words))
        is_pasted = (uses >= _OFTEN) & (self._commonest_sequel() >= _PASTED * uses)
        return np.bincount(hits.word, marks, len(self.words)) / np.maximum(2 * uses, 1) * ~is_pasted

    @cached_property
    def fields(self) -> set[str]:
        """The fields of aspects.txt that these comments belong to. The first field there applies to all comments."""
        sure: dict[str, list[str]] = {}
        for aspect in aspects():
            sure.setdefault(aspect.field, []).extend(aspect.sure)
        common = {field for field, words in sure.items() if self.size(words) >= _FIELD_SHARE * self.comments.count}
        return {aspects()[0].field, *common}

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

    def _commonest_sequel(self) -> np.ndarray:
        """How often each word goes on in the same way."""
        clauses, hits = self.comments.clauses, self._hits
        goes_on = np.append(clauses.clause_of, -1)[hits.end] == clauses.clause_of[hits.at]
        sequels = np.column_stack([hits.word[goes_on], clauses.syllables[hits.end[goes_on]]]).T
        shape = len(self.words), len(clauses.numbers)
        return sparse.csr_array((np.ones(sequels.shape[1]), tuple(sequels)), shape).max(axis=1).toarray().ravel()

    @cached_property
    def _contexts(self) -> np.ndarray:
        """Each word's positive pointwise mutual information with the commonest words, less what chance would give."""
        clauses = self.comments.clauses
        ranks = np.argsort(np.lexsort((np.array(clauses.terms), -self._term_uses)))
        at = np.flatnonzero(ranks[clauses.term_of] < _CONTEXTS)
        counts = (self.by_clause.T @ clauses.by_clause(Hits(at, at, ranks[clauses.term_of[at]]), _CONTEXTS)).toarray()
        for term in np.flatnonzero(ranks < _CONTEXTS).tolist():  # a word is no company to itself
            if clauses.terms[term] in self.column:
                counts[self.column[clauses.terms[term]], ranks[term]] = 0
        expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / max(counts.sum(), 1)
        return unit_rows(np.maximum(np.log((counts + 1) / (expected + np.sqrt(expected) + 1)), 0))

    @cached_property
    def _term_uses(self) -> np.ndarray:
        """In syllables."""
        return np.bincount(self.comments.clauses.term_of, minlength=len(self.comments.clauses.terms))

    def _unlisted_words(self) -> list[str]:
        clauses, spellings = self.comments.clauses, list(self.comments.clauses.numbers)
        uses = self._term_uses.tolist()
        counts = {term: count // (term.count(" ") + 1) for term, count in zip(clauses.terms, uses, strict=True)}
        # The segmenter knows few of the words of a trade, and joins others at random.
        counts = {term: count for term, count in counts.items() if " " not in term or _is_known(term)}
        syllables, width = clauses.syllables.astype(int), len(spellings)
        is_loose = ~clauses.is_compound[clauses.term_of]
        codes = (syllables[:-1] * width + syllables[1:])[
            (np.diff(clauses.clause_of) == 0) & is_loose[:-1] & is_loose[1:]
        ]
        pairs, together = np.unique(codes, return_counts=True)
        alone = np.bincount(syllables, minlength=width)
        is_bound = (together > LEAST_COMMENTS) & (together >= _BOUND * np.minimum(*alone[[*np.divmod(pairs, width)]]))
        sure = {word for aspect in aspects() for word in aspect.sure}
        for pair, count in zip(pairs[is_bound].tolist(), together[is_bound].tolist(), strict=True):
            parts = [spellings[number] for number in divmod(pair, width)]
            if _no_topics().isdisjoint(parts) and sure.isdisjoint(parts):
                counts[" ".join(parts)] = count
        common = sorted((-count, term) for term, count in counts.items() if count > LEAST_COMMENTS)
        return [term for _, term in common if is_telling(term) and term not in aspects_by_word()][:_CANDIDATES]


def is_telling(word: str) -> bool:
    """Whether a word could point to one topic."""
    is_content = parts_of_speech().get(word, "N") in ("N", "V", "A")
    return is_content and len(word) > 2 and word.replace(" ", "").isalpha() and word not in _no_topics()


def may_name(word: str) -> bool:
    """Whether a word could also be a topic's title."""
    is_noun = parts_of_speech().get(word, "N") in (("N", "V") if " " in word else ("N",))
    is_whole = all(part.isascii() or is_syllable(part) for part in word.split())  # not two that were typed as one
    return is_noun and is_whole and is_telling(word) and word not in listed("measures")


def _is_known(word: str) -> bool:
    return word in dictionary() or word in parts_of_speech()


@cache
def _no_topics() -> set[str]:
    sections = "wholes", "fillers", "praise", "blame", "misfortune", "wish", "negation", "neutral", "degree", "idioms"
    verdicts = {word for aspect in aspects() if not aspect.sure for word in aspect.words}
    return (
        verdicts
        | word_set("stopwords-vi")
        | word_set("stopwords-en")
        | {word for name in sections for word in listed(name)}
    )
