"""A table's file: reading it as one document a row, reopening it for a copy, and erasing rows from it."""

import hashlib
import io
import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import IO

import msgspec

from docmining import limits
from docmining.errors import UnreadableError, UsageError
from docmining.files import reachable
from docmining.language.legacy_fonts import repair
from docmining.messages import Message
from docmining.parallel import Failure, process_map
from docmining.reading import formats, own_outputs
from docmining.reading.containers import opened, unpacking
from docmining.reading.containers.zips import open_zip
from docmining.reading.items import File, Item, Text, skip, skipped, suffix_of
from docmining.reading.office.spreadsheets import is_binary, read_sheets
from docmining.reading.plain_text import encoding_of
from docmining.reading.sheets.sparse_grid import Line, Looks, Sheet, text_lines
from docmining.reading.tables.columns import Wanted
from docmining.reading.tables.delimited import json_rows, separated_rows
from docmining.reading.tables.row_items import SAMPLE_ROWS, RowMaker, fonts_of, list_sheet, names_documents
from docmining.translations import in_every_language
from docmining.values.documents import Origin, Row, Skipped, SourceTable

_START_BYTES = 4 * limits.MB  # these tell the format and the encoding
_CHECKSUM_LENGTH = 16
_LOOKUP_SHARE = 0.25  # of the text on a workbook's main sheet; a list of branches or codes beside it has less
_LIGHT_BYTES = 50 * limits.MB  # of XML: a few seconds' work, which needs no process of its own to guard it

# A remnant replaces an uploaded table once rows are erased from it. After this signature come the checksum of the
# original file, and a line of JSON with the other cells and their looks.
_REMNANT_SIGNATURE = b"docmining sheets "
Numbers = Mapping[str, Collection[int]]  # of rows, by their sheet's title


def list_rows(file: File, wanted: Wanted) -> Iterator[Item]:
    try:
        with opened(reachable(file.path) if file.path and file.data is None else file.data or b"") as stream:
            yield from _list_file(file, stream, wanted)
    except UnreadableError as error:
        yield skipped(file, error.message)
    except OSError as error:
        yield skipped(file, formats.cannot_open(error).message)
    except UsageError as error:
        if wanted.alone:
            raise
        yield skipped(file, error.message)


def reopen(table: SourceTable) -> dict[str, Sheet]:
    """The sheets of a table's file by title, with their looks. There are none if the file is gone or has changed."""
    if table.path is None or suffix_of(table.name) == ".jsonl":
        return {}
    try:
        with unpacking.original(Origin(table.path, table.members)) as stream:
            if _checksum(stream) != table.checksum:
                return {}
            sheets = _with_looks(stream.read())
    except (OSError, UnreadableError):
        return {}
    for sheet in sheets:
        fonts = fonts_of(islice(sheet.lines, SAMPLE_ROWS))
        for line in sheet.lines if fonts else ():  # the words stay as they were typed, unless that was in an old font
            line.cells.update({at: repair(cell, fonts) for at, cell in line.cells.items()})
    return {sheet.title: sheet for sheet in sheets if not sheet.fault}


def without_rows(table: SourceTable, erased: Iterable[Row], staying: Iterable[Row]) -> bytes:
    """The content of a file that reads as the table's own does, but for some rows."""
    data = Path(table.path or "").read_bytes()
    if suffix_of(table.name) == ".jsonl":
        return _json_remnant(_decoded(io.BytesIO(data), data[:_START_BYTES]), _numbers(erased)[""])
    return _remnant(_with_looks(data), table.checksum, _numbers(erased), _numbers(staying))


def _numbers(rows: Iterable[Row]) -> defaultdict[str, set[int]]:
    numbers = defaultdict(set)
    for row in rows:
        numbers[row.table.sheet].add(row.number)
    return numbers


def _with_looks(data: bytes) -> list[Sheet]:
    if data.startswith(_REMNANT_SIGNATURE):
        return formats.guarded(_read_remnant, data)
    if _is_workbook(data):
        return formats.guarded(read_sheets, data, with_looks=True)
    return [Sheet("", list(text_lines(separated_rows(_decoded(io.BytesIO(data), data[:_START_BYTES])))))]


