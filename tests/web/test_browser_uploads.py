"""Giving documents, and following the work on them."""

import re

import pytest
from playwright.sync_api import expect
from web.browsing import allow_error, choose_folder, follow, press, write

from docmining import limits


def test_pasting_and_mending_a_wrong_option(visit):
    page = visit()
    press(page, "Sort into groups")
    expect(page.get_by_role("alert")).to_contain_text("Choose some files")
    allow_error(page, "400")
    page.get_by_text("Paste text").click()
    page.get_by_label("Text of a document").fill("Cầu thủ ghi bàn\nĐội tuyển thắng trận")
    press(page, "Another box")
    page.keyboard.insert_text("Lãi suất ngân hàng tăng")
    page.get_by_label("Each line is a document").check()
    page.get_by_text("Options").click()
    page.get_by_label("Number of groups").fill("4")
    press(page, "Sort into groups")
    expect(page.locator(".stopped")).to_contain_text("Cannot make 4 groups from 3")
    page.get_by_label("Number of groups").press("ArrowDown")
    press(page, "Try again")
    expect(page.locator(".size")).to_have_text(["1 document"] * 3)


def test_a_large_folder_goes_in_batches_and_a_vanished_file_is_reported(visit, tmp_path):
    files = {f"{number:04}.txt": f"Giá vàng ngày {number} tăng mạnh".encode() for number in range(1000)}
    folder = write(tmp_path / "Giá", files | {"table.csv": "tin\nBóng đá hôm nay\nThời tiết ngày mai\n".encode()})
    page, posts = visit(), []
    page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    choose_folder(page, folder)
    expect(page.locator(".chosen")).to_contain_text("1,001")
    (folder / "0700.txt").unlink()
    press(page, "Sort into groups")
    expect(page.locator(".heading")).to_contain_text("1,000 documents")  # the table is one of them, in whichever batch
    expect(page.locator(".skipped li")).to_contain_text(["0700.txtThe browser could not open it"])
    assert len(posts) == 6  # opening, three batches of which one is sent again, and closing
    allow_error(page, "ERR_")


def test_too_much_is_refused_before_any_is_sent(visit, tmp_path):
    page = visit()
    with (tmp_path / "huge.zip").open("wb") as sparse:
        sparse.truncate(limits.UPLOAD_BYTES + 1)
    page.get_by_label("Choose files").set_input_files(tmp_path / "huge.zip")
    press(page, "Sort into groups")
    expect(page.get_by_role("alert")).to_contain_text("One upload may hold 20,000 files and 2 GB")


def test_a_job_can_be_cancelled_and_tried_again(visit, server, few):
    page = visit()
    with server.paused():
        page.goto(server.post("/collections", few).json()["url"])
        expect(page.get_by_role("progressbar")).to_be_visible()
        press(page, "Cancel")
        expect(page.locator(".stopped")).to_contain_text("The work was cancelled.")
    press(page, "Try again")
    expect(page.locator(".heading")).to_contain_text("24 documents")


def test_a_job_that_ends_does_not_call_back_a_reader_who_is_leaving(visit, server, url):
    page, held = visit(), []
    with server.paused():
        server.post(f"{url}/compare", k=2, labels="/").raise_for_status()
        page.goto(f"{url}/compare")
        expect(page.get_by_label("Number of groups")).to_have_value("2")
        expect(page.get_by_label("Right answers")).to_have_value("/")
        page.route("**/map", lambda route: held.append(route))
        page.get_by_role("link", name="Map").click(no_wait_after=True)
    assert server.wait(url) == []
    page.wait_for_timeout(1500)  # the page asks about the job twice a second
    held[0].continue_()
    page.wait_for_url("**/map")


@pytest.fixture
def copying(visit, tmp_path):
    """A page that has sent the first batch of a folder. Its second is held back in `page.held`."""
    files = {f"{number:03}.txt": f"Giá vàng ngày {number} tăng mạnh".encode() for number in range(510)}
    page, seen = visit(), []
    page.held = []

    def hold_the_second(route):
        seen.append(route)
        (page.held.append if len(seen) == 2 else type(route).continue_)(route)

    page.route("**/documents", hold_the_second)
    choose_folder(page, write(tmp_path / "Vàng", files))
    press(page, "Sort into groups")
    for _ in range(600):
        if not page.held:
            page.wait_for_timeout(50)
    page.collection = re.search("/collections/[0-9a-f]+", page.held[0].request.url)[0]
    return page


