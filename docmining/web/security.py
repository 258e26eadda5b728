"""Who may ask, from where, and what a page may load."""

import hmac
import ipaddress
import os
import secrets
import socket
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from flask import Flask, redirect, request
from werkzeug.wrappers import Response

from docmining.errors import DocminingError
from docmining.web.context import here, is_api

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
_COOKIE_SECONDS = 365 * 24 * 3600


class RefusedError(DocminingError):
    @property
    def status(self) -> int:
        return {"wrong_host": 400, "token_needed": 401, "cross_site": 403}[self.message.code]


class Tickets:
    """Links that do the token's work once, for a browser's command line, which other accounts can read.

    The data folder always holds two unused ones, so that a second start can open one and print the other.
    """

    _FILE = "link"

    def __init__(self, folder: Path, address: str) -> None:
        self._path, self._address = folder / self._FILE, address
        self._secrets: list[str] = []
        self._renew()

    @classmethod
    def of_running_server(cls, folder: Path) -> list[str]:
        with suppress(OSError, ValueError):
            process, *links = (folder / cls._FILE).read_text("utf-8").split()
            if psutil.pid_exists(int(process)):  # or the file is one that a killed server left
                return links
        return []

    def use(self, given: str) -> bool:
        others = [secret for secret in self._secrets if not _is_same(given, secret)]
        if is_right := len(others) < len(self._secrets):
            self._secrets = others
            self._renew()
        return is_right

    def withdraw(self) -> None:
        self._path.unlink(missing_ok=True)

    @property
    def links(self) -> list[str]:
        return [f"{self._address}?token={secret}" for secret in self._secrets]

    def _renew(self) -> None:
        self._secrets += [secrets.token_hex(24) for _ in range(2 - len(self._secrets))]
        with suppress(OSError):  # a full disk must not keep the user from coming in to make room
            self._path.touch(0o600)
            self._path.write_text(" ".join([str(os.getpid()), *self.links]), "utf-8")


def install(app: Flask, token: str, host: str, tickets: Tickets | None) -> None:
    # Cookies are shared by all ports of a host, so each workspace needs a name of its own.
    cookie = app.config["SESSION_COOKIE_NAME"] = f"docmining-{_derive(token, 'name')[:8]}"
    cookie, pass_value = f"{cookie}-access", _derive(token, "cookie")
    app.config |= {"SECRET_KEY": _derive(token, "session"), "SESSION_COOKIE_SAMESITE": "Lax"}

    @app.before_request
    def guard() -> Response | None:
        if not _is_own_host(request.host, host):
            raise RefusedError("wrong_host")
        if request.endpoint == "static":
            return None
        scheme, _, bearer = request.headers.get("Authorization", "").partition(" ")
        given = request.args.get("token", "").strip()
        has_cookie = _is_same(request.cookies.get(cookie, ""), pass_value)
        has_token = _is_same(given, token) or (scheme.lower() == "bearer" and _is_same(bearer, token))
        is_link = given and request.method == "GET" and not is_api()
        if is_link and ((tickets and tickets.use(given)) or has_token or has_cookie):
            response = redirect(local_path(here(token=None)))
            response.set_cookie(cookie, pass_value, _COOKIE_SECONDS, httponly=True, samesite="Lax")
            return response
        if not has_token and not has_cookie:
            raise RefusedError("token_needed")
        # A browser adds the cookie to another site's request too, but it also says where a change comes from.
        origin = request.headers.get("Origin", "")
        is_ours = origin.partition("://")[2] == request.host if origin else has_token
        if request.method not in ("GET", "HEAD") and not is_ours:
            raise RefusedError("cross_site")
        return None

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        if request.endpoint != "static":  # a removed document must not live on in the browser's cache
            response.headers["Cache-Control"] = "no-store"
        return response


def local_path(address: str | None) -> str:
    """Return a path on this server to redirect to, whatever `address` holds."""
    path = (address or "").removeprefix(request.host_url[:-1])
    return path if path[:1] == "/" and path[1:2] not in ("/", "\\") and path.isprintable() else "/"


def is_loopback(host: str) -> bool:
    address = _as_address(host)
    return address.is_loopback if address else host == "localhost"


def _is_own_host(header: str, listening: str) -> bool:
    """Another site can point a name of its own at this machine, but it cannot do so with a bare address."""
    try:
        name = urlsplit(f"//{header}").hostname or ""
    except ValueError:
        return False
    if is_loopback(name) or name == listening.lower():
        return True
    machine = socket.gethostname().lower()
    return not is_loopback(listening) and (_as_address(name) is not None or name in (machine, f"{machine}.local"))


def _as_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def _is_same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


def _derive(token: str, purpose: str) -> str:
    return hmac.new(token.encode(), purpose.encode(), "sha256").hexdigest()
