"""The groups, or the topics of comments, broken down by another column, such as stars, branch or month."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise, takewhile
from typing import Any

import numpy as np

from docmining.reports.content.documents_table import require_pandas
from docmining.reports.content.outline import Outline, outline
from docmining.reports.content.significance import FEWEST, stand_out
from docmining.reports.content.topic_counts import Tagging, tagging_of
from docmining.reports.content.user_columns import Columns, Period, heading_of
from docmining.reports.formatting import (
    COLOURS,
    MOST_BARS,
    Bars,
    Cell,
    Column,
    Formatted,
    Series,
    Sorted,
    Table,
    Translate,
    colour_class,
    printable,
    share_cell,
)
from docmining.values.results import SUBJECT

_MOST_VALUES = 19  # with "Other", as many as there are colours
_MOST_PERIODS = 120
_SCALE = 5  # the shades of one colour that static/figures.css has for values in order, such as stars
_LINES, _LINE_PERIODS = 5, range(3, 13)
_LEAST_ON_LINE = 50  # comments in a period; with fewer, the line would show mostly chance


@dataclass(frozen=True)
class Breakdown:
    column: str
    values: tuple[str, ...]  # as they are shown
    groups: tuple[tuple[int | None, str], ...]  # each id and title; the id is None for ungrouped or unsure documents
    counts: tuple[tuple[int, ...], ...]  # by group, then by value; a comment counts under each of its topics
    totals: list[int]  # the documents that have each value
    keys: tuple[str | None, ...]  # each value as the documents have it: "" for a blank, None for the rare ones
    kind: str  # "dates", "numbers", "ranges" or "text"
    title: str
    complaining: tuple[int, ...] | None = None  # for comments: how many with each value blame anything
    subjects: int = 0  # and how many of the groups, which come first, are subjects and no bare verdicts

    @property
    def shares(self) -> list[list[float]]:
        """Each count as a share of the documents that have its value."""
        return [[count / total for count, total in zip(row, self.totals, strict=True)] for row in self.counts]

    @property
    def ranked(self) -> list[int]:
        """The positions of the values. Names, which have no order of their own, go by their share of complaints."""
        positions = range(len(self.values))
        if self.kind != "text" or (complaining := self.complaining) is None:
            return list(positions)
        return sorted(positions, key=lambda at: (self.totals[at] < FEWEST, -complaining[at] / self.totals[at]))

    def to_frame(self, shares: bool = False) -> Any:
        """A pandas DataFrame with a row for each group and a column for each value."""
        titles = [title for _id, title in self.groups]
        frame = require_pandas().DataFrame(self.shares if shares else self.counts, titles, self.values)
        return frame.rename_axis(index="group", columns=self.column)

    def table(self, _: Translate) -> Table:
        """Of the counts."""
        titled = [(title, row) for (_id, title), row in zip(self.groups, self.counts, strict=True)]
        if self.complaining is None:
            lines = [*titled, (_("Total"), self.totals)]
        else:
            lines = [(_("Comments"), self.totals), (_("With a complaint"), self.complaining), *titled]
        heading = _("Group") if self.complaining is None else _("Topic")
        columns = [Column("group", heading, 32), *(Column(value, value, 14) for value in (*self.values, _("Total")))]
        return Table(self.title, columns, [(title, *counts, sum(counts)) for title, counts in lines])

    def main_table(self, _: Translate) -> Table:
        """For comments it has shares, since values differ in their numbers of comments. Otherwise it has the counts."""
        table = self.table(_)
        if self.complaining is None:
            return table
        totals, *counted = table.rows
        rows: list[Sequence[Cell]] = [totals]
        for (title, *_counts), shares in zip(counted, self.share_cells(_), strict=True):
            rows.append((title, *shares))
        return Table(self.title, table.columns, rows)

    def share_cells(self, _: Translate) -> list[list[Formatted]]:
        """Of the complaints and of each topic, by value and then in all. Those that stand out are marked."""
        shares = np.column_stack([self._all / self.totals, self._all.sum(axis=1) / sum(self.totals)])
        marks = np.column_stack([stand_out(self._all, np.array(self.totals)), np.zeros(len(shares), bool)])
        lines = zip(shares.tolist(), marks.tolist(), strict=True)
        return [[share_cell(share, _, mark) for share, mark in zip(*line, strict=True)] for line in lines]

    @cached_property
    def _all(self) -> np.ndarray:
        return np.array([self.complaining, *self.counts])

    def bars(self, _: Translate) -> Bars:
        if self.complaining is not None:
            shares = [count / total for count, total in zip(self.complaining, self.totals, strict=True)]
            series = [Series(_("With a complaint"), "tone-blame", shares)]
            return Bars(_("Share of comments with a complaint"), self.values, series, in_percent=True)
        groups, counts = self.groups[:MOST_BARS], self.counts[:MOST_BARS]
        if self.kind == "dates":
            series = [Series(title, colour_class(id), row) for (id, title), row in zip(groups, counts, strict=True)]
            return Bars(self.title, self.values, series, by_time=True)
        series = [Series(value, self._shade(at), [row[at] for row in counts]) for at, value in enumerate(self.values)]
        return Bars(self.title, [title for _id, title in groups], series, as_shares=True)

    def lines(self, _: Translate) -> Bars | None:
        """The shares of the main topics over the latest periods, if enough of them have enough comments."""
        dated = [at for at, key in enumerate(self.keys) if key] if self.kind == "dates" else []
        latest = list(takewhile(lambda at: self.totals[at] >= _LEAST_ON_LINE, reversed(dated)))[: _LINE_PERIODS[-1]]
        if not self.subjects or len(latest) not in _LINE_PERIODS:
            return None
        shown = slice(latest[-1], latest[0] + 1)
        topics = zip(self.groups[: min(_LINES, self.subjects)], self.shares, strict=False)
        series = [Series(title, colour_class(at), row[shown]) for at, ((_id, title), row) in enumerate(topics, 1)]
        return Bars(_("Shares of the topics raised most"), self.values[shown], series, by_time=True, in_percent=True)

    def _shade(self, at: int) -> str:
        if not self.keys[at]:
            return colour_class(None if self.keys[at] == "" else COLOURS)
        stated = sum(map(bool, self.keys))
        is_scale = self.kind != "text" and 1 < stated <= _SCALE
        return f"scale-{1 + at * (_SCALE - 1) // (stated - 1)}" if is_scale else colour_class(at + 1)

    def figure(self, link: Callable[[int | None, str], str] | None = None, translate: Translate = str) -> str:
        """Bars above the table, as HTML. `link` is called for each count, with its group's id and its key."""
        from docmining.reports.drawing import template  # late, since most runs draw nothing

        if self.complaining is not None:
            return template(
                "shares", translate, breakdown=self, link=link, fewest=FEWEST, note=explain_shares(translate)
            )
        bars = self.bars(translate)
        totals = [sum(counts) for counts in zip(*(series.counts for series in bars.series), strict=True)]
        return template("breakdown", translate, breakdown=self, bars=bars, totals=totals, link=link)

    def _repr_html_(self) -> str:
        from docmining.reports.drawing import style_sheet

        frame = '<div style="background: #fff; width: 860px; max-width: 100%; padding: 12px">'
        return printable(f"<style>{style_sheet('figures.css')}</style>{frame}{self.figure()}</div>")


