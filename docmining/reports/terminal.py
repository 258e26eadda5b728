"""The readable summary that the command line prints."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from docmining.reports.common import Reportable, Sorted, one_line, shorten
from docmining.reports.comparison import best_trial, comparison_outline, confusion, explain_measures, methods_table
from docmining.reports.outline import Entry, Outline, Section, outline
from docmining.reports.tables import cell_text
from docmining.values.documents import Skipped
from docmining.values.results import Grouping

if TYPE_CHECKING:
    from docmining.comparing import Comparison
    from docmining.reports.folders import Organised

_WHOLE_UP_TO = 40  # documents; a larger result shows only the most typical ones
_TYPICAL = 3
_TERMS = 8
_WIDEST_CONFUSION = 15  # labels


def summary(result: Reportable) -> str:
    """Return the groups or categories with their most typical documents, or the methods, and every skipped file."""
    if isinstance(result, Sorted):
        view = outline(result, str)
        body = _sections(result, view)
    else:
        view, body = comparison_outline(result, str), _comparison(result)
    blocks = [["   ".join(view.fact_lines), *map(one_line, view.notes)], *body]
    if result.skipped:
        blocks.append([list_skipped(result.skipped)])
    return "\n\n".join("\n".join(block) for block in blocks)


def list_skipped(skipped: Sequence[Skipped], heading: str = "Skipped") -> str:
    lines = (f"  {one_line(item.name)}: {one_line(item.reason)}" for item in skipped)
    return "\n".join([f"{heading} ({len(skipped):,}):", *lines])


def tell_copied(done: Organised, into: str) -> str:
    told = f"Copied {_counted(done.copied, 'file')} into {_counted(len(done.folders), 'folder')} in {one_line(into)}."
    if done.listed:
        told += f" Listed {_counted(done.listed, 'row or link', 'rows or links')} in a .csv file in each folder."
    return told


def _counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def _sections(result: Sorted, view: Outline) -> Iterator[list[str]]:
    most = _TYPICAL if len(result.documents) > _WHOLE_UP_TO else _WHOLE_UP_TO
    for section in view.sections:
        yield list(_section(section, most, isinstance(result, Grouping)))
    if any(len(section.entries) > most for section in view.sections):
        yield ["To list every document, add --out result.xlsx (or .html, .docx, .csv, .json)."]


def _section(section: Section, most: int, grouped: bool) -> Iterator[str]:
    mark = f"{section.id}. " if grouped and section.id else ""
    yield f"{mark}{one_line(section.title)} ({section.size:,})"
    if section.terms:
        yield "   Key terms: " + one_line(", ".join(section.terms[:_TERMS]))
    for entry in section.entries[:most]:
        yield from _entry(entry, grouped)
    if hidden := section.size_after(most):
        yield f"   … and {hidden:,} more"


def _entry(entry: Entry, grouped: bool) -> Iterator[str]:
    title = shorten(one_line(entry.document.title), 70)
    yield f"   - {one_line(entry.document.name)}{': ' if title else ''}{title}"
    if entry.copies:
        yield f"     {one_line(entry.name_copies(_TYPICAL, str))}"
    if not grouped:
        yield f"     Confidence {entry.score:.0%}. {one_line(entry.remark)}".rstrip()
    elif entry.remark:
        yield f"     {one_line(entry.remark)}"


def _comparison(comparison: Comparison) -> Iterator[list[str]]:
    table = methods_table(comparison, str)
    rows = [[cell_text(value, str) or "-" for value in row] for row in table.rows]
    yield _aligned([[column.heading for column in table.columns], *rows])
    yield [explain_measures(comparison, str)]
    best = best_trial(comparison)
    if not (counted := confusion(comparison, best, str)):
        return
    yield [f"Confusion table of {best.method}, which has the highest NMI:"]
    if len(counted.labels) > _WIDEST_CONFUSION:
        yield [one_line(f"{group} = {counted.spell_out(counts, str)}") for group, counts in counted.rows]
    else:
        letters = [chr(ord("A") + at) for at in range(len(counted.labels))]
        rows = [[shorten(one_line(group), 34), *(str(n or ".") for n in counts)] for group, counts in counted.rows]
        yield _aligned([["Group", *letters], *rows])
        yield [f"{letter} = {one_line(label)}" for letter, label in zip(letters, counted.labels, strict=True)]
    yield ["For every method's table, and plots, add --out report.html."]


def _aligned(rows: list[list[str]]) -> list[str]:
    """Line up a first column of names and further columns of numbers."""
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return ["  ".join([name.ljust(first), *map(str.rjust, numbers, widths)]) for name, *numbers in rows]
