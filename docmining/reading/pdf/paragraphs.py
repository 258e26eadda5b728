"""Printed pages become a text: without stamps, page numbers and running heads, and with lines joined again."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from docmining.language.legacy_fonts import repair
from docmining.language.normalise import fold
from docmining.reading.parsing import START_CHARACTERS
from docmining.values.records import Line

RUNNING_HEAD_WORDS = 3  # a shorter line may be "Điều 5", or recur by chance
SIGNATURE_LINES = 8  # from the signer's name to the time, in a narrow stamp

# PDFium puts this mark in place of a hyphen that ends a line, and joins the two lines.
_BROKEN_WORD = re.compile("(?<=[a-z]{2})[\ufffe\x02](?=[a-z]{2})")
_BROKEN_SYMBOL = re.compile(r"(/[A-ZĐ][\w-]*-) ?\n(?=[A-ZĐ]{2})")  # as in 05/2025/TTLT-BCA-, then BQP
_LINE_END_HYPHEN = re.compile("[\ufffe\x02]")
_PAGE_NUMBER = re.compile(r"\A\s*\d{1,4}\s*\n|\n\s*\d{1,4}\s*\Z")
_LIST_ITEM = re.compile(r"[-+*•–]|\(?(\w|\d+(\.\d+)*|[IVX]+)[.)] |(Điều|Chương|Căn cứ|Kính gửi) ")

_MAY_BE_STAMPED = re.compile(r":\d\d:\d\d|CamScanner|Verified|BÁO ?/")
_SECONDS = r"\d\d?:\d\d:\d\d"
_STAMP = re.compile(  # on folded text
    rf"""^.{{0,20}}?(?:ky\ boi|nguoi\ ky\ ?:|digitally\ signed|signed\ by)
        (?:.{{0,100}}\n){{0,{SIGNATURE_LINES}}}?.{{0,100}}{_SECONDS}.{{0,25}}$(?:\n\+\d\d.\d\d.?$)?
    | ^(?:sao\ y;|thoi\ gian\ ky).{{0,100}}{_SECONDS}.{{0,25}}$
    | ^.{{0,20}}(?:camscanner|signature\ not\ verified).{{0,5}}$
    | ^[\d ]*cong\ bao\ ?/\ ?so\ .{{0,50}}$""",
    re.VERBOSE | re.MULTILINE,
)


def as_text(pages: Iterable[str]) -> str:
    text = "\n".join(_body_lines(_PAGE_NUMBER.sub("", without_stamps(page)) for page in pages))
    text = repair(_LINE_END_HYPHEN.sub("-", _BROKEN_WORD.sub("", text)))
    return _join_lines(_BROKEN_SYMBOL.sub(r"\1", text))  # capitals can be told only after the repair


def without_stamps(page: str) -> str:
    """Drop what a digital signature, a scanning app or the Official Gazette has printed on a page."""
    if not _MAY_BE_STAMPED.search(page):
        return page
    for stamp in reversed(list(_STAMP.finditer(fold(page)))):
        page = page[: stamp.start()] + page[stamp.end() + 1 :]
    return page


def tidied(lines: list[Line]) -> list[Line]:
    """Opening lines without stamps, and with their hyphens."""
    kept = set(without_stamps("\n".join(line.text for line in lines)).split("\n"))
    return [line._replace(text=_LINE_END_HYPHEN.sub("-", line.text)) for line in lines if line.text in kept]


def without_number(line: str) -> str:
    """A running head or foot, less the page number at either end."""
    return re.sub(r"^\s*\d+\s|\d+\W*$", "", line).strip()


def _body_lines(pages: Iterable[str]) -> Iterator[str]:
    """A running head or foot counts once, as it does in a Word file, and not once a page."""
    seen: set[str] = set()
    for page in pages:
        lines = page.split("\n")
        edges = {at: without_number(lines[at]) for at in (0, len(lines) - 1)}
        yield from (line for at, line in enumerate(lines) if edges.get(at) not in seen)
        seen.update(edge for edge in edges.values() if len(edge.split()) >= RUNNING_HEAD_WORDS)


def _join_lines(text: str) -> str:
    lines = [line.rstrip().lstrip(" \xa0") for line in text.split("\n") if line.strip()]
    if not lines:
        return ""
    lengths = sorted(map(len, text[:START_CHARACTERS].split("\n")))  # a file's start reads the same without its rest
    width = lengths[len(lengths) * 9 // 10]
    parts = lines[:1]
    for before, line in pairwise(lines):
        if _LIST_ITEM.match(line) or "\t" in before + line:  # a tab parts the cells of a table's row
            continues = False
        elif line[0].islower():
            continues = len(before) > 0.4 * width
        else:
            continues = len(before) > max(0.85 * width, 50) and before[-1] not in ".:;!?" and not before.isupper()
        parts += " " if continues else "\n", line
    return "".join(parts)
