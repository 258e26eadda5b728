"""A result as people read it: sections of documents, the most typical first, with copies under their originals."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from operator import attrgetter

from docmining.reports.common import Sorted, Translate, method_name, number
from docmining.reports.sections import Entry, Outline, Section
from docmining.values.answers import Categorised
from docmining.values.options import METHODS
from docmining.values.results import Choice, Group, Grouping, Placement
from docmining.values.tables import table_notes


def outline(result: Sorted, _: Translate) -> Outline:
    return _grouping(result, _) if isinstance(result, Grouping) else _categories(result, _)


def notes_of(result: Sorted, _: Translate) -> list[str]:
    """Which column each table was read from, and what else a user should know of the run."""
    notes = [*table_notes(one.document for one in result.documents), *getattr(result, "notes", ())]
    return list(dict.fromkeys(note.text(_) for note in notes))


def titles_of(result: Grouping) -> dict[int | None, str]:
    return {one.id: one.title for group in result.groups for one in (group, *group.subgroups)}


def also_about(document: Placement, titles: Mapping[int | None, str]) -> str:
    """The titles of the other groups and subgroups that a part of the document is about."""
    ids = dict.fromkeys(mention.subgroup or mention.group for mention in document.mentions)
    return "; ".join(titles[id] for id in ids if id in titles and id not in (document.group, document.subgroup))


def explain_choice(choice: Choice, _: Translate) -> str:
    sentence = _("The number of groups was chosen automatically: {k}.").format(k=choice.k)
    if choice.next_best:
        sentence += " " + _("Next best: {others}.").format(others=", ".join(map(str, choice.next_best)))
    return sentence


def facts_of(counts: dict[str, int], _: Translate) -> dict[str, str]:
    return {label: number(count, _) for label, count in counts.items() if count}


def _grouping(result: Grouping, _: Translate) -> Outline:
    documents, titles = sorted(result.documents, key=attrgetter("fit"), reverse=True), titles_of(result)
    copies = _copies(documents)
    folded = {copy.name for some in copies.values() for copy in some}
    members: dict[int | None, list[Entry]] = defaultdict(list)
    submembers: dict[int | None, list[Entry]] = defaultdict(list)
    for d in documents:
        source = d.document
        if source.name not in folded:
            remarks = _remarks(d, titles, _) if source.warnings or d.duplicate_of or d.version_of or d.mentions else ()
            entry = Entry(
                d, d.fit, d.title_source == "proposed" and not source.row, remarks, copies.get(source.name, ())
            )
            members[d.group].append(entry)
            submembers[d.subgroup].append(entry)
    of_groups, of_subgroups = _mentions(documents)

    def section(g: Group) -> Section:
        parts = [
            Section(s.id, s.title, s.terms, submembers[s.id], (), s.weights, of_subgroups[s.id]) for s in g.subgroups
        ]
        return Section(g.id, g.title, g.terms, members[g.id], parts, g.weights, of_groups[g.id])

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


def _remarks(document: Placement, titles: Mapping[int | None, str], _: Translate) -> list[str]:
    remarks = [warning.text(_) for warning in document.warnings]
    if document.duplicate_of:
        remarks.append(_("Duplicate of {name}").format(name=document.duplicate_of))
    elif document.version_of:
        remarks.append(_("A version of {name}").format(name=document.version_of))
    if document.mentions and (others := also_about(document, titles)):
        remarks.append(_("Also about: {titles}").format(titles=others))
    return remarks


def _mentions(documents: Sequence[Placement]) -> list[dict[int | None, list[tuple[Placement, str]]]]:
    """By group and by subgroup, each document outside it that mentions it, once."""
    found: list[dict[int | None, list[tuple[Placement, str]]]] = [defaultdict(list), defaultdict(list)]
    for document in (document for document in documents if document.mentions):
        for level, by_id in zip(map(attrgetter, ("group", "subgroup")), found, strict=True):
            for id, sentence in {level(one): one.sentence for one in reversed(document.mentions)}.items():
                if id not in (None, level(document)):
                    by_id[id].append((document, sentence))
    return found


def _categories(result: Categorised, _: Translate) -> Outline:
    sure: dict[str, list[Entry]] = defaultdict(list)
    unsure: list[Entry] = []
    for answer in sorted(result.documents, key=attrgetter("confidence"), reverse=True):
        guesses = answer.guesses and _("Perhaps {guesses}").format(guesses=" / ".join(answer.guesses))
        reason = guesses if answer.unsure else ", ".join(answer.words)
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
    title, headings = _("Categories of documents"), (_("Categories"), _("Category"), _("Confidence"))
    return Outline(title, facts_of(counts, _), notes_of(result, _), sections, *headings, False, len(result.documents))
