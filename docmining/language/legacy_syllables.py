"""How much a run of letters looks like a Vietnamese syllable, judged by pyvi's word list."""

import re
import unicodedata
from functools import cache, lru_cache

from docmining.language.normalise import TONES, clean, move_tones
from docmining.language.pyvi_model import word_list

MALFORMED = -1  # a word in no language: it has a sign in it, or a capital after a small letter
FOREIGN = 0
POSSIBLE = 1  # listed with another tone, as names such as Nguyễn and Nẵng are
LISTED = 2

_WITHOUT_TONES = dict.fromkeys(map(ord, TONES))


@lru_cache(maxsize=1 << 15)
def rank(word: str) -> int:
    if not word.isalpha() or not (word.isupper() or word[1:] == word[1:].lower()) or re.search("[ªµº]", word):
        return MALFORMED
    spelling = move_tones(word.lower())
    return LISTED if spelling in _syllables() else POSSIBLE if _toneless(spelling) in _toneless_syllables() else FOREIGN


def rank_text(text: str) -> int:
    return sum(map(rank, re.findall("[A-Za-z\xa1-\uffff]+", clean(text))))


def is_compound(first: str, second: str) -> bool:
    return move_tones(f"{first} {second}".lower()) in _words()


def _toneless(syllable: str) -> str:
    letters = unicodedata.normalize("NFD", syllable)
    toneless = letters.translate(_WITHOUT_TONES)
    return toneless if len(letters) - len(toneless) <= 1 else ""


@cache
def _listed() -> str:
    return move_tones("\n".join(word_list()).lower())


@cache
def _words() -> frozenset[str]:
    return frozenset(_listed().split("\n"))


@cache
def _syllables() -> frozenset[str]:
    return frozenset(filter(str.isalpha, set(_listed().split())))


@cache
def _toneless_syllables() -> frozenset[str]:
    return frozenset(filter(None, map(_toneless, _syllables())))
