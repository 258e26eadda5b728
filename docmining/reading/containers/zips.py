"""Zips: their limits and their members' names."""

import io
import os
import struct
import zipfile
import zlib
from contextlib import suppress
from typing import Any

from docmining import limits
from docmining.errors import UnreadableError
from docmining.language.orthography import rank_text
from docmining.reading.containers import Allowance, Container, Source

DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError)
_ENCRYPTED_FLAG = 0x1
_UTF8_FLAG = 0x800
_UNICODE_PATH_FIELD = 0x7075
_LONGEST_ENTRY = 500  # bytes of a zip's directory for one member, on average, with room for long Vietnamese paths
_AHEAD = 64_000  # bytes read at once, so that one opening of the file serves several small members


class Zip(Container):
    def __init__(self, source: Source, allowance: Allowance) -> None:
        self._zip = open_zip(
            io.BytesIO(source) if isinstance(source, bytes) else io.BufferedReader(_Unheld(source), _AHEAD)
        )
        self._files = [info for info in self._zip.infolist() if not info.filename.endswith(("/", "\\"))]
        super().__init__([(_member_name(info), info.file_size) for info in self._files], allowance)

    def members(self) -> list[str]:
        return sorted(super().members())

    def _read(self, place: int) -> bytes:
        return read_member(self._zip, self._files[place])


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


def _member_name(info: zipfile.ZipInfo) -> str:
    if info.flag_bits & _UTF8_FLAG:
        return info.filename
    raw = info.orig_filename.encode("cp437")
    return _unicode_path(info.extra, raw) or _decode_name(raw)


def _unicode_path(extra: bytes, raw: bytes) -> str | None:
    """WinRAR and 7-Zip keep the real name in an extra field, beside one with its accents lost.

    The field holds a checksum of that other name, which no longer matches once an older program has renamed the file.
    """
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        if kind == _UNICODE_PATH_FIELD and extra[4:9] == struct.pack("<BI", 1, zlib.crc32(raw)):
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

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = max(0, offset + (0, self._position, self._size)[whence])
        return self._position

    def readinto(self, buffer: Any) -> int:
        with open(self._path, "rb", buffering=0) as stream:
            stream.seek(self._position)
            size = stream.readinto(buffer)
        self._position += size
        return size


def start_of(archive: zipfile.ZipFile, name: str, size: int) -> bytes:
    """Empty if the member is missing or cannot be unpacked."""
    with suppress(KeyError, *DAMAGE), archive.open(name) as stream:
        return stream.read(size)
    return b""
