"""One spelling for text that looks the same.

`clean` gives text as it is shown. `normalise` gives text as it is segmented and compared.
"""

import re
import unicodedata
from functools import cache

import numpy as np

from docmining import limits
from docmining.errors import UsageError

_INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\ufeff"
_LOOK_ALIKES = {"Ð": "Đ", "Ɖ": "Đ", "ƣ": "ư", "Ƣ": "Ư", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
_HYPHENS = "\u2010\u2011"  # Word's non-breaking one keeps a number such as 12/QĐ-UBND on one line
_REPLACEMENTS = dict.fromkeys(_INVISIBLE, "") | dict.fromkeys(_HYPHENS, "-") | _LOOK_ALIKES
# Beside those: control characters, lone surrogates and Word's private-use bullets, which all become spaces.
_UNWANTED = re.compile(f"[{''.join(_REPLACEMENTS)}\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\uf8ff\ufffe\uffff]")
_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")  # the colours in a saved log
_LONG_RUN = re.compile(rf"(?<!\S)\S{{{limits.UNBROKEN_CHARACTERS + 1},}}")

TONES = "\u0300\u0301\u0303\u0309\u0323"
_TONE_ON_SECOND = {
    unicodedata.normalize("NFC", first + tone + second): unicodedata.normalize("NFC", first + second + tone)
    for firsts, seconds in (("oO", "aAeE"), ("uU", "yY"))
    for first in firsts
    for second in seconds
    for tone in TONES
}
# A pattern that starts with one set of letters is searched for three times as fast as one with alternatives.
_TONE_ON_FIRST = re.compile("[òóõỏọÒÓÕỎỌùúũủụÙÚŨỦỤ][aAeEyY]")
_LONG_TEXT = 150  # characters, past which numpy folds a text sooner than `translate`


def clean(text: str) -> str:
    """Compose accents, mend look-alike letters and drop invisible characters."""
    if "\x1b" in text:
        text = _TERMINAL_CODE.sub("", text)
    text = _UNWANTED.sub(lambda found: _REPLACEMENTS.get(found[0], " "), text.replace("\r\n", "\n"))
    # Line by line, since one loose accent would send the whole text down the slow path.
    return "\n".join([unicodedata.normalize("NFC", line) for line in text.split("\n")])


def tidy_title(text: str) -> str:
    """Return a name that someone typed as one clean line."""
    title = " ".join(clean(text).split())
    if len(title) > limits.TITLE_CHARACTERS:
        raise UsageError("title_too_long", most=limits.TITLE_CHARACTERS)
    return title


def cut_long_runs(text: str) -> str:
    size = limits.UNBROKEN_CHARACTERS
    # A long run covers a whole stretch of half its size. Few of those lack a space, and looking is quicker than `sub`.
    if all(" " in text[at : at + size // 2] for at in range(0, len(text) - size // 2, size // 2)):
        return text
    return _LONG_RUN.sub(lambda run: " ".join(run[0][at : at + size] for at in range(0, len(run[0]), size)), text)


def move_tones(text: str) -> str:
    """Spell hóa as hoá and thủy as thuỷ, as pyvi's word list does. The length does not change."""
    return _TONE_ON_FIRST.sub(lambda pair: _TONE_ON_SECOND.get(pair[0], pair[0]), text)


def normalise(text: str) -> str:
    return move_tones(cut_long_runs(clean(text)))


def fold(text: str) -> str:
    """Lower-case and strip accents, so that Đại học equals dai hoc. Each composed letter stays one letter."""
    if len(text) < _LONG_TEXT:
        return text.translate(_folding())
    points, table = as_points(text), _folded_points()
    folded = np.where(points < len(table), table.take(points, mode="clip"), points)
    return folded.tobytes().decode("utf-32-le", "surrogatepass")


def as_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


@cache
def _folding() -> list[str]:
    """A list by code point, which `translate` reads twice as fast as a dict that lacks most characters."""
    table = list(map(chr, range(0x1F00)))
    for point in (*range(0x41, 0x5B), *range(0xC0, 0x250), *range(0x1E00, 0x1F00)):
        table[point] = unicodedata.normalize("NFD", table[point].lower())[0].replace("đ", "d")
    return table


@cache
def _folded_points() -> np.ndarray:
    return as_points("".join(_folding()))
