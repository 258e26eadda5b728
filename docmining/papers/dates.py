"""The date of a paper: in its letterhead, or where papers of its kind state their own."""

import re
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from docmining.language.normalise import fold
from docmining.papers.letterhead import DAY, with_short_blanks
from docmining.values.records import YEARS

_FOOT_CHARACTERS = 1500
_DAY = re.compile(DAY)
_LABELLED = re.compile(r": *(?P<day>\d\d?) ?[/.-] ?(?P<month>\d\d?) ?[/.-] ?(?P<year>\d{4})")
_TODAY = re.compile(
    rf"^\W*(?:hom nay|vao (?:hoi|luc)|hoi \d|thoi gian(?: bat dau)? ?:)[^\n]{{0,40}}?{DAY}", re.MULTILINE
)
_PASSED = re.compile(rf"^\W*(?:(?:bo )?luat|nghi quyet) nay (?:da )?duoc .{{0,200}}?thong qua {DAY}", re.MULTILINE)
_SIGNED = re.compile(rf"(?:^|\t) *[a-z. ]{{2,30}}, *{DAY}(?:$|\t)", re.MULTILINE)
_MADE_AT_A_MEETING = ("biên bản", "hợp đồng", "thỏa thuận", "ghi nhớ", "ủy quyền", "di chúc")


class Dated(NamedTuple):
    date: str | None = None
    year: int | None = None


def date_in(key: str) -> Dated:
    """Read a folded date line. Where the day or the month is blank or doubtful, the year alone is given."""
    return _dated(_DAY.search(key) or _LABELLED.search(key))


def date_in_body(kind: str | None, opening: str, text: str) -> Dated:
    """For a paper with no date in its letterhead. Contracts and minutes open with theirs, and others end with it."""
    is_of_meeting = any(name in (kind or "").lower() for name in _MADE_AT_A_MEETING)
    if is_of_meeting and (today := _TODAY.search(fold(opening))):
        return _dated(today)
    foot = fold(with_short_blanks(text[-_FOOT_CHARACTERS:]))
    signed = list(_SIGNED.finditer(foot))
    return _dated(_PASSED.search(foot) or (signed[0] if len(signed) == 1 else None))


def _dated(found: re.Match[str] | None) -> Dated:
    if not found:
        return Dated()
    day, month, year = (_figure(found[name]) for name in ("day", "month", "year"))
    if year not in YEARS:
        return Dated()
    with suppress(ValueError):
        return Dated(date(year, month, day).isoformat(), year)
    return Dated(None, year)


def _figure(written: str) -> int:
    """Return 0 unless it is whole. Dots around figures are a form's, but a lone … is a figure that was not read."""
    figures = written.strip(" \n\t.…_")
    is_partial = written.count("…") == 1 and ".." not in written and len(figures) == 1
    return int(figures) if figures.isdecimal() and len(figures) <= len("2024") and not is_partial else 0
