"""Tell text that no repair could save: an unknown font, a PDF without a character map, accents lost on saving."""

import re

SAMPLE_CHARACTERS = 6000
GLANCE_CHARACTERS = 400
BROKEN_SHARE = 0.15
FEWEST_BROKEN = 5

_VIETNAMESE = re.compile("(?:[^Ạ-ỹ]*+[Ạ-ỹ]){10}")
_BROKEN_WORD = re.compile(
    r"""
    [a-zA-Zà-ÿ][¡-©«-³µ¶¸-¿×÷?]+[a-zà-ÿ]            # a sign inside a word
    | [a-zA-Z][¡-©¬¯±µ¶¸¼-¾×÷]$ | ^[¢-©¬®¯¶¸][a-z]  # or at its edge
    | [a-zà-ÿ][À-Þ]                                 # an accented capital after a small letter
    | [À-ÿ]{4}                                      # another alphabet in the wrong code page
    | \ufffd
    """,
    re.VERBOSE,
)


def is_garbled(text: str) -> bool:
    if _VIETNAMESE.match(text, 0, GLANCE_CHARACTERS):
        return False
    start = max(0, len(text) - SAMPLE_CHARACTERS) // 2
    sample = text[start : start + SAMPLE_CHARACTERS]
    if sample.isascii() and "?" not in sample:
        return False
    words = [word for word in sample.split() if len(word) > 1 and not word[0].isdigit() and "/" not in word]
    broken = sum(1 for word in words if _BROKEN_WORD.search(word))
    return broken >= FEWEST_BROKEN and broken > BROKEN_SHARE * len(words)
