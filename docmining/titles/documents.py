"""A title for each document: a heading that is its own, else its file's name, else the best clause of its opening."""

import re
from collections import ChainMap, Counter
from dataclasses import replace
from functools import cached_property
from itertools import permutations

import numpy as np

from docmining.language.casing import capitalise
from docmining.language.normalise import fold
from docmining.papers.lines import KIND, TITLED_CHAPTER, is_letterhead, is_person
from docmining.papers.opening import SHORT_COMMENT, is_comment
from docmining.titles.clauses import best_clauses
from docmining.titles.file_names import (
    chapter_number,
    is_telling,
    readable,
    respelt,
    spellings_of,
    stem_of,
    telling_words,
)
from docmining.values.documents import Document
from docmining.vectors.corpus import Corpus

_MANY = 3  # documents; a line or a name that this many share does not tell them apart
_OPENING_WORDS = 400  # of a document, in which its name's words and the end of its letterhead are looked for
_HEAD_LINE_WORDS = 20  # a longer line is the body's
_PARAGRAPH_WORDS = 40
_BARE_CHARACTERS = 40  # no longer heading is just a kind or a number
_SLIGHT_SYLLABLES = 3  # a heading no longer than this may be a section's
_NO_NUMBERING = str.maketrans("", "", "0123456789 _-.()")


def title_documents(corpus: Corpus) -> list[str]:
    """Return a title for each document. None is empty: a document without words goes by its name."""
    entries, uses, names = corpus.entries, _heading_uses(corpus), _Names(corpus)
    is_bare = [bool(entry.heading and _is_bare(entry.heading, entry)) for entry in entries]
    titles = [_title(entry, is_bare[row], uses, names, row) for row, entry in enumerate(entries)]
    lacking = [
        row
        for row, (title, entry) in enumerate(zip(titles, entries, strict=True))
        if not title or (is_bare[row] if title == entry.heading else entry.heading and _is_bare(title, entry))
    ]
    for row, clause in zip(lacking, best_clauses(_below_heads(corpus.select(np.array(lacking, int)))), strict=True):
        titles[row] = _joined(titles[row] or names.kind(row), clause) or entries[row].name
    return titles


def _joined(kind: str, clause: str) -> str:
    if not kind or fold(clause).startswith(f"{fold(kind)} "):
        return clause
    return kind if fold(clause) in fold(kind) else f"{kind}: {clause}"


class _Names:
    """The names of a collection's files, as titles."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        stems = list(map(stem_of, corpus.entries))
        series = "\0".join(stems).translate(_NO_NUMBERING).split("\0")  # scan-001 and scan-002 are one series
        sizes = Counter(series)
        self.stems = [stem if sizes[one] < _MANY else "" for stem, one in zip(stems, series, strict=False)]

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
        ids, _ = self._corpus.flatten(slice(row, row + 1), _OPENING_WORDS)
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


def _heading_uses(corpus: Corpus) -> Counter[str]:
    """How many documents offer each line as a heading. Copies, which have one length or one number, count once."""
    offers = {
        (line.lower(), entry.record.number or length)
        for entry, length in zip(corpus.entries, (corpus.ends - corpus.starts).tolist(), strict=True)
        if entry.heading
        for line in (entry.heading, *entry.prominent)
    }
    return Counter(line for line, _ in offers)


def _title(entry: Document, is_bare: bool, uses: Counter[str], names: _Names, row: int) -> str:
    heading, record = entry.heading, entry.record
    if not heading:
        return _whole(entry.text) if is_comment(entry) else names.title(row, "", is_bare=True) or ""
    sharing = uses[heading.lower()]
    own = [line for line in entry.prominent if uses[line.lower()] < max(sharing / 2, _MANY)]
    if sharing < _MANY and not is_bare:
        is_stated = record.is_paper or entry.fields is not None  # pages and e-mails have fields
        return heading if is_stated or not names.stems[row] else _agreeing_with_name(heading, own, names, row)
    if record.kind and record.number:
        return f"{heading} số {record.number}"
    if own and not _is_bare(own[0], entry):
        return f"{heading}: {own[0]}" if is_bare else own[0]
    # Even a bare line of its own, such as Bài 1: Giới thiệu, tells it from the others.
    return names.title(row, heading, is_bare) or " - ".join([heading, *own[:1]])


def _agreeing_with_name(heading: str, others: list[str], names: _Names, row: int) -> str:
    """The name that its owner gave a file tells its title from a slogan, a preface or a first question above that."""
    is_slight = not heading.isupper() and (heading.count(" ") < _SLIGHT_SYLLABLES or heading.endswith("?"))
    if others and (chapter := names.chapter(row)) and not TITLED_CHAPTER.match(heading.lower()):
        heading = next((line for line in others if chapter_number(line) == chapter), heading)
    named = names.words(row) if others or is_slight else set()
    if not named or _bears_out(heading, named, wholly=heading.endswith("?")):
        return heading
    for line in others:
        if _bears_out(line, named) and not line.endswith("?"):
            return f"{heading}: {line}" if KIND.match(heading.lower()) and not KIND.match(line.lower()) else line
    is_named = is_slight and len(named) > 1 and not TITLED_CHAPTER.match(heading.lower())
    return (is_named and names.title(row, heading, is_bare=heading.endswith("?"))) or heading


def _bears_out(line: str, named: set[str], wholly: bool = False) -> bool:
    """Whether a line has half or all of a name's words. It may write two of them as one, as in Map Box."""
    words = telling_words(line)
    found = named & words | {part for pair in permutations(named, 2) if "".join(pair) in words for part in pair}
    return len(found) == len(named) if wholly else 2 * len(found) >= len(named)


def _below_heads(corpus: Corpus) -> Corpus:
    """Leave out the lines of each document's letterhead and heading, so that no clause is taken from those."""
    ids, lengths = corpus.flatten(slice(None), _HEAD_LINE_WORDS)
    is_break = corpus.vocabulary.forms_in(["\n"])
    starts = corpus.starts.copy()
    for row in np.unique(np.repeat(np.arange(len(corpus)), lengths)[is_break[ids]]).tolist():
        own, _ = corpus.flatten(slice(row, row + 1), _OPENING_WORDS)
        heading, start = fold(corpus.entries[row].heading or "").split(), 0
        for end in (np.flatnonzero(is_break[own]) + 1).tolist():
            line = "".join(corpus.vocabulary.forms[form] for form in own[start:end].tolist()).strip()
            is_heading = set(fold(line).split()) <= {word.rstrip(":") for word in heading} | set(heading)
            if end - start > _HEAD_LINE_WORDS or not (is_heading or is_letterhead(line)):
                break
            start = end
        starts[row] += start if starts[row] + start < corpus.ends[row] else 0
    return replace(corpus, starts=starts)


def _whole(comment: str) -> str:
    """A comment is never cut down to one of its clauses, which could turn a complaint into praise."""
    line = re.sub(r"(?<=\w)\s*\n\s*", ". ", comment.strip())
    line = " ".join(line.split()).rstrip(".,;: ")
    line = line if len(line) <= SHORT_COMMENT else line[:SHORT_COMMENT].rsplit(" ", 1)[0].rstrip(".,;: ") + "…"
    return line and capitalise(line)


def _is_bare(heading: str, entry: Document) -> bool:
    """Whether it gives just a kind or a number, as Giấy mời and Bài tập chương 1 do."""
    if len(heading) > _BARE_CHARACTERS:
        return False
    return heading == entry.record.kind or bool(KIND.fullmatch(heading.lower())) or not is_telling(heading)
