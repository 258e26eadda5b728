""".rar and .7z, whose members can be unpacked only in order, and by native code that may crash."""

import os
import threading
from functools import partial
from typing import NamedTuple

from docmining import limits
from docmining.errors import UnreadableError
from docmining.messages import Message
from docmining.reading import formats
from docmining.reading.containers.base import Allowance, Container, Source, opened
from docmining.reading.containers.unpackers import packed_files
from docmining.workers import Failure, Pool

HELD_BYTES = 128 * limits.MB  # unpacked in one pass; each further pass may have to decompress all before it again
IDLE_SECONDS = 5  # long enough for one process to serve a folder of archives

_pool = Pool(1, IDLE_SECONDS)
_turn = threading.Lock()


class _Pass(NamedTuple):
    entries: list[tuple[str, int]]
    held: dict[int, bytes | Message]  # by place: a member's content, or why there is none
    fault: Message | None  # why the entries break off


class SolidArchive(Container):
    def __init__(self, source: Source, allowance: Allowance) -> None:
        size = len(source) if isinstance(source, bytes) else os.path.getsize(source)
        Allowance().spend(size, 0)
        self._source, self._seconds = source, formats.time_limit(size)
        entries, self._held, self.fault = self._run(0, HELD_BYTES)
        super().__init__(entries, allowance)

    def _read(self, place: int) -> bytes:
        if place not in self._held:
            # Whoever jumps about would throw away all that is unpacked ahead.
            is_in_order = 0 < place - max(self._held, default=0) <= len(self._held) + 1
            self._held = self._run(place, HELD_BYTES * is_in_order).held
        content = self._held.get(place, Message("damaged"))
        if isinstance(content, Message):
            raise UnreadableError(content.code, **content.params)
        return content

    def _run(self, start: int, most_bytes: int) -> _Pass:
        with _turn:
            outcome = _pool.run_alone(partial(_unpack, start, most_bytes), self._source, self._seconds)
        if isinstance(outcome, Failure):
            raise formats.stopped(outcome, self._seconds)
        return outcome


def _unpack(start: int, most_bytes: int, source: Source) -> _Pass:
    """The members from place `start` on, until they pass `most_bytes`. The pass from the first lists them all."""
    entries: list[tuple[str, int]] = []
    held: dict[int, bytes | Message] = {}
    allowance, held_bytes = Allowance(), 0
    try:
        with opened(source) as stream:
            for place, file in enumerate(packed_files(stream)):
                entries.append((file.name, file.size))
                allowance.spend(file.size, 1)
                if start and held_bytes > most_bytes:
                    break
                if place >= start and held_bytes <= most_bytes and file.size <= limits.FILE_BYTES:
                    held_bytes += file.size
                    try:
                        held[place] = file.read()
                    except UnreadableError as error:
                        held[place] = error.message
    except UnreadableError as error:
        is_cut = entries and error.message.code == "damaged"
        return _Pass(entries, held, Message("archive_cut") if is_cut else error.message)
    return _Pass(entries, held, None)
