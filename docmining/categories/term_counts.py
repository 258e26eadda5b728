"""What a model sees of documents, in training and in use alike.

Its terms are runs of syllables, so they match however the segmenter has cut the text into words.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, count, repeat

import numpy as np
from scipy import sparse

from docmining.language.lookups import UNKNOWN, PhraseMatcher, spans
from docmining.language.thesaurus import thesaurus
from docmining.language.wordlists import word_set
from docmining.vectors.corpus import Corpus
from docmining.vectors.tfidf import count_terms

# A text says what it is about in its first words, so a term counts three times there.
OPENING_WORDS, OPENING_BONUS = 50, 2
_CUTS_A_WORD = 0.3  # the weight of a match inside a word, such as bão (storm) in bão hoà (saturated)
_SYLLABLE = re.compile(r"[^\W\d_]+|\d+")
_JOINERS = ("-", "/", "&", ".", "'", "’")  # where no space is beside them, as in COVID-19 and TP.HCM
_BREAK = 0


def as_phrase(term: str) -> str:
    """Spell a term as a model does, so that covid-19, covid 19 and covid19 are one."""
    return " ".join(_SYLLABLE.findall(term))


@dataclass(frozen=True, eq=False)
class Syllables:
    """A corpus, seen as syllables."""

    corpus: Corpus
    spellings: list[str]
    numbers: np.ndarray  # form after form
    starts: np.ndarray  # for each form
    sizes: np.ndarray
    is_joiner: np.ndarray
    is_spaced: np.ndarray

    @classmethod
    def of(cls, corpus: Corpus) -> "Syllables":
        vocabulary = corpus.vocabulary
        split = [_SYLLABLE.findall(term) or [""] for term in vocabulary.terms] + [[""]]
        known: dict[str, int] = defaultdict(count(1).__next__, {"": _BREAK})
        numbers = np.fromiter(map(known.__getitem__, chain.from_iterable(split)), np.int32)
        sizes = np.fromiter(map(len, split), np.intp)
        starts = (np.cumsum(sizes) - sizes)[vocabulary.term_of]
        is_joiner = np.fromiter(map(_JOINERS.__contains__, vocabulary.forms), bool)
        is_spaced = np.fromiter(map(str.startswith, vocabulary.forms, repeat(" ")), bool)
        return cls(corpus, list(known), numbers, starts, sizes[vocabulary.term_of], is_joiner, is_spaced)

    def expand(self, words: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the syllables with a break after each document, whether each starts a word, and its document."""
        sizes = self.sizes.take(words)
        marks = np.flatnonzero(self.is_joiner.take(words[:-1]))
        sizes[marks[~self.is_spaced[words[marks + 1]]]] = 0
        edges = np.append(0, np.cumsum(sizes))
        ends = edges[np.cumsum(lengths)]
        starts_word = np.zeros(edges[-1] + 1, bool)
        starts_word[edges] = True
        syllables = np.insert(self.numbers.take(spans(self.starts.take(words), sizes)), ends, _BREAK)
        owners = np.repeat(np.arange(len(lengths)), np.diff(ends, prepend=0) + 1)
        return syllables, np.insert(starts_word, ends, True), owners

    def common_pairs(self, least: int, most: int, passed_over: np.ndarray) -> list[str]:
        """Return the commonest pairs of syllables among those in at least `least` documents."""
        width = len(self.spellings)

        def pairs(words: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            syllables, _, owners = self.expand(words, lengths)
            wanted = ~passed_over.take(syllables)
            at = np.flatnonzero(wanted[:-1] & wanted[1:])
            cells, _ = _tally((syllables[at].astype(np.int64) * width + syllables[at + 1]) * len(lengths) + owners[at])
            return _tally(cells // len(lengths))

        keys, documents = map(np.concatenate, zip(*self.corpus.map_blocks(pairs), strict=True))
        keys, inverse = np.unique(keys, return_inverse=True)
        documents = np.bincount(inverse, documents)
        if len(keys) > most:
            least = max(least, np.partition(documents, -most - 1)[-most - 1] + 1)
        firsts, seconds = np.divmod(keys[documents >= least], width)
        return [
            f"{self.spellings[a]} {self.spellings[b]}" for a, b in zip(firsts.tolist(), seconds.tolist(), strict=True)
        ]

    def count(self, phrases: list[str]) -> sparse.csr_array:
        """Return (documents, phrases) float32 counts, with the opening's bonus."""
        matcher = _matcher(phrases, self.spellings)

        def count_block(words: np.ndarray, lengths: np.ndarray) -> sparse.csr_array:
            syllables, starts_word, owners = self.expand(words, lengths)
            found = [np.zeros(0, np.int64)]
            for size, at, phrase in matcher.matches(syllables, np.flatnonzero(syllables == _BREAK)):
                found.append((owners[at] * len(phrases) + phrase) * 2 + (starts_word[at] & starts_word[at + size]))
            marked, times = _tally(np.concatenate(found))
            firsts = np.flatnonzero(np.diff(marked >> 1, prepend=-1))
            counts = np.add.reduceat(np.where(marked & 1, times, _CUTS_A_WORD * times), firsts).astype(np.float32)
            rows, columns = np.divmod(marked[firsts] >> 1, max(len(phrases), 1))
            edges = np.searchsorted(rows, np.arange(len(lengths) + 1)).astype(np.int32)
            return sparse.csr_array((counts, columns.astype(np.int32), edges), (len(lengths), len(phrases)))

        whole, opening = (sparse.vstack(self.corpus.map_blocks(count_block, n), "csr") for n in (None, OPENING_WORDS))
        return whole + OPENING_BONUS * opening


def _matcher(phrases: list[str], spellings: list[str]) -> PhraseMatcher:
    numbers = dict(zip(spellings, count())) | {"": UNKNOWN}
    syllables = " ".join(phrases).split(" ") if phrases else []
    units = np.fromiter(map(numbers.get, syllables, repeat(UNKNOWN)), np.intp)
    return PhraseMatcher(units, np.fromiter(map(str.count, phrases, repeat(" ")), np.intp) + 1, len(spellings))


def _tally(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.unique(values, return_counts=True)


def weigh_counts(counts: sparse.csr_array, idf: np.ndarray | None = None) -> sparse.csr_array:
    """Return log(1 + count), times each term's IDF."""
    data = np.log1p(counts.data)
    if idf is not None:
        data *= idf.take(counts.indices)
    return sparse.csr_array((data, counts.indices, counts.indptr), counts.shape)


def content_words(corpus: Corpus) -> sparse.csr_array:
    """Return (documents, vocabulary.terms) counts without stop words and numbers."""
    vocabulary = corpus.vocabulary
    return count_terms(corpus, ~vocabulary.terms_in(word_set("stopwords-vi")) & ~vocabulary.is_number)


def amounts(corpus: Corpus) -> np.ndarray:
    """Return how much each document says, known to the model or not: 1.4 for a content word in its opening."""
    openings = replace(corpus, ends=np.minimum(corpus.ends, corpus.starts + OPENING_WORDS))
    return weigh_counts(content_words(corpus) + OPENING_BONUS * content_words(openings)).sum(axis=1, dtype=float)


@cache
def subjects() -> tuple[list[str], sparse.csr_array, sparse.csr_array]:
    """Return the thesaurus's phrases, with their (phrases, subjects) and (phrases, news sections) tables."""
    rows = {as_phrase(term): row for term, row in thesaurus().rows.items()}
    narrow, _, sections = (sparse.csr_array(view)[list(rows.values())] for view in thesaurus().views)
    return list(rows), narrow, sections
