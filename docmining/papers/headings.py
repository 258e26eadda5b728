"""Find the headings that a text gives itself, the likeliest first.

That is a labelled subject, else the block that names a kind of document, else the one that the file sets off most,
else the first. The others serve where many files share the first, as a course's slides share its name.
"""

import re
from collections.abc import Sequence

from docmining.language.casing import capitalise
from docmining.language.normalise import clean, move_tones
from docmining.papers.blocks import Block, Cell, opening_blocks, text_of
from docmining.papers.lines import (
    ABOUT,
    BODY,
    CHAPTER,
    CONTENTS,
    EVENT,
    EXERCISE,
    ISSUER,
    KIND,
    NAMED,
    SUBJECT,
    TITLED_CHAPTER,
    WORD,
    is_headline,
    is_letterhead,
    is_prose,
)

_OPENING_CHARACTERS = 4000
_LONGEST = 300  # characters in a heading
_SLIGHT_SYLLABLES = 5  # a first block this short may be a logo's words, a code or a stamp
_OTHER_SYLLABLES = 18  # a longer line below the first heading is the body's
_MOST_HEADINGS = 4
_FEWEST_COLUMNS = 4  # a letterhead can have three
_SCRAPS, _SCRAP_CHARACTERS = 4, 7  # so many lines this short are the pieces of a drawing or of a torn cover page
_LAID_OUT = re.compile(
    r"#|Ghi chú|Lưu ý|Tr[íi]ch y|Tiêu đề|Đề tài|Title:|Subject:|Chương|Mẫu số|Độc lập|[^\t*]*+[\t*]|.*  "
)
_ARTICLE = re.compile(r"Điều \d[\w.]{0,20}[.:] [^.;:]{1,150}")  # of a law, filed on its own


def laid_out_opening(text: str) -> list[str]:
    """Return the lines in which a heading may stand. Two lines settle most texts, which keeps news articles quick.

    There are none if the text starts with a paragraph, and just one if a paragraph follows a plain first line.
    """
    first, _, rest = text[:_OPENING_CHARACTERS].strip().partition("\n")
    first, second = first.rstrip(), rest.lstrip().partition("\n")[0].rstrip()
    if not second or (is_prose(first) and not NAMED.match(first)):
        return []
    is_plain = is_prose(second) and second[0].isupper() and not first.isupper() and not _LAID_OUT.match(first)
    is_article = first.startswith("Đi") and _ARTICLE.match(clean(first))
    return [first] if is_plain or is_article else [first, *rest.split("\n")]


def find_headings(lines: list[str], prominent: Sequence[str] = ()) -> list[str]:
    """Each is on one line. There are none if the text starts with its body."""
    if len(lines) == 1:
        line = " ".join(clean(lines[0]).split())
        if _ARTICLE.fullmatch(line) or _is_plain_heading(line):
            return [capitalise(line)]
    found = _ranked(opening_blocks(lines), [_key(line) for line in prominent]) if len(lines) > 1 else []
    found = found or [" ".join(line.split()) for line in prominent[:1] if _is_title(line)]
    return [capitalise(shortened(heading)) for heading in list(dict.fromkeys(found))[:_MOST_HEADINGS]]


def column_names(lines: list[str]) -> tuple[str, ...]:
    """Return the first names in a table's header row, if the text starts with one."""
    cells = [" ".join(cell.split()) for cell in clean(lines[0]).split("\t")] if len(lines) > 1 else []
    names = [cell for cell in cells if WORD.search(cell) and cell.count(" ") < _SLIGHT_SYLLABLES]
    is_header = len(names) >= _FEWEST_COLUMNS and not any(map(is_letterhead, names))
    return tuple(name for name in names if not BODY.match(name.lower()))[:_MOST_HEADINGS] if is_header else ()


def shortened(heading: str) -> str:
    return heading if len(heading) <= _LONGEST else heading[:_LONGEST].rpartition(" ")[0] + "…"


def _is_plain_heading(line: str) -> bool:
    """A headline often starts as a letterhead's line does, so only a short line is taken for one of those."""
    key = line.lower()
    is_byline = key.count(" ") < _SLIGHT_SYLLABLES and is_letterhead(line)
    return is_headline(line, key) and not (is_byline or BODY.match(key) or EXERCISE.match(key))


def _key(line: str) -> str:
    return move_tones(" ".join(line.lower().split()))


def _is_title(line: str) -> bool:
    """Whether a line that the file sets off, below where the body seemed to start, names more than a section."""
    key = _key(line)
    is_section = any(pattern.match(key) for pattern in (BODY, CONTENTS, CHAPTER, EXERCISE))
    return " " in key and is_headline(line, key) and not is_section and not is_letterhead(line)


def _ranked(blocks: list[Block], prominent: list[str]) -> list[str]:
    for block in blocks:
        if (label := SUBJECT.match(block[0].key)) and (subject := text_of(block)[label.end() :].strip(' :"“”')):
            return [subject]
    is_numbered = blocks and len(blocks[0]) == 1 and CHAPTER.match(blocks[0][0].key)
    if is_numbered and all(block[0].key.count(" ") >= _OTHER_SYLLABLES for block in blocks[1:2]):
        return [text_of(blocks[0]).rstrip(" .:")]  # the body follows the number at once
    blocks = [block for block in blocks if len(block) > 1 or not CHAPTER.match(block[0].key)]
    blocks = [block for block in blocks if not EVENT.match(block[0].key)] or blocks
    if not blocks or not (best := _best(blocks, prominent)):
        return []
    others = sorted(blocks, key=lambda block: not TITLED_CHAPTER.match(_key(text_of(block))))
    return [best, *(text for text in map(_as_heading, others) if text and text.count(" ") < _OTHER_SYLLABLES)]


def _best(blocks: list[Block], prominent: list[str]) -> str | None:
    first = text_of(blocks[0])
    is_slight = first.count(" ") < _SLIGHT_SYLLABLES and not first.endswith((".", "?", "!"))
    is_sender = ISSUER.match(blocks[0][0].key)
    for at, block in enumerate(blocks):
        is_set_apart = block[0].text.isupper() or (is_slight and at == 1)
        if (not at or ((is_slight or is_sender) and is_set_apart)) and _names_itself(block[0]):
            return text_of(block).rstrip(" .:;,")
    set_off = (block for key in prominent for block in blocks if any(key.startswith(cell.key) for cell in block))
    return next(filter(None, map(_as_heading, set_off)), None) or _as_heading(blocks[0])


def _as_heading(block: Block) -> str | None:
    text = text_of(block)
    if len(block) >= _SCRAPS and len(text) < _SCRAP_CHARACTERS * len(block):
        return None
    text = text.rstrip(".:") if text.isupper() else text
    return text if is_headline(text, text.lower()) else None


def _names_itself(cell: Cell) -> bool:
    """Whether a cell says what kind of document this is, and is not a sentence that starts with such a word."""
    text, key = cell
    kind = KIND.match(key)
    is_set_apart = kind and (text[: kind.end()].isupper() or kind.end() == len(key) or text[-1] not in ".,;:")
    return bool(is_set_apart or ABOUT.match(key))
