"""Find the heading that a text gives itself.

The lines before the body are cut into cells, the letterhead is dropped, and cells that run on are joined into
blocks. The heading is a labelled subject, else the block that names a kind of document, else the first block.
"""

import re
import unicodedata
from collections.abc import Iterator
from itertools import islice

from docmining.language.normalise import clean, move_tones
from docmining.language.wordlists import word_set

_OPENING_CHARACTERS = 4000
_OPENING_LINES = 30
_LONGEST = 300  # characters in a heading
_HEADLINE_SYLLABLES = 30
_WRAPPED = 35  # characters in a line that may have been broken for want of room
_PROSE = 180  # characters in a line that is a paragraph, however it ends


def _starts(alternatives: str) -> re.Pattern[str]:
    """Match lower-case lines that start with one of the alternatives, as whole words.

    A line that has no accents at all may match without them.
    """
    accented = re.sub(r"\s*\n\s*", "", move_tones(alternatives))
    bare = unicodedata.normalize("NFD", accented.replace("đ", "d")).translate(dict.fromkeys(range(0x300, 0x370)))
    return re.compile(rf"\(? ?(?:{accented}|(?=[ -~]*$)(?:{bare}))(?:(?<=\W)|(?!\w))")


_KIND = _starts("""
    (?:dự thảo )?(?:bộ luật|luật(?! sư)|pháp lệnh|lệnh|nghị định|nghị quyết|quyết định|chỉ thị|thông tư(?: liên tịch)?
    |qu[yi] (?:định|chế|trình|chuẩn|ước)|nội quy|điều lệ|thể lệ|tiêu chuẩn|thông báo|thông cáo|hướng dẫn|công điện
    |chương trình|kế hoạch|phương án|đề án|báo cáo|biên bản|tờ trình|kết luận|hợp đồng|thỏa thuận|văn bản|bản án
    |đơn(?! vị| giá)|giấy|phiếu|tờ khai|bản (?:cam kết|kiểm điểm|tường trình|khai|ghi nhớ|tự)|cam kết|sơ yếu
    |thư (?:mời|ngỏ|cảm ơn)|danh sách|danh mục|bảng|lịch(?! sử)|dự toán|quyết toán|hóa đơn|thuyết minh|đặc tả
    |luận văn|luận án|khóa luận|đồ án|tiểu luận|chuyên đề|sáng kiến|bài (?:tập|giảng|thu hoạch)|giáo (?:trình|án)
    |đề (?:cương|thi|kiểm tra)|tài liệu)""")
_SUBJECT = _starts(r"(?:trích yếu(?: nội dung)?|tiêu đề|(?:tên )?đề tài|title|subject) ?(?::|$)")
_ABOUT = _starts(r"v/v|về việc|(?:tên )?(?:môn(?: học)?|học phần|chủ đề) ?:")
_CHAPTER = _starts(r"(?:chương|bài|phần|tiết|phụ lục|chapter|lecture|unit) (?:số )?(?:\d+|[ivx]+)[ .:]*$")
_EVENT = _starts("hội thảo|hội nghị|diễn đàn|khóa họp|kỳ họp|kỷ yếu|tạp chí")
_BODY = _starts(r"""
    \W*căn cứ|điều \d|câu \d|mục lục|lời (?:nói|mở) đầu|hôm nay,|stt|số tt|nội dung ?:
    |phần thứ|vào (?:hồi|lúc) \d|bên (?:[ab]|mua|bán|(?:cho )?(?:thuê|vay))(?= ?[:(]|$)
    |chúng tôi(?:,| gồm)|tóm tắt ?(?::|$)
    |(?:\d{1,2}(?:\.\d+)*|[ivx]+|[a-e]) ?[.)/](?!\d|v\b)|[ivx]+ ?[-–]|\d\.\d\.\d|[•●▪+*-] """)
