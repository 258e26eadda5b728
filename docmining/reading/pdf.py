"""The text layer of a PDF, with its printed lines joined into paragraphs again."""

import re
from collections.abc import Iterator
from itertools import pairwise

import pypdfium2
from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

from docmining.errors import UnreadableError
from docmining.language.legacy import repair
from docmining.language.legacy_garbled import is_misspelt_throughout, is_recognised_as_english

STAMP_WORDS = 60  # the stamps of a scanner and of a digital signature have no more
RUNNING_HEAD_WORDS = 3  # a shorter line may be "Điều 5", or recur by chance

# PDFium puts this mark in place of a hyphen that ends a line, and joins the two lines.
_BROKEN_WORD = re.compile("(?<=[a-z]{2})[\ufffe\x02](?=[a-z]{2})")
_LINE_END_HYPHEN = re.compile("[\ufffe\x02]")
_PAGE_NUMBER = re.compile(r"\A\s*\d{1,4}\s*\n|\n\s*\d{1,4}\s*\Z")
_LIST_ITEM = re.compile(r"[-+*•–]|\(?(\w|\d+(\.\d+)*|[IVX]+)[.)] |(Điều|Chương|Căn cứ|Kính gửi) ")


def read_pdf(data: bytes) -> tuple[str, None]:
    with pypdfium2.PdfDocument(data) as pdf:
        pages = [_page_text(pdf[number]) for number in range(len(pdf))]
        words = sum(len(line.split()) for line in {line for page in pages for line in page.splitlines()})
        if not words or (words <= STAMP_WORDS + len(pages) and _is_picture(pdf[len(pages) // 2])):
            raise UnreadableError("scan")
    text = repair(_LINE_END_HYPHEN.sub("-", _BROKEN_WORD.sub("", "\n".join(_body_lines(pages)))))
    if is_recognised_as_english(text):
        raise UnreadableError("bad_ocr")
    if is_misspelt_throughout(text):
        raise UnreadableError("garbled")
    return _join_lines(text), None  # capitals can be told only after the repair


def _body_lines(pages: list[str]) -> Iterator[str]:
    """A running head or foot counts once, as it does in a Word file, and not once a page."""
    seen: set[str] = set()
    for page in pages:
        lines = page.split("\n")
        edges = {at: re.sub(r"\d+\W*$", "", lines[at]).strip() for at in (0, len(lines) - 1)}
        yield from (line for at, line in enumerate(lines) if edges.get(at) not in seen)
        seen.update(edge for edge in edges.values() if len(edge.split()) >= RUNNING_HEAD_WORDS)


def _page_text(page: pypdfium2.PdfPage) -> str:
    text = page.get_textpage().get_text_range()
    page.close()
    return _PAGE_NUMBER.sub("", text.replace("\r\n", "\n"))


def _is_picture(page: pypdfium2.PdfPage) -> bool:
    boxes = (image.get_bounds() for image in page.get_objects([FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return area > 0.7 * page.get_width() * page.get_height()


def _join_lines(text: str) -> str:
    lines = [line for line in map(str.strip, text.split("\n")) if line]
    if not lines:
        return ""
    width = sorted(map(len, lines))[len(lines) * 9 // 10]
    parts = lines[:1]
    for before, line in pairwise(lines):
        if _LIST_ITEM.match(line):
            continues = False
        elif line[0].islower():
            continues = len(before) > 0.4 * width
        else:
            continues = len(before) > max(0.85 * width, 50) and before[-1] not in ".:;!?" and not before.isupper()
        parts += " " if continues else "\n", line
    return "".join(parts)
