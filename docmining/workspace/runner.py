"""Running jobs and exports in worker processes: one job at a time for each collection, and few at a time in all."""

import json
import sqlite3
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from docmining.errors import DocminingError
from docmining.messages import Message
from docmining.workspace import erasing, jobs
from docmining.workspace.collection import Collection
from docmining.workspace.database import ConflictError
from docmining.workspace.store import Workspace
from docmining.workspace.worker import kill_tree

_AT_ONCE = 2  # so that one long job does not hold up the other collections


class Worker:
    def __init__(self) -> None:
        # In a process group of its own, Ctrl-C reaches only the server, which then ends its workers.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "docmining.workspace.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._handle = psutil.Process(self._process.pid)
        self._is_killed = False
        self.progress = ("starting", 0, 0)

    @property
    def is_alive(self) -> bool:
        return not self._is_killed and self._process.poll() is None

    def call(self, request: dict[str, Any]) -> Message | None:
        """Return the error, if there was one."""
        assert self._process.stdout is not None
        self.progress = ("starting", 0, 0)
        with suppress(OSError, ValueError):
            print(json.dumps(request), file=self._process.stdin, flush=True)
            for answer in map(json.loads, self._process.stdout):
                if "error" in answer:
                    return answer["error"] and Message(*answer["error"])
                self.progress = tuple(answer["progress"])
        self.kill()
        return Message("job_interrupted")

    def kill(self) -> None:
        self._is_killed = True
        kill_tree(self._handle)
        self._process.wait()

    def close(self) -> None:
        self.kill()
        for pipe in self._process.stdin, self._process.stdout:
            assert pipe is not None
            with suppress(OSError):
                pipe.close()


@dataclass
class _Lane:
    """The thread that works through one collection's jobs."""

    job: int | None = None
    worker: Worker | None = None
    is_woken: bool = True


class Runner:
    def __init__(self, workspace: Workspace, allow_private: bool = False) -> None:
        self._workspace = workspace
        self._allow_private = allow_private
        self._changed = threading.Condition()  # guards the fields below, and tells of each job that ends
        self._lanes: dict[str, _Lane] = {}
        self._busy: set[Worker] = set()
        self._spare: Worker | None = None
        self._is_closed = False
        self._job_turns = threading.Semaphore(_AT_ONCE)
        self._export_turns = threading.Semaphore(_AT_ONCE)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Take up the jobs that the last server left. At the end, leave the unfinished ones to the next."""
        self._spare = Worker()
        try:
            for collection in self._workspace.collections():
                if any(job.is_active for job in jobs.unfinished(collection)):
                    self.wake(collection.id)
            yield
        finally:
            with self._changed:
                self._is_closed = True
                for worker in self._busy:
                    worker.kill()
                if self._spare:
                    self._spare.close()
                self._changed.wait_for(lambda: not self._lanes, 5)

    def wake(self, collection: str) -> None:
        """Call when a collection has a new job."""
        with self._changed:
            if collection in self._lanes:
                self._lanes[collection].is_woken = True
            else:
                lane = self._lanes[collection] = _Lane()
                threading.Thread(target=self._work_through, args=(collection, lane), daemon=True).start()

    def progress(self, collection: str, job: int) -> tuple[str, int, int]:
        with self._changed:
            lane = self._lanes.get(collection)
            return lane.worker.progress if lane and lane.worker and lane.job == job else ("waiting", 0, 0)

    def wait(self, collection: str, seconds: float) -> None:
        """Return once the collection has no job to do, or the time is up."""
        with self._changed:
            self._changed.wait_for(lambda: collection not in self._lanes, seconds)

    def cancel(self, collection: Collection, job: int) -> None:
        jobs.stop(collection, job)
        if any(other.id == job and other.state == "cancelled" for other in jobs.unfinished(collection)):
            self._interrupt(collection.id, job)

    def delete(self, collection: str) -> None:
        """Stop the collection's work and delete it."""
        with suppress(ConflictError), self._workspace.open(collection) as opened:  # a damaged one can go too
            self._interrupt(collection)
            opened.run("DELETE FROM jobs")
        self._interrupt(collection)
        erasing.forget_titles(self._workspace, collection)
        self._workspace.delete(collection)

    def export(self, collection: str, suffix: str, language: str) -> Path:
        """Write an export to a scratch file, which the caller deletes."""
        path = self._workspace.scratch()
        with self._export_turns, self._worker() as worker:
            error = worker.call(self._request(collection, suffix=suffix, language=language, path=str(path)))
        if error:
            path.unlink(missing_ok=True)
            raise ConflictError(error.code, **error.params)
        return path

    def _interrupt(self, collection: str, job: int | None = None) -> None:
        with self._changed:
            if (lane := self._lanes.get(collection)) and lane.worker and job in (None, lane.job):
                lane.worker.kill()
                self._changed.wait_for(lambda: lane.worker is None or lane.worker.is_alive, 5)

    def _request(self, collection: str, **rest: Any) -> dict[str, Any]:
        return {"workspace": str(self._workspace.folder), "collection": collection, **rest}

    def _work_through(self, collection: str, lane: _Lane) -> None:
        while True:
            with self._changed:
                if self._is_closed or not lane.is_woken:
                    del self._lanes[collection]
                    self._changed.notify_all()
                    return
                lane.is_woken = False
            # If the collection is gone or its disk has failed, there is nowhere to record that.
            with suppress(DocminingError, sqlite3.Error, OSError):
                while not self._is_closed and self._run_next(collection, lane):
                    pass

    def _run_next(self, id: str, lane: _Lane) -> bool:
        with self._job_turns:
            with self._workspace.open(id) as collection:
                job = jobs.claim(collection)
            if job is None:
                return False
            with self._worker() as worker:
                lane.job, lane.worker = job.id, worker
                try:
                    error = worker.call(self._request(id, job=job.id, allow_private=self._allow_private))
                    if error and not self._is_closed:
                        with self._workspace.open(id) as collection:
                            jobs.stop(collection, job.id, error)
                finally:
                    with self._changed:
                        lane.job = lane.worker = None
                        self._changed.notify_all()
        return True

    @contextmanager
    def _worker(self) -> Iterator[Worker]:
        """Lend a worker. One is kept warm between jobs, since starting takes longer than most of them."""
        with self._changed:
            if self._is_closed:
                raise ConflictError("job_interrupted")
            worker, self._spare = self._spare, None
            if worker and not worker.is_alive:
                worker.close()
            worker = worker if worker and worker.is_alive else Worker()
            self._busy.add(worker)
        try:
            yield worker
        finally:
            with self._changed:
                self._busy.remove(worker)
                if self._spare or self._is_closed or not worker.is_alive:
                    worker.close()
                if not self._spare and not self._is_closed:
                    self._spare = worker if worker.is_alive else Worker()
