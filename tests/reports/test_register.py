import io
import zipfile
from dataclasses import replace
from datetime import date, datetime
from urllib.parse import unquote

import docx
import openpyxl
import pytest
from reports.made import grouping, rendered

from docmining import reports
from docmining.reports.cells import Link
from docmining.reports.column_classes import are_papers
from docmining.reports.register import register_tables
from docmining.values.documents import Document, Origin
from docmining.values.records import Record
from docmining.values.results import Group, Grouping, Placement

RECORDS = {
    "ghi chú.txt": Record(),
    "quét.pdf": Record("Công văn", None, None, 2023, "Sở Y tế", "V/v lịch trực", 1),
    "số 10 #2.docx": Record("Quyết định", "10/QĐ-SYT", "2023-04-03", 2023, "Sở Y tế", "Về việc nâng lương", 2),
    "số 9.docx": Record("Giấy mời", "9/GM-SYT", "2023-04-03", 2023, "Sở Y tế"),
}


@pytest.fixture
def result(tmp_path):
    documents = [Placement(Document("tin.txt", ""), 2, "Giá vàng", "heading", 0.5)]
    for name, record in RECORDS.items():
        (tmp_path / name).write_text("a")
        document = Document(name, "", origin=Origin(str(tmp_path / name)), record=record)
        documents.append(Placement(document, 1, "Họp giao ban", "proposed", 0.5))
    return Grouping((Group(1, "Nhân sự", (), 4), Group(2, "Vàng", (), 1)), tuple(documents))


def test_a_group_with_papers_has_a_register_in_the_order_of_dates_and_numbers(result, tmp_path):
    table = register_tables(result, str)[0]
    assert table.title == "Nhân sự"
    assert [row[:6] for row in table.rows] == [
        (1, "9/GM-SYT", date(2023, 4, 3), "Giấy mời: Họp giao ban", "Sở Y tế", None),
        (2, "10/QĐ-SYT", date(2023, 4, 3), "Quyết định về việc nâng lương", "Sở Y tế", 2),
        (3, None, "2023", "Công văn v/v lịch trực", "Sở Y tế", 1),
        (4, None, "", "Họp giao ban", None, None),
    ]
    assert table.rows[0][6] == Link("số 9.docx", str(tmp_path / "số 9.docx"))


def test_a_collection_without_papers_has_none():
    assert register_tables(grouping(), str) == []
    assert "Register" not in openpyxl.load_workbook(io.BytesIO(rendered(grouping(), ".xlsx"))).sheetnames


def test_word_shows_the_register(result):
    tables = docx.Document(io.BytesIO(rendered(result, ".docx"))).tables
    rows = [[cell.text for cell in row.cells][:4] for table in tables for row in table.rows]
    assert ["2", "10/QĐ-SYT", "03/04/2023", "Quyết định về việc nâng lương"] in rows


def among_news(result):
    news = (Placement(Document(f"tin {number}.txt", ""), 2, "Giá vàng", "heading", 0.5) for number in range(5))
    return replace(result, documents=(*result.documents, *news))


def test_a_group_without_papers_has_a_register_only_in_an_archive(result):
    assert [table.title for table in register_tables(result, str)] == ["Nhân sự", "Vàng"]
    assert [table.title for table in register_tables(among_news(result), str)] == ["Nhân sự"]


def test_word_lists_an_archives_documents_once_and_breaks_it_down_only_if_asked(result):
    def headings(result, **choices):
        reports.render(result, ".docx", stream := io.BytesIO(), **choices)
        return [one.text for one in docx.Document(stream).paragraphs if one.style.name == "Heading 1"]

    assert headings(result) == ["Register: Nhân sự", "Register: Vàng"]
    assert headings(result, by=["kind"])[2:] == ["By kind"]
    assert headings(among_news(result))[-2:] == ["1. Nhân sự (4)", "2. Vàng (6)"]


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
