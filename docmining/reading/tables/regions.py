"""A sheet as people type it: titles, one table or several, totals and signatures. Every line gets one role."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

from docmining.language.legacy_fonts import Fonts, repair
from docmining.reading.sheets.sparse_grid import Line
from docmining.reading.tables.columns import is_heading
from docmining.reading.tables.headers import ROWS_COMPARED, TITLE_ROWS, Header, first_header, next_header

# A line, and the code of the reason why it is passed over, or None for a row of the table.
Body = Iterator[tuple[Line, str | None]]

_LONGEST_FORMULA = 80  # characters of a total's or a signature's words
_LONGEST_NAME = 6  # words
_TOTAL = re.compile(
    r"(?i)((tổng cộng|tổng số)( [^\W\d]+){0,3}|tổng|cộng|(grand |sub)?total)( ?[:=(].*| [\d.,IVX+]+( [^\W\d]+){0,2})?"
)
_AVERAGE = re.compile(r"(?i)(trung bình|bình quân|tỷ lệ|tỉ lệ|average)\W*$")
_SIGNING = re.compile(
    r"(?i)(người (lập|ký|duyệt|kiểm tra|tổng hợp|báo cáo)( biểu| bảng| phiếu| danh sách)?|lập (biểu|bảng)"
    r"|(phó |tổng )?(giám đốc|chủ tịch|hiệu trưởng|trưởng (phòng|ban|khoa)|chánh văn phòng)"
    r"|thủ trưởng( đơn vị| cơ quan)?|kế toán( trưởng)?|thủ quỹ|xác nhận của .*"
    r"|(tm|kt|tl)[./] .*|nơi nhận|\((đã )?ký.*\)"
    r"|ghi chú(?=:)|([^,]{1,30}, *)?ngày[ .…\d]+tháng[ .…\d]+năm[ .…\d]*)( ?[:(].*)?"
)
_RECIPIENT = re.compile(r"[-–] .{1,50}[;.]")
_FIGURE = re.compile(r"\d|^[-–xX]$")


def split_tables(lines: Iterable[Line], column: str | None, fonts: Fonts) -> Iterator[tuple[list[Line], Header, Body]]:
    """Each table's title lines, its header, and its body, which must be used up before the next table is taken."""
    ahead = _Ahead(lines, fonts)
    header: Header | None = first_header(ahead.peek(TITLE_ROWS + ROWS_COMPARED), column)
    while header:
        titles = list(islice(ahead, header.above))
        yield titles, header, _body(ahead, list(islice(ahead, len(header.lines))))
        header = next_header(ahead.peek(ROWS_COMPARED), after_gap=True)


class _Ahead:
    """A stream of lines, of which the next few can be looked at."""

    def __init__(self, lines: Iterable[Line], fonts: Fonts) -> None:
        self._lines, self._fonts = iter(lines), fonts
        self._waiting: deque[Line] = deque()

    def __iter__(self) -> Iterator[Line]:
        return self

    def __next__(self) -> Line:
        return self._waiting.popleft() if self._waiting else next(self._lines)

    def put_back(self, line: Line) -> None:
        self._waiting.appendleft(line)

    def peek(self, count: int) -> list[Line]:
        self._waiting.extend(islice(self._lines, max(0, count - len(self._waiting))))
        return [self.readable(line) for line in islice(self._waiting, count)]

    def readable(self, line: Line) -> Line:
        return line._replace(cells={at: repair(cell, self._fonts).strip() or cell for at, cell in line.cells.items()})


def _body(ahead: _Ahead, header: list[Line]) -> Body:
    headings = [line.cells for line in header]
    previous, role = header[-1].number if header else None, None
    for line in ahead:
        after_gap = previous is not None and (line.number > previous + 1 or role is not None)
        first = next(iter(line.cells.values()))
        if line.cells in headings:
            role = "header_row"
        elif first[0].isdigit() and not after_gap:  # a quick way out for most rows, which start with a serial number
            role = None
        else:
            is_short = len(first) <= _LONGEST_FORMULA
            readable = ahead.readable(line) if is_short else line
            role = _closing_role(readable, role, after_gap) if is_short else None
            if role is None and previous is not None and _may_open_a_table(readable, after_gap):
                ahead.put_back(line)
                if next_header(ahead.peek(ROWS_COMPARED), after_gap):
                    return
                next(ahead)
        previous = line.number
        yield line, role


def _may_open_a_table(line: Line, after_gap: bool) -> bool:
    cells = list(line.cells.values())
    if after_gap:
        return len(cells) == 1 or not any(cell.isdigit() for cell in cells)
    return len(cells) > 1 and is_heading(cells[0]) and any(map(is_heading, cells[1:]))


def _closing_role(line: Line, before: str | None, after_gap: bool) -> str | None:
    """Whether this is a total, or a line of the signatures."""
    first, *others = line.cells.values()
    is_sum = _TOTAL.fullmatch(first) or (before == "total_row" and _AVERAGE.match(first))
    if is_sum and all(len(cell) <= _LONGEST_FORMULA and _FIGURE.search(cell) for cell in others):
        return "total_row"
    if before != "signature_row" and not _is_signing(first.partition("\n")[0]):
        return None
    parts = [part for cell in line.cells.values() for part in map(str.strip, cell.split("\n")) if part]
    if before == "signature_row" or after_gap:
        is_signature = all(_is_signing(part) or _is_name(part) or _RECIPIENT.fullmatch(part) for part in parts)
    else:  # straight under the last row, a lone "Giám đốc" may be one more answer
        is_signature = all(map(_is_signing, parts)) and (len(parts) > 1 or first.isupper() or len(first.split()) > 2)
    return "signature_row" if is_signature else None


def _is_signing(text: str) -> bool:
    """A post may be followed by its office's name: "Trưởng phòng Nội vụ", but not "Giám đốc nói dối"."""
    if not (found := _SIGNING.match(text)):
        return False
    rest = text[found.end() :].split()
    return not rest or (rest[0][0].isupper() and len(rest) <= _LONGEST_NAME)


def _is_name(text: str) -> bool:
    return 2 <= len(text.split()) <= _LONGEST_NAME and (text.istitle() or text.isupper())
