"""The JSON API's reading half. Its changes are in actions/, and its files in downloads.py."""

from dataclasses import asdict
from itertools import islice
from typing import Any

from flask import Blueprint, request

from docmining import reports
from docmining.messages import Message
from docmining.values.arrangement import UNGROUPED
from docmining.web import forms
from docmining.web.context import UNGROUPED_WORD, Page, require_kind, runner, workspace
from docmining.web.language import gettext, worded
from docmining.web.pages import grid, lists
from docmining.web.pages.lists import topic_members
from docmining.workspace import categorising, exporting, method_trials, review, store
from docmining.workspace.adding import sites, table_sources
from docmining.workspace.database.collection import Collection
from docmining.workspace.database.stored_documents import shown_ids
from docmining.workspace.editing import comment_topics, history
from docmining.workspace.queries import browsing, search
from docmining.workspace.queries.group_lists import current_run, shown_groups, size_of
from docmining.workspace.queries.highlighting import differences

Json = dict[str, Any]

blueprint = Blueprint("api", __name__, url_prefix="/api")
get = blueprint.get

_LONGEST_WAIT = 60  # seconds
_MOST_QUESTIONS, _MOST_DIFFERENCES = 50, 100


@get("/collections")
def collections() -> Json:
    listed = store.summaries(workspace())
    return {"collections": [asdict(one) | {"error": one.error and worded(one.error)} for one in listed]}


@get("/collections/<collection>")
def overview(collection: Collection) -> Json:
    common = {
        **{column: collection[column] for column in ("name", "kind")},
        "id": collection.id,
        "documents": collection.size(),
        "skipped": browsing.count_skipped(collection),
        "jobs": _jobs(collection),
        "sites": sites.followed(collection),
        "failed_sites": {link: worded(why) for link, why in sites.failures(collection).items()},
    }
    if collection["kind"] == "categories":
        sizes, unsure, corrected = categorising.tally(collection)
        sizes = dict.fromkeys(categorising.categories(collection), 0) | sizes
        return common | {"source": collection["source"], "categories": sizes, "unsure": unsure, "corrected": corrected}
    run = current_run(collection)
    return common | {
        "options": asdict(run.options),
        "notes": list(map(worded, run.notes)),
        "proposed_name": browsing.proposed_name(collection),
        "groups": [asdict(group) for group in shown_groups(collection).values()],
        "topics": list(map(asdict, comment_topics.tallies(collection).values())),
        "ungrouped": size_of(collection, UNGROUPED),
    }


@get("/collections/<id>/jobs")
def unfinished_jobs(id: str) -> Json:
    runner().wait(id, max(0, min(_LONGEST_WAIT, request.args.get("wait", 0.0, float))))
    with workspace().open(id) as collection:
        background = runner().background(id)
        return {"jobs": _jobs(collection), "background": background and background._asdict()}


@get("/collections/<collection>/documents")
def documents(collection: Collection) -> Json:
    asked = request.args
    if collection["kind"] == "categories":
        ids = categorising.filtered(collection, asked.get("category"), asked.get("unsure") == "1")
    elif "mentions" in asked:
        ids = browsing.mentioning(collection, forms.as_group("mentions", asked["mentions"]))
    elif "topic" in asked:
        ids = topic_members(collection, forms.as_group("topic", asked["topic"]), asked.get("order", "typical"))
    elif "group" in asked or "order" in asked:
        group = forms.as_group("group", asked["group"]) if "group" in asked else None
        ids = lists.ordered(collection, group, asked.get("order", "typical"))
    else:
        ids = shown_ids(collection)
    listing = lists.filtered(collection, ids)
    return _paged(listing.page, counts=listing.counts, documents=_described(collection, listing.ids))


@get("/collections/<collection>/documents/<id:document>")
def document(collection: Collection, document: int) -> Json:
    [found] = _described(collection, [document])
    if collection["kind"] == "groups":
        group = found["group"]
        found["words"] = [] if group is None else browsing.deciding_words(collection, document, group)
        found["similar"] = browsing.similar(collection, document)
    text = browsing.text_of(collection, document)
    if found.get("version_of"):
        changes = differences(browsing.text_of(collection, found["version_of"]), text)
        found["differences"] = list(map(asdict, islice(changes, _MOST_DIFFERENCES)))
    return found | {"text": text}


@get("/collections/<collection>/register")
def register(collection: Collection) -> Json:
    entries = grid.asked_entries(collection)
    page = Page.asked(len(entries))
    shown = list(map(grid.entry_json, page.of(entries)))
    return _paged(page, **grid.count_entries(entries), office=collection["office"], entries=shown)


