"""The tables that were read by row, and reading them again from another column."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from docmining.errors import ConflictError, UsageError
from docmining.reading import read_uploads
from docmining.values.documents import Document
from docmining.values.rows import SourceTable
from docmining.values.tables import cells_of, preview
from docmining.workspace import jobs
from docmining.workspace.browsing import details
from docmining.workspace.collection import Collection
from docmining.workspace.groups import current_run
from docmining.workspace.importing import Source


@dataclass(frozen=True)
class Table:
    name: str
    column: str  # the one that was read
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]  # the first few


def listed(collection: Collection) -> list[Table]:
    def find() -> list[Table]:
        tops = filter(None, (preview(rows.values()) for rows in _by_table(collection).values()))
        return [Table(top.table.name, top.table.column, top.columns, top.rows) for top in tops]

    return collection.remember("tables", collection["contents"], find)


def reread(collection: Collection, column: str) -> int:
    """Return the job that reads every table that has text in this column from it, as will be done with later tables."""
    if not _files_with(collection, column) and all(table.column != column for table in listed(collection)):
        raise UsageError("blank_row", column=column)
    return jobs.create(collection, "reread", replace(current_run(collection).options, text_column=column))


def rows_to_replace(collection: Collection, column: str) -> list[int]:
    files = _files_with(collection, column)
    return [id for table, rows in _by_table(collection).items() if table.path in files for id in rows]


def sources(collection: Collection, column: str) -> Iterator[Source]:
    for path, (name, row) in _files_with(collection, column).items():
        folder = collection.value("SELECT folder FROM documents WHERE id = ?", row)
        yield Source(read_uploads([(name, path)], tables=True, preferred_column=column), folder)


def _files_with(collection: Collection, column: str) -> dict[str, tuple[str, int]]:
    """The name and the first row of each file with text in the column that was read from another, by path."""
    files: dict[str, tuple[str, int]] = {}
    for table, rows in _by_table(collection).items():
        if table.column != column and any(cells_of(row).get(column) for row in rows.values()):
            if table.path is None or table.members:  # its archive is kept for the other members' sake
                raise ConflictError("table_not_kept", name=table.name)
            files.setdefault(table.path, (table.name.removesuffix(f"#{table.sheet}"), min(rows)))
    return files


def _by_table(collection: Collection) -> dict[SourceTable, dict[int, Document]]:
    tables: defaultdict[SourceTable, dict[int, Document]] = defaultdict(dict)
    for id, document in details(collection).items():
        if document.row:
            tables[document.row.table][id] = document
    return tables
