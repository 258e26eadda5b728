"""Download pages politely, within limits, and only from addresses that are allowed."""

import asyncio
import re
import time
import zlib
from dataclasses import dataclass, field, replace
from email.utils import mktime_tz, parsedate_tz
from importlib.metadata import version

import httpx
from protego import Protego

from docmining import limits
from docmining.errors import UnreadableError
from docmining.reading.links.routes import Route, find_route
from docmining.reading.plain_text import decode

AGENT = "docmining"
ATTEMPTS = 3
_BUSY = (429, 503)
_REDIRECTS = (301, 302, 303, 307, 308)
_PROXY_WANTS_PASSWORD = 407
_AGENT_LINE = re.compile(r"(?im)^[ \t]*user[ -]?agent[ \t]*:[ \t]*([a-z_-]+)[^\r\n]*")

GZIP_SIGNATURE = b"\x1f\x8b"
_STEP = 1 << 12  # bytes given to zlib at a time; damage costs what the last step would have given
_WITH_HEADER = zlib.MAX_WBITS | 32  # either gzip's or zlib's


@dataclass(frozen=True)
class Reply:
    url: httpx.URL
    status: int
    headers: httpx.Headers
    is_private: bool
    body: bytes = b""
    is_whole: bool = True
    sitemaps: tuple[str, ...] = ()  # those that the site's robots.txt names

    @property
    def kind(self) -> str:
        return self.headers.get("content-type", "").partition(";")[0].strip().lower()

    @property
    def charset(self) -> str | None:
        return httpx.Response(self.status, headers=self.headers).charset_encoding

    def text(self) -> str:
        """A page's markup. The header's charset outranks the page's own."""
        from docmining.reading.markup import decode_page

        return decode(self.body, self.charset) if self.charset else decode_page(self.body)


@dataclass
class _Site:
    """One scheme, host and port."""

    route: Route
    slots: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(limits.CONNECTIONS_PER_HOST))
    robots: asyncio.Task[Protego] | None = None
    users: int = 0
    delay: float = 0  # between requests, if robots.txt asks for one
    next_request: float = 0
    refusal: Reply | None = None  # it told us to stay away for longer than we wait


