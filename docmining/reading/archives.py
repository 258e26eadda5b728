"""Zips: their limits, their members' names, and the way back to a document's original. Nothing is unpacked to disk."""

import io
import os
import struct
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import IO, Any

from docmining import limits
from docmining.errors import UnreadableError
from docmining.language.legacy_syllables import rank_text
from docmining.reading.formats import cannot_open
from docmining.reading.items import Names, suffix_of
from docmining.values.documents import Origin

_ENCRYPTED_FLAG = 0x1
_UTF8_FLAG = 0x800
_UNICODE_PATH_FIELD = 0x7075
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, struct.error, OverflowError)
_LONGEST_ENTRY = 500  # bytes of a zip's directory for one member, on average, with room for long Vietnamese paths


@dataclass
class Allowance:
    """What a zip and the zips inside it have expanded to so far."""

    size: int = 0
    files: int = 0

    def spend(self, size: int, files: int) -> None:
        if self.size + size > limits.ARCHIVE_BYTES:
            raise UnreadableError("archive_too_big", gigabytes=limits.ARCHIVE_BYTES // limits.GB)
        if self.files + files > limits.ARCHIVE_FILES:
            raise UnreadableError("archive_too_many_files", files=limits.ARCHIVE_FILES)
        self.size += size
        self.files += files


class Archive:
    """A zip, from its path or its bytes, with its members under readable and unique names."""

    def __init__(self, source: str | bytes, allowance: Allowance) -> None:
        with _explained():
            self._zip = open_zip(io.BytesIO(source) if isinstance(source, bytes) else _Unheld(source))
        files = [info for info in self._zip.infolist() if not info.filename.endswith(("/", "\\"))]
        allowance.spend(sum(info.file_size for info in files), len(files))
        names = Names()
        self.members = {names.unique(_member_name(info)): info for info in files}

    def suffix(self, member: str) -> str:
        return suffix_of(self.members[member].filename)

    def read(self, member: str) -> bytes:
        with _explained():
            return read_member(self._zip, self.members[member])


def open_zip(stream: Any) -> zipfile.ZipFile:
    """Open a zip, unless merely loading its directory would take long."""
    stream.seek(max(0, stream.seek(0, os.SEEK_END) - 66_000))
    tail = stream.read()
    files = size = 0
    if (end := tail.rfind(b"PK\x05\x06")) >= 0:
        files, size = struct.unpack_from("<HI", tail, end + 10)
    if end >= 76 and tail.startswith(b"PK\x06\x06", end - 76):  # the Zip64 record, for over 65,535 members
        files, size = struct.unpack_from("<QQ", tail, end - 76 + 32)
    # Folders are entries too, so the exact count has to wait.
    if files > 2 * limits.ARCHIVE_FILES or size > _LONGEST_ENTRY * limits.ARCHIVE_FILES:
        raise UnreadableError("archive_too_many_files", files=limits.ARCHIVE_FILES)
    return zipfile.ZipFile(stream)


def read_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    """A member's bytes, never more than the directory declares."""
    if info.flag_bits & _ENCRYPTED_FLAG:
        raise UnreadableError("password")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # zipfile cannot bound the others
        raise UnreadableError("archive_compression")
    with archive.open(info) as member:
        return member.read(info.file_size + 1)


@contextmanager
def original(origin: Origin) -> Iterator[IO[bytes]]:
    """Open the file that a document was read from, also if it lies inside a zip."""
    if not origin.members:
        with open(origin.path, "rb") as stream:
            yield stream
        return
    status = os.stat(origin.path)
    yield io.BytesIO(_member_bytes(origin.path, (status.st_mtime_ns, status.st_size), tuple(origin.members)))


def _member_bytes(path: str, version: tuple[int, int], members: tuple[str, ...]) -> bytes:
    archive = _remembered_archive(path, version, members[:-1])
    if members[-1] not in archive.members:
        raise UnreadableError("member_gone", name=members[-1], archive=path)
    return archive.read(members[-1])


@lru_cache(maxsize=4)
def _remembered_archive(path: str, version: tuple[int, int], members: tuple[str, ...]) -> Archive:
    return Archive(_member_bytes(path, version, members) if members else path, Allowance())


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise UnreadableError("damaged") from error
    except OSError as error:
        raise cannot_open(error) from error


def _member_name(info: zipfile.ZipInfo) -> str:
    name = info.filename
    if not info.flag_bits & _UTF8_FLAG:
        name = _unicode_path(info.extra) or _decode_name(info.orig_filename.encode("cp437"))
    parts = unicodedata.normalize("NFC", name).replace("\\", "/").split("/")
    return "/".join(part for part in parts if part not in ("", ".", "..")) or "_"


def _unicode_path(extra: bytes) -> str | None:
    """WinRAR and 7-Zip keep the real name in an extra field, beside one with its accents lost."""
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        if kind == _UNICODE_PATH_FIELD:
            return extra[9 : 4 + size].decode("utf-8", "replace")
        extra = extra[4 + size :]
    return None


def _decode_name(raw: bytes) -> str:
    """macOS and Linux write UTF-8 without saying so; Windows writes its own code page."""
    with suppress(UnicodeDecodeError):
        return raw.decode()
    return max((raw.decode(encoding, "replace") for encoding in ("cp1258", "cp437")), key=rank_text)


class _Unheld(io.RawIOBase):
    """A file that is open only during each read, since Windows cannot delete or move a file that is held open."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._size = os.path.getsize(path)
        self._position = 0

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = max(0, offset + (0, self._position, self._size)[whence])
        return self._position

    def read(self, size: int = -1) -> bytes:
        with open(self._path, "rb") as stream:
            stream.seek(self._position)
            data = stream.read(min(size, self._size))
        self._position += len(data)
        return data
