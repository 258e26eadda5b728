"""Documents without accents: Vietnamese ones get their accented terms, and English ones lose their stop words.

Left alone, each kind would form a group of its own, whatever its subjects.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from docmining.language.lookups import KeyNumbers, PhraseMatcher, scramble, spans
from docmining.language.normalise import fold, move_tones
from docmining.language.pyvi_model import word_list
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
_LONGEST_WORD = 4  # syllables in a restored word

Readings = Mapping[str, tuple[str, float]]  # for each unaccented word, its likeliest term and that one's votes


class _Rewrite(NamedTuple):
    rows: np.ndarray
    words: np.ndarray  # indexes into forms, row after row
    ends: np.ndarray
    forms: list[str]
    terms: list[str | None]  # for each form


@dataclass(frozen=True, eq=False)
class Accents:
    """How common each term is in a collection's accented documents, which tells how to read the unaccented ones."""

    terms: list[str]
    counts: np.ndarray

    @classmethod
    def fit(cls, corpus: Corpus) -> "Accents":
        corpus = corpus.select(sample(len(corpus), _COUNTED_DOCUMENTS))
        found = corpus.vocabulary.term_of[corpus.flatten(np.flatnonzero(~_is_plain(corpus)), _COUNTED_WORDS)[0]]
        counts = np.bincount(found[found >= 0], minlength=len(corpus.vocabulary.terms)) * ~corpus.vocabulary.is_number
        return cls(list(compress(corpus.vocabulary.terms, counts.tolist())), counts[counts > 0])

    def restore(self, corpus: Corpus) -> Corpus:
        """Return the corpus with the words of its unaccented documents counted anew. Their spelling stays the same."""
        rows = np.flatnonzero(_is_plain(corpus))
        if not len(rows):
            return corpus
        is_vietnamese = _is_vietnamese(corpus.select(rows))
        rewrites = [] if is_vietnamese.all() else [_as_english(corpus, rows[~is_vietnamese])]
        if is_vietnamese.any():
            known = dict(zip(self.terms, self.counts.tolist(), strict=True))
            rewrites.append(_accent(corpus, rows[is_vietnamese], known))
        return _rewritten(corpus, rewrites)

    def without(self, terms: Collection[str]) -> "Accents":
        """Forget some terms, such as those that only an erased document had."""
        forgotten = set(terms)
        kept = [term not in forgotten for term in self.terms]
        return Accents(list(compress(self.terms, kept)), self.counts[np.array(kept, bool)])


def _is_plain(corpus: Corpus) -> np.ndarray:
    is_word = ~corpus.vocabulary.is_number
    is_ascii = np.fromiter(map(str.isascii, corpus.vocabulary.terms), bool, len(is_word))
    return _share(corpus, is_word & ~is_ascii, is_word) <= _MOST_ACCENTED


def _is_vietnamese(corpus: Corpus) -> np.ndarray:
    vocabulary, syllables = corpus.vocabulary, _plain_syllables()
    used = np.unique(vocabulary.term_of.take(corpus.flatten(slice(None), _OPENING)[0]))
    used = used[used >= 0]
    terms = map(vocabulary.terms.__getitem__, used.tolist())
    could_be = np.zeros(len(vocabulary.terms), bool)
    could_be[used] = [not term.isascii() or syllables.issuperset(term.split()) for term in terms]
    return _share(corpus, could_be & ~vocabulary.is_number, ~vocabulary.is_number) >= _LEAST_VIETNAMESE


def _share(corpus: Corpus, marked: np.ndarray, counted: np.ndarray) -> np.ndarray:
    """Return the share of marked terms among the counted ones in each opening; 1 where there are none."""
    # Marked terms count in the high 32 bits and counted ones in the low 32, so that one sum gives both totals.
    tallies = np.append(marked.astype(np.int64) << 32 | counted, 0)[corpus.vocabulary.term_of]

    def tally(words: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        return np.diff(np.append(0, np.cumsum(tallies.take(words)))[np.cumsum(lengths)], prepend=0)

    part, whole = np.divmod(np.concatenate(corpus.map_blocks(tally, _OPENING)), 2**32)
    return np.where(whole > 0, part / np.maximum(whole, 1), 1)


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
    readings = _find_readings(known, set(plain))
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


def _term(word: str, readings: Readings) -> str | None:
    return readings.get(fold(word), (word,))[0] if word[:1].isalnum() else None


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


@cache
def _plain_syllables() -> frozenset[str]:
    return frozenset(fold(" ".join(set(" ".join(word_list()).split()))).split())


def _find_readings(known: Mapping[str, float], syllables: set[str]) -> Readings:
    """Read each word that the syllables can make. `known` says how often the collection uses each term."""
    votes = _listed_votes().copy()
    for term, count in known.items():
        votes[term] = votes.get(term, 0) + round(_PER_USE * count)
    readings: dict[str, tuple[str, float]] = {}
    for plain, term, weight in zip(fold("\t".join(votes)).split("\t"), votes, votes.values(), strict=True):
        if syllables.issuperset(plain.split(" ")) and (weight, term) > readings.get(plain, ("", 0))[::-1]:
            readings[plain] = term, weight
    return readings


@cache
def _listed_votes() -> dict[str, int]:
    """The word lists break ties, and stand in where no document has accents."""
    votes = dict.fromkeys("\n".join(word_list()).lower().split("\n"), _IN_DICTIONARY)
    for terms, weight in (thesaurus().rows, _IN_THESAURUS), (word_set("stopwords-vi"), _AS_STOP_WORD):
        for term in terms:
            votes[term] = votes.get(term, 0) + weight
    return votes


def _word_starts(plain: list[str], written: np.ndarray, ends: np.ndarray, readings: Readings) -> np.ndarray:
    """Join syllables into the longest and commonest words. `written` indexes `plain`, and documents stop at `ends`."""
    numbers = {syllable: number for number, syllable in enumerate(dict.fromkeys(plain))}
    listed = {word: weight for word, (_, weight) in readings.items() if 0 < word.count(" ") < _LONGEST_WORD}
    units = np.array([numbers[syllable] for word in listed for syllable in word.split(" ")], np.intp)
    matcher = PhraseMatcher(units, np.array([word.count(" ") + 1 for word in listed], np.intp), len(numbers))
    text, weights = np.array([numbers[syllable] for syllable in plain])[written], np.array(list(listed.values()))
    taken, continues = np.zeros((2, len(written)), bool)
    for size, at, words in reversed(list(matcher.matches(text, ends))):
        scores = np.zeros(len(written))
        scores[at] = weights[words]
        for _ in range(2):  # of overlapping words the commonest wins; a second round fills the gaps that leaves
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
