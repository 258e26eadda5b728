"""HTML as a tree, and the plain text of its parts."""

import re

import lxml.html
from lxml import etree
from lxml.html import HtmlElement, defs

from docmining.reading.decoding import decode

_CHARSET = re.compile(rb"<meta[^>]+charset\s*=\s*[\"']?([\w-]+)", re.IGNORECASE)
_NEWER_BLOCKS = {"article", "aside", "figcaption", "footer", "header", "main", "section", "summary"}
_BLOCKS = defs.block_tags - {"ins"} | _NEWER_BLOCKS | {"br"}  # lxml knows those of HTML 4
_UNSEEN = ("script", "style", "template", "noscript", "svg", "select", "del")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")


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


def meta(page: HtmlElement, name: str) -> str:
    return tidy("".join(page.xpath("//meta[@property=$name or @name=$name]/@content", name=name)[:1]))


def tidy(text: str) -> str:
    return re.sub(r"[ \t\r\n\f]+", " ", text).strip(" \xa0")
