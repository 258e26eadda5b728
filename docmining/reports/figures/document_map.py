"""The map: a dot for each document, in its group's colour."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from markupsafe import Markup, escape

from docmining.reports.common import Translate, shorten
from docmining.reports.figures.drawing import Lookup, colour_class, template
from docmining.values.results import Group

MOST_DOTS = 3000
_MOST_NAMED = 100  # groups
_WIDTH = 1000
# Titles are laid out once for each range of widths in figures.css, at the narrowest of the range, in pixels.
_SCREENS = {"narrow": 300, "medium": 520, "wide": 780}
_LETTER, _LINE = 7.0, 15  # pixels
_LONGEST = 26  # letters in a line


class Label(NamedTuple):
    x: float  # as a share of the map
    y: float
    above: bool  # it stands on this point and not around it
    lines: Sequence[str]

    @property
    def rise(self) -> float:
        """Return how many pixels above the point its top is."""
        return _LINE * len(self.lines) * (1 if self.above else 0.5)


def document_map(
    points: np.ndarray,
    membership: np.ndarray,
    groups: Sequence[Group],
    name: Lookup,
    link: Lookup | None = None,
    group_link: Lookup | None = None,
    translate: Translate = str,
) -> Markup:
    """Draw the points of `vectors.map.layout`.

    `membership` holds each point's group id, or -1. Groups are numbered in the order given. `name` and `link` are
    called with the row of each drawn point, of which there are at most about MOST_DOTS; `group_link` with a group's id.
    """
    membership = np.asarray(membership)
    if not len(membership):
        return Markup()
    points, height = _fit(np.asarray(points, float))
    ids, sizes = np.unique(membership, return_counts=True)
    rows_of = dict(zip(ids.tolist(), np.split(np.argsort(membership, kind="stable"), sizes.cumsum()[:-1]), strict=True))
    drawn = _thin(rows_of, len(membership))
    count = sum(map(len, drawn.values()))
    radius = round(float(np.clip(0.17 * np.sqrt(_WIDTH * height / count), 3, 9)), 1)
    named = [group for group in groups if group.id in rows_of][:_MOST_NAMED]
    numbers = [_number(at, points[rows_of[group.id]], radius, height) for at, group in enumerate(named, 1)]
    return template(
        "map",
        translate,
        width=_WIDTH,
        height=height,
        dots=Markup("".join(_dots(id, rows, points, radius, name, link) for id, rows in drawn.items())),
        labels={screen: _labels(named, numbers, px, px * height / _WIDTH) for screen, px in _SCREENS.items()},
        groups=named,
        unnamed=len(ids[ids >= 0]) - len(named),
        sizes={id: len(rows) for id, rows in rows_of.items()},
        group_link=group_link,
        drawn=count,
        total=len(membership),
    )


def _fit(points: np.ndarray) -> tuple[np.ndarray, int]:
    """Centre the points on a page of about their own shape, and return its height."""
    low, high = points.min(axis=0), points.max(axis=0)
    span = np.maximum(high - low, 1e-6)
    height = int(_WIDTH * np.clip(span[1] / span[0], 0.45, 0.75))
    page = np.array([_WIDTH, height])
    border = 50 if len(points) > 200 else 130  # the titles of small groups reach past their dots
    return (points - (low + high) / 2) * ((page - border) / span).min() + page / 2, height


def _thin(rows_of: dict[int, np.ndarray], total: int) -> dict[int, np.ndarray]:
    """Keep the same share of every group, but a few dots even of the smallest."""
    least = min(5, MOST_DOTS // len(rows_of))
    kept = {id: min(len(rows), max(least, len(rows) * MOST_DOTS // total)) for id, rows in rows_of.items()}
    return {id: rows[np.arange(kept[id]) * len(rows) // kept[id]] for id, rows in rows_of.items() if kept[id]}


def _dots(group: int, rows: np.ndarray, points: np.ndarray, radius: float, name: Lookup, link: Lookup | None) -> str:
    dots = []
    for row, (x, y) in zip(rows.tolist(), points[rows].round().astype(int).tolist(), strict=True):
        dot = f'<circle cx="{x}" cy="{y}" r="{radius}"><title>{escape(name(row))}</title></circle>'
        # Thousands of tab stops would trap a keyboard; the legend leads to the same documents.
        dots.append(f'<a href="{escape(link(row))}" tabindex="-1">{dot}</a>' if link else dot)
    return f'<g class="{colour_class(group)}">{"".join(dots)}</g>'


def _number(position: int, points: np.ndarray, radius: float, height: int) -> Label:
    x, y = points.mean(axis=0)
    above = len(points) < 25  # a label on top of a small group would hide much of it
    return Label(x / _WIDTH, (points[:, 1].min() - radius if above else y) / height, above, [str(position)])


def _labels(groups: Sequence[Group], numbers: Sequence[Label], width: float, height: float) -> list[Label]:
    """Replace each group's number, in turn, with the longest form of its title that covers no other label."""
    labels = list(numbers)

    def box(label: Label) -> tuple[float, float, float, float]:
        half_width = max(map(len, label.lines)) * _LETTER / 2 + 2
        x, top = label.x * width, label.y * height - label.rise
        return x - half_width, top, x + half_width, top + _LINE * len(label.lines)

    boxes = np.array([box(label) for label in labels])
    for index, group in enumerate(groups):
        for lines in _wordings(f"{index + 1}. {group.title}"):
            label = labels[index]._replace(lines=lines)
            left, top, right, bottom = box(label)
            hits = (boxes[:, 0] < right) & (boxes[:, 2] > left) & (boxes[:, 1] < bottom) & (boxes[:, 3] > top)
            if hits.sum() == 1 and left >= 0 and right <= width:  # it always hits its own number
                labels[index], boxes[index] = label, (left, top, right, bottom)
                break
    return labels


def _wordings(title: str) -> Iterator[list[str]]:
    if len(title) > 18 and ", " in title:
        commas = (at + 1 for at in range(len(title)) if title.startswith(", ", at))
        middle = min(commas, key=lambda at: abs(at - len(title) / 2))
        yield [shorten(title[:middle], _LONGEST), shorten(title[middle + 1 :], _LONGEST)]
    else:
        yield [shorten(title, _LONGEST)]
    yield [shorten(title.partition(", ")[0], _LONGEST)]
