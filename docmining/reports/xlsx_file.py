"""An Excel workbook: the user's own sheet with its groups, a summary, the documents, and notes on the run."""

from collections.abc import Sequence
from itertools import accumulate
from tempfile import TemporaryDirectory
from typing import BinaryIO

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from docmining.reports import comparison
from docmining.reports.breakdowns import reported_breakdowns
from docmining.reports.common import GENERATOR, Reportable, Sorted, Translate, method_name
from docmining.reports.documents_table import documents_table
from docmining.reports.excel import Book
from docmining.reports.excel_copy import add_copies
from docmining.reports.excel_summary import add_breakdown, add_summary
from docmining.reports.outline import outline
from docmining.reports.register import Register, register_tables
from docmining.reports.sections import Outline
from docmining.reports.skipped import skipped_table
from docmining.reports.tables import Column, Table, choice_table, mentions_table
from docmining.values.comparisons import Comparison
from docmining.values.progress import Progress, no_progress

MOST_IN_MEMORY = 50_000  # documents; more go through files, a third slower, since a million would take gigabytes
_MOST_PAGE_BREAKS = 1023  # Excel's own limit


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
    total = len(listed) + sum(bool(one.document.row) for one in listed)  # a table's row is on two sheets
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
    view = outline(result, _)
    breakdowns = reported_breakdowns(view, by, _)
    add_copies(book, result, _)
    add_summary(book, view, _)
    if register and register.dossiers:
        _add_register(book, register_tables(register, _), _)
    for counted in breakdowns:
        add_breakdown(book, counted, _)
    if view.has_mentions:
        book.add_table(mentions_table(view, _))
    book.add_table(documents_table(result, _, for_people=True))
    return view


def _add_register(book: Book, registers: Sequence[Table], _: Translate) -> None:
    """One sheet, so that it can be filtered, on which each group starts a new page."""
    groups = [[(register.title, *row) for row in register.rows] for register in registers]
    columns = [Column("group", _("Group"), 22), *registers[0].columns]
    sheet = book.add_table(Table(_("Register"), columns, [row for rows in groups for row in rows]), ruled=True)
    sheet.set_h_pagebreaks([1 + end for end in accumulate(map(len, groups[:-1]))][:_MOST_PAGE_BREAKS])
    sheet.set_header("&C&B" + _("Register").upper())


def _add_comparison(book: Book, result: Comparison, _: Translate) -> Outline:
    book.add_table(comparison.methods_table(result, _))
    book.add_table(comparison.curves_table(result, _))
    for trial in result.trials:
        if counts := comparison.confusion(result, trial, _):
            book.add_table(counts.table(method_name(trial.method, _), _))
    book.add_table(comparison.assignments_table(result, _))
    return comparison.comparison_outline(result, _)
