"""The encodings of Vietnamese from before Unicode. Text in them reaches us as Western letters and signs."""

import html
import re
import unicodedata
from collections.abc import Callable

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
