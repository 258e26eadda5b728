"""Parallel maps: processes for Python code and parsers, threads for blocks of array arithmetic."""

import atexit
import ctypes
import gc
import math
import os
import signal
import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from itertools import islice
from typing import Any, TypeVar

import loky
import psutil
from loky.backend.context import LokyContext

from docmining.errors import DocminingError

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

# Each worker repeats some setting-up, and past this many the parent cannot take their results fast enough.
MOST_WORKERS = 12
START_SECONDS = 120  # a virus scanner may inspect every library that a new process loads
WAKE_SECONDS = 0.2  # on Windows, Ctrl-C is noticed only between waits
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # as malloc.h numbers them
_KEPT_BYTES, _LARGEST_KEPT_ARRAY = 256 << 20, 32 << 20

_early: list["Pool"] = []
# loky replaces a worker that has grown, as one does after large scans, and would warn the user of a leak.
warnings.filterwarnings("ignore", "A worker (was restarted|stopped)", module="loky")


@dataclass(frozen=True)
class Failure:
    """Stands for the outcome of a task that killed its worker or ran out of time."""

    hung: bool


@cache
def cores() -> int:
    return min(loky.cpu_count(), MOST_WORKERS)


def keep_freed_memory() -> None:
    """Or else glibc hands each large array back to the system, and then faults the same pages in for the next."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_MMAP_THRESHOLD, _LARGEST_KEPT_ARRAY)
        mallopt(_M_TRIM_THRESHOLD, _KEPT_BYTES)


def start_early(module: str) -> None:
    """Start the workers of the next `process_map`, which then load a module while this process loads its own."""
    _early.append(pool := Pool(cores()))
    atexit.register(pool.stop)
    pool.preload(module)


def process_map(
    function: Callable[[Task], Outcome], tasks: Iterable[Task], seconds: Callable[[Task], float]
) -> Generator[tuple[Task, Outcome | Failure], None, None]:
    """Yield each task with its outcome, in order, taking tasks only as workers come free.

    `seconds` gives a task's time limit. A task that crashes or hangs costs only itself. Workers are fresh
    interpreters that do not import the caller's script, and none outlives the iteration.
    """
    tasks = iter(tasks)
    waiting: deque[tuple[Task, Future[Outcome]]] = deque()
    pool = _early.pop() if _early else Pool(cores())
    try:
        while True:
            waiting.extend((task, pool.submit(function, task)) for task in islice(tasks, 2 * cores() - len(waiting)))
            if not waiting:
                return
            task, future = waiting.popleft()
            pool.wait_for_start()
            outcome = _wait(future, seconds(task))
            if isinstance(outcome, Failure):
                pool.stop()
                if not outcome.hung:  # a crash breaks the whole pool, so only a run alone shows whose it was
                    outcome = pool.run_alone(function, task, seconds(task))
                waiting = deque((other, pool.submit(function, other)) for other, _ in waiting)
            yield task, outcome
    finally:
        pool.stop()


def thread_map(function: Callable[[Task], Outcome], tasks: Iterable[Task]) -> list[Outcome]:
    """Map over threads. It pays only where the function spends its time inside numpy or scipy."""
    tasks = list(tasks)
    if len(tasks) < 2:
        return [function(task) for task in tasks]
    pool = ThreadPoolExecutor(cores())
    try:
        return list(pool.map(function, tasks))
    finally:
        pool.shutdown(cancel_futures=True)


def blocks(count: int, size: int) -> list[slice]:
    """Cut a range into slices. A size that ignores the number of cores keeps results the same on every machine."""
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def _wait(future: Future[Outcome], seconds: float) -> Outcome | Failure:
    # Counting short waits, and not the clock's time, also spares a task during which the laptop slept.
    if not any(wait([future], WAKE_SECONDS).done for _ in range(math.ceil(seconds / WAKE_SECONDS))):
        return Failure(hung=True)
    try:
        return future.result()
    except BrokenExecutor:
        return Failure(hung=False)


class Pool:
    """Worker processes that start on first use, and again after a stop or after `idle_seconds` without work."""

    def __init__(self, size: int, idle_seconds: float | None = None) -> None:
        self._size = size
        self._idle_seconds = idle_seconds
        self._executor: Any = None
        self._started: Future[bool] = Future()
        if idle_seconds:  # such a pool has no owner to stop it
            atexit.register(self.stop)

    def submit(self, function: Callable[[Task], Outcome], task: Task) -> Future[Outcome]:
        if self._executor is None:  # outside `_interrupts_masked`, as loky unblocks Ctrl-C when it starts its tracker
            self._executor = loky.ProcessPoolExecutor(
                self._size,
                context=LokyContext(),  # scikit-learn's copy of loky takes over the default, and is slower to start
                timeout=self._idle_seconds,
                initializer=_start_worker,
                initargs=(os.getpid(),),
                env={"OPENBLAS_NUM_THREADS": "1"},
            )
            self._started = self.submit(bool, function)  # to receive the function, a worker must load its libraries
        try:
            with _interrupts_masked():
                return self._executor.submit(function, task)
        except BrokenExecutor as error:
            broken: Future[Outcome] = Future()
            broken.set_exception(error)
            return broken

    def preload(self, module: str) -> None:
        for _ in range(self._size):
            self._started = self.submit(_load, module)

    def wait_for_start(self) -> None:
        """The time that a worker takes to start must not count against a task."""
        _wait(self._started, START_SECONDS)

    def run_alone(self, function: Callable[[Task], Outcome], task: Task, seconds: float) -> Outcome | Failure:
        """Run a task in a pool that has no other, so that a failure is certainly its own."""
        if self._executor is None and isinstance(_wait(self.submit(bool, 0), START_SECONDS), Failure):
            self.stop()
            raise DocminingError("workers_failed")  # or else every file would be blamed in turn
        outcome = _wait(self.submit(function, task), seconds)
        if isinstance(outcome, Failure):
            self.stop()
        return outcome

    def stop(self) -> None:
        if self._executor is not None:
            self._executor.shutdown(kill_workers=True)
            self._executor = None


@contextmanager
def _interrupts_masked() -> Iterator[None]:
    """A process started meanwhile inherits the mask, so Ctrl-C cannot make it print a traceback as it starts."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # loky starts it with the first worker, and starting it lifts the mask
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _load(module: str) -> bool:
    return bool(import_module(module))


def _start_worker(parent: int) -> None:
    gc.set_threshold(100_000)  # reading makes many objects and hardly any cycles
    keep_freed_memory()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches every process; the parent decides
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # what a crashing parser prints would only alarm the user
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """A parent that is killed outright has no chance to stop its workers."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(1)
