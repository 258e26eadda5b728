"""Cut the lines before a document's body into cells, drop the letterhead, and join the cells that run on."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from docmining.language.normalise import clean, move_tones
from docmining.papers.lines import (
    ABOUT,
    BODY,
    CHAPTER,
    CONTENTS,
    DETAIL,
    EXERCISE,
    HEADLINE_SYLLABLES,
    ISSUER,
    KIND,
    MOTTO,
    NAMED,
    NOTE,
    SCHOOL,
    SUBJECT,
    TITLED_CHAPTER,
    WORD,
    is_person,
    is_prose,
)

_OPENING_LINES = 30
_MOST_LINES = 6  # in one heading
_WRAPPED = 35  # characters in a line that may have been broken for want of room
_SCHOOL_SYLLABLES = 9  # a longer line that starts with a school's name is a headline about it
_NOTE_LABEL = 20  # characters of a paragraph that tell whether it is a note above the heading, or the body
_LETTERHEAD_COLUMNS = 3  # a line with more cells is a table's
_UNFINISHED = re.compile(r"(?:[,:&–-]|\b(?:và|của|về|cho|các|những|tại|trong|với|theo|ở|and|of|for))$")
_CELL_GAP = re.compile(r"\t| {4,}|(?<=\s)(?=V/v)")
_TITLE_AT_END = re.compile(r"(?<=[a-z]{3}) (?=[A-Z]{4,} [A-Z ]{4,}$)| (?=(?:Chương|Chapter|Bài) \d+: )")
_ENDS_IN_ORDINAL = re.compile(r"(?:LẦN|SỐ) \d\d?$")
_COURSE = re.compile(r"(?:tên )?(?:môn|học phần)(?: học| thi)?\b ?:?")
_DECORATION = re.compile(
    r"^#+ |[-=_*~]{3,}|^\s*\*+(?=\S)|\*\*|(?<=\S\S)\*+|(?:[.…] ?){4,}|…{2,}|\b[oO]0[oO]\b| i{1,3}$"
)


class Cell(NamedTuple):
    text: str
    key: str


Block = list[Cell]


def opening_blocks(lines: list[str]) -> list[Block]:
    cells = list(_cells(lines))
    motto = max((at for at, cell in enumerate(cells) if MOTTO.search(cell.key)), default=-1)
    blocks: list[Block] = []
    is_open = False
    for at, cell in enumerate(cells):
        text, key = cell
        if MOTTO.search(key) or DETAIL.match(key) or is_person(text):
            # The date stands beside a letter's subject, so the subject may go on below it.
            is_open = is_open and bool(ABOUT.match(blocks[-1][0].key)) and "ngày" in key
        elif is_open and len(blocks[-1]) < _MOST_LINES and _runs_on(blocks[-1], text, key):
            blocks[-1].append(cell)
        elif (at < motto and not ABOUT.match(key)) or _is_sender(cells, at, motto >= 0):
            is_open = False
        else:
            blocks.append([cell])
            is_open = True
    return blocks


def text_of(block: Block) -> str:
    texts = [block[0].text]
    for text, key in block[1:]:
        label = _COURSE.match(key)
        is_repeat = label and texts[-1].lower().endswith(label[0][:-1])
        if label and label[0].endswith(":") and (is_repeat or key.startswith("tên ")):
            texts[-1], text = texts[-1].rstrip(" :") + ":", text[label.end() :].strip()
        texts.append(text)
    if CHAPTER.match(block[0].key) and len(block) > 1:
        texts[0] = texts[0].rstrip(" .:") + ":"
    return " ".join(filter(None, texts))


def _cells(lines: list[str]) -> Iterator[Cell]:
    """Yield the pieces of text before the body. Letterheads have two columns, and slides repeat their lines."""
    seen: set[str] = set()
    is_in_note = False
    for line in islice(filter(str.strip, lines), _OPENING_LINES):
        is_body = is_prose(line.rstrip()) and not NAMED.match(line)
        if is_body and line[0].isalpha() and not NOTE.match(line[:_NOTE_LABEL].lower()):
            return  # at once, as cutting a paragraph into cells is slow
        texts = [" ".join(_DECORATION.sub(" ", text).split()) for text in _split(clean(line))]
        cells = [Cell(text, move_tones(text.lower())) for text in texts if text]
        if not cells:
            continue
        first = cells[0].key
        if is_in_note := bool(NOTE.match(first) or (is_in_note and first[0] in "-+•")):
            continue
        if is_body or _is_table_row(cells):
            return
        if BODY.match(first) or CONTENTS.match(first) or EXERCISE.match(first):
            return
        yield from (cell for cell in cells if WORD.search(cell.text) and cell.key not in seen)
        seen.update(cell.key for cell in cells)


def _split(line: str) -> list[str]:
    """A title can come out on the line of the faculty above it."""
    return _CELL_GAP.split(_TITLE_AT_END.sub("\t", line) if SCHOOL.match(line.lower()) else line)


def _is_table_row(cells: list[Cell]) -> bool:
    return len(cells) > _LETTERHEAD_COLUMNS and not any(MOTTO.search(key) or DETAIL.match(key) for _, key in cells)


def _is_sender(cells: list[Cell], at: int, has_motto: bool) -> bool:
    """A headline may start as an office's name does, so the name must be set apart or stand beside other details."""
    text, key = cells[at]
    if SCHOOL.match(key) and len(cells) > 1 and (text.isupper() or key.count(" ") < _SCHOOL_SYLLABLES):
        return True
    if at and ISSUER.match(above := cells[at - 1].key) and _UNFINISHED.search(above):
        return True
    neighbours = [cell for cell in cells[max(at - 1, 0) : at + 2] if cell != cells[at]]
    is_among_details = any(is_person(other) or ISSUER.match(other_key) for other, other_key in neighbours)
    return bool(ISSUER.match(key)) and (has_motto or is_among_details or (text.isupper() and len(cells) > 1))


