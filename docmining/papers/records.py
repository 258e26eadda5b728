"""Draw up the record of an official paper from its head, as Nghị định 30/2020/NĐ-CP and older rules lay it out."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from docmining.language.normalise import fold, move_tones
from docmining.papers.dates import Dated, date_in, date_in_body
from docmining.papers.issuers import find_issuer, names_body
from docmining.papers.kinds import (
    CODE,
    CONSOLIDATED,
    CONTRACT,
    EVERYDAY_KINDS,
    LAW,
    LETTER,
    full_title,
    kind_of_symbol,
    mend_symbol,
    named_kind,
)
from docmining.papers.letterhead import DAY, SYMBOL, Part, head_parts, number_of, tidy_symbol, with_short_blanks
from docmining.papers.subjects import ABOUT, BODY, subject_lines, tidy_subject
from docmining.values.records import NO_RECORD, YEARS, Record

_OPENING_CHARACTERS = 5000
_PARAGRAPH = 200  # characters; no line of a letterhead is this long
_LINES_UNDER_KIND = 6
_GROUNDS = re.compile(r"^\W*(?:can cu|kinh g[uo]i|(?:ban hanh )?kem theo \w+ \w+)\b", re.MULTILINE)
_ADDRESSED = re.compile(r"^\W*kinh g[uo]i", re.MULTILINE)
_ISSUER_LABEL = re.compile(r"(?:co quan|noi|don vi) ban hanh ?: *")
_KIND_LABEL = re.compile(r"loai van ban ?: *")
_TRAILING_NUMBER = re.compile(rf"(?<=\w) \(?so:? {SYMBOL}\)?$")  # HỢP ĐỒNG THUÊ NHÀ số 12/HĐTN
# Gazettes print no letterhead: "Nghị định / của Chính phủ số 29/1998/NĐ-CP ngày 11 tháng 5 năm 1998 / về việc …".
_BY = r"cua\s(?P<{}>.+?)(?=\n|$| so\b| ngay \d| (?:ve|v/v|ban hanh|qu[yi] dinh|huong dan|sua doi)\b)\s*"
_CITATION = re.compile(
    rf"(?:{_BY.format('by')})?(?:so ?:?\s?{SYMBOL},?\s*)?(?P<date>{DAY},?\s*)?(?:{_BY.format('then')})?"
)


def find_record(text: str) -> Record:
    """Return NO_RECORD for a text that is not laid out as a paper. A field that is in doubt is left empty."""
    opening = with_short_blanks(text[:_OPENING_CHARACTERS])
    parts = list(head_parts(opening))
    head = list(takewhile(lambda part: not _starts_body(part), parts))
    kind_at = _kind_line(head)
    letterhead = head[:kind_at]
    own = _own_parts(head, kind_at)
    symbol = next((number_of(part) for part in own if part.role == "number"), "")
    has_letterhead = any(part.role == "motto" for part in head) or bool(re.search(r"[/-][^\W\d]", symbol))
    if not has_letterhead and not _is_paper_without_letterhead(parts, kind_at, len(head), opening):
        return NO_RECORD

    dated = next((date_in(part.key) for part in own if part.role == "date"), None)
    issuer_lines = _issuer_lines(letterhead)
    if kind_at < len(head) and (named := named_kind(head[kind_at].text)):
        kind: str | None = named[0]
        lines = subject_lines(parts[kind_at + 1 :], head[kind_at].text[named[1] :].strip(" :"))
        if kind == CONTRACT and lines and (trailing := _TRAILING_NUMBER.search(fold(lines[0]))):
            symbol = symbol or tidy_symbol(lines[0][trailing.start("symbol") : trailing.end("symbol")])
            lines[0] = lines[0][: trailing.start()]
        lines, cited_symbol, cited_date, cited_issuer = _without_citation(lines)
        symbol, dated, issuer_lines = symbol or cited_symbol, dated or cited_date, issuer_lines or cited_issuer
    else:
        kind, lines = _letter(parts, len(head), symbol, opening)
    symbol = mend_symbol(symbol, kind)
    dated = dated or date_in_body(kind, opening, text)
    subject = tidy_subject(lines, opening)
    if kind_of_symbol(symbol) == CONSOLIDATED:  # it keeps the heading of the act that it restates
        kind, subject = CONSOLIDATED, full_title(kind, subject) if kind != CONSOLIDATED else subject
    if kind == CODE:
        kind, subject = LAW, full_title(CODE, subject)
    record = Record(
        kind=kind,
        number=symbol if re.search(r"\d", symbol) and "…" not in symbol else None,
        date=dated.date,
        year=dated.year,
        issuer=find_issuer(issuer_lines, symbol) or ("Quốc hội" if kind == LAW else None),
        subject=subject,
    )
    return _checked_against_symbol(record, symbol)


def _starts_body(part: Part) -> bool:
    is_paragraph = len(part.text) > _PARAGRAPH and not ABOUT.match(part.key) and not named_kind(part.text)
    return part.role == "text" and (is_paragraph or bool(BODY.match(part.key)))


def _kind_line(head: Sequence[Part]) -> int:
    """Return the place of the line that names the kind, or else the end of the head."""
    motto = next((at for at, part in enumerate(head) if part.role == "motto"), -1)
    is_in_letter = is_first = False
    for at, part in enumerate(head):
        if part.role != "text":
            is_first = is_first or part.role in ("motto", "date")
            continue
        named = named_kind(part.text) if at > motto or not at else None
        if named and not _is_in_brackets(head, at):
            is_capitals, is_alone = part.text.partition(" ")[0].isupper(), named[1] == len(part.text.rstrip(" .:"))
            if is_in_letter:
                is_set_apart = is_capitals
            else:
                is_set_apart = is_capitals or is_alone or ((is_first or not at) and part.text[-1] not in ".,;:")
            if is_set_apart and (at > motto or is_alone):
                return at
        is_in_letter = is_in_letter or bool(ABOUT.match(part.key))
        is_first = False
    return len(head)


def _is_in_brackets(head: Sequence[Part], at: int) -> bool:
    """As is the wrapped note on a form that says which circular prescribed it."""
    before = "".join(part.text for part in head[max(at - 2, 0) : at])
    return before.rfind("(") > before.rfind(")") and ")" in "".join(part.text for part in head[at : at + 3])


def _own_parts(head: Sequence[Part], kind_at: int) -> list[Part]:
    """The letterhead's numbers and dates, and those just under the heading, where contracts and receipts have them."""
    return [
        part
        for at, part in enumerate(head[: kind_at + _LINES_UNDER_KIND])
        if part.role in ("number", "date") and not _is_in_brackets(head, at)
    ]


