"""A collection's register: an entry for each paper, the user's corrections, and which papers cite which."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from docmining.errors import UsageError
from docmining.language.normalise import tidy_title
from docmining.papers.corrections import corrected, spelt_as_known
from docmining.papers.headings import shortened
from docmining.papers.kinds import paper_title
from docmining.papers.suggestions import with_suggestions
from docmining.papers.symbols import issuer_key, number_key
from docmining.reading.scans import can_show
from docmining.storage import from_json, to_json
from docmining.values.documents import Document
from docmining.values.records import NO_RECORD, Paper, Record
from docmining.workspace.database.collection import Collection
from docmining.workspace.database.snapshot import snapshot
from docmining.workspace.database.stored_documents import CHECKED, JOINED, OWN_TITLE, Corrections, outlines, papers_in
from docmining.workspace.editing import history
from docmining.workspace.queries import browsing

NEEDED = ("number", "date", "kind", "pages", "issuer", "subject")  # in the printed register
_OFFICE_SHARE = 1 / 3  # an issuer of so many of the papers is likely to be the office that keeps them
_TITLING = {"kind", "subject", "draft"}

_MOST_SHOWN = 100  # of each kind
_CITED_DATE = r"[\s,]+ngày\s+(\d\d?)\s*(?:tháng|[/.-])\s*(\d\d?)\s*(?:năm|[/.-])\s*(\d{4})"
_NATIONAL = re.compile(r"\d+/\d{4}/(?!.*(?:ub$|ubnd|hdnd))")  # the key of an act's number, which is never used twice


@dataclass(frozen=True)
class Entry:
    document: int
    page: int  # of the file, on which the paper starts
    record: Record
    suggested: Record
    lacking: tuple[str, ...]  # the fields of NEEDED that are empty
    checked: bool  # the user has accepted it as it is
    # Papers that lack something, other documents, whole entries, and at last the checked ones.
    rank: int

    @property
    def place(self) -> tuple[int, int, int]:
        return self.rank, self.document, self.page


def entries(collection: Collection, among: Iterable[int] | None = None) -> list[Entry]:
    """In the order of their `place`. By default of all documents but a table's rows and duplicates."""
    details, now = browsing.details(collection), snapshot(collection)
    known = dict(zip(details, with_suggestions(list(details.values())), strict=True))
    stored = collection.mapping("SELECT id, own_record FROM documents WHERE own_record NOTNULL")
    found = []
    for id in now.ids[now.originals < 0].tolist() if among is None else among:
        if not known[id].row or id in stored:
            corrections = from_json(stored.get(id, "{}"), Corrections)
            for paper in papers_in(known[id]):
                found.append(_entry(id, known[id], paper, corrections.get(paper.first_page, {})))
    return sorted(found, key=lambda entry: entry.place)


def _entry(id: int, document: Document, paper: Paper, own: Mapping[str, Any]) -> Entry:
    lacking, is_checked = tuple(name for name in NEEDED if not getattr(paper.record, name)), bool(own.get(CHECKED))
    may_be_paper = paper.record.is_paper or paper.suggested.is_paper or can_show(document.name)
    rank = 3 if is_checked else 2 if not lacking else 0 if may_be_paper else 1
    suggested = NO_RECORD if is_checked else Record(**{k: v for k, v in vars(paper.suggested).items() if k not in own})
    return Entry(id, paper.first_page, paper.record, suggested, lacking, is_checked, rank)


def entry_at(collection: Collection, document: int, page: int) -> Entry:
    snapshot(collection).rows([document])
    for entry in entries(collection, [document]):
        if entry.page == page:
            return entry
    raise UsageError("bad_value", name="page")


def with_accepted(collection: Collection, document: int, page: int, typed: Mapping[str, str]) -> dict[str, str]:
    """Add the suggestions for the other fields, but none that has a gap for figures that were not read."""
    suggested = entry_at(collection, document, page).suggested
    offered = {name: str(value) for name, value in vars(suggested).items() if value and "…" not in str(value)}
    if len(offered.get("date", "")) < len("2024-03-05"):
        offered.pop("date", None)
    if "date" in typed:  # which gives the year
        offered.pop("year", None)
    return offered | dict(typed)


def set_record(
    collection: Collection, document: int, typed: Mapping[str, str], page: int = 1, checked: bool | None = None
) -> int:
    """Correct these fields of the paper that starts on this page, and no others. An empty value empties its field.

    Where no paper starts on the page, one does from now on.
    """
    if "issuer" in typed:
        typed = {**typed, "issuer": spelt_as_known(typed["issuer"], issuers(collection))}
    with collection.writing():
        known, corrections = _with_paper(collection, document, page)
        old = next((paper.record for paper in papers_in(known) if paper.first_page == page), NO_RECORD)
        new = corrected(old, typed)
        changed = [name for name, value in vars(new).items() if value != getattr(old, name)]
        own = corrections[page]
        own |= {name: getattr(new, name) for name in (*typed, *changed)}
        own.pop(JOINED, None)
        if checked is not None:
            own[CHECKED] = checked
        if page == 1 and _TITLING.intersection(typed) and (new.subject or old.kind or "subject" in typed):
            own[OWN_TITLE] = shortened(paper_title(new)) or known.name  # the old one may hold what was struck out
        told = [name for name in changed if name != "draft" and (name != "year" or "date" not in changed)]
        before, after = ([str(getattr(side, name) or "") for name in told] for side in (old, new))
        return _store(collection, document, corrections, before, after)


