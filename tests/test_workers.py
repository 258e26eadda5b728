import _thread
import os
import signal
import subprocess
import sys
import threading
import time

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reading.made import have_ended

from docmining import parallel
from docmining.errors import DocminingError
from docmining.parallel import Failure, blocks, process_map, thread_map


def outcomes(function, tasks, seconds=lambda _: 60):
    return [outcome for _, outcome in process_map(function, tasks, seconds)]


def test_outcomes_keep_their_order_and_no_worker_is_left():
    found = outcomes(lambda number: (time.sleep(number % 3 / 50), number, os.getpid()), range(12))
    assert [number for _, number, _ in found] == list(range(12))
    assert not any(psutil.pid_exists(pid) for *_, pid in found)


def test_workers_do_not_load_joblib_once_the_caller_has():
    import joblib  # noqa: F401

    assert outcomes(lambda name: name in sys.modules, ["joblib"]) == [False]


def test_tasks_are_taken_only_as_workers_come_free():
    tasks = iter(range(1000))
    assert next(process_map(abs, tasks, lambda _: 60)) == (0, 0)
    assert next(tasks) <= 2 * parallel.cores()


def test_a_crash_or_a_hang_is_blamed_on_its_own_task():
    def work(task):
        time.sleep({"slow": 0.3, "hang": 600}.get(task, 0))
        return os._exit(1) if task == "crash" else task

    found = outcomes(work, ["slow", "crash", "hang", "last"], lambda task: 1 if task == "hang" else 60)
    assert found == ["slow", Failure(hung=False), Failure(hung=True), "last"]


def test_a_slow_start_is_not_taken_for_a_hang(monkeypatch):
    monkeypatch.setattr(parallel, "_start_worker", lambda _: time.sleep(4))
    assert outcomes(abs, [-1], lambda _: 3) == [1]


def test_an_exception_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        outcomes(lambda number: 1 / number, [1, 0])


def test_workers_that_cannot_start_are_not_the_tasks_fault(monkeypatch):
    monkeypatch.setattr(parallel, "_start_worker", lambda _: os._exit(1))
    with pytest.raises(DocminingError, match="cannot start"):
        outcomes(abs, [1, 2])


def test_a_script_needs_no_main_guard_and_killing_it_ends_its_workers(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import time\n"
        "from docmining.parallel import process_map\n"
        "print('once', flush=True)\n"
        "for task, _ in process_map(time.sleep, [0, 600, 600], lambda _: 600):\n"
        "    print(task, flush=True)\n"
    )
    with psutil.Popen([sys.executable, script], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        lines = [process.stdout.readline().strip() for _ in range(2)]
        children = process.children(recursive=True)
        process.kill()
    assert lines == [b"once", b"0"]
    assert children
    assert have_ended(children)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no signal masks")
def test_even_the_first_workers_start_deaf_to_ctrl_c():
    script = (
        "import signal; from docmining.parallel import process_map\n"
        "[(_, mask)] = process_map(lambda _: signal.pthread_sigmask(signal.SIG_BLOCK, []), [0], lambda _: 60)\n"
        "print(*map(int, mask))"
    )
    assert str(int(signal.SIGINT)) in subprocess.check_output([sys.executable, "-c", script], text=True).split()


@given(st.integers(0, 50), st.integers(1, 9))
def test_blocks_on_threads_cover_a_range_in_order(count, size):
    parts = thread_map(range(count).__getitem__, blocks(count, size))
    assert [number for part in parts for number in part] == list(range(count))


def test_ctrl_c_gets_through_a_wait_that_no_signal_wakes():
    """So it is on Windows, and interrupt_main does the same on every system."""
    tasks = process_map(time.sleep, [0, 3600], lambda _: 3600)
    next(tasks)
    threading.Timer(0.1, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        next(tasks)
