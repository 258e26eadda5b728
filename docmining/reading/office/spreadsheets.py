"""A spreadsheet's sheets, whatever its format."""

import io
from collections.abc import Iterator
from zipfile import ZipFile

from docmining import limits
from docmining.errors import UnreadableError
from docmining.reading.containers.zips import open_zip
from docmining.reading.formats import BINARY_SIGNATURES, EXCEL_XML, ZIP_SIGNATURE
from docmining.reading.office.packages import kind_of
from docmining.reading.parsing import CUT_OFF, PART_DAMAGED, Content, Options
from docmining.reading.sheets.sparse_grid import Line, Sheet

_TABS_PER_CELL = 20  # an empty cell costs only its tab, so a sheet's text may hold many more of those
_BREAKS = str.maketrans("\t\r\n", "   ")  # within a cell, they would move the cells after it


def read_sheets(data: bytes, with_looks: bool = False) -> list[Sheet]:
    """The sheets that hold anything or have lost anything, without their hidden cells."""
    sheets, room = _all_sheets(data, with_looks), limits.WORKBOOK_CELLS
    for sheet in sheets:
        lines = []
        for line in sheet.lines:  # counted as they come, since a small file can stand for any number of cells
            if (room := room - len(line.cells)) < 0:
                raise _too_many_cells()
            lines.append(line)
        sheet.lines = lines
        sheet.drop_hidden()
        if sheet.is_hidden:
            sheet.hidden_rows = {line.number for line in sheet.lines}
            sheet.lines = []
    kept = [sheet for sheet in sheets if sheet.lines or sheet.hidden_rows or sheet.fault]
    if kept and not any(sheet.lines or sheet.hidden_rows for sheet in kept):
        raise UnreadableError("damaged")
    return kept


def read_spreadsheet(data: bytes, options: Options) -> Content:
    """A whole workbook as one document: a line for each row, with a tab between its cells."""
    sheets = read_sheets(data)
    text = "\n".join(row for sheet in sheets for row in _as_text(list(sheet.lines)))
    return Content(text, warnings=tuple(sheet.fault for sheet in sheets if sheet.fault))


def _as_text(lines: list[Line]) -> Iterator[str]:
    """Empty cells keep their tabs, so that a mark stays under its column. Columns that are wholly empty have none."""
    places = {at: place for place, at in enumerate(sorted({at for line in lines for at in line.cells}))}
    if sum(places[max(line.cells)] for line in lines) > _TABS_PER_CELL * limits.WORKBOOK_CELLS:
        raise _too_many_cells()
    for line in lines:
        row = [""] * (places[max(line.cells)] + 1)
        for at, cell in line.cells.items():
            row[places[at]] = cell.translate(_BREAKS) if len(line.cells) > 1 else cell
        yield "\t".join(row)


def _too_many_cells() -> UnreadableError:
    return UnreadableError("too_many_cells", millions=limits.WORKBOOK_CELLS // 10**6)


def _all_sheets(data: bytes, with_looks: bool) -> list[Sheet]:
    if EXCEL_XML.search(data, 0, 2048):
        from docmining.reading.markup import parse_xml
        from docmining.reading.sheets.exported_xls import read_excel_xml

        is_cut = b"Workbook>" not in data[-1024:]
        return read_excel_xml(parse_xml(data)) + [Sheet("", [], fault=CUT_OFF)] * is_cut
    if not data.startswith(BINARY_SIGNATURES):  # a web page, which many programs export as .xls
        from docmining.reading.sheets.exported_xls import read_web_page

        return [read_web_page(data)]
    kind = kind_of(data)
    if kind not in ("xlsx", "ods"):
        raise UnreadableError("damaged")
    if data.startswith(ZIP_SIGNATURE) and not is_binary(package := open_zip(io.BytesIO(data))):
        from docmining.reading.sheets import ods, xlsx

        return ods.read_ods(package) if kind == "ods" else xlsx.read_xlsx(package, with_looks)
    return _binary_sheets(data, with_looks)


def is_binary(package: ZipFile) -> bool:
    return "xl/workbook.bin" in package.namelist()


def _binary_sheets(data: bytes, with_looks: bool) -> list[Sheet]:
    from docmining.reading.sheets import xls

    try:
        sheets = xls.read_xls(data, with_looks)
    except Exception:  # .xlsb, an .xls that xlrd finds fault with, or a password, which anydoc will name
        sheets = xls.read_as_shown(data)
    is_whole = data.startswith(ZIP_SIGNATURE) or xls.is_whole(data)
    return sheets if is_whole else [*sheets, Sheet("", [], fault=PART_DAMAGED)]
