"""An Excel workbook: the user's own sheet with its groups, a summary, breakdowns, the documents, and notes."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from docmining.files import Names
from docmining.reports.content import method_tables
from docmining.reports.content.breakdowns import Breakdown, explain_shares, reported_breakdowns
from docmining.reports.content.documents_table import documents_table
from docmining.reports.content.findings import Findings, explain_counts, findings_of, findings_outline
from docmining.reports.content.outline import (
    Outline,
    Section,
    choice_table,
    counts_table,
    outline,
    size_bars,
    skipped_table,
)
from docmining.reports.content.register import Register, register_tables
from docmining.reports.content.user_columns import Classes, types_of
from docmining.reports.formatting import (
    GENERATOR,
    MOST_BARS,
    Bars,
    Cell,
    Column,
    Formatted,
    Reportable,
    Sorted,
    Table,
    Translate,
    method_name,
)
from docmining.reports.writers.excel_copy import add_copies
from docmining.reports.writers.excel_style import (
    CENTRED,
    HEADER,
    NOTE,
    ROW_PIXELS,
    RULED,
    TITLE,
    WRAPPED,
    Book,
    chart_height,
    fit_row,
)
from docmining.values.comparisons import Comparison
from docmining.values.progress import Progress, no_progress
from docmining.values.results import BLAME, NEITHER, PRAISE

MOST_IN_MEMORY = 50_000  # documents; more go through files, a third slower, since a million would take gigabytes
_MOST_PAGE_BREAKS = 1023  # Excel's own limit

_FIRST_FREE_ROW = 3  # of the summary
_QUOTES = 3
_TERMS = 6
_TEXT = {"align": "left", "indent": 1}  # which keeps neighbouring quotes apart


def render(
    result: Reportable,
    stream: BinaryIO,
    translate: Translate,
    by: Sequence[str] | None = None,
    progress: Progress = no_progress,
    register: Register | None = None,
) -> None:
    _ = translate
    listed = result.documents if isinstance(result, Sorted) else ()
    # A table's row is on two sheets, and each topic of a comment on a third.
    total = sum(1 + bool(one.document.row) + len(getattr(one, "topics", ())) for one in listed)
    mode = "constant_memory" if len(listed) > MOST_IN_MEMORY else "in_memory"
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        workbook = Workbook(stream, {mode: True, "tmpdir": scratch, "use_zip64": True})
        workbook.set_properties({"author": GENERATOR})
        book = Book(workbook, _, lambda done: progress("writing", min(done, total), total))
        if isinstance(result, Sorted):
            view = _add_sorted(book, result, by, register, _)
        else:
            view = _add_comparison(book, result, _)
        if result.skipped:
            book.add_table(skipped_table(((item.name, item.message) for item in result.skipped), _))
        if choice := getattr(result, "choice", None):
            book.add_table(choice_table(choice, _))
        lines = [*view.fact_lines, *view.notes]
        book.add_table(Table(_("Notes"), [Column("note", _("Notes"), 120)], [[line] for line in lines]))
        progress("saving", 0, 0)
        try:
            workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError, such as a full disk


def _add_sorted(
    book: Book, result: Sorted, by: Sequence[str] | None, register: Register | None, _: Translate
) -> Outline:
    found = findings_of(result, _)
    view = findings_outline(result, found, _) if found else outline(result, _)
    breakdowns = reported_breakdowns(found.tagging if found else view, by, _)
    add_copies(book, result, _)
    if found:
        _add_findings(book, view, found, _)
    else:
        _add_summary(book, view, _)
    if register and register.dossiers:
        _add_register(book, register_tables(register, _), _)
    for counted in breakdowns:
        _add_breakdown(book, counted, _)
    if found:
        book.add_table(_quotes_table(found, _), ruled=True)
        book.add_table(_mentions_table(found, [counted.column for counted in breakdowns], _))
    book.add_table(documents_table(result, _, for_people=True))
    return view


def _add_register(book: Book, registers: Sequence[Table], _: Translate) -> None:
    """One sheet, so that it can be filtered, on which each group starts a new page."""
    groups = [[(register.title, *row) for row in register.rows] for register in registers]
    columns = [Column("group", _("Group"), 22), *registers[0].columns]
    sheet = book.add_table(Table(_("Register"), columns, [row for rows in groups for row in rows]), ruled=True)
    sheet.set_h_pagebreaks([1 + end for end in accumulate(map(len, groups[:-1]))][:_MOST_PAGE_BREAKS])
    sheet.set_header("&C&B" + _("Register").upper())
    sheet.activate()


def _add_comparison(book: Book, result: Comparison, _: Translate) -> Outline:
    book.add_table(method_tables.methods_table(result, _))
    book.add_table(method_tables.curves_table(result, _))
    for trial in result.trials:
        if counts := method_tables.confusion(result, trial, _):
            book.add_table(counts.table(method_name(trial.method, _), _))
    book.add_table(method_tables.assignments_table(result, _))
    return method_tables.comparison_outline(result, _)


def _start_summary(book: Book, view: Outline, _: Translate) -> Any:
    sheet = book.add_sheet(_("Summary"))
    sheet.hide_gridlines(2)
    book.write(sheet, 0, 0, view.title, TITLE)
    book.write(sheet, 1, 0, " · ".join(view.fact_lines), NOTE)
    return sheet


def _add_summary(book: Book, view: Outline, _: Translate) -> None:
    sheet, bars = _start_summary(book, view, _), size_bars(view, _)
    top = _below_chart(_FIRST_FREE_ROW, bars)
    groups = _sections_table(view, [(section.id, section.title) for section in view.sections], view.sections, _)
    end = _write_table(book, sheet, top, groups)
    if parts := [(section, part) for section in view.sections for part in section.subsections]:
        names = [(section.id, f"{section.title} › {part.title}") for section, part in parts]
        book.write(sheet, end + 1, 0, _("Subgroups"), TITLE)
        sheet.set_h_pagebreaks([end + 1])
        _write_table(book, sheet, end + 2, _sections_table(view, names, [part for _section, part in parts], _))
    _chart_columns(book, sheet, _FIRST_FREE_ROW, bars, top, _positions(groups, "title", "size"))


def _add_findings(book: Book, view: Outline, found: Findings, _: Translate) -> None:
    sheet, bars, counts = _start_summary(book, view, _), found.bars(_), found.table(_)
    paragraphs = [*((sentence, WRAPPED) for sentence in found.sentences), (explain_counts(_), WRAPPED | NOTE)]
    for row, (text, style) in enumerate(paragraphs, _FIRST_FREE_ROW):
        sheet.merge_range(row, 0, row, len(counts.columns) - 1, "")
        book.write(sheet, row, 0, text, style)
        fit_row(sheet, row, [(text, sum(column.width for column in counts.columns))])
    top = _below_chart(row + 2, bars)
    sheet.set_portrait()
    _write_table(book, sheet, top, counts)
    _chart_columns(book, sheet, row + 2, bars, top, _positions(counts, "title", "complaints", "praise", "neither"))


def _add_breakdown(book: Book, counted: Breakdown, _: Translate) -> None:
    sheet, bars, table = book.add_sheet(counted.title), counted.lines(_) or counted.bars(_), counted.main_table(_)
    sheet.hide_gridlines(2)
    sheet.fit_to_pages(1, 1 if len(counted.groups) <= MOST_BARS and counted.complaining is None else 0)
    top = _below_chart(0, bars)
    end = _write_table(book, sheet, top, table)
    if counted.complaining is not None:
        book.write(sheet, end, 0, explain_shares(_), NOTE)
        book.write(sheet, end + 2, 0, _("The same as counts"), TITLE)
        sheet.set_h_pagebreaks([end + 2])
        _write_table(book, sheet, end + 3, counted.table(_))
    if not (bars.by_time or bars.in_percent):
        _chart_columns(book, sheet, 0, bars, top, range(len(bars.series) + 1))
    elif bars.series and bars.labels:  # each series is a row of the table
        # For comments, the rows of the totals and of the complaints stand above those of the topics.
        first = 1 if counted.complaining is None else 3 if bars.by_time else 2
        left, lines = 1 + counted.values.index(bars.labels[0]), [0, *range(first, first + len(bars.series))]
        labels, *counts = ([sheet.name, top + line, left, top + line, left + len(bars.labels) - 1] for line in lines)
        sheet.insert_chart(0, 0, book.add_chart(bars, labels, counts))


def _chart_columns(book: Book, sheet: Any, row: int, bars: Bars, top: int, positions: Iterable[int]) -> None:
    """Draw the table whose header is in row `top`. `positions` are the columns of the labels and of each series."""
    labels, *counts = ([sheet.name, top + 1, at, top + len(bars.labels), at] for at in positions)
    if counts and bars.labels:
        sheet.insert_chart(row, 0, book.add_chart(bars, labels, counts))


def _positions(table: Table, *keys: str) -> list[int]:
    return list(map([column.key for column in table.columns].index, keys))


def _quotes_table(found: Findings, _: Translate) -> Table:
    tones = (_("Complaint"), found.complaint_quotes), (_("Praise"), found.praise_quotes)
    rows = [
        (topic.title, tone, quote.text, quote.name)
        for topic in found.topics
        for tone, quotes in tones
        for quote in quotes[topic.id]
    ]
    return Table(_("What people say"), _mention_columns(_), rows)


def _mention_columns(_: Translate) -> list[Column]:
    headings = {_("Topic"): 28, _("Tone"): 14, _("What it says"): 80, _("Name"): 28}
    return [Column(heading, heading, width) for heading, width in headings.items()]


def _typed(classes: Classes) -> list[Cell]:
    """So that a pivot table sorts them, and can gather days into months."""
    if classes.days is not None:
        return classes.days.tolist()
    numbers = {text: Formatted(text, *number) for text, number in types_of(classes.order).items()}
    return [numbers.get(value, value) for value in classes.values]


def _mentions_table(found: Findings, by: Sequence[str], _: Translate) -> Table:
    """A row for each topic of each comment, which a pivot table can count by topic, tone and the other columns."""
    tagging, titles = found.tagging, {topic.id: topic.title for topic in found.topics}
    tones = {BLAME: _("Complaint"), PRAISE: _("Praise"), NEITHER: _("Neither")}
    columns, values = _mention_columns(_), [_typed(tagging.columns.classes(column)) for column in by]
    names = Names(*(column.heading for column in columns))
    columns += [Column(column, names.claim(column), 18) for column in by]
    comments = zip(tagging.mentions(list(range(len(tagging)))), tagging.columns.documents, *values, strict=True)
    rows = (
        (titles[one.group], tones[one.tone], one.sentence, document.name, *classes)
        for mentions, document, *classes in comments
        for one in mentions
    )
    return Table(_("Mentions"), columns, rows)


def _sections_table(
    view: Outline, names: Sequence[tuple[int | None, str]], sections: Sequence[Section], _: Translate
) -> Table:
    counts = counts_table(view, sections, _)
    has_terms = any(section.terms for section in sections)
    are_comments = any(entry.document.document.row for section in sections for entry in section.entries[:1])
    quote = _("Quote {number}") if are_comments else _("Example {number}")
    columns = [
        Column("id", _("No."), 6),
        Column("title", view.section_heading, 28),
        *counts.columns,
        *[Column("terms", _("Key terms"), 30)] * has_terms,
        *(Column("quote", quote.format(number=number), 40) for number in range(1, _QUOTES + 1)),
    ]
    rows = [
        (
            *name,
            *counted,
            *[", ".join(section.terms[:_TERMS])] * has_terms,
            *(section.quotes(_QUOTES) + [""] * _QUOTES)[:_QUOTES],
        )
        for name, section, counted in zip(names, sections, counts.rows, strict=True)
    ]
    return Table(view.sections_heading, columns, rows)


def _below_chart(row: int, bars: Bars) -> int:
    return row + chart_height(bars) // ROW_PIXELS + 2


def _write_table(book: Book, sheet: Any, top: int, table: Table) -> int:
    """Write a table from this row down, and return the row after it."""
    rows: list[Sequence[Cell]] = list(table.rows)
    aligned = [_TEXT if any(isinstance(row[at], str) for row in rows) else CENTRED for at in range(len(table.columns))]
    for at, column in enumerate(table.columns):
        sheet.set_column(at, at, column.width)
        book.write(sheet, top, at, column.heading, HEADER | aligned[at] | {"text_wrap": True})
    widths = [column.width for column in table.columns]
    fit_row(sheet, top, ((column.heading, column.width) for column in table.columns))
    for number, row in enumerate(rows, top + 1):
        for at, value in enumerate(row):
            is_name = table.columns[at].key in ("title", "group")
            book.write(sheet, number, at, value, RULED | aligned[at] | {"bold": is_name})
        fit_row(sheet, number, zip(row, widths, strict=True))
    return top + 1 + len(rows)
