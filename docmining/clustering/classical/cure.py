"""CURE (Guha, Rastogi and Shim): merge groups by their nearest representatives, which are scattered members drawn
part of the way to the group's mean."""

from dataclasses import dataclass

import numpy as np

from docmining.clustering.distances import row_blocks
from docmining.clustering.partitions import renumber
from docmining.vectors.arrays import squared_lengths, unit_rows

CURE_ROWS = 3_000  # merging is quadratic, so past this many it works on a sample
_OUTLIER_STAGE = 3  # as its authors advise


@dataclass(frozen=True, eq=False)
class CureFit:
    points: np.ndarray  # the representatives
    owners: np.ndarray  # the group of each

    def predict(self, rows: np.ndarray) -> np.ndarray:
        """Give each row the group of its nearest representative."""
        rows = rows.astype(np.float64)
        parts = (_squares(rows[block], self.points).argmin(axis=1) for block in row_blocks(len(rows), len(self.points)))
        return self.owners[np.concatenate(list(parts))]


def cure(
    rows: np.ndarray,
    k: int,
    metric: str = "cosine",
    representatives: int = 10,
    shrink: float = 0.3,
    outliers: bool = True,
) -> CureFit:
    """Group dense rows by cosine or Euclidean distance. The cost is quadratic, so pass a sample of a large set."""
    groups = _Groups(rows.astype(np.float64), representatives, shrink, spherical=metric == "cosine")
    if outliers:
        # Outliers are slow to join. So set aside the rows still alone when a third as many groups as rows are left,
        # and at 3k groups, those of under half the average size.
        late = _OUTLIER_STAGE * k
        for stage, least in (len(rows) // _OUTLIER_STAGE, 2), (late, len(rows) / late / 2):
            if stage >= late:
                groups.merge_down_to(stage)
                groups.drop_smaller_than(least, keep=k)
    groups.merge_down_to(k)
    standing = np.flatnonzero(groups.represents)
    return CureFit(groups.points[standing], renumber(groups.of[standing]))


def _squares(these: np.ndarray, those: np.ndarray) -> np.ndarray:
    return squared_lengths(these)[:, None] - 2 * these @ those.T + squared_lengths(those)


class _Groups:
    """A group is identified by the number of one of its rows. `points[i]` is row i, shrunken if it represents one."""

    def __init__(self, rows: np.ndarray, representatives: int, shrink: float, spherical: bool) -> None:
        rows = unit_rows(rows) if spherical else rows
        self.rows, self.representatives, self.shrink, self.spherical = rows, representatives, shrink, spherical
        self.count = len(rows)
        self.of = np.arange(len(rows))
        self.points = rows.copy()
        self.represents = np.ones(len(rows), bool)
        self.gaps = _squares(rows, rows)
        np.fill_diagonal(self.gaps, np.inf)
        self.bounds = self.gaps.min(axis=1)  # no group has a neighbour nearer than this

    def merge_down_to(self, count: int) -> None:
        while self.count > count:
            first = self.bounds.argmin()
            second = self.gaps[first].argmin()
            if self.gaps[first, second] > self.bounds[first]:
                self.bounds[first] = self.gaps[first, second]
            else:
                self._retire(second, heir=first)
                self._represent(first)

    def drop_smaller_than(self, least: float, keep: int) -> None:
        names, sizes = np.unique(self.of[self.of >= 0], return_counts=True)
        spare = np.argsort(-sizes, kind="stable")[keep:]
        for name in names[spare[sizes[spare] < least]]:
            self._retire(name, heir=-1)

    def _retire(self, name: int, heir: int) -> None:
        members = self.of == name
        self.of[members], self.represents[members] = heir, False
        self.gaps[:, name] = self.bounds[name] = np.inf
        self.count -= 1

    def _represent(self, name: int) -> None:
        members = np.flatnonzero(self.of == name)
        mean = self.rows[members].mean(axis=0)
        chosen = members[_scattered(self.rows[members] - mean, self.representatives)]
        self.points[chosen] = self.rows[chosen] + self.shrink * (mean - self.rows[chosen])
        if self.spherical:  # shrinking shortens them, and a short vector is near to every row
            self.points[chosen] = unit_rows(self.points[chosen])
        self.represents[members] = False
        others = np.flatnonzero(self.represents)
        self.represents[chosen] = True
        gaps = np.full(len(self.rows), np.inf)
        np.minimum.at(gaps, self.of[others], _squares(self.points[chosen], self.points[others]).min(axis=0))
        self.gaps[name] = self.gaps[:, name] = gaps
        np.minimum(self.bounds, gaps, out=self.bounds)
        self.bounds[name] = gaps.min()


def _scattered(offsets: np.ndarray, most: int) -> np.ndarray:
    """Pick the row farthest from the mean, then again and again the one farthest from all those picked."""
    if len(offsets) <= most:
        return np.arange(len(offsets))
    lengths = squared_lengths(offsets)
    picked, apart = [lengths.argmax()], np.full(len(offsets), np.inf)
    while len(picked) < most:
        apart = np.minimum(apart, lengths - 2 * offsets @ offsets[picked[-1]] + lengths[picked[-1]])
        picked.append(apart.argmax())
    return np.array(picked)
