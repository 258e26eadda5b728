"""Turn text typed in the old Vietnamese fonts into Unicode, and leave all other text alone.

Nothing in the text says which font it was typed in. So each stretch of it is read in every font, and a reading wins
by making more Vietnamese syllables. First some stretch has to prove beyond doubt that the font is in use at all.
"""

import re
import unicodedata
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from itertools import islice, pairwise

from docmining.language.legacy_fonts import FONTS
from docmining.language.normalise import clean, move_tones

_SHARED = "ÀÁÂÃÈÉÊÌÍÒÓÔÕÙÚÝàáâãèéêìíòóôõùúý"  # Vietnamese letters that the old fonts use for something else
_UNICODE_ONLY = "ĂăĐđĨĩŨũƠơƯưẠ-ỹ"
_ORDINARY = re.compile(f"[\t\n -~{_SHARED}{_UNICODE_ONLY}\xa0°²³–—‘’“”•…₫€]*")
_UNICODE_LETTER = re.compile(f"[{_UNICODE_ONLY}\u0300-\u0323]")
_MARKED = re.compile("[\xa1-\xff]")
_FOREIGN = re.compile(f"[^\0-\xa0{_SHARED}Ð°²³\u0100-\U0010ffff]")

_WORD_CHARACTER = "A-Za-z\xa1-\xff"
_WORD = re.compile(f"[{_WORD_CHARACTER}]+")
_ANY_WORD_CHARACTER = f"[{_WORD_CHARACTER}{_UNICODE_ONLY}\u0300-\u0323]"
# A stretch ends with its paragraph or table cell, or at a word that can only be Unicode.
_STRETCH_END = re.compile(
    f"([\n\t]|(?<!{_ANY_WORD_CHARACTER})[{_WORD_CHARACTER}]*+{_UNICODE_LETTER.pattern}{_ANY_WORD_CHARACTER}*)"
)
# What PDF and Word make of the TCVN3 characters for ư, ã and à.
_STAND_INS = {"\u2212": "\xad", "\u2219": "·", "\u03bc": "µ"}
_STAND_IN = re.compile(
    f"(?<=[{_WORD_CHARACTER}])[{''.join(_STAND_INS)}]|[{''.join(_STAND_INS)}](?=[{_WORD_CHARACTER}])"
)

# UTF-8 that some program took for Windows-1252, as in "Viá»‡t".
_BYTE_OF = {bytes([code]).decode("cp1252", "ignore") or chr(code): code for code in range(0x80, 0x100)}
_FOLLOWER = f"[{''.join(letter for letter, code in _BYTE_OF.items() if code < 0xC0)}\x80-\x9f]"
_MISREAD_UTF8 = re.compile(f"[Â-ÆÌ]{_FOLLOWER}|[áâ]{_FOLLOWER}{{2}}")
_MISREAD_VIETNAMESE = re.compile(f"á[º»]{_FOLLOWER}|Ä‘|Æ°")

PROOF = 3  # points: one for each different old character in the syllables won, two for a dictionary word won
VIETNAMESE_SHARE = 0.6
SAMPLE_WORDS = 200


