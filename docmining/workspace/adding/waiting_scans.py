"""Scans: those that were skipped for want of the recognition model, and the pages that grouping did not need."""

from collections.abc import Iterator
from dataclasses import replace

from docmining.messages import Message
from docmining.papers.opening import with_heading_and_record
from docmining.reading import read_uploads, read_whole, scans
from docmining.storage import from_json
from docmining.values.documents import Document
from docmining.values.progress import Progress
from docmining.workspace.adding.importing import Source
from docmining.workspace.database import jobs, originals, text_index
from docmining.workspace.database.collection import AMONG, Collection, id_list
from docmining.workspace.database.stored_documents import outlines, stored_record
from docmining.workspace.queries.group_lists import current_run

_UNFINISHED = "SELECT id FROM documents JOIN placements USING (id) WHERE is_unfinished ORDER BY id"


def count_waiting(collection: Collection) -> int:
    """How many files wait for the model, wholly or in part."""
    partly = outlines(collection, collection.column(_UNFINISHED)).values() if scans.model_state() == "missing" else ()
    return len(_skipped(collection)) + sum(any(map(scans.needs_model, one.warnings)) for one in partly)


def read_again(collection: Collection) -> int:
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


def unfinished(collection: Collection) -> list[int]:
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
