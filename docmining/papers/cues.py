"""The words by which a line of a document's opening is known: a kind, a body, a detail, or the start of the text.

A key is a line in lower case, with its tones placed as in hoá and thuỷ.
"""

import re
import unicodedata
from functools import cache, cached_property

from docmining.language.normalise import fold, move_tones
from docmining.language.pyvi_model import word_list
from docmining.language.wordlists import word_set
from docmining.papers.kinds import KINDS

HEADLINE_SYLLABLES = 30
_NAME_SYLLABLES = 14  # in the name of an office or a school
_SENTENCE = 80  # characters in a line that is a paragraph if it ends as a sentence does
_PROSE = 180  # characters in a line that is a paragraph, however it ends
_KIND_CHARACTERS = 40


class Cue:
    """Matches keys that start with one of the alternatives, as whole words. It is compiled when it is first used.

    A key that has no accents at all matches without them. So a scan's line, whose accents are unsure, is folded first.
    """

    def __init__(self, alternatives: str) -> None:
        self.alternatives = re.sub(r"\s*\n\s*", "", move_tones(alternatives))

    def match(self, key: str) -> re.Match[str] | None:
        return self._pattern(key).match(key)

    def fullmatch(self, key: str) -> re.Match[str] | None:
        return self._pattern(key).fullmatch(key)

    @cached_property
    def bare(self) -> str:
        """The alternatives without accents. Folding them would turn the escape for a non-letter into its opposite."""
        return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", self.alternatives.replace("đ", "d")))

    def _pattern(self, key: str) -> re.Pattern[str]:
        return _compiled(self.alternatives if _ACCENTED.search(key) else self.bare)


@cache
def _compiled(alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"[(“\"]? ?(?:{alternatives})(?:(?<=\W)|(?!\w))")


_ACCENTED = re.compile("[à-ỹ]")
_OFFICIAL_KINDS = "|".join(sorted(KINDS, key=lambda kind: (-len(kind), kind))).lower().replace("quy ", "qu[yi] ")
KIND = Cue(f"""
    (?:dự thảo )?(?!luật sư|đơn (?:vị|giá))(?:{_OFFICIAL_KINDS}|qu[yi] (?:chuẩn|ước)|tiêu chuẩn|văn bản|cam kết|bảng
    |thư (?:ngỏ|cảm ơn)|lịch(?! sử)|dự toán|quyết toán|thuyết minh|đặc tả|luận văn|luận án|khóa luận|đồ án|tiểu luận
    |tham luận|chuyên đề|sáng kiến|bài (?:tập|giảng|thu hoạch|thực hành)|giáo (?:trình|án)|đề (?:cương|thi|kiểm tra)
    |tài liệu|ôn tập)""")
LABELLED = Cue(r"(?:trích yếu(?: nội dung)?|tiêu đề|(?:tên )?đề tài|tên bài(?: giảng| học)?|title|subject) ?(?::|$)")
ABOUT = Cue(r"v ?/ ?[v/]|v/(?= [a-zđ])|v[.il]?v|về việc|trích yếu(?: nội dung)? ?:")
COURSE = Cue(r"(?:tên )?(?:môn|học phần)(?: học| thi)?(?: ?:)?|(?:tên )?(?:chủ đề|dự án) ?:")
_PART = r"(?:chương|bài|phần|tiết|buổi|phụ lục|chapter|lecture|lesson|unit|lab|(?:bài )?thực hành|bài tập)"
_NUMBERED = rf"{_PART}[ –-]*(?:số )?(?:\d+[a-d]?|[ivx]+)\b"
CHAPTER = Cue(rf"{_NUMBERED}(?:[ –-]+{_NUMBERED})?[ .:]*$")
TITLED_CHAPTER = re.compile(rf"{_NUMBERED}[ .:–-]+\w")
EXERCISE = re.compile(
    r"(?:bài(?: tập)?|câu) ?\d[\d.-]*\W+(?:cho|hãy|viết|tính|tạo|tìm|trong|anh|với|giả sử|chứng minh|nêu|trình bày)\b"
)
CONTENTS = Cue(r"""
    mục lục|lời (?:nói|mở) đầu|(?:nội dung(?: chính| bài học| của chương| chương| trình bày)?|giới thiệu
    |mục (?:tiêu|đích)(?: môn học| bài học)?|(?:table of )?contents?|outline|agenda|objectives|abstract|introduction
    |preface|tóm tắt) ?(?::|$|[•▪])""")
