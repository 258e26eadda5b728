"""E-mail. A message is a document, and so is each of its attachments; a mailbox holds messages."""

import base64
import io
import mimetypes
import re
from collections.abc import Iterator
from email import errors, policy
from email.headerregistry import HeaderRegistry, UnstructuredHeader
from email.message import EmailMessage
from email.parser import BytesHeaderParser, BytesParser
from email.utils import parseaddr
from itertools import pairwise

from docmining import limits
from docmining.errors import UnreadableError
from docmining.reading import formats
from docmining.reading.containers import MAILBOX_ENTRY, Allowance, Container, Source, opened
from docmining.reading.parsing import CUT_OFF, Content, Options
from docmining.reading.plain_text import decode
from docmining.reading.timestamps import day_in
from docmining.values.documents import DATE_FIELD, SENDER_FIELD

LOGO_BYTES = 60_000  # a larger picture within a message's text may be a photographed page
SUBJECT_CHARACTERS = 60  # of a subject that serves as a file's name
DELETED_FLAG = 0x0008  # Thunderbird keeps a deleted message in its mailbox, with this bit in its status

# Programs leave file names and boundaries unquoted. Read as free text, these headers keep all of such a value.
_HEADERS = HeaderRegistry()
for _header in "content-type", "content-disposition":
    _HEADERS.map_to_type(_header, UnstructuredHeader)  # type: ignore[arg-type]
_POLICY = policy.default.clone(refold_source="none", header_factory=_HEADERS)
_REPLY_MARKS = re.compile(r"(?i)^(?:(?:re|fwd?|tl|trả lời|chuyển tiếp) ?(?:\[\d+\])?: ?)+")
_HALF_AN_ESCAPE = re.compile(r"=[0-9A-F]\Z")
_ESCAPED_FROM = re.compile(rb"(?m)^>(>*From )")
_NOT_IN_NAMES = re.compile(r'[\\/:*?"<>|\s]+')


def read_mail(data: bytes, options: Options) -> Content:
    message = _parse(data)
    heading = _REPLY_MARKS.sub("", " ".join(str(message["subject"] or "").split()))
    bodies = (_text(part).strip() for part in _parts(message) if _is_body(part))
    text = "\n".join([heading, *bodies]).strip()
    if not text:
        raise UnreadableError("blank_text")
    sender, day = parseaddr(str(message["from"] or "")), day_in(str(message["date"] or ""))
    fields = {DATE_FIELD: day.isoformat() if day else "", SENDER_FIELD: sender[1] or sender[0]}
    fields = {name: value for name, value in fields.items() if value}
    return Content(text, heading or None, warnings=(CUT_OFF,) * _is_cut(message), fields=fields)


def _is_cut(message: EmailMessage) -> bool:
    """A multipart message ends with a closing boundary. Any other shows a cut only if that breaks its encoding."""
    if not isinstance(payload := message.get_payload(), str):
        return any(isinstance(defect, errors.CloseBoundaryNotFoundDefect) for defect in message.defects)
    if not payload or payload.endswith(("\n", "\r")):
        return False
    if _encoding(message) == "base64":
        return not payload.endswith("=") or len("".join(payload.split())) % 4 > 0
    if _encoding(message) == "quoted-printable" and _HALF_AN_ESCAPE.search(payload):
        return True
    return _is_body(message) and _text(message).endswith("\ufffd")


