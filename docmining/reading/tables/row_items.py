"""The lines of a sheet or a data frame become items: a text for each row of a table, else a reason to skip."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date, time, timedelta
from itertools import chain, islice
from numbers import Real
from typing import Any

from docmining.errors import UsageError
from docmining.files import Names
from docmining.language.legacy_fonts import Fonts, fonts_around, repair
from docmining.messages import Message
from docmining.reading.items import Item, Text, skip
from docmining.reading.sheets.number_formats import as_number, show
from docmining.reading.sheets.sparse_grid import Line, Merge, Sheet, letter
from docmining.reading.tables.columns import TEXT_NAME, Wanted, choose_columns, plain
from docmining.reading.tables.headers import BRIEF, TITLE_ROWS
from docmining.reading.tables.regions import Body, split_tables
from docmining.values.documents import Number, Row, Skipped, SourceTable

SAMPLE_ROWS = 1000
_SAMPLE_CHARACTERS = 100_000

# A row lists its blank cells too, so that columns keep their order, unless the column is seldom filled and is
# either unnamed or one of very many.
_WIDE = 100
_COMMON = 0.05

_MISSING = ("None", "nan", "NaT", "<NA>")
_EXACT = 10**15  # a longer number, such as an id, would lose digits in Excel


class RowMaker:
    """Makes the item of each row of one table, having chosen its columns from a sample."""

    def __init__(
        self, table: SourceTable, names: Mapping[int, str], sample: Sequence[Line], wanted: Wanted, fonts: Fonts
    ) -> None:
        filled = Counter(at for line in sample for at in line.cells)
        self._names = Names(key=str)
        self._columns = {at: self._names.claim(repair(names.get(at) or letter(at))) for at in sorted({*names, *filled})}
        self.text, self._label = choose_columns(table.name, self._columns, sample, wanted)
        self._blank = {
            column: ""
            for at, column in self._columns.items()
            if at != self.text and ((at in names and len(names) <= _WIDE) or filled[at] >= _COMMON * len(sample))
        }
        before = sum(at < self.text and column in self._blank for at, column in self._columns.items())
        self.table = replace(table, column=self._columns[self.text], position=before)
        self._fonts = fonts

    def name_column(self, at: int, name: str) -> None:
        if at not in self._columns:
            self._columns[at] = self._names.claim(repair(name))

    def item(self, name: str, line: Line) -> Item:
        if self.text not in line.cells:
            return skip(name, "blank_row", column=self.table.column)
        columns, fields = self._columns, self._blank.copy()
        for at, cell in line.cells.items():
            if at not in columns:
                self.name_column(at, letter(at))
            fields[columns[at]] = cell
        text = fields.pop(self.table.column)
        label = None
        if self._label is not None and not (label := " ".join(line.cells.get(self._label, "").split())):
            return skip(name, "no_label", column=columns[self._label])
        numbers = None
        if line.numbers is not None:
            numbers = {columns[at]: number for at, number in line.numbers.items() if at in line.cells}
        return Text(name, text, fields, label, self._fonts, row=Row(self.table, line.number, numbers))


def list_sheet(sheet: Sheet, source: SourceTable, prefix: str, wanted: Wanted) -> Iterator[Item]:
    """`source` says where the sheet is, and a row is named by `prefix` and its number."""
    lines = iter(sheet.lines)
    sample = list(islice(lines, SAMPLE_ROWS))
    if sample:
        hidden = tuple(map(letter, sorted(sheet.hidden_columns)))
        source = replace(source, sheet=sheet.title, hidden_rows=len(sheet.hidden_rows), hidden_columns=hidden)
        yield from _list_tables(chain(sample, lines), sheet.merges, source, prefix, wanted, fonts_of(sample))
    elif not sheet.hidden_rows:
        yield skip(source.name, "empty")
    yield from (skip(f"{prefix}{number}", "hidden_row") for number in sorted(sheet.hidden_rows))


def _list_tables(
    lines: Iterator[Line], merges: list[Merge], source: SourceTable, prefix: str, wanted: Wanted, fonts: Fonts
) -> Iterator[Item]:
    """A table that lacks the wanted column, or is only a tally, is passed over if the sheet has a better one.

    Until that is known, `held` has its rows as passed over, and `otherwise` as they are if there is none.
    """
    held: list[Item] = []
    otherwise: list[Item] = []
    errors: list[UsageError] = []
    has_documents = False
    column = wanted.text_column or wanted.label_column
    for index, (titles, header, body) in enumerate(split_tables(lines, column, fonts)):
        above = [skip(f"{prefix}{line.number}", "above_table") for line in titles]
        headings = [skip(f"{prefix}{line.number}", "header_row") for line in header.lines]
        opening = above + headings if index or header.is_doubtful else above
        start = list(islice(body, SAMPLE_ROWS))
        body, rows = chain(start, body), [line for line, role in start if role is None]
        table = replace(source, header=tuple(line.number for line in header.lines))
        try:
            maker = RowMaker(table, header.names, rows, wanted, fonts) if rows else None
        except UsageError as error:
            errors.append(error)
            held += [*above, *headings, *_passed_over(body, prefix, error.message)]
            continue
        if maker is None:
            held += [*opening, *_passed_over(body, prefix, Message("no_rows"))]
            otherwise += [*opening, *_passed_over(iter(start), prefix, Message("no_rows"))]
        elif not column and len(start) <= TITLE_ROWS and _is_tally(maker, rows):
            held += [*above, *headings, *_passed_over(body, prefix, Message("tally_row"))]
            otherwise += [*opening, *_items(iter(start), maker, merges, prefix)]
        else:
            yield from chain(held, opening, _items(body, maker, merges, prefix))
            held, has_documents = [], True
            wanted = replace(wanted, preferred_column=wanted.preferred_column or maker.table.column)
    if errors and not has_documents:
        raise errors[0]
    yield from held if has_documents else otherwise
    if not has_documents and not source.hidden_rows and not any(isinstance(item, Text) for item in otherwise):
        yield skip(source.name, "no_rows")


def _is_tally(maker: RowMaker, rows: Sequence[Line]) -> bool:
    """True of a few short labels, such as counts by level or the details of an export."""
    words = sum(len(line.cells.get(maker.text, "").split()) for line in rows) / len(rows)
    return words <= BRIEF and not names_documents(maker.table.column)


def names_documents(column: str) -> bool:
    """True of "Ý kiến", and of a question."""
    return bool(re.search(TEXT_NAME, plain(column))) or column.endswith("?")


def _items(body: Body, maker: RowMaker, merges: list[Merge], prefix: str) -> Iterator[Item]:
    spread = _merged_cells(merges, maker.text)
    for line, role in body:
        name = f"{prefix}{line.number}"
        yield skip(name, role) if role else maker.item(name, spread(line))


def fonts_of(lines: Iterable[Line]) -> Fonts:
    return fonts_around("\n".join(cell[:500] for line in lines for cell in line.cells.values())[:_SAMPLE_CHARACTERS])


def _passed_over(body: Body, prefix: str, reason: Message) -> Iterator[Skipped]:
    return (Skipped(f"{prefix}{line.number}", Message(role) if role else reason) for line, role in body)


def _merged_cells(merges: list[Merge], text: int) -> Callable[[Line], Line]:
    """A cell that is merged down several rows, as a category or a branch often is, holds for each of them."""
    tall = {(m.top, m.left): m.bottom for m in merges if m.bottom > m.top and m.left != text}
    running: dict[int, tuple[int, Line]] = {}

    def spread(line: Line) -> Line:
        running.update({at: (tall[line.number, at], line) for at in line.cells if (line.number, at) in tall})
        cells: dict[int, str] = {}
        numbers: dict[int, Number] = {}
        for at, (bottom, top) in running.items():
            if line.number <= bottom:
                cells[at] = top.cells[at]
                numbers |= {at: top.numbers[at]} if top.numbers and at in top.numbers else {}
        return Line(line.number, cells | line.cells, numbers | (line.numbers or {}))

    return spread if tall else lambda line: line


def list_frame(frame: Any, wanted: Wanted) -> Iterator[Item]:
    """An item for every row of a pandas or Polars frame, blank ones too, named by its position from 1."""
    rows = frame.itertuples(index=False, name=None) if hasattr(frame, "itertuples") else frame.iter_rows()
    lines = (_frame_line(number, row) for number, row in enumerate(rows, 1))
    sample = list(islice(lines, SAMPLE_ROWS))
    if not sample or not len(frame.columns):
        return
    names = dict(enumerate(map(str, frame.columns)))
    maker = RowMaker(SourceTable("DataFrame", ""), names, sample, wanted, fonts_of(sample))
    yield from (maker.item(str(line.number), line) for line in chain(sample, lines))


def _frame_line(number: int, row: tuple[Any, ...]) -> Line:
    cells, numbers = {}, {}
    for at, value in enumerate(row):
        if not isinstance(value, str) and str(value) in _MISSING:
            continue
        is_number = isinstance(value, Real) and not isinstance(value, bool) and math.fabs(value) < _EXACT
        if is_number or isinstance(value, date | time | timedelta):
            numbers[at] = as_number(value)
            cells[at] = show(*numbers[at])
        elif text := str(value).strip():
            cells[at] = text
    return Line(number, cells, numbers)
