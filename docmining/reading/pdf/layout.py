"""The order in which to read a printed page, typed or scanned. Lengths are in capital heights."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from docmining.language.normalise import fold

CAPITAL_HEIGHT = 0.68  # of a font's size
SAME_ROW = 0.7  # between two baselines
GUTTER = 1.8  # wider than the spaces of a line, and narrower than the gap between columns
LINE_PITCH = 3.2  # lines further apart than this are not of one block
LETTERHEAD_ROWS = 14  # the motto stands no lower, even under a signature stamp
DATE_ROWS = 6  # and the date no further below it, even beside a long name

# Columns are told from a table's cells by lines of several words, which fill the width and run on.
COLUMN_LINES = 4
COLUMN_WORDS = 4
FULL_LINE = 0.7
RUN_ON_SHARE = 0.3

_MOTTO = re.compile(r"c.ng h.a,? x. h.i|dang cong san viet")
_UNDER_MOTTO = re.compile(r"doc l.p|hanh phuc|ngay|thang|nam ?\d")


class Piece(NamedTuple):
    """Some words side by side, and where they stand."""

    text: str
    left: float
    right: float
    baseline: float  # measured downwards
    height: float


Row = list[Piece]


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


def may_have_letterhead(lines: list[str]) -> bool:
    return bool(_MOTTO.search(fold(" ".join(lines[:LETTERHEAD_ROWS]))))


def split_letterhead(rows: list[Row]) -> tuple[list[Row], list[Row], list[Row]]:
    """The rows above a letterhead, its left half followed by its right half, and the rows below it."""
    mottoes = ((at, motto) for at, row in enumerate(rows[:LETTERHEAD_ROWS]) if (motto := _from_motto(row)))
    start, motto = next(mottoes, (0, None))
    if motto is None:
        return _split_at_date(rows)
    halves = [_halves(row, motto) for row in rows[: 3 * LETTERHEAD_ROWS]]
    end = start + 1
    for at in range(start + 1, min(start + DATE_ROWS + 1, len(rows))):
        if right := fold(_text(halves[at][1])):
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
    for piece in row:
        if at < len(piece.text):
            return piece._replace(text=text[found.start() :], left=_x_of(piece, at), right=row[-1].right)
        at -= len(piece.text) + 1
    return None


def _x_of(piece: Piece, letter: int) -> float:
    return piece.left + (piece.right - piece.left) * letter / len(piece.text)


def _halves(row: Row, motto: Piece) -> tuple[Row, Row]:
    """Cut a row where the right half of a letterhead begins. A long name or date may reach past the motto's edge."""
    if _from_motto(row) == motto:
        name = _text(row).removesuffix(motto.text).strip()
        return [row[0]._replace(text=name, right=motto.left)] if name else [], [motto]
    left: Row = []
    right: Row = []
    for cell in _cells(row):
        (left if cell.left + cell.right < 2 * motto.left else right).append(cell)
    return left, right


def _continues_left_half(known: Row, row: Row, motto: Piece) -> bool:
    is_near = abs(row[0].baseline - known[0].baseline) < LINE_PITCH * motto.height
    return is_near and row[-1].right < motto.left + GUTTER * motto.height and not fold(row[0].text).startswith("kinh")


def _cells(row: Row) -> Row:
    cells = row[:1]
    for piece in row[1:]:
        if piece.left - cells[-1].right < GUTTER * piece.height:
            cells[-1] = cells[-1]._replace(
                text=f"{cells[-1].text} {piece.text}", right=max(cells[-1].right, piece.right)
            )
        else:
            cells.append(piece)
    return cells


def _gaps(pieces: Row) -> list[tuple[float, float]]:
    cells = _cells(sorted(pieces, key=lambda piece: piece.left))
    return [(one.right, other.left) for one, other in pairwise(cells)]


def _unwoven(rows: list[Row]) -> Iterator[Row]:
    start = 0
    while start < len(rows):
        # Two rows, since the lines of two columns need not be level.
        for gap in _gaps(rows[start]) or _gaps([piece for row in rows[start : start + 2] for piece in row]):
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
