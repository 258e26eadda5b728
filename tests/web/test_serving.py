"""Starting the server twice, and stopping it from the page."""

import httpx
from playwright.sync_api import expect
from web.browsing import press
from web.running import serve


def test_each_further_start_gives_a_link_into_the_running_server(server, run):
    for _ in range(2):
        outcome = run("serve", "--no-browser", "--data", server.folder, timeout=60)
        link = outcome.stdout.split()[-1]
        assert (outcome.returncode, link.startswith(server.address), server.token in link) == (0, True, False)
        assert [httpx.get(link, trust_env=False, follow_redirects=True).status_code for _ in range(2)] == [200, 401]


def test_quitting_from_the_page(browser, tmp_path):
    with serve(tmp_path / "data") as server, browser.new_context(locale="en") as context:
        page = context.new_page()
        page.goto(server.link)
        workers = server.workers()
        press(page, "Quit")
        press(page, "Quit")
        expect(page.locator("h1")).to_have_text("docmining has stopped")
        assert server.process.wait(30) == 0
        assert not any(worker.is_running() for worker in workers)
