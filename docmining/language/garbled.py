"""Tell text that no repair could save: an unknown font, a PDF without a character map, accents lost on saving."""

import re

from docmining.language.legacy_fonts import repair
from docmining.language.orthography import POSSIBLE, rank

SAMPLE_CHARACTERS = 6000  # from the middle of a text, clear of its letterhead
GLANCE_CHARACTERS = 400  # a text that has ten Vietnamese letters within these is sound
BROKEN_SHARE, FEWEST_BROKEN = 0.15, 5  # of its words; formulas and addresses give a sound text a few

_VIETNAMESE = re.compile("(?:[^Ạ-ỹ]*+[Ạ-ỹ]){10}")
_BROKEN_WORD = re.compile(
    r"""
    [a-zA-Zà-ÿ][¡-©«-³µ¶¸-¿×÷?]+[a-zà-ÿ]            # a sign inside a word
    | [a-zA-Z][¡-©¬¯±µ¶¸¼-¾×÷]$ | ^[¢-©¬®¯¶¸][a-z]  # or at its edge
    | [a-zà-ÿ][À-Þ]                                 # an accented capital after a small letter
    | [À-ÿ]{4}                                      # another alphabet in the wrong code page
    | [a-zA-Z][ѐ-ԯ] | [ѐ-ԯ][A-Z]                    # a font's glyph numbers in place of its letters
    | [a-zA-Z][†‡ˆ‰\u3040-\ud7ff][a-z]               # or signs and ideographs
    | \ufffd
    """,
    re.VERBOSE,
)
_WORD = re.compile(r"[^\W\d_]{2,}")
_VIETNAMESE_LETTER = re.compile("[Ạ-ỹ]")  # not ă, ơ or ư, which the minority languages have too
_STUMP = re.compile(r"(?<!\S)(?:ng|nh|ch|th|tr|ph|kh)(?!\S)")  # what is left of a syllable that lost its vowel

# For the pages of a PDF.
PAGE_GLANCE, PAGE_SAMPLE = 800, 2000  # characters: for a quick look, and for a close one
FEWEST_FAULTS = 3
FAULT_SHARE = 0.08  # of the words; formulas and addresses stay well under it
EDGE_SHARE = 0.08  # of the words; _VIETNAMESE_EDGE matches a third of them in Vietnamese
SOUND_SHARE = 0.03  # of the words; in most Vietnamese prose, _COMMONEST matches twice that

# Common words with a letter beyond Latin-1, which seldom survives a wrong character map.
_COMMONEST = re.compile(r" (?:của|được|những|một|với|để|định|về|người|điều|việc|số|từ|tại|hiện|thể|hoặc)(?= )")
# The consonants that start or end Vietnamese syllables and few English words. Any misreading of the vowels spares them.
_VIETNAMESE_EDGE = re.compile(r"(?i)\b(?:ng|nh|kh)|(?:[^i]ng|nh)\b")
# A letter of a far alphabet, or a sign of the Macintosh character set, between Latin letters.
_FOREIGN_SIGN = re.compile("[a-zA-Z][\u0530-\u1cff\u3400-\ud7ff‡†‰„‚ˆ˜‹›·][a-z]")
_UNMAPPED = re.compile("[\x01\x03-\x08\x0e-\x1f\ue000-\uefff\ufffd]\\S{2,}")


def is_garbled(text: str) -> bool:
    if _VIETNAMESE.match(text, 0, GLANCE_CHARACTERS):
        return False
    sample = _middle(text)
    if sample.isascii() and "?" not in sample:
        return False
    words = [word for word in sample.split() if len(word) > 1 and not word[0].isdigit() and "/" not in word]
    broken = sum(1 for word in words if _BROKEN_WORD.search(word))
    return broken >= FEWEST_BROKEN and broken > BROKEN_SHARE * len(words)


def is_in_unknown_font(original: str, repaired: str) -> bool:
    """True of text in a font that we cannot convert, such as VISCII, which `repair` took for one that it knows."""
    return not _VIETNAMESE_LETTER.search(original) and repaired != original and is_misspelt_throughout(repaired)


def is_misspelt_throughout(text: str) -> bool:
    """True of Vietnamese whose accented letters were swapped for others, or left out. PDF fonts do both."""
    sample = _middle(text)
    words = [word for word in _WORD.findall(sample) if not word.isupper()]
    marked = [word for word in words if _VIETNAMESE_LETTER.search(word)]
    wrong = sum(rank(word) < POSSIBLE for word in marked)
    if wrong >= 4 * FEWEST_BROKEN and wrong > 0.3 * len(marked):
        return True
    stumps = _STUMP.findall(sample)
    return len(set(stumps)) >= 4 and len(stumps) > BROKEN_SHARE * len(words)


def _middle(text: str) -> str:
    start = max(0, len(text) - SAMPLE_CHARACTERS) // 2
    return text[start : start + SAMPLE_CHARACTERS]


def garbled_pages(pages: list[str]) -> set[int]:
    """The places of the pages in a font with no character map or a wrong one."""
    doubtful = [index for index, page in enumerate(pages) if not _is_plainly_sound(page[:PAGE_GLANCE])]
    garbled = {index for index in doubtful if _is_garbled_page(pages[index][:PAGE_SAMPLE])}
    if 2 * len(garbled) > len(doubtful) > 1:  # the rest have the same font, and too few words to show it
        return {index for index in doubtful if pages[index].strip()}
    return garbled


def _is_garbled_page(page: str) -> bool:
    text = repair(page)  # which also blanks control and private characters
    return (
        _is_many(_UNMAPPED, page) or _is_many(_FOREIGN_SIGN, text) or is_garbled(text) or is_misspelt_throughout(text)
    )


def has_lost_accents(page: str) -> bool:
    """True of Vietnamese without its letters, as a scanner that knows only English gives it: Kinh gfri, ph6ng ch6ng."""
    if _is_plainly_sound(page[:PAGE_GLANCE]):
        return False
    sample = page[:PAGE_SAMPLE]
    signs = len(_VIETNAMESE_EDGE.findall(sample))
    return signs > EDGE_SHARE * sample.count(" ") + 1 and signs > 3 * len(_VIETNAMESE_LETTER.findall(repair(sample)))


def _is_plainly_sound(text: str) -> bool:
    return len(_COMMONEST.findall(text)) > SOUND_SHARE * text.count(" ") and not _is_many(_FOREIGN_SIGN, text)


def _is_many(fault: re.Pattern[str], text: str) -> bool:
    count = len(fault.findall(text))
    return count >= FEWEST_FAULTS and count > FAULT_SHARE * len(text.split())
