"""Whether a phrase is whole, or a piece of a longer one, by the words that stand beside its uses."""

import numpy as np

from docmining.language.lookups import scramble
from docmining.language.wordlists import parse_terms
from docmining.titles.phrases import JOINERS, LEAD_INS, Phrases
from docmining.titles.runs import bring_together
from docmining.titles.sample import Sample
from docmining.titles.words import NOUN, OTHER, VERB, Words

# Each pair is (shares of a phrase's uses, the factors at those shares).
_IN_LONGER = ([0.45, 0.85], [1, 0.25])  # beside one and the same word, so part of a longer phrase
_AS_HEAD = ([0.05, 0.35], [0.25, 1])  # not after a noun; otherwise it only qualifies others, as nguyên tử does
_CLOSED = ([0.15, 0.5], [0.2, 1])  # with no object, name or number after it
_AFTER_ADVERB = ([0.05, 0.25], [1, 0.35])  # which gives away a verb or an adjective that the tagger does not know
_COUNTED = ([0.05, 0.4], [1, 0.55])  # after các or một, so one of many things, and no subject: các doanh nghiệp

_COUNTERS = parse_terms("các, những, một")
_THIS = ["này"]  # Thông tư này points at the paper itself
PERSONS = ["người"]  # a stop word that starts noun phrases: người lao động
_ADVERBS = parse_terms("""
    đã, đang, sẽ, vừa, vẫn, cũng, đều, không, ko, chưa, phải, nên, muốn, có thể, hãy, rất, khá, quá, hơi,
    to, will, can, not, very""")
_OBLIQUE = parse_terms("của, ở, tại, thuộc")  # what follows these is an owner or a place, and not the subject


def wholeness(sample: Sample, phrases: Phrases) -> np.ndarray:
    """Return a factor for each phrase, which is 1 for a whole one."""
    words, starts = sample.words, phrases.starts
    is_noun = words.is_content & (words.word_class != VERB) & ~words.among(LEAD_INS)
    return (
        np.interp(_in_longer(words, phrases), *_IN_LONGER)
        * np.interp(_closed(sample, phrases), *_CLOSED)
        * np.interp(phrases.share(~words.after(is_noun | words.among(_OBLIQUE))[starts]), *_AS_HEAD)
        * np.interp(phrases.share(words.after(words.among(_ADVERBS))[starts]), *_AFTER_ADVERB)
        * np.interp(phrases.share(words.after(words.among(_COUNTERS))[starts]), *_COUNTED)
    )


def _in_longer(words: Words, phrases: Phrases) -> np.ndarray:
    """Return the share of each phrase's uses in which it is a fragment of one and the same longer phrase.

    A verb's object is whole without the verb, and (người) lao động nữ without its first word. So is a phrase that ends
    in a full noun without what follows, which only narrows it: áo ba lỗ (nữ).
    """
    is_long = words.syllables > 1
    is_function = words.is_stop & (words.word_class == OTHER) & ~words.among(PERSONS)
    is_full_noun = is_long & (words.word_class == NOUN)
    is_verb = (words.word_class == VERB) & ~(words.is_capitalised & words.after(words.syllables > 0))
    governs = is_function | is_verb & is_long | (is_verb | words.among(PERSONS)) & words.before(is_full_noun)
    is_apart = is_function | words.is_stop & words.after(is_long) | words.before(words.among(_THIS))
    starts, ends = phrases.first_uses
    ends_whole = is_full_noun & ~words.is_weak & ~words.is_capitalised & words.after(words.is_content)
    is_broader = ends_whole[ends - 1] & (ends - starts > 1)
    return np.maximum(
        _commonest_neighbour(words, phrases, phrases.starts, -1, ~governs),
        _commonest_neighbour(words, phrases, phrases.ends - 1, 1, ~is_apart) * ~is_broader,
    )


def _closed(sample: Sample, phrases: Phrases) -> np.ndarray:
    """Return the share of each phrase's uses whose last word wants no more: người nộp (thuế), bài tập chương (3)."""
    words, lasts = sample.words, phrases.ends - 1
    is_name = (words.syllables > 0) & (words.is_capitalised | ~words.is_wordlike)
    is_open = np.select(
        [words.word_class == VERB, words.is_weak],
        [
            words.before(words.is_content & ~words.is_weak),
            words.before(words.is_content | is_name | words.among(_THIS)),
        ],
        words.before(is_name) & (words.syllables == 1) & ~words.is_foreign & ~sample.in_label,
    )
    return phrases.share(~is_open[lasts] | (lasts == phrases.starts))


def _commonest_neighbour(
    words: Words, phrases: Phrases, edges: np.ndarray, step: int, counts: np.ndarray
) -> np.ndarray:
    """Return the share of each phrase's uses that have its commonest neighbour on one side, across any joiner."""
    beside = words.before if step > 0 else words.after
    is_content = counts & words.is_wordlike & ~words.among([*JOINERS, *LEAD_INS])
    is_joined = beside(words.among([*JOINERS, "-"]) & beside(is_content))[edges]
    uses = np.flatnonzero(beside(is_content)[edges] | is_joined)
    neighbours = words.key[edges[uses] + step * (1 + is_joined[uses])]
    order, kinds = bring_together(scramble(neighbours) + phrases.phrase[uses].astype(np.uint64))
    most = np.zeros(len(phrases.keys), np.intp)
    np.maximum.at(most, phrases.phrase[uses[order[kinds]]], np.diff(kinds, append=len(uses)))
    return most / (phrases.counts + 1)  # so that one use or two prove little
