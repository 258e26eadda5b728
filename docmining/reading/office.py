"""Word, PowerPoint, Excel, OpenDocument and RTF files."""

import io
import re
import zipfile
from collections.abc import Iterator
from html import unescape
from typing import Any

from docmining import limits
from docmining.errors import UnreadableError
from docmining.reading import archives
from docmining.reading.formats import ZIP_SIGNATURE

_MAIN_FOLDERS = {"word": "docx", "ppt": "pptx", "xl": "xlsx"}
_SOFT_HYPHEN = re.compile(rb"<w:softHyphen\s*/>")
_TITLE_STYLE = re.compile(rb'<w:pStyle w:val="(?:Title|Tiu|Tieude)"')  # Vietnamese Word drops the accented letters
_RUN_TEXT = re.compile(r"<w:t(?: [^>]*)?>([^<]*)|<w:(?:br|tab)/>")


def read_office(data: bytes) -> tuple[str, str | None]:
    kind = kind_of(data)
    if kind == "docx":
        return _read_docx(data)
    if kind in ("xlsx", "xls", "ods"):
        from docmining.reading.spreadsheets import read_spreadsheet

        return read_spreadsheet(data), None
    if kind in ("doc", "pptx"):
        return _plain_text(data, kind), None
    import anydoc

    document = anydoc.to_document(data, kind)
    return "\n".join(_lines([*document.blocks, *(block for note in document.notes for block in note.blocks)])), None


def kind_of(data: bytes) -> Any:
    """The format of a zipped or an OLE file, whatever its name says. One that expands too far is refused."""
    if data.startswith(ZIP_SIGNATURE):
        members = archives.open_zip(io.BytesIO(data)).infolist()
        if sum(info.file_size for info in members) > limits.OFFICE_FILE_BYTES:
            raise UnreadableError("office_file_too_big", gigabytes=limits.OFFICE_FILE_BYTES // limits.GB)
        for info in members:
            if kind := _MAIN_FOLDERS.get(info.filename.replace("\\", "/").partition("/")[0]):
                return kind
    elif "EncryptedPackage".encode("utf-16-le") in data:
        raise UnreadableError("password")
    import anydoc

    kind = anydoc.format_from_bytes(data)
    if kind not in ("doc", "ppt", "xls", "xlsx", "odt", "odp", "ods"):
        raise UnreadableError("damaged")
    return kind


def read_rtf(data: bytes) -> tuple[str, None]:
    from striprtf.striprtf import rtf_to_text

    return rtf_to_text(data.decode("cp1252", "replace"), errors="replace"), None


def _read_docx(data: bytes) -> tuple[str, str | None]:
    package = zipfile.ZipFile(io.BytesIO(data))
    body = b""
    if "word/document.xml" in package.namelist():
        body = archives.read_member(package, package.getinfo("word/document.xml"))
    if b"<w:softHyphen" in body:
        data = _with_soft_hyphens_as_text(package)
    return _plain_text(data, "docx"), _title(body)


def _with_soft_hyphens_as_text(package: zipfile.ZipFile) -> bytes:
    """The parser drops Word's soft hyphen, which in TCVN3 is the letter ư."""
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as output:
        for info in package.infolist():
            if info.filename.endswith((".xml", ".rels")):
                part = archives.read_member(package, info)
                output.writestr(info.filename, _SOFT_HYPHEN.sub(b"<w:t>&#173;</w:t>", part))
    return copy.getvalue()


def _title(body: bytes) -> str | None:
    style = _TITLE_STYLE.search(body)
    if not style:
        return None
    paragraph = body[style.end() : body.find(b"</w:p>", style.end())].decode("utf-8", "replace")
    return unescape("".join(" " if run[1] is None else run[1] for run in _RUN_TEXT.finditer(paragraph))).strip() or None


def _plain_text(data: bytes, kind: Any) -> str:
    import office_oxide

    with office_oxide.Document.from_bytes(data, kind) as document:
        text = document.plain_text()
    return text.replace("\n\n---\n\n", "\n") if kind == "pptx" else text  # the parser's rule between slides


def _lines(blocks: list[Any]) -> Iterator[str]:
    for block in blocks:
        if block.content is not None:
            yield _inline_text(block.content)
        elif block.list is not None:
            for item in block.list.items:
                yield from _lines(item.blocks)
        elif block.table is not None:
            for row in block.table.grid:
                yield "\t".join("\n".join(_lines(slot.cell.blocks)) for slot in row if slot.cell)
        elif block.blocks is not None:
            yield from _lines(block.blocks)
        elif block.kind == "code_block":
            yield block.text


def _inline_text(inlines: list[Any]) -> str:
    return "".join(
        "\n"
        if inline.kind == "line_break"
        else inline.text
        if inline.kind == "text"
        else _inline_text(inline.content or [])
        for inline in inlines
    )
