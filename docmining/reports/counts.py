"""How many documents of each group have each value of a column."""

from collections.abc import Sequence
from dataclasses import dataclass

from docmining.reports.cells import Cell
from docmining.reports.common import Translate
from docmining.reports.tables import Column, Table


@dataclass(frozen=True)
class Counts:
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
