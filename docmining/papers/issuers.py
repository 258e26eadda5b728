"""Who issued a paper, in one spelling however the letterhead was typed."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from docmining.language.casing import PLACES, is_syllable, lower_syllables
from docmining.language.normalise import fold
from docmining.papers.cues import HEAD, ORGAN, UNIT, key_of, names_body
from docmining.papers.symbols import codes_of

BY_CODE = {
    "QH": "Quốc hội", "UBTVQH": "Ủy ban Thường vụ Quốc hội", "VPQH": "Văn phòng Quốc hội", "CTN": "Chủ tịch nước",
    "CP": "Chính phủ", "TTg": "Thủ tướng Chính phủ", "VPCP": "Văn phòng Chính phủ", "TTCP": "Thanh tra Chính phủ",
    "HĐBT": "Hội đồng Bộ trưởng", "TW": "Ban Chấp hành Trung ương", "NHNN": "Ngân hàng Nhà nước Việt Nam",
    "TANDTC": "Tòa án nhân dân tối cao", "VKSNDTC": "Viện kiểm sát nhân dân tối cao", "KTNN": "Kiểm toán nhà nước",
    "BCA": "Bộ Công an", "BQP": "Bộ Quốc phòng", "BNG": "Bộ Ngoại giao", "BNV": "Bộ Nội vụ", "BTP": "Bộ Tư pháp",
    "BTC": "Bộ Tài chính", "BCT": "Bộ Công Thương", "BXD": "Bộ Xây dựng", "BYT": "Bộ Y tế",
    "BGDĐT": "Bộ Giáo dục và Đào tạo", "BKHCN": "Bộ Khoa học và Công nghệ", "BKHĐT": "Bộ Kế hoạch và Đầu tư",
    "BGTVT": "Bộ Giao thông vận tải", "BTTTT": "Bộ Thông tin và Truyền thông", "BTNMT": "Bộ Tài nguyên và Môi trường",
    "BNNPTNT": "Bộ Nông nghiệp và Phát triển nông thôn", "BNNMT": "Bộ Nông nghiệp và Môi trường",
    "BVHTTDL": "Bộ Văn hóa, Thể thao và Du lịch", "BLĐTBXH": "Bộ Lao động - Thương binh và Xã hội",
    "BDTTG": "Bộ Dân tộc và Tôn giáo", "TCHQ": "Tổng cục Hải quan",
}  # fmt: skip
_LOCAL = {"UBND": "Ủy ban nhân dân", "HĐND": "Hội đồng nhân dân"}
_BY_FOLDED_CODE = {fold(code): name for code, name in BY_CODE.items()}
# Where a name holds one of these, it is spelt so, whatever accents a scan or an old font gave it.
_USUAL = (
    *BY_CODE.values(), *_LOCAL.values(), "Ban Chỉ đạo", "Ban Chỉ huy", "Ban Chấp hành", "Ban Thường vụ", "Ban Quản lý",
    "Ban Tổ chức", "Ban Tuyên giáo", "Ủy ban Kiểm tra", "Mặt trận Tổ quốc", "Trường Đại học", "Trường Cao đẳng",
    "Trường Tiểu học", "Trường Mầm non", "Trung ương", "Văn phòng", "Trung tâm", "Hội đồng", "Ủy ban", "Đảng ủy",
    "Công ty cổ phần", "Công an", "Bệnh viện", "Liên đoàn Lao động", "Công đoàn", "Đảng bộ", "Chi bộ", "Việt Nam",
    *(f"{organ} {name[3:]}" for name in BY_CODE.values() if name.startswith("Bộ ") for organ in ("Sở", "Phòng")),
    *(f"{unit} {place.title()}" for place in PLACES for unit in ("tỉnh", "thành phố")),
)  # fmt: skip
_BY_FOLDED_NAME = {fold(name): name for name in reversed(_USUAL)}
_LONGEST_USUAL = max(name.count(" ") for name in _USUAL) + 1
_ALIKE = 0.88  # the share of equal letters that allows a scan's slips, but not another body of a similar name
_INNER_BODY = re.compile(  # a part of another body, whose name alone says nothing
    r"(?i)văn phòng(?: thường trực)?|ban (?:thường vụ|chấp hành|thường trực|tổ chức|giám hiệu)|hội đồng quản trị"
)
_PARTY_COMMITTEE = re.compile(r"(?:Tỉnh|Thành|Huyện|Quận|Thị|Đảng) ủy .+|(?<=^Ban Chấp hành )Trung ương.*")
_LONGEST, _LONGEST_PLACE = 24, 5  # syllables in the name of one body, and of a place such as Bà Rịa - Vũng Tàu

# These see folded text.
_UNFINISHED = re.compile(
    r"(?:[,&–-]|\b(?:va|thuong vu|chap hanh|dai bieu)|^ban (?:chi huy|chi dao|quan ly)|^hoi dong tham phan"
    r"|^trung tam phat trien"
    r"|^truong (?:dai hoc|cao dang|tieu hoc|thcs|thpt)|^(?:cong ty|ngan hang) (?:co phan|tnhh|tmcp))$"
)
# Any other word for a body that is alone on the last line ends the name above it, as in Bộ Tài nguyên và Môi / trường.
_WHOLE_NAMES = ("van phong", "thanh tra", "cong an")
_AWAITS_PLACE = re.compile(r"\b(?:nhan dan|ubnd|hdnd)(?: (?:tinh|thanh pho|huyen|quan|thi xa|thi tran|xa|phuong))?$")
_FIELD = re.compile(rf"^(?:{ORGAN.bare}) |(?<=^truong )(?:dai hoc|cao dang) |\bva |[,–-] |(?<=\w)-")
_JOINT = re.compile(rf" ?[–-] (?=(?:{ORGAN.bare}) )")
_HAS_OWN_NAME = re.compile(r"truong|dai hoc|hoc vien|(?:tong )?cong ty|hop tac xa|chi bo")

_ALIKE_WHEN_FOLDED = re.compile(r"vụ (?:hành|việc|và)|trưởng|đại (?!học)|quy |số |bổ |sơ ")  # and no word for a body
_PLACE = re.compile(
    rf"(?i)\b(?<!nông )(?P<unit>(?:{UNIT.alternatives})(?: ủy| đoàn)?|thành (?:ủy|đoàn)) (?!ủy|đoàn)"
    rf"(?P<name>.+?)(?=,| (?:{UNIT.alternatives}) |$)"
)
_OWN_NAME = re.compile(
    r"(?i)\b(thpt|thcs|th|tiểu học|mầm non|phổ thông|học cơ sở|cổ phần|cp|tnhh|tmcp|mtv|tập đoàn|công ty|hợp tác xã) "
    r"(?!cổ phần|cp|tnhh|mtv)(.+)"
)
_SPELT_OUT = _LOCAL | {"TP.": "thành phố ", "TP": "thành phố", "uỷ": "ủy", "oà": "òa", "oá": "óa", "uý": "úy"}
_ABBREVIATED = re.compile(r"\bUBND\b|\bHĐND\b|\bTP\b(?:\. ?)?|(?<!q)u[ỷý]\b|o[àá]\b")
_LOWER_AFTER_ORGAN = re.compile(rf"(?:nhân dân|cổ phần|kiểm sát|cơ sở|{UNIT.alternatives})\b")
_OWN_FIGURE = re.compile(r"(?i)(?:quận|phường|số|sở|vực|khu|đoàn|thôn|ấp|bộ|đạo|án|năm) \d+\b|(?<!\d)[1-9]\b")


def find_issuer(lines: Sequence[str], number: str, is_joint: bool = False) -> tuple[str | None, bool]:
    """Return the issuer, and whether it passes the checks.

    The letterhead names the parent body and then the issuer. Without one, the symbol tells a national body.
    """
    codes = [re.sub(r"\d|&", "", fold(code)) for code in codes_of(number)]
    known = [_BY_FOLDED_CODE[code] for code in codes if code in _BY_FOLDED_CODE]
    lines = [re.sub(r"^\W+(?=\w)", "", line) for line in lines]
    bodies = _bodies(lines)
    if is_joint and bodies and not _JOINT.search(fold(bodies[-1])):  # each has a line of its own
        bodies = [" - ".join(dict.fromkeys(bodies))]
    if not bodies:
        if known and (is_joint or not lines):
            return " - ".join(known) if is_joint else known[0], not is_joint or len(known) == len(codes) - 1
        issuer = _spell(lines[-1]) if lines and number else None  # on a form, this corner holds the photograph
        return issuer, bool(issuer) and fold(initials(issuer or "")) in codes
    issuer = _spell(bodies[-1])
    for name in known:
        if name.count(" ") == issuer.count(" ") and SequenceMatcher(None, fold(name), fold(issuer)).ratio() >= _ALIKE:
            issuer = name
    issuer = _placed(issuer, _spell(bodies[-2])) if len(bodies) > 1 else issuer
    is_sound = all(_is_sound(body, number) for body in issuer.split(" - ")) and not issuer.isascii()
    place = _PLACE.search(issuer)  # a name that goes on long after its place is two names
    is_sound &= not place or place["name"].count(" ") < _LONGEST_PLACE
    is_whole = not _AWAITS_PLACE.search(fold(issuer)) and not _INNER_BODY.fullmatch(issuer) and issuer[-1].isalnum()
    return issuer, is_sound and is_whole and names_body(key_of(issuer))


def as_written(issuer: str, text: str) -> str:
    """Capitals hide which words of a school's or a firm's name are its own, but the paper's text may show them."""
    uses = re.findall(re.escape(issuer), text, re.IGNORECASE) if _HAS_OWN_NAME.match(fold(issuer)) else []
    return next((use for use in uses if use[0].isupper() and not use.isupper()), issuer)


