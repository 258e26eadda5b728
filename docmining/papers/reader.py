"""Draw up a paper's record from its tagged opening, as Nghị định 30/2020/NĐ-CP and older rules lay it out.

Each field is checked. One that passes is filled in, and one that is in doubt is only suggested.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from docmining.language.casing import is_syllable
from docmining.language.normalise import fold
from docmining.papers import cues, kinds, symbols
from docmining.papers.dates import DAY, Dated, date_in, date_in_body
from docmining.papers.issuers import BY_CODE, find_issuer, initials
from docmining.papers.subjects import COLUMN_END, heading_parts, is_capitals, is_in_margin, tidy_subject
from docmining.papers.tagger import Part, has_letterhead, tagged, with_short_blanks
from docmining.values.records import Line, Paper, Record

OPENING_CHARACTERS = 5000
_FOOT_CHARACTERS = 1500
_ATTESTATION_CHARACTERS = 150  # before and after the number of a consolidated text
_SURE_READING = 0.8  # the confidence of a scanned line's weakest word
_DOUBTFUL_SHARE = 0.08  # of a subject's words
_PARTS_UNDER_HEADING = 3  # where contracts and receipts have their number and date

_LABELLED_SUBJECT = re.compile(r"(?m)^[\W\d]*Trích yếu(?: nội dung)? ?: *(.+)")
_MORE_CODES = re.compile(r"(?:- ?)?[A-ZĐ]{2,}(?:-[A-ZĐ]{2,})*")  # of a joint act, whose symbol needs a second line
# These see folded text.
_GROUNDS = re.compile(r"(?m)^\W*(?:can cu|kinh g[uo]i|(?:ban hanh )?kem theo \w+ \w+)\b")
_AMENDED_BY = re.compile(r"(?:sua\sdoi|bo\ssung)[^.:]{0,30}\sboi ?:")
_ADDRESS_OR_BLANK = re.compile(r"[:@…]|\.\.|\d{5}|^(?:so )?\d+\w? .*,|^\(|^(?:mau|bieu|phu luc|du thao)\b")
_TRAILING_NUMBER = re.compile(rf"(?<=\w) \(?so:? {symbols.NUMBER}\)?$")  # HỢP ĐỒNG THUÊ NHÀ số 12/HĐTN
# Gazettes print no letterhead: "Nghị định / của Chính phủ số 29/1998/NĐ-CP ngày 11 tháng 5 năm 1998 / về việc …".
_BY = r"(?P<{}>.+?)(?=\n|$| so\b| ngay \d| (?:ve|v/v|ban hanh|qu[yi] dinh|huong dan|sua doi)\b)\s*"
_CITATION = re.compile(
    rf"(?:(?:cua\s|(?=bo .* - )){_BY.format('by')})?(?:so ?:?\s?{symbols.NUMBER},?\s*)?(?P<date>{DAY},?\s*)?"
    rf"(?:cua\s{_BY.format('then')})?"
)


@dataclass
class _Reading:
    """What has been read of a paper so far."""

    kind: str | None = None
    number: str = ""
    dated: Dated | None = None
    issuer_lines: list[str] = field(default_factory=list)
    subject_lines: list[str] = field(default_factory=list)
    is_draft: bool = False
    is_issuer_weak: bool = False  # these two tell of a scan's confidence
    weak_lines: int = 0  # in the heading
    doubts: set[str] = field(default_factory=set)  # the names of fields


def read_paper(parts: Sequence[Part], text: str) -> Paper | None:
    """Return None for a text that is not laid out as a paper. A suggestion may hold a … or lack its day."""
    head = list(takewhile(lambda part: part.role not in ("addressee", "body"), parts))
    start = _kind_line(head)
    if not has_letterhead(head) and not _is_paper_without_letterhead(head, start, text):
        return None
    opening = with_short_blanks(text[:OPENING_CHARACTERS])
    read = _Reading()
    first = _letters_subject(parts, head) if start is None else start
    heading = [] if first is None else heading_parts(parts, first, is_letter=start is None)
    letterhead = [part for part in head[:start] if part not in heading]
    under = [] if start is None else parts[parts.index(heading[-1]) + 1 :][:_PARTS_UNDER_HEADING]
    _read_letterhead(read, letterhead, under)
    if start is None:
        _read_letter(read, parts, heading)
    else:
        _read_heading(read, heading)
    _read_attestation(read, text, opening)
    read.dated = read.dated or date_in_body(read.kind, opening, with_short_blanks(text[-_FOOT_CHARACTERS:]))
    read.is_draft = any(part.role == "draft" for part in parts) or any(
        part.bare.lstrip("(").startswith("du thao") for part in (*letterhead, *heading[:1])
    )
    read.weak_lines = sum(map(_is_weak, heading))
    if not any(read.subject_lines) and (labelled := _LABELLED_SUBJECT.search(opening)):
        read.subject_lines = [labelled[1]]
    return _checked(read, opening, parts[0].line)


def _kind_line(head: Sequence[Part]) -> int | None:
    """Return the place of the line that names the kind. Above it may stand a note on which draft this is."""
    motto = next((at for at, part in enumerate(head) if part.role == "motto"), -1)
    found = []
    is_in_letter = False
    for at, part in enumerate(head):
        named = part.role == "text" and kinds.named_kind(part.text)
        if named and not _is_in_brackets(head, at) and not is_in_margin(part):
            is_loud, is_alone = part.text[: named[1]].isupper(), not cues.WORD.search(part.text[named[1] :])
            is_first = not at or head[at - 1].role != "text" or cues.names_body(head[at - 1].key)
            is_set_apart = is_loud or (not is_in_letter and (is_alone or (is_first and part.text[-1] not in ".,;:")))
            if is_set_apart and (at > motto or (is_alone and not at)):
                found.append(at)
        is_in_letter = is_in_letter or bool(cues.ABOUT.match(part.bare))
    return min(found[:2], key=lambda at: at < motto or head[at].bare.startswith("du thao"), default=None)


def _is_in_brackets(head: Sequence[Part], at: int) -> bool:
    """As is the wrapped note that says which decision an attachment belongs to, or which circular prescribed a form."""
    before = "".join(part.text for part in head[max(at - 2, 0) : at])
    return before.rfind("(") > before.rfind(")") and ")" in "".join(part.text for part in head[at : at + 3])


def _is_paper_without_letterhead(head: Sequence[Part], start: int | None, text: str) -> bool:
    if any(part.bare.startswith("trich yeu") and ":" in part.bare for part in head):
        return True
    if start is None or not (named := kinds.named_kind(head[start].text)):
        return False
    above = [part for part in head[:start] if part.role == "text" and cues.WORD.search(part.text)]
    if above and not any(cues.names_body(part.key) for part in above):
        return False
    line = head[start].text
    if not cues.KIND.match(head[start].key[: named[1]]):  # BÀN ĂN is no bản án
        return False
    is_set_apart = line[: named[1]].isupper() or named[1] == len(line)
    return (is_set_apart and named[0] not in kinds.EVERYDAY_KINDS) or bool(
        _GROUNDS.search(fold(text[:OPENING_CHARACTERS]))
    )


def _letters_subject(parts: Sequence[Part], head: Sequence[Part]) -> int | None:
    """It starts with V/v, in the letterhead or just under the addressee. The Party's stands under the number."""
    for at, part in enumerate(parts[: len(head) + 2]):
        if part.role == "text" and cues.ABOUT.match(part.bare):
            return at
    ends = [at + 1 for role in ("number", "motto") for at, part in enumerate(head) if part.role == role]
    under = ends[0] if ends else len(head)
    texts = (at for at in range(under, len(head)) if head[at].role == "text" and cues.WORD.search(head[at].text))
    return next(texts, None)


