"""A list's categories. Those that are another collection's groups follow its renamings, merges and regroupings."""

import sqlite3
from contextlib import suppress

from docmining.errors import DocminingError
from docmining.storage import from_json, to_json
from docmining.workspace.collection import Collection
from docmining.workspace.database import AMONG, id_list
from docmining.workspace.groups import present_titles
from docmining.workspace.snapshot import TRAY
from docmining.workspace.store import Workspace


def titles(collection: Collection) -> dict[int, str]:
    """The present title of every category. Those of groups that were merged have one title between them."""
    stored = collection.mapping("SELECT id, title FROM categories ORDER BY abs(id)")
    present = _of_source(collection, list(stored))
    return present | {id: title for id, title in stored.items() if id not in present}


def offered(collection: Collection) -> dict[str, int]:
    """The id under which each title is stored from now on."""
    ids: dict[str, int] = {}
    for id, title in titles(collection).items():
        ids.setdefault(title, id)
    return ids


def register(collection: Collection, wanted: dict[str, int | None]) -> dict[str, int]:
    """Store categories by their titles, each with its group in the source if it has one, and return their ids."""
    known, ids = offered(collection), {}
    for title, group in wanted.items():
        unused = collection.value("SELECT min(coalesce(min(id), ?1), ?1) - 1 FROM categories", TRAY)
        ids[title] = group or known.get(title, unused)
        collection.run("REPLACE INTO categories VALUES (?, ?)", ids[title], title)
    return ids


def keep_titles(workspace: Workspace, source: str, is_final: bool = False) -> None:
    """Take a collection's past titles out of the lists that use it. If it `is_final`, its unused ones go too."""
    for other in workspace.lists(source):
        with other.writing():
            used = set(other.column("SELECT category FROM answers UNION SELECT place FROM placements"))
            stored = other.column("SELECT id FROM categories")
            living = {} if is_final else _of_source(other, stored)
            kept = {id: title for id, title in titles(other).items() if id in used or id in living or id < 0}
            if gone := [id for id in stored if id not in kept]:
                other.run(f"UPDATE answers SET runner_up = NULL WHERE runner_up {AMONG}", id_list(gone))
                other.run("DELETE FROM edits")  # undoing could bring them back
            other.run("DELETE FROM categories")
            other.db.executemany("INSERT INTO categories VALUES (?, ?)", kept.items())
            for edit, *sides in other.rows("SELECT id, before, after FROM edits"):
                said = ([one if one in kept.values() else "…" for one in from_json(side, list)] for side in sides)
                other.run("UPDATE edits SET before = ?, after = ? WHERE id = ?", *map(to_json, said), edit)
        other.purge("main")


def _of_source(collection: Collection, ids: list[int]) -> dict[int, str]:
    if source := collection["source"]:
        with suppress(DocminingError, sqlite3.Error), Collection(collection.folder.with_name(source)) as opened:
            return present_titles(opened, ids)
    return {}
