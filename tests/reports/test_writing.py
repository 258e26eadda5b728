import errno
import json
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from reports.made import grouping

from docmining import reports
from docmining.categories import keyword_model
from docmining.cli.output_options import deliver, progress_bar
from docmining.errors import DocminingError, UsageError
from docmining.files import writing

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions, links or limits")


def refusal(path, inputs=()):
    with pytest.raises(DocminingError) as caught:
        reports.check_outputs([path], inputs)
    assert str(path) in str(caught.value)
    return caught.value.message.code


def test_bad_outputs_are_refused(tmp_path):
    (tmp_path / "folder.json").mkdir()
    assert refusal(tmp_path / "folder.json") == "output_is_folder"
    assert refusal(tmp_path / "missing" / "a.json") == "output_folder_missing"
    with pytest.raises(UsageError, match=r"\.xlsx"):
        reports.check_outputs([tmp_path / "a.pdf"])


def test_a_model_replaces_nothing_but_a_model(tmp_path):
    with pytest.raises(UsageError, match="use --out"):
        reports.check_model_output(tmp_path / "kết quả.XLSX")
    path = tmp_path / "hồ sơ.zip"
    path.write_bytes(b"PK\3\4 the user's own")
    with pytest.raises(DocminingError, match="did not write it"):
        reports.check_model_output(path)
    path.unlink()
    keyword_model("[Lúa]\ngạo, thóc").save(path)
    reports.check_model_output(path)


def test_good_outputs_pass_and_leave_nothing_behind(tmp_path):
    reports.check_outputs(["-", tmp_path / "Kết quả.XLSX"], [tmp_path, "https://example.com/a"])
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(os.name != "posix" or os.geteuid() == 0, reason="the folder must really be read-only")
def test_a_read_only_folder_or_file_is_refused(tmp_path):
    (tmp_path / "closed").mkdir(0o500)
    (tmp_path / "a.csv").touch(0o400)
    assert refusal(tmp_path / "closed" / "a.json") == "output_folder_read_only"
    assert refusal(tmp_path / "a.csv") == "output_locked"


@pytest.mark.parametrize("suffix", reports.MEDIA_TYPES)
def test_an_output_replaces_an_earlier_report_but_never_an_input(tmp_path, suffix):
    (tmp_path / "sub").mkdir()
    path = tmp_path / "sub" / f"a{suffix}"
    path.write_text("the user's own")
    assert refusal(path, [tmp_path]) == "output_is_input"
    reports.write(grouping(), path, force=True)
    reports.check_outputs([path], [tmp_path])
    assert refusal(path, [tmp_path / "sub" / ".." / "sub" / path.name]) == "output_is_input"


@posix
def test_a_link_does_not_hide_an_input(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.csv").write_text("the user's own")
    (tmp_path / "out.csv").symlink_to(tmp_path / "in" / "a.csv")
    assert refusal(tmp_path / "out.csv", [tmp_path / "in"]) == "output_is_input"


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space")])
def test_a_failed_write_leaves_the_old_file(tmp_path, failure):
    path = tmp_path / "a.json"
    path.write_text("old")

    def fail():
        with writing(path) as stream:
            stream.write(b"half")
            raise failure

    with pytest.raises((KeyboardInterrupt, DocminingError)):
        fail()
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("a.json", "old")]


@posix
@pytest.mark.parametrize("suffix", reports.MEDIA_TYPES)
def test_a_disk_that_fills_gives_one_line_and_no_file(tmp_path, suffix):
    script = """
import resource, sys
from reports.made import blobs
from docmining import DocminingError, reports
resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
try:
    reports.write(blobs(100, 2), sys.argv[1])
except DocminingError as error:
    sys.exit(str(error))
"""
    path = tmp_path / f"a{suffix}"
    command = [sys.executable, "-B", "-c", script, path]
    done = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[1])
    assert done.stderr == f"There is no room on the disk for {path}. Free some space, or name another place.\n"
    assert list(tmp_path.iterdir()) == []


def test_a_file_that_excel_holds_open_is_explained(tmp_path, monkeypatch):
    def held(*_):
        raise PermissionError(errno.EACCES, "Access is denied")

    (tmp_path / "a.xlsx").touch()
    monkeypatch.setattr("os.replace", held)
    with pytest.raises(DocminingError, match="open in a program such as Excel"):
        reports.write(grouping(), tmp_path / "a.xlsx")


@posix
def test_a_private_file_stays_private(tmp_path):
    (tmp_path / "a.csv").touch(0o600)
    reports.write(grouping(), tmp_path / "a.csv")
    assert stat.S_IMODE((tmp_path / "a.csv").stat().st_mode) == 0o600


def test_skipped_files_are_listed_wherever_the_result_goes(tmp_path, capsys):
    deliver(grouping(), [])
    out, err = capsys.readouterr()
    assert ("trống.txt: The file is empty." in out, err) == (True, "")
    deliver(grouping(), ["-", str(tmp_path / "a.json")])
    out, err = capsys.readouterr()
    assert json.loads(out) == json.loads((tmp_path / "a.json").read_bytes())
    assert "trống.txt: The file is empty." in err


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_only_on_a_terminal(capsys, monkeypatch, terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    with progress_bar() as progress:
        progress("reading", 500, 2000)
        progress("grouping", 0, 0)
    shown = capsys.readouterr().err
    assert all(part in shown for part in ("Reading  25%", "500/2,000", "Grouping…")) if terminal else shown == ""
