"""The tables that are read by row: adding one, replacing an earlier one, another column, and erasing rows."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from docmining.errors import ConflictError, NotFoundError, UnreadableError, UsageError
from docmining.reading import TABLES, Reading
from docmining.reading.items import File, suffix_of
from docmining.reading.tables.columns import Wanted
from docmining.values.documents import Document, SourceTable, cells_of, preview
from docmining.workspace.adding import importing, row_matching
from docmining.workspace.adding.importing import Source
from docmining.workspace.database import jobs, originals
from docmining.workspace.database.collection import AMONG, Collection, id_list
from docmining.workspace.database.stored_documents import Stored, outlines
from docmining.workspace.queries.browsing import details
from docmining.workspace.queries.group_lists import current_run

_SHOWN = "SELECT table_id FROM placements JOIN documents USING (id) WHERE table_id NOTNULL"
_NUMBER = re.compile(r" ?\(\d+\)(?=\.\w+$)")  # as a browser, or we, tell namesakes apart


@dataclass(frozen=True)
class Table:
    id: int  # of its file, so the sheets of a workbook share it
    name: str
    column: str  # the one that was read
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]  # the first few


class _Earlier(NamedTuple):
    name: str
    rows: row_matching.Rows


def listed(collection: Collection) -> list[Table]:
    def find() -> list[Table]:
        tops = ((id, preview(rows)) for (id, _), rows in _parts(collection).items())
        return [Table(id, top.table.name, top.table.column, top.columns, top.rows) for id, top in tops if top]

    return collection.remember("tables", collection["contents"], find)


def read_whole(collection: Collection) -> dict[int, str]:
    """The names of the sheets that are one document each, by their ids."""

    def find() -> dict[int, str]:
        query = "SELECT id, name FROM placements JOIN documents USING (id) WHERE file NOTNULL AND members NOTNULL"
        return {id: name for id, name in collection.rows(query) if suffix_of(name) in TABLES}

    return collection.remember("whole tables", collection["contents"], find)


def reread(collection: Collection, column: str) -> int:
    """Return the job that reads every table that has text in this column from it, as will be done with later tables."""
    if not _files_with(collection, column) and all(table.column != column for table in listed(collection)):
        raise UsageError("blank_row", column=column)
    return jobs.create(collection, "reread", replace(current_run(collection).options, text_column=column))


def read_rows(collection: Collection, document: int) -> int:
    """Return the job that puts a sheet's rows in the place of the one document that it is."""
    if document not in read_whole(collection):
        raise UsageError("not_a_table")
    return jobs.create(collection, "reread", replace(current_run(collection).options, document=document))


def sources_again(collection: Collection, job: jobs.Job) -> Iterator[Source]:
    if (document := job.options.document) is not None:
        query = "SELECT name, folder, file, members FROM placements JOIN documents USING (id) WHERE id = ?"
        if not (found := collection.rows(query, document)):
            raise NotFoundError("document_gone")
        [(name, folder, *columns)] = found
        origin = originals.origin_of(collection, *columns)
        assert origin is not None
        for source in sources(collection, job, [_as_file(name, Path(origin.path), origin.members)], folder, True):
            yield replace(source, instead_of=document)
        return
    column = job.options.text_column or ""
    for id, path in _files_with(collection, column).items():
        [(name, folder, checksum)] = collection.rows("SELECT name, folder, checksum FROM tables WHERE id = ?", id)
        yield _source(collection, job, _as_file(name, path), Wanted(preferred_column=column), folder, checksum, id)


def sources(collection: Collection, job: jobs.Job, files: Sequence[File], folder: str, alone: bool) -> Iterator[Source]:
    """Those of tables that are given. One that looks like an earlier table waits for the user's answer."""
    column = collection["text_column"] or next((table.column for table in listed(collection)[::-1]), None)
    wanted = Wanted(job.options.text_column, preferred_column=column, alone=alone)
    answer, shown = job.options.earlier_table, collection.rows(f"SELECT id, name FROM tables WHERE id IN ({_SHOWN})")
    earlier = {id: _Earlier(name, row_matching.rows_of(collection, id)) for id, name in shown if answer != "add"}
    for file in files:
        file = _on_its_own(collection, file)
        checksum = originals.checksum(file.origin)
        if not wanted.text_column and (count := _rows_here(collection, checksum)):
            yield Source(Reading(list), unchanged=count)
            continue
        replaced = _lookalike(file, wanted, earlier, answer is not None) if earlier else None
        earlier = {id: one for id, one in earlier.items() if id != replaced}
        others = set(collection.column("SELECT name FROM tables WHERE id IS NOT ?", replaced))
        named = file._replace(name=importing.claim(others, folder, file.name))
        yield _source(collection, job, named, wanted, folder, checksum, replaced)


def cut_out(collection: Collection, leaving: list[int]) -> None:
    """Give each table that loses some of these rows a file without them. Where that fails, erasing drops its file."""
    from docmining.reading.tables.table_reader import without_rows

    for id in collection.column(f"SELECT DISTINCT table_id FROM documents WHERE id {AMONG}", id_list(leaving)):
        query = "SELECT id FROM documents WHERE table_id = ? AND NOT is_parked"
        rows = {at: one.row for at, one in outlines(collection, collection.column(query, id)).items() if one.row}
        erased = [rows.pop(at) for at in leaving if at in rows]
        if rows and (table := next(iter(rows.values())).table).path and not table.members:
            with suppress(UnreadableError, FileNotFoundError):
                (path := originals.new_path(collection)).write_bytes(without_rows(table, erased, rows.values()))
                with collection.writing():
                    collection.run(f"UPDATE documents SET file = ? WHERE id {AMONG}", path.name, id_list(rows))
                    collection.run("UPDATE tables SET checksum = NULL WHERE id = ?", id)


