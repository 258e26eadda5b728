"""Read a document's heading and record from its opening."""

import re
from dataclasses import asdict, replace
from itertools import islice, takewhile
from typing import Any

from docmining.language.normalise import fold
from docmining.papers.citations import cited_numbers
from docmining.papers.headings import column_names, find_headings, laid_out_opening, shortened
from docmining.papers.kinds import named_kind, paper_title
from docmining.papers.lines import KIND, is_letterhead
from docmining.values.documents import COMMENT_CHARACTERS, Document
from docmining.values.records import NO_RECORD, Record

SHORT_COMMENT = 200  # characters in a text that is its own title, however its writer broke the lines
_HEAD_LINES, _HEAD_LINE_CHARACTERS = 25, 250
_SIGN_OF_PAPER = re.compile(
    r"xa hoi chu|doc lap\W+tu do|dang cong san|^\W*(?:so\b[^\n]{0,20}/|trich yeu)", re.MULTILINE
)


def with_heading_and_record(document: Document, keep_text: bool = True) -> Document:
    """Return the document with the heading and the record that its text gives it. A record's fields are kept.

    `prominent` becomes the other lines that would do as a heading, or the columns of a table that has none.
    """
    found: dict[str, Any] = {} if keep_text else {"text": ""}
    lines = laid_out_opening(document.text)
    if lines or document.prominent or document.pages:
        record = _record(document, lines) if len(lines) > 1 or document.pages else document.record
        headings = _headings(document, record, lines)
        others = tuple(headings[1:]) if headings else column_names(lines)
        found |= {"heading": headings[0] if headings else None, "prominent": others, "record": record}
        if record.is_paper:
            found["cites"] = cited_numbers(document.text, record.number)
    return Document(**vars(document) | found) if found else document  # twice as quick as dataclasses.replace


def is_comment(document: Document) -> bool:
    """It needs the text, which is kept if it is this short."""
    most = COMMENT_CHARACTERS if document.row else 0 if document.origin else SHORT_COMMENT
    return 0 < len(document.text) <= most


def _record(document: Document, lines: list[str]) -> Record:
    found = NO_RECORD
    if len(lines) > 1 and _may_be_paper(lines):
        from docmining.papers.records import find_record  # its patterns take long to compile, and news needs none

        found = find_record(document.text)
    if document.pages:
        found = replace(found, pages=document.pages)
    if document.record == NO_RECORD:
        return found
    return replace(found, **{field: value for field, value in asdict(document.record).items() if value})


def _may_be_paper(lines: list[str]) -> bool:
    filled = islice(filter(None, map(str.strip, lines)), _HEAD_LINES)
    head = list(takewhile(lambda line: len(line) < _HEAD_LINE_CHARACTERS or "  " in line or "\t" in line, filled))
    cells = (cell.strip() for line in head for cell in line.split("\t"))
    return bool(_SIGN_OF_PAPER.search(fold("\n".join(head)))) or any(map(named_kind, cells))


def _headings(document: Document, record: Record, lines: list[str]) -> list[str]:
    if title := paper_title(record):
        return [shortened(title)]
    # Word's Title style is often given to the letterhead, or to the kind without its subject.
    stated = document.heading
    if stated and not (document.origin and (is_letterhead(stated) or KIND.fullmatch(stated.lower()))):
        return [stated]
    if is_comment(document) and not document.text.startswith("Điều "):
        return []
    return find_headings(lines, document.prominent)
