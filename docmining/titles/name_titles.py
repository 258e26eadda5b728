"""Titles from the names of a collection's files, where their documents' own words bear those out."""

import re
from collections import ChainMap, Counter
from functools import cache, cached_property

from docmining.language.casing import capitalise, is_syllable
from docmining.language.normalise import fold
from docmining.language.wordlists import word_set
from docmining.papers.cues import KIND, TITLED_CHAPTER, is_person
from docmining.titles.file_names import (
    chapter_number,
    folders_of,
    part_of,
    readable,
    respelt,
    spellings_of,
    stem_of,
    telling_words,
)
from docmining.titles.openings import OPENING_WORDS
from docmining.vectors.corpus import Corpus

_WORD = re.compile(r"[b-df-hj-np-tv-xz]*[aeiouy][a-z]*")  # folded; a code or an abbreviation seldom has a vowel
_SEVERAL = 3  # words; a name this long says enough even if it is only a kind and a part: Ôn tập chương 2
_MOST = 2 / 3  # of a name's words
_SPELLING_WORDS = 2000  # of a document, which give the accents that its name lacks
_SERIES, _COUNTER = 3, re.compile(r" ?\d+$")  # so many names that differ only in this say nothing of any one file
_FULL_NAME = re.compile(r"(?=\b(\w+ \w+ \w+))")


class Names:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        # A name that is only a number says nothing, and a large folder often has no others.
        self.stems = ["" if stem.isdigit() else stem for stem in map(stem_of, corpus.entries)]

    def agreeing(self, row: int, lines: list[str]) -> str | None:
        """Return the first line with the number of a name's chapter, or else with half of its words."""
        if not (stem := self.stems[row]):
            return None
        chapter, named = chapter_number(stem), telling_words(readable(stem))
        found = [line for line in lines if chapter and chapter_number(line) == chapter]
        found += [line for line in lines if _agree(named, line)]
        return found[0] if found else None

    def instead_of(self, row: int, heading: str) -> str:
        """Return the name that should replace a heading which disagrees with it, or "".

        A heading is our guess, and may be any prominent line or the first chapter's. A name is its owner's word.
        """
        if (name := self.title(row)).isascii() or KIND.match(heading.lower()):
            return ""
        named, said = telling_words(name), telling_words(" ".join(self._words(row, _SPELLING_WORDS)))
        is_borne_out = len(named) >= _SEVERAL and len(named & said) >= _MOST * len(named) and not self.is_serial(row)
        is_of_whole = KIND.match(name.lower()) and TITLED_CHAPTER.match(heading.lower())
        return name if (is_borne_out or is_of_whole or heading.endswith("?")) and not _agree(named, heading) else ""

    def title(self, row: int, heading: str = "", is_bare: bool = True) -> str:
        """Return the file's name if it reads as words and says more than the heading, or else ""."""
        if not self.stems[row]:
            return ""
        name = readable(self.stems[row])
        if self._series[_COUNTER.sub("", name)] >= _SERIES and not (KIND.match(name.lower()) or part_of(name)):
            return ""
        pieces = re.findall(r"\w+", fold(name))
        words = list(filter(_WORD.fullmatch, pieces))
        if len(words) < min(_SEVERAL - (not name.isascii()), len(pieces) / 2) or not words or _is_signed(name):
            return ""
        spelt, opening = self.spelt(row), self._words(row, OPENING_WORDS)
        added = telling_words(spelt) - telling_words(heading)
        is_borne_out = 2 * len(added & telling_words(" ".join(opening))) >= len(added)
        if is_bare:
            is_kind = KIND.match(spelt.lower()) and len(pieces) >= max(_SEVERAL, len(heading.split()) + 1)
            is_better = is_kind or (added and (len(words) > 1 or is_borne_out))
        else:  # a heading that says something gives way only to a name that is no code
            signs = (len(added) > 1) + is_borne_out + (not name.isascii())
            is_better = bool(added) and signs > 1 and pieces[0] == words[0]
        return capitalise(spelt) if is_better else ""

    def spelt(self, row: int) -> str:
        """Return the file's name as words."""
        return self._with_accents(readable(self.stems[row]), row)

    def is_serial(self, row: int) -> bool:
        """Whether it has no name, or one with a number that is no part of a series, as a program gives: scan 001."""
        stem = self.stems[row]
        return not stem or (any(map(str.isdigit, readable(stem))) and not part_of(stem))

    def folder(self, row: int) -> str:
        """Return the name of the nearest folder that says something, or ""."""
        return self._with_accents("".join(folders_of(self._corpus.entries[row])[-1:]), row)

    def _with_accents(self, name: str, row: int) -> str:
        if not name.isascii():
            return name
        words = self._words(row, _SPELLING_WORDS)
        syllables = " ".join(words).split()
        spelt = respelt(name, ChainMap(spellings_of(words), self._compounds, spellings_of(syllables)))
        said = set(map(str.lower, syllables))
        is_half_done = any(_lacks_accents(word) and word not in said for word in spelt.lower().split())
        return name if is_half_done else spelt  # half of the accents read worse than none

    def _words(self, row: int, most: int) -> list[str]:
        ids, _ = self._corpus.flatten(slice(row, row + 1), most)
        return [self._corpus.vocabulary.forms[form].strip() for form in ids.tolist()]

    @cached_property
    def _series(self) -> Counter[str]:
        """How many names differ only in the number at their end."""
        return Counter(_COUNTER.sub("", name) for name in set(map(readable, self.stems)))

    @cached_property
    def _compounds(self) -> dict[str, str]:
        """The collection's words of several syllables, whose accents are seldom in doubt."""
        return spellings_of(term for term in self._corpus.vocabulary.terms if " " in term and not term.isascii())


def _agree(named: set[str], line: str) -> bool:
    return bool(named) and 2 * len(named & telling_words(line)) >= len(named)


def _lacks_accents(word: str) -> bool:
    return word.isascii() and is_syllable(word)


def _is_signed(name: str) -> bool:
    """Whether it has a person's name and no kind of document, as what a student hands in does."""
    starts = {fold(three).split()[0] for three in _FULL_NAME.findall(name) if three.istitle()}
    return (is_person(name) or not starts.isdisjoint(_families())) and not KIND.match(name.lower())


@cache
def _families() -> frozenset[str]:
    return frozenset(map(fold, word_set("family-names")))
