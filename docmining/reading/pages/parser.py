"""Web pages: an article with its headline, or the headlines that a section page lists."""

import re
import warnings
from collections.abc import Iterable
from dataclasses import replace

import lxml.html
from lxml.html import HtmlElement

from docmining.errors import UnreadableError
from docmining.messages import Message
from docmining.reading.decoding import decode
from docmining.reading.pages import facts, notices
from docmining.reading.pages.markup import decode_page, meta, parse_page, tidy, visible, whole_text
from docmining.reading.pages.teasers import HEADLINE_WORDS, TEASER_CHARACTERS, teasers_of
from docmining.reading.parsing import CUT_OFF, DISGUISE, Content, Options
from docmining.values.documents import DATE_FIELD

with warnings.catch_warnings(action="ignore"):  # its own downloader, which we do not use, warns of optional parts
    import trafilatura

FEWEST_HEADLINES = 5
PROSE_WORDS = 20  # a line with fewer may be a caption or a form's prompt
FULLER = 1.2  # times the words on the page: the stated body often has no paragraphs, so it must add something

_SITE_NAME = re.compile(r"\s+[-|–—»]\s+[^-|–—»]*$")
_FIRST_CLAUSE = re.compile(r".+?(?=[,:|]|\s[-–—»]\s|$)")
_OFFICE_EXPORT = re.compile(r"(?i)<meta[^>]+content=\"?(Microsoft (Word|Excel)|LibreOffice|OpenOffice)")


def read_page(data: bytes, options: Options) -> Content:
    return _read_markup(decode_page(data), options)


def read_web_archive(data: bytes, options: Options) -> Content:
    """A page saved as a single file, .mht or .mhtml."""
    from email import message_from_bytes

    for part in message_from_bytes(data).walk():
        if part.get_content_type() == "text/html" and isinstance(markup := part.get_payload(decode=True), bytes):
            charset = part.get_content_charset()
            return _read_markup(decode(markup, charset) if charset else decode_page(markup), options)
    raise UnreadableError("damaged")


def is_article(markup: str) -> bool:
    """Whether a page has prose of its own, beside what it says of the pages that it links to."""
    page = parse_page(markup)
    stated = facts.stated_body(page)
    notices.remove(visible(page))
    teasers, article = teasers_of(page), _article(page, stated)
    return _prose(article, teasers) > 0 and not _is_listing(page, article, teasers)


def _read_markup(markup: str, options: Options) -> Content:
    page = parse_page(markup)
    if options.whole_pages or _OFFICE_EXPORT.search(markup, 0, 8192):
        content = _with_heading(whole_text(visible(page)), "")
    else:
        fields, stated = facts.fields(page, markup), facts.stated_body(page)
        content = _read_web_page(visible(page), stated)
        if content.is_section:  # the day is that of some article in its list
            fields.pop(DATE_FIELD, None)
        content = replace(content, fields=fields)
    return replace(content, warnings=(*content.warnings, CUT_OFF)) if _is_cut(markup) else content


def _is_cut(markup: str) -> bool:
    """A page may leave out its end tags, but then it leaves out the head's too, and does not stop within its text."""
    if not re.search("(?i)<html", markup[:4096]) or re.search("(?i)</(body|html)>", markup[-100_000:]):
        return False
    return "</head>" in markup or not markup.rstrip().endswith(">")


def _read_web_page(page: HtmlElement, stated: list[str]) -> Content:
    is_locked = notices.remove(page)
    headline, title = _headline(page), _title(page)
    titles = [title, *(tidy(heading.text_content()) for heading in page.xpath("//h1 | //h2[not(.//a)]"))]
    teasers: dict[str, str] = {}
    if page.find(".//a[@href]") is None and page.find(".//article") is None:
        # There are no menus or adverts to drop, and the extractor could only lose text.
        article = _fuller(whole_text(page), stated)
    else:
        teasers, article = teasers_of(page), _article(page, stated)
    if notices.says_not_found(titles, _own_lines(article, teasers)):
        raise UnreadableError("page_gone")
    if _is_listing(page, article, teasers):
        # Its title is a string of keywords, of which the first names the section.
        section = _FIRST_CLAUSE.match(title)
        heading = section[0] if section else headline
        text = "\n".join(filter(None, dict.fromkeys([heading, title, *teasers])))
        return Content(text, heading or None, is_section=True)
    content = _with_heading(article or whole_text(page), headline)
    is_teaser = is_locked and not (stated and stated[-1] in article)
    return replace(content, warnings=(Message("subscribers_only"),)) if is_teaser else content


