"""Sparse term counts and TF-IDF."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from docmining.language.tables import KeyNumbers, scramble
from docmining.vectors.arrays import unit_rows
from docmining.vectors.corpus import Corpus


def count_terms(corpus: Corpus, wanted: np.ndarray | None = None) -> sparse.csr_array:
    """Return (documents, vocabulary.terms) float32 counts. `wanted` marks the terms to count; by default, all."""
    columns = np.arange(len(corpus.vocabulary.terms))
    return _count(corpus, columns if wanted is None else np.where(wanted, columns, -1), len(columns))


def count_listed(corpus: Corpus, terms: Sequence[str], phrases: Sequence[int] = ()) -> sparse.csr_array:
    """Return (documents, terms) counts. The terms numbered in `phrases` also count where they are split in two."""
    numbers = corpus.vocabulary.numbers
    own = np.array([numbers.get(term, -1) for term in terms], np.intp)
    columns = np.full(len(numbers), -1)
    columns[own[own >= 0]] = np.flatnonzero(own >= 0)
    pairs = []
    for column in phrases:
        term, at = terms[column], 0
        while at := term.find(" ", at) + 1:
            if term[: at - 1] in numbers and term[at:] in numbers:
                pairs.append((numbers[term[: at - 1]], numbers[term[at:]], column))
    return _count(corpus, columns, len(terms), _Pairs(corpus, np.array(pairs)) if pairs else None)


def document_frequencies(counts: sparse.csr_array) -> np.ndarray:
    return np.bincount(counts.indices, minlength=counts.shape[1])


def inverse_frequencies(frequencies: np.ndarray, documents: int) -> np.ndarray:
    """The smoothed IDF, as scikit-learn defines it."""
    return (1 + np.log((1 + documents) / (1 + frequencies))).astype(np.float32)


def damp(counts: sparse.csr_array) -> sparse.csr_array:
    """Return 1 + log(count): the tenth use of a word says less than the first."""
    data = np.log(counts.data)
    data += 1
    return sparse.csr_array((data, counts.indices, counts.indptr), shape=counts.shape)


def weigh(counts: sparse.csr_array, weights: np.ndarray) -> sparse.csr_array:
    """Return unit rows of damped counts times each term's weight."""
    rows = damp(counts)
    rows.data *= weights.take(counts.indices)
    return unit_rows(rows)


class _Pairs:
    """Finds listed pairs of neighbouring terms."""

    def __init__(self, corpus: Corpus, pairs: np.ndarray) -> None:
        firsts, seconds, columns = pairs.T
        self._term_of = corpus.vocabulary.term_of
        self._numbers = KeyNumbers()
        self._columns = np.empty(len(pairs), np.int32)
        self._columns[self._numbers.number(self._keys(firsts, seconds))[0]] = columns
        # Each first term has one bit of 32, and each term the bits of those it may follow: a cheap first sieve.
        bit, follows = np.zeros((2, len(corpus.vocabulary.terms) + 1), np.uint32)
        bit[firsts] = 1 << firsts % 32
        np.bitwise_or.at(follows, seconds, bit[firsts])
        self._bit, self._follows = bit[self._term_of], follows[self._term_of]

    def find(self, words: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the position and column of each pair that lies within one row."""
        at = np.flatnonzero((self._bit.take(words[:-1]) & self._follows.take(words[1:])) != 0)
        found = self._numbers.find(self._keys(self._term_of.take(words[at]), self._term_of.take(words[at + 1])))
        real = (found >= 0) & (rows[at] == rows[at + 1])
        return at[real], self._columns[found[real]]

    @staticmethod
    def _keys(firsts: np.ndarray, seconds: np.ndarray) -> np.ndarray:
        return scramble((firsts.astype(np.int64) << 32 | seconds).view(np.uint64))


def _count(corpus: Corpus, columns: np.ndarray, width: int, pairs: _Pairs | None = None) -> sparse.csr_array:
    column_of = np.append(columns, -1).astype(np.int32)[corpus.vocabulary.term_of]

    def count(words: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        # Sorting row * width + column puts equal cells side by side, and 32 bits sort twice as fast as 64.
        bits = np.int32 if (len(lengths) + 1) * width < 2**31 else np.int64
        row_starts = np.arange(len(lengths) + 1, dtype=bits) * width
        rows, found = np.repeat(row_starts[:-1], lengths), column_of.take(words)
        cells = (rows + found).compress(found >= 0)
        if pairs:
            at, found = pairs.find(words, rows)
            cells = np.append(cells, rows[at] + found)
        cells.sort()
        firsts = np.flatnonzero(np.diff(cells, prepend=bits(-1)) != 0)
        counts = np.diff(firsts, append=len(cells)).astype(np.float32)
        cells = cells.take(firsts)
        sizes = np.diff(np.searchsorted(cells, row_starts))
        return counts, (cells - np.repeat(row_starts[:-1], sizes)).astype(np.int32, copy=False), sizes

    counts, found, sizes = map(np.concatenate, zip(*corpus.map_blocks(count), strict=True))
    return sparse.csr_array((counts, found, np.append(0, np.cumsum(sizes)).astype(np.int32)), (len(corpus), width))
