"""A result as people read it: sections of documents, the most typical first, and then what was skipped."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from docmining.messages import Message
from docmining.reports.content.user_columns import heading_of
from docmining.reports.formatting import (
    MOST_BARS,
    Bars,
    Column,
    Series,
    Sorted,
    Table,
    Translate,
    basis_of,
    method_name,
    number,
    share_cell,
    shorten,
)
from docmining.values.documents import Document, Skipped, table_notes
from docmining.values.options import METHODS
from docmining.values.results import Answer, Categorised, Choice, Group, Grouping, Placement

LONGEST_TEXT = 2000  # characters of a row in a report that is read; a row may be a whole article
_QUOTE_LENGTHS = range(40, 250)  # characters: a shorter quote says little, and a longer one does not fit
_QUOTES_AMONG = 40  # of the most typical documents

_ROW = re.compile(r"(.*[#!]|)(\d{1,9})")
_MOST_RUNS = 40  # on a line; the rest go on further lines


class Entry(NamedTuple):
    document: Placement | Answer
    score: float | None  # the fit, or the confidence
    proposed: bool = False  # its title is not the document's own heading
    remarks: Sequence[str] = ()  # what was not read of it, and what it is a version of
    copies: Sequence[Placement] = ()

    @property
    def text(self) -> str:
        """What stands for it in a list. A row is shown in its own words, since a part may say the opposite."""
        source = self.document.document
        return shorten(source.text, LONGEST_TEXT) if source.row and source.text else self.document.title

    def other_columns(self, _: Translate) -> str:
        return other_columns(self.document.document, _)

    def name_copies(self, most: int, _: Translate) -> str:
        names = ", ".join(copy.name for copy in self.copies[:most])
        if len(self.copies) > most:
            names += " " + _("and {count} more").format(count=number(len(self.copies) - most, _))
        return _("Duplicates: {names}").format(names=names)


@dataclass(frozen=True)
class Section:
    id: int | None  # None for the ungrouped or unsure documents
    title: str
    terms: Sequence[str]
    entries: Sequence[Entry]  # those of its subsections too
    subsections: Sequence[Section] = ()
    weights: Sequence[float] = ()  # of the terms

    @property
    def documents(self) -> list[Placement | Answer]:
        return [document for entry in self.entries for document in (entry.document, *entry.copies)]

    @cached_property
    def size(self) -> int:
        return self.size_after(0)

    def size_after(self, listed: int) -> int:
        return sum(1 + len(entry.copies) for entry in self.entries[listed:])

    def parts(self, _: Translate) -> list[Section]:
        """Sections that list each entry once: itself, or its subsections and then whatever is in none of them."""
        if not self.subsections:
            return [self]
        inside = {entry.document.name for part in self.subsections for entry in part.entries}
        rest = [entry for entry in self.entries if entry.document.name not in inside]
        return [*self.subsections, *([Section(None, _("Others in this group"), (), rest)] if rest else [])]

    def quotes(self, count: int) -> list[str]:
        """The words of some typical documents: whole comments of a length that can be quoted, or else titles."""
        typical = self.entries[:_QUOTES_AMONG]
        ranked = sorted(typical, key=lambda e: bool(e.document.document.row) and len(e.text) not in _QUOTE_LENGTHS)
        texts = dict.fromkeys(shorten(" ".join(entry.text.split()), 2 * _QUOTE_LENGTHS.stop) for entry in ranked)
        return list(filter(None, texts))[:count]


@dataclass(frozen=True)
class Outline:
    title: str
    facts: Mapping[str, str]  # such as {"Documents": "1,200"}
    notes: Sequence[str]
    sections: Sequence[Section] = ()
    sections_heading: str = ""
    section_heading: str = ""
    score_heading: str = ""
    numbered: bool = False  # the sections' ids mean something to the user
    total: int = 0  # documents

    @property
    def fact_lines(self) -> list[str]:
        return [f"{label}: {value}" for label, value in self.facts.items()]

    @property
    def proposes_titles(self) -> bool:
        return any(entry.proposed for section in self.sections for entry in section.entries)

    @property
    def longest_bar(self) -> int:
        return max([1, *(section.size for section in self.sections)])

    def heading(self, section: Section) -> str:
        return f"{section.id}. {section.title}" if self.numbered and section.id else section.title

    def share(self, count: int) -> float:
        return count / (self.total or 1)

    def quota(self, most: int) -> int:
        """Return how many entries each part may list, for about `most` in all. Small parts are listed whole."""
        sizes = sorted(len(part.entries) for section in self.sections for part in section.parts(str))
        for index, size in enumerate(sizes):
            share = most // (len(sizes) - index)
            if size > share:
                return max(share, 1)
            most -= size
        return max(sizes, default=0)


def outline(result: Sorted, _: Translate) -> Outline:
    return _grouping(result, _) if isinstance(result, Grouping) else _categories(result, _)


def notes_of(result: Sorted, _: Translate) -> list[str]:
    """Which column each table was read from, and what else a user should know of the run."""
    notes = [*table_notes(one.document for one in result.documents), *getattr(result, "notes", ())]
    return list(dict.fromkeys(note.text(_) for note in notes))


def other_columns(source: Document, _: Translate) -> str:
    cells = ((key if source.row else heading_of(key, _), value) for key, value in (source.fields or {}).items())
    return shorten(" · ".join(f"{key}: {shorten(value, 80)}" for key, value in cells if value), 400)


def titles_of(result: Grouping) -> dict[int | None, str]:
    return {one.id: one.title for group in result.groups for one in (group, *group.subgroups)}


def listed_titles(ids: Iterable[int], titles: Mapping[int | None, str]) -> str:
    return "; ".join(titles[id] for id in ids)


def explain_choice(choice: Choice, _: Translate) -> str:
    sentence = _("The number of groups was chosen automatically: {k}.").format(k=choice.k)
    if choice.next_best:
        sentence += " " + _("Next best: {others}.").format(others=", ".join(map(str, choice.next_best)))
    return sentence


def facts_of(counts: dict[str, int], _: Translate) -> dict[str, str]:
    return {label: number(count, _) for label, count in counts.items() if count}


def _grouping(result: Grouping, _: Translate) -> Outline:
    documents = sorted(result.documents, key=attrgetter("fit"), reverse=True)
    copies = _copies(documents)
    folded = {copy.name for some in copies.values() for copy in some}
    members: dict[int | None, list[Entry]] = defaultdict(list)
    submembers: dict[int | None, list[Entry]] = defaultdict(list)
    for d in documents:
        source = d.document
        if source.name not in folded:
            remarks = _remarks(d, _) if source.warnings or d.duplicate_of or d.version_of else ()
            entry = Entry(
                d, d.fit, d.title_source == "proposed" and not source.row, remarks, copies.get(source.name, ())
            )
            members[d.group].append(entry)
            submembers[d.subgroup].append(entry)

    def section(g: Group) -> Section:
        parts = [Section(s.id, s.title, s.terms, submembers[s.id], (), s.weights) for s in g.subgroups]
        return Section(g.id, g.title, g.terms, members[g.id], parts, g.weights)

    sections = list(map(section, result.groups))
    if members[None]:
        sections.append(Section(None, _("Ungrouped"), (), members[None]))
    counts = {
        _("Documents"): len(documents),
        _("Groups"): len(result.groups),
        _("Subgroups"): sum(len(group.subgroups) for group in result.groups),
        _("Duplicates"): sum(1 for d in documents if d.duplicate_of),
        _("Versions"): sum(1 for d in documents if d.version_of),
        _("Ungrouped"): sections[-1].size if members[None] else 0,
        _("Read in part"): sum(1 for d in documents if d.document.warnings),
        _("Skipped"): len(result.skipped),
    }
    notes = ([explain_choice(result.choice, _)] if result.choice else []) + notes_of(result, _)
    facts = facts_of(counts, _)
    if result.method != METHODS[0]:  # the usual one would mean nothing to most readers
        facts[_("Method")] = method_name(result.method, _)
    headings = _("Groups"), _("Group"), _("Fit")
    return Outline(result.title or _("Groups of documents"), facts, notes, sections, *headings, True, len(documents))


def _copies(documents: Sequence[Placement]) -> dict[str, list[Placement]]:
    """The duplicates that fold under each original. One that was moved away from it is listed on its own."""
    found = defaultdict(list)
    duplicates = [d for d in documents if d.duplicate_of]
    places = {d.name: (d.group, d.subgroup) for d in documents if not d.duplicate_of} if duplicates else {}
    for d in duplicates:
        if d.duplicate_of and places.get(d.duplicate_of) == (d.group, d.subgroup):
            found[d.duplicate_of].append(d)
    return found


def _remarks(document: Placement, _: Translate) -> list[str]:
    remarks = [warning.text(_) for warning in document.warnings]
    if document.duplicate_of:
        remarks.append(_("Duplicate of {name}").format(name=document.duplicate_of))
    elif document.version_of:
        remarks.append(_("A version of {name}").format(name=document.version_of))
    return remarks


def _categories(result: Categorised, _: Translate) -> Outline:
    sure: dict[str, list[Entry]] = defaultdict(list)
    unsure: list[Entry] = []
    for answer in sorted(result.documents, key=lambda answer: answer.confidence or 0, reverse=True):
        guesses = answer.guesses and _("Perhaps {guesses}").format(guesses=" / ".join(answer.guesses))
        reason = guesses if answer.unsure else basis_of(answer, _) or ", ".join(answer.words)
        remarks = [*([reason] if reason else []), *(warning.text(_) for warning in answer.warnings)]
        (unsure if answer.unsure else sure[answer.category]).append(Entry(answer, answer.confidence, remarks=remarks))
    largest_first = sorted(sure, key=lambda category: (-len(sure[category]), category))
    sections = [Section(id, category, (), sure[category]) for id, category in enumerate(largest_first, 1)]
    if unsure:
        sections.append(Section(None, _("Unsure"), (), unsure))
    counts = {
        _("Documents"): len(result.documents),
        _("Categories"): len(sure),
        _("Unsure"): len(unsure),
        _("Read in part"): sum(bool(answer.warnings) for answer in result.documents),
        _("Skipped"): len(result.skipped),
    }
    title, headings = result.title or _("Categories of documents"), (_("Categories"), _("Category"), _("Confidence"))
    return Outline(title, facts_of(counts, _), notes_of(result, _), sections, *headings, False, len(result.documents))


def counts_table(view: Outline, sections: Sequence[Section], _: Translate) -> Table:
    columns = [Column("size", _("Documents"), 13), Column("share", _("Share"), 12)]
    return Table(view.sections_heading, columns, [(one.size, share_cell(view.share(one.size), _)) for one in sections])


def size_bars(view: Outline, _: Translate) -> Bars:
    sections = view.sections[:MOST_BARS]
    series = [Series(_("Documents"), "scale-4", [section.size for section in sections])]
    return Bars(_("Documents in each group"), [section.title for section in sections], series)


def choice_table(choice: Choice, _: Translate) -> Table:
    columns = [Column("k", _("Groups"), 10), Column("score", _("Score"), 10), Column("remark", _("Remark"), 24)]
    remarks = dict.fromkeys(choice.next_best, _("next best")) | {choice.k: _("chosen")}
    rows = [(k, round(float(score), 3), remarks.get(k)) for k, score in sorted(choice.scores.items())]
    return Table(_("Number of groups"), columns, rows)


def skipped_runs(skipped: Iterable[Skipped]) -> list[tuple[str, Message]]:
    """Names and reasons, such as "a.xlsx#4–9, 12"."""
    rows: dict[tuple[str, str, bool], tuple[Message, list[int]]] = {}
    for item in skipped:
        row = None if "://" in item.name else _ROW.fullmatch(item.name)
        key = row[1] if row else item.name, item.reason, bool(row)
        rows.setdefault(key, (item.message, []))[1].extend([int(row[2])] if row else [])
    return [(name + runs, message) for (name, *_), (message, numbers) in rows.items() for runs in _runs(numbers)]


def skipped_table(skipped: Iterable[tuple[str, Message]], _: Translate) -> Table:
    columns = [Column("name", _("Name"), 45), Column("reason", _("Reason"), 100)]
    return Table(_("Skipped"), columns, [(name, message.text(_)) for name, message in skipped])


def _runs(numbers: list[int]) -> Iterator[str]:
    runs = [[n for _, n in run] for _, run in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0])]
    spelt = [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return (", ".join(spelt[start : start + _MOST_RUNS]) for start in range(0, max(len(spelt), 1), _MOST_RUNS))
