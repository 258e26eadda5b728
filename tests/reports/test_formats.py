import csv
import io
import json
import os
import re
import zipfile
from dataclasses import replace

import docx
import lxml.etree
import lxml.html
import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from reports.made import blobs, categories, comparison, grouping, levels, rendered, saying

from docmining import reports
from docmining.errors import DocminingError
from docmining.files import Names
from docmining.messages import Message
from docmining.reading.own_outputs import is_marked
from docmining.reports.writers import docx_file, excel_style, html_file, xlsx_file
from docmining.translations import translations
from docmining.values.documents import Document, Origin, Skipped
from docmining.values.records import Record

SUFFIXES = [suffix for suffix in reports.MEDIA_TYPES if suffix != ".svg"]


def csv_rows(result):
    return list(csv.reader(io.StringIO(rendered(result, ".csv").decode("utf-8-sig"), newline="")))


def workbook(result):
    return openpyxl.load_workbook(io.BytesIO(rendered(result, ".xlsx")))


def words_of(result, suffix, translate=str):
    if suffix == "summary":
        return reports.summary(result, translate)
    data = rendered(result, suffix, translate)
    if suffix == ".xlsx":
        return " ".join(str(v) for sheet in openpyxl.load_workbook(io.BytesIO(data)) for r in sheet.values for v in r)
    if suffix == ".docx":
        return " ".join(docx.Document(io.BytesIO(data)).element.xpath("//w:t/text()"))
    return lxml.html.fromstring(data).body.text_content() if suffix == ".html" else data.decode()


def test_json_has_the_promised_shape():
    data = json.loads(rendered(grouping(), ".json"))
    assert data == reports.as_json(grouping())
    assert data["format"] == 1
    nothing = {"alternatives": [], "weights": [], "role": None, "words": [], "mentions": 0, "subgroups": []}
    assert data["groups"][1] == {"id": 2, "title": "Giá vàng", "terms": ["vàng"], "size": 1, **nothing}
    assert data["documents"][0]["record"] == dict.fromkeys(
        ["kind", "number", "date", "year", "issuer", "subject", "pages"]
    ) | {"draft": False}
    assert [(d["group"], d["fit"], d["duplicate_of"]) for d in data["documents"][1:]] == [
        (1, 0.712, None),
        (1, 0.5, "a/tin.txt"),
        (2, 1.0, None),
        (None, 0.0, None),
    ]
    assert data["skipped"] == [{"name": "trống.txt", "reason": "The file is empty.", "code": "empty"}]
    assert data["choice"] == {"k": 2, "next_best": [3], "scores": {"2": 0.4, "3": 0.25}}


def test_json_of_many_documents_has_one_a_line():
    data = rendered(blobs(2001, 2), ".json")
    assert json.loads(data) == reports.as_json(blobs(2001, 2))
    assert data.count(b'\n{"name":') == 2001


def test_json_of_categories_and_of_a_comparison():
    answer = reports.as_json(categories())["documents"][1]
    assert (answer["category"], answer["confidence"], answer["unsure"]) == ("Xe", 0.2, True)
    data = json.loads(rendered(comparison(), ".json"))
    assert data == reports.as_json(comparison())
    assert [(m["method"], m["silhouette"], m["nmi"]) for m in data["methods"]] == [
        ("dbscan", None, 0.27),
        ("kmeans", 0.4, 1),
    ]
    assert data["documents"][1] == {"name": "b", "groups": {"dbscan": None, "kmeans": 1}}
    assert "nmi" not in reports.as_json(comparison(labelled=False))["methods"][0]


def test_csv_keeps_other_columns_even_if_their_names_clash():
    header, _, second, *_, last = csv_rows(grouping())
    assert header[:3] + header[-2:] == ["name", "group", "group_title", "Group (2)", "Ngày"]
    assert second[:3] + second[-2:] == ["b/tin.txt", "1", "Bóng đá, đội tuyển", "cũ", "2/9"]
    assert last[:3] == ["lạc.txt", "", ""]
    assert csv_rows(categories())[0][-1] == "category (2)"


