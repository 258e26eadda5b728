"""A PDF's typed text, and which of its pages must be recognised instead."""

import math
import re
from collections import Counter
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

from docmining.language.garbled import garbled_pages, has_lost_accents
from docmining.language.legacy_fonts import repair
from docmining.language.normalise import fold
from docmining.reading.parsing import START_CHARACTERS, Content, Options, check_pixels
from docmining.reading.pdf.page_layout import HEAD_ROWS, has_motto
from docmining.reading.pdf.paragraphs import as_text, tidied, without_number, without_stamps
from docmining.reading.pdf.text_layer import TypedPage, added_entries
from docmining.values.records import Line

START_MARGIN = 2000  # characters, for the running heads and page numbers that the text will lose
COVER_CHARACTERS = 800
BACK_PAGES = 3  # the last page that has a number may be followed by a blank one and a back cover
STAMP_WORDS = 60  # the stamps of a scanner and of a digital signature have no more
# The share of a page that pictures must cover for it to be a scan: if it has typed words of its own, or none.
COVER_BESIDE_WORDS = 0.5
COVER_ALONE = 0.1
OUTLINED_LETTERS = 50  # a page with so many drawn shapes and no text was printed with its letters as outlines

_NUMBER_OR_DATE = re.compile(
    r"(?m)^(?:[\w ]{0,12} s|S)\S{1,2} ?: *\d|^S\S{1,2} +\d+ */|, *ng\S{1,2}y +\d+ +th"
)  # in any font
_DATE_LINE = re.compile(r"\D{2,40}, *ng.{1,2}y.{0,12}th.{1,2}ng.{0,25}")
_ATTESTATION, _ADOPTION = re.compile("XÁC THỰC"), re.compile(r"thông\s+qua\s+ngày")
_FIGURE = re.compile(r"\b[0-9]{1,5}\b")


def read_pdf(data: bytes, options: Options) -> Content:
    with pypdfium2.PdfDocument(data) as pdf:
        pdf.init_forms()
        count = len(pdf)
        pages, ending, prominent, lines, is_scanners_text = _typed(pdf, options.start_is_enough)
        garbled, own_words = garbled_pages(pages), _own_words(pages)
        is_bare = sum(own_words) <= STAMP_WORDS + len(pages)
        scanned = garbled | {
            index
            for index, words in enumerate(own_words)
            if (words <= STAMP_WORDS or has_lost_accents(pages[index])) and _is_picture(pdf[index], words, is_bare)
        }
        # A scanner's text layer does not mark its guesses, such as a handwritten number, so that page is read again.
        if is_scanners_text and has_motto(pages[0]):
            scanned.add(0)
    typed = tuple(line for line in lines if line.page - 1 not in scanned)
    content = Content("", pages=count, prominent=() if 0 in scanned else prominent, lines=typed)
    if not scanned:
        return replace(content, text=as_text(pages + ending))
    worthless = garbled | {index for index in scanned if not own_words[index] or has_lost_accents(pages[index])}
    return replace(
        content,
        typed_pages=(*("" if index in worthless else text for index, text in enumerate(pages)), *ending),
        scanned_pages=tuple(index + 1 for index in sorted(scanned)),
    )


class _TextLayer(NamedTuple):
    pages: list[str]
    ending: list[str]  # the last pages, where only they and the start were read
    prominent: tuple[str, ...]  # on the first page
    lines: list[Line]  # the openings of the papers
    is_scanners_text: bool  # on the first page


def _typed(pdf: pypdfium2.PdfDocument, start_is_enough: bool) -> _TextLayer:
    pages: list[str] = []
    lines: list[Line] = []
    prominent: tuple[str, ...] = ()
    is_scanners_text = False
    paper_characters = 0  # since the last paper began
    text_of = cache(lambda index: _typed_page(pdf, pdf[index], index).text())
    for index, page in enumerate(pdf):
        typed = _typed_page(pdf, page, index)
        pages.append(typed.text())
        if index == 0:
            prominent, is_scanners_text = _repaired(typed.prominent(), pages[0]), _lies_on_scan(page)
        follows_cover = index == 1 and not has_motto(pages[0]) and len(pages[0]) < COVER_CHARACTERS
        if index == 0 or follows_cover or _has_letterhead(pages[-1]):
            lines += tidied(typed.opening(index + 1))
            paper_characters = 0
        page.close()
        paper_characters += len(pages[-1])
        if start_is_enough and paper_characters > START_CHARACTERS + START_MARGIN:
            back, closing = range(max(index + 1, len(pdf) - BACK_PAGES), len(pdf)), _awaited_closing(pages, lines)
            ending = list(map(text_of, back)) if closing else []
            if not closing or any(map(closing.search, ending)):
                if any(_is_numbered_on(pages[-1], text_of(later), later - index) for later in reversed(back)):
                    return _TextLayer(pages, ending, prominent, lines, is_scanners_text)
                start_is_enough = False
    return _TextLayer(pages, [], prominent, lines, is_scanners_text)


