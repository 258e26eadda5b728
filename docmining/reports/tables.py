"""A result as tables of plain values, for the formats that have rows and columns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from docmining.reports.cells import Cell, share_cell
from docmining.reports.common import Translate
from docmining.reports.sections import Outline, Section
from docmining.values.results import Choice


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


def counts_table(view: Outline, sections: Sequence[Section], _: Translate) -> Table:
    """Each section's count and share, and the same with the documents elsewhere that mention it."""
    columns = [Column("size", _("Documents"), 13), Column("share", _("Share"), 12)]
    if view.has_mentions:
        columns += [Column("mentions", _("Mentions"), 12), Column("both", _("Share with mentions"), 14)]

    def row(section: Section) -> list[Cell]:
        size, mentions = section.size, len(section.mentions)
        shares = [share_cell(view.share(count), _) for count in (size, size + mentions)]
        return [size, shares[0], mentions, shares[1]] if len(columns) > 2 else [size, shares[0]]

    return Table(view.sections_heading, columns, list(map(row, sections)))


def explain_mentions(_: Translate) -> str:
    return _(
        "Each document is in one group. A mention is a document of another group that is partly about this one, "
        "so the shares with mentions may add up to more than 100%."
    )


def mentions_table(view: Outline, _: Translate) -> Table:
    titles = {section.id: section.title for section in view.sections}
    columns = [
        Column("group", _("Group"), 28),
        Column("subgroup", _("Subgroup"), 28),
        Column("sentence", _("Sentence that mentions it"), 80),
        Column("name", _("Name"), 28),
        Column("own_group", _("Its own group"), 28),
    ]
    rows: list[Sequence[Cell]] = []
    for section in view.sections:
        named = {(document.name, sentence) for part in section.subsections for document, sentence in part.mentions}
        found = [(None, d, sentence) for d, sentence in section.mentions if (d.name, sentence) not in named]
        found_below = [(part.title, d, sentence) for part in section.subsections for d, sentence in part.mentions]
        rows += [
            (section.title, part, sentence, d.name, titles.get(d.group)) for part, d, sentence in found + found_below
        ]
    return Table(_("Mentions"), columns, rows)


def choice_table(choice: Choice, _: Translate) -> Table:
    columns = [Column("k", _("Groups"), 10), Column("score", _("Score"), 10), Column("remark", _("Remark"), 24)]
    remarks = dict.fromkeys(choice.next_best, _("next best")) | {choice.k: _("chosen")}
    rows = [(k, round(float(score), 3), remarks.get(k)) for k, score in sorted(choice.scores.items())]
    return Table(_("Number of groups"), columns, rows)
