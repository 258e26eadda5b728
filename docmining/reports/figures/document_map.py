"""The map: a dot for each document, in its group's colour."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from markupsafe import Markup, escape

from docmining.records import Group
from docmining.reports.common import Translate, shorten
from docmining.reports.figures.drawing import Lookup, colour_class, template

MOST_DOTS = 3000
_MOST_NAMED = 100  # groups
_WIDTH = 1000
# Titles are laid out once for each range of widths in figures.css, at the narrowest of the range, in pixels.
_SCREENS = {"narrow": 300, "medium": 520, "wide": 780}
_LETTER, _LINE = 7.0, 15  # pixels


class Label(NamedTuple):
    x: float  # as a share of the map
    y: float
    lines: Sequence[str]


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
    radius = round(float(np.clip(0.17 * np.sqrt(_WIDTH * height / count), 3, 11)), 1)
    named = [group for group in groups if group.id in rows_of][:_MOST_NAMED]
    middles = [points[rows_of[group.id]].mean(axis=0) / (_WIDTH, height) for group in named]
    return template(
        "map",
        translate,
        width=_WIDTH,
        height=height,
        dots=Markup("".join(_dots(id, rows, points, radius, name, link) for id, rows in drawn.items())),
        labels={screen: _labels(named, middles, px, px * height / _WIDTH) for screen, px in _SCREENS.items()},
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
    height = int(_WIDTH * np.clip(span[1] / span[0], 0.45, 0.8))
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


def _labels(groups: Sequence[Group], middles: Sequence[np.ndarray], width: float, height: float) -> list[Label]:
    """Give each group its number, then in turn the longest form of its title that covers no other label."""
    labels = [Label(x, y, [str(position)]) for position, (x, y) in enumerate(middles, 1)]

    def box(label: Label) -> tuple[float, float, float, float]:
        half_width, half_height = max(map(len, label.lines)) * _LETTER / 2 + 2, len(label.lines) * _LINE / 2
        x, y = label.x * width, label.y * height
        return x - half_width, y - half_height, x + half_width, y + half_height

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
    first, _, rest = title.partition(", ")
    if rest:
        yield [shorten(first, 26) + ",", shorten(rest, 26)]
    yield [shorten(first, 26) + ("…" if rest and len(first) <= 26 else "")]