def _typed_page(pdf: pypdfium2.PdfDocument, page: pypdfium2.PdfPage, index: int) -> TypedPage:
    return TypedPage(page, list(added_entries(pdf, page, index)))


def _repaired(passages: tuple[str, ...], page: str) -> tuple[str, ...]:
    """Repair the passages together with their page, since alone they are too short to prove an old font."""
    return passages and tuple(repair("\n".join((page, *passages))).split("\n")[-len(passages) :])


def _has_letterhead(page: str) -> bool:
    """A blank form that is attached to a paper has a letterhead too, but with no number or date it does not count."""
    head = "\n".join(page.split("\n", HEAD_ROWS)[:HEAD_ROWS]) if has_motto(page) else ""
    return has_motto(head) and bool(_NUMBER_OR_DATE.search(head))


def _awaited_closing(pages: list[str], lines: list[Line]) -> re.Pattern[str] | None:
    """The words by the paper's date, if that is still to come: a law or a consolidated text is dated at its end."""
    if not any(map(has_motto, pages[:2])) or any(_DATE_LINE.fullmatch(line.text) for line in lines if line.page <= 2):
        return None
    closing = _ATTESTATION if "hop nhat" in fold("".join(pages[:2])) else _ADOPTION
    return None if any(map(closing.search, reversed(pages[:-1]))) else closing  # it may run on to the next page


def _is_numbered_on(page: str, later: str, distance: int) -> bool:
    """Whether the printed page numbers run on to a later page. If they start again, another paper may follow."""
    return not _page_numbers(later).isdisjoint(number + distance for number in _page_numbers(page))


def _page_numbers(page: str) -> set[int]:
    lines = page.strip().split("\n")
    return {int(figure) for line in lines[:2] + lines[-1:] for figure in _FIGURE.findall(line)}


def _own_words(pages: list[str]) -> list[int]:
    """How many words each page has, beside its stamps and the lines that run from page to page."""
    sparse = {
        index: [without_number(line) for line in without_stamps(page).split("\n")]
        for index, page in enumerate(pages)
        if page.count(" ") <= 2 * STAMP_WORDS
    }
    uses = Counter(line for lines in sparse.values() for line in set(lines))
    return [
        sum(len(line.split()) for line in sparse[index] if uses[line] == 1) if index in sparse else page.count(" ")
        for index, page in enumerate(pages)
    ]


def _is_picture(page: pypdfium2.PdfPage, own_words: int, is_file_bare: bool) -> bool:
    width, height = page.get_size()
    if own_words and width > height and not is_file_bare:  # a slide, with its words over a picture
        return False
    covered, shapes = 0.0, 0
    for part in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH]):
        if part.type == raw.FPDF_PAGEOBJ_IMAGE:
            if is_file_bare:  # one huge map must not cost a typed file its text
                check_pixels(*part.get_px_size())
            covered += _area(part)
        else:
            shapes += 1
    if own_words:
        return covered > COVER_BESIDE_WORDS * width * height
    return covered > COVER_ALONE * width * height or shapes >= OUTLINED_LETTERS


def _lies_on_scan(page: pypdfium2.PdfPage) -> bool:
    """Whether the text is unseen: drawn in no ink, or before a picture of the whole page."""
    count = raw.FPDFPage_CountObjects(page)
    middle, last = (raw.FPDFPage_GetObject(page, at) for at in (count // 2, count - 1))
    if raw.FPDFPageObj_GetType(last) == raw.FPDF_PAGEOBJ_IMAGE:
        return _area(pypdfium2.PdfObject(last, page, page.pdf)) > COVER_BESIDE_WORDS * math.prod(page.get_size())
    return raw.FPDFTextObj_GetTextRenderMode(middle) == raw.FPDF_TEXTRENDERMODE_INVISIBLE


def _area(part: pypdfium2.PdfObject | None) -> float:
    """A picture is a unit square, scaled by its own matrix and by those of the groups around it."""
    if part is None:
        return 1
    a, b, c, d, _, _ = part.get_matrix().get()
    return abs(a * d - b * c) * _area(part.container)
