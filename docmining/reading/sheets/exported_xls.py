"""What many programs export under the name .xls: Excel's "XML Spreadsheet 2003", or a web page with tables."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from lxml import etree

from docmining.errors import UnreadableError
from docmining.reading.markup import decode_page, parse_page, tidy, visible
from docmining.reading.sheets.number_formats import GENERAL, as_number, is_date, show
from docmining.reading.sheets.sparse_grid import COLUMNS, LAST_ROW, Line, Merge, Sheet
from docmining.values.documents import Number

_SS = "{urn:schemas-microsoft-com:office:spreadsheet}"
_NAMED_FORMATS = {"Percent": "0.00%", "Fixed": "0.00", "Standard": "#,##0.00"}


def read_excel_xml(root: etree._Element) -> list[Sheet]:
    stated = {one.getparent().get(f"{_SS}ID"): one.get(f"{_SS}Format", "") for one in root.iter(f"{_SS}NumberFormat")}
    # The other named formats, such as Short Date, are the usual ones for their type.
    formats = {id: _NAMED_FORMATS.get(code, "" if code.istitle() else code) for id, code in stated.items()}
    sheets = []
    for table in root.iter(f"{_SS}Worksheet"):
        sheet = Sheet(table.get(f"{_SS}Name", ""), [], "Hidden" in table.findtext("*/{*}Visible", ""))
        for column, span in _in_place(table, "Column", COLUMNS):
            sheet.hidden_columns.update((number - 1 for number in span) if column.get(f"{_SS}Hidden") == "1" else ())
        sheet.lines = [line for line in _lines(table, sheet, formats) if line.cells]
        sheets.append(sheet)
    return sheets


def _lines(table: etree._Element, sheet: Sheet, formats: dict[str, str]) -> Iterator[Line]:
    for row, rows in _in_place(table, "Row", LAST_ROW):
        if row.get(f"{_SS}Hidden") == "1":
            sheet.hidden_rows.add(rows.start)
        cells: dict[int, str] = {}
        numbers: dict[int, Number] = {}
        for cell, span in _in_place(row, "Cell", COLUMNS):
            data, at = cell.find(f"{_SS}Data"), span.start - 1
            if data is None or not (text := "".join(data.itertext()).strip()):
                continue
            if number := _number(text, data.get(f"{_SS}Type"), formats.get(cell.get(f"{_SS}StyleID"), "")):
                numbers[at] = number
            cells[at] = show(*number) if number else text
            if (down := int(cell.get(f"{_SS}MergeDown", 0))) or len(span) > 1:
                sheet.merges.append(Merge(rows.start, at, rows.start + down, at + len(span) - 1))
        yield Line(rows.start, {at: cell for at, cell in cells.items() if cell}, numbers)


def _in_place(parent: etree._Element, name: str, last: int) -> Iterator[tuple[etree._Element, range]]:
    """Empty rows and cells are left out of the file, and the next one then states its position, from 1."""
    position = 1
    for element in parent.iter(f"{_SS}{name}"):
        start = min(int(element.get(f"{_SS}Index", position)), last)
        position = min(start + int(element.get(f"{_SS}MergeAcross", element.get(f"{_SS}Span", 0))), last) + 1
        yield element, range(start, position)


def _number(text: str, kind: str | None, format: str) -> Number | None:
    with suppress(ValueError):
        if kind == "DateTime":
            days, usual = as_number(datetime.fromisoformat(text))
            return days, format if is_date(format) else usual
        if kind == "Number":
            return float(text), format or GENERAL
    return None


def read_web_page(data: bytes) -> Sheet:
    """All the tables as one sheet. A row leaves out the cells that a merged one covers."""
    rows = list(visible(parse_page(decode_page(data))).iter("tr"))
    if not rows:
        raise UnreadableError("damaged")
    lines, merges = [], []
    covered_until: dict[int, int] = {}  # a row's number, by position
    for number, row in enumerate(rows, 1):
        if row.getprevious() is None:  # no cell reaches past its own table, head or body
            covered_until.clear()
        cells, at = {}, 0
        for cell in row.xpath("td|th"):
            while covered_until.get(at, 0) >= number:
                at += 1
            bottom, end = number + _span(cell.get("rowspan", "")) - 1, at + _span(cell.get("colspan", ""))
            if bottom > number or end > at + 1:
                merges.append(Merge(number, at, bottom, end - 1))
                covered_until |= dict.fromkeys(range(at, min(end, COLUMNS)), bottom)
            if text := tidy(" ".join(cell.itertext())).strip():
                cells[at] = text
            at = end
        if cells:
            lines.append(Line(number, cells))
    return Sheet("", lines, merges=merges)


def _span(stated: str) -> int:
    return max(int(stated), 1) if stated.strip().isdecimal() else 1