class Fetcher:
    """Use it within one event loop."""

    def __init__(self) -> None:
        self._sites: dict[tuple[str, bytes], asyncio.Task[_Site]] = {}
        self._headers = {
            "User-Agent": f"{AGENT}/{version('docmining')} (sorts documents by topic)",
            "Accept": "text/html,*/*;q=0.8",
            "Accept-Language": "vi,en;q=0.5",
            "Accept-Encoding": "gzip",
        }

    async def fetch(self, link: str, allow_private: bool) -> Reply:
        """With `allow_private`, the link may itself name a private address."""
        reply = await self._follow(_web_address(link), allow_private, obey_robots=True)
        if reply.status in (404, 410):
            raise UnreadableError("page_missing", status=reply.status)
        if reply.status >= 300:
            raise UnreadableError("site_failed" if _is_fault(reply) else "page_refused", status=reply.status)
        return reply

    async def _follow(self, url: httpx.URL, allow_private: bool, obey_robots: bool) -> Reply:
        for _ in range(limits.REDIRECTS + 1):
            # Shielded, because other downloads wait for the same tasks when this one is cancelled.
            site = await asyncio.shield(self._site(url))
            if site.route.is_private and not allow_private:
                raise UnreadableError("private_address")
            allow_private = site.route.is_private  # a public site must not redirect us to a private address
            site.users += 1
            sitemaps: tuple[str, ...] = ()
            try:
                if obey_robots:
                    site.robots = site.robots or asyncio.create_task(self._robots(site, url))
                    rules = await asyncio.shield(site.robots)
                    if not rules.can_fetch(str(url), AGENT):
                        raise UnreadableError("robots_forbid")
                    sitemaps = tuple(rules.sitemaps)
                reply = await self._get_patiently(site, url)
            finally:
                site.users -= 1
                if not site.users:  # a long list of sites would run out of sockets
                    await site.route.transport.aclose()
            if reply.status not in _REDIRECTS or "location" not in reply.headers:
                return replace(reply, sitemaps=sitemaps)
            url = _web_address(reply.headers["location"], url)
        raise UnreadableError("too_many_redirects", redirects=limits.REDIRECTS)

    def _site(self, url: httpx.URL) -> asyncio.Task[_Site]:
        key = (url.scheme, url.netloc)
        if key not in self._sites:
            self._sites[key] = asyncio.create_task(self._resolve(url))
        return self._sites[key]

    async def _resolve(self, url: httpx.URL) -> _Site:
        return _Site(await find_route(url))

    async def _robots(self, site: _Site, url: httpx.URL) -> Protego:
        """As RFC 9309 has it: without a robots.txt all is allowed, and while the site fails to serve it nothing is."""
        try:
            reply = await self._follow(url.join("/robots.txt"), site.route.is_private, obey_robots=False)
        except UnreadableError as error:
            if error.message.code not in ("too_many_redirects", "page_too_big", "bad_link", "private_address"):
                raise
            return Protego.parse("")
        if _is_fault(reply):
            raise UnreadableError("site_failed", status=reply.status)
        text = reply.body[: limits.MB // 2].decode("utf-8-sig", "replace")
        # Protego would apply the rules for an agent named "doc" to "docmining" too, so other names are masked.
        rules = Protego.parse(
            _AGENT_LINE.sub(lambda line: f"User-agent: {AGENT if line[1].lower() == AGENT else 'other'}", text)
        )
        site.delay = min(rules.crawl_delay(AGENT) or 0, limits.WAIT_SECONDS)
        return rules

    async def _get_patiently(self, site: _Site, url: httpx.URL) -> Reply:
        async with site.slots:
            for attempt in range(1, ATTEMPTS + 1):
                while not site.refusal and (pause := site.next_request - time.monotonic()) > 0:
                    await asyncio.sleep(pause)
                if site.refusal:
                    return site.refusal
                site.next_request = time.monotonic() + site.delay
                try:
                    reply = await asyncio.wait_for(self._get(site, url), limits.PAGE_SECONDS)
                except TimeoutError as error:
                    raise UnreadableError("page_too_slow", seconds=limits.PAGE_SECONDS) from error
                except (httpx.HTTPError, OSError) as error:
                    # A server may close a kept-alive connection just as we use it again.
                    if attempt == 1 and isinstance(error, httpx.RemoteProtocolError | httpx.ReadError):
                        continue
                    raise site.route.explain(error, url) from error
                if not reply.is_whole and attempt == 1:
                    continue
                if reply.status not in _BUSY:
                    break
                pause = _retry_after(reply.headers.get("retry-after", ""), default=attempt)
                if pause > limits.WAIT_SECONDS:
                    site.refusal = reply
                site.next_request = max(site.next_request, time.monotonic() + pause)
        return reply

    async def _get(self, site: _Site, url: httpx.URL) -> Reply:
        response = await site.route.send(url, self._headers)
        try:
            if site.route.proxy and response.status_code == _PROXY_WANTS_PASSWORD:
                raise httpx.ProxyError(response.reason_phrase)
            body, is_whole = await _body(response) if response.is_success else (b"", True)
            return Reply(url, response.status_code, response.headers, site.route.is_private, body, is_whole)
        finally:
            await response.aclose()


def _web_address(link: str, base: httpx.URL | None = None) -> httpx.URL:
    try:
        url = base.join(link) if base else httpx.URL(link)
        if url.scheme in ("http", "https") and url.host and (url.port is None or 0 < url.port < 65536):
            return url
    except (httpx.InvalidURL, ValueError):
        pass
    raise UnreadableError("bad_link")


def _is_fault(reply: Reply) -> bool:
    return reply.status >= 500 or reply.status in _BUSY


def _retry_after(value: str, default: float) -> float:
    if value.isascii() and value.isdigit():
        return float(value)
    date = parsedate_tz(value)
    return mktime_tz(date) - time.time() if date and date[0] < 9999 else default


async def _body(response: httpx.Response) -> tuple[bytes, bool]:
    """What arrived, and whether that is all. httpx would expand each compressed chunk, however large it turns out."""
    too_big = UnreadableError("page_too_big", megabytes=limits.PAGE_BYTES // limits.MB)
    if int(response.headers.get("content-length", "0").partition(",")[0]) > limits.PAGE_BYTES:
        raise too_big
    received, is_whole = bytearray(), True
    try:
        async for chunk in response.aiter_raw():
            received += chunk
            if len(received) > limits.PAGE_BYTES:
                raise too_big
    except (httpx.RemoteProtocolError, httpx.ReadError):
        is_whole = False
    body = bytes(received)
    # The second layer is a file such as sitemap.xml.gz.
    for is_declared in response.headers.get("content-encoding", "").lower() == "deflate", False:
        if is_declared or body.startswith(GZIP_SIGNATURE):
            body, has_ended = inflate(body, limits.PAGE_BYTES)
            is_whole &= has_ended
            if len(body) > limits.PAGE_BYTES:
                raise too_big
    if not is_whole and not body:
        raise httpx.ReadError("nothing usable arrived")
    return body, is_whole


def inflate(data: bytes, limit: int) -> tuple[bytes, bool]:
    """Expand gzip or deflate to at most `limit` + 1 bytes, and tell whether the stream came to its end."""
    has_header = data.startswith(GZIP_SIGNATURE) or (
        int.from_bytes(data[:2]) % 31 == 0 and data[:1] in b"\x08\x18(8HXhx"
    )
    inflater = zlib.decompressobj(_WITH_HEADER if has_header else -zlib.MAX_WBITS)
    expanded, at = bytearray(), 0
    while at < len(data) and len(expanded) <= limit:
        if inflater.eof:
            if not data.startswith(GZIP_SIGNATURE, at):
                break
            inflater = zlib.decompressobj(_WITH_HEADER)  # a gzip file may have several members
        step = data[at : at + _STEP]
        try:
            expanded += inflater.decompress(step, limit + 1 - len(expanded))
        except zlib.error:
            break
        at += len(step) - len(inflater.unused_data)
    return bytes(expanded), inflater.eof or not data
