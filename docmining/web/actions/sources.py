"""Reading a collection's sources again: a table by row or by another column, scans that had to wait, and sites."""

from flask import url_for
from werkzeug.wrappers import Response

from docmining.web import forms, notices
from docmining.web.actions.answering import done, post, started
from docmining.workspace import browsing, scans, sites, tables
from docmining.workspace.collection import Collection


@post("/collections/<collection>/column")
def change_column(collection: Collection) -> Response:
    return started(collection, tables.reread(collection, forms.text("column", required=True)))


@post("/collections/<collection>/documents/<id:document>/rows")
def read_rows(collection: Collection, document: int) -> Response:
    job = tables.read_rows(collection, document)
    notices.expect(collection, job, "add")
    return started(collection, job)


@post("/collections/<collection>/scans")
def read_scans(collection: Collection) -> Response:
    """This is the user's yes to downloading the recognition model, if it is missing."""
    return started(collection, scans.read_again(collection), wait=False)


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
