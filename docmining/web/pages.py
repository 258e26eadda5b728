"""The pages for browsing."""

from bisect import bisect_right
from itertools import accumulate
from typing import Any

from flask import Blueprint, g, redirect, render_template, request, url_for
from werkzeug.wrappers import Response

from docmining.web import forms, notices
from docmining.web.context import Page, require_kind, runner, workspace
from docmining.workspace import browsing, categorising, history, intake, jobs, search, summaries
from docmining.workspace.collection import Collection
from docmining.workspace.edits import MOST_PARTS
from docmining.workspace.groups import current_run, fewer_and_more, shown_groups
from docmining.workspace.marking import Marked, mark, pages, paragraphs
from docmining.workspace.snapshot import TRAY, snapshot

blueprint = Blueprint("pages", __name__)
get = blueprint.get

_CARDS = 60
_SKIPPED_BESIDE = 4
_CHARACTERS = 40_000  # of a long text, on one page


def show(template: str, **values: Any) -> str:
    """Render one of a collection's pages, with what their shared frame needs."""
    collection: Collection = g.collection
    unfinished = jobs.unfinished(collection)
    notices.announce(collection, unfinished)
    return render_template(
        f"collection/{template}.html",
        collection=collection,
        size=collection.size(),
        is_grouped=collection["kind"] == "groups",
        groups=shown_groups(collection),
        ungrouped=len(snapshot(collection).members(TRAY)),
        run=current_run(collection),
        jobs=unfinished,
        is_busy=any(job.is_active for job in unfinished),
        progress={job.id: runner().progress(collection.id, job.id) for job in unfinished},
        received={job.id: intake.received(collection, job.id) for job in unfinished},
        last_edit=next(iter(history.edits(collection, 1)), None),
        has_comparison=collection["comparison IS NOT NULL"],
        skipped_count=browsing.count_skipped(collection),
        **values,
    )


@get("/")
def home() -> str:
    listed = summaries.summaries(workspace())
    return render_template("home.html", collections=[one for one in listed if one.kind == "groups"])


@get("/categorise")
def categorise() -> str:
    listed = summaries.summaries(workspace())
    sources = [one for one in listed if one.kind == "groups" and one.groups > 1]
    return render_template("categorise.html", sources=sources, collections=[c for c in listed if c.kind != "groups"])


@get("/collections/<collection>")
def overview(collection: Collection) -> str:
    skipped = browsing.skipped(collection, _SKIPPED_BESIDE)
    if not collection.size():
        return show("empty", skipped=skipped)
    if collection["kind"] == "categories":
        ids = categorising.filtered(collection, request.args.get("category"), request.args.get("unsure") == "1")
        page = Page.asked(len(ids))
        return show(
            "categories",
            page=page,
            verdicts=categorising.verdicts(collection, page.of(ids)),
            categories=categorising.categories(collection),
            tally=categorising.tally(collection),
            source=summaries.summary(workspace(), collection["source"]) if collection["source"] else None,
            skipped=skipped,
        )
    now = snapshot(collection)
    page = Page.asked(len(now.sizes), _CARDS)
    fewer, more = fewer_and_more(collection)
    return show(
        "groups",
        page=page,
        typical={group: browsing.most_typical(collection, group) for group in page.of(list(now.sizes))},
        newcomers=browsing.newcomers(collection),
        fewer=fewer,
        more=more,
        duplicates=int(now.folded.sum()),
        skipped=skipped,
    )


@get("/collections/<collection>/groups/<group:group>")
def group(collection: Collection, group: int) -> str | Response:
    require_kind(collection, "groups")
    if notices.is_after_a_change() and group not in (TRAY, *snapshot(collection).sizes):
        return redirect(url_for(".overview"))
    order = request.args.get("order", "typical")
    ids = browsing.ordered(collection, group, order)
    page = Page.asked(len(ids))
    documents = browsing.describe(collection, page.of(ids))
    groups = shown_groups(collection)
    nearest = [] if group == TRAY else [groups[other] for other in browsing.nearest_groups(collection, group)]
    return show(
        "group",
        group=groups.get(group),
        count=len(snapshot(collection).members(group)),
        order=order,
        page=page,
        documents=documents,
        copies=_copies(collection, documents),
        nearest=nearest,
        most_parts=min(MOST_PARTS, len(ids)),
    )