class Attachments(Container):
    is_document = True

    def __init__(self, source: Source, allowance: Allowance) -> None:
        with opened(source) as stream:
            data = stream.read(limits.FILE_BYTES + 1)
        if len(data) > limits.FILE_BYTES:
            raise UnreadableError("file_too_big", megabytes=limits.FILE_BYTES // limits.MB)
        message = formats.guarded(_parse, data)
        if _is_deleted(message):
            raise UnreadableError("deleted_message")
        self._files = formats.guarded(lambda: list(_attachments(message)))
        super().__init__([(name, len(content)) for name, content, _ in self._files], allowance)

    def _read(self, place: int) -> bytes:
        return self._files[place][1]


class Mailbox(Container):
    """An .mbox file, which may be far larger than memory. Each message is named by its number and subject."""

    def __init__(self, source: Source, allowance: Allowance) -> None:
        self._source = source
        starts, subjects, at, before = [], [], 0, ""
        # As Latin-1 each byte is a character, and a line may end in any of the three ways.
        with opened(source) as stream, io.TextIOWrapper(stream, "latin-1", newline="") as lines:
            for line in iter(lambda: lines.readline(limits.MB), ""):
                if before.startswith("From ") and MAILBOX_ENTRY.match((before + line).encode("latin-1")):
                    starts.append(at - len(before))
                at, before = at + len(line), line
                Allowance().spend(at, len(starts))
            for start in starts:
                stream.seek(start)
                head = re.split(rb"\n\r?\n", _with_line_feeds(stream.read(1 << 15)), maxsplit=1)[0]
                subjects.append(_as_name(BytesHeaderParser(policy=_POLICY).parsebytes(head)))
        self._spans = list(pairwise([*starts, at]))
        names = (f"{number} {subject}".strip() + ".eml" for number, subject in enumerate(subjects, 1))
        super().__init__(
            [(name, end - start) for name, (start, end) in zip(names, self._spans, strict=True)], allowance
        )

    def _read(self, place: int) -> bytes:
        start, end = self._spans[place]
        with opened(self._source) as stream:
            stream.seek(start)
            return _ESCAPED_FROM.sub(rb"\1", _with_line_feeds(stream.read(end - start)).partition(b"\n")[2])


def _is_deleted(message: EmailMessage) -> bool:
    status = re.fullmatch("[0-9A-Fa-f]{4}", str(message["x-mozilla-status"]).strip())
    return bool(status and int(status[0], 16) & DELETED_FLAG)


def _with_line_feeds(data: bytes) -> bytes:
    """Old Macs end a line with a carriage return alone."""
    return data if b"\n" in data else data.replace(b"\r", b"\n")


def without_attachments(data: bytes) -> bytes:
    """The same message in the same format, with the pictures in its text but no attachment."""
    if data.startswith(formats.OLE_SIGNATURE):
        from docmining.reading.containers.outlook import with_blank_attachments

        return with_blank_attachments(data)
    message = _parse(data)
    for *_, part in list(_attachments(message)):
        part.clear_content()
        part.set_payload("")
    return message.as_bytes(policy=_POLICY)


def _parse(data: bytes) -> EmailMessage:
    if data.startswith(formats.OLE_SIGNATURE):
        from docmining.reading.containers.outlook import as_message

        return as_message(data)
    message = BytesParser(policy=_POLICY).parsebytes(data.removeprefix(b"\xef\xbb\xbf").lstrip())
    if not len(message):
        raise UnreadableError("damaged")
    return message


def _parts(part: EmailMessage) -> Iterator[EmailMessage]:
    """Every text and file of a message, but only the longest of the forms that its text comes in."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield part
        return
    branches = [list(_parts(child)) for child in part.iter_parts() if isinstance(child, EmailMessage)]
    if part.get_content_subtype() != "alternative":
        yield from (leaf for branch in branches for leaf in branch)
        return
    lengths = [sum(len(_text(leaf).split()) for leaf in branch if _is_body(leaf)) for branch in branches]
    chosen = lengths.index(max(lengths)) if lengths else 0
    yield from (leaf for at, branch in enumerate(branches) for leaf in branch if at == chosen or not _is_body(leaf))


def _is_body(part: EmailMessage) -> bool:
    is_text = part.get_content_type() in ("text/plain", "text/html") or part.get_content_maintype() == "multipart"
    return is_text and not _is_attached(part) and not part.get_filename()


def _is_attached(part: EmailMessage) -> bool:
    return part.get_content_disposition() == "attachment"


def _text(part: EmailMessage) -> str:
    text = decode(content, part.get_content_charset()) if (content := _content(part)) else ""
    if part.get_content_subtype() != "html":
        return text
    from docmining.reading.markup import lines_of

    return "\n".join(lines_of(text))


def _encoding(part: EmailMessage) -> str:
    return getattr(part["content-transfer-encoding"], "cte", "")


def _content(part: EmailMessage) -> bytes:
    if encoding := _encoding(part):  # with a space after its name, it would be left undecoded
        part.replace_header("content-transfer-encoding", encoding)
    content = part.get_payload(decode=True)
    if any(isinstance(defect, errors.InvalidBase64LengthDefect) for defect in part.defects):
        # The base64 was cut one character into a group of four, and Python then decodes none of it.
        return base64.b64decode(re.sub("[^A-Za-z0-9+/]", "", str(part.get_payload()))[:-1])
    return content if isinstance(content, bytes) else b""


def _attachments(message: EmailMessage) -> Iterator[tuple[str, bytes, EmailMessage]]:
    """Each one's name and content, and the part that holds it."""
    for part in _parts(message):
        kind = part.get_content_type()
        if kind == "message/rfc822" and isinstance(inner := part.get_payload(0), EmailMessage):
            content = inner.as_bytes(policy=_POLICY).removesuffix(b"\n") + b"\n"  # the boundary took its last line end
            yield f"{_as_name(inner) or 'message'}.eml", content, part
        elif not _is_body(part) and not kind.endswith("-signature") and not part.is_multipart():
            content = _content(part)
            if not (kind.startswith("image/") and len(content) < LOGO_BYTES and _is_in_text(part, message)):
                name = part.get_filename() or f"attachment{mimetypes.guess_extension(kind) or ''}"
                yield re.split(r"[\\/]", name)[-1], content, part


def _is_in_text(picture: EmailMessage, message: EmailMessage) -> bool:
    """Gmail gives every attachment a content id, so that counts only if the text refers to it."""
    link = "cid:" + str(picture["content-id"]).strip("<> ")
    pages = (_content(part) for part in message.walk() if part.get_content_type() == "text/html")
    return not _is_attached(picture) or any(link.encode(errors="replace") in page for page in pages)


def _as_name(message: EmailMessage) -> str:
    subject = formats.guarded(lambda: str(message["subject"] or ""))
    return _NOT_IN_NAMES.sub(" ", subject)[:SUBJECT_CHARACTERS].strip(". ")
