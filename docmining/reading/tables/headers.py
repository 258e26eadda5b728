"""Finding a table's header among its first rows, by how a row differs from those below it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile
from statistics import median

from docmining.reading.sheets.sparse_grid import Line, letter
from docmining.reading.tables.columns import is_heading, is_question, opens_with_heading, plain, position_of

TITLE_ROWS = 20  # a letterhead and a title take no more
TIER_MARK = " – "
ROWS_COMPARED = 30
BRIEF = 4  # words; a longer cell reads like a sentence
_LONGEST_TIER = 8  # words in a heading of a header of several rows
_MOSTLY = 2 / 3
# A cell's vote on whether its row is a header. Negative votes say that it is like the cells below it.
_NAMES_A_COLUMN, _CLEAR, _SLIGHT = 3, 2, 1

_FIGURES = re.compile(r"[\W\d_]+|[IVX]+\.?|\d{1,4}[/.-]\d\d?[/.-]\d.{0,25}")  # or a date with its time
_CODE = re.compile(r"\S*(\d|@|://)\S*( \S+)?|\S+ \S*\d\S*")
_YEAR = re.compile(r"(19|20)\d\d")
_CAPTION = re.compile(
    r"cong hoa xa hoi|doc lap.*tu do|so ?:|(.{1,30}, )?ngay .{0,8}thang .{0,8}nam|\W*(ban hanh )?kem theo|don vi tinh"
    r"|dvt\b|(mau|bieu|bang) (so )?\d|phu luc|danh (sach|muc) |(bang )?(tong hop|thong ke) |(ket qua|phieu) khao sat"
)


@dataclass(frozen=True)
class Header:
    above: int = 0  # how many lines of title stand over it
    lines: Sequence[Line] = ()  # none for a table that has no header
    is_doubtful: bool = False  # it could as well be the first row

    @property
    def names(self) -> dict[int, str]:
        """Each column's headings from the top down. One that stands over several columns counts for each."""
        tiers = [line.cells for line in self.lines if not _numbers_the_columns(line)]
        names = {}
        before: list[str] = []
        for at in sorted({at for tier in tiers for at in tier}):
            own = [" ".join(tier.get(at, "").split()) for tier in tiers]
            depth = next(depth for depth, heading in enumerate(own) if heading)
            if any(before[depth : depth + 1]):
                own[:depth] = before[:depth]
            names[at], before = TIER_MARK.join(dict.fromkeys(filter(None, own))), own
        return names


def first_header(lines: Sequence[Line], column: str | None) -> Header:
    """The header of the table that these lines begin with. A row that names `column` is one, whatever it looks like."""
    found = _likeliest(lines)
    if column is None or position_of(column, found.names) is not None:
        return found
    end = found.above + len(found.lines) if found.lines and not found.is_doubtful else TITLE_ROWS
    named = (at for at, line in enumerate(lines[:end]) if position_of(column, line.cells) is not None)
    return found if (at := next(named, None)) is None else _with_tiers(lines, at)


def next_header(lines: Sequence[Line], after_gap: bool) -> Header | None:
    """The header of a further table, if these lines begin with one or with its title."""
    for at, line in enumerate(lines[: 4 if after_gap else 1]):
        if all(_could_head(cell) for cell in line.cells.values()) and (below := _below(lines, at)):
            votes = _votes(line, below)
            is_clear = sum(votes) >= _NAMES_A_COLUMN if after_gap else votes.count(_NAMES_A_COLUMN) > 1
            # A line of its own within a wide table heads a section, not a table.
            usual = _usual_columns(below)
            is_wide = len(line.cells) > 1 or (len(usual) == 1 and at == 0)
            if is_clear and min(votes) >= 0 and is_wide and _covers(line, usual):
                return _with_tiers(lines, at)
        if len(line.cells) > 1:
            break
    return None


