"""The formats that anydoc parses into blocks: RTF, OpenDocument and the older PowerPoint."""

from collections.abc import Iterator
from typing import Any

from docmining.reading.office.prominence import Paragraph, in_columns, opening_of, with_opening
from docmining.reading.parsing import DISGUISE, Content


def read_blocks(data: bytes, kind: Any) -> Content:
    import anydoc

    document = anydoc.to_document(data, kind)
    blocks = [*document.blocks, *(block for note in document.notes for block in note.blocks)]
    content = Content("\n".join(_lines(blocks)).replace(DISGUISE, "\xad"))
    return with_opening(content, opening_of(_paragraphs(document.blocks)))


def _paragraphs(blocks: list[Any]) -> Iterator[Paragraph]:
    """The parser tells neither size nor alignment."""
    for block in blocks:
        if block.content is not None:
            is_bold = all(one.style.bold for one in block.content if one.kind == "text" and one.text.strip())
            text = _inline_text(block.content).replace(DISGUISE, "\xad")
            yield Paragraph(text, level=block.level if block.kind == "heading" else None, is_bold=is_bold)
        elif block.table is not None:
            for row in block.table.grid:
                yield from in_columns([_paragraphs(slot.cell.blocks) for slot in row if slot.cell])
        else:
            yield from (Paragraph(line.replace(DISGUISE, "\xad")) for line in _lines([block]))


def _lines(blocks: list[Any]) -> Iterator[str]:
    for block in blocks:
        if block.content is not None:
            yield _inline_text(block.content)
        elif block.list is not None:
            for item in block.list.items:
                yield from _lines(item.blocks)
        elif block.table is not None:
            for row in block.table.grid:
                yield "\t".join("\n".join(_lines(slot.cell.blocks)) for slot in row if slot.cell)
        elif block.blocks is not None:
            yield from _lines(block.blocks)
        elif block.kind == "code_block":
            yield block.text


def _inline_text(inlines: list[Any]) -> str:
    return "".join(
        "\n"
        if inline.kind == "line_break"
        else inline.text
        if inline.kind == "text"
        else _inline_text(inline.content or [])
        for inline in inlines
    )
