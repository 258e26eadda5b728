"""The marks by which the product knows its own outputs: a later run may replace them, and does not read them back."""

import hashlib
import io
import os
import re
import zipfile
import zlib
from pathlib import Path

FOLDER_MARK = ".docmining"
MODEL_SUFFIX = ".dmodel"
RESULT_SUFFIX = ".dresult"
OFFICE_SUFFIXES = (".docx", ".xlsx")

_HEAD_BYTES = 8192  # every mark stands within this much of the start of its file, or of its member of a zip
_CSV_HEADERS = (
    *("name,group,group_title", "name,category,confidence", "method,groups,ungrouped"),
    *("Tên,Nhóm,Tên nhóm", "Tên,Chuyên mục,Độ tin cậy", "Phương pháp,Nhóm,Chưa có nhóm"),
)
_STARTS = {
    ".csv": re.compile(f"\ufeff({'|'.join(_CSV_HEADERS)}),".encode()),
    ".json": re.compile(rb'\{\s*"format":\s*\d+,\s*"generator":\s*"docmining"'),
    ".html": re.compile(rb'.{0,1024}<meta name="generator" content="docmining"', re.DOTALL),
    ".svg": re.compile(rb'(<\?xml[^>]*>)?\s*<svg[^>]* data-generator="docmining"'),
}
_SAVED_MEMBERS = ("model.json", "result.json")
_SAVED_KIND = re.compile(rb'"kind":\s*"docmining ')
_PROPERTIES = "docProps/core.xml"
_PROPERTY = re.compile(rb"<\w+:(\w+)[^>]*>([^<]+)</")


def is_marked(suffix: str, data: bytes) -> bool:
    """Whether this is one of our reports, even if the user has worked on it since."""
    if suffix in _STARTS:
        return _STARTS[suffix].match(data) is not None
    if suffix not in OFFICE_SUFFIXES:
        return False
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            return _properties(package).get(b"creator") == b"docmining"
    except Exception:  # no properties, or damage that the file's parser will name
        return False


def is_replaceable(path: Path) -> bool:
    """Whether a file is empty or as we wrote it. Its content decides, since a link may give it any name."""
    with path.open("rb") as stream:
        head = stream.read(_HEAD_BYTES)
        if _STARTS[".csv"].match(head):
            return os.path.exists(_receipt(path))
        if not head.startswith(b"PK"):
            return not head or any(start.match(head) for start in _STARTS.values())
        try:
            with zipfile.ZipFile(stream) as package:
                return package.comment == _seal_of(package) or _is_saved_work(package) or _is_unsealed_report(package)
        except Exception:  # damage shows as almost any error of zipfile
            return False


def seal(report: io.BytesIO) -> None:
    """Give a Word or Excel file a zip comment that sums its parts. Any program that saves it drops or outdates that."""
    with zipfile.ZipFile(report, "a") as package:
        package.comment = _seal_of(package)


def keep_receipt(path: Path) -> None:
    """A CSV file has no room for a seal, so an empty file in the user's cache is named after its checksum."""
    receipt = _receipt(path)
    receipt.parent.mkdir(parents=True, exist_ok=True)
    receipt.touch()


def _receipt(path: Path) -> Path:
    from platformdirs import user_cache_path

    with path.open("rb") as stream:
        checksum = hashlib.file_digest(stream, "sha256").hexdigest()
    return user_cache_path("docmining", appauthor=False) / "written" / checksum


def _seal_of(package: zipfile.ZipFile) -> bytes:
    return b"docmining %08x" % zlib.crc32(b"".join(part.CRC.to_bytes(4, "big") for part in package.infolist()))


def _is_saved_work(package: zipfile.ZipFile) -> bool:
    present = [name for name in _SAVED_MEMBERS if name in package.namelist()]
    return any(_SAVED_KIND.search(_head(package, name)) for name in present)


def _is_unsealed_report(package: zipfile.ZipFile) -> bool:
    """The first release wrote no seal, so its reports are judged by the properties that Word and Excel update."""
    found = _properties(package)
    is_ours = found[b"creator"] == found[b"lastModifiedBy"] == b"docmining" and found[b"created"] == found[b"modified"]
    # Libraries leave those alone, but openpyxl reorders the parts, and a sealed Word report has an identifier.
    return is_ours and package.namelist()[0] == "[Content_Types].xml" and b"identifier" not in found


def _properties(package: zipfile.ZipFile) -> dict[bytes, bytes]:
    return dict(_PROPERTY.findall(_head(package, _PROPERTIES)))


def _head(package: zipfile.ZipFile, name: str) -> bytes:
    with package.open(name) as member:
        return member.read(_HEAD_BYTES)
