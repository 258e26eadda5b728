"""The zip or OLE container of an office file: which format it holds, and its parts."""

import io
import zipfile
from typing import Any

from docmining import limits
from docmining.errors import UnreadableError
from docmining.reading import archives
from docmining.reading.formats import ZIP_SIGNATURE

_MAIN_FOLDERS = {"word": "docx", "ppt": "pptx", "xl": "xlsx"}


def kind_of(data: bytes) -> Any:
    """The format of a zipped or an OLE file, whatever its name says; "xlsx" stands for .xls too.

    One that expands too far is refused.
    """
    if data.startswith(ZIP_SIGNATURE):
        package = archives.open_zip(io.BytesIO(data))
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
    return archives.read_member(package, package.getinfo(name)) if name in package.namelist() else b""
