"""The pages of one file that are recognised so far, a line each, kept so that a stopped reading can go on."""

import json
from contextlib import suppress
from pathlib import Path

from docmining.files import explaining


def read(path: Path | None) -> dict[int, str | None]:
    pages = {}
    for line in path.read_bytes().splitlines() if path and path.exists() else ():
        with suppress(ValueError):  # the line that was being written at the stop
            page, text = json.loads(line)
            pages[page] = text
    return pages


def add(path: Path | None, page: int, text: str | None) -> None:
    if path:
        with explaining(path), path.open("a", encoding="ascii") as stream:
            stream.write("\n" + json.dumps([page, text]))
