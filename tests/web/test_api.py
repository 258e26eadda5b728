import io
import json
import random
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor

import docx
import openpyxl
import pytest

import docmining
from docmining.categories import Model
from docmining.reports import as_json
from docmining.values.options import METHODS


def members(server, url):
    found = {}
    for name, document in server.documents(url).items():
        found.setdefault(document["group"], set()).add(name)
    return found


def test_the_groups_are_those_of_the_library(server, samples):
    url = server.run("/collections", sample=True)
    expected = docmining.cluster(docmining.read(samples))
    exported = server.get(f"{url}/export.json")
    assert [(g["title"], g["size"]) for g in exported["groups"]] == [(g.title, g.size) for g in expected.groups]
    assert {d["name"]: d["group"] for d in exported["documents"]} == {d.name: d.group for d in expected.documents}


def test_the_same_edits_give_the_same_groups_through_every_door(server, run, samples, tmp_path):
    def parts(placements, titles):
        return {one["name"]: (titles.get(one["group"]), one["subgroup"] is None) for one in placements}

    def of_json(exported):
        return parts(exported["documents"], {group["id"]: group["title"] for group in exported["groups"]})

    first, later = tmp_path / "first", tmp_path / "later"
    for number, path in enumerate(sorted(samples.iterdir())):
        (folder := later if number % 6 == 0 else first).mkdir(exist_ok=True)
        shutil.copy(path, folder)
    uploads = [{path.name: path.read_bytes() for path in folder.iterdir()} for folder in (first, later)]
    url, result = server.run("/collections", uploads[0], k=6), docmining.cluster(docmining.read(first), k=6)
    assert of_json(server.get(f"{url}/export.json")) == of_json(as_json(result))
    assert of_json(json.loads(run("cluster", first, "-k", 6, "--out", "-").stdout)) == of_json(as_json(result))

    server.post(f"{url}/groups/1/rename", title="Của tôi").raise_for_status()
    server.post(f"{url}/merge", groups=[2, 3]).raise_for_status()
    server.post(f"{url}/groups/4/split").raise_for_status()
    server.post(f"{url}/move", documents=[1, 2], group="new", title="Để sau").raise_for_status()
    server.run(f"{url}/regroup", k=8)
    result = result.renamed(1, "Của tôi").merged(2, 3).split(4).moved([0, 1], "Để sau").regrouped(8)
    assert of_json(server.get(f"{url}/export.json")) == of_json(as_json(result))

    (tmp_path / "saved.dresult").write_bytes(server.client.get(f"/api{url}/export.dresult").content)
    server.run(f"{url}/documents", uploads[1])
    placed = of_json(as_json(result.place(docmining.read(later))))
    assert placed.items() <= of_json(server.get(f"{url}/export.json")).items()
    printed = run("cluster", later, "--result", tmp_path / "saved.dresult", "--out", "-").stdout
    assert of_json(json.loads(printed)) == placed


def test_a_table_is_filtered_broken_down_and_reviewed(server, few):
    rows = [f'{"AB"[name < "n"]},"{text.decode().replace(chr(34), "")}"\n' for name, text in few.items()]
    url = server.run("/collections", {"a.csv": ("Chi nhánh,Ý kiến\n" + "".join(rows)).encode()}, k=3)
    assert server.get(f"{url}/tables")["tables"][0]["column"] == "Ý kiến"
    listed = server.get(f"{url}/documents", **{"where.Chi nhánh": "B"})
    assert (listed["total"], listed["counts"]["Chi nhánh"]) == (8, {"A": 16, "B": 8})
    table = server.get(f"{url}/breakdown", by="Chi nhánh")
    assert server.get(f"{url}/export.json", by="Chi nhánh")["breakdowns"][0]["column"] == "Chi nhánh"
    for group in table["groups"]:
        for value, count in zip(table["values"], group["counts"], strict=True):
            assert server.get(f"{url}/documents", group=group["id"], **{"where.Chi nhánh": value})["total"] == count

    [question] = server.get(f"{url}/review")["questions"]
    server.post(f"{url}/review/answer", document=question["document"], group="new", title="Mới").raise_for_status()
    review = server.get(f"{url}/review")
    assert (review["right"], review["asked"], review["answered"]) == (0, 1, 1)
    for follower in (followers := server.get(f"{url}/review/followers")["followers"]):
        assert follower["source"] != follower["target"]
    assert server.post(f"{url}/review/follow").status_code == (200 if followers else 409)


