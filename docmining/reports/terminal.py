"""The readable summary that the command line prints."""

from collections.abc import Iterator, Sequence

from docmining.records import Result, Skipped
from docmining.reports.common import Reportable, one_line, shorten
from docmining.reports.outline import Entry, Section, outline

_WHOLE_UP_TO = 40  # documents; a larger result shows only the most typical ones
_TYPICAL = 3
_TERMS = 8


def summary(result: Reportable) -> str:
    """Return the groups or categories with their most typical documents, and every skipped file."""
    view = outline(result, str)
    most = _TYPICAL if len(result.documents) > _WHOLE_UP_TO else _WHOLE_UP_TO
    blocks = [["   ".join(f"{label}: {value}" for label, value in view.facts), *view.notes]]
    blocks += [list(_section(section, most, isinstance(result, Result))) for section in view.sections]
    if any(len(section.entries) > most for section in view.sections):
        blocks.append(["To list every document, add --out result.xlsx (or .html, .docx, .csv, .json)."])
    if result.skipped:
        blocks.append([list_skipped(result.skipped)])
    return "\n\n".join("\n".join(block) for block in blocks)


def list_skipped(skipped: Sequence[Skipped], heading: str = "Skipped") -> str:
    lines = (f"  {one_line(item.name)}: {one_line(item.reason)}" for item in skipped)
    return "\n".join([f"{heading} ({len(skipped):,}):", *lines])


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
