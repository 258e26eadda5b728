"""Cut the head of a paper into its parts: the motto, the number, the date, and the lines of text between them.

A letterhead has two columns, which arrive as cells, as runs of spaces, one after the other, or run together. So the
fixed parts are found by their words wherever they stand. Patterns see folded text, since scans lose accents.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from docmining.language.normalise import fold

Role = Literal["motto", "number", "date", "rule", "text"]

_HEAD_LINES = 40
_BLANK = r"[\s.…_]*"  # left for a pen to fill in
_FIGURE = r"[\s.…_\d]*"
DAY = (
    rf"ngay(?P<day>{_FIGURE})(?:thang|[/-])(?P<month>{_FIGURE})(?:,? ?nam|[/-])(?P<year>{_BLANK}\d{{0,4}}){_BLANK}"
    r"(?![\d/])"
)
_SERIAL = r"(?:[a-z]{1,6}\d*(?=[/-]\d)|[\d.…_ ]*(?:[a-z]\b|(?<=\d )[a-z]{2,6}(?=/))?)"  # 12, 12a, HĐ-, or 12 TC/
_SEGMENT = r"(?:qh \d\d?\b|[a-z\d&]+(?:\.[a-z\d]+)*|[.…_]+)"
SYMBOL = rf"(?P<symbol>{_SERIAL}(?: *[/–-] *{_SEGMENT})+|[a-z]{{0,4}}\d+)"

_MOTTO = re.compile(
    r"(?<!nuoc )\bcong h\w+ xa h\w+ chu ngh\w+(?: v\w+ ?nam)?|\bdoc lap\W+tu do(?:\W+hanh phuc)?"
    r"|(?:^|(?<=\s\s))(?:dang cong san viet nam|viet nam dan chu cong hoa)(?=\W*$)"
)
_NUMBER = re.compile(
    r"^\W{0,3}(?:(?:(?:bo )?luat|nghi quyet|phap lenh|lenh|ban an|van ban|hop dong) so *:|(?:bo )?luat so"
    rf"|s[o6](?:,? (?:ky|ki) hieu| hieu| hop dong)? *[:;.]?) *(?:{SYMBOL}|[.…_ ]*(?=$|\s\s))\)?"
)
_DATE = re.compile(
    rf"(?:^|(?<=\s\s))\W*(?:(?P<place>[^\d,:;()]{{0,40}}?|(?:quan|phuong) \d+)(?:, *|\. +| +))?{DAY}\W{{0,3}}$"
    r"|^\W*ngay(?: ban hanh| ky| van ban| lap)? *: *\d.*"
)
_RULE = re.compile(r"[\W_]*(?:[-=_*–—~][\W_]*|o[0o]o[\W_]*)")
_STAMP = re.compile(r"\W*(?:du thao(?: lan)? ?\d?|ban (?:sao|chinh)|hoa toc|(?:thuong )?khan|(?:toi |tuyet )?mat)\W*")
_MARKDOWN = re.compile(r"^#+ |\*\*(?=[^*])|(?<=[^*])\*\*|\*(?=\w)|(?<=\w)\*")
_ROOM_FOR_A_PEN = re.compile(r"(?:(?<=s[ốo]:)|(?<=ngày)|(?<=tháng)|(?<=năm)) +|(?<! ) +(?=/|tháng|năm)", re.IGNORECASE)
_CELL_END = re.compile(r"[\t|]")
_BLANK_ENDS = 4  # characters that are kept at each end of a long blank
_LONG_BLANK = re.compile(r"[ \xa0.…_=*~–—-]{9,}")
_GAP = re.compile(r" {4,}|\s(?=V/v)")


class Part(NamedTuple):
    role: Role
    text: str
    key: str  # the text, folded
    follows_gap: bool = False  # an empty line stands before it


def with_short_blanks(text: str) -> str:
    """Cut a form's long runs of dots, dashes and spaces, on which the patterns would try endless ways to match."""
    return _LONG_BLANK.sub(lambda blank: blank[0][:_BLANK_ENDS] + blank[0][-_BLANK_ENDS:], text)


def head_parts(opening: str) -> Iterator[Part]:
    """Yield the parts of the first lines, in the order of reading. The caller decides where the body starts."""
    lines = opening.split("\n")
    filled = ((line, bool(at) and not lines[at - 1].strip()) for at, line in enumerate(lines) if line.strip())
    for line, follows_gap in islice(filled, _HEAD_LINES):
        for cell in _CELL_END.split(_ROOM_FOR_A_PEN.sub(" ", _MARKDOWN.sub("", line.replace("\xa0", " ")))):
            for role, written in _parts(cell.strip()):
                text = " ".join(written.split())
                if not _STAMP.fullmatch(key := fold(text)):
                    yield Part(role, text, key, follows_gap)


def _parts(cell: str) -> Iterator[tuple[Role, str]]:
    if not cell:
        return
    key = fold(cell)
    patterns: tuple[tuple[Role, re.Pattern[str]], ...] = ("motto", _MOTTO), ("number", _NUMBER), ("date", _DATE)
    for role, pattern in patterns:
        if (found := pattern.search(key)) and _stands_alone(role, cell, found):
            yield from _parts(cell[: found.start()].strip())
            yield role, cell[found.start() : found.end()]
            yield from _parts(cell[found.end() :].strip())
            return
    for piece in filter(None, map(str.strip, _GAP.split(cell))):
        if piece != cell:
            yield from _parts(piece)
        else:
            yield "rule" if _RULE.fullmatch(key) else "text", cell


def _stands_alone(role: Role, cell: str, found: re.Match[str]) -> bool:
    """Whether it is the paper's own, and not part of a sentence that cites another paper."""
    before, after = cell[: found.start()], cell[found.end() :]
    if role == "motto":
        return not after[:2].strip() or after.isupper() or len(after) < 5
    if role == "number":
        is_labelled = ":" in found[0] or not cell.lstrip("( ")[0].islower()
        runs_on = re.match(r" ?(?:ngay|cua|ve)\b", fold(after)) or after[:1].isalnum()
        return is_labelled and not runs_on and (":" in found[0] or not after.strip() or "/" in found[0])
    place = cell[found.start("place") : found.end("place")] if found["place"] else ""
    if not place.strip(" .…_"):
        return not cell[found.start() : found.end()].lstrip("(").startswith("ngày") or bool(before) or "…" in cell
    has_comma = "," in found[0][: found.start("day") - found.start()]
    return place[0].isupper() and (place.istitle() or (has_comma and place.count(" ") < 7))


def number_of(part: Part) -> str:
    """Return the number and symbol, with … for what is blank or was not read."""
    found = _NUMBER.match(part.key)
    return tidy_symbol(part.text[found.start("symbol") : found.end("symbol")]) if found and found["symbol"] else ""


def tidy_symbol(written: str) -> str:
    symbol = re.sub(r"[.…_]*[…_][.…_]*|\.{2,}", "…", written.replace("–", "-"))
    # Figures typed over the dots of a form are whole, but a scan puts … beside the figures that it could read.
    symbol = re.sub(r"^\s*(?:…\s*(\d+)\s*…|\.?\s*(\d+)\s*\.?)\s*(?=[/-])", lambda whole: whole[1] or whole[2], symbol)
    symbol = re.sub(r"(?<=\d) +(?=\d)", "…", symbol)
    symbol = re.sub(r"(?<!\d) | (?![^\W\d])", "", symbol)
    return "…" + symbol if symbol[0] in "/-" else symbol
