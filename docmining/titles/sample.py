"""The bounded part of each group that its title is drawn from."""

import re
from dataclasses import dataclass

import numpy as np

from docmining.language.keys import phrase_keys
from docmining.language.normalise import normalise
from docmining.language.tables import KeyNumbers, scramble, spans
from docmining.titles.runs import bring_together, run_numbers, run_starts
from docmining.titles.words import Words
from docmining.vectors.corpus import Corpus

_ALL_WORDS = 250_000
_GROUP_WORDS = (5000, 20_000)  # the least and the most, however many groups share those
_DOCUMENT_WORDS = (200, 1500)  # the least and the most that are read of a long document
_DOCUMENTS = (5, 400)  # and how many of a group's are read
_TYPICAL_SHARE = 0.8  # of a large group, by fit; the rest are its strays

_OPENING_WORDS = 25
_FORMULA_WORDS = 8
_SIGNATURE_WORDS = 10
_PIECE = re.compile(r"\w+|[^\w ]")


@dataclass(frozen=True, eq=False)
class Sample:
    """Documents come group by group, best fit first. The background is the last group."""

    words: Words
    rows: np.ndarray  # each document's row in the corpus
    headings: list[str]  # each document's, or ""
    groups: np.ndarray  # each document's group
    counts: np.ndarray  # how many documents each group has here
    sizes: np.ndarray  # and how many in the corpus


def draw_sample(corpus: Corpus, labels: np.ndarray, fits: np.ndarray) -> Sample:
    k = int(labels.max()) + 1
    labels = np.where(labels < 0, k, labels)
    sizes = np.bincount(labels, minlength=k + 1)
    budget = np.clip(_ALL_WORDS // k, *_GROUP_WORDS)
    most = np.clip(budget // np.maximum(sizes, 1), *_DOCUMENT_WORDS)
    lengths = np.minimum(corpus.ends - corpus.starts, most[labels])
    wanted = np.ceil(sizes * budget / np.maximum(np.bincount(labels, lengths, k + 1), 1))
    counts = np.minimum(sizes, np.clip(wanted, *_DOCUMENTS)).astype(np.intp)

    # Even steps down the order of fit: the best fits alone would all be about one story.
    groups = np.repeat(np.arange(k + 1), counts)
    steps = np.maximum(1, _TYPICAL_SHARE * sizes[groups] / counts[groups])
    ranks = (spans(np.zeros_like(counts), counts) * steps).astype(np.intp)
    # Rounded, so that the last bits of a sum, which vary between machines, decide nothing.
    rows = np.lexsort((-np.round(fits, 4), labels))[(np.cumsum(sizes) - sizes)[groups] + ranks]
    ids = corpus.words.take(spans(corpus.starts[rows], lengths[rows]))
    headings = [corpus.entries[row].heading or "" for row in rows.tolist()]
    return Sample(Words(corpus.vocabulary, ids, lengths[rows]), rows, headings, groups, counts, sizes)


def weigh_places(sample: Sample) -> np.ndarray:
    """Return how much a use of a phrase counts at each place: less in a long text, little in set wording."""
    words = sample.words
    weights = (np.maximum(words.lengths / _DOCUMENT_WORDS[0], 1) ** -0.6).take(words.document)
    lacks_heading = np.array([not heading for heading in sample.headings]).take(words.document)
    weights[lacks_heading & (words.place < _OPENING_WORDS)] = 2
    weights[_in_formula(sample) | _in_field_name(words)] *= 0.15
    weights[_in_signature(words)] *= 0.02
    return weights


def find_in_headings(sample: Sample, documents: np.ndarray, keys: np.ndarray, most: int) -> np.ndarray:
    """Return whether each document's heading holds the phrase of at most `most` syllables."""
    lines = "\n".join(heading.replace("\n", " ") for heading in sample.headings)
    pieces = _PIECE.findall(f"\n{normalise(lines).lower()}")
    is_break = np.array(pieces) == "\n"
    owners = (np.cumsum(is_break) - 1).astype(np.uint64)
    own_keys, shifts = phrase_keys(pieces)
    held = [own_keys]
    for _ in range(1, most):
        held.append(own_keys + shifts * np.roll(held[-1], -1))
    cells = scramble(scramble(np.array(held)) + owners)
    wanted = scramble(scramble(keys) + documents.astype(np.uint64))
    table = KeyNumbers()
    table.number(cells.ravel())
    return table.find(wanted) >= 0


def _in_field_name(words: Words) -> np.ndarray:
    """Mark the few words before a colon that a form prints beside a blank."""
    is_inside = words.syllables > 0
    is_name = is_inside & words.before(words.among(":"))
    for _ in range(2):
        is_name |= is_inside & words.before(is_name)
    return is_name


def _in_formula(sample: Sample) -> np.ndarray:
    """Mark passages that many of a group's documents repeat word for word: mottos, footers, closing clauses."""
    words = sample.words
    keys, width = words.key, 1
    while width < _FORMULA_WORDS:
        keys, width = scramble(keys[:-width]) + keys[width:], 2 * width
    order, kinds = bring_together(keys)
    repeats = np.diff(kinds, append=len(order))
    at = order[spans(kinds[repeats > 2], repeats[repeats > 2])]
    documents = words.document[at]
    groups = sample.groups[documents]
    cells = run_numbers(run_starts(keys[at], groups), len(at))
    holders = np.bincount(cells[run_starts(cells, documents)])[cells]
    starts = at[holders >= np.maximum(3, 0.15 * sample.counts[groups])]
    marked = np.zeros(len(words), bool)
    marked[spans(starts, np.full(len(starts), _FORMULA_WORDS))] = True
    return marked


def _in_signature(words: Words) -> np.ndarray:
    """Mark the short lines that close a text of longer ones: a byline, a source, a title and a name."""
    lines = np.flatnonzero(words.after(words.among("\n"), at_edge=True))
    lengths = np.diff(lines, append=len(words))
    is_long = lengths > _SIGNATURE_WORDS
    ends = words.firsts + words.lengths
    body_ends = np.zeros_like(ends)
    np.maximum.at(body_ends, words.document[lines[is_long]], (lines + lengths)[is_long])
    is_signed = (ends - body_ends) * 2 < words.lengths
    return np.arange(len(words)) >= np.where(is_signed & (body_ends > 0), body_ends, ends).take(words.document)