def explain_shares(_: Translate) -> str:
    return _("Each share is of the comments in its column. A shaded one is clearly above the share among all comments.")


def breakdown(
    result: Sorted | Tagging, column: str, translate: Translate = str, period: Period | None = None
) -> Breakdown:
    """Count each group's documents by their value in a column. Dates go by `period`, or as their span suits."""
    counted = result if isinstance(result, Tagging) else tagging_of(result) or outline(result, translate)
    return reported_breakdowns(counted, [column], translate, period)[0]


def reported_breakdowns(
    counted: Outline | Tagging, by: Sequence[str] | None, _: Translate, period: Period | None = None
) -> list[Breakdown]:
    """By the columns named, or else by the few that suit."""
    if isinstance(counted, Tagging):
        columns, topics = counted.columns, counted.counts(_)
        members = {(one.id, one.title): counted.having(one.id) for one in topics}
        of_comments = counted.complains, sum(one.role == SUBJECT for one in topics)
    else:
        columns = Columns([one.document for section in counted.sections for one in section.documents])
        bounds = pairwise(accumulate((section.size for section in counted.sections), initial=0))
        members = {(one.id, one.title): np.arange(*ends) for one, ends in zip(counted.sections, bounds, strict=True)}
        of_comments = None
    names = columns.reported if by is None else [by] if isinstance(by, str) else by
    return [_count(columns, columns.find(name), period, members, of_comments, _) for name in names]


def _count(
    columns: Columns,
    column: str,
    period: Period | None,
    members: dict[tuple[int | None, str], np.ndarray],
    of_comments: tuple[np.ndarray, int] | None,
    _: Translate,
) -> Breakdown:
    """`members` has each group's rows. `of_comments` has whether each row complains, and the number of subjects."""
    classes = columns.classes(column, period)
    most = _MOST_PERIODS if classes.kind == "dates" else _MOST_VALUES
    sizes = Counter(classes.values)
    commonest = set(sorted(classes.order, key=sizes.__getitem__, reverse=True)[:most])
    keys: list[str | None] = [value for value in classes.order if value in commonest]
    keys += [None] * bool(sizes.keys() - commonest - {""}) + [""] * ("" in sizes)
    positions = classes.positions(keys)

    def count(rows: np.ndarray | slice) -> tuple[int, ...]:
        return tuple(np.bincount(positions[rows], minlength=len(keys)).tolist())

    shown = tuple(_("Other") if key is None else key or _("(blank)") for key in keys)
    is_users = any(document.row and column in (document.fields or ()) for document in columns.documents)
    title = _("By {column}").format(column=column if is_users else heading_of(column, _).lower())
    if of_comments and is_users:
        title = _("By “{column}”").format(column=column)
    if of_comments and classes.period and column == columns.date_column:
        title = {"day": _("By day"), "month": _("By month"), "year": _("By year")}[classes.period]
    return Breakdown(
        *(column, shown, tuple(members), tuple(map(count, members.values())), list(count(slice(None)))),
        *(tuple(keys), classes.kind, title),
        complaining=count(of_comments[0]) if of_comments else None,
        subjects=of_comments[1] if of_comments else 0,
    )
