"""A PDF's typed text, and which of its pages must be recognised instead."""

from collections import Counter

import pypdfium2
from pypdfium2 import raw

from docmining.reading.parsing import Content, Options
from docmining.reading.pdf_garbled import has_lost_accents, is_false
from docmining.reading.pdf_pages import TypedPage
from docmining.reading.pdf_paragraphs import as_text, without_number, without_stamps
from docmining.reading.scans.pixels import check_pixels

STAMP_WORDS = 60  # the stamps of a scanner and of a digital signature have no more
# The share of a page that pictures must cover for it to be a scan: if it has typed words of its own, or none.
COVER_BESIDE_WORDS = 0.5
COVER_ALONE = 0.1
OUTLINED_LETTERS = 50  # a page with so many drawn shapes and no text was printed with its letters as outlines


def read_pdf(data: bytes, options: Options) -> Content:
    with pypdfium2.PdfDocument(data) as pdf:
        if pdf.get_formtype() != raw.FORMTYPE_NONE:
            pdf.init_forms()
        pages, prominent = [], ()
        for number in range(len(pdf)):
            page = pdf[number]
            typed = TypedPage(page)
            pages.append(typed.text(is_first=number == 0))
            prominent = typed.prominent() if number == 0 else prominent
            page.close()
        garbled = {number for number, text in enumerate(pages) if is_false(text)}
        own_words = _own_words(pages)
        is_bare = sum(own_words) <= STAMP_WORDS + len(pages)
        scanned = set(garbled)
        for number, (text, words) in enumerate(zip(pages, own_words, strict=True)):
            if words <= STAMP_WORDS or has_lost_accents(text):
                page = pdf[number]
                if _is_picture_of_page(page, words, is_bare):
                    scanned.add(number)
                page.close()
    if not scanned:
        return Content(as_text(pages), pages=len(pages), prominent=prominent)
    return Content(
        "",
        pages=len(pages),
        prominent=() if 0 in scanned else prominent,
        typed_pages=tuple("" if at in garbled or not own_words[at] else text for at, text in enumerate(pages)),
        scanned_pages=tuple(number + 1 for number in sorted(scanned)),
    )


def _own_words(pages: list[str]) -> list[int]:
    """How many words each page has, beside its stamps and the lines that run from page to page."""
    lines = [without_stamps(page).split("\n") for page in pages]
    short = [[without_number(line) for line in page] if len(page) <= STAMP_WORDS else page for page in lines]
    uses = Counter(line for page in short for line in set(page))
    return [sum(len(line.split()) for line in page if uses[line] == 1) for page in short]


def _is_picture_of_page(page: pypdfium2.PdfPage, own_words: int, is_file_bare: bool) -> bool:
    width, height = page.get_size()
    if own_words and width > height and not is_file_bare:  # a slide, with its words over a picture
        return False
    covered, shapes = 0.0, 0
    for part in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH]):
        if part.type == raw.FPDF_PAGEOBJ_IMAGE:
            check_pixels(*part.get_px_size())
            covered += _area(part)
        else:
            shapes += 1
    if own_words:
        return covered > COVER_BESIDE_WORDS * width * height
    return covered > COVER_ALONE * width * height or shapes >= OUTLINED_LETTERS


def _area(part: pypdfium2.PdfObject | None) -> float:
    """A picture is a unit square, scaled by its own matrix and by those of the groups around it."""
    if part is None:
        return 1
    a, b, c, d, _, _ = part.get_matrix().get()
    return abs(a * d - b * c) * _area(part.container)
