"""Read a document's papers and heading from its opening. This runs on every document, so most are left at once."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import Any

from docmining.language.normalise import clean
from docmining.papers import cues
from docmining.papers.citations import cited_numbers
from docmining.papers.headings import ARTICLE, column_names, find_headings, headline, shortened
from docmining.papers.kinds import paper_title
from docmining.papers.tagger import Part, has_letterhead, tagged
from docmining.values.documents import COMMENT_CHARACTERS, Document
from docmining.values.records import NO_RECORD, Line, Paper, Record

SHORT_COMMENT = 200  # characters in a text that is its own title, however its writer broke the lines
_OPENING_CHARACTERS = 4000
_LAID_OUT = re.compile(
    r"#|Ghi chú|Lưu ý|Tr[íi]ch y|Tiêu đề|Đề tài|Title:|Subject:|Chương|Mẫu số|Độc lập|[^\t*]*+[\t*]|.*  "
)


def with_papers(document: Document, lines: Sequence[Line] = ()) -> Document:
    """Return the document with the records of the papers in it.

    `lines` are the top of its first page and of any page that may start another paper. Without them the text serves.
    """
    pages = [list(page) for _, page in groupby(lines, lambda line: line.page)]
    if len(opening := pages[0] if pages else _opening(document.text)) < 2:
        return document
    return _with_papers(document, tagged(opening), pages)


def with_heading_and_record(document: Document, keep_text: bool = True) -> Document:
    """Return the document with its heading, and with its record if its reader has not given it one.

    `prominent` becomes the other lines that would do as a heading, or the columns of a table that has none.
    """
    found: dict[str, Any] = {} if keep_text else {"text": ""}
    lines = _opening(document.text)
    if lines or document.prominent or document.pages:
        is_read = bool(paper_title(_likely(document)))
        parts = tagged(lines) if len(lines) > 1 and not is_read else []
        if parts and not document.record.is_paper:
            document = _with_papers(document, parts, [])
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


def _opening(text: str) -> list[Line]:
    """Return the lines in which a heading may stand. Two lines settle most texts, which keeps news articles quick.

    There are none if the text starts with a paragraph, and just one if a paragraph follows a plain first line.
    """
    first, _, rest = text[:_OPENING_CHARACTERS].strip().partition("\n")
    first, second = first.rstrip(), rest.lstrip().partition("\n")[0].rstrip()
    if not second or (cues.is_prose(first) and not cues.NAMED.match(first)):
        return []
    is_plain = cues.is_prose(second) and second[0].isupper() and not first.isupper() and not _LAID_OUT.match(first)
    is_article = first.startswith("Đi") and ARTICLE.match(clean(first))
    return [Line(first)] if is_plain or is_article else [Line(first), *map(Line, rest.split("\n"))]


def _with_papers(document: Document, parts: list[Part], pages: list[list[Line]]) -> Document:
    if not (has_letterhead(parts) or "VBHN-" in document.text or any(map(_may_head_paper, parts))) and len(pages) < 2:
        return document
    # Their patterns take long to compile, and news needs none.
    from docmining.papers.suggestions import with_name_hints

    later = _later_papers(pages[1:])
    first = _read(parts, pages[0] if pages else [], _text_of(pages[0]) if later else document.text)
    if first:
        later = [paper for paper in later if not _is_same(paper, first)]
    elif later and pages[0][0].page == 1 and len(later) == 1:  # under a cover
        first, later = replace(later[0], first_page=1), []
    elif not later:
        return document
    first = first or Paper()
    cites = cited_numbers(document.text, first.record.number)
    is_scan = parts[0].line.confidence is not None
    if document.origin:
        first = with_name_hints(first, document.name, cites, is_scan)
    if not is_scan and "…" in (first.suggested.number or ""):
        first = replace(first, suggested=replace(first.suggested, number=None))  # it is blank, and not unread
    if document.pages:
        ends = pairwise([1, *(paper.first_page for paper in later), document.pages + 1])
        first, *later = (
            replace(paper, record=replace(paper.record, pages=max(end - start, 1)))
            for paper, (start, end) in zip([first, *later], ends, strict=True)
        )
    return replace(document, record=first.record, suggested=first.suggested, later_papers=tuple(later), cites=cites)


def _may_head_paper(part: Part) -> bool:
    return part.role == "text" and bool(cues.KIND.match(part.key) or part.bare.startswith("trich yeu"))


def _read(parts: list[Part], lines: list[Line], text: str) -> Paper | None:
    """What a scan's likeliest figures add to the sure ones is suggested."""
    from docmining.papers.reader import read_paper

    paper = read_paper(parts, text)
    if paper and any(line.guess for line in lines):
        guessed = read_paper(tagged([line._replace(text=line.guess or line.text) for line in lines]), text) or Paper()
        likely = _filled(_filled(guessed.record, guessed.suggested), paper.suggested)
        offered = {name: value for name, value in vars(likely).items() if not getattr(paper.record, name)}
        return Paper(paper.record, Record(**offered))
    return paper


def _later_papers(pages: list[list[Line]]) -> list[Paper]:
    """A page starts a paper if its letterhead has a number or a date. An attachment or a blank form has neither."""
    papers: list[Paper] = []
    for page in pages:
        parts = tagged(page)
        if any(part.role == "motto" for part in parts) and (paper := _read(parts, page, _text_of(page))):
            likely = _filled(paper.record, paper.suggested)
            is_attached = any("kem theo" in part.bare[:25] or part.bare.startswith("mau ") for part in parts[:-1])
            is_issued = paper.record.number or (likely.date and (page[0].confidence is not None or likely.issuer))
            if is_issued and not is_attached and not any(_is_same(paper, other) for other in papers):
                papers.append(replace(paper, first_page=page[0].page))
    return papers


def _is_same(one: Paper, other: Paper) -> bool:
    return bool(one.record.number) and one.record.number == other.record.number


def _text_of(lines: list[Line]) -> str:
    return "\n".join(line.text for line in lines)


def _filled(record: Record, others: Record) -> Record:
    return Record(**{name: value or getattr(others, name) for name, value in vars(record).items()})


def _likely(document: Document) -> Record:
    return document.record if document.suggested == NO_RECORD else _filled(document.record, document.suggested)


def _headings(document: Document, lines: list[Line], parts: list[Part]) -> list[str]:
    if title := paper_title(_likely(document)):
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
