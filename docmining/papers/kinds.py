"""The kinds of official paper, and the abbreviations that stand for them in a paper's symbol.

They are those of Nghị định 30/2020/NĐ-CP, of legal acts and of the Party, and the usual papers of private life.
"""

import re

from docmining.language.normalise import fold
from docmining.values.records import Record

LETTER = "Công văn"  # the one kind that has neither a line for its name nor an abbreviation
DRAFT = "Dự thảo"
CONTRACT, CONSOLIDATED = "Hợp đồng", "Văn bản hợp nhất"
LAW, CODE = "Luật", "Bộ luật"  # a code is a law by kind, and is numbered as one
_ACTS = ("Hiến pháp", CODE, LAW, "Pháp lệnh")  # their subject is their name

_BY_ABBREVIATION = {
    "NĐ": "Nghị định", "NQ": "Nghị quyết", "NQLT": "Nghị quyết liên tịch", "QĐ": "Quyết định", "CT": "Chỉ thị",
    "TT": "Thông tư", "TTLT": "Thông tư liên tịch", "TTLB": "Thông tư liên bộ", "PL": "Pháp lệnh", "L": "Lệnh",
    "VBHN": "Văn bản hợp nhất", "QC": "Quy chế", "QyĐ": "Quy định", "QĐi": "Quy định", "TC": "Thông cáo",
    "TB": "Thông báo", "HD": "Hướng dẫn", "CTr": "Chương trình", "KH": "Kế hoạch", "PA": "Phương án", "ĐA": "Đề án",
    "BC": "Báo cáo", "BB": "Biên bản", "TTr": "Tờ trình", "HĐ": "Hợp đồng", "CĐ": "Công điện", "KL": "Kết luận",
    "BGN": "Bản ghi nhớ", "BTT": "Bản thỏa thuận", "GUQ": "Giấy ủy quyền", "GM": "Giấy mời", "CV": LETTER,
    "GGT": "Giấy giới thiệu", "GNP": "Giấy nghỉ phép", "GP": "Giấy phép", "GCN": "Giấy chứng nhận",
    "PG": "Phiếu gửi", "PC": "Phiếu chuyển", "PB": "Phiếu báo",
}  # fmt: skip
_OTHERS = (
    *_ACTS,
    *("Sắc lệnh", "Thông tri", "Dự án", "Điều lệ", "Nội quy", "Quy trình", "Quy chuẩn kỹ thuật quốc gia", "Bản án"),
    *("Phụ lục hợp đồng", "Văn bản thỏa thuận", "Thỏa thuận", "Bản cam kết", "Bản kiểm điểm", "Bản tường trình"),
    *("Đơn", "Tờ khai", "Di chúc", "Sơ yếu lý lịch", "Danh sách", "Danh mục", "Hóa đơn", "Thư mời", "Giấy xác nhận"),
    *("Giấy triệu tập", "Giấy đề nghị", "Giấy biên nhận", "Giấy", "Phiếu thu", "Phiếu chi", "Phiếu trình", "Phiếu"),
)
# A student's report, plan or notes have such a heading too, so these make a paper only under a letterhead.
EVERYDAY_KINDS = frozenset({
    "Báo cáo", "Kế hoạch", "Hướng dẫn", "Chương trình", "Phương án", "Đề án", "Dự án", "Kết luận", "Quy trình",
    "Danh sách", "Danh mục", "Phiếu", "Giấy", "Lệnh", "Đơn", LAW,
})  # fmt: skip

_LEADING_WORDS = ("Về", "V/v", "Của")
_BY_SPELLING = {fold(kind): kind for kind in (*_BY_ABBREVIATION.values(), *_OTHERS)}
_NAME = re.compile(
    r"(?:du thao:? )?(?!luat su\b|don (?:vi|gia)\b|giay to\b)({})\b".format(
        "|".join(name.replace("quy ", "qu[yi] ") for name in sorted(_BY_SPELLING, key=len, reverse=True))
    )
)


def named_kind(text: str) -> tuple[str, int] | None:
    """Return the kind that a text starts with, whatever its accents, and where the name ends."""
    found = _NAME.match(fold(text[:50]))
    return (_BY_SPELLING[found[1].replace("qui ", "quy ")], found.end()) if found else None


def full_title(kind: str | None, subject: str | None) -> str:
    """The kind and the subject as one phrase."""
    if not kind or not subject or subject.startswith(CODE):
        return subject or kind or ""
    if (repeated := named_kind(subject)) and repeated[0] == kind:
        return subject
    first, _, rest = subject.partition(" ")
    is_name = kind in _ACTS or not first[1:].islower() or (rest[:1].isupper() and first not in _LEADING_WORDS)
    return f"{kind} {subject if is_name else subject[0].lower() + subject[1:]}"


def paper_title(record: Record) -> str:
    """A letter goes by its subject alone, and a draft says that it is one. A record that tells neither gives ""."""
    is_plain_letter = record.kind == LETTER and not record.draft
    title = (is_plain_letter and record.subject) or full_title(record.kind, record.subject)
    return f"{DRAFT} {title}" if title and record.draft and not title.startswith(DRAFT) else title


def symbol_parts(symbol: str) -> list[str]:
    """QĐ and UBND, for 17/2024/QĐ-UBND."""
    return [part for part in re.split(r"[/.-]", symbol) if part[:1].isalpha()]


def kind_of_symbol(symbol: str) -> str | None:
    first, *others = symbol_parts(symbol) or [""]
    if first.startswith("HĐ") and first != "HĐND" and (first == "HĐ" or not others):  # HĐLĐ, HĐMB
        return CONTRACT
    return _BY_ABBREVIATION.get(first) if others else None


def mend_symbol(symbol: str, kind: str | None) -> str:
    """Give back the bar that a scan or an old keyboard took from Đ, where only one reading is possible."""
    mended = re.sub(r"(?<![^\W\d])(N|Q)[DĐ][-.]", r"\1Đ-", symbol).replace("HDND", "HĐND")
    return re.sub(r"(?<=/)CD(?=-)", "CĐ", mended) if kind == "Công điện" else mended
