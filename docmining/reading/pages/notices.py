"""What a site says to its visitor instead of an article: cookie notices, subscription pitches and "not found"."""

import re

from lxml.html import HtmlElement

from docmining.reading.pages.markup import tidy

NOTICE_WORDS = 150  # a box with more is the article, whatever the site calls it
NOT_FOUND_WORDS = 80  # a page with more of its own is an article about something that was not found

_BOX_NAME = re.compile(
    r"(?i)cookie|consent|gdpr|onetrust|didomi|paywall|subscri(be|ption)|newsletter|regwall|premium|popup|modal|dialog"
)
_PITCH = re.compile(
    r"(?i)cookie|quyền riêng tư|privacy|đăng (ký|kí|nhập)|thuê bao|trả phí|hội viên|gói (đọc|thành viên|báo)|subscri"
    r"|sign (in|up)|log ?in|newsletter|bản tin"
)
# Without a telling name, a paragraph is a notice only if it speaks to the visitor about the site itself.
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


def remove(page: HtmlElement) -> bool:
    """Take the notices out of a page, and tell whether one says that the rest of the article is for subscribers."""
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
