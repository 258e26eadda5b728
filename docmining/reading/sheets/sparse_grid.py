"""A sheet as it is read from any format. Only filled cells are kept, so one far away costs no more than any other."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from docmining.messages import Message
from docmining.values.documents import Number

LAST_ROW, COLUMNS = 1_048_576, 16_384  # Excel's own limits
Style = dict[str, Any]  # a cell's font, fill, borders and alignment, in XlsxWriter's words


class Line(NamedTuple):
    """A row that is not blank."""

    number: int  # from 1
    cells: dict[int, str]  # as Excel shows them, by position from 0, left to right
    numbers: dict[int, Number] | None = None  # None if the format knows only text


class Merge(NamedTuple):
    """A merged cell: its first and last row numbers and positions."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass
class Looks:
    """What a copy of a sheet needs in order to look like it."""

    widths: dict[int, float] = field(default_factory=dict)  # in characters
    heights: dict[int, float] = field(default_factory=dict)  # in points
    styles: list[Style] = field(default_factory=list)
    cells: dict[int, dict[int, int]] = field(default_factory=dict)  # indexes into styles, by row and position
    links: dict[int, dict[int, str]] = field(default_factory=dict)  # addresses, by row and position
    notes: dict[int, dict[int, str]] = field(default_factory=dict)


@dataclass
class Sheet:
    title: str
    lines: Iterable[Line]  # as a reader gives them, they may be good for only one pass
    is_hidden: bool = False
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    merges: list[Merge] = field(default_factory=list)
    looks: Looks | None = None
    fault: Message | None = None  # only for one that stands for lost rows, and has none

    def drop_hidden(self) -> None:
        """Keep only the cells that can be seen, and count as hidden only the rows and columns that held something."""
        if not self.hidden_rows and not self.hidden_columns:
            return
        lines, rows, columns = [], set(), set()
        for line in self._with_merged_cells_lowered():
            if line.number in self.hidden_rows:
                rows.add(line.number)
                continue
            if unseen := self.hidden_columns.intersection(line.cells):
                columns |= unseen
                line = line._replace(cells={at: cell for at, cell in line.cells.items() if at not in unseen})
            if line.cells:
                lines.append(line)
        self.lines, self.hidden_rows, self.hidden_columns = lines, rows, columns

    def _with_merged_cells_lowered(self) -> Iterable[Line]:
        """A merged cell is stored in its top row. If a filter hides that, it still shows beside its other rows."""
        lines = {line.number: line for line in self.lines}
        for merge in [one for one in self.merges if one.top in self.hidden_rows and one.top in lines]:
            top, at = lines[merge.top], merge.left
            below = range(merge.top, min(merge.bottom, LAST_ROW) + 1)
            seen = next((lines[n] for n in below if n in lines and n not in self.hidden_rows), None)
            if seen and at in top.cells:
                number = {at: top.numbers[at]} if top.numbers and at in top.numbers else {}
                cells = dict(sorted((seen.cells | {at: top.cells[at]}).items()))
                lines[seen.number] = Line(seen.number, cells, (seen.numbers or {}) | number)
                self.merges += [merge._replace(top=seen.number)] * (seen.number < merge.bottom)
        return lines.values()


def text_lines(rows: Iterable[Sequence[str]]) -> Iterator[Line]:
    for number, row in enumerate(rows, 1):
        if cells := {at: cell for at, cell in enumerate(map(str.strip, row)) if cell}:
            yield Line(number, cells)


def letter(position: int) -> str:
    return (letter(position // 26 - 1) if position >= 26 else "") + chr(ord("A") + position % 26)
