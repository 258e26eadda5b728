"""Links. Every server here is the test's own, on loopback, and the resolver knows no other."""

import gzip
import socket
import threading
import time
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from reading import made
from reading.made import LINES, TEXT, outcomes, saved, words

from docmining import limits, read
from docmining.errors import DocminingError
from docmining.reading import fetching, read_links
from docmining.reading.addresses import is_public

PUBLIC, PRIVATE = "127.0.0.1", "127.0.0.2"


def reply(body=b"", status=200, **headers):
    return status, {"content_type": "text/plain"} | headers, body


def redirect(location):
    return reply(status=302, location=location)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        route = self.server.routes.get(self.path.partition("?")[0], reply(status=404))
        status, headers, body = route() if callable(route) else route
        self.send_response(status)
        for name, value in ({"content_length": len(body)} | headers).items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, address, routes):
        super().__init__((address, 0), Handler)
        self.routes, self.requests = routes, []
        self.url = f"http://{'news' if address == PUBLIC else 'office'}.test:{self.server_port}"

    def handle_error(self, *_):
        """The client hangs up on purpose."""

    def paths(self):
        return [path for path, _ in self.requests]


@pytest.fixture(autouse=True)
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
    monkeypatch.setattr(fetching, "is_public", PUBLIC.__eq__)
    return known


@pytest.fixture
def serve():
    with ExitStack() as stack:

        def start(routes, address=PUBLIC):
            try:
                site = stack.enter_context(Site(address, routes))
            except OSError:
                pytest.skip(f"{address} is not a loopback address here")
            threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
            stack.callback(site.shutdown)
            return site

        yield start


def fetched(*links, allow_private=False):
    return list(outcomes(read_links(links, allow_private)).values())


def test_a_link_is_read_as_the_file_that_it_serves(serve):
    routes = {
        "/page": reply(made.as_html(LINES), content_type="text/html"),
        "/packed": reply(gzip.compress(TEXT.encode()), content_encoding="gzip"),
        "/get.aspx": reply(made.as_docx(LINES), content_type="text/html"),
        "/scan": reply(made.pdf([LINES]), content_type="application/octet-stream"),
        "/moved": redirect("/page"),
    }
    site = serve(routes)
    assert list(map(words, fetched(*(site.url + path for path in routes)))) == [words(TEXT)] * len(routes)
    assert all(headers["User-Agent"].startswith("docmining/") for _, headers in site.requests)
    assert site.paths().count("/robots.txt") == 1


def test_each_bad_link_is_skipped_with_its_reason(serve, monkeypatch):
    monkeypatch.setattr(limits, "PAGE_SECONDS", 2)
    routes = {
        "page_refused": reply(status=403),
        "site_failed": reply(status=500),
        "too_many_redirects": redirect("/too_many_redirects"),
        "bad_link": redirect("gopher://news.test/"),
        "unknown_host": redirect("http://nowhere.test/"),
        "unknown_format": reply(b"GIF89a", content_type="image/gif"),
        "linked_archive": reply(b"Rar!\x1a\x07\x00", content_type="application/vnd.rar"),
        "no_connection": reply(b"cut", content_length=100),
        "page_too_big": reply(gzip.compress(bytes(limits.PAGE_BYTES + 1)), content_encoding="gzip"),
        "page_too_slow": lambda: time.sleep(4) or reply(),
        "page_missing": reply(status=404),
    }
    site = serve({f"/{code}": route for code, route in routes.items()})
    assert fetched(*(f"{site.url}/{code}" for code in routes)) == list(routes)


def test_five_redirects_are_followed_and_no_more(serve):
    site = serve({"/0": reply(b"end"), **{f"/{hop}": redirect(f"/{hop - 1}") for hop in range(1, 7)}})
    assert fetched(f"{site.url}/5", f"{site.url}/6") == ["end", "too_many_redirects"]


def test_robots_txt_is_obeyed_also_after_a_redirect(serve):
    site = serve(
        {"/robots.txt": reply(b"User-agent: *\nDisallow: /*.pdf$"), "/a": reply(b"a"), "/b": redirect("/b.pdf")}
    )
    assert fetched(f"{site.url}/a", f"{site.url}/a.pdf", f"{site.url}/b") == ["a", "robots_forbid", "robots_forbid"]
    assert not any(path.endswith(".pdf") for path in site.paths())


def test_a_busy_site_is_asked_again_but_not_if_it_says_to_stay_away(serve):
    answers = iter([reply(status=429, retry_after="1"), reply(b"now")])
    busy, closed = serve({"/": answers.__next__}), serve({"/": reply(status=503, retry_after="86400")})
    assert fetched(busy.url, *(f"{closed.url}/?{number}" for number in range(30))) == ["now", *["site_failed"] * 30]
    assert len(closed.requests) <= 1 + limits.CONNECTIONS_PER_HOST


