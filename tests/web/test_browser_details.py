"""Tables, official papers and sites: their details, and the filters and counts that come of them."""

import csv
import io
import os
import re
import shutil
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect
from reading import printed
from reading.made import as_html
from web.browsing import download, export, follow, go, press
from web.running import serve

from docmining.reading.scans import tesseract


def choose(page, menu, value):
    page.locator(".filters summary", has_text=menu).click()
    go(page.locator(".filters .menu[open]").get_by_role("link", name=value))


@pytest.fixture
def table(server, few):
    sheet = io.StringIO()
    csv.writer(sheet).writerow(["Tiêu đề", "Nội dung", "Chi nhánh"])
    for number, content in enumerate(few.values()):
        text = content.decode()
        csv.writer(sheet).writerow([" ".join(text.split()[:8]), text, "Huế" if number % 4 else "Cần Thơ"])
    return server.run("/collections", {"ý kiến.csv": sheet.getvalue().encode()}, k=3)


def test_the_text_column_is_shown_and_can_be_changed(visit, table):
    page = visit(table)
    follow(page, "read from the column “Nội dung”")
    expect(page.locator(".first-rows th.read")).to_have_text("Nội dung")
    expect(page.locator(".first-rows tbody tr").first).to_contain_text("Cần Thơ")
    page.get_by_label("Read the text from").select_option("Tiêu đề")
    press(page, "Read again")
    expect(page.locator(".heading")).to_contain_text(re.compile("24 documents.*the column “Tiêu đề”", re.S))


def test_rows_are_filtered_and_broken_down_by_a_column(visit, table):
    page = visit(table)
    follow(page, "Documents")
    choose(page, "Chi nhánh", "Cần Thơ 6")
    expect(page.locator(".documents > li")).to_have_count(6)
    follow(page, "Breakdown")
    follow(page, "Chi nhánh")
    cell = page.locator(".figure td a[href*='/groups/']").first
    count = int(cell.inner_text().split()[0])
    cell.click()
    expect(page.locator(".filters [aria-current]")).to_contain_text("Chi nhánh: ")
    expect(page.locator(".documents > li")).to_have_count(count)


def test_a_collection_of_plain_texts_shows_none_of_this(visit, server):
    page = visit(server.run("/collections", texts=["Cầu thủ ghi bàn", "Đội tuyển thắng trận", "Lãi suất tăng"], k=2))
    expect(page.locator(".bar .tabs a")).to_have_text(["Groups", "Review", "Map", "History"])
    page.locator(".typical a").first.click()
    expect(page.locator(".reading")).to_be_visible()
    expect(page.locator(".original, .filters")).to_have_count(0)
    assert "egister" not in page.locator("main").text_content()


@pytest.fixture
def papers(server, few):
    def paper(number, content):
        kind, symbol = ("QUYẾT ĐỊNH", "QĐ") if number % 3 else ("THÔNG BÁO", "TB")
        title, _, text = content.decode().partition("\n")
        lines = ["ỦY BAN NHÂN DÂN TỈNH QUẢNG NGÃI", "CỘNG HÒA XÃ HỘI CHỦ NGHĨA VIỆT NAM", "Độc lập - Tự do - Hạnh phúc"]
        lines += [f"Số: {number}/{symbol}-UBND", f"Quảng Ngãi, ngày {number} tháng 3 năm {2023 + number % 2}"]
        return "\n".join([*lines, kind, f"Về việc {title.lower()}", text]).encode()

    files = {f"{number}.txt": paper(number, content) for number, content in enumerate(few.values(), 1)}
    cover = printed.pdf(printed.placed(["Ban ke mot"]), printed.placed(["Ban ke hai"]))
    return server.run("/collections", files | {"bia.pdf": cover}, k=3)


def test_papers_are_filtered_sorted_and_filed_by_their_records(visit, papers):
    page = visit(papers)
    follow(page, "Documents")
    choose(page, "Kind of paper", "Thông báo 8")
    choose(page, "Year", "2024 4")
    page.locator("summary", has_text="By date").click()
    follow(page, "By number")
    expect(page.locator(".record")).to_contain_text([f"· {number}/TB-UBND" for number in (3, 9, 15, 21)])
    follow(page, "Breakdown")
    follow(page, "Year")
    expect(page.locator(".figure")).to_contain_text(re.compile("2023.*2024", re.S))
    assert export(page, "Register in Excel").suggested_filename.endswith(".xlsx")

    page.locator("summary", has_text="Export").click()
    page.get_by_text("Folders laid out your way").click()
    page.get_by_label("The pattern").fill("{tháng}")
    press(page, "Export")
    expect(page.locator("dialog[open] .problem")).to_contain_text("tháng")
    page.get_by_label("By kind, then by year").check()
    with zipfile.ZipFile(download(page, page.locator("dialog[open] .primary")).path()) as archive:
        assert sum("Thông báo/2024/" in name for name in archive.namelist()) == 4


def test_the_original_is_leafed_through_beside_the_text(visit, server, papers):
    page = visit(f"{papers}/documents/{server.documents(papers)['bia.pdf']['id']}", locale="vi")
    follow(page, "Sau")
    expect(page.get_by_alt_text("Trang 2 của bản gốc")).not_to_have_js_property("naturalWidth", 0)


