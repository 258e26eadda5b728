import os
import zipfile
from pathlib import Path

import pytest
from reading import made
from reading.made import LINES, TCVN3, TEXT, outcomes, saved, zipped

import docmining
from docmining import read, read_labelled, reports
from docmining.errors import DocminingError, UsageError
from docmining.files import reachable
from docmining.reading import as_reading, original, read_uploads
from docmining.reading.listing import printable


def test_a_folder_is_listed_in_order_without_what_the_system_leaves(tmp_path):
    clutter = ["~$a.docx", "._a.txt", "Thumbs.db", "desktop.ini", ".git/a.txt", "__MACOSX/a.txt"]
    saved(tmp_path, dict.fromkeys(["b/Đơn.txt", "a.TXT", *clutter], "Mưa"))
    assert list(outcomes(read(tmp_path))) == ["a.TXT", "b/Đơn.txt"]


def test_names_stay_unique_across_inputs(tmp_path):
    saved(tmp_path, dict.fromkeys(["2019/tin/a.txt", "2020/tin/a.txt"], "Mưa"))
    folders = [tmp_path / year / "tin" for year in ("2019", "2020", "2020")]
    assert list(outcomes(read(folders))) == ["2019/tin/a.txt", "2020/tin/a.txt"]
    assert list(outcomes(read(folders[0]) + read(folders[1]))) == ["a.txt", "a (2).txt"]


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links and named pipes")
def test_loops_dead_links_and_pipes_end(tmp_path):
    saved(tmp_path, {"in/a.txt": "Mưa"})
    (tmp_path / "in" / "loop").symlink_to(tmp_path)
    (tmp_path / "gone.txt").symlink_to(tmp_path / "nowhere")
    os.mkfifo(tmp_path / "pipe.txt")
    assert outcomes(read(tmp_path)) == {"gone.txt": "cannot_open", "in/a.txt": "Mưa", "pipe.txt": "not_a_file"}


def test_a_missing_input_is_reported_at_once(tmp_path):
    with pytest.raises(DocminingError, match="does not exist"):
        read(tmp_path / "nowhere")


def test_nothing_is_read_until_it_is_wanted(tmp_path):
    reading = read(tmp_path)
    saved(tmp_path, {"late.txt": "Mưa"})
    assert outcomes(reading) == outcomes(reading) == {"late.txt": "Mưa"}


def test_a_folder_that_cannot_be_opened_costs_only_itself(tmp_path):
    (tmp_path / "gone").mkdir()
    reading = read(tmp_path / "gone", saved(tmp_path, {"a.txt": "Mưa"}) / "a.txt")
    (tmp_path / "gone").rmdir()
    assert outcomes(reading) == {"gone": "cannot_open", "a.txt": "Mưa"}


def test_the_adverts_of_a_saved_page_are_not_documents(tmp_path):
    saved(tmp_path, dict.fromkeys(["tin.html", "tin_files/ad.html", "tin_files/a.js", "work_files/a.txt"], "Mưa"))
    assert list(outcomes(read(tmp_path)).values()) == ["Mưa", "page_part", "page_part", "Mưa"]


def test_our_own_reports_are_not_read_back(tmp_path, samples):
    result = docmining.cluster(read(samples), k=3)
    for suffix in ".json", ".csv", ".xlsx", ".docx", ".html":
        reports.write(result, str(tmp_path / f"report{suffix}"))
    saved(tmp_path, {"a.txt": "Mưa", "next.txt": "Nắng", "sorted/.docmining": "", "sorted/1/a.txt": "Mưa"})
    found = outcomes(read(tmp_path, exclude=[tmp_path / "next.txt"]))
    assert (found.pop("a.txt"), found.pop("sorted")) == ("Mưa", "own_folder")
    assert list(found.values()) == ["own_output"] * 5


def test_zips_are_read_two_deep_and_their_originals_found(tmp_path):
    inner = zipped({"b.docx": made.as_docx(LINES), "deeper.zip": zipped({"c.txt": "Gió"})})
    saved(tmp_path, {"x.zip": zipped({"Tài liệu/a.txt": "Mưa", "../../up.txt": "Nắng", "in.zip": inner, ".a": ""})})
    documents = {one.name: one for one in read(tmp_path / "x.zip")}
    assert outcomes(documents.values()) == {
        "x.zip/Tài liệu/a.txt": "Mưa",
        "x.zip/in.zip/b.docx": TEXT,
        "x.zip/in.zip/deeper.zip": "archive_too_deep",
        "x.zip/up.txt": "Nắng",
    }
    with original(documents["x.zip/in.zip/b.docx"].origin) as stream:
        assert stream.read() == made.unzipped(inner)["b.docx"]
    assert os.listdir(tmp_path) == ["x.zip"]


@pytest.mark.parametrize("encode", [str.encode, made.cp1258], ids=["macOS", "Windows"])
def test_a_zip_need_not_say_how_its_names_are_encoded(tmp_path, encode):
    name = encode("Đơn xin nghỉ.txt")
    stand_in = "x" * len(name)
    saved(tmp_path, {"a.zip": zipped({stand_in: "Mưa"}).replace(stand_in.encode(), name)})
    assert outcomes(read(tmp_path)) == {"a.zip/Đơn xin nghỉ.txt": "Mưa"}


