"""The plain values that every format is given to show: cells, tables and bar charts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from docmining.reports.common import Translate, number, percent

MOST_BARS = 40
SHADE = "FBE3C4"  # of a cell that stands out


class Link(NamedTuple):
    text: str
    target: str  # a file's path


class Formatted(NamedTuple):
    """A number or a date that is shown in an Excel format, as one from a user's table is."""

    text: str
    value: float
    format: str
    stands_out: bool = False  # and so is shaded


Cell = str | int | float | bool | date | Link | Formatted | None


def share_cell(share: float, _: Translate, stands_out: bool = False) -> Formatted:
    return Formatted(percent(share, _), share, "0.0%", stands_out)


def is_numeric(value: Cell) -> bool:
    return isinstance(value, int | float | Formatted) and not isinstance(value, bool)


def cell_text(value: Cell, _: Translate) -> str:
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if isinstance(value, int | float):
        return number(value, _, 3 if isinstance(value, float) else 0)
    if isinstance(value, date):
        return f"{value:%d/%m/%Y}"
    return value.text if isinstance(value, Link | Formatted) else value or ""


@dataclass(frozen=True)
class Column:
    key: str  # for programs: CSV's header
    heading: str  # for people
    width: int = 12  # in characters


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[Column]
    rows: Iterable[Sequence[Cell]]  # may be good for one pass only


class Series(NamedTuple):
    name: str
    shade: str  # the CSS class that sets its colour
    counts: Sequence[float]  # for each bar


class Bars(NamedTuple):
    title: str
    labels: Sequence[str]
    series: Sequence[Series]  # stacked
    as_shares: bool = False  # each bar is stretched to 100%
    by_time: bool = False  # a bar is a period and a series is a group, and not the other way round
    in_percent: bool = False  # the counts are shares; by time they do not add up, and so are drawn as lines
