"""Office documents kept as one XML file, which many programs export under the names .doc and .xls."""

import re

from lxml import etree

from docmining.reading.loose_xml import parse_xml
from docmining.reading.parsing import CUT_OFF, Content, Options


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
