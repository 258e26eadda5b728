""".rar and .7z, whose members can be unpacked only in order, and by native code that may crash.

archi, a binding of libarchive, reads .rar. On Windows it lacks 7z's compression, so py7zr reads those.
"""

import locale
import os
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import accumulate
from stat import S_ISREG
from types import SimpleNamespace
from typing import IO, NamedTuple
from zlib import crc32

from docmining import limits
from docmining.errors import UnreadableError
from docmining.messages import Message
from docmining.parallel import Failure, Pool
from docmining.reading import formats
from docmining.reading.containers import Allowance, Container, Source, opened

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
    """py7zr hands over members only when it has finished with them, so each is unpacked with a run of the next."""
    import py7zr

    def unpack_from(place: int) -> None:
        sizes = accumulate(file.uncompressed for file in files[place:])
        names = {file.filename for file in files[place : place + max(1, sum(size <= HELD_BYTES for size in sizes))]}
        outputs, fault = py7zr.io.BytesIOFactory(limits.FILE_BYTES), UnreadableError("damaged")
        try:
            archive.reset()
            archive.extract(targets=names, factory=outputs)
        except Exception as error:
            fault = _explained(repr(error))
        wanted = (at for at, file in enumerate(files) if file.filename in names)
        for at, output in zip(wanted, outputs.products.values(), strict=False):
            output.seek(0)
            if len(content := output.read()) == files[at].uncompressed and files[at].crc32 in (None, crc32(content)):
                held[at] = content
        if place not in held:  # all that follows in its compressed block is lost with it
            faults[files[place].folder] = fault

    def read(place: int) -> bytes:
        if place not in held and files[place].folder not in faults:
            unpack_from(place)
        if place not in held:
            raise faults[files[place].folder]
        return held.pop(place)

    held: dict[int, bytes] = {}
    faults: dict[object, UnreadableError] = {}
    try:
        archive = py7zr.SevenZipFile(stream)
    except Exception as error:
        raise _explained(repr(error)) from error
    listed = [file for file in archive.files if not file.is_directory and not file.is_symlink]
    files = [file for file in listed if file.uncompressed]
    yield from (_Packed(file.filename, file.uncompressed, partial(read, at)) for at, file in enumerate(files))
    yield from (_Packed(file.filename, 0, bytes) for file in listed if not file.uncompressed)


def _explained(fault: str) -> UnreadableError:
    if re.search("(?i)encrypt|password", fault):
        return UnreadableError("password")
    return UnreadableError("archive_compression" if "support" in fault.lower() else "damaged")
