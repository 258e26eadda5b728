"""The page that a collection opens with: its groups, or its categorised list."""

from flask import request

from docmining.web.context import Page, workspace
from docmining.web.pages.copies import count_copies
from docmining.web.pages.filters import filtered
from docmining.web.pages.frame import get, show
from docmining.workspace import browsing, categorising, summaries
from docmining.workspace.collection import Collection
from docmining.workspace.documents import shown_ids
from docmining.workspace.facets import facets
from docmining.workspace.groups import fewer_and_more, shown_groups

_CARDS = 60
_SKIPPED_BESIDE = 4


@get("/collections/<collection>")
def overview(collection: Collection) -> str:
    skipped = browsing.skipped(collection, _SKIPPED_BESIDE)
    if not collection.size():
        return show("empty", skipped=skipped)
    if collection["kind"] == "categories":
        ids = categorising.filtered(collection, request.args.get("category"), request.args.get("unsure") == "1")
        listing = filtered(collection, ids)
        source = summaries.summary(workspace(), collection["source"]) if collection["source"] else None
        return show(
            "categories",
            listing=listing,
            verdicts=categorising.verdicts(collection, listing.ids),
            categories=categorising.categories(collection),
            tally=categorising.tally(collection, facets(collection).narrow(shown_ids(collection), listing.wanted)),
            sources=[one for one in summaries.summaries(workspace()) if one.groups > 1]
            if source and source.error
            else [],
            source=source,
            skipped=skipped,
        )
    groups = list(shown_groups(collection))
    page = Page.asked(len(groups), _CARDS)
    fewer, more = fewer_and_more(collection)
    return show(
        "groups",
        page=page,
        typical={group: browsing.most_typical(collection, group) for group in page.of(groups)},
        mentions=browsing.mention_counts(collection),
        newcomers=browsing.newcomers(collection),
        fewer=fewer,
        more=more,
        skipped=skipped,
        **count_copies(collection),
    )
