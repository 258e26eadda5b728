"""Word, PowerPoint, Excel, OpenDocument and RTF files."""

import io
import re
import struct
import zipfile
from collections.abc import Callable, Iterator
from html import unescape
from typing import Any

from docmining.language.legacy import fonts_in
from docmining.reading import archives, packages
from docmining.reading.formats import lazy, parse
from docmining.reading.items import suffix_of
from docmining.reading.packages import kind_of
from docmining.reading.parsing import Content, Options

# In TCVN3 the soft hyphen is the letter ư, but the parsers drop it. So it passes through them in disguise.
_DISGUISE = "\u2e1a"
_XML_SOFT_HYPHEN = re.compile(rb"\xc2\xad|&#173;|&#xAD;")
_WORD_SOFT_HYPHEN = re.compile(rb"<w:softHyphen\s*/>")
_SOFT_HYPHEN_TEXT = b"<w:t>&#173;</w:t>"
# The Word parser runs the paragraphs of a table's cell together, so their ends pass through it as a mark.
_PARAGRAPH_MARK = "\u2e1b"
_BETWEEN_PARAGRAPHS = re.compile(rb"</w:p>(?=\s*<w:p[ >/])")
_RTF_SOFT_HYPHEN = re.compile(rb"(\\\\)|\\u173 ?(?:\\'..|[?-])?|\\-|\\'[aA][dD]|\xad")
_PPT_TEXT = re.compile(rb"\x00\x00([\xa0\xa8])\x0f(..\x00\x00)", re.DOTALL)  # a record's type and length
_RTF_DELETION = re.compile(rb"\\deleted(?![0a-z])(?:\\[\\{}]|(?!\\deleted0|\\plain|\\par\b)[^{}])*+")
# These parts hold no text, yet parsing them can take ten times as long as the rest.
_WORD_LOOKS = re.compile(r"word/(styles\w*|theme/\w+|fontTable)\.xml")
_CHUNK = re.compile(r"(word/)?[^/]+\.(mht|html?|xhtml|rtf)")
_PARSERS_OWN = re.compile(r"\n(?:\n---\n\n|\[Notes\]\n|Comment \([^\n]*?\): )")  # between slides, and before notes
_TITLE_STYLE = re.compile(rb'<w:pStyle w:val="(?:Title|Tiu|Tieude)"')  # Vietnamese Word drops the accented letters
_RUN_TEXT = re.compile(r"<w:t(?: [^>]*)?>([^<]*)|<w:(?:br|tab)/>")

CAPTION_CHARACTERS = 300  # a file with no more text may have its pages pasted in as pictures
PAGE_PICTURE_BYTES = 5_000  # and no smaller file holds one


def read_office(data: bytes, options: Options) -> Content:
    kind = kind_of(data)
    content = _read_kind(kind, data, options)
    if kind in ("docx", "doc", "odt") and len(content.text) < CAPTION_CHARACTERS and len(data) > PAGE_PICTURE_BYTES:
        from docmining.reading.scans.pictures import with_pasted_pages

        return with_pasted_pages(content, data)
    return content


def _read_kind(kind: Any, data: bytes, options: Options) -> Content:
    if kind == "docx":
        return _read_docx(data, options)
    if kind in ("xlsx", "ods"):
        return lazy("spreadsheets", "read_spreadsheet")(data, options)
    if kind == "doc":
        return Content(_read_doc(data))
    if kind == "pptx":
        return Content(_plain_text(data, kind))
    if kind == "ppt":
        return Content(_read_ppt(data))
    package = zipfile.ZipFile(io.BytesIO(data))
    if _XML_SOFT_HYPHEN.search(packages.part(package, "content.xml")):
        data = _rewritten(package, lambda part: _XML_SOFT_HYPHEN.sub(_DISGUISE.encode(), part))
    return Content(_block_text(data, kind))


