"""Searching by going through every text, which takes a fifth of the time that indexing them does."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from docmining.language.normalise import fold

Phrase = Sequence[Sequence[str]]  # the spellings of each syllable, in lower case

_SATURATION, _BY_LENGTH = 1.2, 0.75  # SQLite's k1 and b of BM25, so that the order is much like the index's
_LATIN = (*range(0x41, 0x250), *range(0x1E00, 0x1F00))


def sift(texts: Iterable[tuple[int, str]], phrases: Sequence[Phrase], ignores_accents: bool) -> list[int]:
    """Return the ids of the texts that have every phrase, the best first."""
    patterns = [_pattern(phrase, ignores_accents) for phrase in phrases]
    hits, sizes = [], []
    for id, words in texts:
        sizes.append(len(words))
        if all(pattern.search(words) for pattern in patterns):
            hits.append((id, len(words), [len(pattern.findall(words)) for pattern in patterns]))
    usual = sum(sizes) / (len(sizes) or 1)

    def score(size: int, counts: list[int]) -> float:
        return sum(count / (count + _SATURATION * (1 - _BY_LENGTH + _BY_LENGTH * size / usual)) for count in counts)

    return [id for _, id in sorted((-score(size, counts), id) for id, size, counts in hits)]


def _pattern(phrase: Phrase, ignores_accents: bool) -> re.Pattern[str]:
    """It starts with a set of letters and only then looks behind, which makes searching several times as fast."""

    def letters(word: str) -> str:
        sets = ((ignores_accents and _unfolded().get(fold(one))) or one + one.upper()[0] for one in word)
        return "".join(f"[{either}]" for either in sets)

    first, *rest = ("(?:{})".format("|".join(map(letters, spellings))) for spellings in phrase)
    start = rf"{first}(?<![^\W_].{{{len(phrase[0][0])}}})"
    return re.compile(r"[\W_]+".join([start, *rest]) + r"(?![^\W_])")


@cache
def _unfolded() -> dict[str, str]:
    """Each plain letter in either case and with every accent."""
    letters: defaultdict[str, str] = defaultdict(str)
    for letter in filter(str.isalpha, map(chr, _LATIN)):
        letters[fold(letter)] += letter
    return dict(letters)
