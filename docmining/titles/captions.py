"""What a person reads first of a document: its subject line or heading, and its file's name."""

import re
from pathlib import PurePosixPath

from docmining.language.normalise import fold
from docmining.values.documents import Document

_MOST_CHARACTERS = 200
_SYLLABLE = re.compile("(?:[^aeiouy]|[cgknpt]h|ngh?|tr)?[aeiouy]{1,3}(?:[cmnpt]|ch|ng|nh)?")
_CAPITALS = re.compile(r"\b[^\W\d_a-z]{2,}\b")
_FILLER = re.compile(r"\(?\b(?:v/v:?|về việc|ve viec) ", re.IGNORECASE)
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_SEPARATORS = re.compile(r"[-_.+\s]+")


def heading_of(document: Document) -> str:
    """Return one line such as "Quyết định bổ nhiệm cán bộ", or ""."""
    record = document.record
    heading = f"{record.kind or ''} {record.subject}" if record.subject else document.heading or ""
    return lower_capitals(" ".join(_FILLER.sub("", heading[:_MOST_CHARACTERS]).split()))


def file_name_of(document: Document) -> str:
    """Return the words of the file's own name, or "". A folder's name is no evidence, nor is a table's or a link."""
    if document.row is not None or "://" in document.name:
        return ""
    stem = PurePosixPath(document.name).stem[:_MOST_CHARACTERS]
    words = _SEPARATORS.sub(" ", re.sub(r"\d+", ",", _CAMEL_HUMP.sub(" ", stem)))
    return words.strip(" ,").lower()


def lower_capitals(text: str) -> str:
    """Lower the Vietnamese syllables that are written in capitals. An abbreviation such as UBND is no syllable."""
    return _CAPITALS.sub(lambda word: word[0].lower() if word[0].isupper() and is_syllable(word[0]) else word[0], text)


def is_syllable(word: str) -> bool:
    """Tell whether a word is shaped like a Vietnamese syllable."""
    return bool(_SYLLABLE.fullmatch(fold(word)))
