"""Cells as Excel shows them, and what it hides, in every format."""

import datetime
import io
import random
import re
import struct
import tracemalloc
import zipfile

import openpyxl
import pytest
import xlsxwriter
import xlwt
from reading.made import LINES, outcomes, saved, unzipped, workbook, zipped

from docmining import limits, read
from docmining.reading.sheets.number_formats import show
from docmining.reports.content.user_columns import types_of
from docmining.values.documents import table_notes


@pytest.mark.parametrize(
    ("value", "format", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (77, "00000", "00077"),
        (987654321, r"0000\ 000\ 000", "0987 654 321"),
        (987654321, '"0"#', "0987654321"),
        (0.125, "0%", "13%"),
        (0.07, "0.0%", "7.0%"),
        (1.005, "0.00", "1.01"),
        (0.5, "#.##", ".5"),
        (5, "#,##0", "5"),
        (-2500000, "#,##0", "-2,500,000"),
        (2500000, '#,##0.0,," triệu"', "2.5 triệu"),
        (2500, r"#,##0\ [$₫-42A]", "2,500 ₫"),
        (2500, "#,##0 VND", "2,500 VND"),
        (-12, '_(* #,##0_);[Red]_(* \\(#,##0\\);_(* "-"??_);_(@_)', "(12)"),
        (0, '_(* #,##0_);_(* \\(#,##0\\);_(* "-"??_);_(@_)', "-"),
        (2812345678, "[<=9999999]###-####;(###) ###-####", "(281) 234-5678"),
        (12345, "0.00E+00", "1.23E+04"),
        (3, ";;;", ""),
        (3, "@", "3"),
        (45360.75, "dd/mm/yyyy hh:mm", "09/03/2024 18:00"),
        (45360.75, "[$-409]d-mmm-yy h:mm AM/PM;@", "9-Mar-24 6:00 PM"),
        (45360, '"Ngày "d" tháng "m', "Ngày 9 tháng 3"),
        (1.5, "[h]:mm:ss", "36:00:00"),
        (1e12, "dd/mm/yyyy", "1000000000000"),
    ],
)
def test_a_number_is_shown_in_its_format(value, format, shown):
    assert show(value, format) == shown


# In each format, the third row, the last column and the second sheet are hidden.
HEADER = ["Góp ý", "Mã", "Tỷ lệ", "Ngày", "Lương"]
FORMATS = ["General", "0000", "0%", "dd/mm/yyyy", "General"]
ROWS = [HEADER, *([line, 12, 0.4, datetime.datetime(2024, 3, 9), 7777] for line in LINES[1:3])]


def as_xlsx(from_1904=False):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"date_1904": from_1904, "constant_memory": from_1904}) as book:
        sheet = book.add_worksheet()
        sheet.set_column("E:XFD", options={"hidden": True})
        sheet.set_row(2, options={"hidden": True})
        for number, row in enumerate(ROWS):
            for at, value in enumerate(row):
                sheet.write(number, at, value, book.add_format({"num_format": FORMATS[at]}))
        secret = book.add_worksheet("Kín")
        secret.write("A1", 7777)
        secret.hide()
    return stream.getvalue()


def saved_again(data):
    stream = io.BytesIO()
    openpyxl.load_workbook(io.BytesIO(data)).save(stream)
    return stream.getvalue()


def as_xls():
    book, stream = xlwt.Workbook(), io.BytesIO()
    sheet, secret = book.add_sheet("A"), book.add_sheet("Kín")
    for number, row in enumerate(ROWS):
        for at, value in enumerate(row):
            sheet.write(number, at, value, xlwt.easyxf(num_format_str=FORMATS[at]))
    secret.write(0, 0, 7777)
    sheet.row(2).hidden = sheet.col(4).hidden = secret.visibility = 1
    book.save(stream)
    return stream.getvalue()


def as_excel_xml():
    def cell(value, at):
        kind = {str: "String", datetime.datetime: "DateTime"}.get(type(value), "Number")
        return f'<Cell ss:StyleID="{at}"><Data ss:Type="{kind}">{value}</Data></Cell>'

    space = "urn:schemas-microsoft-com:office:spreadsheet"
    styles = "".join(f'<Style ss:ID="{at}"><NumberFormat ss:Format="{f}"/></Style>' for at, f in enumerate(FORMATS))
    rows = "".join(f'<Row ss:Hidden="{n // 2}">{"".join(map(cell, row, range(5)))}</Row>' for n, row in enumerate(ROWS))
    return (
        f'<Workbook xmlns="{space}" xmlns:ss="{space}"><Styles>{styles}</Styles>'
        f'<Worksheet ss:Name="A"><Table><Column ss:Index="5" ss:Hidden="1"/>{rows}</Table></Worksheet>'
        f'<Worksheet ss:Name="Kín"><Table><Row>{cell(7777, 0)}</Row></Table>'
        "<WorksheetOptions><Visible>SheetHidden</Visible></WorksheetOptions></Worksheet></Workbook>"
    )


