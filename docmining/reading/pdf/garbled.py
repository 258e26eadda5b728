"""Whether a page's text layer says what the page shows."""

import re

from docmining.language.legacy import repair
from docmining.language.legacy_garbled import is_garbled, is_misspelt_throughout, is_recognised_as_english

GLANCE_CHARACTERS = 800
SAMPLE_CHARACTERS = 2000
FEWEST_BROKEN = 3
BROKEN_SHARE = 0.08  # of the words; formulas and addresses stay well under it
SOUND_SHARE = 0.03  # of the words; the commonest make twice that of most Vietnamese prose

# Only words with a letter beyond Latin-1, which a wrong map seldom keeps.
_COMMONEST = re.compile(r" (?:của|được|những|một|với|để|định|về|người|điều|việc|số|từ|tại|hiện|thể|hoặc)(?= )")
_UNACCENTED = re.compile(r"(?i)\b(?:cua|cac|nhung|mot|voi|dinh|nguoi|khong|dieu|viec|duoc|ngay|thanh|nhan|cong|hanh)\b")
_ACCENTED = re.compile("[Ạ-ỹ]")
# A letter of a far alphabet, or a sign of the Macintosh character set, between Latin letters.
_BROKEN_WORD = re.compile("[a-zA-Z][\u0530-\u1cff\u3400-\ud7ff‡†‰„‚ˆ˜‹›·][a-z]")
_UNMAPPED = re.compile("[\x01\x03-\x08\x0e-\x1f\ue000-\uefff\ufffd]\\S{2,}")


def false_pages(pages: list[str]) -> set[int]:
    """The places of the pages in a font with no character map or a wrong one, or recognised as English."""
    doubtful = [index for index, page in enumerate(pages) if not _is_plainly_sound(page[:GLANCE_CHARACTERS])]
    false = {index for index in doubtful if _is_false(pages[index][:SAMPLE_CHARACTERS])}
    if 2 * len(false) > len(doubtful) > 1:  # the rest have the same font, and too few words to show it
        return {index for index in doubtful if pages[index].strip()}
    return false


def _is_false(page: str) -> bool:
    text = repair(page)  # which also blanks control and private characters
    return (
        _is_many(_UNMAPPED, page)
        or _is_many(_BROKEN_WORD, text)
        or is_garbled(text)
        or is_misspelt_throughout(text)
        or is_recognised_as_english(text)
    )


def has_lost_accents(page: str) -> bool:
    if _is_plainly_sound(page[:GLANCE_CHARACTERS]):
        return False
    bare = len(_UNACCENTED.findall(page))
    return bare > SOUND_SHARE * page.count(" ") + 1 and bare > len(_ACCENTED.findall(page))


def _is_plainly_sound(text: str) -> bool:
    return len(_COMMONEST.findall(text)) > SOUND_SHARE * text.count(" ") and not _is_many(_BROKEN_WORD, text)


def _is_many(fault: re.Pattern[str], text: str) -> bool:
    count = len(fault.findall(text))
    return count >= FEWEST_BROKEN and count > BROKEN_SHARE * len(text.split())