def _runs_on(block: Block, cell: str, key: str) -> bool:
    (last, last_key), opener = block[-1], block[0].key
    if SUBJECT.match(key) or CHAPTER.match(key) or (last[-1] in ".?!" and not CHAPTER.match(last_key)):
        return False
    if TITLED_CHAPTER.match(key) and not KIND.fullmatch(opener):
        return False
    if CHAPTER.match(last_key) and key.count(" ") > HEADLINE_SYLLABLES * 2 // 3:
        return False
    if _UNFINISHED.search(last_key) or CHAPTER.match(last_key) or SUBJECT.fullmatch(last_key):
        return True
    if ABOUT.match(key) or (_COURSE.match(key) and cell[0].isupper()):
        return bool(KIND.match(opener))
    is_bare_kind = len(block) == 1 and (KIND.fullmatch(opener) or (KIND.match(opener) and " của " in opener))
    if cell[0] == "(" or "=" in cell or (cell[-1] == ":" and not cell.isupper()):
        return False
    if (
        ISSUER.match(key)
        and not ABOUT.fullmatch(last_key)
        and (cell.isupper() or not is_bare_kind)
        and cell[0].isupper()
    ):
        return False
    if is_bare_kind:  # the kind stands on a line of its own, and the subject fills the lines below
        return not (cell[-1] == "." and key.count(" ") > HEADLINE_SYLLABLES // 2)
    if (
        KIND.fullmatch(opener)
        and len(last) > _WRAPPED
        and not last.isupper()
        and not cell.isupper()
        and cell[-1] not in ".;"
    ):
        return True
    if KIND.match(key) and not (cell[0].islower() and ABOUT.match(opener)):
        return False
    if cell.isascii() and cell.isalpha() and cell.islower() and len(last) < _WRAPPED and not last.isascii():
        return False  # a stray word, such as a figure's label
    if cell[0].islower() or (cell.isupper() and last.isupper()):
        return cell[0].islower() or not _ENDS_IN_ORDINAL.search(last)
    is_tail = cell.isalpha() or (key.count(" ") == 1 and cell.istitle() and last.istitle())
    return is_tail and len(last) > _WRAPPED and key not in last_key and cell.isupper() == last.isupper()
