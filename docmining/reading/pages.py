"""Web pages: an article with its headline, or the headlines that a section page lists."""

import codecs
import re
import warnings
from collections.abc import Iterable
from contextlib import suppress

import lxml.html
from lxml import etree
from lxml.html import HtmlElement

from docmining.errors import UnreadableError
from docmining.reading.decoding import decode
from docmining.reading.parsing import Content, Options

with warnings.catch_warnings(action="ignore"):  # its own downloader, which we do not use, warns of optional parts
    import trafilatura

HEADLINE_WORDS = 5  # a link with fewer is a menu entry
FEWEST_HEADLINES = 5
TEASER_CHARACTERS = 700
PROSE_WORDS = 20  # a line with fewer may be a caption or a form's prompt

_CHARSET = re.compile(rb"<meta[^>]+charset\s*=\s*[\"']?([\w-]+)", re.IGNORECASE)
_SITE_NAME = re.compile(r"\s+[-|–—»]\s+[^-|–—»]*$")
_FIRST_CLAUSE = re.compile(r".+?(?=[,:|]|\s[-–—»]\s|$)")
_BLOCKS = ("p", "div", "li", "tr", "td", "th", "br", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "pre")
_UNSEEN = ("script", "style", "template", "noscript", "svg", "select", "del")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")
_DISGUISE = "\u2e1a"  # for the soft hyphen, which the extractor drops although in TCVN3 it is the letter ư


def read_page(data: bytes, options: Options) -> Content:
    markup = _decode_page(data)
    page = _parse(markup)
    if _is_office_export(markup):
        return _with_heading(_whole_text(page), "")
    headline = _headline(page)
    if page.find(".//a[@href]") is None and page.find(".//article") is None:
        # There are no menus or adverts to drop, and the extractor could only lose text.
        return _with_heading(_whole_text(page), headline)
    teasers = _teasers(page)
    article = _article(page)
    if _is_listing(page, article, teasers):
        # Its title is a string of keywords, of which the first names the section.
        section = _FIRST_CLAUSE.match(_title(page))
        heading = section[0] if section else headline
        return Content("\n".join(filter(None, dict.fromkeys([heading, _title(page), *teasers]))), heading or None)
    return _with_heading(article or _whole_text(page), headline)


def read_web_archive(data: bytes, options: Options) -> Content:
    """A page saved as a single file, .mht or .mhtml."""
    from email import message_from_bytes

    for part in message_from_bytes(data).walk():
        if part.get_content_type() == "text/html" and isinstance(markup := part.get_payload(decode=True), bytes):
            return read_page(markup, options)
    raise UnreadableError("damaged")


def read_fragment(data: bytes) -> str:
    """All the text of some UTF-8 markup that is no whole page."""
    return "\n".join(_whole_text(_parse(data.decode())))


def read_tables(data: bytes) -> dict[str, list[list[str]]]:
    """The rows of a page's tables, as one sheet."""
    rows = [
        [_tidy(" ".join(cell.itertext())) for cell in row.xpath("td|th")]
        for row in _parse(_decode_page(data)).iter("tr")
    ]
    if not rows:
        raise UnreadableError("damaged")
    return {"": rows}


def _decode_page(data: bytes) -> str:
    """Saved pages often keep a charset that is no longer true, so it counts only if the bytes are not Unicode."""
    declared = _CHARSET.search(data, 0, 4096)
    if declared and data.decode("utf-8", "ignore").encode() != data:
        with suppress(LookupError, UnicodeDecodeError):
            encoding = codecs.lookup(declared[1].decode()).name
            if not encoding.startswith(("utf", "iso8859-1", "cp1258")):  # pages in the old fonts claim any of these
                return data.decode(encoding)
    return decode(data)


def _parse(markup: str) -> HtmlElement:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    page = lxml.html.document_fromstring(_CONTROL.sub(" ", markup).encode("utf-8", "replace") + b"<p>", parser)
    etree.strip_elements(page, *_UNSEEN, with_tail=False)
    return page


def _title(page: HtmlElement) -> str:
    return _meta(page, "og:title") or _tidy(page.findtext(".//title") or "")


def _is_office_export(markup: str) -> bool:
    return (
        re.search(r"(?i)<meta[^>]+content=\"?(Microsoft (Word|Excel)|LibreOffice|OpenOffice)", markup[:8192])
        is not None
    )


