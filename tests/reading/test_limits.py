import struct
import sys
import zipfile
from pathlib import Path

import pytest
from reading import made
from reading.made import LINES, outcomes, saved, zipped

from docmining import limits, read


def claiming(members, size):
    """A zip whose directory says that each member expands to `size` bytes."""
    data = bytearray(zipped(members))
    at = -1
    while (at := data.find(b"PK\x01\x02", at + 1)) >= 0:
        struct.pack_into("<I", data, at + 24, size)
    return bytes(data)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
def test_input_past_a_limit_is_refused_under_a_memory_cap(tmp_path, run):
    import resource

    with open(tmp_path / "huge.txt", "wb") as stream:
        stream.truncate(50 * limits.GB)
    with zipfile.ZipFile(tmp_path / "liar.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open("a.txt", "w") as member:
            for _ in range(600):
                member.write(b"a" * limits.MB)
        archive.getinfo("a.txt").file_size = 100
    crowd = bytearray(zipped({"a.txt": "a"}))
    struct.pack_into("<I", crowd, crowd.rindex(b"PK\x05\x06") + 12, 10**9)  # the size of its directory
    files = {
        "bomb.zip": claiming(dict.fromkeys(["a.txt", "b.txt"], "a"), 3 * limits.GB),
        "member.zip": claiming({"a.txt": "a"}, limits.FILE_BYTES + 1),
        "crowd.zip": bytes(crowd),
        **{f"bomb.{kind}": claiming({"a": "a"}, limits.GB + 1) for kind in ("docx", "xlsx", "pptx", "odt")},
        "good.docx": made.as_docx(LINES),
    }
    cap = (500 * limits.MB,) * 2
    done = run("text", saved(tmp_path, files), preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, cap))
    reasons = dict(line.removeprefix("Skipped ").split(": ", 1) for line in done.stderr.splitlines())
    expected = {
        "huge.txt": "200 MB",
        "member.zip/a.txt": "200 MB",
        "bomb.zip": "4 GB",
        "crowd.zip": "200000 files",
        "liar.zip/a.txt": "damaged",
        **{f"bomb.{kind}": "1 GB" for kind in ("docx", "xlsx", "pptx", "odt")},
    }
    assert reasons.keys() == expected.keys()
    assert all(expected[name] in reason for name, reason in reasons.items()), reasons
    assert LINES[1] in done.stdout


def test_inner_zips_share_the_outer_allowance(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_FILES", 4)
    inner = zipped({"a.txt": "Mưa", "b.txt": "Gió"})
    assert outcomes(read(saved(tmp_path, {"x.zip": zipped({"1.zip": inner, "2.zip": inner})}))) == {
        "x.zip/1.zip/a.txt": "Mưa",
        "x.zip/1.zip/b.txt": "Gió",
        "x.zip/2.zip": "archive_too_many_files",
    }


def test_the_manual_names_every_limit():
    page = (Path(__file__).parents[2] / "docs" / "limits.md").read_text(encoding="utf-8")
    assert [name for name in vars(limits) if name.isupper() and len(name) > 2 and f"`{name}`" not in page] == []
