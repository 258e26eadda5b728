"""Texts that have the same words, or nearly the same as drafts and papers on one form have, in near-linear time.

For the latter, MinHash over pairs of neighbouring words proposes candidates, and their words then decide.
"""

import numpy as np

from docmining.language.lookups import distinct, scramble
from docmining.parallel import blocks
from docmining.vectors.corpus import Corpus
from docmining.vectors.tfidf import count_terms

_BINS = 32  # a power of two
_BAND = 4  # bins that must all agree for two documents to meet
_EMPTY = np.iinfo(np.uint32).max
_LEAST_WORDS = 30  # shorter texts are alike by chance
_LEAST_AGREEMENT = 0.55  # of the bins; loose, because 32 bins measure likeness only to about 0.1
_MOST_CHANGED = 0.12  # of the words of both
_PAIRS_AT_ONCE = 20_000  # bounds the memory


def text_keys(corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
    """Return a key to each document's words, which is the same in every collection, and their number."""
    term_of = corpus.vocabulary.term_of
    keys, shifts = corpus.vocabulary.keys_and_shifts
    # A mark has the term -1, which adds nothing to a key.
    keys, shifts = np.append(keys, np.uint64(0))[term_of], np.append(shifts, np.uint64(1))[term_of]

    def key(words: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        edges = np.append(0, np.cumsum(lengths))
        # One running key over the block, from which each document's part is shifted back to its own start.
        reach, running = np.ones(len(words) + 1, np.uint64), np.zeros(len(words) + 1, np.uint64)
        np.cumprod(shifts.take(words), out=reach[1:])
        np.cumsum(keys.take(words) * reach[:-1], out=running[1:])
        marks = np.diff(np.searchsorted(np.flatnonzero(term_of.take(words) < 0), edges))
        return np.diff(running[edges]) * _inverse(reach[edges[:-1]]), lengths - marks

    found, lengths = map(np.concatenate, zip(*corpus.map_blocks(key), strict=True))
    return found, lengths


def find_families(corpus: Corpus) -> np.ndarray:
    """Give each document the row of the longest that is nearly the same, or that is so by way of others."""
    term_of = corpus.vocabulary.term_of
    sketches = corpus.map_blocks(lambda words, lengths: _sketch(term_of.take(words), lengths))
    lengths, signatures = map(np.concatenate, zip(*sketches, strict=True))
    rows = np.flatnonzero(lengths >= _LEAST_WORDS)
    rows = rows[np.argsort(-lengths[rows], kind="stable")]
    earlier, later = _candidates(signatures[rows])
    alike = np.zeros(len(later), bool)
    for block in blocks(len(later), _PAIRS_AT_ONCE):
        alike[block] = _are_alike(corpus, rows[earlier[block]], rows[later[block]])
    families = np.arange(len(corpus))
    families[rows] = rows[components(len(rows), earlier[alike], later[alike])]
    return families


def components(count: int, ones: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Give each node of a graph the lowest that it is connected to. scipy's takes longer to import than this to run."""
    lowest = np.arange(count)
    while (lowest[ones] != lowest[others]).any():
        roots = np.sort([lowest[ones], lowest[others]], axis=0)
        np.minimum.at(lowest, roots[1], roots[0])
        while not np.array_equal(higher := lowest[lowest], lowest):
            lowest = higher
    return lowest


def _inverse(odd: np.ndarray) -> np.ndarray:
    """Modulo 2**64, by Newton's method: each step doubles the bits that are right, from three."""
    inverse = odd.copy()
    for _ in range(5):
        inverse *= np.uint64(2) - odd * inverse
    return inverse


def _sketch(terms: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each document's number of terms, and its least hash in each bin."""
    at = np.flatnonzero(terms >= 0)
    edges = np.searchsorted(at, np.append(0, np.cumsum(lengths)))
    lengths = np.diff(edges)
    terms = terms.take(at).astype(np.uint64) + np.uint64(1)
    before = np.roll(terms, 1)
    before[edges[:-1][lengths > 0]] = 0
    hashes = scramble(before << np.uint64(32) | terms)

    values = (hashes >> np.uint64(32)).astype(np.uint32)
    cells = np.repeat(np.arange(len(lengths)) * _BINS, lengths) + (values & (_BINS - 1))
    signatures = np.full(len(lengths) * _BINS, _EMPTY, np.uint32)
    np.minimum.at(signatures, cells, values)
    return lengths, signatures.reshape(-1, _BINS)


def _candidates(signatures: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return pairs of rows, the earlier first, whose signatures mostly agree.

    Of those that share a band, a row meets only the first and the one before it, so a crowd stays linear.
    """
    count, pairs = len(signatures), []
    for band in blocks(_BINS, _BAND):
        keys = np.zeros(count, np.uint64)
        for column in signatures[:, band].T:
            keys = scramble(keys + column)
        order = np.argsort(keys, kind="stable")
        follows = np.flatnonzero(np.diff(keys[order]) == 0) + 1
        heads = np.searchsorted(keys[order], keys[order[follows]])
        pairs += [order[heads] * count + order[follows], order[follows - 1] * count + order[follows]]
    earlier, later = np.divmod(distinct(np.concatenate(pairs)), max(count, 1))
    one, other = signatures[earlier], signatures[later]
    filled = (one != _EMPTY) | (other != _EMPTY)
    close = ((one == other) & filled).sum(axis=1) >= _LEAST_AGREEMENT * filled.sum(axis=1)
    return earlier[close], later[close]


def _are_alike(corpus: Corpus, ones: np.ndarray, others: np.ndarray) -> np.ndarray:
    rows, places = np.unique([ones, others], return_inverse=True)
    counts, (one, other) = count_terms(corpus.select(rows)), places.reshape(2, -1)
    totals = counts.sum(axis=1)
    return abs(counts[one] - counts[other]).sum(axis=1) <= _MOST_CHANGED * (totals[one] + totals[other])
