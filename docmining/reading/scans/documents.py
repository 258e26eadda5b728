"""A scan and its recognised pages become a Document that says which pages it lacks, or are Skipped."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from docmining.errors import UnreadableError
from docmining.messages import Message
from docmining.reading.formats import Scan, as_document
from docmining.reading.items import skipped
from docmining.reading.parsing import TELLING_CHARACTERS
from docmining.reading.pdf.paragraphs import as_text
from docmining.values.documents import Document, Skipped
from docmining.values.records import Line
from docmining.workers import Failure


class PageText(NamedTuple):
    text: str  # empty if the page has no writing
    opening: tuple[Line, ...] = ()


Page = PageText | Failure | None  # None where it could not be made out
Recognised = Mapping[int, Page]  # by page number

# By the state of the model.
_UNREAD_PAGES = {"ready": "pages_unread", "missing": "pages_need_model", "unavailable": "pages_need_engine"}
_UNREAD_FILE = {"ready": "picture", "missing": "scan_needs_model", "unavailable": "scan_needs_engine"}


def needs_model(message: Message) -> bool:
    """Whether this reason for skipping, or this warning, would go away if the model were downloaded."""
    return message.code in ("scan_needs_model", "pages_need_model")


def has_unread_pages(warnings: Iterable[Message]) -> bool:
    return any(warning.code in ("pages_unread", "pages_need_model") for warning in warnings)


def has_typed_text(scan: Scan) -> bool:
    """Words on a scanned page do not count, as they may be a stamp of a kind that we do not know."""
    content = scan.content
    typed = (text for page, text in enumerate(content.typed_pages, 1) if page not in content.scanned_pages)
    return any(map(str.strip, typed))


def is_appendix(scan: Scan) -> bool:
    """Whether enough is typed before the scanned pages to say what the file is."""
    content = scan.content
    return len(content.text) + sum(map(len, content.typed_pages[: content.scanned_pages[0] - 1])) >= TELLING_CHARACTERS


def texts_of(recognised: Recognised) -> dict[int, PageText]:
    return {number: page for number, page in recognised.items() if isinstance(page, PageText) and page.text}


def finished(scan: Scan, recognised: Recognised, model_state: str) -> Document | Skipped:
    content = scan.content
    unread = [page for page in content.scanned_pages if page not in recognised]
    illegible = sorted(page for page, text in recognised.items() if text is None)
    failed = sorted(page for page, text in recognised.items() if isinstance(text, Failure))
    texts = texts_of(recognised)
    if not (texts or has_typed_text(scan) or content.text.strip()):
        code = "scan_failed" if failed else "scan_illegible" if illegible else _UNREAD_FILE[model_state]
        return skipped(scan.file, Message(code))
    pages = [texts[page].text if page in texts else typed for page, typed in enumerate(content.typed_pages, 1)]
    lacking = ((_UNREAD_PAGES[model_state], unread), ("pages_illegible", illegible), ("pages_failed", failed))
    warnings = tuple(Message(code, {"pages": _ranges(numbers)}) for code, numbers in lacking if numbers)
    text = f"{content.text}\n{as_text(pages)}".strip()
    # The pictures in a Word file are numbered by themselves, and open it only if nothing is typed.
    openings = () if content.text.strip() else (line for page in texts.values() for line in page.opening)
    lines = tuple(sorted((*content.lines, *openings), key=lambda line: line.page))
    try:
        whole = replace(content, text=text, lines=lines, warnings=content.warnings + warnings)
        return as_document(scan.file, whole, scan.checksum)
    except UnreadableError as error:
        return skipped(scan.file, error.message)


def _ranges(numbers: Sequence[int]) -> str:
    """As in "2, 4–9"."""
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
