"""One document's page, and the pictures of its original pages."""

import io
from bisect import bisect_right
from itertools import accumulate
from typing import Any

from flask import abort, request, send_file
from werkzeug.wrappers import Response

from docmining.reading import scans
from docmining.web.context import Page
from docmining.web.pages.copies import copies_of, what_differs
from docmining.web.pages.frame import get, show
from docmining.workspace import browsing, categorising, search
from docmining.workspace.collection import Collection
from docmining.workspace.groups import shown_groups
from docmining.workspace.marking import Marked, mark, pages, paragraphs
from docmining.workspace.references import references_of

_CHARACTERS = 40_000  # of a long text, on one page
_DIFFERENCES = 200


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
    original = listed.duplicate_of or listed.version_of
    return show(
        "document",
        document=listed,
        text=paragraphs(marked),
        page=page,
        sheet=_sheet(listed),
        copies=copies_of(collection, [listed]),
        versions=browsing.describe(collection, listed.versions),
        original=browsing.describe(collection, [original])[0] if original else None,
        references=references_of(collection, document),
        differences=what_differs(collection, listed, _DIFFERENCES),
        **values,
    )


@get("/collections/<collection>/documents/<id:document>/pages/<id:number>")
def page_image(collection: Collection, document: int, number: int) -> Response:
    name, data = browsing.original_file(collection, document)
    if data is None or not scans.can_show(name):
        abort(404)
    return send_file(io.BytesIO(scans.page_image(data, number, top="top" in request.args)), "image/jpeg")


def _sheet(listed: browsing.Listed) -> Page | None:
    """Which of the original's pages to show beside the text, where it has any."""
    if not listed.has_file or not scans.can_show(listed.name):
        return None
    count = listed.pages or 1
    return Page(min(max(request.args.get("sheet", 1, int), 1), count), 1, count)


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
