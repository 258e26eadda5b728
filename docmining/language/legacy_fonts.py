"""Turn text typed in the old Vietnamese fonts (TCVN3, VNI, Windows-1258) into Unicode, and leave other text alone.

Such text reaches us as Western letters and signs, and nothing in it names its font. So each stretch of it is decoded
in every font, and the one that gives the best Vietnamese wins. A font is considered only once some stretch of the
text has scored enough points in it, which is called proving the font.
"""

import html
import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from io import IncrementalNewlineDecoder
from itertools import islice, pairwise

from docmining.language.normalise import clean
from docmining.language.orthography import LISTED, MALFORMED, POSSIBLE, is_compound, mend_slips, rank

# TCVN3, the .VnTime fonts: one character a letter.
TCVN3 = dict(
    zip(
        "¡¢£¤¥¦§¨©ª«¬\xad®µ¸¶·¹»¾¼½ÆÇÊÈÉËÌÐÎÏÑÒÕÓÔÖ×ÝØÜÞßãáâäåèæçéêíëìîïóñòôõøö÷ùúýûüþ",
        "ĂÂÊÔƠƯĐăâêôơưđàáảãạằắẳẵặầấẩẫậèéẻẽẹềếểễệìíỉĩịòóỏõọồốổỗộờớởỡợùúủũụừứửữựỳýỷỹỵ",
        strict=True,
    )
)
_TCVN3_TABLE = str.maketrans(TCVN3)

# VNI, the VNI-Times fonts: a vowel is followed by one character for all its marks.
_TONES = ("", "\u0301", "\u0300", "\u0309", "\u0303", "\u0323")
_VNI_MARKS = {
    **dict(zip("ùøûõï", _TONES[1:], strict=True)),
    **{mark: "\u0302" + tone for mark, tone in zip("âáàåãä", _TONES, strict=True)},
    **{mark: "\u0306" + tone for mark, tone in zip("êéèúüë", _TONES, strict=True)},
}
_VNI_LETTERS = str.maketrans("ñôöæóòîÑÔÖÆÓÒÎ", "đơưỉĩịỵĐƠƯỈĨỊỴ")
_VNI_MARK = re.compile("(?<=[aeiouyôö])[ùøûõï]|(?<=[aeo])[âáàåãä]|(?<=a)[êéèúüë]", re.IGNORECASE)

_CP1258_TABLE = {code: bytes([code]).decode("cp1258") for code in range(0xA0, 0x100)}

_BYTE_OF = {bytes([code]).decode("cp1252", "ignore") or chr(code): code for code in range(0x80, 0xC0)}
_FOLLOWER = f"[{''.join(_BYTE_OF)}\x80-\x9f]"
_MISREAD = re.compile(f"[Â-ÆÌ]{_FOLLOWER}|[áâ]{_FOLLOWER}{{2}}")
_MISREAD_VIETNAMESE = re.compile(f"á[º»]{_FOLLOWER}|Ä[‘\x91]|Æ°")

_VIETNAMESE_REFERENCE = re.compile("&#(?:78[4-9][0-9]|79[0-2][0-9]|27[23]|43[12]|[xX]1[eE][a-fA-F][0-9a-fA-F]);")
_REFERENCE = re.compile(r"&#?\w{2,8};")
_SYMBOL_WORD = re.compile("[\uf020-\uf0ff]+")
_SYMBOL_TABLE = {0xF000 + code: code for code in range(0x20, 0x100)}

PROOF = 3  # points that prove a font; "ThÓ thao", which is "Thể thao" in TCVN3, has just enough
VIETNAMESE_SHARE = 0.6  # of a stretch's words must be syllables once decoded
SAMPLE_WORDS = 200
PIECE_CHARACTERS = 100_000

_SHARED = "ÀÁÂÃÈÉÊÌÍÒÓÔÕÙÚÝàáâãèéêìíòóôõùúý"  # Vietnamese letters that the old fonts use for something else
_UNICODE_ONLY = "ĂăĐđĨĩŨũƠơƯưẠ-ỹ"
_ORDINARY = re.compile(f"[\t\n -~{_SHARED}{_UNICODE_ONLY}\xa0°²³–—‘’“”•…₫€]*")
_UNICODE_LETTER = re.compile(f"[{_UNICODE_ONLY}\u0300-\u0323]")
_MARKED = re.compile("[\xa1-\xff]")
_FOREIGN = re.compile(f"[\xa1-\xff](?<![{_SHARED}Ð°²³])")