@pytest.mark.parametrize("text", ["=1+1", "+84 24", "-2+3", "@SUM(A1)", "\t=1+1", "{=1+1}", "<r>&</r>", "007"])
def test_text_never_becomes_a_formula(text):
    assert not any(c.lstrip().startswith(tuple("=+-@")) for row in csv_rows(saying(text)) for c in row)
    book = workbook(saying(text))
    assert not any(cell.data_type == "f" for sheet in book for row in sheet for cell in row)
    assert book["Documents"]["A2"].value.rstrip() == text


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("make", [grouping, categories, comparison])
def test_the_readers_know_our_own_outputs(make, suffix):
    assert is_marked(suffix, rendered(make(), suffix))


@pytest.mark.parametrize("suffix", ["summary", ".json", ".xlsx", ".docx", ".html"])
@pytest.mark.parametrize(
    ("make", "expected"),
    [
        (grouping, ["Bóng đá, đội tuyển", "cầu thủ", "bản sao.txt", "lạc.txt", "Vàng tăng giá", "61 seconds"]),
        (categories, ["Thể thao", "bàn thắng", "mơ hồ.txt", "Du lịch"]),
        (comparison, ["dbscan", "kmeans", "0.27", "kinh doanh", "Giá vàng"]),
        (lambda: comparison(labelled=False), ["dbscan", "0.9"]),
    ],
)
def test_every_report_tells_the_whole_result(make, expected, suffix):
    words = words_of(make(), suffix)
    assert [text for text in [*expected, "trống.txt", "The file is empty."] if text not in words] == []


@pytest.mark.parametrize("suffix", [".xlsx", ".docx", ".html"])
@pytest.mark.parametrize("make", [grouping, categories, comparison])
def test_fixed_words_are_translated(make, suffix):
    words = words_of(make(), suffix, lambda text: text if "{" in text else text.upper())
    assert "THE FILE IS EMPTY." in words
    assert not any(word in words for word in ["Skipped", "Name", "Title", "Method", "Key terms", "Unsure"])


def test_numbers_take_the_marks_of_the_language():
    words = words_of(blobs(1200, 2), ".html", lambda text: {"1,234.5": "1.234,5"}.get(text, text))
    assert "1.200" in words
    assert "0,50" in words


@settings(max_examples=15)
@given(st.text(st.characters(exclude_categories=()), max_size=30))
@example('\x00\x1b[2J\ud800\uffff"}, {"name": \r\n')
def test_any_text_gives_files_that_open(text):
    result = saying(text)
    assert json.loads(rendered(result, ".json"))["groups"][0]["size"] == 2
    assert len(csv_rows(result)) == 3
    for suffix in "summary", ".xlsx", ".docx", ".html":
        words = words_of(result, suffix)
        assert "The file is empty." in words
        assert "\x1b" not in words


def test_json_keeps_text_that_looks_like_its_own_line_breaks():
    text = '}, {"name": \udc80'
    assert json.loads(rendered(saying(text), ".json"))["documents"][0]["name"] == text


def test_excel_sheets_and_cell_types():
    book = workbook(grouping())
    assert book.sheetnames == ["Summary", "Documents", "Skipped", "Number of groups", "Notes"]
    assert [row[:4] for row in book["Summary"].values][-3:] == [
        (1, "Bóng đá, đội tuyển", 3, 0.6),
        (2, "Giá vàng", 1, 0.2),
        (None, "Ungrouped", 1, 0.2),
    ]
    assert [*book["Documents"].values][2][4:6] == ("proposed", 0.712)
    assert [*workbook(comparison())["dbscan"].values][1:] == [("1. Tất cả", 1, 1), ("Ungrouped", 0, 1)]


@pytest.mark.parametrize(("rows", "sheets"), [(2, [2, 2, 1]), (5, [5])])
def test_rows_past_excels_limit_go_on_further_sheets(monkeypatch, rows, sheets):
    monkeypatch.setattr(excel_style, "SHEET_ROWS", rows)
    assert [sheet.max_row - 1 for sheet in workbook(grouping()) if sheet.title.startswith("Documents")] == sheets


