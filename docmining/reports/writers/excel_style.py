"""The look of our Excel reports, and Excel's limits, over XlsxWriter."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date
from itertools import chain, islice
from math import isfinite
from typing import Any

from docmining.files import Names
from docmining.reading.sheets.number_formats import DAY, GENERAL, as_number
from docmining.reading.sheets.sparse_grid import COLUMNS, LAST_ROW
from docmining.reports.drawing import rgb
from docmining.reports.formatting import (
    SHADE,
    Bars,
    Cell,
    Formatted,
    Link,
    Table,
    Translate,
    cell_text,
    one_line,
    printable,
    shorten,
)

HEADER = {"bold": True, "bg_color": "#E8EEF5", "bottom": 1, "bottom_color": "#9FB3C8", "valign": "vcenter"}
WRAPPED = {"valign": "top", "text_wrap": True}
RULED = WRAPPED | {"bottom": 1, "bottom_color": "#D5DBE1"}
CENTRED = {"align": "center"}
TITLE = {"bold": True, "font_size": 15, "font_color": "#27497F"}
NOTE = {"font_color": "#5F6B78"}
_FONT = {"name": "Calibri", "size": 9}
ROW_PIXELS = 20
_LINE_POINTS = 15
_MOST_LINES = 12  # a row may hold a whole article
_FILLED = 0.95  # of a line, since words are not broken

# Excel's own limits.
SHEET_ROWS = LAST_ROW - 1  # below the header; more go on further sheets
_CELL_LENGTH = 32_767  # in UTF-16 units
_NAME_LENGTH = 25  # of a sheet's 31, which leaves room for a number
_MOST_LINKS, _LONGEST_LINK = 65_530, 2_000
_FIRST_DAY = date(1900, 3, 1)
_NOT_IN_NAME = re.compile(r"[\[\]:*?/\\'\ufffd\U00010000-\U0010ffff]")
_ADDRESS = re.compile("(https?|ftps?)://|mailto:")
_UNSAFE_IN_LINK = re.compile(r'[\x00-\x20"#%<>\[\]^`{}]')  # not the accented letters, which Excel would misread


class Book:
    def __init__(self, workbook: Any, translate: Translate, tell: Callable[[int], None] = lambda rows: None) -> None:
        """`tell` is given the number of rows written so far."""
        self._workbook, self._translate, self._tell = workbook, translate, tell
        self._names = Names("History")  # which Excel keeps for itself
        self._formats: dict[tuple[Any, ...], Any] = {}
        self._links = self._rows = 0

    def count_row(self) -> None:
        self._rows += 1
        self._tell(self._rows)

    def add_sheet(self, title: str) -> Any:
        name = shorten(one_line(_NOT_IN_NAME.sub(" ", printable(title))), _NAME_LENGTH)
        sheet = self._workbook.add_worksheet(self._names.claim(name or "Sheet"))
        sheet.set_paper(9)  # A4
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.set_footer("&C&P")
        return sheet

    def add_table(self, table: Table, ruled: bool = False) -> Any:
        """Add a sheet that can be filtered, or several if the table is too long for one, and return the last."""
        style = RULED if ruled else {}
        for part in _parts(table):
            sheet, columns = self.add_sheet(table.title), table.columns[:COLUMNS]
            sheet.set_row(0, 32 if ruled else 22)
            for at, column in enumerate(columns):
                sheet.set_column(at, at, column.width if ruled else max(column.width, min(len(column.heading), 30) + 4))
                self.write(sheet, 0, at, column.heading, HEADER | {"text_wrap": ruled})
            last = 0
            numbers = style | {"align": "left"}  # under their heading, which the filter's button keeps from the right
            for last, row in enumerate(part, 1):
                self.count_row()
                for at, value in enumerate(row):
                    if value not in (None, "") or ruled:
                        self.write(sheet, last, at, value, style if isinstance(value, str) else numbers)
                if ruled:
                    fit_row(sheet, last, zip(row, (column.width for column in columns), strict=False))
            sheet.freeze_panes(1, 0)
            sheet.repeat_rows(0)
            if last and len(columns) > 1:
                sheet.autofilter(0, 0, last, len(columns) - 1)
        return sheet

    def write(
        self, sheet: Any, row: int, at: int, value: Cell, style: Mapping[str, Any], link: str | None = None
    ) -> None:
        """Text is written as text, whatever it looks like: never as a formula, a link or a number.

        `link` is one that the cell had in the user's own sheet.
        """
        if link and value:
            self._link(sheet, row, at, link if _ADDRESS.match(link) else f"external:{link.removeprefix('file:///')}")
        if isinstance(value, str) and value:
            sheet.write_string(row, at, _storable(value), self._format(style))
        elif isinstance(value, date) and value >= _FIRST_DAY:
            sheet.write_number(row, at, as_number(value)[0], self._format(style, DAY))
        elif isinstance(value, Formatted) and isfinite(value.value):
            style = {**style, "bg_color": f"#{SHADE}"} if value.stands_out else style
            sheet.write_number(row, at, value.value, self._format(style, value.format))
        elif isinstance(value, int | float) and not isinstance(value, bool):
            sheet.write_number(row, at, value, self._format(style, "0.000" if isinstance(value, float) else GENERAL))
        elif text := cell_text(value, self._translate):
            if isinstance(value, Link) and self._link(sheet, row, at, _file_link(value.target)):
                style = {**style, "font_color": "#27497F", "underline": 1}
            sheet.write_string(row, at, _storable(text), self._format(style))
        elif style:
            sheet.write_blank(row, at, None, self._format(style))

    def write_note(self, sheet: Any, row: int, at: int, note: str) -> None:
        sheet.write_comment(row, at, _storable(note))

    def add_chart(self, bars: Bars, labels: Sequence[Any], counts: Sequence[Sequence[Any]]) -> Any:
        """A native chart. `labels`, and `counts` for each series, say where on a sheet the bars' values are."""
        stacking = "percent_stacked" if bars.as_shares else "stacked" if len(bars.series) > 1 else None
        kind = {"type": "column" if bars.by_time else "bar", "subtype": stacking}
        are_lines = bars.by_time and bars.in_percent
        chart = self._workbook.add_chart({"type": "line"} if are_lines else kind)
        figures = {"num_format": "0%"} if bars.in_percent else {}
        for series, cells in zip(bars.series, counts, strict=True):
            chart.add_series(
                {
                    "name": _chart_text(series.name),
                    "categories": list(labels),
                    "values": list(cells),
                    # For viewers that do not work them out from the cells.
                    "categories_data": list(map(printable, bars.labels)),
                    "values_data": list(series.counts),
                    "line" if are_lines else "fill": {"color": rgb(series.shade), "width": 2},
                    "gap": 45,
                    "data_labels": None if stacking or are_lines else {"value": True, "font": _FONT, **figures},
                }
            )
        rule = {"color": "#E4E8EC"}
        along = {"reverse": not bars.by_time, "num_font": _FONT, "line": rule, "major_gridlines": {"visible": False}}
        across = {"num_font": _FONT, "line": {"none": True}, "major_gridlines": {"visible": True, "line": rule}}
        across |= {"min": 0, "max": 1 if bars.in_percent and not are_lines else None, **figures}
        x, y = (along, across) if bars.by_time else (across, along | {"interval_unit": 1})
        chart.set_x_axis(x)
        chart.set_y_axis(y)
        chart.set_title({"name": _chart_text(bars.title), "name_font": {"size": 12}})
        chart.set_legend({"position": "bottom", "font": _FONT} if len(bars.series) > 1 else {"none": True})
        chart.set_chartarea({"border": {"none": True}})
        chart.set_size({"width": 860, "height": chart_height(bars)})
        return chart

    def _format(self, style: Mapping[str, Any], number_format: str = GENERAL) -> Any:
        key = (number_format, *style.items())
        if key not in self._formats:
            self._formats[key] = self._workbook.add_format({**style, "num_format": number_format})
        return self._formats[key]

    def _link(self, sheet: Any, row: int, at: int, target: str) -> bool:
        if self._links == _MOST_LINKS or len(target) > _LONGEST_LINK or printable(target) != target:
            return False
        self._links += 1
        return sheet.write_url(row, at, target, None, " ") == 0


