"""The groups broken down by another column, such as stars, branch or month."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from docmining.reports.column_classes import Period, breakdown_columns, classify, find_column
from docmining.reports.common import Sorted, Translate
from docmining.reports.counts import Counts
from docmining.reports.outline import outline
from docmining.reports.sections import Outline
from docmining.reports.user_columns import heading_of

_MOST_VALUES = 19  # with "Other", as many as there are colours
_MOST_PERIODS = 120
_MOST_REPORTED = 4


class Breakdown(Counts):
    """Counts that can show themselves in a notebook."""

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each group and a column for each value."""
        from docmining.reports.data_frame import require_pandas

        frame = require_pandas().DataFrame(self.counts, [title for _id, title in self.groups], self.values)
        return frame.rename_axis(index="group", columns=self.column)

    def _repr_html_(self) -> str:
        from docmining.reports.figures.breakdown import standalone_breakdown

        return standalone_breakdown(self)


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
