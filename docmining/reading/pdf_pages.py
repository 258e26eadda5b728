"""What is typed on one page of a PDF: its lines in reading order, with the values of its form fields."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import accumulate, groupby

import pypdfium2
from pypdfium2 import raw

from docmining.reading.pdf_layout import Piece, Row, has_gutter, in_reading_order, is_level, rows_of

CAPITAL_HEIGHT = 0.68  # of the font's size
SAMPLE_LINES = 8  # looked at for a gutter, since finding every word's place would double the time of reading
GUTTER_LINES = 2
FIELD_LINE_POINTS = 16  # the first line of a taller field
FIGURE_POINTS = (90, 30)  # the width and height of a digital signature that fills in a paper's number or day
LARGER = 1.12  # times the size of the body's type: 14 points against 12, but not against 13
BOLD_WEIGHT = 600
PROMINENT_LINES = 5
OPENING_LINES = 40
LONGEST_TITLE = 300  # characters

_WORD = re.compile(r"\S+")
_TYPED_FIELDS = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_TICKED_FIELDS = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)


class TypedPage:
    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self._page = page
        self._letters = page.get_textpage()
        lines = self._letters.get_text_range().split("\r\n")
        starts = accumulate((len(line.encode("utf-16-le", "replace")) // 2 + 2 for line in lines), initial=0)
        self._lines = [(start, line) for start, line in zip(starts, lines, strict=False) if line.strip()]

    def text(self, is_first: bool) -> str:
        entries = list(_entries(self._page))
        if self._page.get_rotation() or not (is_first or entries or self._may_have_columns()):
            return "\n".join([line for _, line in self._lines] + [entry.text for entry in entries])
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
        # On a cover the title may be the longest text, but it is never the smallest.
        body_size, is_body_bold = min(
            style
            for style, length in lengths.items()
            if length >= lengths.total() / 5 or length == max(lengths.values())
        )
        passages = [
            ((size, is_bold), " ".join(line for _, line in lines))
            for (size, is_bold), lines in groupby(styled, lambda pair: pair[0])
            if size >= LARGER * body_size or (size >= body_size and is_bold and not is_body_bold)
        ]
        passages.sort(key=lambda passage: passage[0], reverse=True)
        return tuple(text for _, text in passages if len(text) <= LONGEST_TITLE)[:PROMINENT_LINES]

    def _may_have_columns(self) -> bool:
        sample = self._lines[:: len(self._lines) // SAMPLE_LINES + 1]
        return sum(has_gutter(self._runs(start, line)) for start, line in sample) >= GUTTER_LINES

    def _runs(self, start: int, line: str) -> Row:
        """Where a line's runs of one font stand, without their text."""
        boxes = [self._letters.get_rect(n) for n in range(self._letters.count_rects(self._index(start), len(line)))]
        height = CAPITAL_HEIGHT * max((top - bottom for _, bottom, _, top in boxes), default=0)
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


def annotations(page: pypdfium2.PdfPage) -> Iterator[tuple[raw.FPDF_ANNOTATION, raw.FS_RECTF]]:
    """Each field, note and stamp that is shown on the page, with its box."""
    for number in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation, box = raw.FPDFPage_GetAnnot(page, number), raw.FS_RECTF()
        if (
            raw.FPDFAnnot_GetRect(annotation, box)
            and not raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN
        ):
            yield annotation, box
        raw.FPDFPage_CloseAnnot(annotation)


def is_figure_sized(box: raw.FS_RECTF) -> bool:
    return abs(box.right - box.left) <= FIGURE_POINTS[0] and abs(box.top - box.bottom) <= FIGURE_POINTS[1]


def _entries(page: pypdfium2.PdfPage) -> Iterator[Piece]:
    """What was typed into the page's fields, or onto the page with a PDF viewer."""
    form = page.pdf.formenv
    for annotation, box in annotations(page):
        kind = raw.FPDFAnnot_GetFormFieldType(form, annotation) if form else None
        if kind in _TYPED_FIELDS:
            text = _string(raw.FPDFAnnot_GetFormFieldValue, form, annotation)
        elif kind in _TICKED_FIELDS:
            text = "☒" if raw.FPDFAnnot_IsChecked(form, annotation) else ""
        elif raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_FREETEXT:
            text = _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
        else:
            continue
        if text := "\n".join(text.strip().splitlines()):
            top = max(box.top, box.bottom)
            height = min(abs(box.top - box.bottom), FIELD_LINE_POINTS)
            yield Piece(text, box.left, box.right, 0.75 * height - top, CAPITAL_HEIGHT * height)


def _string(getter: Callable[..., int], *arguments: object) -> str:
    buffer = (raw.FPDF_WCHAR * (getter(*arguments, None, 0) // 2))()
    getter(*arguments, buffer, ctypes.sizeof(buffer))
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")


def _insert(entries: Row, rows: list[Row]) -> None:
    """Put entries beside their label, or else under the nearest line above them."""
    for row in rows:
        if is_level(row[0], entries[0]):
            row[:] = sorted(row + entries, key=lambda piece: piece.left)
            return
    above = [at for at, row in enumerate(rows) if row[0].baseline < entries[0].baseline]
    rows.insert(max(above, key=lambda at: rows[at][0].baseline, default=-1) + 1, entries)
