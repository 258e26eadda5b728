"""What is typed on one page of a PDF: its lines in reading order, its opening, and what annotations added to it.

Finding the place of every word would treble the time of reading, so it is done only for the lines that need it.
"""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import accumulate, groupby

import pypdfium2
from pypdfium2 import raw

from docmining.reading.pdf.page_layout import (
    CAPITAL_HEIGHT,
    HEAD_ROWS,
    OPENING_ROWS,
    Piece,
    Row,
    filled_in,
    has_gutter,
    has_motto,
    in_reading_order,
    opening_lines,
    pages_on_sheet,
    rows_of,
)
from docmining.values.records import Line

SAMPLE_LINES = 3
TWO_COLUMN_LINE = 40  # characters; a shorter line does not cross two columns of prose
LARGER = 1.12  # times the size of the body's type: 14 points against 12, but not against 13
FOOTNOTE_MARK = 0.72  # times the size of its line's type, at most
BODY_SHARE = 0.2  # of the opening's text; a style that has less is a footnote's or a heading's
BOLD_WEIGHT = 600
PROMINENT_LINES = 5
LONGEST_TITLE = 300  # characters

_WORD = re.compile(r"\S+")
_BLANK = re.compile(r"Số: */|ngày +tháng")  # left for a number or a day, which may be drawn later
_WOVEN_FOOT = re.compile(r"Nơi nhận: +[A-ZĐ]{2}")  # the list of addressees, drawn row by row with the signature
_LAST_DIGITS = re.compile(r"\d\d?(?!\S)")

Span = tuple[int, str]  # a line's text, after its place in the page's text

FIELD_LINE_POINTS = 16  # the first line of a taller field
STAMP_POINTS = 45  # the height of a stamp or a digital signature that fills in a paper's number or day, at most
TOP_MARGIN = 0.07  # of the page's height; only signatures stand so high, never a paper's number or day
FIGURE_POINTS = (90, 30)  # the width and height of a stamp so small that it can only hold a figure

_TYPED_FIELDS = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_TICKED_FIELDS = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_FIGURES = re.compile(r"\d[\w/.-]*")

Rectangle = tuple[float, float, float, float]  # left, bottom, right and top


