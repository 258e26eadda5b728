"""What every view needs: the workspace, the runner, the collection that the address names, and paging."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import urlencode

from flask import Flask, current_app, g, request
from werkzeug.routing import BaseConverter
from werkzeug.wrappers import Response

from docmining.errors import ConflictError
from docmining.values.arrangement import UNGROUPED
from docmining.workspace.database.collection import Collection
from docmining.workspace.running.runner import Runner
from docmining.workspace.store import Workspace

Item = TypeVar("Item")

UNGROUPED_WORD = "ungrouped"  # stands for UNGROUPED in addresses, forms and JSON
PAGE_SIZE, _LARGEST_PAGE = 50, 1000


def workspace() -> Workspace:
    return current_app.extensions["workspace"]


def runner() -> Runner:
    return current_app.extensions["runner"]


def quit_soon() -> None:
    current_app.extensions["quitting"].set()


def is_api() -> bool:
    return request.path.startswith("/api/")


def here(**changes: object) -> str:
    """This page's address with some of its query changed."""
    query = {key: value for key, value in {**request.args.to_dict(), **changes}.items() if value is not None}
    return request.path + (f"?{urlencode(query)}" if query else "")


def require_kind(collection: Collection, kind: str) -> None:
    if collection["kind"] != kind:
        raise ConflictError("wrong_kind")


@dataclass(frozen=True)
class Page:
    number: int
    size: int
    total: int

    @classmethod
    def asked(cls, total: int, size: int = PAGE_SIZE, default: int = 1) -> "Page":
        """A number past the end gives the last page, which is where a reader lands after emptying one."""
        size = min(max(request.args.get("per_page", size, int), 1), _LARGEST_PAGE) if is_api() else size
        return cls(min(max(request.args.get("page", default, int), 1), cls(1, size, total).count), size, total)

    @property
    def count(self) -> int:
        return max(-(-self.total // self.size), 1)

    @property
    def start(self) -> int:
        return (self.number - 1) * self.size

    def of(self, items: Sequence[Item]) -> list[Item]:
        return list(items[self.start : self.start + self.size])


class _Id(BaseConverter):
    regex = "[0-9]{1,15}"  # what SQLite can hold

    def to_python(self, value: str) -> int:
        return UNGROUPED if value == UNGROUPED_WORD else int(value)

    def to_url(self, value: int) -> str:
        return UNGROUPED_WORD if value == UNGROUPED else str(value)


class _GroupId(_Id):
    regex = f"(?:{_Id.regex}|{UNGROUPED_WORD})"


def install(app: Flask) -> None:
    """A view whose address has a <collection> is given it open, and if it only reads, sees one state throughout."""
    app.url_map.converters |= {"id": _Id, "group": _GroupId}

    @app.before_request
    def open_collection() -> None:
        if request.view_args and "collection" in request.view_args:
            opened = g.closing.enter_context(workspace().open(request.view_args["collection"]))
            if request.method != "POST":
                g.closing.enter_context(opened.reading())
            g.collection = request.view_args["collection"] = opened

    @app.after_request
    def wake_runner(response: Response) -> Response:
        if request.method == "POST" and "collection" in g:  # any change may have left work to do
            runner().wake(g.collection.id)
        return response

    @app.url_defaults
    def same_collection(endpoint: str, values: dict[str, Any]) -> None:
        if "collection" in g and app.url_map.is_endpoint_expecting(endpoint, "collection"):
            values.setdefault("collection", g.collection.id)

    app.add_template_global(here)
