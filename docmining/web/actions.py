"""Every change. Each is served twice: to the pages' forms, with a redirect, and under /api, with JSON."""

from dataclasses import replace
from typing import Any

from flask import Blueprint, flash, jsonify, redirect, request, url_for
from werkzeug.wrappers import Response

from docmining.errors import UsageError
from docmining.web import forms, notices
from docmining.web.context import is_api, require_kind, runner, workspace
from docmining.web.language import gettext as _
from docmining.web.language import moment
from docmining.web.security import local_path
from docmining.workspace import browsing, categorising, edits, erasing, history, intake, jobs
from docmining.workspace.collection import Collection
from docmining.workspace.database import ConflictError
from docmining.workspace.groups import current_run
from docmining.workspace.options import Options
from docmining.workspace.snapshot import snapshot

blueprint = Blueprint("actions", __name__)
post = blueprint.post

# On a small collection a job ends sooner than a progress bar could be read, so the request waits for it.
_SMALL_COLLECTION, _SHORT_WAIT = 2000, 2.0


@post("/collections")
def create() -> Response:
    return _create("groups", None)


@post("/categorise")
def categorise() -> Response:
    if source := forms.text("categories") or None:
        with workspace().open(source) as collection:
            require_kind(collection, "groups")
            if len(snapshot(collection).sizes) < 2:
                raise ConflictError("source_needs_groups")
    return _create("categories", source)


def _create(kind: str, source: str | None) -> Response:
    batch, options = forms.batch(), forms.options(Options())
    if not batch:
        raise UsageError("nothing_given")
    name = forms.text("name").strip() or (_("Sample documents") if forms.flag("sample") else intake.suggest_name(batch))
    with workspace().create(name or _("Documents of {time}", time=moment()), kind, source) as collection:
        try:
            job = intake.receive(collection, batch, options, more=forms.flag("more"))
        except Exception:
            collection.db.close()
            workspace().delete(collection.id)
            raise
        return _started(collection, job, wait=False)


@post("/collections/<collection>/documents")
def add(collection: Collection) -> Response:
    options = forms.options(current_run(collection).options)
    job = intake.receive(collection, forms.batch(), options, forms.integer("job"), forms.flag("more"))
    if collection.size() and not forms.flag("more"):
        notices.expect(collection, job, "add")
    return _started(collection, job, wait=False)


@post("/collections/<collection>/rename")
def rename(collection: Collection) -> Response:
    collection.rename(forms.text("name"))
    return _done()


@post("/collections/<id>/delete")
def delete(id: str) -> Response:
    runner().delete(id)
    return _done(url_for("pages.home"), _("The collection was deleted."))


@post("/collections/<collection>/regroup")
def regroup(collection: Collection) -> Response:
    return _start(collection, "regroup", forms.options(current_run(collection).options))


@post("/collections/<collection>/cut")
def cut(collection: Collection) -> Response:
    run = current_run(collection)
    if not run.has_tree:
        raise ConflictError("no_tree")
    return _start(collection, "cut", replace(run.options, k=forms.as_integer("k", forms.text("k"))))


@post("/collections/<collection>/compare")
def compare(collection: Collection) -> Response:
    options = replace(current_run(collection).options, method="agnes")  # the one method whose setting matters here
    return _start(collection, "compare", forms.options(options), url_for("figures.comparison"))


@post("/collections/<collection>/recategorise")
def recategorise(collection: Collection) -> Response:
    return _start(collection, "recategorise", Options())


def _start(collection: Collection, kind: str, options: Options, page: str | None = None) -> Response:
    require_kind(collection, "categories" if kind == "recategorise" else "groups")
    if not collection.size():
        raise ConflictError("collection_empty")
    job = jobs.create(collection, kind, options)
    notices.expect(collection, job, kind)
    return _started(collection, job, page)


@post("/collections/<collection>/jobs/<id:job>/cancel")
def cancel(collection: Collection, job: int) -> Response:
    runner().cancel(collection, job)
    return _done()


@post("/collections/<collection>/jobs/<id:job>/retry")
def retry(collection: Collection, job: int) -> Response:
    stopped = jobs.find(collection, job)
    options = stopped.options
    jobs.retry(collection, job, forms.options(options) if any(map(forms.has, vars(options))) else options)
    notices.expect(collection, job, stopped.kind)
    return _started(collection, job, local_path(request.referrer), wait=False)


@post("/collections/<collection>/jobs/<id:job>/discard")
def discard(collection: Collection, job: int) -> Response:
    jobs.discard(collection, job)
    _wake(collection)
    return _done()


@post("/collections/<collection>/groups/<group:group>/rename")
def rename_group(collection: Collection, group: int) -> Response:
    return _edited(edits.rename_group(collection, group, forms.text("title", required=True)))


@post("/collections/<collection>/groups/<group:group>/split")
def split(collection: Collection, group: int) -> Response:
    parts = forms.integer("parts")
    return _edited(edits.split(collection, group, 2 if parts is None else parts), url_for("pages.overview"))


@post("/collections/<collection>/merge")
def merge(collection: Collection) -> Response:
    groups = forms.integers("groups")
    return _edited(edits.merge(collection, groups), url_for("pages.group", group=groups[0]))


@post("/collections/<collection>/move")
def move(collection: Collection) -> Response:
    require_kind(collection, "groups")
    group = None if forms.text("group") == "new" else forms.as_group("group", forms.text("group"))
    return _edited(edits.move(collection, forms.integers("documents"), group, forms.text("title")))


@post("/collections/<collection>/documents/<id:document>/rename")
def rename_document(collection: Collection, document: int) -> Response:
    return _edited(edits.rename_document(collection, document, forms.text("title", required=True)))


@post("/collections/<collection>/documents/<id:document>/correct")
def correct(collection: Collection, document: int) -> Response:
    require_kind(collection, "categories")
    categorising.correct(collection, document, forms.text("category", required=True) or None)
    return _done(f"{local_path(request.referrer)}#d{document}")


@post("/collections/<collection>/remove")
def remove(collection: Collection) -> Response:
    job = erasing.remove(collection, forms.integers("documents"))
    _wake(collection)
    return _done(None, _("Removed from the collection."), collection=collection.id, job=job)


@post("/collections/<collection>/skipped/clear")
def clear_skipped(collection: Collection) -> Response:
    browsing.clear_skipped(collection)
    return _done(url_for("pages.overview"))


@post("/collections/<collection>/undo")
def undo(collection: Collection) -> Response:
    history.undo(collection, forms.integer("edit"))
    return _done(None, _("The change was undone."))


def _wake(collection: Collection, wait: bool = True) -> None:
    runner().wake(collection.id)
    if wait and collection.size() <= _SMALL_COLLECTION:
        runner().wait(collection.id, _SHORT_WAIT)


def _started(collection: Collection, job: int, page: str | None = None, wait: bool = True) -> Response:
    _wake(collection, wait and not is_api())
    overview = url_for("pages.overview", collection=collection.id)
    response = _done(page or overview, collection=collection.id, job=job, url=overview)
    if is_api():
        response.status_code = 202
    return response


def _edited(edit: int, page: str | None = None) -> Response:
    if not is_api():
        flash("", "edit")
    return _done(page, edit=edit)


def _done(page: str | None = None, notice: str | None = None, **answer: Any) -> Response:
    """Answer a program with JSON. Send a person to the form's `next`, else to `page`, else back."""
    if is_api():
        return jsonify(answer)
    if notice:
        flash(notice, "notice")
    return redirect(local_path(forms.text("next") or page or request.referrer), 303)
