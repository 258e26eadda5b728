"""The first lines of documents, as they can be read back from their words."""

import re
from dataclasses import replace

import numpy as np

from docmining.language.casing import capitalise
from docmining.language.normalise import fold
from docmining.papers.cues import CONTENTS, is_headline, is_letterhead
from docmining.titles.file_names import is_telling
from docmining.vectors.corpus import Corpus

OPENING_WORDS = 400  # of a document, in which its name's words and the end of its letterhead are looked for
_HEAD_LINE_WORDS = 20  # a longer line is the body's
_SECTION_SYLLABLES = 8  # a longer numbered line is an item of a list
# A numbered line that the next number does not follow at once, or the term that it goes on to define.
_SECTION = re.compile(
    r'\s*(?:\d\d?(?:\.\d+)*|[IVX]+) ?[.,)]\s*["“]?([^\W\d].*?)["”]?(?:[ :]*\n(?!\s*\d+[.,)] )| là một )'
)
_LABEL = re.compile(r" ?(?:[\d.]{1,5}|[IVX]+|-|(?i:bài|câu)(?: .*)?)")
# A section that any report may have, or the words that lead into a list.
_NO_SUBJECT = re.compile(
    r"^(?:mục đích|mục tiêu|đặt vấn đề|lý do|sự cần thiết|phạm vi|căn cứ|đặc điểm)|\b(?:chung|gồm|sau|đây|là|có)$"
)


def below_heads(corpus: Corpus) -> Corpus:
    """Leave out the lines of each document's letterhead and heading, so that no clause is taken from those."""
    is_break = corpus.vocabulary.forms_in(["\n"])
    starts = corpus.starts.copy()
    for row in _with_short_first_line(corpus):
        own, _ = corpus.flatten(slice(row, row + 1), OPENING_WORDS)
        heading, start = fold(corpus.entries[row].heading or "").split(), 0
        for end in (np.flatnonzero(is_break[own]) + 1).tolist():
            line = _written(corpus, own[start:end]).strip()
            is_heading = set(fold(line).split()) <= {word.rstrip(":") for word in heading} | set(heading)
            if end - start > _HEAD_LINE_WORDS or not (is_heading or is_letterhead(line)):
                break
            start = end
        starts[row] += start if starts[row] + start < corpus.ends[row] else 0
    return replace(corpus, starts=starts)


def _with_short_first_line(corpus: Corpus) -> list[int]:
    ids, lengths = corpus.flatten(slice(None), _HEAD_LINE_WORDS)
    return np.unique(np.repeat(np.arange(len(corpus)), lengths)[corpus.vocabulary.forms_in(["\n"])[ids]]).tolist()


def numbered_starts(corpus: Corpus) -> dict[int, str]:
    """Return the first words of the documents that may start with a numbered line, by row."""
    firsts, lengths = corpus.flatten(slice(None), 1)
    labels = [form for form in np.unique(firsts).tolist() if _LABEL.fullmatch(corpus.vocabulary.forms[form])]
    rows = np.flatnonzero(lengths)[np.isin(firsts, labels)].tolist()
    return {row: _written(corpus, corpus.flatten(slice(row, row + 1), _HEAD_LINE_WORDS)[0]) for row in rows}


def first_section(start: str) -> str:
    """Return the name of the numbered section with which a text starts, if that tells its subject."""
    found = _SECTION.match(start)
    name = found[1] if found else ""
    key = name.lower()
    is_name = key.count(" ") < _SECTION_SYLLABLES and is_telling(name) and is_headline(capitalise(name), key)
    return capitalise(name) if is_name and not CONTENTS.match(key) and not _NO_SUBJECT.search(key) else ""


def _written(corpus: Corpus, ids: np.ndarray) -> str:
    return "".join(map(corpus.vocabulary.forms.__getitem__, ids.tolist()))
