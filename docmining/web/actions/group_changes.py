"""Changes to the groups: the user's edits, and their answers on the Review page."""

from dataclasses import replace

from flask import url_for
from werkzeug.wrappers import Response

from docmining.errors import ConflictError
from docmining.web import forms
from docmining.web.actions.responses import done, edited, post, start
from docmining.web.context import require_kind
from docmining.web.language import gettext as _
from docmining.workspace import review
from docmining.workspace.database.collection import Collection
from docmining.workspace.editing import comment_topics, edits, history
from docmining.workspace.queries import browsing
from docmining.workspace.queries.group_lists import current_run


@post("/collections/<collection>/regroup")
def regroup(collection: Collection) -> Response:
    return start(collection, "regroup", forms.options(current_run(collection).options))


@post("/collections/<collection>/cut")
def cut(collection: Collection) -> Response:
    run = current_run(collection)
    if not run.has_tree:
        raise ConflictError("no_tree")
    return start(collection, "cut", replace(run.options, k=forms.as_integer("k", forms.text("k"))))


@post("/collections/<collection>/compare")
def compare(collection: Collection) -> Response:
    options = replace(current_run(collection).options, method="agnes")  # the one method whose setting matters here
    return start(collection, "compare", forms.options(options), url_for("pages.comparison"))


@post("/collections/<collection>/groups/<group:group>/rename")
def rename_group(collection: Collection, group: int) -> Response:
    return edited(edits.rename_group(collection, group, forms.text("title", required=True)))


@post("/collections/<collection>/groups/<group:group>/split")
def split(collection: Collection, group: int) -> Response:
    parts = forms.integer("parts")
    return edited(edits.split(collection, group, 2 if parts is None else parts), url_for("pages.overview"))


@post("/collections/<collection>/groups/<group:group>/promote")
def promote(collection: Collection, group: int) -> Response:
    return edited(edits.promote(collection, group), url_for("pages.overview"))


@post("/collections/<collection>/groups/<group:group>/words")
def edit_words(collection: Collection, group: int) -> Response:
    return edited(comment_topics.edit_words(collection, group, forms.values("add"), forms.values("strike")))


@post("/collections/<collection>/documents/<id:document>/topics")
def set_topics(collection: Collection, document: int) -> Response:
    blamed = forms.integers("complaints") if forms.has("complaints") or forms.flag("with_complaints") else None
    return done(edit=comment_topics.answer(collection, document, forms.integers("topics"), forms.text("title"), blamed))


@post("/collections/<collection>/documents/<id:document>/topics/<group:group>/complaint")
def set_complaint(collection: Collection, document: int, group: int) -> Response:
    return edited(comment_topics.set_complaint(collection, document, group, forms.flag("blamed")))


@post("/collections/<collection>/documents/<id:document>/topics/<group:group>/drop")
def drop_topic(collection: Collection, document: int, group: int) -> Response:
    others = [one.group for one in browsing.describe(collection, [document])[0].topics if one.group != group]
    return edited(comment_topics.answer(collection, document, others))


@post("/collections/<collection>/groups/<group:group>/delete")
def delete_group(collection: Collection, group: int) -> Response:
    return edited(edits.delete_group(collection, group), url_for("pages.overview"))


@post("/collections/<collection>/merge")
def merge(collection: Collection) -> Response:
    groups = forms.integers("groups")
    return edited(edits.merge(collection, groups), url_for("pages.group", group=groups[0]))


@post("/collections/<collection>/move")
def move(collection: Collection) -> Response:
    require_kind(collection, "groups")
    return edited(edits.move(collection, forms.integers("documents"), forms.destination(), forms.text("title")))


@post("/collections/<collection>/undo")
def undo(collection: Collection) -> Response:
    history.undo(collection, forms.integer("edit"))
    return done(None, _("The change was undone."))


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
