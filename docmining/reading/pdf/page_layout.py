"""The layout of a printed page, typed or scanned: its order of reading and its opening lines.

Lengths are in capital heights.
"""

import math
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from docmining.language.normalise import fold
from docmining.values.records import Line

CAPITAL_HEIGHT = 0.68  # of a font's size
SAME_ROW = 0.7  # between two baselines
NEAR_ROW = 1.2  # between a line and what was stamped into it by hand
GUTTER = 1.8  # wider than the spaces of a line, and narrower than the gap between columns
LINE_PITCH = 3.2  # lines further apart than this are not of one block
LETTERHEAD_ROWS = 14  # the motto stands no lower, even under a signature stamp
DATE_ROWS = 6  # and the date no further below it, even beside a long name
HEAD_ROWS = LETTERHEAD_ROWS + DATE_ROWS
OPENING_ROWS = 40
SHEET_GUTTER = 0.05  # of a sheet's width: the inner margins of two pages side by side
OFF_CENTRE = 0.06  # of the page's width; the left margin is often the wider
CENTRED_INDENT = 0.17  # of the page's width; a line that starts further left fills the page

# Columns are told from a table's cells by lines of several words, which fill the width and run on.
MOST_COLUMNS = 4
COLUMN_LINES = 4
COLUMN_WORDS = 4
FULL_LINE = 0.7
RUN_ON_SHARE = 0.3

_MOTTO = re.compile(r"c.ng h.a,? x. h.i|dang cong san viet")
_MOTTO_CAPITALS = re.compile(r"NG\s+(?:H\S{2,3}\s+X\S{1,2}\s+H|C\S{1,2}NG\s+S\S{1,2}N\s+VI)")  # in any font
_FIGURE = re.compile(r"\d{1,6}")
_AFTER_BLANK = re.compile(r"[/\d…]|-[A-Z]|th.{1,2}ng|n.{1,2}m\b")  # in a number or a date, in any font
_DOTTED_BLANK = re.compile(r"[.…_]{2,}|…")
_UNDER_MOTTO = re.compile(r"doc l.p|hanh phuc|ngay|thang|nam ?\d")


class Piece(NamedTuple):
    """Some words side by side, and where they stand."""

    text: str
    left: float
    right: float
    baseline: float  # measured downwards
    height: float
    is_bold: bool | None = None  # these three are as in a Line
    confidence: float | None = None
    guess: str | None = None


Row = list[Piece]
Box = tuple[float, float, float, float]  # left, top, right and bottom


def rows_of(pieces: Iterable[Piece]) -> list[Row]:
    rows: list[Row] = []
    for piece in sorted(pieces, key=lambda piece: piece.baseline):
        if rows and is_level(rows[-1][0], piece):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return [sorted(row, key=lambda piece: piece.left) for row in rows]


def is_level(one: Piece, other: Piece) -> bool:
    return abs(one.baseline - other.baseline) < SAME_ROW * max(one.height, other.height)


def in_reading_order(rows: list[Row]) -> list[str]:
    """The lines of a page, with whatever stands side by side taken apart: a letterhead's halves, and columns."""
    above, letterhead, below = split_letterhead(rows)
    return [_text(row) for row in (*_unwoven(above), *letterhead, *_unwoven(below))]


def opening_lines(rows: list[Row], page: Box, number: int) -> Iterator[Line]:
    """The top rows of a page, each cut where it passes from one column to the next. Page numbers are left out."""
    above, letterhead, below = split_letterhead(rows[:OPENING_ROWS])
    cells = [*map(_joined, letterhead), *(cell for row in above + below for cell in _cells(row, keeps_blanks=True))]
    page_left, page_top, page_right, page_bottom = page
    for cell in (cell for row in rows_of(cells) for cell in row if not _FIGURE.fullmatch(cell.text)):
        left, right = ((x - page_left) / (page_right - page_left) for x in (cell.left, cell.right))
        top = (cell.baseline - cell.height - page_top) / (page_bottom - page_top)
        is_centred = abs((left + right) / 2 - 0.5) < OFF_CENTRE and left > CENTRED_INDENT
        size = round(cell.height / CAPITAL_HEIGHT, 1)
        yield Line(cell.text, number, left, right, top, size, cell.is_bold, is_centred, cell.confidence, cell.guess)


