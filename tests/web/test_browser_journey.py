"""From a dropped folder to an export, in a real browser."""

import json
import re
import zipfile
from pathlib import Path

from playwright.sync_api import expect
from web.browsing import download, drop, export, follow, go, press, ready, write


def test_the_whole_journey(visit, few, samples, tmp_path):
    # Other tests leave their collections on the same server, so this name is used nowhere else.
    folder = write(
        tmp_path / "Hồ sơ bàn giao", few | {"empty.txt": b"", "bong-da/copy of it.txt": few["bong-da/bong-da-01.txt"]}
    )
    page = visit()
    cards, toast = page.locator(".groups .group"), page.locator(".toast")
    drop(page, folder)
    expect(page.locator(".chosen")).to_contain_text("Files chosen: 26")
    page.get_by_text("Options").click()
    page.get_by_label("Number of groups").fill("3")
    press(page, "Sort into groups")
    expect(cards).to_have_count(3)
    expect(page.locator("h1")).to_have_text("Hồ sơ bàn giao")
    expect(page.locator(".skipped li")).to_have_text(["empty.txtThe file is empty."])

    press(page, "More groups")
    expect(cards).to_have_count(4)
    expect(toast).to_contain_text("Grouped again, into 4 groups.")
    press(page, "Undo")
    expect(cards).to_have_count(3)
    press(page, "More groups")
    expect(cards).to_have_count(4)
    press(page, "Fewer groups")
    expect(cards).to_have_count(3)

    ready(cards.first.get_by_title("Rename")).click()
    suggestion = page.locator("dialog[open] .pill").first
    suggestion.click()
    expect(page.locator("dialog[open] input")).to_have_value(suggestion.inner_text())
    page.locator("dialog[open] input").fill("Thể thao")
    page.keyboard.press("Enter")
    expect(toast).to_contain_text("to “Thể thao”")

    follow(page, "Thể thao")
    rows = page.locator(".documents > li")
    expect(rows).to_have_count(8)
    expect(page.locator(".copies summary")).to_have_text("1 duplicate")
    page.get_by_text("Most typical first").first.click()
    follow(page, "By file name")
    expect(rows.last).to_contain_text("bong-da-08.txt")
    rows.last.get_by_role("checkbox").check()
    page.get_by_label("Move to").select_option("new")
    page.get_by_label("Name of the new group").fill("Riêng")
    press(page, "Move")
    expect(toast).to_contain_text(re.compile("Moved “.+” from “.+” to “Riêng”"))
    expect(rows).to_have_count(7)

    press(page, "Merge")
    page.get_by_role("checkbox", name="Riêng").check()
    press(page, "Merge")
    expect(rows).to_have_count(8)
    press(page, "Split")
    press(page, "Split")
    expect(cards).to_have_count(4)
    press(page, "Undo")
    expect(cards).to_have_count(3)

    page.get_by_role("searchbox").fill("thu mon")
    page.keyboard.press("Enter")
    expect(page.locator(".hits mark").first).to_have_text(re.compile("thủ môn", re.IGNORECASE))
    go(page.locator(".pill", has_text="Thể thao"))
    page.locator(".hits .title").first.click()
    expect(page.locator("aside")).to_contain_text(re.compile("Thể thao.*Second-best group.*Similar documents", re.S))
    original = download(page, page.get_by_role("link", name="Download the original"))
    assert Path(original.path()).read_bytes() == few[f"bong-da/{original.suggested_filename}"]
    press(page, "Rename")
    page.keyboard.type("Bài của tôi\n")
    expect(page.locator(".reading h2")).to_have_text("Bài của tôi")

    follow(page, "Map")
    title = "Lãi suất huy động nhích lên"
    dot = page.locator(".map-dots circle", has_text=title).element_handle()
    dot.hover()
    expect(page.locator(".tooltip")).to_have_text(title)
    dot.click()
    expect(page.locator(".reading h2")).to_have_text(title)
    press(page, "Remove")
    press(page, "Remove for good")
    expect(page.locator(".heading")).to_contain_text("24 documents")

    follow(page, "Add documents")
    page.get_by_label("Choose files").set_input_files(samples / "bong-da-12.txt")
    press(page, "Add to the collection")
    expect(cards.filter(has_text="Thể thao")).to_contain_text(re.compile(r"10 documents\s+1 new"))
    expect(toast).to_have_text("Added 1 document.")

    exported = json.loads(Path(export(page, "JSON").path()).read_bytes())
    assert (exported["groups"][0]["title"], len(exported["documents"])) == ("Thể thao", 25)
    with zipfile.ZipFile(export(page, "Sorted folders").path()) as archive:
        assert sum("Thể thao/" in name for name in archive.namelist()) == 10

    page.get_by_title("More actions").click()
    press(page, "Delete the collection")
    press(page, "Delete for good")
    expect(toast).to_contain_text("The collection was deleted.")
    expect(page.locator("main")).not_to_contain_text("Hồ sơ bàn giao")


def test_the_sample_in_vietnamese_and_the_switch(visit):
    page = visit(locale="vi-VN")
    press(page, "Thử với tài liệu mẫu")
    expect(page.locator(".heading")).to_contain_text("104 tài liệu")
    follow(page, "English")
    expect(page.locator(".heading")).to_contain_text("104 documents")
    follow(page, "Map")
    expect(page.locator("html")).to_have_attribute("lang", "en")
