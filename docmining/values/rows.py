"""What is known of a document that is a row of a table."""

from collections.abc import Mapping
from dataclasses import dataclass

from docmining.messages import Message

# A number with the Excel format that it is shown in. A date is a number of days, as Excel counts them.
Number = tuple[float, str]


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
