"""Answering for one document at a time, and looking at those that would follow the answers."""

import re

from flask import render_template, request

from docmining.web.context import Page, here, require_kind
from docmining.web.pages.frame import get, show
from docmining.workspace import method_trials, review
from docmining.workspace.database.collection import Collection
from docmining.workspace.editing import history
from docmining.workspace.queries import browsing
from docmining.workspace.queries.group_lists import parents
from docmining.workspace.queries.highlighting import pages

_OPENING = 3000  # characters; a link leads to the rest
_MOST_SKIPPED = 300  # they are kept in the address; before that many, the earliest may be asked again
_STRAYS_SHOWN = 5
# The questions are the hardest documents, so guessing this share of them is enough to advise stopping.
_GOOD_ENOUGH, _LEAST_JUDGED = 0.8, 10


@get("/collections/<collection>/review")
def review_page(collection: Collection) -> str:
    # Each skip is noted with the edit that it came after, so that Undo takes back skips and answers in their order.
    skips = re.findall("([0-9]{1,15})-([0-9]{1,15})", request.args.get("skipped", ""))
    last_edit = str(next((edit.id for edit in history.edits(collection, 1)), 0))
    question = next(iter(review.questions(collection, 1, [int(document) for document, _ in skips])), None)
    values = {}
    if question:
        [document] = browsing.describe(collection, [question.document])
        opening, *rest = pages(browsing.text_of(collection, document.id), _OPENING)
        skip = _with_skips([*skips, (str(document.id), last_edit)])
        values = {"document": document, "opening": opening, "is_cut": bool(rest), "skip": skip}
    recent = review.recent(collection)
    strays = review.strays(collection) if collection["kind"] == "groups" else []
    return show(
        "review",
        question=question,
        choices=_choices(collection),
        skipped=len(skips),
        unskip=_with_skips(skips[:-1]) if skips and skips[-1][1] == last_edit else None,
        recent=recent,
        is_learnt=recent.asked >= _LEAST_JUDGED and recent.right >= _GOOD_ENOUGH * recent.asked,
        strays=strays,
        some_strays=browsing.describe(collection, strays[:_STRAYS_SHOWN]),
        **values,
    )


@get("/collections/<collection>/review/followers")
def followers_card(collection: Collection) -> str:
    return render_template("collection/followers_card.html", following=len(review.followers(collection)))


@get("/collections/<collection>/followers")
def followers(collection: Collection) -> str:
    flows = review.flows(collection)
    pair = request.args.get("source", type=int), request.args.get("target", type=int)
    chosen = next((flow for flow in flows.values() if (flow.source, flow.target) == pair), None)
    found = [(id, flow) for flow in ([chosen] if chosen else flows.values()) for id in flow.documents]
    page = Page.asked(len(found))
    documents = browsing.describe(collection, [id for id, _ in page.of(found)])
    return show(
        "followers",
        page=page,
        flows=flows,
        chosen=chosen,
        moves=list(zip(documents, (flow for _, flow in page.of(found)), strict=True)),
        choices=_choices(collection),
    )


@get("/collections/<collection>/scheme")
def scheme(collection: Collection) -> str:
    require_kind(collection, "groups")
    return show("scheme", has_folders=method_trials.FOLDERS in method_trials.label_sources(collection))


def _with_skips(skips: list[tuple[str, str]]) -> str:
    return here(skipped=".".join(map("-".join, skips[-_MOST_SKIPPED:])) or None)


def _choices(collection: Collection) -> dict[int, str]:
    """A subgroup is named after its group."""
    titles, above = review.choices(collection), parents(collection)
    return {id: f"{titles[above[id]]} › {title}" if id in above else title for id, title in titles.items()}
