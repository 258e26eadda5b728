import io
import zipfile
from dataclasses import replace
from datetime import date, datetime
from urllib.parse import unquote

import docx
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reports.made import grouping, rendered

from docmining import reports
from docmining.reports.content.register import register_tables
from docmining.reports.content.user_columns import are_papers
from docmining.reports.formatting import Link
from docmining.values.documents import Document, Origin
from docmining.values.records import Paper, Record
from docmining.values.results import Group, Grouping, Placement

RECORDS = {
    "ghi chú.txt": Record(),
    "quét.pdf": Record("Công văn", None, None, 2023, "Sở Y tế", "V/v lịch trực", 1),
    "số 10 #2.docx": Record("Quyết định", "10/QĐ-SYT", "2023-04-03", 2023, "Sở Y tế", "Về việc nâng lương", 2),
    "số 9.docx": Record("Giấy mời", "9/GM-SYT", "2023-04-03", 2023, "Sở Y tế"),
}


@pytest.fixture
def result(tmp_path):
    documents = [Placement(Document("tin.txt", ""), 2, "Giá vàng", "user", 0.5)]
    for name, record in RECORDS.items():
        (tmp_path / name).write_text("a")
        document = Document(name, "", origin=Origin(str(tmp_path / name)), record=record)
        documents.append(Placement(document, 1, "Họp giao ban", "proposed", 0.5))
    return Grouping((Group(1, "Nhân sự", (), 4), Group(2, "Vàng", (), 1)), tuple(documents))


def test_a_group_with_papers_has_a_register_in_the_order_of_dates_and_numbers(result, tmp_path):
    table = register_tables(reports.make_register(result), str)[0]
    assert table.title == "Nhân sự"
    assert [row[:6] for row in table.rows] == [
        (1, "9/GM-SYT", date(2023, 4, 3), "Giấy mời [Họp giao ban]", "Sở Y tế", None),
        (2, "10/QĐ-SYT", date(2023, 4, 3), "Quyết định về việc nâng lương", "Sở Y tế", 2),
        (3, None, "2023", "Công văn v/v lịch trực", "Sở Y tế", 1),
        (4, None, "", "[Họp giao ban]", None, None),
    ]
    assert table.rows[0][6] == Link("số 9.docx", str(tmp_path / "số 9.docx"))


def test_a_collection_without_papers_has_none():
    assert "Register" not in openpyxl.load_workbook(io.BytesIO(rendered(grouping(), ".xlsx"))).sheetnames


def form(result, **choices):
    """The Word file's paragraphs, and each table's rows."""
    reports.render(result, ".docx", stream := io.BytesIO(), **choices)
    word = docx.Document(stream)
    tables = [[[cell.text for cell in row.cells] for row in table.rows] for table in word.tables]
    return [one.text for one in word.paragraphs if one.text], tables


def changed(result, name, **changes):
    documents = (
        replace(one, document=replace(one.document, **changes)) if one.name == name else one for one in result.documents
    )
    return replace(result, documents=tuple(documents))


def test_word_is_the_form_of_the_decree_for_every_group_and_nothing_else(result):
    paragraphs, tables = form(result, register=reports.make_register(result, office="Sở Y tế <&>"))
    head = ["SỞ Y TẾ <&>", "MỤC LỤC VĂN BẢN, TÀI LIỆU", "Tiêu đề hồ sơ: Nhân sự", "Số, ký hiệu hồ sơ: 01", "Năm 2023"]
    assert paragraphs[:5] == head
    assert "Số, ký hiệu hồ sơ: 02" in paragraphs
    assert paragraphs.count("Người lập") == len(tables) == 2
    assert tables[0][0][4:] == ["Tác giả văn bản", "Tờ số/ Trang số", "Ghi chú"]
    assert tables[0][3][:5] == ["02", "10/QĐ-SYT", "03/04/2023", "Quyết định về việc nâng lương", "Sở Y tế"]
    assert tables[1][2][3] == "Giá vàng"


