"""Titles and key terms for groups and subgroups, and a name for the whole collection."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from docmining.language.casing import capitalise
from docmining.titles.naming import Naming, name_siblings
from docmining.titles.ranking import Candidate, Ranker
from docmining.titles.sample import Sample, draw_sample
from docmining.vectors.corpus import Corpus

__all__ = ["Levels", "Naming", "title_groups", "title_levels"]

# A collection's name must cover this much of it and score this well, since no name is better than a wrong one.
_SHARED_PHRASE, _SHARED_SUBJECT, _SHARED_SCORE = 0.55, 0.35, 0.12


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
        return Levels("", [], [])
    leaves = np.where(sublabels >= 0, k + 1 + sublabels, np.where(labels < 0, k, labels))
    sample = draw_sample(corpus, leaves, fits, np.bincount(leaves) > 0)
    own, own_parts = labels[sample.rows], sublabels[sample.rows]
    divided = np.unique(own[own_parts >= 0]).tolist()
    children = {label: np.unique(own_parts[(own == label) & (own_parts >= 0)]).tolist() for label in divided}
    families = [_members(own, [*range(k), -1]), *(_members(own_parts, numbers) for numbers in children.values())]
    wanted = [range(k), *(range(len(numbers)) for numbers in children.values())]
    everything = [np.arange(len(sample.rows))], [0]
    (shared,), top, *lower = Ranker(sample, stop_words).rank([everything, *zip(families, wanted, strict=True)])

    groups = name_siblings(top, _typical(corpus, sample, families[0]), taken)
    taken = [*taken, *(group.title for group in groups)]
    subgroups = dict.fromkeys(range(parts), Naming("", (), ()))
    for (parent, numbers), members, ranked in zip(children.items(), families[1:], lower, strict=True):
        namings = name_siblings(ranked, _typical(corpus, sample, members), taken, groups[parent].title)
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
    return name_siblings(ranked, _typical(corpus, sample, [members[group] for group in wanted]), taken, parent)


def _members(labels: np.ndarray, numbers: Iterable[int]) -> list[np.ndarray]:
    return [np.flatnonzero(labels == number) for number in numbers]


def _typical(corpus: Corpus, sample: Sample, members: list[np.ndarray]) -> list[Corpus]:
    """Return each group's best-fitting document, if it has any."""
    return [corpus.select(sample.rows[own[:1]]) for own in members]


def _shared_name(candidates: list[Candidate]) -> str:
    shared = (one for one in candidates if one.coverage >= (_SHARED_SUBJECT if one.is_subject else _SHARED_PHRASE))
    return next((capitalise(one.text) for one in shared if one.score >= _SHARED_SCORE), "")
