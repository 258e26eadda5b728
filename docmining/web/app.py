"""The application factory, and how failures are shown."""

import mimetypes
import threading
from contextlib import ExitStack
from importlib.resources import files
from importlib.util import find_spec

from flask import Flask, flash, g, jsonify, make_response, redirect, render_template, request
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException
from werkzeug.wrappers import Response

from docmining import limits
from docmining.errors import ConflictError, DocminingError, NotFoundError
from docmining.messages import Message
from docmining.reading import Sites, scans
from docmining.reports import LAYOUT_FIELDS, skipped_runs, worded_layout
from docmining.reports.figures import colour_class
from docmining.reports.formatting import shorten
from docmining.values.arrangement import UNGROUPED
from docmining.values.options import LINKAGES
from docmining.web import actions, api, context, downloads, forms, language, notices, pages, security
from docmining.web import assistant as assistant  # for its routes
from docmining.web.pages import lists
from docmining.workspace.adding.uploads import TooLargeError
from docmining.workspace.database.collection import explain
from docmining.workspace.database.jobs import Options
from docmining.workspace.running.runner import Runner
from docmining.workspace.store import Workspace

MOST_REQUEST_BYTES = limits.UPLOAD_BYTES + 32 * limits.MB  # with room for the parts' headers
# On Windows these come from the registry, where other programs spoil them, and browsers then refuse the files.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_STATUSES = {NotFoundError: 404, ConflictError: 409, TooLargeError: 413}


def create_app(
    workspace: Workspace,
    runner: Runner,
    token: str,
    host: str = "127.0.0.1",
    tickets: security.Tickets | None = None,
) -> Flask:
    """The caller holds the workspace and keeps the runner running. `host` is the address that is listened on."""
    app = Flask(
        __name__, static_folder=str(files("docmining.static")), template_folder=str(files("docmining.templates"))
    )
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app.request_class = forms.UploadRequest
    app.extensions |= {"workspace": workspace, "runner": runner, "quitting": threading.Event()}
    app.config |= {
        "MAX_CONTENT_LENGTH": MOST_REQUEST_BYTES,
        "MAX_FORM_MEMORY_SIZE": limits.FILE_BYTES,
        "MAX_FORM_PARTS": limits.UPLOAD_FILES + 100,
        # Visitors from other computers must not reach this one's network, or use its key, unless the owner allows it.
        "CALLS_ASSISTANTS": security.is_loopback(host) or runner.allow_private,
    }
    app.json.ensure_ascii = app.json.sort_keys = False  # type: ignore[attr-defined]
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True, "undefined": StrictUndefined}
    app.jinja_env.globals |= {
        "limits": limits,
        "ungrouped_id": UNGROUPED,
        "too_large": TooLargeError().message,
        "linkages": LINKAGES,
        "default_options": Options(),
        "default_sites": Sites(),
        "has_semantic": find_spec("sentence_transformers") is not None,
        "scan_model_state": scans.model_state,
        "layout_fields": LAYOUT_FIELDS,
        "worded_layout": worded_layout,
        "filter_argument": lists.argument,
    }
    app.jinja_env.filters |= {"colour": colour_class, "in_words": notices.in_words, "skipped_runs": skipped_runs}

    @app.before_request
    def start() -> None:
        g.closing = ExitStack()

    @app.teardown_request
    def finish(error: BaseException | None) -> None:
        g.pop("closing", ExitStack()).close()

    security.install(app, token, host, tickets)
    context.install(app)
    language.install(app)
    for blueprint in pages.blueprint, api.blueprint, actions.blueprint, downloads.blueprint:
        app.register_blueprint(blueprint)
    for blueprint in actions.blueprint, downloads.blueprint:
        app.register_blueprint(blueprint, url_prefix="/api", name=f"api_{blueprint.name}")

    @app.errorhandler(Exception)
    def fail(error: Exception) -> Response:
        message, status = _classify(error)
        if status == 500:
            app.logger.error("%s %s failed", request.method, request.path, exc_info=error)
        return _failure(message, status)

    return app


def _classify(error: Exception) -> tuple[Message, int]:
    if isinstance(error, security.RefusedError):
        return error.message, error.status
    if isinstance(error, DocminingError):
        return error.message, _STATUSES.get(type(error), 400)
    if isinstance(error, HTTPException):
        known = {404: Message("no_such_page"), 413: TooLargeError().message}
        return known.get(error.code or 400, Message("bad_request")), error.code or 400
    message = explain(error)
    return (message, 503) if message else (Message("server_fault"), 500)


def _failure(message: Message, status: int) -> Response:
    text = language.worded(message)
    is_from_a_form = request.referrer and (request.method == "POST" or request.endpoint == "downloads.export")
    if context.is_api():
        about = {"field": message.params["field"]} if "field" in message.params else {}
        response = make_response(jsonify(error=text, code=message.code, **about), status)
    elif is_from_a_form and status in (400, 404, 409) and message.code != "wrong_host":
        flash(shorten(text, 400), "error")  # a form's mistake is shown on the page that has the form
        return redirect(security.local_path(request.referrer), 303)
    else:
        response = make_response(render_template("error.html", text=text, status=status), status)
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response
