"""What differs between two versions of a text, word by word. Case, spacing and line breaks do not count."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise

from docmining.language.normalise import move_tones

_CONTEXT = 6  # words on either side: enough to tell which number or name it is
_LONGEST_SHOWN = 40  # words of one passage
_MOST_COMPARED = 1000  # words in a run of changed sentences; comparing them takes quadratic time
_PUNCTUATION = ".,;:!?…\"'“”‘’()"
_SENTENCE_END = re.compile(r"[.;:!?]$")

Span = tuple[int, int, int, int]  # start and end in the first sequence, then in the second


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
