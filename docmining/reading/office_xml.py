"""Office documents kept as one XML file, which many programs export under the names .doc and .xls."""

import io

from lxml import etree

from docmining.errors import UnreadableError
from docmining.reading.parsing import Content, Options


def read_word_xml(data: bytes, options: Options) -> Content:
    """Word's "XML Document", in the form of 2003 or of 2007."""
    root = parse_xml(data)
    etree.strip_elements(root, "{*}del", "{*}moveFrom", "{*}Fallback", "{*}pPr", with_tail=False)
    spelt = {"softHyphen": "\xad", "noBreakHyphen": "-", "tab": "\t", "br": "\n", "p": "\n"}
    parts = (
        spelt.get(etree.QName(element).localname, element.text or "")
        for element in root.iter("{*}t", *(f"{{*}}{name}" for name in spelt))
    )
    return Content("".join(parts).strip())


def parse_xml(data: bytes) -> etree._Element:
    # Such exports are often pasted together by hand, with a stray & or a blank first line.
    parser = etree.XMLParser(resolve_entities=False, recover=True, huge_tree=True)
    root = etree.parse(io.BytesIO(data.lstrip()), parser).getroot()
    if root is None:
        raise UnreadableError("damaged")
    return root
