import io
import zipfile
from pathlib import Path

import pytest
from workspace.driving import add, by_name, give, work, zipped

from docmining.errors import DocminingError
from docmining.values.progress import no_progress
from docmining.workspace import (
    browsing,
    categorising,
    edits,
    erasing,
    exporting,
    grouping,
    intake,
    jobs,
    search,
    tables,
)
from docmining.workspace.documents import Stored, shown_ids
from docmining.workspace.groups import shown_groups
from docmining.workspace.options import Options
from docmining.workspace.snapshot import snapshot


def table(texts, first=0, last=12):
    rows = [
        f'{n % 5 + 1},"{text.splitlines()[0]}","{text.splitlines()[-1].replace(chr(34), "")}"\n'
        for n, text in enumerate(list(texts.values())[::3])
    ]
    return "Sao,Tiêu đề,Nội dung\n" + "".join(rows[first:last])


def skipped(collection):
    return sorted(item.name for item in browsing.skipped(collection))


def send(workspace, collection, files, job, more):
    paths = [(name, workspace.scratch()) for name in files]
    for name, path in paths:
        path.write_text(files[name], "utf-8")
    return intake.receive(collection, intake.Batch(paths), Options(), job, more)


def test_an_unread_file_stays_listed_when_another_folder_has_its_name(workspace, collection, texts):
    add(workspace, collection, {"2023/Báo cáo.txt": "", "2023/Đơn.txt": ""})
    add(workspace, collection, {"2024/Báo cáo.txt": texts["du-lich-01.txt"], "2024/Đơn.txt": ""})
    assert skipped(collection) == ["2024/Đơn.txt", "Báo cáo.txt", "Đơn.txt"]
    assert "2024/Báo cáo.txt" in by_name(collection)
    add(workspace, collection, {"2023/Báo cáo.txt": texts["du-lich-02.txt"]})
    assert skipped(collection) == ["2024/Đơn.txt", "Đơn.txt"]


def test_adding_a_folder_again_stores_only_what_is_new_or_changed(workspace, create, texts):
    files = {f"Hồ sơ/{name}": text for name, text in list(texts.items())[:6]}
    files["Hồ sơ/gói.zip"] = zipped({"trong.txt": texts["du-lich-01.txt"]})
    collection = add(workspace, create(), files)
    files |= {"Hồ sơ/bong-da-01.txt": texts["bong-da-01.txt"] + " Hết.", "Hồ sơ/mới.txt": texts["du-lich-02.txt"]}
    job = give(workspace, collection, files)
    work(workspace, collection)
    assert browsing.added_by(collection, job) == (2, 0, 0, 6)
    assert len(list(collection.files.iterdir())) == 9 + 1  # and the fitted result


def test_an_upload_that_another_tab_went_on_with_loses_nothing(workspace, create, texts):
    collection, (first, second) = create(), ({name: texts[name]} for name in ("bong-da-01.txt", "nau-an-01.txt"))
    job = send(workspace, collection, first, intake.receive(collection, intake.Batch(), Options(), more=True), True)
    jobs.retry(collection, job, Options())
    work(workspace, collection)
    rest = send(workspace, collection, second, job, True)
    assert not intake.abandon(collection, job)
    send(workspace, collection, {}, rest, False)
    work(workspace, collection)
    assert set(by_name(collection)) == {*first, *second}


def test_a_batch_that_arrives_after_cancelling_creates_nothing(workspace, create):
    job = intake.receive(collection := create(), intake.Batch(), Options(), more=True)
    assert intake.abandon(collection, job)
    with pytest.raises(DocminingError, match="already ended"):
        send(workspace, collection, {"muộn.txt": "Giá vàng"}, job, False)


def test_an_unnamed_collection_is_named_after_its_folder_or_site(workspace, texts):
    with workspace.create() as collection:
        assert add(workspace, collection, {"Công văn/a.txt": texts["bong-da-01.txt"]})["name"] == "Công văn"
    with workspace.create() as collection:
        give(workspace, collection, links=["https://www.bao.test/rss", "bao.test/tin?trang=2"])
        assert collection["name"] == "bao.test"


def test_tables_are_rows_unless_they_come_in_a_folder_or_among_other_files(workspace, create, texts):
    both = {"a.csv": table(texts, 0, 5), "b.csv": table(texts, 5, 9)}
    assert add(workspace, create(), both).size() == 9
    assert add(workspace, create(), {f"thư mục/{name}": text for name, text in both.items()}).size() == 2
    assert add(workspace, create(), both | {"c.txt": texts["bong-da-01.txt"]}).size() == 3


