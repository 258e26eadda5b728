"""Serving the application with waitress."""

import gc
import io
import logging
import os
import re
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import waitress
from flask import Flask
from threadpoolctl import threadpool_limits
from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.task import ErrorTask
from waitress.utilities import RequestEntityTooLarge

from docmining.errors import ConflictError, DocminingError, UsageError
from docmining.language.segmenter import segmenter
from docmining.translations import LANGUAGES, translations
from docmining.web.app import MOST_REQUEST_BYTES, create_app
from docmining.web.security import Tickets
from docmining.workspace.adding.uploads import TooLargeError
from docmining.workspace.running.runner import Runner
from docmining.workspace.store import Workspace

_THREADS = 16  # some of them only wait for a job or an export
# A command puts off collecting garbage, as it soon ends. A server would keep what every request has left in cycles.
_OBJECTS_BETWEEN_COLLECTIONS = 5000
_START_SECONDS = 30  # a slow laptop may take this long to bring old collections up to date
_FAREWELL_SECONDS = 1  # for the browser to fetch the last page and its styles


@dataclass(frozen=True)
class Server:
    link: str  # with the token
    launch_link: str  # the same address, with a token that works once
    waitress: Any

    def run(self) -> None:
        """Serve until Ctrl-C, or until the user quits on the page."""
        self.waitress.run()


class _Refusal(ErrorTask):
    """Waitress turns an oversized request away before the application sees it, so the explanation is given here."""

    def execute(self) -> None:
        if isinstance(error := self.request.error, RequestEntityTooLarge):
            error.body = "\n".join(TooLargeError().message.text(translations(code).gettext) for code in LANGUAGES)
        super().execute()


class _Body(OverflowableBuffer):
    """Waitress keeps a large request in a temporary file, and would hang up if that disk is full."""

    is_lost = False

    def append(self, data: bytes) -> None:
        try:
            if not self.is_lost:
                super().append(data)
        except OSError:  # the rest is still received, since a browser reads no answer before it has sent all
            self.is_lost = True
            with suppress(OSError):
                self.close()

    def getfile(self) -> Any:
        return _LostBody() if self.is_lost else super().getfile()


class _LostBody(io.RawIOBase):
    def readinto(self, buffer: Any) -> int:
        raise ConflictError("upload_no_room")


class _Parser(HTTPRequestParser):
    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.body_rcv is not None:
            self.body_rcv.buf = _Body(self.adj.inbuf_overflow)


class _Channel(HTTPChannel):
    parser_class = _Parser
    error_task_class = _Refusal


@contextmanager
def serving(
    folder: str | os.PathLike[str], host: str, ports: range, token: str | None = None, allow_private: bool = False
) -> Iterator[Server]:
    """Listen on the first free one of `ports`. No worker process outlives the block."""
    if token is not None and not re.fullmatch(r"[A-Za-z0-9._~-]+", token):
        raise UsageError("bad_token")
    workspace = Workspace(folder)
    runner = Runner(workspace, allow_private)
    with workspace.held(), _listen(host, ports) as listener, runner.running():
        name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        address = f"http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}/"
        token, tickets = token or workspace.token(), Tickets(workspace.folder, address)
        app = create_app(workspace, runner, token, host, tickets)
        server = _waitress(app, listener)
        threading.Thread(target=_warm_up, args=(app,), daemon=True).start()
        try:
            gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
            with threadpool_limits(1):  # the pages' matrices are small, and spinning threads would starve the jobs
                yield Server(f"{address}?token={token}", tickets.links[0], server)
        finally:
            tickets.withdraw()


def running_links(folder: str | os.PathLike[str]) -> list[str]:
    """Links, each good for one visit, to the server that holds `folder`. That server may still be starting."""
    deadline = time.monotonic() + _START_SECONDS
    while not (links := Tickets.of_running_server(Path(folder))) and time.monotonic() < deadline:
        time.sleep(0.1)
    return links


def _waitress(app: Flask, listener: socket.socket) -> Any:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns of every request that has to wait
    connections: dict[int, Any] = {}  # it serves for as long as this holds any
    server = waitress.create_server(
        app,
        connections,
        sockets=[listener],
        threads=_THREADS,
        max_request_body_size=MOST_REQUEST_BYTES,
        ident="docmining",
    )
    server.channel_class = _Channel

    def stop_when_asked() -> None:
        app.extensions["quitting"].wait()
        time.sleep(_FAREWELL_SECONDS)
        server.trigger.pull_trigger(connections.clear)

    threading.Thread(target=stop_when_asked, daemon=True).start()
    return server


def _listen(host: str, ports: range) -> socket.socket:
    for port in ports:
        try:
            return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
        except OSError as error:
            cause = (error.strerror or str(error)).partition(" (")[0]
    raise DocminingError("cannot_listen", host=host, port=ports[0], cause=cause)


def _warm_up(app: Flask) -> None:
    """Do now what the first visit to each page would wait for."""
    for language in LANGUAGES:
        translations(language)
    for name in app.jinja_env.list_templates(filter_func=lambda n: n.endswith(".html") and "reports/" not in n):
        app.jinja_env.get_template(name)
    segmenter()
