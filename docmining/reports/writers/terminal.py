"""The readable summary that the command line prints."""

from collections.abc import Iterator, Sequence
from textwrap import fill

from docmining.reports.content.breakdowns import reported_breakdowns
from docmining.reports.content.findings import Findings, explain_counts, findings_of, findings_outline
from docmining.reports.content.method_tables import (
    best_trial,
    comparison_outline,
    confusion,
    explain_measures,
    methods_table,
)
from docmining.reports.content.outline import Entry, Outline, Section, notes_of, outline, skipped_runs
from docmining.reports.content.topic_counts import Tagging
from docmining.reports.formatting import (
    Reportable,
    Sorted,
    Table,
    Translate,
    cell_text,
    method_name,
    number,
    one_line,
    shorten,
)
from docmining.values.comparisons import Comparison
from docmining.values.documents import Skipped

_WHOLE_UP_TO = 40  # documents; a larger result shows only the most typical ones
_TYPICAL = 3  # of a group, and one of a subgroup
_TERMS = 8
_LONGEST_TITLE, _LONGEST_ROW = 70, 240
_WIDEST_CONFUSION = 15  # labels
_INDENT = "   "
_WIDTH = 100  # characters of a line of prose


def summary(result: Reportable, translate: Translate = str, by: Sequence[str] | None = None) -> str:
    """Return the groups or categories with their most typical documents, or the methods, and all that was not read."""
    _ = translate
    if found := findings_of(result, _):
        view = findings_outline(result, found, _)
        body = [*_findings(found, _), *_breakdowns(found.tagging, by, _)]
    elif isinstance(result, Sorted):
        view = outline(result, _)
        body = [*_sections(view, _), *_breakdowns(view, by, _)]
    else:
        view, body = comparison_outline(result, _), list(_comparison(result, _))
    name = [one_line(view.title)] if getattr(result, "title", "") else []
    blocks = [[*name, _INDENT.join(view.fact_lines), *map(one_line, view.notes)], *body, *_unread(result, _)]
    return "\n\n".join("\n".join(block) for block in blocks)


def remarks(result: Reportable, translate: Translate = str) -> str:
    """What to tell a user whose result goes to a file: the column that was read, and all that was not read."""
    notes = notes_of(result, translate) if isinstance(result, Sorted) else [one.text(translate) for one in result.notes]
    return "\n".join([*map(one_line, notes), *(line for block in _unread(result, translate) for line in block)])


def list_skipped(skipped: Sequence[Skipped], heading: str = "", translate: Translate = str) -> str:
    _ = translate
    lines = (f"  {one_line(name)}: {one_line(message.text(_))}" for name, message in skipped_runs(skipped))
    return "\n".join([f"{heading or _('Skipped')} ({number(len(skipped), _)}):", *lines])


def _unread(result: Reportable, _: Translate) -> Iterator[list[str]]:
    if partly := [one for one in result.documents if one.warnings] if isinstance(result, Sorted) else []:
        lines = (f"  {one_line(one.name)}: {one_line(' '.join(w.text(_) for w in one.warnings))}" for one in partly)
        yield [f"{_('Read in part')} ({number(len(partly), _)}):", *lines]
    if result.skipped:
        yield [list_skipped(result.skipped, translate=_)]


def _findings(found: Findings, _: Translate) -> Iterator[list[str]]:
    yield [fill(one_line(text), _WIDTH, initial_indent="- ", subsequent_indent="  ") for text in found.sentences]
    yield [*_aligned_table(found.table(_), _), fill(explain_counts(_), _WIDTH)]
    tagging = found.tagging
    for topic in found.topics:
        if found.comments <= _WHOLE_UP_TO:
            listed = (tagging.columns.documents[row] for row in tagging.having(topic.id))
            lines = [f"- {one.name}: {one.text}" for one in listed]
        else:
            tones = (_("Complaint"), found.complaint_quotes), (_("Praise"), found.praise_quotes)
            lines = [f"{label}: “{quote.text}”" for label, quotes in tones for quote in quotes[topic.id][:1]]
        if lines:
            yield [one_line(topic.title), *(_INDENT + shorten(one_line(line), _LONGEST_ROW) for line in lines)]
    if found.comments > _WHOLE_UP_TO:
        yield [_("To list every document, add --out result.xlsx (or .html, .docx, .csv, .json).")]


