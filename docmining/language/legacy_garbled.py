"""Tell text that no repair could save: an unknown font, a PDF without a character map, accents lost on saving."""

import re

SAMPLE_CHARACTERS = 6000
GLANCE_CHARACTERS = 400
BROKEN_SHARE = 0.2
FEWEST_BROKEN = 5

_VIETNAMESE = re.compile("[Ạ-ỹ]")
_BROKEN_WORD = re.compile(
    r"""
    [a-zA-Zà-ÿ][¡-©«-³µ¶¸-¿×÷?\ufffd]+[a-zà-ÿ]   # a sign inside a word
    | [a-zA-Z][¡-©¬¯±µ¶¸¼-¾×÷]$ | ^[¢-©¬®¯¶¸][a-z]
    | [a-zà-ÿ][À-Þ]                                 # an accented capital after a small letter
    | [À-ÿ]{4}                                      # another alphabet in the wrong code page
    | \ufffd
    """,
    re.VERBOSE,
)


def is_garbled(text: str) -> bool:
    if len(_VIETNAMESE.findall(text, 0, GLANCE_CHARACTERS)) >= 10:
        return False
    start = max(0, len(text) - SAMPLE_CHARACTERS) // 2
    words = text[start : start + SAMPLE_CHARACTERS].split()
    broken = sum(1 for word in words if _BROKEN_WORD.search(word) and "://" not in word)
    return broken >= FEWEST_BROKEN and broken > BROKEN_SHARE * len(words)
