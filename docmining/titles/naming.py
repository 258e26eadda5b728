"""Give sibling groups different titles, with key terms and other titles that would do."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count, islice

import numpy as np

from docmining.language.normalise import fold
from docmining.titles.candidates import Candidate
from docmining.titles.composing import Offer, compose, is_pair
from docmining.titles.documents import title_documents
from docmining.titles.phrases import MOST_SYLLABLES
from docmining.vectors.corpus import Corpus

_IN_GENERAL = "nói chung"
_OTHERS = "Chủ đề khác", "Nội dung khác"  # for a group, and for a subgroup
_TERMS = 10
_READABLE_TERM = 0.33  # a key term may be a plain word of one syllable, as a title should not
_MOST_VARIANTS = 3  # key terms that have a syllable in common
_ALTERNATIVES = 4
_MOST_BEARERS = 2  # siblings whose titles may have one phrase in common
# A group's title misleads if it has less than this coverage, and too little worth to make up for that.
_LEAST_COVERAGE, _MAKING_UP = 0.33, 0.012
# (A subgroup's documents, the least worth of its title.) Below that a title is more often wrong than right, and a
# subgroup can be done without. A few documents share a phrase by chance more easily than many do.
_LEAST_WORTH = ([10, 40], [0.12, 0.05])
_MOSTLY_PARENT = 3  # a part is only its parent again, if the parent's words are worth this many times its own


@dataclass(frozen=True)
class Naming:
    title: str
    terms: tuple[str, ...]
    alternatives: tuple[str, ...]
    weights: tuple[float, ...] = ()  # of the terms; the strongest is 1


@dataclass(frozen=True)
class Context:
    """The titles around some siblings. Those of the collection and the parent say what they share."""

    taken: Collection[str]
    collection: str = ""
    parent: str = ""

    @cached_property
    def used(self) -> frozenset[frozenset[str]]:
        return frozenset(map(_identity, [*self.taken, self.collection, self.parent]))

    def fresh(self, candidates: list[Candidate]) -> list[Candidate]:
        """Return those that say more than what the siblings share."""
        shared = [_identity(title) for title in (self.collection, self.parent) if title and not is_pair(title)]
        return [one for one in candidates if not any(each.issuperset(one.folded.split()) for each in shared)]

    def general_titles(self, is_mixture: bool) -> list[str]:
        """Return honest titles for siblings that are about nothing in particular. Only a mixture is "other"."""
        name = self.parent or self.collection
        fits = name and name not in _OTHERS and not name.endswith(_IN_GENERAL)
        general = [f"{name} {_IN_GENERAL}"] if fits and len(name.split()) <= MOST_SYLLABLES - 2 else []
        return [*general, _OTHERS[bool(self.parent)]] if is_mixture else general


def nameless(ranked: list[list[Candidate]], sizes: np.ndarray, context: Context) -> list[int]:
    """Return the siblings that no phrase of their own names well enough, the worst first."""
    worths = {}
    for at, (candidates, size) in enumerate(zip(ranked, sizes, strict=True)):
        offers = (offer for offer in compose(context.fresh(candidates)) if _identity(offer.title) not in context.used)
        best = next(offers, Offer("", 0, 0))
        is_poor = best.worth < np.interp(size, *_LEAST_WORTH) or any(
            one.worth > _MOSTLY_PARENT * best.worth for one in candidates
        )
        if is_poor if context.parent else best.coverage < _LEAST_COVERAGE and best.worth < _MAKING_UP:
            worths[at] = best.worth
    return sorted(worths, key=worths.__getitem__)


def name_siblings(
    ranked: list[list[Candidate]], sizes: np.ndarray, typical: list[Corpus], context: Context, rest: Sequence[int] = ()
) -> dict[int, Naming]:
    """Take each group's candidates and most typical document. The group with the best first phrase chooses first.

    The `rest` are nameless siblings that become one, which the first of them stands for.
    """
    used, kept = set(context.used), [at for at in range(len(ranked)) if at not in rest[1:]]
    vague = rest[:1] or [at for at in nameless(ranked, sizes, context) if ranked[at]]
    titles = dict(
        zip(vague, _unused(context.general_titles(is_mixture=len(rest) > 1 or not context.parent), used), strict=False)
    )
    bearers: Counter[str] = Counter()
    for at in sorted(kept, key=lambda at: -max((one.worth for one in ranked[at]), default=0)):
        if at not in titles:
            fresh = [one for one in context.fresh(ranked[at]) if bearers[one.folded] < _MOST_BEARERS]
            titles[at] = next(_unused(_offers(fresh or ranked[at], typical[at]), used))
            bearers.update(fold(titles[at]).split(", "))
    namings = {}
    for at in kept:
        parts = rest if at in rest else [at]
        terms = _key_terms([(one, one.score * sizes[part]) for part in parts for one in ranked[part]])
        offers = (offer.title for offer in compose(ranked[max(parts, key=sizes.__getitem__)]))
        alternatives = tuple(islice(_unused(offers, set(used)), _ALTERNATIVES))
        namings[at] = Naming(titles[at], tuple(terms), alternatives, tuple(terms.values()))
    return namings


def _offers(candidates: list[Candidate], typical: Corpus) -> Iterator[str]:
    """Yield titles without end. A group with no usable phrase goes by the title of its most typical document."""
    yield from (offer.title for offer in compose(candidates))
    best = next(compose(candidates), None)
    plain = best.title if best else " ".join("".join(title_documents(typical)).split()[: MOST_SYLLABLES - 1])
    yield from filter(None, chain([plain], (f"{plain} ({number})".lstrip() for number in count(2))))


def _key_terms(weighted: list[tuple[Candidate, float]]) -> dict[str, float]:
    """Return the documents' best phrases, without fragments, parts of better ones, and too many variants of one."""
    weighted = sorted(weighted, key=lambda each: -round(each[1], 6))
    own = [(one, weight) for one, weight in weighted if one.readability >= _READABLE_TERM]
    terms: dict[Candidate, float] = {}
    for one, weight in [each for each in own if each[0].is_said or each[0] is weighted[0][0]] or weighted:
        is_part = any(one.syllables <= term.syllables for term in terms)
        variants = sum(not one.syllables.isdisjoint(term.syllables) for term in terms)
        if len(terms) < _TERMS and not is_part and variants < _MOST_VARIANTS:
            terms[one] = weight
    return {one.text: round(float(weight / max(terms.values())), 3) for one, weight in terms.items()}


def _unused(titles: Iterable[str], used: set[frozenset[str]]) -> Iterator[str]:
    """Yield the titles that are not used yet, and count them as used."""
    for title in titles:
        if (identity := _identity(title)) not in used:
            used.add(identity)
            yield title


def _identity(title: str) -> frozenset[str]:
    """Titles that differ only in order, commas, case or accents are one title to a reader."""
    return frozenset(fold(title).replace(",", "").split())
