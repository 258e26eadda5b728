"""The two start pages, and the pages about a collection as a whole."""

from typing import Any

from flask import render_template

from docmining.values.tables import table_notes
from docmining.web.context import Page, runner, workspace
from docmining.web.pages.frame import get, show
from docmining.workspace import browsing, history, scans, summaries
from docmining.workspace.collection import Collection
from docmining.workspace.facets import facets


@get("/")
def home() -> str:
    listed = summaries.summaries(workspace())
    return render_template("home.html", collections=[one for one in listed if one.kind == "groups"])


@get("/categorise")
def categorise() -> str:
    listed = summaries.summaries(workspace())
    sources = [one for one in listed if one.kind == "groups" and one.groups > 1]
    return render_template("categorise.html", sources=sources, collections=[c for c in listed if c.kind != "groups"])


@get("/collections/<collection>/add")
def add(collection: Collection) -> str:
    return show("add")


@get("/collections/<collection>/skipped")
def skipped(collection: Collection) -> str:
    page = Page.asked(browsing.count_skipped(collection))
    return show("skipped", page=page, skipped=browsing.skipped(collection, page.size, page.start))


@get("/collections/<collection>/history")
def changes(collection: Collection) -> str:
    page = Page.asked(history.count_edits(collection))
    return show("history", page=page, edits=history.edits(collection, page.size, page.start))


@get("/collections/<collection>/table")
def table(collection: Collection) -> str:
    return show("table", notes=table_notes(browsing.details(collection).values()))


@get("/collections/<collection>/read-in-part")
def read_in_part(collection: Collection) -> str:
    ids = facets(collection).read_in_part
    page = Page.asked(len(ids))
    return show("read_in_part", page=page, documents=browsing.describe(collection, page.of(ids)))


@get("/collections/<collection>/recognising")
def recognising(collection: Collection) -> dict[str, Any]:
    """How far the reading of scans' remaining pages has come, in the form in which the API lists jobs."""
    if not scans.unfinished(collection):
        return {"jobs": []}
    stage, done, total = runner().background(collection.id) or ("", 0, 0)
    counts = {"done": done, "total": total} if stage == "recognising" else {}
    return {"jobs": [{"id": "background", "state": "running", "stage": stage, **counts}]}
