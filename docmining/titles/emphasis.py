"""How much the use of a phrase says about its document, by where it stands."""

import numpy as np

from docmining.language.lookups import scramble, spans
from docmining.titles.runs import bring_together, run_numbers, run_starts
from docmining.titles.sample import BODY, Sample
from docmining.titles.words import Words

_SHORT_TEXT = 30  # words; one use tells the subject of such a text, and a longer one needs more
_OPENING_WORDS, _OPENING_WEIGHT = 20, 2  # a text without a heading says its subject first
_IN_LABEL = 0.5  # the weight of what follows a label's first word, which is mostly size, colour and make
_SET_WORDING = 0.2  # the weight of words that a form or a formula supplies, and not the writer
_FIELD_NAME_WORDS = 3
_FORMULA_WORDS = 8
_FORMULA_HOLDERS, _FORMULA_SHARE = 3, 0.15  # how many of a group's documents, and what share, repeat a formula
_SIGNATURE_WORDS = 10  # in a line


def emphasis(sample: Sample) -> np.ndarray:
    """Return a weight for each word of the bodies. Uses that weigh 1 together make a phrase a document's subject."""
    words = sample.words
    weights = np.sqrt(_SHORT_TEXT / np.maximum(words.lengths, _SHORT_TEXT)).take(words.document)
    weights[words.place < _OPENING_WORDS] *= _OPENING_WEIGHT
    weights[sample.in_label & (words.place > 0)] = _IN_LABEL
    is_set = _in_formula(sample) | _in_field_name(words)
    # A text that is little else than a formula is about that formula.
    set_share = np.bincount(words.document, is_set, len(words.lengths)) / np.maximum(words.lengths, 1)
    weights[is_set] *= np.maximum(set_share, _SET_WORDING)[words.document[is_set]]
    weights[_in_signature(words) | (sample.source != BODY)] = 0
    return weights


def _in_field_name(words: Words) -> np.ndarray:
    """Mark the few words from the start of a line to a colon, which a form prints beside a blank."""
    is_inside, is_colon = words.syllables > 0, words.among(":")
    from_start = is_inside & words.after(words.among("\n-•"), at_edge=True)
    to_colon = is_inside & words.before(is_colon)
    for _ in range(_FIELD_NAME_WORDS - 1):
        from_start |= is_inside & words.after(from_start)
        to_colon |= is_inside & words.before(to_colon)
    return from_start & to_colon


def _in_formula(sample: Sample) -> np.ndarray:
    """Mark passages that many of a group's documents repeat word for word: mottos, footers, closing clauses."""
    keys, width = sample.words.key[sample.source == BODY], 1
    while width < _FORMULA_WORDS:
        keys, width = scramble(keys[:-width]) + keys[width:], 2 * width
    order, kinds = bring_together(keys)
    repeats = np.diff(kinds, append=len(order))
    at = order[spans(kinds[repeats >= _FORMULA_HOLDERS], repeats[repeats >= _FORMULA_HOLDERS])]
    documents = sample.owner[at]
    groups = sample.groups[documents]
    cells = run_numbers(run_starts(keys[at], groups), len(at))
    holders = np.bincount(cells[run_starts(cells, documents)])[cells]
    starts = at[holders >= np.maximum(_FORMULA_HOLDERS, _FORMULA_SHARE * np.bincount(sample.groups)[groups])]
    marked = np.zeros(len(sample.words), bool)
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
