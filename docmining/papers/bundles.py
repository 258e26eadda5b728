"""The papers in one file. Most files hold one, but a PDF may be a whole folder that was scanned or joined in one go."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from docmining.papers.fields import checked, read_paper
from docmining.papers.suggestions import with_name_hints
from docmining.papers.symbols import cited_numbers
from docmining.papers.tagger import Part, tagged
from docmining.values.documents import Document
from docmining.values.records import Paper, Record


def read_papers(document: Document, pages: Sequence[Sequence[Part]]) -> Document:
    """`pages` are the tagged tops of the first page and of those that may start another paper."""
    first = _paper(pages[0], document.text)
    later: list[Paper] = []
    for parts in pages[1:]:
        paper = _paper(parts, _text_of(parts)) if any(part.role == "motto" for part in parts) else None
        numbers = {one.record.number for one in (first, *later) if one} - {None}
        if paper and _is_issued(paper, parts) and paper.record.number not in numbers:
            later.append(replace(paper, first_page=parts[0].line.page))
    if first and later:  # read it again without the end of the file, which belongs to a later paper
        first = _paper(pages[0], _text_of(pages[0]))
    elif later and later[0].first_page == 2:  # under a cover
        first = replace(later.pop(0), first_page=1)
    if not first and not later:
        return document

    first = first or Paper()
    cites = cited_numbers(document.text, first.record.number)
    is_scan = any(part.is_scanned for part in pages[0])
    if document.origin:
        first = with_name_hints(first, document.name, cites, is_scan)
    if not is_scan and "…" in (first.suggested.number or ""):  # in a typed file the number is simply blank
        first = replace(first, suggested=replace(first.suggested, number=None))
    if document.pages:
        spans = pairwise([1, *(paper.first_page for paper in later), document.pages + 1])
        first, *later = (
            replace(paper, record=replace(paper.record, pages=max(end - start, 1)))
            for paper, (start, end) in zip([first, *later], spans, strict=True)
        )
    return replace(document, record=first.record, suggested=first.suggested, later_papers=tuple(later), cites=cites)


def _paper(parts: Sequence[Part], text: str) -> Paper | None:
    """A scan is read again with its likeliest figures, and what they add is suggested."""
    if not (reading := read_paper(parts, text)):
        return None
    paper = checked(reading)
    lines = list(dict.fromkeys(part.line for part in parts))
    guessed = [line._replace(text=line.guess or line.text) for line in lines]
    if guessed != lines and (reading := read_paper(tagged(guessed), text)):
        other = checked(reading)
        likely = other.record.filled_from(other.suggested).filled_from(paper.suggested)
        offered = {name: value for name, value in vars(likely).items() if not getattr(paper.record, name)}
        return Paper(paper.record, Record(**offered))
    return paper


def _is_issued(paper: Paper, parts: Sequence[Part]) -> bool:
    """An attachment or a blank form has a letterhead too, but no number or date of its own."""
    is_attached = any(part.role == "detail" and ("kem theo" in part.bare or "mau " in part.bare) for part in parts)
    is_dated = bool(paper.record.date or paper.suggested.date)
    return (is_dated or not is_attached) if paper.record.number else is_dated and not is_attached


def _text_of(parts: Sequence[Part]) -> str:
    return "\n".join(part.text for part in parts)