def test_a_version_shows_what_differs(server, few):
    text = (few["bong-da/bong-da-01.txt"] + few["bong-da/bong-da-02.txt"]).decode()
    url = server.run("/collections", texts=[text, text.replace("3-2", "4-2"), text])
    documents = [server.get(f"{url}/documents/{id}") for id in (1, 2, 3)]
    assert [one["duplicate_of"] for one in documents] == [None, None, 1]
    [difference] = [change for one in documents for change in one.get("differences", ())]
    assert {difference["old"], difference["new"]} == {"3-2", "4-2"}


def test_every_export_has_the_corrections(server, url, few):
    document = server.documents(url)["nau-an/nau-an-01.txt"]
    server.post(f"{url}/groups/{document['group']}/rename", title="Bếp núc")
    server.post(f"{url}/documents/{document['id']}/rename", title="Món của tôi")

    def export(format):
        response = server.client.get(f"/api{url}/export.{format}", headers={"Accept-Language": "vi"})
        assert response.raise_for_status().headers["Content-Disposition"].startswith("attachment")
        return io.BytesIO(response.content)

    texts = [export(format).read().decode() for format in ("json", "csv", "html")]
    texts.append(str([list(sheet.values) for sheet in openpyxl.load_workbook(export("xlsx"))]))
    texts.append("".join(docx.Document(export("docx")).element.itertext()))
    assert all("Bếp núc" in text and "Món của tôi" in text for text in texts)
    assert '<html lang="vi">' in texts[2]
    with zipfile.ZipFile(export("zip")) as archive:
        [name] = [name for name in archive.namelist() if name.endswith("Bếp núc/nau-an-01.txt")]
        assert archive.read(name) == few["nau-an/nau-an-01.txt"]
    model = Model.from_bytes(export("dmodel").read())
    assert docmining.categorise([few["nau-an/nau-an-02.txt"].decode()], model).documents[0].category == "Bếp núc"


def test_an_adopted_method_gives_the_row_that_was_shown(server, url):
    server.run(f"{url}/compare", k=4, labels="/")
    comparison = server.get(f"{url}/comparison")
    assert [row["method"] for row in comparison["methods"]] == list(METHODS)
    for row in comparison["methods"]:
        server.run(f"{url}/regroup", method=row["method"], k=None if row["method"] == "dbscan" else 4)
        counts = [
            [sum(name.startswith(label) for name in names) for label in comparison["labels"]]
            for names in members(server, url).values()
        ]
        assert sorted(counts) == sorted(row["agreement"]["confusion"]), row["method"]


@pytest.mark.parametrize(
    ("path", "fields", "status", "code"),
    [
        ("/move", {"documents": [999], "group": 1}, 404, "document_gone"),
        ("/move", {"documents": [1], "group": 99}, 404, "group_gone"),
        ("/move", {"documents": [{}], "group": 1}, 400, "bad_value"),
        ("/move", {"documents": [10**30], "group": 1}, 400, "bad_value"),
        ("/move", {"group": 1}, 400, "nothing_selected"),
        ("/merge", {"groups": [1, 1]}, 400, "merge_needs_two"),
        ("/merge", {}, 400, "merge_needs_two"),
        ("/groups/1/split", {"parts": 10}, 409, "too_small_to_split"),
        ("/groups/ungrouped/rename", {"title": "x"}, 400, "not_for_tray"),
        ("/groups/1/rename", {}, 400, "bad_value"),
        ("/regroup", {"method": "magic"}, 400, "unknown_setting"),
        ("/regroup", {"k": 0}, 400, "bad_group_count"),
        ("/regroup", {"k": 2, "method": "dbscan"}, 400, "dbscan_takes_no_k"),
        ("/cut", {"k": 2}, 409, "no_tree"),
        ("/undo", {}, 404, "edit_gone"),
        ("/recategorise", {}, 409, "wrong_kind"),
        ("/documents", {}, 400, "nothing_given"),
        ("/jobs/7/retry", {}, 404, "job_gone"),
    ],
)
def test_mistakes_are_explained_and_change_nothing(server, url, path, fields, status, code):
    before = server.get(url)
    response = server.post(url + path, **fields)
    assert (response.status_code, response.json()["code"]) == (status, code)
    assert server.get(url) == before


