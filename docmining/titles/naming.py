"""Give sibling groups different titles, with key terms and other titles that would do."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, count, islice

from docmining.language.normalise import fold
from docmining.titles.candidates import Candidate
from docmining.titles.composing import compose
from docmining.titles.context import Context, identity
from docmining.titles.documents import title_documents
from docmining.titles.phrases import MOST_SYLLABLES
from docmining.vectors.corpus import Corpus

_TERMS = 10
_READABLE_TERM = 0.33  # a key term may be a plain word of one syllable, as a title should not
_MOST_VARIANTS = 3  # key terms that have a syllable in common
_ALTERNATIVES = 4
_MOST_BEARERS = 2  # siblings whose titles may have one phrase in common


@dataclass(frozen=True)
class Naming:
    title: str
    terms: tuple[str, ...]
    alternatives: tuple[str, ...]
    weights: tuple[float, ...] = ()  # of the terms; the strongest is 1


def name_siblings(
    ranked: list[list[Candidate]], typical: list[Corpus], context: Context, rest: Mapping[int, float] | None = None
) -> dict[int, Naming]:
    """Take each group's candidates and most typical document. The group with the best first phrase chooses first.

    `rest` holds the sizes of nameless siblings that become one, which the first of them stands for.
    """
    rest, used, bests = rest or {}, set(context.used), list(map(context.best, ranked))
    kept = [at for at in range(len(ranked)) if at not in list(rest)[1:]]
    order = sorted(kept, key=lambda at: -round(bests[at].worth, 6))
    general = list(rest)[:1] or [at for at in order[::-1] if ranked[at] and context.is_general(ranked[at], bests[at])]
    is_mixture = len(rest) > 1 or not context.parent
    titles = dict(zip(general, _unused(context.general_titles(is_mixture), used), strict=False))
    bearers: Counter[str] = Counter()
    for at in (at for at in order if at not in titles):
        fresh = [one for one in context.fresh(ranked[at]) if bearers[one.folded] < _MOST_BEARERS]
        titles[at] = next(_unused(_offers(fresh or ranked[at], typical[at]), used))
        bearers.update(fold(titles[at]).split(", "))
    namings = {}
    for at in kept:
        parts = rest if at in rest else {at: 1.0}
        terms = _key_terms([(one, one.score * size) for part, size in parts.items() for one in ranked[part]])
        alternatives = islice(_unused((offer.title for offer in compose(ranked[at])), set(used)), _ALTERNATIVES)
        namings[at] = Naming(titles[at], tuple(terms), tuple(alternatives), tuple(terms.values()))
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
        if (words := identity(title)) not in used:
            used.add(words)
            yield title
