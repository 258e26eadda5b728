import os
import signal
import subprocess
import sys
import tracemalloc

import psutil
import pytest
from reading import made
from reading.made import LINES, TEXT, outcomes, saved

from docmining import limits, read
from docmining.reading import stream


def readers(path):
    return set(read(path).digest(lambda _: os.getpid()))


def test_a_little_plain_text_starts_no_process(samples):
    assert readers(samples) == {os.getpid()}


@pytest.mark.parametrize("name", ["a.rtf", "a.txt", "a.html"])
def test_a_native_parser_runs_in_a_worker_whatever_the_name(tmp_path, name):
    assert os.getpid() not in readers(saved(tmp_path, {name: made.as_rtf(LINES)}) / name)


def test_workers_give_the_same_documents_in_the_same_order(samples, monkeypatch):
    inline, steps = list(read(samples)), []
    monkeypatch.setattr(stream, "BATCH_EFFORT", 5000)
    batches = list(read(samples).digest(list, lambda *step: steps.append(step)))
    assert len(batches) > stream.INLINE_BATCHES
    assert [document for batch in batches for document in batch] == inline
    assert steps[-1] == ("reading", len(inline), len(inline))


def test_a_crash_or_a_hang_costs_that_file_alone(tmp_path, monkeypatch, capfd):
    monkeypatch.setattr(limits, "READING_SECONDS", 10)  # room for a worker to start on a busy machine
    saved(tmp_path, {f"{name}.rtf": made.as_rtf(LINES) for name in ("a", "crash", "d", "hang", "z")})
    assert outcomes(one for batch in read(tmp_path).digest(made.faulty_parser) for one in batch) == {
        **dict.fromkeys(["a.rtf", "d.rtf", "z.rtf"], TEXT),
        "crash.rtf": "reader_crashed",
        "hang.rtf": "reader_hung",
    }
    assert capfd.readouterr().err == ""


def test_cancelling_ends_the_workers_while_the_exception_lives(tmp_path):
    def cancel(stage, done, total):
        if done:
            raise InterruptedError

    saved(tmp_path, {"a.rtf": made.as_rtf(LINES)})
    idle = set(psutil.Process().children())  # the worker that draws pages or unpacks archives waits a while for more
    with pytest.raises(InterruptedError) as _kept:
        list(read(tmp_path).digest(list, cancel))
    started = set(psutil.Process().children()) - idle
    assert not [child for child in started if "LokyProcess" in " ".join(child.cmdline())]


def test_a_long_table_is_streamed(tmp_path, monkeypatch):
    monkeypatch.setattr(stream, "BATCH_EFFORT", 200_000)
    monkeypatch.setattr(stream, "cores", lambda: 2)
    monkeypatch.setattr("docmining.parallel.cores", lambda: 2)
    path = saved(tmp_path, {"a.csv": "id;text\n" + f"1;{LINES[1] * 10}\n" * 50_000}) / "a.csv"
    tracemalloc.start()
    try:
        assert sum(read(path).digest(len)) == 50_000
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 2
    finally:
        tracemalloc.stop()


@pytest.mark.skipif(os.name == "nt", reason="sends a signal to a process group")
@pytest.mark.parametrize(
    ("name", "ending"), [("SIGINT", (1, b"docmining: Stopped at your request.")), ("SIGKILL", (-9, b""))]
)
def test_stopping_leaves_no_worker_and_at_most_one_line(tmp_path, name, ending):
    saved(tmp_path, {f"{number}.rtf": made.as_rtf(LINES * 10) for number in range(500)})
    command = [sys.executable, "-m", "docmining", "text", tmp_path]
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True) as process:
        process.stdout.readline()  # it cannot finish, since nobody reads the rest
        workers = process.children(recursive=True)
        os.killpg(process.pid, signal.SIGINT) if name == "SIGINT" else process.kill()
        _, errors = process.communicate(timeout=60)
    assert (process.returncode, errors.strip()) == ending
    assert workers
    assert made.have_ended(workers)
