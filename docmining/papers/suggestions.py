"""Likely values for the fields that a paper's own page leaves in doubt: from its file's name, and from other papers."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches

from docmining.language.casing import is_syllable
from docmining.language.normalise import fold
from docmining.papers.dates import Dated
from docmining.papers.issuers import BY_CODE, initials
from docmining.papers.kinds import BY_ABBREVIATION, LETTER
from docmining.papers.symbols import codes_of, issuer_key, mended
from docmining.values.documents import Document
from docmining.values.records import Paper, Record

_ALIKE = 0.9  # of their letters: a misread name, but not the same office of another commune
# These see a folded name.
_NO_SERIAL = re.compile(
    r"^\d\d?\.(?!\d)|[\da-f-]{16,}|^[a-z\d]{3}_(?=\d{2,})|\(\d\)|\d\d?[-.]\d\d?[-.]\d{4}|\d{4}[-.]\d\d?[-.]\d\d?\b|\d{6,}|\.\w+$"
)
_DAYS = (
    r"(?<!\d)(?P<day>\d\d?)[-._ ](?P<month>\d\d?)[-._ ](?P<year>\d{4})(?!\d)",
    r"(?<!\d)(?P<day>\d\d)(?P<month>\d\d)(?P<year>\d{4})(?!\d)",
    r"(?<!\d)(?P<year>\d{4})[-._]?(?P<month>\d\d)[-._]?(?P<day>\d\d)(?![\d_])",
)
_CODES = {fold(code): code for code in (*BY_ABBREVIATION, *BY_CODE, "UBND", "HĐND")} | {"hd": "HD"}


def with_name_hints(paper: Paper, name: str, cited: Sequence[str], is_scan: bool) -> Paper:
    """A clerk names a file after the number that a pen or a stamp gave it.

    So a doubtful number is filled in if the name agrees, and a scan's number is only suggested if it disagrees.
    """
    record, suggested = paper.record, paper.suggested
    name = fold(name.rpartition("/")[2])
    if not record.number and not is_scan and re.search(r"(?<![a-z])du[ _-]?thao", name):
        record = replace(record, draft=record.draft or not record.date)
    read = record.number or suggested.number or ""
    if not record.draft and (is_scan or not record.number):
        number = _number_in(
            name, read, record, {one.partition("/")[0] for one in cited if codes_of(one) != codes_of(read)}, is_scan
        )
        if number and number.lstrip("0") != read.lstrip("0"):
            record, suggested = replace(record, number=None), replace(suggested, number=number)
        elif number and _has_own_codes(number, record):
            record, suggested = replace(record, number=read), replace(suggested, number=None)
    if not record.date and suggested.date:
        found = (found for pattern in _DAYS for found in re.finditer(pattern, name))
        days = (Dated(int(one["year"]), int(one["month"]), int(one["day"])).iso for one in found)
        in_month = (day for day in days if day and day[:7] == suggested.date[:7])
        suggested = replace(suggested, date=next(in_month, suggested.date))
    return Paper(record, suggested, paper.first_page)


def _has_own_codes(number: str, record: Record) -> bool:
    return {initials(record.issuer or ""), *_CODES.values()}.issuperset(codes_of(number))


def _number_in(name: str, printed: str, record: Record, cited: set[str], is_scan: bool) -> str | None:
    """The serial is the figure that stands beside the word số or a code of the symbol, or else leads a scan's name."""
    words = re.findall(r"\d+|[a-z]+", _NO_SERIAL.sub(" ", name))
    codes = {fold(code) for code in codes_of(printed)} or {*_CODES, fold(initials(record.issuer or ""))}
    marks = codes | {"so", "cv" if record.kind == LETTER else "", *fold(record.kind or "").split()[-1:]}
    serials = [at for at, word in enumerate(words) if word.isdecimal() and word not in (*cited, str(record.year))]
    serials = [at for at in serials if len(words[at]) > 1 or marks.intersection(words[max(at - 1, 0) : at])]
    read = [at for at in serials if re.match(rf"0*{words[at].lstrip('0')}\D", printed)]
    beside = [at for at in serials if marks.intersection(words[max(at - 1, 0) : at + 2])]
    leading = [0] if is_scan and not record.number and 0 in serials else []
    if (at := next(iter(read or beside or leading), None)) is None:
        return None
    if symbol := re.search(r"[/-].*", printed) if codes_of(printed) and "…" not in printed[1:] else None:
        return words[at] + symbol[0]
    after = [word for word in words[at + 1 : at + 3] if word.isalpha() and not is_syllable(word)]
    after.sort(key=lambda word: _CODES.get(word) not in BY_ABBREVIATION)  # the kind's code comes first
    symbol_in_name = mended("-".join(_CODES.get(word, word.upper()) for word in after), [initials(record.issuer or "")])
    return f"{words[at]}/{symbol_in_name}" if len(after) > 1 else None


def with_suggestions(documents: Sequence[Document]) -> list[Document]:
    """Offer for a doubtful issuer the spelling that the collection's other papers have, or the body of its symbol."""
    documents = list(documents)
    doubtful = [
        at
        for at, one in enumerate(documents)
        if not one.record.issuer and (one.record.number or one.suggested.issuer or one.suggested.number)
    ]
    sure = [one.record for one in documents if one.record.issuer] if doubtful else []
    spellings = {issuer_key(issuer): issuer for issuer in {record.issuer or "" for record in sure}}
    by_code: dict[str, Counter[str | None]] = {}
    for record in sure:
        by_code.setdefault(_issuers_code(record.number), Counter())[record.issuer] += 1
    for at in doubtful:
        record, suggested = documents[at].record, documents[at].suggested
        alike = get_close_matches(issuer_key(suggested.issuer or ""), spellings, 1, _ALIKE) if suggested.issuer else []
        code = _issuers_code(record.number or suggested.number)
        users = list(by_code.get(code, ())) if code else []
        issuer = (
            spellings[alike[0]] if alike else suggested.issuer or (users[0] if len(users) == 1 else BY_CODE.get(code))
        )
        documents[at] = replace(documents[at], suggested=replace(suggested, issuer=issuer))
    return documents


def _issuers_code(number: str | None) -> str:
    return next((code for code in codes_of(number or "") if code not in BY_ABBREVIATION), "")
