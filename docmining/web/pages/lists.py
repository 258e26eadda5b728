"""The lists of documents (a group's, everyone's and a search's), with the filters and the order that are asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from flask import redirect, request, url_for
from werkzeug.wrappers import Response

from docmining.values.arrangement import UNGROUPED
from docmining.values.options import MOST_PARTS
from docmining.web import forms, notices
from docmining.web.context import PAGE_SIZE, Page, require_kind
from docmining.web.pages.document_page import copies_of
from docmining.web.pages.frame import get, show
from docmining.workspace.database.collection import Collection
from docmining.workspace.editing import comment_topics
from docmining.workspace.queries import browsing, search
from docmining.workspace.queries.facets import RECORD_ORDERS, facets
from docmining.workspace.queries.group_lists import every_group, parents, size_of

_PREFIX = "where."  # ?where.year=2024
HITS = 20  # on a page; each needs an excerpt of its text

_COPIES_SHOWN = 20  # under one document; its own page and the Duplicates page have them all


@dataclass(frozen=True)
class Listing:
    """One page of a list, after the filters."""

    page: Page
    ids: list[int]
    wanted: dict[str, str]  # by column
    counts: dict[str, dict[str, int]]  # by column and value


def argument(column: str) -> str:
    return _PREFIX + column


def filtered(collection: Collection, ids: Sequence[int], page_size: int = PAGE_SIZE) -> Listing:
    known = facets(collection)
    wanted = {key.removeprefix(_PREFIX): value for key, value in request.args.items() if key.startswith(_PREFIX)}
    left = known.narrow(ids, wanted)
    page = Page.asked(len(left), page_size)
    return Listing(page, page.of(left), wanted, known.counts(ids, wanted))


def ordered(collection: Collection, group: int | None, order: str) -> list[int]:
    """A group's documents, or given None everyone's."""
    if order in RECORD_ORDERS:
        return facets(collection).sorted(browsing.ordered(collection, group, "name"), order)
    return browsing.ordered(collection, group, order)


@get("/collections/<collection>/groups/<group:group>")
def group(collection: Collection, group: int) -> str | Response:
    require_kind(collection, "groups")
    groups = every_group(collection)
    if notices.is_after_a_change() and group not in (UNGROUPED, *groups):
        return redirect(url_for(".overview"))
    order = request.args.get("order", "typical")
    members, values = ordered(collection, group, order), dict[str, Any]()
    if tally := comment_topics.tallies(collection).get(group):
        words, offers = comment_topics.word_counts(collection, group)
        members, values = topic_members(collection, group, order), {"tally": tally, "words": words, "offers": offers}
    listing = filtered(collection, members)
    documents = browsing.describe(collection, listing.ids)
    if parent := groups.get(parents(collection).get(group, UNGROUPED)):
        siblings = [other for other in parent.subgroups if other.id != group]
    else:
        siblings = [] if group == UNGROUPED else [groups[other] for other in browsing.nearest_groups(collection, group)]
    return show(
        "topic" if tally else "group",
        group=groups.get(group),
        parent=parent,
        count=size_of(collection, group),
        order=order,
        listing=listing,
        documents=documents,
        copies=copies_of(collection, documents, _COPIES_SHOWN),
        siblings=siblings,
        most_parts=min(MOST_PARTS, tally.comments if tally else len(members)),
        **values,
    )


def topic_members(collection: Collection, topic: int, order: str) -> list[int]:
    """The comments that have a topic, in the tone and with the word that the address asks for."""
    ids = ordered(collection, None, order)
    if order == "typical":  # a fit is with the main topic, so those comments come first
        ids = list(dict.fromkeys(ordered(collection, topic, order) + ids))
    return comment_topics.having(collection, topic, ids, request.args.get("tone", ""), request.args.get("word", ""))


@get("/collections/<collection>/documents")
def documents(collection: Collection) -> str:
    require_kind(collection, "groups")
    known = facets(collection)
    order = request.args.get("order", "date" if known.has_papers else "name")
    listing = filtered(collection, ordered(collection, None, order))
    listed = browsing.describe(collection, listing.ids)
    copies = copies_of(collection, listed, _COPIES_SHOWN)
    return show("documents", order=order, listing=listing, documents=listed, copies=copies)


@get("/collections/<collection>/search")
def find(collection: Collection) -> str:
    found = search.search(collection, request.args.get("q", ""), request.args.get("loose") == "1")
    within = forms.as_group("group", request.args["group"]) if "group" in request.args else None
    listing = filtered(
        collection, found.ids if within is None else search.in_group(collection, found.ids, within), HITS
    )
    return show(
        "search",
        found=found,
        within=within,
        counts=search.count_by_group(collection, facets(collection).narrow(found.ids, listing.wanted)),
        listing=listing,
        documents=browsing.describe(collection, listing.ids),
        excerpts={id: found.excerpt(browsing.text_of(collection, id)) for id in listing.ids},
    )