def test_a_bad_zip_or_member_costs_only_itself(tmp_path):
    locked = bytearray(zipped({"a.txt": "Mưa"}))
    locked[locked.index(b"PK\x01\x02") + 8] |= 1
    corrupt = zipped({"a.txt": "first", "b.txt": "second"}, zipfile.ZIP_STORED).replace(b"first", b"fir5t")
    files = {"cut.zip": corrupt[:50], "empty.zip": zipped({}), "locked.zip": bytes(locked), "part.zip": corrupt}
    assert outcomes(read(saved(tmp_path, files))) == {
        "cut.zip": "damaged",
        "empty.zip": "empty",
        "locked.zip/a.txt": "password",
        "part.zip/a.txt": "damaged",
        "part.zip/b.txt": "second",
    }


@pytest.mark.parametrize("wrapper", [None, "", "Mẫu/"], ids=["folder", "zip", "zipped folder"])
def test_subfolders_are_labels(tmp_path, wrapper):
    files = {"Lúa/2019/a.txt": "Gạo", "Tôm/b.txt": "Ao", "loose.txt": "Mưa"}
    if wrapper is None:
        path = saved(tmp_path, files)
    else:
        path = saved(tmp_path, {"a.zip": zipped({wrapper + name: text for name, text in files.items()})}) / "a.zip"
    first, second, loose = read_labelled(path)
    assert (first.label, second.label, loose.message.code) == ("Lúa", "Tôm", "outside_categories")


def test_uploads_go_by_their_owners_names(tmp_path):
    saved(tmp_path, {"1": made.as_docx(LINES), "2": "lock"})
    uploads = [("Hồ sơ\\a.docx", tmp_path / "1"), ("Hồ sơ/~$a.docx", tmp_path / "2")]
    assert outcomes(read_uploads(uploads)) == {"Hồ sơ/a.docx": TEXT}


def test_strings_are_numbered_and_repaired():
    reading = as_reading(text for text in [TCVN3[0], " ", float("nan")])
    assert outcomes(reading) == outcomes(reading) == {"1": LINES[0], "2": "blank_text", "3": "not_a_string"}
    assert outcomes(as_reading({"a.txt": TCVN3[0]})) == {"a.txt": LINES[0]}
    with pytest.raises(UsageError, match=r"docmining\.read"):
        as_reading("folder")


def test_text_prints_in_any_locale_and_lists_what_it_skipped(tmp_path, run):
    saved(tmp_path, {"Báo cáo.txt": TCVN3[0], "b.txt": ""})
    done = run("text", tmp_path, env={"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"})
    assert (done.returncode, done.stdout) == (0, f"==> Báo cáo.txt <==\n{LINES[0]}\n")
    assert done.stderr == "Skipped b.txt: The file is empty.\n"


def test_text_fails_when_nothing_is_usable(tmp_path, run):
    done = run("text", saved(tmp_path, {"a.pdf": b"%PDF-1.4"}) / "a.pdf")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("Skipped a.pdf: The file is damaged")


def test_text_tells_of_a_file_that_was_read_in_part(tmp_path, run):
    done = run("text", saved(tmp_path, {"a.rtf": made.as_rtf(LINES)[:-200]}) / "a.rtf")
    assert done.stdout.startswith(LINES[0])
    assert done.stderr.startswith("Read in part, a.rtf: The file is cut off")


def test_a_title_that_starts_with_a_dot_is_not_hidden(tmp_path):
    shown = [".NET Framework.txt", ".NET/a.txt", ".Báo cáo.txt", "...và hết.txt"]
    hidden = [".DS_Store", "._Báo cáo.txt", ".~lock.Báo cáo.odt#", ".git/HEAD", ".Báo cáo.txt.swp", ".Trash-0/a.txt"]
    assert set(outcomes(read(saved(tmp_path, dict.fromkeys(shown + hidden, "Mưa"))))) == set(shown)


def test_a_skipped_file_can_still_be_opened(tmp_path):
    files = {"a.exe": b"MZ", "b.docx": b"PK", "c.zip": b"PK"}
    skipped = list(read(saved(tmp_path, files | {"d.zip": zipped(files)})))
    assert len(skipped) == 6
    for one in skipped:
        with original(one.origin) as stream:
            assert stream.read() == files[one.name.removeprefix("d.zip/")]


def test_a_path_may_be_longer_than_windows_likes(tmp_path):
    name = "/".join(["Hồ sơ lưu trữ của phòng văn thư"] * 9)
    os.makedirs(reachable(str(tmp_path / name)))
    Path(reachable(str(tmp_path / name / "a.txt"))).write_bytes(b"Tin")
    [document] = read(tmp_path)
    assert (document.name, document.origin.path) == (f"{name}/a.txt", str(tmp_path / name / "a.txt"))
    assert outcomes(read(document.origin.path)) == {"a.txt": "Tin"}
    table = str(tmp_path / name / "b.csv")
    Path(reachable(table)).write_bytes(b"id,text\n1,Tin")
    assert outcomes(read(table)) == {"b.csv#2": "Tin"}


def test_half_an_emoji_in_a_name_becomes_a_mark():
    assert printable("Báo cáo \ud83d.txt") == "Báo cáo \ufffd.txt"
