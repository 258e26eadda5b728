"""The columns that documents bring with them: a table's own, a page's date and site, an e-mail's sender."""

from collections import Counter
from collections.abc import Iterator, Sequence

from docmining.reports.cell_types import types_of
from docmining.reports.cells import Cell, Formatted
from docmining.reports.common import Translate
from docmining.values.documents import Document
from docmining.values.tables import cells_of

# JSON lines can have a new key on each row, and a column for each would make the report grow with the square.
_MANY_COLUMNS = 200
_RARE = 0.01


def heading_of(field: str, _: Translate) -> str:
    """The heading for a field that docmining named, and not the user."""
    names = {"date": _("Date"), "site": _("Site"), "sender": _("Sender")}
    return (names | {"kind": _("Kind"), "issuer": _("Issuer"), "year": _("Year")}).get(field, field)


def user_columns(documents: Sequence[Document], _: Translate) -> tuple[list[str], Iterator[list[Cell]]]:
    """The columns' names, and each document's cells with their types. A row's whole text is among them."""
    rows = list(map(cells_of, documents))
    counts = Counter(column for row in rows for column in row)
    read = {document.row.column for document in documents if document.row}
    least = _RARE * len(rows) + 1 if len(counts) > _MANY_COLUMNS else 0
    columns = [column for column, count in counts.items() if count >= least or column in read]
    rare = counts.keys() - columns
    untyped = [row for row, one in zip(rows, documents, strict=True) if not one.row or one.row.numbers is None]
    types = {column: {} if column in read else types_of(row.get(column, "") for row in untyped) for column in columns}

    def cells(document: Document, row: dict[str, str]) -> Iterator[Cell]:
        numbers = document.row.numbers if document.row else None
        for column in columns:
            text = row.get(column)
            number = text and (types[column].get(text) if numbers is None else numbers.get(column))
            yield Formatted(text, *number) if text and number else text
        if rare:
            yield "; ".join(f"{column}: {text}" for column, text in row.items() if column in rare and text)

    names = [*columns, _("Other columns")] if rare else columns
    return names, (list(cells(document, row)) for document, row in zip(documents, rows, strict=True))
