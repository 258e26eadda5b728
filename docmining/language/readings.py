"""What syllables that were typed without accents most likely say: which words they make, and with which accents."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from docmining.language.matching import PhraseMatcher
from docmining.language.normalise import fold
from docmining.language.pyvi_model import word_list
from docmining.language.thesaurus import thesaurus
from docmining.language.wordlists import word_set

# The votes for one reading of a word. A single use in the collection outweighs any word list.
_PER_USE, _AS_STOP_WORD, _IN_THESAURUS, _IN_DICTIONARY = 10, 5, 4, 1
_LONGEST = 4  # syllables in a restored word


Readings = Mapping[str, tuple[str, float]]  # for each unaccented word, its likeliest term and that one's votes


@cache
def plain_syllables() -> frozenset[str]:
    return frozenset(fold(" ".join(set(" ".join(word_list()).split()))).split())


def find_readings(known: Mapping[str, float], syllables: set[str]) -> Readings:
    """Read each word that the syllables can make. `known` says how often the collection uses each term."""
    votes = _listed_votes().copy()
    for term, count in known.items():
        votes[term] = votes.get(term, 0) + round(_PER_USE * count)
    readings: dict[str, tuple[str, float]] = {}
    for plain, term, weight in zip(fold("\t".join(votes)).split("\t"), votes, votes.values(), strict=True):
        if syllables.issuperset(plain.split(" ")) and (weight, term) > readings.get(plain, ("", 0))[::-1]:
            readings[plain] = term, weight
    return readings


@cache
def _listed_votes() -> dict[str, int]:
    """The word lists break ties, and stand in where no document has accents."""
    votes = dict.fromkeys("\n".join(word_list()).lower().split("\n"), _IN_DICTIONARY)
    for terms, weight in (thesaurus().rows, _IN_THESAURUS), (word_set("stopwords-vi"), _AS_STOP_WORD):
        for term in terms:
            votes[term] = votes.get(term, 0) + weight
    return votes


def word_starts(plain: list[str], written: np.ndarray, ends: np.ndarray, readings: Readings) -> np.ndarray:
    """Join syllables into the longest and commonest words. `written` indexes `plain`, and documents stop at `ends`."""
    numbers = {syllable: number for number, syllable in enumerate(dict.fromkeys(plain))}
    listed = {word: weight for word, (_, weight) in readings.items() if 0 < word.count(" ") < _LONGEST}
    units = np.array([numbers[syllable] for word in listed for syllable in word.split(" ")], np.intp)
    matcher = PhraseMatcher(units, np.array([word.count(" ") + 1 for word in listed], np.intp), len(numbers))
    text, weights = np.array([numbers[syllable] for syllable in plain])[written], np.array(list(listed.values()))
    taken, continues = np.zeros((2, len(written)), bool)
    for size, at, words in reversed(list(matcher.matches(text, ends))):
        scores = np.zeros(len(written))
        scores[at] = weights[words]
        for _ in range(2):  # the second round takes those that lost only to a word that lost in its turn
            at = np.flatnonzero(scores)
            for step in range(size):
                scores[at[taken[at + step]]] = 0
            wins = scores > 0
            for step in range(1, size):
                wins[step:] &= scores[step:] > scores[:-step]
                wins[:-step] &= scores[:-step] >= scores[step:]
            inside = np.flatnonzero(wins)[:, None] + np.arange(size)
            taken[inside] = continues[inside[:, 1:]] = True
    return np.flatnonzero(~continues)
