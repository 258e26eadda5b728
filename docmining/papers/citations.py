"""The numbers by which papers cite one another, and the keys by which two spellings are one number or one issuer."""

import re

from docmining.language.normalise import fold

_MOST_CITED = 200
_CHARACTERS = 200_000  # of a text that are searched; a paper's grounds stand at its start
# It starts at the stroke, which makes searching many times as fast. The serial is then read backwards from there.
_SYMBOL = re.compile(r"/(?:\d{4}/)?[A-ZĐ][A-ZĐa-z\d]*(?:[-/&][A-ZĐ][A-ZĐa-z\d]*)*|-[A-ZĐ]{2,4}/[A-ZĐ]{2,}\b")
_SERIAL = re.compile(r"(?<![\w/.,])\d{1,6}[a-z]?$")
_LONGEST_SERIAL = 8
_SPELT_OUT = {"ubnd": "uy ban nhan dan", "hdnd": "hoi dong nhan dan", "tp": "thanh pho"}


def cited_numbers(text: str, own: str | None) -> tuple[str, ...]:
    """Return each number with a symbol that a text holds, once, but for the paper's own."""
    cited = {number_key(own or ""): ""}
    for symbol in _SYMBOL.finditer(text, 0, _CHARACTERS):
        if serial := _SERIAL.search(text, max(symbol.start() - _LONGEST_SERIAL, 0), symbol.start()):
            number = serial[0] + symbol[0]
            cited.setdefault(number_key(number), number)
    return tuple(filter(None, cited.values()))[:_MOST_CITED]


def number_key(number: str) -> str:
    """05/QĐ-UBND and 5/QD/UBND have one key. Many offices issue a 5/QĐ-UBND, and each does so every year."""
    return "/".join(re.findall(r"[a-z\d]+", fold(number))).lstrip("0")


def issuer_key(issuer: str) -> str:
    """Case, accents, punctuation and the usual abbreviations aside, so that Uỷ ban nhân dân is UBND."""
    return " ".join(_SPELT_OUT.get(word, word) for word in re.findall(r"\w+", fold(issuer)))
