"""Give sibling groups different titles, with key terms and other titles that would do."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, count, islice

from docmining.language.normalise import fold
from docmining.titles.candidates import Candidate, pooled
from docmining.titles.composing import Offer, compose
from docmining.titles.context import Context, identity, is_poor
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
    own, used, titles = dict(enumerate(ranked)), set(context.used), {}
    if rest:
        first = next(iter(rest))
        own = {at: candidates for at, candidates in own.items() if at == first or at not in rest}
        own[first] = pooled([ranked[at] for at in rest], list(rest.values()))
        titles[first] = context.title_of_rest(own[first])
    bests = {at: context.best(candidates) for at, candidates in own.items()}
    titles = titles or _general_titles(own, bests, context)
    titles = {at: title for at, title in titles.items() if title and any(_unused([title], used))}
    bearers: Counter[str] = Counter()
    for at in sorted((at for at in own if at not in titles), key=lambda at: -round(bests[at].worth, 6)):
        fresh = [one for one in context.fresh(own[at]) if bearers[one.folded] < _MOST_BEARERS]
        titles[at] = next(_unused(_offers(fresh or own[at], typical[at]), used))
        bearers.update(fold(titles[at]).split(", "))
    namings = {}
    for at, candidates in own.items():
        title, terms = titles[at], _key_terms(candidates)
        if context.parent and " " not in title and any(other.startswith(f"{title} ") for other in titles.values()):
            title = next(_unused([f"{title} khác"], used), title)  # Giày khác, beside Giày búp bê
        others = _unused((offer.title for offer in compose(candidates, with_pairs=False)), set(used))
        namings[at] = Naming(title, tuple(terms), tuple(islice(others, _ALTERNATIVES)), tuple(terms.values()))
    return namings


def _general_titles(own: dict[int, list[Candidate]], bests: dict[int, Offer], context: Context) -> dict[int, str]:
    """One sibling may go by what they all share, and of the groups one more, the most mixed, may be "other"."""
    shared = {at: round(context.shared_worth(own[at], bests[at]), 6) for at in own}
    poor = sorted((at for at in own if own[at] and is_poor(bests[at])), key=lambda at: -round(bests[at].coverage, 6))
    general = sorted((at for at in own if shared[at] and at not in poor), key=lambda at: -shared[at]) + poor
    titles = {general[0]: context.general_title} if general and context.general_title else {}
    return {poor[-1]: context.other_title} | titles if poor and not context.parent else titles


def _offers(candidates: list[Candidate], typical: Corpus) -> Iterator[str]:
    """Yield titles without end. A group with no usable phrase goes by the title of its most typical document."""
    yield from (offer.title for offer in compose(candidates))
    best = next(compose(candidates), None)
    plain = best.title if best else " ".join("".join(title_documents(typical)).split()[: MOST_SYLLABLES - 1])
    yield from filter(None, chain([plain], (f"{plain} ({number})".lstrip() for number in count(2))))


def _key_terms(candidates: list[Candidate]) -> dict[str, float]:
    """Return the documents' best phrases, without fragments, parts of better ones, and too many variants of one."""
    ranked = sorted(candidates, key=lambda one: -round(one.score, 6))
    own = [one for one in ranked if one.readability >= _READABLE_TERM and (one.is_said or one is ranked[0])]
    terms: list[Candidate] = []
    for one in own or ranked:
        is_part = any(one.syllables <= term.syllables for term in terms)
        variants = sum(not one.syllables.isdisjoint(term.syllables) for term in terms)
        if len(terms) < _TERMS and not is_part and variants < _MOST_VARIANTS:
            terms.append(one)
    return {one.text: round(one.score / terms[0].score, 3) for one in terms}


def _unused(titles: Iterable[str], used: set[frozenset[str]]) -> Iterator[str]:
    """Yield the titles that are not used yet, and count them as used."""
    for title in titles:
        if (words := identity(title)) not in used:
            used.add(words)
            yield title