_STATE = re.compile(
    r"cộng hoà xã hội chủ nghĩa|độc lập\W+tự do|^đảng cộng sản việt nam$|xa hoi chu nghia viet|doc lap\W+tu do"
)
_DETAIL = _starts(r"""
    số ?(?::|\.|…|\d+ ?/|/)|(?:mẫu|biểu)(?: mẫu)? (?:số|\S*\d)|(?:ban hành )?kèm theo|ban hành theo|kính g[ửở]i
    |(?:[^,]{0,30}, ?)?ngày[\d\W]*tháng[\d\W]*năm[\d\W]*$|[^,]{0,30}, ?(?:ngày|tháng|năm)[\d\W]*(?:năm[\d\W]*)?$
    |(?:hà nội|tp|thành phố)[^\d]{0,20}\d{4}$|trang \d|(?:qcvn|tcvn) ?\d|dự thảo$|\[.*\]$|https?:|www\.
    |(?:thứ \w+|chủ nhật|cập nhật|đăng)?\W*(?:ngày |lúc )?\d+[/:.-]\d+(?:[\d\W]|gmt|am|pm)*$
    |.* [>»›] .* [>»›] |trang chủ ?[>»›/|]
    |(?:tuần|tiết) ?:? \d+$|(?:ths|ts|pgs|gs|gv|gvhd|svth)[.: ]|tiến s[ĩỹ]|thạc s[ĩỹ]|(?:phó )?giáo sư
    |(?:tên (?:đơn vị|cơ quan)|họ (?:và )?tên|giảng viên|giáo viên|sinh viên|người|nhóm|lớp|ngành|chuyên ngành|khoa
    |mã|số|năm học|đơn vị|địa chỉ|điện thoại|tel|fax|e-?mail|nơi nhận|ngày|tác giả
    |thời gian|địa điểm|thành phần|chức vụ|đt|mst|website|from|to|date|author)[^:]{0,20}:""")
_ISSUER = _starts("""
    bộ(?! luật)|sở|phòng(?!,? chống)|ban(?! hành)|cục|tổng cục|chi cục|ủy ban|ubnd|hđnd|hội đồng|chính phủ|quốc hội
    |thủ tướng|chủ tịch|giám đốc|hiệu trưởng|thống đốc|tòa án|viện|học viện|trường|đại học|khoa(?! học)|trung tâm
    |công ty|tổng công ty|tập đoàn|ngân hàng|bệnh viện|đảng bộ|đảng ủy|chi bộ|liên đoàn|công đoàn|văn phòng
    |đoàn (?:tncs|thanh niên)|bch|hội (?:liên hiệp|nông dân|cựu)|chi nhánh|hợp tác xã
    |tỉnh|thành phố|huyện|quận|xã(?! hội)|phường""")
_UNFINISHED = re.compile(r"(?:[,:&–-]|\b(?:và|của|về|cho|các|những|tại|trong|với|theo|ở))$")
_GREETING = _starts("kính (?:gửi|gởi|thưa|chào)|thân gửi|xin chào|chào (?:anh|chị|bạn|các|em)|thưa|dear|hi|hello")
_NAMED = re.compile(r"\W*(?:v/v|về việc|trích yếu|(?:tên )?đề tài)|.{0,150}độc lập\W+tự do", re.IGNORECASE)
_LAID_OUT = re.compile(r"\t|  |^#|\*|^(?:Tr[íi]ch y|Tiêu đề|Đề tài|Title:|Subject:|Chương|Mẫu số|Độc lập)")
_ARTICLE = re.compile(r"Điều \d[\w.]{0,20}[.:] [^.;:]{1,150}")  # of a law, filed on its own
_COMMA_SEPARATED = re.compile(r"[^\d\s][,;]\w.*[^\d\s][,;]\w")
_SENTENCE_BREAK = re.compile(r"[a-zà-ỹ]{3}\. \w")
_CELL_GAP = re.compile(r"\t| {4,}|(?<=\s)(?=V/v)")
_DECORATION = re.compile(r"^#+ |[-=_*~]{3,}|\*+(?=\S)|(?<=\S)\*+|(?:[.…] ?){4,}|…{2,}|\b[oO]0[oO]\b")
_WORD = re.compile(r"(?<!\S)\W*[^\W\d]{2,}\W*(?!\S)")


