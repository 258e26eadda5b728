"""A collection's groups as arrays, from which sizes, fits and neighbours follow. Nothing derived is stored."""

import json
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from docmining.vectors.arrays import group_sums, unit_rows
from docmining.vectors.space import TopicSpace
from docmining.workspace.collection import Collection
from docmining.workspace.database import NotFoundError, from_array, to_array, to_json

TRAY = -1  # the group of the documents that have none


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Each array has a row for each document, in the order of their ids."""

    ids: np.ndarray
    groups: np.ndarray
    by_user: np.ndarray
    leaves: np.ndarray
    originals: np.ndarray  # the id of the document that it duplicates, or -1
    vectors: np.ndarray

    def rows(self, ids: list[int] | np.ndarray) -> np.ndarray:
        if not np.isin(ids, self.ids).all():
            raise NotFoundError("document_gone")
        return np.searchsorted(self.ids, ids)

    def members(self, group: int) -> np.ndarray:
        rows = np.flatnonzero(self.groups == group)
        if not len(rows) and group != TRAY:
            raise NotFoundError("group_gone")
        return rows

    @cached_property
    def sizes(self) -> dict[int, int]:
        """Of the groups, largest first."""
        ids, sizes = np.unique(self.groups[self.groups != TRAY], return_counts=True)
        order = np.argsort(-sizes, kind="stable")
        return dict(zip(ids[order].tolist(), sizes[order].tolist(), strict=True))

    @cached_property
    def group_ids(self) -> np.ndarray:
        """In rising order, as the centres are."""
        return np.array(sorted(self.sizes), np.int64)

    @cached_property
    def labels(self) -> np.ndarray:
        """Each document's row among the centres, or -1."""
        return np.where(self.groups == TRAY, -1, np.searchsorted(self.group_ids, self.groups))

    @cached_property
    def folded(self) -> np.ndarray:
        """Whether a document is a copy in its original's group, and so listed under it."""
        return (self.originals >= 0) & (self.groups[np.searchsorted(self.ids, self.originals)] == self.groups)

    @cached_property
    def centres(self) -> np.ndarray:
        if not self.sizes:
            return np.zeros((0, self.vectors.shape[1]), np.float32)
        return unit_rows(group_sums(self.vectors, np.where(self.folded, -1, self.labels), len(self.sizes)))

    @cached_property
    def fits(self) -> np.ndarray:
        """The cosine with the own group's centre; in the tray, with the nearest one."""
        if not self.sizes:
            return np.zeros(len(self.ids), np.float32)
        fits = np.einsum("ij,ij->i", self.vectors, self.centres[self.labels])
        loose = self.labels < 0
        fits[loose] = (self.vectors[loose] @ self.centres.T).max(axis=1)
        return fits

    @cached_property
    def listed(self) -> dict[int, np.ndarray]:
        """The rows of each group and the tray without their folded copies, the most typical first."""
        rows = np.flatnonzero(~self.folded)
        rows = rows[np.lexsort((-self.fits[rows], self.groups[rows]))]
        groups, starts = np.unique(self.groups[rows], return_index=True)
        return {TRAY: rows[:0]} | dict(zip(groups.tolist(), np.split(rows, starts[1:]), strict=False))

    def centre(self, group: int) -> np.ndarray:
        return self.centres[np.searchsorted(self.group_ids, group)]

    def second_groups(self, rows: np.ndarray) -> list[int | None]:
        """The nearest group besides each document's own, if it has anything in common with one."""
        scores = np.pad(self.vectors[rows] @ self.centres.T, ((0, 0), (0, 1)), constant_values=-2)
        scores[np.arange(len(rows)), self.labels[rows]] = -3
        scores[~self.vectors[rows].any(axis=1)] = -3
        best = zip(scores.argmax(axis=1).tolist(), scores.max(axis=1).tolist(), strict=True)
        return [int(self.group_ids[label]) if score > -2 else None for label, score in best]


def snapshot(collection: Collection) -> Snapshot:
    def load() -> Snapshot:
        # One string a column is several times quicker than a Python tuple a document.
        columns = ", ".join(f"group_concat({c})" for c in ("id", "group_id", "by_user", "leaf", "original"))
        [row] = collection.rows(f"SELECT {columns} FROM placements")
        table = np.array([np.fromstring(text or "", np.int64, sep=",") for text in row])
        ids, groups, by_user, leaves, originals = table[:, np.argsort(table[0], kind="stable")]
        return Snapshot(ids, groups, by_user.astype(bool), leaves, originals, _vectors(collection))

    with collection.reading():
        return collection.remember("snapshot", collection["revision"], load)


def _vectors(collection: Collection) -> np.ndarray:
    def load() -> np.ndarray:
        blobs = collection.column("SELECT vector FROM vectors ORDER BY id")
        return np.frombuffer(b"".join(blobs), "<f4").reshape(len(blobs), len(blobs[0]) // 4 if blobs else 0)

    return collection.remember("vectors", collection["contents"], load)


def store_vectors(collection: Collection, ids: list[int], vectors: np.ndarray) -> None:
    """Call once the documents have their placements. Those that were removed meanwhile get no vector."""
    rows = zip(map(np.ndarray.tobytes, vectors.astype("<f4")), ids, strict=True)
    collection.db.executemany("REPLACE INTO vectors SELECT id, ? FROM placements WHERE id = ?", rows)
    collection.touch(contents=True)


def space(collection: Collection) -> TopicSpace | None:
    def load() -> TopicSpace | None:
        for terms, table in collection.rows("SELECT terms, term_vectors FROM space"):
            return TopicSpace(json.loads(terms), to_array(table))
        return None

    with collection.reading():
        return collection.remember("space", collection["contents"], load)


def store_space(collection: Collection, new: TopicSpace) -> None:
    collection.run("DELETE FROM space")
    collection.run("INSERT INTO space VALUES (?, ?)", to_json(new.terms), from_array(new.table))
    collection.touch(contents=True)
