"""The log of edits, and undoing them. Each entry holds what the edit changed, as it was before.

The latest edit can always be undone, and an earlier one only if all that came later still makes sense.
"""

import sqlite3
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from docmining.errors import ConflictError, NotFoundError
from docmining.language.wordlists import as_term
from docmining.result import Result
from docmining.storage import from_json, to_json
from docmining.values.arrangement import UNGROUPED, Arrangement, Node
from docmining.workspace.database.collection import AMONG, Collection, from_array, id_list, to_array
from docmining.workspace.database.snapshot import Snapshot, arranged, as_table, snapshot, store, stored_nodes
from docmining.workspace.database.stored_documents import TITLE

# What an edit can change besides the arrangement: a table and its columns.
PARTS = {
    "title": ("documents", ("own_title",)),
    "record": ("documents", ("own_record",)),
    "correction": ("placements", ("place", "decided")),
    "guess": ("answers", ("category", "confidence", "unsure", "runner_up", "words")),
}

_ID, _PLACE, _LEAF = 0, 1, 4  # columns of snapshot.as_table
_SWEEPING = ("regroup", "recategorise")  # these build on every earlier edit of groups, and every later one on them
_OF_DOCUMENTS = ("rename_document", "record")


@dataclass(frozen=True)
class Edit:
    id: int
    kind: str  # docs/api.md lists them
    subject: str | None  # the first of `after`
    count: int
    made: float
    before: tuple[str, ...]  # the titles that it concerned, as they were. "" is ungrouped
    after: tuple[str, ...]
    document: str | None  # the present title of the document that it concerned, if only one


def record(
    collection: Collection, kind: str, before: Iterable[str], after: Iterable[str], count: int, ids: Sequence[int] = ()
) -> int:
    """`ids` are the documents that the user chose."""
    return collection.run(
        "INSERT INTO edits (kind, count, made, before, after, document, old_run, last_document)"
        " SELECT ?, ?, ?, ?, ?, ?, run, (SELECT coalesce(max(id), 0) FROM placements) FROM collection",
        *(kind, count, time.time(), to_json(list(before)), to_json(list(after)), ids[0] if len(ids) == 1 else None),
    )


def save(collection: Collection, edit: int, part: str, ids: Sequence[int]) -> None:
    """Call before changing these rows."""
    table, columns = PARTS[part]
    collection.run(
        f"INSERT INTO changes SELECT ?, ?, id, json_array({', '.join(columns)}), NULL FROM {table} WHERE id {AMONG}",
        *(edit, part, id_list(ids)),
    )


def rearrange(collection: Collection, edit: int, now: Snapshot, new: Arrangement) -> None:
    log_arrangement(collection, edit, store(collection, now, new), now.arrangement.nodes, new.nodes)


def log_arrangement(
    collection: Collection, edit: int, placements: np.ndarray, old: Mapping[int, Node], new: Mapping[int, Node]
) -> None:
    collection.run("UPDATE edits SET old_placements = ? WHERE id = ?", from_array(placements.astype(np.int32)), edit)
    for id in old.keys() | new.keys():
        if old.get(id) != new.get(id):
            sides = to_json(old.get(id)), to_json(new.get(id))
            collection.run("INSERT INTO changes VALUES (?, 'node', ?, ?, ?)", edit, id, *sides)


def edits(collection: Collection, most: int = -1, offset: int = 0) -> list[Edit]:
    """The edits in force, the latest first."""
    document = f"(SELECT {TITLE} FROM placements JOIN documents USING (id) WHERE id = document)"
    query = f"SELECT id, kind, count, made, {document}, before, after FROM edits ORDER BY id DESC LIMIT ? OFFSET ?"
    found = []
    for id, kind, count, made, title, *sides in collection.rows(query, most, offset):
        before, after = (tuple(from_json(side, list)) for side in sides)
        subject = after[0] if after and kind != "regroup" else None
        found.append(Edit(id, kind, subject or None, count, made, before, after, title))
    return found


def count_edits(collection: Collection) -> int:
    return collection.value("SELECT count(*) FROM edits")


def undo(collection: Collection, edit: int | None = None) -> None:
    """Undo one edit, by default the latest."""
    with collection.writing():
        rows = collection.rows("SELECT * FROM edits WHERE id >= coalesce(?, (SELECT max(id) FROM edits))", edit)
        if not rows or edit not in (None, rows[0]["id"]):
            raise NotFoundError("edit_gone")
        own, *later = rows
        _require(not _is_built_on(collection, own, later))
        for part, (table, columns) in PARTS.items():
            values = ", ".join(f"json_extract(before, '$[{at}]')" for at in range(len(columns)))
            collection.run(
                f"UPDATE {table} SET ({', '.join(columns)}) = ({values}) FROM changes"
                f" WHERE edit = ? AND part = ? AND changes.id = {table}.id",
                *(own["id"], part),
            )
        if own["old_placements"]:
            _restore_arrangement(collection, own, later)
        collection.run("DELETE FROM edits WHERE id = ?", own["id"])
        collection.touch(contents=own["kind"] == "record")


