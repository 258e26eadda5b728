"""Reports and sorted folders from the real commands."""

import json
import os
import re
import shutil
from dataclasses import replace

import pytest

import docmining
from docmining import reports

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits")


@pytest.fixture
def folder(samples, tmp_path):
    (folder := tmp_path / "tài liệu").mkdir()
    for path in [*samples.glob("bong-da-0[1-5].txt"), *samples.glob("ngan-hang-0[1-5].txt")]:
        shutil.copy(path, folder)
    return folder


def contents(folder):
    files = (path for path in folder.rglob("[!.]*") if path.is_file() and path.name != "Register.docx")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_organise_copies_each_file_into_its_groups_folder(run, folder, tmp_path):
    (folder / "rỗng.txt").touch()
    before = contents(folder)
    done = run("organize", folder, "--into", tmp_path / "mới" / "đã xếp", "-k", 2, "--out", "-")
    result = json.loads(done.stdout)
    titles = {group["id"]: group["title"] for group in result["groups"]}
    expected = {f"{titles[one['group']]}/{one['name']}": before[one["name"]] for one in result["documents"]}
    assert contents(tmp_path / "mới" / "đã xếp") == expected | {"Skipped files/rỗng.txt": b""}
    assert contents(folder) == before
    assert "rỗng.txt: The file is empty." in done.stderr
    assert "Copied 10 files into 2 folders" in done.stderr


@pytest.mark.parametrize("into", [".", "đã xếp"])
def test_organising_inside_the_input_twice_changes_nothing_the_second_time(run, folder, into):
    first = run("organise", folder, "--into", folder / into, "-k", 2)
    after = contents(folder)
    assert (first.returncode, len(after)) == (0, 20)
    assert run("organise", folder, "--into", folder / into, "-k", 2).stdout.startswith("Documents: 10 ")
    assert contents(folder) == after


def test_paths_work_as_the_shells_of_windows_pass_them(run, folder, tmp_path):
    (folder / "~$bong-da-01.txt").touch()
    home = dict.fromkeys(("HOME", "USERPROFILE"), str(tmp_path))
    done = run("organise", "~/tài liệu/*bong-da-0?.txt", "--into", '~/đã xếp"', "--out", "~/a.json", "-k", 1, env=home)
    assert (done.returncode, done.stderr) == (0, "")
    assert len(json.loads((tmp_path / "a.json").read_bytes())["documents"]) == len(contents(tmp_path / "đã xếp")) == 5
    done = run("cluster", f'{folder}" -k 2')
    assert (done.returncode, "before the closing quotation mark" in done.stderr) == (2, True)


def test_an_empty_name_is_not_the_current_folder(run, folder):
    done = run("organise", folder, "--into", "", cwd=folder)
    assert (done.returncode, len(contents(folder))) == (2, 10)


def test_a_report_may_be_in_vietnamese(run, folder, tmp_path):
    run("categorise", folder, "--out", tmp_path / "a.html", "--language", "vi")
    assert "Độ tin cậy" in (tmp_path / "a.html").read_text(encoding="utf-8")


def test_a_label_column_without_examples_is_wrong_usage(run, folder):
    done = run("cluster", folder, "--label-column", "Loại")
    assert (done.returncode, "needs --examples" in done.stderr) == (2, True)


def test_organise_refuses_a_bad_destination_before_it_reads(run, tmp_path):
    (tmp_path / "file").touch()
    done = run("organise", tmp_path / "missing", "--into", tmp_path / "file" / "sorted")
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert "is not a folder" in done.stderr


@posix
def test_a_disk_that_fills_while_copying_leaves_only_whole_files_and_a_second_run_finishes(run, folder, tmp_path):
    import resource

    long = folder / "ngan-hang-05.txt"
    long.write_bytes(long.read_bytes() + b" " * 3_000_000)
    command = "organise", folder, "--into", tmp_path / "sorted", "-k", 2
    whole = run(*command[:3], tmp_path / "whole", *command[4:])  # it also fills the cache, which the limit would stop
    done = run(*command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000, 2_000_000)))
    assert (whole.returncode, done.returncode, len(done.stderr.splitlines())) == (0, 1, 1)
    assert "no room on the disk" in done.stderr
    assert contents(tmp_path / "sorted").items() < contents(tmp_path / "whole").items()
    assert not list(tmp_path.rglob("*.part"))
    run(*command)
    assert contents(tmp_path / "sorted") == contents(tmp_path / "whole")


@pytest.mark.parametrize("case", ["one document", "copies only", "one group", "a category with no documents"])
def test_every_format_takes_the_odd_results_of_real_runs(folder, samples, tmp_path, case):
    documents = list(docmining.read(folder))
    if case == "a category with no documents":
        examples = [replace(one, label=one.name[:-7]) for one in docmining.read(samples) if one.name[-6:-4] > "10"]
        result = docmining.cluster(documents, examples=examples)
        assert result.groups[-1].size == 0
    else:
        copies = [replace(documents[0], name=f"{n}.txt") for n in range(3)]
        chosen = {"one document": documents[:1], "copies only": copies, "one group": documents}[case]
        result = docmining.cluster(chosen, 1 if case == "one group" else None, method="agnes")
    for suffix in reports.MEDIA_TYPES:
        reports.write(result, tmp_path / f"a{suffix}")
    page, summary = (tmp_path / "a.html").read_text("utf-8"), reports.summary(result)
    assert all(document.name in page and document.name in summary for document in result.documents)
    assert not re.search(r"\bnan\b", page)
    assert reports.organise(result, tmp_path / "sorted").copied == len(result.documents)


def test_a_wildcard_copies_spreadsheets_as_the_folder_does_and_leaves_out_the_earlier_copy(run, folder):
    (folder / "bảng.csv").write_text("Tên,Ý kiến\nAn,lãi suất vay cao\nBình,gửi tiết kiệm ở ngân hàng", "utf-8")
    run("organise", folder, "--into", folder.parent / "whole", "-k", 2)
    for _ in range(2):
        run("organise", folder / "*", "--into", folder / "sorted", "-k", 2)
        assert contents(folder / "sorted") == contents(folder.parent / "whole")
    assert len(list(folder.glob("sorted/*/bảng.csv"))) == 1


def test_a_dry_run_shows_the_plan_and_copies_nothing(run, folder, tmp_path):
    done = run("organise", folder, "--into", tmp_path / "out", "--layout", "{kind}/{number} {name}", "--dry-run")
    assert "Công văn/\n  42-UBND-VHXH bong-da-02.txt  <- bong-da-02.txt\n" in done.stdout
    assert "Would copy 10 files" in done.stdout
    assert not (tmp_path / "out").exists()
