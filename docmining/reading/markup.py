"""HTML and XML as programs really write them: a tree of as much as can be read, and the plain text of its parts."""

import io
import re
from typing import IO

import lxml.html
from lxml import etree
from lxml.html import HtmlElement, defs

from docmining.errors import UnreadableError
from docmining.reading.plain_text import decode

_CHARSET = re.compile(rb"<meta[^>]+charset\s*=\s*[\"']?([\w-]+)", re.IGNORECASE)
_NEWER_BLOCKS = {"article", "aside", "figcaption", "footer", "header", "main", "section", "summary"}
_BLOCKS = defs.block_tags - {"ins"} | _NEWER_BLOCKS | {"br"}  # lxml knows those of HTML 4
_UNSEEN = ("script", "style", "template", "noscript", "svg", "select", "del")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")

_CONTROL_BYTES = bytes(code for code in range(32) if code not in b"\t\n\r")
_BARE_AMPERSAND = re.compile(rb"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\w+);)", re.DOTALL)
# Programs declare UTF-16 and then save as UTF-8. A true declaration could not be read byte by byte.
_FALSE_UTF_16 = re.compile(rb"(?i)\A((?:\xef\xbb\xbf)?<\?xml[^>]*encoding=.)(?:utf-?16|unicode)")


def decode_page(data: bytes) -> str:
    declared = _CHARSET.search(data, 0, 4096)
    return decode(data, declared[1].decode() if declared else None)


def parse_page(markup: str) -> HtmlElement:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    return lxml.html.document_fromstring(_CONTROL.sub(" ", markup).encode("utf-8", "replace") + b"<p>", parser)


def visible(page: HtmlElement) -> HtmlElement:
    """The same tree, now without its scripts and other parts that a reader does not see."""
    etree.strip_elements(page, *_UNSEEN, with_tail=False)
    return page


def whole_text(page: HtmlElement) -> list[str]:
    etree.strip_elements(page, "head", "nav", with_tail=False)
    parts: list[str] = []
    for event, element in etree.iterwalk(page, events=("start", "end")):
        parts += "\0" * (element.tag in _BLOCKS), (element.text if event == "start" else element.tail) or ""
    return list(filter(None, map(tidy, "".join(parts).split("\0"))))


def lines_of(markup: str) -> list[str]:
    """The text that a piece of HTML shows, a block a line."""
    return whole_text(visible(parse_page(markup)))


def meta(page: HtmlElement, name: str) -> str:
    return tidy("".join(page.xpath("//meta[@property=$name or @name=$name]/@content", name=name)[:1]))


def tidy(text: str) -> str:
    return re.sub(r"[ \t\r\n\f]+", " ", text).strip(" \xa0")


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
    data = _FALSE_UTF_16.sub(rb"\1utf-8", data.translate(None, _CONTROL_BYTES).lstrip())
    return _BARE_AMPERSAND.sub(lambda found: found[1] or b"&amp;", data)


def parse_xml(data: bytes) -> etree._Element:
    parser = etree.XMLParser(resolve_entities=False, recover=True, huge_tree=True)
    root = etree.parse(io.BytesIO(escaped(data)), parser).getroot()
    if root is None:
        raise UnreadableError("damaged")
    return root
