"""Who issued a paper, in one spelling however the letterhead was typed."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from docmining.language.casing import lower_syllables
from docmining.language.normalise import fold
from docmining.papers.kinds import symbol_parts

_BY_SYMBOL = {
    "QH": "Quốc hội", "UBTVQH": "Ủy ban Thường vụ Quốc hội", "VPQH": "Văn phòng Quốc hội", "CTN": "Chủ tịch nước",
    "CP": "Chính phủ", "TTG": "Thủ tướng Chính phủ", "VPCP": "Văn phòng Chính phủ", "TTCP": "Thanh tra Chính phủ",
    "HĐBT": "Hội đồng Bộ trưởng", "TW": "Ban Chấp hành Trung ương", "NHNN": "Ngân hàng Nhà nước Việt Nam",
    "TANDTC": "Tòa án nhân dân tối cao", "VKSNDTC": "Viện kiểm sát nhân dân tối cao", "KTNN": "Kiểm toán nhà nước",
    "BCA": "Bộ Công an", "BQP": "Bộ Quốc phòng", "BNG": "Bộ Ngoại giao", "BNV": "Bộ Nội vụ", "BTP": "Bộ Tư pháp",
    "BTC": "Bộ Tài chính", "BCT": "Bộ Công Thương", "BXD": "Bộ Xây dựng", "BYT": "Bộ Y tế",
    "BGDĐT": "Bộ Giáo dục và Đào tạo", "BKHCN": "Bộ Khoa học và Công nghệ", "BKHĐT": "Bộ Kế hoạch và Đầu tư",
    "BGTVT": "Bộ Giao thông vận tải", "BTTTT": "Bộ Thông tin và Truyền thông", "BTNMT": "Bộ Tài nguyên và Môi trường",
    "BNNPTNT": "Bộ Nông nghiệp và Phát triển nông thôn", "BNNMT": "Bộ Nông nghiệp và Môi trường",
    "BVHTTDL": "Bộ Văn hóa, Thể thao và Du lịch", "BLĐTBXH": "Bộ Lao động - Thương binh và Xã hội",
    "BDTTG": "Bộ Dân tộc và Tôn giáo", "TCT": "Tổng cục Thuế", "TCHQ": "Tổng cục Hải quan",
    "UBND": "Ủy ban nhân dân", "HĐND": "Hội đồng nhân dân", "SYT": "Sở Y tế", "STC": "Sở Tài chính",
    "SNV": "Sở Nội vụ", "STP": "Sở Tư pháp", "SXD": "Sở Xây dựng", "SCT": "Sở Công Thương",
    "SGDĐT": "Sở Giáo dục và Đào tạo", "PGDĐT": "Phòng Giáo dục và Đào tạo", "SKHCN": "Sở Khoa học và Công nghệ",
}  # fmt: skip
_BY_FOLDED_SYMBOL = {fold(symbol): name for symbol, name in _BY_SYMBOL.items()}
_AMBIGUOUS = frozenset({"tct"})  # also Tổng công ty, and Tổ công tác: good for a spelling, but not for a guess
_ALIKE = 0.88  # of their letters: a scan's slips, but not another body of a similar name

# Folded. The word for a kind of body, after which its name starts with a capital.
_BODY = (
    r"bo(?: mon| tu lenh| chi huy)?|so(?! ?[\d:])|phong|(?:tong |chi )?cuc|vu|ban(?! hanh)|uy ban|hoi dong"
    r"|van phong|thanh tra|mat tran|ubmttq|don bien phong|quan khu"
    r"|(?:hoc |benh )?vien|truong|dai hoc|khoa|trung tam|(?:tong )?cong ty|cty|tap doan|ngan hang|chi nhanh|hop tac xa"
    r"|dang bo|dang uy|chi bo|(?:tong )?lien doan|cong doan|doan|hoi|hiep hoi|bch|kho bac|bao hiem|cong an|toa an|tram"
    r"|(?:tinh|thanh|huyen|quan|thi) (?:uy|doan)|ubnd|hdnd|thu tuong|chu tich|kiem toan|dai|xi nghiep|nha may|quy"
    r"|thu vien|bao tang|nha xuat ban|tap chi|hat kiem lam|lien (?:hiep|minh)|(?:su|lu|trung|tieu|chi) doan"
)
_STARTS_BODY = re.compile(rf"(?:{_BODY})\b")
_STANDS_ALONE = re.compile(r"(?:chinh phu|quoc hoi)\b")
_OFFICE = re.compile(
    r"(?:bo truong|thong doc|(?:tong )?giam doc|hieu truong|(?:tong )?cuc truong"
    r"|chanh an|chu tich(?! nuoc))\b ?"
)
_UNFINISHED = re.compile(
    r"(?:[,&–-]|\b(?:va|thuong vu|chap hanh|dai bieu)|^ban (?:chi huy|chi dao|quan ly)|^trung tam phat trien"
    r"|^truong (?:dai hoc|cao dang|tieu hoc|thcs|thpt)|^(?:cong ty|ngan hang) (?:co phan|tnhh|tmcp))$"
)
# Any other word for a body that is alone on the last line ends the name above it, as in Bộ Tài nguyên và Môi / trường.
_WHOLE_NAMES = ("van phong", "thanh tra", "cong an")
_AWAITS_PLACE = re.compile(r"\b(?:nhan dan|ubnd|hdnd) (?:thanh pho|huyen|thi xa|thi tran|xa|phuong)$")  # as Hội An
_ADDRESS_OR_BLANK = re.compile(r"[:@…]|\.\.|\d{3}|^(?:[Ss]ố )?\d+\w? .*,")
_UNIT = r"tỉnh|thành phố|tp\.?|huyện|quận|thị xã|thị trấn|(?<!tác )xã(?! hội)|phường|đặc khu|thôn|ấp"
_PLACE = re.compile(
    rf"\b(?<!nông )(?P<unit>(?:{_UNIT})(?: ủy| đoàn)?) (?!ủy|đoàn)(?P<name>.+?)(?=,| (?:{_UNIT}) |$)", re.IGNORECASE
)
_OWN_NAME = re.compile(
    r"(?i)\b(thpt|thcs|th|tiểu học|mầm non|phổ thông|học cơ sở|cổ phần|cp|tnhh|tmcp|mtv|tập đoàn|công ty|hợp tác xã) "
    r"(?!cổ phần|cp|tnhh|mtv)(.+)"
)
_FIELD = re.compile(rf"^(?:{_BODY}) |(?<=^truong )(?:dai hoc|cao dang) |\bva |[,–-] ")
_FIXED = {
    "UBND": "ủy ban nhân dân", "HĐND": "hội đồng nhân dân", "TP.": "thành phố ", "uỷ": "ủy", "oà": "òa", "oá": "óa",
}  # fmt: skip
_ABBREVIATED = re.compile(r"\bUBND\b|\bHĐND\b|\bTP\. ?|(?<!q)uỷ\b|o[àá]\b")
_LOWER_AFTER_BODY = re.compile(rf"(?:nhân dân|cổ phần|kiểm sát|nước|{_UNIT})\b")


def names_body(key: str) -> bool:
    """Whether a folded line starts as the name of a body, or of its head, does."""
    return bool(_STARTS_BODY.match(key) or _STANDS_ALONE.match(key) or _OFFICE.match(key))


def find_issuer(lines: Sequence[str], symbol: str) -> str | None:
    """The letterhead names the parent body and then the issuer. Where it is unclear, the symbol tells."""
    codes = [re.sub(r"\d|&", "", fold(part)) for part in symbol_parts(symbol)]
    known = [code for code in codes[:2] if code in _BY_FOLDED_SYMBOL]
    if not (bodies := _bodies(lines)):
        is_sure = known and known[0] not in _AMBIGUOUS and "ttlt" not in codes
        return _BY_FOLDED_SYMBOL[known[0]] if is_sure else None
    issuer = _spell(bodies[-1])
    for name in (_BY_FOLDED_SYMBOL[code] for code in known):
        if name.count(" ") == issuer.count(" ") and SequenceMatcher(None, fold(name), fold(issuer)).ratio() >= _ALIKE:
            issuer = name
    return _placed(issuer, _spell(bodies[-2])) if len(bodies) > 1 else issuer


def place_in(issuer: str) -> str:
    """Return the tỉnh Kiên Giang of Sở Y tế tỉnh Kiên Giang, or nothing."""
    place = _PLACE.search(issuer)
    return place[0] if place else ""


def _placed(issuer: str, parent: str) -> str:
    """Every province has a Sở Y tế, and every bank a branch in Hà Nội, so these are named with the body above them."""
    place = _PLACE.search(parent)
    if issuer.startswith("Chi nhánh"):
        return f"{parent} - {issuer}"
    if fold(issuer) in _WHOLE_NAMES:
        return f"{issuer} {place[0] if place and issuer != 'Văn phòng' else parent}"
    if not place or _PLACE.search(issuer) or fold(place["name"]) in fold(issuer):
        return issuer
    if issuer.startswith(("Ban ", "Văn phòng")) and place["unit"].endswith("ủy"):
        return f"{issuer} {parent}"
    return f"{issuer} {place[0][0].lower()}{place[0][1:]}" if issuer.startswith(("Sở ", "Phòng ")) else issuer


def _bodies(lines: Sequence[str]) -> list[str]:
    """Join the lines that one name runs over. Lines before the first name are a form's code, or a stamp."""
    bodies: list[str] = []
    lines = [line for line in lines if not _ADDRESS_OR_BLANK.search(line)]
    for count, line in enumerate(lines, 1):
        key, last = fold(line), fold(bodies[-1]) if bodies else ""
        is_open = bool(last) and bool(_UNFINISHED.search(last) or _STARTS_BODY.fullmatch(last))
        is_tail = _STARTS_BODY.fullmatch(key) and count == len(lines) and key not in _WHOLE_NAMES
        is_place = key.count(" ") == 1 and not _STARTS_BODY.fullmatch(key) and _AWAITS_PLACE.search(last)
        is_new = _STARTS_BODY.match(key) and not (is_open or is_tail or is_place) if bodies else names_body(key)
        if is_new:
            bodies.append(line)
        elif bodies:
            bodies[-1] += f" {line}"
    return bodies


