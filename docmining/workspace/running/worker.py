"""The process that does the heavy work, so that the server stays quick.

It takes a request a line on standard input, and answers with lines of progress and then one of the outcome, all JSON.
"""

import gc
import json
import os
import subprocess
import sys
import threading
import time
import traceback
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Any, TextIO

import psutil

from docmining.messages import Message
from docmining.storage import from_json, to_json
from docmining.values.progress import Progress, Report
from docmining.workspace.database.collection import explain

_PROGRESS_SECONDS = 0.1


class Worker:
    """The server's end of one such process."""

    def __init__(self) -> None:
        # In a process group of its own, Ctrl-C reaches only the server, which then ends its workers.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "docmining.workspace.running.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._handle = psutil.Process(self._process.pid)
        self._is_killed = False
        self.progress = Report("starting")

    @property
    def is_alive(self) -> bool:
        return not self._is_killed and self._process.poll() is None

    def call(self, request: dict[str, Any]) -> Message | None:
        """Return the error, if there was one."""
        assert self._process.stdout is not None
        self.progress = Report("starting")
        with suppress(OSError, ValueError):
            print(json.dumps(request), file=self._process.stdin, flush=True)
            for answer in map(json.loads, self._process.stdout):
                if "error" in answer:
                    return answer["error"] and from_json(answer["error"], Message)
                self.progress = Report(*answer["progress"])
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


def kill_tree(process: psutil.Process, itself: bool = True) -> None:
    with suppress(psutil.Error):
        for one in [*([process] if itself else []), *process.children(recursive=True)]:
            with suppress(psutil.Error):
                one.kill()


def main() -> None:
    # The pipes move aside, so that no library's printing and no child process can get at them.
    requests, answers = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    waiting: SimpleQueue[str] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, waiting), daemon=True).start()
    _warm_up()
    while True:
        request, message = json.loads(waiting.get()), None
        try:
            _handle(request, _reporter(answers))
        except Exception as error:
            if (message := explain(error)) is None:
                traceback.print_exc()
                message = Message("job_fault", {"cause": type(error).__name__})
        print(json.dumps({"error": message and to_json(message)}), file=answers)


def _listen(requests: TextIO, waiting: SimpleQueue[str]) -> None:
    for line in requests:
        waiting.put(line)
    # The pipe has closed, so the server is gone, perhaps killed. Nothing may outlive it.
    kill_tree(psutil.Process(), itself=False)
    os._exit(0)


def _warm_up() -> None:
    """Load the library and the segmenter while the user is still choosing files."""
    from docmining.language.segmenter import segmenter
    from docmining.workspace.running import tasks  # noqa: F401

    segmenter()
    gc.set_threshold(100_000)  # a job makes many objects and hardly any cycles
    with suppress(psutil.Error):  # the pages come first
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS if sys.platform == "win32" else 5)


def _reporter(answers: TextIO) -> Progress:
    last_stage, last_time = "", 0.0

    def report(stage: str, done: int, total: int) -> None:
        nonlocal last_stage, last_time
        if stage != last_stage or time.monotonic() - last_time > _PROGRESS_SECONDS:
            last_stage, last_time = stage, time.monotonic()
            print(json.dumps({"progress": [stage, int(done), int(total)]}), file=answers)

    return report


def _handle(request: dict[str, Any], progress: Progress) -> None:
    from docmining.translations import translations
    from docmining.workspace import exporting
    from docmining.workspace.running import tasks
    from docmining.workspace.store import Workspace

    workspace = Workspace(request["workspace"])
    with workspace.open(request["collection"]) as collection:
        if "job" in request:
            tasks.carry_out(workspace, collection, request["job"], request["allow_private"], progress)
        elif "suffix" in request:
            translate, path = translations(request["language"]).gettext, Path(request["path"])
            exporting.export(workspace, collection, request["suffix"], path, translate, progress, **request["choices"])
        else:
            tasks.do_background_work(collection, progress)


if __name__ == "__main__":
    main()