def _list_file(file: File, stream: IO[bytes], wanted: Wanted) -> Iterator[Item]:
    source = SourceTable(file.name, "", path=file.path, members=file.members, checksum=_checksum(stream))
    start = stream.read(_START_BYTES)
    stream.seek(0)
    if not start:
        raise UnreadableError("empty")
    is_own = own_outputs.is_marked(file.suffix, formats.load(file) if file.suffix == ".xlsx" else start)
    if is_own and not file.named:
        raise UnreadableError("own_output")
    is_named_workbook = file.suffix in formats.SPREADSHEETS and _is_workbook(start)
    if is_named_workbook or start.startswith((formats.ZIP_SIGNATURE, formats.OLE_SIGNATURE, _REMNANT_SIGNATURE)):
        sheets = _sheets(file._replace(data=stream.read()))
        sheets = _without_reports(sheets, wanted) if is_own else sheets
        yield from _list_sheets([sheet for sheet in sheets if not sheet.fault], source, wanted)
        yield from (Skipped(f"{file.name}#{sheet.title or '…'}", sheet.fault) for sheet in sheets if sheet.fault)
    elif file.suffix in formats.SPREADSHEETS - {".xls"}:  # programs do export plain text as .xls
        raise UnreadableError("damaged")
    elif file.suffix == ".jsonl":
        yield from _list_objects(source, _decoded(stream, start), wanted)
    else:
        sheet = Sheet("", text_lines(separated_rows(_decoded(stream, start))))
        yield from list_sheet(sheet, source, f"{file.name}#", wanted)


def _checksum(stream: IO[bytes]) -> str:
    """A remnant has that of the file that it stands for."""
    if stream.read(len(_REMNANT_SIGNATURE)) == _REMNANT_SIGNATURE:
        checksum = stream.read(_CHECKSUM_LENGTH).decode("ascii", "replace")
    else:
        stream.seek(0)
        checksum = hashlib.file_digest(stream, "sha256").hexdigest()  # type: ignore[call-overload]
    stream.seek(0)
    return checksum[:_CHECKSUM_LENGTH]


def _is_workbook(start: bytes) -> bool:
    is_markup = start[:1024].lstrip(b"\xef\xbb\xbf \r\n").startswith(b"<")
    return is_markup or start.startswith((formats.ZIP_SIGNATURE, formats.OLE_SIGNATURE))


def _decoded(stream: IO[bytes], start: bytes) -> Iterator[str]:
    text = io.TextIOWrapper(stream, encoding_of(start), "replace")
    return chain([text.readline().removeprefix("\ufeff")], text)


def _without_reports(sheets: list[Sheet], wanted: Wanted) -> list[Sheet]:
    """Our own Excel report has the copies of the user's sheets first, and its own from the summary on."""
    summaries = in_every_language("Summary")
    titles = [re.sub(r" \(\d+\)$", "", sheet.title) for sheet in sheets]  # the user's sheet may have taken the name
    first = max((at for at, title in enumerate(titles) if title in summaries), default=len(sheets))
    if not first and not wanted.text_column:
        raise UnreadableError("own_output")
    reports = [Sheet(sheet.title, [], fault=Message("report_sheet")) for sheet in sheets[first:]]
    return sheets[:first] + reports if first else sheets


def _sheets(file: File) -> list[Sheet]:
    if file.data and file.data.startswith(_REMNANT_SIGNATURE):
        return _with_looks(file.data)
    if formats.guarded(_is_light, file.data or b""):
        return _read_sheets(file)
    seconds = formats.time_limit(file.size)
    [(_, sheets)] = process_map(_read_sheets, [file], lambda _: seconds)
    if isinstance(sheets, Failure):
        raise formats.stopped(sheets, seconds)
    return sheets


def _is_light(data: bytes) -> bool:
    if not data.startswith(formats.ZIP_SIGNATURE):
        return False
    package = open_zip(io.BytesIO(data))
    is_xlsx = "xl/workbook.xml" in package.namelist() and not is_binary(package)
    return is_xlsx and sum(part.file_size for part in package.infolist()) <= _LIGHT_BYTES


def _read_sheets(file: File) -> list[Sheet]:
    return formats.guarded(read_sheets, formats.load(file))


