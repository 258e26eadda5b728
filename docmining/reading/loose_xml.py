"""XML as programs really write it, read as far as it goes."""

import io
import re

from lxml import etree

from docmining.errors import UnreadableError

_CONTROLS = bytes(code for code in range(32) if code not in b"\t\n\r")
_BARE_AMPERSAND = re.compile(rb"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\w+);)", re.DOTALL)


def escaped(data: bytes) -> bytes:
    """XML that a template pasted together often has a stray & or control character, or a blank first line."""
    if b"\0" in data[:4]:  # UTF-16
        return data
    data = data.rstrip(bytes(range(0x80, 0x100)))  # on Windows, lxml refuses a file that is cut off inside a letter
    return _BARE_AMPERSAND.sub(lambda found: found[1] or b"&amp;", data.translate(None, _CONTROLS).lstrip())


def parse_xml(data: bytes) -> etree._Element:
    parser = etree.XMLParser(resolve_entities=False, recover=True, huge_tree=True)
    root = etree.parse(io.BytesIO(escaped(data)), parser).getroot()
    if root is None:
        raise UnreadableError("damaged")
    return root
