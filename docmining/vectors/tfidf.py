"""Sparse term counts and TF-IDF."""

import numpy as np
from scipy import sparse

from docmining.vectors.arrays import unit_rows
from docmining.vectors.corpus import Corpus


def count_terms(corpus: Corpus, wanted: np.ndarray | None = None) -> sparse.csr_array:
    """Return (documents, vocabulary.terms) float32 counts. `wanted` marks the terms to count; by default, all."""
    term_of, width = corpus.vocabulary.term_of, len(corpus.vocabulary.terms)
    if wanted is not None:
        term_of = np.where(np.append(wanted, False)[term_of], term_of, -1)

    def count(words: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        # Sorting row * width + term puts equal cells side by side, and 32 bits sort twice as fast as 64.
        bits = np.int32 if (len(lengths) + 1) * width < 2**31 else np.int64
        row_starts = np.arange(len(lengths) + 1, dtype=bits) * width
        terms = term_of.take(words)
        cells = (np.repeat(row_starts[:-1], lengths) + terms).compress(terms >= 0)
        cells.sort()
        firsts = np.flatnonzero(np.diff(cells, prepend=bits(-1)) != 0)
        counts = np.diff(firsts, append=len(cells)).astype(np.float32)
        cells = cells.take(firsts)
        sizes = np.diff(np.searchsorted(cells, row_starts))
        return counts, (cells - np.repeat(row_starts[:-1], sizes)).astype(np.int32, copy=False), sizes

    counts, columns, sizes = map(np.concatenate, zip(*corpus.map_blocks(count), strict=True))
    row_ends = np.append(0, np.cumsum(sizes)).astype(np.int32)
    return sparse.csr_array((counts, columns, row_ends), shape=(len(corpus), width))


def document_frequencies(counts: sparse.csr_array) -> np.ndarray:
    return np.bincount(counts.indices, minlength=counts.shape[1])


def inverse_frequencies(frequencies: np.ndarray, documents: int) -> np.ndarray:
    """The smoothed IDF, as scikit-learn defines it."""
    return (1 + np.log((1 + documents) / (1 + frequencies))).astype(np.float32)


def weigh(counts: sparse.csr_array, weights: np.ndarray) -> sparse.csr_array:
    """Return unit rows of (1 + log count) times each term's weight."""
    data = np.log(counts.data)
    data += 1
    data *= weights.take(counts.indices)
    return unit_rows(sparse.csr_array((data, counts.indices, counts.indptr), shape=counts.shape))
