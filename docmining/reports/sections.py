"""The parts of a result as people read it: an outline, its sections, and their entries."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from docmining.reports.common import Translate, number, shorten
from docmining.reports.user_columns import heading_of
from docmining.values.answers import Answer
from docmining.values.results import Placement

LONGEST_TEXT = 2000  # characters of a row in a report that is read; a row may be a whole article
_QUOTE_LENGTHS = range(40, 250)  # shorter says little, and longer does not fit a summary
_QUOTES_AMONG = 40  # of the most typical documents


class Entry(NamedTuple):
    document: Placement | Answer
    score: float  # the fit, or the confidence
    proposed: bool = False  # its title is not the document's own heading
    remarks: Sequence[str] = ()  # what was not read of it, what it is a version of, and what else it is about
    copies: Sequence[Placement] = ()

    @property
    def text(self) -> str:
        """What stands for it in a list. A row is shown in its own words, since a part may say the opposite."""
        source = self.document.document
        return shorten(source.text, LONGEST_TEXT) if source.row and source.text else self.document.title

    def other_columns(self, _: Translate) -> str:
        source = self.document.document
        cells = ((key if source.row else heading_of(key, _), value) for key, value in (source.fields or {}).items())
        return shorten(" · ".join(f"{key}: {shorten(value, 80)}" for key, value in cells if value), 400)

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
    entries: Sequence[Entry]  # those of its subsections too
    subsections: Sequence[Section] = ()
    weights: Sequence[float] = ()  # of the terms
    mentions: Sequence[tuple[Placement, str]] = ()  # documents elsewhere that are partly about it, and where they are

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
    def has_mentions(self) -> bool:
        return any(section.mentions for section in self.at_both_levels())

    @property
    def longest_bar(self) -> int:
        return max([1, *(section.size + len(section.mentions) for section in self.at_both_levels())])

    def at_both_levels(self) -> Iterator[Section]:
        for section in self.sections:
            yield from (section, *section.subsections)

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
