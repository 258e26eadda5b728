"""A Word report: the groups at a glance, then each group's documents, then the skipped files."""

import io
from typing import BinaryIO

from docmining.records import Result
from docmining.reports.common import Reportable, Translate, number, one_line
from docmining.reports.outline import Entry, Outline, Section, outline
from docmining.reports.tables import Cell, Column, Table, choice_table, sections_table, skipped_table
from docmining.reports.word import Report

MOST_LISTED = 3000  # documents, about a hundred pages


def render(result: Reportable, stream: BinaryIO, translate: Translate) -> None:
    _ = translate
    view = outline(result, _)
    report = Report(view.title, _)
    report.text(" · ".join(f"{label}: {value}" for label, value in view.facts))
    for note in view.notes:
        report.text(note, "Note")
    report.table(sections_table(view, _))
    quota = view.quota(MOST_LISTED)
    if view.proposes_titles:
        report.text("* " + _("The document has no heading, so this title was taken from its text."), "Note")
    for section in view.sections:
        _add_section(report, view, section, quota, _)
    if result.skipped:
        skipped = skipped_table(result, _)
        report.text(skipped.title, "Heading 1")
        report.table(Table(skipped.title, skipped.columns, list(skipped.rows)[:MOST_LISTED]))
        _say_unlisted(report, len(result.skipped) - MOST_LISTED, _)
    if isinstance(result, Result) and result.choice:
        scores = choice_table(result.choice, _)
        report.text(scores.title, "Heading 1")
        report.text(_("A higher score means a clearer division."), "Note", keep_with_next=True)
        report.table(scores)
    packed = io.BytesIO()  # a zip that fails half way complains again when it is collected
    report.document.save(packed)
    stream.write(packed.getbuffer())


def _add_section(report: Report, view: Outline, section: Section, quota: int, _: Translate) -> None:
    mark = f"{section.id}. " if section.id else ""
    report.text(f"{mark}{section.title} ({number(section.size, _)})", "Heading 1")
    if section.terms:
        report.text(_("Key terms") + ": " + ", ".join(section.terms), "Note", keep_with_next=True)
    columns = [Column("title", _("Title"), 58), Column("name", _("Name"), 29), Column("score", view.score_heading, 13)]
    report.table(Table(section.title, columns, [_row(entry, _) for entry in section.entries[:quota]]))
    _say_unlisted(report, section.size_after(quota), _)


def _row(entry: Entry, _: Translate) -> list[Cell]:
    title = [
        entry.document.title + ("*" if entry.proposed and entry.document.title else ""),
        entry.remark,
        entry.other_columns,
    ]
    name = [entry.document.name, entry.name_copies(10, _) if entry.copies else ""]
    return [*("\n".join(one_line(line) for line in lines if line) for lines in (title, name)), float(entry.score)]


def _say_unlisted(report: Report, count: int, _: Translate) -> None:
    if count > 0:
        report.text(_("{count} more are listed in the Excel report.").format(count=number(count, _)), "Note")