@pytest.mark.parametrize("letter", ["ộ", "😀"])
def test_a_cell_past_excels_limit_is_visibly_cut(letter):
    value = workbook(saying(letter * 40_000))["Documents"]["D2"].value
    assert value.endswith(letter + "…")
    assert len(value.encode("utf-16-le")) // 2 == 32_767


@pytest.mark.parametrize(("module", "suffix"), [(docx_file, ".docx"), (html_file, ".html")])
def test_a_long_report_says_what_it_leaves_out(monkeypatch, module, suffix):
    monkeypatch.setattr(module, "MOST_LISTED", 20)
    assert words_of(blobs(100, 2), suffix).count("40 more are listed in the Excel report.") == 2


def test_word_has_a_heading_for_each_group():
    data = rendered(grouping(), ".docx")
    headings = [p.text for p in docx.Document(io.BytesIO(data)).paragraphs if p.style.name == "Heading 1"]
    assert headings == ["1. Bóng đá, đội tuyển (3)", "2. Giá vàng (1)", "Ungrouped (1)", "Skipped"]
    assert b'w:styleId="CellDetail"' in zipfile.ZipFile(io.BytesIO(data)).read("word/styles.xml")


def test_summary_puts_the_typical_first_and_copies_under_their_original():
    assert (
        "   - b/tin.txt: Đội tuyển thắng lớn\n   - a/tin.txt: Trận chung kết\n     Duplicates: bản sao.txt\n"
    ) in reports.summary(grouping())
    assert reports.summary(blobs(100, 2)).count("… and 47 more") == 2


def test_a_copy_moved_away_from_its_original_is_still_listed():
    result = grouping()
    moved = tuple(replace(d, group=2) if d.duplicate_of else d for d in result.documents)
    assert "bản sao.txt: Trận chung kết\n     Duplicate of a/tin.txt" in reports.summary(
        replace(result, documents=moved)
    )


def test_the_confusion_table_shows_a_diagonal():
    assert "1. Bóng đá   2  .\n2. Giá vàng  .  1\n\nA = thể thao\nB = kinh doanh" in reports.summary(comparison())


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_result_without_documents_is_written(suffix):
    assert is_marked(suffix, rendered(replace(blobs(1, 1), groups=(), documents=(), vectors=None), suffix))


@given(st.lists(st.sampled_from(["a", "A", "a (2)", "a (3)", "b"])))
def test_names_never_clash(wanted):
    names = Names()
    assert len({names.claim(name).lower() for name in wanted}) == len(wanted)


@pytest.mark.parametrize("suffix", ["summary", ".json", ".csv", ".xlsx", ".docx", ".html"])
def test_every_report_shows_subgroups_versions_and_what_was_not_read(suffix):
    words = words_of(levels(), suffix)
    assert [text for text in ["Sạc chậm", "Hao pin", "c.txt", "61 seconds"] if text not in words] == []
    assert ("version of a.txt" in words) if suffix in ("summary", ".docx", ".html") else "ersion" in words
    assert ("Ý kiến về điện thoại" in words) is (suffix != ".csv")


def test_a_document_outside_its_groups_subgroups_is_still_listed():
    assert "   + Others in this group (1)\n     - d.txt: Pin\n" in reports.summary(levels())


def test_record_columns_and_the_register_come_only_with_papers():
    assert "issuer" not in csv_rows(grouping())[0]
    assert "Register" not in workbook(grouping()).sheetnames
    record = Record("Quyết định", "7/QĐ-UBND", "2024-03-09", 2024, "UBND xã", "Về việc làm cầu", 2)
    paper = Document("a #1.pdf", "", origin=Origin("/hồ sơ/a #1.pdf"), record=record)
    result = replace(blobs(1, 1), documents=(replace(blobs(1, 1).documents[0], document=paper),))
    assert dict(zip(*csv_rows(result), strict=True))["date"] == "2024-03-09"
    line = workbook(result)["Register"][2]
    assert (line[2].value, line[3].value.day, line[7].value) == ("7/QĐ-UBND", 9, "a #1.pdf")
    assert line[7].hyperlink.target.replace("\\", "/").endswith("/hồ%20sơ/a%20%231.pdf")
    assert "09/03/2024" in words_of(result, ".docx")


