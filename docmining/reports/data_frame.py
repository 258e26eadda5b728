"""A result as a pandas DataFrame."""

from datetime import date
from typing import Any

from docmining.errors import DocminingError
from docmining.reading.sheets.number_formats import as_moment, is_date
from docmining.reports.cell_types import is_code
from docmining.reports.cells import Cell, Formatted
from docmining.reports.common import Sorted
from docmining.reports.documents_table import documents_table

_WHOLE_NUMBERS = ("group", "subgroup", "second_group")  # pandas would turn them into floats beside a blank


def to_frame(result: Sorted, index: Any = None) -> Any:
    """One row a document, with the columns of the CSV report. Numbers and dates from a table keep their types."""
    table = documents_table(result, str)
    keys = [column.key for column in table.columns]
    frame = require_pandas().DataFrame([list(map(_value, row)) for row in table.rows], index, keys)
    return frame.astype({key: "Int64" for key in _WHOLE_NUMBERS if key in keys and keys[1] == "group"})


def require_pandas() -> Any:
    try:
        import pandas
    except ImportError as error:
        raise DocminingError("pandas_missing") from error
    return pandas


def _value(cell: Cell) -> Cell | date:
    if not isinstance(cell, Formatted):
        return None if cell == "" else cell
    if is_date(cell.format) and 1 <= cell.value < 100_000:  # the days that pandas can hold
        return as_moment(cell.value)
    if is_code(cell.text):
        return cell.text
    return int(cell.value) if float(cell.value).is_integer() else cell.value
