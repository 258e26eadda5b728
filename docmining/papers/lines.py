"""What a line of a document's opening is: letterhead, a person, a detail, a kind of document, or the body's start.

A key is a line in lower case, with its tones placed as in hoá and thuỷ.
"""

import re
import unicodedata
from functools import cache, cached_property

from docmining.language.normalise import move_tones
from docmining.language.pyvi_model import word_list
from docmining.language.wordlists import word_set

HEADLINE_SYLLABLES = 30
_NAME_SYLLABLES = 14  # in the name of an office or a school
_SENTENCE = 80  # characters in a line that is a paragraph if it ends as a sentence does
_PROSE = 180  # characters in a line that is a paragraph, however it ends


class _Starts:
    """Matches keys that start with one of the alternatives, as whole words. It is compiled when it is first used.

    A line that has no accents at all may match without them.
    """

    def __init__(self, alternatives: str) -> None:
        self._alternatives = alternatives

    def match(self, key: str) -> re.Match[str] | None:
        return self._pattern.match(key)

    def fullmatch(self, key: str) -> re.Match[str] | None:
        return self._pattern.fullmatch(key)

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        accented = re.sub(r"\s*\n\s*", "", move_tones(self._alternatives))
        bare = unicodedata.normalize("NFD", accented.replace("đ", "d")).translate(dict.fromkeys(range(0x300, 0x370)))
        return re.compile(rf"\(? ?(?:{accented}|(?=[ -~]*$)(?:{bare}))(?:(?<=\W)|(?!\w))")


KIND = _Starts("""
    (?:dự thảo )?(?:bộ luật|luật(?! sư)|pháp lệnh|lệnh|nghị định|nghị quyết|quyết định|chỉ thị|thông tư(?: liên tịch)?
    |qu[yi] (?:định|chế|trình|chuẩn|ước)|nội quy|điều lệ|thể lệ|tiêu chuẩn|thông báo|thông cáo|hướng dẫn|công điện
    |chương trình|kế hoạch|phương án|đề án|báo cáo|biên bản|tờ trình|kết luận|hợp đồng|thỏa thuận|văn bản|bản án
    |đơn(?! vị| giá)|giấy|phiếu|tờ khai|bản (?:cam kết|kiểm điểm|tường trình|khai|ghi nhớ|tự)|cam kết|sơ yếu
    |thư (?:mời|ngỏ|cảm ơn)|danh sách|danh mục|bảng|lịch(?! sử)|dự toán|quyết toán|hóa đơn|thuyết minh|đặc tả
    |luận văn|luận án|khóa luận|đồ án|tiểu luận|chuyên đề|sáng kiến|bài (?:tập|giảng|thu hoạch|thực hành)
    |giáo (?:trình|án)|đề (?:cương|thi|kiểm tra)|tài liệu|ôn tập)""")
SUBJECT = _Starts(r"(?:trích yếu(?: nội dung)?|tiêu đề|(?:tên )?đề tài|tên bài(?: giảng| học)?|title|subject) ?(?::|$)")
ABOUT = _Starts(r"v/v|về việc|(?:tên )?(?:môn(?: học| thi)?|học phần|chủ đề|dự án) ?:")
_PART = r"(?:chương|bài|phần|tiết|buổi|phụ lục|chapter|lecture|lesson|unit|lab|(?:bài )?thực hành|bài tập)"
_NUMBERED = rf"{_PART}[ –-]*(?:số )?(?:\d+[a-d]?|[ivx]+)\b"
CHAPTER = _Starts(rf"{_NUMBERED}(?:[ –-]+{_NUMBERED})?[ .:]*$")
TITLED_CHAPTER = re.compile(rf"{_NUMBERED}[ .:–-]+\w")
EXERCISE = re.compile(
    r"(?:bài(?: tập)?|câu) ?\d[\d.-]*\W+(?:cho|hãy|viết|tính|tạo|tìm|trong|anh|với|giả sử|chứng minh|nêu|trình bày)\b"
)
EVENT = _Starts("hội thảo|hội nghị|diễn đàn|khóa họp|kỳ họp|kỷ yếu|tạp chí|seminar")
CONTENTS = _Starts(r"""
    mục lục|lời (?:nói|mở) đầu|(?:nội dung(?: chính| bài học| của chương| chương| trình bày)?|giới thiệu
    |mục (?:tiêu|đích)(?: môn học| bài học)?|(?:table of )?contents?|outline|agenda|objectives|abstract|introduction
    |preface|tóm tắt) ?(?::|$|[•▪])""")
