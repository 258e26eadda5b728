"""The zips are data folders as the releases left them, with model-written texts. They must open for ever."""

import errno
import json
import os
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from workspace.driving import add, by_name, give, start, work

from docmining.workspace import categorising, exporting, method_trials, store
from docmining.workspace.adding import sites, table_sources, uploads
from docmining.workspace.database import jobs
from docmining.workspace.database.jobs import Options
from docmining.workspace.editing import history
from docmining.workspace.queries import browsing, search
from docmining.workspace.queries.group_lists import current_run, shown_groups
from docmining.workspace.running.runner import Runner
from docmining.workspace.store import Workspace


def unpacked(name, folder):
    with zipfile.ZipFile(Path(__file__).with_name(name)) as archive:
        archive.extractall(folder)
    return Workspace(folder)


@pytest.fixture
def old(tmp_path):
    return unpacked("version-1.zip", tmp_path / "old")


@pytest.fixture
def edited(tmp_path):
    """A workspace with ten edits, and what the first release showed before and after each."""
    workspace = unpacked("version-1-edited.zip", tmp_path / "old")
    with workspace.held():
        yield workspace, json.loads((workspace.folder / "seen.json").read_text("utf-8"))


@pytest.fixture
def second(tmp_path):
    """A workspace of schema 2, and what its release showed."""
    workspace = unpacked("version-2.zip", tmp_path / "old")
    with workspace.held():
        yield workspace, json.loads((workspace.folder / "seen.json").read_text("utf-8"))


def seen(collection):
    titles = {id: group.title for id, group in shown_groups(collection).items()}
    return {
        name: [titles.get(one.group), one.by_user, one.title if one.title_source == "user" else None]
        for name, one in by_name(collection).items()
    }


def named(workspace, name):
    return workspace.open(next(one.id for one in store.summaries(workspace) if one.name == name))


def test_a_version_1_workspace_works(old):
    with old.held(), named(old, "Nhóm") as collection, named(old, "Chuyên mục") as sorted_ones:
        assert {g.title: g.size for g in shown_groups(collection).values()} == {"Sân cỏ": 3, "Tiền bạc": 1}
        assert [item.name for item in browsing.skipped(collection)] == ["rỗng.txt"]
        assert browsing.original_file(collection, *search.search(collection, "thu mon").ids)[1]
        history.undo(collection)
        work(old, collection)  # an upload was waiting
        start(old, collection, "regroup", k=2)
        assert {g.title: g.size for g in shown_groups(collection).values()} == {"Sân cỏ": 2, "Tiền bạc": 3}
        assert categorising.verdicts(sorted_ones, [1])[0].category == "Xe"


def test_a_version_1_history_is_told_and_undone_step_by_step(edited):
    workspace, before = edited
    with named(workspace, "Hồ sơ") as collection:
        told = [(edit.kind, edit.before, edit.after) for edit in history.edits(collection)[::-1]]
        assert told[1] == ("rename_group", ("Bóng đá của tôi",), ("Sân cỏ",))
        assert told[2][2] == ("Món của mẹ",)
        assert told[5] == ("move", ("Sân cỏ",), ("",))
        assert method_trials.latest(collection)[0].k == 3
        assert current_run(collection).options == Options(3, "agnes", "ward", stop_words="ngon")
        for state in before["states"][:0:-1]:
            assert seen(collection) == state
            history.undo(collection)
        assert seen(collection) == before["states"][0]


def test_version_1_duplicates_are_judged_anew(edited):
    with named(edited[0], "Hồ sơ") as collection:
        documents = by_name(collection)
        copies = {name for name, one in documents.items() if one.duplicate_of or one.copies}
        assert copies == {"nau-an-01.txt", "bản sao.txt"}
        assert documents["chấp thuận.txt"].version_of == documents["từ chối.txt"].id


def test_a_version_1_merge_outlasts_regrouping(edited):
    workspace, _ = edited
    with named(workspace, "Hồ sơ") as collection:
        merged = {name for name, (title, *_) in seen(collection).items() if title == "Bếp và tiền"}
        start(workspace, collection, "regroup", k=6)
        assert {name for name, (title, *_) in seen(collection).items() if title == "Bếp và tiền"} == merged


def test_version_1_lists_and_tables_keep_their_corrections_and_rows(edited):
    workspace, before = edited
    with named(workspace, "Danh sách") as listed, named(workspace, "Bảng") as table:
        start(workspace, listed, "recategorise")
        assert [[v.category, v.corrected] for v in categorising.verdicts(listed, [1, 2, 3])] == before["verdicts"]
        work(workspace, table)  # an erasure was waiting
        assert seen(table) == before["table"]
        assert all(one.document.text and one.fields["Sao"] for one in exporting.as_result(table).documents)


def test_a_version_2_collection_keeps_its_files_and_its_history(second):
    workspace, before = second
    with named(workspace, "Hồ sơ") as collection:
        assert [item.name for item in browsing.skipped(collection)] == ["rỗng.txt"]
        assert browsing.original_file(collection, *search.search(collection, "ray nau").ids)[1]
        assert by_name(collection)["a1b2c3d4e5.txt"].record.number == "21/QĐ-UBND"
        for state in before["states"][:0:-1]:
            assert seen(collection) == state
            history.undo(collection)
        assert seen(collection) == before["states"][0]


