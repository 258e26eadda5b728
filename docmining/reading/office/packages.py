"""The zip or OLE container of an office file: which format it holds, and its parts."""

import io
import posixpath
import re
import zipfile
from contextlib import suppress
from typing import Any
from urllib.parse import unquote
from xml.parsers import expat

from docmining import limits
from docmining.errors import UnreadableError
from docmining.reading.containers import zips
from docmining.reading.formats import ZIP_SIGNATURE

_MAIN_FOLDERS = {"word": "docx", "ppt": "pptx", "xl": "xlsx"}
_LINK = re.compile(rb"""<Relationship\b(?=[^>]*\bId=["']([^"']*))(?=[^>]*\bTarget=["']([^"']*))(?![^>]*External)""")
_BETWEEN_PARTS = re.compile(r"\n(?:\n---\n\n|\[Notes\]\n|Comment \([^\n]*?\): )")  # the parser's own: slides, notes


def kind_of(data: bytes) -> Any:
    """The format of a zipped or an OLE file, whatever its name says; "xlsx" stands for .xls too.

    One that expands too far is refused.
    """
    if data.startswith(ZIP_SIGNATURE):
        package = zips.open_zip(io.BytesIO(data))
        members = package.infolist()
        if sum(info.file_size for info in members) > limits.OFFICE_FILE_BYTES:
            raise UnreadableError("office_file_too_big", gigabytes=limits.OFFICE_FILE_BYTES // limits.GB)
        for info in members:
            if kind := _MAIN_FOLDERS.get(info.filename.replace("\\", "/").partition("/")[0]):
                return kind
        if b"encryption-data" in part(package, "META-INF/manifest.xml"):
            raise UnreadableError("password")
    elif "EncryptedPackage".encode("utf-16-le") in data:
        raise UnreadableError("password")
    import anydoc

    kind = anydoc.format_from_bytes(data)
    if kind not in ("doc", "ppt", "xlsx", "odt", "odp", "ods"):
        raise UnreadableError("damaged")
    return kind


def part(package: zipfile.ZipFile, name: str) -> bytes:
    """Empty if it is missing or cannot be unpacked."""
    with suppress(KeyError, *zips.DAMAGE):
        return zips.read_member(package, package.getinfo(name))
    return b""


def links(package: zipfile.ZipFile, name: str) -> dict[bytes, str]:
    """The names of the parts that one part refers to, by their ids."""
    folder, own = posixpath.split(name)
    return {
        id: posixpath.normpath(posixpath.join("/", folder, unquote(target))).lstrip("/")
        for id, target in _LINK.findall(part(package, f"{folder}/_rels/{own}.rels"))
    }


def text_parts(package: zipfile.ZipFile) -> tuple[dict[str, bytes], list[str]]:
    """A package's XML parts, mended as far as they can be, and the names of those that lost something.

    The parsers would pass over a broken part, or over all that follows the break, without a word.
    """
    parts, lost = {}, []
    for info in package.infolist():
        name = info.filename.replace("\\", "/")
        if name.endswith((".xml", ".rels", "mimetype")):
            parts[name] = content = part(package, info.filename)
            if name != "mimetype" and not _is_well_formed(content):
                parts[name], is_whole = _mended(content)
                lost += [name] * (not is_whole)
    return parts, lost


def packed(parts: dict[str, bytes]) -> bytes:
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as output:
        for name, content in parts.items():
            output.writestr(name, content)
    return copy.getvalue()


def figure(label: bytes, data: bytes) -> int | None:
    """The number that follows a label in a file's statistics."""
    found = re.search(re.escape(label) + rb"(\d{1,9})", data)
    return int(found[1]) if found else None


def plain_text(document: Any) -> str:
    """Of a file that office_oxide has parsed."""
    return _BETWEEN_PARTS.sub("\n", document.plain_text())


def _is_well_formed(content: bytes) -> bool:
    try:
        expat.ParserCreate().Parse(content, True)
    except (expat.ExpatError, ValueError, LookupError):
        return False
    return True


def _mended(content: bytes) -> tuple[bytes, bool]:
    """Well-formed XML, and whether only stray characters were wrong."""
    from lxml import etree

    from docmining.reading.markup import escaped, parse_xml

    if _is_well_formed(content := escaped(content)):
        return content, True
    try:
        return etree.tostring(parse_xml(content), encoding="utf-8"), False
    except (UnreadableError, etree.XMLSyntaxError):
        return b"<none/>", False
