"""Phrases as 64-bit keys, so that arrays can count them and look them up. A key is the same in every process."""

from collections.abc import Sequence

import numpy as np

from docmining.language.lookups import spans
from docmining.language.normalise import as_points

_BASE = np.uint64(0xD1342543DE82EF95)  # any odd number with well-mixed bits would do


def code_points(phrases: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Return the phrases' characters end to end, a space after each phrase, and how many each gave."""
    lengths = np.fromiter(map(len, phrases), np.intp, len(phrases)) + 1
    return as_points(" ".join([*phrases, ""])), lengths


def phrase_keys(phrases: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Return each phrase's key and shift. The key of "a b" is key(a) + shift(a) * key(b).

    A phrase therefore has one key, however the segmenter cut it into words.
    """
    letters, lengths = code_points(phrases)
    powers = np.cumprod(np.append(np.uint64(1), np.full(lengths.max(initial=0), _BASE)))
    weighted = letters * powers.take(spans(np.zeros_like(lengths), lengths))
    return np.add.reduceat(weighted, np.cumsum(lengths) - lengths), powers.take(lengths)
