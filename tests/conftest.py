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
def browser():
    chromium = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not chromium and not os.environ.get("DOCMINING_TEST_ALL"):
        pytest.skip("Chromium is not on PATH")
    assert chromium, "These tests need Chromium on PATH."
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
