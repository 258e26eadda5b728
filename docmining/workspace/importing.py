"""Storing what a job reads, as documents that are not shown yet and as skipped items."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import repeat
from typing import Any

from docmining.errors import UnreadableError
from docmining.pipeline import Segmented, segment_batch
from docmining.reading import Reading, scans
from docmining.reading.items import Names
from docmining.values.documents import Document, Origin, Skipped
from docmining.values.progress import Progress
from docmining.workspace import jobs, originals, texts
from docmining.workspace.collection import Collection
from docmining.workspace.database import AMONG, id_list, to_json
from docmining.workspace.documents import Stored
from docmining.workspace.options import Options


@dataclass(frozen=True)
class Source:
    reading: Reading
    folder: str = ""  # the uploaded folder that its names lie in
    unchanged: int = 0  # how many items were left out of it, since they are here already
    files: Sequence[str] = ()  # the names of its files, which for a table or an archive are not those of its items


@dataclass
class Import:
    """What a job has read."""

    job: jobs.Job
    ids: list[int] = field(default_factory=list)
    replaced: Sequence[int] = ()  # shown documents that these take the place of
    unchanged: int = 0
    superseded: list[int] = field(default_factory=list)  # skipped items that were given again
    words: list[Any] | None = field(default_factory=list)  # by batch; None if a document was left out or renamed

    def documents(self, collection: Collection) -> Iterable[Document | Skipped]:
        stored = Stored(collection, self.ids)
        return stored if self.words is None else Segmented(stored, self.words)

    def predecessors(self, collection: Collection) -> dict[int, int]:
        """For each row that was read again, the document whose place it takes."""
        query = f"SELECT name, id FROM documents WHERE id {AMONG}"
        old = collection.mapping(query, id_list(self.replaced))
        return {id: old[name] for name, id in collection.rows(query, id_list(self.ids)) if name in old} if old else {}

    def finish(self, collection: Collection) -> None:
        """Call in the transaction that shows the documents."""
        jobs.finish(collection, self.job.id)
        statement = "UPDATE collection SET unchanged = ?, text_column = coalesce(?, text_column)"
        collection.run(statement, self.unchanged, self.job.options.text_column)
        collection.run(f"DELETE FROM skipped WHERE id {AMONG}", id_list(self.superseded))
        for other in jobs.unfinished(collection):
            if other.error and other.error.code == "nothing_readable":
                collection.run("DELETE FROM jobs WHERE id = ?", other.id)
        if self.replaced:
            collection.run("DELETE FROM edits")  # they are about texts that are gone
            statement = "UPDATE documents SET own_title = (SELECT own_title FROM documents WHERE id = ?2) WHERE id = ?1"
            collection.db.executemany(statement, self.predecessors(collection).items())
            collection.run(f"DELETE FROM placements WHERE id {AMONG}", id_list(self.replaced))
            collection.run(f"UPDATE documents SET file = NULL WHERE id {AMONG}", id_list(self.replaced))
            jobs.create(collection, "erase", Options())


class Held:
    """The documents that are shown, by the names that they were given under."""

    def __init__(self, collection: Collection, but: Sequence[int] = ()) -> None:
        self._collection = collection
        # They hold a document that counts on another, so erasing would miss them.
        self._spare_files: set[str | None] = set()
        self._renewed_rows: dict[int, Document] = {}
        self._by_name: defaultdict[str, list[tuple[int, str, Origin | None]]] = defaultdict(list)
        for id, given, folder, file, members in collection.rows(
            "SELECT id, coalesce(given, name), folder, file, members FROM placements JOIN documents USING (id)"
            f" WHERE id NOT {AMONG}",
            id_list(but),
        ):
            self._by_name[given].append((id, folder, originals.origin_of(collection, file, members)))

    def has_file(self, folder: str, name: str, origin: Origin) -> bool:
        with suppress(UnreadableError):
            namesakes = (originals.content(own) for _, own in self._like(folder, name) if own)
            return any(content == originals.content(origin) for content in namesakes)
        return False

    def has(self, folder: str, item: Document | Skipped) -> bool:
        """A row that is here already is taken over by the new file, so that a sheet that has grown stays one table."""
        if isinstance(item, Skipped):
            return False
        if item.origin:
            if is_held := self.has_file(folder, item.name, item.origin):
                self._spare_files.add(_file_of(item)[0])
            return is_held
        for id, _ in self._like(folder, item.name):
            old = Stored(self._collection, [id])[0]
            if (old.text, old.fields) == (item.text, item.fields):
                if item.row:
                    self._spare_files.add(self._collection.value("SELECT file FROM documents WHERE id = ?", id))
                    self._renewed_rows[id] = replace(item, name=old.name)
                return True
        return False

    def hand_over(self) -> None:
        """Give the rows that came again their new file, and let go of the spare ones."""
        if not self._spare_files:
            return
        collection, files = self._collection, {id: _file_of(row)[0] for id, row in self._renewed_rows.items()}
        texts.store(collection, {id: texts.row_of(row) for id, row in self._renewed_rows.items()})
        with collection.writing():
            collection.db.executemany("UPDATE documents SET file = ?2 WHERE id = ?1", files.items())
        originals.release(collection, list(filter(None, self._spare_files - set(files.values()))), [])

    def _like(self, folder: str, name: str) -> list[tuple[int, Origin | None]]:
        """A file that is given by itself may come from any folder."""
        namesakes = self._by_name.get(name, ())
        return [(id, origin) for id, its, origin in namesakes if its == folder or not its or not folder]


def clear(collection: Collection, job: int) -> None:
    """Drop what an interrupted attempt at a job had stored."""
    texts.forget(collection, collection.column("SELECT id FROM documents WHERE job = ?", job))
    with collection.writing():
        for table in "documents", "skipped":
            collection.run(f"DELETE FROM {table} WHERE job = ?", job)


def store(
    collection: Collection, job: jobs.Job, sources: Iterable[Source], progress: Progress, replaced: Sequence[int] = ()
) -> Import:
    done, held = Import(job, replaced=replaced), Held(collection, replaced)
    for source in sources:
        done.unchanged += source.unchanged
        names, given_before = _names(collection, source.folder, replaced)
        done.superseded += [id for name in source.files for id in given_before.get(name, ())]
        reading = source.reading.for_grouping(whole_texts=True)
        for read, words in reading.digest(partial(texts.prepared, segment_batch), progress):
            done.superseded += [id for item, _ in read for id in given_before.get(item.name, ())]
            new = [(item, row) for item, row in read if not held.has(source.folder, item)]
            done.unchanged += len(read) - len(new)
            is_as_read = len(new) == len(read) and names.isdisjoint(item.name for item, _ in new)
            done.words = [*done.words, words] if is_as_read and done.words is not None else None
            done.ids += _insert(collection, job.id, source.folder, new, names)
    held.hand_over()
    return done


def names_in_use(collection: Collection, but: Sequence[int] = ()) -> set[str]:
    """Those of the documents that are shown or on their way."""
    is_in_use = "id IN (SELECT id FROM placements) OR job IN (SELECT id FROM jobs)"
    return set(collection.column(f"SELECT name FROM documents WHERE ({is_in_use}) AND id NOT {AMONG}", id_list(but)))


def _names(collection: Collection, folder: str, replaced: Sequence[int]) -> tuple[set[str], dict[str, list[int]]]:
    """The names in use, and the skipped items that an item of this folder would be another try at."""
    names, given_before = names_in_use(collection, replaced), defaultdict(list)
    for id, name, given, its_folder in collection.rows("SELECT id, name, coalesce(given, name), folder FROM skipped"):
        if folder in ("", its_folder):
            given_before[given].append(id)
        else:
            names.add(name)
    return names, given_before


def _insert(
    collection: Collection,
    job: int,
    folder: str,
    items: list[tuple[Document | Skipped, texts.Row | None]],
    names: set[str],
) -> list[int]:
    rows = {}
    with collection.writing():
        for item, row in items:
            name = _claim(names, folder, item.name)
            shared = job, name, folder, None if name == item.name else item.name, *_file_of(item)
            if isinstance(item, Skipped):
                statement = "INSERT INTO skipped VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)"
                collection.run(statement, *shared, to_json(item.message))
            else:
                id = collection.run(
                    "INSERT INTO documents (job, name, folder, given, file, members, checksum, is_unfinished)"
                    " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                    *(*shared, item.checksum, bool(item.origin) and scans.has_unread_pages(item.warnings)),
                )
                rows[id] = row if row and name == item.name else texts.row_of(replace(item, name=name))
    texts.store(collection, rows)
    return list(rows)


def _claim(names: set[str], folder: str, name: str) -> str:
    """A namesake from another folder is told apart by that folder, and any other by a number."""
    if name in names and folder and f"{folder}/{name}" not in names:
        name = f"{folder}/{name}"
    elif name in names:
        name = next(one for one in map(Names().unique, repeat(name)) if one not in names)
    names.add(name)
    return name


def _file_of(item: Document | Skipped) -> tuple[str | None, str | None]:
    if isinstance(item, Document) and item.row and item.row.table.path:
        return originals.columns_of(Origin(item.row.table.path))[0], None
    return originals.columns_of(item.origin)
