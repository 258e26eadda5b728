"""Running jobs and exports in worker processes: one job at a time for each collection, and few at a time in all."""

import shutil
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from docmining import limits
from docmining.errors import ConflictError, DocminingError
from docmining.messages import Message
from docmining.values.progress import Report
from docmining.workspace import categorising
from docmining.workspace.database import jobs
from docmining.workspace.database.collection import Collection, explain
from docmining.workspace.running import tasks
from docmining.workspace.running.worker import Worker
from docmining.workspace.store import Workspace

_AT_ONCE = 2  # so that one long job does not hold up the other collections
_GLANCE_SECONDS = 0.3  # how often a lane that waits to do background work looks for a job
_FIRST_PAUSE_SECONDS = 2  # before work that a full disk stopped is tried again; each further pause is twice as long
_LONGEST_PAUSE_SECONDS = 1800
_FREED_BYTES = 10 * limits.MB  # a pause ends early once this much more is free


@dataclass
class _Lane:
    """The thread that works through one collection's jobs, and then through its background work."""

    job: int | None = None  # None while its worker, if it has one, does background work
    worker: Worker | None = None
    is_woken: bool = True


class Runner:
    def __init__(self, workspace: Workspace, allow_private: bool = False) -> None:
        self._workspace = workspace
        self.allow_private = allow_private
        self._changed = threading.Condition()  # guards the fields below, and tells of each job that ends
        self._lanes: dict[str, _Lane] = {}
        self._busy: set[Worker] = set()
        self._exports: dict[str, Worker] = {}
        self._unrecorded: dict[str, Message] = {}  # why a collection's work stopped, if its database could not be told
        self._pauses: dict[str, float] = {}  # in seconds, for each collection that a full disk has stopped
        self._paused: set[str] = set()
        self._spare: Worker | None = None
        self._is_closed = False
        self._job_turns = threading.Semaphore(_AT_ONCE)
        self._export_turns = threading.Semaphore(_AT_ONCE)
        self._background_turn = threading.Lock()

    @contextmanager
    def running(self) -> Iterator[None]:
        """Take up the jobs that the last server left. At the end, leave the unfinished ones to the next."""
        self._spare = Worker()
        try:
            for collection in self._workspace.ids():
                self._resume(collection)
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
        """Call when a collection may have new work."""
        with self._changed:
            self._unrecorded.pop(collection, None)
            if collection in self._lanes:
                self._lanes[collection].is_woken = True
            else:
                lane = self._lanes[collection] = _Lane()
                threading.Thread(target=self._work_through, args=(collection, lane), daemon=True).start()

    def unfinished(self, collection: Collection) -> list[jobs.Job]:
        """The collection's jobs, with any failure that a full disk kept out of its database."""
        error = self._unrecorded.get(collection.id)
        stored = jobs.unfinished(collection)
        return [replace(job, state="failed", error=error) if error and job.is_active else job for job in stored]

    def progress(self, collection: str, job: int) -> Report:
        return self._report(collection, job) or Report("waiting")

    def background(self, collection: str) -> Report | None:
        return self._report(collection, None)

    def _report(self, collection: str, job: int | None) -> Report | None:
        with self._changed:
            lane = self._lanes.get(collection)
            return lane.worker.progress if lane and lane.worker and lane.job == job else None

    def wait(self, collection: str, seconds: float) -> None:
        """Return once the collection has no job to do, or the time is up. Background work is not waited for."""

        def is_done() -> bool:
            lane = self._lanes.get(collection)
            return lane is None or (lane.job is None and not self._has_job(collection))

        with self._changed:
            self._changed.wait_for(is_done, seconds)

    def _has_job(self, id: str) -> bool:
        with suppress(DocminingError), self._workspace.open(id) as collection:
            return any(job.is_active for job in jobs.unfinished(collection))
        return False

    def cancel(self, collection: Collection, job: int) -> None:
        jobs.stop(collection, job)
        if any(other.id == job and other.state == "cancelled" for other in jobs.unfinished(collection)):
            self._interrupt(collection.id, job)

    def delete(self, collection: str) -> None:
        """Stop the collection's work and delete it."""
        # A damaged collection can go too, and so can one on a full disk.
        with suppress(ConflictError, sqlite3.Error), self._workspace.open(collection) as opened:
            self._interrupt(collection)
            with opened.writing():
                opened.run("DELETE FROM jobs")
                opened.run("UPDATE documents SET is_unfinished = 0 WHERE is_unfinished")
        self._interrupt(collection)
        with suppress(sqlite3.OperationalError):
            categorising.keep_titles(self._workspace, collection, is_final=True)
        self._workspace.delete(collection)

    def export(self, collection: str, suffix: str, language: str, key: str | None = None, **choices: Any) -> Path:
        """Write an export to a scratch file, which the caller deletes. `key` is for asking how far it is."""
        path = self._workspace.scratch()
        request = self._request(collection, suffix=suffix, language=language, path=str(path), choices=choices)
        with self._export_turns, self._worker() as worker:
            self._exports[key or path.name] = worker
            try:
                error = worker.call(request)
            finally:
                self._exports.pop(key or path.name, None)
        if error:
            path.unlink(missing_ok=True)
            raise ConflictError(error.code, **error.params)
        return path

    def export_progress(self, key: str) -> Report | None:
        worker = self._exports.get(key)
        return worker.progress if worker else None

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
            try:
                while not self._is_closed and (self._run_job(collection, lane) or self._run_rest(collection, lane)):
                    pass
            except (DocminingError, sqlite3.Error, OSError) as error:
                self._unrecorded[collection] = explain(error) or Message("job_interrupted")
                self._note(collection, self._unrecorded[collection])

    def _note(self, id: str, error: Message | None) -> None:
        """If some work ended for want of room, have it tried again."""
        with self._changed:
            if error and error.code in jobs.WANTING_ROOM and id not in self._paused:
                self._paused.add(id)
                self._pauses[id] = min(2 * self._pauses.get(id, _FIRST_PAUSE_SECONDS / 2), _LONGEST_PAUSE_SECONDS)
                threading.Thread(target=self._pause, args=(id, self._pauses[id]), daemon=True).start()

    def _pause(self, id: str, seconds: float) -> None:
        """A quota does not show in the free space, so the work is also tried when the time is up."""
        end = time.monotonic() + seconds
        enough = self._free_bytes() + _FREED_BYTES
        while time.monotonic() < end and self._free_bytes() < enough:
            time.sleep(_FIRST_PAUSE_SECONDS)
        self._paused.discard(id)
        if not self._is_closed:
            self._resume(id)

    def _free_bytes(self) -> int:
        with suppress(OSError):
            return shutil.disk_usage(self._workspace.folder).free
        return 0

    def _resume(self, id: str) -> None:
        try:
            with self._workspace.open(id) as collection:
                jobs.resume(collection)
        except (DocminingError, sqlite3.Error, OSError) as error:
            self._note(id, explain(error))
        self.wake(id)

    def _run_job(self, id: str, lane: _Lane) -> bool:
        if not self._has_job(id):
            return False
        with self._job_turns:
            with self._workspace.open(id) as collection:
                job = jobs.claim(collection)
            if job is None:
                return False
            with self._working(lane, job.id) as worker:
                error = worker.call(self._request(id, job=job.id, allow_private=self.allow_private))
                if error and not self._is_closed:
                    with self._workspace.open(id) as collection:
                        jobs.stop(collection, job.id, error)
                self._note(id, error)
        return True

    def _run_rest(self, id: str, lane: _Lane) -> bool:
        """Do some background work. If that fails, it is left until the next waking or until there is room."""
        with self._workspace.open(id) as collection:
            if not tasks.has_background_work(collection):
                return False
        if not self._background_turn.acquire(timeout=_GLANCE_SECONDS):
            return True
        try:
            with self._working(lane, None) as worker:
                self._note(id, error := worker.call(self._request(id)))
                return error is None
        finally:
            self._background_turn.release()

    @contextmanager
    def _working(self, lane: _Lane, job: int | None) -> Iterator[Worker]:
        with self._worker() as worker:
            lane.job, lane.worker = job, worker
            try:
                yield worker
            finally:
                with self._changed:
                    lane.job = lane.worker = None
                    self._changed.notify_all()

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
