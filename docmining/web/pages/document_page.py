"""One document's page with the pictures of its original, and the lists of duplicates and of versions."""

import io
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, islice
from typing import Any

from flask import abort, request, send_file
from werkzeug.wrappers import Response

from docmining.reading import scans
from docmining.web.context import Page, require_kind
from docmining.web.pages.frame import get, show
from docmining.workspace import categorising
from docmining.workspace.database.collection import Collection
from docmining.workspace.editing.registering import references_of
from docmining.workspace.queries import browsing, search
from docmining.workspace.queries.browsing import Listed
from docmining.workspace.queries.group_lists import shown_groups
from docmining.workspace.queries.highlighting import Difference, Marked, differences, mark, pages, paragraphs

_CHARACTERS = 40_000  # of a long text, on one page
_DIFFERENCES = 200

_VERSIONS = 20  # on a page; each is compared with the latest as the page is made
_DIFFERENCES_LISTED = 5  # for each of them; a version's own page has more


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


@get("/collections/<collection>/duplicates")
def duplicates(collection: Collection) -> str:
    require_kind(collection, "groups")
    ids = browsing.with_copies(collection)
    page = Page.asked(len(ids))
    documents = browsing.describe(collection, page.of(ids))
    copies = copies_of(collection, documents)
    return show("duplicates", page=page, documents=documents, copies=copies, **count_copies(collection))


@get("/collections/<collection>/versions")
def versions(collection: Collection) -> str:
    require_kind(collection, "groups")
    ids = list(browsing.latest_versions(collection))
    page = Page.asked(len(ids), _VERSIONS)
    listed = browsing.describe(collection, page.of(ids))
    latest = browsing.describe(collection, list(dict.fromkeys(one.version_of for one in listed if one.version_of)))
    return show(
        "versions",
        page=page,
        documents=[*latest, *listed],
        families=[(head, [one for one in listed if one.version_of == head.id]) for head in latest],
        differences={one.id: what_differs(collection, one, _DIFFERENCES_LISTED) for one in listed},
        **count_copies(collection),
    )


def count_copies(collection: Collection) -> dict[str, int]:
    versions = len(browsing.latest_versions(collection))
    return {"duplicate_count": browsing.count_duplicates(collection), "version_count": versions}


def copies_of(collection: Collection, documents: Sequence[Listed], most: int | None = None) -> dict[int, Listed]:
    """The duplicates of each document by their ids: all, or the first few."""
    ids = [copy for document in documents for copy in document.copies[:most]]
    return {copy.id: copy for copy in browsing.describe(collection, ids)}


def what_differs(collection: Collection, version: Listed, most: int) -> tuple[list[Difference], bool]:
    """The first differences from the latest version, and whether there are more."""
    if version.version_of is None:
        return [], False
    texts = (browsing.text_of(collection, id) for id in (version.version_of, version.id))
    found = list(islice(differences(*texts), most + 1))
    return found[:most], len(found) > most
