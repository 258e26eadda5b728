"""Words as they were written (forms) and as they are counted (terms)."""

from bisect import bisect_left
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from docmining.language.normalise import move_tones

NO_TERM = -1


@dataclass(frozen=True, eq=False)
class Vocabulary:
    # A form is led by a space if one stood before it, so "".join() of a run of forms is the text. Marks, numbers
    # and line breaks (" \n") are forms too. Their order depends on the order of the documents; that of terms does not.
    forms: list[str]
    terms: list[str]  # lower-case, tones placed as in hoá and thuỷ, sorted
    term_of: np.ndarray  # for each form; NO_TERM for marks and line breaks
    numbers: dict[str, int]  # each term's place in `terms`

    @classmethod
    def of(cls, forms: list[str]) -> "Vocabulary":
        spelt = move_tones("\t".join(forms)).lower().replace("_", " ").split("\t") if forms else []
        spelt = list(map(str.strip, spelt))
        terms = sorted(term for term in dict.fromkeys(spelt) if term[:1].isalnum())
        numbers = dict(zip(terms, range(len(terms)), strict=True))
        return cls(forms, terms, np.array([numbers.get(term, NO_TERM) for term in spelt], np.int32), numbers)

    def extended(self, forms: list[str], terms: Sequence[str | None]) -> "Vocabulary":
        """Add forms that count as the given terms, however they are spelt. None is no term."""
        fresh = sorted({term for term in terms if term is not None and term not in self.numbers})
        merged = sorted([*self.terms, *fresh]) if fresh else self.terms
        numbers = dict(zip(merged, range(len(merged)), strict=True)) if fresh else self.numbers
        moved = np.append(np.delete(np.arange(len(merged)), [numbers[term] for term in fresh]), NO_TERM)
        added = np.array([NO_TERM if term is None else numbers[term] for term in terms], np.int32)
        return Vocabulary(
            self.forms + forms, merged, np.concatenate([moved[self.term_of], added], dtype=np.int32), numbers
        )

    @cached_property
    def is_number(self) -> np.ndarray:
        """For each term."""
        found = np.zeros(len(self.terms), bool)
        found[bisect_left(self.terms, "0") : bisect_left(self.terms, ":")] = True  # the colon follows the digits
        return found

    @cached_property
    def is_capitalised(self) -> np.ndarray:
        """For each form."""
        return np.array([form.lstrip()[:1].isupper() for form in self.forms], bool)

    def terms_in(self, words: Collection[str]) -> np.ndarray:
        """Return, for each term, whether it is one of the words."""
        found = np.zeros(len(self.terms), bool)
        found[[self.numbers[word] for word in words if word in self.numbers]] = True
        return found

    def forms_in(self, spellings: Collection[str]) -> np.ndarray:
        """Return, for each form, whether it is one of the spellings, with or without a space before it."""
        both = {*spellings, *(f" {spelling}" for spelling in spellings)}
        # Marks are a small part of the forms, and mostly what is asked for.
        is_mark = not any(spelling[:1].isalnum() for spelling in spellings)
        among = np.flatnonzero((self.term_of == NO_TERM) | (not is_mark)).tolist()
        found = np.zeros(len(self.forms), bool)
        found[[form for form in among if self.forms[form] in both]] = True
        return found
