"""Links become files. Many download at once in a background thread, while the earlier ones are being read."""

import asyncio
import threading
from collections import deque
from collections.abc import Callable, Container, Coroutine, Generator, Iterable, Iterator, Mapping
from concurrent.futures import Future, wait
from contextlib import closing, contextmanager, suppress
from datetime import date
from typing import Any, TypeVar

from docmining.errors import UnreadableError
from docmining.messages import Message
from docmining.parallel import WAKE_SECONDS
from docmining.reading import formats
from docmining.reading.containers.unpacking import SOLID_SIGNATURES
from docmining.reading.items import Download, File, Item, skip, suffix_of
from docmining.reading.links.crawling import Earlier, Found, find_articles
from docmining.reading.links.feeds import Entry
from docmining.reading.links.fetching import Fetcher, Reply
from docmining.reading.links.selection import BARE_LINK, DEFAULT_ARTICLES, Sites
from docmining.reading.pages import urls
from docmining.values.documents import Skipped

Outcome = TypeVar("Outcome")

LINKS_AHEAD = 64
OLD_IN_A_ROW = 20  # articles from before the wanted day, after which the rest of a list is taken to be older still

_SUFFIXES = {"text/html": ".html", "application/xhtml+xml": ".html", "text/plain": ".txt", "text/csv": ".csv"}


def list_links(
    links: list[str],
    allow_private: bool,
    sites: Sites,
    known: Container[str],
    followed: Mapping[str, Earlier] | None = None,
    on_list: Callable[[Found], object] = bool,
) -> Iterator[Item]:
    """`on_list` is told of each link that is a list or is meant as one, whatever became of it."""
    fetcher, followed = Fetcher(), followed or {}
    lists = {link for link in links if link in followed or _is_meant_as_list(link, sites)}
    wanted = [link for link in links if link in lists or link not in known]
    taken = set(map(urls.identity, links))
    with background_loop() as loop:
        opened = (_open(fetcher, link, allow_private, sites, followed.get(link)) for link in wanted)
        for outcome in _in_order(loop, opened):
            if not isinstance(outcome, Found):
                if outcome.name in lists:
                    on_list(Found(outcome.name))
                if isinstance(outcome, Skipped) or outcome.name not in known:
                    yield outcome
                continue
            on_list(outcome)
            earlier = followed.get(outcome.link, Earlier())
            entries = {urls.identity(entry.url): entry for entry in (*map(Entry, earlier.failed), *outcome.articles)}
            unknown = [one for one in entries.values() if one.url not in known and one.guid not in earlier.guids]
            fresh = [entry for entry in unknown if urls.identity(entry.url) not in taken]
            taken.update(entries)
            downloads = (_article(fetcher, entry, outcome.is_private, sites) for entry in fresh)
            count = yield from _until_old(_in_order(loop, downloads))
            if outcome.failure or outcome.has_gap:
                yield Skipped(outcome.link, outcome.failure or Message("list_gap"))
            elif len(unknown) == len(entries):
                yield from _remarks(outcome, sites, count + len(entries) - len(fresh))


def _is_meant_as_list(link: str, sites: Sites) -> bool:
    """Told from the address alone, since the site may be down."""
    if not link.lower().startswith(("http://", "https://")) and not BARE_LINK.fullmatch(link):
        return False
    is_page = suffix_of(link) not in formats.KNOWN - formats.PAGES
    return urls.looks_like_feed(link) or (sites.follow and is_page and not urls.looks_like_article(link))


def _until_old(articles: Generator[Item | None, None, None]) -> Generator[Item, None, int]:
    """Leave out the articles that proved too old, which are None, and count the others."""
    count = old = 0
    with closing(articles):
        for article in articles:
            old = 0 if article else old + 1
            if article:
                count += 1
                yield article
            elif old == OLD_IN_A_ROW:
                break
    return count


def _remarks(found: Found, sites: Sites, count: int) -> Iterator[Skipped]:
    """Say why a list gave nothing, or less than it has when the user set no number."""
    if not count and sites.since and (found.articles or found.has_older):
        yield skip(found.link, "nothing_since", day=sites.since.isoformat())
    elif not count:
        yield skip(found.link, "nothing_listed")
    elif found.has_more and count == sites.articles == DEFAULT_ARTICLES:
        yield skip(found.link, "more_listed", articles=count)


