"""What a page states about itself for search engines: its day, its site and its article's text."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from html import unescape
from typing import Any

from lxml.html import HtmlElement

from docmining.reading.markup import lines_of, meta, tidy
from docmining.reading.pages import urls
from docmining.reading.timestamps import day_in
from docmining.values.documents import DATE_FIELD, SITE_FIELD

DATELINE_CHARACTERS = 80  # a longer text is a sentence that mentions some day

_DATE_NAMES = ("article:published_time", "pubdate", "publishdate", "datepublished", "dc.date.issued", "dc.date", "date")
_DATELINE_CLASS = re.compile("(?i)date|time|ngay|publish")
_SAVED_FROM = re.compile(r"<!-- saved from url=\(\d+\)(\S+)")  # a browser's mark


def fields(page: HtmlElement, markup: str) -> dict[str, str]:
    day = published(page)
    own = [*page.xpath("//link[@rel='canonical']/@href"), meta(page, "og:url"), *_SAVED_FROM.findall(markup, 0, 1024)]
    site = next((urls.site(url) for url in own if url.startswith("http")), "")
    return {name: value for name, value in ((DATE_FIELD, day and day.isoformat()), (SITE_FIELD, site)) if value}


def published(page: HtmlElement) -> date | None:
    return next(filter(None, map(day_in, _stamps(page))), None)


def stated_body(page: HtmlElement) -> list[str]:
    """The paragraphs of the article in the page's JSON-LD. A page that states several is no single article."""
    bodies = set(_stated(page, "articleBody"))
    if len(bodies) != 1:
        return []
    return lines_of("<p>" + unescape(bodies.pop()).replace("\n", "<br>"))


def _stamps(page: HtmlElement) -> Iterator[str]:
    named = {
        (element.get("property") or element.get("name") or element.get("itemprop") or "").lower(): element.get(
            "content"
        )
        for element in page.iter("meta")
    }
    yield from _stated(page, "datePublished")
    yield from filter(None, map(named.get, _DATE_NAMES))
    yield from page.xpath("//*[@itemprop='datePublished']/@datetime")
    # Only beside the headline: the top of a page shows today, and its sides show the days of other articles.
    for element in page.xpath("(//h1)[last()]/following::*[position() < 25] | (//h1)[last()]/preceding-sibling::*"):
        if element.tag == "time" or _DATELINE_CLASS.search(element.get("class", "")):
            stamp = element.get("datetime") or tidy(element.text_content())
            if len(stamp) <= DATELINE_CHARACTERS:
                yield stamp


def _stated(page: HtmlElement, key: str) -> Iterator[str]:
    for script in page.xpath("//script[@type='application/ld+json']/text()"):
        with suppress(ValueError, RecursionError):
            things = _things(json.loads(script, strict=False)) if key in script else ()
            yield from (thing[key] for thing in things if isinstance(thing.get(key), str))


def _things(value: object) -> Iterator[dict[str, Any]]:
    """What the page itself is, but not the articles that it only mentions."""
    if isinstance(value, list):
        for part in value:
            yield from _things(part)
    elif isinstance(value, dict):
        yield value
        yield from _things([value.get("@graph"), value.get("mainEntity")])