_OLD = "A-Za-z\xa1-\xff"
_ANY = f"{_OLD}{_UNICODE_ONLY}\u0300-\u0323"
_WORD = re.compile(f"[{_OLD}]+")
# A stretch ends with its paragraph or table cell, or at a word that can only be Unicode.
_STRETCH_END = re.compile(f"([\n\t]|(?<![{_ANY}])[{_OLD}]*+{_UNICODE_LETTER.pattern}[{_ANY}]*)")
# What PDFs and web pages make of the TCVN3 characters for ư, ã and à.
_STAND_INS = str.maketrans("-\u2212\u2219\u03bc", "\xad\xad·µ")
_WORD_WITH_STAND_IN = re.compile(f"(?<![{_OLD}])[{_OLD}]*+[-\u2212\u2219\u03bc][{_OLD}]*+")
# Text converted from TCVN3 in Word often keeps the soft hyphen beside its ư, and pasting makes that visible.
_STRAY_HYPHEN = re.compile("(?<=ư)¬+|(?<=[a-zđA-ZĐ])¬+(?=ư)")
_DONG_AS_LETTER = re.compile(r"(?<!\w)₫(?=[aeiouyà-ỹ])")  # some fonts have the currency sign in place of đ
_CAPITALS = re.compile("[A-Z][\xa8-\xff]+[A-Z]|[A-Z]{2}[\xa8-\xff]")

Fonts = tuple[str | None, ...]  # None stands for Unicode


def undo_references(text: str) -> str:
    """Mend "Vi&#7879;t", which is how web sites' databases kept the letters that they had no room for."""
    if not _VIETNAMESE_REFERENCE.search(text):
        return text
    return _REFERENCE.sub(lambda found: html.unescape(found[0]), text)


def undo_symbol_font(text: str) -> str:
    """Some old fonts call themselves symbol fonts, whose characters Word and PDFs move to a private range.

    A true symbol is a bullet or a Greek letter here and there, never a large part of the text.
    """
    symbols = "".join(_SYMBOL_WORD.findall(text))
    is_prose = 3 * len(symbols) > len(text) and len(set(symbols)) > 15
    return text.translate(_SYMBOL_TABLE) if is_prose else text


def undo_misread_utf8(text: str) -> str:
    """Mend UTF-8 that some program took for Windows-1252 and saved again, as in "Viá»‡t"."""
    if not _MISREAD_VIETNAMESE.search(text):
        return text
    return _MISREAD.sub(lambda found: bytes(_BYTE_OF.get(c, ord(c)) for c in found[0]).decode(errors="replace"), text)


def _from_tcvn3(word: str) -> str:
    return word.translate(_TCVN3_TABLE)


def _from_vni(word: str) -> str:
    marked = _VNI_MARK.sub(lambda mark: _VNI_MARKS[mark[0].lower()], word)
    return unicodedata.normalize("NFC", marked.translate(_VNI_LETTERS))


def _from_cp1258(word: str) -> str:
    return unicodedata.normalize("NFC", word.translate(_CP1258_TABLE))


FONTS: dict[str, Callable[[str], str]] = {"tcvn3": _from_tcvn3, "vni": _from_vni, "cp1258": _from_cp1258}


def repair(text: str, fonts: Fonts = ()) -> str:
    """Give text as it is shown: Unicode throughout, and mended. `fonts` are known to be in use around it."""
    if len(text) <= 2 * PIECE_CHARACTERS:
        return _repair_piece(text, fonts)
    # In pieces, so that one odd character does not send a huge text down the slow path, nor its copies fill memory.
    marks = range(PIECE_CHARACTERS, len(text) - PIECE_CHARACTERS, PIECE_CHARACTERS)
    starts = {text.find("\n", at, at + PIECE_CHARACTERS) + 1 for at in marks}
    edges = sorted(starts | {0, len(text)})
    return "".join(_repair_piece(text[start:end], fonts) for start, end in pairwise(edges))


def _repair_piece(text: str, fonts: Fonts) -> str:
    text = _as_unicode(text, fonts)
    return text if text.isascii() else mend_slips(text)


def _as_unicode(text: str, fonts: Fonts) -> str:
    if "\r" in text:
        text = IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)  # twice as fast as replace
    if "&" in text:
        text = undo_references(text)
    if "₫" in text:
        text = _DONG_AS_LETTER.sub("đ", text)
    ordinary = _ORDINARY.match(text)
    if ordinary and ordinary.end() == len(text) and (_UNICODE_LETTER.search(text) or text.isascii()):
        return text
    if "¬" in text:
        text = _STRAY_HYPHEN.sub("", text)
    if fonts or _may_be_old(text):
        text = undo_misread_utf8(undo_symbol_font(text))
        proven = fonts_in(text)
        if proven or fonts:
            is_all_old = (bool(proven) or None not in fonts) and not _UNICODE_LETTER.search(text)
            text = _convert(text, [font for font in dict.fromkeys([*proven, *fonts]) if font], is_all_old)
    return clean(text.replace("\v", "\n").replace("\f", "\n"))


def fonts_in(text: str) -> tuple[str, ...]:
    """The old fonts that the text proves to be typed in."""
    lines = filter(_may_be_old, text.split("\n"))
    stretches = [part for line in lines for part in _STRETCH_END.split(line)[::2] if _MARKED.search(part)]
    found: set[str] = set()
    for stretch in (*stretches, " ".join(stretches[:SAMPLE_WORDS])):  # a form's cells may prove it only together
        words = _words(stretch)
        best = max(FONTS, key=lambda font: _score(words, font))
        if best not in found and _is_vietnamese(words, best) and _points(words, best) >= PROOF:
            found.add(best)
    return tuple(font for font in FONTS if font in found)


