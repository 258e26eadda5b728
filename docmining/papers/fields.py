"""Read a paper's fields from its tagged opening, as Nghị định 30/2020/NĐ-CP and older rules lay it out.

Each is then checked, since a clerk is better served by an empty field than by a wrong one.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from docmining.language.casing import is_syllable
from docmining.language.normalise import fold, move_tones
from docmining.papers import cues, kinds, symbols
from docmining.papers.cues import SENTENCE_BREAK, key_of
from docmining.papers.dates import DAY, Dated, date_in, date_in_body
from docmining.papers.issuers import BY_CODE, as_written, find_issuer, initials, place_in, usual_names
from docmining.papers.kinds import BY_ABBREVIATION, LAW, LETTER
from docmining.papers.subject_line import COLUMN_END, heading_parts, is_capitals, is_in_margin, tidy_subject
from docmining.papers.tagger import OPENING_CHARACTERS, Part, has_letterhead, tagged, with_short_blanks
from docmining.values.records import Line, Paper, Record

_FOOT_CHARACTERS = 1500
_ATTESTATION_CHARACTERS = 150  # before and after the number of a consolidated text
_PARTS_UNDER_HEADING = 3  # where contracts and receipts have their number and date

_LABELLED = re.compile(r"(?m)^[\W\d]*(Trích yếu|Loại văn bản|Cơ quan ban hành)(?: nội dung)? ?:\s*(.+)")
_MORE_CODES = re.compile(r"(?:- ?)?[A-ZĐ]{2,}(?:-[A-ZĐ]{2,})*")  # of a joint act, whose symbol needs a second line
_AFTER_KIND = re.compile(r"(?:\d\d?\b|\[\d+\]|\W?[a-z]?\W?(?=\n))?[\s:]*")  # a footnote's mark, or a speck
# These see folded text.
_GROUNDS = re.compile(r"(?m)^\W*(?:can cu|kinh g[uo]i|(?:ban hanh )?kem theo \w+ \w+)\b")
_AMENDED_BY = re.compile(r"(?:sua\sdoi|bo\ssung)[^.:]{0,30}\sboi ?:")
_ADDRESS_OR_BLANK = re.compile(r"[:@…]|\.\.|\d{5}|^(?:so )?\d+\w? .*,|^\(|^(?:mau|bieu|phu luc|du thao)\b")
_TRAILING_NUMBER = re.compile(rf"(?m)\A[^\n]*\w( \(?so:? {symbols.NUMBER}\)?)$")  # HỢP ĐỒNG THUÊ NHÀ số 12/HĐTN
# Gazettes print no letterhead: "Nghị định / của Chính phủ số 29/1998/NĐ-CP ngày 11 tháng 5 năm 1998 / về việc …".
_BY = r"(?P<{}>.+?)(?=\n|$| so\b| ngay \d| (?:ve|v/v|ban hanh|qu[yi] dinh|huong dan|sua doi)\b)\s*"
_CITATION = re.compile(
    rf"(?:(?:cua\s|(?=bo .* - )){_BY.format('by')})?(?:so ?:?\s?{symbols.NUMBER},?\s*)?(?P<date>{DAY},?\s*)?"
    rf"(?:cua\s{_BY.format('then')})?"
)

_SURE_READING = 0.8  # the confidence in a scanned line's weakest word
_DOUBTFUL_SHARE = 0.08  # of a subject's words
_SPECK = re.compile(r"(?<=[a-zà-ỹ]{2})[.':](?=[\da-zà-ỹ]{2})| [.'‘]+ ?")  # on a scan, between two words
_PAIR = re.compile(r"\b(?=([^\W\d]+ [^\W\d]+))")


@dataclass
class Unchecked:
    """What a paper seems to say, and the parts that say it."""

    opening: str
    heading: list[Part]
    is_scan: bool
    kind: str | None = None
    number: str = ""
    dated: Dated | None = None
    issuer_lines: list[str] = field(default_factory=list)
    subject: str | None = None
    is_draft: bool = False
    doubts: set[str] = field(default_factory=set)  # the fields whose place on the page is in doubt


def read_paper(parts: Sequence[Part], text: str) -> Unchecked | None:
    """Return None for a text that is not laid out as a paper."""
    head = list(takewhile(lambda part: part.role not in ("addressee", "body"), parts))
    start, opening = _kind_line(head), with_short_blanks(text[:OPENING_CHARACTERS])
    if not has_letterhead(head) and not _is_paper_without_letterhead(head, start, opening):
        return None
    first = _letters_subject(parts, head) if start is None else start
    heading = [] if first is None else heading_parts(parts, first, is_letter=start is None)
    letterhead = [part for part in head[:start] if part not in heading]
    under = [] if start is None else parts[start + 1 : parts.index(heading[-1]) + 1 + _PARTS_UNDER_HEADING]
    read = Unchecked(opening, heading, parts[0].is_scanned)
    _read_letterhead(read, letterhead, under)
    lines = _read_letter(read, parts) if start is None else _read_heading(read)
    labelled = dict(reversed(_LABELLED.findall(opening)))  # as a catalogue's page has them
    about = [at for at, part in enumerate(letterhead) if cues.ABOUT.match(part.bare)]  # a notice may have it there too
    in_letterhead = [part.text for at in about[:1] for part in heading_parts(letterhead, at, is_letter=True)]
    subjects = (tidy_subject(each, opening) for each in (lines, [labelled.get("Trích yếu", "")], in_letterhead))
    read.subject = next(filter(None, subjects), None)
    if start is None and (named := kinds.named_kind(labelled.get("Loại văn bản", ""))):
        read.kind = named[0]
    if issuer := labelled.get("Cơ quan ban hành"):
        read.issuer_lines = read.issuer_lines or [issuer]
    if read.kind == kinds.CODE:
        read.kind, read.subject = kinds.LAW, kinds.full_title(kinds.CODE, read.subject)
    _read_attestation(read, text, opening)
    is_noted = any(part.bare.lstrip("(").startswith("du thao") for part in (*letterhead, *heading[:1]))
    read.is_draft = is_noted or any(part.role == "draft" for part in parts) or _is_bill(read)
    if not read.dated and not read.is_draft:
        read.dated = date_in_body(read.kind, opening, with_short_blanks(text[-_FOOT_CHARACTERS:]))
    return read


def _is_bill(read: Unchecked) -> bool:
    """An act with a blank number is still a draft, unless the page is a printed one, where it may be handwritten."""
    is_typed = bool(read.heading) and read.heading[0].line.top is None
    is_act = (read.kind == kinds.LAW and not read.is_scan) or (is_typed and bool(symbols.year_of(read.number)))
    return is_act and read.number.startswith("…") and not (read.dated and read.dated.iso)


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
    """Whether it is inside a note in brackets, such as "(Kèm theo Quyết định …)", which may wrap."""
    before = "".join(part.text for part in head[max(at - 2, 0) : at])
    return before.rfind("(") > before.rfind(")") and ")" in "".join(part.text for part in head[at : at + 3])


def _is_paper_without_letterhead(head: Sequence[Part], start: int | None, opening: str) -> bool:
    if start is None or not (named := kinds.named_kind(head[start].text)):
        return any(part.bare.startswith("trich yeu") and ":" in part.bare for part in head)
    above = [part for part in head[:start] if part.role == "text" and cues.WORD.search(part.text)]
    line, is_spelt = head[start].text, cues.KIND.match(head[start].key[: named[1]])  # BÀN ĂN is not Bản án
    if not is_spelt or (above and not any(cues.names_body(part.key) for part in above)):
        return False
    is_set_apart = line[: named[1]].isupper() or named[1] == len(line)
    return (is_set_apart and named[0] not in kinds.EVERYDAY_KINDS) or bool(_GROUNDS.search(fold(opening)))


def _letters_subject(parts: Sequence[Part], head: Sequence[Part]) -> int | None:
    """It starts with V/v, in the letterhead or just under the addressee. The Party's stands under the number."""
    texts = [
        at for at, part in enumerate(parts[: len(head) + 2]) if part.role == "text" and cues.WORD.search(part.text)
    ]
    ends = [at for at, part in enumerate(head) if part.role == "number"][:1]
    ends += [at for at, part in enumerate(head) if part.role == "motto"][-1:]
    about = [at for at in texts if cues.ABOUT.match(parts[at].bare)]
    return next(
        iter(about or [at for at in texts if ends and ends[0] < at < len(head) and not _is_on_right(head[at])]), None
    )


