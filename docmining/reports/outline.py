"""A result as people read it: sections of documents, the most typical first, with copies under their originals."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from docmining.reports.common import Sorted, Translate, number, shorten
from docmining.values.answers import Answer, Categorised
from docmining.values.results import Choice, Grouping, Placement


class Entry(NamedTuple):
    document: Placement | Answer
    score: float  # the fit, or the confidence
    proposed: bool = False  # its title is not the document's own heading
    remark: str = ""
    copies: Sequence[Placement] = ()

    @property
    def other_columns(self) -> str:
        fields = self.document.fields or {}
        return shorten(" · ".join(f"{key}: {shorten(value, 80)}" for key, value in fields.items() if value), 400)

    def name_copies(self, most: int, _: Translate) -> str:
        names = ", ".join(copy.name for copy in self.copies[:most])
        if len(self.copies) > most:
            names += " " + _("and {count} more").format(count=number(len(self.copies) - most, _))
        return _("Duplicates: {names}").format(names=names)


@dataclass(frozen=True)
class Section:
    id: int | None  # None for the tray of ungrouped or unsure documents
    title: str
    terms: Sequence[str]
    entries: Sequence[Entry]

    @property
    def documents(self) -> list[Placement | Answer]:
        return [document for entry in self.entries for document in (entry.document, *entry.copies)]

    @property
    def size(self) -> int:
        return self.size_after(0)

    def size_after(self, listed: int) -> int:
        return sum(1 + len(entry.copies) for entry in self.entries[listed:])


@dataclass(frozen=True)
class Outline:
    title: str
    facts: Mapping[str, str]  # such as {"Documents": "1,200"}
    notes: Sequence[str]
    sections: Sequence[Section] = ()
    sections_heading: str = ""
    section_heading: str = ""
    score_heading: str = ""

    @property
    def fact_lines(self) -> list[str]:
        return [f"{label}: {value}" for label, value in self.facts.items()]

    @property
    def proposes_titles(self) -> bool:
        return any(entry.proposed for section in self.sections for entry in section.entries)

    def quota(self, most: int) -> int:
        """Return how many entries each section may list, for about `most` in all. Small sections are listed whole."""
        sizes = sorted(len(section.entries) for section in self.sections)
        for index, size in enumerate(sizes):
            share = most // (len(sizes) - index)
            if size > share:
                return max(share, 1)
            most -= size
        return max(sizes, default=0)


def outline(result: Sorted, _: Translate) -> Outline:
    return _grouping(result, _) if isinstance(result, Grouping) else _categories(result, _)


def explain_choice(choice: Choice, _: Translate) -> str:
    sentence = _("The number of groups was chosen automatically: {k}.").format(k=choice.k)
    if choice.next_best:
        sentence += " " + _("Next best: {others}.").format(others=", ".join(map(str, choice.next_best)))
    return sentence


def _grouping(result: Grouping, _: Translate) -> Outline:
    # A copy that was moved away from its original is listed on its own.
    originals = {(d.name, d.group) for d in result.documents if d.duplicate_of is None}
    copies = defaultdict(list)
    members: dict[int | None, list[Placement]] = defaultdict(list)
    for document in sorted(result.documents, key=attrgetter("fit"), reverse=True):
        if (document.duplicate_of, document.group) in originals:
            copies[document.duplicate_of].append(document)
        else:
            members[document.group].append(document)

    def entry(d: Placement) -> Entry:
        remark = _("Duplicate of {name}").format(name=d.duplicate_of) if d.duplicate_of else ""
        return Entry(d, d.fit, d.title_source == "proposed", remark, copies.get(d.name, ()))

    sections = [Section(g.id, g.title, g.terms, [*map(entry, members[g.id])]) for g in result.groups]
    if members[None]:
        sections.append(Section(None, _("Ungrouped"), (), [*map(entry, members[None])]))
    counts = {
        _("Documents"): len(result.documents),
        _("Groups"): len(result.groups),
        _("Duplicates"): len(result.documents) - len(originals),
        _("Ungrouped"): sections[-1].size if members[None] else 0,
        _("Skipped"): len(result.skipped),
    }
    notes = [explain_choice(result.choice, _)] if result.choice else []
    notes += [note.text(_) for note in result.notes]
    facts = facts_of(counts, _) | {_("Method"): result.method}
    return Outline(_("Groups of documents"), facts, notes, sections, _("Groups"), _("Group"), _("Fit"))


def _categories(result: Categorised, _: Translate) -> Outline:
    sure: dict[str, list[Entry]] = defaultdict(list)
    unsure = []
    for answer in sorted(result.documents, key=attrgetter("confidence"), reverse=True):
        if answer.unsure:
            guesses = " / ".join(filter(None, (answer.category, answer.runner_up)))
            unsure.append(Entry(answer, answer.confidence, remark=_("Perhaps {guesses}").format(guesses=guesses)))
        else:
            sure[answer.category].append(Entry(answer, answer.confidence, remark=", ".join(answer.words)))
    largest_first = sorted(sure, key=lambda category: (-len(sure[category]), category))
    sections = [Section(id, category, (), sure[category]) for id, category in enumerate(largest_first, 1)]
    if unsure:
        sections.append(Section(None, _("Unsure"), (), unsure))
    counts = {
        _("Documents"): len(result.documents),
        _("Categories"): len(sure),
        _("Unsure"): len(unsure),
        _("Skipped"): len(result.skipped),
    }
    headings = _("Categories"), _("Category"), _("Confidence")
    return Outline(_("Categories of documents"), facts_of(counts, _), (), sections, *headings)


def facts_of(counts: dict[str, int], _: Translate) -> dict[str, str]:
    return {label: number(count, _) for label, count in counts.items() if count}
