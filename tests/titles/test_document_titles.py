import pytest
from hypothesis import given
from hypothesis import strategies as st

from docmining.titles.documents import title_documents
from docmining.values.documents import Document
from docmining.vectors.corpus import gather

MORE = " Việc này đã được bàn từ lâu, nhưng đến nay mới làm được vì còn thiếu nhiều thứ."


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
