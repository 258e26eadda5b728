"""Tables that come again, or are read from another column. The comments are model-written."""

import csv
import io
import random
from collections import Counter
from dataclasses import dataclass, field

import openpyxl
import pytest
from openpyxl.comments import Comment
from workspace.driving import add, by_name, give, work, zipped
from workspace.test_erasing import SECRET, traces

from docmining.errors import DocminingError
from docmining.values.documents import cells_of
from docmining.workspace import categorising, erasing, exporting
from docmining.workspace.adding import table_sources
from docmining.workspace.database import jobs
from docmining.workspace.editing import comment_topics, edits
from docmining.workspace.queries import browsing
from docmining.workspace.queries.group_lists import shown_groups

HEADER = ["STT", "Khách", "Ý kiến", "Đề nghị"]
SAID = ["Giao hàng chậm mất mấy ngày", "Vải mềm và mặc rất mát", "Giá cao hơn ngoài chợ", "Nhân viên trả lời lịch sự"]
DETAILS = ["lần này", "như mọi khi", "thật đấy", "theo tôi thấy", "so với năm ngoái", "ở chi nhánh mới", "hôm qua"]
ASKED = ["Nên thêm cỡ lớn", "Nên giảm phí vận chuyển", "", ""]


def customers(first, last):
    return [[f"KH{n}", f"{SAID[n % 4]} {DETAILS[n % 7]}", ASKED[n // 2 % 4]] for n in range(first, last)]


def as_csv(rows, more=()):
    lines = [[*HEADER, *more], *([n, *row, *("Đã xong" for _ in more)] for n, row in enumerate(rows, 1))]
    csv.writer(stream := io.StringIO()).writerows(lines)
    return stream.getvalue()


def as_xlsx(rows, change=lambda book: None):
    book = openpyxl.Workbook()
    for line in [HEADER, *([n, *row] for n, row in enumerate(rows, 1))]:
        book.active.append([cell or None for cell in line])
    change(book)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def by_customer(collection):
    return {one.fields["Khách"]: one for one in by_name(collection).values()}


def read_from(workspace, collection, column):
    table_sources.reread(collection, column)
    work(workspace, collection)


def state(collection):
    titles = {id: group.title for id, group in shown_groups(collection).items()}
    rows = {name: (one.title, titles.get(one.group), one.fields) for name, one in by_name(collection).items()}
    return rows, browsing.skipped(collection), table_sources.listed(collection)


def excel_copy(workspace, collection, tmp_path):
    exporting.export(workspace, collection, ".xlsx", tmp_path / "out.xlsx")
    return openpyxl.load_workbook(tmp_path / "out.xlsx").worksheets[0]


@pytest.fixture
def january(workspace, create):
    """The fourth customer's row is titled and placed by hand."""
    collection = add(workspace, create(), {"góp ý.csv": as_csv([*customers(0, 20), ["KH20", "", "Nên mở sớm"]])}, k=4)
    edits.rename_document(collection, 4, "Của tôi")
    edits.move(collection, [4], None, "Riêng")
    return collection


def corrected(collection):
    own = [id for id, group in shown_groups(collection).items() if group.title == "Riêng"]
    found = by_customer(collection).items()
    titled = [name for name, one in found if one.title == "Của tôi"]
    assert titled == [name for name, one in found if one.by_user and one.group in own]
    return titled


@pytest.mark.parametrize(("name", "first", "same"), [("góp ý (1).csv", 28, 0), ("bản sửa.csv", 12, 8)])
def test_a_table_with_an_earlier_name_or_earlier_rows_waits_for_an_answer(workspace, january, name, first, same):
    rows = [[f"KH{n}", f"Chưa nhận được gói số {n}", ""] for n in range(40, 49 if first > 20 else 44)]
    before, job = state(january), give(workspace, january, {name: as_csv(rows + customers(first, first + 8))})
    with pytest.raises(DocminingError, match=f"“góp ý.csv”.* {same} are in that table"):
        work(workspace, january)
    jobs.stop(january, job)
    jobs.discard(january, job)
    work(workspace, january)
    assert state(january) == before


def test_another_table_and_the_very_same_file_need_no_answer(workspace, january):
    other = as_csv([[f"KH{n}", f"Chưa nhận được gói số {n}", ""] for n in range(40, 45)])
    for name in "khác.csv", "lại.csv":
        add(workspace, january, {name: other})
    assert (january.size(), january["unchanged"]) == (25, 5)


def test_next_months_export_is_a_table_of_its_own(workspace, january):
    add(workspace, january, {"góp ý.csv": as_csv([*customers(28, 48), ["KH48", "", ""]])}, earlier_table="add")
    assert [item.name for item in browsing.skipped(january)] == ["góp ý (2).csv#22", "góp ý.csv#22"]
    assert (january.size(), len({one.id for one in table_sources.listed(january)})) == (40, 2)
    read_from(workspace, january, "Đề nghị")
    read_from(workspace, january, "Ý kiến")
    assert (january.size(), corrected(january)) == (40, ["KH3"])


def test_replacing_with_other_customers_moves_no_correction_to_them(workspace, january):
    add(workspace, january, {"góp ý.csv": as_csv(customers(29, 49))}, earlier_table="replace")
    assert set(by_customer(january)) == {f"KH{n}" for n in range(29, 49)}
    assert browsing.skipped(january) == []


def test_a_newer_copy_keeps_each_row_once_and_in_its_place(workspace, january):
    before, rows = by_customer(january), customers(0, 24)
    rows[3][1] += " nhé"
    add(workspace, january, {"góp ý.csv": as_csv(rows, ["Xử lý"])}, earlier_table="replace")
    add(workspace, january, {"góp ý.csv": as_csv(rows[::-1], ["Xử lý"])}, earlier_table="replace")
    after = by_customer(january)
    assert (january.size(), len(table_sources.listed(january)), corrected(january)) == (24, 1, ["KH3"])
    assert all(after[name].group == one.group for name, one in before.items())


def test_rows_that_differ_only_in_their_number_keep_their_order_and_are_not_counted_as_new(workspace, create):
    rows = [*customers(0, 8), *[["", "Tốt", ""]] * 3]
    collection = add(workspace, create(), {"a.csv": as_csv(rows)})
    edits.rename_document(collection, by_name(collection)["a.csv#11"].id, "Của tôi")
    job = give(workspace, collection, {"a.csv": as_csv(customers(8, 12) + rows)}, earlier_table="replace")
    work(workspace, collection)
    assert [name for name, one in by_name(collection).items() if one.title == "Của tôi"] == ["a.csv#15"]
    assert browsing.added_by(collection, job) == (4, 0, 0, 11)


@pytest.mark.parametrize("kind", ["groups", "categories"])
def test_removed_rows_stay_out_of_every_newer_copy(workspace, create, kind):
    rows = [["wqname", SECRET, ""], *customers(0, 8), *[["", "Tốt", ""]] * 2]
    collection = add(workspace, create(kind), {"a.csv": as_csv(rows)})
    erasing.remove(collection, [by_name(collection)[name].id for name in ("a.csv#2", "a.csv#12")])
    work(workspace, collection)
    for new, more in (2, []), (4, ["Xử lý"]):
        job = give(
            workspace, collection, {"a.csv": as_csv(customers(8, 8 + new) + rows, more)}, earlier_table="replace"
        )
        work(workspace, collection)
        assert browsing.added_by(collection, job)[:3] == (2, 0, 2)
        left_out = [(item.name, item.message.code) for item in browsing.skipped(collection)]
        assert left_out == [(f"a.csv#{new + row}", "removed_row") for row in (2, 12)]
        assert (collection.size(), traces(workspace)) == (9 + new, [])
    others = [[f"KH{n}", f"Chưa nhận được gói số {n}", ""] for n in range(40, 49)]
    add(workspace, collection, {"a.csv": as_csv(others + rows[-2:])}, earlier_table="replace")
    assert (collection.size(), browsing.skipped(collection)) == (11, [])


def test_going_back_to_a_column_brings_back_named_groups_and_corrections(workspace, january):
    edits.rename_document(january, by_customer(january)["KH4"].id, "Không đề nghị gì")
    edits.rename_group(january, by_customer(january)["KH5"].group, "Chất vải")
    before = state(january)[0]
    read_from(workspace, january, "Đề nghị")
    assert {"KH20", "KH3"} <= by_customer(january).keys() - {"KH4"}
    read_from(workspace, january, "Ý kiến")
    after = state(january)[0]
    assert {name: row[0] for name, row in after.items()} == {name: row[0] for name, row in before.items()}
    assert all(after[name][1] == row[1] for name, row in before.items() if row[1] in ("Chất vải", "Riêng"))


def test_a_complaint_that_the_user_marked_goes_with_its_row(workspace, january):
    def complaints():
        return [one.fields["Khách"] for one in exporting.as_result(january).documents if one.complaints]

    praise = by_customer(january)["KH5"]
    assert "KH5" not in complaints()
    comment_topics.set_complaint(january, praise.id, praise.group, True)
    add(workspace, january, {"góp ý.csv": as_csv(customers(0, 24)[::-1])}, earlier_table="replace")
    assert "KH5" in complaints()
    for column in "Đề nghị", "Ý kiến":
        read_from(workspace, january, column)
    assert "KH5" in complaints()


def test_an_edit_while_the_column_is_read_keeps_the_earlier_ones(workspace, january):
    def edit(stage, done, total):
        if stage == "saving":
            edits.rename_group(january, by_customer(january)["KH0"].group, "Giao nhận")

    table_sources.reread(january, "Đề nghị")
    work(workspace, january, edit)
    assert corrected(january) == ["KH3"]


def test_a_list_keeps_its_corrections_under_another_column(workspace, create):
    rows = add(workspace, create("categories"), {"a.csv": as_csv(customers(0, 8))})
    for name in "KH0", "KH4":
        categorising.correct(rows, by_customer(rows)[name].id, "Xe")
    for column, expected in ("Đề nghị", ["KH0"]), ("Ý kiến", ["KH0", "KH4"]):
        read_from(workspace, rows, column)
        found = by_customer(rows)
        assert [name for name in found if categorising.verdicts(rows, [found[name].id])[0].corrected] == expected


def test_the_column_is_remembered_and_a_table_without_it_stays(workspace, create):
    collection = add(
        workspace, create(), {"b.csv": "STT,Đề nghị,Ý kiến\n1,,Giá vàng tăng mạnh\n2,,Đội tuyển thắng lớn\n"}
    )
    with pytest.raises(DocminingError, match="no text in the column"):
        table_sources.reread(collection, "Đề nghị")
    read_from(workspace, add(workspace, collection, {"a.csv": as_csv(customers(0, 8))}), "Đề nghị")
    add(workspace, collection, {"c.csv": as_csv([["KH9", "Hàng đẹp hơn ảnh chụp", "Gói kỹ hơn"]] * 3)})
    columns = {one.name: one.column for one in table_sources.listed(collection)}
    assert columns == {"a.csv": "Đề nghị", "b.csv": "Ý kiến", "c.csv": "Đề nghị"}


@pytest.mark.parametrize("given_as", ["xlsx", "jsonl", "zip", "folder"])
def test_an_erased_row_leaves_its_file_and_the_column_can_still_be_changed(workspace, create, given_as):
    rows = [["wqname", SECRET, "Zyxquorb"], *customers(0, 8)]
    lines = "".join(f'{{"Khách": "{who}", "Ý kiến": {said!r}, "Đề nghị": "{asked}"}}\n' for who, said, asked in rows)
    other = {"tin.txt": "Giá vàng tăng mạnh"}
    files = {
        "xlsx": {"a.xlsx": as_xlsx(rows, lambda book: book.create_sheet("Nổi bật").append([SECRET]))},
        "jsonl": {"a.jsonl": lines.replace("'", '"')},
        "zip": {"a.zip": zipped({"a.csv": as_csv(rows)} | other)},
        "folder": {"Hồ sơ/a.zip": zipped({"a.csv": as_csv(rows)} | other)},
    }[given_as]
    collection = add(workspace, create(), files, text_column=None if given_as == "folder" else "Ý kiến")
    for id in table_sources.read_whole(collection):
        table_sources.read_rows(collection, id)
        work(workspace, collection)
    erasing.remove(collection, [one.id for one in by_name(collection).values() if one.fields.get("Khách") == "wqname"])
    work(workspace, collection)
    assert traces(workspace) == []
    assert not {path.read_bytes() for path in collection.files.iterdir()} & set(files.values())  # which are packed
    read_from(workspace, collection, "Đề nghị")
    texts = [one.text for one in browsing.details(collection).values() if one.row]
    assert (texts, table_sources.read_whole(collection)) == ([asked for _, _, asked in rows[1:] if asked], {})


def test_a_row_that_was_parked_and_came_again_changed_is_erased_whole(workspace, create):
    collection = add(workspace, create(), {"a.csv": as_csv([["KH9", SECRET, ""], *customers(0, 8)])})
    read_from(workspace, collection, "Đề nghị")
    add(
        workspace, collection, {"a.csv": as_csv([*customers(0, 8), ["KH9", SECRET, "Mở sớm"]])}, earlier_table="replace"
    )
    erasing.remove(collection, [by_customer(collection)["KH9"].id])
    work(workspace, collection)
    assert traces(workspace) == []


def test_the_excel_copy_keeps_links_notes_and_the_other_rows(workspace, create, tmp_path):
    def decorate(book):
        sheet = book.active
        sheet.merge_cells("B2:B4")
        for row in 2, 3:
            sheet.cell(row, 1).hyperlink = f"https://shop.test/đơn?số={row}#chi-tiet"
            sheet.cell(row, 3).comment = Comment(f"Đã gọi lại {row} lần", "Văn thư")

    collection = add(workspace, create(), {"a.xlsx": as_xlsx([*customers(0, 8), ["KH8", "", "Mở sớm"]], decorate)})
    assert excel_copy(workspace, collection, tmp_path)["C2"].comment.text == "Đã gọi lại 2 lần"
    erasing.remove(collection, [by_name(collection)["a.xlsx#2"].id])
    work(workspace, collection)
    sheet = excel_copy(workspace, collection, tmp_path)
    assert not any(cell.value or cell.comment or cell.hyperlink for cell in sheet[2])
    assert (sheet["A3"].value, sheet["B3"].value, sheet["D10"].value) == (2, "KH0", "Mở sớm")
    assert (sheet["A3"].hyperlink.target, sheet["A3"].hyperlink.location) == ("https://shop.test/đơn?số=3", "chi-tiet")
    assert (sheet["C3"].comment.text, sheet.row_dimensions[2].hidden) == ("Đã gọi lại 3 lần", True)


def test_a_lookup_sheet_and_our_own_reports_are_not_comments(workspace, create, tmp_path):
    def more(book):
        book.active.title = "Summary"
        branches, late = book.create_sheet("Chi nhánh"), book.create_sheet("Gửi muộn")
        for line in ["Mã", "Tên chi nhánh"], ["HN", "Cửa hàng phố Huế"], ["SG", "Cửa hàng chợ Lớn"], ["HP", "Kho cảng"]:
            branches.append(line)
        for line in ["STT", "Góp ý"], [1, "Hộp bị móp một góc"], [2, "Áo rộng hơn bảng cỡ"]:
            late.append(line)

    collection = add(workspace, create(), {"a.xlsx": as_xlsx(customers(0, 20), more)})
    assert [(item.name, item.message.code) for item in browsing.skipped(collection)] == [
        ("a.xlsx#Chi nhánh", "lookup_sheet")
    ]
    excel_copy(workspace, collection, tmp_path)
    again = add(workspace, create(), {"báo cáo.xlsx": (tmp_path / "out.xlsx").read_bytes()})
    assert (again.size(), {item.message.code for item in browsing.skipped(again)}) == (22, {"report_sheet"})


@dataclass
class Expected:
    """The rows of each table by its name, and the user's corrections by customer."""

    tables: dict = field(default_factory=dict)
    column: str = "Ý kiến"
    titles: dict = field(default_factory=dict)
    groups: dict = field(default_factory=dict)

    def check(self, collection):
        at = HEADER.index(self.column) - 1
        rows = {f"{name}#{n}": row for name, rows in self.tables.items() for n, row in enumerate(rows, 2) if row}
        shown, titles = by_name(collection), {id: one.title for id, one in shown_groups(collection).items()}
        assert Counter([*shown, *(item.name for item in browsing.skipped(collection))]) == Counter(list(rows))
        assert (collection.size(), set(shown)) == (len(shown), {name for name, row in rows.items() if row[at]})
        for name, one in shown.items():
            customer = rows[name][0]
            assert [cells_of(browsing.details(collection)[one.id])[column] for column in HEADER[1:]] == rows[name]
            assert (one.title if one.title_source == "user" else None) == self.titles.get(customer)
            assert (titles[one.group] if one.by_user else None) == self.groups.get(customer)


@pytest.mark.parametrize("seed", range(3))
def test_each_row_is_there_once_and_keeps_its_own_corrections_whatever_is_done(workspace, create, seed):
    chance, collection, expected, made = random.Random(seed), create(), Expected(), 0

    def fresh(count):
        nonlocal made
        made += count
        return [
            [who, f"{said}, đơn {who}", asked and f"{asked} cho {who}"]
            for who, said, asked in customers(made - count, made)
        ]

    def cancel(stage, done, total):
        if stage == "saving":
            raise KeyboardInterrupt

    for step in range(16):
        action = chance.choice(["add", "replace", "replace", "column", "column", "remove"]) if step else "add"
        after, column = dict(expected.tables), expected.column
        if action == "add":
            name = f"góp ý ({len(after) + 1}).csv" if after else "góp ý.csv"
            after[name] = fresh(8)
            job = give(workspace, collection, {"góp ý.csv": as_csv(after[name])}, earlier_table="add")
        elif action == "replace":
            name = chance.choice(list(after))
            after[name] = rows = [row for row in after[name] if row] + fresh(2)
            chance.shuffle(rows)
            more = [f"Xử lý {step}"] * chance.randrange(2)
            job = give(workspace, collection, {name: as_csv(rows, more)}, earlier_table="replace")
        elif action == "column":
            job = table_sources.reread(collection, column := HEADER[5 - HEADER.index(column)])
        else:
            one = chance.choice(list(by_name(collection).values()))
            name = one.name.partition("#")[0]
            after[name] = [row and (row if row[0] != one.fields["Khách"] else None) for row in after[name]]
            job = erasing.remove(collection, [one.id]).job
        if step and action != "remove" and chance.random() < 0.25:
            with pytest.raises(KeyboardInterrupt):
                work(workspace, collection, cancel)
            jobs.stop(collection, job)
            expected.check(collection)
            jobs.discard(collection, job)
        else:
            expected.tables, expected.column = after, column
        work(workspace, collection)
        expected.check(collection)
        for customer, one in chance.choices(sorted(by_customer(collection).items()), k=2):
            edits.rename_document(
                collection, one.id, expected.titles.setdefault(customer, f"Tiêu đề {step} {customer}")
            )
        expected.groups[customer] = f"Nhóm {step}"
        edits.move(collection, [one.id], None, f"Nhóm {step}")