def _require(is_possible: bool) -> None:
    if not is_possible:
        raise ConflictError("edit_built_on")


def _is_built_on(collection: Collection, own: sqlite3.Row, later: list[sqlite3.Row]) -> bool:
    kinds = [row["kind"] for row in (own, *later) if row["kind"] not in _OF_DOCUMENTS]
    if own["kind"] not in _OF_DOCUMENTS and len(kinds) > 1 and set(kinds) & set(_SWEEPING):
        return True
    shared = """SELECT 1 FROM changes AS later JOIN changes AS own
        ON own.edit = ?1 AND own.part = later.part AND own.id = later.id
        WHERE later.edit > ?1 AND later.part != 'node'"""
    return bool(collection.value(shared, own["id"]))


def _restore_arrangement(collection: Collection, own: sqlite3.Row, later: list[sqlite3.Row]) -> None:
    now = snapshot(collection)
    if not len(now.ids):
        return
    old = to_array(own["old_placements"])
    old = old[np.isin(old[:, _ID], now.ids)]
    moved = [to_array(row["old_placements"])[:, _ID] for row in later if row["old_placements"]]
    is_moved_later = np.isin(now.ids, np.concatenate([[], *moved]))
    rows = now.rows(old[:, _ID])
    _require(not is_moved_later[rows].any())

    table, nodes = as_table(now.ids, now.arrangement), stored_nodes(collection, with_dormant=True)
    reshaped = _restore_nodes(collection, own["id"], nodes)
    table[rows] = old
    is_homeless = ~np.isin(table[:, _PLACE], [UNGROUPED, *nodes])
    is_late = (now.ids > own["last_document"]) & ~is_moved_later
    _require(not moved or not (is_homeless & ~is_late).any())
    # A document that joined a group after this edit merged or split it may now belong in another part. If we placed it,
    # we place it afresh. If the user did, we cannot know their choice, and refuse.
    shaped = [*now.groups[rows], *now.groups[np.isin(now.arrangement.places, reshaped)]] if reshaped else []
    is_affected = np.isin(now.groups, np.setdiff1d(shaped, UNGROUPED))
    _require(not (is_affected & is_moved_later).any())
    is_unsettled = is_late & is_affected & ~now.by_user
    is_unsettled |= is_homeless | (is_late & np.isin(np.arange(len(now.ids)), now.result.encoded.with_copies(rows)))
    table[is_unsettled, _PLACE:_LEAF] = UNGROUPED, UNGROUPED, 0

    if own["kind"] == "regroup":
        collection.run("UPDATE collection SET run = ?", own["old_run"])
    new = arranged(collection, table, nodes).tidied()
    _require(not moved or _is_sound(new.nodes))
    if is_unsettled.any() and new.nodes:
        new = Result(now.result.encoded, new).settled(now.ids[is_unsettled]).arrangement
    store(collection, now, new, emptied=nodes)


def _restore_nodes(collection: Collection, edit: int, nodes: dict[int, Node]) -> list[int]:
    """Put back what the edit changed of each node. Return those that it made, removed or gave another parent."""
    reshaped = []
    for id, *sides in collection.rows("SELECT id, before, after FROM changes WHERE edit = ? AND part = 'node'", edit):
        before, after = (from_json(side, Node | None) for side in sides)
        later = collection.rows(
            "SELECT before, after FROM changes WHERE edit > ? AND part = 'node' AND id = ?", edit, id
        )
        changed = _differing(before, after)
        _require(not any(changed & _differing(*(from_json(side, Node | None) for side in row)) for row in later))
        if before is None:
            nodes.pop(id, None)
            collection.run("UPDATE nodes SET node = NULL WHERE id = ?", id)
        else:
            nodes[id] = replace(nodes.get(id, before), **{name: getattr(before, name) for name in changed})
        if "parent" in changed:
            reshaped.append(id)
    return reshaped


def _differing(one: Node | None, other: Node | None) -> set[str]:
    names = {field.name for field in fields(Node)}
    return {name for name in names if getattr(one, name) != getattr(other, name)} if one and other else names


def _is_sound(nodes: Mapping[int, Node]) -> bool:
    """Each subgroup is in a group of the top level, and no two that stand side by side share a name."""
    is_nested = all(not n.parent or (n.parent in nodes and not nodes[n.parent].parent) for n in nodes.values())
    return is_nested and len({(node.parent, as_term(node.shown)) for node in nodes.values()}) == len(nodes)
