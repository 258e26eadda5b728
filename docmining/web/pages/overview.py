"""The page that a collection opens with: its groups, the findings on comments, or its categorised list."""

from flask import request

from docmining.reports.findings import Findings, explain_counts, findings
from docmining.web.context import Page, workspace
from docmining.web.language import gettext, language
from docmining.web.pages.copies import count_copies
from docmining.web.pages.filters import filtered
from docmining.web.pages.frame import get, show
from docmining.workspace import browsing, categorising, comment_topics, summaries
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
