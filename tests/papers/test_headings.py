"""The papers here are model-written, in the layouts that offices, schools and newspapers use."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docmining.language.normalise import fold
from docmining.papers.opening import with_heading_and_record
from docmining.values.documents import Document, Origin

MOTTO = "CỘNG HÒA XÃ HỘI CHỦ NGHĨA VIỆT NAM\nĐộc lập - Tự do - Hạnh phúc\n"
HEAD = f"ỦY BAN NHÂN DÂN\nHUYỆN AN PHÚ\n{MOTTO}Số: 15/QĐ-UBND\nAn Phú, ngày 3 tháng 4 năm 2023\n"
COLUMNS = (
    "SỞ Y TẾ\tCỘNG HÒA XÃ HỘI CHỦ NGHĨA VIỆT NAM\nBỆNH VIỆN TỈNH\tĐộc lập - Tự do - Hạnh phúc\n"
    "Số: 7/BV-KH\tHuế, ngày 1 tháng 2 năm 2024\n"
)
BODY = (
    "\nTrong năm qua, đơn vị đã hoàn thành các việc được giao và đạt nhiều kết quả tốt trên mọi mặt công tác của mình."
)

# The heading stands between braces, which are not part of the paper.
PAPERS = [
    HEAD + "{QUYẾT ĐỊNH\nVề việc thành lập tổ kiểm tra}\nCHỦ TỊCH ỦY BAN NHÂN DÂN HUYỆN\nCăn cứ Luật Đất đai;",
    HEAD + "{QUYẾT ĐỊNH\nBan hành Quy chế làm việc của\nỦy ban nhân dân huyện}\nỦY BAN NHÂN DÂN HUYỆN\nCăn cứ Luật;",
    HEAD + "{KẾ HOẠCH\nTổ chức Tết Trung thu năm 2023}\nThực hiện chỉ đạo của tỉnh, huyện lập kế hoạch như sau:",
    HEAD + "{THÔNG BÁO\nKết luận của Chủ tịch tại cuộc họp tháng 3}" + BODY,
    HEAD + "{BÁO CÁO\nTình hình kinh tế quý I,\nnhiệm vụ quý II}\nPhần thứ nhất\nKẾT QUẢ ĐẠT ĐƯỢC" + BODY,
    HEAD + "{BÁO CÁO\nTỔNG KẾT NĂM HỌC}\nPHẦN I\nĐẶC ĐIỂM TÌNH HÌNH" + BODY,
    HEAD + "{TỜ TRÌNH\nVề việc xin kinh phí sửa trường}\nKính gửi: Sở Tài chính" + BODY,
    HEAD + "{NGHỊ QUYẾT\nVề dự toán ngân sách năm 2024}\nHỘI ĐỒNG NHÂN DÂN HUYỆN\nKHÓA XII, KỲ HỌP THỨ 5\nCăn cứ Luật;",
    HEAD + "{GIẤY MỜI}\nỦy ban nhân dân huyện trân trọng kính mời:\nÔng Lê Văn Bình",
    HEAD + "{GIẤY GIỚI THIỆU}\nTrân trọng giới thiệu ông: Lê Văn Bình\nChức vụ: chuyên viên",
    HEAD + "{BIÊN BẢN\nHọp xét thi đua cuối năm}\nThời gian: 8 giờ ngày 3/4/2023\nĐịa điểm: hội trường",
    HEAD + "{BIÊN BẢN}\nVào hồi 8 giờ ngày 3/4/2023, tại hội trường\nChúng tôi gồm:",
    HEAD + "{CHỈ THỊ\nVề tăng cường phòng, chống dịch}" + BODY,
    HEAD + "{THÔNG BÁO\nPhòng khám nghỉ lễ Quốc khánh}" + BODY,
    HEAD + "{QUY CHẾ\nChi tiêu nội bộ}\n(Ban hành kèm theo Quyết định số 15/QĐ-UBND)\nChương I\nQUY ĐỊNH CHUNG",
    "CÔNG TY SAO MAI\nSố: 12/CV\n{V/v đề nghị gia hạn\nnộp thuế quý III}\n" + MOTTO + "Kính gửi: Chi cục Thuế",
    COLUMNS + "{V/v báo cáo số giường bệnh}\nKính gửi: Các khoa" + BODY,
    COLUMNS + "{Về việc cử cán bộ đi học}\nKính gửi: Các khoa" + BODY,
    COLUMNS + "{V/v: Mời họp giao ban}\nKính gửi: Các khoa" + BODY,
    COLUMNS + "{LỊCH TRỰC TẾT}\nSTT\tHọ tên\tNgày\tCa\n1\tAn\t30\tđêm",
    "ĐẢNG BỘ XÃ TÂN LẬP\nCHI BỘ THÔN 3\n*\nĐẢNG CỘNG SẢN VIỆT NAM\nTân Lập, ngày 5 tháng 6 năm 2022\n"
    "{NGHỊ QUYẾT\nlãnh đạo nhiệm vụ tháng 6}\n-----" + BODY,
    "ĐOÀN TNCS HỒ CHÍ MINH\nBCH TỈNH LÀO CAI\nSố: 12-KH/TĐTN\nLào Cai, ngày 2/3/2021\n"
    "{KẾ HOẠCH\nTháng Thanh niên}" + BODY,
    "TỔNG CÔNG TY SAO MAI\nĐịa chỉ: 20 Trần Nguyên Hãn\nĐT: 024 1234 5678\n{BẢNG BÁO GIÁ}\nKính gửi: Quý khách",
    "Công ty Cổ phần Sao Mai\n12 Lê Lợi, Quận 1, TP. Hồ Chí Minh\n{PHIẾU THU}\nNgày 3 tháng 4 năm 2023\nHọ tên: An",
    "Công ty Cổ phần Thương mại và Dịch vụ Sao Mai\nPhòng Nhân sự\n{THÔNG BÁO TUYỂN DỤNG}" + BODY,
    MOTTO + "{HỢP ĐỒNG LAO ĐỘNG}\nSố: 01/2023/HĐLĐ\nChúng tôi, một bên là ông Lê Văn Bình",
    MOTTO + "{HỢP ĐỒNG MUA BÁN}\n(Số: 01/HĐMB)\n- Căn cứ Bộ luật Dân sự;",
    MOTTO + "{HỢP ĐỒNG THUÊ NHÀ}\nBÊN CHO THUÊ (BÊN A)\nÔng: Lê Văn Bình",
    MOTTO + "{GIẤY ỦY QUYỀN}\nTôi tên là: Lê Văn Bình\nSinh năm: 1980",
    MOTTO + "{SƠ YẾU LÝ LỊCH\nTỰ THUẬT}\nHọ và tên: ........",
    MOTTO + "{DI CHÚC}\nHôm nay, ngày 3 tháng 4, tôi lập di chúc này.",
    "{Phụ lục II\nDANH MỤC THIẾT BỊ}\n(Kèm theo Thông tư số 1/2020/TT-BYT)\nSTT\tTên\tSố lượng\tGhi chú",
    "Mẫu số 01\n" + MOTTO + "{TỜ KHAI ĐĂNG KÝ KẾT HÔN}\nKính gửi: ......",
    "QUỐC HỘI\nLuật số: 45/2019/QH14\n" + MOTTO + "{BỘ LUẬT\nLAO ĐỘNG}\nCăn cứ Hiến pháp;",
    "Người ký: Ủy ban nhân dân tỉnh\nEmail: vp@example.vn\nThời gian ký: 03.04.2023\n"
    + HEAD
    + "{CÔNG ĐIỆN\nVề ứng phó bão}",
    "BỘ GIÁO DỤC VÀ ĐÀO TẠO\nTRƯỜNG ĐẠI HỌC CẦN THƠ\nNGUYỄN THỊ HOA\n{NGHIÊN CỨU GIỐNG LÚA CHỊU MẶN\nỞ BẠC LIÊU}\n"
    "LUẬN VĂN THẠC SĨ NÔNG NGHIỆP\nCần Thơ - 2020",
    "TRƯỜNG ĐẠI HỌC KINH TẾ\nKHOA KẾ TOÁN\nKHÓA LUẬN TỐT NGHIỆP\nĐề tài:\n{Kế toán tiền lương tại Công ty Sao Mai}\n"
    "Giảng viên hướng dẫn: TS. Lê Văn Bình",
    "TRƯỜNG THPT LÊ LỢI\n{ĐỀ KIỂM TRA HỌC KỲ I\nMôn: Toán 10}\nThời gian làm bài: 90 phút\nCâu 1. Giải phương trình.",
    "Tuần 3\nTiết 5\nNgày soạn: 3/9/2022\n{BÀI 4: NGUYÊN TỬ}\nI. MỤC TIÊU",
    "Tạp chí Khoa học, Tập 12, Số 3 (2020): 15-22\n{ẢNH HƯỞNG CỦA ĐỘ MẶN ĐẾN TÔM SÚ}\nLê Văn Bình\nTÓM TẮT" + BODY,
    "{Chương 2\nCấu trúc dữ liệu}\n2.1. Mảng",
    "{Giá vàng tăng mạnh}" + BODY,
    "{Bộ Y tế khuyến cáo tiêm vắc xin sởi}\nThứ hai, 3/4/2023, 10:15 (GMT+7)" + BODY,
    "{BỘ Y TẾ KHUYẾN CÁO NGƯỜI DÂN TIÊM VẮC XIN SỞI}" + BODY,
    "Thứ hai, 3/4/2023, 10:15 (GMT+7)\n{Giá xăng giảm lần thứ ba}" + BODY,
    "Trang chủ > Kinh doanh > Thị trường\n{Giá xăng giảm lần thứ ba}" + BODY,
    "{10 món ngon ngày Tết}" + BODY,
    "{Vì sao trẻ biếng ăn?}" + BODY,
    "# {Cài đặt máy in}\n\nCắm dây nguồn.",
    "From: an@example.vn\nTo: binh@example.vn\nSubject: {Lịch họp tuần tới}\n\nChào anh,",
    "Số ký hiệu: 12/UBND\nTrích yếu: {Tăng cường quản lý đất đai}\nNgày ban hành: 3/4/2023",
    "{Annual Report of the Library}\n"
    "The library lent more books this year than in any year since it opened its doors to all.",
    "{Điều 5. Quyền của người lao động}\n1. Người lao động có các quyền sau đây:\na) Làm việc;",
    "{THÔNG BÁO\nNghỉ lễ 30/4}\nCông ty nghỉ từ thứ bảy.",
]
HEADLESS = [
    "",
    "Giao hàng nhanh",
    BODY + BODY,
    "Kính gửi anh Bình," + BODY,
    "Hôm qua trời mưa to.\nĐường ngập hết.",
    "STT\tHọ tên\tNgày sinh\tLớp\n1\tAn\t2010\t7A",
    "Họ tên,Ngày sinh,Lớp,Điểm\nAn,2010,7A,9\nBình,2010,7B,8",
    "Câu 1. Tính tổng.\nCâu 2. Tính hiệu.",
    MOTTO + "Kính gửi: Sở Tài chính" + BODY,
    "12345\n67890",
]


def find_heading(text):
    return with_heading_and_record(Document("a.txt", text, origin=Origin("a.txt"))).heading


def _split(paper):
    heading = paper[paper.index("{") + 1 : paper.index("}")]
    return paper.replace("{", "").replace("}", ""), _letters(heading)


def _letters(heading):
    return "".join(filter(str.isalnum, (heading or "").lower()))


@pytest.mark.parametrize("paper", PAPERS, ids=range(len(PAPERS)))
def test_a_paper_gives_its_heading_however_it_was_saved(paper):
    text, heading = _split(paper)
    assert _letters(find_heading(text)) == heading
    for variant in (text.replace("\n", "\r\n"), text.replace("\n", " \n\n"), unicodedata.normalize("NFD", text)):
        assert find_heading("\n" + variant) == find_heading(text)


@pytest.mark.parametrize("text", HEADLESS, ids=range(len(HEADLESS)))
def test_a_text_that_starts_with_its_body_has_none(text):
    assert find_heading(text) is None


def test_a_paper_typed_without_accents_loses_its_letterhead_too():
    text = fold(HEAD).upper() + "QUYET DINH\nVe viec nang luong\nCan cu Luat;"
    assert find_heading(text) == "Quyết định ve viec nang luong"


@given(st.lists(st.sampled_from([line for paper in PAPERS for line in paper.split("\n")]) | st.text(), max_size=12))
def test_any_text_gives_one_short_line_or_none(lines):
    heading = find_heading("\n".join(lines))
    assert heading is None or (0 < len(heading) <= 301 and heading == " ".join(heading.split()))
