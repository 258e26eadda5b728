"""Give a document its records and its heading. This runs on every document, so most are left at once."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from docmining.language.normalise import clean
from docmining.papers import cues
from docmining.papers.headings import ARTICLE, column_names, find_headings, headline, shortened
from docmining.papers.kinds import paper_title
from docmining.papers.tagger import OPENING_CHARACTERS, Part, has_letterhead, tagged
from docmining.values.documents import COMMENT_CHARACTERS, Document
from docmining.values.records import Line

SHORT_COMMENT = 200  # characters in a text that is its own title, however its writer broke the lines
_GLANCE = 300  # characters
_LAID_OUT = re.compile(
    r"#|Ghi chú|Lưu ý|Tr[íi]ch y|Tiêu đề|Đề tài|Title:|Subject:|Chương|Mẫu số|Độc lập|[^\t*]*+[\t*]|.*  "
)


def with_papers(document: Document, lines: Sequence[Line] = ()) -> Document:
    """Return the document with the records of the papers in it.

    `lines` are the top of its first page and of any page that may start another paper. Without them the text serves.
    """
    if lines:
        return _with_papers(document, [tagged(list(page)) for _, page in groupby(lines, lambda line: line.page)])
    if _may_be_paper(document.text) and len(opening := _opening(document.text)) > 1:
        return _with_papers(document, [tagged(opening)])
    return document


def with_heading_and_record(document: Document, keep_text: bool = True) -> Document:
    """Return the document with its heading, and with its record if its reader has not given it one.

    `prominent` becomes the other lines that would do as a heading, or the columns of a table that has none.
    """
    found: dict[str, Any] = {} if keep_text else {"text": ""}
    lines = _opening(document.text)
    if lines or document.prominent or document.pages:
        parts = tagged(lines) if len(lines) > 1 and not _title(document) else []
        if parts and not document.record.is_paper:
            document = _with_papers(document, [parts])
        headings = _headings(document, lines, parts)
        others = tuple(headings[1:]) if headings else column_names(lines[0].text) if parts else ()
        found |= {"heading": headings[0] if headings else None, "prominent": others}
        if document.pages and not document.record.pages:
            found["record"] = replace(document.record, pages=document.pages)
    return Document(**vars(document) | found) if found else document  # twice as quick as dataclasses.replace


def is_comment(document: Document) -> bool:
    """It needs the text, which is kept if it is this short."""
    most = COMMENT_CHARACTERS if document.row else 0 if document.origin else SHORT_COMMENT
    return 0 < len(document.text) <= most


def _may_be_paper(text: str) -> bool:
    """A glance, which spares articles a second look: a paper's first three lines are short."""
    return text.count("\n", 0, _GLANCE) >= 3


def _opening(text: str) -> list[Line]:
    """Return the lines in which a heading may stand. Two lines settle most texts, which keeps news articles quick.

    There are none if the text starts with a paragraph, and just one if a paragraph follows a plain first line.
    """
    first, _, rest = text[:OPENING_CHARACTERS].strip().partition("\n")
    first, second = first.rstrip(), rest.lstrip().partition("\n")[0].rstrip()
    if not second or (cues.is_prose(first) and not cues.NAMED.match(first)):
        return []
    is_plain = cues.is_prose(second) and second[0].isupper() and not first.isupper() and not _LAID_OUT.match(first)
    is_article = first.startswith("Đi") and ARTICLE.match(clean(first))
    return [Line(first)] if is_plain or is_article else [Line(first), *map(Line, rest.split("\n"))]


def _with_papers(document: Document, pages: list[list[Part]]) -> Document:
    is_named = any(cues.KIND.match(part.key) or part.bare.startswith("trich yeu") for part in pages[0])
    if not is_named and not any(map(has_letterhead, pages)):
        return document
    from docmining.papers.bundles import read_papers  # its patterns take long to compile, and news needs none

    return read_papers(document, pages)


def _title(document: Document) -> str:
    """A title is no statement of fact, so what is only suggested will do for it."""
    record, suggested = document.record, document.suggested
    if not (record.kind or record.subject or suggested.kind or suggested.subject):
        return ""
    return paper_title(record.filled_from(suggested))


def _headings(document: Document, lines: list[Line], parts: list[Part]) -> list[str]:
    if title := _title(document):
        return [shortened(title)]
    # Word's Title style is often given to the letterhead, or to the kind without its subject.
    stated = document.heading
    if stated and not (document.origin and (cues.is_letterhead(stated) or cues.KIND.fullmatch(stated.lower()))):
        return [stated]
    if is_comment(document) and not document.text.startswith("Điều "):
        return []
    if len(lines) == 1 and (line := headline(lines[0].text)):
        return [line]
    if has_letterhead(parts):  # and nothing else: all above the motto is the sender's
        parts = parts[max(at for at, part in enumerate(parts) if part.role in ("motto", "number")) :]
    return find_headings(parts, document.prominent)
