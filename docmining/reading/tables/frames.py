"""A data frame as documents, one a row."""

import math
from collections.abc import Iterator
from datetime import date, time, timedelta
from itertools import chain, islice
from numbers import Real
from typing import Any

from docmining.reading.items import Item
from docmining.reading.sheets.grid import Line
from docmining.reading.sheets.number_formats import as_number, show
from docmining.reading.tables.columns import Wanted
from docmining.reading.tables.row_maker import RowMaker
from docmining.reading.tables.rows import SAMPLE_ROWS, fonts_of
from docmining.values.rows import SourceTable

_MISSING = ("None", "nan", "NaT", "<NA>")
_EXACT = 10**15  # a longer number, such as an id, would lose digits in Excel


def list_frame(frame: Any, wanted: Wanted) -> Iterator[Item]:
    """An item for every row of a pandas or Polars frame, blank ones too, named by its position from 1."""
    rows = frame.itertuples(index=False, name=None) if hasattr(frame, "itertuples") else frame.iter_rows()
    lines = (_line(number, row) for number, row in enumerate(rows, 1))
    sample = list(islice(lines, SAMPLE_ROWS))
    if not sample or not len(frame.columns):
        return
    names = dict(enumerate(map(str, frame.columns)))
    maker = RowMaker(SourceTable("DataFrame", ""), names, sample, wanted, fonts_of(sample))
    yield from (maker.item(str(line.number), line) for line in chain(sample, lines))


def _line(number: int, row: tuple[Any, ...]) -> Line:
    cells, numbers = {}, {}
    for at, value in enumerate(row):
        if not isinstance(value, str) and str(value) in _MISSING:
            continue
        is_number = isinstance(value, Real) and not isinstance(value, bool) and math.fabs(value) < _EXACT
        if is_number or isinstance(value, date | time | timedelta):
            numbers[at] = as_number(value)
            cells[at] = show(*numbers[at])
        elif text := str(value).strip():
            cells[at] = text
    return Line(number, cells, numbers)
