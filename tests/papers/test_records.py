"""The papers here are model-written, in the layouts that offices use and that scans give."""

from dataclasses import astuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

import docmining
from docmining.language.normalise import fold
from docmining.papers.opening import with_heading_and_record
from docmining.papers.symbols import issuer_key, number_key
from docmining.values.documents import Document
from docmining.values.records import NO_RECORD, Record, has_papers

STATE, FREEDOM = "CỘNG HÒA XÃ HỘI CHỦ NGHĨA VIỆT NAM", "Độc lập - Tự do - Hạnh phúc"
MOTTO = f"{STATE}\n{FREEDOM}\n"
GROUNDS = "\nCăn cứ Nghị định số 30/2020/NĐ-CP ngày 05 tháng 3 năm 2020 của Chính phủ;"
PROSE = "\nThực hiện Công văn số 9/SNV ngày 02/01/2024 của Sở Nội vụ, đơn vị đã rà soát và có ý kiến như dưới đây."

# Each with its kind, number, date, year, issuer and subject.
PAPERS = {
    "cell by cell": (
        f"UỶ BAN NHÂN DÂN\nHUYỆN AN PHÚ\n{MOTTO}Số: 15/QĐ-UBND\nAn Phú, ngày 3 tháng 4 năm 2023\nQUYẾT ĐỊNH\n"
        f"Về việc thành lập tổ kiểm tra của\nỦy ban nhân dân huyện\nCHỦ TỊCH ỦY BAN NHÂN DÂN HUYỆN{GROUNDS}",
        "Quyết định|15/QĐ-UBND|2023-04-03|2023|Ủy ban nhân dân huyện An Phú|"
        "Về việc thành lập tổ kiểm tra của Ủy ban nhân dân huyện",
    ),
    "columns made with spaces": (
        f"UBND TỈNH LÀO CAI      {STATE}\n   SỞ Y TẾ        {FREEDOM}\n"
        "Số:    71  / SYT-NVY         Lào Cai, ngày  1   tháng  2   năm 2024\nV/v góp ý dự thảo\nQuy chế trực\n"
        f"Kính gửi: Các bệnh viện{PROSE}",
        "Công văn|71/SYT-NVY|2024-02-01|2024|Sở Y tế tỉnh Lào Cai|V/v góp ý dự thảo Quy chế trực",
    ),
    "halves run together": (
        f"BỘ TÀI CHÍNH {STATE}\nTỔNG CỤC THUẾ {FREEDOM}\nSố: 88/TB-TCT Hà Nội, ngày 09/10/2019\nTHÔNG BÁO\n"
        f"Lịch nghỉ Tết{PROSE}",
        "Thông báo|88/TB-TCT|2019-10-09|2019|Tổng cục Thuế|Lịch nghỉ Tết",
    ),
    "left half first, filled in by pen": (
        "VĂN PHÒNG CHÍNH PHÙ\nSố: …/VPCP-KTTH\nV/v thực hiện Nghị quyết\nsố 12/NQ-CP\n"
        f"{MOTTO}Hà Nội, ngày … tháng 10 năm 2025\nKính gửi: Bộ Tài chính{PROSE}",
        "Công văn|||2025|Văn phòng Chính phủ|V/v thực hiện Nghị quyết số 12/NQ-CP",
    ),
    "a scan's slips": (
        f"~ |\nSô: 4/2021/ND-CP\n{MOTTO}Hà Nội, ngày 1… tháng 3 năm 2021\nNGHI ĐINH\nVề hộ tịch{GROUNDS}",
        "Nghị định|4/2021/NĐ-CP||2021|Chính phủ|Về hộ tịch",
    ),
    "the symbol tells the kind": (
        f"TRƯỜNG THPT LÊ LỢI\n{MOTTO}Số: 5/KH-THPTLL\nTP. Huế, ngày 30 tháng 02 năm 2022{PROSE}",
        "Kế hoạch|5/KH-THPTLL||2022|Trường THPT Lê Lợi|",
    ),
    "the Party": (
        "ĐẢNG BỘ HUYỆN TÂN YÊN\nĐẢNG ỦY XÃ TÂN LẬP\n*\nSố 12-NQ/ĐU\nĐẢNG CỘNG SẢN VIỆT NAM\n"
        f"Tân Lập, ngày 5 tháng 6 năm 2022\nNGHỊ QUYẾT\nvề lãnh đạo sản xuất vụ mùa\n-----{PROSE}",
        "Nghị quyết|12-NQ/ĐU|2022-06-05|2022|Đảng ủy xã Tân Lập|Về lãnh đạo sản xuất vụ mùa",
    ),
    "a letter of the Party": (
        "TỈNH ỦY HÀ GIANG\nBAN TỔ CHỨC\n*\nSố 86 - CV/BTCTU\nVề báo cáo cán bộ\nĐẢNG CỘNG SẢN VIỆT NAM\n"
        "Hà Giang, ngày 2 tháng 3 năm 2021\nKính gửi: Các huyện ủy",
        "Công văn|86-CV/BTCTU|2021-03-02|2021|Ban Tổ chức Tỉnh ủy Hà Giang|Về báo cáo cán bộ",
    ),
    "a draft in Markdown, whose signer is in small letters": (
        f"| **BỘ Y TẾ** | **{STATE}** |\n|---|---|\n| Số: /QĐ-BYT | *Hà Nội, ngày 5 tháng 1 năm 2020* |\nDỰ THẢO\n"
        f"# QUYẾT ĐỊNH\n**Về việc cấp thuốc**\nBộ trưởng Bộ Y tế{GROUNDS}",
        "Quyết định||2020-01-05|2020|Bộ Y tế|Về việc cấp thuốc",
    ),
    "a contract numbered in its heading": (
        f"{MOTTO}HỢP ĐỒNG THUÊ NHÀ số HĐ-2024-01\nHôm nay ngày 5 tháng 3 năm 2024, chúng tôi gồm",
        "Hợp đồng|HĐ-2024-01|2024-03-05|2024||Thuê nhà",
    ),
    "a code is a law, dated by its passing": (
        f"BỘ LUẬT\nHÀNG HẢI{GROUNDS}\nBộ luật này đã được Quốc hội khóa X thông qua ngày 2 tháng 6 năm 1998.",
        "Luật||1998-06-02|1998|Quốc hội|Bộ luật Hàng hải",
    ),
    "a contract": (
        f"{MOTTO}HỢP ĐỒNG MUA BÁN HÀNG HÓA\n(Số: 01/2023/HĐMB)\n- {GROUNDS[1:]}\n"
        "Hôm nay, ngày 7 tháng 8 năm 2023, tại Hà Nội, chúng tôi gồm:",
        "Hợp đồng|01/2023/HĐMB|2023-08-07|2023||Mua bán hàng hóa",
    ),
    "minutes": (
        "CÔNG TY CỔ PHẦN SAO MAI\nBIÊN BẢN\nHọp xét thi đua\nThời gian: 8 giờ ngày 3/4/2023\nĐịa điểm: hội trường",
        "Biên bản||2023-04-03|2023|Công ty cổ phần Sao Mai|Họp xét thi đua",
    ),
    "a petition, dated at its foot": (
        f"{MOTTO}ĐƠN XIN NGHỈ PHÉP\nKính gửi: Giám đốc\nTôi xin nghỉ từ ngày 4 tháng 5 năm 2024.\n"
        "Huế, ngày 2 tháng 5 năm 2024\nNgười làm đơn",
        "Đơn||2024-05-02|2024||Xin nghỉ phép",
    ),
    "an old font, and a kind that names its issuer": (
        f"Chính phủ\nSố: 8 /2003/NĐ-CP\t{MOTTO.lower()}Hà Nội, ngày 3 tháng 3 năm 2003\n\nNghị định của chính phủ\n"
        f"Quy định việc quản lý và khai thác các bến phà, bến đò\nngang sông\n\nChính phủ\n{GROUNDS}",
        "Nghị định|8/2003/NĐ-CP|2003-03-03|2003|Chính phủ|"
        "Quy định việc quản lý và khai thác các bến phà, bến đò ngang sông",
    ),
    "a gazette": (
        f"CHỈ THỊ\nCỦA THỦ TƯỚNG CHÍNH PHỦ SỐ 20/1998/CT-TTg NGÀY 2 THÁNG 5 NĂM 1998\nVỀ PHÒNG CHÁY RỪNG{PROSE}",
        "Chỉ thị|20/1998/CT-TTg|1998-05-02|1998|Thủ tướng Chính phủ|Về phòng cháy rừng",
    ),
    "an attachment cites its decision": (
        f"BỆNH VIỆN TỈNH\t{STATE}\n\t{FREEDOM}\nQUY CHẾ\nChi tiêu nội bộ\n(Ban hành kèm theo Quyết định\n"
        "Số 15/QĐ-BV\nNgày 3 tháng 4 năm 2023)\nChương I",
        "Quy chế||||Bệnh viện tỉnh|Chi tiêu nội bộ",
    ),
    "a form cites its circular": (
        "Công ty TNHH Sao Mai\nMẫu số 01 - TT\n(Ban hành theo Thông tư\nsố 200/2014/TT-BTC\nngày 22/12/2014)\n"
        "PHIẾU THU\nNgày 3 tháng 4 năm 2023\nSố: 0012\nHọ tên: An",
        "Phiếu thu|0012|2023-04-03|2023|Công ty TNHH Sao Mai|",
    ),
    "a subject in capitals takes its names from the body": (
        f"QUỐC HỘI\n{MOTTO}Nghị quyết số: 9/2020/QH14\nNGHỊ QUYẾT\nVỀ CẢNG LONG THÀNH, TỈNH ĐỒNG NAI VÀ VỐN ODA\n"
        f"QUỐC HỘI{GROUNDS}\nĐiều 1. Xây cảng Long Thành, theo quy hoạch.",
        "Nghị quyết|9/2020/QH14||2020|Quốc hội|Về cảng Long Thành, tỉnh Đồng Nai và vốn ODA",
    ),
    "a blank form": (
        f"{MOTTO}Số: ...../GM-....\n......, ngày .... tháng .... năm 20....\nGIẤY MỜI\nTrân trọng kính mời:",
        "Giấy mời|||||",
    ),
    "a court": (
        f"TÒA ÁN NHÂN DÂN\nQUẬN 1, TP. HỒ CHÍ MINH\nBản án số: 12/2021/DS-ST\nNgày: 05-3-2021\n"
        f"V/v tranh chấp hợp đồng vay\n{MOTTO}NHÂN DANH\nNƯỚC {STATE}",
        "Bản án|12/2021/DS-ST|2021-03-05|2021|Tòa án nhân dân quận 1, thành phố Hồ Chí Minh|"
        "V/v tranh chấp hợp đồng vay",
    ),
    "a body whose initials are a kind's code": (
        f"BỘ TÀI CHÍNH\nCỤC THUẾ\nSố: 9/CT-PC\nV/v hoàn thuế\n{MOTTO}Hà Nội, ngày 2 tháng 7 năm 2025\nKính gửi: An",
        "Công văn|9/CT-PC|2025-07-02|2025|Cục Thuế|V/v hoàn thuế",
    ),
    "a date of birth": (
        f"TRƯỜNG CAO ĐẲNG AN HÒA\n{MOTTO}GIẤY CHỨNG NHẬN\nTrường Cao đẳng An Hòa chứng nhận em Lan\n"
        f"Sinh ngày 1 tháng 2 năm 2001{PROSE}\n"
        "An Hòa, ngày 3 tháng 4 năm 2024",
        "Giấy chứng nhận||2024-04-03|2024|Trường Cao đẳng An Hòa|",
    ),
    "a consolidated text, numbered at its foot": (
        f"{MOTTO}THÔNG TƯ1\nVề cấp thuốc\nThông tư số 1/2015/TT-BYT ngày 2/3/2015, được sửa đổi bởi:{GROUNDS}\n"
        "BỘ Y TẾ\nXÁC THỰC VĂN BẢN HỢP NHẤT\nSố: 7/VBHN-BYT Hà Nội, ngày 4 tháng 5 năm 2022\nKT. BỘ TRƯỞNG",
        "Văn bản hợp nhất|7/VBHN-BYT|2022-05-04|2022|Bộ Y tế|Về cấp thuốc",
    ),
    "a joint act under a gazette's head": (
        f"CÔNG BÁO/Số 12 + 13/Ngày 1-2-2016\nBỘ Y TẾ\nBỘ NỘI VỤ\nSố: 1/2016/TTLT-BYT-\nBNV\n{MOTTO}"
        f"Hà Nội, ngày 6 tháng 1 năm 2016\nTHÔNG TƯ\nLIÊN TỊCH\nVề phụ cấp{GROUNDS}",
        "Thông tư liên tịch|1/2016/TTLT-BYT-BNV|2016-01-06|2016|Bộ Y tế - Bộ Nội vụ|Về phụ cấp",
    ),
    "an older joint act": (
        f"Thông tư\nLiên tịch Bộ Y tế - Tài chính\nSố 2/1999/TTLT-BYT-BTC ngày 5/1/1999\nVề viện phí{GROUNDS}",
        "Thông tư liên tịch|2/1999/TTLT-BYT-BTC|1999-01-05|1999|Bộ Y tế - Bộ Tài chính|Về viện phí",
    ),
    "a company with its address": (
        f"CÔNG TY TNHH THƯƠNG MẠI\nHOA SEN\nSố 12 Lê Lợi, Quận 1\n{MOTTO}Số: 03.2024/TTr-HS\n"
        f"Tp.HCM, Ngày 5 Tháng 1 Năm 2024\nTỜ TRÌNH\n(V/v: mua máy in)\nKính gửi: Giám đốc",
        "Tờ trình|03.2024/TTr-HS|2024-01-05|2024|Công ty TNHH Thương Mại Hoa Sen|V/v: mua máy in",
    ),
}


