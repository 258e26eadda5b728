"""An Excel workbook: a sheet of groups, one of documents, one of skipped files, and notes on the run."""

import io
from collections.abc import Iterator
from itertools import chain, islice
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from docmining.reports import comparison
from docmining.reports.common import GENERATOR, Names, Reportable, Sorted, Translate, printable
from docmining.reports.outline import outline
from docmining.reports.tables import (
    Column,
    Table,
    cell_text,
    choice_table,
    documents_table,
    sections_table,
    skipped_table,
)

# Excel's own limits. More rows go on further sheets.
SHEET_ROWS = 1_048_575  # below the header
_SHEET_COLUMNS = 16_384
_CELL_LENGTH = 32_767  # in UTF-16 units
_HEADER = {"bold": True, "bg_color": "#E8EEF5", "bottom": 1, "bottom_color": "#9FB3C8", "valign": "vcenter"}


def render(result: Reportable, stream: BinaryIO, translate: Translate) -> None:
    packed = io.BytesIO()
    # Rows pass through temporary files, since a million of them would take gigabytes of memory.
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = Workbook(packed, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        book.set_properties({"author": GENERATOR})
        names = Names()
        for table in _tables(result, translate):
            for part in _parts(table):
                _add_sheet(book, names.claim(table.title[:25]), part, translate)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError, such as a full disk
    stream.write(packed.getbuffer())


def _tables(result: Reportable, _: Translate) -> Iterator[Table]:
    if isinstance(result, Sorted):
        view = outline(result, _)
        yield sections_table(view, _)
        yield documents_table(result, _)
    else:
        view = comparison.comparison_outline(result, _)
        yield comparison.methods_table(result, _)
        yield comparison.curves_table(result, _)
        for trial in result.trials:
            if counts := comparison.confusion(result, trial, _):
                yield counts.table(trial.method, _)
        yield comparison.assignments_table(result, _)
    yield skipped_table(result, _)
    if choice := getattr(result, "choice", None):
        yield choice_table(choice, _)
    lines = [*view.fact_lines, *view.notes]
    yield Table(_("Notes"), [Column("note", _("Notes"), 120)], [[line] for line in lines])


def _parts(table: Table) -> Iterator[Table]:
    """Split a table into sheets, of which even an empty table has one. Use up each part before taking the next."""
    rows = iter(table.rows)
    yield Table(table.title, table.columns, islice(rows, SHEET_ROWS))
    for first in rows:
        yield Table(table.title, table.columns, chain([first], islice(rows, SHEET_ROWS - 1)))


def _add_sheet(book: Any, name: str, table: Table, _: Translate) -> None:
    sheet = book.add_worksheet(name)
    columns = table.columns[:_SHEET_COLUMNS]
    header, decimals = book.add_format(_HEADER), book.add_format({"num_format": "0.000", "align": "left"})
    whole = book.add_format({"align": "left"})  # under its heading, which the filter's button keeps from the right
    sheet.set_row(0, 22)
    for index, column in enumerate(columns):
        sheet.set_column(index, index, max(column.width, min(len(column.heading), 30) + 4))
        _write_text(sheet, 0, index, column.heading, header)
    last = 0
    for last, row in enumerate(table.rows, 1):
        for index, value in enumerate(row):
            if isinstance(value, bool):
                sheet.write_string(last, index, cell_text(value, _))
            elif isinstance(value, int | float):
                sheet.write_number(last, index, value, decimals if isinstance(value, float) else whole)
            elif value:
                _write_text(sheet, last, index, value)
    sheet.freeze_panes(1, 0)
    if last and len(columns) > 1:
        sheet.autofilter(0, 0, last, len(columns) - 1)
    sheet.set_paper(9)  # A4
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.repeat_rows(0)


def _write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> None:
    """Write text as text, whatever it looks like: never as a formula, a link or a number."""
    text = printable(text)
    if 2 * len(text) > _CELL_LENGTH and len(units := text.encode("utf-16-le")) > 2 * _CELL_LENGTH:
        text = units[: 2 * _CELL_LENGTH - 2].decode("utf-16-le", "ignore") + "…"
    if text.startswith("<r>") and text.endswith("</r>"):
        text += " "  # or XlsxWriter would paste it into the sheet as XML
    sheet.write_string(row, column, text, *style)
