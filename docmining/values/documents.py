"""A document as it was read, or the reason why it was not, and the tables whose rows are documents."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice

from docmining.messages import Message
from docmining.values.records import NO_RECORD, Paper, Record

# A number with the Excel format that it is shown in. A date is a number of days, as Excel counts them.
Number = tuple[float, str]

# The keys of `Document.fields` for a page or an e-mail.
DATE_FIELD = "date"  # YYYY-MM-DD
SITE_FIELD = "site"
SENDER_FIELD = "sender"

COMMENT_CHARACTERS = 600  # a text up to this long may be a comment, and is kept whole for reports to quote


@dataclass(frozen=True, slots=True)
class SourceTable:
    """A table that was read by row. Its rows share this one value."""

    name: str  # the file's, then # and the sheet's if the file has several
    column: str  # the one that the text was read from
    position: int = 0  # how many of a row's other columns stand before that one
    sheet: str = ""  # its name in the workbook
    header: tuple[int, ...] = ()  # the numbers of the rows that name the columns
    hidden_rows: int = 0
    hidden_columns: tuple[str, ...] = ()  # their letters
    # The Excel report copies the sheet from this file, if the checksum shows that it is still the same.
    path: str | None = None
    members: tuple[str, ...] = ()  # its name in each zip on the way down
    checksum: str = ""

    @property
    def notes(self) -> tuple[Message, ...]:
        """Which column was read, and what was left out."""
        notes = [Message("column_read", {"name": self.name, "column": self.column})]
        if self.hidden_rows:
            notes.append(Message("hidden_rows", {"name": self.name, "count": self.hidden_rows}))
        if self.hidden_columns:
            notes.append(Message("hidden_columns", {"name": self.name, "columns": ", ".join(self.hidden_columns)}))
        return tuple(notes)


@dataclass(frozen=True, slots=True)
class Row:
    table: SourceTable
    number: int  # as a spreadsheet shows it
    numbers: Mapping[str, Number] | None = None  # by column; None if the format knows only text, as CSV does

    @property
    def column(self) -> str:
        return self.table.column


@dataclass(frozen=True)
class Origin:
    """Where a document's original file is: a path, then the member's name in each zip on the way down."""

    path: str
    members: tuple[str, ...] = ()


@dataclass(frozen=True)
class Document:
    name: str
    text: str  # as shown to people: repaired, in the writer's own spelling, one paragraph a line
    heading: str | None = None  # only where the format states one, as a web page's headline does
    label: str | None = None  # the category of a labelled example
    fields: Mapping[str, str] | None = None  # a table row's other columns, a page's date and site, an e-mail's sender
    origin: Origin | None = None  # None for table rows, links and plain strings
    warnings: tuple[Message, ...] = ()  # each names a part that was not read
    checksum: str | None = None  # SHA-256 of a file's bytes or a pasted text: equal for duplicates. A row has none
    pages: int | None = None  # where the format has a fixed number
    prominent: tuple[str, ...] = ()  # opening lines that the file sets off by style or size, the strongest first
    row: Row | None = None
    record: Record = NO_RECORD  # of the first paper, if the file holds several
    suggested: Record = NO_RECORD  # likely values for the fields that the record leaves empty
    later_papers: tuple[Paper, ...] = ()  # in a PDF that holds several
    cites: tuple[str, ...] = ()  # the numbers of other papers, as this one writes them


class AboutDocument:
    """For a value that says something of one document, whose details it shows as its own."""

    document: Document  # without its text, unless that is a table's row or as short as a comment

    @property
    def name(self) -> str:
        return self.document.name

    @property
    def label(self) -> str | None:
        return self.document.label

    @property
    def fields(self) -> Mapping[str, str] | None:
        return self.document.fields

    @property
    def origin(self) -> Origin | None:
        return self.document.origin

    @property
    def warnings(self) -> tuple[Message, ...]:
        return self.document.warnings

    @property
    def record(self) -> Record:
        return self.document.record

    @property
    def suggested(self) -> Record:
        return self.document.suggested

    @property
    def later_papers(self) -> tuple[Paper, ...]:
        return self.document.later_papers


@dataclass(frozen=True)
class Skipped:
    name: str
    message: Message
    origin: Origin | None = None  # of a file that exists, so that it can still be copied

    @property
    def reason(self) -> str:
        return self.message.text()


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
