"""Cut a document's opening into parts, and tag each with its role.

A letterhead has two columns, which arrive as placed lines, as cells, as runs of spaces, or run together. So the motto,
the number and the date are found by their words wherever they stand, and end whatever stands beside them.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice, pairwise
from typing import Literal, NamedTuple

from docmining.language.normalise import clean, fold
from docmining.papers import cues
from docmining.papers.dates import DAY
from docmining.papers.kinds import named_kind
from docmining.papers.symbols import NUMBER, number_in
from docmining.values.records import Line

# A stamp is anything that is no part of the wording, and a detail is a line such as an address, an author or a time.
Role = Literal["motto", "number", "date", "rule", "stamp", "draft", "detail", "addressee", "text", "body"]

OPENING_LINES, OPENING_CHARACTERS = 40, 5000
_LONGEST_SUBJECT = 700  # characters; that of a decree which amends many others
_SUBJECT_PARAGRAPHS = 4
_LETTERHEAD_CELLS = 3  # a line with more is a table's
_GAP = 1.45  # times the usual distance between lines
_PLACE_SYLLABLES = 6  # as in Thành phố Hồ Chí Minh
_BLANK_ENDS = 4  # characters that are kept at each end of a long blank

_NUMBER_LINE = (
    r"(?:^\W{0,3}(?:(?:(?:bo )?luat|nghi quyet|phap lenh|lenh|ban an|van ban|hop dong) so *:|(?:bo )?luat so"
    rf"|s[o6](?:,? (?:ky|ki) hieu| hieu| hop dong)? *[:;.]?)|(?<= )so:) *(?:{NUMBER}|[.…_ ]*(?=$|\s\s))\)?"
)
_DATE_LINE = (
    rf"(?:^|(?<=\s\s))\W*(?:(?P<place>[^\d,:;()]{{0,40}}?|(?:quan|phuong) \d+)(?:, *|\. +| +))?{DAY}\W{{0,3}}$"
    r"|^\W*ngay(?: ban hanh| ky| van ban| lap)? *: *\d.*"
)
_RULE = re.compile(r"[\W_]*(?:[-=_*–—~][\W_]*[0oO]?|[oO][0oO][oO])[\W_]*")
_DRAFT = re.compile(r"\W*du thao(?:\W*(?:lan(?: thu)?|so|ngay))?[\W\d]*")
_STAMP = re.compile(
    r"\W*(?:ban (?:sao|chinh)|sao y.*|hoa toc|(?:thuong )?khan|(?:toi |tuyet )?mat"
    r"|(?:cong van |van ban )?den|van ban (?:quy pham )?phap luat(?: khac)?|[\d ]*cong bao ?/.*)\W*"
)
_DECORATION = re.compile(r"^#+ |\*\*|(?<!\S)\*(?=\w)|(?<=\S\S)\*| i{1,3}$")
_ROOM_FOR_A_PEN = re.compile(r"(?i)(?:(?<=s[ốo]:)|(?<=ngày)|(?<=tháng)|(?<=năm)) +|(?<! ) +(?=/|tháng|năm)")
_LONG_BLANK = re.compile(r"[ \xa0.…_=*~–—-]{9,}")
_CELL_GAP = re.compile(r" {4,}|\s(?=V/v|Kính gửi)|(?<=\w) ?(?=[-_=]{4})|(?<=[-_=]{4}) ?(?=\w)")


class Part(NamedTuple):
    role: Role
    text: str
    key: str
    bare: str  # the key, folded
    line: Line
    follows_gap: bool

    @property
    def number(self) -> str:
        return number_in(_pattern("number").search(self.bare), self.text)

    @property
    def is_scanned(self) -> bool:
        return self.line.confidence is not None


def with_short_blanks(text: str) -> str:
    """Cut a form's long runs of dots, dashes and spaces, on which the patterns would try endless ways to match."""
    return _LONG_BLANK.sub(lambda blank: blank[0][:_BLANK_ENDS] + blank[0][-_BLANK_ENDS:], text)


def has_letterhead(parts: Iterable[Part]) -> bool:
    return any(map(_shows_letterhead, parts))


def tagged(lines: Sequence[Line]) -> list[Part]:
    """Return the parts in the order of reading. The last is the start of the body, if that is among the lines."""
    parts: list[Part] = []
    is_official = False
    for line, follows_gap in islice(_filled(lines), OPENING_LINES):
        pieces = _pieces(line.text)
        is_table_row = len(pieces) > _LETTERHEAD_CELLS and all(
            role == "text" and text[-1] != ":" for role, text in pieces
        )
        for role, text in pieces:
            part = Part(role, text, cues.key_of(text), fold(text), line, follows_gap)
            if role == "text":
                part = part._replace(role="body" if is_table_row else _role(part, parts, is_official))
            if parts and parts[-1].role == "draft" and _goes_on_with_note(part):
                part = part._replace(role="draft")
            parts.append(part)
            if part.role == "body":
                return parts
            is_official = is_official or _shows_letterhead(part)
    return parts


def _goes_on_with_note(part: Part) -> bool:
    """A note that this is a draft may add for whom it is, or when it was made."""
    return part.bare.startswith("ngay") if part.role == "date" else part.text[0].islower() and not named_kind(part.text)


def _shows_letterhead(part: Part) -> bool:
    return part.role == "motto" or (part.role == "number" and bool(re.search(r"[/-][^\W\d]", part.number)))


