"""Files that hold other files: archives, mailboxes and e-mails. This is what they have in common."""

import io
import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import IO

from docmining import limits
from docmining.errors import UnreadableError
from docmining.files import Names
from docmining.messages import Message
from docmining.reading.items import split_suffix

Source = str | bytes  # a container's path, or its content
# A line of "From", with a sender and a time or with nothing, and then the first header of a message.
MAILBOX_ENTRY = re.compile(rb"From (?:[^\r\n]*\d:\d\d[^\r\n]*|[- ]*)[\r\n]+(?:[\w-]+ ?:|>From )")


@dataclass
class Allowance:
    """What a container and those inside it have expanded to so far."""

    size: int = 0
    files: int = 0

    def spend(self, size: int, files: int) -> None:
        if self.size + size > limits.ARCHIVE_BYTES:
            raise UnreadableError("archive_too_big", gigabytes=limits.ARCHIVE_BYTES // limits.GB)
        if self.files + files > limits.ARCHIVE_FILES:
            raise UnreadableError("archive_too_many_files", files=limits.ARCHIVE_FILES)
        self.size += size
        self.files += files


class Container(ABC):
    is_document = False  # it has text of its own, beside its members
    fault: Message | None = None  # why its list of members breaks off

    def __init__(self, entries: Sequence[tuple[str, int]], allowance: Allowance) -> None:
        """`entries` are the name and the size of each member as it is stored."""
        allowance.spend(sum(size for _, size in entries), len(entries))
        names = Names(key=str)
        self._places = {names.claim(*split_suffix(_as_path(name))): place for place, (name, _) in enumerate(entries)}
        self._sizes = [size for _, size in entries]

    def __contains__(self, member: str) -> bool:
        return member in self._places

    def members(self) -> list[str]:
        """Readable and unique names, in the order to read them in."""
        return list(self._places)

    def size(self, member: str) -> int:
        return self._sizes[self._places[member]]

    def read(self, member: str) -> bytes:
        return self._read(self._places[member])

    @abstractmethod
    def _read(self, place: int) -> bytes: ...


def opened(source: Source) -> IO[bytes]:
    return io.BytesIO(source) if isinstance(source, bytes) else open(source, "rb")


def _as_path(name: str) -> str:
    parts = unicodedata.normalize("NFC", name).replace("\\", "/").split("/")
    return "/".join(part for part in parts if part not in ("", ".", "..")) or "_"