def pages_on_sheet(pieces: list[Piece], sheet: Box) -> list[tuple[list[Piece], Box]]:
    """A wide sheet with a blank strip down its middle holds two pages."""
    left, top, right, bottom = sheet
    width, middle = right - left, (left + right) / 2
    first = [piece for piece in pieces if piece.left + piece.right < 2 * middle]
    second = [piece for piece in pieces if piece.left + piece.right >= 2 * middle]
    end, start = max((one.right for one in first), default=left), min((one.left for one in second), default=right)
    if width > bottom - top and end < middle < start and start - end > SHEET_GUTTER * width:
        return [(first, (left, top, middle, bottom)), (second, (middle, top, right, bottom))]
    return [(pieces, sheet)]


def filled_in(rows: list[Row], entries: list[Piece]) -> list[Row]:
    """Put entries where they are shown, and so too figures that were drawn into a line's blanks after the line."""
    lines = [row for row in rows if not all(_FIGURE.fullmatch(word.text) for word in row)]
    filled = [list(row) for row in lines]
    kept = iter(filled)
    rows = [next(kept) if row in lines else [word for word in row if not _fill(word, filled, 0)] for row in rows]
    rows = list(filter(None, rows))
    for row in rows_of([entry for entry in entries if not _fill(entry, filled, math.inf)]):
        above = [at for at, other in enumerate(rows) if other[0].baseline < row[0].baseline]
        rows.insert(max(above, key=lambda at: rows[at][0].baseline, default=-1) + 1, row)
    return rows


