"""A Word report: the groups at a glance, breakdowns and each group's documents, or the findings on comments."""

from collections import Counter
from collections.abc import Sequence
from math import ceil
from typing import BinaryIO

from docmining.reports.content import method_tables
from docmining.reports.content.breakdowns import Breakdown, breakdown, explain_shares, reported_breakdowns
from docmining.reports.content.findings import Findings, explain_counts, findings_of, findings_outline
from docmining.reports.content.outline import (
    Entry,
    Outline,
    Section,
    choice_table,
    counts_table,
    outline,
    size_bars,
    skipped_runs,
    skipped_table,
)
from docmining.reports.content.topic_counts import TopicCount
from docmining.reports.formatting import (
    Cell,
    Column,
    Reportable,
    Sorted,
    Table,
    Translate,
    method_name,
    number,
    one_line,
    percent,
)
from docmining.reports.writers.word_style import Report
from docmining.values.comparisons import Comparison

MOST_LISTED = 3000  # documents, about a hundred pages
_MANY_ROWS, _ROWS_QUOTED = 300, 100  # a report on a long table is read for its findings, and the rows are in Excel
_VALUES_ACROSS = 6  # columns of a breakdown that fit a page
_ROWS_ON_PAGE = 30
_TOPICS_NAMED, _WORDS_NAMED, _MOST_REASONS = 2, 10, 20


def render(result: Reportable, stream: BinaryIO, translate: Translate, by: Sequence[str] | None = None) -> None:
    _ = translate
    if found := findings_of(result, _):
        view = findings_outline(result, found, _)
    else:
        view = outline(result, _) if isinstance(result, Sorted) else method_tables.comparison_outline(result, _)
    report = Report(view.title, _)
    report.text(" · ".join(view.fact_lines))
    if found:
        _add_findings(report, found, by, _)
    for note in view.notes:
        report.text(note, "Note")
    if isinstance(result, Sorted) and not found:
        _add_sorted(report, result, view, by, _)
    elif isinstance(result, Comparison):
        _add_comparison(report, result, _)
    if found:  # a sheet may have hundreds of blank rows, and Excel lists them
        for reason, count in Counter(item.message.text(_) for item in result.skipped).most_common(_MOST_REASONS):
            report.text(f"{_('Skipped')} ({number(count, _)}): {reason}", "Note")
    elif result.skipped:
        report.text(_("Skipped"), "Heading 1")
        _add_first_rows(report, skipped_table(skipped_runs(result.skipped), _), MOST_LISTED, _)
    report.document.save(stream)


def _add_findings(report: Report, found: Findings, by: Sequence[str] | None, _: Translate) -> None:
    breakdowns, counts = reported_breakdowns(found.tagging, by, _), found.table(_)
    report.text(_("Findings"), "Heading 1")
    for sentence in found.sentences:
        report.text(sentence, "List Bullet")
    report.text(explain_counts(_), "Note")
    report.text(_("Comments on each topic"), "Heading 1")
    report.chart(found.bars(_))
    report.table(_with_columns(counts, range(len(counts.columns) - 1)), len(found.topics) <= _ROWS_ON_PAGE)
    for counted in sorted(breakdowns, key=lambda counted: counted.kind != "dates"):
        _add_shares(report, found, counted, _)
    report.text(_("What people say"), "Heading 1")
    rows = (document.row for document in found.tagging.columns.documents)
    is_one_table = len({row and (row.table.name, row.table.sheet) for row in rows}) == 1
    for topic in found.topics:
        if found.complaint_quotes[topic.id] or found.praise_quotes[topic.id]:
            _add_quotes(report, found, topic, is_one_table, _)
    report.text(_("Source"), "Heading 1")
    report.text(_("The Excel report has every comment with its topics."), "Note")


def _add_shares(report: Report, found: Findings, counted: Breakdown, _: Translate) -> None:
    report.text(counted.title, "Heading 1")
    if found.periods and counted.column == found.tagging.columns.date_column:
        report.text(found.sentences[-1], keep_with_next=True)
    if chart := counted.lines(_):
        report.text(chart.title, "Label", keep_with_next=True)
        report.chart(chart)
    if counted.kind != "dates" and len(counted.values) >= _VALUES_ACROSS:
        report.table(_digest(counted, _), on_one_page=True)
        report.text(
            _("Shares are of the comments in each row. One stands out if it is clearly above that among all."), "Note"
        )
        return
    table = counted.main_table(_)
    shown = [at for at, key in enumerate(counted.keys, 1) if key or counted.kind != "dates"][1 - _VALUES_ACROSS :]
    report.table(_with_columns(table, [0, *shown, -1]), len(counted.groups) <= _ROWS_ON_PAGE)
    rest = [_("The other periods are in the total, and in the Excel report.")] * (len(shown) < len(counted.keys))
    report.text(" ".join([explain_shares(_), *rest]), "Note")


