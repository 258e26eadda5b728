"""A user's corrections to a record, as they are typed."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import Any

from docmining.errors import UsageError
from docmining.language.normalise import clean
from docmining.values.records import FIELDS, YEARS, Record

LONGEST_VALUE = 1000  # characters

_MOST_PAGES = 99_999
_DAY_FIRST = re.compile(r"\D*(?P<day>\d\d?)\D+(?P<month>\d\d?)\D+(?P<year>\d{4})\.?")
_YEAR_FIRST = re.compile(r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)")


def corrected(record: Record, typed: Mapping[str, str | int | None]) -> Record:
    """Return the record with some fields as the user typed them, tidied. An empty value empties its field.

    The year follows the date. A value that cannot be right raises a UsageError whose parameter `field` names it.
    """
    changes = {field: _tidy(field, value) for field, value in typed.items()}
    new = replace(record, **changes)
    if new.date is None:
        return new
    year = int(new.date[:4])
    if changes.get("year") not in (None, year, record.year):
        raise UsageError("record_year_differs", field="year", year=str(year))
    return replace(new, year=year)


def _tidy(field: str, value: str | int | None) -> Any:
    if field == "draft":
        return bool(value)
    if field not in FIELDS:
        raise UsageError("record_field_unknown", field=field, name=field, fields=", ".join(FIELDS))
    text = " ".join(clean("" if value is None else str(value)).split())
    if len(text) > LONGEST_VALUE:
        raise UsageError("record_too_long", field=field, most=LONGEST_VALUE)
    return (_TIDIERS.get(field, str)(text) or None) if text else None


def _date(text: str) -> str:
    if (found := _YEAR_FIRST.fullmatch(text) or _DAY_FIRST.fullmatch(text)) and int(found["year"]) in YEARS:
        with suppress(ValueError):
            return date(int(found["year"]), int(found["month"]), int(found["day"])).isoformat()
    raise UsageError("record_bad_date", field="date", value=text)


def _year(text: str) -> int:
    if not text.isdecimal() or int(text) not in YEARS:
        raise UsageError("record_bad_year", field="year", value=text)
    return int(text)


def _pages(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) <= _MOST_PAGES:
        raise UsageError("record_bad_pages", field="pages", value=text)
    return int(text)


def _number(text: str) -> str:
    return re.sub(r"^s[ốo](?: ?: ?| )| ?([/-]) ?", r"\1", text, flags=re.IGNORECASE)


def _kind(text: str) -> str:
    """One spelling, so that a filter counts QUYẾT ĐỊNH with Quyết định."""
    return text.capitalize() if text.isupper() or text.islower() else text


_TIDIERS: dict[str, Callable[[str], str | int]] = {
    "date": _date,
    "year": _year,
    "pages": _pages,
    "number": _number,
    "kind": _kind,
}
