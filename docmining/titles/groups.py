"""Titles and key terms for groups."""

from collections.abc import Collection, Iterable, Iterator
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
_COMPANIONS = 20  # phrases that are tried beside the first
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
    spent = set(chain.from_iterable(used))
    titles, offers = [""] * len(ranked), {}
    for group in np.argsort(-sample.sizes[:-1], kind="stable").tolist():
        # A group without one usable phrase goes by the title of its most typical document.
        typical = sample.rows[np.searchsorted(sample.groups, [group])] if sample.sizes[group] else np.zeros(0, int)
        offers[group] = _offers(ranked[group], spent) or title_documents(corpus.select(typical))
        numbered = (f"{''.join(offers[group][:1])} ({number})".lstrip() for number in count(2))
        titles[group] = next(_unused(chain(offers[group], numbered), used))
        spent |= _identity(titles[group])
    return [
        Naming(title, _key_terms(phrases), tuple(islice(_unused(offers[group], set(used)), _ALTERNATIVES)))
        for group, (title, phrases) in enumerate(zip(titles, ranked, strict=True))
    ]


def _offers(phrases: list[Phrase], spent: set[str]) -> list[str]:
    """Return titles, best first: one led by each of the best phrases, then those phrases alone and in pairs."""
    best = phrases[:_ALTERNATIVES]
    led = [_complete(phrases[at:], spent) for at in range(len(best))]
    pairs = [pair for pair in combinations(best, 2) if not _overlap(*pair)]
    return [capitalise(", ".join(part.text for part in parts)) for parts in (*led[:3], *zip(best), *led[3:], *pairs)]


def _complete(phrases: list[Phrase], spent: set[str]) -> list[Phrase]:
    """Add to the first phrase up to two that speak for the documents that it leaves out."""
    first, rest = phrases[0], phrases[1:_COMPANIONS]
    chosen, covered = [first], first.support
    standard = first.score / first.generality**0.7
    if fold(first.text) in spent:  # a larger group has that name, so the rest must tell the two apart
        rest = [other for other in rest if fold(other.text) not in spent]
        standard /= 2
    for least, most in zip(_LEAST_SHARES, _MOST_SYLLABLES, strict=True):
        room = most - sum(len(part.syllables) for part in chosen)
        rest = [other for other in rest if len(other.syllables) <= room and not _overlap(other, chosen[-1])]
        if not rest:
            break
        support = np.array([other.support for other in rest])
        fresh = np.maximum(support - covered, 0).sum(axis=1) / support.sum(axis=1)
        gains = np.array([other.score for other in rest]) * (0.5 + 0.5 * fresh)
        if gains.max() < least * standard:
            break
        chosen.append(rest[gains.argmax()])
        covered = np.maximum(covered, chosen[-1].support)
    return chosen


def _overlap(one: Phrase, other: Phrase) -> bool:
    return not one.syllables.isdisjoint(other.syllables)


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
