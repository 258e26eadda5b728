"""Offices file papers by kind, and a group's headings say it: Đơn xin nghỉ phép, Quyết định bổ nhiệm."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import takewhile

import numpy as np

from docmining.language.headings import kind_length
from docmining.language.segmenter import tokenize
from docmining.language.wordlists import as_term, word_set
from docmining.titles.spelling import lower_capitals

_LEAST_SHARE = 0.6
_MOST_SYLLABLES = 8
_FILLER = re.compile(r"\(?\b(?:v/v:?|về việc|ve viec) ", re.IGNORECASE)
_OPENING = re.compile(r"(?:[^\W\d_]+(?: |$|(?=[,:.)]))){1,12}")


def shared_kind(headings: list[str], stop_words: Collection[str]) -> tuple[str, np.ndarray] | None:
    """Return the words that most of the headings start with, if they name a kind of paper, and which headings do."""
    least = _LEAST_SHARE * len(headings)
    if not headings or sum(map(bool, headings)) < least:
        return None
    openings = [_opening(heading) if kind_length(heading) else "" for heading in headings]
    syllables = [tuple(as_term(opening).split()) for opening in openings]
    shared: tuple[str, ...] = ()
    while votes := Counter(own[: len(shared) + 1] for own in syllables if own[: len(shared)] == shared != own):
        longer, count = votes.most_common(1)[0]
        if count < least:
            break
        shared = longer
    if not shared:
        return None
    holders = np.array([own[: len(shared)] == shared for own in syllables])
    model = min((openings[at] for at in np.flatnonzero(holders)), key=str.isupper)
    text = _whole_words(model, len(shared))
    is_wanted = text and not any(f" {word} " in f" {as_term(text)} " for word in stop_words)
    return (text, holders) if is_wanted else None


def _opening(heading: str) -> str:
    found = _OPENING.match(_FILLER.sub("", heading))
    return found[0].strip() if found else ""


def _whole_words(opening: str, count: int) -> str:
    """Return at most `count` syllables, ending neither inside a word nor on a stop word."""
    stops, size = word_set("stopwords-vi"), kind_length(opening)
    if count < opening[:size].count(" ") + 1:
        return ""
    first, *others = lower_capitals(opening[size:]).split() or [""]
    words = [opening[:size].lower(), *tokenize(" ".join([first.lower() if first.istitle() else first, *others]))]
    ends = np.cumsum([word.count(" ") + 1 for word in words])
    words = words[: np.searchsorted(ends, count, "right")]
    if count > _MOST_SYLLABLES:  # too long to give whole, so stop where its first part does
        words = list(takewhile(lambda word: as_term(word) not in stops, words))
        words = words if " ".join(words).count(" ") < _MOST_SYLLABLES else words[:1]
    while len(words) > 1 and as_term(words[-1]) in stops:
        words.pop()
    return " ".join(words)
