"""Files for the user to save. All are attachments, so that nothing uploaded can run as one of our pages."""

import io
import os
from pathlib import PurePosixPath

from flask import Blueprint, abort, send_file
from werkzeug.wrappers import Response

from docmining.reports.folders import legal_name
from docmining.web.context import runner, workspace
from docmining.web.language import language
from docmining.workspace import browsing
from docmining.workspace.collection import Collection
from docmining.workspace.database import ConflictError
from docmining.workspace.exporting import FORMATS

blueprint = Blueprint("downloads", __name__)

_LONGEST_NAME = 120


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
        name = legal_name(collection["name"].replace("/", "-"), _LONGEST_NAME) + suffix
        if not collection.size():
            raise ConflictError("collection_empty")
    path = runner().export(id, suffix, language())
    response = send_file(_Fleeting(path), FORMATS[suffix], as_attachment=True, download_name=name)
    response.content_length = path.stat().st_size
    return response


@blueprint.get("/collections/<collection>/documents/<id:document>/original")
def original(collection: Collection, document: int) -> Response:
    """A document that did not come as a file is given as plain text."""
    name, path = browsing.original_file(collection, document)
    if path is None:
        text = io.BytesIO(browsing.text_of(collection, document).encode("utf-8-sig"))
        return send_file(text, "text/plain", as_attachment=True, download_name=f"{legal_name(name, _LONGEST_NAME)}.txt")
    own = PurePosixPath(name)
    suffix = own.suffix.partition(" (")[0][:12]  # the second a.txt is called "a.txt (2)"
    name = legal_name(legal_name(own.stem, _LONGEST_NAME) + suffix, 2 * _LONGEST_NAME)
    return send_file(path, "application/octet-stream", as_attachment=True, download_name=name)
