"""Office documents kept as one XML file, which many programs export under the names .doc and .xls."""

import io
import re

from lxml import etree

from docmining.errors import UnreadableError
from docmining.reading.parsing import CUT_OFF, Content, Options

_CONTROLS = bytes(code for code in range(32) if code not in b"\t\n\r")
_BARE_AMPERSAND = re.compile(rb"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\w+);)", re.DOTALL)


def read_word_xml(data: bytes, options: Options) -> Content:
    """Word's "XML Document", in the form of 2003 or of 2007."""
    is_whole = re.search(rb"(?:[dD]ocument|package)>\s*\Z", data[-100:])
    return Content(word_text(data), warnings=() if is_whole else (CUT_OFF,))


def word_text(data: bytes) -> str:
    root = parse_xml(data)
    etree.strip_elements(root, "{*}del", "{*}moveFrom", "{*}Fallback", "{*}pPr", with_tail=False)
    spelt = {"softHyphen": "\xad", "noBreakHyphen": "-", "tab": "\t", "br": "\n", "p": "\n"}
    parts = (
        spelt.get(etree.QName(element).localname, element.text or "")
        for element in root.iter("{*}t", *(f"{{*}}{name}" for name in spelt))
    )
    return "".join(parts).strip()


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