def _read_letterhead(read: Unchecked, letterhead: Sequence[Part], under: Sequence[Part]) -> None:
    around = [*letterhead, *under]
    own = [part for at, part in enumerate(around) if not _is_in_brackets(around, at)]
    numbers, dates, mottoes = ([part for part in own if part.role == role] for role in ("number", "date", "motto"))
    # A stamp of receipt has a number and a date too, but no symbol and no place.
    number = min(numbers, key=lambda part: not symbols.codes_of(part.number), default=None)
    date = min(dates, key=lambda part: part.bare.startswith("ngay"), default=None)
    read.dated = date and date_in(date.bare)
    if number:
        more = [part.text.lstrip("- ") for part in own[own.index(number) :] if _MORE_CODES.fullmatch(part.text)]
        read.number = "-".join([number.number, *more[:1]]) if "TTL" in number.number else number.number
        read.kind = (named := kinds.named_kind(number.text)) and named[0]  # Bản án số: 12/2021/DS-ST
    # The issuer stands above the number. Failing one, its column ends with the motto, or at the first gap below it.
    below = letterhead[letterhead.index(mottoes[-1]) + 1 :] if mottoes and mottoes[-1] in letterhead else []
    end = [part for part in below if part.follows_gap or not part.text.isupper() or part.line.right > COLUMN_END]
    above = takewhile(lambda part: part not in ([number] if number in letterhead else end), letterhead)
    read.issuer_lines = [part.text for part in above if part in own and _may_name_issuer(part)]
    if read.is_scan and mottoes and mottoes[0].line.is_centred and not number:
        read.doubts.add("issuer")  # a centred motto leaves no room for an issuer, so the name is from a stamp


