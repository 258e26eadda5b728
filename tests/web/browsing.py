"""What a user does in a browser, in the words that the page shows."""

import pytest
from playwright.sync_api import expect

expect.set_options(timeout=30_000)


def ready(element):
    """A page's elements can be found before its scripts have run, and what is done to them until then is lost."""
    element.wait_for()
    element.page.wait_for_load_state()
    return element


def press(page, name):
    ready(page.get_by_role("button", name=name, exact=True).locator("visible=true").last).click()


def go(link):
    """Return once the next page has come, in place or not, and is ready."""
    ready(link).evaluate("link => link.classList.add('followed')")
    link.click()
    expect(link.page.locator(".followed")).to_have_count(0)
    link.page.wait_for_load_state()


def follow(page, name):
    go(page.get_by_role("link", name=name, exact=True).first)


def download(page, link):
    with page.expect_download() as coming:
        link.click()
    return coming.value


def export(page, name):
    ready(page.locator("summary", has_text="Export")).click()
    return download(page, page.get_by_role("link", name=name))


def is_firefox(page):
    """Playwright cannot make Firefox tap, drop or choose a folder, so there the nearest thing is done instead."""
    return page.context.browser.browser_type.name == "firefox"


def tap(page, x, y):
    (page.mouse.click if is_firefox(page) else page.touchscreen.tap)(x, y)


def choose_folder(page, folder):
    if not is_firefox(page):
        return page.get_by_label("Choose a folder").set_input_files(folder)
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    page.evaluate(
        "paths => Object.defineProperty(File.prototype, 'webkitRelativePath', {get() { return paths[this.name] }})",
        {path.name: path.relative_to(folder.parent).as_posix() for path in files},
    )
    return page.get_by_label("Choose files").set_input_files(files)


def drop(page, folder):
    """Drop from the file manager, as the browser itself is told of it."""
    if is_firefox(page):
        choose_folder(page, folder)
        return
    protocol = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(folder)], "dragOperationsMask": 1}
    for type in "dragEnter", "dragOver", "drop":
        protocol.send("Input.dispatchDragEvent", {"type": type, "x": 300, "y": 300, "data": data})


def allow_error(page, text):
    """Chromium logs each failed request as an error, and Firefox does not."""
    assert is_firefox(page) or text in page.errors.pop()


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
