"""Reports on a table: its rows' whole text and types, the copy of its sheet, and breakdowns."""

import datetime
import io
import json
import zipfile
from dataclasses import replace

import docx
import lxml.html
import openpyxl
import pandas
import pytest
import xlsxwriter
from reports.made import alternating, rendered

from docmining import Document, read, reports
from docmining.errors import UsageError
from docmining.reading import Reading
from docmining.reading.inputs import list_named
from docmining.reading.tables.columns import Wanted

# Model-written.
COMMENTS = [
    "Phở ngon, nước dùng đậm đà. Nhưng tôi sẽ không quay lại vì phải chờ cả tiếng mà không ai xin lỗi một câu",
    "Chỗ để xe chật, bảo vệ không giúp khách dắt xe",
    "Bàn ghế dính dầu mỡ, quạt trần thì đã hỏng",
    "Giá vừa túi tiền sinh viên, lại có trà đá miễn phí",
]


@pytest.fixture
def book(tmp_path):
    """A title, a header, four comments of which the third is hidden, a row without one, and a total."""
    with xlsxwriter.Workbook(tmp_path / "quán.xlsx") as workbook:
        sheet, style = workbook.add_worksheet("Tháng 3"), workbook.add_format
        sheet.merge_range("A1:E1", "SỔ GÓP Ý", style({"bold": True}))
        sheet.write_row("A3", ["Mã", "Lương", "Góp ý", "Ngày", "Tiền"])
        for row, comment in enumerate([*COMMENTS, ""], 3):
            sheet.write(row, 0, row, style({"num_format": "000"}))
            sheet.write(row, 1, 7777)
            sheet.write(row, 2, comment, style({"bg_color": "#FFFF00"}))
            sheet.write(row, 3, datetime.date(2024, 3, row), style({"num_format": "dd/mm/yyyy"}))
            sheet.write(row, 4, -1500)
        sheet.write_row("A9", ["Tổng cộng", None, None, None, -7500])
        sheet.set_column("B:B", options={"hidden": True})
        sheet.set_column("C:C", 50)
        sheet.set_row(5, options={"hidden": True})
    return tmp_path / "quán.xlsx"


def exported(result):
    return openpyxl.load_workbook(io.BytesIO(rendered(result, ".xlsx")))


def all_xml(data):
    package = zipfile.ZipFile(io.BytesIO(data))
    return b"".join(package.read(name) for name in package.namelist() if name.endswith(".xml")).decode()


def test_excel_starts_with_a_copy_of_the_sheet(book):
    copy, summary, *_ = exported(alternating(read(book)))
    day = datetime.datetime(2024, 3, 3)
    assert (copy.title, summary.title) == ("Tháng 3", "Summary")
    assert [*copy.values][2:4] == [
        ("Mã", None, "Góp ý", "Ngày", "Tiền", "Group"),
        (3, None, COMMENTS[0], day, -1500, "Lẻ"),
    ]
    assert [cell.value for cell in copy["F"]][3:] == ["Lẻ", "Chẵn", None, "Lẻ", None, None]
    assert [cell.value for cell in copy["A"]] == ["SỔ GÓP Ý", None, "Mã", 3, 4, None, 6, 7, "Tổng cộng"]
    assert (copy["A4"].number_format, copy["D4"].number_format) == ("000", "dd/mm/yyyy")
    assert (copy["A1"].font.b, copy["C4"].fill.fgColor.rgb, str(copy.merged_cells)) == (True, "FFFFFF00", "A1:E1")
    assert copy.row_dimensions[6].hidden
    assert [*summary.values][-2][2:] == (2, pytest.approx(2 / 3), COMMENTS[0], COMMENTS[3], None)
    assert len(summary._charts) == 1


@pytest.mark.parametrize("suffix", [".csv", ".json", ".html", ".docx", ".xlsx", "summary"])
def test_reports_carry_whole_rows_and_the_column_but_nothing_hidden(book, suffix):
    result = alternating(read(book))
    data = reports.summary(result).encode() if suffix == "summary" else rendered(result, suffix)
    words = all_xml(data) if data.startswith(b"PK") else data.decode()
    assert COMMENTS[0] in words
    assert ("Góp ý" if suffix == ".csv" else "the column “Góp ý”") in words
    assert [secret for secret in ("Lương", "7777", COMMENTS[2]) if secret in words] == []
    assert suffix != ".csv" or f',003,"{COMMENTS[0]}",03/03/2024,-1500' in words


def test_the_column_is_told_when_the_result_goes_to_a_file(book):
    assert reports.remarks(alternating(read(book))).startswith("quán.xlsx: the text was read from the column “Góp ý”.")