def _is_paper_without_letterhead(parts: Sequence[Part], kind_at: int, body_at: int, opening: str) -> bool:
    if any(part.key.startswith("trich yeu") and ":" in part.key for part in parts[:body_at]):
        return True
    named = named_kind(parts[kind_at].text) if kind_at < body_at else None
    above = [part for part in parts[:kind_at] if part.role == "text"]
    if not named or (above and not any(names_body(part.key) for part in above)):
        return False
    line = parts[kind_at].text
    written = line[: named[1]]
    if not line.isascii() and not _spelling(written).endswith(_spelling(named[0])):  # BÀN ĂN is no bản án
        return False
    is_set_apart = written.isupper() or written == line
    return (is_set_apart and named[0] not in EVERYDAY_KINDS) or bool(_GROUNDS.search(fold(opening)))


def _spelling(name: str) -> str:
    return move_tones(name.lower()).replace("qui ", "quy ")


def _issuer_lines(letterhead: Sequence[Part]) -> list[str]:
    """The text above the number, in the left-hand column."""
    for part in letterhead:
        if label := _ISSUER_LABEL.match(part.key):
            return [part.text[label.end() :]]
    above = list(takewhile(lambda part: part.role != "number" and not ABOUT.match(part.key), letterhead))
    if len(above) == len(letterhead) and (mottos := [at for at, part in enumerate(above) if part.role == "motto"]):
        above = above[: mottos[-1]]  # with no number to end it, the column ends with the motto
    return [part.text for at, part in enumerate(above) if part.role == "text" and not _is_aside(above, at)]


def _is_aside(parts: Sequence[Part], at: int) -> bool:
    is_note = re.match(r"\(|mau\b|bieu\b|den$", parts[at].key)
    return bool(is_note) or _is_in_brackets(parts, at)


def _without_citation(lines: list[str]) -> tuple[list[str], str, Dated | None, list[str]]:
    """Take from a subject's start the number, the date and the issuer that a gazette prints there."""
    joined = "\n".join(lines)
    found = _CITATION.match(fold(joined))
    assert found is not None  # every part is optional
    by = "by" if found["by"] else "then"
    if not found["symbol"] and not (found[by] and names_body(found[by])):
        return lines, "", None, []
    symbol = tidy_symbol(joined[found.start("symbol") : found.end("symbol")]) if found["symbol"] else ""
    issuer = [joined[found.start(by) : found.end(by)]] if found[by] else []
    return joined[found.end() :].splitlines(), symbol, date_in(found["date"]) if found["date"] else None, issuer


def _letter(parts: Sequence[Part], body_at: int, symbol: str, opening: str) -> tuple[str | None, list[str]]:
    """The kind and the subject of a paper that has no line for its kind."""
    kind = next(filter(None, map(_labelled_kind, parts[:body_at])), None) or kind_of_symbol(symbol)
    for at, part in enumerate(parts[:body_at]):
        if part.role == "text" and (about := ABOUT.match(part.key)):
            first = part.text[about.end() :].strip() if about[0].startswith("trich") else part.text
            return kind or LETTER, subject_lines(parts[at + 1 :], first, is_letter=True)
    kind = kind or (LETTER if symbol and _ADDRESSED.search(fold(opening)) else None)
    # The Party's letters have their subject under the number, with no V/v before it.
    under = next((at + 1 for at, part in enumerate(parts[: body_at - 1]) if part.role == "number"), None)
    if kind == LETTER and under and parts[under].role == "text" and not parts[under].text.isupper():
        return kind, subject_lines(parts[under + 1 :], parts[under].text, is_letter=True)
    return kind, []


def _labelled_kind(part: Part) -> str | None:
    """As in "Loại văn bản: Tờ trình" and "Bản án số: 12/2021/DS-ST"."""
    label = _KIND_LABEL.match(part.key)
    named = named_kind(part.text[label.end() :] if label else part.text if part.role == "number" else "")
    return named[0] if named else None


def _checked_against_symbol(record: Record, symbol: str) -> Record:
    """The symbol of a legal act holds its year. It stands in for a missing date, and a date far from it is misread."""
    found = re.search(r"/(\d{4})/", symbol)
    if not found or (year := int(found[1])) not in YEARS:
        return record
    if record.year is None:
        return replace(record, year=year)
    return record if abs(record.year - year) <= 1 else replace(record, date=None, year=None)
