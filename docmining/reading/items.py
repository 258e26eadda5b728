"""What a listing yields: inputs that have a name but are not read yet. Each is small and can be sent to a worker."""

import re
from datetime import date
from typing import NamedTuple

from docmining.language.legacy_fonts import Fonts
from docmining.messages import Message
from docmining.values.documents import Document, Origin, Row, Skipped

_ENDING = re.compile(r"(?<=[^/.])\.(?:[A-Za-z][A-Za-z0-9]{1,7}|7z)\Z")


class Download(NamedTuple):
    """What is known of a file from fetching it."""

    site: str
    day: date | None  # as its feed or its address gives it
    warnings: tuple[Message, ...]
    if_section: Message | None  # where an article is expected: why it is skipped if it proves to be a section page


class File(NamedTuple):
    name: str
    suffix: str  # lower-case, with its dot; a hint of the format
    size: int
    path: str | None  # None for a download
    members: tuple[str, ...] = ()
    data: bytes | None = None  # the content, unless it is the file at `path`
    named: bool = False  # given by itself, so it is read even if it is one of our own outputs
    label: str | None = None
    download: Download | None = None

    @property
    def origin(self) -> Origin | None:
        return Origin(self.path, self.members) if self.path else None


class Text(NamedTuple):
    """A table row or a caller's string, not yet repaired."""

    name: str
    text: str
    fields: dict[str, str] | None = None
    label: str | None = None
    fonts: Fonts = ()  # the old fonts seen elsewhere in its table: one cell is too short to tell
    row: Row | None = None


Item = File | Text | Document | Skipped


def skip(name: str, code: str, **params: str | int) -> Skipped:
    return Skipped(name, Message(code, params))


def skipped(item: Item, message: Message) -> Skipped:
    """An item that is passed over. A file keeps its origin."""
    return Skipped(item.name, message, None if isinstance(item, Text) else item.origin)


def suffix_of(name: str) -> str:
    _, dot, ending = name.rpartition("/")[2].rpartition(".")
    return dot + ending.lower().strip() if dot else ""


def split_suffix(name: str) -> tuple[str, str]:
    """A name before and from its suffix. A link has none, and nor has a name such as "Báo cáo 3.2019"."""
    ending = None if "://" in name else _ENDING.search(name)
    return (name[: ending.start()], ending[0]) if ending else (name, "")