def record_of(text, **details):
    return with_heading_and_record(Document("a.txt", text, **details)).record


@pytest.mark.parametrize("layout", PAPERS)
def test_a_paper_gives_its_record(layout):
    text, expected = PAPERS[layout]
    assert "|".join(str(value or "") for value in astuple(record_of(text))[:-2]) == expected


@pytest.mark.parametrize(
    ("lines", "issuer"),
    [
        ("UBND TỈNH LÀO CAI|VĂN PHÒNG", "Văn phòng Ủy ban nhân dân tỉnh Lào Cai"),
        ("UBND HUYỆN AN PHÚ|THANH TRA", "Thanh tra huyện An Phú"),
        ("ỦY BAN NHÂN DÂN THÀNH PHỐ|HỘI AN", "Ủy ban nhân dân thành phố Hội An"),
        ("BỘ TÀI NGUYÊN VÀ MÔI|TRƯỜNG", "Bộ Tài nguyên và Môi trường"),
        ("SỞ TÀI NGUYÊN|TRUNG TÂM|QUAN TRẮC", "Trung tâm Quan trắc"),
        ("ĐẠI HỌC HUẾ|TRƯỜNG ĐẠI HỌC|KHOA HỌC", "Trường Đại học Khoa học"),
        ("UBND TỈNH|BAN CHỈ HUY|PHÒNG CHỐNG THIÊN TAI", "Ban Chỉ huy phòng chống thiên tai"),
        ("SỞ VĂN HÓA|THƯ VIỆN TỈNH", "Thư viện tỉnh"),
        ("`BỘ XÂY DỰNG", "Bộ Xây dựng"),
        ("CÔNG TY SỮA - CÔNG TY CỔ PHẦN|CHI NHÁNH HUẾ", "Công ty Sữa - Công ty cổ phần - Chi nhánh Huế"),
    ],
)
def test_the_issuer_is_the_lowest_body_however_its_name_is_wrapped(lines, issuer):
    assert record_of(lines.replace("|", "\n") + f"\n{MOTTO}THÔNG BÁO\nLịch nghỉ Tết{PROSE}").issuer == issuer