def fonts_around(text: str) -> Fonts:
    """What `repair` should know of a text in order to mend a piece of it that is too short to tell."""
    fonts = fonts_in(text)
    return (None, *fonts) if fonts and _UNICODE_LETTER.search(text) else fonts


def _may_be_old(text: str) -> bool:
    return not _UNICODE_LETTER.search(text) or _FOREIGN.search(text) is not None


def _words(stretch: str) -> list[str]:
    return [word[0] for word in islice(_WORD.finditer(stretch), SAMPLE_WORDS)]


def _telling(words: list[str]) -> list[str]:
    """The words that can show a font: ASCII ones are the same in all, and a lone © or × may be a real sign."""
    return [word for word in words if len(word) > 1 and not word.isascii()]


def _score(words: list[str], font: str | None) -> int:
    return sum(_reading(word, font)[1] for word in _telling(words))


def _points(words: list[str], font: str) -> int:
    """One for each different old character in the syllables that the font reveals, and two for each compound."""
    if _score(words, font) <= _score(words, None):
        return 0
    won = {word for word in _telling(words) if _reading(word, font)[1] == LISTED > _reading(word, None)[1]}
    pairs = {pair for pair in pairwise(words) if not won.isdisjoint(pair)}
    compounds = sum(is_compound(*(_reading(word, font)[0] for word in pair)) for pair in pairs)
    return len(set(_MARKED.findall("".join(won)))) + 2 * compounds


def _is_vietnamese(words: list[str], font: str) -> bool:
    readings = (_reading(word, font) for word in words)
    return sum(found >= POSSIBLE or text.isupper() for text, found in readings) >= VIETNAMESE_SHARE * len(words)


def _convert(text: str, fonts: list[str], is_all_old: bool) -> str:
    # Some stretches read equally well either way: "Sè" may be "Số", and "Toán" may be "Tốn". The first reading wins.
    readings: list[str | None] = [*fonts, None] if is_all_old else [None, *fonts]
    parts = _STRETCH_END.split(text)  # stretches and their ends, by turns
    for index in range(0, len(parts), 2):
        if parts[index].isascii():
            continue
        words = _words(parts[index])
        font = max(readings, key=lambda font: _score(words, font))
        if font is None:
            continue
        ends = parts[max(index - 1, 0) : index] + parts[index + 1 : index + 2]
        if all(map(str.isspace, ends)):
            if not _is_foreign(words, font):
                parts[index] = _convert_stretch(parts[index], font)
        elif _points(words, font):
            parts[index] = _convert_broken_words(parts[index], font)
    return "".join(parts)


def _is_foreign(words: list[str], font: str) -> bool:
    """True of a French name or sentence within an old document."""
    telling = _telling(words)
    is_well_formed = all(_reading(word, None)[1] != MALFORMED for word in telling)
    return is_well_formed and not _is_vietnamese(words, font) and _score(words, font) <= len(telling)


def _convert_stretch(stretch: str, font: str) -> str:
    if font == "tcvn3":
        stretch = _WORD_WITH_STAND_IN.sub(_without_stand_in, stretch)
    converted = _WORD.sub(lambda word: _reading(word[0], font)[0], stretch)
    is_in_capitals = font == "tcvn3" and not re.search("[a-z]", stretch) and _CAPITALS.search(stretch)
    return converted.upper() if is_in_capitals else converted


def _convert_broken_words(stretch: str, font: str) -> str:
    """Beside Unicode words, the font may change at any word. So one that makes sense as it stands is kept."""

    def better(word: re.Match[str]) -> str:
        text, found = _reading(word[0], font)
        return text if len(word[0]) > 1 and found > _reading(word[0], None)[1] else word[0]

    return _WORD.sub(better, stretch)


def _without_stand_in(found: re.Match[str]) -> str:
    word = found[0].translate(_STAND_INS)
    is_list_mark = len(word) == 2 and word[0].isupper()  # as in "T- " or "-U"
    return word if len(word) > 1 and not is_list_mark and _reading(word, "tcvn3")[1] == LISTED else found[0]


@lru_cache(maxsize=1 << 17)
def _reading(word: str, font: str | None) -> tuple[str, int]:
    """A word read in a font, or as it stands, and its rank as a Vietnamese syllable."""
    if font is None:
        return word, rank(word.replace("Ð", "Đ").removeprefix("«").removesuffix("»"))
    text = FONTS[font](word)
    if font == "tcvn3":
        # TCVN3 has no codes for capitals with tones: they are small letters, shown in an all-capitals font.
        if re.search(".[A-Z]", word) and not re.search("[a-z]", word):
            text = text.upper()
        # Its ư is the soft hyphen, which many programs drop. Put it back only where the word is no syllable without it.
        mended = re.sub("(?<![ưu])(?=[ơờớởỡợ])", "ư", text, count=1)
        if rank(text) < LISTED == rank(mended):
            text = mended
    return text, rank(text)
