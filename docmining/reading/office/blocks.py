"""The formats that anydoc parses into blocks: RTF, OpenDocument and the older PowerPoint."""

from collections.abc import Iterator
from typing import Any

from docmining.reading.office.prominence import Paragraph, prominent
from docmining.reading.parsing import DISGUISE, Content


def read_blocks(data: bytes, kind: Any) -> Content:
    import anydoc

    document = anydoc.to_document(data, kind)
    blocks = [*document.blocks, *(block for note in document.notes for block in note.blocks)]
    paragraphs = (_paragraph(block) for block in document.blocks if block.content is not None)
    return Content("\n".join(_lines(blocks)).replace(DISGUISE, "\xad"), prominent=prominent(paragraphs))


def _paragraph(block: Any) -> Paragraph:
    """The parser tells neither size nor alignment, so a paragraph that is bold throughout counts as centred."""
    is_bold = all(inline.style.bold for inline in block.content if inline.kind == "text" and inline.text.strip())
    text = _inline_text(block.content).replace(DISGUISE, "\xad")
    return Paragraph(text, level=block.level if block.kind == "heading" else None, is_bold=is_bold, is_centred=is_bold)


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
