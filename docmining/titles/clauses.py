"""Propose a title for a document that has no heading: the best clause of its opening."""

from functools import partial

import numpy as np

from docmining.language.casing import capitalise
from docmining.language.lookups import scramble
from docmining.language.wordlists import parse_terms
from docmining.titles.runs import best_of_runs, bring_together, run_numbers
from docmining.titles.words import Words
from docmining.vectors.corpus import Corpus, Vocabulary

_OPENING_WORDS = 64
_SHORT_TEXT = 22  # syllables; a text of one line and no more than this is its own title
_SYLLABLES = ([3, 5, 9, 18, 26, 36], [0.05, 0.5, 1, 1, 0.75, 0.3])  # a clause's length, and how well it suits a title
_MOST_PIECES = 6
_CUT_OFF_WORDS = 12
# The place, in words, at which a clause is worth half. In a list of items or exercises the first says what it is of.
_HALVING, _HALVING_IN_LIST = 40, 4
_LABEL_WORDS = 3
_USUAL_FIGURES, _PER_SPARE_FIGURE = 5, 0.7  # more numbers and lone letters are a table's row or a formula
_LOOSE_END = 0.4  # how well a title ends inside a clause, before a preposition or a comma

_REPORTING = parse_terms("rằng, cho biết, cho hay, cho thấy, chia sẻ, khẳng định, nhận định, nói")
# A clause is whole without the part that one of these begins, and reads badly if it starts with one.
_LINKS = parse_terms("""
    nhưng, nên, vì, bởi, bởi vì, do, để, nhằm, khi, sau khi, trước khi, trong khi, nếu, khiến, mà, dù, mặc dù, tuy,
    trong đó, gồm, bao gồm, đồng thời, theo, sau, nhờ, kể từ, trừ, thì""")
_LOOSE_LINKS = parse_terms("và, hoặc, với, tại, ở, trong, từ, vào, như, bằng, đối với, cùng, thông qua, trên, trước")
_TIMES = parse_terms("ngày, sáng, trưa, chiều, tối, đêm, hôm, hôm qua, hôm nay, mới đây, hiện nay")
# With a capital, one of these starts a sentence even where the line break after a headline has been lost.
_OPENERS = _TIMES + _LINKS + parse_terms("một, các, những, nhiều, đó, đây, trước, trong, tại, với, vào, ông, bà, ảnh")
# These point at something outside the clause.
_POINTERS = parse_terms("này, đó, đây, ấy, họ, nó, vậy, nay, hôm, hôm qua, hôm nay, sau đây, tuy nhiên, cũng, còn")


def best_clauses(corpus: Corpus) -> list[str]:
    """Return one for each document, which is empty if it has no words."""
    blocks = corpus.map_blocks(partial(_propose, corpus.vocabulary), _OPENING_WORDS) if len(corpus) else []
    return [title for block in blocks for title in block]


def _propose(vocabulary: Vocabulary, ids: np.ndarray, lengths: np.ndarray) -> list[str]:
    if not len(ids):
        return [""] * len(lengths)
    words = Words(vocabulary, ids, lengths)
    starts, ends = words.firsts.copy(), words.firsts + lengths
    is_long = (np.bincount(words.document, words.syllables, len(lengths)) > _SHORT_TEXT) | (lengths > 2 * _SHORT_TEXT)
    ends[is_long] = np.minimum(ends, starts + _CUT_OFF_WORDS)[is_long]
    is_cut_off = is_long.copy()
    if is_long.any():
        clause_starts, clause_ends, goes_on = _choose_clauses(words, is_long)
        owners = words.document[clause_starts]
        starts[owners], ends[owners], is_cut_off[owners] = clause_starts, clause_ends, goes_on
    texts = (text.rstrip(".,;: ") for text in words.texts(starts, ends))
    return [capitalise(text) + "…" * cut if text else "" for text, cut in zip(texts, is_cut_off.tolist(), strict=True)]


