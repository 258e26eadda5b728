"""The map: a dot for each document, in its group's colour. A subgroup is a smaller disc within its group's."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup, escape

from docmining.reports.drawing import Lookup, rgb, template
from docmining.reports.formatting import GENERATOR, Translate, colour_class, shorten
from docmining.values.results import Group, Grouping
from docmining.vectors.arrays import unit_rows
from docmining.vectors.map_layout import layout

_LETTER, _LINE = 7.0, 15  # pixels
_LONGEST = 26  # letters in a line

MOST_DOTS = 3000
_MOST_NAMED = 100  # groups
_WIDTH = 1000
# Titles are laid out once for each range of widths in figures.css, at the narrowest of the range, in pixels.
_SCREENS = {"narrow": 300, "medium": 520, "wide": 780}
_LEGEND_COLUMNS = 3


class Label(NamedTuple):
    x: float  # as a share of the map
    y: float
    above: bool  # it stands on this point and not around it
    lines: Sequence[str]  # at first, only a group's number
    title: str
    is_minor: bool = False  # a subgroup's, which is left out where there is no room

    @property
    def rise(self) -> float:
        """Return how many pixels above the point its top is."""
        return _LINE * len(self.lines) * (1 if self.above else 0.5)


def place_labels(starts: Sequence[Label], width: float, height: float) -> list[Label]:
    """Give each label in turn as much of its title as there is room for, on a map of so many pixels."""
    labels = list(starts)

    def box(label: Label) -> tuple[float, float, float, float]:
        if not label.lines:
            return (-np.inf,) * 4
        half_width = max(map(len, label.lines)) * _LETTER / 2 + 2
        x, top = label.x * width, label.y * height - label.rise
        return x - half_width, top, x + half_width, top + _LINE * len(label.lines)

    boxes = np.array([box(label) for label in labels])
    for index, start in enumerate(starts):
        for lines in _wordings(start.title):
            label = start._replace(lines=lines)
            left, top, right, bottom = box(label)
            hits = (boxes[:, 0] < right) & (boxes[:, 2] > left) & (boxes[:, 1] < bottom) & (boxes[:, 3] > top)
            hits[index] = False
            if not hits.any() and left >= 0 and right <= width:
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


def map_points(vectors: np.ndarray, membership: np.ndarray, subgroups: np.ndarray) -> np.ndarray:
    """Each document's place. `membership` and `subgroups` hold its ids, or -1."""
    points = layout(vectors, membership)
    for id in np.unique(membership[subgroups >= 0]):
        rows = np.flatnonzero(membership == id)
        centre = (points[rows].min(axis=0) + points[rows].max(axis=0)) / 2
        # Without what the whole group shares, so that the places show what sets its parts apart.
        inner = layout(unit_rows(vectors[rows] - vectors[rows].mean(axis=0)), subgroups[rows] + 1)
        inner -= inner.max(axis=0) / 2
        radius, reach = (np.linalg.norm(offsets, axis=1).max() for offsets in (points[rows] - centre, inner))
        points[rows] = centre + inner * radius / (reach or 1)
    return points


def document_map(
    points: np.ndarray,
    membership: np.ndarray,
    groups: Sequence[Group],
    name: Lookup,
    link: Lookup | None = None,
    group_link: Lookup | None = None,
    translate: Translate = str,
    subgroups: np.ndarray | None = None,
    by_id: bool = False,
) -> Markup:
    """Draw the points of `map_points`. Groups are numbered in the order given, or `by_id`.

    `name` and `link` are called with the row of each drawn point, of which there are at most about MOST_DOTS;
    `group_link` with a group's or a subgroup's id.
    """
    if not len(membership):
        return Markup()
    drawing = _drawing(points, np.asarray(membership), subgroups, groups, name, link, by_id)
    shape = drawing["height"] / _WIDTH
    labels = {screen: place_labels(drawing["starts"], px, px * shape) for screen, px in _SCREENS.items()}
    return template("map", translate, labels=labels, group_link=group_link, **drawing)


def map_of(
    result: Grouping, link: Lookup | None = None, group_link: Lookup | None = None, translate: Translate = str
) -> Markup:
    """The map of a whole result. `link` is called with a document's position in it."""
    if result.vectors is None:
        return Markup()
    points, membership, subgroups = _placed(result)
    return document_map(
        points, membership, result.groups, namer(result, translate), link, group_link, translate, subgroups, True
    )


