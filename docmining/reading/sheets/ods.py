"""OpenDocument spreadsheets, which store each cell both as its value and as it is shown."""

from collections.abc import Iterator
from datetime import datetime
from zipfile import ZipFile

from lxml import etree

from docmining.reading.markup import true_encoding
from docmining.reading.sheets.number_formats import GENERAL, as_number
from docmining.reading.sheets.sparse_grid import COLUMNS, LAST_ROW, Line, Merge, Sheet
from docmining.values.documents import Number

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{part}:1.0}}" for part in ("office", "style", "table", "text")
)
_SPACES = {f"{_TEXT}s": " ", f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}


def read_ods(package: ZipFile) -> list[Sheet]:
    with package.open("content.xml") as stream:
        parser = etree.XMLParser(resolve_entities=False, encoding=true_encoding(stream))
        root = etree.parse(stream, parser).getroot()
    looks = root.iter(f"{_STYLE}table-properties")
    hidden = {one.getparent().get(f"{_STYLE}name") for one in looks if one.get(f"{_TABLE}display") == "false"}
    sheets = []
    for table in root.iterfind(f".//{_OFFICE}spreadsheet/{_TABLE}table"):
        sheet = Sheet(table.get(f"{_TABLE}name", ""), [], table.get(f"{_TABLE}style-name") in hidden)
        for column, positions in _spans(table.iter(f"{_TABLE}table-column"), "columns", range(COLUMNS)):
            sheet.hidden_columns.update(positions if _is_hidden(column) else ())
        sheet.lines = _lines(table, sheet)
        sheets.append(sheet)
    return sheets


def _lines(table: etree._Element, sheet: Sheet) -> Iterator[Line]:
    for row, row_numbers in _spans(table.iter(f"{_TABLE}table-row"), "rows", range(1, LAST_ROW + 1)):
        cells: dict[int, str] = {}
        numbers: dict[int, Number] = {}
        for cell, positions in _spans(row.iterchildren(f"{_TABLE}*"), "columns", range(COLUMNS)):
            shown = "\n".join(map(_text, cell.iterchildren(f"{_TEXT}p"))).strip()
            if shown and cell.tag == f"{_TABLE}table-cell":  # and not one that a merged cell covers
                cells |= dict.fromkeys(positions, shown)
                numbers |= dict.fromkeys(positions, number) if (number := _number(cell, shown)) else {}
                down, across = (int(cell.get(f"{_TABLE}number-{way}-spanned", 1)) - 1 for way in ("rows", "columns"))
                if down or across:
                    top, left = row_numbers.start, positions.start
                    sheet.merges.append(Merge(top, left, top + down, left + across))
        if cells:
            sheet.hidden_rows.update(row_numbers if _is_hidden(row) else ())
            yield from (Line(number, cells, numbers) for number in row_numbers)


def _spans(elements: Iterator[etree._Element], unit: str, room: range) -> Iterator[tuple[etree._Element, range]]:
    """One element stands for any number of equal rows or cells."""
    for element in elements:
        count = int(element.get(f"{_TABLE}number-{unit}-repeated", 1))
        yield element, room[:count]
        room = room[count:]


def _is_hidden(element: etree._Element) -> bool:
    return element.get(f"{_TABLE}visibility", "visible") != "visible"


def _text(element: etree._Element) -> str:
    inner = "".join(_text(child) + (child.tail or "") for child in element)
    return _SPACES.get(element.tag, element.text or "") + inner


def _number(cell: etree._Element, shown: str) -> Number | None:
    """A typed cell's value, in the Excel format that comes nearest to how it is shown."""
    if day := cell.get(f"{_OFFICE}date-value"):
        return as_number(datetime.fromisoformat(day))
    if (stored := cell.get(f"{_OFFICE}value")) is None:
        return None
    value = float(stored)
    if shown.endswith("%"):
        return value, "0%" if shown[:-1].isdigit() else "0.00%"
    if shown.isdigit():
        return value, "0" * len(shown) if shown.startswith("0") else GENERAL
    return value, "#,##0" if value.is_integer() else GENERAL
