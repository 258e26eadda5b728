"""The process that does the heavy work, so that the server stays quick. runner.py starts it.

It takes a request a line on standard input, and answers with lines of progress and then one of the outcome, all JSON.
"""

import json
import os
import sqlite3
import sys
import threading
import time
import traceback
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Any, TextIO

import psutil

from docmining.errors import DocminingError
from docmining.messages import Message
from docmining.values.progress import Progress

_PROGRESS_SECONDS = 0.1


def kill_tree(process: psutil.Process, itself: bool = True) -> None:
    with suppress(psutil.Error):
        for one in [*([process] if itself else []), *process.children(recursive=True)]:
            with suppress(psutil.Error):
                one.kill()


def explain(error: Exception) -> Message | None:
    """The message for a failure that users can act on, or None for a fault of ours."""
    if isinstance(error, DocminingError):
        return error.message
    if isinstance(error, MemoryError):
        return Message("job_out_of_memory")
    if isinstance(error, OSError) and error.strerror:
        return Message("data_folder_failed", {"cause": error.strerror})
    if isinstance(error, sqlite3.OperationalError) and error.sqlite_errorname.startswith("SQLITE_BUSY"):
        return Message("collection_in_use")
    if isinstance(error, sqlite3.DatabaseError) and error.sqlite_errorname != "SQLITE_ERROR":
        return Message("data_folder_failed", {"cause": str(error)})
    return None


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
        print(json.dumps({"error": message and [message.code, dict(message.params)]}), file=answers)


def _listen(requests: TextIO, waiting: SimpleQueue[str]) -> None:
    for line in requests:
        waiting.put(line)
    # The pipe has closed, so the server is gone, perhaps killed. Nothing may outlive it.
    kill_tree(psutil.Process(), itself=False)
    os._exit(0)


def _warm_up() -> None:
    """Load the library and the segmenter while the user is still choosing files."""
    from docmining.language.segmenter import segmenter
    from docmining.workspace import tasks  # noqa: F401

    segmenter()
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
    from docmining.workspace import exporting, tasks
    from docmining.workspace.store import Workspace

    workspace = Workspace(request["workspace"])
    with workspace.open(request["collection"]) as collection:
        if "job" in request:
            tasks.carry_out(workspace, collection, request["job"], request["allow_private"], progress)
        else:
            translate = translations(request["language"]).gettext
            exporting.export(workspace, collection, request["suffix"], Path(request["path"]), translate)


if __name__ == "__main__":
    main()