def standalone_map(result: Grouping, translate: Translate, legend: bool = True) -> Markup:
    """The same map as one SVG that needs no style sheet."""
    if result.vectors is None or not result.documents:
        return Markup(f'<svg xmlns="http://www.w3.org/2000/svg" data-generator="{GENERATOR}"/>')
    drawing = _drawing(*_placed(result), result.groups, namer(result, translate), None, True)
    entries = [(group.id, f"{group.id}. {shorten(group.title, 36)}") for group in drawing["groups"]]
    entries += [(-1, translate("Ungrouped"))] * (-1 in drawing["sizes"])
    return template(
        "map_file",
        translate,
        generator=GENERATOR,
        title=result.title,
        labels=place_labels(drawing["starts"], _SCREENS["wide"], _SCREENS["wide"] * drawing["height"] / _WIDTH),
        legend=entries if legend else [],
        legend_rows=-(-len(entries) // _LEGEND_COLUMNS) if legend else 0,
        **drawing,
    )


def namer(result: Grouping, translate: Translate) -> Lookup:
    def name(row: int) -> str:
        document = result.documents[row]
        shown = f"{document.title} ({document.name})" if document.title else document.name
        return " ".join([shown, *(warning.text(translate) for warning in document.warnings)])

    return name


def _placed(result: Grouping) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    ids = [[-1 if id is None else id for id in (one.group, one.subgroup)] for one in result.documents]
    membership, subgroups = np.array(ids, np.intp).reshape(-1, 2).T
    return map_points(np.asarray(result.vectors), membership, subgroups), membership, subgroups


def _drawing(
    points: np.ndarray,
    membership: np.ndarray,
    subgroups: np.ndarray | None,
    groups: Sequence[Group],
    name: Lookup,
    link: Lookup | None,
    by_id: bool,
) -> dict[str, Any]:
    """The values that both templates fill in."""
    points, height = _fit(np.asarray(points, float))
    rows_of, rows_of_part = _rows_by_id(membership), {} if subgroups is None else _rows_by_id(np.asarray(subgroups))
    drawn = _thin(rows_of, len(membership))
    count = sum(map(len, drawn.values()))
    radius = round(float(np.clip(0.17 * np.sqrt(_WIDTH * height / count), 3, 9)), 1)
    if rows_of_part.keys() - {-1}:
        radius = max(2.5, round(0.75 * radius, 1))  # the gaps between subgroups leave the dots less room
    marks = {group.id: group.id if by_id else at for at, group in enumerate(groups, 1)}
    named = [group for group in groups if group.id in rows_of][:_MOST_NAMED]
    parts = {group.id: [part for part in group.subgroups if part.id in rows_of_part] for group in named}

    def label(rows: np.ndarray, title: str, mark: int | None, has_parts: bool = False) -> Label:
        x, y = points[rows].mean(axis=0)
        above = has_parts or (len(rows) < 25 and mark is not None)  # on top, it would hide much of a small group
        y = points[rows, 1].min() - radius if above else y
        lines, title = ([], title) if mark is None else ([str(mark)], f"{mark}. {title}")
        return Label(x / _WIDTH, y / height, above, lines, title, mark is None)

    starts = [label(rows_of[group.id], group.title, marks[group.id], bool(parts[group.id])) for group in named]
    starts += [label(rows_of_part[part.id], part.title, None) for group in named for part in parts[group.id]]
    return {
        "width": _WIDTH,
        "height": height,
        "dots": Markup("".join(_dots(id, rows, points, radius, name, link) for id, rows in drawn.items())),
        "starts": starts,
        "groups": named,
        "parts": parts,
        "marks": marks,
        "unnamed": len(rows_of.keys() - {-1}) - len(named),
        "sizes": {id: len(rows) for id, rows in rows_of.items()},
        "part_sizes": {id: len(rows) for id, rows in rows_of_part.items()},
        "drawn": count,
        "total": len(membership),
    }


def _rows_by_id(ids: np.ndarray) -> dict[int, np.ndarray]:
    distinct, sizes = np.unique(ids, return_counts=True)
    return dict(zip(distinct.tolist(), np.split(np.argsort(ids, kind="stable"), sizes.cumsum()[:-1]), strict=True))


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
    return f'<g class="{colour_class(group)}" fill="{rgb(colour_class(group))}">{"".join(dots)}</g>'
