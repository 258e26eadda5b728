"""A result as tables of plain values, for the formats that have rows and columns."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from docmining.reports.common import Names, Reportable, Sorted, Translate, number
from docmining.reports.outline import Outline
from docmining.values.answers import Answer, Categorised
from docmining.values.results import Choice, Grouping, Placement


class Link(NamedTuple):
    text: str
    target: str  # a file's path


Cell = str | int | float | bool | date | Link | None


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


def cell_text(value: Cell, _: Translate) -> str:
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if isinstance(value, int | float):
        return number(value, _, 3 if isinstance(value, float) else 0)
    if isinstance(value, date):
        return f"{value:%d/%m/%Y}"
    return value.text if isinstance(value, Link) else value or ""


def documents_table(result: Sorted, _: Translate) -> Table:
    """One row a document, in the order they were read, followed by the other columns of the table they came from."""
    own = _placements(result, _) if isinstance(result, Grouping) else _answers(result, _)
    documents: Sequence[Placement | Answer] = result.documents
    fields = list(dict.fromkeys(key for document in documents for key in document.fields or ()))
    if not fields:
        return own
    keys, headings = Names(*(c.key for c in own.columns)), Names(*(c.heading for c in own.columns))
    columns = [*own.columns, *(Column(keys.claim(field), headings.claim(field), 20) for field in fields)]
    rows = ([*row, *map((d.fields or {}).get, fields)] for row, d in zip(own.rows, documents, strict=True))
    return Table(own.title, columns, rows)


def sections_table(view: Outline, _: Translate) -> Table:
    columns = [
        Column("id", _("No."), 10),
        Column("title", view.section_heading, 42),
        Column("size", _("Documents"), 23),
        Column("terms", _("Key terms"), 80),
    ]
    width = 4 if any(section.terms for section in view.sections) else 3
    rows = [(s.id, s.title, s.size, ", ".join(s.terms))[:width] for s in view.sections]
    return Table(view.sections_heading, columns[:width], rows)


def choice_table(choice: Choice, _: Translate) -> Table:
    columns = [Column("k", _("Groups"), 10), Column("score", _("Score"), 10), Column("remark", _("Remark"), 24)]
    remarks = dict.fromkeys(choice.next_best, _("next best")) | {choice.k: _("chosen")}
    rows = [(k, round(float(score), 3), remarks.get(k)) for k, score in sorted(choice.scores.items())]
    return Table(_("Number of groups"), columns, rows)


def skipped_table(result: Reportable, _: Translate) -> Table:
    columns = [Column("name", _("Name"), 45), Column("reason", _("Reason"), 100)]
    return Table(_("Skipped"), columns, [(item.name, item.message.text(_)) for item in result.skipped])


def _placements(result: Grouping, _: Translate) -> Table:
    titles: dict[int | None, str] = {group.id: group.title for group in result.groups}
    sources = {"heading": _("heading"), "proposed": _("proposed")}
    labelled = any(document.label is not None for document in result.documents)
    columns = [
        Column("name", _("Name"), 32),
        Column("group", _("Group"), 9),
        Column("group_title", _("Group title"), 30),
        Column("title", _("Title"), 60),
        Column("title_source", _("Title source"), 14),
        Column("fit", _("Fit"), 9),
        Column("duplicate_of", _("Duplicate of"), 24),
        Column("second_group", _("Second-best group"), 20),
        *([Column("label", _("Label"), 20)] if labelled else []),
    ]

    def rows() -> Iterator[Sequence[Cell]]:
        for d in result.documents:
            source, fit = sources.get(d.title_source, d.title_source), round(float(d.fit), 3)
            row = (d.name, d.group, titles.get(d.group), d.title, source, fit, d.duplicate_of, d.second_group)
            yield (*row, d.label) if labelled else row

    return Table(_("Documents"), columns, rows())


def _answers(result: Categorised, _: Translate) -> Table:
    columns = [
        Column("name", _("Name"), 32),
        Column("category", _("Category"), 20),
        Column("confidence", _("Confidence"), 13),
        Column("unsure", _("Unsure"), 12),
        Column("runner_up", _("Runner-up"), 20),
        Column("words", _("Deciding words"), 45),
        Column("title", _("Title"), 60),
    ]
    rows = (
        (a.name, a.category, round(float(a.confidence), 3), a.unsure, a.runner_up, ", ".join(a.words), a.title)
        for a in result.documents
    )
    return Table(_("Documents"), columns, rows)
