"""Find listed phrases in text that is held as numbers, be those of words or of syllables."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from docmining.language.lookups import KeyNumbers, scramble

UNKNOWN = -1  # a unit that is part of no phrase
_SIEVE_BITS = 32


class _Level(NamedTuple):
    """The phrases' beginnings of one length. The arrays have a spare last item, which is where UNKNOWN leads."""

    numbers: KeyNumbers  # of each pair of a shorter beginning and the next unit; a first unit is its own number
    phrase: np.ndarray  # that ends here, or -1
    followers: np.ndarray  # the bits of the units that may come next


class PhraseMatcher:
    """A trie that takes whole arrays. Each unit has one bit of 32, which rules out most steps without a look-up."""

    def __init__(self, units: np.ndarray, sizes: np.ndarray, width: int) -> None:
        """Take the phrases' units end to end, each below `width` or UNKNOWN, and how many each phrase has."""
        self._width = width
        self._bits = np.append(1 << np.arange(width) % _SIEVE_BITS, 0).astype(np.uint32)
        self._levels: list[_Level] = []
        starts = np.cumsum(sizes) - sizes
        alive = np.flatnonzero(np.minimum.reduceat(units, starts) != UNKNOWN) if len(units) else starts
        nodes = units[starts[alive]]
        for size in count(1):
            numbers = KeyNumbers()
            if size > 1:
                nodes, _ = numbers.number(self._keys(nodes, units[starts[alive] + size - 1]))
            room = (len(numbers) if size > 1 else width) + 1
            level = _Level(numbers, np.full(room, -1), np.zeros(room, np.uint32))
            self._levels.append(level)
            is_whole = sizes[alive] == size
            level.phrase[nodes[is_whole]] = alive[is_whole]
            alive, nodes = alive[~is_whole], nodes[~is_whole]
            if not len(alive):
                break
            np.bitwise_or.at(level.followers, nodes, self._bits[units[starts[alive] + size]])

    def matches(self, text: np.ndarray, ends: np.ndarray) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
        """Yield each size, with where phrases of that size start and which they are. None runs over one of `ends`."""
        first, *longer = self._levels
        if first.phrase.max() >= 0:
            at = np.flatnonzero(first.phrase.take(text) >= 0)
            yield 1, at, first.phrase.take(text.take(at))
        bits = np.zeros(len(text) + 1, np.uint32)
        self._bits.take(text, out=bits[:-1], mode="wrap")
        bits[ends] = 0
        at = np.flatnonzero((first.followers.take(text) & bits[1:]) != 0)
        nodes = text.take(at)
        for size, level in enumerate(longer, 2):
            nodes = level.numbers.find(self._keys(nodes, text.take(at + size - 1)))
            phrases = level.phrase.take(nodes)
            yield size, at[phrases >= 0], phrases[phrases >= 0]
            goes_on = (level.followers.take(nodes) & bits.take(at + size)) != 0
            at, nodes = at[goes_on], nodes[goes_on]

    def _keys(self, nodes: np.ndarray, units: np.ndarray) -> np.ndarray:
        return scramble((nodes.astype(np.int64) * self._width + units).view(np.uint64))
