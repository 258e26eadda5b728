"""The register (mục lục văn bản) of each folder: its papers in the order of their dates."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from math import inf
from typing import NamedTuple

from docmining.papers.kinds import DRAFT, full_title
from docmining.reports.content.layouts import check_layout, layout_values
from docmining.reports.content.outline import Entry, outline
from docmining.reports.formatting import Cell, Column, Link, Sorted, Table, Translate
from docmining.values.records import Record

_COPIES_NAMED = 3
# A filing scheme's names start with their codes: "05.TCCB Hồ sơ nâng lương", "12. Đất đai".
_CODED = re.compile(r"(?P<code>\d{1,3}[./-][A-ZĐ][A-ZĐ\d./-]*[A-ZĐ\d]|\d{1,3}(?=[.)] | [–-] ))[ .:)–-]+(?P<title>.+)")


@dataclass(frozen=True)
class RegisterLine:
    """One paper. It holds no suggestion, so that none can be printed."""

    record: Record
    title: str  # of the document, which stands in where the record has no subject
    is_proposed: bool  # that title is of our making
    name: str  # of its file
    path: str | None = None
    remarks: str = ""


class Dossier(NamedTuple):
    """A folder of papers (hồ sơ)."""

    title: str
    code: str
    lines: Sequence[RegisterLine]


class Register(NamedTuple):
    office: str
    dossiers: Sequence[Dossier]


def make_register(result: Sorted, _: Translate = str, office: str = "", layout: str | None = None) -> Register:
    """With a dossier for each group, or for each folder that the layout makes. Duplicates get no line."""
    folders: dict[str, list[RegisterLine]] = defaultdict(list)
    for title, entry in filed_entries(result, _, layout):
        folders[title] += lines_of(entry, _)
    return as_register(office, sorted(folders.items()) if layout else folders.items())


def filed_entries(result: Sorted, _: Translate, layout: str | None) -> Iterator[tuple[str, Entry]]:
    """Each document with the title of its dossier. A subgroup is no dossier of its own."""
    pattern, view = check_layout(layout), outline(result, _)
    for section in sorted(view.sections, key=lambda section: section.id or inf):  # a group's size changes monthly
        for entry in section.entries:
            values = layout_values(entry.document, section.title, "")
            yield " – ".join(pattern.folder_names(values, _)) or view.title, entry


def lines_of(entry: Entry, _: Translate) -> list[RegisterLine]:
    """One line for each paper in the file."""
    document, later = entry.document, entry.document.later_papers
    remarks = [*entry.remarks, *([entry.name_copies(_COPIES_NAMED, _)] if entry.copies else [])]
    file = document.name, document.origin.path if document.origin else None
    is_own = getattr(document, "title_source", "") == "user"
    is_stated = bool(document.document.heading) and not (entry.proposed or document.suggested.subject)
    lines = [RegisterLine(document.record, document.title, not (is_own or is_stated), *file, " ".join(remarks))]
    for paper in later:
        where = _("From page {page} of the file.").format(page=paper.first_page)
        lines.append(RegisterLine(paper.record, "", False, *file, where))
    return lines


def as_register(office: str, folders: Iterable[tuple[str, Sequence[RegisterLine]]]) -> Register:
    """Folders are numbered from 01, as Nghị định 30/2020 says, unless their titles start with codes."""
    filled = [(title, _CODED.fullmatch(title), sorted(lines, key=_order)) for title, lines in folders if lines]
    has_codes = any(coded for _, coded, _ in filled)
    dossiers = [
        Dossier(coded["title"], coded["code"], lines)
        if coded
        else Dossier(title, "" if has_codes else f"{at:02}", lines)
        for at, (title, coded, lines) in enumerate(filled, 1)
    ]
    return Register(office, dossiers)


def register_tables(register: Register, _: Translate) -> list[Table]:
    """For Excel, which also has room for each paper's file."""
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
        Table(dossier.title, columns, [_row(*line) for line in enumerate(dossier.lines, 1)])
        for dossier in register.dossiers
    ]


def date_of(record: Record) -> date | str:
    return date.fromisoformat(record.date) if record.date else str(record.year or "")


def kind_and_subject(line: RegisterLine) -> str:
    """Archivists put a title that is not the paper's own in square brackets."""
    record, title = line.record, line.title
    if record.subject or not title:
        title = full_title(record.kind, record.subject)
    elif record.kind:
        rest = re.sub(rf"(?i)^({DRAFT} )?{re.escape(record.kind)}\b[: ]*(số \S*\d\S*)?", "", title)
        title = f"{record.kind} [{rest}]" if rest else record.kind
    elif line.is_proposed:
        title = f"[{title}]"
    return f"{DRAFT} {title}".strip() if record.draft and not title.startswith(DRAFT) else title


def _order(line: RegisterLine) -> tuple[bool, str, int, str]:
    """A paper whose year alone is known ends that year, and one with no year ends the register."""
    record = line.record
    serial = re.match(r"\d{1,9}", record.number or "")
    return not record.year, record.date or f"{record.year}-99", int(serial[0]) if serial else 0, line.name


def _row(ordinal: int, line: RegisterLine) -> Sequence[Cell]:
    record, file = line.record, Link(line.name, line.path) if line.path else line.name
    title = kind_and_subject(line)
    return ordinal, record.number, date_of(record), title, record.issuer, record.pages, file, line.remarks
