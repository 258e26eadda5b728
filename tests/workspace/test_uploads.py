import io
import zipfile

import pytest
from workspace.driving import add, by_name, give, work, zipped

from docmining.errors import DocminingError
from docmining.values.progress import no_progress
from docmining.workspace import exporting
from docmining.workspace.adding import regrouping, uploads
from docmining.workspace.database import jobs
from docmining.workspace.database.jobs import Options
from docmining.workspace.database.snapshot import snapshot
from docmining.workspace.database.stored_documents import Stored, shown_ids
from docmining.workspace.queries import browsing, search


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
    return uploads.receive(collection, uploads.Batch(paths), Options(), job, more)


def test_an_unread_file_stays_listed_when_another_folder_has_its_name(workspace, collection, texts):
    add(workspace, collection, {"2023/Báo cáo.txt": "", "2023/Đơn.txt": ""})
    add(workspace, collection, {"2024/Báo cáo.txt": texts["du-lich-01.txt"], "2024/Đơn.txt": ""})
    assert skipped(collection) == ["2024/Đơn.txt", "Báo cáo.txt", "Đơn.txt"]
    assert "2024/Báo cáo.txt" in by_name(collection)
    add(workspace, collection, {"2023/Báo cáo.txt": texts["du-lich-02.txt"]})
    assert skipped(collection) == ["2024/Đơn.txt", "Đơn.txt"]


def test_a_skipped_file_stays_listed_when_a_namesake_comes_by_itself(workspace, collection, texts):
    for content in b"%PDF-1.4 one", b"%PDF-1.4 other", b"%PDF-1.4 one":
        add(workspace, collection, {"scan.pdf": content})
    add(workspace, collection, {"2023/Đơn.txt": "", "2023/Thư.txt": ""})
    add(workspace, collection, {"Đơn.txt": texts["du-lich-01.txt"], "scan.pdf": "{\\rtf1 Gia vang tang}"})
    assert skipped(collection) == ["Thư.txt", "scan (2).pdf", "scan.pdf", "Đơn.txt"]
    browsing.clear_skipped(collection, "scan.pdf")
    assert skipped(collection) == ["Thư.txt", "scan (2).pdf", "Đơn.txt"]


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
    job = send(workspace, collection, first, uploads.receive(collection, uploads.Batch(), Options(), more=True), True)
    jobs.retry(collection, job, Options())
    work(workspace, collection)
    rest = send(workspace, collection, second, job, True)
    assert not uploads.abandon(collection, job)
    send(workspace, collection, {}, rest, False)
    work(workspace, collection)
    assert set(by_name(collection)) == {*first, *second}


def test_a_batch_that_arrives_after_cancelling_creates_nothing(workspace, create):
    job = uploads.receive(collection := create(), uploads.Batch(), Options(), more=True)
    assert uploads.abandon(collection, job)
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
    again = regrouping.encode(Stored(collection, ids), ids, Options(), no_progress)
    assert at_once.corpus.entries == again.corpus.entries
    assert (at_once.titles, at_once.texts.keys.tolist()) == (again.titles, again.texts.keys.tolist())


def test_a_mended_file_that_is_given_for_a_skipped_one_takes_it_off_the_list(workspace, collection, texts):
    for content in b"%PDF-1.4 one", b"%PDF-1.4 other":
        add(workspace, collection, {"scan.pdf": content})
    add(workspace, collection, {"vẫn hỏng.pdf": b"%PDF-1.4 third"}, mends="scan (2).pdf")
    assert skipped(collection) == ["scan.pdf", "vẫn hỏng.pdf"]
    add(workspace, collection, {"bản mới.txt": texts["du-lich-01.txt"]}, mends="vẫn hỏng.pdf")
    assert (skipped(collection), "bản mới.txt" in by_name(collection)) == (["scan.pdf"], True)
