"""Stored documents, as the library's values."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from docmining.errors import NotFoundError
from docmining.values.documents import COMMENT_CHARACTERS, Document
from docmining.values.progress import Progress
from docmining.values.records import NO_RECORD, Record
from docmining.workspace.collection import Collection
from docmining.workspace.database import AMONG, from_json, id_list, to_json
from docmining.workspace.originals import origin_of

TITLE = "coalesce(own_title, nullif(title, ''), name)"  # what a document is shown as
TITLE_SOURCE = "iif(own_title IS NULL, title_source, 'user')"

_AT_ONCE = 500


class Stored(Sequence[Document]):
    """Documents as they were read, fetched by their ids as they are needed."""

    def __init__(self, collection: Collection, ids: Sequence[int], labels: Sequence[str | None] | None = None) -> None:
        self._collection, self._ids, self._labels = collection, ids, labels

    def __len__(self) -> int:
        return len(self._ids)

    def __getitem__(self, index: int) -> Document:  # type: ignore[override]
        return self._fetch(index, index + 1)[0]

    def __iter__(self) -> Iterator[Document]:
        for start in range(0, len(self), _AT_ONCE):
            yield from self._fetch(start, start + _AT_ONCE)

    def _fetch(self, start: int, end: int) -> list[Document]:
        ids = self._ids[start:end]
        rows = self._collection.rows(f"SELECT id, details, text FROM texts WHERE id {AMONG}", id_list(ids))
        found = {id: (details, text) for id, details, text in rows}
        if len(found) < len(set(ids)):
            raise NotFoundError("document_gone")
        labels = self._labels[start:end] if self._labels else [None] * len(ids)
        return [
            replace(from_json(found[id][0], Document), text=found[id][1], label=label)
            for id, label in zip(ids, labels, strict=True)
        ]


def outlines(collection: Collection, ids: Sequence[int], with_files: bool = False) -> dict[int, Document]:
    """Documents without their long texts, and with their records as the user corrected them."""
    query = f"""SELECT id, details, iif(size <= {COMMENT_CHARACTERS}
        OR json_type(details, '$.row') = 'object', text, ''), coalesce(own_record, record), file, members
        FROM documents JOIN texts USING (id) WHERE id {AMONG} ORDER BY id"""
    found = {}
    for id, details, text, record, file, members in collection.rows(query, id_list(ids)):
        read = from_json(details, Document)
        found[id] = replace(
            read,
            text=text,
            record=from_json(record, Record) if record else NO_RECORD,
            origin=origin_of(collection, file, members) if with_files else None,
            row=read.row
            and replace(read.row, table=replace(read.row.table, path=file and f"{collection.files}/{file}")),
        )
    return found


def analysing(progress: Progress) -> Progress:
    """To the library, fetching Stored documents is reading. To the user, reading was over when they were stored."""
    return lambda stage, done, total: progress("analysing" if stage == "reading" else stage, done, total)


def shown_ids(collection: Collection) -> list[int]:
    return collection.column("SELECT id FROM placements ORDER BY id")


def show(collection: Collection, ids: Sequence[int], entries: Sequence[Document], titles: Sequence[str]) -> None:
    """Put new documents on the pages, in no group yet, with the titles and records that the library found."""
    rows = (
        (title, "heading" if entry.heading else "proposed", stored_record(entry.record), id)
        for id, entry, title in zip(ids, entries, titles, strict=True)
    )
    collection.db.executemany("UPDATE documents SET title = ?, title_source = ?, record = ? WHERE id = ?", rows)
    collection.run("INSERT OR IGNORE INTO placements (id) SELECT value FROM json_each(?)", id_list(ids))
    collection.run("UPDATE collection SET comparison = NULL")
    collection.touch(contents=True)


def stored_record(record: Record) -> str | None:
    return None if record == NO_RECORD else to_json(record)
