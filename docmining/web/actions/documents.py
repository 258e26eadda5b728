"""Changes to single documents, and to their categories."""

from werkzeug.wrappers import Response

from docmining.papers import corrections
from docmining.web import forms, notices
from docmining.web.actions.answering import done, edited, post, start, wait_if_small
from docmining.web.context import require_kind
from docmining.workspace import browsing, categorising, edits, erasing
from docmining.workspace.collection import Collection
from docmining.workspace.options import Options


@post("/collections/<collection>/documents/<id:document>/rename")
def rename_document(collection: Collection, document: int) -> Response:
    return edited(edits.rename_document(collection, document, forms.text("title", required=True)))


@post("/collections/<collection>/documents/<id:document>/correct")
def correct(collection: Collection, document: int) -> Response:
    require_kind(collection, "categories")
    return edited(categorising.correct(collection, document, forms.text("category", required=True) or None))


@post("/collections/<collection>/documents/<id:document>/record")
def set_record(collection: Collection, document: int) -> Response:
    typed = {field: forms.text(field) for field in corrections.FIELDS if forms.has(field)}
    return edited(edits.set_record(collection, document, typed))


@post("/collections/<collection>/recategorise")
def recategorise(collection: Collection) -> Response:
    return start(collection, "recategorise", Options())


@post("/collections/<collection>/remove")
def remove(collection: Collection) -> Response:
    removal = erasing.remove(collection, forms.integers("documents"), forms.flag("with_copies"))
    notice = notices.removal([copy.name for copy in browsing.describe(collection, removal.successors)])
    wait_if_small(collection)
    return done(None, notice, collection=collection.id, job=removal.job, successors=removal.successors)
