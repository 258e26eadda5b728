"""Make sense of a table as people type it: where its header is, and which columns hold the text and the category."""

from collections import Counter
from dataclasses import dataclass
from itertools import zip_longest
from statistics import median

from docmining.errors import UsageError
from docmining.language.legacy import Fonts, repair
from docmining.language.normalise import fold
from docmining.reading.items import Names

TITLE_ROWS = 20
_LABEL_NAMES = (
    *("label", "category", "class", "topic"),
    *("nhan", "chu de", "chuyen muc", "the loai", "danh muc", "loai", "phan loai", "linh vuc"),
)
_SERIAL_NAMES = ("stt", "tt", "so tt", "so thu tu")


@dataclass(frozen=True)
class Wanted:
    text_column: str | None = None
    labelled: bool = False
    label_column: str | None = None
    preferred_column: str | None = None  # read if the table has it
    alone: bool = True  # otherwise a table that lacks a named column is skipped, and the rest go on


def find_header(rows: list[list[str]], wanted: Wanted, fonts: Fonts) -> tuple[list[str], slice]:
    """The names of the columns, and the rows that the header takes up. Unnamed columns get Excel's letters."""
    top = [[" ".join(repair(cell, fonts).split()) for cell in row] for row in rows[:TITLE_ROWS]]
    column = wanted.text_column or wanted.label_column
    start = _first_row(rows, top)
    header = _two_tiers(*top[start : start + 3]) if start + 3 <= len(top) else None
    if header and _is_header(header, rows[start + 2 :]) and (column is None or _position(header, column) is not None):
        end = start + 2
    else:
        header, start = _one_tier(rows, top, start, column)
        end = start if header is None else start + 1
    if header and end < len(top) and _numbers_the_columns(top[end]):
        end += 1
    names = Names()
    width = max(map(len, rows[start:]))
    headings = dict(enumerate(header or ()))
    columns = [names.unique(headings.get(at) or letter(at)) for at in range(width)]
    return columns, slice(start, end)


def choose_columns(name: str, columns: list[str], rows: list[list[str]], wanted: Wanted) -> tuple[int, int | None]:
    """The positions of the text and of the category."""
    text, label = (_required(name, columns, column) for column in (wanted.text_column, wanted.label_column))
    if text is None:
        amounts = [_amount_of_text([row[at] for row in rows if at < len(row)]) for at in range(len(columns))]
        text = max(range(len(columns)), key=lambda at: (at != label, amounts[at]))
    if wanted.labelled and label is None:
        others = [
            at for at in range(len(columns)) if at != text and any(row[at : at + 1] not in ([], [""]) for row in rows)
        ]
        named = [at for at, column in enumerate(columns) if at != text and _plain(column) in _LABEL_NAMES]
        likely = [at for at in named if at in others] or named or others
        if len(likely) != 1:
            raise UsageError("which_label_column", name=name, columns=", ".join(columns))
        label = likely[0]
    return text, label


def letter(position: int) -> str:
    return (letter(position // 26 - 1) if position >= 26 else "") + chr(ord("A") + position % 26)


def _first_row(rows: list[list[str]], top: list[list[str]]) -> int:
    """Where the table starts, below any title or letterhead."""
    filled = [sum(1 for cell in row if cell.strip()) for row in rows]
    for index, row in enumerate(top):
        opening = _plain(next(filter(None, row), ""))
        if opening.isdigit():  # a numbered row, so the table has begun
            break
        if filled[index] > 1 and opening in _SERIAL_NAMES:
            return index
    usual = Counter(filter(None, filled)).most_common(1)[0][0]
    widest = max(filled[:TITLE_ROWS])
    # A title fills a cell or two, and a header at least as many as most rows do.
    enough = min(widest, max(usual if usual < 4 else usual * 3 // 4, 2))
    start = next(index for index, count in enumerate(filled) if count >= max(enough, 1))
    if widest == 1 and filled[start + 1 : start + 2] == [0]:  # one column: only a gap sets a title apart
        below = next((index for index in range(start + 1, len(top)) if filled[index]), start)
        return below if _is_header(top[below], rows[below + 1 :]) else start
    return start


def _one_tier(
    rows: list[list[str]], top: list[list[str]], start: int, column: str | None
) -> tuple[list[str] | None, int]:
    """A header of one row, if there is one, and where the table starts. A row that names `column` is the header."""
    if named := [index for index, row in enumerate(top) if _position(row, column) is not None]:
        start = next((index for index in named if index >= start), named[0])
    elif start >= len(top) or not _is_header(top[start], rows[start + 1 :]):
        return None, start
    header = top[start]
    if header and start and sum(map(bool, top[start - 1])) > 1:  # headings that reach down from the row above
        header = [own or above for own, above in zip_longest(header, top[start - 1], fillvalue="")]
    return header, start


def _two_tiers(upper: list[str], lower: list[str], below: list[str]) -> list[str] | None:
    """The names in a header whose second row divides a heading that spans several columns, if it is one."""
    cells = list(zip_longest(upper, lower, below, fillvalue=""))
    first = next((at for at, (heading, _, _) in enumerate(cells) if heading), None)
    if first is None or cells[first][1] not in ("", cells[first][0]) or not cells[first][2]:
        return None
    divides = any(part and not heading for heading, part, _ in cells[first:])
    is_brief = all(len(cell.split()) <= 6 for cell in lower if cell not in upper)
    return [part or heading for heading, part, _ in cells] if divides and is_brief else None


def _numbers_the_columns(row: list[str]) -> bool:
    """Official forms put (1), (2), (3) or A, B, 1, 2 under their headings."""
    marks = [cell.strip("()") for cell in row if cell]
    letters = [mark for mark in marks if mark.isalpha()]
    numbers = range(1, len(marks) - len(letters) + 1)
    return len(marks) > 1 and marks == [*map(letter, range(len(letters))), *map(str, numbers)]


def _required(name: str, columns: list[str], column: str | None) -> int | None:
    position = _position(columns, column)
    if column is not None and position is None:
        raise UsageError("no_such_column", name=name, column=column, columns=", ".join(columns))
    return position


def _position(cells: list[str], column: str | None) -> int | None:
    """Find a column by its exact name, or failing that in any letter case and without accents."""
    if column is None:
        return None
    for spelling in (str, lambda text: repair(text).strip().casefold(), _plain):
        spelt = [spelling(cell) for cell in cells]
        if spelling(column) in spelt:
            return spelt.index(spelling(column))
    return None


def _plain(text: str) -> str:
    return " ".join(fold(repair(text)).replace("_", " ").split())


def _amount_of_text(cells: list[str]) -> tuple[int, int]:
    """Words count before characters, so that a column of links loses to one of headlines."""
    lengths = [
        len(word) * ("://" not in word) for cell in cells for word in cell[:3000].split() if not word[0].isdigit()
    ]
    return len(lengths), sum(lengths)


def _is_header(row: list[str], below: list[list[str]]) -> bool:
    """A header differs from the rows below it. Where nothing tells, the first row is one, as in most tables."""
    votes = 0
    below = [other for other in below[:200] if other != row]
    for at, cell in enumerate(row):
        cells = [other[at].strip() for other in below if at < len(other) and other[at].strip()]
        if not cell or not cells:
            continue
        usual = median(len(other.split()) for other in cells)
        if all(other[0].isdigit() for other in cells):
            votes += -2 if cell[0].isdigit() else 2
        elif cell in cells or len(cell.split()) > max(4, usual / 2) or (usual > 4 and cell[-1] in ".!…"):
            votes -= 1
    return votes >= 0