@pytest.mark.parametrize(
    "text",
    [
        "Nghị định số 100/2019/NĐ-CP ngày 30/12/2019 phạt nặng người uống rượu" + PROSE,
        "Quyết định khó khăn của huấn luyện viên\nHà Nội, ngày 3/4/2023" + PROSE,
        "BÁO CÁO BÀI TẬP LỚN\nLập trình web" + PROSE,
        "Điều 5. Quốc hiệu\n1. Quốc hiệu là Cộng hòa xã hội chủ nghĩa Việt Nam.",
        "Hỏi đáp\nNước Cộng hòa xã hội chủ nghĩa Việt Nam ra đời khi nào?" + PROSE,
        "LUẬT KINH TẾ\nChương 1: Khái quát" + PROSE,
        "ĐƠN CHẤT VÀ HỢP CHẤT\nI. Lý thuyết" + PROSE,
        "ĐÓN TẾT AN TOÀN\nKính gửi: Các hộ dân" + PROSE,
        "BÀN ĂN GỖ SỒI\nGiá tốt" + PROSE,
    ],
    ids=range(9),
)
def test_a_text_that_speaks_of_papers_is_none(text):
    assert record_of(text) == NO_RECORD


def test_the_samples_letters_notices_and_minutes_are_papers_and_their_articles_are_not(texts):
    for text in texts:
        assert record_of(text).is_paper == (FREEDOM in text or text.startswith(("THÔNG BÁO", "BIÊN BẢN")))


