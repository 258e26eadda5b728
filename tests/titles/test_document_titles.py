import pytest
from hypothesis import given
from hypothesis import strategies as st

from docmining.titles.documents import title_documents
from docmining.titles.openings import first_section
from docmining.values.documents import Document, Origin, Row
from docmining.vectors.corpus import gather

MORE = " Việc này đã được bàn từ lâu, nhưng đến nay mới làm được vì còn thiếu nhiều thứ." * 3


def title(text):
    return title_documents(gather([text]))[0]


def test_a_heading_comes_first():
    documents = [Document("a", "Một đoạn văn." + MORE, heading="Tên bài"), "Giá vàng tăng\nGiá lên cao." + MORE]
    assert title_documents(gather(documents)) == ["Tên bài", "Giá vàng tăng"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("giao hàng chậm quá.", "Giao hàng chậm quá"),
        ("iPhone mới dùng tốt", "iPhone mới dùng tốt"),
        (
            "Theo Sở Xây dựng, thành phố sẽ xây thêm ba cây cầu vượt sông Hồng." + MORE,
            "Thành phố sẽ xây thêm ba cây cầu vượt sông Hồng",
        ),
        (
            "Sáng 5/3, bệnh viện tỉnh khánh thành khoa cấp cứu mới." + MORE,
            "Bệnh viện tỉnh khánh thành khoa cấp cứu mới",
        ),
        (
            "1. Người lao động được nghỉ phép mười hai ngày mỗi năm;" + MORE,
            "Người lao động được nghỉ phép mười hai ngày mỗi năm",
        ),
    ],
)
def test_a_clause_is_proposed(text, expected):
    assert title(text) == expected


def test_a_title_that_is_cut_short_says_so():
    assert title("lúa ngô khoai sắn " * 100).endswith("…")


def test_a_title_does_not_depend_on_the_other_documents(samples):
    texts = [path.read_text("utf-8").partition("\n")[2] + MORE for path in sorted(samples.glob("*-0[1-4].txt"))]
    assert title_documents(gather(texts)) == list(map(title, texts))


_PIECES = ["giá vàng", "Theo", "tăng", "rằng", "và", "Hà Nội", "12", ",", ".", "\n", "-", "(", ")", '"', "?"]


@given(st.lists(st.lists(st.sampled_from(_PIECES) | st.text(max_size=3), max_size=80), min_size=1, max_size=4))
def test_any_document_gets_one_line(documents):
    found = title_documents(gather([" ".join([*parts, "a"]) for parts in documents]))
    assert len(found) == len(documents)
    assert all(text and "\n" not in text and len(text) < 400 for text in found)


def titles_of(files, **details):
    return title_documents(
        gather([Document(name, text, origin=Origin(name), **details) for name, text in files.items()])
    )


def test_a_comment_is_its_own_title_whole_or_from_its_start():
    short, long = "Máy đẹp\nNhưng pin quá tệ, một sao", "Pin quá tệ. " + "Màn hình sáng đẹp, giao hàng nhanh lắm. " * 8
    first, second = title_documents(
        gather([Document(f"a.csv#{len(t)}", t, row=Row("Ý kiến", 2)) for t in (short, long)])
    )
    assert first == "Máy đẹp. Nhưng pin quá tệ, một sao"
    assert second.startswith("Pin quá tệ. Màn hình")
    assert second.endswith("…")


def test_a_line_that_many_files_share_gives_way_to_their_own():
    topics = ["Bài 1: Đất trồng", "Bài 2: Chọn giống", "Bài 3: Bón phân cho cây"]
    cover = "Kỹ thuật trồng trọt\nTS. Lê Văn Bình\nKhoa Nông học\n{}\nNội dung\n" + MORE
    assert titles_of({f"b{n}.pdf": cover.format(topic) + " ý" * n for n, topic in enumerate(topics)}) == topics


