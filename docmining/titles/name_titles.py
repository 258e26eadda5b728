"""Titles from the names of a collection's files, where their documents' own words bear those out."""

import re
from collections import ChainMap, Counter
from functools import cached_property

import numpy as np

from docmining.language.casing import capitalise
from docmining.language.normalise import fold
from docmining.papers.cues import is_person
from docmining.titles.file_names import (
    chapter_number,
    readable,
    respelt,
    spellings_of,
    stem_of,
    telling_words,
)
from docmining.titles.openings import OPENING_WORDS
from docmining.vectors.corpus import Corpus

MANY = 3  # documents; a line or a name that this many share does not tell them apart
_PARAGRAPH_WORDS = 40
_TYPED_WORDS = 3
_NO_NUMBERING = str.maketrans("", "", "0123456789 _-.()")
_SORTS = ("Bài tập", "Thực hành", "Đáp án", "Đề thi", "Đề cương", "Dự thảo", "Giới thiệu")
_PARTS = ("Chương", "Bài", "Tuần", "Buổi", "Phần", "Đề", "Phụ lục", "Chapter", "Lecture", "Lab", "Part")
# With the right accents or none, so that Tuấn is no week.
_SPELLINGS = {key.replace(" ", ""): word for word in _SORTS + _PARTS for key in (word.lower(), fold(word))}
_SORT, _PART = (
    "|".join(f"{word.lower()}|{fold(word)}" for word in words).replace(" ", " ?") for words in (_SORTS, _PARTS)
)
_HINT = re.compile(rf"\b(?:({_PART}) ?0?(\d\d?(?:[.&]\d)?)|({_SORT}))\b")
_NUMBERED = re.compile(rf"\b(?:{_PART})\W*(?:số )?(?:\d|[ivx]+\b)")
_MAY_HINT = re.compile("|".join(_SPELLINGS))  # a quick test, which most names fail


class Names:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        stems = list(map(stem_of, corpus.entries))
        series = "\0".join(stems).translate(_NO_NUMBERING).split("\0")  # scan-001 and scan-002 are one series
        sizes = Counter(series)
        self.stems = [stem if sizes[one] < MANY else "" for stem, one in zip(stems, series, strict=False)]
        hinting = {one for one in sizes if _MAY_HINT.search(one.lower())}
        self.hinting = {row: stems[row] for row, one in enumerate(series) if one in hinting} if hinting else {}

    def hints(self, row: int, title: str) -> tuple[str, str]:
        """Return the sort and the part that a name gives, such as Đáp án and Tuần 3, unless the title has them."""
        sort = part = ""
        key = fold(title)
        for part_word, number, sort_word in reversed(_HINT.findall(readable(self.hinting.get(row, "")).lower())):
            word = _SPELLINGS[(part_word or sort_word).replace(" ", "")]
            if sort_word and fold(word) not in key:
                sort = word
            elif part_word and not _NUMBERED.search(title.lower()) and not re.search(rf"\b0?{number}\b", key):
                part = f"{word} {number}"
        return sort, part

    def agreeing(self, row: int, lines: list[str]) -> str | None:
        """Return the first line with the number of a name's chapter, or else with half of its words."""
        if not lines[1:]:
            return None
        chapter, named = chapter_number(stem_of(self._corpus.entries[row])), telling_words(readable(self.stems[row]))
        found = [line for line in lines if chapter and chapter_number(line) == chapter]
        found += [line for line in lines if named and 2 * len(named & telling_words(line)) >= len(named)]
        return found[0] if found else None

    def contradicts(self, row: int, heading: str) -> bool:
        """Whether its owner typed a name in real words, of which the heading has none."""
        named = set() if self.stems[row].isascii() else telling_words(readable(self.stems[row]))
        return len(named) >= _TYPED_WORDS and not named & telling_words(heading)

    def title(self, row: int, heading: str, is_bare: bool) -> str | None:
        """Return the file's name if it says more than the heading, in words that the document bears out."""
        if not self.stems[row] or is_person(name := readable(self.stems[row])):
            return None
        if is_bare and not name.isascii():  # anything that its owner typed in real words is better than nothing
            return capitalise(name) if telling_words(name) - telling_words(heading) else None
        if not heading and self._opens_with_paragraph(row):
            return None  # a paragraph gives a better clause than a name whose accents have to be guessed
        words = self._opening(row)
        spelt = self._spelt(name, words)
        added = telling_words(spelt) - telling_words(heading)
        known = telling_words(" ".join(words))
        if is_bare:
            known |= {fold(word) for word in spelt.split() if not word.isascii()}
        return spelt if added and 2 * len(added & known) >= len(added) else None  # else it is a code

    def _opening(self, row: int) -> list[str]:
        ids, _ = self._corpus.flatten(slice(row, row + 1), OPENING_WORDS)
        return [self._corpus.vocabulary.forms[form].strip() for form in ids.tolist()]

    def _opens_with_paragraph(self, row: int) -> bool:
        ids, _ = self._corpus.flatten(slice(row, row + 1), _PARAGRAPH_WORDS + 1)
        return len(ids) > _PARAGRAPH_WORDS and not self._is_break[ids[:-1]].any()

    def _spelt(self, name: str, words: list[str]) -> str:
        return respelt(name, ChainMap(spellings_of(words), self._compounds)) if name.isascii() else capitalise(name)

    @cached_property
    def _is_break(self) -> np.ndarray:
        return self._corpus.vocabulary.forms_in(["\n"])

    @cached_property
    def _compounds(self) -> dict[str, str]:
        """The collection's words of several syllables, whose accents are seldom in doubt."""
        return spellings_of(term for term in self._corpus.vocabulary.terms if " " in term and not term.isascii())
