"""Links. Every server here is the test's own, on loopback."""

import gzip
import random
import threading
import time
import zlib

import pytest
import trustme
from PIL import Image
from reading import made
from reading.made import LINES, TEXT, outcomes, saved, words
from reading.printed import encoded, pdf, placed
from reading.servers import PRIVATE, PUBLIC, fetched, redirect, reply

from docmining import limits, read
from docmining.errors import DocminingError
from docmining.reading import links_in, read_links
from docmining.reading.links.fetching import inflate
from docmining.reading.links.routes import is_public, is_public_name

pytestmark = pytest.mark.usefixtures("names")


def test_a_link_is_read_as_the_file_that_it_serves(serve):
    pages = {
        "/page": reply(made.as_html(LINES), content_type="text/html"),
        "/packed": reply(gzip.compress(TEXT.encode()), content_encoding="gzip"),
        "/get.aspx": reply(made.as_docx(LINES), content_type="text/html"),
        "/scan": reply(pdf(placed(LINES), size=(842, 595)), content_type="application/octet-stream"),
        "/moved": redirect("/page"),
    }
    site = serve(pages)
    assert list(map(words, fetched(*(site.url + path for path in pages)))) == [words(TEXT)] * len(pages)
    assert all(headers["User-Agent"].startswith("docmining/") for _, headers in site.requests)
    assert site.paths().count("/robots.txt") == 1


def test_each_bad_link_is_skipped_with_its_reason(serve):
    pages = {
        "page_refused": reply(status=403),
        "site_failed": reply(status=500),
        "too_many_redirects": redirect("/too_many_redirects"),
        "bad_link": redirect("gopher://news.test/"),
        "unknown_host": redirect("http://nowhere.test/"),
        "unknown_format": reply(b"<svg/>", content_type="image/svg+xml"),
        "picture": reply(encoded(Image.new("L", (9, 9))), content_type="image/png"),
        "linked_archive": reply(b"Rar!\x1a\x07\x00", content_type="application/vnd.rar"),
        "no_connection": reply(content_length=100),
        "page_too_big": reply(gzip.compress(bytes(limits.PAGE_BYTES + 1)), content_encoding="gzip"),
        "page_missing": reply(status=404),
    }
    site = serve({f"/{code}": route for code, route in pages.items()})
    assert fetched(*(f"{site.url}/{code}" for code in pages)) == list(pages)


def test_a_site_that_does_not_answer_is_given_up(serve, monkeypatch):
    monkeypatch.setattr(limits, "PAGE_SECONDS", 1)
    given_up = threading.Event()
    assert fetched(serve({"/": given_up.wait}).url) == ["page_too_slow"]
    given_up.set()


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


def test_the_address_that_was_checked_is_the_one_connected_to(serve, names):
    site = serve({"/": reply(b"tin")})
    answers = iter([PUBLIC])
    names["news.test"] = lambda: next(answers, "no second answer")
    assert fetched(site.url) == ["tin"]
    assert site.requests[-1][1]["Host"] == f"news.test:{site.server_port}"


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


def test_which_names_a_proxy_may_be_asked_for():
    """Only a classification: nothing is contacted."""
    assert not any(map(is_public_name, ["intranet", "a.localhost", "files.corp", "PC.LOCAL.", "127.1", "0x7f.0x1"]))
    assert is_public_name("bao.example")


def test_pasted_links_lose_what_surrounds_them():
    a, b = "https://bao.test/a.html", "https://bao.test/b_(2)"
    pasted = f"{a},\n{b}.\n{a} - Giá lúa\n{a},{b}\n[{a}]({b})\n3. bao.vn/c - Tin TP.HCM\n«{a}»\nghi chú"
    assert links_in(pasted) == [a, b, a, a, b, a, b, "bao.vn/c", a, "ghi chú"]


def test_the_headers_charset_outranks_the_pages_own(serve):
    markup = '<meta charset="koi8-r"><p>Сегодня хорошая погода</p>'.encode("cp1251")
    site = serve({"/": reply(markup, content_type="text/html; charset=windows-1251")})
    assert fetched(site.url) == ["Сегодня хорошая погода"]


def test_every_kind_of_compression_is_read_whole(serve):
    data = TEXT.encode()
    pages = {
        "/members": reply(gzip.compress(data[:99]) + gzip.compress(data[99:]), content_encoding="gzip"),
        "/raw": reply(zlib.compress(data, wbits=-15), content_encoding="deflate"),
        "/zlib": reply(zlib.compress(data), content_encoding="deflate"),
        "/only-said": reply(data, content_encoding="gzip"),
    }
    site = serve(pages)
    assert [(one.text, one.warnings) for one in read_links(site.url + path for path in pages)] == [(TEXT, ())] * 4