def _may_name_issuer(part: Part) -> bool:
    is_wording = part.role == "text" and cues.WORD.search(part.text) and not cues.ABOUT.match(part.bare)
    return bool(is_wording) and not (_is_on_right(part) or _ADDRESS_OR_BLANK.search(part.bare))


def _is_on_right(part: Part) -> bool:
    return part.line.top is not None and part.line.left + part.line.right > 2 * COLUMN_END


def _read_heading(read: Unchecked) -> list[str]:
    """Return the subject's lines, less the number, the date and the issuer that a gazette prints before them."""
    written = re.sub(r"(?<=[-–])\n", " ", "\n".join(part.text for part in read.heading))
    read.kind, end = kinds.named_kind(written) or (None, 0)
    written = _AFTER_KIND.sub("", written[end:], count=1)
    if read.kind == kinds.CONTRACT and (trailing := _TRAILING_NUMBER.match(fold(written))):
        read.number = read.number or symbols.number_in(trailing, written)
        written = written[: trailing.start(1)] + written[trailing.end(1) :]
    found = _CITATION.match(fold(written))
    assert found is not None  # every part is optional
    by = written[slice(*found.span("by" if found["by"] else "then"))]
    if not found["number"] and not (cues.names_body(fold(by)) and written[found.end() :]):
        return written.splitlines()
    read.number = read.number or symbols.number_in(found, written)
    read.dated = read.dated or (date_in(found["date"]) if found["date"] else None)
    if by and not read.issuer_lines:  # joint bodies share the word Bộ
        read.issuer_lines = [" - ".join(one if cues.names_body(fold(one)) else f"Bộ {one}" for one in by.split(" - "))]
    return written[found.end() :].splitlines()


def _read_letter(read: Unchecked, parts: Sequence[Part]) -> list[str]:
    """Return the subject's lines, for a paper that has no line for a known kind."""
    lines = [re.sub(r"(?i)^trích yếu[^:]*: *", "", part.text) for part in read.heading]
    is_about = bool(lines) and bool(cues.ABOUT.match(read.heading[0].bare))
    is_titled = (
        bool(lines)
        and not is_about
        and (is_capitals(lines[0]) or bool(read.heading[0].line.is_centred and symbols.kind_of(read.number)))
    )
    by_symbol = symbols.kind_of(read.number)
    own_code = initials(find_issuer(read.issuer_lines, read.number)[0] or "")
    if by_symbol and own_code.startswith(symbols.codes_of(read.number)[0]):
        by_symbol = None  # the code is the issuer's own: CT for Cục Thuế, and not for the kind Chỉ thị
    if not read.kind and by_symbol not in (None, kinds.LETTER) and (is_about or is_titled):
        read.doubts.add("kind")
    is_addressed = read.number and not is_titled and any(part.role == "addressee" for part in parts)
    read.kind = read.kind or by_symbol or (kinds.LETTER if is_about or is_addressed else None)
    if lines and not is_about and not read.heading[0].bare.startswith("ve "):
        read.doubts.add("subject")
    return lines if is_about or is_titled or read.kind == kinds.LETTER else []


def _read_attestation(read: Unchecked, text: str, opening: str) -> None:
    """A consolidated text keeps the heading of the act that it restates. Its own number and date follow that act."""
    is_numbered = symbols.kind_of(read.number) == kinds.CONSOLIDATED
    at = -1 if is_numbered else text.find("VBHN-")
    around = text[max(at - _ATTESTATION_CHARACTERS, 0) : at + _ATTESTATION_CHARACTERS] if at >= 0 else ""
    parts = [part for line in around.split("\n")[1:] for part in tagged([Line(line)])]
    if any("xac thuc van ban" in part.bare for part in parts):
        own = [part for part in parts if part.role in ("number", "date") or is_capitals(part.text)]
        read.number = ""
        _read_letterhead(read, [part for part in own if not re.search("xac thuc|hop nhat", part.bare)], [])
    elif not is_numbered and (symbols.is_whole(read.number) or not _AMENDED_BY.search(fold(opening))):
        return
    read.dated = read.dated or Dated()  # and not the day on which the act was passed
    if read.kind in kinds.NAMED_ACTS:
        read.subject = kinds.full_title(read.kind, read.subject)
    read.kind = kinds.CONSOLIDATED


def checked(read: Unchecked) -> Paper:
    """Fill in each field that passes its check, and only suggest one that is in doubt.

    On a scan, a suggested number may hold a … and a suggested date may lack its day.
    """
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
    # Tesseract reads a handwritten 1 as a 4 with full confidence, and may miss one of a day's two figures.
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
