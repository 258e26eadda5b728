"""Grouping the documents, for the first time or again, without losing what the user has decided."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from docmining.clustering.subgroups import find_subgroups
from docmining.errors import ConflictError, DocminingError
from docmining.messages import Message
from docmining.stages.encoded import Encoded
from docmining.stages.grouping import group_points
from docmining.stages.placing import by_document, by_point, into_subgroups, strays
from docmining.values.arrangement import UNGROUPED, Arrangement, Node, Run
from docmining.values.options import GroupingOptions
from docmining.vectors.arrays import group_sums, nearest, unit_rows

# The share of a new group that must come from an old one for it to inherit that one's id and title. It is higher for
# the user's groups, so that their names do not end up on other documents.
_LEAST_INHERITED, _LEAST_INHERITED_FROM_USER = 0.25, 0.5
_TREE_METHODS = "agnes", "diana"


class _Found(NamedTuple):
    labels: np.ndarray  # for each distinct text
    leaves: np.ndarray
    run: Run


Find = Callable[[np.ndarray, int | None], _Found]  # from which texts are free, and how many groups they are to make


def arrange(encoded: Encoded, before: Arrangement, options: GroupingOptions) -> Arrangement:
    """Group anew around the user's groups, which count towards k."""
    rows, k = encoded.texts.distinct.rows, options.k
    if k is not None and k > len(rows):
        raise DocminingError("too_many_groups", k=k, distinct=len(rows))
    if options.method in _TREE_METHODS and before.users_groups():
        # The tree is grown from all the documents, so that it shows the user's groups too.
        whole = _grouped(encoded, options, np.ones(len(rows), bool), k)
        grown = replace(before, leaves=by_document(encoded, whole.leaves), run=whole.run)
        return _adopt(encoded, grown, k or whole.labels.max().item() + 1, partial(_cut, encoded, grown))
    return _adopt(encoded, before, k, partial(_grouped, encoded, options))


def cut_tree(encoded: Encoded, before: Arrangement, k: int) -> Arrangement:
    """Cut the very tree that the user is looking at. Grouping again for another k could grow a different one."""
    merges = before.run.merges
    if merges is None or (before.leaves < 0).all():
        raise ConflictError("no_tree")
    if k > len(merges) + 1:
        raise ConflictError("too_many_groups", k=k, distinct=len(merges) + 1)
    before = replace(before, run=Run(replace(before.run.options, k=k), merges=merges))
    return _adopt(encoded, before, k, partial(_cut, encoded, before))


def groups_by_level(encoded: Encoded, arrangement: Arrangement) -> np.ndarray:
    """For a cut into 1, 2, 3... branches, how many groups there are with those of the user's that stay whole."""
    kept, *_ = _find_around(encoded, arrangement, len(arrangement.children(None)), partial(_cut, encoded, arrangement))
    return len(kept) + _branches(encoded, arrangement, by_point(encoded, arrangement.labels(kept)) < 0)


def _grouped(encoded: Encoded, options: GroupingOptions, is_free: np.ndarray, k: int | None) -> _Found:
    _, substantial, point_of = encoded.texts.distinct
    free, labels, leaves = np.flatnonzero(is_free), np.full(len(is_free), -1), np.full(len(is_free), -1)
    if not len(free) or k == 0:
        return _Found(labels, leaves, Run(options))
    k = k and min(k, len(free))
    shaping = free[free < substantial] if (k or 1) <= np.count_nonzero(free < substantial) else free
    is_usual = len(shaping) == substantial and is_free.all()
    points = encoded.shaping_points if is_usual else encoded.distinct_points.select(shaping)
    arrival = np.argsort(np.unique(point_of[point_of >= 0], return_index=True)[1][shaping])
    found, choice = group_points(
        points, k, options.method, options.linkage, on_words=options.space == "tfidf", arrival=arrival
    )
    labels[shaping] = found.labels
    if found.leaves is not None:
        leaves[shaping] = found.leaves
    labels = strays_ungrouped(encoded, labels) if k is None else all_grouped(encoded, labels, is_free)
    return _Found(labels, leaves, Run(options, found.notes, choice if is_free.all() else None, found.merges))


def _cut(encoded: Encoded, arrangement: Arrangement, is_free: np.ndarray, k: int | None) -> _Found:
    """Cut at the highest level at which the free texts are on k branches."""
    from docmining.clustering.partitions import cut

    run, leaves = arrangement.run, by_point(encoded, arrangement.leaves)
    if run.merges is None or not k:
        return _Found(np.full(len(leaves), -1), leaves, run)
    branches = _branches(encoded, arrangement, is_free)
    level = np.searchsorted(branches, min(k, branches[-1])).item() + 1
    labels = np.where(is_free & (leaves >= 0), cut(run.merges, level)[leaves], -1)
    return _Found(all_grouped(encoded, labels, is_free), leaves, run)


def _branches(encoded: Encoded, arrangement: Arrangement, is_free: np.ndarray) -> np.ndarray:
    """For a cut into 1, 2, 3... branches, how many of them hold a free text."""
    merges, leaves = arrangement.run.merges, by_point(encoded, arrangement.leaves)
    pairs = [] if merges is None else merges[:, :2].astype(int).tolist()
    is_used, parts = np.isin(np.arange(len(pairs) + 1), leaves[is_free]).tolist(), []
    for left, right in pairs:
        is_used.append(is_used[left] or is_used[right])
        parts.append(is_used[left] and is_used[right])
    return np.cumsum([is_used[-1], *reversed(parts)])


