"""Telling a user how the job that they started has ended, on the first page that they see afterwards."""

from flask import flash, request, session

from docmining.web.language import gettext as _
from docmining.web.language import ngettext
from docmining.workspace import browsing, history, jobs
from docmining.workspace.collection import Collection

_AWAITED = "awaited"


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
        flash(_addition(*browsing.added_by(collection, job)), "notice")
    elif kind == "recategorise":
        flash(_("The documents were categorised again."), "notice")
    elif kind in ("regroup", "cut") and [edit.kind for edit in history.edits(collection, 1)] == ["regroup"]:
        flash("", "edit")


def _addition(added: int, copies: int, skipped: int) -> str:
    sentences = [ngettext("Added {count} document.", "Added {count} documents.", added)]
    if copies:
        sentences.append(ngettext("{count} is a duplicate.", "{count} are duplicates.", copies))
    if skipped:
        sentences.append(ngettext("{count} item was skipped.", "{count} items were skipped.", skipped))
    return " ".join(sentences)
