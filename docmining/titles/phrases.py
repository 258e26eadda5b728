"""The phrases that recur in a sample, where each is used, and how far each document is about each."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from docmining.language.lookups import phrase_keys, scramble, spans
from docmining.language.wordlists import parse_terms
from docmining.titles.runs import bring_together, run_numbers, run_starts
from docmining.titles.sample import BODY, FILE_NAME, FOLDER, HEADING, Sample
from docmining.titles.subjects import is_listed
from docmining.titles.words import MOST_SYLLABLES, NOUN, VERB, Words, dictionary

_MOST_WORDS = 6
_SMALL_GROUP = 2  # documents
_SELDOM = 0.02  # a phrase that never stands alone is taken to do so this often
_ENOUGH_USES = 40  # of a phrase, to tell how it is spelt and what stands beside it
_SHORT_TEXT = 30  # words; one use tells the subject of such a text, and a longer one needs more
_OPENING_WORDS, _OPENING_WEIGHT = 20, 2  # a text without a heading says its subject first
_IN_LABEL = 0.5  # the weight of what follows a label's first word, which is mostly size, colour and make
_FIELD_NAME_WORDS = 3
_FORMULA_WORDS = 8
_FORMULA_HOLDERS, _FORMULA_SHARE = 3, 0.15  # how many of a group's documents, and what share, repeat a formula
_SIGNATURE_WORDS = 10  # in a line

# These join the parts of one noun phrase: khoa học và công nghệ; phòng, chống thiên tai.
JOINERS = [",", *parse_terms("và, của, về, cho, ở, tại, trên, với, lại")]
PERSONS = ["người"]  # a stop word that starts noun phrases: người lao động
# What a paper does to its subject. Any subject line may have one of these, so no phrase does.
_ENACTING = parse_terms("ban hành, quy định, sửa đổi, bổ sung, bãi bỏ, phê duyệt, căn cứ")
LEAD_INS = [*_ENACTING, *parse_terms("luật, bộ luật, dự thảo, lĩnh vực")]  # the subject starts after one of these
# These verbs make a clause of whatever holds them.
_AUXILIARIES = parse_terms("là, có, được, bị, phải, cần, nên, muốn, thấy, theo, thuộc, gồm, bao gồm, xong")


@dataclass(frozen=True, eq=False)
class Phrases:
    """Uses are stretches of the sample's words. Those of one phrase stand together."""

    starts: np.ndarray
    ends: np.ndarray
    phrase: np.ndarray  # for each use
    firsts: np.ndarray  # for each phrase, its first use
    keys: np.ndarray  # for each phrase

    @cached_property
    def counts(self) -> np.ndarray:
        return np.diff(self.firsts, append=len(self.starts))

    @property
    def first_uses(self) -> tuple[np.ndarray, np.ndarray]:
        """Their starts and ends."""
        return self.starts[self.firsts], self.ends[self.firsts]

    def share(self, marked: np.ndarray) -> np.ndarray:
        """Return the share of each phrase's uses that are marked."""
        return np.bincount(self.phrase, marked, len(self.firsts)) / self.counts

    def select(self, chosen: np.ndarray) -> "Phrases":
        """Return some of the phrases, each with an even spread of its uses."""
        counts = self.counts[chosen]
        kept = np.minimum(counts, _ENOUGH_USES)
        phrase = np.repeat(np.arange(len(chosen)), kept)
        uses = self.firsts[chosen][phrase] + spans(np.zeros_like(kept), kept) * counts[phrase] // kept[phrase]
        return Phrases(self.starts[uses], self.ends[uses], phrase, np.cumsum(kept) - kept, self.keys[chosen])


def find_phrases(sample: Sample, stop_words: Collection[str]) -> Phrases:
    """Find every content word, and every run of words that ends in one and that two documents use."""
    words = sample.words
    is_part = _is_hyphenated(words)
    is_allowed = ~words.among([*stop_words, *_AUXILIARIES, *_ENACTING])
    is_content = (words.is_content | is_part) & is_allowed
    in_term, ends_term = _in_terms(words, ~words.among(stop_words) & ~is_content & (words.syllables > 0))
    is_light = words.is_stop & (np.isin(words.word_class, [NOUN, VERB]) | words.among(PERSONS)) & is_allowed
    is_pairable = is_content & (words.syllables == 2)
    is_dash = words.among("-") & words.after(is_pairable) & words.before(is_pairable)  # kinh tế - xã hội
    is_lead_in = words.among(LEAD_INS)
    is_cited = is_lead_in & (words.is_capitalised | (words.syllables > 1))  # thi hành Luật; but công ty luật
    goes_on = words.before((is_content | is_light | in_term | words.among(JOINERS) | is_dash) & ~is_cited)
    # A caption shows where a name ends, even on a stop word: đơn xin việc, hệ thống số.
    ends_caption = words.before(words.among(";"), at_edge=True) & (sample.source != BODY) & is_allowed
    ends_caption &= words.is_accented & words.after(is_content | words.is_weak)
    goes_on |= words.before(ends_caption)
    can_end = (
        (is_content | ends_term | ends_caption)
        & ~words.before(ends_term)
        & ~words.is_glue
        & ~words.before(words.is_glue)
    )
    is_inside_word = ~words.is_spaced & words.after(words.is_glue | (words.syllables > 0))
    # In a group too small to have two documents agree, a second use anywhere has to do.
    is_small = (np.bincount(sample.groups) <= _SMALL_GROUP)[sample.groups][sample.owner]
    witness = np.where(is_small, -1 - np.arange(len(words)), sample.owner)
    banned = phrase_keys(list(stop_words))[0]

    can_start = (is_content | is_light) & (words.is_wordlike | words.is_capitalised)
    starts = np.flatnonzero(can_start & ~is_inside_word & ~words.after(in_term & ~ends_term))
    keys, shifts, syllables = words.key[starts], words.shift[starts], words.syllables[starts]
    found = []
    for size in range(1, _MOST_WORDS + 1):
        last = starts + (size - 1)
        is_kept = (syllables <= MOST_SYLLABLES) & ~np.isin(keys, banned)
        recurs = is_kept & (_recurs(keys, witness[starts]) if size > 1 else True)
        at = np.flatnonzero(recurs & can_end[last] & (is_content[last] | (size > 1)))
        found.append((starts[at], last[at] + 1, keys[at]))

        at = np.flatnonzero(recurs & goes_on[last] & ~is_lead_in[starts])
        starts, shifts, added = starts[at], shifts[at], last[at] + 1
        keys, shifts = keys[at] + shifts * words.key[added], shifts * words.shift[added]
        syllables = syllables[at] + words.syllables[added] + is_dash[added]

    starts, ends, keys = map(np.concatenate, zip(*found, strict=True))
    order, firsts = bring_together(keys)
    return Phrases(starts[order], ends[order], run_numbers(firsts, len(order)), firsts, keys[order[firsts]])


