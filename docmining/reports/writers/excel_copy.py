"""A copy of the user's own sheet, with the groups in new columns.

Only what the result accounts for is copied: the header, its documents, and the rows that it lists as passed over.
So hidden rows stay out, and so do rows that were removed from a collection.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import PurePosixPath
from typing import Any

from docmining.files import Names
from docmining.reading.sheets.sparse_grid import COLUMNS, LAST_ROW, Looks, Merge, Sheet, Style
from docmining.reading.tables.table_reader import reopen
from docmining.reports.content.documents_table import topic_flags
from docmining.reports.content.outline import listed_titles, titles_of
from docmining.reports.content.user_columns import types_of, user_columns
from docmining.reports.formatting import Cell, Formatted, Sorted, Translate, basis_of, cell_text, share_cell
from docmining.reports.writers.excel_style import HEADER, RULED, WRAPPED, Book, fit_row
from docmining.values.documents import SourceTable
from docmining.values.results import Answer, Grouping, Placement

MOST_COPIES = 30  # sheets; with more, the list of documents is the better place to look
_ROW_NAME = re.compile(r"(.*)[#!](\d+)")
_OLD_FONT = re.compile(r"\.Vn|VNI", re.IGNORECASE)  # their text has become Unicode, which they cannot show
_PLAIN, _PLAIN_HEADER = RULED | {"align": "left"}, HEADER | {"text_wrap": True}
_NARROWEST, _WIDEST, _ADDED_WIDTH, _FLAG_WIDTH = 8, 70, 26, 14  # characters
_MEASURED_ROWS = 200
_MOST_FROZEN = 6  # rows

Rows = dict[int, dict[int, Cell]]  # by row number and position
Listed = Placement | Answer
Added = dict[str, Callable[[Any], Cell]]  # each new column's heading, and how to get its cell from a Listed


@dataclass
class _Copy:
    rows: Rows
    header: Collection[int]  # row numbers
    documents: dict[int, Listed]
    looks: Looks = field(default_factory=Looks)
    merges: Sequence[Merge] = ()
    hidden_columns: Collection[int] = ()
    left_out: Collection[int] = ()  # row numbers


def add_copies(book: Book, result: Sorted, _: Translate) -> None:
    sheets: dict[tuple[str, str, str], list[tuple[SourceTable, int, Listed]]] = defaultdict(list)
    for one in result.documents:
        if row := one.document.row:
            sheets[row.table.name, row.table.sheet, row.table.checksum].append((row.table, row.number, one))
    if not 0 < len(sheets) <= MOST_COPIES:
        return
    passed_over = defaultdict(set)
    for item in result.skipped:
        if found := _ROW_NAME.fullmatch(item.name):
            passed_over[found[1]].add(int(found[2]))
    namesakes = Counter(name for name, *_rest in sheets)
    added, files = _added_columns(result, _), {}
    for (name, title, checksum), rows in sheets.items():
        if checksum not in files:
            files = {checksum: reopen(rows[0][0])}
        if title in files[checksum]:
            copy = _from_file(files[checksum][title], rows, passed_over[name] if namesakes[name] == 1 else ())
        else:
            copy = _from_rows(rows, _)
        if max(copy.rows) <= LAST_ROW:
            _write(book, book.add_sheet(title or PurePosixPath(name).stem), copy, added)


def _added_columns(result: Sorted, _: Translate) -> Added:
    if not isinstance(result, Grouping):
        return {
            _("Category"): lambda answer: _("Unsure") if answer.unsure else answer.category,
            _("Confidence"): lambda answer: basis_of(answer, _) or share_cell(answer.confidence, _),
            _("Perhaps"): lambda answer: " / ".join(answer.guesses) if answer.unsure else None,
        }
    titles, groups = titles_of(result), {None: _("Ungrouped")} | {group.id: group.title for group in result.groups}
    flags = topic_flags(result)
    columns: Added = {_("Main topic") if flags else _("Group"): lambda placed: groups.get(placed.group)}
    if any(group.subgroups for group in result.groups):
        columns[_("Subgroup")] = lambda placed: titles.get(placed.subgroup)
    if flags:
        columns[_("Also about")] = lambda placed: listed_titles(placed.also, titles)
        columns[_("Complains of")] = lambda placed: listed_titles(placed.complaints, titles)
    names = Names(*columns)
    return columns | {names.claim(title): get for title, get in flags}


def _from_file(sheet: Sheet, listed: list[tuple[SourceTable, int, Listed]], passed_over: Collection[int]) -> _Copy:
    documents = {number: one for _table, number, one in listed}
    header = {number for table in {table for table, *_rest in listed} for number in table.header}
    lines = [line for line in sheet.lines if any(line.number in kept for kept in (documents, header, passed_over))]
    columns = defaultdict(list)
    for line in lines:
        if line.numbers is None and line.number in documents:
            for at, text in line.cells.items():
                columns[at].append(text)
    types = {at: types_of(texts) for at, texts in columns.items()}

    def typed(at: int, text: str, numbers: Any) -> Cell:
        number = types.get(at, {}).get(text) if numbers is None else numbers.get(at)
        return Formatted(text, *number) if number else text

    rows = {line.number: {at: typed(at, text, line.numbers) for at, text in line.cells.items()} for line in lines}
    looks = sheet.looks or Looks()
    erased = {number for number, height in looks.heights.items() if not height}
    left_out = (sheet.hidden_rows | erased | {line.number for line in sheet.lines}) - rows.keys()
    merges = [merge for merge in sheet.merges if merge.top in rows]
    return _Copy(rows, header, documents, looks, merges, sheet.hidden_columns, left_out)


def _from_rows(listed: list[tuple[SourceTable, int, Listed]], _: Translate) -> _Copy:
    """For a data frame, JSON lines, or a file that is gone. A table without a header moves down to get one."""
    top = min(max(table.header, default=0) for table, *_rest in listed)
    documents = {number + (not top): one for _table, number, one in listed}
    names, cells = user_columns([one.document for one in documents.values()], _)
    rows: Rows = {max(top, 1): dict(enumerate(names))}
    rows |= {number: dict(enumerate(row)) for number, row in zip(documents, cells, strict=True)}
    return _Copy(rows, [max(top, 1)], documents)


def _write(book: Book, sheet: Any, copy: _Copy, added: Added) -> None:
    table = {number: copy.rows[number] for number in (*copy.header, *copy.documents) if number in copy.rows}
    rights = (merge.right for merge in copy.merges if merge.top in table)
    free = min(1 + max((*map(max, table.values()), *rights)), COLUMNS - len(added))  # where the new columns start
    first = next(iter(copy.documents.values()))
    new = {at: _FLAG_WIDTH if type(get(first)) is int else _ADDED_WIDTH for at, get in enumerate(added.values(), free)}
    widths = _widths(copy, free) | new
    for at in {*widths, *(at for at in copy.hidden_columns if at < free)}:
        sheet.set_column(at, at, widths.get(at), None, {"hidden": at < free and at in copy.hidden_columns})
    styles = [{key: one for key, one in style.items() if not _OLD_FONT.match(str(one))} for style in copy.looks.styles]
    merged = {(merge.top, merge.left) for merge in copy.merges}
    for number in sorted({*copy.rows, *copy.left_out}):
        if number in copy.left_out:
            sheet.set_row(number - 1, None, None, {"hidden": True})
            book.write(sheet, number - 1, 0, None, WRAPPED)  # or XlsxWriter would not write the row
            continue
        book.count_row()
        cells = _styled(copy, number, styles, free, added)
        for at, (value, style) in sorted(cells.items()):
            book.write(sheet, number - 1, at, value, style, copy.looks.links.get(number, {}).get(at))
        for at, note in copy.looks.notes.get(number, {}).items():
            if at not in copy.hidden_columns:
                book.write_note(sheet, number - 1, at, note)
        if number in copy.looks.heights:
            sheet.set_row(number - 1, copy.looks.heights[number])
        elif number in table:
            wrapped = (at for at, (_, style) in cells.items() if style.get("text_wrap") and (number, at) not in merged)
            fit_row(sheet, number - 1, ((cells[at][0], widths.get(at, _NARROWEST)) for at in wrapped))
    # merge_range would write into later rows, and so end the earlier ones, which are written one at a time.
    sheet.merge += [[merge.top - 1, merge.left, merge.bottom - 1, merge.right] for merge in copy.merges]
    if copy.header and (bottom := max(copy.header)) < min(copy.documents):
        sheet.autofilter(bottom - 1, min(map(min, table.values())), max(copy.documents) - 1, free + len(added) - 1)
        sheet.repeat_rows(min(copy.header) - 1, bottom - 1)
        if bottom <= _MOST_FROZEN:
            sheet.freeze_panes(bottom, 0)


def _styled(copy: _Copy, number: int, styles: list[Style], free: int, added: Added) -> dict[int, tuple[Cell, Style]]:
    """A row's cells with their styles, the new ones too. A sheet that nobody has laid out gets our own look."""
    own, is_header, document = copy.rows[number], number in copy.header, copy.documents.get(number)
    base: Style = {} if copy.looks.widths else _PLAIN_HEADER if is_header else _PLAIN if document else {}
    looks = {at: base | styles[index] for at, index in copy.looks.cells.get(number, {}).items() if index < len(styles)}
    cells = {at: (own.get(at), looks.get(at, base)) for at in (*own, *(at for at in looks if at < free))}
    if document or is_header:
        # The new cells take after the row's longest, which is its text or a heading.
        beside = looks.get(max(own, key=lambda at: len(cell_text(own[at], str))), base) if looks else base
        is_top = number - 1 not in copy.header
        for at, (heading, get) in enumerate(added.items(), free):
            cells[at] = (get(document), beside) if document else (heading if is_top else None, beside | HEADER)
    return cells


def _widths(copy: _Copy, free: int) -> dict[int, float]:
    widths: dict[int, float] = {}
    for number in [*copy.header, *islice(copy.documents, _MEASURED_ROWS)]:
        for at, cell in copy.rows.get(number, {}).items():
            widths[at] = max(widths.get(at, _NARROWEST), min(len(cell_text(cell, str)) + 4, _WIDEST))
    return {at: width for at, width in (widths | copy.looks.widths).items() if at < free}
