"""The names of a collection's files, weighed against their documents' own words."""

import re
from collections import ChainMap, Counter
from functools import cached_property
from itertools import dropwhile

import numpy as np

from docmining.language.casing import capitalise
from docmining.language.normalise import fold
from docmining.papers.cues import is_person
from docmining.titles.file_names import (
    chapter_number,
    is_telling,
    readable,
    respelt,
    spellings_of,
    stem_of,
    telling_words,
)
from docmining.titles.name_hints import hints, may_hint
from docmining.titles.openings import OPENING_WORDS
from docmining.vectors.corpus import Corpus

MANY = 3  # documents; a line or a name that this many share does not tell them apart
_PARAGRAPH_WORDS = 40
_NO_NUMBERING = str.maketrans("", "", "0123456789 _-.()")


class Names:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        stems = list(map(stem_of, corpus.entries))
        series = "\0".join(stems).translate(_NO_NUMBERING).split("\0")  # scan-001 and scan-002 are one series
        sizes = Counter(series)
        self.stems = [stem if sizes[one] < MANY else "" for stem, one in zip(stems, series, strict=False)]
        hinting = set(filter(may_hint, sizes))
        self.hinting = {row: stems[row] for row, one in enumerate(series) if one in hinting} if hinting else {}

    def hints(self, row: int, title: str) -> tuple[str, str]:
        return hints(self.hinting[row], title) if row in self.hinting else ("", "")

    def beyond(self, row: int, heading: str) -> str:
        """Return the words of a name that are neither a heading's, nor its initials, nor a number."""
        key = fold(heading).split()
        said = f"{''.join(key)} {''.join(word[0] for word in key)}"
        words = self._spelt(readable(self.stems[row]), self._opening(row)).split()
        rest = (word for word in words if re.sub(r"\W", "", fold(word)) not in said and not word.isdigit())
        return " ".join(dropwhile(lambda word: not is_telling(word), rest))

    def words(self, row: int) -> set[str]:
        return telling_words(readable(self.stems[row])) if self.stems[row] else set()

    def chapter(self, row: int) -> int | None:
        return chapter_number(self.stems[row])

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

    def kind(self, row: int) -> str:
        """Return a name that says only what kind of document this is, as Đề thi mẫu does, or else nothing."""
        if not self.stems[row] or self._opens_with_paragraph(row):
            return ""
        spelt = self._spelt(readable(self.stems[row]), self._opening(row))
        return spelt if " " in spelt and not spelt.isascii() and not is_telling(spelt) else ""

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
