"""What the word lists say about a phrase, looked up by its key."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
from scipy import sparse

from docmining.language.normalise import fold
from docmining.language.pyvi_model import word_list
from docmining.language.tables import KeyNumbers, scramble
from docmining.language.wordlists import as_term, corpus_text, parse_sections, word_set
from docmining.titles.keys import phrase_keys

# The first word in a subject's list is its best name. The words of its header come next, then those of its field.
_SUBJECT_NAME = 0.85
_FIELD_NAME = 0.75


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Each array has a row an entry, then a blank row, which is where -1 leads."""

    numbers: KeyNumbers
    is_stop: np.ndarray
    is_bare_stop: np.ndarray  # a stop word in text without accents: an English one, or a Vietnamese one so typed
    is_weak: np.ndarray
    is_word: np.ndarray  # in the dictionary or the thesaurus
    is_topical: np.ndarray  # in the thesaurus
    subjects: sparse.csr_array  # (entries, subjects): the subjects that list the entry; a row sums to 1 or 0
    # (entries, subjects): how well the entry would do as the name of a group on that subject.
    heads: sparse.csr_array

    def find(self, keys: np.ndarray) -> np.ndarray:
        return self.numbers.find(scramble(keys))


@cache
def lexicon() -> Lexicon:
    sections = parse_sections(corpus_text("subjects"))
    listed = [_with_bare(words) for _, words in sections]
    fields, _, names = zip(*(name.partition(" / ") for name, _ in sections), strict=True)
    named = [*(words[:1] for _, words in sections), *map(_parts, names), *map(_parts, fields)]
    stops = word_set("stopwords-vi")
    english = word_set("stopwords-en")
    lists = [stops, _bare(stops) + list(english), _with_bare(word_set("weak-title-words")), word_list()]
    lists += [*listed, *map(_with_bare, named)]

    numbers = KeyNumbers()
    rows, _ = numbers.number(scramble(phrase_keys([word for words in lists for word in words])[0]))
    columns = np.repeat(np.arange(len(lists)), list(map(len, lists)))
    table = sparse.csc_array((np.ones(len(rows), bool), (rows, columns)), (len(numbers) + 1, len(lists)))
    is_stop, is_bare_stop, is_weak, in_dictionary = table[:, :4].toarray().T
    edges = range(4, len(lists) + 1, len(sections))
    lists_it, first, name, field = (1.0 * table[:, start:end].tocsr() for start, end in pairwise(edges))
    heads = first.maximum(_SUBJECT_NAME * name).maximum(_FIELD_NAME * field)
    subjects = lists_it + heads
    spread = np.diff(subjects.indptr)
    subjects.data = 1 / np.repeat(spread, spread)
    is_topical = spread > 0
    is_stop = is_stop | (
        is_bare_stop & ~in_dictionary & ~is_topical
    )  # khong and the are stop words anywhere; than is coal
    return Lexicon(numbers, is_stop, is_bare_stop, is_weak, in_dictionary | is_topical, is_topical, subjects, heads)


def _parts(header: str) -> list[str]:
    return re.split(", | và ", as_term(header))


def _bare(phrases: Iterable[str]) -> list[str]:
    return fold("\n".join(phrases)).split("\n")


def _with_bare(phrases: Iterable[str]) -> list[str]:
    """Add the spellings without accents. A lone syllable without them could be any of a dozen words."""
    return [*phrases, *_bare(phrase for phrase in phrases if " " in phrase)]
