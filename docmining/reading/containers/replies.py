"""What the sender of an e-mail wrote, without the earlier messages that it quotes and without the signature."""

import re

SIGNATURE_LINES = 15  # more after a closing phrase is not just a name and an address
SIGNATURE_WORDS = 20  # on a line
SENTENCE_WORDS = 5  # a shorter line that ends in a stop may be a name or a post

_PREFIXES = re.compile(r"(?i)(?:\s*(?:re|fwd?|tl|trả lời|chuyển tiếp)\s*(?:\[\d+\])?:)*\s*")
_FORWARD = re.compile(r"(?i)\s*(fwd?|chuyển tiếp)\s*:")
_FORWARD_MARK = re.compile(r"(?i)[^:\n]*(forwarded|chuyển tiếp)")
_QUOTED = re.compile(r"(?m)^[ \t]*>.*\n?")
_QUOTE_MARKS = re.compile(r"(?m)^[ \t]*>[> ]*")
_ATTRIBUTION = re.compile(
    r"(?mi)^(?:on|vào|ngày|\d)(?=.*\d)[^\n]{0,200}(?:\n.{0,120})??\b(?:wrote|đã viết|viết) ?:\s*\n(?=\s*>)"
)
# The heading under which Outlook and others repeat an earlier message, with no marks before its lines.
_EARLIER_MESSAGE = re.compile(
    r"(?mi)^(?:.{0,20}(?:original message|forwarded message|thư gốc|thư (?:đã |được )*chuyển tiếp).{0,20}\n\s*)?"
    r"\*?(?:from|từ|người gửi) ?:.*\n"
    r"(?:\s*\*?(?:sent|date|to|cc|subject|đã gửi|gửi|ngày|đến|tới|người nhận|chủ đề|tiêu đề) ?:.*\n){2,}"
)
_SIGNATURE_MARK = re.compile(
    r"(?i)-- ?|(sent from|get|(đã |được )?gửi từ|tải) (my )?"
    r"(iphone|ipad|outlook|samsung|galaxy|(yahoo )?mail|điện thoại)\b.{0,40}"
)
_CLOSING = re.compile(
    r"(?i)(((xin|em|tôi) )*(trân trọng|chân thành)( (cảm|cám) ơn( \w+){0,3}| kính chào)?|thân (ái|mến)|kính thư"
    r"|(thanks?( you)?,? (and|&) )?((best|kind|warm) )?regards|(yours )?sincerely)\W*|[-_=*]{3,}"
)
_CONTACT = re.compile(r"(?i)\b(đt|sđt|dđ|điện thoại|di động|tel|phone|mobile|fax|e-?mail)\b\.? ?:|\w@\w+\.\w")
_POSTSCRIPT = re.compile(r"(?i)(p[./]?s|t[./]?b|tái bút)\b")
_DISCLAIMER = re.compile(
    r"(?i)(?=.*\b(confidential|bảo mật|bí mật))(?=.*\b(intended|in error|nhầm|(không phải|dành) .{0,15}người nhận))"
    r"(?=.*\b(e-?mail|thư|message)\b)"
)
_LINK_TARGET = re.compile(r"<(?:https?|mailto):[^\s<>]*>|\[(?:https?|cid|image):[^]\n]*]")  # added to the plain form


def bare_subject(subject: str) -> str:
    return _PREFIXES.sub("", subject, count=1)


def is_forward(subject: str) -> bool:
    return _FORWARD.match(subject) is not None


def html_as_text(markup: str) -> str:
    """With its quotations marked as in plain text."""
    from docmining.reading.pages.markup import parse_page, visible, whole_text

    page = visible(parse_page(markup))
    for signature in page.xpath("//*[contains(@class, 'signature') or @id='Signature']"):
        if signature.text_content().strip() != page.xpath("string(//body)").strip():  # people type into it too
            signature.drop_tree()
    for quote in page.xpath("//blockquote[not(ancestor::blockquote)][@type='cite' or contains(@class, 'quote')]"):
        lines = whole_text(quote)
        quote.clear(keep_tail=True)
        for line in lines:
            quote.append(paragraph := quote.makeelement("p"))
            paragraph.text = f"> {line}"
    return "\n".join(whole_text(page))


def own_words(body: str, is_forwarded: bool) -> str:
    """A message that is passed on is what its sender means to say, so that one is kept."""
    body = "\n".join(_LINK_TARGET.sub("", body).splitlines()) + "\n"
    earlier = _EARLIER_MESSAGE.search(body)
    is_forwarded = is_forwarded or bool(earlier and _FORWARD_MARK.match(earlier[0]))  # under a subject of its own
    messages = _EARLIER_MESSAGE.split(_QUOTE_MARKS.sub("", body) if is_forwarded else body, maxsplit=2)
    kept = messages[: 2 if is_forwarded or not messages[0].strip() else 1]
    return "\n".join(_unsigned(_QUOTED.sub("", _ATTRIBUTION.sub("", message))) for message in kept).strip()


def _unsigned(text: str) -> str:
    paragraphs = re.split(r"\n\s*\n", text.strip())
    while len(paragraphs) > 1 and _DISCLAIMER.match(paragraphs[-1].replace("\n", " ")):
        paragraphs.pop()
    lines = [line.strip() for paragraph in paragraphs for line in paragraph.split("\n")]
    for at, line in enumerate(lines):
        rest = [one for one in lines[at + 1 : at + 3 + SIGNATURE_LINES] if not _POSTSCRIPT.match(one)]
        is_closing = _CLOSING.fullmatch(line) and (line[0].isalpha() or any(map(_CONTACT.search, rest)))
        is_signed = is_closing and _is_short(rest) and not any(map(_is_sentence, rest))  # thanks may open a message
        if (at and is_signed) or (_SIGNATURE_MARK.fullmatch(line) and _is_short(rest)):
            return "\n".join([*lines[:at], *filter(_POSTSCRIPT.match, lines[at:])])
    last = paragraphs[-1].split("\n")
    is_address = len(paragraphs) > 1 and len(last) > 2 and _is_short(last) and any(map(_CONTACT.search, last))
    return "\n".join(lines[: -len(last)] if is_address else lines)


def _is_sentence(line: str) -> bool:
    is_formula = _CLOSING.fullmatch(line) or _CONTACT.search(line) or _DISCLAIMER.match(line)
    return line.endswith((".", "?", "!")) and len(line.split()) >= SENTENCE_WORDS and not is_formula


def _is_short(lines: list[str]) -> bool:
    return len(lines) <= SIGNATURE_LINES and all(
        len(line.split()) <= SIGNATURE_WORDS or _DISCLAIMER.match(line) for line in lines
    )
