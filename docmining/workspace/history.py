"""The log of edits. Each entry holds what the edit changed, as it was before."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from docmining.storage import from_json, to_json
from docmining.values.arrangement import Arrangement, Node
from docmining.workspace.collection import Collection
from docmining.workspace.database import AMONG, from_array, id_list
from docmining.workspace.documents import TITLE
from docmining.workspace.snapshot import Snapshot, store

# What an edit can change besides the arrangement: a table and its columns.
PARTS = {
    "title": ("documents", ("own_title",)),
    "record": ("documents", ("own_record",)),
    "correction": ("placements", ("place", "decided")),
    "guess": ("answers", ("category", "confidence", "unsure", "runner_up", "words")),
}


@dataclass(frozen=True)
class Edit:
    id: int
    kind: str  # docs/api.md lists them
    subject: str | None  # the first of `after`
    count: int
    made: float
    before: tuple[str, ...]  # the titles that it concerned, as they were. "" is the tray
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
