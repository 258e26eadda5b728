"""Windows deletes no file that is open, as one is while it is downloaded or a virus scanner reads it."""

import os
import threading

import pytest
from workspace.driving import work

from docmining.errors import DocminingError
from docmining.workspace import erasing

pytestmark = pytest.mark.skipif(os.name != "nt", reason="other systems delete a file that is open")


def test_erasing_names_an_open_file_as_the_cause_and_ends_once_it_is_closed(workspace, collection, monkeypatch):
    monkeypatch.setattr(erasing, "_TRIES", 2)
    upload = collection.files / collection.value("SELECT file FROM documents WHERE id = 1")
    erasing.remove(collection, [1])
    with upload.open("rb"), pytest.raises(DocminingError, match="Another program"):
        work(workspace, collection)
    work(workspace, collection)
    assert not upload.exists()


def test_deleting_waits_for_an_open_file_and_leaves_nothing(workspace):
    with workspace.create("Thử") as collection:
        held = (collection.files / "upload").open("wb")
    threading.Timer(0.3, held.close).start()
    workspace.delete(collection.id)
    assert [path.name for path in workspace.folder.glob("*/*")] == []