BODY = Cue(r"""
    \W*(?:căn cứ(?! tính| xác định)|hôm nay(?=,| ngày| là| vào| lúc)|chiếu theo|xét (?:đề nghị|tờ trình))
    |điều \d+ ?(?:[.:]|$)|câu \d|stt|số tt|sinh ngày|trân trọng|phần thứ|vào (?:hồi|lúc) \d
    |(?:bước|cách|ví dụ|step) \d|(?:yêu cầu|trả lời|nơi nhận) ?:|.* (?:sau|dưới)(?: đây)? ?:$
    |bên (?:[ab]|mua|bán|(?:cho )?(?:thuê|vay))(?= ?[:(]|$)|(?:tên )?(?:chúng )?tôi(?:,| tên| là| gồm)
    |(?:\d{1,2}(?:\.\d+)*|[ivx]+|[a-e]) ?[.)/](?!\d| ?v\b)|[ivx]+ ?[-–]|\d\.\d\.\d|\d\.\d |\d, |[•●▪◼✓➢❖+*] """)
ADDRESSEE = Cue(r"\W*(?:đồng )?kính (?:g[ửở]i|mời|trình)|.{0,60}(?:kính mời| điện) ?:")
DETAIL = Cue(r"""
    số ?(?::|\.|…|\d+ ?/|/)|(?:mẫu|biểu)(?: mẫu)? (?:số|\S*\d)|(?:\w+ ){0,3}kèm theo|ban hành theo
    |[^,]{0,30}, ?(?:ngày|tháng|năm)[\d\W]*(?:(?:tháng|năm)[\d\W]*)*$|(?:ghi chú|lưu ý|chú ý|note) ?:
    |(?:hà nội|tp|thành phố)[^\d]{0,20}\d{4}$|trang \d|(?:qcvn|tcvn) ?\d|\[.*\]$|https?:|www\.
    |(?:thứ \w+|chủ nhật|cập nhật|đăng)?\W*(?:ngày |lúc )?\d+[/:.-]\d+(?:[\d\W]|gmt|am|pm)*$
    |.* [>»›] .* [>»›] |trang chủ ?[>»›/|]
    |(?:\d+(?:st|nd|rd|th)? (?:of )?)?[a-z]{3,9}(?: \d\d?)?, \d{4}$|by \w|copyright|isbn|.*©|(?:page|slide|version) \d
    |(?:tuần|tiết|nhóm) ?:? \d+$|\d tín chỉ|logo$|.{0,30}\w\.(?:org|com|net|vn)$
    |(?:th\.?s|ts|pgs|gs|gv|gvhd|svth|ks|dr|prof|bm)[.: ]|tiến s[ĩỹ]|thạc s[ĩỹ]|(?:phó )?giáo sư
    |(?:tên (?:đơn vị|cơ quan)|họ (?:và )?tên|giảng viên|giáo viên|sinh viên|người|nhóm|lớp|ngành|chuyên ngành|khoa
    |trường|hệ|chương(?=:)|học kỳ|mã|số|năm học|đơn vị|địa chỉ|điện thoại|tel|fax|e-?mail|cơ quan|loại văn bản
    |ngày|tác giả|thời gian|địa điểm|thành phần|chức vụ|đt|mst|website|from|to|date|author)[^:]{0,20}:""")
UNIT = Cue(r"tỉnh|thành phố|tp\.?|huyện|quận|thị xã|thị trấn|(?<!tác )xã(?! hội)|phường|đặc khu|thôn|ấp")
# The word for a kind of body, after which its own name starts.
ORGAN = Cue("""
    bộ(?! luật| nhớ| xử lý| đề| câu hỏi)(?: môn| tư lệnh| chỉ huy)?|sở(?! hữu)|phòng(?!,? chống)|(?:tổng |chi )?cục|vụ
    |ban(?! hành)|ủy ban|hội đồng|văn phòng|thanh tra|mặt trận|ubmttq(?:vn)?|đồn biên phòng|quân khu|(?:học |bệnh )?viện
    |trường(?! hợp)|đại học|khoa(?! học)|trung tâm|(?:tổng )?công ty|cty|tập đoàn|ngân hàng|chi nhánh|hợp tác xã|đảng bộ
    |đảng ủy|chi bộ|(?:tổng )?liên đoàn|công đoàn|đoàn|hội(?! nghị| thảo| thi)|hiệp hội|bch|kho bạc|bảo hiểm xã hội|thuế
    |công an|tòa án|trạm|(?:tỉnh|thành|huyện|quận|thị) (?:ủy|đoàn)|ubnd|hđnd|thủ tướng|chủ tịch nước|kiểm toán nhà nước
    |đài|xí nghiệp|nhà máy|quỹ|thư viện|bảo tàng|nhà xuất bản|hạt kiểm lâm|liên (?:hiệp|minh)
    |(?:sư|lữ|trung|tiểu|chi) đoàn|thi hành án dân sự|thống kê (?=tỉnh|thành|cơ sở)|hải quan|điện lực|bưu điện
    |bql|bcđ|ctcp|tand|vksnd|ttyt|câu lạc bộ|tổ(?! chức| quốc)""")
