"""Trim what many documents repeat at their edges: letterheads, closing clauses, signatures and site footers."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from docmining.language.lookups import scramble
from docmining.vectors.arrays import sample
from docmining.vectors.corpus import Corpus

_LEAST_DOCUMENTS = 3  # two may share a line by quoting each other
_SAMPLE = 5_000  # documents; a line that is too rare to show among these makes no group
_LEAST_SENTENCE = 8  # words; a shorter sentence within a line, such as "Giao hàng nhanh.", may be the point
_LEAST_LEFT = 8  # words; with fewer, a document could not be placed
_LEAST_AFTER_HEAD = 0.6  # of the words; a document that is mostly a repeated form keeps it, as that is its subject
_SIZE_BITS = np.uint64(24)


class _Sentences(NamedTuple):
    keys: np.ndarray  # the same in every collection
    offsets: np.ndarray  # from the start of the document
    begins_line: np.ndarray
    owners: np.ndarray


def find_boilerplate(corpus: Corpus) -> np.ndarray:
    """Return the keys of the repeated sentences. Copies and versions must be left out, or all of theirs would be."""
    keys, _, _, owners = _sentences(corpus.select(sample(len(corpus), _SAMPLE)))
    order = np.argsort(keys, kind="stable")
    keys, owners = keys[order], owners[order]
    is_repeat = np.flatnonzero((keys[1:] == keys[:-1]) & (owners[1:] == owners[:-1]))
    found, documents = np.unique(np.delete(keys, is_repeat), return_counts=True)
    return found[documents >= _LEAST_DOCUMENTS]


def trim_boilerplate(corpus: Corpus, boilerplate: np.ndarray) -> Corpus:
    if not len(boilerplate):
        return corpus
    keys, offsets, begins_line, owners = _sentences(corpus)
    if not len(keys):
        return corpus
    sizes = (keys & (np.uint64(1) << _SIZE_BITS) - np.uint64(1)).astype(np.int64)
    repeated = boilerplate.take(np.searchsorted(boilerplate, keys), mode="clip") == keys
    repeated &= begins_line | (sizes >= _LEAST_SENTENCE)

    # Cut each end where repeated words most outnumber the others, so a unique line such as a signer's name goes too.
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


def _sentences(corpus: Corpus) -> _Sentences:
    vocabulary = corpus.vocabulary
    is_break = vocabulary.forms_in({"\n"})
    is_end = is_break | vocabulary.forms_in({".", "!", "?"})
    # Numbers count for nothing, so that a line is the same whatever its date.
    is_word = np.append(~vocabulary.is_number, False)[vocabulary.term_of]
    # One sum gives both a sentence's hash, in the high bits, and its number of words, in the low ones.
    hashes = np.append(scramble(vocabulary.keys_and_shifts[0]), np.uint64(0))[vocabulary.term_of]
    marks = (hashes >> _SIZE_BITS << _SIZE_BITS | np.uint64(1)) * is_word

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
    return _Sentences(keys[worded], offsets[worded], begins_line[worded], owners[worded])


def _best_prefixes(gains: np.ndarray, firsts: np.ndarray) -> np.ndarray:
    """Return, for each run of gains, the length of its prefix with the highest sum; 0 if none is positive."""
    lengths = np.diff(firsts, append=len(gains))
    sums = np.cumsum(gains)
    sums -= np.repeat(sums[firsts] - gains[firsts], lengths)
    best = np.maximum.reduceat(sums, firsts)
    at_best = np.flatnonzero(sums == np.repeat(best, lengths))
    return np.where(best > 0, at_best[np.searchsorted(at_best, firsts)] - firsts + 1, 0)
