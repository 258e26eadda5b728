"""What users do, in Chromium."""

import json
import re
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from docmining import limits

expect.set_options(timeout=30_000)
HOSTILE = "<img src=x onerror=alert(1)>\"'{{7*7}}"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).locator("visible=true").last.click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def download(page, link):
    with page.expect_download() as coming:
        link.click()
    return coming.value


def export(page, name):
    page.locator("summary", has_text="Export").click()
    return download(page, page.get_by_role("link", name=name))


def drop(page, *paths):
    """Drop from the file manager, as the browser itself is told of it."""
    protocol = page.context.new_cdp_session(page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for type in "dragEnter", "dragOver", "drop":
        protocol.send("Input.dispatchDragEvent", {"type": type, "x": 300, "y": 300, "data": data})


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def test_the_whole_journey(visit, few, samples, tmp_path):
    folder = write(
        tmp_path / "Hồ sơ", few | {"empty.txt": b"", "bong-da/copy of it.txt": few["bong-da/bong-da-01.txt"]}
    )
    page = visit()
    cards, toast = page.locator(".groups .group"), page.locator(".toast")
    drop(page, folder)
    expect(page.locator(".chosen")).to_contain_text("Files chosen: 26")
    page.get_by_text("Options").click()
    page.get_by_label("Number of groups").fill("3")
    press(page, "Sort into groups")
    expect(cards).to_have_count(3)
    expect(page.locator("h1")).to_have_text("Hồ sơ")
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

    cards.first.get_by_title("Rename").click()
    suggestion = page.locator("dialog[open] .pill").first
    suggestion.click()
    expect(page.locator("dialog[open] input")).to_have_value(suggestion.inner_text())
    page.locator("dialog[open] input").fill("Thể thao")
    page.keyboard.press("Enter")
    expect(toast).to_contain_text("Renamed the group “Thể thao”")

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
    expect(toast).to_contain_text("Moved 1 document to “Riêng”")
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
    page.locator(".pill", has_text="Thể thao").click()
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
    expect(page.locator("main")).not_to_contain_text("Hồ sơ")


def test_the_sample_in_vietnamese_and_the_switch(visit):
    page = visit(locale="vi-VN")
    press(page, "Thử với tài liệu mẫu")
    expect(page.locator(".heading")).to_contain_text("104 tài liệu")
    follow(page, "English")
    expect(page.locator(".heading")).to_contain_text("104 documents")
    follow(page, "Map")
    expect(page.locator("html")).to_have_attribute("lang", "en")


def test_pasting_and_mending_a_wrong_option(visit):
    page = visit()
    press(page, "Sort into groups")
    expect(page.get_by_role("alert")).to_contain_text("Choose some files")
    assert "400" in page.errors.pop()
    page.get_by_text("Paste text").click()
    page.get_by_label("Text of a document").fill("Cầu thủ ghi bàn\nĐội tuyển thắng trận")
    press(page, "Another box")
    page.keyboard.insert_text("Lãi suất ngân hàng tăng")
    page.get_by_label("Each line is a document").check()
    page.get_by_text("Options").click()
    page.get_by_label("Number of groups").fill("9")
    press(page, "Sort into groups")
    expect(page.locator(".stopped")).to_contain_text("Cannot make 9 groups from 3")
    page.get_by_label("Number of groups").fill("2")
    press(page, "Try again")
    expect(page.locator(".size")).to_have_text(["2 documents", "1 document"])


def test_a_large_folder_goes_in_batches_and_a_vanished_file_is_reported(visit, tmp_path):
    files = {f"{number:04}.txt": f"Giá vàng ngày {number} tăng mạnh".encode() for number in range(1000)}
    folder = write(tmp_path / "Giá", files | {"table.csv": "tin\nBóng đá hôm nay\nThời tiết ngày mai\n".encode()})
    page, posts = visit(), []
    page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    page.get_by_label("Choose a folder").set_input_files(folder)
    expect(page.locator(".chosen")).to_contain_text("1,001")
    (folder / "0700.txt").unlink()
    press(page, "Sort into groups")
    expect(page.locator(".heading")).to_contain_text("1,000 documents")  # the table is one of them, in whichever batch
    expect(page.locator(".skipped li")).to_contain_text(["0700.txtThe browser could not open it"])
    assert len(posts) == 4
    assert "ERR_" in page.errors.pop()


def test_too_much_is_refused_before_any_is_sent(visit, tmp_path):
    page = visit()
    with (tmp_path / "huge.zip").open("wb") as sparse:
        sparse.truncate(limits.UPLOAD_BYTES + 1)
    page.get_by_label("Choose files").set_input_files(tmp_path / "huge.zip")
    press(page, "Sort into groups")
    expect(page.get_by_role("alert")).to_contain_text("One upload may hold 20,000 files and 2 GB")


def test_a_job_can_be_cancelled_and_tried_again(visit, server, few):
    page = visit()
    for worker in server.process.children():
        worker.suspend()  # or the job would be over too soon
    page.goto(server.post("/collections", few).json()["url"])
    expect(page.get_by_role("progressbar")).to_be_visible()
    press(page, "Cancel")
    expect(page.locator(".stopped")).to_contain_text("The work was cancelled.")
    press(page, "Try again")
    expect(page.locator(".heading")).to_contain_text("24 documents")


def test_a_job_that_ends_does_not_call_back_a_reader_who_is_leaving(visit, server, url):
    page, held = visit(), []
    workers = server.process.children()
    for worker in workers:
        worker.suspend()
    server.post(f"{url}/compare", k=2, labels="/").raise_for_status()
    page.goto(f"{url}/compare")
    expect(page.get_by_label("Number of groups")).to_have_value("2")
    expect(page.get_by_label("Right answers")).to_have_value("/")
    page.route("**/map", lambda route: held.append(route))
    page.get_by_role("link", name="Map").click(no_wait_after=True)
    for worker in workers:
        worker.resume()
    assert server.wait(url) == []
    page.wait_for_timeout(1500)  # the page asks about the job twice a second
    held[0].continue_()
    page.wait_for_url("**/map")


def test_comparing_methods_adopting_one_and_cutting_its_tree(visit, server, url):
    page = visit(url)
    page.get_by_title("More actions").click()
    follow(page, "Compare methods")
    page.get_by_label("Right answers").select_option(label="The subfolders")
    press(page, "Compare")
    expect(page.get_by_role("button", name="Use this")).to_have_count(10)
    expect(page.get_by_role("columnheader", name="NMI")).to_be_visible()
    page.get_by_role("row", name="agnes").get_by_role("button").click()
    follow(page, "Tree")
    assert server.get(url)["options"]["method"] == "agnes"
    follow(page, "5")
    expect(page.locator(".dendrogram-branches li")).to_have_count(5)
    press(page, "Cut into this many groups")
    expect(page.locator(".groups .group")).to_have_count(5)


def test_categorising_by_a_collection_and_correcting(visit, server, url, few, samples):
    kitchen = server.documents(url)["nau-an/nau-an-01.txt"]["group"]
    server.post(f"{url}/groups/{kitchen}/rename", title="Bếp núc")
    page = visit(url)
    page.get_by_title("More actions").click()
    follow(page, "Categorise by these groups")
    page.get_by_text("Paste text").click()
    page.get_by_label("Text of a document").fill((samples / "nau-an-10.txt").read_text("utf-8"))
    press(page, "Another box")
    page.keyboard.insert_text("Lorem ipsum dolor")
    press(page, "Categorise")
    rows = page.locator("tbody tr")
    expect(rows.first.locator(".pill")).to_have_text("Bếp núc")
    follow(page, "Unsure 1")
    expect(rows.locator(".guess")).to_have_count(2)
    press(page, "Other…")
    press(page, "Bếp núc")
    expect(page.locator(".nothing")).to_be_visible()
    follow(page, "Bếp núc 2")
    expect(rows.last).to_contain_text("Set by you")
    assert Path(export(page, "CSV").path()).read_text("utf-8-sig").count("Bếp núc") >= 2


def test_a_stale_tab_is_told_what_happened(visit, server, url):
    first, second, _ = (group["id"] for group in server.get(url)["groups"])
    page = visit(f"{url}/groups/{second}")
    server.post(f"{url}/merge", groups=[first, second]).raise_for_status()
    press(page, "Rename")
    page.keyboard.type("Muộn rồi\n")
    expect(page.get_by_role("alert")).to_contain_text("This group no longer exists")
    expect(page.locator(".groups .group")).to_have_count(2)


def test_the_second_half_of_a_double_click_does_nothing_on_the_next_page(visit, server, url):
    for title in "Một", "Hai":
        server.post(f"{url}/groups/1/rename", title=title).raise_for_status()
    page = visit(f"{url}/history")
    page.get_by_role("button", name="Undo").first.click()
    expect(page.locator(".toast")).to_contain_text("undone")
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    follow(page, "Groups")
    expect(page.locator(".groups")).to_contain_text("Một")
    assert posts == []


def test_search_hits_can_be_moved_together(visit, server, url):
    hits = {one["id"] for one in server.get(f"{url}/search", q="thu mon")["documents"]}
    page = visit(url)
    page.goto(f"{url}/search?q=thu mon")
    page.get_by_label("Select all").check()
    page.get_by_label("Move to").select_option("new")
    page.get_by_label("Name of the new group").fill("Thủ môn")
    press(page, "Move")
    expect(page.locator(".toast")).to_contain_text(f"Moved {len(hits)} documents to “Thủ môn”")
    assert {one["id"] for one in server.documents(url).values() if one["by_user"]} == hits


def test_a_hit_deep_in_a_long_document_is_brought_into_view(visit, server):
    lines = [f"Điều {number}. Các bên thực hiện đúng hợp đồng đã ký." for number in range(2000)]
    lines[1200] = "Tranh chấp do trọng tài giải quyết."
    url = server.run("/collections", texts=["\n".join(lines)])
    page = visit(url)
    page.goto(f"{url}/search?q=trong tai")
    page.locator(".hits .title").click()
    expect(page.locator(".pager")).to_contain_text("Page 2 of 3")
    expect(page.locator("mark")).to_be_in_viewport()
    assert page.locator(".text p").first.inner_text() in lines


def test_a_change_keeps_the_readers_place(visit, url):
    page = visit(url, viewport={"width": 360, "height": 500})
    last = page.locator(".groups .group").last
    last.get_by_title("Rename").click()
    page.keyboard.type("Cuối trang\n")
    expect(page.locator(".toast")).to_contain_text("Cuối trang")
    expect(last.locator("header h2")).to_be_in_viewport()


def test_adding_reports_duplicates_and_they_can_be_removed_at_once(visit, server, url, few, tmp_path):
    again = write(
        tmp_path, {"a.txt": few["nau-an/nau-an-01.txt"], "b.txt": few["bong-da/bong-da-01.txt"], "c.txt": b""}
    )
    page = visit(f"{url}/add")
    page.get_by_label("Choose files").set_input_files(sorted(again.glob("*.txt")))
    press(page, "Add to the collection")
    expect(page.locator(".toast")).to_have_text("Added 2 documents. 2 are duplicates. 1 item was skipped.")
    follow(page, "See all")
    page.get_by_label("Select the duplicates").check()
    press(page, "Remove")
    expect(page.locator("dialog[open]")).to_contain_text("Selected: 2")
    press(page, "Remove for good")
    expect(page.locator(".nothing")).to_have_text("There are no duplicates.")
    assert server.documents(url).keys() == few.keys()


def test_moving_a_document_with_the_keyboard_alone(visit, url):
    page = visit(url)

    def tab_to(selector):
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.locator(f"{selector}:focus").count():
                return
        pytest.fail(f"Tab does not reach {selector}")

    tab_to(".group h2 a")
    page.keyboard.press("Enter")
    expect(page.locator(".documents")).to_be_visible()
    tab_to(".documents input")
    page.keyboard.press("Space")
    tab_to(".selection .primary")
    page.keyboard.press("Enter")
    expect(page.locator(".toast")).to_contain_text("Moved 1 document")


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
    own = ["/map", "/tree", "/compare", "/regroup", "/history", "/groups/ungrouped", f"/groups/{document['group']}"]
    own += ["/duplicates", f"/documents/{document['id']}", "/documents/3"]
    return [*(url + path for path in shared + own), *(sorted_url + path for path in shared), failed, "/", "/categorise"]


@pytest.mark.parametrize(("locale", "width"), [("vi", 360), ("en", 1280)])
def test_every_page_fits_the_screen_and_keeps_text_as_text(visit, hostile_pages, locale, width):
    page = visit(locale=locale, viewport={"width": width, "height": 740})
    for path in hostile_pages:
        assert page.goto(path).status == 200, path
        assert page.locator("main img, main script").count() == 0, path
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
    page.goto(hostile_pages[0])
    expect(page.locator(".bar .tabs a").last).to_be_in_viewport(ratio=1)
    assert {button.bounding_box()["height"] for button in page.locator(".stepper button").all()} == {38}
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
