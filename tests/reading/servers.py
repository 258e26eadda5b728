"""Real servers on loopback, and a resolver that knows no other."""

import os
import select
import socket
import ssl
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.request import getproxies_environment

import pytest
from reading.made import outcomes

from docmining.reading import read_links
from docmining.reading.links import routes

PUBLIC, PRIVATE = "127.0.0.1", "127.0.0.2"


def reply(body=b"", status=200, **headers):
    return status, {"content_type": "text/plain"} | headers, body


def redirect(location):
    return reply(status=302, location=location)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        pages = self.server.routes
        route = pages.get(self.path) or pages.get(self.path.partition("?")[0], reply(status=404))
        status, headers, body = route() if callable(route) else route
        self.send_response(status)
        for name, value in ({"content_length": len(body)} | headers).items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)

    def do_CONNECT(self):
        """As a proxy, to the test's own loopback port whatever the host."""
        self.server.requests.append((self.path, self.headers))
        with socket.create_connection((PUBLIC, int(self.path.rpartition(":")[2]))) as far:
            self.send_response(200)
            self.end_headers()
            other = {far: self.connection, self.connection: far}
            while data := (end := select.select(list(other), [], [], 20)[0][0]).recv(65536):
                other[end].sendall(data)

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, address, pages, certificate):
        super().__init__((address, 0), Handler)
        self.routes, self.requests = pages, []
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            certificate.configure_cert(context)
            self.socket = context.wrap_socket(self.socket, server_side=True)
        self.url = (
            f"http{'s' * bool(certificate)}://{'news' if address == PUBLIC else 'office'}.test:{self.server_port}"
        )

    def handle_error(self, *_):
        """The client hangs up on purpose."""

    def paths(self):
        return [path for path, _ in self.requests]


@pytest.fixture
def names(monkeypatch):
    """The resolver's answers. One loopback address plays the public internet."""
    known = {"news.test": PUBLIC, "office.test": PRIVATE, PUBLIC: PUBLIC, PRIVATE: PRIVATE}

    def resolve(host, port, *_, **__):
        if host not in known:
            raise socket.gaierror(socket.EAI_NONAME, "unknown")
        address = known[host]() if callable(known[host]) else known[host]
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (address, port or 0))]

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setattr(socket, "getfqdn", str)
    monkeypatch.setattr(routes, "is_public", PUBLIC.__eq__)
    monkeypatch.setattr(routes, "getproxies", getproxies_environment)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    return known


@pytest.fixture
def serve(names):
    with ExitStack() as stack:

        def start(pages, address=PUBLIC, certificate=None):
            try:
                site = stack.enter_context(Site(address, pages, certificate))
            except OSError:
                pytest.skip(f"{address} is not a loopback address here")
            threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
            stack.callback(site.shutdown)
            return site

        yield start


def fetched(*links, allow_private=False):
    return list(outcomes(read_links(links, allow_private)).values())
