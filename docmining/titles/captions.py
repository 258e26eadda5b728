"""What a person reads first of a document: its subject line or heading, and its file's name."""

import re

from docmining.language.casing import lower_syllables
from docmining.titles.file_names import readable, stem_of
from docmining.values.documents import Document

_MOST_CHARACTERS = 200  # a longer subject line goes on to list the papers that it amends
_FILLER = re.compile(r"\(?\b(?:v/v:?|về việc|ve viec) ", re.IGNORECASE)
_CAPITALS = re.compile(r"\b[^\W\d_a-z]+(?:,? [^\W\d_a-z]+\b)+")  # a lone word in capitals is an abbreviation


def heading_of(document: Document) -> str:
    """Return one line such as "Quyết định bổ nhiệm cán bộ", or ""."""
    record = document.record
    heading = f"{record.kind or ''} {record.subject}" if record.subject else document.heading or ""
    return without_capitals(" ".join(_FILLER.sub("", heading[:_MOST_CHARACTERS]).split()))


def file_name_of(document: Document) -> str:
    """Return the words of the file's own name, or "". A folder's name is no evidence."""
    stem = stem_of(document)
    return "" if stem.isdigit() else readable(stem[:_MOST_CHARACTERS]).lower()


def without_capitals(text: str) -> str:
    """Lower the Vietnamese syllables that are written in capitals, and leave abbreviations and names."""
    return _CAPITALS.sub(lambda run: lower_syllables(run[0]) if run[0].isupper() else run[0], text)