def _digest(counted: Breakdown, _: Translate) -> Table:
    """A row for each value, when a column for each would not fit the page."""
    complaints, *shares = counted.share_cells(_)
    subjects = [(title, row) for (_id, title), row in zip(counted.groups[: counted.subjects], shares, strict=False)]
    rows: list[Sequence[Cell]] = []
    for at in counted.ranked:
        raised = sorted(((title, row[at]) for title, row in subjects if row[at].value), key=lambda one: -one[1].value)
        topics = "; ".join(f"{title} {share.text}" for title, share in raised[:_TOPICS_NAMED])
        if unusual := "; ".join(f"{title} {share.text}" for title, share in raised if share.stands_out):
            topics += "\n" + _("Stands out") + f": {unusual}"
        rows.append((counted.values[at], counted.totals[at], complaints[at], topics))
    headings = counted.column, _("Comments"), _("With a complaint"), _("Raised most")
    return Table(counted.title, list(map(Column, headings, headings, (22, 13, 13, 56))), rows)


def _add_quotes(report: Report, found: Findings, topic: TopicCount, is_one_table: bool, _: Translate) -> None:
    report.text(f"{topic.title}: {number(topic.comments, _)} ({percent(topic.share, _)})", "Heading 2")
    if terms := next(group.terms for group in found.tagging.groups if group.id == topic.id):
        report.text(_("Key terms") + ": " + ", ".join(terms[:_WORDS_NAMED]), "Note", keep_with_next=True)
    tones = (
        (_("Complaints"), topic.complaints, found.complaint_quotes),
        (_("Praise"), topic.praise, found.praise_quotes),
    )
    for label, count, quotes in tones:
        if count:
            line = f"{label}: {number(count, _)} ({percent(count / topic.comments, _)})"
            report.text(line, "Label", keep_with_next=bool(quotes[topic.id]))
        for quote in quotes[topic.id]:
            row = found.tagging.columns.documents[quote.row].row
            source = _("row {number}").format(number=row.number) if row and is_one_table else quote.name
            report.text(f"“{quote.text}” ({source})", "Quote")


def _with_columns(table: Table, positions: Sequence[int]) -> Table:
    rows = [[row[at] for at in positions] for row in table.rows]
    return Table(table.title, [table.columns[at] for at in positions], rows)


def _add_sorted(report: Report, result: Sorted, view: Outline, by: Sequence[str] | None, _: Translate) -> None:
    breakdowns = reported_breakdowns(view, by, _)
    _add_overview(report, view, _)
    if view.proposes_titles:
        report.text("* " + _("The document has no heading, so this title was taken from its text."), "Note")
    for counted in breakdowns:
        is_long = counted.kind == "dates" and len(counted.values) > 2 * _VALUES_ACROSS
        yearly = breakdown(result, counted.column, _, "year") if is_long else counted
        _add_breakdown(report, counted, (yearly if sum(map(bool, yearly.keys)) > 1 else counted).table(_), _)
    are_many_rows = view.total > _MANY_ROWS and all(one.document.row for one in result.documents)
    quota = view.quota(_ROWS_QUOTED if are_many_rows else MOST_LISTED)
    for section in view.sections:
        _add_section(report, view, section, quota, _)


def _add_comparison(report: Report, result: Comparison, _: Translate) -> None:
    report.turn_page(sideways=True)
    report.table(method_tables.methods_table(result, _))
    report.text(method_tables.explain_measures(result, _), "Note")
    for trial in result.trials:
        if confusion := method_tables.confusion(result, trial, _):
            # A column for each label would not fit the page.
            rows = [(group, sum(counts), confusion.spell_out(counts, _)) for group, counts in confusion.rows]
            columns = [Column("", _("Group"), 30), Column("", _("Documents"), 11), Column("", _("Labels"), 59)]
            report.text(_("Confusion table") + f": {method_name(trial.method, _)}", "Heading 1")
            report.table(Table(trial.method, columns, rows))
    if result.curves:
        curves = method_tables.curves_table(result, _)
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


def _add_breakdown(report: Report, counted: Breakdown, table: Table, _: Translate) -> None:
    report.text(counted.title, "Heading 1")
    report.chart(counted.bars(_))
    count = len(table.columns) - 1
    across = ceil(count / ceil(count / _VALUES_ACROSS))  # slices of equal width
    for start in range(1, count + 1, across):
        report.table(_with_columns(table, [0, *range(start, count + 1)[:across]]))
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