def _read_letterhead(read: _Reading, letterhead: Sequence[Part], under: Sequence[Part]) -> None:
    around = [*letterhead, *under]
    own = [part for at, part in enumerate(around) if not _is_in_brackets(around, at)]
    # A stamp of receipt has a number and a date too, but no symbol and no place.
    numbers = sorted(
        (part for part in own if part.role == "number"), key=lambda part: not symbols.codes_of(part.number)
    )
    dates = sorted((part for part in own if part.role == "date"), key=lambda part: part.bare.startswith("ngay"))
    if numbers:
        read.number = numbers[0].number
        below = (part.text for part in around[around.index(numbers[0]) :])
        if wrapped := next(filter(_MORE_CODES.fullmatch, below), None) if "TTL" in read.number else None:
            read.number += f"-{wrapped.lstrip('- ')}"
        read.kind = (named := kinds.named_kind(numbers[0].text)) and named[0]  # Bản án số: 12/2021/DS-ST
    if dates:
        read.dated = date_in(dates[0].bare)
    mottoes = [part for part in letterhead if part.role == "motto"]
    is_placed = bool(letterhead) and letterhead[0].line.top is not None
    # The issuer stands above the number. Failing one, its column ends with the motto, or level with the date.
    end = [part for part in numbers[:1] if part in letterhead] or (dates[:1] if is_placed else []) or mottoes[-1:]
    names = [
        part for part in takewhile(lambda part: part not in end, letterhead) if part in own and _may_name_issuer(part)
    ]
    read.issuer_lines = [part.text for part in names]
    read.is_issuer_weak = any(map(_is_weak, names))
    if (
        is_placed
        and mottoes
        and names
        and mottoes[0].line.is_centred
        and letterhead.index(names[-1]) > letterhead.index(mottoes[0])
    ):
        read.doubts.add("issuer")  # a centred motto leaves no room for one, so this is a stamp of receipt
    for part in letterhead:
        label, _, value = part.text.partition(":")
        if re.fullmatch(r"(?:co quan|noi|don vi) ban hanh ?", fold(label)) and value:
            read.issuer_lines = [value.strip()]
        elif fold(label) == "loai van ban" and (named := kinds.named_kind(value.strip())):
            read.kind = named[0]


