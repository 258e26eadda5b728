"""A user's corrections to a record, as they are typed."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import Any

from docmining.errors import UsageError
from docmining.language.normalise import clean, move_tones
from docmining.papers.symbols import issuer_key
from docmining.values.records import FIELDS, YEARS, Record

LONGEST_VALUE = 1000  # characters

_MOST_PAGES = 99_999
_DAY_FIRST = re.compile(r"\D*(?P<day>\d\d?)\D+(?P<month>\d\d?)\D+(?P<year>\d{4}|\d\d)\.?")
_FIGURES_ONLY = re.compile(r"(?P<day>\d\d)(?P<month>\d\d)(?P<year>\d{4}|\d\d)")
_DAY_AND_MONTH = re.compile(r"\d\d?[-/. ]\d\d?")
_YEAR = re.compile(r"\d{4}")
_YEAR_FIRST = re.compile(r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)")


def corrected(record: Record, typed: Mapping[str, str | int | None]) -> Record:
    """Return the record with some fields as the user typed them, tidied. An empty value empties its field.

    The year follows the date. A value that cannot be right raises a UsageError whose parameter `field` names it.
    """
    if _YEAR.fullmatch(day := str(typed.get("date", "")).strip()):  # the year is all that the paper tells
        typed = {**typed, "date": None, "year": day}
    elif _DAY_AND_MONTH.fullmatch(day) and record.year:
        typed = {**typed, "date": f"{day}/{record.year}"}
    changes = {field: _tidy(field, value) for field, value in typed.items()}
    new = replace(record, **changes)
    if new.date is None:
        return new
    year = int(new.date[:4])
    if changes.get("year") not in (None, year, record.year):
        raise UsageError("record_year_differs", field="year", year=str(year))
    return replace(new, year=year)


def spelt_as_known(issuer: str, known: Iterable[str]) -> str:
    """One issuer has one spelling. What is typed in haste, all in one case or without accents, takes the known one."""
    typed = " ".join(clean(issuer).split())

    def is_same(name: str) -> bool:
        if typed.isascii():
            return issuer_key(name) == issuer_key(typed)
        return move_tones(typed) in map(move_tones, (name, name.lower(), name.upper()))

    same = set(filter(is_same, known))
    return same.pop() if len(same) == 1 else typed


def _tidy(field: str, value: str | int | None) -> Any:
    if field == "draft":
        return str(value or "").lower() not in ("", "0", "false")
    if field not in FIELDS:
        raise UsageError("record_field_unknown", field=field, name=field, fields=", ".join(FIELDS))
    text = " ".join(clean("" if value is None else str(value)).split())
    if len(text) > LONGEST_VALUE:
        raise UsageError("record_too_long", field=field, most=LONGEST_VALUE)
    return (_TIDIERS.get(field, str)(text) or None) if text else None


def _date(text: str) -> str:
    if found := _YEAR_FIRST.fullmatch(text) or _DAY_FIRST.fullmatch(text) or _FIGURES_ONLY.fullmatch(text):
        year = int(found["year"])
        if len(found["year"]) < len("2024"):  # the latest such year that has begun
            year = date.today().year - (date.today().year - year) % 100
        with suppress(ValueError):
            if year in YEARS:
                return date(year, int(found["month"]), int(found["day"])).isoformat()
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
