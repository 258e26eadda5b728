"""A table row or a caller's string becomes a Document, if its text is usable."""

import hashlib
import re
from functools import lru_cache

from docmining.errors import UnreadableError
from docmining.language.garbled import is_garbled
from docmining.language.legacy_fonts import repair
from docmining.reading.items import Text
from docmining.values.documents import Document

ONLY_LINKS = re.compile(r"\s*+(?:#.*+\s*+)*+https?://\S++\s*+(?:(?:https?://\S++|#.*+)\s*+)*+")
_CELL_MARKUP = re.compile(r"(?i)<(p|div|span|h\d|ul|table|figure|article|section)[\s>]")
_LETTER = re.compile(r"[^\W_]")
_repair_cell = lru_cache(512)(repair)  # branches, marks and dates repeat down a column


def read_text(row: Text) -> Document:
    text = row.text
    if row.fields is not None and _CELL_MARKUP.match(text) and text.endswith(">"):  # as web sites export articles
        from docmining.reading.pages.markup import parse_page, visible, whole_text

        text = "\n".join(whole_text(visible(parse_page(text))))
    text = usable(repair(text, row.fonts), "blank_text")
    if ONLY_LINKS.fullmatch(text):
        raise UnreadableError("only_links")
    fields = row.fields and {column: _repair_cell(cell, row.fonts) for column, cell in row.fields.items()}
    label, checksum = row.label and repair(row.label, row.fonts), None if fields is not None else checksum_of(text)
    return Document(row.name, text, label=label, fields=fields or None, checksum=checksum, row=row.row)


def checksum_of(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()


def usable(text: str, code_if_blank: str) -> str:
    if is_garbled(text):
        raise UnreadableError("garbled")
    if not _LETTER.search(text):
        raise UnreadableError(code_if_blank)
    return text
