"""Members' names, and .rar and .7z."""

import io
import random
import struct
import zipfile
import zlib

import pytest
from reading import made
from reading.made import FILES, LINES, outcomes, saved

from docmining import limits, read
from docmining.files import extended
from docmining.reading import original, read_labelled
from docmining.reading.containers import solid_archives

MEMBERS = dict(zip(["Văn bản/Báo cáo.txt", "b.txt", "c.txt"], LINES, strict=False))


@pytest.fixture(params=[".rar", ".7z"])
def archive(request, tmp_path):
    pytest.importorskip({".rar": "archi", ".7z": "py7zr"}[request.param])
    rar = made.rar({name: text.encode() for name, text in MEMBERS.items()})
    name = f"hồ sơ{request.param}"
    return saved(tmp_path, {name: rar if request.param == ".rar" else (FILES / "solid.7z").read_bytes()}) / name


@pytest.mark.parametrize("held_bytes", [1, limits.MB])
def test_every_member_is_read_and_can_be_opened_again(archive, monkeypatch, held_bytes):
    monkeypatch.setattr(solid_archives, "HELD_BYTES", held_bytes)
    documents = list(read(archive))
    assert outcomes(documents) == {f"{archive.name}/{name}": text for name, text in MEMBERS.items()}
    for document in reversed(documents):
        with original(document.origin) as stream:
            assert stream.read().decode() == document.text


def test_an_archive_is_known_by_its_content_also_inside_another(archive, tmp_path):
    saved(tmp_path, {"a.rar": made.zipped({"b.zip": archive.read_bytes()})})
    assert outcomes(read(tmp_path / "a.rar")) == {f"a.rar/b.zip/{name}": text for name, text in MEMBERS.items()}


def test_the_limits_of_zips_hold(archive, monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_FILES", 2)
    assert outcomes(read(archive)) == {archive.name: "archive_too_many_files"}


def test_its_folders_are_categories(archive):
    assert [one.label for one in read_labelled(archive) if hasattr(one, "label")] == ["Văn bản"]


def test_no_member_of_a_cut_archive_vanishes_silently(archive):
    data = archive.read_bytes()
    folder = saved(
        archive.parent / "cut", {f"{end}{archive.suffix}": data[:end] for end in range(8, len(data) - 9, 13)}
    )
    found = outcomes(read(folder))
    for path in folder.iterdir():
        own = [outcome for name, outcome in found.items() if name.partition("/")[0] == path.name]
        assert {"damaged", "archive_cut", "empty"} & set(own)
        assert set(own) <= {"damaged", "archive_cut", "empty", *LINES}


def test_damage_in_a_7z_costs_only_the_members_from_there_on(tmp_path):
    py7zr, draw = pytest.importorskip("py7zr"), random.Random(0)
    texts = {f"{number}.txt": " ".join(draw.choices(LINES[0].split(), k=20_000)) for number in range(6)}
    with py7zr.SevenZipFile(path := tmp_path / "a.7z", "w", filters=[{"id": py7zr.FILTER_COPY}]) as packed:
        for name, text in (texts | {"rỗng.txt": ""}).items():
            packed.writestr(text, name)
    data = bytearray(path.read_bytes())
    data[len(data) * 7 // 12] ^= 1
    path.write_bytes(data)
    found = outcomes(read(path))
    assert [found[f"a.7z/{name}"] for name in texts] == [*list(texts.values())[:3], *["damaged"] * 3]
    assert found["a.7z/rỗng.txt"] == "empty"


def test_a_password_is_named():
    pytest.importorskip("py7zr")
    assert outcomes(read(FILES / "locked.7z")) == {"locked.7z/b.txt": "password"}


@pytest.mark.parametrize(("stored", "name"), [("Bao cao.txt", "Báo cáo.txt"), ("Renamed.txt", "Renamed.txt")])
def test_a_zips_unicode_name_counts_only_while_its_checksum_matches(tmp_path, stored, name):
    field = struct.pack("<BI", 1, zlib.crc32(b"Bao cao.txt")) + "Báo cáo.txt".encode()
    info, stream = zipfile.ZipInfo(stored), io.BytesIO()
    info.extra = struct.pack("<HH", 0x7075, len(field)) + field
    with zipfile.ZipFile(stream, "w") as package:
        package.writestr(info, "Mưa")
    assert outcomes(read(saved(tmp_path, {"a.zip": stream.getvalue()}))) == {f"a.zip/{name}": "Mưa"}


def test_the_extended_form_of_a_windows_path():
    assert extended("C:/Hồ sơ/a/../b.txt") == "\\\\?\\C:\\Hồ sơ\\b.txt"
    assert (
        extended("\\\\may\\chung\\b.txt")
        == extended("\\\\?\\UNC\\may\\chung\\b.txt")
        == "\\\\?\\UNC\\may\\chung\\b.txt"
    )
