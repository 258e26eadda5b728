"""Check each field of a reading. One that passes is filled in, and one that is in doubt is only suggested."""

import re
from collections import Counter
from typing import Any

from docmining.language.casing import is_syllable
from docmining.language.normalise import fold, move_tones
from docmining.papers import symbols
from docmining.papers.cues import SENTENCE_BREAK, key_of
from docmining.papers.dates import Dated
from docmining.papers.issuers import BY_CODE, as_written, find_issuer, initials, place_in, usual_names
from docmining.papers.kinds import BY_ABBREVIATION, LAW, LETTER
from docmining.papers.reader import Reading
from docmining.papers.tagger import Part
from docmining.values.records import Paper, Record

_SURE_READING = 0.8  # the confidence in a scanned line's weakest word
_DOUBTFUL_SHARE = 0.08  # of a subject's words
_SPECK = re.compile(r"(?<=[a-zà-ỹ]{2})[.':](?=[\da-zà-ỹ]{2})| [.'‘]+ ?")  # on a scan, between two words
_PAIR = re.compile(r"\b(?=([^\W\d]+ [^\W\d]+))")


def checked(read: Reading) -> Paper:
    """On a scan, a suggested number may hold a … and a suggested date may lack its day."""
    kind, number, dated, doubts = read.kind, read.number, read.dated or Dated(), set(read.doubts)
    subject, lines, pairs = read.subject, read.issuer_lines, _pairs_in(read.opening) if read.is_scan else Counter()
    if read.is_scan:
        subject, lines = (
            subject and _respelt(_SPECK.sub(" ", subject).strip(), pairs, 2),
            [_respelt(line, pairs, 1) for line in lines],
        )
    issuer, is_sound = find_issuer(lines, number, is_joint=" liên " in f"{kind} {symbols.kind_of(number)}")
    if kind == LAW:
        issuer, is_sound = BY_CODE["QH"], True
    day, year, symbols_year = dated.iso, dated.year or symbols.year_of(number), symbols.year_of(number)
    if read.is_scan:
        expected = [
            code for code, name in (BY_ABBREVIATION | BY_CODE).items() if name in (kind, issuer) and name != LETTER
        ]
        number = symbols.mended(number, [*expected, initials(issuer or ""), "UBND", "HĐND"])
        day = day or (f"{dated.year}-{dated.month:02}" if dated.year and dated.month else None)
    # A pen's 1 has a long upstroke and is read as a 4 with all confidence, and one of its two figures may be missed.
    may_be_misread = fold(number) != fold(read.number) or not symbols.codes_of(number) or number.startswith("4")
    may_be_misread |= kind != LETTER and symbols.kind_of(number) not in (None, kind)
    years_differ = year and symbols_year and abs(year - symbols_year) > 1
    fails = {
        "number": years_differ or not symbols.is_whole(number) or (read.is_scan and may_be_misread),
        "date": years_differ or not dated.iso or (read.is_scan and not dated.is_padded),
        "year": years_differ,
        "issuer": not is_sound or (read.is_scan and not _is_borne_out(issuer or "", pairs)),
        "subject": subject and _is_misread(subject, read.heading),
    }
    doubts |= {name for name, has_failed in fails.items() if has_failed}
    values: dict[str, Any] = {"kind": kind, "date": day, "year": year, "subject": subject}
    values["issuer"] = issuer and as_written(issuer, read.opening)
    values["number"] = number if symbols.codes_of(number) or symbols.is_whole(number) else None
    sure = {name: value for name, value in values.items() if name not in doubts}
    return Paper(Record(**sure, draft=read.is_draft), Record(**{name: values[name] for name in doubts}))


def _pairs_in(text: str) -> Counter[str]:
    """How often each two syllables stand together in small letters, whose accents a scan reads best."""
    return Counter(pair.lower() for pair in _PAIR.findall(move_tones(" ".join(text.split()))) if not pair.isupper())


def _respelt(line: str, pairs: Counter[str], least: int) -> str:
    """Give two syllables the accents that the paper's text gives them, at least so often and twice as often."""
    commonest = {fold(pair): pair for pair, count in reversed(pairs.most_common()) if count >= least}
    for found in _PAIR.finditer(key_of(line)):
        if (other := commonest.get(fold(found[1]))) and pairs[other] >= 2 * pairs[found[1]] and other != found[1]:
            start, end = found.span(1)
            letters = (new.upper() if old.isupper() else new for old, new in zip(line[start:end], other, strict=False))
            line = line[:start] + "".join(letters) + line[end:]
    return line


def _is_borne_out(issuer: str, pairs: Counter[str]) -> bool:
    """A scan often gets the accents of capitals wrong, so each syllable must be of a usual name or of the text."""
    known = " ".join([*(name for _, name in usual_names(issuer)), *filter(pairs.get, _PAIR.findall(key_of(issuer)))])
    if issuer.startswith("Sở ") and not place_in(issuer):  # the line of its province was not read
        return False
    return set(re.findall(r"\w+", key_of(known))).issuperset(
        word for word in re.findall(r"\w+", key_of(issuer)) if is_syllable(word)
    )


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
    weak = sum(part.is_scanned and (part.line.confidence or 0) < _SURE_READING for part in heading)
    return odd + weak > allowed or (subject.isascii() and len(words) > 1)
