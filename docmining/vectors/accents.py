"""Documents without accents: Vietnamese ones get their accented terms, and English ones lose their stop words.

Left alone, each kind would form a group of its own, whatever its subjects.
"""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, compress
from typing import NamedTuple

import numpy as np

from docmining.language.matching import PhraseMatcher
from docmining.language.normalise import fold, move_tones
from docmining.language.pyvi_model import word_list
from docmining.language.tables import KeyNumbers, scramble, spans
from docmining.language.thesaurus import thesaurus
from docmining.language.wordlists import word_set
from docmining.vectors.arrays import sample
from docmining.vectors.corpus import Corpus

_OPENING = 120  # words that tell a document's language
_MOST_ACCENTED = 0.15  # of the words; Vietnamese has accents on about nine in ten
_LEAST_VIETNAMESE = 0.7  # of the words; about a third of English words could be Vietnamese syllables
_COUNTED_DOCUMENTS, _COUNTED_WORDS = 2_500, 1_000  # enough to tell which reading of a word is the common one
# The votes for one reading of a word. A single use in the collection outweighs any word list.
_PER_USE, _AS_STOP_WORD, _IN_THESAURUS, _IN_DICTIONARY = 10, 5, 4, 1
_LONGEST = 4  # syllables in a restored word


class _Rewrite(NamedTuple):
    rows: np.ndarray
    words: np.ndarray  # indexes into forms, row after row
    ends: np.ndarray
    forms: list[str]
    terms: list[str | None]  # for each form


@dataclass(frozen=True, eq=False)
class Accents:
    """How common each term is in a collection's accented documents. Plain data: store the fields to rebuild it."""

    terms: list[str]
    counts: np.ndarray

    @classmethod
    def fit(cls, corpus: Corpus) -> "Accents":
        corpus = corpus.select(sample(len(corpus), _COUNTED_DOCUMENTS))
        found = corpus.vocabulary.term_of[corpus.flatten(np.flatnonzero(~_is_plain(corpus)), _COUNTED_WORDS)[0]]
        counts = np.bincount(found[found >= 0], minlength=len(corpus.vocabulary.terms)) * ~corpus.vocabulary.is_number
        return cls(list(compress(corpus.vocabulary.terms, counts.tolist())), counts[counts > 0])

    def restore(self, corpus: Corpus) -> Corpus:
        return restore_accents(corpus, dict(zip(self.terms, self.counts.tolist(), strict=True)))

    def without(self, terms: Collection[str]) -> "Accents":
        """Forget some terms, such as those that only an erased document had."""
        forgotten = set(terms)
        kept = [term not in forgotten for term in self.terms]
        return Accents(list(compress(self.terms, kept)), self.counts[np.array(kept, bool)])


def _is_plain(corpus: Corpus) -> np.ndarray:
    is_word = ~corpus.vocabulary.is_number
    is_ascii = np.fromiter(map(str.isascii, corpus.vocabulary.terms), bool, len(is_word))
    return _share(corpus, is_word & ~is_ascii, is_word) <= _MOST_ACCENTED


def restore_accents(corpus: Corpus, known: Mapping[str, float] | None = None) -> Corpus:
    """Return the corpus with those documents' words counted anew. How they are written stays the same.

    `known` says how common each accented term is. By default the collection's other documents say it.
    """
    vocabulary = corpus.vocabulary
    is_word = ~vocabulary.is_number
    is_plain = np.fromiter(map(str.isascii, vocabulary.terms), bool, len(is_word))
    plain = _share(corpus, is_word & ~is_plain, is_word) <= _MOST_ACCENTED
    if not plain.any():
        return corpus

    syllables = _plain_syllables()
    could_be = np.zeros(len(is_word), bool)
    rows = np.flatnonzero(plain)
    used = np.unique(vocabulary.term_of.take(corpus.flatten(rows, _OPENING)[0]))
    used = used[used >= 0]
    could_be[used] = [syllables.issuperset(vocabulary.terms[term].split()) for term in used.tolist()]
    vietnamese = _share(corpus.select(rows), could_be | is_word & ~is_plain, is_word) >= _LEAST_VIETNAMESE
    rewrites = [] if vietnamese.all() else [_as_english(corpus, rows[~vietnamese])]
    if vietnamese.any():
        known = _commonness(corpus.select(np.flatnonzero(~plain))) if known is None else known
        rewrites.append(_accent(corpus, rows[vietnamese], known))
    return _rewritten(corpus, rewrites)