def test_the_column_can_be_changed_and_is_remembered(workspace, create, texts):
    collection = add(workspace, create(), {"a.csv": table(texts)}, k=3)
    [shown] = tables.listed(collection)
    assert (shown.column, shown.columns, len(shown.rows)) == ("Nội dung", ("Sao", "Tiêu đề", "Nội dung"), 5)
    edits.move(collection, [1], None, "Riêng")
    edits.rename_document(collection, 1, "Của tôi")
    names = list(by_name(collection))

    tables.reread(collection, "Tiêu đề")
    work(workspace, collection)
    first = by_name(collection)[names[0]]
    assert list(by_name(collection)) == names
    assert browsing.text_of(collection, first.id) == texts["bong-da-01.txt"].splitlines()[0]
    assert shown_groups(collection)[first.group].title == "Riêng"
    assert first.title == "Của tôi"

    add(workspace, collection, {"b.csv": table(texts, 12, 20)})
    assert [one.column for one in tables.listed(collection)] == ["Tiêu đề"] * 2
    tables.reread(collection, "Nội dung")
    work(workspace, collection)
    assert ([one.column for one in tables.listed(collection)], collection.size()) == (["Nội dung"] * 2, 20)


def test_another_column_keeps_a_lists_corrections_and_the_names_of_two_tables_of_one_name(workspace, create, texts):
    rows = add(workspace, create("categories"), {"a.csv": table(texts, 0, 3)})
    names = list(by_name(add(workspace, rows, {"a.csv": table(texts, 3, 6)})))
    categorising.correct(rows, 4, "Xe")
    tables.reread(rows, "Tiêu đề")
    work(workspace, rows)
    verdicts = categorising.verdicts(rows, shown_ids(rows))
    assert [one.name for one in verdicts] == names
    assert [(one.name, one.category) for one in verdicts if one.corrected] == [(names[3], "Xe")]


def test_a_table_with_nothing_in_the_new_column_stays_as_it_is(workspace, create, texts):
    untitled = "STT,Tiêu đề,Nội dung\n1,,Giá vàng tăng mạnh\n2,,Đội tuyển thắng lớn\n"
    collection = add(workspace, create(), {"b.csv": untitled})
    with pytest.raises(DocminingError, match="no text in the column"):
        tables.reread(collection, "Tiêu đề")
    tables.reread(add(workspace, collection, {"a.csv": table(texts)}), "Tiêu đề")
    work(workspace, collection)
    assert {one.name: one.column for one in tables.listed(collection)} == {"a.csv": "Tiêu đề", "b.csv": "Nội dung"}


def test_a_table_that_is_given_again_is_known_by_its_new_file(workspace, create, texts):
    collection = create()
    for _ in range(2):
        add(workspace, collection, {"a.csv": table(texts)})
        assert Path(browsing.details(collection)[1].row.table.path).exists()


def test_a_sheet_that_has_grown_adds_its_new_rows_and_stays_one_table(workspace, create, texts):
    collection = add(workspace, create(), {"a.csv": table(texts)})
    add(workspace, collection, {"a.csv": table(texts, 0, 15)})
    assert (collection.size(), len(tables.listed(collection))) == (15, 1)


def test_a_table_is_not_read_again_once_a_row_is_erased_or_from_a_zip(workspace, create, texts):
    collection = add(workspace, create(), {"a.csv": table(texts)})
    erasing.remove(collection, [1])
    tables.listed(collection)  # as the page does that is shown before the erasing
    work(workspace, collection)
    in_a_zip = add(workspace, create(), {"a.zip": zipped({"a.csv": table(texts)})}, text_column="Nội dung")
    for one in collection, in_a_zip:
        with pytest.raises(DocminingError, match="no longer kept"):
            tables.reread(one, "Tiêu đề")


def test_search_finds_the_other_columns(workspace, create, texts):
    collection = add(workspace, create(), {"a.csv": table(texts)})
    assert search.search(collection, "ngược dòng ở phút bù giờ").ids == [1]


def test_the_zip_holds_the_skipped_files_too(workspace, collection, tmp_path):
    add(workspace, collection, {"bản vẽ.dwg": b"AC1027", "gói.zip": zipped({"âm thanh.mp3": "ID3"})})
    exporting.export(workspace, collection, ".zip", tmp_path / "all.zip")
    with zipfile.ZipFile(io.BytesIO((tmp_path / "all.zip").read_bytes())) as archive:
        contents = {name.rpartition("/")[2]: archive.read(name) for name in archive.namelist()}
    assert (contents["bản vẽ.dwg"], contents["âm thanh.mp3"]) == (b"AC1027", b"ID3")
    browsing.clear_skipped(collection)
    assert len(list(collection.files.iterdir())) == 30 + 1


def test_words_found_while_reading_are_those_of_the_stored_texts(workspace, create, texts):
    collection = add(workspace, create(), {"hồ sơ.zip": zipped(texts | {"trống.txt": ""})})
    ids = shown_ids(collection)
    at_once = snapshot(collection).result.encoded
    again = grouping.encode(Stored(collection, ids), ids, Options(), no_progress)
    assert at_once.corpus.entries == again.corpus.entries
    assert (at_once.titles, at_once.texts.keys.tolist()) == (again.titles, again.texts.keys.tolist())
