"""A table with one document a row. Rows are numbered as a spreadsheet shows them, and text files are streamed."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, islice, repeat

from docmining import limits
from docmining.errors import UnreadableError, UsageError
from docmining.language.legacy import Fonts, fonts_around
from docmining.reading import formats
from docmining.reading.columns import Wanted, choose_columns, find_header, letter
from docmining.reading.decoding import encoding_of
from docmining.reading.delimited import json_rows, separated_rows
from docmining.reading.items import File, Item, Text, skip
from docmining.values.documents import Skipped
from docmining.workers import Failure, process_map

SAMPLE_ROWS = 1000
SAMPLE_CHARACTERS = 100_000
Sheets = dict[str, list[list[str]]]


def list_rows(file: File, wanted: Wanted) -> Iterator[Item]:
    assert file.path is not None
    try:
        with open(file.path, "rb") as stream:
            start = stream.read(4 * limits.MB)
        if not start:
            raise UnreadableError("empty")
        is_markup = start.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"<") and file.suffix in formats.SPREADSHEETS
        if is_markup or start.startswith((formats.ZIP_SIGNATURE, formats.OLE_SIGNATURE)):
            yield from _list_sheets(file, wanted)
        elif file.suffix in formats.SPREADSHEETS - {".xls"}:  # programs do export plain text as .xls
            raise UnreadableError("damaged")
        else:
            yield from _list_text_table(file, encoding_of(start), wanted)
    except UnreadableError as error:
        yield Skipped(file.name, error.message)
    except OSError as error:
        yield Skipped(file.name, formats.cannot_open(error).message)


def _list_text_table(file: File, encoding: str, wanted: Wanted) -> Iterator[Item]:
    assert file.path is not None
    with open(file.path, encoding=encoding, errors="replace") as stream:
        lines = chain([stream.readline().removeprefix("\ufeff")], stream)
        if file.suffix == ".jsonl":
            yield from _list_objects(file.name, lines, wanted)
        else:
            yield from _list_table(file.name, f"{file.name}#", separated_rows(lines), wanted)


def _list_sheets(file: File, wanted: Wanted) -> Iterator[Item]:
    seconds = formats.time_limit(file.size)
    [(_, sheets)] = process_map(partial(_read_sheets, wanted.labelled), [file], lambda _: seconds)
    if isinstance(sheets, Failure):
        raise UnreadableError("reader_hung", seconds=seconds) if sheets.hung else UnreadableError("reader_crashed")
    if not sheets:
        raise UnreadableError("empty")
    if not all(map(_is_note, sheets.values())):
        yield from (skip(f"{file.name}#{title}", "note_sheet") for title, rows in sheets.items() if _is_note(rows))
        sheets = {title: rows for title, rows in sheets.items() if not _is_note(rows)}
    if len(sheets) == 1:
        yield from _list_table(file.name, f"{file.name}#", iter(*sheets.values()), wanted)
        return
    unfit: list[tuple[str, UsageError]] = []
    for title, rows in sheets.items():
        name = f"{file.name}#{title}"
        try:
            yield from _list_table(name, f"{name}!", iter(rows), wanted)
        except UsageError as error:  # a sheet of notes or totals need not have the column
            unfit.append((name, error))
    if len(unfit) == len(sheets):
        raise unfit[0][1]
    yield from (Skipped(name, error.message) for name, error in unfit)


def _is_note(rows: list[list[str]]) -> bool:
    """True of a sheet such as a cover, with a line or two on it."""
    filled = list(islice(filter(_is_filled, rows), 3))
    return len(filled) < 3 and all(sum(map(bool, row)) == 1 for row in filled)


def _read_sheets(fill_merged: bool, file: File) -> Sheets:
    from docmining.reading.spreadsheets import read_sheets

    return formats.guarded(partial(read_sheets, fill_merged=fill_merged), formats.load(file))


def _list_table(name: str, prefix: str, rows: Iterator[list[str]], wanted: Wanted) -> Iterator[Item]:
    sample = list(islice(rows, SAMPLE_ROWS))
    if not any(map(_is_filled, sample)):
        yield skip(name, "empty")
        return
    fonts = _fonts(sample)
    columns, header_rows = find_header(sample, wanted, fonts)
    header, start = sample[header_rows], header_rows.stop
    if len(sample) < SAMPLE_ROWS and all(row in header for row in filter(_is_filled, sample[start:])):
        yield skip(name, "no_rows")
        return
    text, label = choose_columns(name, columns, sample[start:], wanted)
    # Spreadsheets pad their rows, so a column counts only if it has a name or a value.
    unnamed = {column for at, column in enumerate(columns) if column.partition(" (")[0] == letter(at)}
    unused = {
        column
        for at, column in enumerate(columns)
        if column in unnamed and not any(_cell(row, at) for row in sample[start:])
    }
    as_item = partial(_row_item, columns[text], None if label is None else columns[label], fonts)
    for number, row in enumerate(chain(sample[start:], rows), start + 1):
        if not _is_filled(row) or row in header:  # joined exports repeat their header
            continue
        cells = dict(zip(columns, chain(map(str.strip, row), repeat("")), strict=False))
        if len(row) > len(columns):
            cells |= {letter(at): row[at] for at in range(len(columns), len(row)) if row[at]}
        for column in unused:
            if not cells[column]:
                del cells[column]
        yield as_item(f"{prefix}{number}", cells)


def _list_objects(name: str, lines: Iterator[str], wanted: Wanted) -> Iterator[Item]:
    objects = json_rows(lines)
    sample = list(islice(objects, SAMPLE_ROWS))
    columns = list(dict.fromkeys(key for _, cells in sample for key in cells or ()))
    if not columns:
        yield skip(name, "bad_json_line" if sample else "empty")
        return
    rows = [[cells.get(column, "") for column in columns] for _, cells in sample if cells]
    text, label = choose_columns(name, columns, rows, wanted)
    as_item = partial(_row_item, columns[text], None if label is None else columns[label], _fonts(rows))
    for number, cells in chain(sample, objects):
        yield skip(f"{name}#{number}", "bad_json_line") if cells is None else as_item(f"{name}#{number}", cells)


def _row_item(text_column: str, label_column: str | None, fonts: Fonts, name: str, cells: dict[str, str]) -> Item:
    text = cells.pop(text_column, "").strip()
    if label_column is None:
        return Text(name, text, cells, None, fonts)
    label = " ".join(cells.get(label_column, "").split())
    return Text(name, text, cells, label, fonts) if label else skip(name, "no_label", column=label_column)


def _fonts(rows: list[list[str]]) -> Fonts:
    return fonts_around("\n".join(cell[:500] for row in rows for cell in row)[:SAMPLE_CHARACTERS])


def _cell(row: list[str], position: int) -> str:
    return row[position].strip() if position < len(row) else ""


def _is_filled(row: list[str]) -> bool:
    return any(map(str.strip, row))
