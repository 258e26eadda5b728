"""The connected components of a page's ink: its letters and accents, without shadows and ruled lines."""

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageFilter
from scipy import ndimage

PAPER_CELL = 16  # pixels; the paper's own shade is judged over three such cells, which no stroke fills
DARKEST_PAPER = 60  # of 255; anything darker is a desk or a black border, whose grain must not become ink
INK_THRESHOLDS = (130, 205)  # of 255; outside these, Otsu's threshold parts two shades of ink, or of paper
SMALLEST_LETTER = 5  # pixels high
RULE_LETTERS = 4  # a straight stroke as long as this many letters are high is a ruled line
STAMP_WIDTHS = (0.08, 0.36)  # of the page's width
STAMP_HEIGHTS = (0.025, 0.16)  # of its height
FRAME_FILL = 0.35  # a frame inks less of its box than this
CELL_GRID = 4  # pixels; a table's cells are found on so coarse a grid, which closes small breaks in its rules

_TOUCHING = np.ones((3, 3), bool)


@dataclass(frozen=True, eq=False)
class Marks:
    """Connected patches of ink. Mark i has the label i + 1, and its box at place i of each array."""

    grey: np.ndarray  # the page on evenly white paper
    labels: np.ndarray
    left: np.ndarray
    top: np.ndarray
    right: np.ndarray
    bottom: np.ndarray
    frame: np.ndarray  # which stamp-sized frame or cell of a table holds the mark, from 1, or else 0
    table_rows: list[list[int]]  # the frames that are cells, from left to right


def find_marks(page: Image.Image) -> Marks:
    grey = _evenly_lit(page)
    ink = grey < _threshold(grey)
    labels, boxes = _label(ink)
    left, top, right, bottom = boxes.T
    heights = bottom - top
    letter_height = np.percentile(heights[heights >= SMALLEST_LETTER], 70) if (heights >= SMALLEST_LETTER).any() else 1
    rule = int(RULE_LETTERS * letter_height) | 1
    frames, ruled = [], np.zeros((grey.shape[0] // CELL_GRID + 1, grey.shape[1] // CELL_GRID + 1), bool)
    for mark in np.flatnonzero((right - left > rule) | (heights > rule)):
        box = np.s_[top[mark] : bottom[mark], left[mark] : right[mark]]
        own = labels[box] == mark + 1
        if (rules := _straight_strokes(own, rule)).any():
            ys, xs = np.nonzero(rules)
            ys, xs = ys + top[mark], xs + left[mark]
            if _is_frame(own, grey.shape):  # as far as its straight sides go, since it may touch letters
                frames.append((xs.min(), ys.min(), xs.max(), ys.max()))
            grey[ys, xs], ink[ys, xs], ruled[ys // CELL_GRID, xs // CELL_GRID] = 255, False, True
    if ruled.any():  # letters that touched a line are now free of it
        labels, boxes = _label(ink)
        left, top, right, bottom = boxes.T
    x, y = (left + right) // 2, (top + bottom) // 2
    cells, table_rows = _table_cells(ruled, letter_height / CELL_GRID)
    frame = cells[y // CELL_GRID, x // CELL_GRID]
    for number, (x0, y0, x1, y1) in enumerate(frames, cells.max() + 1):
        frame[(x0 <= x) & (x <= x1) & (y0 <= y) & (y <= y1)] = number
    return Marks(grey, labels, left, top, right, bottom, frame, table_rows)


def _table_cells(ruled: np.ndarray, letter_height: float) -> tuple[np.ndarray, list[list[int]]]:
    """Number the areas that rules close in. Return them, and the numbers of each row of a table from left to right.

    A row's cells begin and end level with each other. A broken rule joins two cells, which then belong to no row.
    """
    areas, _ = ndimage.label(~ndimage.binary_dilation(ruled, _TOUCHING))
    rows: list[list[tuple[slice, slice, int]]] = []
    for number, (down, across) in enumerate(ndimage.find_objects(areas), 1):
        if down.start and across.start and min(down.stop - down.start, across.stop - across.start) > letter_height:
            if row := next((row for row in rows if _distance(row[-1][0], down) < 2 * letter_height), None):
                row.append((down, across, number))
            else:
                rows.append([(down, across, number)])
    table_rows = [
        [number for *_, number in sorted(row, key=lambda cell: cell[1].start)] for row in rows if len(row) > 1
    ]
    if table_rows:  # a letter beside a rule is in the nearest cell
        areas = areas[tuple(ndimage.distance_transform_edt(areas == 0, return_distances=False, return_indices=True))]
    return areas * np.isin(areas, [number for row in table_rows for number in row]), table_rows


def _distance(one: slice, other: slice) -> int:
    return abs(one.start - other.start) + abs(one.stop - other.stop)


def _evenly_lit(page: Image.Image) -> np.ndarray:
    shade = page.reduce(PAPER_CELL // 4).filter(ImageFilter.MaxFilter(3)).reduce(4).filter(ImageFilter.MaxFilter(3))
    if np.asarray(shade).min() >= 250:
        return np.array(page)
    paper = np.asarray(shade.resize(page.size, Image.Resampling.BILINEAR))
    lit = np.minimum(np.asarray(page) * np.float32(255) / np.maximum(paper, 1), 255).astype(np.uint8)
    lit[paper < DARKEST_PAPER] = 255
    return lit


def _threshold(grey: np.ndarray) -> int:
    """Otsu's: the shade that best parts the dark pixels from the light."""
    counts = np.bincount(grey[::3, ::3].ravel(), minlength=256).astype(float)
    darker, sums = np.cumsum(counts), np.cumsum(counts * np.arange(256))
    spread = (sums[-1] * darker - sums * darker[-1]) ** 2 / np.maximum(darker * (darker[-1] - darker), 1)
    return int(np.clip(spread.argmax(), *INK_THRESHOLDS))


def _label(ink: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    labels, _ = ndimage.label(ink, _TOUCHING)
    boxes = [(x.start, y.start, x.stop, y.stop) for y, x in ndimage.find_objects(labels)]
    return labels, np.array(boxes, int).reshape(-1, 4)


def _is_frame(mark: np.ndarray, page_shape: tuple[int, ...]) -> bool:
    height, width = np.divide(mark.shape, page_shape)
    fits = STAMP_WIDTHS[0] < width < STAMP_WIDTHS[1] and STAMP_HEIGHTS[0] < height < STAMP_HEIGHTS[1]
    return fits and mark.mean() < FRAME_FILL


def _straight_strokes(mark: np.ndarray, length: int) -> np.ndarray:
    """Level and upright strokes of at least this length, with their ragged edges."""
    strokes = np.zeros_like(mark)
    for axis in (0, 1):
        if mark.shape[axis] > length:
            cores = ndimage.minimum_filter1d(mark, length, axis, mode="constant")
            strokes |= ndimage.maximum_filter(cores, (length, 3) if axis == 0 else (3, length))
    return strokes
