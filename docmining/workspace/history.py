"""The log of edits. Before an edit changes a row it saves the row, and undoing puts the saved rows back."""

import time
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from docmining.vectors.arrays import nearest
from docmining.workspace.collection import Collection
from docmining.workspace.database import AMONG, ConflictError, NotFoundError, id_list
from docmining.workspace.snapshot import TRAY, snapshot

_UNDONE_COLUMNS = {
    "placements": "group_id, by_user, leaf",
    "groups": "title, own_title, terms, alternatives",
    "documents": "own_title",
}


@dataclass(frozen=True)
class Edit:
    id: int
    kind: str  # rename_group, rename_document, move, merge, split or regroup
    subject: str | None  # the present title of the group or document. The log itself holds no document's words
    count: int
    made: float


def record(collection: Collection, kind: str, subject: int | None, count: int = 1) -> int:
    return collection.run(
        "INSERT INTO edits (kind, subject, count, made, old_run, last_document)"
        " SELECT ?, ?, ?, ?, run, (SELECT coalesce(max(id), 0) FROM placements) FROM collection",
        *(kind, subject, count, time.time()),
    )


def save(collection: Collection, edit: int, table: str, ids: Iterable[int] | np.ndarray) -> None:
    columns = f"id, {_UNDONE_COLUMNS[table]}"
    statement = f"INSERT INTO old_{table} (edit, {columns}) SELECT ?, {columns} FROM {table} WHERE id {AMONG}"
    collection.run(statement, edit, id_list(ids))


def edits(collection: Collection, most: int = -1, offset: int = 0) -> list[Edit]:
    """The edits in force, the latest first."""
    rows = collection.rows(
        """SELECT id, kind, CASE kind WHEN 'rename_document'
            THEN (SELECT coalesce(own_title, title) FROM documents JOIN placements USING (id) WHERE id = subject)
            ELSE (SELECT coalesce(own_title, title) FROM groups WHERE id = subject) END, count, made
        FROM edits ORDER BY id DESC LIMIT ? OFFSET ?""",
        *(most, offset),
    )
    return [Edit(*row) for row in rows]


def count_edits(collection: Collection) -> int:
    return collection.value("SELECT count(*) FROM edits")


def undo(collection: Collection, edit: int | None = None) -> None:
    """Undo one edit, by default the latest. An earlier one can go too, if no later edit builds on it."""
    with collection.writing():
        found = collection.rows("SELECT * FROM edits WHERE id = coalesce(?, (SELECT max(id) FROM edits))", edit)
        if not found:
            raise NotFoundError("edit_gone")
        edit, is_regrouping = found[0]["id"], found[0]["kind"] == "regroup"
        if _is_built_on(collection, edit, is_regrouping):
            raise ConflictError("edit_built_on")
        before = snapshot(collection)
        for table, columns in _UNDONE_COLUMNS.items():
            collection.run(
                f"UPDATE {table} SET ({columns}) = (SELECT {columns} FROM old_{table} AS old"
                f" WHERE edit = ?1 AND old.id = {table}.id) WHERE id IN (SELECT id FROM old_{table} WHERE edit = ?1)",
                edit,
            )
        if is_regrouping:
            collection.run("UPDATE collection SET run = ?", found[0]["old_run"])
        collection.run("DELETE FROM edits WHERE id = ?", edit)
        collection.touch()
        is_late = before.ids > found[0]["last_document"]
        if is_late.any():
            _rehouse(collection, is_late, before.groups)


def _is_built_on(collection: Collection, edit: int, is_regrouping: bool) -> bool:
    later = set(collection.column("SELECT kind FROM edits WHERE id > ?", edit))
    if is_regrouping and later - {"rename_document"}:
        return True
    if "regroup" in later and not collection.value("SELECT 1 FROM old_documents WHERE edit = ?", edit):
        return True
    shared = (
        "SELECT 1 FROM edits JOIN old_{0} AS later ON later.edit = edits.id"
        " JOIN old_{0} AS own ON own.edit = ?1 AND own.id = later.id WHERE edits.id > ?1"
    )
    return any(collection.value(shared.format(table), edit) for table in _UNDONE_COLUMNS)


def _rehouse(collection: Collection, is_late: np.ndarray, groups_before: np.ndarray) -> None:
    """Documents that were added after the edit must not be left alone in a group that only the edit made."""
    now = snapshot(collection)
    staying = np.unique(now.groups[~is_late | now.by_user])
    stranded = np.isin(now.groups, np.setdiff1d(groups_before[~is_late], [*staying, TRAY]))
    homes = np.flatnonzero(np.isin(now.group_ids, staying))
    if stranded.any() and len(homes):
        chosen = now.group_ids[homes[nearest(now.vectors[stranded], now.centres[homes])]]
        pairs = zip(chosen.tolist(), now.ids[stranded].tolist(), strict=True)
        collection.db.executemany("UPDATE placements SET group_id = ? WHERE id = ?", pairs)
        collection.touch()
