"""Titles and key terms for groups."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count, islice

import numpy as np

from docmining.language.normalise import fold
from docmining.titles.composing import compose
from docmining.titles.documents import title_documents
from docmining.titles.kinds import shared_kind
from docmining.titles.phrases import Phrase, rank_phrases
from docmining.titles.sample import draw_sample
from docmining.vectors.corpus import Corpus

_TERMS = 10
_ALTERNATIVES = 4


@dataclass(frozen=True)
class Naming:
    title: str
    terms: tuple[str, ...]
    alternatives: tuple[str, ...]
    weights: tuple[float, ...] = ()  # of the terms; the strongest is 1


@dataclass(frozen=True)
class Levels:
    name: str  # proposed for the whole collection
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
    groups = title_groups(corpus, labels, fits, stop_words, taken)
    subgroups: dict[int, Naming] = {}
    for label in np.unique(labels[sublabels >= 0]).tolist():
        rows = np.flatnonzero((labels == label) & (sublabels >= 0))
        numbers, parts = np.unique(sublabels[rows], return_inverse=True)
        namings = title_groups(corpus.select(rows), parts, fits[rows], stop_words, parent=groups[label].title)
        subgroups.update(zip(numbers.tolist(), namings, strict=True))
    return Levels(title_collection(corpus, stop_words), groups, [subgroups[number] for number in sorted(subgroups)])


def title_collection(corpus: Corpus, stop_words: Collection[str] = ()) -> str:
    """Propose a name from what the documents share."""
    return title_groups(corpus, np.zeros(len(corpus), np.intp), np.ones(len(corpus)), stop_words)[0].title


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
    """Name groups 0 to labels.max(). Documents labelled -1 are background. No title equals another or a taken one."""
    if only is not None:
        numbers = np.full(labels.max() + 2, -1)
        numbers[list(only)] = np.arange(len(only))
        labels = numbers[labels]
    if labels.max(initial=-1) < 0:
        return []
    sample = draw_sample(corpus, labels, fits)
    ranked = rank_phrases(sample, stop_words)
    used = set(map(_identity, [*taken, parent] if parent else taken))
    spent = set(chain.from_iterable(used))
    titles, offers = [""] * len(ranked), {}
    for group in np.argsort(-sample.sizes[:-1], kind="stable").tolist():
        own = slice(*np.searchsorted(sample.groups, [group, group + 1]))
        kind = shared_kind(sample.headings[own], stop_words)
        # A group without one usable phrase goes by the title of its most typical document.
        typical = sample.rows[own][:1]
        offers[group] = compose(ranked[group], kind, spent) or title_documents(corpus.select(typical))
        numbered = (f"{''.join(offers[group][:1])} ({number})".lstrip() for number in count(2))
        titles[group] = next(_unused(chain(offers[group], numbered), used))
        spent |= _identity(titles[group])
    namings = []
    for group, (title, phrases) in enumerate(zip(titles, ranked, strict=True)):
        terms, scores = _key_terms(phrases), {phrase.text: phrase.score for phrase in reversed(phrases)}
        weights = tuple(round(scores[term] / phrases[0].score, 3) for term in terms)
        namings.append(Naming(title, terms, tuple(islice(_unused(offers[group], set(used)), _ALTERNATIVES)), weights))
    return namings


def _key_terms(phrases: list[Phrase]) -> tuple[str, ...]:
    """Return the best phrases that are no part of a better one."""
    terms: list[str] = []
    for phrase in phrases:
        if len(terms) < _TERMS and not any(f" {phrase.text.lower()} " in f" {term.lower()} " for term in terms):
            terms.append(phrase.text)
    return tuple(terms)


def _unused(titles: Iterable[str], used: set[frozenset[str]]) -> Iterator[str]:
    """Yield the titles that are not used yet, and count them as used."""
    for title in titles:
        if (identity := _identity(title)) not in used:
            used.add(identity)
            yield title


def _identity(title: str) -> frozenset[str]:
    """Titles that differ only in order, case or accents are one title to a reader."""
    return frozenset(fold(title).split(", "))
