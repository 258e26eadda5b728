"""What an output may replace, through every door."""

import os
import random
import zipfile

import docx
import openpyxl
import pytest
from click.testing import CliRunner
from reports.made import grouping

import docmining
from docmining import reports
from docmining.categories import keyword_model
from docmining.cli import categorise, cluster, organise, train
from docmining.errors import DocminingError
from docmining.overwriting import check_output

posix = pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")
TEXTS = ["giá vàng tăng mạnh", "vàng miếng giảm giá", "đội tuyển bóng đá thắng", "cầu thủ bóng đá ghi bàn"]
DOORS = {
    ".docx": lambda path, **force: reports.write(grouping(), path, **force),
    ".dmodel": lambda path, **force: keyword_model("[Lúa]\ngạo, thóc").save(path, **force),
    ".model": lambda path, **force: docmining.cluster(TEXTS, 2, save=path, **force),
    ".dresult": lambda path, **force: docmining.cluster(TEXTS, 2).save(path, **force),
}


def refusal(path, inputs=(), force=False):
    with pytest.raises(DocminingError) as caught:
        check_output(path, inputs, force)
    return caught.value.message.code


@pytest.mark.parametrize("through_link", [False, pytest.param(True, marks=posix)])
@pytest.mark.parametrize("suffix", DOORS)
def test_every_door_spares_the_users_file_unless_forced(tmp_path, suffix, through_link):
    write, mine = DOORS[suffix], tmp_path / f"mine{suffix}"
    docx.Document().save(mine)
    before, path = mine.read_bytes(), tmp_path / f"link{suffix}" if through_link else mine
    if through_link:
        path.symlink_to(mine)
    with pytest.raises(DocminingError, match="--force"):
        write(path)
    assert mine.read_bytes() == before
    write(path, force=True)
    assert mine.read_bytes() != before
    write(path)
    mine.write_bytes(b"")
    write(path)
    assert mine.stat().st_size > 0


def unsealed(path):
    """Make a report as the first release wrote it."""
    with zipfile.ZipFile(path) as package:
        parts = {name: package.read(name) for name in package.namelist()}
    with zipfile.ZipFile(path, "w") as package:
        for name, data in parts.items():
            package.writestr(name, data.replace(b"<dc:identifier>docmining</dc:identifier>", b""))


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize("suffix", [".docx", ".xlsx"])
def test_a_report_that_the_user_has_saved_since_is_theirs(tmp_path, suffix, released):
    reports.write(grouping(), path := tmp_path / f"a{suffix}")
    if released:
        unsealed(path)
    check_output(path, [tmp_path])
    if suffix == ".xlsx":
        openpyxl.load_workbook(path).save(path)
    else:
        report = docx.Document(path)
        report.add_paragraph("Ý kiến của tôi")
        if released:
            report.core_properties.last_modified_by = "Văn thư"  # as Word does
        report.save(path)
    assert refusal(path) == refusal(path, [tmp_path]) == "output_was_edited"
    check_output(path, [tmp_path], force=True)


def test_force_never_replaces_an_original(tmp_path):
    for number, text in enumerate(TEXTS):
        (tmp_path / f"{number}.html").write_text(f"<p>{text}</p>", "utf-8")
    result = docmining.cluster(docmining.read(tmp_path), 2)
    with pytest.raises(DocminingError, match="one of your documents"):
        reports.write(result, tmp_path / "0.html", force=True)


@posix
def test_a_pipe_is_neither_read_nor_replaced(tmp_path):
    os.mkfifo(tmp_path / "a.json")
    assert refusal(tmp_path / "a.json", force=True) == "output_is_special"


def lay_out_inputs(root):
    """Return what may be named as an input, with the files that reading it reaches."""
    (root / "in" / "vàng").mkdir(parents=True)
    (root / "in" / "bóng").mkdir()
    texts = [root / "in" / name for name in ("vàng/a.txt", "vàng/b.html", "bóng/c.txt", "bóng/d.csv")]
    for path, text in zip(texts, TEXTS, strict=True):
        path.write_text(text, "utf-8")
    (table := root / "table.csv").write_text("\n".join(["Ý kiến", *TEXTS]), "utf-8")
    (page := root / "page.html").write_text("<p>giá vàng thế giới</p>", "utf-8")
    reports.write(grouping(), earlier := root / "earlier.csv")
    reached = {"in": texts, "table.csv": [table], "page.html": [page], "earlier.csv": [earlier]}
    os.link(table, root / "twin.csv")
    if os.name == "posix":
        (root / "in" / "vàng" / "linked.html").symlink_to(page)
        (root / "link.json").symlink_to(texts[0])
        (root / "link.dmodel").symlink_to(table)
        (root / "alias").symlink_to(root / "in")
        reached["in"] = reached["alias"] = [*texts, page]
    return reached


def test_no_combination_of_paths_changes_an_inputs_bytes(tmp_path, monkeypatch):
    reports_to = ["in/vàng/b.html", "alias/bóng/d.csv", "in/../table.csv", "twin.csv", "page.html", "earlier.csv"]
    reports_to += ["link.json", "in/new.json", "new.xlsx"]
    chance, outcomes = random.Random(0), []
    for turn in range(40):
        reached = lay_out_inputs(root := tmp_path / str(turn))
        monkeypatch.chdir(root)
        module = chance.choice([cluster, organise, categorise, train])
        inputs = ["in"] if module is train else chance.sample(sorted(reached), chance.randint(1, 2))
        arguments = [*inputs, *["--force"] * chance.randint(0, 1)]
        if module is not train:
            arguments += ["--out", chance.choice(reports_to)]
        if module is train or (module is cluster and chance.random() < 0.3):
            arguments += ["--save", chance.choice(["link.dmodel", "in/new.dmodel", "in/vàng/a.txt"])]
        if module is organise:
            arguments += ["--into", chance.choice([".", "in", "in/vàng"]), "--layout", chance.choice(["{name}", ""])]
        before = {path: path.read_bytes() for name in inputs for path in reached[name]}
        done = CliRunner().invoke(module.command, arguments)
        assert {path: path.read_bytes() for path in before} == before, arguments
        assert done.exception is None or isinstance(done.exception, DocminingError), (arguments, done.output)
        outcomes.append(done.exception is None)
    assert 5 < sum(outcomes) < 35