def drop_twins(collection: Collection, leaving: list[int]) -> None:
    """Have hidden rows of an earlier file erased too if they have a leaving row's text, as they may be that row."""
    query = (
        f"SELECT id FROM documents WHERE is_parked AND table_id IN (SELECT table_id FROM documents WHERE id {AMONG})"
    )
    if parked := collection.column(query, id_list(leaving)):
        gone = [one for one in Stored(collection, leaving) if one.row]
        files = {one.row.table.checksum for one in gone if one.row}
        cells = {cell for one in gone for cell in cells_of(one).items()}
        for id, one in zip(parked, Stored(collection, parked), strict=True):
            if one.row and one.row.table.checksum not in files and (one.row.column, one.text) in cells:
                collection.run("UPDATE documents SET table_id = NULL WHERE id = ?", id)


def drop_emptied(collection: Collection) -> None:
    """A table that has lost its last row goes, and with it those that were parked or passed over."""
    emptied = f"SELECT id FROM tables WHERE id NOT IN ({_SHOWN}) AND job NOT IN (SELECT id FROM jobs)"
    collection.run(f"DELETE FROM skipped WHERE table_id IN ({emptied})")
    collection.run(f"DELETE FROM tables WHERE id IN ({emptied})")


def register_stored(collection: Collection) -> None:
    """Earlier schemas knew a table only by its rows, which came from one file under one name."""
    found: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for id, document in details(collection).items():
        if document.row:
            table = document.row.table
            found[table.name.removesuffix(f"#{table.sheet}"), table.checksum].append(id)
    names: set[str] = set()
    for (name, _), ids in found.items():
        statement = "INSERT INTO tables (job, name, folder) SELECT job, ?, folder FROM documents WHERE id = ?"
        id = collection.run(statement, importing.claim(names, "", name), ids[0])
        collection.run(f"UPDATE documents SET table_id = ? WHERE id {AMONG}", id, id_list(ids))
        collection.run("UPDATE skipped SET table_id = ? WHERE instr(name, ?) = 1", id, f"{name}#")


def _source(
    collection: Collection,
    job: jobs.Job,
    file: File,
    wanted: Wanted,
    folder: str,
    checksum: str | None,
    earlier: int | None,
) -> Source:
    statement = "INSERT INTO tables (job, name, folder, checksum) VALUES (?, ?, ?, ?)"
    id = collection.run(statement, job.id, file.name, folder, checksum)
    return Source(_reading(file, wanted), folder, table=id, earlier_table=earlier)


def _reading(file: File, wanted: Wanted) -> Reading:
    from docmining.reading.tables.table_reader import list_rows

    return Reading(partial(list_rows, file, wanted))


def _as_file(name: str, path: Path, members: tuple[str, ...] = ()) -> File:
    return File(name, suffix_of(name), path.stat().st_size, str(path), members, named=True)


def _on_its_own(collection: Collection, file: File) -> File:
    """A table's file is rewritten when a row is erased, so no archive may keep it too."""
    if not file.members:
        return file
    assert file.origin
    (path := originals.new_path(collection)).write_bytes(originals.content(file.origin))
    originals.release(collection, [Path(file.origin.path).name], [])
    return _as_file(file.name, path)._replace(named=file.named)


def _rows_here(collection: Collection, checksum: str | None) -> int:
    query = f"SELECT count(*) FROM ({_SHOWN}) WHERE table_id IN (SELECT id FROM tables WHERE checksum = ?)"
    return collection.value(query, checksum)


def _lookalike(file: File, wanted: Wanted, earlier: dict[int, _Earlier], is_answered: bool) -> int | None:
    """The earlier table that has most of this one's texts, or else the latest that has its name."""
    rows = {-at: one for at, one in enumerate(_reading(file, wanted), 1) if isinstance(one, Document)}
    shares = {id: row_matching.recurring(one.rows.values(), rows.values()) for id, one in earlier.items() if rows}
    found = [id for id in shares if row_matching.is_amended(shares[id])]
    namesakes = [id for id in shares if _NUMBER.sub("", earlier[id].name) == _NUMBER.sub("", file.name)]
    id = max(found, key=lambda id: (shares[id], id), default=max(namesakes, default=None))
    if id is not None and not is_answered:
        same = len(row_matching.pair_rows(earlier[id].rows, rows))
        raise ConflictError("table_again", name=file.name, earlier=earlier[id].name, rows=len(rows), same=same)
    return id


def _files_with(collection: Collection, column: str) -> dict[int, Path]:
    """The file of each table that may have text in the column but was read from another, by the table's id."""
    files = {}
    for (id, table), rows in _parts(collection).items():
        cells = [row.fields[column] for row in rows if row.fields and column in row.fields]
        may_be_elsewhere = cells and collection.value("SELECT 1 FROM skipped WHERE table_id = ?", id)
        if any(cells) or may_be_elsewhere:  # in rows that were passed over
            if table.path is None or table.members:  # as an earlier release left it
                raise ConflictError("table_not_kept", name=table.name)
            files[id] = Path(table.path)
    return files


def _parts(collection: Collection) -> dict[tuple[int, SourceTable], list[Document]]:
    """The rows under each header, with the id of their table."""
    parts = defaultdict(list)
    with collection.reading():
        ids = collection.mapping("SELECT id, table_id FROM documents WHERE table_id NOTNULL")
        for id, document in details(collection).items():
            if document.row:
                parts[ids[id], document.row.table].append(document)
    return parts
