"""Find and mend what typing and copying do to syllables: a tone on the wrong vowel, a loose accent, a tear.

Nearly all text is sound, so one pass of array arithmetic first looks for runs of three characters that hint at a slip.
"""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np

from docmining.language.legacy_syllables import POSSIBLE, rank
from docmining.language.normalise import TONES, as_points
from docmining.language.torn import join_torn

# Sound text has a hint of a tear now and then. A closer look is taken at so many, or at two within so many characters.
MANY_TEARS, CLOSE_TEARS = 8, 60

_LOOSE = {"´": "\u0301", "ˊ": "\u0301", "`": "\u0300", "ˋ": "\u0300", "˜": "\u0303"} | {tone: tone for tone in TONES}
_VOWELS = "aăâeêioôơuưy"
_CONSONANTS = "bcdđghklmnpqrstvx"
_LETTER = "A-Za-zÀ-ÖØ-öø-ưẠ-ỹ"
_SYLLABLE = re.compile(f"(qu|gi(?=[{_VOWELS}])|[{_CONSONANTS}]*)([{_VOWELS}]+)([{_CONSONANTS}]*)")
_WORD = re.compile(f"[{_LETTER}]+(?:(?:[´ˊ`ˋ˜]| [{TONES}])[{_LETTER}]*)?")
_VIETNAMESE_LETTER = re.compile("[ĂăĐđƠơƯưẠ-ỹ]")
_OPENING_QUOTE = re.compile(r"(?<!\w)[`´]")
_EXCEPTIONS = ("gịa", "i`m", "i´m")  # as in "giặt gịa"; and an accent for an apostrophe
_LONGEST_SYLLABLE = 8  # "nghiêng" with a loose accent


def _toned(vowels: str) -> str:
    return unicodedata.normalize("NFC", "".join(vowel + tone for vowel in vowels for tone in TONES))


_ANY = ""
_LETTERS = _VOWELS + _toned(_VOWELS) + _CONSONANTS
_TONE_HINTS = (
    (_toned(_VOWELS), "ăâêôơ", _ANY),  # lựơng
    ("aâeêoôơư", _toned("iuy"), _ANY),  # taì
    ("aeư", _toned("ao"), _ANY),  # naò
    ("bcdđhklmnrstvx", "iu", _toned("aiu")),  # cuả
    ("qg", _toned("iu"), _VOWELS),  # qúa
    (_toned("ou"), "aey", _LETTERS),  # hòan
    (_LETTERS + " ", "".join(_LOOSE), _ANY),  # tê´
)
_TEAR_HINTS = (
    (" ", "ạặằẳẵậẫệềếểễịỉĩọỏộỗợờớỡụũựữửẹẻẽ", _ANY),  # hardly a word starts with these: ho ạch
    ("bdđklrsvx", " ", _toned(_VOWELS)),  # no word ends with these: b ảo
    (" ", "cnpt", " "),  # việ c
)
_HINTS = _TONE_HINTS + _TEAR_HINTS
_FIRST_TEAR_BIT = 1 << len(_TONE_HINTS)


def mend_slips(text: str) -> str:
    """The text must have its accents composed."""
    points = as_points(f"{text} ")
    roles = _roles().take(points, mode="clip")
    hints = roles[:-2] & (roles[1:-1] >> len(_HINTS)) & (roles[2:] >> 2 * len(_HINTS))
    if not np.count_nonzero(hints):
        return text
    places = hints.nonzero()[0]
    found = list(zip(places.tolist(), hints[places].tolist(), strict=True))
    if tones := [place for place, bits in found if bits % _FIRST_TEAR_BIT]:
        text = _with_tones_placed(text, tones)
    tears = [place for place, bits in found if bits >= _FIRST_TEAR_BIT]
    is_frequent = len(tears) >= MANY_TEARS or any(second - first < CLOSE_TEARS for first, second in pairwise(tears))
    return join_torn(text, tears) if is_frequent else text


@cache
def _roles() -> np.ndarray:
    """For each code point, one bit for each place in each hint that it may take."""
    roles = np.zeros(0x2000, np.uint32)  # the last stands for all that follow
    for number, hint in enumerate(_HINTS):
        for place, letters in enumerate(hint):
            points = list(map(ord, letters + letters.upper())) or slice(None)
            roles[points] |= 1 << place * len(_HINTS) + number
    roles[ord("\xa0")] = roles[ord(" ")]
    return roles


def _with_tones_placed(text: str, places: list[int]) -> str:
    is_vietnamese = _VIETNAMESE_LETTER.search(text) is not None
    has_quotes = _OPENING_QUOTE.search(text) is not None if "`" in text or "´" in text else False  # as in `code`
    parts: list[str] = []
    done = 0
    for place in places:
        words = _WORD.finditer(text, max(done, place - _LONGEST_SYLLABLE), place + _LONGEST_SYLLABLE + 2)
        word = next((word for word in words if word.start() <= place < word.end()), None)
        if word is None or len(word[0]) > _LONGEST_SYLLABLE or (has_quotes and re.search("[`´]", word[0])):
            continue
        # Portuguese has "baú", but no other language has two such marks in a syllable.
        if is_vietnamese or sum(not letter.isascii() for letter in word[0]) > 1:
            parts += text[done : word.start()], _placed(word[0])
            done = word.end()
    return "".join([*parts, text[done:]])


@lru_cache(maxsize=1 << 12)
def _placed(word: str) -> str:
    """The word with its one tone where it belongs, if that makes a syllable."""
    marks = [_LOOSE.get(mark, mark) for mark in unicodedata.normalize("NFD", word) if mark != " "]
    tones = [mark for mark in marks if mark in TONES]
    bare = unicodedata.normalize("NFC", "".join(mark for mark in marks if mark not in TONES))
    syllable = _SYLLABLE.fullmatch(bare.lower())
    if len(tones) != 1 or not syllable or word.lower() in _EXCEPTIONS:
        return word
    onset, vowels, ending = syllable.groups()
    if marked := [at for at, vowel in enumerate(vowels) if not vowel.isascii()]:
        places = marked[-1:]
    elif ending or len(vowels) != 2:
        places = [len(vowels) - 1 if ending else len(vowels) // 2]
    else:
        places = [0, 1] if vowels in ("oa", "oe", "uy") else [0]  # both hòa and hoà are right
    cuts = (len(onset) + at + 1 for at in places)
    spellings = [unicodedata.normalize("NFC", bare[:cut] + tones[0] + bare[cut:]) for cut in cuts]
    return word if word in spellings or rank(spellings[0]) < POSSIBLE else spellings[0]
