import csv
import json
import subprocess
import sys

import pytest

from docmining import categorise, read

NAMES = ["bong-da", "nau-an", "ngan-hang"]


@pytest.fixture
def new(tmp_path, topics):
    (tmp_path / "new").mkdir()
    for name in NAMES:
        (tmp_path / "new" / f"{name}.txt").write_text(topics[name][-1], encoding="utf-8")
    return tmp_path / "new"


@pytest.fixture
def known(tmp_path, topics):
    for name in NAMES:
        (tmp_path / "known" / name).mkdir(parents=True)
        for number, text in enumerate(topics[name][:6]):
            (tmp_path / "known" / name / f"{number}.txt").write_text(text, encoding="utf-8")
    return tmp_path / "known"


def categories(done):
    assert done.returncode == 0, done.stderr
    return [answer["category"] for answer in json.loads(done.stdout)["documents"]]


def test_train_on_folders_then_categorise(run, known, new, tmp_path):
    (known / "nau-an" / "empty.txt").touch()
    trained = run("train", known, "--save", tmp_path / "m.dmodel")
    assert "Learnt 3 categories from 18 examples" in trained.stdout
    assert "Cross-validated accuracy: 100.0%" in trained.stdout
    assert "empty.txt" in trained.stderr
    assert categories(run("categorize", new, "--model", tmp_path / "m.dmodel", "--out", "-")) == NAMES


def test_train_on_a_table_reports_what_is_confused(run, chosen, topics, tmp_path):
    with open(tmp_path / "known.csv", "w", encoding="utf-8", newline="") as stream:
        rows = zip(*chosen(slice(8), NAMES), strict=True)
        csv.writer(stream).writerows([("nội dung", "loại"), *rows, (topics["bong-da"][9], "nau-an")])
    done = run("train", tmp_path / "known.csv", "--label-column", "loại", "--save", tmp_path / "m.dmodel")
    assert "nau-an taken for bong-da: 1" in done.stdout


def test_a_saved_clustering_is_a_model(run, known, new, tmp_path):
    result = json.loads(run("cluster", known, "-k", 3, "--save", tmp_path / "m.dmodel", "--out", "-").stdout)
    titles = {group["id"]: group["title"] for group in result["groups"]}
    title_of = {document["name"]: titles[document["group"]] for document in result["documents"]}
    done = run("categorise", new, "--model", tmp_path / "m.dmodel", "--out", "-")
    assert categories(done) == [title_of[f"{name}/0.txt"] for name in NAMES]


def test_a_keyword_file_among_the_documents_is_not_one_of_them(run, new):
    (new / "mine.txt").write_text("A: cầu thủ, trận đấu\nB: gia vị, món ăn\nC: ngân hàng, lãi suất", encoding="utf-8")
    assert categories(run("categorise", new, "--model", new / "mine.txt", "--out", "-")) == ["A", "B", "C"]


def test_a_damaged_model_fails_with_one_line(run, new, model, tmp_path):
    (tmp_path / "m.dmodel").write_bytes(model.to_bytes()[:-99])
    done = run("categorise", new, "--model", tmp_path / "m.dmodel")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "m.dmodel is damaged" in done.stderr


def test_applying_a_model_does_not_import_scikit_learn(model, tmp_path):
    model.save(tmp_path / "m.dmodel")
    script = """import sys, docmining
for model in None, sys.argv[1]:
    docmining.categorise(["Gia vang tang manh", "Gi\\xe1 v\\xe0ng"], model)
print("sklearn" in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path / "m.dmodel"], text=True) == "False\n"


def test_real_pages_are_in_their_sections(shared):
    answers = {answer.name: answer for answer in categorise(read(shared / "files" / "html")).documents}
    expected = {
        "cafef-article-batdongsan.html": "Bất động sản",
        "vnexpress-2025-article.html": "Sức khỏe",
        "baochinhphu-article.html": "Thời sự",
        **{
            f"{site}-{kind}.html": "Kinh doanh"
            for site in ("cafef", "nld", "vnexpress")
            for kind in ("article", "list")
        },
    }
    assert {name: answers[name].category for name in expected} == expected
    assert answers["dantri-home_list.html"].unsure  # a front page has every section
