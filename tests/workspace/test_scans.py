import pytest
from reading.printed import LETTERHEAD, NOTICE, encoded, needs_model, pdf, picture, placed
from workspace.driving import add, by_name, give, work

from docmining.reading.scans import tesseract
from docmining.values.progress import no_progress
from docmining.workspace import erasing
from docmining.workspace.adding import rereading
from docmining.workspace.database import jobs
from docmining.workspace.database.jobs import Options
from docmining.workspace.database.stored_documents import outlines
from docmining.workspace.queries import browsing, search
from docmining.workspace.running import tasks

pytestmark = needs_model

PLACES = ["Nghệ An", "Quảng Nam", "Long An", "Cao Bằng", "Nam Định", "Bình Dương"]


def page(place):
    return picture(placed([f"Danh sách các xã thuộc tỉnh {place} trong năm nay"]))


@pytest.fixture
def half_read(workspace, collection):
    """A scan has been grouped by its first pages, and the rest was interrupted by a job."""
    job = give(workspace, collection, {"scan.pdf": pdf(*([page(place)] for place in PLACES))})
    jobs.claim(collection)
    tasks.carry_out(workspace, collection, job, False, no_progress)
    assert [warning.code for warning in by_name(collection)["scan.pdf"].warnings] == ["pages_unread"]

    def start_a_job(stage, done, total):
        if (stage, done) == ("recognising", 1):
            jobs.create(collection, "regroup", Options(k=3))

    tasks.do_background_work(collection, start_a_job)
    assert tasks.has_background_work(collection)
    return collection


def test_a_scans_other_pages_are_read_afterwards_and_give_way_to_jobs(workspace, half_read):
    assert search.search(half_read, "tinh binh duong").ids == []
    assert browsing.details(half_read)[31].warnings
    work(workspace, half_read)
    assert search.search(half_read, "tinh binh duong").ids == search.search(half_read, "tinh long an").ids == [31]
    assert (browsing.details(half_read)[31].warnings, tasks.has_background_work(half_read)) == ((), False)


def test_a_scanned_paper_behind_a_typed_one_is_read_afterwards(workspace, collection):
    typed = placed(NOTICE * 13, y=140, step=16)
    scan = picture([*LETTERHEAD, (260, 165, "THÔNG BÁO"), *placed(["Danh sách các xã thuộc tỉnh Long An"])])
    job = give(workspace, collection, {"both.pdf": pdf(typed, [scan])})
    jobs.claim(collection)
    tasks.carry_out(workspace, collection, job, False, no_progress)
    assert [warning.code for warning in by_name(collection)["both.pdf"].warnings] == ["pages_unread"]
    work(workspace, collection)
    assert search.search(collection, "tinh long an").ids == [31]
    assert outlines(collection, [31])[31].warnings == ()


def test_erasing_a_half_read_scan_takes_its_pages_too(workspace, half_read):
    erasing.remove(half_read, [31])
    work(workspace, half_read)
    assert not any(
        "các xã thuộc".encode() in path.read_bytes() for path in half_read.folder.rglob("*") if path.is_file()
    )


def test_scans_that_were_skipped_are_read_once_the_model_is_there(workspace, collection, monkeypatch, tmp_path):
    with monkeypatch.context() as patched:
        patched.setattr(tesseract, "SYSTEM_FOLDERS", ())
        patched.setattr(tesseract, "download_folder", lambda: tmp_path)
        patched.delenv("TESSDATA_PREFIX", raising=False)
        add(workspace, collection, {"Quét/a.png": encoded(page(PLACES[0])), "Quét/rỗng.txt": ""})
        assert rereading.count_waiting_scans(collection) == 1
    rereading.start_recognising(collection)
    work(workspace, collection)
    assert [item.name for item in browsing.skipped(collection)] == ["rỗng.txt"]
    assert "Danh sách" in browsing.text_of(collection, by_name(collection)["a.png"].id)
    assert rereading.count_waiting_scans(collection) == 0