def find_heading(text: str) -> str | None:
    """Return the heading on one line, or None if the text starts with its body."""
    first, _, rest = text[:_OPENING_CHARACTERS].strip().partition("\n")
    first, second = first.rstrip(), rest.lstrip().partition("\n")[0].rstrip()
    # Two lines settle most texts: they start with a paragraph, or with a plain line and then a paragraph.
    if not second or (_is_prose(first) and not _NAMED.match(first)):
        return None
    if _ARTICLE.fullmatch(opener := " ".join(clean(first).split())):
        return opener
    if _is_prose(second) and second[0].isupper() and not first.isupper() and not _LAID_OUT.search(first):
        key = opener.lower()
        return opener if _is_headline(opener, key) and not _BODY.match(key) else None
    if not (chosen := _choose(_blocks(list(_cells([first, *rest.split("\n")]))))):
        return None
    chosen = chosen if len(chosen) <= _LONGEST else chosen[:_LONGEST].rpartition(" ")[0] + "…"
    return capitalise(chosen)


def kind_length(heading: str) -> int:
    """Return how many of a heading's first characters name a kind of paper, such as Quyết định. Often none do."""
    kind = _KIND.match(move_tones(heading[:40].lower()))
    return kind.end() if kind else 0


def capitalise(title: str) -> str:
    """Start with a capital, unless the first word has its own, as iPhone has."""
    return title[0].upper() + title[1:] if title.partition(" ")[0].islower() else title


def _is_headline(text: str, key: str) -> bool:
    is_sentence = (text.endswith((".", ",", ";", ":")) and not text.endswith("...")) or _SENTENCE_BREAK.search(text)
    is_scrap = (text[:1].islower() and text.islower()) or not _WORD.search(text) or _GREETING.match(key)
    is_scrap = is_scrap or _COMMA_SEPARATED.search(text)
    return not is_sentence and not is_scrap and key.count(" ") < _HEADLINE_SYLLABLES


def _is_prose(line: str) -> bool:
    is_sentence = len(line) > 80 and line[-1] in ".;:" and line[-2] != "."
    return (is_sentence or len(line) > _PROSE) and "\t" not in line[1:] and "   " not in line and not line.isupper()


def _cells(lines: list[str]) -> Iterator[tuple[str, str]]:
    """Yield the pieces of text before the body, each as written and in lower case. Letterheads have two columns."""
    for line in islice(filter(str.strip, lines), _OPENING_LINES):
        if _is_prose(line.rstrip()) and not _NAMED.match(line):
            return
        cells = [" ".join(_DECORATION.sub(" ", cell).split()) for cell in _CELL_GAP.split(clean(line))]
        keys = [move_tones(cell.lower()) for cell in cells]
        if sum(map(bool, keys)) > 3 and not any(map(_STATE.search, keys)) and not any(map(_DETAIL.match, keys)):
            return  # a table
        if _BODY.match(next(filter(None, keys), "")):
            return
        yield from ((cell, key) for cell, key in zip(cells, keys, strict=True) if _WORD.search(cell))


