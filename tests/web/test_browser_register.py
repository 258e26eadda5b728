"""The Register page, by keyboard alone."""

import io
import re

import docx
import pytest
from playwright.sync_api import expect
from reading import printed
from web.browsing import allow_error, download, follow, ready, tab_to
from workspace.notices import as_pdf, notice

from docmining.web.context import PAGE_SIZE

OFFICE = "Ủy ban nhân dân xã Tân Lập"


@pytest.fixture
def papers(server):
    files = {
        "a.pdf": as_pdf(notice("", "", "tiêm phòng cho đàn gia súc"), "Danh sách các hộ"),
        "b.txt": notice("6/TB-UBND", 6, "làm đường", "Theo Thông báo số 5/TB-UBND ngày 05/3/2024, xã làm.").encode(),
        "c.pdf": as_pdf(notice("5/TB-UBND", 5, "cấp nước sạch")),
    }
    return server.run("/collections", files, k=2)


def opened(visit, url, **options):
    page = visit(f"{url}/register", **options)
    expect(ready(page.locator("#office input"))).to_be_focused()
    return page


def field(page, line, name):
    return page.locator(".entry").nth(line).locator(f"[name={name}]")


def keys(page, *presses):
    """Text in a list is typed, and the rest are the names of keys."""
    for press in presses:
        page.keyboard.type(press[0]) if isinstance(press, list) else page.keyboard.press(press)


def record(server, url, name):
    return server.documents(url)[name]["record"]


@pytest.mark.parametrize(
    ("locale", "suggested", "checked"), [("en", "suggested", "Checked"), ("vi", "gợi ý", "Đã kiểm tra")]
)
def test_the_grid_is_filled_and_the_register_downloaded(visit, server, papers, locale, suggested, checked):
    page = opened(visit, papers, locale=locale)
    expect(page.locator("#office em")).to_have_text(suggested)
    expect(page.locator(".entry img").first).not_to_have_js_property("naturalWidth", 0)
    expect(page.locator(".opening-text")).to_contain_text("Số: 6/TB-UBND")
    keys(page, "Enter", ["4/TB-UBND"], "Tab", ["040324"], "Enter")
    expect(field(page, 1, "pages")).to_be_focused()
    keys(page, ["3"], "Enter", "Enter")
    expect(page.locator("#print")).to_be_focused()
    expect(page.locator(".tally")).to_contain_text(re.compile(f": 0 ·\\s+{checked}: 3"))
    expect(field(page, 0, "date")).to_have_value("04/03/2024")
    with page.expect_download() as coming:
        keys(page, "Enter")
    word = docx.Document(io.BytesIO(coming.value.path().read_bytes()))
    lines = sorted([cell.text for cell in row.cells][1:3] for table in word.tables for row in table.rows[2:])
    assert lines == [[f"{day}/TB-UBND", f"0{day}/03/2024"] for day in (4, 5, 6)]
    assert (word.paragraphs[0].text, record(server, papers, "b.txt")["pages"]) == (OFFICE.upper(), 3)


def scanned(text):
    printed.picture(printed.placed(text.split("\n"), y=60), dpi=200).save(stream := io.BytesIO(), "PNG")
    return stream.getvalue()


@printed.needs_model
def test_only_the_penned_part_of_a_suggestion_is_typed_and_a_gap_is_never_accepted(visit, server):
    files = {f"TB so {number}.png": scanned(notice("", "", f"họp thôn {number}")) for number in (41, 42, 43)}
    url = server.run("/collections", files, k=1)
    page = opened(visit, url)
    expect(field(page, 0, "number")).to_have_value("41/TB-UBND")
    expect(field(page, 0, "date")).to_have_value("…/03/2024")
    expect(page.locator(".entry .number").first).to_contain_text("suggested")
    keys(page, "Enter", ["7"], "Enter", ["8/4/24"], "PageDown", "Enter")
    expect(page.locator("#print")).to_be_focused()
    saved = [(one["number"], one["date"], one["year"]) for one in (record(server, url, name) for name in files)]
    assert saved == [("41/TB-UBND", "2024-03-07", 2024), (None, "2024-04-08", 2024), ("43/TB-UBND", None, 2024)]