def _may_name_issuer(part: Part) -> bool:
    is_right = part.line.top is not None and part.line.left + part.line.right > 2 * COLUMN_END
    is_wording = part.role == "text" and cues.WORD.search(part.text) and not cues.ABOUT.match(part.bare)
    return bool(is_wording) and not (is_right or _ADDRESS_OR_BLANK.search(part.bare))


def _is_weak(part: Part) -> bool:
    return part.line.confidence is not None and part.line.confidence < _SURE_READING


def _is_misread(subject: str, weak_lines: int, is_printed: bool) -> bool:
    """Count a word for each weakly read line, and each that no Vietnamese would write. A PDF may hold a bad reading."""
    words = [word.strip('.,;:()“”"') for word in subject.split()]
    odd = [
        word
        for word in words
        if is_printed
        and (re.search(r"[^\w/&%.,+–-]", word) or (word.isalpha() and word.islower() and not is_syllable(word)))
    ]
    has_accents = not is_printed or not subject.isascii()
    return weak_lines + len(odd) > _DOUBTFUL_SHARE * len(words) + (not weak_lines) or not has_accents


def _read_heading(read: _Reading, heading: Sequence[Part]) -> None:
    """The kind and the subject, with the number, the date and the issuer that a gazette prints between them."""
    written = re.sub(r"(?<=[-–])\n", " ", "\n".join(part.text for part in heading))
    read.kind, end = kinds.named_kind(written) or (None, 0)
    written = re.sub(
        r"^(?:\d\d?\b|\[\d+\]|\W?[a-z]?\W?(?=\n))?[\s:]*", "", written[end:]
    )  # a footnote's mark, or a speck
    if read.kind == kinds.CONTRACT and (trailing := _TRAILING_NUMBER.search(fold(written.partition("\n")[0]))):
        read.number = read.number or symbols.tidy_number(written[slice(*trailing.span("number"))])
        written = written[: trailing.start()] + written[trailing.end() :]
    found = _CITATION.match(fold(written))
    assert found is not None  # every part is optional
    by = "by" if found["by"] else "then"
    if found["number"] or (found[by] and cues.names_body(found[by]) and written[found.end() :]):
        if found["number"]:
            read.number = read.number or symbols.tidy_number(written[slice(*found.span("number"))])
        read.dated = read.dated or (date_in(found["date"]) if found["date"] else None)
        if found[by] and not read.issuer_lines:  # joint bodies share the word Bộ
            names = written[slice(*found.span(by))].split(" - ")
            read.issuer_lines = [" - ".join(name if cues.names_body(fold(name)) else f"Bộ {name}" for name in names)]
        written = written[found.end() :]
    read.subject_lines = written.splitlines()


def _read_letter(read: _Reading, parts: Sequence[Part], heading: Sequence[Part]) -> None:
    """The kind and the subject of a paper that has no line for a known kind."""
    about = heading and cues.ABOUT.match(heading[0].bare)
    read.subject_lines = [part.text for part in heading]
    if about and about[0].startswith("trich"):
        read.subject_lines[0] = heading[0].text[about.end() :].strip()
    by_symbol = symbols.kind_of(read.number)
    issuer = find_issuer(read.issuer_lines, read.number)[0]
    if by_symbol and issuer and initials(issuer).startswith(symbols.codes_of(read.number)[0]):
        by_symbol = None  # CT is the Cục Thuế, and no chỉ thị
    is_addressed = read.number and any(part.role == "addressee" for part in parts)
    is_titled = heading and not about and is_capitals(heading[0].text)
    if not read.kind and by_symbol not in (None, kinds.LETTER) and (about or is_titled):
        read.doubts.add("kind")
    read.kind = read.kind or by_symbol or (kinds.LETTER if about or (is_addressed and not is_titled) else None)
    if heading and not about and not is_titled and read.kind != kinds.LETTER:
        read.subject_lines = []
    elif heading and not about and not heading[0].bare.startswith("ve "):
        read.doubts.add("subject")


