"""An office file's paragraphs with their places and styles, and those of its opening that are set off as a title is."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from docmining.reading.parsing import DISGUISE, Content
from docmining.values.records import Line

OPENING_PARAGRAPHS = 40  # room for a letterhead or a cover, and for enough of the text to show its size
MOST_PROMINENT = 5
TITLE_WORDS = 60  # the subject of a decision can be that long
TITLE_LEVEL = 0
STYLE_DEPTH = 8  # a style, and those that it is based on
FULLEST_PAGE = 4500  # characters


class Paragraph(NamedTuple):
    text: str
    size: float = 0  # in points; 0 if the format does not tell
    level: int | None = None  # of a heading style
    is_bold: bool = False
    is_centred: bool | None = None
    left: float = 0  # these two are shares of a table's width, as if its columns were equal
    right: float = 1


def opening_of(paragraphs: Iterable[Paragraph]) -> list[Paragraph]:
    return list(islice((one for one in paragraphs if one.text.strip()), OPENING_PARAGRAPHS))


def in_columns(cells: Sequence[Iterable[Paragraph]]) -> Iterator[Paragraph]:
    """The paragraphs of a table's row, each in its cell's share of the width."""
    for at, cell in enumerate(cells):
        for one in cell:
            yield one._replace(left=(at + one.left) / len(cells), right=(at + one.right) / len(cells))


def with_opening(content: Content, opening: list[Paragraph]) -> Content:
    lines = (
        Line(text, 1, one.left, one.right, None, one.size, one.is_bold, one.is_centred)
        for one in opening
        for text in one.text.split("\n")
    )
    return replace(content, prominent=prominent(opening), lines=tuple(lines))


def prominent(opening: list[Paragraph]) -> tuple[str, ...]:
    """The strongest first."""
    sizes: Counter[float] = Counter()
    for paragraph in opening:
        sizes[paragraph.size] += len(paragraph.text)
    usual = max(sizes, key=sizes.__getitem__, default=0)

    def strength(one: Paragraph) -> tuple[float, ...]:
        larger = max(one.size - usual, 0) if usual else 0
        is_heading = one.level is not None
        rank = 1 / (1 + (one.level or 0)) if is_heading else 0
        is_centred = one.is_bold and one.right - one.left == 1 if one.is_centred is None else one.is_centred
        return one.level == TITLE_LEVEL, larger, is_centred and (one.is_bold or is_heading), rank

    standing_out = [one for one in opening if any(strength(one)) and len(one.text.split()) <= TITLE_WORDS]
    strongest = (one.text.strip() for one in sorted(standing_out, key=strength, reverse=True))
    return tuple(dict.fromkeys(strongest))[:MOST_PROMINENT]


def in_outline(node: Any) -> Iterator[Paragraph]:
    """The paragraphs in a part of office_oxide's outline of a file."""
    if isinstance(node, dict) and node.get("type") in ("paragraph", "heading"):
        runs = [run for run in node["content"] if run.get("text", "").strip()]
        yield Paragraph(
            "".join("\n" if run["type"] == "line_break" else run.get("text", "") for run in node["content"]),
            min((run.get("font_size_half_pt") or 0 for run in runs), default=0) / 2,
            node.get("level") if node["type"] == "heading" else None,
            all(run.get("bold") for run in runs),
            node.get("alignment") == "center",
        )
    elif isinstance(node, dict) and "cells" in node:
        yield from in_columns(list(map(in_outline, node["cells"])))
    elif isinstance(node, dict):
        yield from in_outline([node.get(key) for key in ("elements", "rows", "items", "content")])
    elif isinstance(node, list):
        for child in node:
            yield from in_outline(child)


def stated_pages(pages: int | None, characters: int | None, text: str) -> int | None:
    """A file's own count of pages, unless it is a template's, or dates from before the pages were laid out."""
    if not pages or not characters or len(text) > FULLEST_PAGE * pages:
        return None
    return pages if characters / 2 <= len(text) <= 2 * characters else None


def read_blocks(data: bytes, kind: Any) -> Content:
    """The formats that anydoc parses into blocks: RTF, OpenDocument and the older PowerPoint."""
    import anydoc

    document = anydoc.to_document(data, kind)
    blocks = [*document.blocks, *(block for note in document.notes for block in note.blocks)]
    content = Content("\n".join(_block_lines(blocks)).replace(DISGUISE, "\xad"))
    return with_opening(content, opening_of(_block_paragraphs(document.blocks)))


def _block_paragraphs(blocks: list[Any]) -> Iterator[Paragraph]:
    """The parser tells neither size nor alignment."""
    for block in blocks:
        if block.content is not None:
            is_bold = all(one.style.bold for one in block.content if one.kind == "text" and one.text.strip())
            text = _inline_text(block.content).replace(DISGUISE, "\xad")
            yield Paragraph(text, level=block.level if block.kind == "heading" else None, is_bold=is_bold)
        elif block.table is not None:
            for row in block.table.grid:
                yield from in_columns([_block_paragraphs(slot.cell.blocks) for slot in row if slot.cell])
        else:
            yield from (Paragraph(line.replace(DISGUISE, "\xad")) for line in _block_lines([block]))


def _block_lines(blocks: list[Any]) -> Iterator[str]:
    for block in blocks:
        if block.content is not None:
            yield _inline_text(block.content)
        elif block.list is not None:
            for item in block.list.items:
                yield from _block_lines(item.blocks)
        elif block.table is not None:
            for row in block.table.grid:
                yield "\t".join("\n".join(_block_lines(slot.cell.blocks)) for slot in row if slot.cell)
        elif block.blocks is not None:
            yield from _block_lines(block.blocks)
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
