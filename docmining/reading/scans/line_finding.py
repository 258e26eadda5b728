"""Finding the printed lines on a page, and cutting each one out straight.

The ink's connected components (marks) are cleared of shadows and ruled lines, and chained into lines. Tesseract can
find lines itself, but it cuts off the upper of two stacked accents, and so reads "tổ" as "tô".
Lengths are in capital heights unless they say otherwise.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from PIL import Image, ImageFilter
from scipy import ndimage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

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

# Two marks are neighbours in a line if, measured by the taller one's height, they are alike, level and near.
HEIGHT_RATIO = 2.1
CENTRE_OFFSET = 0.42
WIDEST_SPACE = 1.7
NEIGHBOURS = 6

FEW_LETTERS = 8  # too few to show a slope or a size of their own
CURVE_LETTERS = 30  # enough to show how a photographed page bends
ACCENTS_ABOVE, TAILS_BELOW = 1.45, 0.3  # a mark that reaches this near to the baseline belongs to the line
SIDE_MARGIN = 0.9  # takes in the quotes and stops at a line's ends
EDGE_PIXELS = 1  # left blank at each end of a strip
STRIP_BELOW = 0.28  # the share of a strip's height that lies under the baseline
STRIP_PIXELS = 36  # the height that the model takes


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


@dataclass(frozen=True, eq=False)
class Line:
    """A run of letters with no wide gap in it."""

    marks: np.ndarray
    left: int
    right: int
    baseline: np.ndarray  # the coefficients of y as a polynomial in x
    height: float  # of a capital, in pixels
    frame: int

    def y_at(self, x: float | np.ndarray) -> np.ndarray:
        return np.polyval(self.baseline, x)

    @property
    def slope(self) -> float:
        return float(self.y_at(self.right) - self.y_at(self.left)) / (self.right - self.left)


def find_lines(marks: Marks) -> list[Line]:
    """The lines, those with the most letters first."""
    chains = sorted(_chains(marks), key=len, reverse=True)
    long = [_fitted(marks, chain) for chain in chains if len(chain) >= FEW_LETTERS]
    usual = float(np.median([line.height for line in long])) if long else 0
    x, y = (marks.left + marks.right) / 2, (marks.top + marks.bottom) / 2
    is_taken = np.zeros(len(x), bool)
    lines = []
    for number, chain in enumerate(chains):
        if is_taken[chain].mean() > 0.5:  # accents of a longer line
            continue
        line = long[number] if number < len(long) else _fitted(marks, chain, usual)
        if len(chain) < FEW_LETTERS and line.height < 0.55 * usual:  # specks
            continue
        above = line.y_at(x) - y
        is_taken |= (
            (above < 1.15 * ACCENTS_ABOVE * line.height)
            & (above > -1.3 * TAILS_BELOW * line.height)
            & (x > line.left - SIDE_MARGIN * line.height)
            & (x < line.right + SIDE_MARGIN * line.height)
        )
        lines.append(line)
    return lines


def page_slope(lines: list[Line]) -> float:
    slopes = [line.slope for line in lines[:15] if len(line.marks) >= FEW_LETTERS]
    return float(np.median(slopes)) if slopes else 0


def cut_out(marks: Marks, line: Line, strip_height: float) -> Image.Image:
    """The line alone, straightened, in a strip that is `strip_height` capitals high."""
    rows, columns = marks.grey.shape
    margin, height = round(SIDE_MARGIN * line.height), round(strip_height * line.height)
    xs = np.arange(max(line.left - margin, 0), min(line.right + margin, columns))
    tops = np.rint(line.y_at(xs) - (1 - STRIP_BELOW) * height).astype(int)
    strip, labels = np.full((height, len(xs)), 255, np.uint8), np.zeros((height, len(xs)), int)
    for start, end in pairwise([0, *np.flatnonzero(np.diff(tops)) + 1, len(xs)]):  # each level stretch of the line
        top = tops[start]
        first, last = min(max(top, 0), rows), min(max(top + height, 0), rows)
        source, target = np.s_[first:last, xs[0] + start : xs[0] + end], np.s_[first - top : last - top, start:end]
        if first < last:
            strip[target], labels[target] = marks.grey[source], marks.labels[source]
    baseline = line.y_at((marks.left + marks.right) / 2)
    is_foreign = (
        (marks.bottom < baseline - ACCENTS_ABOVE * line.height)
        | (marks.top > baseline + TAILS_BELOW * line.height)
        | (marks.top < baseline - (1 - STRIP_BELOW) * height) & (marks.bottom < baseline - line.height)
        | (marks.frame != line.frame)
    )
    foreign = np.append(False, is_foreign)[labels]
    foreign[1:] |= foreign[:-1]  # with their blurred edges
    foreign[:-1] |= foreign[1:]
    foreign[:, 1:] |= foreign[:, :-1]
    foreign[:, :-1] |= foreign[:, 1:]
    strip[foreign] = 255
    inked = np.flatnonzero(((labels > 0) & (strip < 255)).any(axis=0))
    if len(inked):  # trim the blank ends, where Tesseract tends to read a mark that is not there
        strip = strip[:, max(inked[0] - EDGE_PIXELS, 0) : inked[-1] + 1 + EDGE_PIXELS]
    width = max(round(strip.shape[1] * STRIP_PIXELS / height), 1)
    return Image.fromarray(strip).resize((width, STRIP_PIXELS), Image.Resampling.LANCZOS)


def _chains(marks: Marks) -> list[np.ndarray]:
    heights = marks.bottom - marks.top
    letters = np.flatnonzero((heights >= SMALLEST_LETTER) & (heights < max(marks.grey.shape) / 12))
    if len(letters) < 2:
        return []
    left, right, height, frame = (values[letters] for values in (marks.left, marks.right, heights, marks.frame))
    y = marks.top[letters] + height / 2
    # Stretching the page downwards brings a letter's neighbours in the line nearer than the accents above it.
    _, near = KDTree(np.c_[left, 3 * y]).query(np.c_[right, 3 * y], min(NEIGHBOURS, len(letters)))
    one, other = np.repeat(np.arange(len(letters)), near.shape[1]), near.ravel()
    taller, shorter = np.maximum(height[one], height[other]), np.minimum(height[one], height[other])
    is_linked = (
        (taller <= HEIGHT_RATIO * shorter)
        & (abs(y[one] - y[other]) <= CENTRE_OFFSET * taller)
        & (np.maximum(left[other] - right[one], left[one] - right[other]) <= WIDEST_SPACE * taller)
        & (frame[one] == frame[other])
    )
    links = coo_array((np.ones(is_linked.sum()), (one[is_linked], other[is_linked])), (len(letters),) * 2)
    _, chain = connected_components(links, directed=False)
    return np.split(letters[np.argsort(chain, kind="stable")], np.cumsum(np.bincount(chain))[:-1])


def _fitted(marks: Marks, chain: np.ndarray, usual_height: float = 0) -> Line:
    x, bottom = (marks.left[chain] + marks.right[chain]) / 2, marks.bottom[chain]
    heights = bottom - marks.top[chain]
    baseline = np.array([np.median(bottom[heights >= 0.6 * heights.max()])])
    if len(chain) >= FEW_LETTERS:
        sits = np.ones(len(chain), bool)
        for degree in (1, 1, 2 if len(chain) >= CURVE_LETTERS else 1):  # each round drops more tails and accents
            baseline = np.linalg.lstsq(np.vander(x[sits], degree + 1), bottom[sits])[0]
            offsets = bottom - np.polyval(baseline, x)
            misses = abs(offsets - np.median(offsets))
            sits = misses <= max(np.percentile(misses, 60), 1)
    # Capitals and tall letters are a third of any text, and few have an accent that touches them.
    height = max(float(np.percentile(np.polyval(baseline, x) - marks.top[chain], 85)), SMALLEST_LETTER)
    if 0.6 * usual_height < height < usual_height:  # a word such as "ngay" has no tall letter
        height = usual_height
    left, right = int(marks.left[chain].min()), int(marks.right[chain].max())
    return Line(chain, left, right, baseline, height, int(marks.frame[chain[0]]))
