"""Exact and near duplicates, in near-linear time.

MinHash over pairs of neighbouring words proposes candidates, and their words then decide.
"""

from dataclasses import dataclass, replace

import numpy as np

from docmining.language.tables import distinct, scramble
from docmining.vectors.corpus import Corpus
from docmining.vectors.tfidf import count_terms
from docmining.workers import blocks

_BINS = 32  # a power of two
_BAND = 4  # bins that must all agree for two documents to meet
_EMPTY = np.iinfo(np.uint32).max
_LEAST_WORDS = 30  # in a shorter text one word, such as "không", changes the meaning
_LEAST_AGREEMENT = 0.55  # of the bins; loose, because 32 bins measure likeness only to about 0.1
_MOST_CHANGED = 0.12  # of the words of both


@dataclass(frozen=True, eq=False)
class Copies:
    originals: np.ndarray  # for each document; its own number unless it is a duplicate
    fingerprints: np.ndarray  # depend on the documents' terms and not on their order in the collection
    lengths: np.ndarray  # in terms


def find_originals(corpus: Corpus) -> np.ndarray:
    """Return each document's original, which is itself unless it is a duplicate."""
    return find_copies(corpus).originals


def find_copies(corpus: Corpus) -> Copies:
    """The original is the longest version, and among equals the one with the shortest name."""
    term_of = corpus.vocabulary.term_of
    sketches = corpus.map_blocks(lambda words, lengths: _sketch(term_of.take(words), lengths))
    fingerprints, lengths, signatures = map(np.concatenate, zip(*sketches, strict=True))

    names = [(len(entry.name), entry.name) for entry in corpus.entries]
    by_name = np.array(sorted(range(len(names)), key=names.__getitem__))
    _, first, same = np.unique(fingerprints[by_name], return_index=True, return_inverse=True)
    originals = np.empty(len(corpus), np.intp)
    originals[by_name] = by_name[first][same]
    originals[lengths == 0] = np.flatnonzero(lengths == 0)

    rows = by_name[first]
    rows = rows[lengths[rows] >= _LEAST_WORDS]
    rows = rows[np.argsort(-lengths[rows], kind="stable")]
    earlier, later = _candidates(signatures[rows])
    parents = np.arange(len(rows))
    for block in blocks(len(later), 20_000):
        alike = _are_versions(corpus, rows[earlier[block]], rows[later[block]])
        np.minimum.at(parents, later[block][alike], earlier[block][alike])
    while not np.array_equal(higher := parents[parents], parents):
        parents = higher
    nearly = np.arange(len(corpus))
    nearly[rows] = rows[parents]
    return Copies(nearly[originals], fingerprints, lengths)


def _sketch(terms: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each document's fingerprint, number of terms, and least hash in each bin."""
    at = np.flatnonzero(terms >= 0)
    edges = np.searchsorted(at, np.append(0, np.cumsum(lengths)))
    lengths = np.diff(edges)
    terms = terms.take(at).astype(np.uint64) + np.uint64(1)
    before = np.roll(terms, 1)
    before[edges[:-1][lengths > 0]] = 0
    hashes = scramble(before << np.uint64(32) | terms)
    fingerprints = np.zeros(len(lengths), np.uint64)
    fingerprints[lengths > 0] = np.add.reduceat(hashes, edges[:-1][lengths > 0])

    values = (hashes >> np.uint64(32)).astype(np.uint32)
    cells = np.repeat(np.arange(len(lengths)) * _BINS, lengths) + (values & (_BINS - 1))
    signatures = np.full(len(lengths) * _BINS, _EMPTY, np.uint32)
    np.minimum.at(signatures, cells, values)
    return fingerprints, lengths, signatures.reshape(-1, _BINS)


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


def _are_versions(corpus: Corpus, ones: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Tell edited copies from different papers on one form, which differ in their names and numbers."""
    vocabulary = corpus.vocabulary
    rows, places = np.unique([ones, others], return_inverse=True)
    chosen = corpus.select(rows)
    is_particular = vocabulary.is_capitalised | np.append(vocabulary.is_number, False)[vocabulary.term_of]
    only_particulars = replace(vocabulary, term_of=np.where(is_particular, vocabulary.term_of, -1))
    counts, particulars = count_terms(chosen), count_terms(replace(chosen, vocabulary=only_particulars))

    one, other = places.reshape(2, -1)
    difference = counts[one] - counts[other]
    changed = abs(difference).sum(axis=1)
    own_one = difference.maximum(0).minimum(particulars[one]).sum(axis=1)
    own_other = (-difference).maximum(0).minimum(particulars[other]).sum(axis=1)
    fewer, both = np.minimum(own_one, own_other), own_one + own_other
    is_renumbered = (changed == 2) & (abs(difference) @ vocabulary.is_number.astype(np.float32) == 2)  # "copy 2"
    exchanged = (fewer >= 1) & (both >= changed / 3) & ~is_renumbered | (fewer >= 4) & (both >= changed / 5)
    filled_in = (both >= 6) & (both >= changed / 2)
    totals = counts.sum(axis=1)
    return (changed <= _MOST_CHANGED * (totals[one] + totals[other])) & ~exchanged & ~filled_in
