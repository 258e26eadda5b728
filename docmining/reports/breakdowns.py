"""The groups broken down by another column, such as stars, branch or month."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from docmining.reports.common import COLOURS, Sorted, Translate, colour_class, printable
from docmining.reports.documents_table import require_pandas
from docmining.reports.outline import Outline, outline
from docmining.reports.tables_and_charts import MOST_BARS, Bars, Cell, Column, Series, Table
from docmining.reports.user_columns import Period, breakdown_columns, classify, find_column, heading_of

_MOST_VALUES = 19  # with "Other", as many as there are colours
_MOST_PERIODS = 120
_MOST_REPORTED = 4
_SCALE = 5  # the shades of one colour that static/figures.css has for values in order, such as stars


@dataclass(frozen=True)
class Breakdown:
    column: str
    values: tuple[str, ...]  # as they are shown
    groups: tuple[tuple[int | None, str], ...]  # each id and title; the id is None for ungrouped or unsure documents
    counts: tuple[tuple[int, ...], ...]  # by group, then by value
    keys: tuple[str | None, ...]  # each value as column_values gives it: "" for a blank, None for the rare ones
    kind: str  # "dates", "numbers", "ranges" or "text"
    title: str

    @property
    def totals(self) -> list[int]:
        return [sum(counts) for counts in zip(*self.counts, strict=True)]

    def table(self, _: Translate) -> Table:
        columns = [Column("group", _("Group"), 34), *(Column(value, value, 13) for value in (*self.values, _("Total")))]
        titles = [*(title for _id, title in self.groups), _("Total")]
        rows: list[Sequence[Cell]] = [
            (title, *counts, sum(counts)) for title, counts in zip(titles, [*self.counts, self.totals], strict=True)
        ]
        return Table(self.title, columns, rows)

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each group and a column for each value."""
        frame = require_pandas().DataFrame(self.counts, [title for _id, title in self.groups], self.values)
        return frame.rename_axis(index="group", columns=self.column)

    def figure(self, link: Callable[[int | None, str], str] | None = None, translate: Translate = str) -> str:
        """Bars above the table, as HTML. `link` is called for each count, with its group's id and its key."""
        from docmining.reports.figures.drawing import template  # late, since most runs draw nothing

        bars = breakdown_bars(self)
        totals = [sum(counts) for counts in zip(*(series.counts for series in bars.series), strict=True)]
        return template("breakdown", translate, breakdown=self, bars=bars, totals=totals, link=link)

    def _repr_html_(self) -> str:
        from docmining.reports.figures.drawing import style_sheet

        frame = '<div style="background: #fff; width: 860px; max-width: 100%; padding: 12px">'
        return printable(f"<style>{style_sheet('figures.css')}</style>{frame}{self.figure()}</div>")


def breakdown(result: Sorted, column: str, translate: Translate = str, period: Period | None = None) -> Breakdown:
    """Count each group's documents by their value in a column. Dates go by `period`, or as their span suits."""
    return _count(outline(result, translate), column, translate, period)


def reported_breakdowns(view: Outline, by: Sequence[str] | None, _: Translate) -> list[Breakdown]:
    """By the columns named, or else by the few that suit."""
    if by is None:
        by = breakdown_columns([one.document for part in view.sections for one in part.documents])[:_MOST_REPORTED]
    return [_count(view, column, _) for column in ([by] if isinstance(by, str) else by)]


def _count(view: Outline, column: str, _: Translate, period: Period | None = None) -> Breakdown:
    documents = [one.document for section in view.sections for one in section.documents]
    column = find_column(documents, column)
    kind, values, order = classify(documents, column, period)
    most = _MOST_PERIODS if kind == "dates" else _MOST_VALUES
    sizes = Counter(values)
    commonest = set(sorted(order, key=sizes.__getitem__, reverse=True)[:most])
    keys: list[str | None] = [value for value in order if value in commonest]
    keys += [None] * bool(sizes.keys() - commonest - {""}) + [""] * ("" in sizes)
    counts, start = [], 0
    for section in view.sections:
        own = values[start : (start := start + section.size)]
        found = Counter(value if value in commonest or not value else None for value in own)
        counts.append(tuple(found[key] for key in keys))
    shown = tuple(_("Other") if key is None else key or _("(blank)") for key in keys)
    is_users = any(document.row and column in (document.fields or ()) for document in documents)
    title = _("By {column}").format(column=column if is_users else heading_of(column, _).lower())
    groups = tuple((section.id, section.title) for section in view.sections)
    return Breakdown(column, shown, groups, tuple(counts), tuple(keys), kind, title)


def breakdown_bars(counted: Breakdown) -> Bars:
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