async def _open(
    fetcher: Fetcher, link: str, allow_private: bool, sites: Sites, earlier: Earlier | None
) -> Item | Found:
    address = f"https://{link}" if BARE_LINK.fullmatch(link) else link
    try:
        reply = await fetcher.fetch(address, allow_private)
        file = _as_file(link, reply)
        is_dead = urls.looks_like_article(link) and urls.leads_elsewhere(link, str(reply.url))
        found = None if is_dead else await find_articles(fetcher, link, reply, sites, earlier or Earlier())
        if not found and (earlier or urls.looks_like_feed(link)):  # such as a notice of maintenance
            raise UnreadableError("not_a_list")
        return found or file
    except UnreadableError as error:
        return Skipped(link, error.message)


async def _article(fetcher: Fetcher, entry: Entry, allow_private: bool, sites: Sites) -> Item | None:
    try:
        reply = await fetcher.fetch(entry.url, allow_private)
        if sites.since and "html" in reply.kind and sites.is_too_old(await asyncio.to_thread(_published, reply)):
            return None
        return _as_file(entry.url, reply, entry.day, Message("not_an_article"))
    except UnreadableError as error:
        return Skipped(entry.url, error.message)


def _published(reply: Reply) -> date | None:
    from docmining.reading.markup import parse_page
    from docmining.reading.pages.metadata import published

    return published(formats.guarded(parse_page, reply.text()))


def _as_file(link: str, reply: Reply, day: date | None = None, if_section: Message | None = None) -> File:
    reached = str(reply.url)
    if urls.leads_elsewhere(link, reached):
        if urls.is_home(reached) or urls.is_error_page(reached):
            raise UnreadableError("page_gone")
        if_section = Message("page_gone")
    suffix = _suffix(reply)
    is_recoded = reply.charset and suffix in formats.PLAIN | {".html"} and not formats.has_native_format(reply.body)
    # As UTF-8, which outranks whatever the page says of itself.
    data = reply.text().encode() if is_recoded and b"%PDF-" not in reply.body[:1024] else reply.body
    warnings = () if reply.is_whole else (Message("download_cut"),)
    download = Download(urls.site(reached), day or urls.day(reached), warnings, if_section)
    return File(link, suffix, len(data), None, data=data, named=True, download=download)


def _suffix(reply: Reply) -> str:
    """Servers mislabel Word and PDF files freely, so an empty suffix leaves it to their content."""
    if reply.kind.startswith(("image/", "audio/", "video/")) and not formats.has_native_format(reply.body):
        raise UnreadableError("unknown_format")
    if reply.body.startswith(SOLID_SIGNATURES) or reply.url.path.lower().endswith(".zip"):
        raise UnreadableError("linked_archive")
    if reply.body.startswith(formats.BINARY_SIGNATURES):
        return ".pdf" if reply.body.startswith(b"%PDF") else ".doc"
    suffix = suffix_of(reply.url.path)
    if reply.kind == "text/plain" and suffix in formats.KNOWN:
        return suffix
    return _SUFFIXES.get(reply.kind) or (suffix if suffix in formats.KNOWN else "")


def _in_order(
    loop: asyncio.AbstractEventLoop, jobs: Iterable[Coroutine[Any, Any, Outcome]]
) -> Generator[Outcome, None, None]:
    waiting: deque[Future[Outcome]] = deque()
    try:
        for job in jobs:
            waiting.append(asyncio.run_coroutine_threadsafe(job, loop))
            if len(waiting) >= LINKS_AHEAD:
                yield _result(waiting.popleft())
        while waiting:
            yield _result(waiting.popleft())
    finally:
        for future in waiting:
            with suppress(RuntimeError):  # the loop has ended, and cancelled it
                future.cancel()


def _result(future: Future[Outcome]) -> Outcome:
    while not future.done():
        wait([future], WAKE_SECONDS)
    return future.result()


@contextmanager
def background_loop() -> Iterator[asyncio.AbstractEventLoop]:
    """An event loop of our own, since a notebook already runs one in the calling thread."""
    started: Future[tuple[asyncio.AbstractEventLoop, asyncio.Event]] = Future()

    async def run_until_stopped() -> None:
        stop = asyncio.Event()
        started.set_result((asyncio.get_running_loop(), stop))
        await stop.wait()

    threading.Thread(target=lambda: asyncio.run(run_until_stopped()), daemon=True).start()
    loop, stop = started.result()
    try:
        yield loop
    finally:
        loop.call_soon_threadsafe(stop.set)  # asyncio.run then cancels the downloads that are left
