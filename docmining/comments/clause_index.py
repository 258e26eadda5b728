"""Comments as one run of syllables, cut into clauses, in which any list of words is found at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from docmining.comments.lexicon import by_plain_spelling, dictionary, listed, read_term
from docmining.language.lookups import UNKNOWN, PhraseMatcher, spans
from docmining.language.normalise import fold
from docmining.vectors.corpus import Corpus

_CLAUSE_MARKS = frozenset(".,;!?\n…|•")
_MOSTLY = 0.8  # with this share of the text unaccented, even single syllables get their accents from our lists
_QUOTED_WORDS = 14  # on each side of a topic's word, in a clause that runs on


class Hits(NamedTuple):
    """Where some words stand."""

    at: np.ndarray
    end: np.ndarray
    word: np.ndarray  # its position in the list that was sought

    def select(self, which: np.ndarray) -> "Hits":
        return Hits(self.at[which], self.end[which], self.word[which])

    def joined(self, other: "Hits") -> "Hits":
        return Hits(*map(np.concatenate, zip(self, other, strict=True)))

    def longest(self) -> "Hits":
        """Those that lie in no longer one, in the order of the text. Of two alike, the one that is listed first."""
        hits = self.select(np.lexsort((self.word, -self.end, self.at)))
        return hits.select(hits.end > np.append(0, np.maximum.accumulate(hits.end))[:-1])

    def covered(self, length: int) -> np.ndarray:
        is_covered = np.zeros(length, bool)
        is_covered[spans(self.at, self.end - self.at)] = True
        return is_covered


@dataclass(frozen=True, eq=False)
class Clauses:
    corpus: Corpus
    numbers: dict[str, int]  # of the distinct syllables
    terms: list[str]  # the segmenter's words, with chat spellings written out
    is_compound: np.ndarray  # for each term: whether the dictionary has it, and it has several syllables
    # For each syllable of the text:
    syllables: np.ndarray
    term_of: np.ndarray
    sources: np.ndarray  # its word's place in the corpus
    clause_of: np.ndarray
    row_of: np.ndarray

    @classmethod
    def of(cls, corpus: Corpus) -> "Clauses":
        vocabulary, lengths = corpus.vocabulary, corpus.ends - corpus.starts
        sources = spans(corpus.starts, lengths)
        forms = corpus.words[sources]
        used = np.flatnonzero(np.bincount(forms, minlength=len(vocabulary.forms)))
        spelt = [
            vocabulary.terms[term] if term >= 0 else vocabulary.forms[form].lower()
            for form, term in zip(used.tolist(), vocabulary.term_of[used].tolist(), strict=True)
        ]
        read, term_numbers = [" ".join(read_term(term)) for term in spelt], dict[str, int]()
        term_of, is_mark = np.zeros(len(vocabulary.forms), np.int32), np.zeros(len(vocabulary.forms), bool)
        term_of[used] = [term_numbers.setdefault(term, len(term_numbers)) for term in read]
        is_mark[used] = [
            not term and not _CLAUSE_MARKS.isdisjoint(form) for term, form in zip(read, spelt, strict=True)
        ]

        terms, numbers = list(term_numbers), dict[str, int]()
        parts = np.array([numbers.setdefault(one, len(numbers)) for term in terms for one in term.split()], np.int32)
        sizes, words = np.array([len(term.split()) for term in terms], int), term_of[forms]
        syllables = parts[spans((np.cumsum(sizes) - sizes)[words], sizes[words])]
        rows = np.repeat(np.arange(len(corpus)), lengths)
        word_of = np.repeat(np.arange(len(words)), sizes[words])
        starts = np.diff((np.cumsum(is_mark[forms]) + rows)[word_of], prepend=-1) > 0
        is_accented = np.zeros(len(vocabulary.forms), bool)
        is_accented[used] = [not vocabulary.forms[form].isascii() for form in used.tolist()]
        is_plain = (np.bincount(rows, is_accented[forms], len(corpus)) == 0)[rows[word_of]]
        _add_accents(syllables, numbers, is_plain, np.cumsum(starts))
        is_turn = _match(listed("turns"), numbers, syllables, np.cumsum(starts)).covered(len(starts))
        clause_of = np.cumsum(np.diff(np.cumsum(starts | is_turn)[~is_turn], prepend=0) > 0) - 1
        syllables, word_of = syllables[~is_turn], word_of[~is_turn]
        is_compound = (sizes > 1) & np.array([_is_word(term) for term in terms], bool)
        columns = words[word_of], sources[word_of], clause_of, rows[word_of]
        return cls(corpus, numbers, terms, is_compound, syllables, *(column.astype(np.int32) for column in columns))

    def __len__(self) -> int:
        return int(self.clause_of.max(initial=-1)) + 1

    def find(self, words: Sequence[str], skipping: np.ndarray | None = None) -> Hits:
        """Find words, as `reading` spells them, within clauses. Syllables to skip may stand inside a word."""
        if skipping is None:
            return _match(words, self.numbers, self.syllables, self.clause_of)
        kept = np.flatnonzero(~skipping)
        hits = _match(words, self.numbers, self.syllables[kept], self.clause_of[kept])
        return Hits(kept[hits.at], kept[hits.end - 1] + 1, hits.word)

    def whole(self, hits: Hits, words: Sequence[str], means_the_same: Callable[[str, str], bool]) -> Hits:
        """Drop a syllable inside a compound of another meaning: giá (price) is in giá cả, not in vô giá (priceless)."""
        terms = self.term_of[hits.at]
        inside = np.flatnonzero((hits.end - hits.at == 1) & self.is_compound[terms])
        pairs, same = np.unique(hits.word[inside] * len(self.terms) + terms[inside], return_inverse=True)
        is_kept = np.ones(len(terms), bool)
        asked = (divmod(pair, len(self.terms)) for pair in pairs.tolist())
        is_kept[inside] = np.array([means_the_same(words[word], self.terms[term]) for word, term in asked], bool)[same]
        return hits.select(is_kept)

    def by_comment(self, hits: Hits, words: int) -> sparse.csc_array:
        """Return (comments, words), with 1 where a comment has a word."""
        return _presence(self.row_of[hits.at], hits.word, (len(self.corpus), words))

    def by_clause(self, hits: Hits, words: int) -> sparse.csc_array:
        return _presence(self.clause_of[hits.at], hits.word, (len(self), words))

    def quotes(self, places: np.ndarray) -> list[str]:
        """The clause around each of these syllables, as it was written."""
        clauses, words, forms = self.clause_of[places], self.corpus.words, self.corpus.vocabulary.forms
        starts = self.sources[np.searchsorted(self.clause_of, clauses)]
        ends = self.sources[np.searchsorted(self.clause_of, clauses, "right") - 1] + 1
        firsts = np.maximum(starts, self.sources[places] - _QUOTED_WORDS)
        lasts = np.minimum(ends, self.sources[places] + _QUOTED_WORDS + 1)
        return [
            "…" * (first > start) + "".join([forms[n] for n in words[first:last].tolist()]).strip() + "…" * (last < end)
            for start, first, last, end in np.column_stack([starts, firsts, lasts, ends]).tolist()
        ]


def _add_accents(syllables: np.ndarray, numbers: dict[str, int], is_plain: np.ndarray, clause_of: np.ndarray) -> None:
    """Read our listed words into the comments that were typed without accents, in place.

    Their terms already have the accents that the collection uses most. For a lone syllable that is the better guess,
    unless the collection has few accents to go by.
    """
    if not len(places := np.flatnonzero(is_plain)):
        return
    plain_numbers: dict[str, int] = {}
    folded = np.array([plain_numbers.setdefault(fold(one), len(plain_numbers)) for one in numbers])
    known = {plain: word for plain, word in by_plain_spelling().items() if " " in word or is_plain.mean() > _MOSTLY}
    hits = _match(list(known), plain_numbers, folded[syllables[places]], clause_of[places]).longest()
    parts = np.array([numbers.setdefault(one, len(numbers)) for word in known.values() for one in word.split()])
    sizes = np.array([word.count(" ") + 1 for word in known])
    meant = parts[spans((np.cumsum(sizes) - sizes)[hits.word], sizes[hits.word])]
    syllables[places[spans(hits.at, sizes[hits.word])]] = meant


def _is_word(term: str) -> bool:
    """No word ends in a negation: in a comment, phòng không is "the room is not", and never "air defence"."""
    return term in dictionary() and term.rpartition(" ")[2] not in listed("negation")


def _match(words: Sequence[str], numbers: dict[str, int], syllables: np.ndarray, clause_of: np.ndarray) -> Hits:
    units = np.array([numbers.get(one, UNKNOWN) for word in words for one in word.split(" ")], np.intp)
    matcher = PhraseMatcher(units, np.array([word.count(" ") + 1 for word in words], np.intp), len(numbers))
    found = Hits(*np.zeros((3, 0), np.intp))
    for size, at, word in matcher.matches(syllables, np.flatnonzero(np.diff(clause_of, append=-1)) + 1):
        found = found.joined(Hits(at, at + size, word))
    return found


def _presence(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csc_array:
    return sparse.csc_array((np.ones(len(rows), np.float32), (rows, columns)), shape).sign()
