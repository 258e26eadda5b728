"""The JSON API's reading half. Its changes are in actions.py, and its files in downloads.py."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from flask import Blueprint, request

from docmining.web import forms
from docmining.web.context import UNGROUPED, Page, require_kind, runner, workspace
from docmining.web.language import worded
from docmining.workspace import browsing, categorising, comparisons, history, jobs, search, summaries
from docmining.workspace.collection import Collection
from docmining.workspace.documents import shown_ids
from docmining.workspace.groups import current_run, shown_groups
from docmining.workspace.snapshot import TRAY, snapshot

Json = dict[str, Any]

blueprint = Blueprint("api", __name__, url_prefix="/api")
get = blueprint.get

_LONGEST_WAIT = 60


@get("/collections")
def collections() -> Json:
    listed = summaries.summaries(workspace())
    return {"collections": [asdict(one) | {"error": one.error and worded(one.error)} for one in listed]}


@get("/collections/<collection>")
def overview(collection: Collection) -> Json:
    common = {
        **{column: collection[column] for column in ("name", "kind")},
        "id": collection.id,
        "documents": collection.size(),
        "skipped": browsing.count_skipped(collection),
        "jobs": _jobs(collection),
    }
    if collection["kind"] == "categories":
        sizes, unsure, corrected = categorising.tally(collection)
        sizes = dict.fromkeys(categorising.categories(collection), 0) | sizes
        return common | {"source": collection["source"], "categories": sizes, "unsure": unsure, "corrected": corrected}
    run = current_run(collection)
    return common | {
        "options": asdict(run.options),
        "notes": list(map(worded, run.notes)),
        "groups": [asdict(group) for group in shown_groups(collection).values()],
        "ungrouped": len(snapshot(collection).members(TRAY)),
    }


@get("/collections/<id>/jobs")
def unfinished_jobs(id: str) -> Json:
    runner().wait(id, max(0, min(_LONGEST_WAIT, request.args.get("wait", 0.0, float))))
    with workspace().open(id) as collection:
        return {"jobs": _jobs(collection)}


@get("/collections/<collection>/documents")
def documents(collection: Collection) -> Json:
    asked = request.args
    if collection["kind"] == "categories":
        ids = categorising.filtered(collection, asked.get("category"), asked.get("unsure") == "1")
    elif "group" in asked:
        ids = browsing.ordered(collection, forms.as_group("group", asked["group"]), asked.get("order", "typical"))
    else:
        ids = shown_ids(collection)
    page = Page.asked(len(ids))
    return _paged(page, documents=_described(collection, page.of(ids)))


@get("/collections/<collection>/documents/<id:document>")
def document(collection: Collection, document: int) -> Json:
    [found] = _described(collection, [document])
    if collection["kind"] == "groups":
        group = found["group"]
        found["words"] = [] if group is None else browsing.deciding_words(collection, document, group)
        found["similar"] = browsing.similar(collection, document)
    return found | {"fields": browsing.fields(collection, document), "text": browsing.text_of(collection, document)}


@get("/collections/<collection>/search")
def find(collection: Collection) -> Json:
    found = search.search(collection, request.args.get("q", ""), request.args.get("loose") == "1")
    counts, ids = search.count_by_group(collection, found.ids), found.ids
    if "group" in request.args:
        ids = search.in_group(collection, ids, forms.as_group("group", request.args["group"]))
    page = Page.asked(len(ids), 20)
    hits = _described(collection, page.of(ids))
    for hit in hits:
        hit["excerpt"] = "".join(piece for piece, _ in found.excerpt(browsing.text_of(collection, hit["id"])))
    by_group = {UNGROUPED if group == TRAY else str(group): count for group, count in counts.items()}
    return _paged(page, loose=found.is_loose, groups=by_group, documents=hits)


@get("/collections/<collection>/skipped")
def skipped(collection: Collection) -> Json:
    page = Page.asked(browsing.count_skipped(collection))
    items = browsing.skipped(collection, page.size, page.start)
    return _paged(page, skipped=[{"name": s.name, "reason": worded(s.message), "code": s.message.code} for s in items])


@get("/collections/<collection>/history")
def edits(collection: Collection) -> Json:
    page = Page.asked(history.count_edits(collection))
    return _paged(page, edits=list(map(asdict, history.edits(collection, page.size, page.start))))


@get("/collections/<collection>/comparison")
def comparison(collection: Collection) -> Json:
    require_kind(collection, "groups")
    found, _ = comparisons.latest(collection) or (None, None)
    trials = [
        {"method": t.method, "groups": t.groups, "ungrouped": t.ungrouped, "seconds": t.seconds, **asdict(t.scores)}
        for t in (found.trials if found else ())
    ]
    return {"k": found and found.k, "labels": found and found.labels, "methods": trials}


def _described(collection: Collection, ids: list[int]) -> list[Json]:
    is_grouped = collection["kind"] == "groups"
    records: Iterable[Any] = (browsing.describe if is_grouped else categorising.verdicts)(collection, ids)
    return list(map(asdict, records))


def _jobs(collection: Collection) -> list[Json]:
    return [
        {"id": job.id, "kind": job.kind, "state": job.state, "error": job.error and worded(job.error)}
        | dict(zip(("stage", "done", "total"), runner().progress(collection.id, job.id), strict=True))
        for job in jobs.unfinished(collection)
    ]


def _paged(page: Page, **content: Any) -> Json:
    return {"total": page.total, "page": page.number, "pages": page.count, **content}
