"""A phrase that could name a group, and what it is worth as a title."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from docmining.language.normalise import fold, move_tones

# (Shares of a group that a title fits, the factors at those shares.) One that fits a fifth misleads about the rest.
_FIT = ([0, 0.2, 0.4, 1], [0, 0.1, 0.4, 0.9])
_READABLE = 0.5  # a fragment that reads worse may still be a key term, but hardly a title


@dataclass(frozen=True, eq=False)
class Candidate:
    text: str  # as the documents spell it inside a sentence
    score: float  # as a key term
    merit: float  # as a title, apart from how it reads
    readability: float
    holders: np.ndarray  # for each of the group's documents, the share of the group that the phrase fits through it
    is_subject: bool = False  # the thesaurus has it as a name
    is_said: bool = True  # it is among the best phrases of the group's own documents

    @property
    def worth(self) -> float:
        return self.merit * min(self.readability / _READABLE, 1)

    @cached_property
    def coverage(self) -> float:
        return float(self.holders.sum())

    @cached_property
    def folded(self) -> str:
        return fold(self.text)

    @cached_property
    def syllables(self) -> frozenset[str]:
        """Without the s of an English plural, which no Vietnamese syllable ends in."""
        return frozenset(part.removesuffix("s") for part in move_tones(self.text).lower().replace(",", "").split())


def fitness(holders: np.ndarray, shares: np.ndarray, parts: np.ndarray) -> np.ndarray:
    """Return what turns each candidate's score into its merit. `shares` and `parts` are those of the documents.

    A phrase that fits one subgroup and misses another is the name of that subgroup, so the mean is taken of roots.
    """
    is_member = parts[:, None] == np.unique(parts)
    sizes = shares @ is_member
    coverage = (np.sqrt(holders @ is_member / sizes) @ sizes) ** 2
    return np.interp(coverage, *_FIT)


def distinct(shortlist: list[Candidate]) -> list[Candidate]:
    """Put the best key term first, and make one of those that differ only in case or accents."""
    best: dict[str, Candidate] = {}
    for one in sorted(shortlist, key=lambda one: (-round(one.score, 6), one.text)):
        first = best.setdefault(one.folded, one)
        if first.text.isascii() and not one.text.isascii() and " " in one.text:
            first = best[one.folded] = replace(first, text=one.text)
        if first.is_said != one.is_said and not (first.is_said and first.is_subject):  # both sources vouch for it
            said, holders = first if first.is_said else one, np.maximum(first.holders, one.holders)
            merit = first.merit + one.merit
            best[one.folded] = replace(said, score=first.score, merit=merit, holders=holders, is_subject=True)
    return list(best.values())
