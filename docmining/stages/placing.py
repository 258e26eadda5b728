"""How well each row fits its group, which other group is near, and which rows go to the tray."""

from dataclasses import dataclass

import numpy as np

from docmining.vectors.arrays import group_sums, unit_rows
from docmining.workers import blocks, thread_map

_LEAST_FIT = 0.2  # of the usual fit


@dataclass(frozen=True, eq=False)
class Places:
    labels: np.ndarray  # -1 in the tray
    fits: np.ndarray  # in the tray, with the nearest group
    seconds: np.ndarray  # the nearest group besides its own, or -1


def fits_nowhere(fits: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """Tell which documents belong in the tray, from their best fits and the fits of those already in groups."""
    return fits < _LEAST_FIT * np.median(usual)


def place(vectors: np.ndarray, labels: np.ndarray, use_tray: bool, fixed: np.ndarray) -> Places:
    """Without the tray, rows labelled -1 join their nearest group. `fixed` marks rows that never go to the tray."""
    k = labels.max() + 1
    best, runner_up, best_fits, own_fits = _nearest_two(vectors, labels, k)
    if use_tray:
        loose = (fits_nowhere(best_fits, own_fits[labels >= 0]) | ~vectors.any(axis=1)) & ~fixed
        remaining = np.bincount(labels[(labels >= 0) & ~loose], minlength=k)
        labels = np.where(loose & (remaining[labels] > 0), -1, labels)
    else:
        labels = np.where(labels < 0, best, labels)
    seconds = np.where(vectors.any(axis=1), np.where(best == labels, runner_up, best), -1)
    return Places(labels, own_fits, seconds)


def _nearest_two(vectors: np.ndarray, labels: np.ndarray, k: int) -> tuple[np.ndarray, ...]:
    centres = unit_rows(group_sums(vectors, labels, k))

    def search(block: slice) -> tuple[np.ndarray, ...]:
        cosines = vectors[block] @ centres.T
        rows, best = np.arange(len(cosines)), cosines.argmax(axis=1)
        best_fits, own_fits = cosines[rows, best], cosines[rows, np.where(labels[block] < 0, best, labels[block])]
        cosines[rows, best] = -np.inf
        return best, cosines.argmax(axis=1) if k > 1 else best - 1, best_fits, own_fits

    return tuple(map(np.concatenate, zip(*thread_map(search, blocks(len(vectors), 4096)), strict=True)))
