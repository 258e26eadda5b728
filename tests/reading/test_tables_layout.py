"""Headers, the text column, and the role of every row. The sample texts are model-written."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reading import made
from reading.made import saved

from docmining import Document, read

ANSWERS = [
    "Cầu qua kênh đã xuống cấp, xe máy đi lại rất khó",
    "Đề nghị mở thêm lớp học bơi cho trẻ trong dịp hè",
    "Loa phường phát quá sớm làm người già mất ngủ",
    "Thủ tục cấp giấy khai sinh nay nhanh hơn trước nhiều",
    "Chợ cóc lấn hết vỉa hè trước cổng trường tiểu học",
    "Nước máy có mùi lạ vào các buổi sáng cuối tuần",
]
NUMBERED = [[n, answer, f"Tổ {n % 2}"] for n, answer in enumerate(ANSWERS, 1)]
HEADER = ["STT", "Nội dung", "Tổ"]


def items_of(folder, rows, suffix=".csv", **options):
    text = io.StringIO()
    rows = list(rows)
    csv.writer(text).writerows([*row, *[""] * (max(map(len, rows)) - len(row))] for row in rows)  # as Excel pads them
    content = made.workbook(A=rows) if suffix == ".xlsx" else text.getvalue()
    return list(read(saved(folder, {f"a{suffix}": content}) / f"a{suffix}", **options))


def documents_of(folder, rows, **options):
    return [item for item in items_of(folder, rows, **options) if isinstance(item, Document)]


QUESTIONS = ["Dấu thời gian", "Ông/bà đang sống ở tổ dân phố nào?", "Ông/bà muốn phường làm gì trong năm tới?"]
TABLES = {
    "a value that reads like a heading": (
        [["Loại", "Trích yếu"], *zip(["QĐ", "CV", "TT", "STT", "CV", "TT"], ANSWERS, strict=True)],
        "Trích yếu",
    ),
    "a side note": ([["Góp ý"], *zip(ANSWERS[:4]), [ANSWERS[4], "gấp"], [ANSWERS[5]]], "Góp ý"),
    "unnamed columns": ([["Góp ý"], *zip(ANSWERS[:2]), *([a, "Hà", "T1"] for a in ANSWERS[2:])], "Góp ý"),
    "an unnamed text column": ([["STT", "", "Tổ"], *NUMBERED], "B"),
    "no header": (NUMBERED, "B"),
    "a form": ([QUESTIONS, *([f"2025/01/0{n} 9:00:00 SA GMT+7", t, a] for n, a, t in NUMBERED)], QUESTIONS[2]),
    "a form without times": ([QUESTIONS[1:], *(["Đông", a] for a in ANSWERS)], QUESTIONS[2]),
    "one question": ([QUESTIONS[2:], *zip(ANSWERS)], QUESTIONS[2]),
    "a form of statements": (
        [
            ["Họ tên của người trả lời phiếu", "Điều chưa hài lòng nhất ở phường ta"],
            *zip("ABCDEF", ANSWERS, strict=True),
        ],
        "Điều chưa hài lòng nhất ở phường ta",
    ),
    "a title and no header": ([["DÂN NÓI GÌ"], [], *zip(ANSWERS)], "A"),
    "an average and a signature": (
        [HEADER, *NUMBERED, ["", "TỔNG", 6], ["", "Trung bình", 1], [], ["", "Trưởng phòng Nội vụ"], ["", "Lê Hoa"]],
        "Nội dung",
    ),
    "pandas": ([["", "cmt"], *enumerate(ANSWERS)], "cmt"),
    "a series": ([["", "0"], *enumerate(ANSWERS)], "0"),
    "years": ([["STT", "Việc", 2023, 2024], *([n, a, 7 * n, n] for n, a, _ in NUMBERED)], "Việc"),
    "a title over one column": ([["Dân nói gì"], [], ["Ý kiến của người dân"], *zip(ANSWERS)], "Ý kiến của người dân"),
    "two titles": (
        [["Những điều dân nói với phường"], ["Quý ba năm nay"], ["Góp ý", "Tổ"], *([a, t] for _, a, t in NUMBERED)],
        "Góp ý",
    ),
    "a long product name": (
        [
            ["x", "y"],
            *(["Nồi chiên không dầu dung tích lớn có cửa kính tặng kèm khay nướng và sách", a] for a in ANSWERS),
        ],
        "y",
    ),
    "a stock reply": (
        [
            ["x", "y"],
            *([a, f"Cảm ơn bạn số {n} đã góp ý, chúng tôi đã ghi nhận và sẽ sớm trả lời bạn"] for n, a, _ in NUMBERED),
        ],
        "x",
    ),
    "an address": (
        [["Địa chỉ", "Lời"], *([f"số 5 {' '.join(reversed(a.split()))} phường hai quận ba", a] for a in ANSWERS)],
        "Lời",
    ),
}


@pytest.mark.parametrize("kind", TABLES)
def test_every_answer_is_read_from_its_column(tmp_path, kind):
    rows, column = TABLES[kind]
    documents = documents_of(tmp_path, rows)
    assert [document.text for document in documents] == ANSWERS
    assert {document.row.column for document in documents} == {column}


@pytest.mark.parametrize("answer", ["Rất tốt", "ok", "Sản phẩm tốt", "Nội dung hay", "Sao lâu vậy?", "QUÁ TỆ"])
def test_a_list_without_a_header_keeps_a_short_first_answer(tmp_path, answer):
    assert [document.text for document in documents_of(tmp_path, zip([answer, *ANSWERS]))] == [answer, *ANSWERS]


@pytest.mark.parametrize(
    "answer", ["Tổng đài tệ", "Tổng số tiền tôi phải trả cao hơn giá niêm yết", "Giám đốc", "Công"]
)
def test_an_answer_is_not_taken_for_a_total_or_a_signature(tmp_path, answer):
    assert documents_of(tmp_path, zip(["Góp ý", *ANSWERS, answer]))[-1].text == answer


def test_a_title_over_a_table_without_a_header_is_listed(tmp_path):
    first, *_ = items_of(tmp_path, [["Ý KIẾN CỬ TRI THÁNG 3"], [], *NUMBERED])
    assert (first.name, first.message.code) == ("a.csv#1", "above_table")


def test_a_first_row_that_could_be_the_header_is_listed(tmp_path):
    first, *_ = items_of(tmp_path, [["Hà", "Tốt"], *zip("ABCDEF", ANSWERS, strict=True)])
    assert (first.name, first.message.code) == ("a.csv#1", "header_row")


@pytest.mark.parametrize("column", [None, "Việc cần làm", "Kiến nghị – Việc cần làm"])
def test_a_header_of_two_rows_keeps_the_words_of_both(tmp_path, column):
    rows = [
        ["SỔ GÓP Ý"],
        ["STT", "Kiến nghị", "", "Nhận", "", "Xong"],
        ["", "Việc cần làm", "Tổ", "Ngày", "Tổ", ""],
        [1, 2, 3, 4, 5, "6=4+5"],
        *([*row, "1/2/2025", "Một", "x"] for row in NUMBERED),
    ]
    first, *others = documents_of(tmp_path, rows, text_column=column)
    assert (first.row.column, len(others)) == ("Kiến nghị – Việc cần làm", 5)
    assert list(first.fields) == ["STT", "Kiến nghị – Tổ", "Nhận – Ngày", "Nhận – Tổ", "Xong"]


@pytest.mark.parametrize("column", [None, "Nội dung"])
@pytest.mark.parametrize(
    "tally",
    [[["Mức", "Số lượng"], ["Tốt", 4], ["Khá", 2]], [["Báo cáo:", "Quý một"], ["Xuất:", "1/2/2025"], ["Bởi:", "Hà"]]],
)
def test_a_tally_beside_the_documents_is_passed_over(tmp_path, tally, column):
    rows = [*tally, [], HEADER, *NUMBERED, [], ["Mức", "Số lượng"], ["Tốt", 4], ["Khá", 2]]
    assert [document.text for document in documents_of(tmp_path, rows, text_column=column)] == ANSWERS


def test_the_heading_of_a_section_starts_no_new_table(tmp_path):
    documents = documents_of(tmp_path, [HEADER, *NUMBERED[:3], [], ["II", "Sản phẩm"], *NUMBERED[3:]])
    assert [document.row.column for document in documents] == ["Nội dung"] * 7


def test_commas_that_were_not_quoted_stay_in_the_text(tmp_path):
    path = saved(tmp_path, {"a.csv": "\n".join(",".join(map(str, row)) for row in [HEADER, *NUMBERED])}) / "a.csv"
    assert [(row.text, row.fields["Tổ"]) for row in read(path)] == [(text, team) for _, text, team in NUMBERED]


TITLES = [["DANH SÁCH Ý KIẾN CỬ TRI"], ["UBND PHƯỜNG", "CỘNG HÒA XÃ HỘI CHỦ NGHĨA VIỆT NAM"], ["Kỳ họp thứ tư"], []]
ENDINGS = [
    [["", "Tổng cộng", 6]],
    [["Tổng số: 6 ý kiến"]],
    [[], ["", "Huế, ngày 3 tháng 4 năm 2025"], ["NGƯỜI LẬP", "CHỦ TỊCH"], ["(Ký tên)"], [], ["", "Lê Thị Hoa"]],
]
COLUMNS = {
    "STT": lambda n: n + 1,
    "Ngày nhận": lambda n: f"{n % 28 + 1}/3/2025",
    "Loại": lambda n: ["TT", "QĐ", "Cộng"][n % 3],
    "Ghi chú": lambda n: "đã xử lý" * (n % 5 == 4),
    "": lambda n: "Hà" * (n > 2),
}


@st.composite
def sheets(draw):
    """A sheet's rows, and for each of them its text if it is a document, or "" if it is a first header."""
    rows = [(title, None) for title in draw(st.lists(st.sampled_from(TITLES), max_size=3))]
    for table in range(draw(st.integers(1, 3))):
        others = draw(st.lists(st.sampled_from(list(COLUMNS)), min_size=1, max_size=4, unique=True))
        others += [] if {"STT", "Ngày nhận"} & set(others) else ["STT"]
        at = draw(st.integers(0, len(others)))
        if table:
            rows += [([], None), *[(["Bảng tiếp theo"], None)] * draw(st.booleans())]
        heading = draw(st.sampled_from(["Nội dung", "Ý kiến", "Ông/bà có điều gì muốn nói với phường?"]))
        rows.append(([*others[:at], heading, *others[at:]], None if table else ""))
        for n in range(draw(st.integers(3, 12))):
            cells = [COLUMNS[name](n) for name in others]
            text = draw(st.sampled_from([*ANSWERS, "Tốt", ""])) if n > 2 else ANSWERS[n]
            rows += [([], None)] * (n > 2 and draw(st.integers(0, 9)) == 0)
            rows.append(([*cells[:at], text, *cells[at:]], text or None))
        rows += [(row, None) for ending in ENDINGS if draw(st.booleans()) for row in ending]
    return rows


@settings(max_examples=150, derandomize=True, deadline=None)
@given(sheets(), st.sampled_from([".csv", ".xlsx"]))
def test_every_row_is_a_document_or_is_listed_with_a_reason(tmp_path_factory, sheet, suffix):
    items = items_of(tmp_path_factory.mktemp("sheet"), [cells for cells, _ in sheet], suffix)
    found = [(int(item.name.rpartition("#")[2]), getattr(item, "text", None)) for item in items]
    assert found == [(number, text) for number, (cells, text) in enumerate(sheet, 1) if any(cells) and text != ""]
