"""Links, and the feeds, sitemaps and section pages among them, which are followed until the user stops that."""

from __future__ import annotations

import hashlib
from collections.abc import Generator, Iterable, Iterator
from datetime import date
from functools import partial
from typing import TYPE_CHECKING

from docmining.errors import ConflictError
from docmining.messages import Message
from docmining.reading import Reading, Sites
from docmining.reading.pages.urls import fingerprint
from docmining.storage import from_json, to_json
from docmining.workspace.adding.importing import Source, names_in_use
from docmining.workspace.database import jobs
from docmining.workspace.database.collection import AMONG, Collection
from docmining.workspace.queries.group_lists import current_run

if TYPE_CHECKING:  # the server need not wait for the libraries that download
    from docmining.reading.links.crawling import Earlier, Found

_NO_FAILURES = ("more_listed", "nothing_since")  # these only say what the user's own choice has left out


def followed(collection: Collection) -> list[str]:
    return collection.column("SELECT link FROM sites ORDER BY rowid")


def failures(collection: Collection) -> dict[str, Message]:
    """Why each site whose last reading failed was not read in full."""
    stored = collection.mapping("SELECT link, message FROM sites JOIN skipped ON link = coalesce(given, name)")
    messages = {link: from_json(message, Message) for link, message in stored.items()}
    return {link: message for link, message in messages.items() if message.code not in _NO_FAILURES}


def stop_following(collection: Collection, link: str) -> None:
    with collection.writing():
        collection.run("DELETE FROM sites WHERE link = ?", link)
        collection.run("DELETE FROM skipped WHERE coalesce(given, name) = ?", link)


def refresh(collection: Collection) -> int:
    """Return the job that adds the sites' new articles. One that has stopped starts again."""
    if not followed(collection):
        raise ConflictError("no_sites")
    for job in jobs.unfinished(collection):
        if job.kind == "refresh":
            jobs.retry(collection, job.id, job.options)
            return job.id
    return jobs.create(collection, "refresh", current_run(collection).options)


def first_reading(collection: Collection, job: jobs.Job, links: list[str], allow_private: bool) -> Iterator[Source]:
    """An article that was removed comes back if the user gives it again."""
    links, wanted = list(dict.fromkeys(filter(None, map(str.strip, links)))), job.options.sites()
    lists = yield from _read(collection, job.id, links, wanted, allow_private, _Known(collection, ()))
    statement = "INSERT INTO sites VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET options = excluded.options"
    with collection.writing():
        collection.db.executemany(statement, ((found.link, to_json(wanted), job.id) for found in lists))
        _remember(collection, job.id, lists)


def later_reading(collection: Collection, job: jobs.Job, allow_private: bool) -> Iterator[Source]:
    removed = collection.column("SELECT hash FROM removed_links")
    for link, options in collection.rows("SELECT link, options FROM sites ORDER BY rowid"):
        known = _Known(collection, removed)
        lists = yield from _read(collection, job.id, [link], from_json(options, Sites), allow_private, known)
        with collection.writing():
            _remember(collection, job.id, lists)


def follow_long_feeds(collection: Collection) -> None:
    """Schema 2 did not follow a list that had more articles than were read."""
    query = "SELECT name, ?, NULL FROM skipped WHERE json_extract(message, '$.code') = 'more_listed'"
    collection.run(f"INSERT OR IGNORE INTO sites {query}", to_json(Sites(follow=True)))


def keep_out(collection: Collection, names: Iterable[str]) -> None:
    """Remember removed articles, without their words."""
    if followed(collection):
        collection.db.executemany("REPLACE INTO removed_links VALUES (?)", ([fingerprint(name)] for name in names))


class _Known:
    """The links that are here, however they are written, and those that the user removed."""

    def __init__(self, collection: Collection, removed: Iterable[bytes]) -> None:
        self.fingerprints = {*map(fingerprint, names_in_use(collection)), *removed}

    def __contains__(self, link: object) -> bool:
        as_written = hashlib.sha256(str(link).encode()).digest()  # how schema 2 kept a removed link
        return fingerprint(str(link)) in self.fingerprints or as_written in self.fingerprints


def _read(
    collection: Collection, job: int, links: list[str], wanted: Sites, allow_private: bool, known: _Known
) -> Generator[Source, None, list[Found]]:
    """Give the links' items, and return the lists among them."""
    from docmining.reading.links.link_listing import list_links

    earlier = {link: _earlier(collection, link, known) for link in followed(collection) if link in links}
    with collection.writing():
        collection.run(f"DELETE FROM skipped WHERE coalesce(given, name) {AMONG}", to_json(list(earlier)))
        collection.run(f"DELETE FROM listed WHERE job = ? AND site {AMONG}", job, to_json(links))
    lists: list[Found] = []
    items = partial(list_links, links, allow_private, wanted, known, earlier, lists.append)
    yield Source(Reading(items, len(links)), unchanged=sum(link in known for link in links if link not in earlier))
    return lists


def _earlier(collection: Collection, link: str, known: _Known) -> Earlier:
    from docmining.reading.links.crawling import Earlier

    rows = collection.rows("SELECT address, guid, read_until, job FROM listed WHERE site = ?", link)
    whole = [row for row in rows if row["read_until"] and row["job"] is None]
    addresses = {row["address"] for row in rows}
    return Earlier(
        seen={row["address"] for row in whole},
        newest=max((date.fromisoformat(row["read_until"]) for row in whole), default=None),
        guids={row["guid"] for row in rows if row["guid"] and row["address"] in known.fingerprints},
        failed=[name for name in collection.column("SELECT name FROM skipped") if fingerprint(name) in addresses],
    )


def _remember(collection: Collection, job: int, lists: list[Found]) -> None:
    """A later reading that missed a part of its list marks nothing as read, so the next one goes as far back again."""
    statement = "INSERT OR IGNORE INTO listed SELECT link, ?, ?, ?, ? FROM sites WHERE link = ?"
    for found in lists:
        today = date.today()
        newest = max((one.day for one in found.listed.values() if one.day and one.day <= today), default=today)
        is_first = not collection.value("SELECT 1 FROM listed WHERE site = ?", found.link)
        until = "" if found.failure and not is_first else newest.isoformat()
        rows = ((address, one.guid, until, job, found.link) for address, one in found.listed.items())
        collection.db.executemany(statement, rows)
