"""A phrase that could name a group, and what it is worth as a title."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from docmining.language.normalise import fold, move_tones
from docmining.titles.words import dictionary

# (Shares of a group that a title fits, the factors at those shares.) One that fits a fifth misleads about the rest.
_FIT = ([0, 0.2, 0.4, 1], [0, 0.1, 0.4, 0.9])
# One or two documents say a phrase by chance. It needs this many or, in a tiny group, this share.
_FEW_MEMBERS, _MOST_OF_FEW = 2.5, 0.6
_BY_CHANCE = ([0.85, 1], [0.25, 1])  # (how much of that it has, the factors there)
_READABLE = 0.5  # a fragment that reads worse may still be a key term, but hardly a title
_CLUMSY = 0.55  # a phrase that reads worse is not worth a stretch: as a second one, or for a mixture
_PART_NAME, _NEAR_THE_BEST = 0.1, 0.5  # the least worth of a subgroup's name, and the least against its best phrase
WORD_SYLLABLES = 2  # at most


@dataclass(frozen=True, eq=False)
class Candidate:
    text: str  # as the documents spell it inside a sentence
    score: float  # as a key term
    merit: float  # as a title, apart from how it reads
    readability: float
    holders: np.ndarray  # for each of the group's documents, the share of the group that the phrase fits through it
    is_subject: bool = False  # the thesaurus has it as a name
    is_field: bool = False  # and a broad one, such as giao thông
    is_said: bool = True  # it is among the best phrases of the group's own documents
    names_part: bool = False  # it would be the title of one of the group's subgroups

    @cached_property
    def worth(self) -> float:
        return self.merit * min(self.readability / _READABLE, 1)

    @cached_property
    def coverage(self) -> float:
        return float(self.holders.sum())

    @cached_property
    def is_word(self) -> bool:
        return " " not in self.text or (self.text.count(" ") < WORD_SYLLABLES and self.text.lower() in dictionary())

    @property
    def is_clumsy(self) -> bool:
        """Tell a clause, a fragment or the name of a body. A lone word that reads badly is only plain."""
        return self.readability < _CLUMSY and not self.is_word

    @cached_property
    def folded(self) -> str:
        return fold(self.text)

    @cached_property
    def syllables(self) -> frozenset[str]:
        """Without the s of an English plural, which no Vietnamese syllable ends in."""
        parts = move_tones(self.text).lower().replace(",", "").split()
        return frozenset(part.removesuffix("s") for part in parts if part != "-")


def fitness(holders: np.ndarray, shares: np.ndarray, parts: np.ndarray) -> np.ndarray:
    """Return what turns each candidate's score into its merit. `shares` and `parts` are those of the documents.

    A phrase that fits one subgroup and misses another is the name of that subgroup, so the mean is taken of roots.
    """
    is_member = parts[:, None] == np.unique(parts)
    sizes = shares @ is_member
    coverage = (np.sqrt(holders @ is_member / sizes) @ sizes) ** 2
    enough = min(_FEW_MEMBERS / max(len(shares), 1), _MOST_OF_FEW)
    return np.interp(coverage, *_FIT) * np.interp(holders.sum(axis=1) / enough, *_BY_CHANCE)


def distinct(shortlist: list[Candidate]) -> list[Candidate]:
    """Put the best key term first, and make one of those that differ only in case or accents."""
    best: dict[str, Candidate] = {}
    for one in sorted(shortlist, key=lambda one: (-round(one.score, 6), one.text)):
        first = best.setdefault(one.folded, one)
        if first.text.isascii() and not one.text.isascii() and " " in one.text:
            first = best[one.folded] = replace(first, text=one.text)
        if first.is_said != one.is_said and not (first.is_said and first.is_subject):  # both sources vouch for it
            said, holders = first if first.is_said else one, np.maximum(first.holders, one.holders)
            said = replace(said, is_subject=True, is_field=first.is_field or one.is_field)
            best[one.folded] = replace(said, score=first.score, merit=first.merit + one.merit, holders=holders)
    return list(best.values())


def pooled(shortlists: list[list[Candidate]], sizes: list[float]) -> list[Candidate]:
    """Return the candidates of several groups as those of one."""
    edges = np.cumsum([0, *(len(own[0].holders) if own else 0 for own in shortlists)])
    pool: dict[str, Candidate] = {}
    for own, size, start, end in zip(shortlists, sizes, edges, edges[1:], strict=False):
        share = float(size / sum(sizes))
        for one in own:
            before = pool.get(one.folded) or replace(one, score=0, merit=0, holders=np.zeros(edges[-1]))
            before.holders[start:end] = share * one.holders
            score, merit = before.score + share * one.score, before.merit + share * one.merit
            pool[one.folded] = replace(before, score=score, merit=merit)
    return list(pool.values())


def with_part_names(candidates: list[Candidate], parts: list[list[Candidate]]) -> list[Candidate]:
    """Mark those of a group's candidates that are among the best of one of its subgroups."""
    names = set()
    for own in filter(None, parts):
        least = max(_PART_NAME, _NEAR_THE_BEST * max(one.worth for one in own))
        names |= {one.folded for one in own if one.worth >= least}
    return [replace(one, names_part=True) if one.folded in names else one for one in candidates]