def test_papers_with_one_heading_are_told_apart_by_their_numbers_and_copies_are_not():
    paper = "CỘNG HÒA XÃ HỘI CHỦ NGHĨA VIỆT NAM\nHỢP ĐỒNG THUÊ NHÀ\nSố: {}/HĐTN\nCăn cứ Bộ luật Dân sự;"
    assert titles_of({f"{n}.doc": paper.format(n) for n in (1, 2, 3)})[1] == "Hợp đồng thuê nhà số 2/HĐTN"
    assert titles_of({f"{n}.doc": paper.format(7) for n in (1, 2, 3)})[1] == "Hợp đồng thuê nhà"


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("Danh sách lớp 7A (2).xlsx", "STT\tHọ tên\tNgày sinh\tLớp\n1\tAn\t2010\t7A", "Danh sách lớp 7A"),
        ("bang_luong_giaovien.xls", "STT\tGiáo viên\tBảng\tLương\n1\tAn\t2\t7", "Bảng lương giáo viên"),
        ("Giấy mời họp phụ huynh.docx", "GIẤY MỜI\nKính gửi: phụ huynh lớp 7A", "Giấy mời họp phụ huynh"),
        ("scan0001.pdf", "Thành phố sẽ xây thêm ba cây cầu." + MORE, "Thành phố sẽ xây thêm ba cây cầu"),
        ("Nguyễn Văn An.doc", "Thành phố sẽ xây thêm ba cây cầu." + MORE, "Thành phố sẽ xây thêm ba cây cầu"),
    ],
    ids=range(5),
)
def test_the_files_name_is_the_title_only_when_it_says_more(name, text, expected):
    assert titles_of({name: text}) == [expected]


def test_styles_and_sizes_choose_the_title_but_never_the_letterhead():
    text = "SỞ NÔNG NGHIỆP\nVì một nền nông nghiệp xanh và bền vững\nKỹ thuật nuôi tôm sú\n" + MORE
    assert titles_of({"a.doc": text}, prominent=("SỞ NÔNG NGHIỆP", "Kỹ thuật nuôi tôm sú")) == ["Kỹ thuật nuôi tôm sú"]
    assert titles_of({"a.doc": "SỞ Y TẾ\nCÁCH RỬA TAY\n" + MORE}, heading="SỞ Y TẾ") == ["CÁCH RỬA TAY"]


