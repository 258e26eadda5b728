"""The pictures in the body of a Word or OpenDocument file, in their order."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator

import olefile

from docmining.reading.containers.zips import start_of
from docmining.reading.loose_xml import parse_xml

_PICTURE_START = re.compile(rb"\xff\xd8\xff[\xe0\xe1\xdb]|\x89PNG\r\n")
_DRAWING_MARK, _DRAWING_HEAD = b" EMF", 44  # these take megabytes, and are never decoded
_WORD_BODY, _WORD_LINKS = "word/document.xml", "word/_rels/document.xml.rels"


def pasted_pictures(data: bytes) -> Iterator[bytes]:
    return _in_old_word(data) if data.startswith(olefile.MAGIC) else _in_zip(data)


def _in_zip(data: bytes) -> Iterator[bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        names, paths = set(package.namelist()), []
        if "content.xml" in names:
            paths = _attributes(package.read("content.xml"), "{*}image")
        elif {_WORD_BODY, _WORD_LINKS} <= names:
            links = parse_xml(package.read(_WORD_LINKS)).iterfind("*")
            targets = {link.get("Id"): posixpath.join("/word", link.get("Target", ""))[1:] for link in links}
            shown = _attributes(package.read(_WORD_BODY), "{*}blip", "{*}imagedata")
            paths = [targets[link] for link in shown if link in targets]
        for path in dict.fromkeys(paths):
            if path in names and not start_of(package, path, _DRAWING_HEAD).endswith(_DRAWING_MARK):
                yield package.read(path)


def _attributes(xml: bytes, *tags: str) -> list[str]:
    return [value for element in parse_xml(xml).iter(*tags) for value in element.values()]


def _in_old_word(data: bytes) -> Iterator[bytes]:
    """A .doc file keeps each JPEG and PNG whole inside a stream. Decoders stop at a picture's own end."""
    with olefile.OleFileIO(data) as storage:
        streams = [storage.openstream(name).read() for name in ("Data", "WordDocument") if storage.exists(name)]
    return (stream[start.start() :] for stream in streams for start in _PICTURE_START.finditer(stream))
