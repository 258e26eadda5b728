"""A paper's number, which is a serial and a symbol (17/2024/QĐ-UBND), and the numbers by which it cites others.

A … stands for what is blank or was not read.
"""

import re
from collections.abc import Sequence

from docmining.language.normalise import fold
from docmining.papers.kinds import BY_ABBREVIATION, CONTRACT

# These two are for folded text.
_SERIAL = r"(?:[a-z]{1,6}\d*(?=[/-]\d)|[\d.…_ ]*(?:[a-z]\b|(?<=\d )[a-z]{2,6}(?=/))?)"  # 12, 12a, HĐ-, or 12 TC/
_SEGMENT = r"(?:qh \d\d?\b|[a-z\d&]+(?:[.,][a-z\d]+)*|[.…_]+)"
NUMBER = rf"(?P<number>{_SERIAL}(?: *[/–-] *{_SEGMENT})+|[a-z]{{0,4}}\d+)"

_MOST_CITED = 200
_SEARCHED_CHARACTERS = 200_000  # of a text that are searched; a paper's grounds stand at its start
# It starts at the stroke, which makes searching many times as fast. The serial is then read backwards from there.
_CITED_SYMBOL = re.compile(r"/(?:\d{4}/)?[A-ZĐ][A-ZĐa-z\d]*(?:[-/&][A-ZĐ][A-ZĐa-z\d]*)*|-[A-ZĐ]{2,4}/[A-ZĐ]{2,}\b")
_CITED_SERIAL = re.compile(r"(?<![\w/.,])\d{1,6}[a-z]?$")
_LONGEST_SERIAL = 8
_SPELT_OUT = {"ubnd": "uy ban nhan dan", "hdnd": "hoi dong nhan dan", "tp": "thanh pho"}


def number_in(found: re.Match[str] | None, text: str) -> str:
    """Return the number that NUMBER found in a text when it was folded, tidied. It is empty if there was none."""
    if not found or not (written := text[slice(*found.span("number"))]):
        return ""
    number = re.sub(r"[.…_]*[…_][.…_]*|\.{2,}", "…", written.replace("–", "-"))
    # Figures typed over the dots of a form are whole, but a scan puts … beside the figures that it could read.
    number = re.sub(r"^\s*(?:…\s*(\d+)\s*…|\.?\s*(\d+)\s*\.?)\s*(?=[/-])", lambda whole: whole[1] or whole[2], number)
    number = re.sub(r"(?<=\d) +(?=\d)", "…", number)
    number = re.sub(r"(?<!\d) | (?![^\W\d])", "", number)
    # Scans and old keyboards give D for Đ.
    number = re.sub(r"(?<![^\W\d])(N|Q)[DĐ][-.]", r"\1Đ-", number).replace("HDND", "HĐND")
    return "…" + number if number[0] in "/-" else number


def is_whole(number: str) -> bool:
    return "…" not in number and any(map(str.isdecimal, number))


def codes_of(number: str) -> list[str]:
    """QĐ and UBND, for 17/2024/QĐ-UBND."""
    return [code for code in re.split(r"[/.-]", number) if code[:1].isalpha()]


def year_of(number: str) -> int | None:
    """The symbol of a legal act holds its year."""
    found = re.search(r"/((?:19|20)\d\d)/", number)
    return int(found[1]) if found else None


def kind_of(number: str) -> str | None:
    first, *others = codes_of(number) or [""]
    if first.startswith("HĐ") and first != "HĐND" and (first == "HĐ" or not others):  # HĐLĐ, HĐMB
        return CONTRACT
    return BY_ABBREVIATION.get(first) if others else None


def mended(number: str, expected: Sequence[str]) -> str:
    """Put in each expected code that is missing, where one differs from it only in case, accents and one letter."""
    for code in (one for one in expected if one not in codes_of(number)):
        for read in (one for one in codes_of(number) if len(one) == len(code) and one not in expected):
            if sum(map(str.__ne__, fold(read), fold(code))) < min(2, len(code)):
                number = number.replace(read, code, 1)
    return number


def cited_numbers(text: str, own: str | None) -> tuple[str, ...]:
    """Return each number with a symbol that a text holds, once, but for the paper's own."""
    cited = {number_key(own or ""): ""}
    for symbol in _CITED_SYMBOL.finditer(text, 0, _SEARCHED_CHARACTERS):
        if serial := _CITED_SERIAL.search(text, max(symbol.start() - _LONGEST_SERIAL, 0), symbol.start()):
            number = serial[0] + symbol[0]
            cited.setdefault(number_key(number), number)
    return tuple(filter(None, cited.values()))[:_MOST_CITED]


def number_key(number: str) -> str:
    """05/QĐ-UBND and 5/QD/UBND have one key. Many offices issue a 5/QĐ-UBND, and each does so every year."""
    return "/".join(re.findall(r"[a-z\d]+", fold(number))).lstrip("0")


def issuer_key(issuer: str) -> str:
    """Case, accents, punctuation and the usual abbreviations aside, so that Uỷ ban nhân dân is UBND."""
    return " ".join(_SPELT_OUT.get(word, word) for word in re.findall(r"\w+", fold(issuer)))