def _share(corpus: Corpus, marked: np.ndarray, counted: np.ndarray) -> np.ndarray:
    """Return the share of marked terms among the counted ones in each opening; 1 where there are none."""
    # One sum counts both, in its high and low halves.
    tallies = np.append(marked.astype(np.int64) << 32 | counted, 0)[corpus.vocabulary.term_of]

    def tally(words: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        return np.diff(np.append(0, np.cumsum(tallies.take(words)))[np.cumsum(lengths)], prepend=0)

    part, whole = np.divmod(np.concatenate(corpus.map_blocks(tally, _OPENING)), 2**32)
    return np.where(whole > 0, part / np.maximum(whole, 1), 1)


@cache
def _plain_syllables() -> frozenset[str]:
    return frozenset(fold(" ".join(set(" ".join(word_list()).split()))).split())


def _commonness(corpus: Corpus) -> dict[str, float]:
    terms = corpus.vocabulary.term_of[corpus.flatten(sample(len(corpus), 2_500), most=1_000)[0]]
    counts = np.bincount(terms[terms >= 0])
    return dict(zip(compress(corpus.vocabulary.terms, counts.tolist()), counts[counts > 0].tolist(), strict=True))


def _readings(known: Mapping[str, float], syllables: set[str]) -> dict[str, tuple[str, float]]:
    """Return the likeliest term, and how common it is, for each unaccented word that the syllables can make."""
    weights: Counter[tuple[str, str]] = Counter()
    counted = zip(
        fold("\t".join(known)).split("\t"), known, (_PER_USE * count for count in known.values()), strict=False
    )
    for plain, term, weight in chain(_listed_terms(), counted):
        if plain.partition(" ")[0] in syllables and syllables.issuperset(plain.split(" ")):
            weights[plain, term] += round(weight)
    rising = sorted(weights.items(), key=lambda item: (item[1], item[0]))
    return {plain: (term, weight) for (plain, term), weight in rising}


@cache
def _listed_terms() -> list[tuple[str, str, float]]:
    """The word lists break ties, and stand in where no document has accents: (unaccented, term, weight)."""
    lists = (
        (set(map(str.lower, word_list())), _IN_DICTIONARY),
        (thesaurus().rows, _IN_THESAURUS),
        (word_set("stopwords-vi"), _AS_STOP_WORD),
    )
    return [
        (plain, term, weight)
        for terms, weight in lists
        for plain, term in zip(fold("\t".join(terms)).split("\t"), terms, strict=True)
    ]


def _syllables(corpus: Corpus, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Undo the segmenting of some documents: return the distinct spellings, the text as those, and each one's end."""
    words, lengths = corpus.flatten(rows)
    used, words = np.unique(words, return_inverse=True)
    pieces = [corpus.vocabulary.forms[form].replace(" ", "\t ").lstrip("\t").split("\t") for form in used.tolist()]
    spellings, numbers = np.unique(np.array([piece for form in pieces for piece in form], object), return_inverse=True)
    sizes = np.array([len(form) for form in pieces])
    written = numbers[spans((np.cumsum(sizes) - sizes)[words], sizes[words])]
    return spellings, written, np.append(0, np.cumsum(sizes[words]))[np.cumsum(lengths)]


def _accent(corpus: Corpus, rows: np.ndarray, known: Mapping[str, float]) -> _Rewrite:
    """Join the documents' syllables anew, into the longest and commonest known words."""
    spellings, written, ends = _syllables(corpus, rows)
    plain = [fold(spelling).strip(" ") for spelling in spellings]
    readings = _readings(known, set(plain))
    starts = _word_starts(plain, written, ends, readings)
    keys = np.add.reduceat(scramble((written + 1 << 3).view(np.uint64) + _places(starts, len(written))), starts)
    words, fresh = KeyNumbers().number(scramble(keys))
    edges = np.append(starts, len(written))
    forms = ["".join(spellings[written[edges[word] : edges[word + 1]]]) for word in fresh.tolist()]
    terms = [_term(form.strip().lower(), readings) for form in forms]
    return _Rewrite(rows, words, np.searchsorted(starts, ends), forms, terms)


def _places(starts: np.ndarray, count: int) -> np.ndarray:
    """Return each position's place within its word."""
    return spans(np.zeros_like(starts), np.diff(starts, append=count)).view(np.uint64)


def _term(word: str, readings: Mapping[str, tuple[str, float]]) -> str | None:
    return readings.get(fold(word), (word,))[0] if word[:1].isalnum() else None


def _word_starts(
    plain: list[str], written: np.ndarray, ends: np.ndarray, readings: Mapping[str, tuple[str, float]]
) -> np.ndarray:
    numbers = {syllable: number for number, syllable in enumerate(dict.fromkeys(plain))}
    listed = {word: weight for word, (_, weight) in readings.items() if 0 < word.count(" ") < _LONGEST}
    units = np.array([numbers[syllable] for word in listed for syllable in word.split(" ")], np.intp)
    matcher = PhraseMatcher(units, np.array([word.count(" ") + 1 for word in listed], np.intp), len(numbers))
    text, weights = np.array([numbers[syllable] for syllable in plain])[written], np.array(list(listed.values()))
    taken, continues = np.zeros((2, len(written)), bool)
    for size, at, words in reversed(list(matcher.matches(text, ends))):
        scores = np.zeros(len(written))
        scores[at] = weights[words]
        for _ in range(2):  # the second round takes those that lost only to a word that lost in its turn
            at = np.flatnonzero(scores)
            for step in range(size):
                scores[at[taken[at + step]]] = 0
            wins = scores > 0
            for step in range(1, size):
                wins[step:] &= scores[step:] > scores[:-step]
                wins[:-step] &= scores[:-step] >= scores[step:]
            inside = np.flatnonzero(wins)[:, None] + np.arange(size)
            taken[inside] = continues[inside[:, 1:]] = True
    return np.flatnonzero(~continues)


def _as_english(corpus: Corpus, rows: np.ndarray) -> _Rewrite:
    """Count each word alone, as the segmenter joins English at random, and drop the stop words.

    They cannot simply be left out everywhere: than (coal), in (print) and others are Vietnamese words too.
    """
    spellings, written, ends = _syllables(corpus, rows)
    stops, forms = word_set("stopwords-en"), spellings.tolist()
    words = (move_tones(form).lower().replace("_", " ").strip() for form in forms)
    terms = [word if word[:1].isalnum() and word not in stops else None for word in words]
    return _Rewrite(rows, written, ends, forms, terms)


def _rewritten(corpus: Corpus, rewrites: list[_Rewrite]) -> Corpus:
    """Put the documents' new words after all the others, in one copy of that large array."""
    starts, ends, words = corpus.starts.copy(), corpus.ends.copy(), [corpus.words]
    forms: list[str] = []
    for new in rewrites:
        edges = sum(map(len, words)) + np.append(0, new.ends)
        starts[new.rows], ends[new.rows] = edges[:-1], edges[1:]
        words.append(new.words + len(corpus.vocabulary.forms) + len(forms))
        forms += new.forms
    vocabulary = corpus.vocabulary.extended(forms, [term for new in rewrites for term in new.terms])
    return replace(corpus, vocabulary=vocabulary, words=np.concatenate(words, dtype=np.int32), starts=starts, ends=ends)
