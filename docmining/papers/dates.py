"""The date of a paper: in its letterhead, or where papers of its kind state their own. Patterns see folded text."""

import re
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from docmining.language.normalise import fold
from docmining.values.records import YEARS

_BLANK = r"[\s.…_]*"  # left for a pen to fill in
_FIGURE = r"[\s.…_\d]*"
DAY = (
    rf"ngay(?P<day>{_FIGURE})(?:t?hang|[/-])(?P<month>{_FIGURE})(?:,? ?nam|[/-])(?P<year>{_BLANK}\d{{0,4}}){_BLANK}"
    r"(?![\d/])"
)
_LABELLED = r": *(?P<day>\d\d?) ?[/.-] ?(?P<month>\d\d?) ?[/.-] ?(?P<year>\d{4})"
_TODAY = rf"(?m)^[\W\d]*(?:hom nay|vao (?:hoi|luc)|hoi \d|thoi gian(?: bat dau)? ?:)[^\n]{{0,40}}?{DAY}"
_PASSED = rf"(?:luat|nghi quyet|phap lenh) nay (?:da )?duoc [^.]{{0,200}}?thong\squa\s{DAY}"
_SIGNED = rf"(?m)(?:^|\t|  ) *(?!sinh|cap|ky)[a-z. ]{{2,30}}, *{DAY}(?:$|\t)"
_MADE_AT_A_MEETING = ("biên bản", "hợp đồng", "thỏa thuận", "ghi nhớ", "ủy quyền", "di chúc")


class Dated(NamedTuple):
    """A part that is blank, or was not read, is None."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    is_padded: bool = True  # the day has two figures, as the rules ask

    @property
    def iso(self) -> str | None:
        with suppress(ValueError):
            return date(self.year or 0, self.month or 0, self.day or 0).isoformat()
        return None


def date_in(line: str) -> Dated:
    return _dated(re.search(DAY, line) or re.search(_LABELLED, line))


def date_in_body(kind: str | None, opening: str, foot: str) -> Dated:
    """For a paper with no date in its letterhead. Contracts and minutes open with theirs, and others end with it."""
    is_of_meeting = any(name in (kind or "").lower() for name in _MADE_AT_A_MEETING)
    if is_of_meeting and (today := re.search(_TODAY, fold(opening))):
        return _dated(today)
    signed = list(re.finditer(_SIGNED, foot := fold(foot)))
    return _dated(re.search(_PASSED, foot) or (signed[0] if len(signed) == 1 else None))


def _dated(found: re.Match[str] | None) -> Dated:
    if not found:
        return Dated()
    year, month, day = (_figure(found[name]) for name in ("year", "month", "day"))
    is_padded = len(found["day"].strip()) > 1
    return Dated(year if year in YEARS else None, month if month in range(1, 13) else None, day, is_padded)


def _figure(written: str) -> int | None:
    """Dots around the figures are a form's blank, and are dropped. A lone … is a figure that a scan could not read."""
    figures = written.strip(" \n\t.…_")
    is_partial = written.count("…") == 1 and ".." not in written and len(figures) == 1
    return int(figures) if figures.isdecimal() and len(figures) <= len("2024") and not is_partial else None
