"""Excel's binary formats: the older .xls, and .xlsb."""

import io
import struct
from collections.abc import Iterable, Iterator
from typing import Any

import anydoc
import olefile
import xlrd

from docmining.reading.sheets.number_formats import BUILT_IN, GENERAL, show, since_1904
from docmining.reading.sheets.sparse_grid import Line, Looks, Merge, Sheet, Style, text_lines
from docmining.values.documents import Number

_REGIONAL_DATES = (14, 22)  # xlrd gives these in their American form
_ALIGNMENTS = {1: "left", 2: "center", 3: "right", 5: "justify", 6: "center_across"}
_HEIGHTS = {0: "top", 1: "vcenter"}
_RECORD = struct.Struct("<HH")  # its kind and its length
_BEGINNINGS, _END, _LONGEST_RECORD = (0x0009, 0x0209, 0x0409, 0x0809), 0x000A, 8228


def read_xls(data: bytes, with_looks: bool = False) -> list[Sheet]:
    book = xlrd.open_workbook(
        file_contents=data,
        logfile=io.StringIO(),
        formatting_info=True,
        ragged_rows=True,
        ignore_workbook_corruption=True,
    )
    own = {key: one.format_str for key, one in book.format_map.items() if key not in _REGIONAL_DATES}
    formats = [own.get(style.format_key) or BUILT_IN.get(style.format_key, GENERAL) for style in book.xf_list]

    def value(cell: Any) -> str | Number:
        if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
            format = formats[cell.xf_index]
            return since_1904(cell.value, format) if book.datemode else cell.value, format
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code.get(cell.value, "")
        return str(bool(cell.value)).upper() if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value

    return [
        Sheet(
            sheet.name,
            _lines(list(map(value, row)) for row in sheet.get_rows()),
            sheet.visibility != 0,
            {at + 1 for at, row in sheet.rowinfo_map.items() if row.hidden},
            {at for at, column in sheet.colinfo_map.items() if column.hidden or not column.width},
            [Merge(top + 1, left, bottom, right - 1) for top, bottom, left, right in sheet.merged_cells],
            _looks(book, sheet) if with_looks else None,
        )
        for sheet in book.sheets()
    ]


def is_whole(data: bytes) -> bool:
    """Whether each sheet's records lead to its end. The libraries give the rows around a break without a word."""
    try:
        with olefile.OleFileIO(io.BytesIO(data)) as container:
            records = container.openstream("Workbook" if container.exists("Workbook") else "Book").read()
    except OSError:
        return False
    at = depth = 0
    while at + _RECORD.size <= len(records):
        kind, length = _RECORD.unpack_from(records, at)
        if depth and (not kind or length > _LONGEST_RECORD):
            return False
        depth += (kind in _BEGINNINGS) - (kind == _END and depth > 0)
        at += _RECORD.size + length
    return not depth


def _lines(rows: Iterable[list[str | Number]]) -> Iterator[Line]:
    for number, row in enumerate(rows, 1):
        shown = (value.strip() if isinstance(value, str) else show(*value) for value in row)
        if cells := {at: cell for at, cell in enumerate(shown) if cell}:
            yield Line(number, cells, {at: one for at, one in enumerate(row) if not isinstance(one, str)})


def _looks(book: Any, sheet: Any) -> Looks:
    looks = Looks(
        {at: column.width / 256 for at, column in sheet.colinfo_map.items()},
        {at + 1: row.height / 20 for at, row in sheet.rowinfo_map.items() if row.height_mismatch},
        [_style(book, style) for style in book.xf_list],
        {number: {at: c.xf_index for at, c in enumerate(row)} for number, row in enumerate(sheet.get_rows(), 1)},
    )
    for (row, at), link in sheet.hyperlink_map.items():
        if link.type == "url":
            looks.links.setdefault(row + 1, {})[at] = link.url_or_path + (f"#{link.textmark}" if link.textmark else "")
    for (row, at), note in sheet.cell_note_map.items():
        looks.notes.setdefault(row + 1, {})[at] = note.text
    return looks


def _style(book: Any, stated: Any) -> Style:
    def colour(index: int) -> str | None:
        return "#" + bytes(parts).hex() if (parts := book.colour_map.get(index)) else None

    font, fill = book.font_list[stated.font_index], stated.background
    style = {
        "font_name": font.name,
        "font_size": font.height / 20,
        "font_color": colour(font.colour_index),
        "bold": font.weight > 400,
        "italic": font.italic,
        "bg_color": fill.fill_pattern == 1 and colour(fill.pattern_colour_index),
        "align": _ALIGNMENTS.get(stated.alignment.hor_align),
        "valign": _HEIGHTS.get(stated.alignment.vert_align),
        "text_wrap": stated.alignment.text_wrapped,
        **{side: getattr(stated.border, f"{side}_line_style") for side in ("left", "right", "top", "bottom")},
    }
    return {name: value for name, value in style.items() if value}


def read_as_shown(data: bytes) -> list[Sheet]:
    """Any other workbook, such as .xlsb, as the text of its visible cells. Hidden rows then have no numbers."""
    sheets, title = [], ""
    for block in anydoc.to_document(data).blocks:  # each sheet is a table, under its name if there are several
        if block.table is None:
            title = _block_text([block])
        else:
            rows = ([_block_text(slot.cell.blocks) if slot.cell else "" for slot in row] for row in block.table.grid)
            sheets.append(Sheet(title, list(text_lines(rows))))
    return sheets


def _block_text(blocks: list[Any]) -> str:
    lines = ("".join(inline.text or "\n" for inline in block.content or ()) for block in blocks)
    return "\n".join(lines)
