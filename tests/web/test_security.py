import http.client
import os
import re

import httpx
import pytest
from web.running import serve

from docmining import limits
from docmining.web.app import create_app


@pytest.fixture
def remembered(server):
    """A client with the cookie and without the token, as a browser is."""
    with httpx.Client(base_url=server.address, trust_env=False) as client:
        assert client.get(server.link).headers["Location"] == "/"
        yield client


def every_route(url):
    values = {"collection": url.rpartition("/")[2], "id": url.rpartition("/")[2], "format": "json", "code": "vi"}
    for rule in create_app(None, None, "token").url_map.iter_rules():
        if rule.endpoint != "static":
            path = re.sub(r"<(?:[^>]*:)?(\w+)>", lambda name: values.get(name[1], "1"), rule.rule)
            yield "POST" if "POST" in rule.methods else "GET", path


def test_every_route_needs_the_token(server, url):
    routes = list(every_route(url))
    assert len(routes) > 60
    for method, path in routes:
        assert server.stranger.request(method, path).status_code == 401, path
    for wrong in {"params": {"token": "đoán"}}, {"headers": {"Authorization": "Bearer x"}}, {"params": {"token": ""}}:
        assert server.stranger.get(url, **wrong).status_code == 401
    page = server.stranger.get(url).text
    assert "docmining serve" in page
    assert server.token not in page


def test_the_link_leaves_a_cookie_that_scripts_cannot_read(server, remembered):
    cookie = httpx.get(server.link, trust_env=False).headers["Set-Cookie"]
    assert "HttpOnly" in cookie
    assert server.token not in cookie
    assert remembered.get("/").status_code == 200


@pytest.mark.parametrize("origin", [None, "null", "http://elsewhere.example", "http://127.0.0.1:1"])
def test_every_change_needs_our_own_origin(server, remembered, url, origin):
    for method, path in every_route(url):
        if method == "POST":
            assert remembered.post(path, headers={"Origin": origin} if origin else {}).status_code == 403, path
    assert remembered.post(f"{url}/rename", data={"name": "Mới"}, headers={"Origin": server.address}).status_code == 303
    assert server.get(url)["name"] == "Mới"


@pytest.mark.parametrize(
    ("host", "status"), [("localhost:1", 200), ("[::1]", 200), ("elsewhere.example", 400), ("127.0.0.1.example", 400)]
)
def test_the_host_header_is_checked(server, host, status):
    assert server.client.get("/", headers={"Host": host}).status_code == status


def test_the_policy_is_strict_on_every_kind_of_answer(server, url):
    for response in server.stranger.get("/"), *map(server.client.get, [url, "/nowhere", f"{url}/export.html"]):
        policy = response.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy
        assert response.headers["X-Content-Type-Options"] == "nosniff"


@pytest.mark.parametrize(
    "target", ["//elsewhere.example", "/\\elsewhere.example", "https://elsewhere.example", "/\t/x"]
)
def test_redirects_stay_on_this_server(server, target):
    assert server.client.get("/language/en", params={"next": target}).headers["Location"] == "/"


def test_uploads_come_back_only_as_attachments_and_stay_in_the_data_folder(server, samples):
    text = (samples / "bong-da-01.txt").read_text("utf-8")
    html = f"<html><body><script>alert(1)</script><article><p>{text}</p></article></body></html>".encode()
    names = ["trang.html", "../../../../escaped.html", "/absolute.html", "C:\\x\\CON.html", "a;b=c\u202e.html"]
    url = server.run("/collections", dict.fromkeys(names, html), name='a"\r\nSet-Cookie: x=1/..')
    documents = server.documents(url)
    assert len(documents) == len(names)
    for document in documents.values():
        response = server.client.get(f"{url}/documents/{document['id']}/original")
        assert (response.content, response.headers["Content-Type"]) == (html, "application/octet-stream")
        assert re.fullmatch(r"attachment; filename=[^/\\]+", response.headers["Content-Disposition"])
    assert "Set-Cookie" not in server.client.get(f"{url}/export.csv").raise_for_status().headers
    assert not list(server.folder.parent.rglob("*.html"))


def test_private_links_are_fetched_only_when_allowed(server, site, samples, tmp_path):
    (site.folder / "tin.txt").write_bytes((samples / "bong-da-01.txt").read_bytes())
    link = f"{site.address}/tin.txt"
    url = server.post("/categorise", links=[link, (site.folder / "tin.txt").as_uri()]).json()["url"]
    assert server.wait(url)[0]["state"] == "failed"
    assert "private address" in server.get(f"{url}/skipped")["skipped"][0]["reason"]
    assert (server.get(url)["skipped"], site.asked) == (2, [])
    with serve(tmp_path / "data", "--allow-private-urls") as lenient:
        assert lenient.documents(lenient.run("/categorise", links=[link]))[link]["category"] == "Thể thao"


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps a user's own data folder private by other means")
def test_the_data_folder_is_private(server):
    assert (server.folder.stat().st_mode & 0o777, (server.folder / "token").stat().st_mode & 0o777) == (0o700, 0o600)


def test_the_limit_on_files_holds_across_batches(server):
    started = server.post("/collections", texts=["chữ"] * (limits.UPLOAD_FILES - 1), more=True).json()
    more = f"{started['url']}/documents"
    assert server.post(more, {"a.txt": b"a"}, job=started["job"], more=1).status_code == 202
    response = server.client.post(more, files={"files": ("b.txt", b"b")}, data={"job": started["job"]})
    assert response.status_code == 413
    assert "One upload may hold 20,000 files and 2 GB" in response.text
    server.post(f"{started['url']}/delete").raise_for_status()


def test_a_refused_upload_leaves_no_collection(server):
    before = set((server.folder / "collections").iterdir())
    assert server.post("/collections", texts=["chữ"] * (limits.UPLOAD_FILES + 1)).json()["code"] == "upload_too_large"
    assert set((server.folder / "collections").iterdir()) == before


def test_an_oversized_request_is_refused_before_it_is_sent(server):
    connection = http.client.HTTPConnection(server.address.removeprefix("http://"), timeout=30)
    connection.request("POST", "/collections", headers={"Content-Length": str(2 * limits.UPLOAD_BYTES)})
    response = connection.getresponse()
    assert response.status == 413
    assert "One upload may hold" in response.read().decode()
    connection.close()


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for a browser is a shell command")
def test_the_browser_is_opened_with_a_link_that_works_once(tmp_path):
    """Other accounts can read a browser's command line."""
    os.mkfifo(opened := tmp_path / "opened")
    with serve(tmp_path / "data", browser=f"""sh -c 'echo "$0" > "{opened}"' %s""") as server:
        link = opened.read_text().strip()
        assert link.startswith(server.address)
        assert server.token not in link
        assert [httpx.get(link, trust_env=False, follow_redirects=True).status_code for _ in range(2)] == [200, 401]