def _headline(page: HtmlElement) -> str:
    """The h1 that agrees best with the page's title. Others hold a logo or the name of a section."""
    title = _title(page)
    words = set(title.lower().split())
    headings = [text for heading in page.iter("h1") if (text := _tidy(heading.text_content()))]
    best = max(headings, key=lambda text: len(words.intersection(text.lower().split())), default="")
    bare_title = _SITE_NAME.sub("", title)
    if best and (len(bare_title.split()) < HEADLINE_WORDS or words.intersection(best.lower().split())):
        return best
    return bare_title if _meta(page, "og:title") or len(bare_title.split()) >= 3 else ""


def _teasers(page: HtmlElement) -> dict[str, str]:
    """Each headline that the page links to, with the text of the box that presents it."""
    teasers: dict[str, str] = {}
    for link in page.xpath("//a[@href][not(ancestor::nav or ancestor::footer)]"):
        headline = _tidy(link.text_content())
        is_in_sentence = len((link.tail or "").split()) > 3 or len((link.getparent().text or "").split()) > 3
        if not _is_long(headline) or is_in_sentence or _is_in_menu(link):
            continue
        box = headline
        for ancestor in link.iterancestors():
            if len(ancestor) > 12 or len(text := _tidy(ancestor.text_content())) > TEASER_CHARACTERS:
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


def _article(page: HtmlElement) -> list[str]:
    markup = lxml.html.tostring(page, encoding="unicode").replace("\xad", _DISGUISE)
    text = (trafilatura.extract(markup, favor_precision=True, include_comments=False) or "").replace(_DISGUISE, "\xad")
    lines = [_table_row(line) if line.startswith("|") else _tidy(line) for line in text.split("\n")]
    # The extractor often misses the lead paragraph, which stands apart from the body. The description repeats it.
    lead = _meta(page, "og:description") or _meta(page, "description")
    opening = lead[:40]
    if len(lead.split()) >= 10 and not any(opening in line for line in lines):
        shown = (_tidy(" ".join(block.itertext())) for block in page.iter("p", "h2", "h3"))
        lines[:0] = [text for text in shown if opening in text and len(text) < TEASER_CHARACTERS][:1]
    return [line for line in lines if line]


def _table_row(line: str) -> str:
    return "\t".join(map(_tidy, line.strip("| ").split("|"))) if line.strip("|- ") else ""


def _is_listing(page: HtmlElement, article: list[str], teasers: dict[str, str]) -> bool:
    """What a page says of its own type is no guide: section pages call themselves articles too."""
    if len(teasers) < FEWEST_HEADLINES:
        return False
    boxes = "\n".join(teasers.values())
    lengths = (len(line.split()) for line in article if line[:80] not in boxes)
    prose = sum(length for length in lengths if length >= PROSE_WORDS)
    headings = (heading.text_content().split() for heading in page.xpath("//h1[not(.//a or ancestor::a)]"))
    has_headline = any(len(words) >= HEADLINE_WORDS for words in headings)
    if has_headline and _meta(page, "article:published_time"):
        return False
    return prose < (PROSE_WORDS if has_headline else sum(len(headline.split()) for headline in teasers))


def _whole_text(page: HtmlElement) -> list[str]:
    etree.strip_elements(page, "head", "nav", with_tail=False)
    parts: list[str] = []
    for event, element in etree.iterwalk(page, events=("start", "end")):
        parts += "\0" * (element.tag in _BLOCKS), (element.text if event == "start" else element.tail) or ""
    return list(filter(None, map(_tidy, "".join(parts).split("\0"))))


def _with_heading(lines: Iterable[str], heading: str) -> Content:
    lines = [line for line in lines if line]
    if not lines:
        raise UnreadableError("page_without_text")
    if heading and not any(heading in line for line in lines[:3]):
        lines = [heading, *(line for line in lines if line != heading)]
    return Content("\n".join(lines), heading or None)


def _meta(page: HtmlElement, name: str) -> str:
    return _tidy("".join(page.xpath("//meta[@property=$name or @name=$name]/@content", name=name)[:1]))


def _tidy(text: str) -> str:
    return re.sub(r"[ \t\r\n\f]+", " ", text).strip(" \xa0")
