"""The headlines that a page links to."""

import re
from collections.abc import Iterator

from lxml.html import HtmlElement

from docmining.reading.pages.markup import tidy

HEADLINE_WORDS = 5  # a link with fewer is a menu entry
TEASER_CHARACTERS = 700


def headline_links(page: HtmlElement) -> Iterator[HtmlElement]:
    for link in page.xpath("//a[@href][not(ancestor::nav or ancestor::footer)]"):
        is_in_sentence = len((link.tail or "").split()) > 3 or len((link.getparent().text or "").split()) > 3
        if _is_long(link.text_content()) and not is_in_sentence and not _is_in_menu(link):
            yield link


def teasers_of(page: HtmlElement) -> dict[str, str]:
    """Each headline, with the text of the box that presents it."""
    teasers: dict[str, str] = {}
    for link in headline_links(page):
        box = headline = tidy(link.text_content())
        for ancestor in link.iterancestors():
            if len(ancestor) > 12 or len(text := tidy(ancestor.text_content())) > TEASER_CHARACTERS:
                break
            box = text
        teasers.setdefault(headline, box)
    return teasers


def _is_long(text: str) -> bool:
    return len(re.findall(r"\w+", text)) >= HEADLINE_WORDS


def _is_in_menu(link: HtmlElement) -> bool:
    """A menu may have a long entry or two, but most of its entries are short."""
    menu = next(link.iterancestors("ul"), None)
    entries = [] if menu is None else [entry.text_content() for entry in menu[:20]]
    return 2 * sum(map(_is_long, entries)) < len(entries)
