"""Files for the user to save. All are attachments, so that nothing uploaded can run as one of our pages."""

import io
import os
from pathlib import PurePosixPath
from typing import Any

from flask import Blueprint, abort, request, send_file
from werkzeug.wrappers import Response

from docmining import reports
from docmining.errors import ConflictError
from docmining.reports.content.layouts import legal_name
from docmining.web.context import runner, workspace
from docmining.web.language import collection_name, gettext, language
from docmining.workspace.database.collection import Collection
from docmining.workspace.exporting import FORMATS
from docmining.workspace.queries import browsing

blueprint = Blueprint("downloads", __name__)

_LONGEST_NAME = 120
_LONGEST_SUFFIX = 12


class _Fleeting(io.FileIO):
    """A file that is deleted once it has been sent."""

    def close(self) -> None:
        if not self.closed:
            super().close()
            os.unlink(self.name)


@blueprint.get("/collections/<id>/export.<format>")
def export(id: str, format: str) -> Response:
    if (suffix := f".{format}") not in FORMATS:
        abort(404)
    with workspace().open(id) as collection:
        name = collection_name(collection["name"], collection["created"])
        if not collection.size():
            raise ConflictError("collection_empty")
    path = runner().export(id, suffix, language(), request.args.get("key"), **_choices(suffix))
    if request.args.get("register") == "1":
        name = f"{gettext('Register')} - {name}"
    name = legal_name(name.replace("/", "-"), _LONGEST_NAME) + suffix
    response = send_file(_Fleeting(path), FORMATS[suffix], as_attachment=True, download_name=name)
    response.content_length = path.stat().st_size
    return response


@blueprint.get("/export-progress")
def export_progress() -> dict[str, Any]:
    """Of the export that was asked for with the same key; empty once it is written."""
    progress = runner().export_progress(request.args.get("key", ""))
    return progress._asdict() if progress else {}


@blueprint.get("/collections/<collection>/documents/<id:document>/original")
def original(collection: Collection, document: int) -> Response:
    """A document that did not come as a file is given as plain text."""
    name, data = browsing.original_file(collection, document)
    if data is None:
        text = io.BytesIO(browsing.text_of(collection, document).encode("utf-8-sig"))
        return send_file(text, "text/plain", as_attachment=True, download_name=f"{legal_name(name, _LONGEST_NAME)}.txt")
    own = PurePosixPath(name)
    suffix = own.suffix.partition(" (")[0][:_LONGEST_SUFFIX]  # older collections hold names like "a.txt (2)"
    name = legal_name(legal_name(own.stem, _LONGEST_NAME) + suffix, 2 * _LONGEST_NAME)
    return send_file(io.BytesIO(data), "application/octet-stream", as_attachment=True, download_name=name)


def _choices(suffix: str) -> dict[str, Any]:
    asked = request.args
    if suffix != ".zip":
        register = {"1": True, "0": False}.get(asked.get("register", ""))
        return {"by": asked.getlist("by"), "register": register, "office": asked.get("office")}
    if layout := asked.get("layout", "").strip():
        reports.check_layout(layout)
    return {"layout": layout or None, "duplicates_aside": asked.get("duplicates_aside") == "1"}
