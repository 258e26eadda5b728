"""The values that a report's cell can hold."""

from datetime import date
from typing import NamedTuple

from docmining.reports.common import Translate, number, percent


class Link(NamedTuple):
    text: str
    target: str  # a file's path


class Formatted(NamedTuple):
    """A number or a date that is shown in an Excel format, as one from a user's table is."""

    text: str
    value: float
    format: str


Cell = str | int | float | bool | date | Link | Formatted | None


def share_cell(share: float, _: Translate) -> Formatted:
    return Formatted(percent(share, _), share, "0.0%")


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