@get("/collections/<collection>/search")
def find(collection: Collection) -> Json:
    found = search.search(collection, request.args.get("q", ""), request.args.get("loose") == "1")
    counts, ids = search.count_by_group(collection, found.ids), found.ids
    if "group" in request.args:
        ids = search.in_group(collection, ids, forms.as_group("group", request.args["group"]))
    listing = lists.filtered(collection, ids, lists.HITS)
    hits = _described(collection, listing.ids)
    for hit in hits:
        hit["excerpt"] = "".join(piece for piece, _ in found.excerpt(browsing.text_of(collection, hit["id"])))
    by_group = {UNGROUPED_WORD if group == UNGROUPED else str(group): count for group, count in counts.items()}
    return _paged(listing.page, loose=found.is_loose, groups=by_group, documents=hits)


@get("/collections/<collection>/skipped")
def skipped(collection: Collection) -> Json:
    page = Page.asked(browsing.count_skipped(collection))
    items = browsing.skipped(collection, page.size, page.start)
    return _paged(page, skipped=[{"name": item.name, **_explained(item.message)} for item in items])


@get("/collections/<collection>/tables")
def read_tables(collection: Collection) -> Json:
    return {
        "tables": list(map(asdict, table_sources.listed(collection))),
        "whole": list(table_sources.read_whole(collection)),
    }


@get("/collections/<collection>/breakdown")
def breakdown(collection: Collection) -> Json:
    table = reports.breakdown(exporting.as_sorted(collection), request.args.get("by", ""), gettext)
    ids = exporting.ids_by_number(collection)
    rows = zip(table.groups, table.counts, strict=True)
    groups = [{"id": ids.get(number or 0), "title": title, "counts": counts} for (number, title), counts in rows]
    return {"column": table.column, "values": table.values, "totals": table.totals, "groups": groups}


@get("/collections/<collection>/review")
def questions(collection: Collection) -> Json:
    count = min(max(request.args.get("count", 1, int), 1), _MOST_QUESTIONS)
    skip = [forms.as_integer("skip", id) for id in request.args.getlist("skip")]
    return {
        "questions": list(map(asdict, review.questions(collection, count, skip))),
        "choices": [{"id": id, "title": title} for id, title in review.choices(collection).items()],
        "strays": review.strays(collection),
        **asdict(review.recent(collection)),
    }


@get("/collections/<collection>/review/followers")
def followers(collection: Collection) -> Json:
    found = review.followers(collection)
    page = Page.asked(len(found))
    flows = [
        {
            "key": key,
            "source": flow.source,
            "target": flow.target,
            "count": len(flow.documents),
            "empties": flow.empties,
        }
        for key, flow in review.flows(collection).items()
    ]
    return _paged(
        page,
        flows=list(map(_ungrouped_as_null, flows)),
        followers=[_ungrouped_as_null(asdict(one)) for one in page.of(found)],
    )


@get("/collections/<collection>/history")
def edits(collection: Collection) -> Json:
    page = Page.asked(history.count_edits(collection))
    return _paged(page, edits=list(map(asdict, history.edits(collection, page.size, page.start))))


@get("/collections/<collection>/comparison")
def comparison(collection: Collection) -> Json:
    require_kind(collection, "groups")
    found, _ = method_trials.latest(collection) or (None, None)
    trials = [
        {"method": t.method, "groups": t.groups, "ungrouped": t.ungrouped, "seconds": t.seconds, **asdict(t.scores)}
        for t in (found.trials if found else ())
    ]
    return {"k": found and found.k, "labels": found and found.labels, "methods": trials}


def _described(collection: Collection, ids: list[int]) -> list[Json]:
    described = [
        asdict(one) | {"warnings": list(map(_explained, one.warnings))} for one in browsing.describe(collection, ids)
    ]
    if collection["kind"] == "groups":
        return described
    shared = "fields", "warnings", "record", "pages"
    verdicts = map(asdict, categorising.verdicts(collection, ids))
    return [verdict | {name: one[name] for name in shared} for verdict, one in zip(verdicts, described, strict=True)]


def _ungrouped_as_null(move: Json) -> Json:
    return {name: None if value == UNGROUPED else value for name, value in move.items()}


def _explained(message: Message) -> Json:
    return {"reason": worded(message), "code": message.code}


def _jobs(collection: Collection) -> list[Json]:
    return [
        {"id": job.id, "kind": job.kind, "state": job.state, "error": job.error and worded(job.error)}
        | {"code": job.error and job.error.code}
        | runner().progress(collection.id, job.id)._asdict()
        for job in runner().unfinished(collection)
    ]


def _paged(page: Page, **content: Any) -> Json:
    return {"total": page.total, "page": page.number, "pages": page.count, **content}
