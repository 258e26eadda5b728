import io
import os
import zipfile
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reports.made import SKIPPED, categories

import docmining
from docmining import reports
from docmining.errors import DocminingError
from docmining.reports.folders import legal_name
from docmining.values.documents import Document, Origin
from docmining.values.results import Group, Grouping, Placement

SORTED = {
    "Bóng đá sân cỏ/tin.txt": b"first",
    "Bóng đá sân cỏ/TIN (2).txt": b"second",
    "bóng đá sân cỏ (2)/vàng.txt": b"zipped",
    "Ungrouped/lạc.txt": b"lost",
}


@pytest.fixture
def result(tmp_path):
    source = tmp_path / "in"
    source.mkdir()
    for name in "first", "second", "lost":
        (source / f"{name}.txt").write_text(name)
    with zipfile.ZipFile(source / "x.zip", "w") as archive:
        archive.writestr("vàng.txt", "zipped")
    placed = [
        ("a/tin.txt", 1, Origin(str(source / "first.txt"))),
        ("b/TIN.txt", 1, Origin(str(source / "second.txt"))),
        ("x.zip/vàng.txt", 2, Origin(str(source / "x.zip"), ("vàng.txt",))),
        ("lạc.txt", None, Origin(str(source / "lost.txt"))),
    ]
    groups = Group(1, "Bóng đá: sân cỏ?", (), 2), Group(2, "bóng đá/sân cỏ", (), 1)
    return Grouping(
        groups, tuple(Placement(Document(n, "", origin=o), g, "", "heading", 0.5) for n, g, o in placed), SKIPPED
    )


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".docmining")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_originals_are_copied_with_their_dates_and_equal_names_survive(result, tmp_path):
    os.utime(tmp_path / "in" / "first.txt", (1e9, 1e9))
    before = contents(tmp_path / "in")
    into = tmp_path / "new" / "sorted"
    assert reports.organise(result, into).copied == 4
    assert contents(into) == SORTED
    assert contents(tmp_path / "in") == before
    assert (into / "Bóng đá sân cỏ" / "tin.txt").stat().st_mtime == 1e9
    assert (into / ".docmining").is_file()


def test_running_again_finishes_a_stopped_run_and_adds_nothing_more(result, tmp_path):
    def stop(stage, done, total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        reports.organise(result, tmp_path / "out", progress=stop)
    assert len(contents(tmp_path / "out")) == 1
    for _ in range(2):
        reports.organise(result, tmp_path / "out")
        assert contents(tmp_path / "out") == SORTED


def test_a_changed_copy_is_never_overwritten(result, tmp_path):
    reports.organise(result, tmp_path / "out")
    (tmp_path / "out" / "Ungrouped" / "lạc.txt").write_text("edited")
    reports.organise(result, tmp_path / "out")
    assert contents(tmp_path / "out") == SORTED | {"Ungrouped/lạc.txt": b"edited", "Ungrouped (2)/lạc.txt": b"lost"}


def test_sorting_into_the_input_folder_hides_the_copies_and_nothing_else(result, tmp_path):
    def names():
        return [item.name for item in docmining.read(tmp_path) if isinstance(item, Document)]

    (tmp_path / "in" / "Ungrouped").mkdir()
    (tmp_path / "in" / "Ungrouped" / "lạc.txt").write_text("lost")
    before = names()
    reports.organise(result, tmp_path / "in")
    assert len(before) == 5
    assert names() == before


def test_an_original_that_has_gone_is_reported_and_the_rest_go_on(result, tmp_path):
    (tmp_path / "in" / "first.txt").unlink()
    (tmp_path / "in" / "x.zip").write_text("no longer a zip")
    done = reports.organise(result, tmp_path / "out")
    assert (done.copied, [item.name for item in done.failed]) == (2, ["a/tin.txt", "x.zip/vàng.txt"])


def test_documents_without_a_file_are_listed_in_their_folder(tmp_path):
    done = reports.organise(categories(), tmp_path)
    assert (done.folders, done.copied, done.listed) == (("Thể thao", "Unsure"), 0, 2)
    assert b"https://example.com/a" in contents(tmp_path)["Thể thao/Documents without a file.csv"]


def test_the_zip_has_the_same_layout_and_names_what_it_lacks(result):
    gone = Placement(Document("mất.txt", "", origin=Origin("no such file")), 1, "", "heading", 0.5)
    stream = io.BytesIO()
    reports.zip_originals(replace(result, documents=(*result.documents, gone)), stream)
    with zipfile.ZipFile(stream) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    missing = members.pop("Not included.txt").decode("utf-8-sig").splitlines()
    assert [line.partition(":")[0] for line in missing] == ["trống.txt", "mất.txt"]
    assert members == SORTED


def test_a_file_is_no_destination(tmp_path):
    (tmp_path / "a").touch()
    with pytest.raises(DocminingError, match="is not a folder"):
        reports.check_destination(tmp_path / "a" / "b")


@pytest.mark.parametrize(
    ("text", "name"),
    [("Con", "Con_"), ("nul.tar", "nul_.tar"), ("Con cái", "Con cái"), ("..", "_"), ("../a", "a"), ("Tp.", "Tp")],
)
def test_names_that_windows_refuses(text, name):
    assert legal_name(text, 60) == name


@given(st.text(st.characters(exclude_categories=()) | st.sampled_from("./\\: ộ"), max_size=300))
def test_any_title_gives_a_legal_visible_name(text):
    name = legal_name(text, 150)
    assert 0 < len(name.encode()) < 240
    assert not any(letter in '<>:"/\\|?*' or letter < " " for letter in name)
    assert name == name.strip(" .")


def test_a_long_name_is_shortened_to_a_path_that_windows_opens(result, tmp_path):
    long = tuple(
        replace(one, document=replace(one.document, name="Quyết định về việc " * 12 + ".docx"))
        for one in result.documents
    )
    into = tmp_path / ("s" * max(1, 150 - len(str(tmp_path))))
    assert reports.organise(replace(result, documents=long), into).copied == 4
    copies = list(into.glob("*/Quyết định về việc *.docx"))
    assert len(copies) == 4
    assert max(len(str(path)) for path in copies) <= 259