def _likeliest(lines: Sequence[Line]) -> Header:
    usual = _usual_columns(lines)
    best: tuple[int, int, bool] | None = None  # its score, its index, and whether it is doubtful
    rows_seen = 0
    for at, line in enumerate(lines[:TITLE_ROWS]):
        votes = _votes(line, _below(lines, at))
        is_wide, is_lone = _covers(line, usual), len(votes) == 1 < len(usual)  # as a title is
        is_named = _NAMES_A_COLUMN in votes and (not is_lone or all(map(_is_brief, line.cells.values())))
        if not is_named and (_is_caption(line) or not is_wide):
            continue
        is_clear = sum(votes) >= _CLEAR and max(votes) >= _CLEAR and (is_named or not is_lone)
        is_possible = len(line.cells) > 1 and min(votes) >= 0 and all(map(_is_brief, line.cells.values()))
        # Rows above a header are skipped as its title, so a header below the first row must name a known column.
        may_start = rows_seen == 0 or (is_named and (len(usual) > 1 or line.number > lines[at - 1].number + 1))
        if may_start and (is_clear or is_possible) and (best is None or sum(votes) > best[0]):
            best = sum(votes), at, not is_clear
        elif is_wide and not is_lone:
            rows_seen += 1
            if rows_seen > 1 or min(votes) <= -_CLEAR or (best and best[0] >= _NAMES_A_COLUMN):
                break
    if best is None:
        titles = len(list(takewhile(_is_caption, lines[:TITLE_ROWS])))
        is_set_apart = 0 < titles < len(lines) and lines[titles].number > lines[titles - 1].number + 1
        return Header(titles if is_set_apart else 0)
    return Header(best[1], [lines[best[1]]], is_doubtful=True) if best[2] else _with_tiers(lines, best[1])


def _with_tiers(lines: Sequence[Line], at: int) -> Header:
    start, end = at, at + 1
    while start and _are_tiers(lines[start - 1], lines[start]) and not _is_title(lines[start - 1], lines[at]):
        start -= 1
    while end < len(lines) and _are_tiers(lines[end - 1], lines[end]) and _divides(lines, at, end):
        end += 1
    if end < len(lines) and _numbers_the_columns(lines[end]):
        end += 1
    return Header(start, lines[start:end])


def _are_tiers(upper: Line, lower: Line) -> bool:
    """The lower row of a header divides a heading that spans several columns."""
    spanned = any(at not in upper.cells and at > min(upper.cells) for at in lower.cells)
    repeated = any(left == right for left, right in pairwise(upper.cells.values()))
    reaches_down = any(at not in lower.cells for at in upper.cells) and min(lower.cells) < min(upper.cells)
    return lower.number == upper.number + 1 and (spanned or repeated or reaches_down)


def _is_title(line: Line, header: Line) -> bool:
    cells = line.cells.values()
    if any(map(is_heading, cells)) and len(cells) > 1:
        return False
    is_alone_at_left = len(cells) == 1 and min(line.cells) <= min(header.cells)
    return is_alone_at_left or _is_caption(line) or any(":" in cell or not _could_head(cell) for cell in cells)


def _divides(lines: Sequence[Line], top: int, at: int) -> bool:
    """Whether this line is a lower row of the header that starts at `top`, and not the table's first row."""
    line = lines[at]
    is_short = all(len(cell.split()) <= _LONGEST_TIER for cell in line.cells.values())
    if len(line.cells) < 2 or len(lines[top].cells) < 2 or not is_short:
        return False
    votes = _votes(line, _below(lines, at))
    first = min(lines[top].cells)  # its heading, such as STT, reaches down through the header
    is_open = line.cells.get(first, lines[top].cells[first]) == lines[top].cells[first]
    return min(votes) >= 0 and sum(votes) >= (_SLIGHT if is_open else 2 * _CLEAR)


