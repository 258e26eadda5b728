"""The stretches of text that could be phrases, gathered by phrase and group."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from docmining.language.keys import phrase_keys
from docmining.language.tables import scramble, spans
from docmining.titles.lexicon import lexicon
from docmining.titles.runs import best_of_runs, bring_together, run_numbers, run_starts
from docmining.titles.sample import Sample

_MOST_WORDS = 4
MOST_SYLLABLES = 6


@dataclass(frozen=True, eq=False)
class Uses:
    """Stretches of the sample's words. Those of one phrase in one group, a candidate, stand together."""

    starts: np.ndarray
    ends: np.ndarray
    keys: np.ndarray
    candidate: np.ndarray
    firsts: np.ndarray  # each candidate's first use

    def of(self, candidates: np.ndarray) -> "Uses":
        counts = np.diff(self.firsts, append=len(self.starts))[candidates]
        at, firsts = spans(self.firsts[candidates], counts), np.cumsum(counts) - counts
        return Uses(self.starts[at], self.ends[at], self.keys[at], run_numbers(firsts, len(at)), firsts)

    def mean(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.candidate, values) / np.bincount(self.candidate)

    def commonest(self, kinds: np.ndarray, votes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each candidate's first use of the kind with most votes, and those votes over all its uses."""
        order, starts = bring_together(scramble(kinds.astype(np.uint64)) + self.candidate.astype(np.uint64))
        totals = np.zeros(len(order))
        totals[order[starts]] = np.add.reduceat(votes[order].astype(float), starts)
        best = best_of_runs(totals, self.candidate)
        return best, totals[best] / np.bincount(self.candidate)


def find_uses(sample: Sample, stop_words: Collection[str]) -> Uses:
    """Find every run of content words, and every phrase of the thesaurus, which may hold a stop word."""
    words, known = sample.words, lexicon()
    is_hyphen = words.is_glue & words.among("-&")
    is_part = is_hyphen | words.after(is_hyphen) | words.before(is_hyphen)
    is_allowed = (words.is_wordlike | is_part) & ~words.among(stop_words)
    is_content = is_allowed & (~words.is_stop | is_part)
    can_end = ~words.is_glue & ~words.before(words.is_glue)
    goes_on = words.before(is_allowed)
    banned = phrase_keys(list(stop_words))[0]

    starts = np.flatnonzero(is_allowed & (words.is_wordlike | words.is_capitalised & ~words.is_stop))
    starts = starts[(words.is_spaced | ~words.after(words.is_glue | (words.syllables > 0)))[starts]]
    keys, shifts, syllables = words.key[starts], words.shift[starts], words.syllables[starts]
    content = is_content[starts].astype(np.int8)
    found = []
    for size in range(1, _MOST_WORDS + 1):
        last = starts + (size - 1)
        entries = known.find(keys) if size > 1 else words.entry[starts]
        is_phrase = (content == size) | ((size > 1) & known.is_topical[entries])
        is_phrase &= (size == 1) | ~known.is_stop[entries]
        at = np.flatnonzero(is_phrase & can_end[last] & (syllables <= MOST_SYLLABLES))
        at = at[~np.isin(keys[at], banned)]
        found.append((starts[at], last[at] + 1, keys[at]))

        at = np.flatnonzero(goes_on[last] & (syllables < MOST_SYLLABLES))
        starts, shifts, added = starts[at], shifts[at], last[at] + 1
        keys, shifts = keys[at] + shifts * words.key[added], shifts * words.shift[added]
        syllables, content = syllables[at] + words.syllables[added], content[at] + is_content[added]

    starts, ends, keys = map(np.concatenate, zip(*found, strict=True))
    by_place = np.argsort(starts, kind="stable")
    order = by_place[bring_together(keys[by_place])[0]]
    starts, ends, keys = starts[order], ends[order], keys[order]
    firsts = run_starts(keys, sample.groups[words.document[starts]])
    return Uses(starts, ends, keys, run_numbers(firsts, len(starts)), firsts)
