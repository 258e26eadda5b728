"""Word, PowerPoint, Excel, OpenDocument and RTF files."""

import io
import re
import struct
import zipfile
from contextlib import suppress
from dataclasses import replace
from typing import Any

import msgspec

from docmining.language.legacy_fonts import fonts_in
from docmining.reading.office import packages
from docmining.reading.office.structure import in_outline, opening_of, read_blocks, stated_pages, with_opening
from docmining.reading.parsing import CUT_OFF, DISGUISE, PART_DAMAGED, TELLING_CHARACTERS, Content, Options

_RTF_SOFT_HYPHEN = re.compile(rb"(\\\\)|\\u173 ?(?:\\'..|[?-])?|\\-|\\'[aA][dD]|\xad")
_PPT_TEXT = re.compile(rb"\x00\x00([\xa0\xa8])\x0f(..\x00\x00)", re.DOTALL)  # a record's type and length
_RTF_DELETION = re.compile(rb"\\deleted(?![0a-z])(?:\\[\\{}]|(?!\\deleted0|\\plain|\\par\b)[^{}])*+")
_RTF_ESCAPE = re.compile(rb"\\[\\{}]")
_SLIDE_PART = re.compile(r"ppt/(slides|notesSlides)/\w+\.xml")
_PAGES_PROPERTY, _CHARACTERS_PROPERTY = 14, 16  # of an OLE file's summary
_PICTURE_SIGNS = {"docx": (b"media/",), "odt": (b"Pictures/",), "doc": (b"\xff\xd8\xff", b"\x89PNG")}


class _Section(msgspec.Struct):
    elements: list[msgspec.Raw] = []  # only the opening ones are ever decoded


class _Outline(msgspec.Struct):
    sections: list[_Section]


def read_office(data: bytes, options: Options) -> Content:
    kind = packages.kind_of(data)
    content = _read_kind(kind, data, options)
    is_enough = options.start_is_enough and len(content.text) >= TELLING_CHARACTERS
    if not is_enough and any(sign in data for sign in _PICTURE_SIGNS.get(kind, ())):
        from docmining.reading.office.pasted_scans import with_pasted_pages

        return with_pasted_pages(content, data)
    return content


def _read_kind(kind: Any, data: bytes, options: Options) -> Content:
    if kind == "docx":
        from docmining.reading.office.word_xml import read_docx

        return read_docx(data, options)
    if kind in ("xlsx", "ods"):
        from docmining.reading.office.spreadsheets import read_spreadsheet

        return read_spreadsheet(data, options)
    if kind in ("odt", "odp"):
        from docmining.reading.office.open_document import read_open_document

        return read_open_document(data, kind)
    return {"doc": _read_doc, "pptx": _read_pptx, "ppt": _read_ppt}[kind](data)


def read_rtf(data: bytes, options: Options) -> Content:
    data = data[data.index(b"{") :]
    if b"\\fcharset0" in data:  # the parser would read Western fonts, the old ones too, in the writer's code page
        data = re.sub(rb"\\ansicpg\d+", rb"\\ansicpg1252", data, count=1)
    data = _RTF_SOFT_HYPHEN.sub(lambda found: found[1] or b"{\\uc0\\u%d}" % ord(DISGUISE), data)
    content = read_blocks(_RTF_DELETION.sub(b"", data), "rtf")
    pages = stated_pages(packages.figure(b"\\nofpages", data), packages.figure(b"\\nofchars", data), content.text)
    return replace(content, warnings=(CUT_OFF,) * _is_cut_rtf(data), pages=pages)


def _is_cut_rtf(data: bytes) -> bool:
    if re.search(rb"\\bin\d", data):  # the bytes of a picture may be braces too, so only the last one tells
        return not data.rstrip(b"\0\x1a\r\n ").endswith(b"}")
    groups = _RTF_ESCAPE.sub(b"", data)
    return groups.count(b"{") > groups.count(b"}")


def _outlined(data: bytes, kind: Any) -> Content:
    """Read a file with office_oxide. `pages` is then the number of its slides, or of a text's sections."""
    import office_oxide

    with office_oxide.Document.from_bytes(data, kind) as document:
        text = packages.plain_text(document)
        sections = msgspec.json.decode(document.to_ir_json(), type=_Outline).sections
    elements = (one for section in (sections if kind == "doc" else sections[:1]) for one in section.elements)
    paragraphs = (paragraph for one in elements for paragraph in in_outline(msgspec.json.decode(one)))
    content = with_opening(Content(text, pages=len(sections)), opening_of(paragraphs))
    return content if kind == "doc" else replace(content, lines=())


def _read_pptx(data: bytes) -> Content:
    package = zipfile.ZipFile(io.BytesIO(data))
    parts, lost = packages.text_parts(package)
    content = _outlined(packages.packed(parts), "pptx")
    slides = [name for name in parts if name.startswith("ppt/slides/s")]
    lost += [name for slide in slides for name in packages.links(package, slide).values() if name not in parts]
    listed = len(re.findall(rb"<p:sldId ", parts.get("ppt/presentation.xml", b"")))
    is_damaged = any(map(_SLIDE_PART.fullmatch, lost)) or listed > len(slides)
    return replace(content, warnings=(PART_DAMAGED,) * is_damaged)


def _read_doc(data: bytes) -> Content:
    import olefile

    content = _outlined(data, "doc")
    if "tcvn3" in fonts_in(content.text[:5000]):
        with suppress(Exception):  # olefile is stricter than the parser, whose text lacks one letter at worst
            if (patched := _with_soft_hyphens(data)) != data:
                content = _outlined(patched, "doc")
    pages = None
    with suppress(Exception):
        figures = olefile.OleFileIO(io.BytesIO(data)).getproperties("\x05SummaryInformation")
        pages = stated_pages(figures.get(_PAGES_PROPERTY), figures.get(_CHARACTERS_PROPERTY), content.text)
    return replace(content, pages=pages)


def _with_soft_hyphens(data: bytes) -> bytes:
    """In a .doc, TCVN3's ư may be stored as the code 0x1F, which the parser drops."""
    import olefile

    patched = io.BytesIO(data)
    container = olefile.OleFileIO(patched, write_mode=True)
    stream = container.openstream("WordDocument").read()
    start, end = struct.unpack_from("<II", stream, 0x18)  # where the characters lie
    container.write_stream("WordDocument", stream[:start] + stream[start:end].replace(b"\x1f", b"\xad") + stream[end:])
    return patched.getvalue()


def _read_ppt(data: bytes) -> Content:
    """As with DISGUISE, soft hyphens are hidden from the parsers. Records must keep their length, so ¯ stands in."""
    patched = bytearray(data)
    for record in _PPT_TEXT.finditer(data):
        text = slice(record.end(), record.end() + int.from_bytes(record[2], "little"))
        padding = b"\0" if record[1] == b"\xa0" else b""  # UTF-16, or one byte a character
        patched[text] = data[text].replace(b"\xad" + padding, b"\xaf" + padding)
    content = Content("")
    with suppress(Exception):  # this parser knows the slides and their fonts, but the other gives more of the text
        content = _outlined(bytes(patched), "ppt")
    texts = (read_blocks(bytes(patched), "ppt").text, *content.prominent)
    text_read, *lines = texts if patched == data else (one.replace("¯", "\xad") for one in texts)
    return replace(content, text=text_read, prominent=tuple(lines))
