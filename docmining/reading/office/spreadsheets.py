"""A spreadsheet's sheets, whatever its format."""

import io
from zipfile import ZipFile

from docmining.errors import UnreadableError
from docmining.reading.containers.zips import open_zip
from docmining.reading.formats import BINARY_SIGNATURES, EXCEL_XML, ZIP_SIGNATURE
from docmining.reading.office.packages import kind_of
from docmining.reading.parsing import CUT_OFF, Content, Options
from docmining.reading.sheets.grid import Sheet


def read_sheets(data: bytes, with_looks: bool = False) -> list[Sheet]:
    """The sheets that hold anything, without their hidden cells."""
    sheets = _all_sheets(data, with_looks)
    for sheet in sheets:
        sheet.drop_hidden()
        if sheet.is_hidden:
            sheet.hidden_rows = {line.number for line in sheet.lines}
            sheet.lines = []
    return [sheet for sheet in sheets if sheet.lines or sheet.hidden_rows]


def read_spreadsheet(data: bytes, options: Options) -> Content:
    """A whole workbook as one document."""
    lines = (line for sheet in read_sheets(data) for line in sheet.lines)
    return Content("\n".join("\t".join(line.cells.values()) for line in lines), warnings=(CUT_OFF,) * is_cut_off(data))


def is_cut_off(data: bytes) -> bool:
    """Excel's XML is read as far as it goes. The other formats cannot be opened without their end."""
    return EXCEL_XML.search(data, 0, 2048) is not None and b"Workbook>" not in data[-1024:]


def _all_sheets(data: bytes, with_looks: bool) -> list[Sheet]:
    if EXCEL_XML.search(data, 0, 2048):
        from docmining.reading.loose_xml import parse_xml
        from docmining.reading.sheets.excel_xml import read_excel_xml

        return read_excel_xml(parse_xml(data))
    if not data.startswith(BINARY_SIGNATURES):  # a web page, which many programs export as .xls
        from docmining.reading.sheets.web_page import read_web_page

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
    from docmining.reading.sheets import as_shown, xls

    try:
        return xls.read_xls(data, with_looks)
    except Exception:  # .xlsb, an .xls that xlrd finds fault with, or a password, which anydoc will name
        return as_shown.read_as_shown(data)
