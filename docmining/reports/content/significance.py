"""Which differences between shares are beyond chance, and so may be claimed in a report."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from datetime import date
from statistics import NormalDist
from typing import NamedTuple, TypeVar

import numpy as np

Key = TypeVar("Key", bound=Hashable)

_FALSE_ALARMS = 0.05  # the chance of any false claim, however many shares are tested at once (Bonferroni)
FEWEST = 30  # comments; a share of fewer is not compared
_ENOUGH = 100  # comments; a period with fewer, such as a month that has just begun, is joined to the one before
_LEAST_CHANGE = 0.01  # of a share; among very many comments, smaller ones are sure but do not matter
_LEAST_RATIO = 1.25  # to the share among all comments, for a cell to stand out
_MOST_CHANGES = 4


@dataclass(frozen=True)
class Span:
    """Whole months or weeks, from the day of their first comment to that of their last."""

    first: date
    last: date
    comments: int
    is_months: bool


class Periods(NamedTuple):
    earlier: Span
    latest: Span
    rows: np.ndarray  # of the comments in either
    is_latest: np.ndarray  # for each of those


def latest_periods(days: np.ndarray) -> Periods | None:
    """The last month and the one before it, or weeks if the months are too few. `days` has NaT for no date."""
    dated = np.flatnonzero(~np.isnat(days))
    if len(dated) < 2 * FEWEST:
        return None
    days, enough = days[dated], max(FEWEST, min(_ENOUGH, len(dated) // 3))
    months = days.astype("datetime64[M]")
    for is_months, ages in (True, (months.max() - months).astype(int)), (False, (days.max() - days).astype(int) // 7):
        ascending = np.sort(ages)
        is_latest = ages <= ascending[enough - 1]
        is_earlier = ~is_latest & (ages <= ascending[min(is_latest.sum() + enough, len(ages)) - 1])
        if is_earlier.sum() >= FEWEST:
            both, parts = is_earlier | is_latest, (days[is_earlier], days[is_latest])
            earlier, latest = (Span(part.min().item(), part.max().item(), len(part), is_months) for part in parts)
            return Periods(earlier, latest, dated[both], is_latest[both])
    return None


def find_changes(
    measures: Mapping[Key, np.ndarray], is_latest: np.ndarray, mixes: Mapping[str, np.ndarray], overall: Key
) -> dict[Key, str | None]:
    """The measures whose share changed, the surest first. Each says of every comment whether it counts.

    A change must hold within the classes of each of `mixes`, such as branches: if the latest comments merely come
    from other branches, it is given with that column's name instead of None. It must also hold apart from the surer
    changes, since one topic's surge lowers the share of all the others. The `overall` measure sums them up, so it is
    spared that.
    """
    level = _FALSE_ALARMS / len(measures)
    shifts = {key: flags[is_latest].mean() - flags[~is_latest].mean() for key, flags in measures.items()}
    chances = {
        key: fisher(flags[is_latest].sum(), is_latest.sum(), flags[~is_latest].sum(), (~is_latest).sum())
        for key, flags in measures.items()
        if abs(shifts[key]) >= _LEAST_CHANGE
    }

    def holds(key: Key, strata: np.ndarray) -> bool:
        return np.sign(shifts[key]) * _mantel_haenszel(measures[key], is_latest, strata) > -NormalDist().inv_cdf(
            level / 2
        )

    found: dict[Key, str | None] = {}
    surer = np.zeros(len(is_latest), int)  # a bit for each change that is claimed
    for key in sorted(chances, key=lambda key: (chances[key], -abs(shifts[key]))):
        is_full = sum(mix is None for mix in found.values()) == _MOST_CHANGES
        if chances[key] >= level or is_full or (key != overall and surer.any() and not holds(key, surer)):
            continue
        found[key] = next((column for column, classes in mixes.items() if not holds(key, classes)), None)
        if key != overall and found[key] is None:
            surer = 2 * surer + measures[key]
    return found


def differ(counts: np.ndarray, totals: np.ndarray) -> tuple[int, int] | None:
    """The positions of the highest share and the lowest, if they are further apart than any two would be by chance."""
    able = np.flatnonzero(totals >= FEWEST)
    if len(able) < 2:
        return None
    low, high = able[np.argsort(counts[able] / totals[able], kind="stable")[[0, -1]]].tolist()
    pairs = len(able) * (len(able) - 1) / 2
    return (high, low) if fisher(counts[high], totals[high], counts[low], totals[low]) < _FALSE_ALARMS / pairs else None


def stand_out(counts: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """For a table of counts out of each column's total: whether a cell's share is clearly above that of its row."""
    from scipy import special  # late, since most runs have no comments

    usual = counts.sum(axis=1, keepdims=True) / max(totals.sum(), 1)
    chances = np.where(counts > 0, special.bdtrc(np.maximum(counts - 1, 0), totals, usual), 1)
    return (chances * counts.size < _FALSE_ALARMS) & (counts >= _LEAST_RATIO * usual * totals)


def fisher(count: int, total: int, other_count: int, other_total: int) -> float:
    """Fisher's exact test that two shares are equal, as twice the smaller tail. scipy.stats is slow to import."""
    from scipy import special

    both = count + other_count
    possible = np.arange(max(0, both - other_total), min(both, total) + 1)
    cells = possible, total - possible, both - possible, other_total - both + possible
    chances = special.softmax(-special.gammaln(np.array(cells) + 1).sum(axis=0))
    return min(1.0, 2 * float(min(chances[possible <= count].sum(), chances[possible >= count].sum())))


def _mantel_haenszel(flags: np.ndarray, is_latest: np.ndarray, strata: np.ndarray) -> float:
    """The z score of a rise within the strata, with the correction for continuity."""
    size, latest, flagged = (np.bincount(strata, weights) for weights in (None, is_latest, flags))
    whole = np.maximum(size, 1)
    excess = (flags & is_latest).sum() - (latest * flagged / whole).sum()
    variance = (latest * (size - latest) * flagged * (size - flagged) / whole**2 / np.maximum(size - 1, 1)).sum()
    return float(np.sign(excess) * max(abs(excess) - 0.5, 0) / np.sqrt(variance)) if variance else 0.0
