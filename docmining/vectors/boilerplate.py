"""Trim what many documents repeat at their edges: letterheads, closing clauses, signatures and site footers."""

from dataclasses import replace

import numpy as np

from docmining.language.tables import distinct, scramble
from docmining.vectors.corpus import Corpus

_LEAST_DOCUMENTS = 3
_LEAST_SENTENCE = 8  # words; a shorter sentence within a line, such as "Giao hàng nhanh.", may be the point
_LEAST_LEFT = 8  # words
_LEAST_AFTER_HEAD = 0.6  # of the words; where less is left, the repeated opening is a form, which is its subject


def trim_boilerplate(corpus: Corpus) -> Corpus:
    """The corpus must hold no duplicates, or their whole text would count as repeated."""
    vocabulary = corpus.vocabulary
    is_break = vocabulary.forms_in({"\n"})
    is_end = is_break | vocabulary.forms_in({".", "!", "?"})
    # Numbers count for nothing, so that a line is the same whatever its date.
    is_word = np.append(~vocabulary.is_number, False)[vocabulary.term_of]
    # One sum gives both a sentence's hash, in the high bits, and its number of words, in the low 24.
    marks = (
        scramble(vocabulary.term_of.astype(np.uint64) + np.uint64(1)) >> np.uint64(24) << np.uint64(24) | np.uint64(1)
    ) * is_word

    def sentences(words: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, ...]:
        ends = np.cumsum(lengths)
        begins = np.append(True, is_end.take(words))
        begins[ends] = True
        at = np.flatnonzero(begins[:-1])
        owners = np.searchsorted(ends, at, side="right")
        offsets = at - (ends - lengths)[owners]
        keys = np.add.reduceat(marks.take(words), at)
        return keys, offsets, is_break[words[at - 1]] | (offsets == 0), np.bincount(owners, minlength=len(lengths))

    keys, offsets, begins_line, each = map(np.concatenate, zip(*corpus.map_blocks(sentences), strict=True))
    owners = np.repeat(np.arange(len(corpus)), each)
    worded = np.flatnonzero(keys)
    keys, offsets, begins_line, owners = keys[worded], offsets[worded], begins_line[worded], owners[worded]
    if not len(keys):
        return corpus
    sizes = (keys & np.uint64(2**24 - 1)).astype(np.int64)
    repeated = _is_repeated(keys, owners) & (begins_line | (sizes >= _LEAST_SENTENCE))

    # An edge is cut where repeated words outnumber the others by most, which steps over a signer's own name.
    firsts = np.flatnonzero(np.diff(owners, prepend=-1))
    lasts = np.append(firsts[1:], len(keys)) - 1
    gains = np.where(repeated, sizes, -sizes)
    head = _best_prefixes(gains, firsts)
    tail = _best_prefixes(gains[::-1], len(keys) - 1 - lasts[::-1])[::-1]
    before = np.append(0, np.cumsum(sizes))
    body_start, body_end = firsts + head, lasts + 1 - tail
    body_end = np.where(before[body_end] - before[firsts] >= _LEAST_LEFT, body_end, lasts + 1)
    needed = np.maximum(_LEAST_AFTER_HEAD * (before[body_end] - before[firsts]), _LEAST_LEFT)
    body_start = np.where(before[body_end] - before[body_start] >= needed, body_start, firsts)

    starts, ends, rows = corpus.starts.copy(), corpus.ends.copy(), owners[firsts]
    cut = body_end <= lasts
    ends[rows[cut]] = starts[rows[cut]] + offsets[body_end[cut]]
    cut = body_start > firsts
    starts[rows[cut]] += offsets[body_start[cut]]
    return replace(corpus, starts=starts, ends=ends)


def _is_repeated(keys: np.ndarray, owners: np.ndarray) -> np.ndarray:
    order = np.argsort(keys)
    kinds = np.cumsum(np.append(0, keys[order[1:]] != keys[order[:-1]]))
    common = np.bincount(kinds)[kinds] >= _LEAST_DOCUMENTS
    uses = distinct(kinds[common] << 32 | owners[order[common]])
    repeated = np.empty(len(keys), bool)
    repeated[order] = np.bincount(uses >> 32, minlength=len(keys))[kinds] >= _LEAST_DOCUMENTS
    return repeated


def _best_prefixes(gains: np.ndarray, firsts: np.ndarray) -> np.ndarray:
    """Return, for each run of gains, the length of its prefix with the highest sum; 0 if none is positive."""
    lengths = np.diff(firsts, append=len(gains))
    sums = np.cumsum(gains)
    sums -= np.repeat(sums[firsts] - gains[firsts], lengths)
    best = np.maximum.reduceat(sums, firsts)
    at_best = np.flatnonzero(sums == np.repeat(best, lengths))
    return np.where(best > 0, at_best[np.searchsorted(at_best, firsts)] - firsts + 1, 0)
