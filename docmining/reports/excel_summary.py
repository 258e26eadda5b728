"""The sheets that one prints: the summary of the groups, and each breakdown, as a native chart above a table."""

from collections.abc import Sequence
from typing import Any

from docmining.reports.breakdowns import Breakdown
from docmining.reports.cells import Cell
from docmining.reports.common import Translate
from docmining.reports.excel import CENTRED, HEADER, NOTE, ROW_PIXELS, RULED, TITLE, Book, chart_height, fit_row
from docmining.reports.figures.bars import MOST_BARS, Bars, breakdown_bars, size_bars
from docmining.reports.sections import Outline, Section
from docmining.reports.tables import Column, Table, counts_table, explain_mentions

QUOTES = 3
_TERMS = 6
_TEXT = {"align": "left", "indent": 1}  # which keeps neighbouring quotes apart


def add_summary(book: Book, view: Outline, _: Translate) -> None:
    sheet = book.add_sheet(_("Summary"))
    sheet.hide_gridlines(2)
    book.write(sheet, 0, 0, view.title, TITLE)
    notes = [" · ".join(view.fact_lines), *([explain_mentions(_)] if view.has_mentions else [])]
    for row, note in enumerate(notes, 1):
        book.write(sheet, row, 0, note, NOTE)
    bars = size_bars(view, _)
    top = _below_chart(len(notes) + 2, bars)
    groups = _sections_table(view, [(section.id, section.title) for section in view.sections], view.sections, _)
    end = _write_table(book, sheet, top, groups)
    if parts := [(section, part) for section in view.sections for part in section.subsections]:
        names = [(section.id, f"{section.title} › {part.title}") for section, part in parts]
        book.write(sheet, end + 1, 0, _("Subgroups"), TITLE)
        sheet.set_h_pagebreaks([end + 1])
        _write_table(book, sheet, end + 2, _sections_table(view, names, [part for _section, part in parts], _))
    if bars.labels:
        keys = [column.key for column in groups.columns]
        places = [keys.index(key) for key in ("title", "size", "mentions") if key in keys]
        labels, *counts = ([sheet.name, top + 1, at, top + len(bars.labels), at] for at in places)
        sheet.insert_chart(len(notes) + 2, 0, book.add_chart(bars, labels, counts))


def add_breakdown(book: Book, counted: Breakdown, _: Translate) -> None:
    sheet, bars = book.add_sheet(counted.title), breakdown_bars(counted)
    sheet.hide_gridlines(2)
    sheet.fit_to_pages(1, 1 if len(counted.groups) <= MOST_BARS else 0)
    top = _below_chart(0, bars)
    _write_table(book, sheet, top, counted.table(_))
    lines = range(1, len(bars.series) + 1)
    if bars.by_time:
        labels, *counts = ([sheet.name, top + line, 1, top + line, len(bars.labels)] for line in (0, *lines))
    else:
        labels, *counts = ([sheet.name, top + 1, line, top + len(bars.labels), line] for line in (0, *lines))
    if counts and bars.labels:
        sheet.insert_chart(0, 0, book.add_chart(bars, labels, counts))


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
        *(Column("quote", quote.format(number=number), 40) for number in range(1, QUOTES + 1)),
    ]
    rows = [
        (
            *name,
            *counted,
            *[", ".join(section.terms[:_TERMS])] * has_terms,
            *(section.quotes(QUOTES) + [""] * QUOTES)[:QUOTES],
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
