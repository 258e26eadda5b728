"""The day in a time stamp, as feeds, sitemaps, pages and e-mails write it."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta, timezone
from email.utils import parsedate_to_datetime

_VIETNAM = timezone(timedelta(hours=7))
_YEAR_FIRST = re.compile(r"(?<!\d)(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)(?!\d)")
# With AM or PM after the seconds, it is a server's American format, and may have the month first.
_DAY_FIRST = re.compile(r"(?<!\d)(?P<day>\d\d?)[-/.](?P<month>\d\d?)[-/.](?P<year>\d{4})(?!\d| \d+:\d+:\d+ [AP]M)")
_YEARS = range(1990, 2100)  # programs write a year such as 0001 or 1970 for an unknown date


def day_in(stamp: str) -> date | None:
    for parse in datetime.fromisoformat, parsedate_to_datetime:
        with suppress(ValueError, OverflowError):
            return day_of(parse(stamp.strip()))
    if found := _YEAR_FIRST.search(stamp) or _DAY_FIRST.search(stamp):
        with suppress(ValueError):
            return day_of(datetime(int(found["year"]), int(found["month"]), int(found["day"])))
    return None


def day_of(moment: datetime) -> date | None:
    """The day in the stamp's own time zone. A stamp in UTC does not tell the writer's zone, so Vietnam's is assumed."""
    if moment.year not in _YEARS:
        return None
    return (moment.astimezone(_VIETNAM) if moment.utcoffset() == timedelta(0) else moment).date()
