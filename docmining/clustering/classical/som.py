"""Kohonen's self-organising map, trained in batches: neighbouring cells of a grid learn similar rows."""

from dataclasses import dataclass

import numpy as np

from docmining.parallel import thread_map
from docmining.vectors.arrays import Matrix, dense, group_sums, squared_lengths, unit_rows

LAST_RADIUS = 0.2  # so small that each cell ends at the centre of its own rows


@dataclass(frozen=True, eq=False)
class SomFit:
    labels: np.ndarray  # each row's cell; a cell may stay empty
    centres: np.ndarray
    error: float


def grid(k: int, width: int | None = None) -> np.ndarray:
    """Return the (row, column) of k cells that fill a grid, by default near-square, line by line."""
    return np.column_stack(np.divmod(np.arange(k), width or int(np.ceil(np.sqrt(k)))))


def som(
    rows: Matrix, cells: np.ndarray, metric: str = "cosine", rounds: int = 40, runs: int = 4, seed: int = 0
) -> SomFit:
    """Return the best of a few maps from random rows. The neighbourhood shrinks from half the grid to one cell."""
    spherical = metric == "cosine"
    rows = unit_rows(rows) if spherical else rows
    radii = np.geomspace(max(cells.max() / 2, 1), LAST_RADIUS, rounds)
    random = np.random.default_rng(seed)
    starts = [dense(rows[random.choice(rows.shape[0], len(cells), replace=False)]) for _ in range(runs)]
    fits = thread_map(lambda centres: train(rows, centres, cells, radii, spherical), starts)
    return min(fits, key=lambda fit: fit.error)


def train(rows: Matrix, centres: np.ndarray, cells: np.ndarray, radii: np.ndarray, spherical: bool) -> SomFit:
    """Each round moves every cell to the mean of all rows, weighted by how near on the grid their best cells are."""
    steps = ((cells[:, None] - cells) ** 2).sum(axis=2)

    def closeness() -> np.ndarray:
        return rows @ centres.T - squared_lengths(centres) / 2

    for radius in radii:
        labels = closeness().argmax(axis=1)
        sizes = np.bincount(labels, minlength=len(cells))
        # Grid distances are taken relative to the nearest filled cell, or a remote cell's weights would round to zero.
        won = steps[:, sizes > 0]
        weights = np.exp((won.min(axis=1, keepdims=True) - won) / (2 * radius**2))
        centres = weights @ group_sums(rows, labels, len(cells))[sizes > 0] / (weights @ sizes[sizes > 0])[:, None]
        centres = (unit_rows(centres) if spherical else centres).astype(rows.dtype)
    last = closeness()
    return SomFit(last.argmax(axis=1), centres, float((squared_lengths(rows) - 2 * last.max(axis=1)).sum()))