def _blocks(cells: list[tuple[str, str]]) -> list[list[tuple[str, str]]]:
    """Join the cells that run on, and drop the letterhead."""
    motto = max((at for at, (_, key) in enumerate(cells) if _STATE.search(key)), default=-1)
    blocks: list[list[tuple[str, str]]] = []
    is_open = False
    for at, (cell, key) in enumerate(cells):
        if _STATE.search(key) or _DETAIL.match(key) or _is_person(cell, key):
            # The date stands beside a letter's subject, so the subject may go on below it.
            is_open = is_open and bool(_ABOUT.match(blocks[-1][0][1])) and "ngày" in key
        elif is_open and _runs_on(blocks[-1], cell, key):
            blocks[-1].append((cell, key))
        elif (at < motto and not _ABOUT.match(key)) or (
            _ISSUER.match(key) and (motto >= 0 or (cell.isupper() and len(cells) > 1))
        ):
            is_open = False
        else:
            blocks.append([(cell, key)])
            is_open = True
    return blocks


def _is_person(cell: str, key: str) -> bool:
    syllables = key.split()
    return 2 < len(syllables) < 5 and syllables[0] in word_set("family-names") and (cell.istitle() or cell.isupper())


def _runs_on(block: list[tuple[str, str]], cell: str, key: str) -> bool:
    (last, last_key), opener = block[-1], block[0][1]
    if _SUBJECT.match(key) or _CHAPTER.match(key) or (last[-1] in ".?!" and not _CHAPTER.match(last_key)):
        return False
    if _UNFINISHED.search(last_key) or _CHAPTER.match(last_key) or _SUBJECT.fullmatch(last_key):
        return True
    if _ABOUT.match(key):
        return bool(_KIND.match(opener))
    is_bare_kind = len(block) == 1 and (_KIND.fullmatch(opener) or (_KIND.match(opener) and " của " in opener))
    if cell[0] == "(" or (cell[-1] == ":" and not cell.isupper()):
        return False
    if (
        _ISSUER.match(key)
        and not _ABOUT.fullmatch(last_key)
        and (cell.isupper() or not is_bare_kind)
        and cell[0].isupper()
    ):
        return False
    if is_bare_kind:  # the kind stands on a line of its own, and the subject fills the lines below
        return not (cell[-1] == "." and key.count(" ") > _HEADLINE_SYLLABLES // 2)
    if (
        _KIND.fullmatch(opener)
        and len(last) > _WRAPPED
        and not last.isupper()
        and not cell.isupper()
        and cell[-1] not in ".;"
    ):
        return True
    if _KIND.match(key) and not (cell[0].islower() and _ABOUT.match(opener)):
        return False
    return cell[0].islower() or (cell.isupper() and last.isupper())


def _join(block: list[tuple[str, str]]) -> str:
    cells = [cell for cell, _ in block]
    if _CHAPTER.match(block[0][1]) and len(block) > 1:
        cells[0] = cells[0].rstrip(" .:") + ":"
    return " ".join(cells)


def _choose(blocks: list[list[tuple[str, str]]]) -> str | None:
    for block in blocks:
        if (label := _SUBJECT.match(block[0][1])) and (subject := _join(block)[label.end() :].strip(' :"“”')):
            return subject
    blocks = [block for block in blocks if len(block) > 1 or not _CHAPTER.match(block[0][1])]
    blocks = [block for block in blocks if not _EVENT.match(block[0][1])] or blocks
    if not blocks:
        return None
    text = _join(blocks[0])
    is_slight = text.count(" ") < 5 and not text.endswith((".", "?", "!"))  # a logo's words, a code, a stamp
    is_sender = _ISSUER.match(blocks[0][0][1])
    for at, block in enumerate(blocks):
        if (not at or is_slight or (is_sender and block[0][0].isupper())) and _names_itself(*block[0]):
            return _join(block).rstrip(" .:;,")
    text = text.rstrip(".:") if text.isupper() else text
    return text if _is_headline(text, text.lower()) else None


def _names_itself(cell: str, key: str) -> bool:
    """Whether a cell says what kind of document this is, and is not a sentence that starts with such a word."""
    kind = _KIND.match(key)
    is_set_apart = kind and (cell[: kind.end()].isupper() or kind.end() == len(key) or cell[-1] not in ".,;:")
    return bool(is_set_apart or _ABOUT.match(key))
