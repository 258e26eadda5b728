"""The cells of Excel and OpenDocument spreadsheets, as text."""

import datetime
import io

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from docmining.reading.formats import BINARY_SIGNATURES
from docmining.reading.office import kind_of


def read_sheets(data: bytes) -> dict[str, list[list[str]]]:
    """The rows of each visible sheet that has any, from cell A1 on."""
    if not data.startswith(BINARY_SIGNATURES):
        from docmining.reading.pages import read_tables

        return read_tables(data)  # what many programs export as .xls
    kind_of(data)
    sheets = {}
    with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
        for sheet in workbook.sheets_metadata:
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible:
                cells = workbook.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
                rows = [[cell if isinstance(cell, str) else _as_typed(cell) for cell in row] for row in cells]
                if any(map(any, rows)):
                    sheets[sheet.name] = rows
    return sheets


def read_spreadsheet(data: bytes) -> str:
    return "\n".join("\t".join(row).strip() for rows in read_sheets(data).values() for row in rows if any(row))


def _as_typed(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # Excel's own precision: 12, not 12.0
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return str(cell)
