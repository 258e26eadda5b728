"""The way to a site: its addresses, whether they are private, the system's proxy and the system's certificates.

A site's name is resolved once, here. Without a proxy, every request goes to the very address that was checked, so a
second answer from DNS cannot lead it elsewhere. A proxy is given the name, since proxies refuse bare addresses.
"""

import asyncio
import os
import socket
import ssl
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.request import getproxies, proxy_bypass

import httpx
import truststore

from docmining import limits
from docmining.errors import UnreadableError

CONNECT_SECONDS = 8  # for each address of a site

_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Special ranges that `is_global` accepts in some Python versions, and a cloud's host agent at a public-looking address.
_SPECIAL = [
    ip_network(text) for text in ("192.0.0.0/24", "192.88.99.0/24", "168.63.129.16/32", "2001::/23", "2002::/16")
]
_OFFICE_ENDINGS = {
    "localhost",
    "local",
    "localdomain",
    "internal",
    "intranet",
    "lan",
    "corp",
    "home",
    "private",
    "arpa",
}


@dataclass
class Route:
    addresses: list[str]  # empty if a proxy finds them
    is_private: bool
    transport: httpx.AsyncHTTPTransport
    proxy: str | None = None  # its host and port

    async def send(self, url: httpx.URL, headers: dict[str, str]) -> httpx.Response:
        extensions: dict[str, object] = {"timeout": {"connect": CONNECT_SECONDS}}
        if self.proxy:
            request = httpx.Request("GET", url, headers=headers, extensions=extensions)
            return await self.transport.handle_async_request(request)
        headers = {"Host": url.netloc.decode(), **headers}
        extensions["sni_hostname"] = url.raw_host.decode()

        async def send_to(address: str) -> httpx.Response:
            request = httpx.Request("GET", url.copy_with(host=address), headers=headers, extensions=extensions)
            response = await self.transport.handle_async_request(request)
            self.addresses.sort(key=lambda other: other != address)  # the one that works goes first next time
            return response

        *others, last = self.addresses
        for address in others:
            with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                return await send_to(address)
        return await send_to(last)

    def explain(self, error: BaseException, url: httpx.URL) -> UnreadableError:
        cause: BaseException | None = error
        while cause and not isinstance(cause, ssl.SSLCertVerificationError):
            cause = cause.__cause__ or cause.__context__
        if cause:
            return UnreadableError("bad_certificate", host=url.host)
        if self.proxy and isinstance(error, httpx.ProxyError | httpx.ConnectError | httpx.ConnectTimeout):
            return UnreadableError("proxy_failed", proxy=self.proxy, host=url.host)
        return UnreadableError("no_connection", host=url.host)


async def find_route(url: httpx.URL) -> Route:
    host = url.raw_host.decode()
    proxy = await asyncio.to_thread(proxy_for, url)
    addresses = await _addresses(host)
    public = list(filter(is_public, addresses))
    verify = certificates(os.environ.get("SSL_CERT_FILE")) if url.scheme == "https" else False
    if proxy is None:
        if not addresses:
            raise UnreadableError("unknown_host", host=url.host)
        return Route(public or addresses, not public, httpx.AsyncHTTPTransport(verify=verify))
    # Behind a proxy, often only the office's own names resolve. And the proxy may pick any address of a name.
    is_private = public != addresses if addresses else not is_public_name(host)
    shown = proxy.rpartition("@")[2].rpartition("//")[2].rstrip("/")  # without its password
    try:
        return Route([], is_private, httpx.AsyncHTTPTransport(verify=verify, proxy=proxy), shown)
    except (ValueError, ImportError, httpx.InvalidURL) as error:  # not an HTTP proxy
        raise UnreadableError("proxy_failed", proxy=shown, host=url.host) from error


def proxy_for(url: httpx.URL) -> str | None:
    """From the environment, or else from the settings of Windows or macOS."""
    proxies = getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(url.netloc.decode()):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


async def _addresses(host: str) -> list[str]:
    lookup = asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    try:
        found = await asyncio.wait_for(lookup, limits.PAGE_SECONDS)
    except (OSError, UnicodeError):
        return []
    # IPv4 first: a network with broken IPv6 would make every site wait.
    return sorted(dict.fromkeys(str(entry[4][0]) for entry in found), key=lambda address: ":" in address)


@cache
def certificates(extra_file: str | None) -> ssl.SSLContext:
    """The system's store, which is where an office or an antivirus puts its own root."""
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if extra_file:
        with suppress(OSError):  # a setting left behind by a program that is gone
            context.load_verify_locations(extra_file)
    return context


def is_public(text: str) -> bool:
    address = ip_address(text)
    if address in _NAT64:  # how an IPv6-only network reaches IPv4 sites: judge the address inside
        address = IPv4Address(address.packed[-4:])
    if isinstance(address, IPv6Address) and address not in _GLOBAL_UNICAST:
        return False
    return address.is_global and not address.is_multicast and not any(address in special for special in _SPECIAL)


def is_public_name(host: str) -> bool:
    """For a name that only a proxy can resolve. One word, a number in any notation, or an office's ending is not."""
    rest, _, ending = host.lower().rstrip(".").rpartition(".")
    return bool(rest) and ending[:1].isalpha() and ending not in _OFFICE_ENDINGS
