from contextlib import ExitStack

import pytest
from workspace.driving import add

from docmining.workspace.store import Workspace


@pytest.fixture
def workspace(tmp_path):
    made = Workspace(tmp_path / "dữ liệu #1 100%")
    with made.held():
        yield made


@pytest.fixture
def create(workspace):
    with ExitStack() as opened:
        yield lambda *details: opened.enter_context(workspace.create("Thử", *details))


@pytest.fixture(scope="session")
def texts(samples):
    return {path.name: path.read_text("utf-8") for path in sorted(samples.iterdir())}


@pytest.fixture
def collection(workspace, create, texts):
    """Three groups of ten."""
    topics = "bong-da", "nau-an", "ngan-hang"
    names = [f"{topic}-{number:02}.txt" for topic in topics for number in range(1, 11)]
    return add(workspace, create(), {name: texts[name] for name in names}, k=3)
