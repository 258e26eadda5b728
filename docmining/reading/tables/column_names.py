"""What people call the columns of a table. The names are compared in lower case and without accents."""

import re
from collections.abc import Mapping

from docmining.language.legacy_fonts import repair
from docmining.language.normalise import fold

_TEXT = (
    "noi dung|y kien|gop y|binh luan|nhan xet|phan anh|kien nghi|khieu nai|de xuat|cam nhan|cau hoi|trich yeu|tom tat"
    "|tin nhan|bai viet|comments?|reviews?|feedback|text|content|body|messages?|sentences?|abstract|summary|questions?"
)
# These can be longer than the documents beside them.
_NOT_TEXT = (
    "ho (va )?ten|ten (san pham|hang|sp)|dia chi|noi o|ghi chu|tra loi cua|(phan hoi|tra loi) (cua )?(shop|nguoi ban)"
    "|(shop|nguoi ban) (phan hoi|tra loi)|ket qua|address|(product|item)( name| title)?|reply|notes?|url|link"
)
LABEL_NAME = "label|category|class|topic|nhan|chu de|chuyen muc|the loai|danh muc|loai|phan loai|linh vuc"
SERIAL_NAME = "stt|tt|so tt|so thu tu|id|index"
_OTHER = (
    "so (hieu|ky hieu|luong|sao|tien|dien thoai)|ma( so| don)?|ngay( thang)?|(dau )?thoi gian|ten"
    "|tieu de|mo ta|danh gia|phan hoi|(cau )?tra loi|van ban|tai lieu|san pham|don vi( tinh)?|chi nhanh|trang thai"
    "|chi tieu|name|title|description|date|time(stamp)?|rating|stars?|e-?mail|answers?|responses?|documents?"
)
_QUALIFIER = (
    "cua|va|cac|khach( hang)?|nguoi (dan|dung|mua|gui)|cong dan|cu tri|(hoc|sinh|nhan) vien|phu huynh|benh nhan"
    "|(thang|quy|nam) [\\d/]+|dong gop|chi tiet|chinh|customer|user|full"
)
# The patterns are compiled when first used, since every run imports this module and few read a table.
_NAME = f"{_TEXT}|{_NOT_TEXT}|{LABEL_NAME}|{SERIAL_NAME}|{_OTHER}"
_HEADING = rf"(({_QUALIFIER}) )?({_NAME})([ ,/-]+({_NAME}|{_QUALIFIER}))*:?"
_OPENING = rf"({_NAME}) "
_IDENTIFIER = r"[a-z]+(_[a-z0-9]+)+"
_READER = (
    r"\b(anh ?[/(]? ?chi|ong ?[/(]? ?ba|quy (khach|vi)|(cua|theo) (ban|em)|your?)\b"
    r"|^(ban|em) (co|nghi|thay|cam thay|muon|danh gia)\b"
)
_LONGEST_HEADING = 60  # characters; only questions are longer
_LONGEST_QUESTION = 500

TEXT_NAME = rf"\b({_TEXT})\b"
NOT_TEXT_NAME = rf"^({_NOT_TEXT})\b(?! (review|comment|feedback))"


def plain(text: str) -> str:
    return " ".join(fold(text[:_LONGEST_QUESTION]).replace("_", " ").split())


def is_heading(cell: str) -> bool:
    """True of "Ý kiến của khách hàng", and not of "Sản phẩm tốt"."""
    return len(cell) <= _LONGEST_HEADING and bool(
        re.fullmatch(_HEADING, plain(cell)) or re.fullmatch(_IDENTIFIER, cell)
    )


def opens_with_heading(cell: str) -> bool:
    return re.match(_OPENING, plain(cell)) is not None


def is_question(cell: str, to_the_reader: bool) -> bool:
    """True of a form's question. With no other column to go by, it must address its reader, as an answer does not."""
    asks = cell.endswith(("?", ":")) or plain(cell).startswith(("vui long", "xin ", "hay ", "please"))
    return asks and (not to_the_reader or re.search(_READER, plain(cell)) is not None)


def position_of(column: str, names: Mapping[int, str]) -> int | None:
    """Find a column by its exact name; failing that, in any letter case, without accents, or by its lowest heading."""
    column = repair(column).strip()
    for spelling in (str, str.casefold, plain, lambda name: plain(name.rpartition(" – ")[2])):
        for at, name in names.items():
            if spelling(name) == spelling(column):
                return at
    return None
