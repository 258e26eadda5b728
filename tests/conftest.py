import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import pytest
from hypothesis import settings

os.environ["LANGUAGE"] = "en"  # whatever this machine speaks
multiprocessing.set_start_method("spawn", force=True)  # as on Windows
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would hand on its deafness to Ctrl-C
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

PROGRAMS = {"chromium": ["chromium", "chromium-browser", "google-chrome"], "firefox": ["firefox", "firefox-esr"]}
FIREFOX_SETTINGS = {
    "ui.useOverlayScrollbars": 1,  # so that they take no width, as in Chromium without a window
    # Playwright turns off updates and telemetry. These stop the rest of what Firefox fetches by itself.
    "browser.region.network.url": "",
    "dom.push.connection.enabled": False,
    "network.captive-portal-service.enabled": False,
    "network.dns.disabled": True,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}


def pytest_addoption(parser):
    parser.addoption("--firefox", action="store_true", help="run only the browser tests, in Firefox")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_make_scheduler(config, log):
    """Each process takes a run of neighbouring tests, which share their fixtures, and then helps the slower one."""
    from xdist.scheduler import WorkStealingScheduling

    return WorkStealingScheduling(config, log)


def pytest_collection_modifyitems(config, items):
    if config.option.firefox:
        items[:] = [item for item in items if "browser" in item.fixturenames]


@pytest.fixture(scope="session")
def samples():
    """The folder of sample documents. Each file's name starts with its topic."""
    return Path(str(files("docmining.corpora") / "samples"))


@pytest.fixture(scope="session")
def topics(samples):
    """The sample texts by topic."""
    found = {}
    for path in sorted(samples.glob("*.txt")):
        found.setdefault(path.stem.rpartition("-")[0], []).append(path.read_text(encoding="utf-8"))
    return found


@pytest.fixture(scope="session")
def texts(topics):
    return [text for each in topics.values() for text in each]


@pytest.fixture(scope="session")
def shared():
    """Other people's measuring data, which is kept beside the checkout and never in it."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the measuring data is not here")
    return folder


@pytest.fixture(scope="session")
def run():
    """Run the command line in a process of its own."""

    def run_command(*arguments, env=None, **options):
        command = [sys.executable, "-m", "docmining", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | (env or {}), **options)

    return run_command


@pytest.fixture(scope="module")
def browser(pytestconfig):
    kind = "firefox" if pytestconfig.option.firefox else "chromium"
    program = next(filter(None, map(shutil.which, PROGRAMS[kind])), None)
    if not program and not os.environ.get("DOCMINING_TEST_ALL"):
        pytest.skip(f"{kind} is not on PATH")
    assert program, f"These tests need {kind} on PATH."
    from playwright.sync_api import sync_playwright

    # The channel drives an ordinary Firefox through WebDriver BiDi, in place of Playwright's own build.
    options = {"channel": "moz-firefox", "firefox_user_prefs": FIREFOX_SETTINGS} if kind == "firefox" else {}
    with sync_playwright() as playwright:
        yield playwright[kind].launch(executable_path=program, **options)
