"""The papers of a collection that a paper cites by number, and those that cite it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from docmining.papers.kinds import paper_title
from docmining.papers.symbols import issuer_key, number_key
from docmining.values.documents import Document
from docmining.values.records import Record
from docmining.workspace import browsing
from docmining.workspace.collection import Collection
from docmining.workspace.documents import papers_in
from docmining.workspace.snapshot import snapshot

_MOST_SHOWN = 100  # of each kind
_CITED_DATE = r"[\s,]+ngày\s+(\d\d?)\s*(?:tháng|[/.-])\s*(\d\d?)\s*(?:năm|[/.-])\s*(\d{4})"
_NATIONAL = re.compile(r"\d+/\d{4}/(?!.*(?:ub$|ubnd|hdnd))")  # the key of an act's number, which is never used twice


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
