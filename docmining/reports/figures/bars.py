"""The bar charts of a report as plain values, which the pages draw themselves and Excel and Word draw natively."""

from collections.abc import Sequence
from typing import NamedTuple

from docmining.reports.common import Translate
from docmining.reports.counts import Counts
from docmining.reports.figures.drawing import COLOURS, colour_class
from docmining.reports.sections import Outline

MOST_BARS = 40
_SCALE = 5  # the shades of one colour that static/figures.css has for values in order, such as stars


class Series(NamedTuple):
    name: str
    shade: str  # the CSS class that sets its colour
    counts: Sequence[int]  # for each bar


class Bars(NamedTuple):
    title: str
    labels: Sequence[str]
    series: Sequence[Series]  # stacked
    as_shares: bool = False  # each bar is stretched to 100%
    by_time: bool = False  # a bar is a period and a series is a group, and not the other way round


def size_bars(view: Outline, _: Translate) -> Bars:
    sections = view.sections[:MOST_BARS]
    series = [Series(_("Documents"), "scale-4", [section.size for section in sections])]
    if view.has_mentions:
        series.append(Series(_("Mentions"), "scale-1", [len(section.mentions) for section in sections]))
    return Bars(_("Documents in each group"), [section.title for section in sections], series)


def breakdown_bars(counted: Counts) -> Bars:
    groups, counts = counted.groups[:MOST_BARS], counted.counts[:MOST_BARS]
    if counted.kind == "dates":
        series = [Series(title, colour_class(id), row) for (id, title), row in zip(groups, counts, strict=True)]
        return Bars(counted.title, counted.values, series, by_time=True)
    stated = sum(map(bool, counted.keys))
    is_scale = counted.kind != "text" and 1 < stated <= _SCALE

    def shade(at: int) -> str:
        if not counted.keys[at]:
            return colour_class(None if counted.keys[at] == "" else COLOURS)
        return f"scale-{1 + at * (_SCALE - 1) // (stated - 1)}" if is_scale else colour_class(at + 1)

    series = [Series(value, shade(at), [row[at] for row in counts]) for at, value in enumerate(counted.values)]
    return Bars(counted.title, [title for _id, title in groups], series, as_shares=True)
