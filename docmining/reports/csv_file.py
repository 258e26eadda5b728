"""One row a document, or a method, in the CSV that Excel opens correctly: UTF-8 with a byte order mark."""

import codecs
import csv
import io
from itertools import chain, islice
from typing import BinaryIO

from docmining.reports.common import Reportable, Sorted, Translate
from docmining.reports.comparison import methods_table
from docmining.reports.tables import Cell, documents_table

_FORMULA_STARTS = ("=", "+", "-", "@")


def render(result: Reportable, stream: BinaryIO, translate: Translate) -> None:
    # Programs read this file too, so its words are the same in every language.
    table = documents_table(result, str) if isinstance(result, Sorted) else methods_table(result, str)
    rows = chain([[column.key for column in table.columns]], table.rows)
    stream.write(codecs.BOM_UTF8)
    while batch := list(islice(rows, 10_000)):
        text = io.StringIO()
        csv.writer(text).writerows(map(_cell, row) for row in batch)
        stream.write(text.getvalue().encode("utf-8", "backslashreplace"))


def _cell(value: Cell) -> Cell:
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS):
        return "'" + value  # or a spreadsheet would run it
    return str(value).lower() if isinstance(value, bool) else value