def _filled(lines: Sequence[Line]) -> Iterator[tuple[Line, bool]]:
    """Yield each line that has text, and whether an empty line or as much room stands above it in its column."""
    if not lines or lines[0].top is None:
        pairs = pairwise([Line("start"), *lines[: 3 * OPENING_LINES]])
        yield from ((line, not above.text.strip()) for above, line in pairs if line.text.strip())
        return
    drops = []
    for at, line in enumerate(lines):
        above = next((one for one in reversed(lines[:at]) if one.left < line.right and one.right > line.left), line)
        drops.append((line.top or 0) - (above.top or 0))
    pitches = sorted(filter(None, drops))
    usual = pitches[len(pitches) // 3] if pitches else 0
    yield from ((line, drop > _GAP * usual) for line, drop in zip(lines, drops, strict=True))


def _role(part: Part, before: Sequence[Part], is_official: bool) -> Role:
    key = part.bare if is_official else part.key
    if _STAMP.fullmatch(part.bare):
        return "stamp"
    if part.text[0].islower() and before and before[-1].role == "text" and not part.follows_gap:
        is_wrapped = is_official or not cues.is_prose(part.text)
        if is_wrapped and not re.match(r"\w[.)]|căn cứ|kính g", part.key):
            return "text"
    if _DRAFT.fullmatch(part.bare):
        return "draft"
    if cues.ABOUT.match(key):
        return "text"
    if cues.ADDRESSEE.match(key):
        return "addressee"
    is_item = (
        part.text.startswith("- ") and not part.text.isupper() and not (part.is_scanned and _is_under_kind(before))
    )
    if part.text[0] in "-+•" and before and before[-1].role == "detail" and not is_official:
        return "detail"  # of a note above the heading
    if is_item or cues.BODY.match(key) or cues.CONTENTS.match(key) or cues.EXERCISE.match(part.key):
        return "body"
    if cues.is_prose(part.text) and not cues.NAMED.match(part.text) and not _may_be_subject(part, before):
        return "body"
    return "detail" if cues.DETAIL.match(part.key) else "text"


def _may_be_subject(paragraph: Part, before: Sequence[Part]) -> bool:
    """A paper's subject can be as long as a paragraph, and it follows the line that names the kind."""
    is_under_kind = any(_is_under_kind(before[: len(before) - back]) for back in range(_SUBJECT_PARAGRAPHS))
    is_placed = is_under_kind or (has_letterhead(before) and named_kind(paragraph.text))
    return bool(is_placed) and len(paragraph.text) <= _LONGEST_SUBJECT and paragraph.text[-1] not in ":;"


def _is_under_kind(before: Sequence[Part]) -> bool:
    return bool(before) and before[-1].role == "text" and bool(named_kind(before[-1].text))


def _pieces(line: str) -> list[tuple[Role, str]]:
    if cues.is_prose(line := with_short_blanks(line.strip())) and not cues.NAMED.match(line):
        return [("text", " ".join(clean(line).split()))]  # at once, as cutting a paragraph is slow
    line = _ROOM_FOR_A_PEN.sub(" ", _DECORATION.sub("", clean(line).replace("\xa0", " ")))
    return [(role, " ".join(text.split())) for cell in re.split(r"[\t|]", line) for role, text in _cut(cell.strip())]


@cache
def _pattern(role: Role) -> re.Pattern[str]:
    mottoes = f"{cues.MOTTO.pattern}|(?P<own>{cues.OWN_MOTTO.pattern})"
    return re.compile({"motto": mottoes, "number": _NUMBER_LINE, "date": _DATE_LINE}[role])


def _cut(cell: str) -> Iterator[tuple[Role, str]]:
    if not cell:
        return
    bare = fold(cell)
    roles: tuple[Role, ...] = "motto", "number", "date"
    for role in roles:
        if (role != "date" or "ngay" in bare) and (found := _pattern(role).search(bare)) and _is_own(role, cell, found):
            yield from _cut(cell[: found.start()].strip())
            yield role, cell[found.start() : found.end()]
            yield from _cut(cell[found.end() :].strip())
            return
    if _RULE.fullmatch(cell):
        yield "rule", cell
    elif len(pieces := _CELL_GAP.split(cell)) > 1:
        yield from (cut for piece in pieces for cut in _cut(piece.strip()))
    else:
        yield "text", cell


def _is_own(role: Role, cell: str, found: re.Match[str]) -> bool:
    """Whether it is the paper's own, and not part of a sentence that cites another paper or tells of a birth."""
    before, written, after = cell[: found.start()], cell[found.start() : found.end()], cell[found.end() :]
    if role == "motto" and found["own"]:
        is_beside_issuer = before.isupper() and before.count(" ") > 2 and cues.names_body(fold(before))
        return written.isupper() and (not before or before[-2:] == "  " or is_beside_issuer)
    if role == "motto":
        return not after[:2].strip() or after.isupper() or len(after) < len(" phúc")
    if role == "number":
        is_labelled = (":" in written and not before) or not written.lstrip("( ")[0].islower()
        runs_on = re.match(r",? ?(?:ngay|cua|ve viec)\b", fold(after)) or after[:1].isalnum()
        is_cited = before and (cues.kind_length(before) or not written.startswith("Số"))
        return is_labelled and not (runs_on or is_cited) and (":" in written or not after.strip() or "/" in written)
    place = cell[slice(*found.span("place"))].strip(" .…_") if found["place"] else ""
    if not place:
        return not written.lstrip("(").startswith("ngày") or bool(before) or "…" in cell
    has_comma = "," in found[0][: found.start("day") - found.start()]
    is_name = place.istitle() and (has_comma or " " in place)
    return place[0].isupper() and (is_name or (has_comma and place.count(" ") < _PLACE_SYLLABLES))
