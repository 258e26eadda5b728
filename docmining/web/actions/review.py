"""Teaching: answers, the documents that follow them, and a filing scheme to start from."""

from flask import url_for
from werkzeug.wrappers import Response

from docmining.web import forms
from docmining.web.actions.answering import done, edited, post
from docmining.web.context import require_kind
from docmining.workspace import review
from docmining.workspace.collection import Collection


@post("/collections/<collection>/review/answer")
def answer(collection: Collection) -> Response:
    document = forms.as_integer("document", forms.text("document"))
    return done(edit=review.answer(collection, document, forms.destination(), forms.text("title")))


@post("/collections/<collection>/review/follow")
def follow(collection: Collection) -> Response:
    keys = list(filter(None, forms.values("flows"))) if forms.has("flows") else None
    return edited(review.follow(collection, forms.integers("except"), keys))


@post("/collections/<collection>/review/start")
def start_from_scheme(collection: Collection) -> Response:
    require_kind(collection, "groups")
    edit = review.start(collection, forms.lines("names"), forms.flag("from_folders"))
    return edited(edit, url_for("pages.review_page"))
