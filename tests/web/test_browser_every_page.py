"""Every page at two widths, with markup in all that a user can name."""

import csv
import io
from urllib.parse import quote

import pytest
from playwright.sync_api import expect
from web.browsing import export, press

HOSTILE = "<img src=x onerror=alert(1)>\"'{{7*7}}"
TWO_LINES = 45  # pixels


@pytest.fixture(scope="module")
def hostile_pages(server, few):
    """Every page, of collections in which all that a user can name is markup, or too long for a line."""
    text = f"{HOSTILE}\n</p><script>alert(2)</script> {'dài' * 80} cầu thủ bóng đá".encode()
    files = few | {f"{HOSTILE}.txt": text, f"{HOSTILE}/{'x' * 200}.txt": text, f"{HOSTILE}.bin": b"\0"}
    url = server.run("/collections", files, name=HOSTILE, method="agnes", k=3, stop_words=f"</textarea>{HOSTILE}")
    server.run(f"{url}/compare", labels="/", k=3)
    document = next(one for one in server.documents(url).values() if one["copies"])
    server.post(f"{url}/groups/{document['group']}/rename", title=HOSTILE + "y" * 100).raise_for_status()
    server.post(f"{url}/move", documents=[3], group="ungrouped").raise_for_status()
    sorted_url = server.run("/categorise", files, categories=url.rpartition("/")[2], name=HOSTILE)
    failed = server.post("/collections", {f"{HOSTILE}.txt": b""}).json()["url"]
    server.wait(failed)
    shared = ["", "/add", "/skipped", "/documents/1", f"/search?q={HOSTILE}", "/search?q=cau thu", "/search?q=zzz"]
    shared += ["/review", "/followers", "/history", "/read-in-part", "/breakdown", "/table", "/register"]
    own = ["/map", "/tree", "/compare", "/regroup", "/groups/ungrouped", f"/groups/{document['group']}"]
    own += ["/duplicates", f"/documents/{document['id']}", "/documents/3", "/versions", "/documents", "/scheme"]
    own += [f"/assistant?wish={quote(HOSTILE)}"]
    sheet = io.StringIO()
    rows = [(content.decode(), HOSTILE + "z" * 90 * (number % 2)) for number, content in enumerate(few.values())]
    csv.writer(sheet).writerows([("Ý kiến", f"Nơi {HOSTILE}"), *rows])
    table = server.run("/collections", {f"{HOSTILE}.csv": sheet.getvalue().encode()})
    of_rows = [
        table + path
        for path in ("/table", "/breakdown", "/review", f"/documents?where.Nơi {quote(HOSTILE)}={quote(HOSTILE)}")
    ]
    return [
        *(url + path for path in shared + own),
        *(sorted_url + path for path in shared),
        *of_rows,
        failed,
        "/",
        "/categorise",
    ]


@pytest.mark.parametrize(("locale", "width"), [("vi", 360), ("en", 1280)])
def test_every_page_fits_the_screen_and_keeps_text_as_text(visit, hostile_pages, locale, width):
    page = visit(locale=locale, viewport={"width": width, "height": 740})
    for path in hostile_pages:
        assert page.goto(path).status == 200, path
        assert page.locator("main img, main script").count() == 0, path
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
    page.goto(hostile_pages[0])
    expect(page.locator(".bar .tabs a").last).to_be_in_viewport(ratio=1)
    assert max(button.bounding_box()["height"] for button in page.locator(".stepper button").all()) < TWO_LINES
    expect(page.locator("h1")).to_have_text(HOSTILE)


def test_the_offline_report_keeps_text_as_text(visit, hostile_pages, tmp_path):
    page = visit(hostile_pages[0])
    export(page, "Web page").save_as(tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("main")).to_contain_text(HOSTILE)
    assert page.locator("img, script").count() == 0


def test_a_form_on_another_site_changes_nothing(visit, server, url, site):
    (site.folder / "form.html").write_text(f'<form method=post action="{server.address}{url}/delete"><button>Go')
    page = visit()
    page.goto(f"{site.address}/form.html")
    press(page, "Go")
    expect(page.locator("main")).to_contain_text("came from another site")
    assert server.get(url)["documents"] == 24
    page.errors.clear()  # the refusal's status
