"""Any other workbook, such as .xlsb, as the text of its visible cells, which alone are numbered."""

from typing import Any

import anydoc

from docmining.reading.sheets.grid import Sheet, text_lines


def read_as_shown(data: bytes) -> list[Sheet]:
    sheets, title = [], ""
    for block in anydoc.to_document(data).blocks:  # each sheet is a table, under its name if there are several
        if block.table is None:
            title = _text([block])
        else:
            rows = ([_text(slot.cell.blocks) if slot.cell else "" for slot in row] for row in block.table.grid)
            sheets.append(Sheet(title, list(text_lines(rows))))
    return sheets


def _text(blocks: list[Any]) -> str:
    lines = ("".join(inline.text or "\n" for inline in block.content or ()) for block in blocks)
    return "\n".join(lines)
