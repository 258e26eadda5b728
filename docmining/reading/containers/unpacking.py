"""Open a container of any kind, and find the way back to a document's original. Nothing is unpacked to disk."""

import io
import os
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import IO

from docmining.errors import UnreadableError
from docmining.files import reachable
from docmining.reading.containers import MAILBOX_ENTRY, Allowance, Container, Source, opened
from docmining.reading.containers.zips import DAMAGE, Zip
from docmining.reading.formats import KNOWN, OLE_SIGNATURE, cannot_open, is_worth_opening
from docmining.reading.items import File
from docmining.values.documents import Origin

SOLID_SIGNATURES = (b"Rar!\x1a\x07", b"7z\xbc\xaf")
_START_BYTES = 500
_MAIL_START = re.compile(rb"(\xef\xbb\xbf)?\s*([\w-]+:|From )")
_DAMAGE = (*DAMAGE, ValueError, NotImplementedError, struct.error, OverflowError)


def open_container(source: Source, allowance: Allowance) -> Container:
    """Its content tells its kind, since an upload is stored without its name."""
    with _explained():
        with opened(source) as stream:
            start = stream.read(_START_BYTES)
        if start.startswith(SOLID_SIGNATURES):
            from docmining.reading.containers.solid_archives import SolidArchive

            return SolidArchive(source, allowance)
        if start.startswith(OLE_SIGNATURE) or _MAIL_START.match(start):
            from docmining.reading.containers.mail import Attachments, Mailbox

            if MAILBOX_ENTRY.match(start) and len((mailbox := Mailbox(source, allowance)).members()) > 1:
                return mailbox
            return Attachments(source, allowance)
        return Zip(source, allowance)


def with_mailbox_suffix(file: File) -> File:
    """Apple Mail and Thunderbird name their mailboxes without one, as mbox or Inbox."""
    if file.suffix not in KNOWN and is_worth_opening(file.suffix):
        with suppress(OSError), opened(reachable(file.path or "") if file.data is None else file.data) as stream:
            if MAILBOX_ENTRY.match(stream.read(_START_BYTES)):
                return file._replace(suffix=".mbox")
    return file


def read_from(container: Container, member: str) -> bytes:
    with _explained():
        return container.read(member)


@contextmanager
def original(origin: Origin) -> Iterator[IO[bytes]]:
    """Open the file that a document was read from, also if it lies inside an archive or an e-mail."""
    path = reachable(origin.path)
    if not origin.members:
        with open(path, "rb") as stream:
            yield stream
        return
    status = os.stat(path)
    yield io.BytesIO(_member_bytes(path, (status.st_mtime_ns, status.st_size), tuple(origin.members)))


def _member_bytes(path: str, version: tuple[int, int], members: tuple[str, ...]) -> bytes:
    archive = _remembered_archive(path, version, members[:-1])
    if members[-1] not in archive:
        raise UnreadableError("member_gone", name=members[-1], archive=path)
    return read_from(archive, members[-1])


@lru_cache(maxsize=4)
def _remembered_archive(path: str, version: tuple[int, int], members: tuple[str, ...]) -> Container:
    return open_container(_member_bytes(path, version, members) if members else path, Allowance())


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise UnreadableError("damaged") from error
    except OSError as error:
        raise cannot_open(error) from error
