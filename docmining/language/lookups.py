"""Look-ups that take whole arrays at once, where a dict would cost a Python step for every word.

There is a hash table, a 64-bit key for each phrase that is the same in every process, and a trie that finds phrases.
"""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from docmining.language.normalise import as_points

_ODD = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio

_BASE = np.uint64(0xD1342543DE82EF95)  # any odd number with well-mixed bits would do

UNKNOWN = -1  # a unit that is part of no phrase
_SIEVE_BITS = 32


def scramble(values: np.ndarray) -> np.ndarray:
    """Map uint64 values one to one onto values whose bits look random."""
    values = values * _ODD
    values ^= values >> np.uint64(29)
    values *= _ODD
    return values


def spans(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Return the ranges start, start + 1, … of the given lengths, end to end."""
    ends = np.cumsum(lengths)
    positions = np.repeat(starts - ends + lengths, lengths)
    positions += np.arange(len(positions))
    return positions


def distinct(values: np.ndarray) -> np.ndarray:
    """Return what np.unique does. It hashes whole numbers, which is far slower than sorting when many differ."""
    values = np.sort(values)
    return np.delete(values, np.flatnonzero(values[1:] == values[:-1]))


def places_of(wanted: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Return the place of each wanted key, or -1."""
    if not len(keys):
        return np.full(len(wanted), -1)
    order = np.argsort(keys)
    places = order.take(np.searchsorted(keys[order], wanted), mode="clip")
    return np.where(keys[places] == wanted, places, -1)


class Column:
    """An array that grows at its end in amortised constant time."""

    def __init__(self, dtype: type) -> None:
        self._room: np.ndarray = np.zeros(1024, dtype)
        self.values = self._room[:0]

    def __len__(self) -> int:
        return len(self.values)

    def extend(self, values: np.ndarray | list) -> None:
        start, end = len(self), len(self) + len(values)
        if end > len(self._room):
            self._room = np.resize(self._room, 2 * end)
        self._room[start:end] = values
        self.values = self._room[:end]


class KeyNumbers:
    """Gives each distinct scrambled key the next free number: a hash table with linear probing."""

    def __init__(self) -> None:
        self._keys = Column(np.uint64)
        self._rebuild(bits=14)

    def __len__(self) -> int:
        return len(self._keys)

    @property
    def keys(self) -> np.ndarray:
        """In the order of their numbers."""
        return self._keys.values

    def number(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the keys' numbers, and where in `keys` each newly given number first stands."""
        numbers = self.find(keys)
        unknown = np.flatnonzero(numbers < 0)
        known, missing = len(self), keys[unknown]
        self._keys.extend(distinct(missing))
        if 3 * len(self) > len(self._slots):
            self._rebuild(bits=(6 * len(self)).bit_length())
        else:
            self._place(np.arange(known, len(self)))
        numbers[unknown] = given = self.find(missing)
        firsts = np.full(len(self) - known, len(keys))
        np.minimum.at(firsts, given - known, unknown)
        return numbers, firsts

    def find(self, keys: np.ndarray) -> np.ndarray:
        """Return the keys' numbers, or -1 for those never seen."""
        if not len(self):
            return np.full(len(keys), -1)
        slots = self._home(keys)
        numbers = self._slots.take(slots).astype(np.intp)
        clashing = np.flatnonzero(self._keys.values.take(numbers) != keys)
        step = 0
        while len(clashing := clashing[numbers[clashing] >= 0]):
            step += 1
            numbers[clashing] = found = self._slots.take(slots[clashing] + step, mode="wrap")
            clashing = clashing[self._keys.values[found] != keys[clashing]]
        return numbers

    def _home(self, keys: np.ndarray) -> np.ndarray:
        return (keys >> self._shift).view(np.int64)

    def _rebuild(self, bits: int) -> None:
        self._slots = np.full(1 << bits, -1, np.int32)
        self._shift = np.uint64(64 - bits)
        self._place(np.arange(len(self)))

    def _place(self, numbers: np.ndarray) -> None:
        numbers = numbers[::-1]  # the last write wins, so the early keys, which are the common ones, need no probing
        slots = self._home(self._keys.values[numbers])
        while len(numbers):
            free = self._slots[slots] < 0
            self._slots[slots[free]] = numbers[free]
            unplaced = self._slots[slots] != numbers
            numbers, slots = numbers[unplaced], (slots[unplaced] + 1) % len(self._slots)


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


class _Level(NamedTuple):
    """The phrases' beginnings of one length. The arrays have a spare last item, which is where UNKNOWN leads."""

    numbers: KeyNumbers  # of each pair of a shorter beginning and the next unit; a first unit is its own number
    phrase: np.ndarray  # that ends here, or -1
    followers: np.ndarray  # the bits of the units that may come next


class PhraseMatcher:
    """Finds listed phrases in text that is held as numbers (units), be those of words or of syllables.

    It is a trie. Each node has a 32-bit Bloom filter of the units that may follow, which spares most look-ups.
    """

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