def _numbers_the_columns(line: Line) -> bool:
    """Official forms put (1), (2), (3) or A, B, 1, 2 under their headings, with sums such as 5=3+4."""
    marks = [cell.strip("()").partition("=")[0].strip("() ") for cell in line.cells.values()]
    letters = [mark for mark in marks if mark.isalpha()]
    numbers = range(1, len(marks) - len(letters) + 1)
    return len(marks) > 1 and marks == [*map(letter, range(len(letters))), *map(str, numbers)]


def _below(lines: Sequence[Line], at: int) -> list[Line]:
    """The rows to compare a line with. They end at a gap, where another table may begin."""
    below = [line for line in lines[at + 1 : at + 1 + ROWS_COMPARED] if line.cells != lines[at].cells]
    gaps = (end for end in range(3, len(below)) if below[end].number > below[end - 1].number + 1)
    return below[: next(gaps, None)]


def _votes(line: Line, below: Sequence[Line]) -> list[int]:
    votes = [
        _vote(cell, [other.cells[at] for other in below if at in other.cells], alone=len(line.cells) == 1)
        for at, cell in line.cells.items()
    ]
    # pandas leaves its index unnamed, and calls unnamed columns 0, 1, 2.
    if 0 not in line.cells and below and all(other.cells.get(0, "").isdigit() for other in below):
        if list(line.cells.values()) == list(map(str, range(len(line.cells)))):
            return [_NAMES_A_COLUMN]
        votes.append(_CLEAR if all(map(_is_brief, line.cells.values())) else _SLIGHT)
    return votes


def _vote(cell: str, column: list[str], alone: bool) -> int:
    if is_heading(cell) and column.count(cell) < 2:
        return _NAMES_A_COLUMN
    if not column:
        return 0
    if cell in column:
        return -_CLEAR
    kind = _kind(cell)
    usual, count = Counter(map(_kind, column)).most_common(1)[0]
    if usual != "words" and count >= _MOSTLY * len(column):
        if _YEAR.fullmatch(cell) and not any(map(_YEAR.fullmatch, column)):
            return 0
        return _CLEAR if kind == "words" or (kind, usual) == ("code", "figures") else -_CLEAR
    if is_question(cell, to_the_reader=alone) and 2 * sum(other.endswith("?") for other in column) < len(column):
        return _CLEAR
    if median(len(other.split()) for other in column) > BRIEF:
        return -_SLIGHT if not _is_brief(cell) else 0 if alone else _SLIGHT
    if not alone and not _is_brief(cell) and all(map(_is_brief, column)) and opens_with_heading(cell):
        return _NAMES_A_COLUMN
    # A column that repeats a few values, none of which is this cell.
    return _SLIGHT if not alone and 2 * len(set(column)) <= len(column) else 0


def _kind(cell: str) -> str:
    if len(cell) > 200:
        return "code" if " " not in cell else "words"
    return "figures" if _FIGURES.fullmatch(cell) else "code" if _CODE.fullmatch(cell) else "words"


def _usual_columns(lines: Sequence[Line]) -> set[int]:
    filled = Counter(at for line in lines for at in line.cells)
    return {at for at, count in filled.items() if 2 * count >= max(filled.values())}


def _covers(line: Line, usual: set[int]) -> bool:
    return 2 * len(usual.intersection(line.cells)) >= len(usual)


def _is_caption(line: Line) -> bool:
    """True of a line of a letterhead or a title."""
    cells = line.cells.values()
    if len(cells) > 3 or not all(cell.isupper() or _CAPTION.match(plain(cell)) for cell in cells):
        return False
    return len(cells) == 1 or any(not cell.isupper() or not _is_brief(cell) for cell in cells)  # or it may be a header


def _could_head(cell: str) -> bool:
    return cell.endswith("?") or (len(cell.split()) <= _LONGEST_TIER and not _FIGURES.fullmatch(cell))


def _is_brief(cell: str) -> bool:
    return len(cell.split(maxsplit=BRIEF)) <= BRIEF
