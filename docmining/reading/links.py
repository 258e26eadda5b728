"""Links become files. Many download at once in a background thread, while the earlier ones are being read."""

import asyncio
import re
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager

from docmining.errors import UnreadableError
from docmining.reading import formats
from docmining.reading.fetching import Fetcher, Reply
from docmining.reading.items import File, Item, suffix_of
from docmining.values.documents import Skipped

LINKS_AHEAD = 64

_BARE_LINK = re.compile(r"[\w-]+(\.[\w-]+)*\.[^\W\d_]{2,}(:\d+)?([/?]\S*)?")  # as typed: vnexpress.net/the-thao
_SUFFIXES = {"text/html": ".html", "application/xhtml+xml": ".html", "text/plain": ".txt", "text/csv": ".csv"}


def list_links(links: Iterable[str], allow_private: bool) -> Iterator[Item]:
    fetcher = Fetcher(allow_private)
    waiting: deque[Future[Item]] = deque()
    with _background_loop() as loop:
        for link in links:
            waiting.append(asyncio.run_coroutine_threadsafe(_download(fetcher, link), loop))
            if len(waiting) >= LINKS_AHEAD:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


async def _download(fetcher: Fetcher, link: str) -> Item:
    try:
        reply = await fetcher.fetch(f"https://{link}" if _BARE_LINK.fullmatch(link) else link)
        return File(link, _suffix(reply), len(reply.body), None, data=reply.body, named=True)
    except UnreadableError as error:
        return Skipped(link, error.message)


def _suffix(reply: Reply) -> str:
    """Servers mislabel Word and PDF files freely, so an empty suffix leaves it to their content."""
    kind = reply.headers.get("content-type", "").partition(";")[0].strip().lower()
    if kind.startswith(("image/", "audio/", "video/")):
        raise UnreadableError("unknown_format")
    if reply.body.startswith((b"Rar!", b"7z\xbc")) or reply.url.path.lower().endswith(".zip"):
        raise UnreadableError("linked_archive")
    if reply.body.startswith(formats.BINARY_SIGNATURES):
        return ".pdf" if reply.body.startswith(b"%PDF") else ".doc"
    suffix = suffix_of(reply.url.path)
    if kind == "text/plain" and suffix in formats.KNOWN:
        return suffix
    return _SUFFIXES.get(kind) or (suffix if suffix in formats.KNOWN else "")


@contextmanager
def _background_loop() -> Iterator[asyncio.AbstractEventLoop]:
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
