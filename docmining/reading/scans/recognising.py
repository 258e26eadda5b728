"""One picture of a page becomes its lines of text."""

import contextlib
import math
import os
import re
from collections.abc import Iterator
from functools import cache
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageOps

from docmining.language.normalise import fold
from docmining.reading.pdf_layout import Piece, in_reading_order, rows_of, split_letterhead
from docmining.reading.scans.ink import find_marks
from docmining.reading.scans.lines import FEW_LETTERS, Line, cut_out, find_lines, page_slope
from docmining.reading.scans.pictures import page_picture
from docmining.reading.scans.tones import mend_tones

PAGE_PIXELS = 2_800_000  # an A4 page at 170 dots an inch; more reads no better
SMALL_PRINT = 12  # pixels to a capital; a page with less is looked at twice as large
STRIP_HEIGHT = 2.5  # in capitals; a lower strip has larger letters, which take longer and read no better
OTHER_STRIP_HEIGHTS = (2.15, 2.85)  # for reading a letterhead again
TILT = math.tan(math.radians(1.2))  # a page that slopes more is turned level, so that its ruled lines are found
TRIAL_LINES = 3

# Tesseract's confidence, out of 100. Print gets over 90, and print upside down, seals and pen mostly under 50.
UPRIGHT = 75
LEGIBLE = 55
SURE_FIGURE = 70

_RECEIPT_STAMP = re.compile(r"[bd]en\b|ngay|gio\b|chuyen|ho so|hoa toc|khan|thong tin")
_FIGURE_AFTER = re.compile(r"(?i)(s[ốôoó0]\s?[:;.]?|ng[àa]y|th[áaắ]ng|n[ăa]m)")


class Word(NamedTuple):
    text: str
    confidence: int


def recognise_page(data: bytes, number: int, engine: Any) -> str | None:
    """The page's lines; "" if it has no writing, and None if its writing cannot be made out."""
    picture = page_picture(data, number, PAGE_PIXELS, for_recognition=True)
    page = _best_turned(picture, engine)
    if page.lines and np.median([line.height for line in page.lines[:10]]) < SMALL_PRINT:
        page = _best_turned(page_picture(data, number, 4 * PAGE_PIXELS, for_recognition=True), engine)
    if page.trial() < LEGIBLE:
        return None if page.looks_written() else ""
    return page.text()


def _best_turned(picture: Image.Image, engine: Any) -> "_Page":
    tried = []
    for view in _views(picture):
        tried.append(_Page(view, engine))
        if tried[-1].trial() >= UPRIGHT:
            break
    return max(tried, key=lambda page: (page.trial() >= LEGIBLE) * page.trial())


def _views(picture: Image.Image) -> Iterator[Image.Image]:
    yield picture
    yield from (picture.rotate(degrees, expand=True) for degrees in (270, 90, 180))
    yield ImageOps.invert(picture)  # light letters on a dark screen


class _Page:
    """A page held one way up. Each line is recognised only when it is wanted."""

    def __init__(self, picture: Image.Image, engine: Any) -> None:
        self._engine = engine
        self._read: dict[Line, list[Word]] = {}
        self._marks = find_marks(picture)
        self.lines = find_lines(self._marks)
        if abs(slope := page_slope(self.lines)) > TILT:
            paper = int(np.median(np.asarray(picture.reduce(8))))
            level = picture.rotate(math.degrees(math.atan(slope)), Image.Resampling.BILINEAR, True, fillcolor=paper)
            self._marks = find_marks(level)
            self.lines = find_lines(self._marks)

    def trial(self) -> float:
        """How sure the engine is of the longest lines. A stray mark read as one sure letter does not count."""
        words = [word for line in self.lines[:TRIAL_LINES] for word in self._words(line)]
        return _confidence(words) if sum(c.isalpha() for word in words for c in word.text) >= FEW_LETTERS else 0

    def looks_written(self) -> bool:
        return sum(len(line.marks) >= 2 * FEW_LETTERS for line in self.lines) >= TRIAL_LINES

    def text(self) -> str:
        stamps = {line.frame for line in self.lines if line.frame and self._is_stamp(line.frame)}
        lines = [line for line in self.lines if line.frame not in stamps and self._is_print(line)]
        slope = page_slope(lines)
        pieces = {self._piece(line, self._words(line), slope): line for line in lines}
        letterhead = [piece for row in split_letterhead(rows_of(pieces))[1] for piece in row]
        top, bottom = (
            (min(p.baseline for p in letterhead), max(p.baseline for p in letterhead)) if letterhead else (0, -1)
        )
        checked = [
            self._piece(line, self._checked(line), slope) if top <= piece.baseline <= bottom else piece
            for piece, line in pieces.items()
        ]
        return mend_tones("\n".join(in_reading_order(rows_of(checked))))

    def _checked(self, line: Line) -> list[Word]:
        return self._words(line)

    def _is_stamp(self, frame: int) -> bool:
        words = [word for line in self.lines if line.frame == frame for word in self._words(line)]
        return _confidence(words) < UPRIGHT and bool(_RECEIPT_STAMP.search(fold(" ".join(word.text for word in words))))

    def _is_print(self, line: Line) -> bool:
        words = self._words(line)
        return _confidence(words) >= LEGIBLE

    def _piece(self, line: Line, words: list[Word], slope: float) -> Piece:
        middle = (line.left + line.right) / 2
        text = " ".join(word.text for word in words)
        return Piece(text, line.left, line.right, float(line.y_at(middle)) - slope * middle, line.height)

    def _words(self, line: Line) -> list[Word]:
        if line not in self._read:
            self._read[line] = self._recognised(line, STRIP_HEIGHT)
        return self._read[line]

    def _recognised(self, line: Line, strip_height: float) -> list[Word]:
        strip = cut_out(self._marks, line, strip_height)
        self._engine.SetImageBytes(strip.tobytes(), strip.width, strip.height, 1, strip.width)
        text = self._engine.GetUTF8Text()
        return list(map(Word, text.split(), self._engine.AllWordConfidences()))


def _confidence(words: list[Word]) -> float:
    return fmean([word.confidence for word in words], [len(word.text) for word in words]) if words else 0


@cache
def load_engine(model_folder: str) -> Any:
    os.environ["OMP_THREAD_LIMIT"] = "1"  # pages are shared among processes, which is faster
    import tesserocr

    # On Windows, Tesseract cannot open a path with Vietnamese letters in it.
    with contextlib.chdir(model_folder):
        return tesserocr.PyTessBaseAPI(
            "./", "vie", tesserocr.PSM.RAW_LINE, oem=tesserocr.OEM.LSTM_ONLY, variables={"tessedit_do_invert": "0"}
        )
