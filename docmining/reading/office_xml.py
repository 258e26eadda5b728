"""Office documents kept as one XML file, which many programs export under the names .doc and .xls."""

import io
from collections.abc import Iterator

from lxml import etree

from docmining.errors import UnreadableError
from docmining.reading.parsing import Content, Options

_SHEET = "{urn:schemas-microsoft-com:office:spreadsheet}"
_LAST_ROW, _LAST_COLUMN = 1_048_576, 16_384  # Excel's own


def read_word_xml(data: bytes, options: Options) -> Content:
    """Word's "XML Document", in the form of 2003 or of 2007."""
    root = parse_xml(data)
    etree.strip_elements(root, "{*}del", "{*}moveFrom", "{*}Fallback", "{*}pPr", with_tail=False)
    spelt = {"softHyphen": "\xad", "noBreakHyphen": "-", "tab": "\t", "br": "\n", "p": "\n"}
    parts = (
        spelt.get(etree.QName(element).localname, element.text or "")
        for element in root.iter("{*}t", *(f"{{*}}{name}" for name in spelt))
    )
    return Content("".join(parts).strip())


def read_excel_xml(data: bytes) -> dict[str, list[list[str]]]:
    """The rows of each sheet of an "XML Spreadsheet 2003"."""
    sheets = {}
    for sheet in parse_xml(data).iter(f"{_SHEET}Worksheet"):
        rows = [
            [] if row is None else [_value(cell) for cell in _in_place(row, "Cell", _LAST_COLUMN)]
            for row in _in_place(sheet, "Row", _LAST_ROW)
        ]
        if any(map(any, rows)):
            sheets[sheet.get(f"{_SHEET}Name", "")] = rows
    return sheets


def parse_xml(data: bytes) -> etree._Element:
    # Such exports are often pasted together by hand, with a stray & or a blank first line.
    parser = etree.XMLParser(resolve_entities=False, recover=True, huge_tree=True)
    root = etree.parse(io.BytesIO(data.lstrip()), parser).getroot()
    if root is None:
        raise UnreadableError("damaged")
    return root


def _in_place(parent: etree._Element, name: str, last: int) -> Iterator[etree._Element | None]:
    """Empty rows and cells are left out of the file, and the next one then states its position."""
    position = 1
    for element in parent.iter(f"{_SHEET}{name}"):
        stated = min(int(element.get(f"{_SHEET}Index", position)), last)
        following = min(stated + 1 + int(element.get(f"{_SHEET}MergeAcross", 0)), last)
        yield from [*[None] * (stated - position), element, *[None] * (following - stated - 1)]
        position = following


def _value(cell: etree._Element | None) -> str:
    value = None if cell is None else cell.find(f"{_SHEET}Data")
    return "" if value is None else "".join(value.itertext()).removesuffix("T00:00:00.000")