def test_pages_run_on_until_a_paper_of_unknown_length(result):
    def pages(result):
        return [row[5:] for row in form(result)[1][0][2:]]

    assert pages(result) == [["01-…", ""], ["", "2 trang"], ["", "1 trang"], ["", ""]]
    counted = changed(result, "số 9.docx", record=replace(RECORDS["số 9.docx"], pages=9))
    assert pages(counted) == [["01-09", ""], ["10-11", ""], ["12", ""], ["13-…", ""]]


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.lists(st.integers(1, 200), min_size=1, max_size=8))
def test_every_page_of_a_dossier_is_counted_once(counts):
    documents = (Document(str(at), "", record=Record("Tờ trình", pages=count)) for at, count in enumerate(counts))
    result = Grouping((Group(1, "A", (), len(counts)),), tuple(Placement(one, 1, "", "", 0.5) for one in documents))
    spans = [row[5].split("-") for row in form(result)[1][0][2:]]
    assert [page for span in spans for page in range(int(span[0]), int(span[-1]) + 1)] == [*range(1, sum(counts) + 1)]


def test_each_paper_of_a_file_has_a_line_and_no_suggestion_is_printed(result):
    guess = Record(number="777/SYT", date="2023-07-07", issuer="Sở Đoán")
    later = Paper(Record("Tờ trình", None, "2022-01-05", 2022, None, "Về việc mua sắm", 3, draft=True), guess, 2)
    paragraphs, tables = form(changed(result, "quét.pdf", suggested=guess, later_papers=(later,)))
    assert tables[0][2] == ["01", "", "05/01/2022", "Dự thảo Tờ trình về việc mua sắm", "", "01-03", ""]
    assert tables[0][5][:3] == ["04", "", "2023"]
    assert "Năm 2022 – 2023" in paragraphs


@pytest.mark.parametrize(
    ("name", "code", "title"),
    [
        ("05.TCCB Hồ sơ nâng lương", "05.TCCB", "Hồ sơ nâng lương"),
        ("12/VP-HC: Họp", "12/VP-HC", "Họp"),
        ("7. Đất đai", "7", "Đất đai"),
        ("10 năm đổi mới", "01", "10 năm đổi mới"),
        ("2024 - Cán bộ", "01", "2024 - Cán bộ"),
    ],
)
def test_a_groups_name_may_start_with_its_code(result, name, code, title):
    named = replace(result, groups=(replace(result.groups[0], title=name), result.groups[1]))
    assert reports.make_register(named).dossiers[0][:2] == (title, code)


def among_news(result):
    news = (Placement(Document(f"tin {number}.txt", ""), 2, "Giá vàng", "heading", 0.5) for number in range(5))
    return replace(result, documents=(*result.documents, *news))


def test_word_is_a_report_if_most_documents_are_no_papers_or_a_breakdown_is_asked_for(result):
    assert "By kind" in form(result, by=["kind"])[0]
    assert "2. Vàng (6)" in form(among_news(result))[0]
    assert "Tiêu đề hồ sơ: Vàng" in form(among_news(result), register=True)[0]


def test_the_register_in_a_zip_follows_its_folders(result):
    reports.zip_originals(result, stream := io.BytesIO(), layout="{year}/{group}", office="Sở Y tế")
    with zipfile.ZipFile(stream) as archive:
        paragraphs = [one.text for one in docx.Document(io.BytesIO(archive.read("Register.docx"))).paragraphs]
    titles = [text.partition(": ")[2] for text in paragraphs if text.startswith("Tiêu đề")]
    assert titles == ["2023 – Nhân sự", "Unknown year – Nhân sự", "Unknown year – Vàng"]
    assert paragraphs[0] == "SỞ Y TẾ"


def test_the_register_in_a_zip_has_real_dates_and_links_to_the_copies(result):
    reports.zip_originals(result, stream := io.BytesIO())
    with zipfile.ZipFile(stream) as archive:
        sheet = openpyxl.load_workbook(io.BytesIO(archive.read("Register.xlsx")))["Register"]
    cells = [cell for row in sheet.iter_rows() for cell in row]
    links = {unquote(cell.hyperlink.target).replace("\\", "/") for cell in cells if cell.hyperlink}
    assert links == {f"Nhân sự/{name}" for name in RECORDS}
    assert datetime(2023, 4, 3) in [cell.value for cell in cells]


def test_a_web_page_is_a_paper_only_if_it_has_a_number():
    def page(record):
        return Document("", "", fields={"site": "example.vn"}, record=record)

    assert are_papers([page(Record("Thông báo", "10/TB"))])
    assert not are_papers([page(Record("Thông báo", year=2024))])