@get("/collections/<collection>/documents/<id:document>")
def document(collection: Collection, document: int) -> str:
    [listed] = browsing.describe(collection, [document])
    values: dict[str, Any] = {}
    if collection["kind"] == "categories":
        [verdict] = categorising.verdicts(collection, [document])
        values, terms = {"verdict": verdict, "categories": categorising.categories(collection)}, list(verdict.words)
    else:
        words = browsing.deciding_words(collection, document, listed.group) if listed.group else []
        values = {"words": words, "similar": browsing.describe(collection, browsing.similar(collection, document))}
        terms = [*words, *(shown_groups(collection)[listed.group].terms if listed.group else ())]
    page, marked = _part_to_read(browsing.text_of(collection, document), listed.title, terms)
    return show(
        "document",
        document=listed,
        text=paragraphs(marked),
        page=page,
        fields=browsing.fields(collection, document),
        copies=_copies(collection, [listed]),
        original=browsing.describe(collection, [listed.duplicate_of])[0] if listed.duplicate_of else None,
        **values,
    )


@get("/collections/<collection>/search")
def find(collection: Collection) -> str:
    found = search.search(collection, request.args.get("q", ""), request.args.get("loose") == "1")
    within = forms.as_group("group", request.args["group"]) if "group" in request.args else None
    ids = found.ids if within is None else search.in_group(collection, found.ids, within)
    page = Page.asked(len(ids), 20)
    documents = browsing.describe(collection, page.of(ids))
    return show(
        "search",
        found=found,
        within=within,
        counts=search.count_by_group(collection, found.ids),
        page=page,
        documents=documents,
        excerpts={one.id: found.excerpt(browsing.text_of(collection, one.id)) for one in documents},
    )


@get("/collections/<collection>/duplicates")
def duplicates(collection: Collection) -> str:
    require_kind(collection, "groups")
    ids = browsing.with_copies(collection)
    page = Page.asked(len(ids))
    documents = browsing.describe(collection, page.of(ids))
    return show("duplicates", page=page, documents=documents, copies=_copies(collection, documents))


@get("/collections/<collection>/skipped")
def skipped(collection: Collection) -> str:
    page = Page.asked(browsing.count_skipped(collection))
    return show("skipped", page=page, skipped=browsing.skipped(collection, page.size, page.start))


@get("/collections/<collection>/history")
def changes(collection: Collection) -> str:
    page = Page.asked(history.count_edits(collection))
    return show("history", page=page, edits=history.edits(collection, page.size, page.start))


@get("/collections/<collection>/add")
def add(collection: Collection) -> str:
    return show("add")


def _part_to_read(text: str, title: str, terms: list[str]) -> tuple[Page, Marked]:
    """Mark the key terms. Coming from a search, mark its words instead, and open at the page that has them."""
    parts = pages(text, _CHARACTERS)
    if query := request.args.get("q"):
        sought = search.parse(query, request.args.get("loose") == "1")
        starts = list(accumulate(map(len, parts), initial=0))
        page = Page.asked(len(parts), 1, bisect_right(starts, sought.first_place(text)))
        return page, sought.mark(parts[page.start])
    page = Page.asked(len(parts), 1)
    return page, mark(parts[page.start].removeprefix(f"{title}\n"), terms)  # the title stands right above


def _copies(collection: Collection, documents: list[browsing.Listed], most: int = 20) -> dict[int, str]:
    """The names of the first few copies of each document."""
    ids = [copy for document in documents for copy in document.copies[:most]]
    return {copy.id: copy.name for copy in browsing.describe(collection, ids)}
