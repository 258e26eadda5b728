"""Runs of equal keys in arrays, which is how titles count phrases."""

import numpy as np

from docmining.language.lookups import scramble


def bring_together(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return an order that puts equal keys side by side, each kind in its old order, and where each kind starts."""
    # The index replaces the key's low bits, since sorting values is several times faster than a stable argsort.
    bits = np.uint64(len(keys).bit_length())
    packed = scramble(keys.astype(np.uint64, copy=False)) >> bits << bits | np.arange(len(keys), dtype=np.uint64)
    packed.sort()
    kinds = packed >> bits
    return (packed - (kinds << bits)).view(np.int64), run_starts(kinds)


def run_starts(*columns: np.ndarray) -> np.ndarray:
    """Return the rows that differ from the row before in any column."""
    differs = np.zeros(len(columns[0]), bool)
    differs[:1] = True
    for column in columns:
        differs[1:] |= column[1:] != column[:-1]
    return np.flatnonzero(differs)


def run_numbers(starts: np.ndarray, count: int) -> np.ndarray:
    """Return, for each of `count` rows, the number of the run that it is in."""
    return np.repeat(np.arange(len(starts)), np.diff(starts, append=count))


def best_of_runs(scores: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """Return the first row with the highest score in each run of equal owners."""
    starts = run_starts(owners)
    best = np.flatnonzero(scores == np.maximum.reduceat(scores, starts)[run_numbers(starts, len(scores))])
    return best[run_starts(owners[best])]
