"""A Word report: the groups at a glance, then each group's documents, then the skipped files."""

from __future__ import annotations

import io
from typing import TYPE_CHECKING, BinaryIO

from docmining.reports import comparison
from docmining.reports.common import Reportable, Sorted, Translate, number, one_line
from docmining.reports.outline import Entry, Outline, Section, outline
from docmining.reports.tables import Cell, Column, Table, choice_table, sections_table, skipped_table
from docmining.reports.word import Report

if TYPE_CHECKING:
    from docmining.comparing import Comparison

MOST_LISTED = 3000  # documents, about a hundred pages


def render(result: Reportable, stream: BinaryIO, translate: Translate) -> None:
    _ = translate
    view = outline(result, _) if isinstance(result, Sorted) else comparison.comparison_outline(result, _)
    report = Report(view.title, _)
    report.text(" · ".join(view.fact_lines))
    for note in view.notes:
        report.text(note, "Note")
    if isinstance(result, Sorted):
        _add_sections(report, view, _)
    else:
        _add_comparison(report, result, _)
    if result.skipped:
        skipped = skipped_table(result, _)
        report.text(skipped.title, "Heading 1")
        report.table(Table(skipped.title, skipped.columns, list(skipped.rows)[:MOST_LISTED]))
        _say_unlisted(report, len(result.skipped) - MOST_LISTED, _)
    if choice := getattr(result, "choice", None):
        scores = choice_table(choice, _)
        report.text(scores.title, "Heading 1")
        report.text(_("A higher score means a clearer division."), "Note", keep_with_next=True)
        report.table(scores)
    packed = io.BytesIO()  # a zip that fails half way complains again when it is collected
    report.document.save(packed)
    stream.write(packed.getbuffer())


def _add_comparison(report: Report, result: Comparison, _: Translate) -> None:
    report.turn_page_sideways()
    report.table(comparison.methods_table(result, _))
    report.text(comparison.explain_measures(result, _), "Note")
    for trial in result.trials:
        if confusion := comparison.confusion(result, trial, _):
            # A column for each label would not fit the page.
            rows = [(group, sum(counts), confusion.spell_out(counts, _)) for group, counts in confusion.rows]
            columns = [Column("", _("Group"), 30), Column("", _("Documents"), 11), Column("", _("Labels"), 59)]
            report.text(_("Confusion table") + f": {trial.method}", "Heading 1")
            report.table(Table(trial.method, columns, rows))
    if result.curves:
        curves = comparison.curves_table(result, _)
        report.text(curves.title, "Heading 1")
        report.table(curves)


def _add_sections(report: Report, view: Outline, _: Translate) -> None:
    report.table(sections_table(view, _))
    if view.proposes_titles:
        report.text("* " + _("The document has no heading, so this title was taken from its text."), "Note")
    quota = view.quota(MOST_LISTED)
    for section in view.sections:
        _add_section(report, view, section, quota, _)


def _add_section(report: Report, view: Outline, section: Section, quota: int, _: Translate) -> None:
    mark = f"{section.id}. " if section.id else ""
    report.text(f"{mark}{section.title} ({number(section.size, _)})", "Heading 1")
    if section.terms:
        report.text(_("Key terms") + ": " + ", ".join(section.terms), "Note", keep_with_next=True)
    columns = [Column("title", _("Title"), 56), Column("name", _("Name"), 28), Column("score", view.score_heading, 16)]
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
