"""BHXH and bảo hiểm xã hội are one phrase, and would lose to a vaguer one if they were counted apart."""

from collections import defaultdict
from functools import cache

import numpy as np

from docmining.language.keys import phrase_keys
from docmining.language.thesaurus import thesaurus
from docmining.titles.words import Words

_LETTERS = 4  # fewer are some term's initials by chance


def spell_out(words: Words) -> None:
    """Replace each abbreviation with the thesaurus's term that has those initials, if the same texts use that too."""
    short = {form.strip().lower() for form in filter(str.isupper, words.forms)}
    terms = [term for letters in short for term in _by_initials().get(letters, ())]
    said = np.append(words.key, words.key[:-1] + words.shift[:-1] * words.key[1:])  # as one word, or as two
    uses = [np.count_nonzero(said == key) for key in phrase_keys(terms)[0]] if terms else []
    if full := {_initials(term): term for count, term in sorted(zip(uses, terms, strict=True)) if count}:
        words.replace(full)


@cache
def _by_initials() -> dict[str, list[str]]:
    terms = defaultdict(list)
    for term in thesaurus().rows:
        if term.count(" ") == _LETTERS - 1:
            terms[_initials(term)].append(term)
    return terms


def _initials(term: str) -> str:
    return "".join(syllable[0] for syllable in term.split())
