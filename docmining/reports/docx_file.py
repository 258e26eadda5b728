"""A Word report: the groups at a glance, breakdowns, and each group's documents."""

from collections.abc import Sequence
from math import ceil
from typing import BinaryIO

from docmining.reports import comparison
from docmining.reports.breakdowns import Breakdown, breakdown, breakdown_bars, reported_breakdowns
from docmining.reports.common import Reportable, Sorted, Translate, method_name, number, one_line
from docmining.reports.outline import (
    Entry,
    Outline,
    Section,
    choice_table,
    counts_table,
    explain_mentions,
    outline,
    size_bars,
)
from docmining.reports.skipped import skipped_runs, skipped_table
from docmining.reports.tables_and_charts import Cell, Column, Table
from docmining.reports.word import Report
from docmining.values.comparisons import Comparison

MOST_LISTED = 3000  # documents, about a hundred pages
_MANY_ROWS, _ROWS_QUOTED = 300, 100  # a report on a long table is read for its findings, and the rows are in Excel
_MOST_MENTIONS = 3
_VALUES_ACROSS = 6  # columns of a breakdown that fit a page


def render(result: Reportable, stream: BinaryIO, translate: Translate, by: Sequence[str] | None = None) -> None:
    _ = translate
    view = outline(result, _) if isinstance(result, Sorted) else comparison.comparison_outline(result, _)
    report = Report(view.title, _)
    report.text(" · ".join(view.fact_lines))
    for note in view.notes:
        report.text(note, "Note")
    if isinstance(result, Sorted):
        _add_sorted(report, result, view, by, _)
    else:
        _add_comparison(report, result, _)
    if result.skipped:
        report.text(_("Skipped"), "Heading 1")
        _add_first_rows(report, skipped_table(skipped_runs(result.skipped), _), MOST_LISTED, _)
    report.document.save(stream)


def _add_sorted(report: Report, result: Sorted, view: Outline, by: Sequence[str] | None, _: Translate) -> None:
    breakdowns = reported_breakdowns(view, by, _)
    _add_overview(report, view, _)
    if view.proposes_titles:
        report.text("* " + _("The document has no heading, so this title was taken from its text."), "Note")
    for counted in breakdowns:
        is_long = counted.kind == "dates" and len(counted.values) > 2 * _VALUES_ACROSS
        yearly = breakdown(result, counted.column, _, "year") if is_long else counted
        _add_breakdown(report, counted, (yearly if sum(map(bool, yearly.keys)) > 1 else counted).table(_))
    are_many_rows = view.total > _MANY_ROWS and all(one.document.row for one in result.documents)
    quota = view.quota(_ROWS_QUOTED if are_many_rows else MOST_LISTED)
    for section in view.sections:
        _add_section(report, view, section, quota, _)


def _add_comparison(report: Report, result: Comparison, _: Translate) -> None:
    report.turn_page(sideways=True)
    report.table(comparison.methods_table(result, _))
    report.text(comparison.explain_measures(result, _), "Note")
    for trial in result.trials:
        if confusion := comparison.confusion(result, trial, _):
            # A column for each label would not fit the page.
            rows = [(group, sum(counts), confusion.spell_out(counts, _)) for group, counts in confusion.rows]
            columns = [Column("", _("Group"), 30), Column("", _("Documents"), 11), Column("", _("Labels"), 59)]
            report.text(_("Confusion table") + f": {method_name(trial.method, _)}", "Heading 1")
            report.table(Table(trial.method, columns, rows))
    if result.curves:
        curves = comparison.curves_table(result, _)
        report.text(curves.title, "Heading 1")
        report.table(curves)
    if result.choice:
        scores = choice_table(result.choice, _)
        report.text(scores.title, "Heading 1")
        report.text(_("A higher score means a clearer division."), "Note", keep_with_next=True)
        report.table(scores)


def _add_overview(report: Report, view: Outline, _: Translate) -> None:
    report.chart(size_bars(view, _))
    parts = (" · ".join(f"{part.title} ({number(part.size, _)})" for part in s.subsections) for s in view.sections)
    names = [f"{one_line(view.heading(s))}\n{one_line(p)}".strip() for s, p in zip(view.sections, parts, strict=True)]
    counts = counts_table(view, view.sections, _)
    rows = [(name, *counted) for name, counted in zip(names, counts.rows, strict=True)]
    report.table(Table(counts.title, [Column("title", view.section_heading, 54), *counts.columns], rows))
    if view.has_mentions:
        report.text(explain_mentions(_), "Note")


def _add_breakdown(report: Report, counted: Breakdown, table: Table) -> None:
    report.text(counted.title, "Heading 1")
    report.chart(breakdown_bars(counted))
    count = len(table.columns) - 1
    across = ceil(count / ceil(count / _VALUES_ACROSS))  # slices of equal width
    for start in range(1, count + 1, across):
        shown = [0, *range(start, count + 1)[:across]]
        rows = [[row[at] for at in shown] for row in table.rows]
        report.table(Table(table.title, [table.columns[at] for at in shown], rows))
        report.text("", "Note")  # or Word would join the tables


def _add_section(report: Report, view: Outline, section: Section, quota: int, _: Translate) -> None:
    _add_heading(report, view.heading(section), section, "Heading 1", _)
    for part in section.parts(_):
        if part is not section:
            _add_heading(report, part.title, part, "Heading 2", _)
        if not part.entries:
            continue
        is_row = part.entries[0].document.document.row is not None
        columns = [
            Column("title", _("Text") if is_row else _("Title"), 70 if is_row else 56),
            Column("name", _("Name"), 24 if is_row else 28),
            Column("score", view.score_heading, 16),
        ]
        report.table(Table(part.title, columns, [_row(entry, _) for entry in part.entries[:quota]]))
        _say_unlisted(report, part.size_after(quota), _)


def _add_heading(report: Report, title: str, section: Section, style: str, _: Translate) -> None:
    report.text(f"{title} ({number(section.size, _)})", style)
    if section.terms:
        report.text(_("Key terms") + ": " + ", ".join(section.terms), "Note", keep_with_next=True)
    if section.mentions:
        count = number(len(section.mentions), _)
        report.text(_("Documents elsewhere that mention it: {count}").format(count=count), "Note", keep_with_next=True)
        for document, sentence in section.mentions[:_MOST_MENTIONS]:
            report.text(f"“{sentence}” ({document.name})", "Quote")


def _row(entry: Entry, _: Translate) -> list[Cell]:
    title = [entry.text + ("*" if entry.proposed and entry.text else ""), *entry.remarks, entry.other_columns(_)]
    name = [entry.document.name, entry.name_copies(10, _) if entry.copies else ""]
    return [*("\n".join(one_line(line) for line in lines if line) for lines in (title, name)), entry.score]


def _add_first_rows(report: Report, table: Table, most: int, _: Translate) -> None:
    rows = list(table.rows)
    report.table(Table(table.title, table.columns, rows[:most]))
    _say_unlisted(report, len(rows) - most, _)


def _say_unlisted(report: Report, count: int, _: Translate) -> None:
    if count > 0:
        report.text(_("{count} more are listed in the Excel report.").format(count=number(count, _)), "Note")
