"""Grouping the documents, for the first time or again, without losing what the user has decided."""

from collections import Counter
from dataclasses import replace

import numpy as np

from docmining.clustering.parts import find_subgroups
from docmining.errors import ConflictError, DocminingError
from docmining.messages import Message
from docmining.stages.encoded import Encoded
from docmining.stages.grouping import group_points
from docmining.stages.placing import by_document, by_point, into_subgroups, strays
from docmining.values.arrangement import TRAY, Arrangement, Node, Run
from docmining.values.options import GroupingOptions
from docmining.vectors.arrays import group_sums, nearest, unit_rows

# The share of a new group that an old one must make up to live on in it. A user's name must not wander off.
_LEAST_INHERITED, _LEAST_INHERITED_FROM_USER = 0.25, 0.5


def arrange(encoded: Encoded, before: Arrangement, options: GroupingOptions) -> Arrangement:
    """The groups that the user shaped stay whole and count towards k. The other documents are grouped anew."""
    held = held_groups(before)
    is_free = by_point(encoded, before.labels(held)) < 0
    rows, substantial, point_of = encoded.texts.distinct
    k = options.k
    if k is not None and k > len(rows):
        raise DocminingError("too_many_groups", k=k, distinct=len(rows))
    free, labels, leaves = np.flatnonzero(is_free), np.full(len(rows), -1), np.full(len(rows), -1)
    if not len(free):
        return adopt(encoded, before, labels, leaves, Run(options))
    k = k and min(max(k - len(held), 1), len(free))
    shaping = free[free < substantial] if (k or 1) <= np.count_nonzero(free < substantial) else free
    is_usual = len(shaping) == substantial and not held
    points = encoded.shaping_points if is_usual else encoded.distinct_points.select(shaping)
    arrival = np.argsort(np.unique(point_of[point_of >= 0], return_index=True)[1][shaping])
    found, choice = group_points(
        points, k, options.method, options.linkage, on_words=options.space == "tfidf", arrival=arrival
    )
    labels[shaping] = found.labels
    if found.leaves is not None:
        leaves[shaping] = found.leaves
    labels = with_tray(encoded, labels) if k is None else without_tray(encoded, labels, is_free)
    return adopt(encoded, before, labels, leaves, Run(options, found.notes, None if held else choice, found.merges))


def cut_tree(encoded: Encoded, before: Arrangement, k: int) -> Arrangement:
    """Cut the very tree that the user is looking at. Grouping again for another k could grow a different one."""
    from docmining.clustering.trees import cut

    merges, leaves = before.run.merges, by_point(encoded, before.leaves)
    is_free = by_point(encoded, before.labels(held_groups(before))) < 0
    if merges is None or (leaves < 0).all():
        raise ConflictError("no_tree")
    if k > len(merges) + 1:
        raise ConflictError("too_many_groups", k=k, distinct=len(merges) + 1)
    labels = without_tray(encoded, np.where(is_free & (leaves >= 0), cut(merges, k)[leaves], -1), is_free)
    return adopt(encoded, before, labels, leaves, Run(replace(before.run.options, k=k), merges=merges))


def with_tray(encoded: Encoded, labels: np.ndarray, is_fixed: np.ndarray | bool = False) -> np.ndarray:
    """Label the strays -1, unless they are fixed or would leave a group empty."""
    if labels.max() < 0:
        return labels
    is_stray = strays(encoded.distinct_points, labels) & np.logical_not(is_fixed)
    remaining = np.bincount(labels[(labels >= 0) & ~is_stray], minlength=labels.max() + 1)
    return np.where(is_stray & (remaining[labels] > 0), -1, labels)


def without_tray(encoded: Encoded, labels: np.ndarray, is_free: np.ndarray | bool = True) -> np.ndarray:
    loose, labels = np.flatnonzero((labels < 0) & is_free), labels.copy()
    if len(loose) and labels.max() >= 0:
        vectors, used = encoded.distinct_points.vectors, np.unique(labels[labels >= 0])
        labels[loose] = used[nearest(vectors[loose], unit_rows(group_sums(vectors, labels, labels.max() + 1))[used])]
    return labels


def held_groups(arrangement: Arrangement) -> list[int]:
    """Those that the user merged, split or listed, or whose subgroups they have worked on."""
    filled = set(arrangement.places[arrangement.by_user].tolist())
    nodes = arrangement.nodes.items()
    held = {node.parent or id for id, node in nodes if node.is_shaped or node.is_listed}
    return sorted(held | {node.parent for id, node in nodes if node.parent and (node.own_title or id in filled)})


def adopt(encoded: Encoded, before: Arrangement, labels: np.ndarray, leaves: np.ndarray, run: Run) -> Arrangement:
    """Make groups of these labels, one for each distinct text, around what the user has named, placed and shaped."""
    groups, held = before.children(None), held_groups(before)
    old, new = before.groups(), by_document(encoded, labels)
    theirs = {id for id in groups if before.nodes[id].own_title} | set(old[before.by_user].tolist()) - {TRAY}
    heirs = _heirs(old, new, theirs, held)
    kept = sorted((theirs | set(held)) - set(heirs.values()))
    nodes = {id: node for id, node in before.nodes.items() if (node.parent or id) in kept or id in heirs.values()}
    fresh = [label for label in np.unique(new[new >= 0]).tolist() if label not in heirs]
    after, ids = replace(before, nodes=nodes).with_new_nodes(len(fresh), Node())
    heirs |= zip(fresh, ids, strict=True)

    is_kept = np.isin(old, kept)
    found = np.where(is_kept, before.places, np.array([heirs.get(n, TRAY) for n in range(new.max() + 1)] + [TRAY])[new])
    notes = (*run.notes, Message("groups_kept", {"count": len(kept)})) if kept else run.notes
    after = replace(
        after, places=found, found=found, leaves=by_document(encoded, leaves), run=replace(run, notes=notes)
    )
    after = with_subgroups(encoded, after, list(heirs.values()))
    moved = np.flatnonzero(before.by_user & ~is_kept & (after.groups() != old))
    after = after.with_decided(np.flatnonzero(before.by_assistant & (after.groups() != old)), 0)
    return after.with_places(moved, into_subgroups(encoded, after, moved, old[moved])).tidied()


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


def _heirs(old: np.ndarray, new: np.ndarray, theirs: set[int], held: list[int]) -> dict[int, int]:
    """For each new label that carries on an old group, because it took the largest part of it, that group's id."""
    shared = (old != TRAY) & (new >= 0) & ~np.isin(old, held)
    sizes, largest_parts = np.bincount(new[new >= 0]), dict[int, tuple[int, int]]()
    for (was, now), size in Counter(zip(old[shared].tolist(), new[shared].tolist(), strict=True)).most_common():
        largest_parts.setdefault(was, (now, size))
    heirs: dict[int, int] = {}
    for was, (now, size) in largest_parts.items():
        if size / sizes[now] > (_LEAST_INHERITED_FROM_USER if was in theirs else _LEAST_INHERITED):
            heirs.setdefault(now, was)
    return heirs