BODY = _Starts(r"""
    \W*căn cứ|điều \d|câu \d|hôm nay,|stt|số tt
    |(?:bước|cách|ví dụ|step) \d|yêu cầu ?:|trả lời ?:|.* (?:sau|dưới)(?: đây)? ?:$
    |phần thứ|vào (?:hồi|lúc) \d|bên (?:[ab]|mua|bán|(?:cho )?(?:thuê|vay))(?= ?[:(]|$)|chúng tôi(?:,| gồm)
    |(?:\d{1,2}(?:\.\d+)*|[ivx]+|[a-e]) ?[.)/](?!\d|v\b)|[ivx]+ ?[-–]|\d\.\d\.\d|\d\.\d |\d, |[•●▪◼✓➢❖+*-] """)
NOTE = _Starts(r"(?:ghi chú|lưu ý|chú ý|note) ?:")
MOTTO = re.compile(
    r"cộng hoà xã hội chủ nghĩa|độc lập\W+tự do|^đảng cộng sản việt nam$|xa hoi chu nghia viet|doc lap\W+tu do"
)
DETAIL = _Starts(r"""
    số ?(?::|\.|…|\d+ ?/|/)|(?:mẫu|biểu)(?: mẫu)? (?:số|\S*\d)|(?:ban hành )?kèm theo|ban hành theo|kính g[ửở]i
    |(?:[^,]{0,30}, ?)?ngày[\d\W]*tháng[\d\W]*năm[\d\W]*$|[^,]{0,30}, ?(?:ngày|tháng|năm)[\d\W]*(?:năm[\d\W]*)?$
    |(?:hà nội|tp|thành phố)[^\d]{0,20}\d{4}$|trang \d|(?:qcvn|tcvn) ?\d|dự thảo$|\[.*\]$|https?:|www\.
    |(?:thứ \w+|chủ nhật|cập nhật|đăng)?\W*(?:ngày |lúc )?\d+[/:.-]\d+(?:[\d\W]|gmt|am|pm)*$
    |.* [>»›] .* [>»›] |trang chủ ?[>»›/|]
    |(?:\d+(?:st|nd|rd|th)? (?:of )?)?[a-z]{3,9}(?: \d\d?)?, \d{4}$|by \w|copyright|isbn|.*©|page \d|version \d
    |(?:tuần|tiết|nhóm) ?:? \d+$|\d tín chỉ|logo$|.{0,30}\w\.(?:org|com|net|vn)$
    |(?:th\.?s|ts|pgs|gs|gv|gvhd|svth|ks|dr|prof|bm)[.: ]|tiến s[ĩỹ]|thạc s[ĩỹ]|(?:phó )?giáo sư
    |(?:tên (?:đơn vị|cơ quan)|họ (?:và )?tên|giảng viên|giáo viên|sinh viên|người|nhóm|lớp|ngành|chuyên ngành|khoa
    |trường|hệ|chương(?=:)|học kỳ|mã|số|năm học|đơn vị|địa chỉ|điện thoại|tel|fax|e-?mail
    |nơi nhận|ngày|tác giả|thời gian|địa điểm|thành phần|chức vụ|đt|mst
    |website|from|to|date|author)[^:]{0,20}:""")
