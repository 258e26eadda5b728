"""The files in a .rar or a .7z, through two bindings of libarchive. Call these only in a worker process.

Neither binding does for both: archi lacks 7z's compression on Windows, and archive_r lacks today's RAR format.
"""

import locale
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from stat import S_ISREG
from types import SimpleNamespace
from typing import IO, NamedTuple

from docmining.errors import UnreadableError

_RAR_END = re.compile(rb"(?s)\x03\x05[\0\4]\0\0*\Z|\x7b..[\x07-\x14]\0.{0,13}\0*\Z")  # in RAR 5, and before it


class Packed(NamedTuple):
    name: str
    size: int
    read: Callable[[], bytes]  # only until the next file is taken; never gives more than `size`


def packed_files(stream: IO[bytes]) -> Iterator[Packed]:
    for name in "C.UTF-8", "en_US.UTF-8", ".UTF-8":  # libarchive drops a name that the locale cannot spell
        with suppress(locale.Error):
            locale.setlocale(locale.LC_CTYPE, name)
    is_rar = stream.read(4) == b"Rar!"
    stream.seek(0)
    try:
        yield from _in_rar(stream) if is_rar else _in_7z(stream)
    except ImportError as error:  # there is no wheel for this platform
        raise UnreadableError("no_unpacker") from error


def _in_rar(stream: IO[bytes]) -> Iterator[Packed]:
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
                yield Packed(os.fsencode(entry.filename).decode(errors="replace"), entry.size, read)
    except archi.Error as error:
        raise _explained(str(error)) from error
    if not _RAR_END.search(data[-512:]):  # libarchive takes a cut between two files for the end
        raise UnreadableError("damaged")


def _in_7z(stream: IO[bytes]) -> Iterator[Packed]:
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
                yield Packed(entry.path_hierarchy[-1], entry.size, read)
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
