"""Links, and the feeds, sitemaps and section pages among them, which can be read again for what is new."""

import hashlib
from collections.abc import Iterable, Iterator

from docmining.errors import ConflictError
from docmining.reading import Sites, read_links
from docmining.workspace import jobs
from docmining.workspace.collection import Collection
from docmining.workspace.database import from_json, to_json
from docmining.workspace.groups import current_run
from docmining.workspace.importing import Source, names_in_use


def followed(collection: Collection) -> list[str]:
    return collection.column("SELECT link FROM sites ORDER BY rowid")


def refresh(collection: Collection) -> int:
    """Return the job that adds the sites' new articles."""
    if not followed(collection):
        raise ConflictError("no_sites")
    return jobs.create(collection, "refresh", current_run(collection).options)


def first_reading(collection: Collection, job: jobs.Job, links: list[str], allow_private: bool) -> Iterator[Source]:
    """A link that becomes neither a document nor a skipped item has listed articles, and is remembered."""
    wanted = job.options.sites()
    held = names_in_use(collection)
    yield Source(read_links(links, allow_private, sites=wanted, known=held), unchanged=len(held & set(links)))
    query = "SELECT coalesce(given, name) FROM {} WHERE job = ?"
    items = held.union(*(collection.column(query.format(table), job.id) for table in ("documents", "skipped")))
    rows = [(link, to_json(wanted)) for link in links if link not in items]
    with collection.writing():
        collection.db.executemany("REPLACE INTO sites VALUES (?, ?)", rows)
        collection.run("DELETE FROM skipped WHERE name IN (SELECT link FROM sites) AND job != ?", job.id)


def later_reading(collection: Collection, allow_private: bool) -> Iterator[Source]:
    collection.run("DELETE FROM skipped WHERE name IN (SELECT link FROM sites)")  # they get another try
    for link, options in collection.rows("SELECT link, options FROM sites ORDER BY rowid"):
        yield Source(read_links([link], allow_private, sites=from_json(options, Sites), known=_Known(collection)))


def keep_out(collection: Collection, names: Iterable[str]) -> None:
    """Remember removed articles, without their words."""
    if followed(collection):
        collection.db.executemany("REPLACE INTO removed_links VALUES (?)", ([_hash(name)] for name in names))


class _Known:
    """The links that are here, or that the user removed."""

    def __init__(self, collection: Collection) -> None:
        self._held, self._removed = names_in_use(collection), set(collection.column("SELECT hash FROM removed_links"))

    def __contains__(self, link: object) -> bool:
        return link in self._held or _hash(str(link)) in self._removed


def _hash(link: str) -> bytes:
    return hashlib.sha256(link.encode()).digest()
