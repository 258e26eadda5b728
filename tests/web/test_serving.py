"""Starting the server twice, and stopping it from the page."""

import os
import time

import httpx
import pytest
from playwright.sync_api import expect
from web.browsing import press, write
from web.running import serve


def test_each_further_start_gives_a_link_into_the_running_server(server, run):
    for _ in range(2):
        outcome = run("serve", "--no-browser", "--data", server.folder, timeout=60)
        link = outcome.stdout.split()[-1]
        assert (outcome.returncode, link.startswith(server.address), server.token in link) == (0, True, False)
        assert [httpx.get(link, trust_env=False, follow_redirects=True).status_code for _ in range(2)] == [200, 401]


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for a browser is a shell command")
def test_the_printed_link_works_after_the_browser_has_used_its_own(server, run, tmp_path):
    browser = f"""sh -c 'echo "$0" > "{tmp_path / "opened"}"' %s"""
    printed = run("serve", "--data", server.folder, env={"BROWSER": browser}, timeout=60).stdout.split()[-1]
    for link in (tmp_path / "opened").read_text().strip(), printed:
        assert httpx.get(link, trust_env=False, follow_redirects=True).status_code == 200


def test_a_named_folder_becomes_a_collection_at_a_first_start_and_at_a_second(few, run, tmp_path):
    folder = write(tmp_path / "Hồ sơ & sổ", few | {"rỗng.txt": b""})
    with serve(tmp_path / "data", str(folder)) as server:
        link = run("serve", folder / "nau-an", "--no-browser", "--data", server.folder, timeout=60).stdout.split()[-1]
        assert "nau-an" in httpx.get(link, trust_env=False, follow_redirects=True).text
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline and sum(sizes(server).values()) < 32:
            time.sleep(0.1)
        assert sizes(server) == {"Hồ sơ & sổ": 24, "nau-an": 8}


def sizes(server):
    return {
        one["name"]: server.get(f"/collections/{one['id']}")["documents"]
        for one in server.get("/collections")["collections"]
    }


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
