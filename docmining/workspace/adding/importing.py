"""Storing what a job reads, as documents that are not shown yet and as skipped items."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import repeat, starmap
from typing import Any

from docmining.errors import ConflictError
from docmining.files import Names
from docmining.pipeline import Segmented, segment_batch
from docmining.reading import Reading, scans
from docmining.reading.items import split_suffix
from docmining.storage import to_json
from docmining.values.documents import Document, Origin, Skipped
from docmining.values.progress import Progress
from docmining.workspace.adding.row_matching import Succession
from docmining.workspace.database import jobs, originals, text_index
from docmining.workspace.database.collection import AMONG, Collection, id_list
from docmining.workspace.database.jobs import Options
from docmining.workspace.database.stored_documents import Stored


@dataclass(frozen=True)
class Source:
    reading: Reading
    folder: str = ""  # the uploaded folder that its names lie in
    unchanged: int = 0  # how many items were left out of it, since they are here already
    files: Mapping[str, Origin] = field(default_factory=dict)  # as given, before any is unpacked
    table: int | None = None  # if its items are the rows of one
    earlier_table: int | None = None  # the one that it replaces
    instead_of: int | None = None  # the document that its file was, when it was read whole


@dataclass
class Import:
    """What a job has read."""

    job: jobs.Job
    ids: list[int] = field(default_factory=list)
    succession: Succession = field(default_factory=Succession)
    unchanged: int = 0
    superseded: list[int] = field(default_factory=list)  # skipped items that were given again
    words: list[Any] | None = field(default_factory=list)  # by batch; None if a document was left out or renamed

    def documents(self, collection: Collection) -> Iterable[Document | Skipped]:
        stored = Stored(collection, self.ids)
        return stored if self.words is None else Segmented(stored, self.words)

    def finish(self, collection: Collection) -> None:
        """Call in the transaction that shows the documents."""
        jobs.finish(collection, self.job.id)
        statement = "UPDATE collection SET unchanged = ?, text_column = coalesce(?, text_column)"
        collection.run(statement, self.unchanged + len(self.succession.predecessors), self.job.options.text_column)
        collection.run(f"DELETE FROM skipped WHERE id {AMONG}", id_list(self.superseded))
        for other in jobs.unfinished(collection):
            if other.error and other.error.code == "nothing_readable":
                collection.run("DELETE FROM jobs WHERE id = ?", other.id)
        if replaced := self.succession.replaced:
            removed = (
                f"SELECT 1 FROM documents WHERE id {AMONG} AND NOT is_parked AND id NOT IN (SELECT id FROM placements)"
            )
            if collection.value(removed, id_list(replaced)):  # removed during the job, and must stay so
                raise ConflictError("collection_in_use")
            collection.run("DELETE FROM edits")  # they are about texts that are gone
            self.succession.hand_over(collection)
            jobs.create(collection, "erase", Options())


class Held:
    """The files that are here, as documents or as skipped items, by the names that they were given under."""

    def __init__(self, collection: Collection) -> None:
        self._folders: defaultdict[tuple[str, str], list[str]] = defaultdict(list)  # by name and checksum
        self._skipped: defaultdict[str, list[tuple[int, str, Origin | None]]] = defaultdict(list)
        query = "SELECT coalesce(given, name), checksum, folder FROM placements JOIN documents USING (id)"
        for given, checksum, folder in collection.rows(f"{query} WHERE checksum NOTNULL"):
            self._folders[given, checksum].append(folder)
        self.names = {name for name, _ in self._folders}
        query = """SELECT id, name, given, folder, iif(json_extract(message, '$.code') = 'empty', NULL, file), members
            FROM skipped WHERE table_id ISNULL"""
        for id, name, given, folder, *columns in collection.rows(query):
            for one in {name, given or name}:
                self._skipped[one].append((id, folder, originals.origin_of(collection, *columns)))

    def has(self, folder: str, name: str, checksum: str | None) -> bool:
        """A file that is given by itself may come from any folder."""
        return any(its == folder or not its or not folder for its in self._folders.get((name, checksum or ""), ()))

    def skipped_before(self, folder: str, name: str, origin: Origin | None) -> list[int]:
        """A name alone does not make two files one: they have the same path in an uploaded folder, or the same bytes.

        What has no bytes, as a link or an empty file, has only its name.
        """
        return [
            id
            for id, its, own in self._skipped.get(name, ())
            if its == folder and (folder or not own or originals.checksum(own) == originals.checksum(origin))
        ]


def clear(collection: Collection, job: int) -> None:
    """Drop what an interrupted attempt at a job had stored."""
    text_index.forget(collection, collection.column("SELECT id FROM documents WHERE job = ?", job))
    with collection.writing():
        for table in "documents", "skipped", "tables":
            collection.run(f"DELETE FROM {table} WHERE job = ?", job)


def store(collection: Collection, job: jobs.Job, sources: Iterable[Source], progress: Progress) -> Import:
    mended = collection.column("SELECT id FROM skipped WHERE name = ?", job.options.mends)
    done, held = Import(job, superseded=mended), Held(collection)
    for source in sources:
        _store(collection, source, done, held, progress)
        has_rows = collection.value("SELECT 1 FROM documents WHERE table_id = ?", source.table)
        if source.table and not has_rows:
            collection.run("DELETE FROM tables WHERE id = ?", source.table)
            if job.kind == "reread":  # the table stays as it is
                collection.run("DELETE FROM skipped WHERE job = ? AND table_id ISNULL", job.id)
        elif source.table and source.earlier_table:
            column = job.options.text_column if job.kind == "reread" else None
            done.succession.add_table(collection, source.table, source.earlier_table, column)
        if source.instead_of and has_rows:
            done.succession.replaced.append(source.instead_of)
    if unwanted := set(done.succession.unwanted):  # never shown, so the job that follows erases them
        done.ids, done.words = [id for id in done.ids if id not in unwanted], None
    return done


def _store(collection: Collection, source: Source, done: Import, held: Held, progress: Progress) -> None:
    skipped = collection.mapping(f"SELECT id, name FROM skipped WHERE id NOT {AMONG}", id_list(done.superseded))
    in_use = names_in_use(collection)
    names = in_use | set(skipped.values())
    spare: set[str | None] = set()  # files with a document that is here already; erasing would miss that copy

    def supersede(name: str, origin: Origin | None) -> None:
        for id in held.skipped_before(source.folder, name, origin):
            done.superseded.append(id)
            names.difference_update({skipped.pop(id, "")} - in_use)

    done.unchanged += source.unchanged
    for name, origin in source.files.items():
        supersede(name, origin)
    reading = source.reading.for_grouping(whole_texts=True)
    for read, words in reading.digest(partial(text_index.prepared, segment_batch), progress):
        new = []
        for item, row in read:
            if isinstance(item, Document) and item.origin and held.has(source.folder, item.name, item.checksum):
                spare.add(_file_of(item)[0])
            else:
                supersede(item.name, item.origin)
                new.append((item, row))
        done.unchanged += len(read) - len(new)
        names -= {
            item.name for item, _ in new if source.table and not item.origin
        }  # rows need no other name, as their table's is unique
        is_as_read = len(new) == len(read) and names.isdisjoint(item.name for item, _ in new)
        done.words = [*done.words, words] if is_as_read and done.words is not None else None
        done.ids += _insert(collection, done.job.id, source, new, names)
    if spare:
        originals.release(collection, list(filter(None, spare)), [])


def names_in_use(collection: Collection) -> set[str]:
    """Those of the documents that are shown or on their way."""
    is_in_use = "id IN (SELECT id FROM placements) OR job IN (SELECT id FROM jobs)"
    return set(collection.column(f"SELECT name FROM documents WHERE {is_in_use}"))


def _insert(
    collection: Collection,
    job: int,
    source: Source,
    items: list[tuple[Document | Skipped, text_index.Row | None]],
    names: set[str],
) -> list[int]:
    rows = {}
    columns = "job, name, folder, given, file, members, table_id"
    with collection.writing():
        for item, row in items:
            name = claim(names, source.folder, item.name)
            shared = job, name, source.folder, None if name == item.name else item.name, *_file_of(item), source.table
            if isinstance(item, Skipped):
                statement = f"INSERT INTO skipped ({columns}, message) VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
                collection.run(statement, *shared, to_json(item.message))
            else:
                id = collection.run(
                    f"INSERT INTO documents ({columns}, checksum, is_unfinished) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    *(*shared, item.checksum, bool(item.origin) and scans.has_unread_pages(item.warnings)),
                )
                rows[id] = row if row and name == item.name else text_index.row_of(replace(item, name=name))
    text_index.store(collection, rows)
    return list(rows)


def claim(names: set[str], folder: str, name: str) -> str:
    """A namesake from another folder is told apart by that folder, and any other by a number."""
    if name in names and folder and f"{folder}/{name}" not in names:
        name = f"{folder}/{name}"
    elif name in names:
        name = next(one for one in starmap(Names(key=str).claim, repeat(split_suffix(name))) if one not in names)
    names.add(name)
    return name


def _file_of(item: Document | Skipped) -> tuple[str | None, str | None]:
    if isinstance(item, Document) and item.row and item.row.table.path:
        return originals.columns_of(Origin(item.row.table.path))[0], None
    return originals.columns_of(item.origin)