@pytest.mark.parametrize("blank", [".", " ", ". ", "…", "_"])
def test_a_forms_long_blanks_are_read_as_short_ones(blank):
    room = blank * 300
    record = record_of(
        f"{MOTTO}Số: {room}/GM-SYT\nHuế, ngày {room} tháng 2 năm 2024 {room}\nGIẤY MỜI\nKính gửi: {room}"
    )
    assert record == Record("Giấy mời", None, None, 2024)


@pytest.mark.parametrize("start", ["Số: ", "Huế, ngày ", "Dự thảo ", "QUYẾT ĐỊNH\n"])
@pytest.mark.parametrize("signs", ["(", "/ ", "1/", "- ", "1 "])
def test_a_long_run_of_signs_is_passed_over(start, signs):
    """A pattern that backtracks on one of these takes minutes."""
    record = record_of(f"{MOTTO}Huế, ngày 1 tháng 2 năm 2024\n{start}{signs * 2000}x   y")
    assert record.date == "2024-02-01"


def test_a_forms_photograph_is_not_offered_as_its_issuer():
    form = with_heading_and_record(Document("a", f"Ảnh\n{MOTTO}ĐƠN XIN HỌC NGHỀ{PROSE}"))
    assert (form.record.kind, form.record.issuer, form.suggested.issuer) == ("Đơn", None, None)


