"""Find the headings of a document that is no official paper, the likeliest first.

That is a labelled subject, else the block that names a kind of document, else the one that the file sets off most,
else the first. The others serve where many files share the first, as a course's slides share its name.
"""

import re
from collections.abc import Sequence

from docmining.language.casing import capitalise
from docmining.language.normalise import clean, fold
from docmining.papers import cues
from docmining.papers.cues import ABOUT, CHAPTER, COURSE, HEADLINE_SYLLABLES, KIND, LABELLED, TITLED_CHAPTER
from docmining.papers.tagger import Part

_LONGEST = 300  # characters in a heading
_MOST_LINES = 6  # in one heading
_WRAPPED = 35  # characters in a line that may have been broken for want of room
_SLIGHT_SYLLABLES = 5  # a first block this short may be a logo's words, a code or a stamp
_SCHOOL_SYLLABLES = 9  # a longer line that starts with a school's name is a headline about it
_OTHER_SYLLABLES = 18  # a longer line below the first heading is the body's
_MOST_HEADINGS = 4
_FEWEST_COLUMNS = 4  # a letterhead can have three
_SCRAPS, _SCRAP_CHARACTERS = 4, 7  # so many lines this short are the pieces of a drawing or of a torn cover page
ARTICLE = re.compile(r"Điều \d[\w.]{0,20}[.:] [^.;:]{1,150}")  # of a law, filed on its own
_EVENT = cues.Cue("hội thảo|hội nghị|diễn đàn|khóa họp|kỳ họp|kỷ yếu|tạp chí|seminar")
# A form's field, a byline or an address anywhere in a line, or an English letterhead.
_FIELD = re.compile(
    r"\b(?:họ (?:và )?tên|mssv|tác giả|giảng viên|name)\b[^:]{0,12}:|\(chữ ký|\w@\w|://"
    r"|\b(?:institute|university) of\b|^(?:faculty|department) ?:|^học k[ìỳ] ?/"
)
_LETTERED = re.compile(r"[a-e] ?[-–] ")  # a section: A - Mục đích

Block = list[Part]


def find_headings(parts: Sequence[Part], prominent: Sequence[str] = ()) -> list[str]:
    """Each is on one line. There are none if the text starts with its body."""
    found = _ranked(_blocks(parts), [cues.key_of(" ".join(line.split())) for line in prominent])
    found = found or [" ".join(line.split()) for line in prominent[:1] if _is_title(line)]
    return [capitalise(shortened(heading)) for heading in list(dict.fromkeys(found))[:_MOST_HEADINGS]]


def headline(first_line: str) -> str | None:
    """The line above an article's first paragraph. It often starts as a byline does, so only a short one is that."""
    line = " ".join(clean(first_line).split())
    key = line.lower()
    is_byline = key.count(" ") < _SLIGHT_SYLLABLES and cues.is_letterhead(line)
    is_plain = cues.is_headline(line, key) and not (is_byline or cues.BODY.match(key) or cues.EXERCISE.match(key))
    return capitalise(line) if is_plain or ARTICLE.fullmatch(line) else None


def column_names(first_line: str) -> tuple[str, ...]:
    """Return the first names in a table's header row, if the line is one."""
    cells = [" ".join(cell.split()) for cell in clean(first_line).split("\t")]
    names = [cell for cell in cells if cues.WORD.search(cell) and cell.count(" ") < _SLIGHT_SYLLABLES]
    is_header = len(names) >= _FEWEST_COLUMNS and not any(map(cues.is_letterhead, names))
    return tuple(name for name in names if not cues.BODY.match(name.lower()))[:_MOST_HEADINGS] if is_header else ()


def shortened(heading: str) -> str:
    return heading if len(heading) <= _LONGEST else heading[:_LONGEST].rpartition(" ")[0] + "…"


def _blocks(parts: Sequence[Part]) -> list[Block]:
    """Drop the senders and the details, and join the lines that run on. Slides repeat their lines."""
    first_uses = {part.key: part for part in reversed(parts) if part.role != "body" and cues.WORD.search(part.text)}
    parts = [part for part in parts if first_uses.get(part.key) is part]
    blocks: list[Block] = []
    is_open = False
    for at, part in enumerate(parts):
        if part.role != "text" or cues.is_person(part.text) or _FIELD.search(part.key) or _is_garbled(part.text):
            is_open = False
        elif is_open and len(blocks[-1]) < _MOST_LINES and _runs_on(blocks[-1], part):
            blocks[-1].append(part)
        elif is_open := not _is_sender(parts, at):
            blocks.append([part])
    return blocks


def _is_garbled(text: str) -> bool:
    """A broken font drops the letters that have accents, which leaves pieces without a vowel: CH NG TR NH."""
    words = [word for word in fold(text).split() if word.isalpha()]
    pieces = [word for word in words if len(word) == 1 or (len(word) == 2 and set(word).isdisjoint("aeiouy"))]
    return len(pieces) >= max(_SCRAPS, len(words) / 2)


def _is_sender(parts: Sequence[Part], at: int) -> bool:
    """A headline may start as an office's name does, so the name must be set apart or stand beside other details."""
    text, key, is_among_others = parts[at].text, parts[at].key, len(parts) > 1
    if cues.SCHOOL.match(key) and is_among_others and (text.isupper() or key.count(" ") < _SCHOOL_SYLLABLES):
        return True
    neighbours = [part for part in parts[max(at - 1, 0) : at + 2] if part != parts[at]]
    is_among_details = any(cues.is_person(part.text) or cues.is_office(part.key) for part in neighbours)
    return cues.is_office(key) and (is_among_details or (text.isupper() and is_among_others))


