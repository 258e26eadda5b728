import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from web.running import serve


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("web") / "data") as running:
        yield running


@pytest.fixture(scope="session")
def few(samples):
    """Three topics, each in a folder of its own."""
    topics = "bong-da", "nau-an", "ngan-hang"
    return {f"{t}/{path.name}": path.read_bytes() for t in topics for path in sorted(samples.glob(f"{t}-*"))[:8]}


@pytest.fixture
def url(server, few):
    return server.run("/collections", few, k=3)


@pytest.fixture
def site(tmp_path):
    """Another web site, on this machine. It serves `folder`, and lists what it was `asked` for."""

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *details):
            other.asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path / "site")) as other:
        other.folder, other.asked, other.address = tmp_path / "site", [], f"http://127.0.0.1:{other.server_port}"
        other.folder.mkdir()
        threading.Thread(target=other.serve_forever, args=(0.01,), daemon=True).start()
        yield other
        other.shutdown()


@pytest.fixture
def visit(browser, server):
    """Open the application in a new browser profile. The test fails on whatever is left in the page's `errors`."""
    errors, contexts = [], []

    def open_page(path="/", **options):
        contexts.append(context := browser.new_context(base_url=server.address, **{"locale": "en-GB", **options}))
        context.on("console", lambda message: errors.append(message.text))
        context.on("weberror", lambda error: errors.append(error.error))
        context.on("dialog", lambda dialog: (errors.append(dialog.message), dialog.dismiss()))
        page = context.new_page()
        page.errors = errors
        page.goto(f"{path}?token={server.token}")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []
