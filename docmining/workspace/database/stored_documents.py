"""Stored documents, as the library's values."""

from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from typing import Any

from docmining.errors import NotFoundError
from docmining.storage import from_json, to_json
from docmining.values.documents import COMMENT_CHARACTERS, Document
from docmining.values.progress import Progress
from docmining.values.records import NO_RECORD, Paper, Record
from docmining.workspace.database.collection import AMONG, Collection, id_list
from docmining.workspace.database.originals import origin_of

# The column own_record: for each paper, by its first page, the fields that the user has set and these three keys.
Corrections = dict[int, dict[str, Any]]
CHECKED = "checked"  # the user has accepted the entry
JOINED = "joined"  # it is no paper of its own, but a part of the one before
OWN_TITLE = "title"  # the document's, as it follows from a corrected subject

_USERS_TITLE = f"""coalesce(own_title, json_extract(own_record, '$."1".{OWN_TITLE}'))"""
TITLE = f"coalesce({_USERS_TITLE}, nullif(title, ''), name)"  # what a document is shown as
TITLE_SOURCE = f"iif({_USERS_TITLE} IS NULL, title_source, 'user')"

_RECORD_FIELDS = {field.name for field in fields(Record)}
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
        OR json_type(details, '$.row') = 'object', text, ''), record, own_record, file, members
        FROM documents JOIN texts USING (id) WHERE id {AMONG} ORDER BY id"""
    found = {}
    for id, details, text, record, corrections, file, members in collection.rows(query, id_list(ids)):
        read = from_json(details, Document)
        found[id] = replace(
            read,
            text=text,
            record=from_json(record, Record) if record else NO_RECORD,
            origin=origin_of(collection, file, members) if with_files else None,
            row=read.row
            and replace(read.row, table=replace(read.row.table, path=file and f"{collection.files}/{file}")),
        )
        if corrections:
            found[id] = _corrected(found[id], from_json(corrections, Corrections))
    return found


def papers_in(document: Document) -> list[Paper]:
    return [Paper(document.record, document.suggested), *document.later_papers]


def _corrected(document: Document, corrections: Corrections) -> Document:
    read = {paper.first_page: paper for paper in papers_in(document)}
    starts = sorted(page for page in {*read, *corrections} if not corrections.get(page, {}).get(JOINED))
    papers = []
    for start, end in zip(starts, [*starts[1:], (document.pages or starts[-1]) + 1], strict=True):
        paper, own = read.get(start, Paper()), corrections.get(start, {})
        counted: dict[str, Any] = {} if starts == list(read) else {"pages": end - start}
        values = counted | {name: value for name, value in own.items() if name in _RECORD_FIELDS}
        suggested = {name: value for name, value in vars(paper.suggested).items() if name not in values}
        papers.append(Paper(replace(paper.record, **values), Record(**suggested), start))
    return replace(document, record=papers[0].record, suggested=papers[0].suggested, later_papers=tuple(papers[1:]))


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
