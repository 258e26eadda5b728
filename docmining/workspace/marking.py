"""Finding words in a text in order to mark them. The outcome is plain pieces of text, never markup."""

import re
from collections.abc import Iterable, Iterator

from docmining.language.normalise import fold, move_tones

Marked = list[tuple[str, bool]]  # consecutive pieces, and whether each is marked

_BEFORE, _EXCERPT = 70, 240  # characters
_STRIDE = 20_000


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
