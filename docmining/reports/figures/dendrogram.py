"""The top of a hierarchy: the root on the left, and a labelled row for each branch at the cut."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from markupsafe import Markup

from docmining.clustering import partitions
from docmining.reports.drawing import Lookup, template, ticks
from docmining.reports.formatting import Translate, colour_class
from docmining.values.results import Group, Tree

_MOST_BRANCHES = 100
_MOST_NAMED = 40  # up to this many documents, the tree goes down to each one
_MOST_TWIGS = 30  # further splits shown past the cut


@dataclass
class Branch:
    """A subtree at the cut. Users may have moved documents since, so it is named after the group that most are in."""

    twigs: list[int]  # the lowest nodes drawn, from top to bottom
    group: Group | None = None
    size: int = 0
    strays: int = 0  # its documents that are in other groups
    partial: bool = False  # most of the group is in other branches
    rows: list[list[int]] = field(default_factory=list)  # each twig's documents, if they are named


def dendrogram(
    tree: Tree,
    membership: np.ndarray,
    groups: Sequence[Group],
    name: Lookup | None = None,
    link: Lookup | None = None,
    group_link: Lookup | None = None,
    cut: int | None = None,
    cut_link: Lookup | None = None,
    translate: Translate = str,
) -> Markup:
    """Draw a tree, cut where it gives `cut` groups, by default as many as there are.

    `membership` holds a group id, or -1, for each row of `tree.leaves`. `name` and `link` are called with such a
    row, in small collections only; `group_link` with a group's id; `cut_link` with another number of groups.
    """
    leaves = len(tree.merges) + 1
    if leaves < 2:
        return Markup()
    counts = np.arange(1, leaves + 1) if tree.groups is None else tree.groups
    wanted = np.searchsorted(counts, min(cut or len(groups), counts[-1])).item() + 1
    cut = min(wanted, _MOST_BRANCHES)
    detailed = name is not None and max(leaves, len(membership)) <= _MOST_NAMED
    shown = leaves if detailed else min(leaves, cut + min(max(2 * cut, 8), _MOST_TWIGS))
    # Node `leaves + i` is made by merge i, so the top `shown - 1` merges make the highest-numbered nodes.
    root = 2 * leaves - 2
    children = {node: tree.merges[node - leaves, :2].astype(int).tolist() for node in range(root - shown + 2, root + 1)}
    tops = _below(root, {node: pair for node, pair in children.items() if node > root - cut + 1})
    branches = [Branch(_below(top, children)) for top in tops]
    _describe(branches, _twig_of_documents(tree, _below(root, children)), np.asarray(membership), groups, detailed)

    # Centroid and median linkage can merge lower than before; drawing that would cross the cut.
    heights = np.maximum.accumulate(tree.merges[:, 2])[leaves - shown :]
    margin = 0.08 * (heights[-1] - heights[0]) or 0.5
    low, high = max(heights[0] - margin, 0), heights[-1] + margin / 2
    # edges[k - 1] and edges[k] bound the heights at which a cut gives k branches.
    edges = [0.0, *((high - heights[::-1]) / (high - low)).tolist(), 1.0]
    paths, lines = _paths(branches, children, {node: edges[root - node + 1] for node in children}, detailed)
    values, places = ticks(low, high, 3)
    return template(
        "dendrogram",
        translate,
        branches=branches,
        paths=paths,
        lines=lines,
        ticks=[((high - value) / (high - low), value) for value in values],
        places=places,
        cut=cut,
        wanted=wanted,
        edges=edges,
        counts=[0, *counts[:shown].tolist()],
        levels=[k for k in range(2, min(shown, cut + 12) + 1) if cut_link and counts[k - 1] > counts[k - 2]],
        name=name,
        link=link,
        group_link=group_link,
        cut_link=cut_link,
    )


def _below(node: int, children: dict[int, list[int]]) -> list[int]:
    return [end for child in children[node] for end in _below(child, children)] if node in children else [node]


def _twig_of_documents(tree: Tree, twigs: list[int]) -> np.ndarray:
    labels = partitions.cut(tree.merges, len(twigs))
    twig_of_label = np.empty(len(twigs), np.intp)
    for twig in twigs:
        node = twig
        while node >= len(labels):  # down to any leaf of it
            node = int(tree.merges[node - len(labels), 0])
        twig_of_label[labels[node]] = twig
    return np.where(tree.leaves >= 0, twig_of_label[labels[tree.leaves]], -1)


def _describe(
    branches: list[Branch], twigs: np.ndarray, membership: np.ndarray, groups: Sequence[Group], detailed: bool
) -> None:
    by_id = {group.id: group for group in groups}
    totals = Counter(membership[twigs >= 0].tolist())
    for branch in branches:
        counts = Counter(membership[np.isin(twigs, branch.twigs, kind="sort")].tolist())
        if len(counts) > 1:  # ungrouped documents neither name a branch nor count as strays
            del counts[-1]
        if counts:
            [(id, count)] = counts.most_common(1)
            branch.group, branch.size = by_id.get(id), counts.total()
            branch.strays, branch.partial = branch.size - count, count < 0.8 * totals[id]
        if detailed:
            branch.rows = [np.flatnonzero(twigs == twig).tolist() for twig in branch.twigs]


def _paths(
    branches: list[Branch], children: dict[int, list[int]], across: dict[int, float], detailed: bool
) -> tuple[dict[str, str], int]:
    """Return an SVG path for each colour class, with x from 0 to 1 and y in lines of text, and the number of lines."""
    down: dict[int, float] = {}
    owner: dict[int, int | None] = {}
    lines = 0
    for index, branch in enumerate(branches):
        start, room = (lines + 1, len(branch.twigs)) if detailed else (lines + 0.15, 1.7)
        for position, twig in enumerate(branch.twigs):
            down[twig], owner[twig] = start + room * (position + 0.5) / len(branch.twigs), index
        lines += 1 + len(branch.twigs) if detailed else 2
    colours = [colour_class(branch.group.id if branch.group else None) for branch in branches]
    paths: dict[str, str] = {}
    for node, (first, second) in children.items():  # in rising order, so children come before their parent
        down[node] = (down[first] + down[second]) / 2
        owner[node] = owner[first] if owner[first] == owner[second] else None
        for child in first, second:
            colour = "dendrogram-trunk" if (own := owner[child]) is None else colours[own]
            upright = "dendrogram-trunk" if owner[node] is None else colour
            corner = f"M{across[node]:.4f} {down[child]:.2f}"
            paths[upright] = f"{paths.get(upright, '')}{corner}V{down[node]:.2f}"
            paths[colour] = f"{paths.get(colour, '')}{corner}H{across.get(child, 1):.4f}"
    return paths, lines
