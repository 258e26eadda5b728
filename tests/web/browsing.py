"""What a user does in a browser, in the words that the page shows."""

import pytest
from playwright.sync_api import expect

expect.set_options(timeout=30_000)


def press(page, name):
    page.wait_for_load_state()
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


def tab_to(page, selector):
    for _ in range(80):
        page.keyboard.press("Tab")
        if page.locator(f"{selector}:focus").count():
            return
    pytest.fail(f"Tab does not reach {selector}")