def _spell(name: str) -> str:
    joint = re.search(rf" [–-] (?=(?:{_BODY}) )", fold(name))
    if joint:
        return f"{_spell(name[: joint.start()])} - {_spell(name[joint.end() :])}"
    if office := _OFFICE.match(fold(name)):
        name = name[office.end() :] or name
    is_business = re.search(r"cong ty|tap doan|truong|benh vien|trung tam", fold(name))
    if is_business and not name.isupper() and not name.islower():
        return name
    name = _ABBREVIATED.sub(lambda found: _FIXED[found[0].strip()], lower_syllables(name.strip(" .,-*")))
    name = _PLACE.sub(lambda place: f"{place['unit']} {_title(place['name'])}", lower_syllables(name))
    name = _OWN_NAME.sub(lambda own: f"{own[1]} {_title(own[2])}", name)
    letters = list(name)
    for start in (0, *(field.end() for field in _FIELD.finditer(fold(name)))):
        if start < len(name) and not (start and _LOWER_AFTER_BODY.match(name, start)):
            letters[start] = letters[start].upper()
    return re.sub(r"\b(?:chính phủ|quốc hội|trung ương)", lambda body: body[0].capitalize(), "".join(letters))


def _title(name: str) -> str:
    return " ".join(word if word == "và" else word[0].upper() + word[1:] for word in name.split())
