"""Web pages: an article with its headline, or the headlines that a section page lists."""

import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace

import lxml.html
from lxml.html import HtmlElement

from docmining.errors import UnreadableError
from docmining.messages import Message
from docmining.reading.markup import decode_page, meta, parse_page, tidy, visible, whole_text
from docmining.reading.pages import metadata
from docmining.reading.parsing import CUT_OFF, DISGUISE, Content, Options
from docmining.reading.plain_text import decode
from docmining.values.documents import DATE_FIELD

with warnings.catch_warnings(action="ignore"):  # its own downloader, which we do not use, warns of optional parts
    import trafilatura

FEWEST_HEADLINES = 5
PROSE_WORDS = 20  # a line with fewer may be a caption or a form's prompt
FULLER = 1.2  # the text in JSON-LD often lacks paragraphs, so it is used only if it has so many times the words

_SITE_NAME = re.compile(r"\s+[-|–—»]\s+[^-|–—»]*$")
_FIRST_CLAUSE = re.compile(r".+?(?=[,:|]|\s[-–—»]\s|$)")
_OFFICE_EXPORT = re.compile(r"(?i)<meta[^>]+content=\"?(Microsoft (Word|Excel)|LibreOffice|OpenOffice)")

HEADLINE_WORDS = 5  # a link with fewer is a menu entry
TEASER_CHARACTERS = 700

NOTICE_WORDS = 150  # a box with more is the article, whatever the site calls it
NOT_FOUND_WORDS = 80  # a page with more of its own is an article about something that was not found

_BOX_NAME = re.compile(
    r"(?i)cookie|consent|gdpr|onetrust|didomi|paywall|subscri(be|ption)|newsletter|regwall|premium|popup|modal|dialog"
)
_PITCH = re.compile(
    r"(?i)cookie|quyền riêng tư|privacy|đăng (ký|kí|nhập)|thuê bao|trả phí|hội viên|gói (đọc|thành viên|báo)|subscri"
    r"|sign (in|up)|log ?in|newsletter|bản tin"
)
# Where a box's id or class does not give it away, it is a notice only if it has one of these two wordings.
_COOKIE_NOTICE = re.compile(
    r"(?i)(chúng tôi|(trang web|website|trang) (này|của chúng tôi)) (có )?(sử )?d[ùụ]ng (các )?cookie"
    r"|\b(we|this (web)?site) uses? cookies"
)
_LOCK = re.compile(
    r"(?i)(đăng (ký|kí|nhập)|mua gói|trả phí|nâng cấp)[^.]{0,60} để "
    r"(tiếp tục đọc|đọc (tiếp|toàn bộ|trọn)|xem (tiếp|toàn bộ|trọn|đầy đủ) (bài|nội dung))"
    r"|(bài viết|nội dung) (này )?(chỉ )?dành (riêng )?cho (thuê bao|hội viên|thành viên|(độc giả|bạn đọc) trả phí)"
    r"|(subscribe|sign in|log in) to (continue|keep) reading"
)
_THING = r"(trang( web)?|bài( viết| báo)?|tin( bài| tức)?|nội dung|đường dẫn|liên kết|địa chỉ|url)"
_NOT_FOUND = re.compile(
    r"(?i)^\W*((lỗi|error) )?404(\W*$|\s*[-–|:.!]| not| không| error| page)"
    r"|^\W*not found|^\W*không tìm thấy\W*($|[-–|])"
    rf"|không (thể )?tìm (thấy|được) {_THING}"
    r"(\W*$|\s*[-–|,.!]| (này|bạn|mà|yêu cầu|được|theo|cần)\b)"
    rf"|\b{_THING}( (này|(mà )?(bạn|quý \w+)( \w+){{1,4}}))?( hiện| đã)? "
    r"(không (còn )?tồn tại|không (được )?tìm thấy|bị (xóa|xoá|gỡ)|được gỡ)"
    r"|\b(page|article|post|file)\b[\w' ]{0,30} (not (be )?found|(does not|doesn.t|no longer) exists?)"
)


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
    stated = metadata.stated_body(page)
    remove_notices(visible(page))
    teasers, article = teasers_of(page), _article(page, stated)
    return _prose(article, teasers) > 0 and not _is_listing(page, article, teasers)


def _read_markup(markup: str, options: Options) -> Content:
    page = parse_page(markup)
    if options.whole_pages or _OFFICE_EXPORT.search(markup, 0, 8192):
        content = _with_heading(whole_text(visible(page)), "")
    else:
        fields, stated = metadata.fields(page, markup), metadata.stated_body(page)
        content = _read_web_page(visible(page), stated)
        if content.is_section:  # the day is that of some article in its list
            fields.pop(DATE_FIELD, None)
        content = replace(content, fields=fields)
    return replace(content, warnings=(*content.warnings, CUT_OFF)) if _is_cut(markup) else content


def _is_cut(markup: str) -> bool:
    """End tags are optional, so a missing </body> shows a cut only if the page has </head> or stops in its text."""
    if not re.search("(?i)<html", markup[:4096]) or re.search("(?i)</(body|html)>", markup[-100_000:]):
        return False
    return "</head>" in markup or not markup.rstrip().endswith(">")


def _read_web_page(page: HtmlElement, stated: list[str]) -> Content:
    is_locked = remove_notices(page)
    headline, title = _headline(page), _title(page)
    titles = [title, *(tidy(heading.text_content()) for heading in page.xpath("//h1 | //h2[not(.//a)]"))]
    teasers: dict[str, str] = {}
    if page.find(".//a[@href]") is None and page.find(".//article") is None:
        # There are no menus or adverts to drop, and the extractor could only lose text.
        article = _fuller(whole_text(page), stated)
    else:
        teasers, article = teasers_of(page), _article(page, stated)
    if says_not_found(titles, _own_lines(article, teasers)):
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


def headline_links(page: HtmlElement) -> Iterator[HtmlElement]:
    """The links that present another article, as opposed to those in a menu or a sentence."""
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


def remove_notices(page: HtmlElement) -> bool:
    """Take out cookie notices and subscription pitches, and tell whether the rest is said to be for subscribers."""
    is_locked = False
    for box in list(page.iter("div", "section", "aside", "form", "dialog", "p")):
        is_named = box.tag == "dialog" or _BOX_NAME.search(
            " ".join(box.get(name, "") for name in ("id", "class", "role"))
        )
        if not is_named and box.tag != "p" and len(box):
            continue
        text = tidy(box.text_content())
        if len(text.split()) > NOTICE_WORDS or box.xpath("boolean(.//h1 | .//article)"):
            continue
        lock = _LOCK.search(text)
        is_notice = _PITCH.search(text) if is_named else lock or _COOKIE_NOTICE.match(text)
        # Amid an article's paragraphs, such words are the writer's own.
        if is_notice and (is_named or not box.xpath("boolean(preceding-sibling::p and following-sibling::p[2])")):
            is_locked |= bool(lock)
            box.drop_tree()
    return is_locked


def says_not_found(titles: list[str], lines: list[str]) -> bool:
    """`lines` are the page's own text, without the headlines that it links to."""
    return len(" ".join(lines).split()) <= NOT_FOUND_WORDS and any(map(_NOT_FOUND.search, (*titles, *lines[:3])))