def repair(text: str, fonts: Collection[str] = ()) -> str:
    """Give text as it is shown: Unicode throughout, and cleaned. `fonts` are known to be in use around it."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    ordinary = _ORDINARY.match(text).end()  # type: ignore[union-attr]
    if ordinary == len(text) and not fonts and (text.isascii() or _UNICODE_LETTER.search(text)):
        return text
    if fonts or _FOREIGN.search(text, ordinary) or not _UNICODE_LETTER.search(text):
        text = _undo_misread_utf8(text)
        if in_use := {*fonts, *fonts_in(text)}:
            text = _convert(text, [font for font in FONTS if font in in_use])
    return clean(text.replace("\v", "\n").replace("\f", "\n"))


def fonts_in(text: str) -> tuple[str, ...]:
    """The old fonts that the text proves to be typed in."""
    lines = [line for line in text.split("\n") if _FOREIGN.search(line) or not _UNICODE_LETTER.search(line)]
    stretches = [part for line in lines for part in _STRETCH_END.split(line)[::2] if _MARKED.search(part)]
    found: set[str] = set()
    for stretch in (*stretches, " ".join(stretches[:SAMPLE_WORDS])):  # a form's cells may prove it only together
        words = _words(stretch)
        best = max(FONTS, key=lambda font: _score(words, font))
        if best not in found and _proves(words, best):
            found.add(best)
    return tuple(font for font in FONTS if font in found)


def count_syllables(text: str) -> int:
    return sum(map(_is_syllable, re.findall(r"[^\W\d_]+", clean(text))))


def _undo_misread_utf8(text: str) -> str:
    if not _MISREAD_VIETNAMESE.search(text):
        return text
    lines = text.split("\n")
    return "\n".join(line if _UNICODE_LETTER.search(line) else _MISREAD_UTF8.sub(_as_utf8, line) for line in lines)


def _as_utf8(misread: re.Match[str]) -> str:
    return bytes(_BYTE_OF.get(character, ord(character)) for character in misread[0]).decode("utf-8", "replace")


def _words(stretch: str) -> list[str]:
    return [word[0] for word in islice(_WORD.finditer(stretch), SAMPLE_WORDS)]


def _score(words: list[str], font: str | None) -> int:
    """How many of the words with a mark are syllables in this font. A lone sign, such as © or ×, says nothing."""
    return sum(_reading(word, font)[1] for word in words if len(word) > 1 and not word.isascii())


def _proves(words: list[str], font: str) -> bool:
    if _score(words, font) <= _score(words, None) or not _is_vietnamese(words, font):
        return False
    won = {word for word in words if len(word) > 1 and _reading(word, font)[1] and not _reading(word, None)[1]}
    pairs = (pair for pair in pairwise(words) if not won.isdisjoint(pair))
    compounds = {" ".join(_spelling(_reading(word, font)[0]) for word in pair) for pair in pairs} & _dictionary()[1]
    return len(set(_MARKED.findall("".join(won)))) + 2 * len(compounds) >= PROOF


def _is_vietnamese(words: list[str], font: str) -> bool:
    readings = (_reading(word, font) for word in words)
    return sum(is_syllable or text.isupper() for text, is_syllable in readings) >= VIETNAMESE_SHARE * len(words)


def _convert(text: str, fonts: list[str]) -> str:
    parts = _STRETCH_END.split(text)
    for index, font in _choose_fonts(parts, fonts):
        parts[index] = _convert_stretch(parts[index], font)
    return "".join(parts)


def _choose_fonts(parts: list[str], fonts: list[str]) -> Iterator[tuple[int, str]]:
    """The font of each stretch that needs one. `parts` holds stretches and their ends by turns."""
    current = None if _UNICODE_LETTER.search("".join(parts[1::2])) else fonts[0]
    for index in range(0, len(parts), 2):
        ends = parts[max(index - 1, 0) : index] + parts[index + 1 : index + 2]
        touches_unicode = not all(map(str.isspace, ends))
        if touches_unicode:
            current = None
        if not _MARKED.search(parts[index]) and not _STAND_IN.search(parts[index]):
            continue
        words = _words(_with_stand_ins_undone(parts[index]))
        # A stretch that reads equally well either way, such as "Sè" for "Số", goes with the one before it.
        font = max([current, None, *fonts], key=lambda font: _score(words, font))
        if font is None:
            current = None
        elif _is_vietnamese(words, font) or _score(words, font) > sum(not w.isascii() for w in words) / 2:
            if not touches_unicode or _proves(words, font) or not _score(words, None):
                current = font
                yield index, font


def _with_stand_ins_undone(stretch: str) -> str:
    return _STAND_IN.sub(lambda found: _STAND_INS[found[0]], stretch)


def _convert_stretch(stretch: str, font: str) -> str:
    if font != "tcvn3":
        return _WORD.sub(lambda word: _reading(word[0], font)[0], stretch)
    converted = _WORD.sub(lambda word: _reading(word[0], font)[0], _with_stand_ins_undone(stretch))
    is_in_capitals = not re.search("[a-z]", stretch) and re.search(
        "[A-Z][\xa8-\xff]+[A-Z]|[A-Z]{2}[\xa8-\xff]", stretch
    )
    return converted.upper() if is_in_capitals else converted


@lru_cache(maxsize=1 << 17)
def _reading(word: str, font: str | None) -> tuple[str, bool]:
    """A word read in a font, or as it stands, and whether that is a Vietnamese syllable."""
    text = FONTS[font](word) if font else word.replace("Ð", "Đ")
    # TCVN3 has no capitals with tones: a capitals font draws the small letters large.
    if font == "tcvn3" and re.search(".[A-Z]", word) and not re.search("[a-z]", word):
        text = text.upper()
    return text, _is_syllable(text if font else text.strip("«»").replace("\xad", "")) and not (
        font is None and "\xad" in (word[0], word[-1])
    )


def _is_syllable(word: str) -> bool:
    return (word.isupper() or word[1:] == word[1:].lower()) and _spelling(word) in _dictionary()[0]


def _spelling(word: str) -> str:
    return move_tones(unicodedata.normalize("NFC", word.lower()))


@cache
def _dictionary() -> tuple[frozenset[str], frozenset[str]]:
    """The syllables of pyvi's word list, and its words of two syllables."""
    from docmining.language.pyvi_model import word_list

    words = move_tones("\n".join(word_list()).lower()).split("\n")
    syllables = frozenset(" ".join(words).split())
    return frozenset(filter(str.isalpha, syllables)), frozenset(word for word in words if word.count(" ") == 1)
