"""Outlook's .msg file as a standard message. Its layout is published as MS-OXMSG."""

import io
import mimetypes
import struct
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from email.utils import format_datetime

import olefile

from docmining.errors import UnreadableError
from docmining.reading.formats import parse
from docmining.reading.parsing import DEFAULT_OPTIONS
from docmining.reading.plain_text import decode

_CLASS, _SUBJECT, _PLAIN, _HTML, _RTF = "001A", "0037", "1000", "1013", "1009"
_SENDER_ADDRESS, _SENDER_NAME, _SENDER_OWN_ADDRESS = "5D01", "0C1A", "0C1F"
_FILE, _LONG_NAME, _SHORT_NAME, _CONTENT_ID = "3701", "3707", "3704", "3712"
_TIMES = (0x00390040, 0x0E060040)  # sent, received
_FIRST_TIME = datetime(1601, 1, 1, tzinfo=UTC)


def as_message(data: bytes) -> EmailMessage:
    with olefile.OleFileIO(io.BytesIO(data), raise_defects=olefile.DEFECT_INCORRECT) as container:
        if not container.exists("__properties_version1.0"):
            raise UnreadableError("damaged")
        return _message(_Storage(container, ""))


def with_blank_attachments(data: bytes) -> bytes:
    """The attachments' names and contents are overwritten, since olefile cannot take a stream out."""
    with olefile.OleFileIO(stream := io.BytesIO(data), write_mode=True) as container:
        for path in container.listdir():
            is_attached = path[0].startswith("__attach_") and path[-1].startswith("__substg1.0_")
            if is_attached and (size := container.get_size(path)):
                container.write_stream(path, bytes(size))
        return stream.getvalue()


class _Storage:
    """The properties of a message or of an attachment."""

    def __init__(self, container: olefile.OleFileIO, path: str) -> None:
        self._container, self._path = container, path

    def stream(self, name: str) -> bytes:
        path = self._path + name
        return self._container.openstream(path).read() if self._container.exists(path) else b""

    def binary(self, number: str) -> bytes:
        return self.stream(f"__substg1.0_{number}0102")

    def text(self, number: str) -> str:
        wide = self.stream(f"__substg1.0_{number}001F").decode("utf-16-le", "replace")
        return wide.rstrip("\0") or decode(
            (self.stream(f"__substg1.0_{number}001E") or self.binary(number)).rstrip(b"\0")
        )

    def line(self, *numbers: str) -> str:
        return next(filter(None, (" ".join(self.text(number).split()) for number in numbers)), "")

    def child(self, name: str) -> "_Storage | None":
        return _Storage(self._container, f"{self._path}{name}/") if self._container.exists(self._path + name) else None

    def attachments(self) -> list["_Storage"]:
        paths = map("/".join, self._container.listdir(streams=False, storages=True))
        own = (
            path for path in paths if path.startswith(f"{self._path}__attach_") and "/" not in path[len(self._path) :]
        )
        return [_Storage(self._container, f"{path}/") for path in sorted(own)]


def _message(storage: _Storage) -> EmailMessage:
    message = EmailMessage()
    message["Subject"] = storage.line(_SUBJECT)
    # Within one office's server, the sender's own address is a directory entry that says nothing to people.
    addresses = (storage.line(_SENDER_ADDRESS), storage.line(_SENDER_OWN_ADDRESS))
    message["From"] = next((one for one in addresses if "@" in one), f'"{storage.line(_SENDER_NAME)}" <>')
    if moment := _time(storage.stream("__properties_version1.0")):
        message["Date"] = format_datetime(moment)
    plain, markup = storage.text(_PLAIN), storage.text(_HTML)
    if plain.strip() or not (markup or storage.binary(_RTF)):
        message.set_content(plain)
    elif markup:
        message.set_content(markup, subtype="html")
    else:
        message.set_content(_rich_text(storage.binary(_RTF)))
    for attachment in storage.attachments():
        if inner := attachment.child(f"__substg1.0_{_FILE}000D"):
            if inner.text(_CLASS):  # and not an object that another program placed in the text
                message.add_attachment(_message(inner))
            continue
        name = attachment.line(_LONG_NAME, _SHORT_NAME)
        is_picture = (mimetypes.guess_type(name)[0] or "").startswith("image/")
        content_id = attachment.text(_CONTENT_ID)
        message.add_attachment(
            attachment.binary(_FILE),
            maintype="image" if is_picture else "application",
            subtype="octet-stream",
            filename=name or None,
            disposition="inline" if content_id and (content_id in markup or not markup) else "attachment",
        )
    return message


def _time(properties: bytes) -> datetime | None:
    """Each property takes 16 bytes, after a header of 24 or 32."""
    table = properties[32 - len(properties) % 16 :]
    values = {tag: value for tag, _, value in struct.iter_unpack("<IIQ", table[: len(table) // 16 * 16])}
    ticks = next(filter(None, map(values.get, _TIMES)), 0)
    return _FIRST_TIME + timedelta(microseconds=ticks // 10) if 0 < ticks < 1 << 60 else None


def _rich_text(packed: bytes) -> str:
    from compressed_rtf import decompress

    return parse(".rtf", decompress(packed), DEFAULT_OPTIONS).text
