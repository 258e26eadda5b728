"""What every format is given to show: numbers in the reader's language, cells, tables and bar charts."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from docmining.values.comparisons import Comparison
from docmining.values.results import Answer, Categorised, Grouping

Sorted = Grouping | Categorised
Reportable = Sorted | Comparison
Translate = Callable[[str], str]

GENERATOR = "docmining"  # every format carries this mark, by which the readers pass over our own outputs
COLOURS = 20  # as many as static/figures.css defines

# Control characters, which XML forbids and terminals obey, and the surrogates that stand for a file name's bad bytes.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")

MOST_BARS = 40
SHADE = "FBE3C4"  # of a cell that stands out


def printable(text: str) -> str:
    return text if text.isprintable() else _UNPRINTABLE.sub("\ufffd", text)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def shorten(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip(" ,") + "…"


def number(value: float, _: Translate, places: int = 0) -> str:
    """Write a number with the marks of the reader's language."""
    # NOTE: write this number as your language does; its two marks are used for all numbers in reports.
    example = _("1,234.5")
    return f"{value:,.{places}f}".translate({ord(","): example[1], ord("."): example[-2]})


def percent(share: float, _: Translate) -> str:
    return f"{number(100 * share, _, 1)}%"


def colour_class(group: int | None) -> str:
    """Return the CSS class that sets `--colour` to a group's colour, or to grey for no group."""
    return "colour-none" if group is None or group < 0 else f"colour-{(group - 1) % COLOURS + 1}"


def method_name(method: str, _: Translate) -> str:
    """In English, a method goes by the name that users type."""
    names = {
        "kmeans": _("kmeans"),
        "agnes": _("agnes"),
        "kmedoids": _("kmedoids"),
        "diana": _("diana"),
        "birch": _("birch"),
        "cure": _("cure"),
        "sequential": _("sequential"),
        "dbscan": _("dbscan"),
        "em": _("em"),
        "som": _("som"),
    }
    return names.get(method, method)


def basis_of(answer: Answer, _: Translate) -> str | None:
    """Where a category comes from, if not from the model."""
    return _("Set by you") if answer.corrected else _("Guessed from your answers") if answer.followed else None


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
