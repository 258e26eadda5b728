"""Starting, stopping and killing the server."""

import os
import signal
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest
from reading.made import wait_until
from web.running import serve


@pytest.fixture(scope="module")
def many(few):
    return {f"{copy}/{name}": text + b" %d" % copy for name, text in few.items() for copy in range(100)}


def wait_until_at_work(server, url, past=()):
    """Any later stage will do, since a short one can pass between two looks."""
    while not (jobs := server.get(f"{url}/jobs")["jobs"]) or jobs[0]["stage"] in ("waiting", "starting", *past):
        assert jobs, "the job ended before it could be interrupted"
        time.sleep(0.005)


def test_killing_the_server_loses_no_upload_or_edit(tmp_path, few, many):
    with serve(tmp_path / "data") as server:
        token, edited = server.token, server.run("/collections", few, k=3)
        server.post(f"{edited}/groups/1/rename", title="Còn đây").raise_for_status()
        half = server.post("/collections", few, more=1).json()
        busy = server.post("/collections", many).json()["url"]
        wait_until_at_work(server, busy)
        workers = server.process.children(recursive=True)
        server.process.kill()
    alive = psutil.wait_procs(workers, 10, lambda worker: None)[1]
    assert workers
    assert all(worker.status() == psutil.STATUS_ZOMBIE for worker in alive)

    with serve(tmp_path / "data") as server:  # and again, later in the same job
        wait_until_at_work(server, busy, past=["reading"])
        server.process.kill()

    with serve(tmp_path / "data") as server:
        assert server.token == token
        assert server.get(edited)["groups"][0]["title"] == "Còn đây"
        assert server.wait(busy) == []
        assert server.get(busy)["documents"] == len(many)
        assert server.get(f"{busy}/search", q="txt")["total"] == len(many)
        assert "An upload is not finished" in server.client.get(half["url"]).text
        server.run(f"{half['url']}/jobs/{half['job']}/retry")
        assert server.get(half["url"])["documents"] == len(few)


def test_a_kill_between_the_groups_and_the_search_index_loses_nothing(tmp_path, many):
    with serve(tmp_path / "data") as server:
        url = server.run("/collections", many)
        groups = server.get(url)["groups"]
        server.process.kill()
    with serve(tmp_path / "data") as server:
        assert server.get(url)["groups"] == groups
        assert server.get(f"{url}/search", q="txt")["total"] == len(many)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such signals between processes")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=["Ctrl-C", "kill"])
def test_a_server_that_is_asked_to_stop_ends_well_and_quietly(tmp_path, many, capfd, number):
    with serve(tmp_path / "data") as server:
        wait_until_at_work(server, server.post("/collections", many).json()["url"])
        workers = server.process.children()
        server.process.send_signal(number)
        assert server.process.wait(60) == 0
    assert all(worker.status() == psutil.STATUS_ZOMBIE for worker in psutil.wait_procs(workers, 10)[1])
    assert capfd.readouterr().err == ""


def test_a_killed_worker_leaves_a_job_to_retry(server, many):
    started = server.post("/collections", many).json()
    wait_until_at_work(server, started["url"])
    for worker in server.workers():
        with suppress(psutil.NoSuchProcess):  # a launcher takes its Python with it
            worker.kill()
    [job] = server.wait(started["url"])
    assert "Nothing is lost" in job["error"]
    server.run(f"{started['url']}/jobs/{job['id']}/retry")
    assert server.get(started["url"])["documents"] == len(many)


def test_deleting_a_collection_in_the_middle_of_its_job(server, many):
    started = server.post("/collections", many).json()
    wait_until_at_work(server, started["url"])
    server.post(f"{started['url']}/delete").raise_for_status()
    assert not list(server.folder.rglob(started["collection"]))
    assert not list((server.folder / "scratch").iterdir())
    assert server.client.get(started["url"]).status_code == 404


def test_what_stands_in_the_way_of_starting_is_named(server, run, tmp_path):
    (tmp_path / "thesis.docx").touch()
    port = server.address.rpartition(":")[2]
    for options, cause in [
        (["--data", tmp_path], "holds other files"),
        (["--data", tmp_path / "new", "--port", port], "Cannot listen"),
    ]:
        outcome = run("serve", "--no-browser", *options, timeout=60)
        assert (outcome.returncode, cause in outcome.stderr) == (1, True)


needs_a_size_limit = pytest.mark.skipif(sys.platform != "linux", reason="a limit on files stands in for a full disk")


@contextmanager
def little_room(processes, size):
    for process in processes:
        process.rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))
    yield
    for process in processes:
        process.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY,) * 2)


@needs_a_size_limit
def test_work_that_a_full_disk_stopped_goes_on_when_there_is_room(tmp_path, few):
    with serve(tmp_path / "data") as server:
        with little_room(server.process.children(), 1000):
            url = server.post("/collections", few).json()["url"]
            wait_until(lambda: "goes on by itself" in server.client.get(url).text)
        wait_until(lambda: server.get(url)["documents"] == len(few))


@needs_a_size_limit
@pytest.mark.parametrize(("size", "code"), [(3_000_000, "upload_no_room"), (200_010, "data_folder_failed")])
def test_an_upload_to_a_full_disk_is_told_so(tmp_path, size, code):
    with serve(tmp_path / "data") as server:
        with little_room([server.process], 200_000):
            assert server.post("/collections", {"a.txt": b"a" * size}).json()["code"] == code
        assert server.get("/collections")["collections"] == []
