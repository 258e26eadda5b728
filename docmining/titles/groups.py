"""Titles and key terms for groups."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain, combinations, count, islice

import numpy as np

from docmining.language.headings import capitalise
from docmining.language.normalise import fold
from docmining.titles.documents import title_documents
from docmining.titles.phrases import Phrase, rank_phrases
from docmining.titles.sample import draw_sample
from docmining.vectors.corpus import Corpus

_TERMS = 10
_ALTERNATIVES = 4
_LEAST_SHARES = (0.2, 0.45)  # of the first phrase's score, for a second and a third phrase
_MOST_SYLLABLES = (10, 8)  # in a title of two and of three phrases


@dataclass(frozen=True)
class Naming:
    title: str
    terms: tuple[str, ...]
    alternatives: tuple[str, ...]


def title_groups(
    corpus: Corpus, labels: np.ndarray, fits: np.ndarray, stop_words: Collection[str] = (), taken: Collection[str] = ()
) -> list[Naming]:
    """Name groups 0 to labels.max(). Documents labelled -1 are background. No title equals another or a taken one."""
    if labels.max(initial=-1) < 0:
        return []
    sample = draw_sample(corpus, labels, fits)
    ranked = rank_phrases(sample, stop_words)
    used = set(map(_identity, taken))
    titles = [""] * len(ranked)
    for group in np.argsort(-sample.sizes[:-1], kind="stable").tolist():
        # A group without one usable phrase goes by the title of its most typical document.
        offers = list(islice(_offers(ranked[group]), 1)) or title_documents(
            corpus.select(sample.rows[sample.groups == group][:1])
        )
        numbered = (f"{''.join(offers)} ({number})".lstrip() for number in count(2))
        titles[group] = next(_unused(chain(offers, _offers(ranked[group]), numbered), used))
    return [
        Naming(title, _key_terms(phrases), tuple(islice(_unused(_offers(phrases), set(used)), _ALTERNATIVES)))
        for title, phrases in zip(titles, ranked, strict=True)
    ]


def _offers(phrases: list[Phrase]) -> Iterator[str]:
    """Yield titles, best first: one led by each of the best phrases, then their plain combinations."""
    led = (_complete(phrases[at:]) for at in range(min(len(phrases), _ALTERNATIVES + 1)))
    combined = (parts for size in (2, 1, 3) for parts in combinations(phrases[:6], size))
    for parts in chain(led, combined):
        if not any(_overlap(one, other) for one, other in combinations(parts, 2)):
            yield capitalise(", ".join(part.text for part in parts))


def _complete(phrases: list[Phrase]) -> tuple[Phrase, ...]:
    """Add to the first phrase up to two that speak for the documents that it leaves out."""
    chosen, rest, covered = [phrases[0]], phrases[1:20], phrases[0].support
    for least, most in zip(_LEAST_SHARES, _MOST_SYLLABLES, strict=True):
        room = most - sum(len(part.text.split()) for part in chosen)
        rest = [other for other in rest if len(other.text.split()) <= room and not _overlap(other, chosen[-1])]
        if not rest:
            break
        support = np.array([other.support for other in rest])
        fresh = np.maximum(support - covered, 0).sum(axis=1) / support.sum(axis=1)
        gains = np.array([other.score for other in rest]) * (0.5 + 0.5 * fresh)
        if gains.max() < least * chosen[0].score / chosen[0].generality ** 0.7:
            break
        chosen.append(rest[gains.argmax()])
        covered = np.maximum(covered, chosen[-1].support)
    return tuple(chosen)


def _overlap(one: Phrase, other: Phrase) -> bool:
    return not one.syllables.isdisjoint(other.syllables)


def _key_terms(phrases: list[Phrase]) -> tuple[str, ...]:
    """Return the best phrases that are no part of a better one."""
    terms: list[str] = []
    for phrase in phrases:
        if len(terms) < _TERMS and not any(f" {phrase.text.lower()} " in f" {term.lower()} " for term in terms):
            terms.append(phrase.text)
    return tuple(terms)


def _unused(titles: Iterator[str], used: set[frozenset[str]]) -> Iterator[str]:
    """Yield the titles that are not used yet, and count them as used."""
    for title in titles:
        if (identity := _identity(title)) not in used:
            used.add(identity)
            yield title


def _identity(title: str) -> frozenset[str]:
    """Titles that differ only in order, case or accents are one title to a reader."""
    return frozenset(fold(title).split(", "))
