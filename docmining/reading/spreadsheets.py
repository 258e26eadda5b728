"""The cells of Excel and OpenDocument spreadsheets, as text."""

import datetime
import io

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from docmining.reading.formats import BINARY_SIGNATURES, EXCEL_XML
from docmining.reading.office import kind_of


def read_sheets(data: bytes, fill_merged: bool = False) -> dict[str, list[list[str]]]:
    """The rows of each visible sheet that has any, from cell A1 on.

    With `fill_merged`, a cell that spans several rows, as a category often does, is repeated in each.
    """
    if EXCEL_XML.search(data, 0, 2048):
        from docmining.reading.office_xml import read_excel_xml

        return read_excel_xml(data)
    if not data.startswith(BINARY_SIGNATURES):
        from docmining.reading.pages import read_tables

        return read_tables(data)  # what many programs export as .xls
    kind_of(data)
    sheets = {}
    with _open(data) as workbook:
        for sheet in workbook.sheets_metadata:
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible:
                cells = workbook.get_sheet_by_name(sheet.name, load_merged_cells=fill_merged)
                rows = _rows(cells)
                for (top, column), (bottom, _) in (cells.merged_cell_ranges or ()) if fill_merged else ():
                    _fill_down(rows[top : bottom + 1], column)
                if any(map(any, rows)):
                    sheets[sheet.name] = rows
    return sheets


def read_spreadsheet(data: bytes) -> tuple[str, None]:
    filled = (row for rows in read_sheets(data).values() for row in rows if any(row))
    return "\n".join("\t".join(row).strip() for row in filled), None


def _open(data: bytes) -> CalamineWorkbook:
    try:
        return CalamineWorkbook.from_filelike(io.BytesIO(data))
    except CalamineError:
        import anydoc

        anydoc.to_document(data)  # calamine says only that it knows no such format, but this tells of a password
        raise


def _rows(sheet: CalamineSheet) -> list[list[str]]:
    if sheet.start is None:
        return []
    margin = [""] * sheet.start[1]  # the rows come from the first on, but the columns from the first in use
    rows = []
    for cells in sheet.iter_rows():
        # One stray cell far to the right makes every row that wide.
        filled = [at for at, cell in enumerate(cells) if cell not in ("", " ")]
        kept = cells[: filled[-1] + 1] if filled else []
        rows.append(margin + [cell if isinstance(cell, str) else _as_typed(cell) for cell in kept])
    return rows


def _fill_down(rows: list[list[str]], column: int) -> None:
    if rows and column < len(rows[0]):
        for row in filter(any, rows[1:]):
            row += [""] * (column + 1 - len(row))
            row[column] = rows[0][column]


def _as_typed(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # Excel's own precision: 12, not 12.0
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return str(cell)
