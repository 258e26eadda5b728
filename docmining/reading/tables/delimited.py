"""Tables kept as text: .csv, .tsv and .jsonl."""

import csv
import json
import re
import sys
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from docmining import limits
from docmining.reading.parsing import Content, Options
from docmining.reading.plain_text import decode

SEPARATORS = "\t;,|"
NO_SEPARATOR = "\x1f"
SAMPLE_LINES = 500


def separated_rows(lines: Iterator[str]) -> Iterator[list[str]]:
    """The rows of a .csv or .tsv file, whatever its separator."""
    csv.field_size_limit(limits.FILE_BYTES)
    sample = list(islice(lines, SAMPLE_LINES))
    if sample and (declared := re.fullmatch(r'"?sep=(.)"?\s*', sample[0])):  # a first line that Excel obeys and hides
        return _rows(chain(sample[1:], lines), declared[1])
    separator = _separator(sample)
    rows = _rows(chain(sample, lines), separator)
    return _with_commas_rejoined(rows) if separator == "," else rows


def _with_commas_rejoined(rows: Iterator[list[str]]) -> Iterator[list[str]]:
    """A row typed by hand, as in: 1,Pin yếu, máy nóng. Only a row that is wider than the header is mended."""
    width = 0
    for row in rows:
        if not width and len(row) > 1:  # if the header has spaces after its commas, they tell nothing
            width = sys.maxsize if any(cell.startswith(" ") for cell in row) else len(row)
        if len(row) > width > 0:
            mended: list[str] = []
            for at, cell in enumerate(row):
                if mended and cell.startswith(" ") and len(mended) + len(row) - at > width:
                    mended[-1] += f",{cell}"
                else:
                    mended.append(cell)
            row = mended
        yield row


def json_rows(lines: Iterator[str]) -> Iterator[tuple[int, dict[str, str] | None]]:
    """Each line of a .jsonl file with its number, or None if it is not JSON. One whole array will do as well."""
    first = next(lines, "")
    lines = chain([first], lines)
    if first.lstrip().startswith("["):
        whole = "".join(lines)
        if isinstance(array := _json(whole), list):
            return enumerate(map(_cells, array), 1)
        lines = iter(whole.split("\n"))
    return ((number, _cells(_json(line))) for number, line in enumerate(lines, 1) if line.strip(" \t\r\n[]"))


def read_json_lines(data: bytes, options: Options) -> Content:
    """A .jsonl file as one document."""
    text = decode(data)
    lines = text.split("\n")
    rows = dict(json_rows(iter(lines)))
    if not any(rows.values()):
        return Content(text)
    # A line that is not JSON, such as a last one that was cut off, is kept as it stands.
    written = ("\t".join(cells.values()) if cells else "".join(lines[at - 1 : at]) for at, cells in rows.items())
    return Content("\n".join(written))


def _json(text: str) -> object:
    try:
        return json.loads(text.strip().removesuffix(","), strict=False)
    except (ValueError, RecursionError):
        return None


def _cells(value: object) -> dict[str, str] | None:
    if isinstance(value, str):
        return {"text": value}
    return {key: _as_text(cell) for key, cell in value.items()} if isinstance(value, dict) else None


def _as_text(cell: object) -> str:
    return cell if isinstance(cell, str) else "" if cell is None else json.dumps(cell, ensure_ascii=False)


def _separator(sample: list[str]) -> str:
    """The separator that gives the most rows of one width, starting near the top.

    csv.Sniffer is misled by a title above the header, and by the commas of prose.
    """

    def evidence(separator: str) -> float:
        rows = [row for row in _rows(sample, separator) if any(row)]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths:
            return 0
        header = next(row for row in rows if len(row) > 1)
        width, count = widths.most_common(1)[0]
        if separator in ",;" and _is_prose(rows):
            return 0
        # Rows may be ragged, if a program left out empty cells or did not quote its commas.
        return count / len(rows) + widths.total() / len(rows) + (len(header) == width) / 10

    best = max(SEPARATORS, key=evidence)
    return best if evidence(best) > 0.9 else NO_SEPARATOR


def _is_prose(rows: list[list[str]]) -> bool:
    """A writer puts a space after a comma; a table does so only if its header does too."""
    cut = [row for row in rows if len(row) > 1]
    is_spaced = all(cell[:1] == " " for row in cut for cell in row[1:] if cell and not cell[0].isdigit())
    has_header = all(len(cell.split()) <= 3 for cell in cut[0]) and 2 * len(cut) > len(rows)
    return is_spaced and any(row[1][:1] == " " for row in cut) and not has_header


def _rows(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    """Like csv.reader, except that a stray quotation mark does not swallow the rows below it."""
    source = iter(lines)
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while (line := again.popleft() if again else next(source, None)) is not None:
            taken.append(line)
            yield line

    while True:
        try:
            for row in csv.reader(feed(), delimiter=separator, strict=True):
                if len(row) > 1 and any(cell.startswith(' "') for cell in row):  # typed as: 1, "a, b"
                    row = next(csv.reader(taken, delimiter=separator, skipinitialspace=True))
                taken.clear()
                yield row
            return
        except csv.Error:
            line, *rest = taken
            taken.clear()
            again.extendleft(reversed(rest))
            is_balanced = line.count('"') % 2 == 0
            yield next(
                csv.reader([line], delimiter=separator, quoting=csv.QUOTE_MINIMAL if is_balanced else csv.QUOTE_NONE)
            )