def as_ods():
    def row(cells, values, more=""):
        written = (f"<t:table-cell {v}><x:p>{cell}</x:p></t:table-cell>" for cell, v in zip(cells, values, strict=True))
        return f'<t:table-row {more}>{"".join(written)}<t:table-cell t:number-columns-repeated="16000"/></t:table-row>'

    parts = {"o": "office", "t": "table", "x": "text", "s": "style"}
    spaces = " ".join(f'xmlns:{a}="urn:oasis:names:tc:opendocument:xmlns:{b}:1.0"' for a, b in parts.items())
    shown, values = (
        ["0012", "40%", "09/03/2024", 7777],
        ["", 'o:value="12"', 'o:value="0.4"', 'o:date-value="2024-03-09"', ""],
    )
    hidden = 't:visibility="collapse"'
    content = (
        f'<o:document-content {spaces}><s:style s:name="h"><s:table-properties t:display="false"/></s:style>'
        f'<o:body><o:spreadsheet><t:table t:name="A"><t:table-column t:number-columns-repeated="4"/>'
        f"<t:table-column {hidden}/>{row(HEADER, [''] * 5)}{row([LINES[1], *shown], values)}"
        f'{row([LINES[2], *shown], values, hidden)}<t:table-row t:number-rows-repeated="1048000"/></t:table>'
        f'<t:table t:name="Kín" t:style-name="h">{row([7777], [""])}</t:table>'
        "</o:spreadsheet></o:body></o:document-content>"
    )
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as package:
        package.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        package.writestr("content.xml", content)
    return stream.getvalue()


BOOKS = {
    "a.xlsx": as_xlsx,
    "mac.xlsx": lambda: as_xlsx(from_1904=True),
    "again.xlsx": lambda: saved_again(as_xlsx()),
    "a.xls": as_xls,
    "xml.xls": as_excel_xml,
    "a.ods": as_ods,
}


@pytest.mark.parametrize("name", BOOKS)
def test_cells_keep_their_types_and_what_is_hidden_stays_out(tmp_path, name):
    path = saved(tmp_path, {name: BOOKS[name]()}) / name
    sheet, row, hidden = read(path)
    assert (sheet.message.code, hidden.name, hidden.message.code) == ("hidden_sheet", f"{name}#3", "hidden_row")
    assert (row.text, row.fields) == (LINES[1], {"Mã": "0012", "Tỷ lệ": "40%", "Ngày": "09/03/2024"})
    assert row.row.numbers == {"Mã": (12, "0000"), "Tỷ lệ": (0.4, "0%"), "Ngày": (45360, "dd/mm/yyyy")}
    assert [note.params for note in table_notes([row])[1:]] == [
        {"name": name, "count": 1},
        {"name": name, "columns": "E"},
    ]
    [whole] = read(path, tables=False)
    assert LINES[1] in whole.text
    assert LINES[2] not in whole.text
    assert "7777" not in whole.text


