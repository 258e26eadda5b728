"""Words as they were written (forms) and as they are counted (terms)."""

from bisect import bisect_left
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from docmining.language.keys import phrase_keys
from docmining.language.lookups import KeyNumbers, places_of, scramble
from docmining.language.normalise import move_tones

NO_TERM = -1


def picked(terms: list[str], places: list[int]) -> list[str]:
    """Made anew, the strings lie in memory in their own order, which makes every pass over them far quicker."""
    return "\t".join(map(terms.__getitem__, places)).split("\t") if places else []


@dataclass(frozen=True, eq=False)
class Vocabulary:
    # A form is led by a space if one stood before it, so "".join() of a run of forms is the text. Marks, numbers
    # and line breaks (" \n") are forms too. Their order depends on the order of the documents; that of terms does not.
    forms: list[str]
    terms: list[str]  # lower-case, tones placed as in hoá and thuỷ, sorted
    term_of: np.ndarray  # for each form; NO_TERM for marks and line breaks

    @classmethod
    def of(cls, forms: list[str]) -> "Vocabulary":
        spelt = move_tones("\t".join(forms)).lower().replace("_", " ").split("\t") if forms else []
        spelt = list(map(str.strip, spelt))
        same, firsts = KeyNumbers().number(scramble(phrase_keys(spelt)[0]))
        rows = sorted((row for row in np.sort(firsts).tolist() if spelt[row][:1].isalnum()), key=spelt.__getitem__)
        term_of = np.full(len(forms), NO_TERM, np.int32)
        term_of[rows] = np.arange(len(rows))
        return cls(forms, picked(spelt, rows), term_of[firsts][same])

    def extended(self, forms: list[str], terms: Sequence[str | None]) -> "Vocabulary":
        """Add forms that count as the given terms, however they are spelt. None is no term."""
        words = [term or "" for term in terms]
        fresh = sorted(set(compress(words, self.find(words) == NO_TERM)) - {""})
        term_of = np.empty(len(self.forms) + len(forms), np.int32)
        merged = Vocabulary(self.forms + forms, sorted([*self.terms, *fresh]), term_of)
        moved = np.append(np.delete(np.arange(len(merged.terms)), merged.find(fresh)), NO_TERM)
        np.concatenate([moved[self.term_of], merged.find(words)], out=term_of)
        return merged

    def find(self, words: Sequence[str]) -> np.ndarray:
        """Return each word's place in `terms`, or NO_TERM."""
        return places_of(phrase_keys(words)[0], self.keys_and_shifts[0])

    @cached_property
    def keys_and_shifts(self) -> tuple[np.ndarray, np.ndarray]:
        """For each term, as `phrase_keys` gives them."""
        return phrase_keys(self.terms)

    @cached_property
    def is_number(self) -> np.ndarray:
        """For each term."""
        found = np.zeros(len(self.terms), bool)
        found[bisect_left(self.terms, "0") : bisect_left(self.terms, ":")] = True  # the colon follows the digits
        return found

    def terms_in(self, words: Collection[str]) -> np.ndarray:
        """Return, for each term, whether it is one of the words."""
        found = np.zeros(len(self.terms) + 1, bool)
        found[self.find(list(words))] = True
        return found[:-1]

    def forms_in(self, spellings: Collection[str]) -> np.ndarray:
        """Return, for each form, whether it is one of the spellings, with or without a space before it."""
        both = {*spellings, *(f" {spelling}" for spelling in spellings)}
        # Marks are a small part of the forms, and mostly what is asked for.
        is_mark = not any(spelling[:1].isalnum() for spelling in spellings)
        among = np.flatnonzero((self.term_of == NO_TERM) | (not is_mark)).tolist()
        found = np.zeros(len(self.forms), bool)
        found[[form for form in among if self.forms[form] in both]] = True
        return found
