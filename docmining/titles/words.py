"""Some documents' words end to end, with what titles need to know about each."""

from collections.abc import Callable, Collection
from functools import cache, cached_property, lru_cache
from itertools import pairwise, repeat
from typing import NamedTuple

import numpy as np

from docmining.language.casing import is_syllable
from docmining.language.lookups import code_points, phrase_keys, spans
from docmining.language.normalise import fold
from docmining.language.pyvi_model import parts_of_speech, word_list
from docmining.language.thesaurus import thesaurus
from docmining.language.wordlists import parse_terms, word_set
from docmining.vectors.corpus import Vocabulary, picked

MOST_SYLLABLES = 8  # in the title of a group
NOUN, VERB, ADJECTIVE, OTHER = range(4)
_CLASSES = {"N": NOUN, "Np": NOUN, "Ny": NOUN, "B": NOUN, "V": VERB, "A": ADJECTIVE}  # by the tagger's tags
# Whatever the tagger says, giống is a noun where this share of its uses follow one of these words.
_OFTEN_A_NOUN, _BEFORE_NOUNS = 0.04, parse_terms("các, những, một, mỗi, từng, loại, của")
_AFTER_HAVING = 0.1  # a use after có counts for this much, as a verb may stand there too


class Spellings(NamedTuple):
    """What is needed of a vocabulary. Several can be put end to end, since a term may stand here twice."""

    forms: list[str]
    terms: list[str]
    term_of: np.ndarray


