"""Reading what a request sends, alike from a form and from JSON."""

import io
import re
import shutil
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import IO, Any

from flask import Request, g, request

from docmining.errors import UsageError
from docmining.reading import links_in
from docmining.values.arrangement import UNGROUPED
from docmining.web.context import UNGROUPED_WORD, workspace
from docmining.workspace.adding.uploads import Batch
from docmining.workspace.database.jobs import Options


class _Part(io.FileIO):
    def write(self, data: Any) -> int:
        """A disk that is filling up takes only a part, and refuses only the next try."""
        written = super().write(data)
        return written if written == len(data) else written + self.write(data[written:])

    def seek(self, *position: int) -> int:
        """Werkzeug rewinds a part once it is complete. Closing it then keeps thousands from being open at once."""
        self.close()
        return 0


class UploadRequest(Request):
    """Writes each uploaded file straight into the data folder. By default, small ones would pile up in memory."""

    def _get_file_stream(self, *details: Any, **more: Any) -> IO[bytes]:
        return g.closing.enter_context(_Part(self.scratch_file(), "w"))

    def scratch_file(self) -> Path:
        return self._folder / workspace().scratch().name

    @cached_property
    def _folder(self) -> Path:
        folder = workspace().scratch()
        folder.mkdir()
        g.closing.callback(shutil.rmtree, folder, ignore_errors=True)
        return folder


def values(name: str) -> list[str]:
    if not request.is_json:
        return request.form.getlist(name)
    given = _json().get(name)
    given = given if isinstance(given, list) else [] if given is None else [given]
    if not all(isinstance(value, str | int) for value in given):
        raise UsageError("bad_value", name=name)
    return [str(value).encode(errors="replace").decode() for value in given]


def has(name: str) -> bool:
    return name in (_json() if request.is_json else request.form)


def text(name: str, required: bool = False) -> str:
    if required and not has(name):
        raise UsageError("bad_value", name=name)
    return next(iter(values(name)), "")


def lines(name: str) -> list[str]:
    return [line for box in values(name) for line in box.splitlines() if line.strip()]


def flag(name: str) -> bool:
    return text(name).lower() not in ("", "0", "false")


def integers(name: str) -> list[int]:
    return [as_integer(name, value) for value in values(name)]


def integer(name: str) -> int | None:
    return as_integer(name, text(name)) if text(name).strip() else None


def as_integer(name: str, value: str) -> int:
    if not re.fullmatch(r"\s*-?[0-9]{1,15}\s*", value):
        raise UsageError("bad_value", name=name)
    return int(value)


def as_group(name: str, value: str) -> int:
    return UNGROUPED if value == UNGROUPED_WORD else as_integer(name, value)


def destination() -> int | None:
    """The group that the request names, or None for a new one."""
    return None if text("group") == "new" else as_group("group", text("group"))


def options(base: Options) -> Options:
    """What the request does not mention stays as in `base`, except the number of groups and the labels."""
    readers: dict[str, Callable[[str], Any]] = {
        "linkage": _text_or_none,
        "stop_words": lambda name: "\n".join(values(name)),
        "text_column": _text_or_none,
        "earlier_table": _text_or_none,
        "mends": text,
        "semantic": flag,
        "names": lambda name: "\n".join(lines(name)),
        "from_folders": flag,
        "follow": flag,
        "most_articles": integer,
        "since": _text_or_none,
    }
    changes = {name: read(name) for name, read in readers.items() if has(name)}
    changes |= {"method": text("method") or base.method, "space": text("space") or base.space}
    if changes["method"] != "agnes":
        changes["linkage"] = None
    return replace(base, k=integer("k"), labels=text("labels") or None, **changes)


def batch() -> Batch:
    if flag("sample"):
        return Batch(_samples())
    # An empty box of a form is no text. A blank in a JSON list is reported, so that the rest keep their numbers.
    texts = (
        lines("texts") if flag("one_per_line") else [one for one in values("texts") if one.strip() or request.is_json]
    )
    return Batch(
        [(file.filename, Path(file.stream.name)) for file in request.files.getlist("files") if file.filename],
        texts,
        [link for box in values("links") for link in links_in(box)],
        values("unopened"),
    )


def _text_or_none(name: str) -> str | None:
    return text(name).strip() or None


def _samples() -> list[tuple[str, Path]]:
    assert isinstance(request, UploadRequest)
    copies = []
    for sample in (files("docmining.corpora") / "samples").iterdir():
        copies.append((sample.name, path := request.scratch_file()))
        path.write_bytes(sample.read_bytes())
    return copies


def _json() -> dict[str, Any]:
    body = request.get_json() if request.content_length else {}
    if not isinstance(body, dict):
        raise UsageError("bad_request")
    return body
