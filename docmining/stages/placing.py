"""How well each row fits its group, which other group is near, and which rows go to the tray."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from docmining.clustering.refining import cosines_without_self
from docmining.vectors.arrays import group_sums, unit_rows
from docmining.workers import blocks, thread_map

# Shares of the usual fit: by words alone, and by words and in the topic space where both are known.
_LEAST_FIT = 0.22
_DOUBTFUL_FIT, _VOUCHING_FIT = 0.35, 0.45


@dataclass(frozen=True, eq=False)
class Places:
    labels: np.ndarray  # -1 in the tray
    fits: np.ndarray  # in the tray, with the nearest group
    seconds: np.ndarray  # the nearest group besides its own, or -1


def fits_nowhere(fits: np.ndarray, usual: np.ndarray, least: float = _LEAST_FIT) -> np.ndarray:
    """Tell which documents belong in the tray, from their best fits and the fits of those already in groups."""
    return fits < least * np.median(usual)


def without_strays(vectors: np.ndarray, words: sparse.csr_array, labels: np.ndarray, fixed: np.ndarray) -> np.ndarray:
    """Label -1 the rows that share few words with any group, unless they are `fixed` or would leave a group empty.

    The topic space cannot tell alone, as it drops the very dimensions in which a stray differs from the rest. It can
    vouch for a short text that is on a group's subject in other words.
    """
    k = labels.max() + 1
    by_words, by_topic = (cosines_without_self(rows, labels, k).max(axis=1) for rows in (words, vectors))
    is_stray = fits_nowhere(by_words, by_words[labels >= 0], _DOUBTFUL_FIT) & ~fixed
    is_stray &= fits_nowhere(by_topic, by_topic[labels >= 0], _VOUCHING_FIT)
    remaining = np.bincount(labels[(labels >= 0) & ~is_stray], minlength=k)
    return np.where(is_stray & (remaining[labels] > 0), -1, labels)


def place(vectors: np.ndarray, labels: np.ndarray, use_tray: bool) -> Places:
    """Without the tray, rows labelled -1 join their nearest group."""
    k = labels.max() + 1
    centres = unit_rows(group_sums(vectors, labels, k))

    def search(block: slice) -> tuple[np.ndarray, ...]:
        cosines = vectors[block] @ centres.T
        rows, own = np.arange(len(cosines)), np.where(labels[block] < 0, cosines.argmax(axis=1), labels[block])
        fits, placed = cosines[rows, own], labels[block] if use_tray else own
        cosines[rows[placed >= 0], own[placed >= 0]] = -np.inf
        has_second = np.isfinite(cosines.max(axis=1)) & vectors[block].any(axis=1)
        return placed, fits, np.where(has_second, cosines.argmax(axis=1), -1)

    return Places(*map(np.concatenate, zip(*thread_map(search, blocks(len(vectors), 4096)), strict=True)))