def test_a_subject_goes_on_past_the_full_stop_of_a_citys_abbreviation():
    record = record_of(
        f"SỞ Y TẾ\nSố: 5/SYT-VP\nV/v tiêm chủng trên địa bàn TP.\nĐà Nẵng\n{MOTTO}Kính gửi: Các trạm{PROSE}"
    )
    assert record.subject == "V/v tiêm chủng trên địa bàn TP. Đà Nẵng"


def test_a_record_that_a_reader_gave_is_kept_and_gains_the_page_count():
    record = record_of(PAPERS["cell by cell"][0], pages=3, record=Record("Quyết định", "16/QĐ-UBND"))
    assert record == Record("Quyết định", "16/QĐ-UBND", pages=3)


def test_records_reach_the_result():
    result = docmining.cluster([PAPERS["cell by cell"][0], "giá vàng tăng", "vàng giảm giá"], 2)
    assert [one.record.number for one in result.documents] == ["15/QĐ-UBND", None, None]


def test_a_stray_paper_does_not_make_a_collection_of_papers():
    paper = Record(kind="Đơn")
    assert has_papers([paper, *[NO_RECORD] * 10])
    assert not has_papers([paper, *[Record(pages=2)] * 100])
    assert not has_papers([])


_LINES = [line for text, _ in PAPERS.values() for line in text.replace("\t", "\n").split("\n")]


@given(
    st.lists(st.sampled_from(_LINES) | st.text(max_size=12), max_size=12), st.sampled_from(["\n", "\n\n", "\t", " "])
)
def test_any_lines_give_a_record_of_plain_values(lines, between):
    record = record_of(MOTTO + between.join(lines))
    assert all(value is None or (value and "\n" not in str(value)) for value in astuple(record)[:-1])
    assert record.date is None or record.date.startswith(str(record.year))


@pytest.mark.parametrize(
    ("lines", "title"),
    [
        ("NGHỊ ĐỊNH\nNghị định sửa đổi một số điều về hộ tịch", "Nghị định sửa đổi một số điều về hộ tịch"),
        ("LUẬT\nLuật sư", "Luật Luật sư"),
    ],
)
def test_a_kind_that_the_subject_repeats_is_said_once(lines, title):
    assert with_heading_and_record(Document("a", f"{MOTTO}{lines}{GROUNDS}")).heading == title


