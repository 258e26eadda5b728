"""Changes to single documents, and to their categories."""

from werkzeug.wrappers import Response

from docmining.values.records import FIELDS
from docmining.web import forms, notices
from docmining.web.actions.responses import done, edited, post, start, wait_if_small
from docmining.web.context import is_api, require_kind
from docmining.web.pages.grid import entry_json
from docmining.workspace import categorising, erasing
from docmining.workspace.database.collection import Collection
from docmining.workspace.database.jobs import Options
from docmining.workspace.editing import edits, registering
from docmining.workspace.queries import browsing


@post("/collections/<collection>/documents/<id:document>/rename")
def rename_document(collection: Collection, document: int) -> Response:
    return edited(edits.rename_document(collection, document, forms.text("title", required=True)))


@post("/collections/<collection>/documents/<id:document>/correct")
def correct(collection: Collection, document: int) -> Response:
    require_kind(collection, "categories")
    return edited(categorising.correct(collection, document, forms.text("category", required=True) or None))


@post("/collections/<collection>/documents/<id:document>/record")
def set_record(collection: Collection, document: int) -> Response:
    """`accept` takes the suggestions for the fields that are not sent. The page sends those that its reader saw."""
    typed = {field: forms.text(field) for field in (*FIELDS, "draft") if forms.has(field)}
    page, checked = forms.integer("page") or 1, forms.flag("checked") if forms.has("checked") else None
    if forms.flag("accept"):
        typed, checked = registering.with_accepted(collection, document, page, typed), True
    edit = registering.set_record(collection, document, typed, page, checked)
    if is_api():
        return done(edit=edit, entry=entry_json(registering.entry_at(collection, document, page)))
    return edited(edit)


@post("/collections/<collection>/documents/<id:document>/join")
def join_paper(collection: Collection, document: int) -> Response:
    return edited(registering.join_paper(collection, document, forms.integer("page") or 1))


@post("/collections/<collection>/office")
def set_office(collection: Collection) -> Response:
    registering.set_office(collection, forms.text("office", required=True))
    return done(office=collection["office"])


@post("/collections/<collection>/recategorise")
def recategorise(collection: Collection) -> Response:
    return start(
        collection, "recategorise", Options(source=forms.text("categories") if forms.has("categories") else None)
    )


@post("/collections/<collection>/remove")
def remove(collection: Collection) -> Response:
    removal = erasing.remove(collection, forms.integers("documents"), forms.flag("with_copies"))
    notice = notices.removal([copy.name for copy in browsing.describe(collection, removal.successors)])
    wait_if_small(collection)
    return done(None, notice, collection=collection.id, job=removal.job, successors=removal.successors)
