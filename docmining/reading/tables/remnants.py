"""A remnant replaces an uploaded table once rows are erased from it. It holds the other cells and their looks."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

import msgspec

from docmining.messages import Message
from docmining.reading.sheets.sparse_grid import Line, Looks, Sheet
from docmining.reading.tables.delimited import json_rows

SIGNATURE = b"docmining sheets "  # then the checksum of the file that they came from, and a line of JSON
Numbers = Mapping[str, Collection[int]]  # of rows, by their sheet's title


@dataclass
class _StoredSheet(Sheet):
    lines: list[Line]


def read_remnant(data: bytes) -> list[Sheet]:
    return list(msgspec.json.decode(data.partition(b"\n")[2], type=list[_StoredSheet]))


def remnant(sheets: Iterable[Sheet], checksum: str, erased: Numbers, staying: Numbers) -> bytes:
    """A sheet without documents is dropped, as a summary or a report may repeat an erased row."""
    kept = [
        _without(sheet, erased.get(sheet.title, ()), staying[sheet.title])
        if sheet.title in staying
        else Sheet(sheet.title, [], fault=Message("sheet_not_kept"))
        for sheet in sheets
    ]
    return SIGNATURE + f"{checksum}\n".encode() + msgspec.json.encode(kept)


def json_remnant(lines: Iterator[str], erased: Collection[int]) -> bytes:
    """An erased row leaves a blank line, so that the others keep their numbers."""
    kept = {number: json.dumps(cells) if cells else "?" for number, cells in json_rows(lines) if number not in erased}
    return "\n".join(kept.get(number, "") for number in range(1, max(kept, default=0) + 1)).encode()


def _without(sheet: Sheet, erased: Collection[int], staying: Collection[int]) -> Sheet:
    """An erased row goes as a hidden one does, so a cell that is merged down from it still holds for the rows below."""
    merges = [m for m in sheet.merges if m.top not in erased or any(m.top < row <= m.bottom for row in staying)]
    rest = Sheet(sheet.title, sheet.lines, hidden_rows=set(erased), merges=merges)
    rest.drop_hidden()
    looks = sheet.looks or Looks()
    for number in erased:
        looks.heights[number] = 0
        looks.links.pop(number, None)
        looks.notes.pop(number, None)
    merges = [merge for merge in rest.merges if merge.top not in erased]
    return replace(sheet, lines=list(rest.lines), merges=merges, looks=looks)
