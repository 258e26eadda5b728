"""Cosine k-means by single moves, for a few dozen rows.

In a small group a row is much of its own centre, so the usual rounds leave it where it started. Trying each move
with the centres it would give does not.
"""

import numpy as np

_RUNS = 40


def single_moves(rows: np.ndarray, k: int) -> np.ndarray:
    """Return the labels that give the groups' sums the greatest total length, of many runs made side by side."""
    products = (rows @ rows.T).astype(np.float64)
    own = products.diagonal()[:, None]
    labels = np.random.default_rng(0).permuted(np.tile(np.arange(len(rows)) % k, (_RUNS, 1)), axis=1)
    while True:
        member = labels[:, :, None] == np.arange(k)  # (runs, rows, groups), as are the arrays below
        with_group = products @ member
        squares = (with_group * member).sum(axis=1, keepdims=True)
        lengths = _root(squares)
        joining = _root(squares + 2 * with_group + own) - lengths
        leaving = ((_root(squares - 2 * with_group + own) - lengths) * member).sum(axis=2, keepdims=True)
        is_alone = (member & (member.sum(axis=1, keepdims=True) == 1)).any(axis=2, keepdims=True)
        gains = np.where(member | is_alone, 0, joining + leaving).reshape(_RUNS, -1)
        improving = np.flatnonzero(gains.max(axis=1) > 1e-6)
        if not len(improving):
            return labels[lengths.sum(axis=(1, 2)).argmax()]
        row, group = np.divmod(gains[improving].argmax(axis=1), k)
        labels[improving, row] = group


def _root(squares: np.ndarray) -> np.ndarray:
    return np.sqrt(np.maximum(squares, 0))
