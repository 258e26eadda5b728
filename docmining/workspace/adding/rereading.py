"""Reading stored files again.

These are the scans that were skipped for want of the recognition model, the pages of scans that grouping did not
need, and the records of documents that an earlier release stored.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from docmining.errors import UnreadableError
from docmining.messages import Message
from docmining.papers.headings import shortened
from docmining.papers.kinds import paper_title
from docmining.papers.opening import with_heading_and_record
from docmining.reading import read_uploads, read_whole, scans
from docmining.reading.formats import OFFICE
from docmining.reading.items import suffix_of
from docmining.storage import from_json, to_json
from docmining.values.documents import Document
from docmining.values.progress import Progress
from docmining.values.records import NO_RECORD, Record
from docmining.workspace.adding.importing import Source
from docmining.workspace.database import jobs, originals, text_index
from docmining.workspace.database.collection import AMONG, Collection, id_list
from docmining.workspace.database.snapshot import snapshot
from docmining.workspace.database.stored_documents import OWN_TITLE, Stored, outlines, stored_record
from docmining.workspace.queries.group_lists import current_run

_UNFINISHED = "SELECT id FROM documents JOIN placements USING (id) WHERE is_unfinished ORDER BY id"

_AT_ONCE = 200  # documents; most of a large collection are texts that have no record
_READ_FIELDS = "record", "suggested", "later_papers", "cites"


def count_waiting_scans(collection: Collection) -> int:
    """How many files wait for the model, wholly or in part."""
    partly = outlines(collection, collection.column(_UNFINISHED)).values() if scans.model_state() == "missing" else ()
    return len(_skipped(collection)) + sum(any(map(scans.needs_model, one.warnings)) for one in partly)


def start_recognising(collection: Collection) -> int:
    """Return the job that downloads the model if it is missing, and reads the skipped scans."""
    return jobs.create(collection, "recognise", current_run(collection).options)


def skipped_sources(collection: Collection) -> Iterator[Source]:
    if scans.model_state() == "missing":
        scans.download_model()
    ids = _skipped(collection)
    originals.unpack(collection, "skipped", ids)
    query = f"SELECT folder, coalesce(given, name), file FROM skipped WHERE id {AMONG} AND file NOTNULL ORDER BY id"
    rows = collection.rows(query, id_list(ids))
    for folder in dict.fromkeys(row["folder"] for row in rows):
        yield Source(read_uploads((name, collection.files / file) for its, name, file in rows if its == folder), folder)


def unfinished_scans(collection: Collection) -> list[int]:
    """The documents whose other pages can be read now."""
    ids = collection.column(_UNFINISHED)
    return ids if ids and scans.model_state() == "ready" else []


def read_rest(collection: Collection, id: int, progress: Progress) -> None:
    """Replace a scan's text with that of all its pages. If they cannot be read, it keeps its warning."""
    known = outlines(collection, [id], with_files=True)[id]
    journal = collection.files / f"{originals.JOURNAL}{id}"
    whole = known.origin and read_whole(known.name, originals.content(known.origin), journal, progress)
    record = None
    if isinstance(whole, Document):
        text_index.store(collection, {id: text_index.row_of(replace(whole, name=known.name, origin=known.origin))})
        record = stored_record(with_heading_and_record(whole).record)
    with collection.writing():
        collection.run("UPDATE documents SET is_unfinished = 0, record = coalesce(?, record) WHERE id = ?", record, id)
        collection.touch(contents=True)


def _skipped(collection: Collection) -> list[int]:
    rows = collection.rows("SELECT id, message FROM skipped WHERE file NOTNULL")
    return [id for id, message in rows if scans.needs_model(from_json(message, Message))]


def prepare(collection: Collection) -> None:
    """A step of the upgrade. Schema 2 kept a corrected record whole. Its values stay, and its gaps may be filled."""

    def as_corrections(own: str | None, read: str | None) -> str | None:
        if own is None:
            return None
        before, after = from_json(read or "{}", Record), from_json(own, Record)
        kept = {name: value for name, value in vars(after).items() if value or getattr(before, name)}
        return to_json({1: kept | ({OWN_TITLE: _title(after)} if after.subject != before.subject else {})})

    collection.db.create_function("as_corrections", 2, as_corrections)
    with collection.writing():
        collection.run("UPDATE documents SET own_record = as_corrections(own_record, record) WHERE own_record NOTNULL")
        collection.run(
            "UPDATE changes SET before = json_array(as_corrections(json_extract(before, '$[0]'), record))"
            " FROM documents WHERE part = 'record' AND documents.id = changes.id"
        )
        collection.run(
            "UPDATE documents SET is_outdated = 1"
            " WHERE NOT is_unfinished AND id IN (SELECT id FROM texts WHERE json_extract(details, '$.row') ISNULL)"
        )


def outdated_records(collection: Collection) -> list[int]:
    """Some of the documents that are still to be read again."""
    return collection.column("SELECT id FROM documents JOIN placements USING (id) WHERE is_outdated LIMIT ?", _AT_ONCE)


def read_records_again(collection: Collection, ids: list[int], progress: Progress) -> None:
    """Their texts, groups and corrections stay as they are."""
    known, now = outlines(collection, ids, with_files=True), snapshot(collection)
    heads = dict(zip(now.ids.tolist(), now.originals.tolist(), strict=True))
    for id, stored in zip(ids, Stored(collection, ids), strict=True):
        progress("reading", 0, 0)
        # Copies share one record, and a name may tell that a paper is a draft, so each goes by its original's.
        name = collection.value("SELECT name FROM documents WHERE id = ?", heads.get(id)) or stored.name
        origin = known[id].origin
        # These formats tell where on the page a line stands, which the stored text does not.
        if origin and (scans.can_show(name) or suffix_of(name) in OFFICE):
            with suppress(OSError, UnreadableError):
                journal = collection.files / f"{originals.JOURNAL}{id}"
                read = read_whole(name, originals.content(origin), journal, progress)
                if isinstance(read, Document) and not any(map(scans.needs_model, read.warnings)):
                    _store(collection, id, stored, with_heading_and_record(read))
        elif (read := with_heading_and_record(replace(stored, name=name, record=NO_RECORD))).record.is_paper:
            _store(collection, id, stored, read)
    collection.run(f"UPDATE documents SET is_outdated = 0 WHERE id {AMONG}", id_list(ids))


def _store(collection: Collection, id: int, stored: Document, read: Document) -> None:
    text_index.store(
        collection, {id: text_index.row_of(replace(stored, **{name: vars(read)[name] for name in _READ_FIELDS}))}
    )
    with collection.writing():
        old = from_json(collection.value("SELECT record FROM documents WHERE id = ?", id) or "{}", Record)
        if _title(read.record) not in (None, _title(old)):
            collection.run("UPDATE documents SET title = ?, title_source = 'heading' WHERE id = ?", read.heading, id)
        collection.run("UPDATE documents SET is_outdated = 0, record = ? WHERE id = ?", stored_record(read.record), id)
        collection.touch(contents=True)


def _title(record: Record) -> str | None:
    return shortened(paper_title(record)) if record.subject else None