def test_gzip_cut_anywhere_gives_a_start_and_says_so():
    chance = random.Random(1)
    data = chance.randbytes(30_000)
    packed = gzip.compress(data[:9000]) + gzip.compress(data[9000:])
    assert inflate(packed, len(data)) == (data, True)
    for end in chance.sample(range(1, len(packed)), 100):
        start, is_whole = inflate(packed[:end], len(data))
        assert data.startswith(start)
        assert not is_whole


def test_a_download_that_breaks_off_says_so(serve):
    data = "\n".join(f"{number} {TEXT}" for number in range(200)).encode()
    packed = gzip.compress(data)
    once = iter([reply(data[:900], content_length=len(data)), reply(data)])
    pages = {
        "/gzip": reply(packed[: len(packed) // 2], content_encoding="gzip"),
        "/short": reply(data[:900], content_length=len(data)),
        "/once": once.__next__,
    }
    site = serve(pages)
    documents = list(read_links(site.url + path for path in pages))
    assert [[warning.code for warning in one.warnings] for one in documents] == [["download_cut"], ["download_cut"], []]
    assert all(LINES[1] in one.text for one in documents)


def test_retry_after_holds_on_the_last_attempt_too(serve, monkeypatch):
    monkeypatch.setattr(limits, "CONNECTIONS_PER_HOST", 1)
    waits = iter(["0", "0", "86400"])
    site = serve({"/a": lambda: reply(status=429, retry_after=next(waits)), "/b": reply(b"tin")})
    assert fetched(f"{site.url}/a", f"{site.url}/b") == ["site_failed"] * 2
    assert "/b" not in site.paths()


@pytest.mark.parametrize(("agent", "outcome"), [("doc", "tin"), ("mining", "tin"), ("DocMining/2", "robots_forbid")])
def test_robots_txt_names_us_only_by_the_whole_name(serve, agent, outcome):
    site = serve({"/robots.txt": reply(f"User-agent: {agent}\r\nDisallow: /".encode()), "/": reply(b"tin")})
    assert fetched(site.url) == [outcome]


@pytest.fixture
def authority(tmp_path, monkeypatch):
    """An office's own root certificate, which the machine is told to trust."""
    root = trustme.CA()
    root.cert_pem.write_to_path(tmp_path / "root.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "root.pem"))
    return root


def test_https_trusts_the_machines_roots_and_no_others(serve, authority):
    certificates = (
        authority.issue_cert("news.test"),
        authority.issue_cert("a.test"),
        trustme.CA().issue_cert("news.test"),
    )
    sites = [serve({"/": reply(b"tin")}, certificate=certificate) for certificate in certificates]
    assert fetched(*(site.url for site in sites)) == ["tin", "bad_certificate", "bad_certificate"]


def test_the_proxy_is_used_also_for_names_that_only_it_knows(serve, authority, monkeypatch):
    secure = serve({"/": reply(b"kin")}, certificate=authority.issue_cert("far.test"))
    direct, proxy = serve({"/": reply(b"gan")}), serve({"http://far.test/a": reply(b"xa")})
    monkeypatch.setenv("all_proxy", f"an:secret@{PUBLIC}:{proxy.server_port}")
    monkeypatch.setenv("no_proxy", "news.test")
    assert fetched("http://far.test/a", f"https://far.test:{secure.server_port}", direct.url) == ["xa", "kin", "gan"]
    assert all("Proxy-Authorization" in headers and "far.test" in path for path, headers in proxy.requests)


def test_private_addresses_stay_closed_behind_a_proxy(serve, monkeypatch):
    proxy = serve({"http://far.test/a": redirect("http://office.test/")})
    monkeypatch.setenv("http_proxy", f"http://{PUBLIC}:{proxy.server_port}")
    links = "http://office.test/", f"http://{PRIVATE}/", "http://intranet/", "http://far.test/a"
    assert fetched(*links) == ["private_address"] * 4
    assert proxy.paths() == ["http://far.test/robots.txt", "http://far.test/a"]


def test_a_proxy_that_refuses_is_named_without_its_password(serve, monkeypatch):
    proxy = serve({"http://far.test/robots.txt": reply(status=407)})
    monkeypatch.setenv("http_proxy", f"http://an:secret@{PUBLIC}:{proxy.server_port}")
    [skipped] = read_links("http://far.test/")
    assert skipped.message.params == {"proxy": f"{PUBLIC}:{proxy.server_port}", "host": "far.test"}
