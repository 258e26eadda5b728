"""Duplicates, which have the same bytes, and the versions of one paper."""

from collections.abc import Sequence
from itertools import islice

from docmining.web.context import Page, require_kind
from docmining.web.pages.frame import get, show
from docmining.workspace import browsing
from docmining.workspace.browsing import Listed
from docmining.workspace.collection import Collection
from docmining.workspace.differences import Difference, differences

_VERSIONS = 20  # on a page; each is compared with the latest as the page is made
_DIFFERENCES_LISTED = 5  # for each of them; a version's own page has more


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
