"""The pictures in the body of a Word or OpenDocument file, in their order."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from typing import Any

import olefile
from lxml import etree

_PICTURE_START = re.compile(rb"\xff\xd8\xff[\xe0\xe1\xdb]|\x89PNG\r\n")
_WORD_BODY, _WORD_LINKS = "word/document.xml", "word/_rels/document.xml.rels"


def pasted_pictures(data: bytes) -> Iterator[bytes]:
    return _in_old_word(data) if data.startswith(olefile.MAGIC) else _in_zip(data)


def _in_zip(data: bytes) -> Iterator[bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        names, paths = set(package.namelist()), []
        if "content.xml" in names:
            paths = _found(package.read("content.xml"), "//*[local-name()='image']/@*")
        elif {_WORD_BODY, _WORD_LINKS} <= names:
            links = _found(package.read(_WORD_LINKS), "/*/*")
            targets = {link.get("Id"): posixpath.join("/word", link.get("Target", ""))[1:] for link in links}
            shown = _found(package.read(_WORD_BODY), "//*[local-name()='blip' or local-name()='imagedata']/@*")
            paths = [targets[link] for link in shown if link in targets]
        yield from (package.read(str(path)) for path in dict.fromkeys(paths) if path in names)


def _found(xml: bytes, xpath: str) -> Any:
    return etree.fromstring(xml, etree.XMLParser(resolve_entities=False)).xpath(xpath)


def _in_old_word(data: bytes) -> Iterator[bytes]:
    """A .doc file keeps each JPEG and PNG whole inside a stream. Decoders stop at a picture's own end."""
    with olefile.OleFileIO(data) as storage:
        streams = [storage.openstream(name).read() for name in ("Data", "WordDocument") if storage.exists(name)]
    return (stream[start.start() :] for stream in streams for start in _PICTURE_START.finditer(stream))
