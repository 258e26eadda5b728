"""Find a site's newest articles, starting from a feed, a sitemap or a section page.

trafilatura's own discovery is of no use here: it drops the dates, and downloads without our checks and limits.
"""

import asyncio
from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from datetime import date

from docmining import limits
from docmining.errors import UnreadableError
from docmining.messages import Message
from docmining.reading.formats import guarded
from docmining.reading.links import feeds
from docmining.reading.links.feeds import Entry, Listing
from docmining.reading.links.fetching import Fetcher, Reply
from docmining.reading.links.selection import Sites
from docmining.reading.pages import urls

FRUITLESS_LISTS = 3  # undated lists in a row with nothing newer, after which the rest are taken to be older too
# A page that has this share of known articles is where the last reading began. A few known ones may just be pinned.
SEEN_SHARE = 1 / 3


@dataclass(frozen=True)
class Earlier:
    """What the earlier readings of a followed list have left."""

    seen: Set[bytes] = frozenset()  # fingerprints of all that it has listed when it could be read whole
    newest: date | None = None  # the day up to which it was read then
    guids: Set[bytes] = frozenset()  # of the articles that are known
    failed: Sequence[str] = ()  # articles that could not be read, and that it may no longer list

    def is_new(self, entry: Entry) -> bool:
        if not self.newest or (entry.day and entry.day < self.newest):
            return False
        return urls.fingerprint(entry.url) not in self.seen

    def is_reached(self, page: Listing, next_list: Entry) -> bool:
        """Whether nothing that is new can lie beyond this page."""
        if not self.newest:
            return True
        if next_list.day:
            return next_list.day < self.newest
        return sum(not self.is_new(entry) for entry in page.articles) > SEEN_SHARE * len(page.articles)


@dataclass
class Found:
    link: str
    is_private: bool = False  # only a list at a private address may lead to another
    listed: dict[bytes, Entry] = field(default_factory=dict)  # all that its pages hold, by their fingerprints
    articles: list[Entry] = field(default_factory=list)  # the newest first, as far as that is known
    failure: Message | None = None  # of a further list that could not be read
    has_more: bool = False
    has_older: bool = False
    has_gap: bool = False  # it no longer reaches back to the last reading

    def add(self, entries: list[Entry], sites: Sites) -> bool:
        """Keep the newest of the old and these, and tell whether that changed anything."""
        keyed = {urls.fingerprint(entry.url): entry for entry in entries}
        fresh = {key: entry for key, entry in keyed.items() if key not in self.listed}
        self.listed |= fresh
        wanted = _newest_first([*self.articles, *fresh.values()], sites)
        self.has_more |= len(wanted) > sites.articles
        before, self.articles = self.articles, wanted[: sites.articles]
        return self.articles != before

    def catch_up(self, earlier: Earlier, sites: Sites) -> None:
        """Add every article since the last reading, however few were asked for at a time."""
        new = _newest_first(list(filter(earlier.is_new, self.listed.values())), sites)
        self.articles = list(dict.fromkeys([*self.articles, *new[: limits.SITE_ARTICLES]]))
        self.has_gap = len(new) > limits.SITE_ARTICLES or 0 < len(new) == len(self.listed)


async def find_articles(fetcher: Fetcher, link: str, reply: Reply, sites: Sites, earlier: Earlier) -> Found | None:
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
        if not waiting or lists_read == limits.SITE_LISTS:
            break
        is_reached = earlier.is_reached(listing, waiting[0])
        if is_reached and _are_enough(found.articles, waiting[0], fruitless, sites):
            break
        may_be_empty = is_reached and not feeds.is_feed(reply.body)  # a section's pages may simply have run out
        listing = await _fetch_listing(fetcher, waiting.pop(0).url, found, may_be_empty)
    found.has_more |= bool(waiting)
    found.catch_up(earlier, sites)
    return found if found.articles or found.has_older or feeds.is_feed(reply.body) else None


def _listing(reply: Reply) -> Listing | None:
    if feeds.is_feed(reply.body):
        if not reply.is_whole:
            raise UnreadableError("no_connection", host=reply.url.host)
        return guarded(feeds.read_feed, reply.body, str(reply.url))
    if "html" not in reply.kind:
        return None
    from docmining.reading.links.section_pages import read_section

    return guarded(read_section, reply.text(), str(reply.url), reply.sitemaps)


async def _fetch_listing(fetcher: Fetcher, url: str, found: Found, may_be_empty: bool) -> Listing:
    try:
        reply = await fetcher.fetch(url, found.is_private)
        listing = await asyncio.to_thread(_listing, reply) or Listing([], [])
        if listing.articles or may_be_empty or feeds.is_feed(reply.body):
            return listing
        raise UnreadableError("not_a_list")
    except UnreadableError as error:
        found.failure = Message("list_in_part", {"address": url}, error.message)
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
