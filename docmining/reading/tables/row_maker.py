"""A line of a table becomes a text, with the other cells beside it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from docmining.language.legacy_fonts import Fonts, repair
from docmining.reading.items import Item, Text, skip
from docmining.reading.sheets.grid import Line, letter
from docmining.reading.tables.columns import Wanted, choose_columns
from docmining.values.rows import Row, SourceTable

# A row lists its blank cells too, so that columns keep their order, unless the column is seldom filled and is
# either unnamed or one of very many.
_WIDE = 100
_COMMON = 0.05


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
        given = name = repair(name)
        count = 1
        while given in self._taken:
            count += 1
            given = f"{name} ({count})"
        self._taken.add(given)
        return given
