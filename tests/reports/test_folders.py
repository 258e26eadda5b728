import io
import os
import zipfile
from dataclasses import replace

import docx
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reports.made import SKIPPED, categories

import docmining
from docmining import reports
from docmining.errors import DocminingError, UsageError
from docmining.messages import Message
from docmining.reading.listing import is_hidden
from docmining.reports.content.layouts import legal_name
from docmining.translations import translations
from docmining.values.documents import Document, Origin, Skipped
from docmining.values.records import Record
from docmining.values.results import Group, Grouping, Placement

OURS = ".docmining", "Register"
SORTED = {
    "Bóng đá sân cỏ/tin.txt": b"first",
    "Bóng đá sân cỏ/TIN (2).txt": b"second",
    "bóng đá sân cỏ (2)/vàng.txt": b"zipped",
    "Ungrouped/lạc.txt": b"lost",
}


@pytest.fixture
def result(tmp_path):
    source = tmp_path / "in"
    source.mkdir()
    for name in "first", "second", "lost":
        (source / f"{name}.txt").write_text(name)
    with zipfile.ZipFile(source / "x.zip", "w") as archive:
        archive.writestr("vàng.txt", "zipped")
    placed = [
        ("a/tin.txt", 1, Origin(str(source / "first.txt"))),
        ("b/TIN.txt", 1, Origin(str(source / "second.txt"))),
        ("x.zip/vàng.txt", 2, Origin(str(source / "x.zip"), ("vàng.txt",))),
        ("lạc.txt", None, Origin(str(source / "lost.txt"))),
    ]
    groups = Group(1, "Bóng đá: sân cỏ?", (), 2), Group(2, "bóng đá/sân cỏ", (), 1)
    return Grouping(
        groups, tuple(Placement(Document(n, "", origin=o), g, "", "heading", 0.5) for n, g, o in placed), SKIPPED
    )


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and not path.name.startswith(OURS))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_originals_are_copied_with_their_dates_and_equal_names_survive(result, tmp_path):
    os.utime(tmp_path / "in" / "first.txt", (1e9, 1e9))
    before = contents(tmp_path / "in")
    into = tmp_path / "new" / "sorted"
    assert reports.organise(result, into).copied == 4
    assert contents(into) == SORTED
    assert contents(tmp_path / "in") == before
    assert (into / "Bóng đá sân cỏ" / "tin.txt").stat().st_mtime == 1e9
    assert (into / ".docmining").is_file()


