"""What the word lists say about a phrase, looked up by its key."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, chain, pairwise

import numpy as np
from scipy import sparse

from docmining.language.keys import phrase_keys
from docmining.language.normalise import fold
from docmining.language.pyvi_model import word_list
from docmining.language.tables import KeyNumbers, scramble
from docmining.language.wordlists import as_term, corpus_text, parse_sections, word_set

# The first word in a subject's list is its best name. The words of its header come next, then those of its field.
_SUBJECT_NAME = 0.85
_FIELD_NAME = 0.75
_SECTION_NAME = 0.8


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Each array has a row an entry, then a blank row, which is where -1 leads."""

    numbers: KeyNumbers
    is_stop: np.ndarray
    is_bare_stop: np.ndarray  # a stop word in text without accents: an English one, or a Vietnamese one so typed
    is_weak: np.ndarray
    is_word: np.ndarray  # in the dictionary or the thesaurus
    is_topical: np.ndarray  # in the thesaurus
    # The subjects are those of the thesaurus and then the broader news sections. Each view is one of the two ranges.
    views: tuple[slice, slice]
    subjects: sparse.csr_array  # (entries, subjects): those that list the entry; it sums to 1 or 0 within a view
    heads: sparse.csr_array  # (entries, subjects): how well it would do as the name of a group on that subject

    def find(self, keys: np.ndarray) -> np.ndarray:
        return self.numbers.find(scramble(keys))


@cache
def lexicon() -> Lexicon:
    subjects, sections = parse_sections(corpus_text("subjects")), parse_sections(corpus_text("categories"))
    fields, _, names = zip(*(name.partition(" / ") for name, _ in subjects), strict=True)
    stops = word_set("stopwords-vi")
    numbers, (flags, by_subject, first, name, field, by_section, section) = _tables(
        [stops, [*_bare(stops), *word_set("stopwords-en")], _with_bare(word_set("weak-title-words")), word_list()],
        [_with_bare(words) for _, words in subjects],
        [_with_bare(words[:1]) for _, words in subjects],
        [_with_bare(_parts(name)) for name in names],
        [_with_bare(_parts(field)) for field in fields],
        [words for _, words in sections],
        [[part for part in _parts(name) if " " in part] for name, _ in sections],
    )
    heads = [first.maximum(_SUBJECT_NAME * name).maximum(_FIELD_NAME * field), _SECTION_NAME * section]
    listed = [_shares(by_subject + heads[0]), _shares(by_section + section)]
    is_stop, is_bare_stop, is_weak, in_dictionary = flags.toarray().T > 0
    is_topical = np.diff(listed[0].indptr) > 0
    is_word = in_dictionary | is_topical
    return Lexicon(
        numbers,
        is_stop | (is_bare_stop & ~is_word),  # khong and the are stop words in any text, but than is coal
        is_bare_stop,
        is_weak,
        is_word,
        is_topical,
        (slice(len(subjects)), slice(len(subjects), None)),
        sparse.hstack(listed, "csr"),
        sparse.hstack(heads, "csr"),
    )


def _tables(*families: Sequence[Collection[str]]) -> tuple[KeyNumbers, list[sparse.csr_array]]:
    """Number the phrases. For each family of lists, return (entries, lists): 1 where the list holds the entry."""
    lists = list(chain.from_iterable(families))
    numbers = KeyNumbers()
    rows, _ = numbers.number(scramble(phrase_keys(list(chain.from_iterable(lists)))[0]))
    columns = np.repeat(np.arange(len(lists)), list(map(len, lists)))
    table = sparse.csc_array((np.ones(len(rows), bool), (rows, columns)), (len(numbers) + 1, len(lists)))
    edges = accumulate(map(len, families), initial=0)
    return numbers, [1.0 * table[:, start:end].tocsr() for start, end in pairwise(edges)]


def _shares(table: sparse.csr_array) -> sparse.csr_array:
    """A word of many subjects says less about each."""
    spread = np.diff(table.indptr)
    return sparse.csr_array((1 / np.repeat(spread, spread), table.indices, table.indptr), table.shape)


def _parts(header: str) -> list[str]:
    return re.split(", | và ", as_term(header))


def _bare(phrases: Iterable[str]) -> list[str]:
    return fold("\n".join(phrases)).split("\n")


def _with_bare(phrases: Iterable[str]) -> list[str]:
    """Add the spellings without accents. A lone syllable without them could be any of a dozen words."""
    return [*phrases, *_bare(phrase for phrase in phrases if " " in phrase)]