def read_rtf(data: bytes, options: Options) -> Content:
    data = data[data.index(b"{") :]
    if b"\\fcharset0" in data:  # the parser would read Western fonts, the old ones too, in the writer's code page
        data = re.sub(rb"\\ansicpg\d+", rb"\\ansicpg1252", data, count=1)
    data = _RTF_SOFT_HYPHEN.sub(lambda found: found[1] or b"{\\uc0\\u%d}" % ord(_DISGUISE), data)
    return Content(_block_text(_RTF_DELETION.sub(b"", data), "rtf"))


def _read_docx(data: bytes, options: Options) -> Content:
    package = zipfile.ZipFile(io.BytesIO(data))
    body = _WORD_SOFT_HYPHEN.sub(_SOFT_HYPHEN_TEXT, packages.part(package, "word/document.xml"))
    try:
        text = re.sub(f"{_PARAGRAPH_MARK}[ \n]?", "\n", _plain_text(_rewritten(package, _marked), "docx"))
    except Exception:
        if not body.rstrip().endswith(b":document>"):
            raise
        from docmining.reading.office_xml import read_word_xml

        text = read_word_xml(body, options).text  # the damage lies in another part, such as a header
    if b"<w:altChunk" in body:  # programs that export Word files often just wrap a web page
        chunks = filter(_CHUNK.fullmatch, package.namelist())
        text = "\n".join(
            [text, *(parse(suffix_of(name), packages.part(package, name), options).text for name in chunks)]
        )
    return Content(text, _title(body))


def _marked(part: bytes) -> bytes:
    if b"<w:tc>" in part:
        part = _BETWEEN_PARAGRAPHS.sub(f"<w:r><w:t>{_PARAGRAPH_MARK}</w:t></w:r></w:p>".encode(), part)
    return _WORD_SOFT_HYPHEN.sub(_SOFT_HYPHEN_TEXT, part)


def _read_doc(data: bytes) -> str:
    """Here the soft hyphen may be stored as the code 0x1F."""
    text = _plain_text(data, "doc")
    if "tcvn3" not in fonts_in(text[:5000]):
        return text
    import olefile

    patched = io.BytesIO(data)
    try:
        container = olefile.OleFileIO(patched, write_mode=True)
        stream = container.openstream("WordDocument").read()
        start, end = struct.unpack_from("<II", stream, 0x18)  # where the characters lie
        if b"\x1f" not in stream[start:end]:
            return text
        container.write_stream(
            "WordDocument", stream[:start] + stream[start:end].replace(b"\x1f", b"\xad") + stream[end:]
        )
        return _plain_text(patched.getvalue(), "doc")
    except Exception:  # olefile is stricter than the parser, whose text lacks one letter at worst
        return text


def _read_ppt(data: bytes) -> str:
    """Here the disguise must keep each record's length, so it is ¯, which the old fonts do not use."""
    patched = bytearray(data)
    for record in _PPT_TEXT.finditer(data):
        text = slice(record.end(), record.end() + int.from_bytes(record[2], "little"))
        padding = b"\0" if record[1] == b"\xa0" else b""  # UTF-16, or one byte a character
        patched[text] = data[text].replace(b"\xad" + padding, b"\xaf" + padding)
    text_read = _block_text(bytes(patched), "ppt")
    return text_read if patched == data else text_read.replace("¯", "\xad")


def _rewritten(package: zipfile.ZipFile, edit: Callable[[bytes], bytes]) -> bytes:
    """A copy of a package's text parts, each of them edited."""
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as output:
        for info in package.infolist():
            if _WORD_LOOKS.fullmatch(info.filename):
                output.writestr(info.filename, b"<none/>")
            elif info.filename.endswith((".xml", ".rels", "mimetype")):
                output.writestr(info.filename, edit(archives.read_member(package, info)))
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
    return _PARSERS_OWN.sub("\n", text)


def _block_text(data: bytes, kind: Any) -> str:
    import anydoc

    document = anydoc.to_document(data, kind)
    blocks = [*document.blocks, *(block for note in document.notes for block in note.blocks)]
    return "\n".join(_lines(blocks)).replace(_DISGUISE, "\xad")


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