def test_errors_and_skip_reasons_follow_the_language(server):
    url = server.run("/collections", {"a.txt": b"", "b.txt": "Giá vàng tăng".encode()})
    vietnamese = {"Accept-Language": "fr, vi-VN;q=0.9, en;q=0.5"}
    assert server.client.get(f"/api{url}/skipped", headers=vietnamese).json()["skipped"][0]["reason"] == "Tệp rỗng."
    assert "Nhóm này không còn" in server.client.get(f"{url}/groups/9", headers=vietnamese).text
    server.post(f"{url}/skipped/clear").raise_for_status()
    assert server.get(url)["skipped"] == 0


@pytest.mark.parametrize("method", ["kmeans", "agnes"])
@pytest.mark.parametrize("texts", [["Chào"], ["Giá vàng", "Giá vàng"], ["và của là", "???", "12 34"]])
def test_every_page_works_on_the_least_of_collections(server, texts, method):
    url = server.run("/collections", texts=texts, method=method)

    def look():
        paths = ["", "/map", "/tree", "/regroup", "/compare", "/history", "/search?q=gia", "/groups/ungrouped"]
        paths += [f"/documents/{one['id']}" for one in server.documents(url).values()]
        paths += [f"/groups/{group['id']}" for group in server.get(url)["groups"]]
        for path in paths + ["/export.html", "/export.zip"] * bool(server.documents(url)):
            assert server.client.get(url + path, follow_redirects=True).status_code == 200, path

    look()
    server.run(f"{url}/documents", texts=["Giá vàng", "Đội tuyển thắng lớn", "!!!"])
    look()
    ids = [one["id"] for one in server.documents(url).values()]
    server.post(f"{url}/move", documents=ids, group="ungrouped").raise_for_status()
    look()
    server.run(f"{url}/remove", documents=ids)
    look()
    server.run(f"{url}/documents", texts=["Bắt đầu lại"])
    look()


def test_tabs_that_edit_at_once_corrupt_nothing(server, url):
    def state():
        return server.get(url)["groups"], server.documents(url)

    def edit(seed):
        chance, statuses = random.Random(seed), []
        for step in range(25):
            groups = [group["id"] for group in server.get(url)["groups"]]
            path, fields = chance.choice(
                [
                    ("move", {"documents": chance.sample(range(1, 25), 3), "group": chance.choice([*groups, "new"])}),
                    ("merge", {"groups": chance.choices(groups, k=2)}),
                    (f"groups/{chance.choice(groups)}/split", {}),
                    (f"groups/{chance.choice(groups)}/rename", {"title": f"Tên {seed} {step}"}),
                    ("undo", {}),
                ]
            )
            statuses += server.post(f"{url}/{path}", **fields).status_code, server.client.get(url).status_code
        return statuses

    before = state()
    with ThreadPoolExecutor(4) as pool:
        statuses = [status for some in pool.map(edit, range(4)) for status in some]
    assert set(statuses) <= {200, 400, 404, 409}
    assert sum(group["size"] for group in server.get(url)["groups"]) == 24
    assert state() != before
    for _ in range(server.get(f"{url}/history")["total"]):
        server.post(f"{url}/undo").raise_for_status()
    assert state() == before
