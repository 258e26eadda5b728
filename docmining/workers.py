"""Parallel maps: processes for Python code and parsers, threads for blocks of array arithmetic."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Any, TypeVar

import loky

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

# Each worker repeats some setting-up, and past this many the parent cannot take their results fast enough.
MOST_WORKERS = 12


@dataclass(frozen=True)
class Failure:
    """Stands for the outcome of a task that killed its worker or ran out of time."""

    hung: bool


@cache
def cores() -> int:
    return min(loky.cpu_count(), MOST_WORKERS)


def process_map(
    function: Callable[[Task], Outcome], tasks: Iterable[Task], seconds: Callable[[Task], float]
) -> Iterator[tuple[Task, Outcome | Failure]]:
    """Yield each task with its outcome, in order, taking tasks only as workers come free.

    `seconds` gives a task's time limit. A task that crashes or hangs costs only itself. Workers are fresh
    interpreters that do not import the caller's script, and none outlives the iteration.
    """
    tasks = iter(tasks)
    waiting: deque[tuple[Task, Future[Outcome]]] = deque()
    pool = _Pool()
    try:
        while True:
            waiting.extend((task, pool.submit(function, task)) for task in islice(tasks, 2 * cores() - len(waiting)))
            if not waiting:
                return
            task, future = waiting.popleft()
            outcome = _wait(future, seconds(task))
            if isinstance(outcome, Failure):
                pool.stop()
                if not outcome.hung:  # a crash breaks the whole pool, so only a run alone shows whose it was
                    outcome = _wait(pool.submit(function, task), seconds(task))
                    pool.stop()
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
    try:
        return future.result(seconds)
    except TimeoutError:
        return Failure(hung=True)
    except BrokenExecutor:
        return Failure(hung=False)


class _Pool:
    """Worker processes that start on first use, and again after a stop."""

    def __init__(self) -> None:
        self._executor: Any = None

    def submit(self, function: Callable[[Task], Outcome], task: Task) -> Future[Outcome]:
        if self._executor is None:
            self._executor = loky.ProcessPoolExecutor(cores(), env={"OPENBLAS_NUM_THREADS": "1"})
        try:
            return self._executor.submit(function, task)
        except BrokenExecutor as error:
            broken: Future[Outcome] = Future()
            broken.set_exception(error)
            return broken

    def stop(self) -> None:
        if self._executor is not None:
            self._executor.shutdown(kill_workers=True)
            self._executor = None
