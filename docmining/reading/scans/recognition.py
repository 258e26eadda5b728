"""One picture of a page becomes its lines of text."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from statistics import median

import numpy as np
from PIL import Image, ImageOps

from docmining.language.normalise import fold
from docmining.reading.pdf.page_layout import (
    Piece,
    in_reading_order,
    is_level,
    opening_lines,
    pages_on_sheet,
    rows_of,
    split_letterhead,
)
from docmining.reading.pdf.paragraphs import tidied
from docmining.reading.scans.line_finding import FEW_LETTERS, Line, cut_out, find_lines, find_marks, page_slope
from docmining.reading.scans.pictures import page_picture
from docmining.reading.scans.postcorrection import may_open_figures, mend_tones, vote_on_figures
from docmining.reading.scans.tesseract import Engine, PageText, Word, confidence

PAGE_PIXELS = 2_800_000  # an A4 page at 170 dots an inch; more reads no better
SMALL_PRINT = 12  # pixels to a capital; a page with less is looked at twice as large
STRIP_HEIGHT = 2.5  # in capitals; a lower strip has larger letters, which take longer and read no better
CLOSER_STRIP_HEIGHT = 2.15
FIGURE_STRIP_HEIGHTS = (STRIP_HEIGHT, CLOSER_STRIP_HEIGHT, 2.85)
TILT = math.tan(math.radians(1.2))  # a page that slopes more is turned level, so that its ruled lines are found
TURNS = (0, 270, 90, 180)  # degrees
TRIAL_LINES = 3
LONG_LINE = 16  # letters
PAPER_SHADE, PAPER_SHARE = 225, 0.7  # a page is mostly light paper; a photo's texture can form lines too
LETTERHEAD_DEPTH = 0.3  # of the page's height
FIGURE_GAP = 4  # in capital heights; the widest gap within a number or a date that is filled in by hand

# Tesseract's confidence, out of 100. Print gets over 90; print upside down, seals and pen get mostly under 50.
CLEAN = 88
CLEAR = 78
LEGIBLE = 55
SMUDGED = 35  # enough for a long line, which a seal may have spoilt in part

_RECEIPT_STAMP = re.compile(r"(?s)(?=.*\bden\b).*\b(ngay|gio|chuyen) ?:|\W*(hoa toc|(thuong )?khan)\W*$")


def recognise_page(data: bytes, number: int, engine: Engine) -> PageText | None:
    """None if the page's writing cannot be made out."""
    page = _best_turned(page_picture(data, number, PAGE_PIXELS, for_recognition=True), engine)
    if page.has_small_print():
        page = _best_turned(page_picture(data, number, 4 * PAGE_PIXELS, for_recognition=True), engine)
    if page.trial() < LEGIBLE:
        return None if page.looks_written() else PageText("")
    return page.read(number)


def upright(picture: Image.Image, engine: Engine) -> Image.Image:
    """The picture, turned the way in which its writing can be read."""
    grey = picture.convert("L")
    turns = (degrees for degrees in TURNS if _Page(grey.rotate(degrees, expand=True), engine).trial() >= LEGIBLE)
    return picture.rotate(next(turns, 0), expand=True)


def first_page(sheet: Image.Image) -> Image.Image:
    """The left one of two pages side by side, or else the whole sheet."""
    lines = find_lines(find_marks(sheet.convert("L"))) if sheet.width > sheet.height else []
    pieces = [Piece("", line.left, line.right, 0, line.height) for line in lines if len(line.marks) >= FEW_LETTERS]
    pages = pages_on_sheet(pieces, (0, 0, *sheet.size))
    return next((sheet.crop(box) for own, box in pages if own), sheet)