def place_in(issuer: str) -> str:
    """Return the tỉnh Kiên Giang of Sở Y tế tỉnh Kiên Giang, or nothing."""
    place = _PLACE.search(issuer)
    return place[0] if place else ""


def initials(issuer: str) -> str:
    """A body's code in its symbols is most often the initials of its name, without the place."""
    words = re.findall(r"[^\W\d]+", issuer.removesuffix(place_in(issuer)))
    return "".join(word if word.isupper() else word[0].upper() for word in words if word != "và").replace("Ủ", "U")


def _is_sound(name: str, number: str) -> bool:
    """A name holds no sign, stray figure or scrap of the motto or of a stamp."""
    rest = _OWN_FIGURE.sub("", name)
    words = re.findall(r"[^\W\d]+", rest)
    has_stray = re.search(r"[^\w ,.&()'–-]", rest) or any(one not in number for one in re.findall(r"\d+", rest))
    has_motto = re.search("chu nghia|doc lap|hanh phuc|cong hoa", fold(name))
    has_scrap = any(not (is_syllable(word) or word[0].isupper()) for word in words)
    return not (has_stray or has_motto or has_scrap) and len(words) <= _LONGEST


def _placed(issuer: str, parent: str) -> str:
    """Every province has a Sở Y tế, and every bank a branch in Hà Nội, so these are named with the body above them."""
    place, last_word = _PLACE.search(parent), issuer.rpartition(" ")[2]
    if issuer.startswith("Chi nhánh"):
        return f"{parent} - {issuer}"
    committee = _PARTY_COMMITTEE.search(parent)
    if committee and issuer.startswith(("Ban ", "Ủy ban Kiểm tra", "Văn phòng")) and not re.search("ủy|ương", issuer):
        return f"{issuer} {committee[0]}"
    if _INNER_BODY.fullmatch(issuer) or (not place and fold(issuer) in _WHOLE_NAMES):
        return f"{issuer} {parent}"
    if not place or _PLACE.search(issuer) or fold(place["name"]) in fold(issuer):
        return issuer
    if place["unit"].endswith(last_word):  # Công an tỉnh
        return f"{issuer} {place['name']}"
    is_local = not _HAS_OWN_NAME.match(fold(issuer)) and parent.startswith((*_LOCAL.values(), "Đảng"))
    return f"{issuer} {place[0]}" if is_local else issuer


