import csv
import datetime
import io
import json
import zipfile

import pandas
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st
from reading import made
from reading.made import LINES, outcomes, saved

from docmining import Document, read, read_labelled
from docmining.errors import UsageError
from docmining.reading import Reading
from docmining.reading.inputs import list_named
from docmining.reading.tables.columns import Wanted
from docmining.values.documents import preview

HEADER = ["STT", "Nội dung", "Chủ đề"]
ROWS = [[str(number), line, ["Lúa", "Tôm"][number % 2]] for number, line in enumerate(LINES, 1)]
EXPECTED = [(line, {"STT": number, "Chủ đề": topic}) for number, line, topic in ROWS]


def separated(rows, separator=","):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows(rows)
    return stream.getvalue()


def rows_of(folder, name, content, **options):
    items = read(saved(folder, {name: content}) / name, **options)
    return [(row.text, row.fields) for row in items if isinstance(row, Document)]


TABLE = [HEADER, *ROWS]
OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
UNTIDY = [["DANH SÁCH TIN", "", ""], [], HEADER, ROWS[0], ["", "", ""], *ROWS[1:]]
FORMS = {
    "plain.csv": separated(TABLE),
    "semicolons.csv": separated(TABLE, ";").encode("utf-8-sig"),
    "bars.CSV": separated(TABLE, "|"),
    "declared.csv": "sep=;\n" + separated(TABLE, ";"),
    "spaced.csv": "\n".join(", ".join(f'"{cell}"' if "," in cell else cell for cell in row) for row in TABLE),
    "unicode-text.tsv": separated(TABLE, "\t").encode("utf-16"),
    "windows.csv": made.cp1258(separated(TABLE)),
    "untidy.csv": separated(UNTIDY),
    "joined.csv": separated([HEADER, *ROWS[:2], HEADER, *ROWS[2:]]),
    "letterhead.csv": separated([["UBND XÃ", "CỘNG HÒA XÃ HỘI CHỦ NGHĨA VIỆT NAM", "Mẫu 1"], [], *TABLE]),
    "numbered.csv": separated([HEADER, ["(1)", "(2)", "(3)"], *ROWS]),
    "lettered.xlsx": made.workbook(Tin=[HEADER, ["A", "B", 1], *ROWS]),
    "raised.csv": separated([["", "Văn bản", HEADER[2]], [*HEADER[:2], ""], *ROWS]),
    "lines.jsonl": "\n\n".join(map(json.dumps, OBJECTS)),
    "array.jsonl": json.dumps(OBJECTS, indent=2),
    "untidy.xlsx": made.workbook(Tin=UNTIDY),
    "margin.xlsx": made.workbook(Tin=[[], *([None, None, *row] for row in TABLE)]),
    "xml.xls": made.excel_xml(UNTIDY),
    "tabs.xls": separated(TABLE, "\t"),
    "page.xls": "<table>" + "".join("<tr><td>" + "<td>".join(row) for row in TABLE),
}


@pytest.mark.parametrize("name", FORMS)
def test_a_table_gives_the_same_rows_however_it_was_saved(tmp_path, name):
    assert rows_of(tmp_path, name, FORMS[name]) == EXPECTED


@pytest.mark.parametrize("name", ["untidy.csv", "untidy.xlsx"])
def test_rows_are_numbered_as_a_spreadsheet_shows_them(tmp_path, name):
    assert list(outcomes(read(saved(tmp_path, FORMS) / name))) == [f"{name}#{row}" for row in (1, 4, 6, 7, 8)]


@pytest.mark.parametrize("column", ["Chủ đề", "CHỦ ĐỀ", "chu_de"])
def test_the_text_column_may_be_typed_loosely(tmp_path, column):
    rows = rows_of(tmp_path, "a.csv", separated(TABLE), text_column=column)
    assert [text for text, _ in rows] == ["Tôm", "Lúa", "Tôm", "Lúa"]


def test_a_missing_column_is_answered_with_those_that_exist(tmp_path):
    with pytest.raises(UsageError, match="STT, Nội dung, Chủ đề"):
        rows_of(tmp_path, "a.csv", separated(TABLE), text_column="body")


def test_a_list_without_a_header_keeps_its_first_line_and_its_commas(tmp_path):
    assert rows_of(tmp_path, "a.csv", "\n".join(LINES[1:])) == [(line, None) for line in LINES[1:]]