def strays_ungrouped(encoded: Encoded, labels: np.ndarray, is_fixed: np.ndarray | bool = False) -> np.ndarray:
    """Label the texts that fit no group -1, unless they are fixed or would leave a group empty."""
    if labels.max() < 0:
        return labels
    is_stray = strays(encoded.distinct_points, labels) & np.logical_not(is_fixed)
    remaining = np.bincount(labels[(labels >= 0) & ~is_stray], minlength=labels.max() + 1)
    return np.where(is_stray & (remaining[labels] > 0), -1, labels)


def all_grouped(encoded: Encoded, labels: np.ndarray, is_free: np.ndarray | bool = True) -> np.ndarray:
    """Give each free text that has no label that of the nearest group."""
    loose, labels = np.flatnonzero((labels < 0) & is_free), labels.copy()
    if len(loose) and labels.max() >= 0:
        vectors, used = encoded.distinct_points.vectors, np.unique(labels[labels >= 0])
        labels[loose] = used[nearest(vectors[loose], unit_rows(group_sums(vectors, labels, labels.max() + 1))[used])]
    return labels


def _find_around(
    encoded: Encoded, before: Arrangement, k: int | None, find: Find
) -> tuple[list[int], dict[int, int], _Found]:
    """Return the groups that are kept as they are, the old group that each new label carries on, and what was found.

    A group of the user's that no new one carries on is kept. The other texts are then grouped again, into one fewer.
    """
    theirs, kept, old = set(before.users_groups()), before.held_groups(), before.groups()
    while True:
        found = find(by_point(encoded, before.labels(kept)) < 0, k and max(k, before.fewest_groups()) - len(kept))
        heirs = _heirs(old, by_document(encoded, found.labels), theirs, kept)
        kept, earlier = sorted(theirs - set(heirs.values())), kept
        if kept == earlier or k is None:
            return kept, heirs, found


def _adopt(encoded: Encoded, before: Arrangement, k: int | None, find: Find) -> Arrangement:
    """Make groups of what is found, around what the user has named, placed and shaped."""
    kept, heirs, (labels, leaves, run) = _find_around(encoded, before, k, find)
    old, new, theirs = before.groups(), by_document(encoded, labels), before.users_groups()
    nodes = {id: node for id, node in before.nodes.items() if (node.parent or id) in kept or id in heirs.values()}
    fresh = [label for label in np.unique(new[new >= 0]).tolist() if label not in heirs]
    after, ids = replace(before, nodes=nodes).with_new_nodes(len(fresh), Node())
    heirs |= zip(fresh, ids, strict=True)

    is_kept = np.isin(old, kept)
    found = np.where(
        is_kept, before.places, np.array([heirs.get(n, UNGROUPED) for n in range(new.max() + 1)] + [UNGROUPED])[new]
    )
    after = replace(after, places=found, found=found, leaves=by_document(encoded, leaves))
    after = with_subgroups(encoded, after, list(heirs.values()))
    moved = np.flatnonzero(before.by_user & ~is_kept & (after.groups() != old))
    is_as_advised = (after.groups() == old) & np.isin(old, theirs)  # a model's own groups do not outlast this
    after = after.with_decided(np.flatnonzero(before.by_assistant & ~is_as_advised), 0)
    after = after.with_places(moved, into_subgroups(encoded, after, moved, old[moved])).tidied()
    count, notes, asked = len(after.children(None)), run.notes, run.options.k
    if theirs and asked and asked != count:
        notes += (Message("other_group_count", {"count": count, "k": asked, "own": len(theirs)}),)
    elif kept:
        notes += (Message("groups_kept", {"count": len(kept)}),)
    return replace(after, run=replace(run, notes=notes))


def with_subgroups(encoded: Encoded, arrangement: Arrangement, groups: list[int]) -> Arrangement:
    """Give subgroups to those of these groups that have natural parts. They have none yet."""
    substantial = encoded.texts.distinct.substantial
    owners = arrangement.labels(groups)
    labels = by_point(encoded, owners)
    parts = np.full(len(labels), -1)
    parts[:substantial] = find_subgroups(encoded.shaping_points, labels[:substantial])
    parts = np.where(by_document(encoded, labels) == owners, by_document(encoded, parts), -1)
    for label in np.unique(owners[parts >= 0]).tolist():
        rows, rest = np.flatnonzero((owners == label) & (parts >= 0)), np.flatnonzero((owners == label) & (parts < 0))
        arrangement, ids = arrangement.with_new_nodes(parts[rows].max().item() + 1, Node(parent=groups[label]))
        arrangement = arrangement.with_places(rows, np.array(ids)[parts[rows]], as_found=True)
        places = into_subgroups(encoded, arrangement, rest, np.full(len(rest), groups[label]))
        arrangement = arrangement.with_places(rest, places, as_found=True)
    return arrangement


def _heirs(old: np.ndarray, new: np.ndarray, theirs: set[int], kept: list[int]) -> dict[int, int]:
    """For each new label that carries on an old group, because it took the largest part of it, that group's id."""
    shared = (old != UNGROUPED) & (new >= 0) & ~np.isin(old, kept)
    sizes, largest_parts = np.bincount(new[new >= 0]), dict[int, tuple[int, int]]()
    for (was, now), size in Counter(zip(old[shared].tolist(), new[shared].tolist(), strict=True)).most_common():
        largest_parts.setdefault(was, (now, size))
    heirs: dict[int, int] = {}
    for was, (now, size) in largest_parts.items():
        if size / sizes[now] > (_LEAST_INHERITED_FROM_USER if was in theirs else _LEAST_INHERITED):
            heirs.setdefault(now, was)
    return heirs
