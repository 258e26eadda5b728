"""The subject (trích yếu) of a paper: the lines under its kind, or those that start with V/v."""

import re
from collections.abc import Sequence

from docmining.language.casing import capitalise, is_syllable, sentence_case
from docmining.language.normalise import fold
from docmining.papers.issuers import names_body
from docmining.papers.letterhead import Part

_LONGEST_LINE = 700  # characters; the subject of a decree that amends many others can be this long
_WRAPPED_LINE = 110  # a longer line that starts with a capital is a paragraph
_SHORT_LINE = 20  # and so is one that is this much longer than twice the line above, which had room for it
_MOSTLY = 0.6  # of a line's letters in capitals

BODY = re.compile(
    r"\W*(?:can cu\b(?! (?:tinh|xac dinh))|kinh (?:g[uo]i|moi)|hom nay\b|chieu theo|xet (?:de nghi|to trinh))"
    r"|dieu \d+ ?[.:]|vao (?:hoi|luc) \d"
    r"|(?:chuong|phan|muc) (?:[ivx]+|\d+|thu \w+)\b(?: ?[.:]|$)|(?:\d\d?|[ivx]+|[a-e]) ?[.)/] ?[a-z]{2}|[ivx]+ ?[-–] "
    r"|loi (?:noi|mo) dau|muc luc|(?:so )?s?tt$|(?:ten )?(?:chung )?toi (?:ten|la|gom)\b|chung toi[,:]"
    r"|ben (?:[ab]|mua|ban|(?:cho )?(?:thue|vay)) ?[:(]|noi dung ?:|noi nhan ?:"
)
ABOUT = re.compile(r"[(“\"]? ?(?:v/v|v\.v\b|vv\b|ve viec|trich yeu(?: noi dung)? ?:)")
_ATTACHED = re.compile(r"\( ?(?:ban hanh |duoc ban hanh )?(?:kem theo|theo|ban hanh)|(?:ban hanh )?kem theo")
_BY_WHOM = re.compile(r"cua (?:(?! ve ).)*")  # Nghị định của Chính phủ, whose subject is still to come
_LABEL = re.compile(r"[^:\d]{1,30}:")
_UNFINISHED = re.compile(r"(?:[,;&–-]|\b(?:và|của|về|cho|các|những|tại|trong|với|theo|ở|thuộc|do|giữa|việc|số))$")
_DECIDER = re.compile(
    r"chinh phu$|quoc hoi|thu tuong|bo truong|chu tich|thong doc|(?:tong )?(?:giam doc|cuc truong)|hieu truong|chanh an"
    r"|truong (?:ban|phong)|uy ban (?:nhan dan|thuong vu)|hoi dong|ubnd|hdnd|ban (?:chap hanh|thuong vu|giam doc)"
)
_OFFICER = re.compile("Bộ trưởng|Chủ tịch|(?:Tổng )?[Gg]iám đốc|Hiệu trưởng|Thủ tướng|Cục trưởng|Trưởng (?:ban|phòng)")
_OPENS_SENTENCE = re.compile(r"(?:thuc hien|de|nham|ngay|theo|trong|thoi gian|vua qua|sang|chieu)\b.*,")


def subject_lines(parts: Sequence[Part], first: str, is_letter: bool = False) -> list[str]:
    """Return the lines of the subject. `first` is its start, which shared a line with the kind or with V/v."""
    lines = [first] if first else []
    has_passed_motto = False  # beside a letter's subject, or after it
    for part in parts:
        has_passed_motto = has_passed_motto or part.role == "motto"
        if part.role == "text" and _goes_on(lines, part, is_letter) and not (has_passed_motto and part.text.isupper()):
            lines.append(part.text)
        elif part.role == "text" or (part.role == "rule" and lines and not is_letter):
            # Whoever stands last above the grounds of a decision is the one who decides, in whatever letters.
            is_named_last = len(lines) > 1 and _OFFICER.match(lines[-1]) and not _UNFINISHED.search(lines[-2].lower())
            return lines[:-1] if is_named_last and "can cu" in part.key[:10] else lines
    return lines


def tidy_subject(lines: Sequence[str], body: str) -> str | None:
    joined = " ".join(sentence_case(line, body) if _is_capitals(line) else line for line in _runs(lines))
    subject = re.sub(r"(?:[.…_] ?){3,}|…+", "…", joined.replace(" Về việc", " về việc")).strip(" .,;:*-–")
    first = subject.partition(" ")[0]
    if first.isupper() and not first.isascii() and is_syllable(first):  # old fonts mix their cases
        subject = first.lower() + subject[len(first) :]
    if subject[:1] + subject[-1:] in ("()", "“”", '""'):
        subject = subject[1:-1].strip()
    return capitalise(subject) if any(map(str.isalpha, subject)) else None


def _runs(lines: Sequence[str]) -> list[str]:
    """Join neighbours in the same case, so that a line of capitals is rewritten as one sentence."""
    runs: list[str] = []
    for line in lines:
        if runs and _is_capitals(runs[-1]) == _is_capitals(line):
            runs[-1] += f" {line}"
        else:
            runs.append(line)
    return runs


def _is_capitals(line: str) -> bool:
    return not line[0].islower() and sum(map(str.isupper, line)) > _MOSTLY * sum(map(str.isalpha, line))


def _goes_on(lines: Sequence[str], part: Part, is_letter: bool) -> bool:
    text, key = part.text, part.key
    last = lines[-1] if lines else ""
    if (_ATTACHED.match(key) and (text[0] == "(" or text[0].isupper())) or len(text) > _LONGEST_LINE:
        return False
    if BODY.match(key) and not (last and text[0].islower()):
        return False
    if ABOUT.match(key) and not is_letter:
        return len(last) < _WRAPPED_LINE
    if not last or (len(lines) == 1 and _BY_WHOM.fullmatch(fold(last)) and not _is_authority(part, last)):
        is_sentence = text[-1] in ".;" and (len(text) > 2 * _WRAPPED_LINE or _OPENS_SENTENCE.match(key))
        is_authority = key in ("quoc hoi", "chinh phu")
        return not (is_sentence or is_authority or text[-1] == ":" or _is_labelled(part))
    if text[-1] == ":" or last[-1] == "." or _is_labelled(part):
        return False
    if _UNFINISHED.search(last.lower()):
        return True
    if _is_authority(part, last) or (_is_capitals(last) and not _is_capitals(text) and not text[0].islower()):
        return False
    if not text[0].isupper() or (_is_capitals(last) and _is_capitals(text)):
        return text[0] != "(" or not part.follows_gap
    is_paragraph = (
        len(text) > min(_WRAPPED_LINE, _SHORT_LINE + 2 * len(last)) or text[-1] in ".;" or _OPENS_SENTENCE.match(key)
    )
    return not (is_paragraph or part.follows_gap or (_is_capitals(text) and key.count(" ") > 1))


def _is_labelled(part: Part) -> bool:
    return part.text[0].isupper() and bool(_LABEL.match(part.key)) and not part.key.startswith("ve ")


def _is_authority(part: Part, last: str) -> bool:
    """Under the subject of a decision stands the one who decides."""
    if not names_body(part.key):
        return False
    if _is_capitals(part.text):
        return not _is_capitals(last) or bool(_DECIDER.match(part.key))
    return part.follows_gap or bool(re.fullmatch(r"chinh phu|quoc hoi", part.key) and part.text[0].islower())
