"""Find a site's newest articles, starting from a feed, a sitemap or a section page.

trafilatura's own discovery is of no use here: it drops the dates, and downloads without our checks and limits.
"""

import asyncio
from dataclasses import dataclass, field
from datetime import date

from docmining import limits
from docmining.errors import UnreadableError
from docmining.reading.formats import guarded
from docmining.reading.links import feeds
from docmining.reading.links.feeds import Entry, Listing
from docmining.reading.links.fetching import Fetcher, Reply
from docmining.reading.links.sites import Sites
from docmining.reading.pages import urls
from docmining.values.documents import Skipped

FRUITLESS_LISTS = 3  # undated lists in a row with nothing newer, after which the rest are taken to be older too


@dataclass
class Found:
    link: str
    is_private: bool  # only a list at a private address may lead to another
    articles: list[Entry] = field(default_factory=list)  # the newest first, as far as that is known
    failures: list[Skipped] = field(default_factory=list)  # further lists that could not be read
    has_more: bool = False
    has_older: bool = False

    def add(self, entries: list[Entry], sites: Sites) -> bool:
        """Keep the newest of the old and these, and tell whether that changed anything."""
        by_address: dict[str, Entry] = {}
        for entry in (*self.articles, *entries):
            by_address.setdefault(urls.identity(entry.url), entry)
        wanted = _newest_first(list(by_address.values()), sites)
        self.has_more |= len(wanted) > sites.articles
        before, self.articles = self.articles, wanted[: sites.articles]
        return self.articles != before


async def find_articles(fetcher: Fetcher, link: str, reply: Reply, sites: Sites) -> Found | None:
    """None if the reply is a document itself."""
    if not (sites.follow or feeds.is_feed(reply.body)):
        return None
    listing = await asyncio.to_thread(_listing, reply)
    if listing is None:
        return None
    found = Found(link, reply.is_private)
    waiting: list[Entry] = []
    seen = {urls.identity(link), urls.identity(str(reply.url))}
    fruitless = 0
    for lists_read in range(1, limits.SITE_LISTS + 1):
        fruitless = 0 if found.add(listing.articles, sites) else fruitless + 1
        further = {urls.identity(entry.url): entry for entry in listing.further}
        waiting = _newest_first([*(entry for key, entry in further.items() if key not in seen), *waiting], sites)
        found.has_older |= any(sites.is_too_old(entry.day) for entry in (*listing.articles, *listing.further))
        seen.update(further)
        if not waiting or lists_read == limits.SITE_LISTS or _are_enough(found.articles, waiting[0], fruitless, sites):
            break
        listing = await _fetch_listing(fetcher, waiting.pop(0).url, found)
    found.has_more |= bool(waiting)
    return found if found.articles or found.has_older or feeds.is_feed(reply.body) else None


def _listing(reply: Reply) -> Listing | None:
    if feeds.is_feed(reply.body):
        if not reply.is_whole:
            raise UnreadableError("no_connection", host=reply.url.host)
        return guarded(feeds.read_feed, reply.body, str(reply.url))
    if "html" not in reply.kind:
        return None
    from docmining.reading.links.sections import read_section

    return guarded(read_section, reply.text(), str(reply.url), reply.sitemaps)


async def _fetch_listing(fetcher: Fetcher, url: str, found: Found) -> Listing:
    try:
        if listing := await asyncio.to_thread(_listing, await fetcher.fetch(url, found.is_private)):
            return listing
    except UnreadableError as error:
        found.failures.append(Skipped(url, error.message))
    return Listing([], [])


def _newest_first(entries: list[Entry], sites: Sites) -> list[Entry]:
    """Where few have a day, the list's own order is the better guide."""
    wanted = [entry for entry in entries if not sites.is_too_old(entry.day)]
    if 2 * sum(entry.day is not None for entry in entries) < len(entries):
        return wanted
    return sorted(wanted, key=lambda entry: entry.day or date.min, reverse=True)


def _are_enough(articles: list[Entry], next_list: Entry, fruitless: int, sites: Sites) -> bool:
    """Whether the next list is unlikely to hold anything newer than the articles that will be read."""
    if len(articles) == sites.articles:
        oldest = articles[-1].day
        if oldest is None or (next_list.day and next_list.day <= oldest):
            return True
    return bool(articles) and not next_list.day and fruitless >= FRUITLESS_LISTS
