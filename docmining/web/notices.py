"""Telling a user what has happened: an edit in words, and how the job that they started has ended."""

from collections.abc import Sequence

from flask import flash, g, request, session

from docmining.reports.formatting import shorten
from docmining.web.language import gettext as _
from docmining.web.language import ngettext
from docmining.workspace.adding import sites
from docmining.workspace.database import jobs
from docmining.workspace.database.collection import Collection
from docmining.workspace.editing import history
from docmining.workspace.editing.history import Edit
from docmining.workspace.queries import browsing

_AWAITED = "awaited"
_EDITS = {"regroup": "regroup", "cut": "regroup", "recategorise": "recategorise"}  # the edit that each job leaves
_LONGEST_NAME = 100  # a notice travels in a cookie

_MOST_TITLES, _LONGEST_TITLE = 4, 80
_LONGEST_DOCUMENT = 40  # enough to know it by, and the group's name must fit after it


def expect(collection: Collection, job: int, kind: str) -> None:
    if request.origin:  # a browser; a program asks for itself
        session[_AWAITED] = collection.id, job, kind


def is_after_a_change() -> bool:
    """A change may have taken away the group whose page it was made on."""
    return "_flashes" in session or _AWAITED in session


def announce(collection: Collection, unfinished: list[jobs.Job]) -> None:
    id, job, kind = session.get(_AWAITED, (None, None, None))
    if id != collection.id or any(one.id == job and one.is_active for one in unfinished):
        return
    del session[_AWAITED]
    if any(one.id == job for one in unfinished):
        return  # it stopped, and its own card says why
    if kind == "add":
        addition = browsing.added_by(collection, job)
        if addition.added or not (addition.skipped and sites.failures(collection)):  # a failed site has its own card
            flash(_addition(addition), "notice")
    elif [edit.kind for edit in history.edits(collection, 1)] == [_EDITS.get(kind)]:
        flash("", "edit")


def removal(successors: list[str]) -> str:
    """`successors` names the duplicates that stay, each in the place of a removed document."""
    if len(successors) == 1:
        return _(
            "Removed. Its duplicate “{name}” stays, and takes its place.", name=shorten(successors[0], _LONGEST_NAME)
        )
    if successors:
        return _("Removed. {count} of them had a duplicate, which stays and takes its place.", count=len(successors))
    return _("Removed from the collection.")


def _addition(addition: browsing.Addition) -> str:
    sentences = [ngettext("Added {count} document.", "Added {count} documents.", addition.added)]
    if not addition.added:
        sentences = [_("There was nothing new to add.")]
    if addition.copies:
        sentences.append(ngettext("{count} is a duplicate.", "{count} are duplicates.", addition.copies))
    if addition.unchanged:
        sentences.append(ngettext("{count} was here already.", "{count} were here already.", addition.unchanged))
    if addition.skipped:
        sentences.append(ngettext("{count} item was skipped.", "{count} items were skipped.", addition.skipped))
    return " ".join(sentences)


def in_words(edit: Edit) -> str:
    """A blank title stands for an empty field of a record, or for no group."""
    blank = "" if edit.kind == "record" else _("Ungrouped") if g.collection["kind"] == "groups" else _("Unsure")
    count, values = edit.count, {"before": _quoted(edit.before, blank), "after": _quoted(edit.after, blank)}
    document = edit.document and _quoted([shorten(edit.document, _LONGEST_DOCUMENT)])
    match edit.kind:
        case "rename_group":
            return _("Renamed the group {before} to {after}.", **values)
        case "rename_document":
            return _("Renamed the document {before} to {after}.", **values)
        case "move" | "answer" | "correct" if document and edit.before == edit.after:
            return _("Confirmed that {document} belongs in {after}.", document=document, **values)
        case "move" | "answer" | "correct" if document:
            return _("Moved {document} from {before} to {after}.", document=document, **values)
        case "move" | "answer" | "correct":
            return ngettext(
                "Moved {count} document from {before} to {after}.",
                "Moved {count} documents from {before} to {after}.",
                count,
                **values,
            )
        case "words":
            topic, *added = edit.after
            changes = [
                (_("Added {words}.", words=_quoted(added)), added),
                (_("Struck {words}.", words=values["before"]), edit.before),
            ]
            now = ngettext(
                "{topic} now has {count} comment.", "{topic} now has {count} comments.", count, topic=_quoted([topic])
            )
            return " ".join([*(text for text, words in changes if words), now])
        case "complaint":
            return _("{document} complains of {after}.", document=document or "…", **values)
        case "no_complaint":
            return _("{document} does not complain of {after}.", document=document or "…", **values)
        case "merge":
            return _("Merged {before} into {after}.", **values)
        case "split":
            return _("Split {before} into {after}.", **values)
        case "delete_group":
            return _("Deleted the empty group {before}.", **values)
        case "promote":
            return _("Took {after} out of {before} and made it a main group.", **values)
        case "follow":
            return ngettext(
                "{count} document followed your answers.", "{count} documents followed your answers.", count
            )
        case "recategorise" if count:
            return ngettext(
                "Categorised again: {count} document went from {before} to {after}.",
                "Categorised again: {count} documents went from {before} to {after}.",
                count,
                **values,
            )
        case "recategorise":
            return _("Categorised again: nothing changed.")
        case "scheme":
            return _("Started from your own groups: {after}.", **values)
        case "advice":
            return _("Used the assistant's draft: {after}.", **values)
        case "record" if not edit.after:
            return _("Saved the entry of {document}.", document=document)
        case "record" if not any(edit.before):
            return _("Filled in {after} in the entry of {document}.", document=document, **values)
        case "record":
            return _("Corrected the entry of {document} from {before} to {after}.", document=document, **values)
    now = ngettext("Grouped again, into {count} group.", "Grouped again, into {count} groups.", count)
    return " ".join([now, *(_("Before: {count}.", count=old) for old in edit.before)])


def _quoted(titles: Sequence[str], blank: str = "") -> str:
    shown = [f"“{shorten(title or blank, _LONGEST_TITLE)}”" for title in titles[:_MOST_TITLES]]
    return ", ".join([*shown, "…"] if len(titles) > _MOST_TITLES else shown)
