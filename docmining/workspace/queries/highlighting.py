"""The parts of a text that a page highlights: given words, and what differs from another version.

The outcome is plain pieces of text, never markup.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise

from docmining.language.normalise import fold, move_tones

Marked = list[tuple[str, bool]]  # consecutive pieces, and whether each is marked

_BEFORE, _EXCERPT = 70, 240  # characters
_STRIDE = 20_000

_CONTEXT = 6  # words on either side: enough to tell which number or name it is
_LONGEST_SHOWN = 40  # words of one passage
_MOST_COMPARED = 1000  # words in a run of changed sentences; comparing them takes quadratic time
_PUNCTUATION = ".,;:!?…\"'“”‘’()"
_SENTENCE_END = re.compile(r"[.;:!?]$")

Span = tuple[int, int, int, int]  # start and end in the first sequence, then in the second


def mark(text: str, phrases: Iterable[str], ignore_accents: bool = False) -> Marked:
    pieces, position = [], 0
    for start, end in _spans(text, phrases, ignore_accents):
        pieces += [(text[position:start], False), (text[start:end], True)]
        position = end
    return [*pieces, (text[position:], False)]


def pages(text: str, size: int) -> list[str]:
    """Cut into parts of at most `size` characters: at a line's end if one is near, or else between words."""
    parts, start = [], 0
    while len(text) - start > size:
        breaks = (text.rfind(gap, start + size // 2, start + size) for gap in "\n ")
        end = next((at + 1 for at in breaks if at >= 0), start + size)
        parts.append(text[start:end])
        start = end
    return [*parts, text[start:]]


def paragraphs(pieces: Marked) -> list[Marked]:
    """Cut at the line breaks, and leave out the blank lines."""
    lines: list[Marked] = [[]]
    for piece, is_marked in pieces:
        first, *rest = piece.split("\n")
        lines[-1].append((first, is_marked))
        lines += [[(line, is_marked)] for line in rest]
    return [line for line in lines if any(piece.strip() for piece, _ in line)]


def first_place(text: str, phrases: list[str], ignore_accents: bool = False) -> int:
    """Where the text first has the first phrase or, failing that, any of them. Without any, its start."""
    parts = [(at, text[at : at + _STRIDE + _EXCERPT]) for at in range(0, len(text), _STRIDE)]
    hits = (
        at + start
        for wanted in (phrases[:1], phrases[1:])
        for at, part in parts
        for start, _ in _spans(part, wanted, ignore_accents)
    )
    return next(hits, 0)


def excerpt(text: str, phrases: list[str], ignore_accents: bool = False) -> Marked:
    """A few lines around the first place that has the phrases."""
    start = max(first_place(text, phrases, ignore_accents) - _BEFORE, 0)
    words = text[start : start + _EXCERPT].split()
    if start:
        words[:1] = ["…"]
    if start + _EXCERPT < len(text):
        words[-1:] = ["…"]
    return mark(" ".join(words), phrases, ignore_accents)


def _spans(text: str, phrases: Iterable[str], ignore_accents: bool) -> Iterator[tuple[int, int]]:
    spell = fold if ignore_accents else move_tones  # both keep every character in its place
    longest_first = sorted(filter(str.strip, phrases), key=len, reverse=True)
    if either := "|".join(r"[\W_]{1,3}".join(map(re.escape, spell(phrase).split())) for phrase in longest_first):
        for found in re.finditer(rf"(?<![^\W_])(?:{either})(?![^\W_])", spell(text), re.IGNORECASE):
            yield found.span()


@dataclass(frozen=True)
class Difference:
    before: str  # the words that lead up to it
    old: str
    new: str
    after: str


def differences(original: str, version: str) -> Iterator[Difference]:
    """In the order of the text. They are found as they are asked for."""
    old, new = _words(original), _words(version)
    for old_start, old_end, start, end in _changed_words(old, new):
        yield Difference(
            " ".join(new[max(start - _CONTEXT, 0) : start]),
            _passage(old[old_start:old_end]),
            _passage(new[start:end]),
            " ".join(new[end : end + _CONTEXT]),
        )


def _words(text: str) -> list[str]:
    return [word for word in text.split() if word.strip(_PUNCTUATION)]


def _changed_words(old: list[str], new: list[str]) -> Iterator[Span]:
    """Sentences are matched first, which is quick because few of them repeat, and then the words of the rest."""
    (old_keys, old_starts, old_sentences), (keys, starts, sentences) = _sentences(old), _sentences(new)
    for old_first, old_last, first, last in _changes(old_sentences, sentences, is_long=True):
        old_at, at = old_starts[old_first], starts[first]
        gone, come = old_keys[old_at : old_starts[old_last]], keys[at : starts[last]]
        for old_start, old_end, start, end in _changes(gone, come, is_long=len(come) > _MOST_COMPARED):
            yield old_at + old_start, old_at + old_end, at + start, at + end


def _sentences(words: list[str]) -> tuple[list[str], list[int], list[str]]:
    """Return each word as it is compared, where each sentence starts, and each sentence as it is compared."""
    keys = [word.strip(_PUNCTUATION) for word in move_tones(" ".join(words).lower()).split()]
    starts = [0, *(at for at, word in enumerate(words[:-1], 1) if _SENTENCE_END.search(word)), len(words)]
    return keys, starts, [" ".join(keys[start:end]) for start, end in pairwise(starts)]


def _changes(old: Sequence[str], new: Sequence[str], is_long: bool) -> list[Span]:
    opcodes = SequenceMatcher(None, old, new, autojunk=is_long).get_opcodes()
    return [(old_start, old_end, start, end) for kind, old_start, old_end, start, end in opcodes if kind != "equal"]


def _passage(words: list[str]) -> str:
    return " ".join(words[:_LONGEST_SHOWN]) + (" …" if len(words) > _LONGEST_SHOWN else "")