def _fill(entry: Piece, rows: list[Row], reach: float) -> bool:
    """Add an entry to the row that it stands in, or within `reach` of. Return whether there is one."""
    middle = (entry.left + entry.right) / 2

    def distances(row: Row) -> tuple[float, float]:
        return max(row[0].left - middle, entry.left - row[-1].right, 0), abs(row[0].baseline - entry.baseline)

    near = [row for row in rows if distances(row)[1] < NEAR_ROW * row[0].height and distances(row)[0] <= reach]
    if not near:
        return False
    row = min(near, key=lambda row: math.hypot(*distances(row)))
    for at, word in enumerate(row):
        if word.left < middle < word.right and (blanks := list(_DOTTED_BLANK.finditer(word.text))):
            blank = min(blanks, key=lambda blank: abs(_x_of(word, sum(blank.span()) // 2) - middle))
            text = f"{word.text[: blank.start()]} {entry.text} {word.text[blank.end() :]}"
            row[at] = word._replace(text=text.strip())
            return True
    place = sum(word.left + word.right < 2 * middle for word in row)
    row.insert(place, entry._replace(baseline=row[0].baseline, height=row[0].height))
    return True


def has_motto(text: str) -> bool:
    """Whether the national motto or the Party's name stands in it, in capitals as in a letterhead."""
    return bool(_MOTTO_CAPITALS.search(text))


def split_letterhead(rows: list[Row]) -> tuple[list[Row], list[Row], list[Row]]:
    """The rows above a letterhead, its left half followed by its right half, and the rows below it."""
    mottoes = ((at, motto) for at, row in enumerate(rows[:LETTERHEAD_ROWS]) if (motto := _from_motto(row)))
    start, motto = next(mottoes, (0, None))
    if motto is None:
        return _split_at_date(rows)
    halves = [_halves(row, motto) for row in rows[: 3 * LETTERHEAD_ROWS]]
    end = start + 1
    for at in range(start + 1, min(start + DATE_ROWS + 1, len(rows))):
        if right := fold(_text(halves[at][1])).strip("-_—– "):
            if not _UNDER_MOTTO.search(right) or len(right) > 2 * len(motto.text) or right.startswith("ve "):
                break
            end = at + 1
    while end < len(halves) and _continues_left_half(rows[end - 1], rows[end], motto):
        end += 1
    if start and not halves[start - 1][1] and _continues_left_half(rows[start], rows[start - 1], motto):
        start -= 1
    lefts, rights = zip(*halves[start:end], strict=True)
    return rows[:start], list(filter(None, (*lefts, *rights))), rows[end:]


def _split_at_date(rows: list[Row]) -> tuple[list[Row], list[Row], list[Row]]:
    """Where the motto is cut off or illegible, the number and the date still stand side by side."""
    for at, row in enumerate(rows[:LETTERHEAD_ROWS]):
        cells = _cells(row)
        if len(cells) == 2 and fold(cells[0].text).startswith("so") and ", ngay" in fold(cells[1].text):
            return [], [*rows[:at], cells[:1], cells[1:]], rows[at + 1 :]
    return [], [], rows


def has_gutter(row: Row) -> bool:
    return bool(_gaps(row))


def _text(row: Row) -> str:
    return " ".join(piece.text for piece in row)


def _from_motto(row: Row) -> Piece | None:
    """The national motto or the Party's name, if the row ends in one."""
    text = _text(row)
    found = _MOTTO.search(fold(text))
    if not found or not text[found.start() : found.end()].isupper():
        return None
    at = found.start()
    for number, piece in enumerate(row):
        if at < len(piece.text):
            return _joined(row[number:])._replace(text=text[found.start() :], left=_x_of(piece, at))
        at -= len(piece.text) + 1
    return None


def _x_of(piece: Piece, letter: int) -> float:
    return piece.left + (piece.right - piece.left) * letter / len(piece.text)


def _halves(row: Row, motto: Piece) -> tuple[Row, Row]:
    """Cut a row where the right half of a letterhead begins. A long name or date may reach past the motto's edge."""
    if _from_motto(row) == motto:
        name = _text(row).removesuffix(motto.text).strip()
        before = _joined([piece for piece in row if piece.left < motto.left] or row)
        return [before._replace(text=name, right=min(before.right, motto.left))] if name else [], [motto]
    left: Row = []
    right: Row = []
    for cell in _cells(row):
        (left if cell.left + cell.right < 2 * motto.left else right).append(cell)
    return left, right


def _continues_left_half(known: Row, row: Row, motto: Piece) -> bool:
    is_near = abs(row[0].baseline - known[0].baseline) < LINE_PITCH * motto.height
    return is_near and row[-1].right < motto.left + GUTTER * motto.height and not fold(row[0].text).startswith("kinh")


def _cells(row: Row, keeps_blanks: bool = False) -> Row:
    cells: list[Row] = []
    right = -math.inf
    for piece in row:
        is_near = piece.left - right < GUTTER * piece.height
        if is_near or (keeps_blanks and cells and _AFTER_BLANK.match(piece.text)):
            cells[-1].append(piece)
        else:
            cells.append([piece])
        right = max(right, piece.right)
    return list(map(_joined, cells))


def _joined(row: Row) -> Piece:
    first = row[0]
    if len(row) == 1:
        return first
    texts, _, rights, _, _, bolds, confidences, guesses = zip(*row, strict=True)
    return first._replace(
        text=" ".join(texts),
        right=max(rights),
        is_bold=None if first.is_bold is None else False not in bolds,
        confidence=None if None in confidences else min(confidences),
        guess=" ".join(piece.guess or piece.text for piece in row) if any(guesses) else None,
    )


def _gaps(pieces: Row) -> list[tuple[float, float]]:
    cells = _cells(sorted(pieces, key=lambda piece: piece.left))
    return [(one.right, other.left) for one, other in pairwise(cells)]


def _unwoven(rows: list[Row]) -> Iterator[Row]:
    start = 0
    while start < len(rows):
        # Two rows, since the lines of two columns need not be level.
        gaps = _gaps(rows[start]) or _gaps([piece for row in rows[start : start + 2] for piece in row])
        for gap in gaps if len(gaps) < MOST_COLUMNS else ():
            count, middle = _gutter(rows[start:], *gap)
            left = [part for row in rows[start : start + count] if (part := [p for p in row if p.left < middle])]
            right = [part for row in rows[start : start + count] if (part := [p for p in row if p.left > middle])]
            if (
                left
                and right
                and (fold(_text(left[0])).startswith("noi nhan") or (_is_prose(left) and _is_prose(right)))
            ):
                yield from left
                yield from _unwoven(right)
                start += count
                break
        else:
            yield rows[start]
            start += 1


def _gutter(rows: list[Row], left: float, right: float) -> tuple[int, float]:
    """Through how many rows a gap stays open, and where its middle is."""
    for count, row in enumerate(rows):
        edges = [left, *(x for piece in row for x in (piece.left, piece.right)), right]
        free = [(max(start, left), min(end, right)) for start, end in zip(edges[::2], edges[1::2], strict=True)]
        start, end = max(free, key=lambda span: span[1] - span[0])
        if end - start < GUTTER * row[0].height:
            return count, (left + right) / 2
        left, right = start, end
    return len(rows), (left + right) / 2


def _is_prose(rows: list[Row]) -> bool:
    widths = [row[-1].right - row[0].left for row in rows]
    return (
        len(rows) >= COLUMN_LINES
        and median(len(_text(row).split()) for row in rows) >= COLUMN_WORDS
        and median(widths) >= FULL_LINE * max(widths)
        and sum(row[0].text[0].islower() for row in rows) >= RUN_ON_SHARE * len(rows)
    )
