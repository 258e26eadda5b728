"""A paper's number and date, which are often filled in by pen. A figure that is in doubt becomes "…".

The engine is sure of many a misread figure, but it seldom misreads one in the same way at different sizes.
"""

import re
from collections import Counter
from collections.abc import Sequence

from docmining.language.normalise import fold
from docmining.reading.scans.engine import Letters

DOUBT = "…"
SURE_LETTER = 98.5  # Tesseract's confidence in a single letter runs from about 80, for a guess, to 99.6

# Both are matched on folded text.
_NUMBER = re.compile(
    r"""\W*(?P<label>(?:[a-z]+\ ){0,3}?)(?:[s§$][o06](?:\ ?:|(?=[\W\d].*[/'-]))[\ .,:;_„]*|(?:\S{0,2}:\ ?)?(?=\d+\ ?/))
    (?P<number>.{0,8}?)\ ?(?P<symbol>[/'-]\ ?(?:\d{4}/\ ?)?[a-z]{2}[\w/&.-]*(?:\ ?-\ ?\w+)*)?[\W_]*""",
    re.VERBOSE,
)
_DATE = re.compile(
    r"""(?P<place>[^\d]{2,40}?)[,.]\ ?ngay[\ ._]*(?P<day>.{0,7}?)[\ ._-]*th[a-z]ng[\ ._]*(?P<month>.{0,5}?)[\ ._]*
    n[a-z]m\ ?(?P<year>\S{0,6}?)[\W_]*""",
    re.VERBOSE,
)
_OPENING = re.compile(r"\W*[s§$][o06]\b|[^\d]{2,40}[,.] ?ngay")
_ONES = str.maketrans("lIÌÍ]|", "111111")
_SYMBOL_SLIPS = str.maketrans("'", "/", " ")
_RANGES = {"day": range(1, 32), "month": range(1, 13), "year": range(1900, 2100), "number": range(1, 10**7)}


def may_open_figures(line: str) -> bool:
    """Whether a line may be the first part of a number or a date that gaps have broken up."""
    return bool(_OPENING.match(fold(line))) or has_figures(line)


def has_figures(line: str) -> bool:
    return bool(_NUMBER.fullmatch(fold(line)) or _DATE.fullmatch(fold(line)))


def settled(readings: Sequence[Letters]) -> str | None:
    """One line from several readings of it, or None if they show neither a number nor a date."""
    if dates := _matched(_DATE, readings):
        day, month, year = (_figure(dates, part) for part in ("day", "month", "year"))
        return f"{_commonest(dates, 'place')[0]}, ngày {day} tháng {month} năm {year}"
    if numbers := _matched(_NUMBER, readings):
        label = _commonest(numbers, "label")[0]
        symbol, votes = _commonest(numbers, "symbol")
        symbol = symbol.translate(_SYMBOL_SLIPS).rstrip(".") if votes > 1 else f"/{DOUBT}"
        # With no "Số" before it, a stamp may hide the first digits as well.
        is_whole = any(re.search("[a-z§]|:", found.string[: found.start("number")]) for _, found in numbers)
        return f"{label}{'số' if label else 'Số'}: {_figure(numbers, 'number') if is_whole else DOUBT}{symbol}"
    return None


_Matches = list[tuple[Letters, re.Match[str]]]


def _matched(pattern: re.Pattern[str], readings: Sequence[Letters]) -> _Matches:
    return [(reading, found) for reading in readings if (found := pattern.fullmatch(fold(reading.text)))]


def _commonest(matches: _Matches, part: str) -> tuple[str, int]:
    return Counter(reading.text[slice(*found.span(part))] for reading, found in matches).most_common(1)[0]


def _figure(matches: _Matches, part: str) -> str:
    confidences: dict[str, list[float]] = {}
    for reading, found in matches:
        place = slice(*found.span(part))
        confidences.setdefault(reading.text[place].translate(_ONES), []).append(
            min(reading.confidences[place], default=0)
        )
    figure, votes = max(confidences.items(), key=lambda pair: len(pair[1]))
    if part in ("day", "month") and re.fullmatch("4[0-9]", figure):  # a pen's 1 has a long upstroke
        figure = f"1{figure[1]}"
    digits = re.fullmatch(r"([0-9]+)[a-z]?" if part == "number" else "([0-9]+)", figure)
    is_sure = digits and int(digits[1]) in _RANGES[part] and len(votes) > 1 and max(votes) >= SURE_LETTER
    return figure if is_sure else DOUBT