def join_paper(collection: Collection, document: int, page: int) -> int:
    """Say that what starts on this page is a part of the paper before it."""
    if page == 1:
        raise UsageError("bad_value", name="page")
    with collection.writing():
        _, corrections = _with_paper(collection, document, page)
        corrections[page][JOINED] = True
        return _store(collection, document, corrections, [], [])


def _with_paper(collection: Collection, document: int, page: int) -> tuple[Document, Corrections]:
    """A document, and its corrections with room for those of this page."""
    snapshot(collection).rows([document])
    known = outlines(collection, [document])[document]
    if not 1 <= page <= (known.pages or 1):
        raise UsageError("record_no_such_page", field="page", page=page, pages=known.pages or 1)
    stored = collection.value("SELECT own_record FROM documents WHERE id = ?", document)
    return known, {page: {}} | from_json(stored or "{}", Corrections)


def _store(collection: Collection, document: int, corrections: Corrections, before: list[str], after: list[str]) -> int:
    edit = history.record(collection, "record", before, after, 1, [document])
    history.save(collection, edit, "record", [document])
    collection.run("UPDATE documents SET own_record = ? WHERE id = ?", to_json(corrections), document)
    collection.touch(contents=True)
    return edit


def issuers(collection: Collection) -> Counter[str]:
    papers = (paper for document in browsing.details(collection).values() for paper in papers_in(document))
    return Counter(paper.record.issuer for paper in papers if paper.record.issuer)


def suggested_office(collection: Collection) -> str:
    """The likely name of the office that keeps the papers, until the user has given one."""
    counts = issuers(collection)
    likely = (name for name, count in counts.most_common(1) if count >= _OFFICE_SHARE * counts.total())
    return "" if collection["office"] else next(likely, "")


def set_office(collection: Collection, name: str) -> None:
    collection.run("UPDATE collection SET office = ?", tidy_title(name))


class Reference(NamedTuple):
    document: int
    record: Record
    is_sure: bool  # or else only the number matches, which other offices and years use too

    @property
    def title(self) -> str:
        return paper_title(self.record)


class References(NamedTuple):
    cites: list[Reference]
    cited_by: list[Reference]


def references_of(collection: Collection, id: int) -> References:
    """Each list has the latest paper first."""
    known, now = browsing.details(collection), snapshot(collection)
    own = known[id]
    cites, cited_by = list[Reference](), list[Reference]()
    for other in now.ids[now.originals < 0].tolist() if own.record.is_paper else ():
        if other != id and known[other].record.is_paper:
            cites += (Reference(other, *cited) for cited in _cited(collection, id, own, known[other]))
            if sureness := [is_sure for _, is_sure in _cited(collection, other, known[other], own)]:
                cited_by.append(Reference(other, known[other].record, any(sureness)))
    return References(_latest(cites), _latest(cited_by))


def _latest(found: list[Reference]) -> list[Reference]:
    return sorted(found, key=lambda one: one.record.date or str(one.record.year or ""), reverse=True)[:_MOST_SHOWN]


def _cited(collection: Collection, id: int, citing: Document, other: Document) -> Iterator[tuple[Record, bool]]:
    """The papers in the other file that this one cites, and whether each is certain. Dates tell namesakes apart."""
    for record in (paper.record for paper in papers_in(other) if citing.cites):
        key = number_key(record.number or "")
        serial = key.partition("/")[0]
        written = next((one for one in citing.cites if key and serial in one and number_key(one) == key), None)
        if not written or key == number_key(citing.record.number or ""):
            continue
        if _NATIONAL.match(key):
            yield record, True
            continue
        stated = re.findall(rf"(?<![\d/]){re.escape(written)}{_CITED_DATE}", browsing.text_of(collection, id))
        is_own = bool(record.issuer) and issuer_key(record.issuer or "") == issuer_key(citing.record.issuer or "")
        if stated and record.year:
            dates = (f"{year}-{int(month):02}-{int(day):02}" for day, month, year in stated)
            if any(date.startswith(record.date or str(record.year)) for date in dates):
                yield record, bool(record.date) or is_own
        elif not (record.year and citing.record.year and record.year > citing.record.year):
            yield record, is_own and record.year == citing.record.year
