"""Duplicates, which have the same bytes, and the families of versions of one paper."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

import numpy as np

from docmining.language.normalise import fold
from docmining.titles.file_names import readable, stem_of, telling_words
from docmining.values.documents import Document
from docmining.values.records import Record
from docmining.vectors.versions import components


def find_originals(entries: Sequence[Document]) -> np.ndarray:
    """Give each row that of its copy with the most readable name, which is its own if it has no copy."""
    originals = np.arange(len(entries))
    for copies in _sharing(range(len(entries)), lambda row: entries[row].checksum):
        originals[copies] = min(copies, key=lambda row: _unreadability(entries[row]))
    return originals


def find_versions(
    entries: Sequence[Document], originals: np.ndarray, alike: np.ndarray, lengths: np.ndarray
) -> list[list[int]]:
    """Return the rows of each family, the latest first. `alike` is equal for texts that are nearly the same.

    A row or a comment is one person's answer, however many others say the same, and so is in no family.
    """
    rows = [row for row, one in enumerate(entries) if originals[row] == row and (one.origin or not one.text)]
    related = [*_sharing(rows, alike.tolist().__getitem__), *_sharing(rows, lambda row: _identity(entries[row].record))]
    links = np.array([(some[0], row) for some in related for row in some], int).reshape(-1, 2)
    families = _sharing(rows, components(len(entries), *links.T).tolist().__getitem__)
    families = _parted(families, lambda row: _number(entries[row].record))
    families = _parted(families, lambda row: entries[row].record.number and entries[row].record.year)
    return [sorted(family, key=lambda row: _recency(entries[row], lengths[row]), reverse=True) for family in families]


def _sharing(rows: Iterable[int], key: Callable[[int], Hashable]) -> list[list[int]]:
    """The sets of two or more rows that have one key, other than None."""
    found: defaultdict[Hashable, list[int]] = defaultdict(list)
    for row in rows:
        found[key(row)].append(row)
    return [some for value, some in found.items() if value is not None and len(some) > 1]


def _parted(families: list[list[int]], key: Callable[[int], Hashable]) -> list[list[int]]:
    """Split the families whose members disagree. Those that state nothing then stay with each other."""
    parts = []
    for family in families:
        agrees = len(set(map(key, family)) - {None}) <= 1
        parts += [family] if agrees else _sharing(family, lambda row: key(row) or "")
    return parts


def _number(record: Record) -> str | None:
    """The same for 05/QĐ-UBND and 5/QD - UBND."""
    return record.number and re.sub(r"^0+|\W", "", fold(record.number))


def _identity(record: Record) -> Hashable:
    """What makes two files one paper however their texts differ, as a scan and its typed text or two drafts do."""
    issuer = fold(record.issuer or "")
    if record.draft and record.subject:
        return issuer, record.kind, fold(record.subject)
    return (issuer, _number(record), record.date) if issuer and record.number and record.date else None


def _unreadability(entry: Document) -> tuple[Any, ...]:
    name = readable(stem_of(entry))
    return -len(telling_words(name)), name.isascii(), entry.origin is None, len(entry.name), entry.name


def _recency(entry: Document, length: int) -> tuple[Any, ...]:
    """An issued paper follows its drafts. Without dates, "lần 2" follows "lần 1", and texts tend to grow."""
    figures = list(map(int, re.findall("[0-9]{1,18}", stem_of(entry))))
    return not entry.record.draft, entry.record.date or "", figures, length, entry.name
