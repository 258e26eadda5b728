"""One row a document, or a method, in the CSV that Excel opens correctly: UTF-8 with a byte order mark."""

import codecs
import csv
import io
import re
from collections.abc import Sequence
from itertools import chain, islice
from typing import BinaryIO

from docmining.reports.content.documents_table import documents_table
from docmining.reports.content.method_tables import methods_table
from docmining.reports.formatting import Cell, Formatted, Link, Reportable, Sorted, Translate, cell_text

_FORMULA_STARTS = ("=", "+", "-", "@")
_NEGATIVE_NUMBER = re.compile(r"-\d[\d.,]*%?")


def render(result: Reportable, stream: BinaryIO, translate: Translate, by: Sequence[str] | None = None) -> None:
    """In English the header holds the keys that programs rely on. In another language it holds the headings."""
    _ = translate
    is_english = _("en") == "en"
    table = documents_table(result, _) if isinstance(result, Sorted) else methods_table(result, _)
    rows = chain([[column.key if is_english else column.heading for column in table.columns]], table.rows)

    def written(value: Cell) -> Cell:
        if not value and value is not False:
            return value
        if isinstance(value, bool):
            return str(value).lower() if is_english else cell_text(value, _)
        if isinstance(value, Formatted | Link):
            value = value.text
        if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS):
            return value if _NEGATIVE_NUMBER.fullmatch(value) else "'" + value  # or a spreadsheet would run it
        return value

    stream.write(codecs.BOM_UTF8)
    while batch := list(islice(rows, 10_000)):
        text = io.StringIO()
        csv.writer(text).writerows(map(written, row) for row in batch)
        stream.write(text.getvalue().encode("utf-8", "backslashreplace"))