def test_no_clause_is_taken_from_a_letterhead_or_an_author():
    head = "SỞ Y TẾ\nCỘNG HÒA XÃ HỘI CHỦ NGHĨA VIỆT NAM\nĐộc lập - Tự do - Hạnh phúc\nSố: /SYT-VP\n"
    body = "Thành phố sẽ xây thêm ba bệnh viện." + MORE
    found = titles_of({"1.doc": f"{head}Kính gửi: Sở Tài chính\n{body}", "2.doc": f"TS. Lê Văn Bình\n{body}"})
    assert found == ["Công văn: Thành phố sẽ xây thêm ba bệnh viện", "Thành phố sẽ xây thêm ba bệnh viện"]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "Đề thi mẫu.docx",
            "Câu 1. Tính diện tích hình thang vuông\nBiết đáy lớn dài gấp đôi đáy nhỏ, còn chiều cao bằng đáy nhỏ.",
            "Đề thi mẫu",
        ),
        (
            "Câu hỏi phỏng vấn tiểu thương.docx",
            "Anh chị bán hàng ở chợ từ năm nào?\nMỗi ngày có bao nhiêu khách?\nTiền thuê sạp là bao nhiêu?",
            "Câu hỏi phỏng vấn tiểu thương",
        ),
        ("PowerPoint.pptx", "Thủ thuật Powerpoint\nNội dung\nChèn ảnh", "Thủ thuật Powerpoint"),
        ("Kho vật tư.docx", "Đặc tả yêu cầu phần mềm\nKho vật tư\n1. Mở đầu", "Đặc tả yêu cầu phần mềm: Kho vật tư"),
        ("x1.docx", "ĐỀ CƯƠNG HỌC PHẦN\nTên học phần: Thổ nhưỡng\n1. Mục tiêu", "ĐỀ CƯƠNG HỌC PHẦN: Thổ nhưỡng"),
        ("Sổ tay an toàn điện.pdf", "Saf\nety\nhan\ndbo\nok\n1. Mở đầu", "Sổ tay an toàn điện"),
    ],
)
def test_a_name_and_an_opening_complete_each_other(name, text, expected):
    assert titles_of({name: f"{text}\n{MORE}"}) == [expected]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("Writing test 3.docx", "TASK 1", "Writing test 3"),
        ("On tap chuong 2.docx", "Ôn tập", "Ôn tập chương 2"),
        ("x.pdf", "MSSV: ...... Họ và tên: ......\nTHI MÔN SINH HỌC", "THI MÔN SINH HỌC"),
        ("x.pdf", "H NG D N TR NG L A\nKỹ thuật nuôi tôm sú", "Kỹ thuật nuôi tôm sú"),
        ("x.pdf", "CHƯƠNG 1. ĐẤT TRỒNG\nA - MỤC ĐÍCH", "CHƯƠNG 1. ĐẤT TRỒNG"),
        (
            "x.pdf",
            "Đề tài:\nQUYỀN CỦA NGƯỜI THUÊ NHÀ Ở ĐÔ THỊ THEO PHÁP\nLUẬT DÂN SỰ",
            "QUYỀN CỦA NGƯỜI THUÊ NHÀ Ở ĐÔ THỊ THEO PHÁP LUẬT DÂN SỰ",
        ),
        ("Bai 3.docx", "Bài 3: Bón phân cho cây", "Bài 3: Bón phân cho cây"),
        ("Tuấn 2.docx", "Kỹ thuật nuôi tôm sú", "Kỹ thuật nuôi tôm sú"),
        ("Tom Ca Mau.docx", "Kỹ thuật nuôi tôm sú", "Kỹ thuật nuôi tôm sú"),
        ("Lab 2.pdf", "THỰC HÀNH TRỒNG TRỌT\nTS. Lê Văn Bình\nBài 2: Ươm hạt", "Bài 2: Ươm hạt"),
        ("x.docx", "HỒ SƠ DỰ ÁN\n1. Tên gọi", "HỒ SƠ DỰ ÁN"),
        ("x.docx", "3. Bệnh đạo ôn", "Bệnh đạo ôn"),
        ("x.docx", "4.\n“Rầy nâu” là một loài sâu hại lúa.", "Rầy nâu"),
        ("DS1.xls", "STT\tHọ tên\tNgày sinh\tLớp\n1\tAn\t2010\t7A", "Bảng DS1: Họ tên, Ngày sinh, Lớp"),
        (
            "x.docx",
            "Câu 1. Tính diện tích hình thang vuông có đáy lớn gấp đôi đáy nhỏ.",
            "Tính diện tích hình thang vuông có đáy lớn gấp đôi đáy nhỏ",
        ),
    ],
)
def test_a_title_says_more_than_a_course_a_kind_or_a_sentence_where_it_can(name, text, expected):
    assert titles_of({name: f"{text}\n{MORE}"}) == [expected]


@pytest.mark.parametrize("start", ["1. Mục đích, yêu cầu", "1. Hồ sơ bao gồm:", "1. Gạo nếp\n2. Đỗ xanh"])
def test_a_first_item_or_a_section_that_any_report_has_is_no_subject(start):
    assert first_section(f"{start}\n{MORE}") == ""


def test_an_exercise_keeps_its_number_when_its_text_follows_at_once():
    task = "Một cửa hàng muốn theo dõi số gạo bán ra trong từng ngày của tháng và in bảng kê theo mẫu ở trang sau"
    assert titles_of({"x.doc": f"Bài tập 4\n{task}\na) Lập bảng"})[0].startswith("Bài tập 4: ")


def test_a_shared_heading_gets_its_part_and_no_scrap_of_a_name():
    found = titles_of({f"TT_Tuần{n}_ab.pptx": f"TRỒNG TRỌT\n{MORE}" + " ý" * n for n in (1, 2, 3)})
    assert found == [f"Tuần {n}: TRỒNG TRỌT" for n in (1, 2, 3)]


def test_a_part_of_a_series_names_its_folder():
    found = titles_of({"Giáo án lớp 4/tuan 7,8.doc": f"Tập đọc: Mùa gặt quê em\n{MORE}"})
    assert found == ["Giáo án lớp 4, Tuần 7,8: Tập đọc: Mùa gặt quê em"]


