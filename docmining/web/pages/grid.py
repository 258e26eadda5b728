"""The Register page: a grid of the entries, each beside the top of its first page."""

from dataclasses import asdict
from typing import Any

from flask import request

from docmining.reading import scans
from docmining.web import forms
from docmining.web.context import PAGE_SIZE
from docmining.web.pages.frame import get, show
from docmining.workspace.database.collection import Collection
from docmining.workspace.database.snapshot import snapshot
from docmining.workspace.editing import registering
from docmining.workspace.editing.registering import Entry
from docmining.workspace.queries import browsing

_OPENING_CHARACTERS = 900  # of a text that has no pages to show
_MOST_CHOICES = 300  # of issuers, offered as the user types


@get("/collections/<collection>/register")
def register(collection: Collection) -> str:
    """Saving an entry moves it, so the next lines are those `after` a place, and not those of a numbered page."""
    every = asked_entries(collection)
    after = tuple(forms.as_integer("after", part) for part in request.args.get("after", "").split(".") if part)
    rest = [entry for entry in every if entry.place > after]
    shown = rest[:PAGE_SIZE]
    listed = {one.id: one for one in browsing.describe(collection, list({entry.document for entry in shown}))}
    unpictured = (id for id, one in listed.items() if not (one.has_file and scans.can_show(one.name)))
    return show(
        "register",
        entries=shown,
        listed=listed,
        openings={id: browsing.text_of(collection, id)[:_OPENING_CHARACTERS] for id in unpictured},
        counts=count_entries(every),
        next_place=".".join(map(str, shown[-1].place)) if len(rest) > len(shown) else None,
        issuers=[name for name, _ in registering.issuers(collection).most_common(_MOST_CHOICES)],
        kinds=sorted({entry.record.kind for entry in every if entry.record.kind}, key=browsing.sorting_key),
    )


def asked_entries(collection: Collection) -> list[Entry]:
    """Those of the `document` or the `group` that the address names, or all."""
    now, asked = snapshot(collection), request.args
    if "document" in asked:
        rows = now.rows([forms.as_integer("document", asked["document"])])
        return registering.entries(collection, now.ids[rows].tolist())
    if "group" in asked:
        return registering.entries(collection, browsing.ordered(collection, forms.as_group("group", asked["group"])))
    return registering.entries(collection)


def entry_json(entry: Entry) -> dict[str, Any]:
    suggested = {name: value for name, value in vars(entry.suggested).items() if value}
    return {name: value for name, value in asdict(entry).items() if name != "rank"} | {"suggested": suggested}


def count_entries(entries: list[Entry]) -> dict[str, int]:
    return {
        "total": len(entries),
        "lacking": sum(bool(entry.lacking) and not entry.checked for entry in entries),
        "checked": sum(entry.checked for entry in entries),
    }
