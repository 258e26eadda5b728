"""The lines of one sheet become items: a text for each row of a table, and a reason for every other line."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice

from docmining.errors import UsageError
from docmining.language.legacy import Fonts, fonts_around, repair
from docmining.messages import Message
from docmining.reading.columns import Wanted, choose_columns
from docmining.reading.items import Item, Text, skip
from docmining.reading.layout import Body, split_tables
from docmining.reading.sheets.grid import Line, Merge, Sheet, letter
from docmining.values.documents import Skipped
from docmining.values.rows import Number, Row, SourceTable

SAMPLE_ROWS = 1000
_SAMPLE_CHARACTERS = 100_000
# A row lists its blank cells too, so that columns keep their order, unless the column is seldom filled and is
# either unnamed or one of very many.
_WIDE = 100
_COMMON = 0.05
_TALLY_WORDS = 3  # a further table with fewer words a row is a tally or a key, not more documents


def list_sheet(sheet: Sheet, source: SourceTable, prefix: str, wanted: Wanted) -> Iterator[Item]:
    """`source` says where the sheet is, and a row is named by `prefix` and its number."""
    lines = iter(sheet.lines)
    sample = list(islice(lines, SAMPLE_ROWS))
    if not sample and not sheet.hidden_rows:
        yield skip(source.name, "empty")
        return
    fonts = fonts_of(sample)
    hidden = tuple(map(letter, sorted(sheet.hidden_columns)))
    source = replace(source, sheet=sheet.title, hidden_rows=len(sheet.hidden_rows), hidden_columns=hidden)
    column = wanted.text_column or wanted.label_column
    # Rows that lack a named column are held back, since it is a mistake only if no table on the sheet has it.
    held: list[Item] = []
    error: UsageError | None = None
    words = None  # a row of the first table that is read has so many
    for titles, header, body in split_tables(chain(sample, lines), column, fonts):
        held += (skip(f"{prefix}{line.number}", "above_table") for line in titles)
        if header.is_doubtful or words is not None or error:
            held += (skip(f"{prefix}{line.number}", "header_row") for line in header.lines)
        start = list(islice(body, SAMPLE_ROWS))
        body, rows = chain(start, body), [line for line, role in start if role is None]
        if not rows:
            held += _passed_over(body, prefix, Message("no_rows"))
            continue
        table = replace(source, header=tuple(line.number for line in header.lines))
        try:
            maker = RowMaker(table, header.names, rows, wanted, fonts)
        except UsageError as raised:
            error = error or raised
            held += _passed_over(body, prefix, raised.message)
            continue
        own = sum(len(line.cells.get(maker.text, "").split()) for line in rows) / len(rows)
        if words is not None and not column and own < min(_TALLY_WORDS, words / 2):
            held += _passed_over(body, prefix, Message("tally_row"))
            continue
        words = own if words is None else words
        wanted = replace(wanted, preferred_column=wanted.preferred_column or maker.table.column)
        yield from held
        held = []
        spread = _merged_cells(sheet.merges, maker.text)
        for line, role in body:
            name = f"{prefix}{line.number}"
            yield skip(name, role) if role else maker.item(name, spread(line))
    if words is None and error:
        raise error
    yield from held if words is not None or sheet.hidden_rows else [*held, skip(source.name, "no_rows")]
    yield from (skip(f"{prefix}{number}", "hidden_row") for number in sorted(sheet.hidden_rows))


class RowMaker:
    """Makes the item of each row of one table, having chosen its columns from a sample."""

    def __init__(
        self, table: SourceTable, names: Mapping[int, str], sample: Sequence[Line], wanted: Wanted, fonts: Fonts
    ) -> None:
        filled = Counter(at for line in sample for at in line.cells)
        self._taken: set[str] = set()
        self._columns = {at: self._unique(names.get(at) or letter(at)) for at in sorted({*names, *filled})}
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
            self._columns[at] = self._unique(name)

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

    def _unique(self, name: str) -> str:
        given, count = repair(name), 1
        while given in self._taken:
            count += 1
            given = f"{name} ({count})"
        self._taken.add(given)
        return given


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
