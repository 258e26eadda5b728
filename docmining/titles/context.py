"""The titles around some siblings, and whether a sibling has anything to say beside them."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from docmining.language.casing import capitalise
from docmining.language.normalise import fold
from docmining.titles.candidates import Candidate
from docmining.titles.composing import Offer, compose, is_class, is_pair
from docmining.titles.phrases import MOST_SYLLABLES

_IN_GENERAL = "nói chung"
_OTHERS = "Chủ đề khác", "Nội dung khác"  # for a group, and for a subgroup
_LEAST_COVERAGE, _MAKING_UP = 0.33, 0.012  # a title that fits fewer members misleads, unless it has this worth
_MOSTLY_PARENT = 3  # a subgroup is only its parent again, if the parent's words are worth this many times its own
# So is a group the collection again at this ratio, if its own title fits no more than about half of it.
_MOSTLY_COLLECTION, _ABOUT_HALF = 0.6, 0.55
# (A subgroup's documents, the least worth of its title.) Below that a title is more often wrong than right. A few
# documents share a phrase by chance more easily than many do.
_LEAST_WORTH = ([10, 40], [0.12, 0.05])


@dataclass(frozen=True)
class Context:
    """The names of the collection and the parent say what the siblings share, so they are no use as titles."""

    taken: Collection[str]
    collection: str = ""
    parent: str = ""
    is_rest_foreign: bool = False  # the parent's title fits few of the documents that no named subgroup takes

    @cached_property
    def used(self) -> frozenset[frozenset[str]]:
        return frozenset(map(identity, [*self.taken, self.collection, self.parent]))

    def fresh(self, candidates: list[Candidate]) -> list[Candidate]:
        """Return those that say more than what the siblings share."""
        shared = [identity(title) for title in (self.collection, self.parent) if title and not is_pair(title)]
        return [one for one in candidates if not any(each.issuperset(one.folded.split()) for each in shared)]

    def best(self, candidates: list[Candidate]) -> Offer:
        offers = (offer for offer in compose(self.fresh(candidates)) if identity(offer.title) not in self.used)
        return next(offers, Offer("", 0, 0))

    def shared_worth(self, candidates: list[Candidate], best: Offer) -> float:
        """Return the worth of what the siblings share, or 0 unless this one is more about that than about its title."""
        fresh = () if self.parent else set(self.fresh(candidates))
        shared = max((one.worth for one in candidates if one not in fresh), default=0)
        if self.parent:
            return shared * (shared > _MOSTLY_PARENT * best.worth)
        return shared * (shared > _MOSTLY_COLLECTION * best.worth and best.coverage < _ABOUT_HALF)

    def is_nameless(self, candidates: list[Candidate], size: float) -> bool:
        """Tell a subgroup whose title would be too doubtful for it to be worth having."""
        best = self.best(candidates)
        return bool(self.shared_worth(candidates, best) or is_poor(best) or best.worth < np.interp(size, *_LEAST_WORTH))

    def title_of_rest(self, pool: list[Candidate]) -> str:
        """Return a title for the nameless subgroups together, or "" if a phrase of their own is the best there is."""
        best, halves = self.best(pool), fold(self.parent).split(", ") if is_pair(self.parent) else []
        half = next((one.text for one in pool if one.folded in halves and one.coverage > _ABOUT_HALF), "")
        is_readable = not (best.is_clumsy or is_class(best.title))
        is_fair = is_readable and best.coverage >= _LEAST_COVERAGE and best.worth >= _MAKING_UP
        return capitalise(half) or self.general_title or ("" if is_fair else self.other_title)

    @property
    def general_title(self) -> str:
        """Pin nói chung, or "" if there is no such title."""
        name = self.parent or self.collection
        title = f"{name} {_IN_GENERAL}"
        fits = name and name not in _OTHERS and _IN_GENERAL not in name and len(title.split()) <= MOST_SYLLABLES
        return title if fits and not self.is_rest_foreign else ""

    @property
    def other_title(self) -> str:
        return _OTHERS[bool(self.parent)]


def is_poor(best: Offer) -> bool:
    """Tell the title of a sibling that is about nothing in particular."""
    return best.worth < _MAKING_UP and (best.coverage < _LEAST_COVERAGE or best.is_clumsy)


def identity(title: str) -> frozenset[str]:
    """Titles that differ only in order, commas, case or accents are one title to a reader."""
    return frozenset(fold(title).replace(",", "").split())
