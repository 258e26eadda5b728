"""The filters and the order that a list's address asks for."""

from collections.abc import Sequence
from dataclasses import dataclass

from flask import request

from docmining.web.context import PAGE_SIZE, Page
from docmining.workspace import browsing
from docmining.workspace.collection import Collection
from docmining.workspace.facets import RECORD_ORDERS, facets

_PREFIX = "where."  # ?where.year=2024
HITS = 20  # on a page; each needs an excerpt of its text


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