def _read_attestation(read: _Reading, text: str, opening: str) -> None:
    """A consolidated text keeps the heading of the act that it restates. Its own number and date follow that act."""
    is_numbered = symbols.kind_of(read.number) == kinds.CONSOLIDATED
    is_restated = not symbols.is_whole(read.number) and bool(_AMENDED_BY.search(fold(opening)))
    at = -1 if is_numbered else text.find("VBHN-")
    around = text[max(at - _ATTESTATION_CHARACTERS, 0) : at + _ATTESTATION_CHARACTERS] if at >= 0 else ""
    is_attested = "xac thuc van ban hop nhat" in " ".join(fold(around).split())
    if is_attested:
        parts = [part for line in around.split("\n")[1:] for part in tagged([Line(line)])]
        number = next((part for part in parts if part.role == "number" and "VBHN" in part.text), None)
        names = [part for part in parts[: parts.index(number) if number else 0] if is_capitals(part.text)]
        read.number = number.number if number else ""
        read.dated = next((date_in(part.bare) for part in parts if part.role == "date"), Dated())
        read.issuer_lines = [part.text for part in names if "xac thuc" not in part.bare and "hop nhat" not in part.bare]
    elif is_restated:
        read.dated = Dated()
    if (is_numbered or is_attested or is_restated) and read.kind != kinds.CONSOLIDATED:
        if read.kind in kinds.NAMED_ACTS:
            read.subject_lines = [kinds.full_title(read.kind, tidy_subject(read.subject_lines, opening))]
        read.kind = kinds.CONSOLIDATED


def _checked(read: _Reading, opening: str, first_line: Line) -> Paper:
    is_scan = first_line.confidence is not None
    kind, number, dated, doubts = read.kind, read.number, read.dated or Dated(), read.doubts
    subject = tidy_subject(read.subject_lines, opening)
    if subject and _is_misread(subject, read.weak_lines, first_line.top is not None):
        doubts.add("subject")
    if kind == kinds.CODE:
        kind, subject = kinds.LAW, kinds.full_title(kinds.CODE, subject)
    issuer, is_sound = find_issuer(read.issuer_lines, number, read.is_issuer_weak)
    if not issuer and kind == kinds.LAW:
        issuer, is_sound = BY_CODE["QH"], True
    if not is_sound:
        doubts.add("issuer")
    if is_scan:
        expected = [code for code, name in (kinds.BY_ABBREVIATION | BY_CODE).items() if name in (kind, issuer)]
        as_read, number = number, symbols.mended(number, [*expected, initials(issuer or ""), "UBND", "HĐND"])
        # A pen's 1 has a long upstroke, and is read as a 4 with all confidence.
        if fold(number) != fold(as_read) or not symbols.codes_of(number) or number.startswith("4"):
            doubts.add("number")
        if not dated.is_padded:  # a pen's other figure may have been missed
            doubts.add("date")
    if not symbols.is_whole(number):
        doubts.add("number")
    year = dated.year or symbols.year_of(number)
    if abs((year or 0) - (symbols.year_of(number) or year or 0)) > 1:
        doubts |= {"date", "year", "number"}
    day = dated.iso
    if not day and is_scan and dated.year and dated.month:
        day, doubts = f"{dated.year}-{dated.month:02}", doubts | {"date"}
    # An act is numbered when it is passed, so one whose serial is blank is still a bill.
    is_bill = not is_scan and not day and number.startswith("…") and bool(symbols.year_of(number) or kind == kinds.LAW)
    values: dict[str, Any] = {
        "kind": kind,
        "number": number if symbols.codes_of(number) or symbols.is_whole(number) else None,
        "date": day,
        "year": year,
        "issuer": issuer,
        "subject": subject,
    }
    sure = {name: value for name, value in values.items() if name not in doubts}
    return Paper(Record(**sure, draft=read.is_draft or is_bill), Record(**{name: values[name] for name in doubts}))
