"""How a change is answered: to a person with a redirect, and to a program with JSON."""

from typing import Any

from flask import Blueprint, flash, jsonify, redirect, request, url_for
from werkzeug.wrappers import Response

from docmining.errors import ConflictError
from docmining.web import forms, notices
from docmining.web.context import is_api, require_kind, runner
from docmining.web.security import local_path
from docmining.workspace.database import jobs
from docmining.workspace.database.collection import Collection
from docmining.workspace.database.jobs import Options

blueprint = Blueprint("actions", __name__)
post = blueprint.post

# On a small collection a job ends sooner than a progress bar could be read, so the request waits for it.
_SMALL_COLLECTION, _SHORT_WAIT = 2000, 2.0


def done(page: str | None = None, notice: str | None = None, **answer: Any) -> Response:
    """Answer a program with JSON. Send a person to the form's `next`, else to `page`, else back."""
    if is_api():
        return jsonify(answer)
    if notice:
        flash(notice, "notice")
    return redirect(local_path(forms.text("next") or page or request.referrer), 303)


def edited(edit: int, page: str | None = None) -> Response:
    if not is_api():
        flash("", "edit")
    return done(page, edit=edit)


def start(collection: Collection, kind: str, options: Options, page: str | None = None) -> Response:
    require_kind(collection, "categories" if kind == "recategorise" else "groups")
    if not collection.size():
        raise ConflictError("collection_empty")
    job = jobs.create(collection, kind, options)
    notices.expect(collection, job, kind)
    return started(collection, job, page)


def started(collection: Collection, job: int, page: str | None = None, wait: bool = True) -> Response:
    if wait and not is_api():
        wait_if_small(collection)
    overview = url_for("pages.overview", collection=collection.id)
    response = done(page or overview, collection=collection.id, job=job, url=overview)
    if is_api():
        response.status_code = 202
    return response


def wait_if_small(collection: Collection) -> None:
    if collection.size() <= _SMALL_COLLECTION:
        runner().wake(collection.id)
        runner().wait(collection.id, _SHORT_WAIT)