def support(sample: Sample, phrases: Phrases) -> list[sparse.csr_array]:
    """Return (documents, phrases) tables from 0 to 1: how far a body, a caption and a folder are about a phrase."""
    sources = sample.source[phrases.starts]

    def total(values: np.ndarray) -> sparse.csr_array:
        at = np.flatnonzero(values)
        cells = sample.owner[phrases.starts[at]], phrases.phrase[at]
        table = sparse.csr_array((values[at].astype(np.float32), cells), (len(sample.rows), len(phrases.keys)))
        table.data = np.minimum(table.data, 1)
        return table

    in_caption = np.isin(sources, [HEADING, FILE_NAME])
    return [total(_emphasis(sample)[phrases.starts]), total(in_caption), total(sources == FOLDER)]


def is_vouched_for(sample: Sample, phrases: Phrases) -> np.ndarray:
    """Mark what a document says, or a name has in Vietnamese words. Else every Scan and Copy would be a title."""
    words, starts, ends = sample.words, phrases.starts, phrases.ends
    sources = sample.source[starts]
    is_word = words.where(dictionary().__contains__, sample.source >= FILE_NAME)
    is_worded = (words.total(is_word, starts, ends) == ends - starts) & (words.total(words.syllables, starts, ends) > 1)
    return phrases.share((sources < FILE_NAME) | is_worded | ((sources == FOLDER) & words.is_accented[starts])) > 0


def standing_alone(sample: Sample, phrases: Phrases) -> np.ndarray:
    """Return from near 0 to 1 how often each phrase stands with no content word on either side, as a whole term can."""
    words = sample.words
    is_inner = words.is_content & ~words.among(LEAD_INS)
    is_alone = ~words.after(is_inner)[phrases.starts] & ~words.before(is_inner)[phrases.ends - 1]
    return np.sqrt(phrases.share(is_alone) + _SELDOM)


def word_table(phrases: Phrases, columns: np.ndarray, length: int) -> np.ndarray:
    """Return (places, columns): each phrase's content words as phrases of their own, with repeats to fill the rest."""
    is_lone = phrases.ends - phrases.starts == 1
    phrase_at = np.full(length, -1)
    phrase_at[phrases.starts[is_lone]] = phrases.phrase[is_lone]
    table = np.tile(columns, (_MOST_WORDS, 1))
    own = columns[columns < len(phrases.keys)]
    starts, ends = (each[own] for each in phrases.first_uses)
    found = phrase_at[starts + np.arange(_MOST_WORDS)[:, None] % (ends - starts)]
    table[:, : len(own)] = np.where(found >= 0, found, own)
    return table


def _emphasis(sample: Sample) -> np.ndarray:
    """Return a weight for each word of the bodies. Uses that weigh 1 together make a phrase a document's subject."""
    words = sample.words
    weights = np.sqrt(_SHORT_TEXT / np.maximum(words.lengths, _SHORT_TEXT)).take(words.document)
    weights[words.place < _OPENING_WORDS] *= _OPENING_WEIGHT
    weights[sample.in_label & (words.place > 0)] = _IN_LABEL
    is_set = _in_formula(sample) | _in_field_name(words)
    # What a form or a formula supplies says nothing of the text, unless that is little else.
    set_share = np.bincount(words.document, is_set, len(words.lengths)) / np.maximum(words.lengths, 1)
    weights[is_set] *= set_share[words.document[is_set]] ** 3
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


def _in_terms(words: Words, marked: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of the marked words, mark those inside a term of the thesaurus (người có công) and at its end (nhà ở)."""
    at = np.flatnonzero(marked[1:-1]) + 1
    two = words.key[at - 1] + words.shift[at - 1] * words.key[at]
    three = two + words.shift[at - 1] * words.shift[at] * words.key[at + 1]
    is_inside, is_end = np.zeros((2, len(words)), bool)
    is_end[at], is_inside[at] = is_listed(two), is_listed(three)
    return is_inside | is_end, is_end


def _is_hyphenated(words: Words) -> np.ndarray:
    """Mark the parts of Covid-19 and R&D."""
    is_hyphen = words.is_glue & words.among("-&")
    return is_hyphen | words.after(is_hyphen) | words.before(is_hyphen)


def _recurs(keys: np.ndarray, witnesses: np.ndarray) -> np.ndarray:
    """Mark the keys that have more than one witness."""
    order, kinds = bring_together(keys)
    kind = run_numbers(kinds, len(order))
    recurs = np.empty(len(keys), bool)
    recurs[order] = (np.bincount(kind[run_starts(kind, witnesses[order])]) > 1)[kind]
    return recurs
