"""The tables that some documents were read from, put together again from their rows."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from docmining.messages import Message
from docmining.values.documents import Document, Skipped
from docmining.values.rows import SourceTable


@dataclass(frozen=True)
class Preview:
    """The top of a table, from which a user can tell whether the right column was read."""

    table: SourceTable
    columns: tuple[str, ...]  # all that the text could be read from, in the table's order
    rows: tuple[tuple[str, ...], ...]


def tables_of(documents: Iterable[Document]) -> tuple[SourceTable, ...]:
    return tuple(dict.fromkeys(document.row.table for document in documents if document.row))


def table_notes(documents: Iterable[Document]) -> tuple[Message, ...]:
    """Which column each table was read from, and what was hidden in it."""
    notes = (note for table in tables_of(documents) for note in table.notes)
    return tuple({note.text(): note for note in notes}.values())  # two tables on one sheet say the same


def cells_of(document: Document) -> dict[str, str]:
    """A row's cells by column, with its text in its place among them."""
    cells = list((document.fields or {}).items())
    if document.row:
        cells.insert(document.row.table.position, (document.row.column, document.text))
    return dict(cells)


def preview(documents: Iterable[Document | Skipped], count: int = 5) -> Preview | None:
    """The first rows of the first table among the documents, or None if there is no table."""
    rows = list(islice(((one.row.table, one) for one in documents if isinstance(one, Document) and one.row), count))
    if not rows:
        return None
    first = rows[0][0]
    cells = [cells_of(document) for table, document in rows if table == first]
    columns = tuple(dict.fromkeys(column for row in cells for column in row))
    return Preview(first, columns, tuple(tuple(row.get(column, "") for column in columns) for row in cells))