def _choose_clauses(words: Words, is_wanted: np.ndarray) -> tuple[np.ndarray, ...]:
    """Return the start and end of each wanted document's best clause, if any, and whether it is cut short."""
    is_word, is_label = words.syllables > 0, _is_list_label(words)
    is_full_stop = (words.among(".!?;:|\n") & ~words.is_glue) | is_label
    is_full_stop |= words.among(["...", "…"]) & words.before(words.is_capitalised | words.among("\n"), at_edge=True)
    is_pause = words.among(",(") | (words.among("-–—") & words.is_spaced & words.before(words.is_spaced))
    is_opener = words.among(_OPENERS) & words.is_capitalised & ~words.is_upper & words.after(is_word)
    opens = (
        _openings(words, words.after(is_full_stop, at_edge=True) | is_opener, is_pause)
        * ~is_full_stop
        * is_wanted[words.document]
    )
    closes = _closings(words, words.before(is_full_stop | is_opener), is_pause)

    # Pair each opening with the next few closings.
    firsts, lasts = np.flatnonzero(opens), np.flatnonzero(closes)
    pairs = np.searchsorted(lasts, firsts)[:, None] + np.arange(_MOST_PIECES)
    starts = np.repeat(firsts, _MOST_PIECES)[pairs.ravel() < len(lasts)]
    ends = lasts[pairs[pairs < len(lasts)]] + 1
    total = partial(words.total, starts=starts, ends=ends)

    syllables = total(words.syllables)
    scores = total(_weights(words)) / np.maximum(syllables, 1) ** 0.7 * np.interp(syllables, *_SYLLABLES, 0, 0)
    is_listing = np.bincount(words.document[is_label & (words.place < _LABEL_WORDS)], minlength=len(is_wanted)) > 0
    halving = np.where(is_listing, _HALVING_IN_LIST, _HALVING)[words.document[starts]]
    scores *= opens[starts] * closes[ends - 1] / (1 + words.place[starts] / halving)
    scores *= np.where(closes[ends - 1] < 1, np.interp(syllables, [7, 13], [0.4, 1]), 1)  # else a subject, with no verb
    scores *= 0.6 ** total(words.among(_POINTERS + _REPORTING)) * 0.95 ** total(~is_word & ~words.is_glue)
    scores *= _PER_SPARE_FIGURE ** np.maximum(total(is_word & ~words.is_wordlike) - _USUAL_FIGURES, 0)
    is_paired = (total(words.among("(“[")) == total(words.among(")”]"))) & (total(words.among('"')) % 2 == 0)
    scores *= (
        is_paired
        & (total(is_full_stop | words.before(is_opener)) == words.before(is_opener)[ends - 1])
        & (words.document[starts] == words.document[ends - 1])
    )
    usable = np.flatnonzero(scores > 0)
    best = usable[best_of_runs(scores[usable], words.document[starts[usable]])] if len(usable) else usable
    last = ends[best] - 1
    return starts[best], ends[best] + words.before(words.among("?"))[last], closes[last] == _LOOSE_END


def _is_list_label(words: Words) -> np.ndarray:
    """Mark the 1., a), dash or the number of Câu 1: that begins a line."""
    begins = words.after(words.among("\n"), at_edge=True)
    is_counted = words.after(begins & words.among(["bài", "câu", "bài tập"])) & ~words.is_wordlike
    is_counted |= words.after(is_counted) & words.is_glue  # Bài 1-2
    is_counted |= words.after(is_counted & words.is_glue)
    is_number = is_counted | (begins & ~words.is_wordlike & ((words.syllables == 0) | words.before(words.among(".):"))))
    return (is_number & ~words.among('"“(')) | (words.after(is_number) & words.among(".)"))


def _openings(words: Words, starts_sentence: np.ndarray, is_pause: np.ndarray) -> np.ndarray:
    """Return how well a title would start at each word."""
    is_link = words.among(_LINKS + _LOOSE_LINKS) | (
        words.among(_TIMES) & words.before(~words.is_wordlike | words.is_stop)
    )
    # The main clause follows an introduction: "Theo Bộ Y tế, …", "Sáng 5/3, …".
    places = np.arange(len(words))
    piece = np.roll(np.maximum.accumulate(places * (starts_sentence | words.after(is_pause))), 1)
    is_aside = is_link[piece] | (words.is_stop[piece] & (places - piece < 8))
    follows_aside = (starts_sentence[piece] & is_aside) | np.roll(words.among(_REPORTING), 2)
    quality = np.select(
        [
            starts_sentence,
            words.after(words.among(["rằng", "cho biết", "hãy"])),
            words.after(is_pause & ~words.among("(")),
        ],
        [1, 0.9, np.where(follows_aside, 1, 0.45)],
    )
    return quality * ((words.syllables > 0) | words.among('"“')) * np.where(is_link | words.among(_POINTERS), 0.2, 1)


def _closings(words: Words, ends_sentence: np.ndarray, is_pause: np.ndarray) -> np.ndarray:
    """Return how well a title would end with each word."""
    ends_text = (words.place == words.lengths[words.document] - 1) & (words.place < _OPENING_WORDS - 1)
    is_link = words.among(_LINKS) | (words.among(["trong"]) & words.before(words.among(["đó"])))
    is_link |= words.after(is_link) & words.among(["đó"])
    # A comma before a content word is mostly inside a list.
    ends_clause = is_pause & words.before(words.is_stop)
    quality = np.select(
        [
            (ends_sentence | ends_text) & ~is_link,
            words.is_stop,
            words.before(ends_clause | is_link),
            words.before(is_pause | words.among(_LOOSE_LINKS)),
        ],
        [1, 0, 0.7, _LOOSE_END],
    )
    return quality * ((words.syllables > 0) | words.among(')"”%'))


def _weights(words: Words) -> np.ndarray:
    """Return how much each word says about its document, as whole numbers, whose sums are exact in any order."""
    order, kinds = bring_together(scramble(words.key) + words.document.astype(np.uint64))
    repeats = np.empty(len(words))
    repeats[order] = np.diff(kinds, append=len(words))[run_numbers(kinds, len(words))]
    worth = np.select([~words.is_wordlike | words.is_stop, words.is_weak], [0, 0.4], 1)
    return (100 * worth * np.minimum(words.syllables, 2) * np.sqrt(np.minimum(repeats, 4))).astype(np.int32)
