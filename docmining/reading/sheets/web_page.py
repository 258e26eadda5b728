"""A web page's tables, which many programs export under the name .xls."""

from docmining.errors import UnreadableError
from docmining.reading.markup import decode_page, parse_page, tidy, visible
from docmining.reading.sheets.grid import COLUMNS, Line, Merge, Sheet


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