def test_a_cell_in_the_far_corner_costs_no_memory(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["Góp ý", *LINES])
        sheet.write("XFD1048576", "x")
    list(read(tmp_path / "a.xlsx"))  # so that imports are not counted
    tracemalloc.start()
    found = outcomes(read(tmp_path / "a.xlsx"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert list(found.values()) == [*LINES, "blank_row"]
    assert peak < 10**7


def as_xlsb():
    def record(kind, *parts):
        body = b"".join(struct.pack("<I", len(p)) + p.encode("utf-16-le") if isinstance(p, str) else p for p in parts)
        heads = (bytes([n]) if n < 128 else bytes([n & 127 | 128, n >> 7]) for n in (kind, len(body)))
        return b"".join(heads) + body

    sheet = record(129) + record(148, struct.pack("<4I", 0, 2, 0, 1))
    sheet += record(390) + record(60, struct.pack("<4IH", 1, 1, 2000, 0, 1)) + record(391) + record(145)
    for number, row in enumerate([["Góp ý", "Lương"], [LINES[1], "7777"], [LINES[2], "7777"]]):
        sheet += record(0, struct.pack("<2IH3BI", number, 0, 300, 0, 16 * (number == 2), 0, 0))
        sheet += b"".join(record(6, struct.pack("<2I", at, 0), cell) for at, cell in enumerate(row))
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    links = (
        '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
        f'<Relationship Id="r1" Type="{kinds}/{{}}" Target="{{}}"/></Relationships>'
    )
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as package:
        package.writestr("_rels/.rels", links.format("officeDocument", "xl/workbook.bin"))
        package.writestr("xl/_rels/workbook.bin.rels", links.format("worksheet", "worksheets/sheet1.bin"))
        entry = record(156, struct.pack("<2I", 0, 1), "r1", "A")
        package.writestr("xl/workbook.bin", record(131) + record(143) + entry + record(144) + record(132))
        package.writestr("xl/worksheets/sheet1.bin", sheet + record(146) + record(130))
    return stream.getvalue()


def test_what_is_hidden_in_a_binary_workbook_stays_out(tmp_path):
    [row] = read(saved(tmp_path, {"a.xlsb": as_xlsb()}) / "a.xlsb")
    assert (row.text, row.fields, row.row.column) == (LINES[1], None, "Góp ý")


def test_a_workbook_that_is_cut_off_says_so(tmp_path):
    path = saved(tmp_path, {"a.xls": as_excel_xml().partition('<Row ss:Hidden="1"')[0]}) / "a.xls"
    assert list(outcomes(read(path)).values()) == [LINES[1], "cut_off"]
    assert [warning.code for whole in read(path, tables=False) for warning in whole.warnings] == ["cut_off"]


def faults(path):
    """As rows, and as one document."""
    [whole] = read(path, tables=False)
    return [one.message.code for one in read(path) if not hasattr(one, "text")], [one.code for one in whole.warnings]


def test_a_missing_sheet_is_said_to_be_missing(tmp_path):
    parts = unzipped(workbook(Một=[[line] for line in LINES], Hai=[[line] for line in LINES]))
    del parts["xl/worksheets/sheet2.xml"]
    assert faults(saved(tmp_path, {"a.xlsx": zipped(parts)}) / "a.xlsx") == (["sheet_missing"],) * 2


@pytest.mark.parametrize("filling", [bytes(512), random.Random(1).randbytes(512)], ids=["zeros", "noise"])
def test_a_break_in_an_xls_is_never_passed_over(tmp_path, filling):
    book, stream = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("A")
    for number in range(300):
        sheet.write(number, 0, LINES[number % 3])
    book.save(stream)
    data = stream.getvalue()
    assert faults(saved(tmp_path, {"a.xls": data}) / "a.xls") == ([], [])
    broken = saved(tmp_path, {"a.xls": data[:5120] + filling + data[5632:]}) / "a.xls"
    assert list(outcomes(read(broken)).values())[-1] in ("part_damaged", "damaged")


@pytest.mark.parametrize(("name", "make"), [("a.xlsx", as_xlsx), ("a.ods", as_ods), ("a.xls", as_excel_xml)])
def test_a_false_declaration_of_utf_16_makes_no_difference(tmp_path, name, make):
    def declared(xml):
        return b'<?xml version="1.0" encoding="utf-16"?>' + re.sub(rb"^<\?xml .*?>", b"", xml)

    expected = outcomes(read(saved(tmp_path, {name: (data := make())})))
    if isinstance(data, str):
        data = declared(data.encode())
    else:
        data = zipped({part: xml if part == "mimetype" else declared(xml) for part, xml in unzipped(data).items()})
    assert outcomes(read(saved(tmp_path, {name: data}))) == expected
    assert LINES[1] in expected[name]


def test_escaped_letters_and_emoji(tmp_path):
    parts = unzipped(workbook(A=[["Rất tốt"]]))
    parts = {
        name: xml.replace(b"R", b"_xD83D__xDE0D_ _x0110_ _xD83D_R") if "sharedS" in name else xml
        for name, xml in parts.items()
    }
    assert outcomes(read(saved(tmp_path, {"a.xlsx": zipped(parts)}))) == {"a.xlsx": "😍 Đ Rất tốt"}


def test_only_days_count_from_1904(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx", {"date_1904": True}) as book:
        sheet = book.add_worksheet()
        for at, code in enumerate(["[h]:mm", "h:mm", "dd/mm/yyyy"]):
            sheet.write(0, at, 1.5, book.add_format({"num_format": code}))
    assert outcomes(read(tmp_path)) == {"a.xlsx": "36:00\t12:00\t02/01/1904"}


@pytest.mark.parametrize(
    ("typed", "meant"), [("10/05/70", "10/05/1970"), ("1/2/24", "01/02/2024"), ("1/2/30", "01/02/2030")]
)
def test_a_year_of_two_figures(typed, meant):
    assert show(*types_of([typed])[typed]) == meant


def test_a_mark_stays_under_its_column(tmp_path):
    rows = [["Tên", None, "Đồng\ný", "Không"], ["Tổ một", None, None, "x"], [None, None, "x"]]
    found = outcomes(read(saved(tmp_path, {"a.xlsx": workbook(A=rows)})))
    assert found == {"a.xlsx": "Tên\tĐồng ý\tKhông\nTổ một\t\tx\n\tx"}


def test_a_workbook_past_the_limit_of_cells_is_refused(tmp_path):
    parts = unzipped(as_ods())
    repeated = (
        f'<t:table-row t:number-rows-repeated="{limits.WORKBOOK_CELLS // 100 + 1}">'
        '<t:table-cell t:number-columns-repeated="100"><x:p>x</x:p></t:table-cell></t:table-row><t:table-row'
    )
    parts["content.xml"] = parts["content.xml"].replace(b"<t:table-row", repeated.encode(), 1)
    assert outcomes(read(saved(tmp_path, {"a.ods": zipped(parts)}))) == {"a.ods": "too_many_cells"}
