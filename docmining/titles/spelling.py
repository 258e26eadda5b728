"""Spell phrases as the documents write them inside a sentence."""

from functools import cache

import numpy as np

from docmining.language.casing import is_syllable, lower_syllables, without_capitals
from docmining.language.lookups import scramble
from docmining.language.pyvi_model import word_list
from docmining.titles.phrases import Phrases
from docmining.titles.runs import best_of_runs, bring_together, run_numbers
from docmining.titles.sample import FILE_NAME, Sample
from docmining.titles.words import dictionary

_LOWER_CASE = 3  # officials give capitals to common nouns, and hasty writers none to names, so this outvotes both
_DOUBTFUL = 0.01  # the vote of a use whose capitals may only start a sentence or set off a heading


def spell(sample: Sample, phrases: Phrases) -> list[str]:
    """Return the commonest spelling of each phrase. One that was typed without accents gets them."""
    if not len(phrases.keys):
        return []
    words, starts, ends, owners = sample.words, phrases.starts, phrases.ends, phrases.phrase
    is_inside = words.after((words.syllables > 0) | words.among(","))[starts] & ~words.is_upper[starts]
    is_first = np.bincount(starts, minlength=len(words)) > 0
    could_be_name = (words.syllables[starts] > 1) & ~words.where(_common_words().__contains__, is_first)[starts]
    lower_case = np.where(could_be_name, 1 / _LOWER_CASE, _LOWER_CASE)
    votes = np.select([~words.is_capitalised[starts], is_inside], [lower_case, 1], _DOUBTFUL)
    lacks_accents = words.total(words.where(lambda term: not term.isascii(), ~words.is_accented), starts, ends) > 0
    votes *= np.where(lacks_accents | (sample.source[starts] >= FILE_NAME), _DOUBTFUL**2, 1)
    spellings = words.form[starts] * len(words.terms) + words.form[ends - 1]
    order, kinds = bring_together(scramble(spellings.astype(np.uint64)) + owners.astype(np.uint64))
    totals = np.empty(len(starts))
    totals[order] = np.add.reduceat(votes[order], kinds)[run_numbers(kinds, len(starts))]
    best = best_of_runs(totals.round(8), owners)

    texts = []
    for use, written in zip(best.tolist(), words.texts(starts[best], ends[best]), strict=True):
        text = written.replace("_", " ")
        if lacks_accents[use]:
            text = " ".join(words.terms[form] for form in words.form[starts[use] : ends[use]])
        elif not is_inside[use] and not text.islower():
            text = _in_sentence(text, words.terms[words.form[starts[use]]])
        texts.append(" ".join(text.split()).replace(" ,", ","))
    return texts


@cache
def _common_words() -> frozenset[str]:
    return frozenset(word_list())


def _in_sentence(text: str, first_word: str) -> str:
    """Take the capitals that a heading or the start of a sentence gave, and leave a name's and an abbreviation's."""
    if text.isascii():
        return text.lower() if " " in text and (text.isupper() or text[1:].islower()) else text
    text = lower_syllables(text) if text.isupper() and is_syllable(text) else without_capitals(text)
    is_name = " " in first_word and text.split()[1].istitle()
    return text[0].lower() + text[1:] if text[1:2].islower() and first_word in dictionary() and not is_name else text