def test_cancelling_while_copying_leaves_nothing(copying, server):
    press(copying, "Cancel")
    expect(copying.locator(".chosen")).to_contain_text("510")
    expect(copying.locator(".chosen")).to_be_visible()
    assert server.client.get(copying.collection).status_code == 404


def test_a_second_tab_waits_for_the_upload(copying):
    second = copying.context.new_page()
    second.goto(copying.collection)
    expect(second.get_by_text("being copied here from another tab")).to_be_visible()
    expect(second.get_by_text("Go on with these")).to_be_hidden()
    copying.held[0].continue_()
    expect(second.locator(".heading")).to_contain_text("510 documents")


def test_going_on_in_another_browser_loses_nothing(copying, visit):
    other = visit(copying.collection)
    press(other, "Go on with these")
    expect(other.locator(".heading")).to_contain_text("500 documents")
    copying.held[0].continue_()
    expect(copying.locator(".heading")).to_contain_text("510 documents")


def test_reloading_while_copying_asks_first(copying, server):
    with copying.expect_event("dialog") as asked:
        copying.evaluate("setTimeout(() => location.reload())")
    assert asked.value.type == "beforeunload"
    copying.errors.clear()
    copying.held[0].continue_()
    expect(copying.locator("h1")).to_have_text("Vàng")
    assert server.wait(copying.collection) == []
    assert server.get(copying.collection)["documents"] == 510


def test_a_job_that_fails_says_so_to_a_reader_who_is_busy(visit, server, url):
    page = visit()
    with server.paused():
        server.post(f"{url}/regroup", k=999).raise_for_status()
        page.goto(f"{url}/add")
    expect(page.locator("[data-job]")).to_contain_text("Cannot make 999 groups")
    expect(page.get_by_text("Finished.")).to_have_count(0)


def test_switching_language_keeps_what_the_form_holds(visit, samples):
    page = visit()
    page.get_by_label("Choose files").set_input_files(samples / "bong-da-01.txt")
    page.get_by_text("Paste text").click()
    page.get_by_label("Text of a document").fill("Lãi suất ngân hàng tăng")
    press(page, "Another box")
    page.keyboard.insert_text("Cách nấu phở bò")
    page.get_by_text("Options").click()
    page.get_by_label("Name of the collection").fill("Của tôi")
    follow(page, "Tiếng Việt")
    expect(page.get_by_label("Tên bộ tài liệu")).to_be_visible()
    press(page, "Chia thành nhóm")
    expect(page.locator(".heading")).to_contain_text(re.compile(r"Của tôi\s+3 tài liệu"))


def test_a_slow_export_shows_its_progress(visit, server, url):
    page = visit(url)
    # Locators wait for a pending download, so the page itself tells when the bar appears.
    page.evaluate("""() => new MutationObserver(([change]) => fetch(`/static/logo.svg?hidden=${change.target.hidden}`))
        .observe(document.querySelector(".exporting"), {attributeFilter: ["hidden"]})""")
    page.locator("summary", has_text="Export").click()
    with page.expect_download(), server.paused(), page.expect_request("**/logo.svg?hidden=false"):
        page.get_by_role("link", name="CSV").click(no_wait_after=True)
    expect(page.locator(".exporting")).to_be_hidden()


def test_recognition_is_counted_in_pages_with_the_time_left(visit, server, url):
    page = visit()
    with server.paused():
        job = server.post(f"{url}/regroup").json()["job"]
        report = {"id": job, "state": "running", "stage": "recognising", "done": 0, "total": 100}
        page.route("**/jobs?*", lambda route: route.fulfill(json={"jobs": [report]}))
        page.clock.set_fixed_time("2024-03-05T08:00:00")
        page.goto(url)
        expect(page.locator("[data-job] [data-count]")).to_have_text("page 0 of 100")
        page.clock.set_fixed_time("2024-03-05T08:01:00")
        report["done"] = 20
        expect(page.locator("[data-job] [data-count]")).to_have_text("page 20 of 100 · about 4 minutes left")
