"""Numbers and dates as Excel shows them: 124 in the format 000000 is 000124."""

import operator
import re
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache, partial
from itertools import takewhile
from typing import NamedTuple

from docmining.values.documents import Number

GENERAL = "General"
# Excel shows its standard date as the computer's region does, and ours put the day first.
DAY, MOMENT = "dd/mm/yyyy", "dd/mm/yyyy hh:mm"
# The formats that a file names only by number.
BUILT_IN = {
    **dict(enumerate(("0", "0.00", "#,##0", "#,##0.00"), 1)),
    **dict(enumerate(("0%", "0.00%", "0.00E+00", "# ?/?", "# ??/??", DAY, "d-mmm-yy", "d-mmm", "mmm-yy"), 9)),
    **dict(enumerate(("h:mm AM/PM", "h:mm:ss AM/PM", "h:mm", "h:mm:ss", MOMENT), 18)),
    **dict(enumerate(("mm:ss", "[h]:mm:ss", "mm:ss.0", "##0.0E+0", "@"), 45)),
    **dict.fromkeys((5, 6, 37, 38, 41, 42), "#,##0;(#,##0)"),
    **dict.fromkeys((7, 8, 39, 40, 43, 44), "#,##0.00;(#,##0.00)"),
    **dict.fromkeys((*range(27, 37), *range(50, 59)), DAY),
}

_EPOCH = datetime(1899, 12, 30)
_DAYS_BEFORE_1904 = 1462
_SECONDS = {"h": 3600, "m": 60, "s": 1}
_TOKEN = re.compile(r'"[^"]*"?|[\\_*].|\[[^\]]*\]|general|am/pm|e[+-]0+|y+|m+|d+|h+|s+|.', re.IGNORECASE | re.DOTALL)
_DATE_PART = re.compile(r"y+|m+|d+|h+|s+|\[(h+|m+|s+)\]|am/pm", re.IGNORECASE)
_CONDITION = re.compile(r"\[(<=|>=|<|>|=)(-?\d+(?:\.\d+)?)\]")
_COMPARISONS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt, "=": operator.eq}
_DIGITS = {"0": "0", "#": "", "?": ""}  # each with what stands there when the number has no digit for it


class _Section(NamedTuple):
    condition: re.Match[str] | None
    is_date: bool
    write: Callable[[float], str]


def show(value: float, format: str) -> str:
    try:
        return _general(value) if format == GENERAL else _formatted(value, format)
    except (ArithmeticError, ValueError):  # such as a date past the year 9999
        return _general(value)


def is_date(format: str) -> bool:
    return _sections(format)[0].is_date


def since_1904(days: float, format: str) -> float:
    """A number of a workbook from an old Mac, whose dates count from 1904. Times and durations are the same in all."""
    return days + _DAYS_BEFORE_1904 if _shows_day(format) else days


@lru_cache(maxsize=1024)
def _shows_day(format: str) -> bool:
    return is_date(format) and any(token.lower().startswith(("y", "d", "mmm")) for token in _TOKEN.findall(format))


def as_moment(days: float) -> datetime:
    return _EPOCH + timedelta(seconds=round(days * 86_400))


def as_number(value: float | date | time | timedelta) -> Number:
    """A Python value as Excel would store it, in the usual format for its type."""
    if isinstance(value, datetime):
        return (value.replace(tzinfo=None) - _EPOCH) / timedelta(1), DAY if value.time() == time() else MOMENT
    if isinstance(value, date):
        return as_number(datetime.combine(value, time()))
    if isinstance(value, time):
        return as_number(datetime.combine(_EPOCH, value))[0], "h:mm:ss"
    return (value / timedelta(1), "[h]:mm:ss") if isinstance(value, timedelta) else (float(value), GENERAL)


def _general(value: float) -> str:
    return f"{value:.15g}"  # Excel's own precision: 12, not 12.0


@lru_cache(maxsize=4096)  # dates and prices repeat down a column
def _formatted(value: float, format: str) -> str:
    """A format has up to three sections for numbers: positive, negative and zero, unless they state conditions."""
    sections = _sections(format)
    if sections[0].condition:
        holds = (not test or _COMPARISONS[test[1]](value, float(test[2])) for test, *_ in sections)
        index = next((index for index, held in enumerate(holds) if held), 0)
    else:
        index = 1 if value < 0 and len(sections) > 1 else 2 if value == 0 and len(sections) > 2 else 0
    text = sections[index].write(abs(value)).strip()
    return f"-{text}" if value < 0 and index != 1 and text else text


