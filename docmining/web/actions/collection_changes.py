"""Making, filling, naming and deleting collections, reading their sources again, and controlling their jobs."""

from flask import make_response, render_template, request, url_for
from werkzeug.wrappers import Response

from docmining.errors import ConflictError, UsageError
from docmining.web import forms, notices
from docmining.web.actions.responses import done, post, started, wait_if_small
from docmining.web.context import is_api, quit_soon, require_kind, runner, workspace
from docmining.web.language import gettext as _
from docmining.web.security import local_path
from docmining.workspace.adding import rereading, sites, table_sources, uploads
from docmining.workspace.database import jobs
from docmining.workspace.database.collection import Collection
from docmining.workspace.database.jobs import Options
from docmining.workspace.queries import browsing
from docmining.workspace.queries.group_lists import current_run, shown_groups


@post("/collections")
def create() -> Response:
    return _create("groups", None)


@post("/categorise")
def categorise() -> Response:
    if source := forms.text("categories") or None:
        with workspace().open(source) as collection:
            require_kind(collection, "groups")
            if len(shown_groups(collection)) < 2:
                raise ConflictError("source_needs_groups")
    return _create("categories", source)


def _create(kind: str, source: str | None) -> Response:
    batch, options = forms.batch(), forms.options(Options())
    if not batch and not forms.flag("more"):
        raise UsageError("nothing_given")
    name = forms.text("name").strip() or (_("Sample documents") if forms.flag("sample") else "")
    with workspace().create(name, kind, source) as collection:
        try:
            job = uploads.receive(collection, batch, options, more=forms.flag("more"))
        except Exception:
            collection.db.close()
            workspace().delete(collection.id)
            raise
        runner().wake(collection.id)
        return started(collection, job, wait=False)


@post("/collections/<collection>/documents")
def add(collection: Collection) -> Response:
    options = forms.options(current_run(collection).options)
    job = uploads.receive(collection, forms.batch(), options, forms.integer("job"), forms.flag("more"))
    if collection.size() and not forms.flag("more"):
        notices.expect(collection, job, "add")
    return started(collection, job, wait=False)


@post("/collections/<collection>/rename")
def rename(collection: Collection) -> Response:
    collection.rename(forms.text("name"))
    return done()


@post("/collections/<id>/delete")
def delete(id: str) -> Response:
    runner().delete(id)
    return done(url_for("pages.home"), _("The collection was deleted."))


@post("/collections/<collection>/jobs/<id:job>/cancel")
def cancel(collection: Collection, job: int) -> Response:
    runner().cancel(collection, job)
    return done()


@post("/collections/<collection>/jobs/<id:job>/retry")
def retry(collection: Collection, job: int) -> Response:
    stopped = jobs.find(collection, job)
    options = stopped.options
    jobs.retry(collection, job, forms.options(options) if any(map(forms.has, vars(options))) else options)
    notices.expect(collection, job, stopped.kind)
    return started(collection, job, local_path(request.referrer), wait=False)


@post("/collections/<collection>/jobs/<id:job>/discard")
def discard(collection: Collection, job: int) -> Response:
    jobs.discard(collection, job)
    wait_if_small(collection)
    return done()


@post("/collections/<collection>/jobs/<id:job>/abandon")
def abandon(collection: Collection, job: int) -> Response:
    """Take back an upload that is still being copied. A collection that it alone made goes with it."""
    if uploads.abandon(collection, job):
        collection.db.close()
        runner().delete(collection.id)
    return done()


@post("/quit")
def quit_serving() -> Response:
    quit_soon()
    return done() if is_api() else make_response(render_template("quit.html"))


@post("/collections/<collection>/column")
def change_column(collection: Collection) -> Response:
    return started(collection, table_sources.reread(collection, forms.text("column", required=True)))


@post("/collections/<collection>/documents/<id:document>/rows")
def read_rows(collection: Collection, document: int) -> Response:
    job = table_sources.read_rows(collection, document)
    notices.expect(collection, job, "add")
    return started(collection, job)


@post("/collections/<collection>/scans")
def read_scans(collection: Collection) -> Response:
    """This is the user's yes to downloading the recognition model, if it is missing."""
    return started(collection, rereading.start_recognising(collection), wait=False)


@post("/collections/<collection>/refresh")
def refresh(collection: Collection) -> Response:
    job = sites.refresh(collection)
    notices.expect(collection, job, "add")
    return started(collection, job, wait=False)


@post("/collections/<collection>/unfollow")
def stop_following(collection: Collection) -> Response:
    sites.stop_following(collection, forms.text("site", required=True))
    return done()


@post("/collections/<collection>/skipped/clear")
def clear_skipped(collection: Collection) -> Response:
    browsing.clear_skipped(collection, forms.text("name") or None)
    return done(url_for("pages.skipped" if browsing.count_skipped(collection) else "pages.overview"))
