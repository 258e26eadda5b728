import io
import zipfile
from dataclasses import replace

import docx
import openpyxl
import pytest
from workspace.driving import add, by_name, work
from workspace.notices import as_pdf, notice
from workspace.test_storage import named, unpacked

from docmining.errors import UsageError
from docmining.values.records import Record
from docmining.workspace import exporting
from docmining.workspace.adding import rereading
from docmining.workspace.database import text_index
from docmining.workspace.database.stored_documents import Stored, stored_record
from docmining.workspace.editing import edits, history, registering
from docmining.workspace.queries import browsing, search

FILES = {
    "đủ.pdf": as_pdf(notice("5/TB-UBND", 5, "cấp nước sạch")),
    "ghi chú.txt": "Chiều nay nhớ mua thêm giấy in và mực cho văn phòng.",
    "thiếu.txt": notice("", "", "tiêm phòng cho đàn gia súc"),
    "tập.pdf": as_pdf(notice("7/TB-UBND", 7, "làm đường liên thôn"), "Danh sách các hộ góp công", "Bản vẽ tuyến đường"),
}
FILES["bản sao.txt"] = FILES["thiếu.txt"]


@pytest.fixture
def office(workspace, create):
    return add(workspace, create(), FILES, k=2)


def entry(collection, name, page=1):
    return registering.entry_at(collection, by_name(collection)[name].id, page)


def correct(collection, name, page=1, checked=None, **typed):
    return registering.set_record(collection, by_name(collection)[name].id, typed, page, checked)


def read_as(collection, name, **changes):
    """As if the reader had found this."""
    id = by_name(collection)[name].id
    text_index.store(collection, {id: text_index.row_of(replace(Stored(collection, [id])[0], **changes))})
    if "record" in changes:
        collection.run("UPDATE documents SET record = ? WHERE id = ?", stored_record(changes["record"]), id)
    collection.run("UPDATE documents SET is_outdated = 1 WHERE id = ?", id)
    collection.touch(contents=True)


def exported(workspace, collection, suffix, **choices):
    exporting.export(workspace, collection, suffix, path := workspace.scratch(), **choices)
    return io.BytesIO(path.read_bytes())


def test_papers_that_lack_something_come_first_and_checked_ones_last(office):
    def order():
        return [browsing.details(office)[one.document].record.number for one in registering.entries(office)]

    assert registering.entries(office)[0].lacking == ("number", "date", "pages")
    assert order()[:2] == [None, None]
    assert sorted(order()[2:]) == ["5/TB-UBND", "7/TB-UBND"]
    correct(office, "thiếu.txt", checked=True, number="6/TB-UBND")
    assert order()[-1] == by_name(office)["bản sao.txt"].record.number == "6/TB-UBND"


def test_a_save_keeps_what_the_reader_finds_later_in_the_other_fields(office):
    correct(office, "thiếu.txt", number="6/TB-UBND", kind="")
    read_as(office, "thiếu.txt", record=Record("Báo cáo", "8/BC", "2024-03-06", 2024))
    assert entry(office, "thiếu.txt").record == Record(None, "6/TB-UBND", "2024-03-06", 2024)


def test_a_suggestion_is_not_printed_until_it_is_accepted_and_stays_away_once_refused(workspace, office):
    def printed():
        tables = docx.Document(exported(workspace, office, ".docx", register=True)).tables
        return {cell.text for table in tables for row in table.rows for cell in row.cells}

    for name in "thiếu.txt", "bản sao.txt":
        read_as(office, name, suggested=Record(number="61/TB-UBND", date="2024-03-06"))
    assert entry(office, "thiếu.txt").suggested.number == "61/TB-UBND"
    assert not {"61/TB-UBND", "06/03/2024"} & printed()
    correct(office, "thiếu.txt", date="")
    correct(office, "thiếu.txt", **registering.with_accepted(office, by_name(office)["thiếu.txt"].id, 1, {}))
    assert {"61/TB-UBND", "06/03/2024"} & printed() == {"61/TB-UBND"}


def test_a_corrected_subject_corrects_the_title_the_search_and_the_name_in_the_zip(workspace, office):
    before = by_name(office)["đủ.pdf"]
    correct(office, "đủ.pdf", subject="Về việc khoan giếng")
    assert by_name(office)["đủ.pdf"].title == "Thông báo về việc khoan giếng"
    assert search.search(office, "khoan gieng").ids == [before.id]
    with zipfile.ZipFile(exported(workspace, office, ".zip", layout="{number} {title}")) as archive:
        assert "5-TB-UBND Thông báo về việc khoan giếng.pdf" in archive.namelist()
    history.undo(office)
    assert by_name(office)["đủ.pdf"] == before
    edits.rename_document(office, before.id, "Tên của tôi")
    correct(office, "đủ.pdf", subject="Về việc khoan giếng")
    assert by_name(office)["đủ.pdf"].title == "Tên của tôi"


def test_a_subject_or_a_kind_that_is_struck_out_leaves_the_title_too(office):
    correct(office, "đủ.pdf", subject="")
    assert by_name(office)["đủ.pdf"].title == "Thông báo"
    correct(office, "đủ.pdf", kind="")
    assert by_name(office)["đủ.pdf"].title == "đủ.pdf"


@pytest.mark.parametrize("typed", ["Uỷ ban nhân dân xã Tân Lập", "UỶ BAN NHÂN DÂN XÃ TÂN LẬP", "ubnd xa tan lap"])
def test_an_issuer_has_one_spelling(office, typed):
    correct(office, "ghi chú.txt", issuer=typed)
    assert list(registering.issuers(office)) == [registering.suggested_office(office)] == ["Ủy ban nhân dân xã Tân Lập"]


