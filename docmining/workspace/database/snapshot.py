"""A collection's Result as it is stored: the arrangement in rows, and the fitted part in a file."""

import os
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from docmining import storage
from docmining.errors import ConflictError, NotFoundError
from docmining.result import Encoded, Result
from docmining.storage import from_json, to_json
from docmining.values.arrangement import UNGROUPED, Arrangement, Node, Run
from docmining.workspace.database import originals
from docmining.workspace.database.collection import Collection, from_array, to_array
from docmining.workspace.database.jobs import Options

_KEPT_IN_MEMORY = 3  # fitted parts, of about 5 kB a document


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Each array has a row for each document, in the order of their ids."""

    ids: np.ndarray
    arrangement: Arrangement
    file: Path | None  # None in a categorised list, and before the first grouping
    revision: int

    @cached_property
    def result(self) -> Result:
        if self.file is None or not len(self.ids):
            raise ConflictError("collection_empty")
        return Result(_encoded(self.file, self.ids.tobytes()), self.arrangement)

    def rows(self, ids: list[int] | np.ndarray) -> np.ndarray:
        if not np.isin(ids, self.ids).all():
            raise NotFoundError("document_gone")
        return np.searchsorted(self.ids, ids)

    def members(self, group: int) -> np.ndarray:
        """The rows of a group, a subgroup or UNGROUPED."""
        if group != UNGROUPED:
            self.arrangement.node(group)
        return self.arrangement.members(group)

    @cached_property
    def groups(self) -> np.ndarray:
        """Each document's group at the top level, or UNGROUPED."""
        return self.arrangement.groups()

    @cached_property
    def subgroups(self) -> np.ndarray:
        """Each document's subgroup, or -1."""
        return np.where(self.groups == self.arrangement.places, -1, self.arrangement.places)

    @cached_property
    def sizes(self) -> dict[int, int]:
        """Of the groups at the top level, largest first."""
        counts = _counts(self.groups)
        return {id: counts[id] for id in sorted(self.arrangement.children(None), key=lambda id: -counts[id])}

    @property
    def by_user(self) -> np.ndarray:
        return self.arrangement.by_user

    @property
    def leaves(self) -> np.ndarray:
        return self.arrangement.leaves

    @property
    def is_grouped(self) -> bool:
        return self.file is not None and len(self.ids) > 0

    @cached_property
    def originals(self) -> np.ndarray:
        """The id of the document that each is a duplicate of, or -1."""
        return self.result.encoded.duplicate_of if self.is_grouped else np.full(len(self.ids), -1)

    @cached_property
    def folded(self) -> np.ndarray:
        """Whether a document is a copy in its original's place, and so listed under it."""
        return self.result.view.is_folded if self.is_grouped else np.zeros(len(self.ids), bool)


def snapshot(collection: Collection) -> Snapshot:
    def load() -> Snapshot:
        # One string a column is several times quicker than a Python tuple a document.
        columns = ", ".join(f"group_concat({column})" for column in ("id", "place", "found", "decided", "leaf"))
        [row] = collection.rows(f"SELECT {columns} FROM placements")
        table = np.array([np.fromstring(text or "", np.int64, sep=",") for text in row])
        table = table[:, np.argsort(table[0], kind="stable")].T
        if collection["kind"] != "groups":  # a list's places are categories, which are no nodes
            table[:, 1] = UNGROUPED
        file = collection["encoded"] and collection.files / collection["encoded"]
        arrangement = arranged(collection, table, stored_nodes(collection))
        return Snapshot(table[:, 0].copy(), arrangement, file, collection["revision"])

    with collection.reading():
        return collection.remember("snapshot", collection["revision"], load)


def stored_nodes(collection: Collection, with_dormant: bool = False) -> dict[int, Node]:
    rows = collection.rows("SELECT id, node FROM nodes WHERE node NOTNULL AND is_dormant <= ?", with_dormant)
    return {id: from_json(node, Node) for id, node in rows}


def as_table(ids: np.ndarray, arrangement: Arrangement) -> np.ndarray:
    """The rows of `placements`."""
    return np.column_stack([ids, arrangement.places, arrangement.found, arrangement.decided, arrangement.leaves])


def arranged(collection: Collection, table: np.ndarray, nodes: dict[int, Node]) -> Arrangement:
    _, places, found, decided, leaves = table.T.copy()
    last_id = collection.value("SELECT coalesce(max(id), 0) FROM nodes")
    run = Run()
    for stored, merges in collection.rows("SELECT run, merges FROM runs WHERE id = (SELECT run FROM collection)"):
        run = replace(from_json(stored, Run), merges=merges and to_array(merges))
    return Arrangement(places, found, decided, leaves, nodes, last_id, run)


def store(collection: Collection, now: Snapshot, new: Arrangement, emptied: Mapping[int, Node] = {}) -> np.ndarray:
    """Write what differs, and return the placements that changed, as they were.

    Of the groups that `new` lacks, those in `emptied` are kept hidden (dormant), so that an undo can bring them back.
    """
    before, after = as_table(now.ids, now.arrangement), as_table(now.ids, new)
    changed = (before != after).any(axis=1)
    statement = "UPDATE placements SET place = ?2, found = ?3, decided = ?4, leaf = ?5 WHERE id = ?1"
    collection.db.executemany(statement, after[changed].tolist())
    for id, node in new.nodes.items():
        if node != now.arrangement.nodes.get(id):
            collection.run("REPLACE INTO nodes VALUES (?, ?, 0, NULL)", id, to_json(node))
    for id in now.arrangement.nodes.keys() - new.nodes.keys():
        taken = _counts(new.places[now.members(id)])
        heir = max(taken.keys() - {UNGROUPED}, key=taken.__getitem__, default=None)
        collection.run("REPLACE INTO nodes VALUES (?, NULL, 0, ?)", id, heir)
    for id in emptied.keys() - new.nodes.keys():
        collection.run("UPDATE nodes SET node = ?, is_dormant = 1 WHERE id = ?", to_json(emptied[id]), id)
    collection.touch()
    return before[changed]


def store_run(collection: Collection, options: Options, run: Run) -> None:
    merges = None if run.merges is None else from_array(run.merges)
    statement = "INSERT INTO runs VALUES (NULL, ?, ?, ?)"
    id = collection.run(statement, to_json(options.lasting()), to_json(replace(run, merges=None)), merges)
    collection.run("UPDATE collection SET run = ?", id)


def write_encoded(collection: Collection, encoded: Encoded) -> str:
    """Return the new file's name. It counts once a transaction has put it in the `collection` table."""
    with (path := originals.new_path(collection)).open("wb") as stream:
        storage.dump(encoded, stream)
        stream.flush()
        os.fsync(stream.fileno())
    return path.name


@lru_cache(_KEPT_IN_MEMORY)
def _encoded(file: Path, ids: bytes) -> Encoded:
    """The file holds removed documents until they are erased."""
    whole = _read(file)
    rows = whole.rows(np.frombuffer(ids, np.int64))
    return whole if len(rows) == len(whole) else whole.select(rows)


@lru_cache(_KEPT_IN_MEMORY)
def _read(file: Path) -> Encoded:
    try:
        with file.open("rb") as stream:
            return storage.parse(Encoded, stream)
    except FileNotFoundError as error:  # a job has replaced it since the request began
        raise ConflictError("collection_in_use") from error


def _counts(values: np.ndarray) -> Counter[int]:
    return Counter(dict(zip(*(part.tolist() for part in np.unique(values, return_counts=True)), strict=True)))
