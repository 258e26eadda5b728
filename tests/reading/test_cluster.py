"""Reading on a real Dask scheduler and its workers, all on loopback."""

import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
import pytest
from reading import made
from reading.made import LINES, TEXT, outcomes, saved

import docmining
from docmining import limits, read
from docmining.errors import DocminingError, UsageError
from docmining.reading import dask_cluster, stream

distributed = pytest.importorskip("distributed")


@contextmanager
def dask(folder, *arguments):
    command = [sys.executable, "-m", "dask", *map(str, arguments), "--host", "127.0.0.1", "--no-dashboard"]
    command += ["--dashboard-address", "127.0.0.1:0"]
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    with psutil.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            with suppress(psutil.NoSuchProcess):
                for one in process, *process.children(recursive=True):
                    one.kill()


@contextmanager
def scheduler(folder):
    note = folder / "scheduler.json"
    with dask(folder, "scheduler", "--port", 0, "--scheduler-file", note) as process:
        assert made.wait_until(lambda: note.exists() and note.read_text().endswith("}"))
        yield json.loads(note.read_text())["address"], process


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """The address, and a worker that nothing will restart. The other worker is a daemon under a nanny."""
    folder = tmp_path_factory.mktemp("dask")
    with ExitStack() as stack:
        address, _ = stack.enter_context(scheduler(folder))
        stack.enter_context(dask(folder, "worker", address, "--nthreads", 1))
        mortal = stack.enter_context(dask(folder, "worker", address, "--nthreads", 1, "--no-nanny"))
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, mortal


def test_the_command_gives_the_same_result(cluster, samples, run):
    here, there = (run("cluster", samples, "-k", 8, "--out", "-", *more) for more in ([], ["--scheduler", cluster[0]]))
    assert (there.returncode, there.stdout, there.stderr) == (0, here.stdout, here.stderr)


def test_workers_need_not_see_the_files(cluster, tmp_path):
    path = saved(tmp_path, {"a.docx": made.as_docx(LINES)}) / "a.docx"

    class Vanishing:
        """A function that deletes the file as it reaches the worker."""

        def __reduce__(self):
            return eval, (f"__import__('pathlib').Path({str(path)!r}).unlink(missing_ok=True) or list",)

    [batch] = read(path, scheduler=cluster[0]).digest(Vanishing())
    assert (outcomes(batch), path.exists()) == ({"a.docx": TEXT}, False)


def test_a_crash_or_a_hang_costs_one_file_and_no_worker(cluster, tmp_path, monkeypatch):
    address, mortal = cluster
    monkeypatch.setattr(limits, "READING_SECONDS", 10)  # room for a worker to start on a busy machine
    saved(tmp_path, {"a.txt": "Mưa", "crash.txt": "Gió", "hang.txt": "Bão"})
    batches = read(tmp_path, scheduler=address).digest(made.faulty_parser)
    found = outcomes(one for batch in batches for one in batch)
    assert found == {"a.txt": "Mưa", "crash.txt": "reader_crashed", "hang.txt": "reader_hung"}
    assert mortal.poll() is None


def test_another_version_on_a_worker_is_refused(cluster, samples, monkeypatch):
    ours = os.getpid()
    monkeypatch.setattr(dask_cluster, "version", lambda _: "1" if os.getpid() == ours else "2")
    with pytest.raises(DocminingError, match="does not have docmining 1"):
        list(read(samples, scheduler=cluster[0]))


def test_a_worker_killed_mid_run_changes_nothing(cluster, samples, monkeypatch):
    address, mortal = cluster
    expected, orphans = docmining.cluster(read(samples), k=8), []
    monkeypatch.setattr(stream, "BATCH_EFFORT", 2000)

    def kill(stage, done, total):
        if stage == "reading" and done > 20 and mortal.poll() is None:
            orphans.extend(mortal.children(recursive=True))
            mortal.kill()
            mortal.wait()

    assert docmining.cluster(read(samples, scheduler=address), k=8, progress=kill) == expected
    assert orphans
    assert made.have_ended(orphans)


def test_a_cluster_without_workers_or_that_dies_is_explained(tmp_path, samples, monkeypatch):
    monkeypatch.setattr(dask_cluster, "CONNECT_SECONDS", 3)
    with scheduler(tmp_path) as (address, process):
        with monkeypatch.context() as patch:
            patch.setattr(limits, "CLUSTER_WAIT_SECONDS", 0)
            with pytest.raises(DocminingError, match="has no workers"):
                list(read(samples, scheduler=address))
        monkeypatch.setattr(stream, "BATCH_EFFORT", 2000)
        with dask(tmp_path, "worker", address, "--nthreads", 1, "--no-nanny"):
            documents = iter(read(samples, scheduler=address))
            next(documents)
            process.kill()
            with pytest.raises(DocminingError, match="stopped working"):
                list(documents)


def test_a_wrong_address_is_explained(samples, monkeypatch):
    monkeypatch.setattr(dask_cluster, "CONNECT_SECONDS", 1)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(DocminingError, match="No Dask scheduler answers"):
            list(read(samples, scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}"))
    with pytest.raises(UsageError, match="not the address"):
        list(read(samples, scheduler="nonsense://"))


def test_without_dask_it_says_how_to_install_it(samples, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(DocminingError, match=r"pip install .*\[dask\]"):
        read(samples, scheduler="nonsense://")
