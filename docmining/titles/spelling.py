"""Spell phrases as people write them inside a sentence."""

import re

import numpy as np

from docmining.language.normalise import fold
from docmining.titles.lexicon import lexicon
from docmining.titles.uses import Uses
from docmining.titles.words import Words

_SYLLABLE = re.compile("(?:[^aeiouy]|[cgknpt]h|ngh?|tr)?[aeiouy]{1,3}(?:[cmnpt]|ch|ng|nh)?")


def spell(words: Words, uses: Uses, entries: np.ndarray) -> tuple[list[str], np.ndarray]:
    """Return each candidate's commonest spelling inside a sentence, and whether that is a name's."""
    is_inside = words.after((words.syllables > 0) | words.among(","))[uses.starts]
    is_upper, is_capitalised = words.is_upper[uses.starts], words.is_capitalised[uses.starts]
    votes = np.where(
        is_capitalised,
        np.where(is_inside & ~is_upper, 1, 0.01),
        np.where(lexicon().is_word[entries], 10, 1)[uses.candidate],
    )
    votes = (
        votes * np.where(is_upper, 0.1, 1) * np.where(words.total(words.is_accented, uses.starts, uses.ends), 1, 1e-6)
    )
    best, _ = uses.commonest(words.form[uses.starts] * len(words) + words.form[uses.ends - 1], votes)

    texts = []
    for at, text in zip(best.tolist(), words.texts(uses.starts[best], uses.ends[best]), strict=True):
        syllables = text.replace("_", " ").split()
        if text.isupper() and (len(syllables) > 1 or not text.isascii()):  # only ever in a heading; UBND stays
            syllables = lower_capitals(" ".join(syllables)).split()
        elif not is_inside[at] and text[1:].islower() and lexicon().is_word[words.entry[uses.starts[at]]]:
            syllables[0] = syllables[0].lower()
        texts.append(" ".join(syllables))
    return texts, np.array([text[0].isupper() for text in texts], bool)


def lower_capitals(text: str) -> str:
    """Lower the Vietnamese syllables that are written in capitals. An abbreviation such as UBND is no syllable."""
    return " ".join(
        part.lower() if part.isupper() and _SYLLABLE.fullmatch(fold(part)) else part for part in text.split()
    )
