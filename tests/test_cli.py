"""The command line and plain scripts, each in a process of its own."""

import json
import os
import random
import re
import signal
import subprocess
import sys
import time
import tomllib
from pathlib import Path

import psutil
import pytest

from docmining.translations import translations


@pytest.fixture(scope="module")
def large(tmp_path_factory, topics):
    """More text than is read without workers, and more documents than the neighbour graph links."""
    folder, draw = tmp_path_factory.mktemp("large"), random.Random(0)
    words = [" ".join(each).split() for each in topics.values()]
    for number in range(4500):
        starts = (draw.randrange(len(words[number % 8]) - 30) for _ in range(20))
        text = " ".join(word for start in starts for word in words[number % 8][start : start + 30])
        (folder / f"{number}.txt").write_text(text, encoding="utf-8")
    return folder


def test_json_has_the_promised_fields_and_bad_files_are_listed(run, texts, tmp_path):
    (tmp_path / "tin").mkdir()
    for number, text in enumerate(texts[:26]):
        (tmp_path / "tin" / f"{number}.txt").write_text(text, encoding="utf-8")
    (tmp_path / "rỗng.txt").touch()
    (tmp_path / "hỏng.docx").write_bytes(b"PK\x03\x04 cut short")
    done = run("cluster", tmp_path, "-k", 2, "--out", "-")
    found = json.loads(done.stdout)
    assert (done.returncode, found["format"]) == (0, 1)
    assert found["groups"][0].keys() >= {"id", "title", "terms", "size"}
    assert found["documents"][0].keys() >= {"name", "group", "title", "fit", "duplicate_of"}
    assert found["documents"][0]["name"] == "tin/0.txt"
    assert {one["name"] for one in found["skipped"] if one["reason"]} == {"rỗng.txt", "hỏng.docx"}


@pytest.mark.parametrize("env", [{"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0"}, {"PYTHONIOENCODING": "cp1252"}], ids=str)
def test_vietnamese_prints_through_a_pipe_under_any_locale(run, samples, env):
    assert "Bóng đá" in run("cluster", samples, env=env | {"PYTHONUTF8": "0"}).stdout


@pytest.mark.parametrize("options", [[], ["--method", "agnes", "-k", 8]], ids=str)
def test_the_number_of_cores_changes_nothing(run, large, options):
    one, three = (
        run("cluster", large, *options, "--out", "-", env={"LOKY_MAX_CPU_COUNT": cores, "OPENBLAS_NUM_THREADS": cores})
        for cores in "13"
    )
    assert len(json.loads(one.stdout)["groups"]) == 8
    assert one.stdout == three.stdout


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["-k", 500], 1, "104 distinct"),
        (["-k", 0], 2, "-k"),
        (["--linkage", "ward"], 2, "agnes"),
        (["--out", "result.pdf"], 2, "result.pdf"),
        (["--save", "nowhere/m.dmodel"], 1, "nowhere"),
    ],
)
def test_failures_name_their_cause_without_a_traceback(run, samples, tmp_path, arguments, status, cause):
    done = run("cluster", samples, *arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (status, "")
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


def test_debug_shows_the_traceback(run, samples):
    assert "Traceback" in run("cluster", samples, "-k", 500, "--debug").stderr


def test_help_imports_no_heavy_library(run):
    done = run("--help", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "cluster" in done.stdout
    assert not {"numpy", "flask", "sklearn", "babel"} & {
        line.rpartition("|")[2].strip() for line in done.stderr.splitlines()
    }


def test_nothing_is_written_to_the_home_folder(run, samples, tmp_path):
    homes = dict.fromkeys(("HOME", "USERPROFILE", "XDG_CACHE_HOME", "LOCALAPPDATA"), str(tmp_path))
    assert run("cluster", samples, env=homes).returncode == 0
    assert not list(tmp_path.iterdir())


def test_a_script_needs_no_main_guard_under_spawn(large, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import multiprocessing, sys, docmining\n"
        "multiprocessing.set_start_method('spawn')\n"
        "print('started')\n"
        "print(len(docmining.cluster(docmining.read(sys.argv[1]), k=8).groups))\n"
    )
    done = subprocess.run([sys.executable, script, large], capture_output=True, text=True)
    assert (done.stdout.split(), done.stderr) == (["started", "8"], "")


@pytest.fixture(scope="module")
def job_seconds(run, large):
    start = time.perf_counter()
    run("cluster", large, check=True)
    return time.perf_counter() - start


@pytest.mark.skipif(os.name == "nt", reason="a test cannot press Ctrl-C for another process on Windows")
@pytest.mark.parametrize("share", [0, 0.15, 0.35])
def test_ctrl_c_leaves_one_line_no_file_and_no_worker(large, tmp_path, job_seconds, share):
    command = [sys.executable, "-m", "docmining", "cluster", large, "--out", tmp_path / "result.xlsx"]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        while len(workers := process.children()) < 3:
            assert process.poll() is None
            time.sleep(0.01)
        time.sleep(share * job_seconds)
        os.killpg(process.pid, signal.SIGINT)
        assert process.stderr.read().strip() == "docmining: Stopped at your request."
    assert process.returncode == 1
    assert not list(tmp_path.iterdir())
    assert all(worker.status() == psutil.STATUS_ZOMBIE for worker in psutil.wait_procs(workers, 5)[1])


@pytest.mark.parametrize(("system", "option"), [("vi_VN.UTF-8", []), ("en_GB.UTF-8", ["--language=vi"])])
def test_the_terminal_speaks_vietnamese(run, tmp_path, system, option):
    (tmp_path / "a.txt").touch()
    told = run("cluster", tmp_path, *option, env={"LANGUAGE": system}).stderr
    assert translations("vi").gettext("The file is empty.") in told
    assert "could not" not in told


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        ("--help", "Chia tài liệu thành các nhóm có tên."),
        ("organise --help", "[bắt buộc]"),
        ("clustre", "Không có lệnh 'clustre'."),
        ("cluster --ou", "Có phải bạn muốn gõ"),
        ("cluster -k ba", "'ba' không phải là số nguyên."),
        ("cluster --method x", "'x' không nằm trong số"),
        ("organise x", "Thiếu tùy chọn '--into'."),
    ],
)
def test_help_and_wrong_usage_are_in_vietnamese(run, arguments, told):
    done = run("--language", "vi", *arguments.split())
    assert told in " ".join((done.stdout + done.stderr).split())
    assert not re.search(r"Usage|Options|Commands|Error|Try|Show|default|\bthe\b", done.stdout + done.stderr)


def test_every_package_is_listed_for_the_wheel():
    """An editable install finds one that is not."""
    root = Path(__file__).parents[1]
    listed = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["packages"]
    assert {".".join(path.parent.relative_to(root).parts) for path in root.glob("docmining/**/*.py")} <= set(listed)
