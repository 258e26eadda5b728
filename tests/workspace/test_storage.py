"""version-1.zip is a data folder as the first version of the schema left it. It must open for ever: never remake it."""

import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from workspace.driving import add, by_name, give, start, work

from docmining.workspace import browsing, categorising, database, history, intake, jobs, search, summaries
from docmining.workspace.groups import shown_groups
from docmining.workspace.options import Options
from docmining.workspace.store import Workspace


@pytest.fixture
def old(tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name("version-1.zip")) as archive:
        archive.extractall(tmp_path / "old")
    return Workspace(tmp_path / "old")


def named(workspace, name):
    return workspace.open(next(one.id for one in summaries.summaries(workspace) if one.name == name))


def test_a_version_1_workspace_works(old):
    with old.held(), named(old, "Nhóm") as collection, named(old, "Chuyên mục") as sorted_ones:
        assert {g.title: g.size for g in shown_groups(collection).values()} == {"Sân cỏ": 3, "Tiền bạc": 1}
        assert [item.name for item in browsing.skipped(collection)] == ["rỗng.txt"]
        assert browsing.original_file(collection, *search.search(collection, "thu mon").ids)[1].is_file()
        history.undo(collection)
        work(old, collection)  # an upload was waiting
        start(old, collection, "regroup", k=2)
        assert {g.title: g.size for g in shown_groups(collection).values()} == {"Sân cỏ": 2, "Tiền bạc": 3}
        assert categorising.verdicts(sorted_ones, [1])[0].category == "Xe"


def test_migrations_run_once_and_all_or_nothing(old, monkeypatch):
    scripts = [*database.migrations(), "ALTER TABLE collection ADD COLUMN note TEXT DEFAULT 'mới'"]
    monkeypatch.setattr(database, "migrations", lambda: [*scripts, "DELETE FROM skipped; SELECT nonsense"])
    with old.held():
        assert {one.state for one in summaries.summaries(old)} == {"unreadable"}
    monkeypatch.setattr(database, "migrations", lambda: scripts)
    with old.held(), named(old, "Nhóm") as collection:
        assert (collection["note"], browsing.count_skipped(collection)) == ("mới", 1)


def test_newer_and_damaged_collections_are_listed_with_the_cause(old):
    newer, damaged = (old.folder / "collections" / id / "collection.sqlite" for id in old.ids())
    with closing(sqlite3.connect(newer)) as db:
        db.execute("PRAGMA user_version = 999")
    damaged.write_bytes(b"not a database" * 100)
    with old.held():
        assert {one.error.code for one in summaries.summaries(old)} == {"collection_too_new", "collection_damaged"}


def test_a_job_that_keeps_being_interrupted_waits_for_the_user(workspace, create):
    give(workspace, collection := create(), texts=["Giá vàng"])
    assert [bool(jobs.claim(collection)) for _ in range(4)] == [True, True, True, False]
    assert jobs.unfinished(collection)[0].error.code == "job_interrupted"


def test_a_table_is_rows_only_when_it_comes_alone(workspace, create):
    table = "tin\nĐội tuyển thắng lớn\nGiá vàng tăng mạnh\n"
    assert add(workspace, create(), {"a.csv": table}).size() == 2
    assert add(workspace, create(), {"thư mục/a.csv": table}).size() == 1
    collection, job = create(), None
    for name, more in ("a.csv", True), ("b.csv", False):
        (path := workspace.scratch()).write_text(table, "utf-8")
        job = intake.receive(collection, intake.Batch([(name, path)]), Options(), job, more)
    work(workspace, collection)
    assert list(by_name(collection)) == ["a.csv", "b.csv"]


def test_the_limit_on_bytes_holds_across_batches(workspace, create, monkeypatch):
    monkeypatch.setattr("docmining.limits.UPLOAD_BYTES", 10)
    collection = create()
    job = intake.receive(collection, intake.Batch(texts=["sáu chữ"]), Options(), more=True)
    with pytest.raises(intake.TooLargeError):
        intake.receive(collection, intake.Batch(texts=["thêm nữa"]), Options(), job)
