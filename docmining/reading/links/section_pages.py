"""The articles that a section or home page links to, and where its list goes on."""

import re
from collections.abc import Iterable, Iterator

from lxml.html import HtmlElement

from docmining.reading.links.feeds import Entry, Listing
from docmining.reading.markup import parse_page, tidy, visible
from docmining.reading.pages import urls
from docmining.reading.pages.page_reader import headline_links, is_article

NUMBERED_SHARE = 0.75  # where so many links carry an article's number, the others lead to a login or to terms of use

_NEXT_WORDS = re.compile(r"(?i)(trang )?(sau|tiếp|kế|kế tiếp|tiếp theo)\W*|next( page)?\W*|(bài )?cũ hơn\W*")
_NEXT_MARKS = re.compile(r"(?i)(?<![a-z])next(?![a-z])")
_PAGE_NUMBER = re.compile(r"(?i)(?:[/?&_-](?:page|paged|trang|p))[=/-]?(\d{1,3})(?!\d)")
_NO_ARTICLE = re.compile(r"(?i)/(tags?|tu-khoa|chu-de|author|tac-gia)/|\.(jpe?g|png|gif|webp|mp[34])$")
_SIDE_BOX = re.compile(r"(?i)sidebar|most-?(read|view)|(xem|doc)-?nhieu|trending")


def read_section(markup: str, url: str, sitemaps: Iterable[str]) -> Listing | None:
    """None if the page is an article. `sitemaps` are those that the site's robots.txt names."""
    if not urls.is_home(url) and is_article(markup):
        return None
    page = visible(parse_page(markup))
    base = next(urls.absolute(page.xpath("//base/@href"), url), url)

    def addresses(links: Iterable[HtmlElement]) -> list[str]:
        found = urls.absolute((link.get("href") for link in links), base)
        return [one for one in found if urls.is_on_site(one, url) and urls.identity(one) != urls.identity(url)]

    headlines = list(headline_links(page))
    # Boxes at the side show the whole site's articles.
    listed = addresses(link for link in headlines if not _is_at_side(link)) or addresses(headlines)
    listed = listed or list(filter(urls.looks_like_article, addresses(page.xpath("//a[@href][not(ancestor::nav)]"))))
    if len(numbered := list(filter(urls.has_id, listed))) >= NUMBERED_SHARE * len(listed):
        listed = numbered
    articles = [Entry(one, urls.day(one)) for one in listed if not _NO_ARTICLE.search(one) and not urls.is_home(one)]
    further = addresses(_next_links(page, url))[:1]
    feeds = page.xpath("//link[contains(@type, 'rss') or contains(@type, 'atom')]/@href[not(contains(., 'comments'))]")
    # A section's page often names the feed of the whole site.
    own = [feed for feed in feeds if urls.is_home(url) or not articles or urls.last_name(url) in feed.lower()]
    further += urls.absolute(own[:1], base)
    if urls.is_home(url):
        further += urls.absolute(sitemaps, url)
    return Listing(articles, list(map(Entry, further)))


def _is_at_side(link: HtmlElement) -> bool:
    return any(
        box.tag == "aside" or any(map(_SIDE_BOX.match, (*box.get("class", "").split(), box.get("id", ""))))
        for box in link.iterancestors("aside", "div", "section", "ul")
    )


def _next_links(page: HtmlElement, url: str) -> Iterator[HtmlElement]:
    """The surest first."""
    yield from page.xpath("//link[@rel='next'][@href] | //a[@rel='next'][@href]")
    links = page.xpath("//a[@href]")
    following = _page_number(url) + 1
    yield from (link for link in links if _page_number(link.get("href")) == following)
    for link in links:
        if _NEXT_WORDS.fullmatch(tidy(link.text_content())) or _NEXT_MARKS.search(link.get("class", "")):
            yield link


def _page_number(url: str) -> int:
    found = _PAGE_NUMBER.search(url)
    return int(found[1]) if found else 1
