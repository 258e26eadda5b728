"""The names of groups: those that we propose, and those that the user gives. Siblings never share one."""

import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import asdict, replace
from itertools import chain, count
from typing import Any

import numpy as np

from docmining.errors import ConflictError
from docmining.language.normalise import tidy_title
from docmining.language.wordlists import as_term
from docmining.stages.encoded import Encoded
from docmining.stages.placing import by_point
from docmining.titles.groups import Naming, title_groups, title_levels
from docmining.translations import ungrouped_names
from docmining.values.arrangement import Arrangement, Node
from docmining.vectors.arrays import group_sums, unit_rows
from docmining.vectors.corpus import Corpus

# A collection's breadth runs from 0 for one field, such as law, to 1 for many. Below this, a subgroup that gets no good
# title is dropped. Above it each group is a field of its own, whose parts are real topics even if hard to name.
_ONE_FIELD = 0.5
_NOT_ADVISED: dict[str, Any] = {"is_advised": False, "description": ""}


def as_own_title(text: str) -> str:
    """A title in decomposed Unicode is kept so, or a program would not find its own label among the titles."""
    title = tidy_title(text)
    return str(text) if unicodedata.normalize("NFC", text) == title else title


def titled(arrangement: Arrangement, title: str, among: Iterable[int]) -> int | None:
    """Return the one that bears this title, whatever its case, spacing and tone placement."""
    return next((id for id in among if as_term(arrangement.nodes[id].shown) == as_term(title)), None)


def rename(arrangement: Arrangement, id: int, title: str) -> Arrangement:
    """An empty title brings back the proposed one."""
    title, siblings = as_own_title(title), arrangement.children(arrangement.node(id).parent)
    if title and as_term(title) in map(as_term, ungrouped_names()):
        raise ConflictError("title_reserved", title=title)
    if title and titled(arrangement, title, set(siblings) - {id}) is not None:
        raise ConflictError("title_taken", title=title)
    return told_apart(arrangement.with_node(id, own_title=title or None), [id])


def told_apart(arrangement: Arrangement, ids: Iterable[int]) -> Arrangement:
    """Where one of these has come to share a sibling's title, a proposed title gives way, or else it gets a number."""
    for id in ids:
        node = arrangement.nodes[id]
        others = set(arrangement.children(node.parent)) - {id}
        if (twin := titled(arrangement, node.shown, others)) is None:
            continue
        if node.own_title and not arrangement.nodes[twin].own_title:
            id, node = twin, arrangement.nodes[twin]
        offers = chain(() if node.own_title else node.alternatives, (f"{node.shown} ({n})" for n in count(2)))
        title = next(offer for offer in offers if titled(arrangement, offer, arrangement.children(node.parent)) is None)
        arrangement = arrangement.with_node(id, **{"own_title" if node.own_title else "title": title})
    return arrangement


def name_all(encoded: Encoded, arrangement: Arrangement) -> Arrangement:
    """Propose titles for the collection, its groups and their subgroups."""
    groups, subgroups, corpus, labels, sublabels, fits = as_levels(encoded, arrangement)
    if not groups:
        return arrangement
    fixed = arrangement.fixed_titles()
    taken = [title for id, title in fixed.items() if arrangement.nodes[id].parent is None]
    held, is_one_field = arrangement.held_groups(), encoded.encoder.space.breadth < _ONE_FIELD
    tentative = [label for label, id in enumerate(groups) if is_one_field and id not in held]
    levels = title_levels(corpus, labels, sublabels, fits, encoded.stop_words, taken, tentative)
    nodes = dict(arrangement.nodes)
    for ids, namings in (groups, enumerate(levels.groups)), (subgroups, levels.subgroups.items()):
        for label, naming in namings:
            node = nodes[ids[label]] if ids[label] in fixed else replace(nodes[ids[label]], **_NOT_ADVISED)
            nodes[ids[label]] = _proposed(node, naming, ids[label] in fixed)
    named = replace(arrangement, nodes=nodes, run=replace(arrangement.run, title=levels.name))
    for label, target in levels.joined.items():
        named = named.poured([subgroups[label]], subgroups[target])
    named = named.tidied()
    return told_apart(named, sorted(named.nodes, key=fixed.__contains__) if fixed else [])


def name_some(encoded: Encoded, arrangement: Arrangement, ids: Collection[int]) -> Arrangement:
    """Propose titles for these groups or subgroups, each against its siblings."""
    ids = [id for id in ids if id in arrangement.nodes and not arrangement.nodes[id].topic]
    fixed = arrangement.fixed_titles()
    for parent in sorted({arrangement.nodes[id].parent or 0 for id in ids}):
        family = arrangement.children(parent or None)
        siblings, labels = _labelled(encoded, arrangement, family)
        inside = np.flatnonzero(labels >= 0) if parent else np.arange(len(labels))
        rows, wanted = encoded.texts.distinct.rows[inside], [id for id in siblings if id in ids]
        taken = [arrangement.nodes[id].shown for id in family if id not in wanted or id in fixed]
        if wanted:
            namings = title_groups(
                encoded.bodies.select(rows),
                labels[inside],
                _fits(encoded.vectors[rows], labels[inside]),
                encoded.stop_words,
                taken,
                parent=arrangement.nodes[parent].shown if parent else "",
                only=[siblings.index(id) for id in wanted],
            )
            for id, naming in zip(wanted, namings, strict=True):
                arrangement = arrangement.with_node(id, **vars(_proposed(arrangement.nodes[id], naming, id in fixed)))
    for id in ids:
        if not arrangement.nodes[id].title and len(members := arrangement.members(id)):  # no text of its own
            arrangement = arrangement.with_node(id, title=encoded.titles[members[0]])
    return told_apart(arrangement, ids)


def _proposed(node: Node, naming: Naming, is_fixed: bool) -> Node:
    """Beside a title that must stay, the new one becomes an alternative."""
    if (is_fixed and not node.own_title) or node.is_advised:
        others = tuple(title for title in (naming.title, *naming.alternatives) if title != node.title)
        naming = replace(naming, title=node.title, alternatives=others)
    return replace(node, **asdict(naming))


def as_levels(
    encoded: Encoded, arrangement: Arrangement
) -> tuple[list[int], list[int], Corpus, np.ndarray, np.ndarray, np.ndarray]:
    """Return the groups and subgroups that hold a text, the distinct texts, and each one's two labels and its fit."""
    filled = set(np.unique(arrangement.places).tolist())
    subgroups = [id for id, node in arrangement.nodes.items() if node.parent is not None and id in filled]
    groups, labels = _labelled(encoded, arrangement, arrangement.children(None))
    subgroups, sublabels = _labelled(encoded, arrangement, subgroups)
    fits = _fits(encoded.distinct_points.vectors, labels) if groups else np.zeros(len(labels))
    return groups, subgroups, encoded.bodies.select(encoded.texts.distinct.rows), labels, sublabels, fits


def _labelled(encoded: Encoded, arrangement: Arrangement, ids: list[int]) -> tuple[list[int], np.ndarray]:
    """Return those that hold a distinct text, and each such text's position among them."""
    labels = by_point(encoded, arrangement.labels(ids))
    is_filled = np.bincount(labels[labels >= 0], minlength=len(ids)) > 0
    return np.array(ids, int)[is_filled].tolist(), np.append(np.cumsum(is_filled) - 1, -1)[labels]


def _fits(vectors: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", vectors, unit_rows(group_sums(vectors, labels, labels.max() + 1))[labels])
