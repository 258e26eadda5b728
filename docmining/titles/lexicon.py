"""What the word lists say about a phrase, looked up by its key."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import sparse

from docmining.language.normalise import fold
from docmining.language.pyvi_model import word_list
from docmining.language.tables import KeyNumbers, scramble
from docmining.language.wordlists import as_term, corpus_text, parse_sections, word_set
from docmining.titles.keys import phrase_keys


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Each array has a row an entry, then a blank row, which is where -1 leads."""

    numbers: KeyNumbers
    is_stop: np.ndarray
    is_bare_stop: np.ndarray  # a Vietnamese stop word with its accents left out
    is_weak: np.ndarray
    is_word: np.ndarray  # in the dictionary or the thesaurus
    is_topical: np.ndarray  # in the thesaurus
    subjects: sparse.csr_array  # (entries, subjects): the subjects that list the entry; a row sums to 1 or 0
    heads: (
        sparse.csr_array
    )  # (entries, subjects): those that it names, by standing in their header or first in their list

    def find(self, keys: np.ndarray) -> np.ndarray:
        return self.numbers.find(scramble(keys))


@cache
def lexicon() -> Lexicon:
    sections = parse_sections(corpus_text("subjects"))
    listed = [_with_bare(words) for _, words in sections]
    named = [_with_bare([*re.split(" / |, | và ", as_term(name)), *words[:1]]) for name, words in sections]
    stops = word_set("stopwords-vi")
    lists = [stops | word_set("stopwords-en"), _bare(stops), _with_bare(word_set("weak-title-words")), word_list()]
    lists += listed + named

    numbers = KeyNumbers()
    rows, _ = numbers.number(scramble(phrase_keys([word for words in lists for word in words])[0]))
    columns = np.repeat(np.arange(len(lists)), list(map(len, lists)))
    table = sparse.csc_array((np.ones(len(rows), bool), (rows, columns)), (len(numbers) + 1, len(lists)))
    is_stop, is_bare_stop, is_weak, in_dictionary = table[:, :4].toarray().T
    heads = table[:, -len(named) :].tocsr()
    subjects = (table[:, 4 : -len(named)].tocsr() + heads).astype(float)
    spread = np.diff(subjects.indptr)
    subjects.data /= np.repeat(spread, spread)
    is_topical = spread > 0
    return Lexicon(numbers, is_stop, is_bare_stop, is_weak, in_dictionary | is_topical, is_topical, subjects, heads)


def _bare(phrases: Iterable[str]) -> list[str]:
    return fold("\n".join(phrases)).split("\n")


def _with_bare(phrases: Iterable[str]) -> list[str]:
    """Add the spellings without accents. A lone syllable without them could be any of a dozen words."""
    return [*phrases, *_bare(phrase for phrase in phrases if " " in phrase)]