def _file_link(path: str) -> str:
    return "external:" + _UNSAFE_IN_LINK.sub(lambda mark: f"%{ord(mark[0]):02X}", path)


def fit_row(sheet: Any, row: int, cells: Iterable[tuple[Cell, float]]) -> None:
    """Make a row as tall as its wrapped texts, each in a column so wide, need. Not every viewer does so by itself."""
    texts = ((cell_text(value, str), width) for value, width in cells if isinstance(value, str | Link))
    counts = (sum(len(line) // (_FILLED * width) + 1 for line in text.split("\n")) for text, width in texts)
    if (lines := max(counts, default=1)) > 1:
        sheet.set_row(row, _LINE_POINTS * min(lines, _MOST_LINES) + 3)


def chart_height(bars: Bars) -> int:
    """In pixels, with room for the title, an axis and the legend."""
    legend = 18 * (sum(len(series.name) + 6 for series in bars.series) // 100 + 1)
    return 90 + legend + (240 if bars.by_time else 22 * max(len(bars.labels), 3))


def _parts(table: Table) -> Iterator[Iterator[Sequence[Cell]]]:
    """The rows of each sheet, of which even an empty table has one. Use up each part before taking the next."""
    rows = iter(table.rows)
    yield islice(rows, SHEET_ROWS)
    for first in rows:
        yield chain([first], islice(rows, SHEET_ROWS - 1))


def _storable(text: str) -> str:
    text = printable(text)
    if 2 * len(text) > _CELL_LENGTH and len(units := text.encode("utf-16-le")) > 2 * _CELL_LENGTH:
        text = units[: 2 * _CELL_LENGTH - 2].decode("utf-16-le", "ignore") + "…"
    # Without the space, XlsxWriter would paste it into the sheet as XML.
    return f"{text} " if text.startswith("<r>") and text.endswith("</r>") else text


def _chart_text(text: str) -> str:
    """XlsxWriter takes a name such as "Hay!A1" for a cell's address."""
    return shorten(one_line(text), 80).replace("!", "! ").strip() or " "
