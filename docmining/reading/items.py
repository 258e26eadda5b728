"""What a listing yields: inputs that have a name but are not read yet. Each is small and can be sent to a worker."""

from typing import NamedTuple

from docmining.language.legacy import Fonts
from docmining.messages import Message
from docmining.values.documents import Document, Skipped


class File(NamedTuple):
    name: str
    suffix: str  # lower-case, with its dot; a hint of the format
    size: int
    path: str | None  # None for a download
    members: tuple[str, ...] = ()
    data: bytes | None = None  # the content, unless it is the file at `path`
    named: bool = False  # given by itself, so it is read even if it is one of our own outputs
    label: str | None = None


class Text(NamedTuple):
    """A table row or a caller's string, not yet repaired."""

    name: str
    text: str
    fields: dict[str, str] | None = None
    label: str | None = None
    fonts: Fonts = ()  # the old fonts seen elsewhere in its table: one cell is too short to tell


Item = File | Text | Document | Skipped


def skip(name: str, code: str, **params: str | int) -> Skipped:
    return Skipped(name, Message(code, params))


def suffix_of(name: str) -> str:
    _, dot, ending = name.rpartition("/")[2].rpartition(".")
    return dot + ending.lower().strip() if dot else ""


class Names:
    """Hands out each name once: the second a.txt is "a.txt (2)"."""

    def __init__(self) -> None:
        self._uses: dict[str, int] = {}

    def unique(self, name: str) -> str:
        given = name
        while given in self._uses:
            self._uses[name] += 1
            given = f"{name} ({self._uses[name]})"
        self._uses[given] = 1
        return given
