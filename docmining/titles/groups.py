"""Titles and key terms for groups and subgroups, and a name for the whole collection."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import median_low

import numpy as np

from docmining.language.casing import capitalise
from docmining.language.normalise import fold
from docmining.titles.candidates import Candidate, with_part_names
from docmining.titles.context import Context
from docmining.titles.naming import Naming, name_siblings
from docmining.titles.ranking import Family, Ranker
from docmining.titles.sample import Sample, draw_sample
from docmining.vectors.corpus import Corpus

__all__ = ["Levels", "Naming", "title_groups", "title_levels"]

# A collection's name must cover this much of a usual group and score this well: no name is better than a wrong one.
_SHARED_PHRASE, _SHARED_SUBJECT, _SHARED_SCORE = 0.55, 0.25, 0.1
# Fewer named subgroups, or a larger share of the group left over, is not worth a level of folders.
_LEAST_NAMED, _MOST_REST = 2, 2 / 3
_FITS_REST = 0.5  # of what is left over must the group's title fit, for that to be called after it


@dataclass(frozen=True)
class Levels:
    name: str  # proposed for the whole collection; "" if its documents share nothing
    groups: list[Naming]
    subgroups: dict[int, Naming]  # of those that are kept
    joined: dict[int, int]  # for each of the others, the sibling that takes its documents


def title_levels(
    corpus: Corpus,
    labels: np.ndarray,
    sublabels: np.ndarray,
    fits: np.ndarray,
    stop_words: Collection[str] = (),
    taken: Collection[str] = (),
    tentative: Collection[int] = (),
) -> Levels:
    """Name the collection, its groups and their subgroups, which are numbered through the whole collection.

    In a `tentative` group the subgroups that cannot be named are joined. If few others are left, all are.
    """
    k = int(labels.max(initial=-1)) + 1
    if not k:
        return Levels("", [], {}, {})
    leaves = np.where(sublabels >= 0, k + 1 + sublabels, np.where(labels < 0, k, labels))
    sample = draw_sample(corpus, leaves, fits, np.bincount(leaves) > 0)
    own, own_parts, ranker = labels[sample.rows], sublabels[sample.rows], Ranker(sample, stop_words)
    divided = np.unique(own[own_parts >= 0]).tolist()
    children = {label: np.unique(own_parts[(own == label) & (own_parts >= 0)]).tolist() for label in divided}
    whole, top = Family([np.arange(len(own))], [0]), Family(_members(own, [*range(k), -1]), range(k))
    lower = [Family(_members(own_parts, parts), range(len(parts)), has_parent=True) for parts in children.values()]
    (shared,), top_ranked, *lower_ranked = ranker.rank([whole, top, *lower])

    name = _shared_name(shared, top.members[:k], sample)
    context = Context(taken, name if k > 1 else "")
    for parent, ranked in zip(children, lower_ranked, strict=True):
        top_ranked[parent] = with_part_names(top_ranked[parent], ranked)
    groups = list(name_siblings(top_ranked, _typical(corpus, sample, top), context).values())
    levels, taken = Levels(name, groups, {}, {}), [*taken, *(group.title for group in groups)]
    for (parent, parts), family, ranked in zip(children.items(), lower, lower_ranked, strict=True):
        context = Context(taken, name, groups[parent].title)
        sizes = [sample.weights[members].sum() for members in family.members]
        largest_first = sorted(range(len(parts)), key=lambda at: -sizes[at]) if parent in tentative else []
        rest = {at: sizes[at] for at in largest_first if context.is_nameless(ranked[at], sizes[at])}
        is_given_up = rest and (len(parts) - len(rest) < _LEAST_NAMED or sum(rest.values()) > _MOST_REST * sum(sizes))
        joining = parts if is_given_up else [parts[at] for at in rest]
        levels.joined.update((part, joining[0]) for part in joining[1:])
        if not is_given_up:
            members = top.members[parent]
            left = np.isin(own_parts[members], joining)
            fit = _share_fitted(context.parent, top_ranked[parent], left, sample.weights[members]) if rest else 1
            context = replace(context, is_rest_foreign=fit < _FITS_REST)
            namings = name_siblings(ranked, _typical(corpus, sample, family), context, rest)
            levels.subgroups.update((parts[at], naming) for at, naming in namings.items())
    return levels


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
    family = Family(_members(sample.groups, range(k + 1)), wanted, has_parent=bool(parent))
    (ranked,) = Ranker(sample, stop_words).rank([family])
    context = Context(taken, parent=parent)
    return list(name_siblings(ranked, _typical(corpus, sample, family), context).values())


def _members(labels: np.ndarray, numbers: Iterable[int]) -> list[np.ndarray]:
    return [np.flatnonzero(labels == number) for number in numbers]


def _typical(corpus: Corpus, sample: Sample, family: Family) -> list[Corpus]:
    """Return each wanted group's best-fitting document, if it has any."""
    return [corpus.select(sample.rows[family.members[group][:1]]) for group in family.wanted]


def _share_fitted(title: str, candidates: list[Candidate], marked: np.ndarray, weights: np.ndarray) -> float:
    """Return how far a group's title fits some of its documents. The title is one or two of its candidates."""
    phrases = {fold(title), *fold(title).split(", ")}
    holders = [one.holders[marked] for one in candidates if one.folded in phrases]
    return float(np.max(holders, axis=0).sum() * weights.sum() / weights[marked].sum()) if holders else 1


def _shared_name(candidates: list[Candidate], groups: list[np.ndarray], sample: Sample) -> str:
    """Return the best phrase that most of the groups have, and not just the largest one."""
    shares = sample.weights / sample.weights.sum()
    for one in sorted(candidates, key=lambda one: not one.is_said):
        usual = median_low(one.holders[own].sum() / shares[own].sum() for own in groups if len(own))
        is_shared = usual >= _SHARED_SUBJECT if one.is_subject else usual >= _SHARED_PHRASE and len(one.syllables) > 1
        if is_shared and one.score >= _SHARED_SCORE:
            return capitalise(one.text)
    return ""