def _bodies(lines: Sequence[str]) -> list[str]:
    """Join the lines that one name runs over. Lines before the first name are a form's code, or a stamp."""
    bodies: list[str] = []
    for count, line in enumerate(lines, 1):
        bare, last = fold(line), fold(bodies[-1]) if bodies else ""
        is_open = last and (_UNFINISHED.search(last) or ORGAN.fullmatch(last))
        is_tail = ORGAN.fullmatch(bare) and count == len(lines) and bare not in _WHOLE_NAMES
        is_place = re.fullmatch(r"hoi \w+", bare) and _AWAITS_PLACE.search(last)  # as Hội An
        is_other_word = _ALIKE_WHEN_FOLDED.match(key_of(line))
        if ORGAN.match(bare) and not (is_open or is_tail or is_place or is_other_word) if bodies else names_body(bare):
            bodies.append(line)
        elif bodies and bare != last:  # a gazette heads its section with the issuer
            bodies[-1] += f" {line}"
    return bodies


def _spell(name: str) -> str:
    if joint := _JOINT.search(fold(name)):
        return f"{_spell(name[: joint.start()])} - {_spell(name[joint.end() :])}"
    if head := HEAD.match(fold(name)):
        name = name[head.end() :].strip() or name
    name = re.sub(r"(?i)(?<=quốc hội) kh[oó][aá] .*", "", name).strip(" .,-*_") or name
    is_business = re.search(r"cong ty|tap doan|^truong|benh vien|trung tam", fold(name))
    if is_business and not name.isupper() and not name.islower():
        return name
    name = _ABBREVIATED.sub(lambda found: _SPELT_OUT[found[0].strip()], lower_syllables(_respelt(name)))
    name = _PLACE.sub(lambda place: f"{place['unit']} {_title(place['name'])}", lower_syllables(name))
    name = _OWN_NAME.sub(lambda own: f"{own[1]} {_title(own[2])}", name)
    letters = list(name)
    for start in (0, *(field.end() for field in _FIELD.finditer(fold(name)))):
        if start < len(name) and not (start and _LOWER_AFTER_ORGAN.match(name, start)):
            letters[start] = letters[start].upper()
    return _respelt("".join(letters))


def _respelt(name: str) -> str:
    for start, usual in usual_names(name):
        name = name[:start] + usual + name[start + len(usual) :]
    return name


def usual_names(name: str) -> Iterator[tuple[int, str]]:
    """Yield where each starts in a name, the longest first where they overlap."""
    bare, end = fold(name), 0
    words = list(re.finditer(r"\w+", bare))
    for at, word in enumerate(words):
        spans = (bare[word.start() : last.end()] for last in reversed(words[at : at + _LONGEST_USUAL]))
        if word.start() >= end and (usual := next(filter(None, map(_BY_FOLDED_NAME.get, spans)), None)):
            yield word.start(), usual
            end = word.start() + len(usual)


def _title(name: str) -> str:
    return " ".join(word if word == "và" else word[0].upper() + word[1:] for word in name.split())