def test_a_site_gets_a_few_requests_at_once(serve):
    together, active, most = threading.Barrier(limits.CONNECTIONS_PER_HOST, timeout=20), [], []

    def page():
        active.append(1)
        most.append(len(active))
        together.wait()
        time.sleep(0.05)
        active.pop()
        return reply(b"tin")

    site, count = serve({"/": page}), 3 * limits.CONNECTIONS_PER_HOST
    assert fetched(*(f"{site.url}/?{number}" for number in range(count))) == ["tin"] * count
    assert max(most) == limits.CONNECTIONS_PER_HOST


def test_a_private_address_is_read_only_where_the_user_named_it(serve):
    office = serve({"/": reply(b"minutes")}, PRIVATE)
    news = serve({"/": redirect(office.url), "/robots.txt": redirect(f"{office.url}/robots.txt")})
    assert fetched(office.url, f"http://{PRIVATE}:{office.server_port}", news.url) == ["private_address"] * 3
    assert outcomes(read(news.url)) == {news.url: "private_address"}
    assert office.requests == []
    assert outcomes(read(office.url)) == {office.url: "minutes"}


def test_the_address_that_was_checked_is_the_one_connected_to(serve, names, monkeypatch):
    site, proxy = serve({"/": reply(b"tin")}), serve({})
    answers = iter([PUBLIC])
    names["news.test"] = lambda: next(answers, "no second answer")
    for variable in "http_proxy", "HTTP_PROXY", "ALL_PROXY":
        monkeypatch.setenv(variable, f"http://{PUBLIC}:{proxy.server_port}")
    assert fetched(site.url) == ["tin"]
    assert site.requests[-1][1]["Host"] == f"news.test:{site.server_port}"
    assert proxy.requests == []


def test_the_reader_of_links_opens_no_file(tmp_path):
    path = saved(tmp_path, {"a.txt": "Mưa"}) / "a.txt"
    assert fetched(str(path), path.as_uri()) == ["bad_link"] * 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_list_of_links_may_be_untidy(serve, tmp_path, encoding):
    site = serve({"/": reply(b"tin")})
    saved(tmp_path, {"links.txt": f"# Tin\r\n\r\n {site.url} \r\n{site.url}\r\nghi chú\r\n".encode(encoding)})
    assert outcomes(read(urls=tmp_path / "links.txt")) == {site.url: "tin", "ghi chú": "bad_link"}


LISTS = {
    "numbered.txt": "1. {a}\n2) Bài hai: <{b}>.",
    "one-line.txt": "{a}; {b}  # hôm qua",
    "notes.md": "- [Bài một]({a})\n- {b} (bài hai)",
    "table.csv": '{a},Bài một\n"{b}",Bài hai',
}


@pytest.mark.parametrize("name", [*LISTS, "table.xlsx"])
def test_links_are_found_among_numbers_and_titles(serve, tmp_path, name):
    site = serve({"/a": reply(b"tin"), "/b,(2)": reply(b"bai")})
    a, b = f"{site.url}/a", f"{site.url}/b,(2)"
    content = LISTS[name].format(a=a, b=b) if name in LISTS else made.workbook(Tin=[[1, a, "Bài một"], [2, b]])
    assert outcomes(read(urls=saved(tmp_path, {name: content}) / name)) == {a: "tin", b: "bai"}


@pytest.mark.parametrize("name", ["remarks.txt", "damaged.xlsx", ""])
def test_a_list_without_links_is_refused(tmp_path, name):
    saved(tmp_path, {"remarks.txt": "# Tin", "damaged.xlsx": b"PK\3\4" + b"tin " * 99})
    with pytest.raises(DocminingError, match="holds no links"):
        read(tmp_path, urls=tmp_path / name)


def test_links_are_not_taken_for_the_text_of_their_pages(tmp_path):
    link = "http://127.0.0.1/a"
    saved(tmp_path, {"a.txt": f"# Tin\n{link}\n{link}\n", "b.csv": f"STT,Link\n1,{link}", "c.md": f"{link} hay"})
    assert outcomes(read(tmp_path.iterdir())) == {"a.txt": "only_links", "b.csv#2": "only_links", "c.md": f"{link} hay"}


def test_a_link_without_its_start_is_explained():
    with pytest.raises(DocminingError, match="put https:// before it"):
        read("example.com/tin")


def test_which_addresses_count_as_public():
    """Only a classification: nothing is contacted."""
    special = "127.0.0.1 10.0.0.1 172.16.0.1 192.168.1.1 169.254.0.1 100.64.0.1 0.0.0.0 224.0.0.1 255.255.255.255"
    special += " ::1 :: fe80::1 fd00::1 ff02::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1::"
    assert not any(map(is_public, special.split()))
    assert all(map(is_public, ["1.2.3.4", "2400::1", "64:ff9b::102:304"]))