@pytest.mark.parametrize(
    ("lines", "issuer"),
    [
        ("THÀNH UỶ HUẾ|BAN TUYÊN GIÁO", "Ban Tuyên giáo Thành ủy Huế"),
        ("BAN CHẤP HÀNH TRUNG ƯƠNG|VĂN PHÒNG", "Văn phòng Trung ương"),
        ("HỘI NÔNG DÂN VIỆT NAM|BAN THƯỜNG VỤ", "Ban Thường vụ Hội Nông dân Việt Nam"),
        ("UBND ĐẶC KHU CÔ TÔ|PHÒNG KINH TẾ", "Phòng Kinh tế đặc khu Cô Tô"),
        ("CHÍNH PHỦ|CHÍNH PHỦ", "Chính phủ"),
        ("THUẾ TỈNH LÀO CAI|THUẾ CƠ SỞ 2", "Thuế cơ sở 2"),
        ("UBND TỈNH LÀO CAI|CÔNG AN TỈNH", "Công an tỉnh Lào Cai"),
        ("UBND XÃ AN HÒA|TRƯỜNG MẦM NON SAO MAI", "Trường Mầm non Sao Mai"),
    ],
)
def test_an_issuer_that_every_place_has_is_named_with_its_parent(lines, issuer):
    assert record_of(lines.replace("|", "\n") + f"\n{MOTTO}THÔNG BÁO\nLịch nghỉ Tết{PROSE}").issuer == issuer


@pytest.mark.parametrize(
    "lines", ["ỦY BAN NHÂN DÂN\nTỈNH LÀO CAI 07", "ỦY BAN NHÂN DÂN", "SỞ Y TẾ #~", "BAN THƯỜNG VỤ"]
)
def test_an_issuer_that_fails_its_check_is_only_suggested(lines):
    paper = with_heading_and_record(Document("a", f"{lines}\nSố: 1/TB-VP\n{MOTTO}THÔNG BÁO\nLịch nghỉ Tết{PROSE}"))
    assert paper.record.issuer is None
    assert fold(paper.suggested.issuer) == fold(lines.replace("\n", " "))


@pytest.mark.parametrize(
    ("head", "title"),
    [
        (f"QUỐC HỘI\nLuật số:   /2025/QH15\n{MOTTO}LUẬT\nĐÊ ĐIỀU", "Dự thảo Luật Đê điều"),
        (f"QUỐC HỘI\nDự thảo\ntrình Quốc hội\nNgày 06-8-2020\n{MOTTO}LUẬT\nĐÊ ĐIỀU", "Dự thảo Luật Đê điều"),
        (f"QUỐC HỘI\n{MOTTO}Dự thảo Luật trình kỳ họp\nLUẬT\nĐÊ ĐIỀU", "Dự thảo Luật Đê điều"),
        (f"BỘ Y TẾ\n{MOTTO}DỰ THẢO THÔNG TƯ\nVề cấp thuốc", "Dự thảo Thông tư về cấp thuốc"),
        (f"BỘ Y TẾ\nDỰ THẢO Số: /QĐ-BYT\n{MOTTO}QUYẾT ĐỊNH\nVề cấp thuốc", "Dự thảo Quyết định về cấp thuốc"),
        (f"BỘ Y TẾ\nSố: /TTr-BYT\n{MOTTO}TỜ TRÌNH\nDự thảo Luật Dược", "Tờ trình dự thảo Luật Dược"),
        (f"BỘ Y TẾ\nSố: 1/BYT-PC\nV/v góp ý\ndự thảo\n{MOTTO}", "V/v góp ý dự thảo"),
    ],
)
def test_a_draft_says_so_and_a_paper_about_one_does_not(head, title):
    paper = with_heading_and_record(
        Document("a", head + GROUNDS + "\nLuật này được thông qua ngày 2 tháng 6 năm 2025.")
    )
    assert (paper.heading, paper.record.draft) == (title, title.startswith("Dự thảo"))
    assert not (paper.record.draft and paper.record.date)


def test_a_paper_lists_the_numbers_that_it_cites():
    text = (
        PAPERS["cell by cell"][0]
        + "\nXét Kết luận 7-KL/TU, Quyết định 15/QĐ-UBND và Nghị định 30/2020/ND-CP, 3 kg/Ngày."
    )
    assert with_heading_and_record(Document("a", text)).cites == ("30/2020/NĐ-CP", "7-KL/TU")


def test_two_spellings_of_a_number_or_an_issuer_have_one_key():
    assert number_key("05/QĐ-UBND") == number_key("5/QD/UBND") != number_key("50/QĐ-UBND")
    assert issuer_key("Uỷ ban nhân dân TP. Huế") == issuer_key("UBND thành phố Huế") != issuer_key("HĐND thành phố Huế")