HEAD = Cue("""
    bộ trưởng|thống đốc|(?:tổng )?giám đốc|hiệu trưởng|(?:tổng |chi )?cục trưởng|chánh án|viện trưởng
    |chủ tịch(?! nước)|trưởng(?= ban| phòng)|tổ trưởng|chánh (?=văn phòng|thanh tra)""")
STATE_BODY = Cue("chính phủ|quốc hội")
SCHOOL = Cue("""
    bộ môn|bm|khoa(?! học)|trường (?:đh|đại học|thpt|thcs|cao đẳng)|(?:university|faculty|department|school
    |institute) of|.{0,40} university$""")
_GREETING = Cue("kính (?:gửi|gởi|thưa|chào)|thân gửi|xin chào|chào (?:anh|chị|bạn|các|em)|thưa|dear|hi|hello")
# These two see folded text, since scans and old fonts get their accents wrong. The Party and its youth have their own.
MOTTO = re.compile(
    r"(?<!nuoc )\b\w{2,4} +h\w+,? +xa +h\w+ +(?:chu *)?ngh\w+(?: +v\w+ *nam)?|\bdoc lap\W+tu do(?:\W+hanh phuc)?"
)
OWN_MOTTO = re.compile(r"(?:dang cong san viet nam|viet nam dan chu cong hoa|doan tncs ho chi minh)(?=\W*$)")
UNFINISHED = re.compile(
    r"(?:[,&–-]|\b(?:và|của|về|cho|các|những|tại|trong|với|theo|ở|thuộc|do|giữa|về việc|tp\.?|and|of|for))$"
)
NAMED = re.compile(r"(?i)\W*(?:v/v|về việc|trích yếu|(?:tên )?đề tài|ghi chú:|lưu ý:|mẫu số)|.{0,150}độc lập\W+tự do")
WORD = re.compile(r"(?<!\S)\W*[^\W\d]{2,}\W*(?!\S)")
# These two start at the mark and look behind it, which makes searching several times as fast.
_COMMA_SEPARATED = re.compile(r"[,;](?<=[^\d\s].)\w.*[^\d\s][,;]\w")
SENTENCE_BREAK = re.compile(r"\. (?<=[a-zà-ỹ]{3}..)\w")
_BETWEEN_NAMES = re.compile(r" ?[-–&,] ?| và ")


def key_of(line: str) -> str:
    return move_tones(line.lower())


def kind_length(heading: str) -> int:
    """Return how many of a heading's first characters name a kind of paper, such as Quyết định. Often none do."""
    kind = KIND.match(key_of(heading[:_KIND_CHARACTERS]))
    return kind.end() if kind else 0


def names_body(key: str) -> bool:
    """Whether a line starts as the name of a body, or of its head, does."""
    return any(cue.match(key) for cue in (ORGAN, STATE_BODY, HEAD))


def is_headline(text: str, key: str) -> bool:
    is_sentence = (text.endswith((".", ",", ";", ":")) and not text.endswith("...")) or SENTENCE_BREAK.search(text)
    is_scrap = (text[:1].islower() and text.islower()) or not WORD.search(text) or _GREETING.match(key)
    is_scrap = is_scrap or _COMMA_SEPARATED.search(text)
    return not is_sentence and not is_scrap and key.count(" ") < HEADLINE_SYLLABLES


def is_prose(line: str) -> bool:
    is_sentence = len(line) > _SENTENCE and line[-1] in ".;:" and line[-2] != "."
    return (is_sentence or len(line) > _PROSE) and "\t" not in line[1:] and "   " not in line and not line.isupper()


def is_person(cell: str) -> bool:
    """Whether it is a full name, which another or a place of work may follow."""
    name, *rest = _BETWEEN_NAMES.split(cell, maxsplit=1)
    syllables = key_of(name).split()
    if not (2 < len(syllables) < 5 and syllables[0] in word_set("family-names") and (name.istitle() or name.isupper())):
        return False
    if len(syllables) == 4 and {" ".join(syllables[:2]), " ".join(syllables[2:])} <= _words():
        return False  # HỒ SƠ DỰ ÁN
    return not any(rest) or is_person(rest[0]) or is_office(key_of(rest[0]))


@cache
def _words() -> frozenset[str]:
    return frozenset(word_list())


def is_office(key: str) -> bool:
    return names_body(key) or bool(UNIT.match(key) or SCHOOL.match(key))


def is_letterhead(line: str) -> bool:
    """Whether a line says who wrote a document, or where and when, and not what it is about."""
    key = key_of(line)
    is_sender = line.isupper() and key.count(" ") < _NAME_SYLLABLES and is_office(key)
    is_motto = MOTTO.search(fold(line)) or OWN_MOTTO.match(fold(line))
    return bool(is_motto or DETAIL.match(key) or ADDRESSEE.match(key) or is_sender or is_person(line))
