"""The kinds of official paper, the abbreviations that stand for them in a symbol, and a paper's title.

They are those of Nghị định 30/2020/NĐ-CP, of legal acts and of the Party, and the usual papers of private life.
"""

import re

from docmining.language.normalise import fold
from docmining.values.records import Record

LETTER = "Công văn"  # the one kind that has no line for its name
DRAFT = "Dự thảo"
CONTRACT, CONSOLIDATED = "Hợp đồng", "Văn bản hợp nhất"
LAW, CODE = "Luật", "Bộ luật"  # a code is a law by kind, and is numbered as one
NAMED_ACTS = ("Hiến pháp", CODE, LAW, "Pháp lệnh")  # their subject is their name

BY_ABBREVIATION = {
    "NĐ": "Nghị định", "NQ": "Nghị quyết", "NQLT": "Nghị quyết liên tịch", "QĐ": "Quyết định", "CT": "Chỉ thị",
    "TT": "Thông tư", "TTLT": "Thông tư liên tịch", "TTLB": "Thông tư liên bộ", "PL": "Pháp lệnh", "L": "Lệnh",
    "VBHN": CONSOLIDATED, "QC": "Quy chế", "QyĐ": "Quy định", "QĐi": "Quy định", "TC": "Thông cáo",
    "TB": "Thông báo", "HD": "Hướng dẫn", "CTr": "Chương trình", "KH": "Kế hoạch", "PA": "Phương án", "ĐA": "Đề án",
    "BC": "Báo cáo", "BB": "Biên bản", "TTr": "Tờ trình", "HĐ": CONTRACT, "CĐ": "Công điện", "KL": "Kết luận",
    "BGN": "Bản ghi nhớ", "BTT": "Bản thỏa thuận", "GUQ": "Giấy ủy quyền", "GM": "Giấy mời", "CV": LETTER,
    "GGT": "Giấy giới thiệu", "GNP": "Giấy nghỉ phép", "GP": "Giấy phép", "GCN": "Giấy chứng nhận",
    "GXN": "Giấy xác nhận", "PG": "Phiếu gửi", "PC": "Phiếu chuyển", "PB": "Phiếu báo",
}  # fmt: skip
# A student's report, plan or notes have such a heading too, so these make a paper only under a letterhead.
EVERYDAY_KINDS = (
    "Báo cáo", "Kế hoạch", "Hướng dẫn", "Chương trình", "Phương án", "Đề án", "Dự án", "Kết luận", "Quy trình",
    "Danh sách", "Danh mục", "Phiếu", "Giấy", "Lệnh", "Đơn", LAW, "Bản so sánh", "Bản đánh giá", "Bản tổng hợp",
    "Bản thuyết minh", "Bảng tổng hợp", "Bảng so sánh", "Bảng kê", "Thể lệ", "Lịch công tác", "Lịch làm việc",
)  # fmt: skip
KINDS = frozenset({
    *BY_ABBREVIATION.values(), *NAMED_ACTS, *EVERYDAY_KINDS, "Sắc lệnh", "Thông tri", "Điều lệ", "Nội quy", "Bản án",
    "Quy chuẩn kỹ thuật quốc gia", "Phụ lục hợp đồng", "Văn bản thỏa thuận", "Thỏa thuận", "Bản cam kết", "Di chúc",
    "Bản kiểm điểm", "Bản tự kiểm điểm", "Bản tường trình", "Tờ khai", "Sơ yếu lý lịch", "Hóa đơn", "Thư mời",
    "Giấy triệu tập", "Giấy đề nghị", "Giấy biên nhận", "Phiếu thu", "Phiếu chi", "Phiếu trình",
})  # fmt: skip

_LEADING_WORDS = ("Về", "V/v", "Của")
_BY_SPELLING = {fold(kind): kind for kind in KINDS}
_LONGEST_NAME = 50  # characters, with the word for a draft before it
_NAME = re.compile(
    r"(?:du thao:?\s|ban (?=quy))?(?!luat su\b|don (?:vi|gia)\b|giay to\b)({})(?![a-z])".format(
        "|".join(sorted(_BY_SPELLING, key=len, reverse=True)).replace("quy ", "qu[yi] ").replace(" ", r"\s")
    )
)


def named_kind(text: str) -> tuple[str, int] | None:
    """Return the kind that a text starts with, whatever its accents, and where the name ends."""
    found = _NAME.match(fold(text[:_LONGEST_NAME]))
    return (_BY_SPELLING[" ".join(found[1].split()).replace("qui ", "quy ")], found.end()) if found else None


def full_title(kind: str | None, subject: str | None) -> str:
    """The kind and the subject as one phrase."""
    if not kind or not subject or subject.startswith(CODE):
        return subject or kind or ""
    if (repeated := named_kind(subject)) and repeated[0] == kind:
        return subject
    first, _, rest = subject.partition(" ")
    is_name = kind in NAMED_ACTS or not first[1:].islower() or (rest[:1].isupper() and first not in _LEADING_WORDS)
    return f"{kind} {subject if is_name else subject[0].lower() + subject[1:]}"


def paper_title(record: Record) -> str:
    """A letter goes by its subject alone, and a draft says that it is one. A record that tells neither gives ""."""
    is_plain_letter = record.kind == LETTER and not record.draft
    title = (is_plain_letter and record.subject) or full_title(record.kind, record.subject)
    return f"{DRAFT} {title}" if title and record.draft and not title.startswith(DRAFT) else title