@pytest.mark.parametrize("upload", ["kept", "gone", "changed"])
def test_a_removed_row_does_not_come_back(book, upload):
    stored = book.rename(book.with_name("17"))
    result = alternating(Reading(lambda: list_named("quán.xlsx", str(stored), Wanted())))
    if upload != "kept":
        stored.unlink() if upload == "gone" else stored.write_text("Góp ý\nMột\nHai\nBa\nBốn", "utf-8")
    result = replace(result, documents=result.documents[1:])
    assert COMMENTS[0] not in all_xml(rendered(result, ".xlsx"))
    copy = exported(result).worksheets[0]
    assert [cell.value for cell in copy[5] if cell.value] == [
        4,
        COMMENTS[1],
        datetime.datetime(2024, 3, 4),
        -1500,
        "Chẵn",
    ]
    assert copy["A5"].number_format == "000"


def test_a_csv_file_gets_types_in_excel_but_its_codes_stay_text(tmp_path):
    rows = [f'09123,"{comment}",{n},1{n}/2/2024,1.500,=1+{n}' for n, comment in enumerate(COMMENTS, 1)]
    (tmp_path / "a.csv").write_text("\n".join(["sđt,góp ý,sao,ngày,tiền,tính", *rows]), "utf-8")
    cells = exported(alternating(read(tmp_path / "a.csv")))["a"][2]
    assert [cell.value for cell in cells] == [
        "09123",
        COMMENTS[0],
        1,
        datetime.datetime(2024, 2, 11),
        "1.500",
        "=1+1",
        "Lẻ",
    ]
    assert cells[5].data_type == "s"


def test_keys_that_are_new_on_each_line_share_one_column(tmp_path):
    lines = (json.dumps({"text": f"{COMMENTS[1]} {n}", f"k{n}": "x"}) for n in range(300))
    (tmp_path / "a.jsonl").write_text("\n".join(lines))
    header, first, *_ = rendered(alternating(read(tmp_path / "a.jsonl")), ".csv").decode().splitlines()
    assert (header.rpartition("warnings,")[2], first[-6:]) == ("text,Other columns", ",k0: x")


@pytest.fixture
def survey():
    columns = {
        "Mã": range(60),
        "Góp ý": [f"{COMMENTS[n % 4]} {n}" for n in range(60)],
        "Số sao": [10 if n % 2 else 9 for n in range(60)],
        "Chi nhánh": [["Huế", "huế ", "Vinh", None][n % 4] for n in range(60)],
        "Ngày": [f"{n % 3 + 1}/{12 if n < 20 else 1}/{2023 if n < 20 else 2024}" for n in range(60)],
    }
    return alternating(read(pandas.DataFrame(columns)))


@pytest.mark.parametrize(
    ("column", "period", "values", "counts"),
    [
        ("so sao", None, ("9", "10"), ((30, 0), (0, 30))),
        ("Chi nhánh", None, ("Huế", "Vinh", "(blank)"), ((15, 15, 0), (15, 0, 15))),
        ("Ngày", None, ("12/2023", "01/2024"), ((10, 20), (10, 20))),
        ("Ngày", "year", ("2023", "2024"), ((10, 20), (10, 20))),
        ("Mã", None, ("0 – 11", "12 – 23", "24 – 35", "36 – 47", "48 – 59"), ((6,) * 5,) * 2),
    ],
)
def test_groups_are_broken_down_by_any_column(survey, column, period, values, counts):
    counted = reports.breakdown(survey, column, period=period)
    assert (counted.values, counted.counts) == (values, counts)
    assert counted.to_frame().loc["Lẻ", values[0]] == counts[0][0]


def test_a_column_that_proves_it_has_the_month_first():
    documents = [Document(day, "", fields={"d": day}) for day in ("1/2/2024", "3/25/2024 1:05 PM", "")]
    assert reports.Columns(documents).classes("d").values == ["01/2024", "03/2024", ""]


def test_a_missing_column_is_answered_with_those_that_exist(survey):
    with pytest.raises(UsageError, match="Mã, Số sao, Chi nhánh, Ngày"):
        reports.breakdown(survey, "tuổi")


def test_reports_chart_the_columns_that_suit(survey):
    titles = ["By Số sao", "By Chi nhánh", "By Ngày"]
    book = exported(survey)
    assert [sheet.title for sheet in book if sheet._charts] == ["Summary", *titles]
    assert [*book["By Số sao"].values][-1] == ("Total", 30, 30, 60)
    word = docx.Document(io.BytesIO(rendered(survey, ".docx")))
    assert [p.text for p in word.paragraphs if p.style.name == "Heading 1"][:3] == titles
    assert sum(link.reltype.endswith("/chart") for link in word.part.rels.values()) == 4
    assert len(lxml.html.fromstring(rendered(survey, ".html")).find_class("breakdown")) == 3


def test_a_count_links_to_its_documents(survey):
    figure = reports.breakdown(survey, "Chi nhánh").figure("/{}/{}".format)
    assert lxml.html.fromstring(figure).xpath("//a/@href") == ["/1/Huế", "/1/Vinh", "/2/Huế", "/2/"]


def test_a_data_frame_keeps_types_and_takes_an_index(book):
    frame = reports.to_frame(alternating(read(book)), index=list("xyz"))
    assert list(frame.loc["x", ["group", "Mã", "Góp ý", "Tiền"]]) == [1, "003", COMMENTS[0], -1500]
    assert list(frame["Ngày"].dt.day) == [3, 4, 6]
