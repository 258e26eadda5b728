"""The parallel map on a Dask cluster."""

import logging
import multiprocessing
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from importlib.metadata import version
from importlib.util import find_spec
from itertools import islice
from typing import Any

from docmining import limits
from docmining.errors import DocminingError, UsageError
from docmining.parallel import Failure, Outcome, Pool, Task

CONNECT_SECONDS = 10
IDLE_SECONDS = 20  # after which a Dask worker's reading process ends

_this_thread = threading.local()


def require_dask() -> None:
    if find_spec("distributed") is None:
        raise DocminingError("dask_missing")


class Cluster:
    """A connection to a scheduler. The cluster itself is the user's, and is left running."""

    def __init__(self, client: Any, address: str) -> None:
        self._client = client
        self._address = address
        self._checked: set[str] = set()

    def map(
        self, function: Callable[[Task], Outcome], tasks: Iterable[Task], seconds: Callable[[Task], float]
    ) -> Iterator[tuple[Task, Outcome | Failure]]:
        """Like `process_map`. Dask gives the tasks of a worker that dies to another."""
        tasks = iter(tasks)
        waiting: deque[tuple[Task, Any]] = deque()
        while True:
            for task in islice(tasks, max(0, 2 * self._threads() - len(waiting))):
                # As one opaque call, because Dask would search plain arguments for tasks of its own.
                call = partial(_run_apart, function, task, seconds(task))
                with self._explained():
                    waiting.append((task, self._client.submit(call, key=f"docmining-{uuid.uuid4().hex}")))
            if not waiting:
                return
            task, future = waiting.popleft()
            yield task, self._outcome(future)

    def _outcome(self, future: Any) -> Any:
        while True:
            with self._explained():
                try:
                    return future.result(timeout=2)
                except TimeoutError:
                    pass
            self._threads()

    def _threads(self) -> int:
        """How many tasks the cluster can run at once. Without workers Dask would wait for ever."""
        deadline = time.monotonic() + limits.CLUSTER_WAIT_SECONDS
        with self._explained():
            while not (threads := self._client.nthreads()):
                if time.monotonic() > deadline:
                    raise DocminingError("dask_no_workers", address=self._address)
                time.sleep(0.2)
            self._check_versions([worker for worker in threads if worker not in self._checked])
        return sum(threads.values())

    def _check_versions(self, workers: list[str]) -> None:
        if not workers:
            return
        ours = version("docmining")
        for worker, theirs in self._client.run(version, "docmining", workers=workers, on_error="return").items():
            if theirs != ours and not isinstance(theirs, OSError):  # one that has just died does no harm
                raise DocminingError("dask_version", worker=worker, version=ours)
        self._checked.update(workers)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        from distributed import KilledWorker

        try:
            yield
        except Exception as error:
            if isinstance(error, OSError | CancelledError | KilledWorker) or self._client.status != "running":
                raise DocminingError("dask_lost", address=self._address) from error
            raise


@contextmanager
def connect(address: str) -> Iterator[Cluster]:
    import dask.config
    from distributed import Client

    log = logging.getLogger("distributed")
    level = log.level
    log.setLevel(logging.CRITICAL + 1)  # it logs a traceback for each fault that we explain in one line
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except OSError as error:
        raise DocminingError("dask_unreachable", address=address) from error
    except (ValueError, TypeError) as error:
        raise UsageError("dask_address", address=address) from error
    else:
        # Tasks carry their files, which Dask would warn of as an oversight.
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": 2 * limits.FILE_BYTES}):
            try:
                yield Cluster(client, address)
            finally:
                client.close()
    finally:
        log.setLevel(level)


def _run_apart(function: Callable[[Task], Outcome], task: Task, seconds: float) -> Outcome | Failure:
    """Runs on a Dask worker. A crash must not take the worker down, and a thread that hangs cannot be stopped."""
    if not hasattr(_this_thread, "pool"):
        # Dask's workers are daemons, which may have no children lest those be orphaned. Ours end with their parent.
        multiprocessing.current_process().daemon = False
        _this_thread.pool = Pool(1, IDLE_SECONDS)
    return _this_thread.pool.run_alone(function, task, seconds)