def test_an_issuer_that_differs_in_an_accent_is_another(office):
    correct(office, "ghi chú.txt", issuer="Ủy ban nhân dân xã Tân Láp")
    assert len(registering.issuers(office)) == 2


def test_the_user_can_part_a_file_into_papers_and_join_them_again(office):
    def pages():
        id = by_name(office)["tập.pdf"].id
        return sorted((one.page, one.record.pages) for one in registering.entries(office, [id]))

    correct(office, "tập.pdf", page=2, kind="danh sách")
    assert (pages(), entry(office, "tập.pdf", 2).record.kind) == ([(1, 1), (2, 2)], "Danh sách")
    registering.join_paper(office, by_name(office)["tập.pdf"].id, 2)
    assert pages() == [(1, 3)]
    with pytest.raises(UsageError, match="no page 4"):
        correct(office, "tập.pdf", page=4)


def test_an_earlier_releases_records_are_read_again_and_the_corrections_stay(workspace, office):
    read_as(office, "đủ.pdf", record=Record("Chỉ thị", None, None, None, "Độc lập", "Sai"))
    read_as(office, "thiếu.txt", record=Record())
    correct(office, "đủ.pdf", number="55/TB")
    work(workspace, office)
    found = entry(office, "đủ.pdf").record
    assert (found.kind, found.number, found.date) == ("Thông báo", "55/TB", "2024-03-05")
    assert entry(office, "thiếu.txt").record.kind == "Thông báo"


def test_the_upgrade_has_the_records_read_again(tmp_path):
    workspace = unpacked("version-2.zip", tmp_path / "old")
    with workspace.held(), named(workspace, "Hồ sơ") as collection, named(workspace, "Bảng") as table:
        assert (len(rereading.outdated_records(collection)), rereading.outdated_records(table)) == (
            collection.size(),
            [],
        )
        work(workspace, collection)
        assert (rereading.outdated_records(collection), by_name(collection)["a1b2c3d4e5.txt"].record.number) == (
            [],
            "21/QĐ-UBND",
        )


def test_a_citation_is_told_from_its_namesakes_by_its_date(workspace, create):
    files = {
        "2023.txt": notice("05/TB-UBND", 5, "thu phí chợ", year=2023),
        "2024.txt": notice("5/TB-UBND", 9, "nạo vét kênh"),
        "2025.txt": notice("8/TB-UBND", 9, "trồng cây", year=2025),
        "rõ.txt": notice("20/TB-UBND", 20, "hoãn việc", "Theo Thông báo số 5/TB-UBND ngày 05/3/2023, xã hoãn việc."),
        "mờ.txt": notice("21/TB-UBND", 21, "nhắc việc", "Xã nhắc các thôn làm theo số 5/TB-UBND và số 8/TB-UBND."),
    }
    collection = add(workspace, create(), files, k=2)
    ids = {name: one.id for name, one in by_name(collection).items()}

    def links(name):
        return [
            [(one.document, one.is_sure) for one in side] for side in registering.references_of(collection, ids[name])
        ]

    assert links("rõ.txt") == [[(ids["2023.txt"], True)], []]
    assert links("mờ.txt") == [[(ids["2024.txt"], True), (ids["2023.txt"], False)], []]
    assert links("2023.txt") == [[], [(ids["mờ.txt"], False), (ids["rõ.txt"], True)]]


def test_a_dossier_keeps_its_number_when_another_outgrows_it(workspace, office):
    def headings():
        paragraphs = docx.Document(exported(workspace, office, ".docx", register=True)).paragraphs
        return [one.text for one in paragraphs if "hồ sơ:" in one.text]

    edits.move(office, [by_name(office)["đủ.pdf"].id], None, "Nước sạch")
    before, later = headings(), {f"{n}.txt": notice(f"{n}/TB-UBND", n, f"cấp nước sạch đợt {n}") for n in range(11, 17)}
    add(workspace, office, later)
    edits.move(office, [by_name(office)[name].id for name in later], by_name(office)["đủ.pdf"].group)
    assert headings() == before
    assert [one.id for one in exporting.as_fitted(office).groups if one.title == "Nước sạch"] == [len(before) // 2]
    assert openpyxl.load_workbook(exported(workspace, office, ".xlsx")).active.title == "Register"


@pytest.mark.parametrize("is_later", [False, True])
def test_a_draft_stays_one_beside_a_copy_whose_name_does_not_say_so(workspace, create, is_later):
    text, name = notice("", "", "nạo vét kênh mương"), "Dự thảo thông báo nạo vét kênh.txt"
    collection = add(workspace, create(), FILES | {name: text} | ({} if is_later else {"x1.txt": text}))
    add(workspace, collection, {"x1.txt": text})
    assert [entry(collection, one).record.draft for one in (name, "x1.txt")] == [True, True]
    rereading.read_records_again(collection, [by_name(collection)[one].id for one in (name, "x1.txt")], lambda *_: None)
    assert entry(collection, name).record.draft


def test_papers_that_the_user_gives_different_numbers_are_no_longer_versions(workspace, create):
    def versions():
        shown = [one.name for one in by_name(collection).values() if one.version_of]
        assert shown == [one.name for one in exporting.as_result(collection).documents if one.version_of]
        return shown

    text = notice("", "", "nạo vét kênh mương")
    collection = add(workspace, create(), FILES | {"kênh 1.txt": text, "kênh 2.txt": text + "\n"})
    assert versions() == ["kênh 1.txt"]
    correct(collection, "kênh 1.txt", number="8/TB-UBND")
    edit = correct(collection, "kênh 2.txt", number="9/TB-UBND")
    assert versions() == []
    history.undo(collection, edit)
    assert versions() == ["kênh 1.txt"]
