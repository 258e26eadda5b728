""".rar and .7z, whose members can be unpacked only in order, and by native code that may crash.

There are two bindings of libarchive: archi lacks 7z's compression on Windows, and archive_r lacks today's RAR format.
"""

import locale
import os
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from stat import S_ISREG
from types import SimpleNamespace
from typing import IO, NamedTuple

from docmining import limits
from docmining.errors import UnreadableError
from docmining.messages import Message
from docmining.reading import formats
from docmining.reading.containers import Allowance, Container, Source, opened
from docmining.workers import Failure, Pool

HELD_BYTES = 128 * limits.MB  # unpacked in one pass; each further pass may have to decompress all before it again
IDLE_SECONDS = 5  # long enough for one process to serve a folder of archives

_pool = Pool(1, IDLE_SECONDS)
_turn = threading.Lock()


_RAR_END = re.compile(rb"(?s)\x03\x05[\0\4]\0\0*\Z|\x7b..[\x07-\x14]\0.{0,13}\0*\Z")  # in RAR 5, and before it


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
            # Unpack ahead only for a caller that reads in order. For any other, that work would be wasted.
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
            for place, file in enumerate(_packed_files(stream)):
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


class _Packed(NamedTuple):
    name: str
    size: int
    read: Callable[[], bytes]  # only until the next file is taken; never gives more than `size`


def _packed_files(stream: IO[bytes]) -> Iterator[_Packed]:
    """Call it only in a worker process, since it sets the locale and may crash."""
    for name in "C.UTF-8", "en_US.UTF-8", ".UTF-8":  # libarchive drops a name that the locale cannot spell
        with suppress(locale.Error):
            locale.setlocale(locale.LC_CTYPE, name)
    is_rar = stream.read(4) == b"Rar!"
    stream.seek(0)
    try:
        yield from _in_rar(stream) if is_rar else _in_7z(stream)
    except ImportError as error:  # there is no wheel for this platform
        raise UnreadableError("no_unpacker") from error


def _in_rar(stream: IO[bytes]) -> Iterator[_Packed]:
    import archi

    def read() -> bytes:
        try:
            return entry.read()
        except (archi.Error, AssertionError) as error:
            raise _explained(str(error)) from error

    data = stream.read()  # archi goes on using these bytes, but keeps no reference to them
    try:
        for entry in archi.Archive(SimpleNamespace(read=lambda: data)):
            if S_ISREG(entry.mode):
                yield _Packed(os.fsencode(entry.filename).decode(errors="replace"), entry.size, read)
    except archi.Error as error:
        raise _explained(str(error)) from error
    if not _RAR_END.search(data[-512:]):  # libarchive takes a cut between two files for the end
        raise UnreadableError("damaged")


def _in_7z(stream: IO[bytes]) -> Iterator[_Packed]:
    import archive_r

    class Stream(archive_r.Stream):
        def open_part(self, part: object) -> None:
            stream.seek(0)

        def close_part(self) -> None: ...

        def read_part(self, size: int) -> bytes:
            return stream.read(size)

        def seek_part(self, offset: int, whence: int) -> int:
            return stream.seek(offset, whence)

        def part_size(self, part: object) -> int:
            return length

    def read() -> bytes:
        content = bytearray()
        with suppress(ValueError, RuntimeError):
            while len(content) < entry.size and (more := entry.read(entry.size - len(content))):
                content += more
        if faults or len(content) < entry.size:
            error = _explained(" ".join(faults))
            faults.clear()
            raise error
        return bytes(content)

    length = stream.seek(0, os.SEEK_END)
    faults: list[str] = []
    archive_r.on_fault(lambda fault: faults.append(fault["message"]))
    archive_r.register_stream_factory(lambda hierarchy: Stream(hierarchy, supports_seek=True))
    try:
        for entry in archive_r.Traverser("archive", formats=["7zip"], descend_archives=False):
            if not entry.depth:
                entry.set_descent(True)
            elif entry.is_file:
                yield _Packed(entry.path_hierarchy[-1], entry.size, read)
    finally:  # or else the library aborts when the process ends
        archive_r.on_fault(None)
        archive_r.register_stream_factory(None)
    if faults:
        raise _explained(" ".join(faults))


def _explained(fault: str) -> UnreadableError:
    fault = fault.lower()
    return UnreadableError(
        "password" if "encrypt" in fault else "archive_compression" if "support" in fault else "damaged"
    )
