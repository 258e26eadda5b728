"""XML as programs really write it, read as far as it goes."""

import io
import re
from typing import IO

from lxml import etree

from docmining.errors import UnreadableError

_CONTROLS = bytes(code for code in range(32) if code not in b"\t\n\r")
_BARE_AMPERSAND = re.compile(rb"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\w+);)", re.DOTALL)
# Programs declare UTF-16 and then save as UTF-8. A true declaration could not be read byte by byte.
_FALSE_UTF_16 = re.compile(rb"(?i)\A((?:\xef\xbb\xbf)?<\?xml[^>]*encoding=.)(?:utf-?16|unicode)")


def true_encoding(stream: IO[bytes]) -> str | None:
    """The encoding to parse with, where the declared one is wrong."""
    start = stream.read(100)
    stream.seek(0)
    return "utf-8" if _FALSE_UTF_16.match(start) else None


def escaped(data: bytes) -> bytes:
    """XML that a template pasted together often has a stray & or control character, or a blank first line."""
    if b"\0" in data[:4]:  # UTF-16
        return data
    data = data.rstrip(bytes(range(0x80, 0x100)))  # on Windows, lxml refuses a file that is cut off inside a letter
    data = _FALSE_UTF_16.sub(rb"\1utf-8", data.translate(None, _CONTROLS).lstrip())
    return _BARE_AMPERSAND.sub(lambda found: found[1] or b"&amp;", data)


def parse_xml(data: bytes) -> etree._Element:
    parser = etree.XMLParser(resolve_entities=False, recover=True, huge_tree=True)
    root = etree.parse(io.BytesIO(escaped(data)), parser).getroot()
    if root is None:
        raise UnreadableError("damaged")
    return root