def _list_sheets(sheets: list[Sheet], source: SourceTable, wanted: Wanted) -> Iterator[Item]:
    if not sheets:
        raise UnreadableError("empty")
    yield from (skip(f"{source.name}#{sheet.title}", "hidden_sheet") for sheet in sheets if sheet.is_hidden)
    sheets = [sheet for sheet in sheets if not sheet.is_hidden]
    if not all(map(_is_note, sheets)):
        yield from (skip(f"{source.name}#{sheet.title}", "note_sheet") for sheet in sheets if _is_note(sheet))
        sheets = [sheet for sheet in sheets if not _is_note(sheet)]
    if len(sheets) == 1:
        yield from list_sheet(sheets[0], source, f"{source.name}#", wanted)
        return
    unfit: dict[str, UsageError] = {}
    items: dict[str, list[Item]] = {}
    for sheet in sheets:
        name = f"{source.name}#{sheet.title}"
        try:
            items[name] = list(list_sheet(sheet, replace(source, name=name), f"{name}!", wanted))
        except UsageError as error:  # a sheet of notes or totals need not have the column
            unfit[name] = error
    if unfit and not items:
        raise next(iter(unfit.values()))
    lookups = _lookups(items, wanted)
    for name, own in items.items():
        yield from [skip(name, "lookup_sheet")] if name in lookups else own
    yield from (Skipped(name, error.message) for name, error in unfit.items())


def _lookups(sheets: dict[str, list[Item]], wanted: Wanted) -> set[str]:
    """The small sheets that lack the main sheet's text column, and whose own is not named like one of documents."""
    texts = {name: [one for one in items if isinstance(one, Text)] for name, items in sheets.items()}
    sizes = {name: sum(len(one.text) for one in rows) for name, rows in texts.items()}
    if not sizes or wanted.text_column:
        return set()
    main = max(sizes, key=sizes.__getitem__)
    known = {wanted.preferred_column, *(one.row.column for one in texts[main] if one.row)}

    def holds_documents(text: Text) -> bool:
        column = text.row.column if text.row else ""
        return not known.isdisjoint([column, *(text.fields or ())]) or names_documents(column)

    small = (name for name, size in sizes.items() if 0 < size < _LOOKUP_SHARE * sizes[main])
    return {name for name in small if not any(map(holds_documents, texts[name]))}


def _is_note(sheet: Sheet) -> bool:
    """True of a sheet such as a cover, with a line or two on it."""
    lines = list(islice(sheet.lines, 3))
    return len(lines) < 3 and not sheet.hidden_rows and all(len(line.cells) == 1 for line in lines)


def _list_objects(source: SourceTable, text: Iterator[str], wanted: Wanted) -> Iterator[Item]:
    positions: dict[str, int] = {}

    def line(number: int, cells: dict[str, str]) -> Line:
        placed = ((positions.setdefault(key, len(positions)), cell.strip()) for key, cell in cells.items())
        return Line(number, {at: cell for at, cell in placed if cell})

    objects = json_rows(text)
    start = list(islice(objects, SAMPLE_ROWS))
    sample = [line(number, cells) for number, cells in start if cells]
    if not sample:
        yield skip(source.name, "bad_json_line" if start else "empty")
        return
    maker = RowMaker(source, dict(enumerate(positions)), sample, wanted, fonts_of(sample))
    for number, cells in chain(start, objects):
        if cells is None:
            yield skip(f"{source.name}#{number}", "bad_json_line")
            continue
        row = line(number, cells)
        for key in cells:
            maker.name_column(positions[key], key)
        yield maker.item(f"{source.name}#{number}", row)


@dataclass
class _StoredSheet(Sheet):
    lines: list[Line]


def _read_remnant(data: bytes) -> list[Sheet]:
    return list(msgspec.json.decode(data.partition(b"\n")[2], type=list[_StoredSheet]))


def _remnant(sheets: Iterable[Sheet], checksum: str, erased: Numbers, staying: Numbers) -> bytes:
    """A sheet without documents is dropped, as a summary or a report may repeat an erased row."""
    kept = [
        _without(sheet, erased.get(sheet.title, ()), staying[sheet.title])
        if sheet.title in staying
        else Sheet(sheet.title, [], fault=Message("sheet_not_kept"))
        for sheet in sheets
    ]
    return _REMNANT_SIGNATURE + f"{checksum}\n".encode() + msgspec.json.encode(kept)


def _json_remnant(lines: Iterator[str], erased: Collection[int]) -> bytes:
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