def test_a_stray_quotation_mark_swallows_no_rows(tmp_path):
    rows = rows_of(tmp_path, "a.csv", 'id,text\n1,"Giá lúa tăng\n2,Giá tôm giảm\n3,Mưa lớn kéo dài\n')
    assert [text for text, _ in rows] == ['"Giá lúa tăng', "Giá tôm giảm", "Mưa lớn kéo dài"]


def test_short_cells_in_an_old_font_are_repaired(tmp_path):
    table = [["Sè", "Néi dung"], *(["Lóa", line] for line in made.TCVN3[2:])]
    assert rows_of(tmp_path, "a.xlsx", made.workbook(A=table)) == [(line, {"Số": "Lúa"}) for line in LINES[2:]]


def test_numbers_and_dates_come_out_as_typed(tmp_path):
    book = made.workbook(A=[["Số", "Ngày", "Tin"], [12, datetime.date(2024, 3, 9), LINES[1]]])
    assert rows_of(tmp_path, "a.xlsx", book) == [(LINES[1], {"Số": "12", "Ngày": "09/03/2024"})]


def test_each_sheet_is_read_but_not_a_cover(tmp_path):
    book = made.workbook(Bìa=[["Xuất ngày 9/3"]], Một=TABLE[:2], Trống=[], Hai=[HEADER, ROWS[1]])
    assert outcomes(read(saved(tmp_path, {"a.xlsx": book}) / "a.xlsx")) == {
        "a.xlsx#Bìa": "note_sheet",
        "a.xlsx#Một!2": LINES[0],
        "a.xlsx#Hai!2": LINES[1],
    }


def test_a_stray_cell_far_away_adds_no_columns(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(TABLE):
            sheet.write_row(number, 0, row)
        sheet.write("XFD1", " ")
    assert [(row.text, row.fields) for row in read(tmp_path / "a.xlsx")] == EXPECTED


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", "id,text\n", {"a.csv": "no_rows"}),
        ("a.csv", "", {"a.csv": "empty"}),
        ("a.csv", "id,text\n1,\n2,Giá lúa tăng\n", {"a.csv#2": "blank_row", "a.csv#3": "Giá lúa tăng"}),
        ("a.jsonl", '{"t": "Mưa"}\n{"t": \n', {"a.jsonl#1": "Mưa", "a.jsonl#2": "bad_json_line"}),
        ("a.xlsx", "not a workbook", {"a.xlsx": "damaged"}),
    ],
)
def test_faults_are_named(tmp_path, name, content, expected):
    assert outcomes(read(saved(tmp_path, {name: content}) / name)) == expected


def test_a_table_inside_a_folder_is_one_document(tmp_path):
    [document] = read(saved(tmp_path, {"a.csv": separated(TABLE)}))
    assert all(line in document.text for line in LINES)


def test_labels_come_from_the_likely_column(tmp_path):
    path = saved(tmp_path, {"a.csv": separated([*TABLE, ["5", "Chưa rõ", ""]])}) / "a.csv"
    *rows, last = read_labelled(path)
    assert [(row.text, row.label) for row in rows] == [(line, topic) for _, line, topic in ROWS]
    assert last.message.code == "no_label"


@pytest.mark.parametrize(
    ("rows", "expected"), [([HEADER], {"a.csv": "no_rows"}), ([HEADER, [*ROWS[0][:2], ""]], {"a.csv#2": "no_label"})]
)
def test_examples_without_rows_or_categories_are_told_so(tmp_path, rows, expected):
    assert outcomes(read_labelled(saved(tmp_path, {"a.csv": separated(rows)}) / "a.csv")) == expected


@pytest.mark.parametrize("hidden", range(4))
def test_a_merged_category_holds_for_each_of_its_rows_that_is_shown(tmp_path, hidden):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("B2", ["Trích yếu", "Lĩnh vực"])
        sheet.write_column("B3", LINES)
        sheet.merge_range("C3:C5", "Lúa")
        sheet.write("C6", "Tôm")
        for row in range(2, 2 + hidden):
            sheet.set_row(row, options={"hidden": True})
    labels = [row.label for row in read_labelled(tmp_path / "a.xlsx") if isinstance(row, Document)]
    assert labels == ["Lúa", "Lúa", "Lúa", "Tôm"][hidden:]


