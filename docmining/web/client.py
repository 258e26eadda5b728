"""Giving files on this computer to a running application, through its JSON API, as the upload page does."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx

from docmining import limits
from docmining.errors import DocminingError
from docmining.files import extended
from docmining.workspace.adding.uploads import TooLargeError

_BATCH_FILES = 100  # they are open at once


def upload(link: str, paths: Sequence[str], language: str) -> str:
    """Make a collection of these files and folders, and return its page's path. `link` lets a visitor in."""
    files = [file for path in paths for file in _files(Path(os.path.abspath(path)))]
    if len(files) > limits.UPLOAD_FILES:
        raise TooLargeError
    origin = link.partition("/?")[0]
    headers = {"Origin": origin, "Accept-Language": language}
    with httpx.Client(base_url=origin, headers=headers, timeout=None, trust_env=False) as client:
        client.get(link)  # for its cookie
        opened = _answer(client.post("api/collections", data={"more": 1}))
        page, job = opened["url"], opened["job"]
        try:
            for start in range(0, len(files), _BATCH_FILES):
                _send(client, f"api{page}/documents", job, files[start : start + _BATCH_FILES])
            _answer(client.post(f"api{page}/documents", data={"job": job}))
        except DocminingError:
            client.post(f"api{page}/jobs/{job}/abandon")
            raise
    return page


def _files(path: Path) -> Iterator[tuple[str, Path]]:
    """Each with its name from the given folder down. What cannot be listed as a folder is taken for a file."""
    top, unlisted = Path(extended(str(path))) if os.name == "nt" else path, list[OSError]()
    found = [Path(folder, name) for folder, _, names in os.walk(top, onerror=unlisted.append) for name in names]
    for file in sorted([*found, *(Path(error.filename) for error in unlisted)]):
        yield file.relative_to(top.parent).as_posix().encode(errors="replace").decode(), file


def _send(client: httpx.Client, url: str, job: int, files: list[tuple[str, Path]]) -> None:
    """A file that cannot be opened is sent by name, to be listed as skipped."""
    parts, unopened = [], []
    with ExitStack() as stack:
        for name, path in files:
            if path.is_file():
                with suppress(OSError):
                    parts.append(("files", (name, stack.enter_context(path.open("rb")))))
                    continue
            unopened.append(name)
        _answer(client.post(url, data={"job": job, "more": 1, "unopened": unopened}, files=parts))


def _answer(response: httpx.Response) -> dict:
    if response.is_error:
        is_json = "json" in response.headers.get("Content-Type", "")
        raise DocminingError("upload_refused", cause=response.json()["error"] if is_json else response.text)
    return response.json()