class TypedPage:
    """`entries` were added to the page after it was made."""

    def __init__(self, page: pypdfium2.PdfPage, entries: list[Piece]) -> None:
        self._page = page
        self._entries = entries
        self._letters = page.get_textpage()
        self._raw = self._letters.raw
        self._text = self._letters.get_text_range()
        self._is_letter_for_letter = self._letters.count_chars() == len(self._text)
        self._placed: dict[Span, Row] = {}
        lines = self._text.split("\r\n")
        starts = accumulate((len(line.encode("utf-16-le", "replace")) // 2 + 2 for line in lines), initial=0)
        self._lines = [(start, line) for start, line in zip(starts, lines, strict=False) if line.strip()]

    def text(self) -> str:
        lines = [line for _, line in self._lines]
        needs_all = (
            self._entries or _WOVEN_FOOT.search(self._text) or self._may_have_strays() or self._may_have_columns()
        )
        has_letterhead = has_motto(self._text)
        if not (needs_all or has_letterhead) or self._page.get_rotation():
            return "\n".join(lines + [entry.text for entry in self._entries])
        spans = self._lines
        if has_letterhead and not _has_motto(spans[:HEAD_ROWS]):  # a letterhead in a text box is drawn last
            head = self._downwards[:HEAD_ROWS]
            spans = head + [span for span in spans if span not in head] if _has_motto(head) else spans
        count = len(spans) if needs_all else HEAD_ROWS
        rows = filled_in(list(map(self._words, spans[:count])), self._entries)
        return "\n".join(in_reading_order(rows) + [line for _, line in spans[count:]])

    def opening(self, number: int) -> list[Line]:
        """The top of the page, or of each of two pages side by side."""
        if self._page.get_rotation():
            return []
        left, bottom, right, top = self._page.get_bbox()
        is_sheet = right - left > top - bottom
        spans = list(map(self._without_marks, self._downwards[: None if is_sheet else OPENING_ROWS]))
        count = len(spans) if is_sheet else HEAD_ROWS
        rows = [self._styled_words(span) for span in spans[:count] if span[1].strip()]
        rows += [[self._whole(span)] for span in spans[count:] if span[1].strip()]
        pieces = [piece for row in filled_in(rows, self._entries) for piece in row]
        pages = pages_on_sheet(pieces, (left, -top, right, -bottom))
        return [line for own, box in pages for line in opening_lines(rows_of(own), box, number)]

    def words(self) -> list[Piece]:
        return [word for span in self._lines for word in self._words(span)]

    def prominent(self) -> tuple[str, ...]:
        """The opening passages that are set larger than the body, or bold where it is not; the strongest first."""
        lines = map(self._whole, self._lines[:OPENING_ROWS])
        styled = [((round(line.height / CAPITAL_HEIGHT), line.is_bold), line.text) for line in lines]
        lengths = Counter[tuple[int, bool | None]]()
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

    @cached_property
    def _downwards(self) -> list[Span]:
        return sorted(self._lines, key=lambda span: round(self._origin(self._ends(span)[0])[1]))

    def _may_have_strays(self) -> bool:
        """Whether a line of bare figures may belong in the blank that another line has for a number or a day."""
        return bool(_BLANK.search(self._text)) and any(line.replace(" ", "").isdigit() for _, line in self._lines)

    def _may_have_columns(self) -> bool:
        """A cheap test: whether any of a few long lines has a gap as wide as that between columns."""
        long = [span for span in self._lines if span[1][0].islower() and len(span[1]) >= TWO_COLUMN_LINE]
        step = len(long) // SAMPLE_LINES + 1
        return any(has_gutter(self._runs(span)) for span in long[step // 2 :: step])

    def _runs(self, span: Span) -> Row:
        first = self._index(span[0])
        boxes = map(self._letters.get_rect, range(self._letters.count_rects(first, len(span[1]))))
        height = self._height(first)
        return [Piece("", left, right, -bottom, height) for left, bottom, right, _ in boxes]

    def _words(self, span: Span) -> Row:
        if span not in self._placed:
            start, height = span[0], self._height(self._ends(span)[0])
            self._placed[span] = [
                self._piece(word[0], self._index(start + word.start()), self._index(start + word.end() - 1), height)
                for word in _WORD.finditer(span[1])
            ]
        return self._placed[span]

    def _whole(self, span: Span) -> Piece:
        """A line as one piece, in the style that both its ends have."""
        ends = self._ends(span)
        piece = self._piece(span[1].strip(), *ends, min(map(self._height, ends)))
        return piece._replace(is_bold=all(map(self._is_bold, ends)))

    def _styled_words(self, span: Span) -> Row:
        firsts = (self._index(span[0] + word.start()) for word in _WORD.finditer(span[1]))
        return [word._replace(is_bold=self._is_bold(at)) for word, at in zip(self._words(span), firsts, strict=True)]

    def _without_marks(self, span: Span) -> Span:
        """Footnote marks become spaces, so that every letter keeps its place."""
        start, line = span

        def unless_small(digits: re.Match[str]) -> str:
            height = self._height(self._index(start + digits.start()))
            is_mark = height < FOOTNOTE_MARK * self._height(self._ends(span)[0])
            return " " * len(digits[0]) if is_mark and not _BLANK.search(line) else digits[0]

        return start, _LAST_DIGITS.sub(unless_small, line)

    def _piece(self, text: str, first: int, last: int, height: float) -> Piece:
        (left, baseline), box = self._origin(first), raw.FS_RECTF()
        raw.FPDFText_GetLooseCharBox(self._raw, last, box)
        return Piece(text, left, max(box.right, left), baseline, height)

    def _ends(self, span: Span) -> tuple[int, int]:
        start, line = span
        return self._index(start + len(line) - len(line.lstrip())), self._index(start + len(line.rstrip()) - 1)

    def _index(self, place_in_text: int) -> int:
        if self._is_letter_for_letter:
            return place_in_text
        return max(raw.FPDFText_GetCharIndexFromTextIndex(self._raw, place_in_text), 0)

    def _origin(self, index: int) -> tuple[float, float]:
        x, y = ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetCharOrigin(self._raw, index, x, y)
        return x.value, -y.value

    def _height(self, index: int) -> float:
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._raw, index, matrix)
        return CAPITAL_HEIGHT * abs(raw.FPDFText_GetFontSize(self._raw, index)) * math.hypot(matrix.c, matrix.d)

    def _is_bold(self, index: int) -> bool:
        name = ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self._raw, index, name, len(name), None)
        return b"bold" in name.value.lower() or raw.FPDFText_GetFontWeight(self._raw, index) >= BOLD_WEIGHT


def _has_motto(spans: list[Span]) -> bool:
    return has_motto(" ".join(line for _, line in spans))


def added_entries(pdf: pypdfium2.PdfDocument, page: pypdfium2.PdfPage, index: int) -> Iterator[Piece]:
    """What was added to the page after it was made, each where it stands: form fields, typed notes and stamps."""
    stamps = []
    for annotation, kind, box in _annotations(page):
        subtype = raw.FPDFAnnot_GetSubtype(annotation)
        if kind in _TYPED_FIELDS:
            yield from _placed_entry(_pdfium_string(raw.FPDFAnnot_GetFormFieldValue, pdf.formenv, annotation), box)
        elif kind in _TICKED_FIELDS and raw.FPDFAnnot_IsChecked(pdf.formenv, annotation):
            yield from _placed_entry("☒", box)
        elif subtype == raw.FPDF_ANNOT_FREETEXT:
            yield from _placed_entry(_pdfium_string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents"), box)
        elif subtype in (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_STAMP) and kind not in _TICKED_FIELDS:
            stamps.append(box)
    for figures in _stamped_figures(pdf, index, stamps).values():
        yield from figures


def hide_seals(pdf: pypdfium2.PdfDocument, page: pypdfium2.PdfPage, index: int) -> None:
    """Keep digital signatures out of a picture of the page, but for those that fill in a figure."""
    signed = [box for _, kind, box in _annotations(page) if kind == raw.FPDF_FORMFIELD_SIGNATURE]
    figures = _stamped_figures(pdf, index, signed)
    for annotation, _, box in _annotations(page):
        if box in signed and box not in figures and not _is_figure_sized(box):
            raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)


def _annotations(page: pypdfium2.PdfPage) -> Iterator[tuple[raw.FPDF_ANNOTATION, int | None, Rectangle]]:
    """Each one that is shown, with its kind of field and its box."""
    form = page.pdf.formenv
    for number in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation, box = raw.FPDFPage_GetAnnot(page, number), raw.FS_RECTF()
        is_hidden = raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN
        if raw.FPDFAnnot_GetRect(annotation, box) and not is_hidden:
            (left, right), (bottom, top) = sorted((box.left, box.right)), sorted((box.bottom, box.top))
            kind = raw.FPDFAnnot_GetFormFieldType(form, annotation) if form else None
            yield annotation, kind, (left, bottom, right, top)
        raw.FPDFPage_CloseAnnot(annotation)


def _is_figure_sized(box: Rectangle) -> bool:
    left, bottom, right, top = box
    return right - left <= FIGURE_POINTS[0] and top - bottom <= FIGURE_POINTS[1]


def _stamped_figures(pdf: pypdfium2.PdfDocument, index: int, boxes: list[Rectangle]) -> dict[Rectangle, list[Piece]]:
    """Office software fills in a paper's number and day as small digital signatures. One with words is a seal."""
    margin = (1 - TOP_MARGIN) * pdf.get_page_size(index)[1] if boxes else 0
    boxes = [box for box in boxes if 0 < box[3] - box[1] <= STAMP_POINTS and box[1] < margin]
    words = _shown_by_annotations(pdf, index) if boxes else []
    figures: dict[Rectangle, list[Piece]] = {}
    for box in boxes:
        left, bottom, right, top = box
        shown = [one for one in words if left <= one.right and one.left <= right and bottom <= -one.baseline <= top]
        if shown and all(_FIGURES.fullmatch(word.text) for word in shown):
            figures[box] = [word for word in shown if not any(word in taken for taken in figures.values())]
    return figures


def _shown_by_annotations(pdf: pypdfium2.PdfDocument, index: int) -> list[Piece]:
    """PDFium gives their words only once they are flattened into a page, which here is an emptied copy."""
    with pypdfium2.PdfDocument.new() as copy:
        copy.import_pages(pdf, [index])
        page = copy[0]
        while (part := raw.FPDFPage_GetObject(page, 0)) and raw.FPDFPage_RemoveObject(page, part):
            raw.FPDFPageObj_Destroy(part)
        page.gen_content()
        raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
        page.close()
        return TypedPage(copy[0], []).words()


def _placed_entry(text: str, box: Rectangle) -> Iterator[Piece]:
    left, bottom, right, top = box
    height = min(top - bottom, FIELD_LINE_POINTS)
    if text := "\n".join(text.strip().splitlines()):
        right = min(right, left + len(text) * height / 2)  # a box is often far wider than what was typed into it
        yield Piece(text, left, right, (1 + CAPITAL_HEIGHT) / 2 * height - top, CAPITAL_HEIGHT * height)


def _pdfium_string(getter: Callable[..., int], *arguments: object) -> str:
    buffer = (raw.FPDF_WCHAR * (getter(*arguments, None, 0) // 2))()
    getter(*arguments, buffer, ctypes.sizeof(buffer))
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")
