"""What is typed on one page of a PDF: its lines in reading order, and those that stand out."""

import ctypes
import math
import re
from collections import Counter
from itertools import accumulate, groupby

import pypdfium2
from pypdfium2 import raw

from docmining.reading.pdf.layout import (
    CAPITAL_HEIGHT,
    Piece,
    Row,
    has_gutter,
    in_reading_order,
    is_level,
    may_have_letterhead,
    rows_of,
)

SAMPLE_LINES = 3
TWO_COLUMN_LINE = 40  # characters; a shorter line does not cross two columns of prose
LARGER = 1.12  # times the size of the body's type: 14 points against 12, but not against 13
BODY_SHARE = 0.2  # of the opening's text; a style that has less is a footnote's or a heading's
BOLD_WEIGHT = 600
PROMINENT_LINES = 5
OPENING_LINES = 40
LONGEST_TITLE = 300  # characters

_WORD = re.compile(r"\S+")


class TypedPage:
    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self._page = page
        self._letters = page.get_textpage()
        lines = self._letters.get_text_range().split("\r\n")
        starts = accumulate((len(line.encode("utf-16-le", "replace")) // 2 + 2 for line in lines), initial=0)
        self._lines = [(start, line) for start, line in zip(starts, lines, strict=False) if line.strip()]

    def text(self, entries: list[Piece]) -> str:
        lines = [line for _, line in self._lines]
        needs_places = entries or may_have_letterhead(lines) or self._may_have_columns()
        if not needs_places or self._page.get_rotation():
            return "\n".join(lines + [entry.text for entry in entries])
        rows = [self._words(start, line) for start, line in self._lines]
        for row in rows_of(entries):
            _insert(row, rows)
        return "\n".join(in_reading_order(rows))

    def prominent(self) -> tuple[str, ...]:
        """The opening passages that are set larger than the body, or bold where it is not; the strongest first."""
        styled = [(self._style(start, line), line.strip()) for start, line in self._lines[:OPENING_LINES]]
        lengths: Counter[tuple[float, bool]] = Counter()
        for style, line in styled:
            lengths[style] += len(line)
        if not lengths:
            return ()
        # On a cover the title may be the longest text, but it is not the smallest.
        least = min(BODY_SHARE * lengths.total(), max(lengths.values()))
        body_size, is_body_bold = min(style for style, length in lengths.items() if length >= least)
        passages = [
            ((size, is_bold), " ".join(line for _, line in lines))
            for (size, is_bold), lines in groupby(styled, lambda pair: pair[0])
            if size >= LARGER * body_size or (size >= body_size and is_bold and not is_body_bold)
        ]
        passages.sort(key=lambda passage: passage[0], reverse=True)
        return tuple(text for _, text in passages if len(text) <= LONGEST_TITLE and text[0].isalnum())[:PROMINENT_LINES]

    def _may_have_columns(self) -> bool:
        """A glance at a few lines, since finding the place of every word would double the time of reading."""
        long = [(start, line) for start, line in self._lines if line[0].islower() and len(line) >= TWO_COLUMN_LINE]
        step = len(long) // SAMPLE_LINES + 1
        return any(has_gutter(self._runs(start, line)) for start, line in long[step // 2 :: step])

    def _runs(self, start: int, line: str) -> Row:
        """Where a line's runs of one font stand, without their text."""
        first = self._index(start)
        boxes = map(self._letters.get_rect, range(self._letters.count_rects(first, len(line))))
        height = CAPITAL_HEIGHT * self._size(first)
        return [Piece("", left, right, -bottom, height) for left, bottom, right, _ in boxes]

    def _words(self, start: int, line: str) -> Row:
        first = self._index(start + len(line) - len(line.lstrip()))
        height = CAPITAL_HEIGHT * self._size(first)
        x, y, box = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF()
        words = []
        for word in _WORD.finditer(line):
            raw.FPDFText_GetCharOrigin(self._letters.raw, self._index(start + word.start()), x, y)
            raw.FPDFText_GetLooseCharBox(self._letters.raw, self._index(start + word.end() - 1), box)
            words.append(Piece(word[0], x.value, max(box.right, x.value), -y.value, height))
        return words

    def _style(self, start: int, line: str) -> tuple[float, bool]:
        """The size, and whether it is bold, that both ends of a line have."""
        ends = [self._index(start + at) for at in (len(line) - len(line.lstrip()), len(line.rstrip()) - 1)]
        return round(min(map(self._size, ends))), all(map(self._is_bold, ends))

    def _index(self, place_in_text: int) -> int:
        return max(raw.FPDFText_GetCharIndexFromTextIndex(self._letters.raw, place_in_text), 0)

    def _size(self, index: int) -> float:
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._letters.raw, index, matrix)
        return abs(raw.FPDFText_GetFontSize(self._letters.raw, index)) * math.hypot(matrix.c, matrix.d)

    def _is_bold(self, index: int) -> bool:
        name = ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self._letters.raw, index, name, len(name), None)
        return b"bold" in name.value.lower() or raw.FPDFText_GetFontWeight(self._letters.raw, index) >= BOLD_WEIGHT


def _insert(entries: Row, rows: list[Row]) -> None:
    """Put entries beside their label, or else under the nearest line above them."""
    for row in rows:
        if is_level(row[0], entries[0]):
            row[:] = sorted(row + entries, key=lambda piece: piece.left)
            return
    above = [at for at, row in enumerate(rows) if row[0].baseline < entries[0].baseline]
    rows.insert(max(above, key=lambda at: rows[at][0].baseline, default=-1) + 1, entries)
