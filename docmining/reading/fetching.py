"""Download pages politely, within limits, and only from addresses that are allowed.

A site's name is resolved once, here, and every request is sent to the very address that was checked. So neither a
second answer from DNS nor a proxy from the environment can lead a request elsewhere.
"""

import asyncio
import socket
import ssl
import time
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from functools import cached_property
from importlib.metadata import version

import httpx
from protego import Protego

from docmining import limits
from docmining.errors import UnreadableError
from docmining.reading.addresses import is_public

AGENT = "docmining"
ATTEMPTS = 3
CONNECT_SECONDS = 8  # for each address of a site
_BUSY = (429, 503)
_REDIRECTS = (301, 302, 303, 307, 308)


@dataclass(frozen=True)
class Reply:
    url: httpx.URL
    status: int
    headers: httpx.Headers
    body: bytes = b""


@dataclass
class _Site:
    """One scheme, host and port."""

    addresses: list[str]
    is_private: bool
    transport: httpx.AsyncHTTPTransport
    slots: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(limits.CONNECTIONS_PER_HOST))
    robots: asyncio.Task[Protego] | None = None
    users: int = 0
    delay: float = 0  # between requests, if robots.txt asks for one
    next_request: float = 0
    refusal: Reply | None = None  # it told us to stay away for longer than we wait


class Fetcher:
    """Use it within one event loop. With `allow_private`, a link may itself name a private address."""

    def __init__(self, allow_private: bool) -> None:
        self._allow_private = allow_private
        self._sites: dict[tuple[str, bytes], asyncio.Task[_Site]] = {}
        self._headers = {
            "User-Agent": f"{AGENT}/{version('docmining')} (sorts documents by topic)",
            "Accept": "text/html,*/*;q=0.8",
            "Accept-Language": "vi,en;q=0.5",
            "Accept-Encoding": "gzip",
        }

    async def fetch(self, link: str) -> Reply:
        reply = await self._follow(_web_address(link), self._allow_private, obey_robots=True)
        if reply.status in (404, 410):
            raise UnreadableError("page_missing", status=reply.status)
        if reply.status >= 300:
            raise UnreadableError("site_failed" if _is_fault(reply) else "page_refused", status=reply.status)
        return reply

    async def _follow(self, url: httpx.URL, allow_private: bool, obey_robots: bool) -> Reply:
        for _ in range(limits.REDIRECTS + 1):
            site = await self._site(url)
            if site.is_private and not allow_private:
                raise UnreadableError("private_address")
            allow_private = site.is_private  # once a public site has a say, nothing private is reached
            site.users += 1
            try:
                if obey_robots:
                    site.robots = site.robots or asyncio.create_task(self._robots(site, url))
                    if not (await site.robots).can_fetch(str(url), AGENT):
                        raise UnreadableError("robots_forbid")
                reply = await self._get_patiently(site, url)
            finally:
                site.users -= 1
                if not site.users:  # a long list of sites would run out of sockets
                    await site.transport.aclose()
            if reply.status not in _REDIRECTS or "location" not in reply.headers:
                return reply
            url = _web_address(reply.headers["location"], url)
        raise UnreadableError("too_many_redirects", redirects=limits.REDIRECTS)

    def _site(self, url: httpx.URL) -> asyncio.Task[_Site]:
        key = (url.scheme, url.netloc)
        if key not in self._sites:
            self._sites[key] = asyncio.create_task(self._resolve(url))
        return self._sites[key]

    async def _resolve(self, url: httpx.URL) -> _Site:
        lookup = asyncio.get_running_loop().getaddrinfo(url.raw_host.decode(), None, type=socket.SOCK_STREAM)
        try:
            found = await asyncio.wait_for(lookup, limits.PAGE_SECONDS)
        except (OSError, UnicodeError) as error:
            raise UnreadableError("unknown_host", host=url.host) from error
        # IPv4 first: a network with broken IPv6 would make every site wait.
        addresses = sorted(dict.fromkeys(str(entry[4][0]) for entry in found), key=lambda address: ":" in address)
        public = list(filter(is_public, addresses))
        transport = httpx.AsyncHTTPTransport(verify=self._certificates if url.scheme == "https" else False)
        return _Site(public or addresses, not public, transport)

    @cached_property
    def _certificates(self) -> ssl.SSLContext:
        return httpx.create_ssl_context()

    async def _robots(self, site: _Site, url: httpx.URL) -> Protego:
        """As RFC 9309 has it: without a robots.txt all is allowed, and while the site fails to serve it nothing is."""
        try:
            reply = await self._follow(url.join("/robots.txt"), site.is_private, obey_robots=False)
        except UnreadableError as error:
            if error.message.code not in ("too_many_redirects", "page_too_big", "bad_link", "private_address"):
                raise
            return Protego.parse("")
        if _is_fault(reply):
            raise UnreadableError("site_failed", status=reply.status)
        rules = Protego.parse(reply.body[: limits.MB // 2].decode("utf-8-sig", "replace"))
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
                except (httpx.HTTPError, OSError, zlib.error) as error:
                    # A server may close a kept-alive connection just as we use it again.
                    if attempt == 1 and isinstance(error, httpx.RemoteProtocolError | httpx.ReadError):
                        continue
                    code = "bad_certificate" if "CERTIFICATE_VERIFY_FAILED" in str(error) else "no_connection"
                    raise UnreadableError(code, host=url.host) from error
                if reply.status not in _BUSY or attempt == ATTEMPTS:
                    break
                pause = _retry_after(reply.headers.get("retry-after", ""), default=attempt)
                if pause > limits.WAIT_SECONDS:
                    site.refusal = reply
                site.next_request = max(site.next_request, time.monotonic() + pause)
        return reply

    async def _get(self, site: _Site, url: httpx.URL) -> Reply:
        response = await self._connect(site, url)
        try:
            body = await _body(response) if response.is_success else b""
            return Reply(url, response.status_code, response.headers, body)
        finally:
            await response.aclose()

    async def _connect(self, site: _Site, url: httpx.URL) -> httpx.Response:
        headers = {"Host": url.netloc.decode(), **self._headers}
        extensions = {"sni_hostname": url.raw_host.decode(), "timeout": {"connect": CONNECT_SECONDS}}

        async def send(address: str) -> httpx.Response:
            request = httpx.Request("GET", url.copy_with(host=address), headers=headers, extensions=extensions)
            response = await site.transport.handle_async_request(request)
            site.addresses.sort(key=lambda other: other != address)  # the one that works goes first next time
            return response

        *others, last = site.addresses
        for address in others:
            with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                return await send(address)
        return await send(last)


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


async def _body(response: httpx.Response) -> bytes:
    """httpx would expand each compressed chunk whole, however large it turns out."""
    too_big = UnreadableError("page_too_big", megabytes=limits.PAGE_BYTES // limits.MB)
    if int(response.headers.get("content-length", "0").partition(",")[0]) > limits.PAGE_BYTES:
        raise too_big
    is_compressed = response.headers.get("content-encoding", "").lower() in ("gzip", "x-gzip", "deflate")
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)  # either a gzip or a zlib header
    body = bytearray()
    async for chunk in response.aiter_raw():
        body += inflater.decompress(chunk, limits.PAGE_BYTES + 1 - len(body)) if is_compressed else chunk
        if max(len(body), response.num_bytes_downloaded) > limits.PAGE_BYTES:
            raise too_big
    return bytes(body)