def test_merged_cells_of_a_web_page_shift_no_column(tmp_path):
    rows = ["<th>Tổ<th>Ngày<th>Nội dung", "<td rowspan=2>Một<td>3<td>{}", "<td>4<td>{}", "<td colspan=2>Hai<td>{}"]
    assert rows_of(tmp_path, "a.xls", "<tr>".join(["<table>", *rows]).format(*LINES[1:])) == [
        (LINES[1], {"Tổ": "Một", "Ngày": "3"}),
        (LINES[2], {"Tổ": "Một", "Ngày": "4"}),
        (LINES[3], {"Tổ": "Hai", "Ngày": ""}),
    ]


def test_a_first_row_with_gaps_is_not_taken_for_part_of_the_header(tmp_path):
    table = [HEADER[:2], ["", LINES[1], "gấp"], ["2", LINES[2]], ["3", LINES[3]]]
    assert [text for text, _ in rows_of(tmp_path, "a.csv", separated(table))] == list(LINES[1:])


def test_an_unclear_label_column_is_asked_for(tmp_path):
    path = saved(tmp_path, {"a.csv": separated([["a", "b", "c"], *ROWS])}) / "a.csv"
    with pytest.raises(UsageError, match="--label-column"):
        list(read_labelled(path))
    assert [row.label for row in read_labelled(path, "C")] == [topic for *_, topic in ROWS]


@settings(max_examples=40)
@given(
    st.lists(st.text('ab đ,;|\t"\n', max_size=12).map(lambda text: f"tin {text} mới"), min_size=1, max_size=6),
    st.sampled_from(",;\t|"),
)
def test_any_text_survives_any_separator(tmp_path_factory, texts, separator):
    table = separated([["id", "text"], *enumerate(texts)], separator)
    assert [text for text, _ in rows_of(tmp_path_factory.mktemp("table"), "a.csv", table)] == texts


def test_a_cell_of_html_is_read_without_its_tags(tmp_path):
    cells = ['<p style="text-align:justify">Gi&aacute; <b>lúa</b> tăng</p><p>Tôm được mùa</p>', "Thẻ <p> mở một đoạn"]
    found = rows_of(tmp_path, "news.csv", separated([["Nội dung"], *zip(cells)]).encode(), text_column="Nội dung")
    assert [text for text, _ in found] == ["Giá lúa tăng\nTôm được mùa", "Thẻ <p> mở một đoạn"]


def test_a_data_frame_gives_an_item_for_every_row():
    frame = pandas.DataFrame(
        {"sao": [5, 1, None], "ý kiến": [LINES[1], None, LINES[2]], "ngày": pandas.to_datetime(["2024-03-09"] * 3)}
    )
    first, blank, last = read(frame)
    assert (first.text, first.fields, first.row.column) == (LINES[1], {"sao": "5", "ngày": "09/03/2024"}, "ý kiến")
    assert (blank.name, blank.message.code) == ("2", "blank_row")
    assert last.row.numbers == {"ngày": (45360, "dd/mm/yyyy")}


def test_a_table_inside_a_folder_or_zip_is_read_by_row_when_a_column_is_named(tmp_path):
    saved(tmp_path, {"a.csv": separated(TABLE), "other.csv": "id,text\n1,Mưa lớn"})
    with zipfile.ZipFile(tmp_path / "b.zip", "w") as archive:
        archive.writestr("c.xlsx", made.workbook(A=TABLE))
    found = outcomes(read(tmp_path, text_column="noi dung"))
    assert (found["a.csv#2"], found["b.zip/c.xlsx#5"], found["other.csv"]) == (LINES[0], LINES[3], "no_such_column")


@pytest.mark.parametrize(("preferred", "column"), [("chu de", "Chủ đề"), ("Góp ý", "Nội dung")])
def test_a_remembered_column_is_read_if_the_table_has_it(tmp_path, preferred, column):
    path = saved(tmp_path, {"1": separated(TABLE)}) / "1"
    shown = preview(Reading(lambda: list_named("a.csv", str(path), Wanted(preferred_column=preferred))), 2)
    assert (shown.table.column, shown.columns, shown.rows) == (column, tuple(HEADER), tuple(map(tuple, ROWS[:2])))


def test_json_lines_with_a_new_key_each_keep_only_their_own(tmp_path):
    lines = (json.dumps({"text": f"{LINES[1]} {n}", f"key {n}": n}) for n in range(1200))
    rows = rows_of(tmp_path, "a.jsonl", "\n".join(lines))
    assert [fields for _, fields in rows] == [{f"key {n}": str(n)} for n in range(1200)]