class _Page:
    """A page held one way up. Each line is recognised only when it is wanted."""

    def __init__(self, picture: Image.Image, engine: Engine) -> None:
        self._engine = engine
        self._read: dict[Line, list[Word]] = {}
        self._marks = find_marks(picture)
        self._lines = find_lines(self._marks)
        if abs(slope := page_slope(self._lines)) > TILT:
            paper = int(np.median(np.asarray(picture.reduce(8))))
            level = picture.rotate(math.degrees(math.atan(slope)), Image.Resampling.BICUBIC, True, fillcolor=paper)
            self._marks = find_marks(level)
            self._lines = find_lines(self._marks)
        self._slope = page_slope(self._lines)

    def trial(self) -> float:
        """How sure the engine is of the longest lines. A stray mark read as one sure letter does not count."""
        words = [word for line in self._lines[:TRIAL_LINES] for word in self._words(line)]
        return confidence(words) if sum(map(str.isalnum, _joined(words))) >= FEW_LETTERS else 0

    def looks_written(self) -> bool:
        long_lines = sum(len(line.marks) >= LONG_LINE for line in self._lines)
        return long_lines >= TRIAL_LINES and float(np.mean(self._marks.grey[::4, ::4] > PAPER_SHADE)) > PAPER_SHARE

    def has_small_print(self) -> bool:
        return self.looks_written() and median(line.height for line in self._lines[:TRIAL_LINES]) < SMALL_PRINT

    def read(self, number: int) -> PageText:
        cells = {cell for row in self._marks.table_rows for cell in row}
        stamps = set(filter(self._is_stamp, {line.frame for line in self._lines} - cells - {0}))
        lines = sorted((line for line in self._lines if line.frame not in stamps), key=lambda line: line.left)
        settled = list(self._take_figures(lines))
        if settled:  # a paper's first page, whose heading goes into the register
            self._look_closer(lines)
        printed = {self._piece(line): line for line in lines if self._is_print(line)}
        height, width = self._marks.grey.shape
        text, opening = [], []
        for pieces, box in pages_on_sheet([*settled, *printed], (0, 0, width, height)):
            above = [piece for row in split_letterhead(rows_of(pieces))[0] for piece in row if piece in printed]
            scribbles = {piece for piece in above if confidence(self._words(printed[piece])) < CLEAN}
            pieces = [piece for piece in pieces if piece not in scribbles]
            framed = {piece: printed[piece].frame if piece in printed else 0 for piece in pieces}
            text += in_reading_order(rows_of(self._with_table_rows(framed)))
            opening += tidied(list(opening_lines(rows_of(pieces), box, number)))
        words = [word for line in printed.values() for word in self._words(line)]
        mended = mend_tones("\n".join(line.text for line in opening), words).split("\n")
        return PageText(
            mend_tones("\n".join(text), words),
            tuple(line._replace(text=own) for line, own in zip(opening, mended, strict=False)),
        )

    def _with_table_rows(self, framed: dict[Piece, int]) -> list[Piece]:
        """Each row of a table becomes one piece, with its cells whole and tabs between them."""
        in_frame = defaultdict(list)
        for piece, frame in framed.items():
            in_frame[frame].append(piece)
        table = []
        for row in self._marks.table_rows:
            cells = [[piece for line in rows_of(in_frame.pop(cell, [])) for piece in line] for cell in row]
            if pieces := [piece for cell in cells for piece in cell]:
                text = "\t".join(" ".join(piece.text for piece in cell) for cell in cells)
                top = min(pieces, key=lambda piece: piece.baseline)
                table.append(top._replace(text=text, left=pieces[0].left, right=pieces[-1].right))
        return [*table, *(piece for pieces in in_frame.values() for piece in pieces)]

    def _take_figures(self, lines: list[Line]) -> Iterator[Piece]:
        """The paper's number and date, each read whole and several times. Their parts are taken out of `lines`."""
        for first in list(lines):
            start = self._piece(first)
            if not (self._is_high(first) and first in lines and may_open_figures(start.text)):
                continue
            parts, whole = [first], first
            for line in lines[lines.index(first) + 1 :]:
                part = self._piece(line)
                is_next = is_level(start, part) and line.left - whole.right < FIGURE_GAP * first.height
                if is_next and not may_open_figures(part.text):
                    parts.append(line)
                    whole = replace(whole, right=max(whole.right, line.right))
            strips = (cut_out(self._marks, whole, height) for height in FIGURE_STRIP_HEIGHTS)
            if texts := vote_on_figures([self._engine.letters(strip) for strip in strips]):
                lines[:] = [line for line in lines if line not in parts]
                sure, likely = texts
                yield start._replace(text=sure, right=whole.right, guess=likely if likely != sure else None)

    def _look_closer(self, lines: list[Line]) -> None:
        for line in lines:
            if self._is_high(line) and LEGIBLE < confidence(self._words(line)) < CLEAN:
                again = self._engine.words(cut_out(self._marks, line, CLOSER_STRIP_HEIGHT))
                self._read[line] = max(self._words(line), again, key=confidence)

    def _is_high(self, line: Line) -> bool:
        return bool(line.y_at(line.left) < LETTERHEAD_DEPTH * len(self._marks.grey))

    def _is_stamp(self, frame: int) -> bool:
        words = [word for line in self._lines if line.frame == frame for word in self._words(line)]
        return confidence(words) < CLEAR or bool(_RECEIPT_STAMP.match(fold(_joined(words))))

    def _is_print(self, line: Line) -> bool:
        words = self._words(line)
        least = SMUDGED if len(line.marks) >= LONG_LINE else LEGIBLE
        return confidence(words) >= least and any(map(str.isalnum, _joined(words)))

    def _piece(self, line: Line) -> Piece:
        middle = (line.left + line.right) / 2
        baseline = float(line.y_at(middle)) - self._slope * middle
        words = self._words(line)
        weakest = min((word.confidence for word in words if any(map(str.isalpha, word.text))), default=0)
        return Piece(_joined(words), line.left, line.right, baseline, line.height, confidence=weakest / 100)

    def _words(self, line: Line) -> list[Word]:
        if line not in self._read:
            self._read[line] = self._engine.words(cut_out(self._marks, line, STRIP_HEIGHT))
        return self._read[line]


def _best_turned(picture: Image.Image, engine: Engine) -> _Page:
    tried = []
    for view in _views(picture):
        tried.append(_Page(view, engine))
        if tried[-1].trial() >= CLEAR:
            break
    return max(tried, key=lambda page: page.trial() if page.trial() >= LEGIBLE else page.looks_written())


def _views(picture: Image.Image) -> Iterator[Image.Image]:
    yield from (picture.rotate(degrees, expand=True) for degrees in TURNS)
    yield ImageOps.invert(picture)  # light letters on a dark screen


def _joined(words: list[Word]) -> str:
    return " ".join(word.text for word in words)
