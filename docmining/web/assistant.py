"""Asking a language model for a filing scheme: the page, its changes, and the same for programs."""

from dataclasses import asdict, replace
from typing import Any

from flask import current_app, request, url_for
from werkzeug.wrappers import Response

from docmining.assistant.chat import Assistant
from docmining.errors import ConflictError
from docmining.web import api, forms
from docmining.web.actions.responses import done, edited, post
from docmining.web.context import require_kind
from docmining.web.language import worded
from docmining.web.pages.frame import get, show
from docmining.workspace.database.collection import Collection
from docmining.workspace.editing import drafts
from docmining.workspace.queries import browsing

_EXAMPLES = 3  # documents of each group in the preview


@get("/collections/<collection>/assistant")
def assistant(collection: Collection) -> str:
    require_kind(collection, "groups")
    draft, wish = drafts.current(collection), request.args.get("wish", "")
    if not draft or not draft.advice:
        values = {"prompt": drafts.prompt(collection, wish), "may_send": current_app.config["CALLS_ASSISTANTS"]}
        return show("assistant", draft=draft, wish=wish, **values)
    after = drafts.preview(collection)
    examples = {id: browsing.describe(collection, ids) for id, ids in drafts.examples(collection, _EXAMPLES).items()}
    left_out = collection.size() - sum(group.size for group in after.groups)
    counts = {one.id: one.comments for one in after.tagging.counts()} if after.has_topics else {}
    theirs = after.arrangement.users_groups()
    return show("draft", after=after, examples=examples, left_out=left_out, counts=counts, theirs=theirs)


@api.get("/collections/<collection>/assistant/prompt")
def assistant_prompt(collection: Collection) -> dict[str, Any]:
    require_kind(collection, "groups")
    return {"prompt": drafts.prompt(collection, request.args.get("wish", "")), "revision": collection["revision"]}


@api.get("/collections/<collection>/assistant")
def assistant_draft(collection: Collection) -> dict[str, Any]:
    """While a server is being asked, and if that fails, this lists it in the form of a job."""
    draft, jobs, groups = drafts.current(collection), [], None
    if draft and draft.advice:
        groups = list(map(asdict, drafts.preview(collection).groups))
    elif draft:
        state = {"state": "failed", "error": worded(draft.error)} if draft.error else {"state": "running"}
        jobs.append({"id": "assistant", **state, **draft.progress._asdict()})
    return {"jobs": jobs, "groups": groups, "revision": collection["revision"]}


@post("/collections/<collection>/assistant/reply")
def paste_reply(collection: Collection) -> Response:
    require_kind(collection, "groups")
    drafts.paste(collection, forms.text("reply"))
    return done(url_for("pages.assistant"))


@post("/collections/<collection>/assistant/send")
def send_prompt(collection: Collection) -> Response:
    require_kind(collection, "groups")
    if not current_app.config["CALLS_ASSISTANTS"]:
        raise ConflictError("assistant_not_allowed")
    _require_as_shown(collection)
    asked = Assistant(forms.text("address"), forms.text("model"))
    asked = replace(asked, key=forms.text("key") or asked.key)
    drafts.send(collection, asked, forms.text("wish"), forms.flag("second_round"))
    return done(url_for("pages.assistant", wish=forms.text("wish") or None))


@post("/collections/<collection>/assistant/accept")
def accept_draft(collection: Collection) -> Response:
    with collection.writing():
        _require_as_shown(collection)
        edit = drafts.accept(collection)
    return edited(edit, url_for("pages.overview"))


@post("/collections/<collection>/assistant/discard")
def discard_draft(collection: Collection) -> Response:
    drafts.discard(collection)
    return done()


def _require_as_shown(collection: Collection) -> None:
    if forms.integer("revision") not in (None, collection["revision"]):
        raise ConflictError("advice_gone")
