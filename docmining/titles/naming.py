"""Give sibling groups different titles, with key terms and other titles that would do."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, count, islice

from docmining.language.normalise import fold
from docmining.titles.composing import compose, is_pair
from docmining.titles.documents import title_documents
from docmining.titles.grammar import READABLE
from docmining.titles.phrases import MOST_SYLLABLES
from docmining.titles.ranking import Candidate
from docmining.vectors.corpus import Corpus

_TERMS = 10
_READABLE_TERM = 0.33  # a key term may be a plain word of one syllable, as a title should not
_MOST_VARIANTS = 3  # key terms that have a syllable in common
_ALTERNATIVES = 4
_MOST_BEARERS = 2  # siblings whose titles may have one phrase in common
_PARTICULAR = 0.4  # the coverage from which a phrase tells what a group is about
_NO_SUBJECT = 0.02  # the score of a phrase that one member in ten has; naming a group after that would mislead
_NO_PART = 0.05  # the same for a subgroup, whose parent says what it is about
_NEAR_THE_TOP, _NOTICEABLE = 4, 0.15  # of a group's candidates, and as a share of the best one's score


@dataclass(frozen=True)
class Naming:
    title: str
    terms: tuple[str, ...]
    alternatives: tuple[str, ...]
    weights: tuple[float, ...] = ()  # of the terms; the strongest is 1


def name_siblings(
    ranked: list[list[Candidate]], typical: list[Corpus], taken: Collection[str], collection: str = "", parent: str = ""
) -> list[Naming]:
    """Take each group's candidates and most typical document. The group with the best first phrase chooses first.

    The names of the `collection` and of the `parent` group say what the siblings share, so they are no use here.
    """
    used = set(map(_identity, [*taken, collection, parent]))
    shared = [_identity(title) for title in (collection, parent) if not is_pair(title)]
    bearers: Counter[str] = Counter()
    titles = [""] * len(ranked)
    for at in sorted(range(len(ranked)), key=lambda at: -ranked[at][0].score if ranked[at] else 0):
        fresh = [
            one
            for one in ranked[at]
            if bearers[fold(one.text)] < _MOST_BEARERS and not any(_identity(one.text) <= each for each in shared)
        ]
        general = _general(ranked[at], fresh, collection, parent)
        titles[at] = next(_unused(chain(general, _offers(fresh or ranked[at], typical[at])), used))
        bearers.update(fold(titles[at]).split(", "))
    namings = []
    for title, candidates in zip(titles, ranked, strict=True):
        terms = _key_terms(candidates)
        alternatives = tuple(islice(_unused(compose(candidates), set(used)), _ALTERNATIVES))
        weights = tuple(round(float(term.score / terms[0].score), 3) for term in terms)
        namings.append(Naming(title, tuple(term.text for term in terms), alternatives, weights))
    return namings


def _general(candidates: list[Candidate], fresh: list[Candidate], collection: str, parent: str) -> list[str]:
    """Offer honest titles to a group that is about what its siblings share, or about nothing in particular."""
    near = [one for one in fresh[:_NEAR_THE_TOP] if one.score >= _NOTICEABLE * candidates[0].score]
    if not fresh or any(one.is_plain or (one.coverage >= _PARTICULAR and one.readability >= READABLE) for one in near):
        return []
    best = next((one for one in fresh if one.readability >= READABLE), fresh[0])
    is_mixed = best.score < (_NO_PART if parent else _NO_SUBJECT) and best.coverage < _PARTICULAR
    is_about_parent = any(_identity(one.text) == _identity(parent) for one in candidates[:_NEAR_THE_TOP])
    title = f"{parent or collection} nói chung"
    fits = (parent or collection) and not is_pair(title) and len(title.split()) <= MOST_SYLLABLES
    offers = [title] if fits and (is_about_parent if parent else is_mixed) else []
    return [*offers, "Chủ đề khác"] if is_mixed else offers


def _offers(candidates: list[Candidate], typical: Corpus) -> Iterator[str]:
    """Yield titles without end. A group with no usable phrase goes by the title of its most typical document."""
    yield from compose(candidates)
    plain = next(compose(candidates), None) or " ".join("".join(title_documents(typical)).split()[: MOST_SYLLABLES - 1])
    yield from filter(None, chain([plain], (f"{plain} ({number})".lstrip() for number in count(2))))


def _key_terms(candidates: list[Candidate]) -> list[Candidate]:
    """Return the documents' best phrases, without fragments, parts of better ones, and too many variants of one."""
    terms: list[Candidate] = []
    own = [one for one in candidates if one.readability >= _READABLE_TERM and (one.said or one is candidates[0])]
    for one in own or candidates:
        is_part = any(one.syllables <= term.syllables for term in terms)
        variants = sum(not one.syllables.isdisjoint(term.syllables) for term in terms)
        if len(terms) < _TERMS and not is_part and variants < _MOST_VARIANTS:
            terms.append(one)
    return terms


def _unused(titles: Iterable[str], used: set[frozenset[str]]) -> Iterator[str]:
    """Yield the titles that are not used yet, and count them as used."""
    for title in titles:
        if (identity := _identity(title)) not in used:
            used.add(identity)
            yield title


def _identity(title: str) -> frozenset[str]:
    """Titles that differ only in order, commas, case or accents are one title to a reader."""
    return frozenset(fold(title).replace(",", "").split())