class Words:
    """Every public array but `lengths`, `firsts`, `forms` and `terms` has an item for each word, mark or line break."""

    def __init__(self, vocabulary: Vocabulary | Spellings, ids: np.ndarray, lengths: np.ndarray) -> None:
        # Python only ever steps through the forms that occur here, which are few beside the whole vocabulary.
        is_used = np.zeros(len(vocabulary.forms), bool)
        is_used[ids] = True
        used = np.flatnonzero(is_used)
        self.forms = picked(vocabulary.forms, used.tolist())
        self.terms = [
            vocabulary.terms[term] if term >= 0 else form.lstrip(" ").lower()
            for form, term in zip(self.forms, vocabulary.term_of[used].tolist(), strict=True)
        ]
        self._keys, self._shifts = phrase_keys(self.terms)
        self.form = (np.cumsum(is_used) - 1).take(ids)
        self.lengths = lengths
        self.firsts = np.cumsum(lengths) - lengths
        self._edges = self.firsts[lengths > 0]
        self.document = np.repeat(np.arange(len(lengths)), lengths)
        self.place = np.arange(len(ids)) - self.firsts.take(self.document)

    def __len__(self) -> int:
        return len(self.form)

    def texts(self, starts: np.ndarray, ends: np.ndarray) -> list[str]:
        """Return stretches of words as they were written."""
        forms = list(map(self.forms.__getitem__, self.form[spans(starts, ends - starts)].tolist()))
        edges = [0, *np.cumsum(ends - starts).tolist()]
        return [" ".join("".join(forms[start:end]).split()) for start, end in pairwise(edges)]

    def total(self, values: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """Return the sum of whole numbers over each stretch."""
        sums = np.zeros(len(self) + 1, np.int32)
        np.cumsum(values, dtype=np.int32, out=sums[1:])
        return sums[ends] - sums[starts]

    def among(self, terms: Collection[str]) -> np.ndarray:
        """Mark the given terms and marks."""
        return self._terms_among(terms).take(self.form)

    def where(self, holds: Callable[[str], object], within: np.ndarray | None = None) -> np.ndarray:
        """Mark the words whose term passes a test. A slow test can be kept `within` some marked words."""
        if within is None:
            return np.fromiter(map(holds, self.terms), bool, len(self.terms)).take(self.form)
        forms, passes = np.flatnonzero(np.bincount(self.form[within])), np.zeros(len(self.terms), bool)
        passes[forms] = [bool(holds(self.terms[form])) for form in forms.tolist()]
        return passes.take(self.form) & within

    def before(self, marked: np.ndarray, at_edge: bool = False) -> np.ndarray:
        """Mark the words that a marked word follows. A document's last word gets `at_edge`."""
        shifted = np.roll(marked, -1)
        shifted[self._edges - 1] = at_edge
        return shifted

    def after(self, marked: np.ndarray, at_edge: bool = False) -> np.ndarray:
        """Mark the words that follow a marked word. A document's first word gets `at_edge`."""
        shifted = np.roll(marked, 1)
        shifted[self._edges] = at_edge
        return shifted

    @cached_property
    def key(self) -> np.ndarray:
        return self._keys.take(self.form)

    @cached_property
    def shift(self) -> np.ndarray:
        return self._shifts.take(self.form)

    @cached_property
    def word_class(self) -> np.ndarray:
        """NOUN, VERB, ADJECTIVE or OTHER, as the word usually is. An unknown word is taken for a noun."""
        tags = list(map(parts_of_speech().get, self.terms, repeat("")))
        is_listed = self._terms_among(word_set("stopwords-vi"))
        is_unsure = np.isin(np.array(tags, "U2"), ["", "Nc"])  # Nc is a classifier, such as bài or hộp
        classes = np.fromiter(map(_CLASSES.get, tags, repeat(OTHER)), np.int8, len(tags))
        classes[is_unsure & ~is_listed] = NOUN
        signs = self.after(self.among(_BEFORE_NOUNS)) + _AFTER_HAVING * self.after(self.among(["có"]))
        votes = np.bincount(self.form, signs * self.is_content, len(classes))
        classes[votes > np.maximum(_OFTEN_A_NOUN * np.bincount(self.form), 1)] = NOUN
        return np.where(self.is_stop & ~is_listed.take(self.form), OTHER, classes.take(self.form))

    @cached_property
    def is_weak(self) -> np.ndarray:
        """A word that says little by itself."""
        return self.among(word_set("weak-title-words"))

    @cached_property
    def syllables(self) -> np.ndarray:
        """None for a mark."""
        return (self._count_letters(" ") * np.strings.isalnum(self._initials)).astype(np.int8).take(self.form)

    @cached_property
    def is_wordlike(self) -> np.ndarray:
        """Not a mark, number, lone letter, initial, link or address."""
        is_long = self._letters[1] > 2
        return (np.strings.isalpha(self._initials) & is_long & (self._count_letters(".:") == 0)).take(self.form)

    @cached_property
    def is_content(self) -> np.ndarray:
        return self.is_wordlike & ~self.is_stop

    @cached_property
    def is_spaced(self) -> np.ndarray:
        return np.strings.startswith(self._spellings, " ").take(self.form)

    @cached_property
    def is_capitalised(self) -> np.ndarray:
        return np.strings.isupper(self._initials).take(self.form)

    @cached_property
    def is_upper(self) -> np.ndarray:
        return np.strings.isupper(self._spellings).take(self.form)

    @cached_property
    def is_accented(self) -> np.ndarray:
        return ~np.fromiter(map(str.isascii, self.forms), bool, len(self.forms)).take(self.form)

    @cached_property
    def is_foreign(self) -> np.ndarray:
        return self.where(lambda term: not is_syllable(term), self.is_wordlike & ~self.is_accented)

    @cached_property
    def is_stop(self) -> np.ndarray:
        # Beside a word with accents, than is coal and in is to print. Elsewhere they are English.
        is_vietnamese = self.is_accented | self.after(self.is_accented) | self.before(self.is_accented)
        is_bare = self.where(_is_bare_stop, ~self.is_accented)
        is_bare &= ~self.where(dictionary().__contains__, is_bare & is_vietnamese)
        is_listed = self.among(word_set("stopwords-vi")) | is_bare
        is_among_small = self.after(self.is_wordlike & ~self.is_upper)
        is_abbreviation = self.is_upper & self.is_wordlike & ~self.is_accented & is_among_small  # AI, WHO
        return is_listed & ~is_abbreviation

    @cached_property
    def is_glue(self) -> np.ndarray:
        """A mark inside a written word, as in Covid-19, 12/QĐ-UBND or example.vn."""
        is_word = self.syllables > 0
        return self.among("-/&.:'’+") & ~self.is_spaced & self.after(is_word) & self.before(is_word & ~self.is_spaced)

    @cached_property
    def _spellings(self) -> np.ndarray:
        return np.array(self.forms, "U4")  # enough to tell the case

    @cached_property
    def _initials(self) -> np.ndarray:
        return np.strings.lstrip(self._spellings).astype("U1")

    @cached_property
    def _letters(self) -> tuple[np.ndarray, np.ndarray]:
        return code_points(self.terms)

    def _terms_among(self, terms: Collection[str]) -> np.ndarray:
        wanted = _sorted_keys(frozenset(terms))
        return wanted.take(np.searchsorted(wanted, self._keys), mode="clip") == self._keys

    def _count_letters(self, letters: str) -> np.ndarray:
        """For each form, counting the space that ends its term."""
        points, widths = self._letters
        is_wanted = np.any([points == ord(letter) for letter in letters], axis=0)
        return np.add.reduceat(is_wanted, np.cumsum(widths) - widths, dtype=np.intp)


@lru_cache(maxsize=128)
def _sorted_keys(terms: frozenset[str]) -> np.ndarray:
    return np.sort(phrase_keys([*terms, ""])[0])


@cache
def dictionary() -> frozenset[str]:
    """The Vietnamese words that are known to be words."""
    return frozenset(word_list()).union(thesaurus().rows)


def _is_bare_stop(term: str) -> bool:
    """Tell an English stop word, a Vietnamese one without its accents, or "The bank" as the segmenter joins it."""
    return term in _bare_stops() or (term not in dictionary() and not word_set("stopwords-en").isdisjoint(term.split()))


@cache
def _bare_stops() -> frozenset[str]:
    bare = fold("\n".join(word_set("stopwords-vi"))).split("\n")
    return frozenset(bare).difference(thesaurus().rows) | word_set("stopwords-en")
