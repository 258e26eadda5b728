"""Titles and key terms for groups and subgroups, and a name for the whole collection."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count, islice

import numpy as np

from docmining.language.headings import capitalise
from docmining.language.normalise import fold
from docmining.titles.composing import compose
from docmining.titles.documents import title_documents
from docmining.titles.phrases import MOST_SYLLABLES
from docmining.titles.ranking import Candidate, Ranker
from docmining.titles.sample import Sample, draw_sample
from docmining.vectors.corpus import Corpus

_TERMS = 10
_ALTERNATIVES = 4
_MOST_BEARERS = 2  # siblings whose titles may have one phrase in common
# A collection's name must cover this much of it and score this well, since no name is better than a wrong one.
_SHARED_PHRASE, _SHARED_SUBJECT, _SHARED_SCORE = 0.55, 0.35, 0.12


@dataclass(frozen=True)
class Naming:
    title: str
    terms: tuple[str, ...]
    alternatives: tuple[str, ...]
    weights: tuple[float, ...] = ()  # of the terms; the strongest is 1


@dataclass(frozen=True)
class Levels:
    name: str  # proposed for the whole collection; "" if its documents share nothing
    groups: list[Naming]
    subgroups: list[Naming]


def title_levels(
    corpus: Corpus,
    labels: np.ndarray,
    sublabels: np.ndarray,
    fits: np.ndarray,
    stop_words: Collection[str] = (),
    taken: Collection[str] = (),
) -> Levels:
    """Name the collection, its groups and their subgroups, which are numbered through the whole collection."""
    k, parts = int(labels.max(initial=-1)) + 1, int(sublabels.max(initial=-1)) + 1
    if not k:
        return Levels(title_collection(corpus, stop_words), [], [])
    leaves = np.where(sublabels >= 0, k + 1 + sublabels, np.where(labels < 0, k, labels))
    sample = draw_sample(corpus, leaves, fits, np.bincount(leaves) > 0)
    own, own_parts = labels[sample.rows], sublabels[sample.rows]
    divided = np.unique(own[own_parts >= 0]).tolist()
    children = {label: np.unique(own_parts[(own == label) & (own_parts >= 0)]).tolist() for label in divided}
    families = [_members(own, [*range(k), -1]), *(_members(own_parts, numbers) for numbers in children.values())]
    wanted = [range(k), *(range(len(numbers)) for numbers in children.values())]
    (shared,), top, *lower = Ranker(sample, stop_words).rank([_everything(sample), *zip(families, wanted, strict=True)])

    groups = _name(top, _typical(corpus, sample, families[0]), taken)
    taken = [*taken, *(group.title for group in groups)]
    subgroups = dict.fromkeys(range(parts), Naming("", (), ()))
    for (parent, numbers), members, ranked in zip(children.items(), families[1:], lower, strict=True):
        namings = _name(ranked, _typical(corpus, sample, members), taken, groups[parent].title)
        subgroups.update(zip(numbers, namings, strict=True))
    return Levels(_shared_name(shared), groups, list(subgroups.values()))


def title_groups(
    corpus: Corpus,
    labels: np.ndarray,
    fits: np.ndarray,
    stop_words: Collection[str] = (),
    taken: Collection[str] = (),
    *,
    parent: str = "",
    only: Sequence[int] | None = None,
) -> list[Naming]:
    """Name sibling groups 0 to labels.max(), or `only` some of them. Documents labelled -1 are background.

    No title equals another, a taken one, or that of the `parent` group.
    """
    k = int(labels.max(initial=-1)) + 1
    wanted = range(k) if only is None else only
    if not len(wanted):
        return []
    sample = draw_sample(corpus, np.where(labels < 0, k, labels), fits, np.isin(np.arange(k + 1), wanted))
    members = _members(sample.groups, range(k + 1))
    (ranked,) = Ranker(sample, stop_words).rank([(members, wanted)])
    return _name(ranked, _typical(corpus, sample, [members[group] for group in wanted]), taken, parent)


def title_collection(corpus: Corpus, stop_words: Collection[str] = ()) -> str:
    """Propose a name from what the documents share, or "" if they share nothing."""
    if not len(corpus):
        return ""
    sample = draw_sample(corpus, np.zeros(len(corpus), np.intp), np.ones(len(corpus)), np.ones(1, bool))
    return _shared_name(Ranker(sample, stop_words).rank([_everything(sample)])[0][0])


def _members(labels: np.ndarray, numbers: Iterable[int]) -> list[np.ndarray]:
    return [np.flatnonzero(labels == number) for number in numbers]


def _everything(sample: Sample) -> tuple[list[np.ndarray], list[int]]:
    return [np.arange(len(sample.rows))], [0]


def _typical(corpus: Corpus, sample: Sample, members: list[np.ndarray]) -> list[Corpus]:
    """Return each group's best-fitting document, if it has any."""
    return [corpus.select(sample.rows[own[:1]]) for own in members]


def _shared_name(candidates: list[Candidate]) -> str:
    shared = (one for one in candidates if one.coverage >= (_SHARED_SUBJECT if one.is_subject else _SHARED_PHRASE))
    return next((capitalise(one.text) for one in shared if one.score >= _SHARED_SCORE), "")


def _name(
    ranked: list[list[Candidate]], typical: list[Corpus], taken: Collection[str], parent: str = ""
) -> list[Naming]:
    """Give siblings their titles. The one with the best claim to its first phrase chooses first."""
    used = set(map(_identity, [*taken, parent]))
    bearers = Counter({fold(parent): _MOST_BEARERS})
    titles = [""] * len(ranked)
    for at in sorted(range(len(ranked)), key=lambda at: -ranked[at][0].score if ranked[at] else 0):
        fresh = [one for one in ranked[at] if bearers[fold(one.text)] < _MOST_BEARERS]
        titles[at] = next(_unused(_offers(fresh or ranked[at], typical[at]), used))
        bearers.update(_identity(titles[at]))
    namings = []
    for title, candidates in zip(titles, ranked, strict=True):
        terms = _key_terms(candidates)
        alternatives = tuple(islice(_unused(compose(candidates), set(used)), _ALTERNATIVES))
        weights = tuple(round(float(term.score / terms[0].score), 3) for term in terms)
        namings.append(Naming(title, tuple(term.text for term in terms), alternatives, weights))
    return namings


def _offers(candidates: list[Candidate], typical: Corpus) -> Iterator[str]:
    """Yield titles without end. A group with no usable phrase goes by the title of its most typical document."""
    yield from compose(candidates)
    plain = next(compose(candidates), None) or " ".join("".join(title_documents(typical)).split()[: MOST_SYLLABLES - 1])
    yield from filter(None, chain([plain], (f"{plain} ({number})".lstrip() for number in count(2))))


def _key_terms(candidates: list[Candidate]) -> list[Candidate]:
    """Return the best phrases that are no part of a better one."""
    terms: list[Candidate] = []
    for one in candidates:
        if len(terms) < _TERMS and not any(one.syllables <= term.syllables for term in terms):
            terms.append(one)
    return terms


def _unused(titles: Iterable[str], used: set[frozenset[str]]) -> Iterator[str]:
    """Yield the titles that are not used yet, and count them as used."""
    for title in titles:
        if (identity := _identity(title)) not in used:
            used.add(identity)
            yield title


def _identity(title: str) -> frozenset[str]:
    """Titles that differ only in order, case or accents are one title to a reader."""
    return frozenset(fold(title).split(", "))