@lru_cache(maxsize=1024)
def _sections(format: str) -> list[_Section]:
    parts: list[list[str]] = [[]]
    for token in _TOKEN.findall(format):
        if token == ";":
            parts.append([])
        else:
            parts[-1].append(token)
    return list(map(_section, parts[:3]))


def _section(tokens: list[str]) -> _Section:
    condition = next(filter(None, map(_CONDITION.fullmatch, tokens)), None)
    if any(map(_DATE_PART.fullmatch, tokens)) and "#" not in tokens:  # in #,##0 VND, the D is only a letter
        return _Section(condition, True, partial(_date, tokens))
    return _Section(condition, False, _number_writer(tokens))


def _literal(token: str) -> str:
    if token.startswith("[$"):  # a currency sign with its country
        return token[2:-1].partition("-")[0]
    if token[0] in "[_*":  # a colour, a condition or padding
        return ""
    return token[1:] if token[0] == "\\" else token.strip('"')


def _number_writer(tokens: list[str]) -> Callable[[float], str]:
    places = [at for at, token in enumerate(tokens) if token in _DIGITS]
    if not places:
        return lambda value: "".join(_general(value) if t.lower() in ("general", "@") else _literal(t) for t in tokens)
    point = tokens.index(".") if "." in tokens[: places[-1] + 2] else places[-1] + 1
    whole, decimals = [at for at in places if at < point], [at for at in places if at > point]
    if any(token[:2].lower() in ("e+", "e-") for token in tokens):
        return f"{{:.{len(decimals)}E}}".format
    if "/" in tokens and "?" in tokens:  # a fraction reads as well in decimals
        return _general
    thousands = len(list(takewhile(",".__eq__, tokens[places[-1] + 1 :])))  # each comma after the digits divides
    power, step = 2 * tokens.count("%") - 3 * thousands, Decimal(1).scaleb(-len(decimals))
    spelling = ",f" if whole and "," in tokens[whole[0] : whole[-1]] else "f"
    blank = ["" if token == "," else _DIGITS.get(token, _literal(token)) for token in tokens]
    first = whole[0] if whole else point

    def write(value: float) -> str:
        rounded = Decimal(_general(value)).scaleb(power).quantize(step, ROUND_HALF_UP)
        digits, _, fraction = f"{rounded:{spelling}}".lstrip("0").partition(".")
        written = blank.copy()
        for at, digit in zip(decimals, fraction.rstrip("0"), strict=False):
            written[at] = digit
        for at, digit in zip(reversed(whole), reversed(digits), strict=False):
            written[at] = digit
        written[first] = digits[: max(0, len(digits) - len(whole))] + written[first]
        return "".join(written)

    return write


def _date(tokens: list[str], value: float) -> str:
    moment = as_moment(value)
    parts = {at: token.lower() for at, token in enumerate(tokens) if _DATE_PART.fullmatch(token)}
    units = ["", *(part.strip("[")[0] for part in parts.values()), ""]
    hour = (moment.hour % 12 or 12) if "am/pm" in parts.values() else moment.hour
    written = list(map(_literal, tokens))
    for (at, part), before, unit, after in zip(parts.items(), units, units[1:], units[2:], strict=False):
        if part[0] == "[":  # a length of time
            written[at] = str(round(value * 86_400) // _SECONDS[unit])
        elif unit == "a":
            written[at] = "AM" if moment.hour < 12 else "PM"
        elif unit == "y":
            written[at] = str(moment.year)[0 if len(part) > 2 else -2 :]
        elif len(part) > 2 and unit in "md":
            name = moment.strftime("%B" if unit == "m" else "%A")
            written[at] = name if len(part) > 3 else name[:3]
        else:
            minute_or_month = moment.minute if before == "h" or after == "s" else moment.month
            count = {"d": moment.day, "h": hour, "s": moment.second, "m": minute_or_month}[unit]
            written[at] = str(count).zfill(len(part))
    return "".join(written)