def test_a_feed_is_read_and_refresh_adds_only_what_is_new(browser, site, few, tmp_path):
    def publish(count):
        items = []
        for day, content in enumerate(list(few.values())[:count], 1):
            (site.folder / f"{day}.html").write_bytes(as_html(content.decode().splitlines()))
            items.append(
                f"<item><link>{site.address}/{day}.html</link><pubDate>{day} Mar 2024 08:00 GMT</pubDate></item>"
            )
        (site.folder / "feed.xml").write_text(f'<rss version="2.0"><channel>{"".join(items)}</channel></rss>')

    publish(5)
    with serve(tmp_path / "data", "--allow-private-urls") as server, browser.new_context(locale="en") as context:
        page = context.new_page()
        page.goto(server.link)
        follow(page, "Categorise")
        page.get_by_label("One link a line").fill(f"1. {site.address}/feed.xml - tin mới")
        page.get_by_label("Published since").fill("2024-03-03")
        press(page, "Categorise")
        expect(page.locator("tbody tr")).to_have_count(3)
        publish(7)
        press(page, "Refresh")
        expect(page.locator(".toast")).to_have_text("Added 2 documents.")
        expect(page.locator("tbody tr")).to_contain_text([f"/{day}.html" for day in (7, 6, 5, 4, 3)])
        assert site.asked.count("/5.html") == 1
        choose(page, "Date", "7")
        expect(page.locator("tbody tr")).to_have_count(1)
        (site.folder / "feed.xml").write_text("Closed for maintenance")
        press(page, "Refresh")
        expect(page.locator(".stopped")).to_contain_text("feed.xml was not read in full")
        page.locator(".stopped").get_by_role("button", name="Stop following").click()
        expect(page.get_by_role("button", name="Refresh")).to_have_count(0)


# Run by the server and by its workers as they start: a computer without the model, and a local place to get it from.
WITHOUT_THE_MODEL = """
from pathlib import Path
from docmining.reading.scans import tesseract
tesseract.ADDRESS, tesseract.SYSTEM_FOLDERS, tesseract.download_folder = {address!r}, (), lambda: Path({folder!r})
"""


@printed.needs_model
def test_one_yes_fetches_the_model_and_reads_the_scan(browser, site, tmp_path, monkeypatch):
    shutil.copy(Path(tesseract.model_folder(), tesseract.FILE_NAME), site.folder)
    start = WITHOUT_THE_MODEL.format(address=f"{site.address}/{tesseract.FILE_NAME}", folder=str(tmp_path / "model"))
    (tmp_path / "sitecustomize.py").write_text(start, "utf-8")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("TESSDATA_PREFIX", raising=False)
    printed.picture(printed.placed(printed.NOTICE)).save(tmp_path / "thông báo.png")
    with serve(tmp_path / "data") as server, browser.new_context(locale="en") as context:
        page = context.new_page()
        page.goto(server.link)
        page.get_by_label("Choose files").set_input_files(tmp_path / "thông báo.png")
        press(page, "Sort into groups")
        expect(page.locator(".offer")).to_contain_text("1 scan is waiting")
        expect(page.locator(".stopped")).to_have_count(0)
        assert site.asked == []
        press(page, "Download it and read the scans")
        page.locator(".typical a").click()
        expect(page.locator(".text")).to_contain_text("lịch tiếp công dân")
        expect(page.locator(".offer, .stopped")).to_have_count(0)


def test_the_focus_stays_in_place_after_a_change(visit, url):
    page, focused = visit(url), "*:focus"
    pencil = page.locator("main [data-opens='rename-2']").first
    pencil.press("Enter")
    page.keyboard.type("Hồ sơ khác")
    page.keyboard.press("Enter")
    expect(page.locator(focused)).to_have_attribute("aria-label", re.compile("Hồ sơ khác"))
    page.get_by_role("button", name="More groups").press("Enter")
    expect(page.locator("main")).to_contain_text("4 groups")
    expect(page.locator(focused)).to_have_text("More groups")

    page.goto(f"{url}/groups/2")
    ticks = page.locator("[name=documents]")
    following = ticks.nth(2).get_attribute("value")
    ticks.nth(1).check()
    page.locator(".selection select").select_option("1")
    page.locator(".selection").get_by_role("button", name="Move", exact=True).press("Enter")
    expect(page.locator(focused)).to_have_value(following)


def test_the_layout_dialog_names_its_fields_in_vietnamese(visit, url):
    page = visit(url, locale="vi-VN")
    page.locator("summary.primary").click()
    page.locator("[data-opens=layout]").click()
    page.locator("#layout [name=preset]").nth(1).check()
    expect(page.locator("#layout [name=layout]")).to_have_value("{nhóm}/{nhóm con}/{tiêu đề}")
    expect(page.locator("#layout")).not_to_contain_text("{title}")


def test_a_mended_file_is_given_from_the_skipped_list(visit, server, few, tmp_path):
    page = visit(server.run("/collections", few | {"đơn.pdf": b"%PDF-1.4 cut"}, k=3) + "/skipped")
    follow(page, "Add the mended file")
    (mended := tmp_path / "đơn.txt").write_text("Đơn xin cấp lại giấy khai sinh cho con", "utf-8")
    page.locator("[name=files]").first.set_input_files(mended)
    page.get_by_role("button", name="Add to the collection").click()
    expect(page.locator("main")).to_contain_text("25 documents")
    expect(page.locator("main")).not_to_contain_text("skipped")