def test_a_shared_title_takes_what_the_files_name_adds():
    text = f"KHUNG ĐÀO TẠO BẬC THỢ\n{MORE} Nghề hàn và nghề mộc."
    found = titles_of({"1.KDT han.doc": text, "2.KDT moc.doc": f"{text} Hết."})
    assert found == ["KHUNG ĐÀO TẠO BẬC THỢ (KDT hàn)", "KHUNG ĐÀO TẠO BẬC THỢ (KDT mộc)"]


@pytest.mark.parametrize(("name", "expected"), [("Lịch trực.doc", "Lịch trực"), ("2 Buổi.doc", "Buổi")])
def test_one_word_is_a_title_only_if_the_name_has_it(name, expected):
    assert titles_of({name: f"Buổi\n{MORE}"})[0].startswith(expected)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("Phòng bệnh đạo ôn.ppt", "Em hãy chọn câu đúng\nNội dung\nCách phòng bệnh đạo ôn", "Phòng bệnh đạo ôn"),
        ("Giáo trình NH.doc", "CHƯƠNG I: ĐẤT TRỒNG\n1. Mở đầu", "Giáo trình NH"),
        ("Chuong 2 - Bon phan.pdf", "CHƯƠNG II: BÓN PHÂN\n1. Mở đầu", "CHƯƠNG II: BÓN PHÂN"),
        ("Lịch_trực_tổ_bảo_vệ_0a93f17c55.doc", "Thứ\tCa\tTên\tGhi chú\n2\t1\tAn\t-", "Lịch trực tổ bảo vệ"),
        ("KH.xls", "1 gieo mạ 2 cấy lúa 3 bón thúc 4 làm cỏ 5 gặt lúa 6 phơi thóc.", "KH"),
    ],
)
def test_a_name_beats_a_stray_line_a_first_chapter_and_figures_and_brings_no_code(name, text, expected):
    assert titles_of({name: f"{text}\n{MORE}"}) == [expected]


@pytest.mark.parametrize("name", ["0012.txt", "TT_0012a.txt", "tin (3) 7.txt"])
def test_a_serial_name_never_replaces_a_clause_with_figures(name):
    [found] = titles_of({name: f"U23 Việt Nam thắng 2 - 1 ở vòng 3 và được 9 điểm.{MORE}"})
    assert found.startswith("U23 Việt Nam thắng")


@pytest.mark.parametrize("name", ["Ngân hàng.txt", "ngan-hang-01.txt", "Tiền gửi ngân hàng 7.txt"])
def test_a_short_or_numbered_name_does_not_replace_a_headline(name):
    text = f"Lãi suất lại tăng nhẹ\nTiền gửi ngân hàng nhiều hơn trước.{MORE}"
    assert titles_of({name: text}) == ["Lãi suất lại tăng nhẹ"]


def test_the_names_of_one_series_are_no_titles():
    found = titles_of({f"cau-duong-0{n}.txt": f"Thành phố sẽ xây thêm ba cây cầu đường bộ.{MORE}" for n in range(3)})
    assert set(found) == {"Thành phố sẽ xây thêm ba cây cầu đường bộ"}


def test_unnumbered_papers_with_one_title_take_their_names_if_those_differ():
    paper = "CỘNG HÒA XÃ HỘI CHỦ NGHĨA VIỆT NAM\nHỢP ĐỒNG THUÊ NHÀ\nCăn cứ Bộ luật Dân sự;"
    places = ["Kho lạnh", "Nhà xe", "Xưởng mộc"]
    found = titles_of({f"HĐTN {place}.doc": paper + " ý" * n for n, place in enumerate(places)})
    assert found == [f"Hợp đồng thuê nhà (HĐTN {place})" for place in places]
    assert set(titles_of({f"{n}/HĐTN.doc": paper + " ý" * n for n in range(3)})) == {"Hợp đồng thuê nhà"}


def test_a_shared_line_gives_way_to_no_time_or_gloss():
    cover = "Bài giảng của Trại giống\nCập nhật lúc 6:1{} sáng\n(SEEDS {})\n" + MORE + " Chọn giống lúa, bón phân."
    names = ["Chọn giống lúa", "Bón phân", "Làm đất"]
    found = titles_of({f"{name}.pdf": cover.format(n, n) + " ý" * n for n, name in enumerate(names)})
    assert all(map(str.endswith, found, names))