def test_a_mistake_brings_the_reader_back_and_what_is_typed_outlasts_a_reload(visit, server, papers):
    page = opened(visit, papers)
    keys(page, "Enter", "Tab", ["31/2/2024"], "Enter")
    expect(page.locator(".entry .problem").first).to_contain_text("31/2/2024 is not a date")
    expect(field(page, 0, "date")).to_be_focused()
    page.reload()
    expect(field(page, 0, "date")).to_have_value("31/2/2024")
    tab_to(page, ".entry [name=date]")
    keys(page, ["29/2/24"], "Enter")
    expect(page.locator(".entry.checked")).to_have_count(1)
    assert record(server, papers, "a.pdf")["date"] == "2024-02-29"
    while page.errors:
        allow_error(page, "400")


def test_leaving_a_line_saves_only_what_was_edited(visit, server, papers):
    page = opened(visit, papers)
    server.post(f"{papers}/documents/{server.documents(papers)['b.txt']['id']}/record", number="66/TB")
    keys(page, "PageDown", "PageDown", ["9"], "Escape")
    expect(field(page, 1, "pages")).to_have_value("")
    tab_to(page, ".entry [name=subject]")
    with page.expect_response("**/record"):
        keys(page, "ControlOrMeta+a", ["Về việc xây cầu"], "PageDown")
    found = server.documents(papers)["b.txt"]
    assert (found["title"], found["record"]["number"]) == ("Thông báo về việc xây cầu", "66/TB")
    assert server.get(f"{papers}/register")["checked"] == 0


def test_enter_goes_on_past_the_end_of_a_page_and_skips_no_line(visit, server):
    texts = [notice(f"{n}/TB-UBND", 1, f"họp thôn {n}") for n in range(1, PAGE_SIZE + 3)]
    url = server.run("/collections", texts=texts, k=1)
    page = opened(visit, url)
    keys(page, *["Enter"] * (PAGE_SIZE + 1))
    expect(page).to_have_url(re.compile("after="))
    expect(field(page, 0, "pages")).to_be_focused()
    expect(field(page, 0, "number")).to_have_value(f"{PAGE_SIZE + 1}/TB-UBND")
    assert server.get(f"{url}/register")["checked"] == PAGE_SIZE


def test_a_file_is_parted_into_two_papers_and_joined_again(visit, papers):
    page = opened(visit, papers)
    tab_to(page, "[data-opens=another-paper]")
    keys(page, "Enter", ["2"], "Enter")
    expect(page.locator(".entry")).to_have_count(4)
    expect(page.locator(".line:focus-within")).to_have_count(1)
    ready(page.get_by_role("button", name="Join to the paper before")).press("Enter")
    expect(page.locator(".entry")).to_have_count(3)


def test_a_papers_page_leads_to_its_entry_and_to_the_papers_that_it_cites(visit, server, papers):
    page = visit(f"{papers}/documents/{server.documents(papers)['b.txt']['id']}")
    ready(page.locator("section.part", has_text="It cites").get_by_role("link")).click()
    expect(page.locator("section.part", has_text="Cited by")).to_contain_text("6/TB-UBND")
    follow(page, "Correct the entry")
    expect(field(page, 0, "number")).to_be_focused()
    expect(page.locator(".entry")).to_have_count(1)


def test_the_export_asks_for_the_offices_name(visit, papers):
    page = visit(papers)
    ready(page.locator("summary", has_text="Export")).click()
    page.get_by_role("button", name="Register in Word").click()
    expect(page.get_by_label("Your office's name")).to_have_value(OFFICE)
    word = download(page, page.locator("dialog[open] .primary")).path().read_bytes()
    assert docx.Document(io.BytesIO(word)).paragraphs[0].text == OFFICE.upper()


def test_the_api_lists_and_accepts_entries(server, papers):
    listed = server.get(f"{papers}/register")
    first = listed["entries"][0]
    assert (listed["total"], listed["lacking"], first["lacking"]) == (3, 2, ["number", "date"])
    path = f"{papers}/documents/{first['document']}/record"
    assert server.post(path, date="32/1/2024").json()["field"] == "date"
    entry = server.post(path, accept=True, number="4/TB-UBND", date="2024-03-04").json()["entry"]
    assert (entry["checked"], entry["lacking"], entry["record"]["kind"]) == (True, [], "Thông báo")
    assert server.get(f"{papers}/register")["entries"][-1] == entry
