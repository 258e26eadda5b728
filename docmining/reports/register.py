"""The register (mục lục văn bản) of each group: its papers in the order of their dates."""

import re
from collections.abc import Sequence
from datetime import date

from docmining.papers.kinds import full_title
from docmining.reports.cells import Cell, Link
from docmining.reports.column_classes import are_papers
from docmining.reports.common import Sorted, Translate
from docmining.reports.outline import outline
from docmining.reports.sections import Entry
from docmining.reports.tables import Column, Table
from docmining.values.records import Record, is_archive

_COPIES_NAMED = 3


def register_tables(result: Sorted, _: Translate) -> list[Table]:
    """Return one for each group that has a paper, or in an archive for every group. Each lists all of its group."""
    if not are_papers(result.documents):
        return []
    is_whole = is_archive(one.record for one in result.documents)
    columns = [
        Column("ordinal", _("No."), 8),
        Column("number", _("Number and symbol"), 21),
        Column("date", _("Date of issue"), 17),
        Column("subject", _("Kind and subject"), 50),
        Column("issuer", _("Issuer"), 23),
        Column("pages", _("Page count"), 11),
        Column("name", _("File"), 22),
        Column("remark", _("Notes"), 18),
    ]
    return [
        Table(section.title, columns, [_row(*line, _) for line in enumerate(sorted(section.entries, key=_order), 1)])
        for section in outline(result, _).sections
        if any(is_whole or entry.document.record.is_paper for entry in section.entries)
    ]


def _order(entry: Entry) -> tuple[bool, str, int, str]:
    """A paper whose year alone is known ends that year, and one with no year ends the register."""
    record = entry.document.record
    serial = re.match(r"\d{1,9}", record.number or "")
    return not record.year, record.date or f"{record.year}-99", int(serial[0]) if serial else 0, entry.document.name


def _row(ordinal: int, entry: Entry, _: Translate) -> Sequence[Cell]:
    document, record = entry.document, entry.document.record
    remarks = [*entry.remarks, *([entry.name_copies(_COPIES_NAMED, _)] if entry.copies else [])]
    return (
        ordinal,
        record.number,
        date.fromisoformat(record.date) if record.date else str(record.year or ""),
        _kind_and_subject(record, document.title),
        record.issuer,
        record.pages,
        Link(document.name, document.origin.path) if document.origin else document.name,
        " ".join(remarks),
    )


def _kind_and_subject(record: Record, title: str) -> str:
    if not record.kind:
        return record.subject or title
    if not record.subject:
        return title if title.lower().startswith(record.kind.lower()) else f"{record.kind}: {title}"
    return full_title(record.kind, record.subject)