ISSUER = _Starts("""
    bộ(?! luật| nhớ| xử lý| đề| câu hỏi)|sở|phòng(?!,? chống)|ban(?! hành)|cục|tổng cục|chi cục|ủy ban|ubnd|hđnd
    |hội đồng|chính phủ|quốc hội|thủ tướng|chủ tịch|giám đốc|hiệu trưởng|thống đốc|tòa án|viện|học viện|trường(?! hợp)
    |đại học|khoa(?! học)|trung tâm|công ty|tổng công ty|tập đoàn|ngân hàng|bệnh viện|đảng bộ|đảng ủy|chi bộ|liên đoàn
    |công đoàn|văn phòng|đoàn (?:tncs|thanh niên)|bch|hội (?:liên hiệp|nông dân|cựu)|chi nhánh|hợp tác xã
    |tỉnh|thành phố|huyện|quận|xã(?! hội)|phường""")
SCHOOL = _Starts("""
    bộ môn|bm|khoa(?! học)|trường (?:đh|đại học|thpt|thcs|cao đẳng)|(?:university|faculty|department|school
    |institute) of
    |.{0,40} university$""")
_GREETING = _Starts("kính (?:gửi|gởi|thưa|chào)|thân gửi|xin chào|chào (?:anh|chị|bạn|các|em)|thưa|dear|hi|hello")
NAMED = re.compile(
    r"\W*(?:v/v|về việc|trích yếu|(?:tên )?đề tài|ghi chú:|lưu ý:)|.{0,150}độc lập\W+tự do", re.IGNORECASE
)
# These start at the mark and look behind it, which makes searching several times as fast.
_COMMA_SEPARATED = re.compile(r"[,;](?<=[^\d\s].)\w.*[^\d\s][,;]\w")
_SENTENCE_BREAK = re.compile(r"\. (?<=[a-zà-ỹ]{3}..)\w")
WORD = re.compile(r"(?<!\S)\W*[^\W\d]{2,}\W*(?!\S)")
_BETWEEN_NAMES = re.compile(r" ?[-–&,] ?| và ")


def kind_length(heading: str) -> int:
    """Return how many of a heading's first characters name a kind of paper, such as Quyết định. Often none do."""
    kind = KIND.match(move_tones(heading[:40].lower()))
    return kind.end() if kind else 0


def is_headline(text: str, key: str) -> bool:
    is_sentence = (text.endswith((".", ",", ";", ":")) and not text.endswith("...")) or _SENTENCE_BREAK.search(text)
    is_scrap = (text[:1].islower() and text.islower()) or not WORD.search(text) or _GREETING.match(key)
    is_scrap = is_scrap or _COMMA_SEPARATED.search(text)
    return not is_sentence and not is_scrap and key.count(" ") < HEADLINE_SYLLABLES


def is_prose(line: str) -> bool:
    is_sentence = len(line) > _SENTENCE and line[-1] in ".;:" and line[-2] != "."
    return (is_sentence or len(line) > _PROSE) and "\t" not in line[1:] and "   " not in line and not line.isupper()


def is_person(cell: str) -> bool:
    """Whether it is a full name, which another or a place of work may follow."""
    name, *rest = _BETWEEN_NAMES.split(cell, maxsplit=1)
    syllables = move_tones(name.lower()).split()
    if not (2 < len(syllables) < 5 and syllables[0] in word_set("family-names") and (name.istitle() or name.isupper())):
        return False
    if len(syllables) == 4 and {" ".join(syllables[:2]), " ".join(syllables[2:])} <= _words():
        return False  # HỒ SƠ DỰ ÁN
    return not any(rest) or is_person(rest[0]) or _is_office(move_tones(rest[0].lower()))


@cache
def _words() -> frozenset[str]:
    return frozenset(word_list())


def _is_office(key: str) -> bool:
    return bool(ISSUER.match(key) or SCHOOL.match(key))


def is_letterhead(line: str) -> bool:
    """Whether a line says who wrote a document, or where and when, and not what it is about."""
    key = move_tones(line.lower())
    is_sender = _is_office(key) and line.isupper() and key.count(" ") < _NAME_SYLLABLES
    return bool(MOTTO.search(key) or DETAIL.match(key) or is_sender or is_person(line))
