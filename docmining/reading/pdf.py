"""The text layer of a PDF, with its printed lines joined into paragraphs again."""

import re
from itertools import pairwise

import pypdfium2
from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

from docmining.errors import UnreadableError
from docmining.language.legacy import repair

STAMP_WORDS = 12  # a scanner's or a signer's stamp has no more on a page

# PDFium puts this mark in place of a hyphen that ends a line, and joins the two lines.
_BROKEN_WORD = re.compile("(?<=[a-z]{2})[\ufffe\x02](?=[a-z]{2})")
_LINE_END_HYPHEN = re.compile("[\ufffe\x02]")
_PAGE_NUMBER = re.compile(r"\A\s*\d{1,4}\s*\n|\n\s*\d{1,4}\s*\Z")
_LIST_ITEM = re.compile(r"[-+*•–]|\(?(\w|\d+(\.\d+)*|[IVX]+)[.)] |(Điều|Chương|Căn cứ|Kính gửi) ")


def read_pdf(data: bytes) -> tuple[str, None]:
    with pypdfium2.PdfDocument(data) as pdf:
        pages = [_page_text(pdf[number]) for number in range(len(pdf))]
        words = sum(len(line.split()) for line in {line for page in pages for line in page.splitlines()})
        if not words or (words <= STAMP_WORDS * len(pages) and _is_picture(pdf[len(pages) // 2])):
            raise UnreadableError("scan")
    text = _LINE_END_HYPHEN.sub("-", _BROKEN_WORD.sub("", "\n".join(pages)))
    return _join_lines(repair(text)), None  # capitals can be told only after the repair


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
