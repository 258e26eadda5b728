"""Titles on the map, each in the longest form that covers no other."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from docmining.reports.common import shorten

_LETTER, _LINE = 7.0, 15  # pixels
_LONGEST = 26  # letters in a line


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
