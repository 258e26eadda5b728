"""The phrases that recur in a sample, where each is used, and how far each document is about each."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from docmining.language.keys import phrase_keys
from docmining.language.wordlists import parse_terms
from docmining.titles.emphasis import emphasis
from docmining.titles.runs import bring_together, run_numbers, run_starts
from docmining.titles.sample import FILE_NAME, HEADING, Sample
from docmining.titles.words import NOUN, VERB, Words

MOST_SYLLABLES = 8
_MOST_WORDS = 6
_SMALL_GROUP = 2  # documents
_IN_HEADING, _IN_FILE_NAME = 0.7, 0.5  # added to the support from a document's body, which is at most 1

# These join the parts of one noun phrase: khoa học và công nghệ; phòng, chống thiên tai.
JOINERS = [",", *parse_terms("và, của, về, cho, ở, tại, trên, với, lại")]
# What a paper does to its subject. Any subject line may have one of these, so no phrase does.
_ENACTING = parse_terms("ban hành, quy định, sửa đổi, bổ sung, bãi bỏ, phê duyệt, căn cứ")
LEAD_INS = [*_ENACTING, *parse_terms("luật, bộ luật, lĩnh vực")]  # the subject starts after one of these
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


def find_phrases(sample: Sample, stop_words: Collection[str]) -> Phrases:
    """Find every content word, and every run of words that ends in one and that two documents use."""
    words = sample.words
    is_part = _is_hyphenated(words)
    is_allowed = ~words.among([*stop_words, *_AUXILIARIES, *_ENACTING])
    is_content = (words.is_content | is_part) & is_allowed
    is_light = words.is_stop & np.isin(words.word_class, [NOUN, VERB]) & is_allowed
    is_pairable = is_content & (words.syllables == 2)
    is_dash = words.among("-") & words.after(is_pairable) & words.before(is_pairable)  # kinh tế - xã hội
    is_lead_in = words.among(LEAD_INS)
    is_cited = is_lead_in & words.is_capitalised  # thi hành Luật; but công ty luật
    goes_on = words.before((is_content | is_light | words.among(JOINERS) | is_dash) & ~is_cited)
    can_end = is_content & ~words.is_glue & ~words.before(words.is_glue)
    is_inside_word = ~words.is_spaced & words.after(words.is_glue | (words.syllables > 0))
    # In a group too small to have two documents agree, a second use anywhere has to do.
    is_small = (np.bincount(sample.groups) <= _SMALL_GROUP)[sample.groups][sample.owner]
    witness = np.where(is_small, -1 - np.arange(len(words)), sample.owner)
    banned = phrase_keys(list(stop_words))[0]

    can_start = (is_content | is_light) & (words.is_wordlike | words.is_capitalised)
    starts = np.flatnonzero(can_start & ~is_inside_word)
    keys, shifts, syllables = words.key[starts], words.shift[starts], words.syllables[starts]
    found = []
    for size in range(1, _MOST_WORDS + 1):
        last = starts + (size - 1)
        is_kept = (syllables <= MOST_SYLLABLES) & ~np.isin(keys, banned)
        recurs = is_kept & (_recurs(keys, witness[starts]) if size > 1 else True)
        at = np.flatnonzero(recurs & can_end[last])
        found.append((starts[at], last[at] + 1, keys[at]))

        at = np.flatnonzero(recurs & goes_on[last] & ~is_lead_in[starts])
        starts, shifts, added = starts[at], shifts[at], last[at] + 1
        keys, shifts = keys[at] + shifts * words.key[added], shifts * words.shift[added]
        syllables = syllables[at] + words.syllables[added] + is_dash[added]

    starts, ends, keys = map(np.concatenate, zip(*found, strict=True))
    order, firsts = bring_together(keys)
    return Phrases(starts[order], ends[order], run_numbers(firsts, len(order)), firsts, keys[order[firsts]])


def support(sample: Sample, phrases: Phrases) -> sparse.csr_array:
    """Return (documents, phrases): how far each document is about each phrase, from 0 to a little over 2."""
    sources, weights = sample.source[phrases.starts], emphasis(sample)[phrases.starts]

    def total(values: np.ndarray) -> sparse.csr_array:
        at = np.flatnonzero(values)
        cells = sample.owner[phrases.starts[at]], phrases.phrase[at]
        table = sparse.csr_array((values[at].astype(np.float32), cells), (len(sample.rows), len(phrases.keys)))
        table.data = np.minimum(table.data, 1)
        return table

    # A file's name only vouches for what some document says, or every Scan and Copy would be a title.
    in_name = (sources == FILE_NAME) & (phrases.share(sources == FILE_NAME) < 1)[phrases.phrase]
    return total(weights) + _IN_HEADING * total(sources == HEADING) + _IN_FILE_NAME * total(in_name)


def word_table(phrases: Phrases, length: int) -> np.ndarray:
    """Return (places, phrases): each phrase's content words as phrases of their own, with repeats to fill the rest."""
    is_lone = phrases.ends - phrases.starts == 1
    phrase_at = np.full(length, -1)
    phrase_at[phrases.starts[is_lone]] = phrases.phrase[is_lone]
    starts, ends = phrases.first_uses
    table = phrase_at[np.minimum(starts + np.arange(_MOST_WORDS)[:, None], ends - 1)]
    is_plain = (table >= 0).sum(axis=0) > 0
    return np.where(table >= 0, table, np.where(is_plain & (table[-1] >= 0), table[-1], np.arange(len(starts))))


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