def test_running_again_finishes_a_stopped_run_and_adds_nothing_more(result, tmp_path):
    def stop(stage, done, total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        reports.organise(result, tmp_path / "out", progress=stop)
    assert len(contents(tmp_path / "out")) == 1
    for _ in range(2):
        reports.organise(result, tmp_path / "out")
        assert contents(tmp_path / "out") == SORTED


def test_a_changed_copy_is_never_overwritten(result, tmp_path):
    reports.organise(result, tmp_path / "out")
    (tmp_path / "out" / "Ungrouped" / "lạc.txt").write_text("edited")
    reports.organise(result, tmp_path / "out")
    assert contents(tmp_path / "out") == SORTED | {"Ungrouped/lạc.txt": b"edited", "Ungrouped (2)/lạc.txt": b"lost"}


def test_sorting_into_the_input_folder_hides_the_copies_and_nothing_else(result, tmp_path):
    def names():
        return [item.name for item in docmining.read(tmp_path) if isinstance(item, Document)]

    (tmp_path / "in" / "Ungrouped").mkdir()
    (tmp_path / "in" / "Ungrouped" / "lạc.txt").write_text("lost")
    before = names()
    reports.organise(result, tmp_path / "in")
    assert len(before) == 5
    assert names() == before


def test_an_original_that_has_gone_is_reported_and_the_rest_go_on(result, tmp_path):
    (tmp_path / "in" / "first.txt").unlink()
    (tmp_path / "in" / "x.zip").write_text("no longer a zip")
    done = reports.organise(result, tmp_path / "out")
    assert (done.copied, [item.name for item in done.failed]) == (2, ["a/tin.txt", "x.zip/vàng.txt"])


def test_documents_without_a_file_are_listed_in_their_folder(tmp_path):
    done = reports.organise(categories(), tmp_path)
    assert (done.folders, done.copied, done.listed) == (("Thể thao", "Unsure"), 0, 2)
    assert b"https://example.com/a" in contents(tmp_path)["Thể thao/Documents without a file.csv"]


def test_the_zip_has_the_same_layout_and_names_what_it_lacks(result):
    gone = Placement(Document("mất.txt", "", origin=Origin("no such file")), 1, "", "heading", 0.5)
    stream = io.BytesIO()
    reports.zip_originals(replace(result, documents=(*result.documents, gone)), stream)
    with zipfile.ZipFile(stream) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    missing = members.pop("Not included.txt").decode("utf-8-sig").splitlines()
    assert [line.partition(":")[0] for line in missing] == ["trống.txt", "mất.txt"]
    assert members == SORTED


def test_a_file_is_no_destination(tmp_path):
    (tmp_path / "a").touch()
    with pytest.raises(DocminingError, match="is not a folder"):
        reports.check_destination(tmp_path / "a" / "b")


@pytest.mark.parametrize(
    ("text", "name"),
    [("Con", "Con_"), ("nul.tar", "nul_.tar"), ("Con cái", "Con cái"), ("..", "_"), ("../a", "a"), ("Tp.", "Tp")],
)
def test_names_that_windows_refuses(text, name):
    assert legal_name(text, 60) == name


@given(st.text(st.characters(exclude_categories=()) | st.sampled_from("./\\: ộ"), max_size=300))
def test_any_title_gives_a_legal_visible_name(text):
    name = legal_name(text, 150)
    assert 0 < len(name.encode()) < 240
    assert not any(letter in '<>:"/\\|?*' or letter < " " for letter in name)
    assert name == name.strip().rstrip(".")
    assert not is_hidden(name)


def test_a_long_name_is_shortened_to_a_path_that_windows_opens(result, tmp_path):
    long = tuple(
        replace(one, document=replace(one.document, name="Quyết định về việc " * 12 + ".docx"))
        for one in result.documents
    )
    into = tmp_path / ("s" * max(1, 150 - len(str(tmp_path))))
    assert reports.organise(replace(result, documents=long), into).copied == 4
    copies = list(into.glob("*/Quyết định về việc *.docx"))
    assert len(copies) == 4
    assert max(len(str(path)) for path in copies) <= 259


@pytest.fixture
def papers(tmp_path):
    """Two groups, of which one has a subgroup; a duplicate, a version, and a note that has no record."""
    decision = Record("Quyết định", "17/QĐ-UBND", "2024-03-05", 2024, "Sở Y tế", "Về việc giao đất", 2)

    def placed(name, group, title, record, **more):
        (path := tmp_path / "papers" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(name.encode())
        return Placement(Document(name, "", origin=Origin(str(path)), record=record), group, title, "", 0.5, **more)

    documents = (
        placed("a/Báo cáo.docx", 1, "Giao đất", decision, subgroup=1),
        placed("b/Báo cáo.docx", 1, "Giao đất", decision, subgroup=1, duplicate_of="a/Báo cáo.docx"),
        placed("sửa.pdf", 1, "Giao lại", replace(decision, number=None, issuer="SỞ Y TẾ"), version_of="a/Báo cáo.docx"),
        placed(".NET.txt", 2, "Cài đặt máy…", Record()),
    )
    return Grouping(
        (Group(1, "Đất đai", (), 3, subgroups=(Group(1, "Giao đất", (), 2),)), Group(2, "Máy", (), 1)), documents
    )


LAYOUTS = {
    None: ["Đất đai/Giao đất/Báo cáo.docx", "Đất đai/Giao đất/Báo cáo (2).docx", "Đất đai/sửa.pdf", "Máy/.NET.txt"],
    "{year}/{group}/{number} {title}": [
        "2024/Đất đai/17-QĐ-UBND Giao đất.docx",
        "2024/Đất đai/17-QĐ-UBND Giao đất (2).docx",
        "2024/Đất đai/Giao lại.pdf",
        "Unknown year/Máy/Cài đặt máy.txt",
    ],
    "{issuer}\\{kind}": [
        "Sở Y tế/Quyết định/Báo cáo.docx",
        "Sở Y tế/Quyết định/Báo cáo (2).docx",
        "Sở Y tế/Quyết định/sửa.pdf",
        "Unknown issuer/Unknown kind/.NET.txt",
    ],
    "{year} - {number} ({name})": [
        "2024 - 17-QĐ-UBND (Báo cáo).docx",
        "2024 - 17-QĐ-UBND (Báo cáo) (2).docx",
        "2024 (sửa).pdf",
        "(.NET).txt",
    ],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_files_and_names_the_copies_in_a_folder_and_in_a_zip(papers, tmp_path, layout):
    expected = dict(zip(LAYOUTS[layout], (one.name.encode() for one in papers.documents), strict=True))
    planned = reports.organise(papers, tmp_path / "out", layout=layout, dry_run=True)
    assert not (tmp_path / "out").exists()
    for _ in range(2):
        assert reports.organise(papers, tmp_path / "out", layout=layout) == planned
        assert contents(tmp_path / "out") == expected
    reports.zip_originals(papers, stream := io.BytesIO(), layout=layout)
    with zipfile.ZipFile(stream) as archive:
        assert {name: archive.read(name) for name in archive.namelist() if not name.startswith(OURS)} == expected


@pytest.mark.parametrize("layout", ["{năm}/{cơ quan}/{số} {tiêu đề}", "{Nam}/{co\u00a0quan}/{so} {title}"])
def test_a_layouts_fields_may_be_named_in_vietnamese(papers, tmp_path, layout):
    english = reports.organise(papers, tmp_path, layout="{year}/{issuer}/{number} {title}", dry_run=True)
    assert reports.organise(papers, tmp_path, layout=layout, dry_run=True) == english


@pytest.mark.parametrize(
    "layout", ["{month}", "{year", "../{name}", "/{name}", "C:/{name}", "plain", "{name.__class__}"]
)
def test_a_layout_that_cannot_be_followed_is_refused(papers, tmp_path, layout):
    with pytest.raises(UsageError, match=r"\{year\}"):
        reports.organise(papers, tmp_path / "out", layout=layout)


def test_duplicates_are_set_aside_and_versions_are_not(papers, tmp_path):
    reports.organise(papers, tmp_path / "out", layout="{group}", duplicates_aside=True)
    aside = {name: data for name, data in contents(tmp_path / "out").items() if name.startswith("Duplicates")}
    assert aside == {"Duplicates/Đất đai/Báo cáo.docx": "b/Báo cáo.docx".encode()}


def test_a_name_that_is_taken_in_the_destination_itself_gets_a_number(papers, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "sửa.pdf").write_text("mine")
    reports.organise(papers, tmp_path / "out", layout="{name}")
    found = contents(tmp_path / "out")
    assert (found["sửa.pdf"], found["sửa (2).pdf"]) == (b"mine", "sửa.pdf".encode())


def test_skipped_files_have_a_folder_and_an_archive_stands_in_for_what_it_keeps_locked(result, tmp_path):
    film = os.urandom(3_000_000)
    (tmp_path / "phim.mp4").write_bytes(film)
    archive = tmp_path / "in" / "x.zip"
    skipped = [
        ("a/phim.mp4", Origin(str(tmp_path / "phim.mp4"))),
        ("x.zip/khóa.doc", Origin(str(archive), ("khóa.doc",))),
    ]
    result = replace(result, skipped=tuple(Skipped(name, Message("empty"), origin) for name, origin in skipped))
    expected = SORTED | {"Skipped files/phim.mp4": film, "Skipped files/x.zip": archive.read_bytes()}
    assert reports.organise(result, tmp_path / "out").copied == 4
    assert contents(tmp_path / "out") == expected
    reports.zip_originals(result, stream := io.BytesIO())
    with zipfile.ZipFile(stream) as packed:
        assert {name: packed.read(name) for name in packed.namelist()} == expected


def month(folder, number, topics):
    """Model-written notices, whose files have the same names every month."""
    folder.mkdir()
    for at, topic in enumerate(topics, 1):
        head = f"SỞ NỘI VỤ\nCỘNG HÒA XÃ HỘI CHỦ NGHĨA VIỆT NAM\nĐộc lập - Tự do - Hạnh phúc\nSố: {number}{at}/TB-SNV"
        text = (
            f"{head}\nHà Nam, ngày {at} tháng {number} năm 2024\nTHÔNG BÁO\nVề việc {topic}\n"
            + f"Sở báo tin {topic}. " * 9
        )
        (folder / f"scan{at}.txt").write_text(text, "utf-8")
    return docmining.read(folder)


def numbers(path):
    return [[row.cells[1].text.partition("/")[0] for row in table.rows[2:]] for table in docx.Document(path).tables]


STAFF, LAND = "nâng lương cán bộ công chức", "thu hồi đất và bồi thường"


@pytest.fixture
def january(tmp_path):
    result = docmining.cluster(
        month(tmp_path / "1", 1, [STAFF, STAFF + " xã", STAFF + " huyện", LAND, LAND + " xã"]), k=2
    )
    result = result.renamed(1, "Cán bộ").renamed(2, "Đất đai")
    reports.organise(result, tmp_path / "sorted", office="Sở Nội vụ")
    return result


def test_later_months_join_the_folders_and_the_register_covers_them_all(january, tmp_path):
    into = tmp_path / "sorted"
    for number in 2, 3:
        placed = january.place(month(tmp_path / str(number), number, [STAFF, LAND]))
        for _ in range(2):
            reports.organise(placed, into, earlier=january)
    assert sorted(path.name for path in into.glob("[!.]*")) == ["Cán bộ", "Register.docx", "Đất đai"]
    assert (len(contents(into)), "Cán bộ/scan1 (3).txt" in contents(into)) == (9, True)
    assert numbers(into / "Register.docx") == [["11", "12", "13", "21", "31"], ["14", "15", "22", "32"]]
    assert docx.Document(into / "Register.docx").paragraphs[0].text == "SỞ NỘI VỤ"


def test_the_register_follows_what_the_user_did_in_the_folders_and_an_edited_one_is_kept(january, tmp_path):
    into = tmp_path / "sorted"
    (into / "Cán bộ" / "scan2.txt").unlink()
    (into / "Cán bộ" / "scan3.txt").rename(into / "Đất đai" / "chuyển.txt")
    month(into / "Đất đai" / "thêm", 5, [LAND])
    (into / "Đất đai" / "phim.mp4").write_bytes(b"\0\1")
    docx.Document(into / "Register.docx").save(into / "Register.docx")
    edited = (into / "Register.docx").read_bytes()
    done = reports.organise(january.place(month(tmp_path / "2", 2, [STAFF])), into, earlier=january)
    assert numbers(into / "Register (2).docx") == [["11", "21"], ["13", "14", "15", "51", ""]]
    assert (done.register_name, (into / "Register.docx").read_bytes()) == ("Register (2).docx", edited)


def test_an_unpacked_zip_is_added_to_as_well(january, tmp_path):
    reports.zip_originals(january, stream := io.BytesIO())
    zipfile.ZipFile(stream).extractall(into := tmp_path / "unpacked")
    reports.organise(january.place(month(tmp_path / "2", 2, [STAFF])), into, earlier=january)
    assert numbers(into / "Register.docx") == [["11", "12", "13", "21"], ["14", "15"]]
    assert openpyxl.load_workbook(into / "Register.xlsx")["Register"].max_row == 1 + 6


def test_an_unpacked_zip_hands_on_its_layout_and_its_office(january, tmp_path):
    reports.zip_originals(january, stream := io.BytesIO(), layout="{year}/{group}", office="Sở Y tế")
    zipfile.ZipFile(stream).extractall(into := tmp_path / "unpacked")
    done = reports.organise(january.place(month(tmp_path / "2", 2, [STAFF])), into, earlier=january)
    assert (done.folders, done.register.office) == (("2024/Cán bộ",), "Sở Y tế")
    assert numbers(into / "Register.docx") == [["11", "12", "13", "21"], ["14", "15"]]


def test_a_register_in_another_language_is_brought_up_to_date(january, tmp_path):
    assert reports.organise(january, tmp_path / "sorted", translations("vi").gettext).register_name == "Register.docx"


def test_later_months_keep_the_layout_and_any_file_of_the_users_gets_a_line(january, tmp_path):
    into = tmp_path / "by year"
    reports.organise(january, into, layout="{year}/{group}")
    (into / "2024" / "Cán bộ" / "[rỗng] $HOME.txt").touch()
    done = reports.organise(january.place(month(tmp_path / "2", 2, [STAFF])), into, earlier=january)
    dossiers = {one.title: [line.name for line in one.lines] for one in done.register.dossiers}
    assert list(dossiers) == ["2024 – Cán bộ", "2024 – Đất đai"]
    assert dossiers["2024 – Cán bộ"][3:] == ["scan1 (2).txt", "[rỗng] $HOME.txt"]
