"""Sparse term counts and TF-IDF."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from docmining.language.lookups import PhraseMatcher
from docmining.vectors.arrays import unit_rows
from docmining.vectors.corpus import Corpus


def count_terms(corpus: Corpus, wanted: np.ndarray | None = None) -> sparse.csr_array:
    """Return (documents, vocabulary.terms) float32 counts. `wanted` marks the terms to count; by default, all."""
    columns = np.arange(len(corpus.vocabulary.terms))
    return _count(corpus, columns if wanted is None else np.where(wanted, columns, -1), len(columns))


def count_listed(corpus: Corpus, terms: Sequence[str], phrases: Sequence[int] = ()) -> sparse.csr_array:
    """Return (documents, terms) counts. The terms numbered in `phrases` also count where they are split in two."""
    vocabulary = corpus.vocabulary
    columns = np.full(len(vocabulary.terms) + 1, -1)
    columns[vocabulary.find(terms)] = np.arange(len(terms))
    pieces: list[str] = []
    pair_columns = []
    for column in phrases:
        term, at = terms[column], 0
        while at := term.find(" ", at) + 1:
            pieces += term[: at - 1], term[at:]
            pair_columns.append(column)
    halves = vocabulary.find(pieces).reshape(-1, 2)
    is_used = (halves >= 0).all(axis=1)
    if not is_used.any():
        return _count(corpus, columns[:-1], len(terms))
    matcher = PhraseMatcher(halves[is_used].ravel(), np.full(is_used.sum(), 2), len(vocabulary.terms))
    return _count(corpus, columns[:-1], len(terms), (matcher, np.array(pair_columns, np.int32)[is_used]))


def document_frequencies(counts: sparse.csr_array) -> np.ndarray:
    return np.bincount(counts.indices, minlength=counts.shape[1])


def smoothed_idf(frequencies: np.ndarray, documents: int) -> np.ndarray:
    """The smoothed IDF, as scikit-learn defines it."""
    return (1 + np.log((1 + documents) / (1 + frequencies))).astype(np.float32)


def unsmoothed_idf(counts: sparse.csr_array) -> np.ndarray:
    """An IDF that is zero for a term that every document uses."""
    return np.log((1 + counts.shape[0]) / (1 + document_frequencies(counts)), dtype=np.float32)


def sublinear_tf(counts: sparse.csr_array) -> sparse.csr_array:
    """Return 1 + log(count): the tenth use of a word says less than the first."""
    data = np.log(counts.data)
    data += 1
    return sparse.csr_array((data, counts.indices, counts.indptr), shape=counts.shape)


def tfidf_rows(counts: sparse.csr_array, weights: np.ndarray) -> sparse.csr_array:
    """Return unit rows of damped counts times each term's weight."""
    rows = sublinear_tf(counts)
    rows.data *= weights.take(counts.indices)
    return unit_rows(rows)


def _count(
    corpus: Corpus, columns: np.ndarray, width: int, pairs: tuple[PhraseMatcher, np.ndarray] | None = None
) -> sparse.csr_array:
    """`columns` has each term's column or -1, and `pairs` a matcher of terms with each of its phrases' columns."""
    column_of = np.append(columns, -1).astype(np.int32)[corpus.vocabulary.term_of]

    def count(words: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        # Sorting row * width + column puts equal cells side by side, and 32 bits sort twice as fast as 64.
        bits = np.int32 if (len(lengths) + 1) * width < 2**31 else np.int64
        row_starts = np.arange(len(lengths) + 1, dtype=bits) * width
        rows, found = np.repeat(row_starts[:-1], lengths), column_of.take(words)
        cells = (rows + found).compress(found >= 0)
        if pairs:
            matcher, pair_columns = pairs
            for _, at, pair in matcher.matches(corpus.vocabulary.term_of.take(words), np.cumsum(lengths)):
                cells = np.append(cells, rows[at] + pair_columns[pair])
        cells.sort()
        firsts = np.flatnonzero(np.diff(cells, prepend=bits(-1)) != 0)
        counts = np.diff(firsts, append=len(cells)).astype(np.float32)
        cells = cells.take(firsts)
        sizes = np.diff(np.searchsorted(cells, row_starts))
        return counts, (cells - np.repeat(row_starts[:-1], sizes)).astype(np.int32, copy=False), sizes

    counts, found, sizes = map(np.concatenate, zip(*corpus.map_blocks(count), strict=True))
    return sparse.csr_array((counts, found, np.append(0, np.cumsum(sizes)).astype(np.int32)), (len(corpus), width))