def _runs_on(block: Block, part: Part) -> bool:
    text, key, last, opener = part.text, part.key, block[-1], block[0].key
    if _LETTERED.match(key):
        return False
    if LABELLED.match(key) or CHAPTER.match(key) or (TITLED_CHAPTER.match(key) and not KIND.fullmatch(opener)):
        return False
    if CHAPTER.match(last.key):
        return key.count(" ") <= HEADLINE_SYLLABLES * 2 // 3
    if cues.UNFINISHED.search(last.key) or last.text[-1] == ":" or LABELLED.fullmatch(last.key):
        return True
    if last.text[-1] in ".?!":
        return False
    if ABOUT.match(key) or (COURSE.match(key) and text[0].isupper()):
        return bool(KIND.match(opener))
    is_bare_kind = len(block) == 1 and KIND.fullmatch(opener)
    is_sender = cues.is_office(key) and text[0].isupper() and (text.isupper() or not is_bare_kind)
    if is_sender or text[0] == "(" or (text[-1] == ":" and not text.isupper()):
        return False
    is_wrapped = len(last.text) > _WRAPPED and text.isupper() == last.text.isupper()
    if is_bare_kind or (KIND.fullmatch(opener) and is_wrapped and not text.isupper() and text[-1] not in ".;"):
        return True  # the subject fills the lines below its kind
    if is_wrapped and text.isupper() and LABELLED.match(opener):
        return True
    is_tail = is_wrapped and key not in last.key and (text.isalpha() or (key.count(" ") == 1 and text.istitle()))
    return not KIND.match(key) and (text[0].islower() or (text.isupper() and last.text.isupper()) or is_tail)


def _text(block: Block) -> str:
    texts = [block[0].text]
    for part in block[1:]:
        text, label = part.text, COURSE.match(part.key)
        if label and label[0].endswith(":") and (texts[-1].lower().endswith(label[0][:-1]) or "tên " in label[0]):
            texts[-1], text = texts[-1].rstrip(" :") + ":", text[label.end() :].strip()
        texts.append(text)
    if CHAPTER.match(block[0].key) and len(block) > 1:
        texts[0] = texts[0].rstrip(" .:") + ":"
    return " ".join(re.sub(r"(?:[.…] ?){4,}|…{2,}", " ", " ".join(texts)).split())


def _is_title(line: str) -> bool:
    """Whether a line that the file sets off, below where the body seemed to start, names more than a section."""
    key = cues.key_of(" ".join(line.split()))
    is_section = any(cue.match(key) for cue in (cues.BODY, cues.CONTENTS, CHAPTER, cues.EXERCISE))
    return " " in key and cues.is_headline(line, key) and not is_section and not cues.is_letterhead(line)


def _ranked(blocks: list[Block], prominent: list[str]) -> list[str]:
    for block in blocks:
        if (label := LABELLED.match(block[0].key)) and (subject := _text(block)[label.end() :].strip(' :"“”')):
            return [subject]
    is_numbered = blocks and len(blocks[0]) == 1 and CHAPTER.match(blocks[0][0].key)
    if is_numbered and all(block[0].key.count(" ") >= _OTHER_SYLLABLES for block in blocks[1:2]):
        return [_text(blocks[0]).rstrip(" .:")]  # the body follows the number at once
    blocks = [block for block in blocks if len(block) > 1 or not CHAPTER.match(block[0].key)]
    blocks = [block for block in blocks if not _EVENT.match(block[0].key)] or blocks
    if not blocks or not (best := _best(blocks, prominent)):
        return []
    others = sorted(blocks, key=lambda block: not TITLED_CHAPTER.match(cues.key_of(_text(block))))
    return [best, *(text for text in map(_as_heading, others) if text and text.count(" ") < _OTHER_SYLLABLES)]


def _best(blocks: list[Block], prominent: list[str]) -> str | None:
    first = _text(blocks[0])
    is_slight = first.count(" ") < _SLIGHT_SYLLABLES and not first.endswith((".", "?", "!"))
    may_be_passed = is_slight or cues.is_office(blocks[0][0].key)
    for at, block in enumerate(blocks):
        is_set_apart = block[0].text.isupper() or (is_slight and at == 1)
        if (not at or (may_be_passed and is_set_apart)) and _names_itself(block[0]):
            return _text(block).rstrip(" .:;,")
    set_off = (block for key in prominent for block in blocks if any(key.startswith(part.key) for part in block))
    return next(filter(None, map(_as_heading, set_off)), None) or _as_heading(blocks[0])


def _as_heading(block: Block) -> str | None:
    text = _text(block)
    if len(block) >= _SCRAPS and (len(text) < _SCRAP_CHARACTERS * len(block) or text.count(" ") <= len(block) + 1):
        return None
    text = text.rstrip(".:") if text.isupper() else text
    return text if cues.is_headline(text, text.lower()) else None


def _names_itself(part: Part) -> bool:
    """Whether a line says what kind of document this is, and is not a sentence that starts with such a word."""
    text, kind, course = part.text, KIND.match(part.key), COURSE.match(part.key)
    is_set_apart = kind and (text[: kind.end()].isupper() or kind.end() == len(text) or text[-1] not in ".,;:")
    return bool(is_set_apart or ABOUT.match(part.key) or (course and course[0].endswith(":")))
