"""The two start pages, and the pages about a whole collection, such as the one that it opens with."""

from typing import Any

from flask import render_template, request

from docmining.reports.content.findings import Findings, explain_counts, findings
from docmining.values.documents import table_notes
from docmining.web.context import Page, runner, workspace
from docmining.web.language import gettext, language
from docmining.web.pages.document_page import count_copies
from docmining.web.pages.frame import get, show
from docmining.web.pages.lists import filtered
from docmining.workspace import categorising, store
from docmining.workspace.adding import rereading
from docmining.workspace.database.collection import Collection
from docmining.workspace.database.stored_documents import shown_ids
from docmining.workspace.editing import comment_topics, history
from docmining.workspace.queries import browsing
from docmining.workspace.queries.facets import facets
from docmining.workspace.queries.group_lists import fewer_and_more, shown_groups

_CARDS = 60
_SKIPPED_BESIDE = 4


@get("/collections/<collection>")
def overview(collection: Collection) -> str:
    skipped = browsing.skipped(collection, _SKIPPED_BESIDE)
    if not collection.size():
        return show("empty", skipped=skipped)
    if collection["kind"] == "categories":
        ids = categorising.filtered(collection, request.args.get("category"), request.args.get("unsure") == "1")
        listing = filtered(collection, categorising.last_added_first(collection, ids))
        source = store.summary(workspace(), collection["source"]) if collection["source"] else None
        return show(
            "categories",
            listing=listing,
            verdicts=categorising.verdicts(collection, listing.ids),
            categories=categorising.categories(collection),
            tally=categorising.tally(collection, facets(collection).narrow(shown_ids(collection), listing.wanted)),
            sources=[one for one in store.summaries(workspace()) if one.groups > 1] if source and source.error else [],
            source=source,
            skipped=skipped,
        )
    found = _findings(collection)
    groups = [topic.id for topic in found.topics if topic.id] if found else list(shown_groups(collection))
    page = Page.asked(len(groups), _CARDS)
    fewer, more = fewer_and_more(collection)
    return show(
        "groups",
        page=page,
        typical={group: {} if found else browsing.most_typical(collection, group) for group in page.of(groups)},
        found=found,
        note=explain_counts(gettext),
        newcomers=browsing.newcomers(collection),
        fewer=fewer,
        more=more,
        skipped=skipped,
        **count_copies(collection),
    )


def _findings(collection: Collection) -> Findings | None:
    if (tagging := comment_topics.tagging(collection)) is None:
        return None
    return collection.remember("findings", (collection["revision"], language()), lambda: findings(tagging, gettext))


@get("/")
def home() -> str:
    listed = store.summaries(workspace())
    return render_template("home.html", collections=[one for one in listed if one.kind == "groups"])


@get("/categorise")
def categorise() -> str:
    listed = store.summaries(workspace())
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
    if not rereading.unfinished_scans(collection):
        return {"jobs": []}
    stage, done, total = runner().background(collection.id) or ("", 0, 0)
    counts = {"done": done, "total": total} if stage == "recognising" else {}
    return {"jobs": [{"id": "background", "state": "running", "stage": stage, **counts}]}
