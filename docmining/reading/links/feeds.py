"""What an RSS or Atom feed or a sitemap lists."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from lxml import etree

from docmining.reading.markup import parse_xml
from docmining.reading.pages import urls
from docmining.reading.timestamps import day_in

_START = re.compile(
    rb"(?:\xef\xbb\xbf|\s|<\?[^>]*+>|<!--.*?-->|<!DOCTYPE (?:rss|rdf)[^>]*+>)*+"
    rb"<(?:\w+:)?(rss|feed|RDF|urlset|sitemapindex)[\s>]",
    re.DOTALL,
)
_DATES = ("publication_date", "pubDate", "published", "date", "updated", "lastmod")  # the day of publishing first
_NOT_ARTICLES = re.compile(r"(?i)(?<![a-z])(categor(y|ies)|tags?|authors?|users|taxonomies|topics?)(?![a-z])[^/]*$")


class Entry(NamedTuple):
    url: str
    day: date | None = None
    guid: bytes | None = None  # a hash of the id that its feed gives it, which outlasts a change of address


class Listing(NamedTuple):
    articles: list[Entry]
    further: list[Entry]  # more lists: the parts of a sitemap, or the next page


def is_feed(data: bytes) -> bool:
    """True of sitemaps too."""
    return _START.match(data, 0, 4096) is not None


def read_feed(data: bytes, url: str) -> Listing:
    root = parse_xml(data[data.index(b"<") :])
    parts = [part for part in _entries(root.iterfind("{*}sitemap"), url) if not _NOT_ARTICLES.search(part.url)]
    following = [Entry(link) for link in urls.absolute(root.xpath("(.|*)/*[@rel='next']/@href"), url)]
    pages = _entries(root.iterfind("{*}url"), url)
    # A sitemap lists the home page and the sections too, and those change most often.
    sections = {urls.identity(page.url).rpartition("/")[0] for page in pages}
    articles = [page for page in pages if urls.identity(page.url) not in sections and not urls.is_home(page.url)]
    return Listing(articles + _entries(root.iter("{*}item", "{*}entry"), url), parts + following)


def _entries(elements: Iterable[etree._Element], base: str) -> list[Entry]:
    linked = [(element, url) for element in elements for url in urls.absolute([_link(element)], base)]
    entries = [Entry(url, _day(element, url), _guid(element)) for element, url in linked]
    uses = Counter(entry.guid for entry in entries)  # some feeds give all their articles the same one
    return [entry if uses[entry.guid] == 1 else entry._replace(guid=None) for entry in entries]


def _guid(entry: etree._Element) -> bytes | None:
    stated = (entry.findtext("{*}guid") or entry.findtext("{*}id") or "").strip()
    return hashlib.sha256(stated.encode()).digest() if stated else None


def _link(entry: etree._Element) -> str:
    for element in (*entry.iterchildren("{*}loc"), *entry.iterchildren("{*}link")):
        if (
            element.get("rel", "alternate") == "alternate"
            and (link := element.get("href") or element.text or "").strip()
        ):
            return link
    permalink = entry.findtext("{*}guid", "").strip()
    return permalink if permalink.startswith("http") else ""


def _day(entry: etree._Element, url: str) -> date | None:
    stamps = {element.tag.rpartition("}")[2]: element.text for element in entry.iter(etree.Element)}
    return next(filter(None, (day_in(stamps[name]) for name in _DATES if stamps.get(name))), None) or urls.day(url)
