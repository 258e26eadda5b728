"""Look-up tables that take whole arrays at once, where a dict would cost a Python step for every word."""

import numpy as np

_ODD = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio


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
        numbers = numbers[::-1]  # the last write wins, and early keys are the common ones, which deserve their home
        slots = self._home(self._keys.values[numbers])
        while len(numbers):
            free = self._slots[slots] < 0
            self._slots[slots[free]] = numbers[free]
            unplaced = self._slots[slots] != numbers
            numbers, slots = numbers[unplaced], (slots[unplaced] + 1) % len(self._slots)