def _breakdowns(counted: Outline | Tagging, by: Sequence[str] | None, _: Translate) -> Iterator[list[str]]:
    for one in reported_breakdowns(counted, by, _) if by else ():
        yield [one.title, *_aligned_table(one.main_table(_), _)]


def _sections(view: Outline, _: Translate) -> Iterator[list[str]]:
    is_whole = view.total <= _WHOLE_UP_TO
    for section in view.sections:
        lines = [_heading(view.heading(section), section, _)]
        if section.terms:
            lines.append(f"{_INDENT}{_('Key terms')}: " + one_line(", ".join(section.terms[:_TERMS])))
        for part in section.parts(_):
            if part is section:
                listed = _entries(view, part, _WHOLE_UP_TO if is_whole else _TYPICAL, _)
                lines += (_INDENT + line for line in listed)
            else:
                listed = _entries(view, part, _WHOLE_UP_TO if is_whole else 1, _, tell_rest=False)
                lines += (_INDENT + _heading(f"+ {part.title}", part, _), *(f"{_INDENT}  {line}" for line in listed))
        yield lines
    if not is_whole:
        yield [_("To list every document, add --out result.xlsx (or .html, .docx, .csv, .json).")]


def _heading(title: str, section: Section, _: Translate) -> str:
    return f"{one_line(title)} ({number(section.size, _)})"


def _entries(view: Outline, section: Section, most: int, _: Translate, tell_rest: bool = True) -> Iterator[str]:
    for entry in section.entries[:most]:
        text = shorten(one_line(entry.text), _LONGEST_ROW if entry.document.document.row else _LONGEST_TITLE)
        yield f"- {one_line(entry.document.name)}{': ' if text else ''}{text}"
        yield from (f"  {one_line(line)}" for line in _details(view, entry, _))
    if tell_rest and (hidden := section.size_after(most)):
        yield "… " + _("and {count} more").format(count=number(hidden, _))


def _details(view: Outline, entry: Entry, _: Translate) -> Iterator[str]:
    if entry.copies:
        yield entry.name_copies(_TYPICAL, _)
    if view.numbered:
        yield from entry.remarks
    else:
        yield " ".join([f"{view.score_heading} {entry.score or 0:.0%}.", *entry.remarks])


def _comparison(comparison: Comparison, _: Translate) -> Iterator[list[str]]:
    yield _aligned_table(methods_table(comparison, _), _)
    yield [explain_measures(comparison, _)]
    best = best_trial(comparison)
    if not (counted := confusion(comparison, best, _)):
        return
    yield [_("Confusion table of {method}, which has the highest NMI:").format(method=method_name(best.method, _))]
    if len(counted.labels) > _WIDEST_CONFUSION:
        yield [one_line(f"{group} = {counted.spell_out(counts, _)}") for group, counts in counted.rows]
    else:
        letters = [chr(ord("A") + at) for at in range(len(counted.labels))]
        rows = [[shorten(one_line(group), 34), *(str(n or ".") for n in counts)] for group, counts in counted.rows]
        yield _aligned([[_("Group"), *letters], *rows])
        yield [f"{letter} = {one_line(label)}" for letter, label in zip(letters, counted.labels, strict=True)]
    yield [_("For every method's table, and plots, add --out report.html.")]


def _aligned_table(table: Table, _: Translate) -> list[str]:
    rows = [[cell_text(value, _) or "-" for value in row] for row in table.rows]
    return _aligned([list(map(one_line, row)) for row in ([column.heading for column in table.columns], *rows)])


def _aligned(rows: list[list[str]]) -> list[str]:
    """Line up a first column of names and further columns of numbers."""
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return ["  ".join([name.ljust(first), *map(str.rjust, numbers, widths)]) for name, *numbers in rows]
