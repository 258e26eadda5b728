"""Telling a user how the job that they started has ended, on the first page that they see afterwards."""

from flask import flash, request, session

from docmining.reports.common import shorten
from docmining.web.language import gettext as _
from docmining.web.language import ngettext
from docmining.workspace import browsing, history, jobs, sites
from docmining.workspace.collection import Collection

_AWAITED = "awaited"
_EDITS = {"regroup": "regroup", "cut": "regroup", "recategorise": "recategorise"}  # the edit that each job leaves
_LONGEST_NAME = 100  # a notice travels in a cookie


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
