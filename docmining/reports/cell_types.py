"""Numbers and dates in a column that was saved as text, as all of a CSV file is."""

import re
from collections.abc import Iterable
from datetime import datetime

from docmining.reading.sheets.number_formats import GENERAL, as_number
from docmining.values.rows import Number

MOSTLY = 0.8  # of a column's different values; the others are remarks such as "không rõ"
YEARS_AHEAD = 10  # a year of two figures may be a deadline this far off; any later one lies in the past
# Not a code with a leading zero, a long id, or 1.500, which is fifteen hundred in Vietnam.
_NUMBER = re.compile(r"(-?(?:0|[1-9]\d{0,10})(?:\.(\d{1,2}|\d{4,15}))?)(%?)")
_DATE = re.compile(
    r"(\d{4}|\d\d?)([/.-])(\d\d?)\2(\d{4}|\d\d?)"
    r"(?:[ T,]+(\d\d?):(\d\d)(?::(\d\d))?(?:\.\d+)? ?([AP]M|SA|CH)? ?(?:Z|(?:GMT|UTC)?[+-][\d:]+)?)?",
    re.IGNORECASE,
)


def types_of(column: Iterable[str]) -> dict[str, Number]:
    """The number or date that each of a column's texts stands for, if the column is one of numbers or of dates."""
    texts = set(column) - {""}
    brief = [text for text in texts if len(text) < 40 and text[-1:].isascii()]
    enough = min(MOSTLY * len(texts), max(1, len(texts) - 1))
    if len(numbers := list(filter(None, map(_NUMBER.fullmatch, brief)))) >= enough:
        return {found[0]: _number(found) for found in numbers}
    if len(dates := list(filter(None, map(_DATE.fullmatch, brief)))) < enough:
        return {}
    # The day comes first, unless the column itself proves otherwise.
    year_last = [found for found in dates if len(found[1]) < 4]
    month_first = any(int(found[3]) > 12 for found in year_last) and all(int(found[1]) <= 12 for found in year_last)
    return {found[0]: date for found in dates if (date := _date(found, month_first))}


def is_code(text: str) -> bool:
    """True of 000124 and of a telephone number, which nobody counts with."""
    return text[:1] == "0" and text[1:2].isdigit()


def _number(found: re.Match[str]) -> Number:
    places = "." + "0" * len(found[2]) if found[2] else ""
    return (
        (float(found[1]) / 100, f"0{places}%") if found[3] else (float(found[1]), f"0{places}" if places else GENERAL)
    )


def _full_year(year: str) -> int:
    latest = datetime.now().year + YEARS_AHEAD
    return int(year) if len(year) == 4 else latest - (latest - int(year)) % 100


def _date(found: re.Match[str], month_first: bool) -> Number | None:
    first, second, third = found[1], found[3], found[4]
    year, month, day = (first, second, third) if len(first) == 4 else (third, second, first)
    if month_first and len(first) < 4:
        month, day = day, month
    if len(year) < 4 and found[2] != "/":  # 1.2.10 is the number of a section
        return None
    hour, minute, seconds = (int(part or 0) for part in found.group(5, 6, 7))
    if found[8]:
        hour = hour % 12 + 12 * (found[8].upper() in ("PM", "CH"))
    try:
        moment = datetime(_full_year(year), int(month), int(day), hour, minute, seconds)
    except ValueError:
        return None
    return as_number(moment) if moment.year > 1900 else None  # Excel knows no earlier day