@pytest.mark.parametrize("suffix", ["summary", ".csv", ".xlsx", ".docx", ".html"])
@pytest.mark.parametrize("make", [levels, categories, comparison])
def test_a_vietnamese_report_holds_no_english(make, suffix):
    vietnamese = translations("vi").gettext
    words = words_of(make(), suffix, vietnamese)
    assert re.findall(r"\b(?:user|kmeans|dbscan|[Nn]ame|[Gg]roups?|[Tt]itle|true|false|of|the)\b", words) == []
    assert suffix == "summary" or is_marked(suffix, rendered(make(), suffix, vietnamese))


def test_rows_that_share_a_reason_take_one_line():
    rows = [Skipped(f"a.csv#{number}", Message("hidden_row")) for number in (4, 5, 6, 9)]
    others = [Skipped("a.csv#7", Message("total_row")), Skipped("b.txt", Message("empty"))]
    assert [name for name, _ in reports.skipped_runs(rows + others)] == ["a.csv#4–6, 9", "a.csv#7", "b.txt"]


def test_the_map_stands_alone_and_in_a_notebook():
    picture = lxml.etree.fromstring(reports.map_svg(levels()))
    assert is_marked(".svg", reports.map_svg(levels()).encode())
    assert len(picture.findall(".//{*}circle/{*}title")) == 5
    assert {"5. Pin (4)", "Hao pin"} <= set(picture.itertext())
    assert lxml.etree.fromstring(reports.map_svg(saying("<\x00&"))) is not None
    page = lxml.html.fromstring(reports.notebook_html(levels()))
    assert [row[0].text for row in page.xpath("//tbody/tr")] == ["5", "9", "8", "2", "7"]
    assert page.xpath("//svg")


@pytest.mark.parametrize("keeps_its_time", [False, True])
def test_a_csv_report_is_replaced_only_until_it_is_edited(tmp_path, keeps_its_time):
    path = tmp_path / "nhóm.csv"
    reports.write(grouping(), path)
    reports.write(grouping(), path)
    written = path.stat().st_mtime_ns
    path.write_bytes(edited := path.read_bytes() + "ghi chú\r\n".encode())
    if keeps_its_time:
        os.utime(path, ns=(written, written))
    with pytest.raises(DocminingError, match="may hold your changes"):
        reports.write(grouping(), path)
    assert path.read_bytes() == edited
    reports.write(grouping(), path, force=True)
    assert path.read_bytes() == rendered(grouping(), ".csv")


def test_a_csv_report_is_replaced_after_a_memory_stick_has_changed_its_name_and_time(tmp_path):
    reports.write(grouping(), path := tmp_path / "nhóm.csv")
    os.utime(moved := path.rename(tmp_path / "NHOM.CSV"), (1e9, 1e9))
    reports.write(levels(), moved)
    assert moved.read_bytes() == rendered(levels(), ".csv")


def test_a_workbook_too_large_for_memory_has_the_same_cells_and_tells_its_progress(monkeypatch):
    def cells(book):
        return {sheet.title: list(sheet.values) for sheet in book}

    usual, told, count = cells(workbook(grouping())), [], len(grouping().documents)
    monkeypatch.setattr(xlsx_file, "MOST_IN_MEMORY", 0)
    reports.render(grouping(), ".xlsx", stream := io.BytesIO(), progress=lambda *report: told.append(report))
    assert cells(openpyxl.load_workbook(stream)) == usual
    assert (told[0], *told[-2:]) == (("writing", 1, count), ("writing", count, count), ("saving", 0, 0))
