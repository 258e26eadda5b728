"""The user's edits of the groups. Each takes an arrangement and gives a new one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from docmining.clustering.subgroups import split as split_points
from docmining.errors import ConflictError, UsageError
from docmining.stages.arranging import with_subgroups
from docmining.stages.encoded import Encoded
from docmining.stages.naming import as_own_title, name_some, rename, titled, told_apart
from docmining.stages.placing import by_document, into_subgroups
from docmining.values.arrangement import UNGROUPED, Arrangement, Node
from docmining.values.options import MOST_PARTS


def move(encoded: Encoded, arrangement: Arrangement, rows: np.ndarray, to: int | str | None, how: int) -> Arrangement:
    """The documents' copies go with them. The outcome is not tidied."""
    if not len(rows):
        raise UsageError("nothing_selected")
    rows = encoded.with_copies(rows)
    if isinstance(to, str):
        arrangement, to = group_titled(arrangement, to)
    to = UNGROUPED if to is None else to
    if to != UNGROUPED:
        if arrangement.node(to).parent is not None:
            arrangement = arrangement.with_node(to, is_shaped=True)
        # A document that is in the group already keeps its subgroup.
        bound = rows[arrangement.labels([to])[rows] < 0]
        arrangement = arrangement.with_places(
            bound, into_subgroups(encoded, arrangement, bound, np.full(len(bound), to))
        )
    else:
        arrangement = arrangement.with_places(rows, UNGROUPED)
    return arrangement.with_decided(rows, how)


def group_titled(arrangement: Arrangement, title: str) -> tuple[Arrangement, int]:
    """Find the group with this title, or make it. Using a proposed title makes it the user's own."""
    title = as_own_title(title)
    id = titled(arrangement, title, arrangement.children(None)) if title else None
    if id is None:
        arrangement, [id] = arrangement.with_new_nodes(1, Node())
    return rename(arrangement, id, arrangement.nodes[id].own_title or title) if title else arrangement, id


def merge(encoded: Encoded, arrangement: Arrangement, ids: Sequence[int]) -> Arrangement:
    """Pour the others into the first. The first title that the user gave to any of them is kept."""
    target, *sources = ids = list(dict.fromkeys(ids)) or [UNGROUPED]
    if not sources:
        raise UsageError("merge_needs_two")
    nodes = [arrangement.node(id) for id in ids]
    if nodes[0].parent in sources:
        raise ConflictError("merge_into_own_part")
    for part in [part for source in sources for part in arrangement.children(source) if part not in sources]:
        if nodes[0].parent is None:
            arrangement = told_apart(arrangement.with_node(part, parent=target), [part])
        else:
            sources.append(part)
    own_title = next((node.own_title for node in nodes if node.own_title and node.parent != target), None)
    is_listed = nodes[0].parent is None and any(node.is_listed for node in nodes)
    merged = arrangement.poured(sources, target)
    merged = merged.with_node(
        target, title=_kept_title(nodes[0]), own_title=own_title, is_shaped=True, is_listed=is_listed
    )
    return name_some(encoded, merged.tidied(), [target])


def split(encoded: Encoded, arrangement: Arrangement, id: int, count: int) -> Arrangement:
    """The largest part stays the same group, with the user's title and all that the user has done inside it."""
    if not 2 <= count <= MOST_PARTS:
        raise UsageError("bad_number_of_parts", most=MOST_PARTS)
    node, rows = arrangement.node(id), arrangement.members(id)
    point_of = encoded.texts.distinct.point_of
    inside = np.unique(point_of[rows][point_of[rows] >= 0])
    if len(inside) < count:
        raise ConflictError("too_small_to_split", parts=count)
    labels = np.zeros(len(encoded.texts.distinct.rows), int)
    parts = split_points(encoded.distinct_points.select(inside), count)
    labels[inside] = np.argsort(np.argsort(-np.bincount(parts), kind="stable"))[parts]
    labels = np.maximum(by_document(encoded, labels)[rows], 0)

    theirs = [part for part in arrangement.children(id) if arrangement.nodes[part].is_users]
    arrangement = arrangement.poured([part for part in arrangement.children(id) if part not in theirs], id)
    staying = np.where(arrangement.by_user[rows] | np.isin(arrangement.places[rows], theirs), 0, labels)
    # In a group that the user filled by hand, keeping their documents together would leave nothing to split.
    labels = staying if len(np.unique(staying)) == count else labels
    arrangement, new = arrangement.with_node(id, title=_kept_title(node), is_shaped=True).with_new_nodes(
        count - 1, Node(parent=node.parent, is_shaped=True)
    )
    arrangement = arrangement.with_places(rows[labels > 0], np.array(new)[labels[labels > 0] - 1], as_found=True)
    last = arrangement.last_id
    if node.parent is None:
        arrangement = with_subgroups(encoded, arrangement, new if theirs else [id, *new])
    return name_some(encoded, arrangement.tidied(), [id, *new, *range(last + 1, arrangement.last_id + 1)])


def promote(arrangement: Arrangement, id: int) -> Arrangement:
    parent = arrangement.node(id).parent
    if parent is None:
        raise UsageError("not_a_subgroup")
    promoted = arrangement.with_node(id, parent=None, is_shaped=True).with_node(parent, is_shaped=True)
    return told_apart(promoted.tidied(), [id])


def delete(arrangement: Arrangement, id: int) -> Arrangement:
    title = arrangement.node(id).shown
    if len(arrangement.members(id)):
        raise ConflictError("group_not_empty", title=title)
    nodes = {other: node for other, node in arrangement.nodes.items() if id not in (other, node.parent)}
    return replace(arrangement, nodes=nodes).tidied()


def _kept_title(node: Node) -> str:
    """A group that is merged or split is another group, and loses the title that we proposed for it."""
    return node.title if node.topic or node.is_advised else ""


def renumber(arrangement: Arrangement, order: Sequence[int]) -> Arrangement:
    """Number the groups from 1 in this order, and the subgroups after them."""
    order = sorted(order, key=lambda id: arrangement.nodes[id].parent is not None)
    numbers = np.full(max([arrangement.last_id, *order]) + 2, UNGROUPED)
    numbers[order] = np.arange(1, len(order) + 1)
    nodes = {
        numbers[id].item(): replace(node, parent=node.parent and numbers[node.parent].item())
        for id, node in arrangement.nodes.items()
    }
    places, found = numbers[arrangement.places], numbers[arrangement.found]
    return replace(arrangement, places=places, found=found, nodes=nodes, last_id=len(order))
