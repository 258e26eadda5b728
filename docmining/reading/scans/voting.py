"""A paper's number and date, which are often filled in by pen, decided by a vote among several readings.

The engine is sure of many a misread figure, but it seldom misreads one in the same way at different sizes. A figure
that is in doubt becomes "…".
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


def settled(readings: Sequence[Letters]) -> tuple[str, str] | None:
    """What is sure of a line and its likeliest reading, or None if the readings show neither a number nor a date."""
    if dates := _matched(_DATE, readings):
        place = _commonest(dates, "place")[0]
        both = zip(*(_figure(dates, part) for part in ("day", "month", "year")), strict=True)
        sure, likely = (f"{place}, ngày {day} tháng {month} năm {year}" for day, month, year in both)
        return sure, likely
    if numbers := _matched(_NUMBER, readings):
        label = _commonest(numbers, "label")[0]
        label += "số" if label else "Số"
        symbol, votes = _commonest(numbers, "symbol")
        symbol = symbol.translate(_SYMBOL_SLIPS).rstrip(".")
        number, likely_number = _figure(numbers, "number")
        # With no "Số" before it, a stamp may hide the first digits as well.
        is_whole = any(re.search("[a-z§]|:", found.string[: found.start("number")]) for _, found in numbers)
        sure_line = f"{label}: {number if is_whole else DOUBT}{symbol if votes > 1 else f'/{DOUBT}'}"
        return sure_line, f"{label}: {likely_number}{symbol}"
    return None


_Matches = list[tuple[Letters, re.Match[str]]]


def _matched(pattern: re.Pattern[str], readings: Sequence[Letters]) -> _Matches:
    return [(reading, found) for reading in readings if (found := pattern.fullmatch(fold(reading.text)))]


def _commonest(matches: _Matches, part: str) -> tuple[str, int]:
    return Counter(reading.text[slice(*found.span(part))] for reading, found in matches).most_common(1)[0]


def _figure(matches: _Matches, part: str) -> tuple[str, str]:
    """The figure if it is sure, and the likeliest of those that are possible."""
    confidences: dict[str, list[float]] = {}
    for reading, found in matches:
        place = slice(*found.span(part))
        figure = reading.text[place].translate(_ONES)
        if part in ("day", "month") and re.fullmatch("4[0-9]", figure):  # a pen's 1 has a long upstroke
            figure = f"1{figure[1]}"
        digits = re.fullmatch(r"([0-9]+)[a-z]?" if part == "number" else "([0-9]+)", figure)
        if digits and int(digits[1]) in _RANGES[part]:
            confidences.setdefault(figure, []).append(min(reading.confidences[place]))
    if not confidences:
        return DOUBT, DOUBT
    figure, votes = max(confidences.items(), key=lambda pair: sum(pair[1]))
    if len(votes) > 1 and max(votes) >= SURE_LETTER:
        return figure, figure
    return DOUBT, DOUBT if part == "day" and len(figure) == 1 else figure  # a day is written with two digits