def _title(page: HtmlElement) -> str:
    return meta(page, "og:title") or tidy(page.findtext(".//title") or "")


def _headline(page: HtmlElement) -> str:
    """The h1 that agrees best with the page's title. Others hold a logo or the name of a section."""
    title = _title(page)
    words = set(title.lower().split())
    headings = [text for heading in page.iter("h1") if (text := tidy(heading.text_content()))]
    best = max(headings, key=lambda text: len(words.intersection(text.lower().split())), default="")
    bare_title = _SITE_NAME.sub("", title)
    if best and (len(bare_title.split()) < HEADLINE_WORDS or words.intersection(best.lower().split())):
        return best
    return bare_title if meta(page, "og:title") or len(bare_title.split()) >= 3 else ""


def _article(page: HtmlElement, stated: list[str]) -> list[str]:
    for wrapper in page.xpath("//aside[.//h1] | //footer[.//h1]"):  # the extractor would drop these unseen
        wrapper.tag = "div"
        wrapper.attrib.clear()
    markup = lxml.html.tostring(page, encoding="unicode").replace("\xad", DISGUISE)
    text = (trafilatura.extract(markup, favor_precision=True, include_comments=False) or "").replace(DISGUISE, "\xad")
    lines = _fuller([_table_row(line) if line.startswith("|") else tidy(line) for line in text.split("\n")], stated)
    # The extractor often misses the lead paragraph, which stands apart from the body. The description repeats it.
    lead = meta(page, "og:description") or meta(page, "description")
    opening = lead[:40]
    if len(lead.split()) >= 10 and not any(opening in line for line in lines):
        shown = (tidy(" ".join(block.itertext())) for block in page.iter("p", "h2", "h3"))
        lines[:0] = [text for text in shown if opening in text and len(text) < TEASER_CHARACTERS][:1]
    return [line for line in lines if line]


def _fuller(shown: list[str], stated: list[str]) -> list[str]:
    return list(stated) if len(" ".join(stated).split()) > FULLER * len(" ".join(shown).split()) else shown


def _table_row(line: str) -> str:
    return "\t".join(map(tidy, line.strip("| ").split("|"))) if line.strip("|- ") else ""


def _own_lines(article: list[str], teasers: dict[str, str]) -> list[str]:
    boxes = "\n".join(teasers.values())
    return [line for line in article if line[:80] not in boxes]


def _prose(article: list[str], teasers: dict[str, str]) -> int:
    lengths = (len(line.split()) for line in _own_lines(article, teasers))
    return sum(length for length in lengths if length >= PROSE_WORDS)


def _is_listing(page: HtmlElement, article: list[str], teasers: dict[str, str]) -> bool:
    """What a page says of its own type is no guide: section pages call themselves articles too."""
    if len(teasers) < FEWEST_HEADLINES:
        return False
    headings = (heading.text_content().split() for heading in page.xpath("//h1[not(.//a or ancestor::a)]"))
    has_headline = any(len(words) >= HEADLINE_WORDS for words in headings)
    if has_headline and meta(page, "article:published_time"):
        return False
    return _prose(article, teasers) < (PROSE_WORDS if has_headline else len(" ".join(teasers).split()))


def _with_heading(lines: Iterable[str], heading: str) -> Content:
    lines = [line for line in lines if line]
    if not lines:
        raise UnreadableError("page_without_text")
    if heading and not any(heading in line for line in lines[:3]):
        lines = [heading, *(line for line in lines if line != heading)]
    return Content("\n".join(lines), heading or None)