def test_version_2_duplicates_are_judged_anew(second):
    workspace, before = second
    with named(workspace, "Hồ sơ") as collection, named(workspace, "Bảng") as table:
        documents = by_name(collection)
        names = {one.id: name for name, one in documents.items()}
        assert {name: names[one.duplicate_of] for name, one in documents.items() if one.duplicate_of} == {
            "a1b2c3d4e5.txt": "Quyết định hỗ trợ giống.txt",
            "gói.zip/truong-1.txt": "truong-1.txt",
            "2": "1",
        }
        assert "máu dương.txt" in before["duplicates"]
        assert documents["Quyết định hỗ trợ giống.txt"].record.number == "21/QĐ-UBND"
        assert (len(before["duplicate rows"]), browsing.count_duplicates(table)) == (1, 0)
        add(workspace, collection, {"lại.txt": browsing.original_file(collection, documents["truong-2.txt"].id)[1]})
        assert by_name(collection)["lại.txt"].title == "Lễ tổng kết"


def test_version_2_tables_sites_and_lists_open_whole(second):
    workspace, before = second
    with named(workspace, "Bảng") as table, named(workspace, "Trang tin") as site:
        assert (seen(table), seen(site)) == (before["table"], before["site"])
        assert all(one.document.text and one.fields["Sao"] for one in exporting.as_result(table).documents)
        for column in "Đề nghị", "Ý kiến":
            table_sources.reread(table, column)
            work(workspace, table)
        assert (seen(table)["góp ý.xlsx#4"][2], seen(table)["góp ý.xlsx#8"]) == ("Khen vải", ["Nhân viên", True, None])
        assert len(sites.followed(site)) == 1
        add(workspace, site, texts=["Lịch gieo mạ"])
        assert by_name(site)["1"].id == 5  # the fourth was erased
    with named(workspace, "Danh sách") as listed:
        work(workspace, listed)  # an upload was waiting
        assert [[v.category, v.corrected] for v in categorising.verdicts(listed, [1, 2, 3])] == before["verdicts"]
        assert listed.size() == 4


def test_a_failed_upgrade_leaves_the_old_collection_for_the_next_start(old, monkeypatch):
    def fail(*details):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patched:
        patched.setattr("docmining.workspace.upgrading.write_encoded", fail)
        with old.held():
            assert [one.error.code for one in store.summaries(old) if one.error] == ["data_folder_failed"]
    with old.held(), named(old, "Nhóm") as collection:
        assert (collection.size(), history.count_edits(collection) > 0) == (4, True)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no limit on a file's size to stand in for a full disk")
def test_a_full_disk_is_not_damage(workspace, texts):
    with workspace.create("Đầy") as collection:
        add(workspace, collection, texts=list(texts.values())[:3])
    script = """import resource, signal, sys
from docmining.workspace import store
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
print(store.summaries(store.Workspace(sys.argv[1]))[0].error.code)"""
    outcome = subprocess.run([sys.executable, "-c", script, workspace.folder], capture_output=True, text=True)
    assert outcome.stdout.strip() == "data_folder_failed"
    assert store.summaries(workspace)[0].documents == 3


def test_a_failure_that_cannot_be_recorded_is_still_shown(workspace, create, monkeypatch):
    def fail(collection):
        raise OSError(errno.ENOSPC, "No space left on device")

    give(workspace, collection := create(), texts=["Giá vàng"])
    monkeypatch.setattr(jobs, "claim", fail)
    (runner := Runner(workspace)).wake(collection.id)
    runner.wait(collection.id, 60)
    [job] = runner.unfinished(collection)
    assert (job.state, job.error.code) == ("failed", "data_folder_failed")


def test_newer_and_damaged_collections_are_listed_with_the_cause(old):
    newer, damaged = (old.folder / "collections" / id / "collection.sqlite" for id in old.ids())
    with closing(sqlite3.connect(newer)) as db:
        db.execute("PRAGMA user_version = 999")
    damaged.write_bytes(b"not a database" * 100)
    with old.held():
        assert {one.error.code for one in store.summaries(old)} == {"collection_too_new", "collection_damaged"}


def test_a_job_that_keeps_being_interrupted_waits_for_the_user(workspace, create):
    give(workspace, collection := create(), texts=["Giá vàng"])
    assert [bool(jobs.claim(collection)) for _ in range(4)] == [True, True, True, False]
    assert jobs.unfinished(collection)[0].error.code == "job_interrupted"


def test_the_limit_on_bytes_holds_across_batches(workspace, create, monkeypatch):
    monkeypatch.setattr("docmining.limits.UPLOAD_BYTES", 10)
    collection = create()
    job = uploads.receive(collection, uploads.Batch(texts=["sáu chữ"]), Options(), more=True)
    with pytest.raises(uploads.TooLargeError):
        uploads.receive(collection, uploads.Batch(texts=["thêm nữa"]), Options(), job)
