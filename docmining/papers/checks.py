"""Check each field of a reading. One that passes is filled in, and one that is in doubt is only suggested."""

import re
from typing import Any

from docmining.language.casing import is_syllable
from docmining.language.normalise import fold
from docmining.papers import symbols
from docmining.papers.cues import SENTENCE_BREAK
from docmining.papers.dates import Dated
from docmining.papers.issuers import BY_CODE, find_issuer, initials
from docmining.papers.kinds import BY_ABBREVIATION, LAW
from docmining.papers.reader import Reading
from docmining.papers.tagger import Part
from docmining.values.records import Paper, Record

_SURE_READING = 0.8  # the confidence in a scanned line's weakest word
_DOUBTFUL_SHARE = 0.08  # of a subject's words


def checked(read: Reading) -> Paper:
    """On a scan, a suggested number may hold a … and a suggested date may lack its day."""
    kind, number, dated, doubts = read.kind, read.number, read.dated or Dated(), set(read.doubts)
    issuer, is_sound = find_issuer(read.issuer_lines, number, any(map(_is_weak, read.issuer_parts)))
    if not issuer and kind == LAW:
        issuer, is_sound = BY_CODE["QH"], True
    day, year, symbols_year = dated.iso, dated.year or symbols.year_of(number), symbols.year_of(number)
    if read.is_scan:
        expected = [code for code, name in (BY_ABBREVIATION | BY_CODE).items() if name in (kind, issuer)]
        number = symbols.mended(number, [*expected, initials(issuer or ""), "UBND", "HĐND"])
        day = day or (f"{dated.year}-{dated.month:02}" if dated.year and dated.month else None)
    # A pen's 1 has a long upstroke and is read as a 4 with all confidence, and one of its two figures may be missed.
    may_be_misread = fold(number) != fold(read.number) or not symbols.codes_of(number) or number.startswith("4")
    years_differ = year and symbols_year and abs(year - symbols_year) > 1
    fails = {
        "number": years_differ or not symbols.is_whole(number) or (read.is_scan and may_be_misread),
        "date": years_differ or not dated.iso or (read.is_scan and not dated.is_padded),
        "year": years_differ,
        "issuer": not is_sound,
        "subject": read.subject and _is_misread(read.subject, read.heading),
    }
    doubts |= {name for name, has_failed in fails.items() if has_failed}
    # An act is numbered when it is passed, so one whose serial is blank is still a bill.
    is_bill = not read.is_scan and not day and number.startswith("…") and bool(symbols_year or kind == LAW)
    values: dict[str, Any] = {"kind": kind, "date": day, "year": year, "issuer": issuer, "subject": read.subject}
    values["number"] = number if symbols.codes_of(number) or symbols.is_whole(number) else None
    sure = {name: value for name, value in values.items() if name not in doubts}
    return Paper(Record(**sure, draft=read.is_draft or is_bill), Record(**{name: values[name] for name in doubts}))


def _is_weak(part: Part) -> bool:
    return part.line.confidence is not None and part.line.confidence < _SURE_READING


def _is_misread(subject: str, heading: list[Part]) -> bool:
    """Whether it runs on into the text, or too many of its words may be wrong. A PDF may hold another's recognition."""
    if SENTENCE_BREAK.search(subject):
        return True
    if not heading or heading[0].line.top is None:
        return False
    words = [word.strip(".,;:()“”\"'") for word in subject.split()]
    odd = sum(
        bool(re.search(r"[^\w/&%.,+–-]", word)) or (word.isalpha() and word.islower() and not is_syllable(word))
        for word in words
    )
    allowed = _DOUBTFUL_SHARE * len(words) + (not heading[0].is_scanned)  # typed, a foreign word is just that
    return odd + sum(map(_is_weak, heading)) > allowed or (subject.isascii() and len(words) > 1)
