"""The fitted result: placing, correcting, regrouping and saving."""

import json
import zipfile
from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone

import docmining
from docmining import DocminingError

STRAY = "Cho tam giác vuông, chứng minh bình phương cạnh huyền bằng tổng bình phương hai cạnh góc vuông theo định lý."


@pytest.fixture(scope="module")
def result(texts):
    return docmining.cluster(texts, 8)


@pytest.fixture(scope="module")
def earlier(topics):
    """Ten texts of each topic."""
    return docmining.cluster([text for each in topics.values() for text in each[:10]], 8)


@pytest.fixture(scope="module")
def later(topics):
    return [text for each in topics.values() for text in each[10:]]


def members(result, group):
    return {at for at, label in enumerate(result.labels) if label == group}


def titles(result):
    return {group.id: group.title for group in result.groups}


def test_labels_and_frames_keep_blank_inputs_in_place(texts):
    series = pd.Series(["", *texts[:13], None, *texts[13:26], "   "], index=range(100, 129))
    found = docmining.cluster(series, 2)
    first, second = found.labels[1], found.labels[15]
    assert found.labels == [None, *[first] * 13, None, *[second] * 13, None]
    assert {first, second} == {1, 2}
    frame = found.to_frame()
    assert frame.index.equals(series.index)
    assert frame["group"].isna().tolist() == [label is None for label in found.labels]


def test_new_documents_join_their_topics_and_a_stray_waits(earlier, later):
    placed = earlier.place([*later, "", STRAY])
    assert placed.labels == [*np.repeat(earlier.labels[::10], 3), None, None]
    assert titles(placed) == titles(earlier)
    assert [one.name for one in placed.skipped] == ["25"]
    assert earlier.added(later).labels == earlier.labels + placed.labels[:24]


def test_a_later_copy_follows_its_original_wherever_that_was_put(result, texts):
    moved = result.moved(0, result.labels[50])
    both = moved.added([texts[0]])
    assert (both.labels[-1], both.documents[-1].duplicate_of) == (result.labels[50], "1")


def test_a_saved_result_is_the_same_result(earlier, later, tmp_path):
    edited = earlier.renamed(1, "Của tôi").merged(2, 3).moved([0], "Riêng")
    edited.save(tmp_path / "may.dresult")
    loaded = docmining.load(tmp_path / "may.dresult")
    assert (loaded.groups, loaded.documents) == (edited.groups, edited.documents)
    assert loaded.place(later).documents == edited.place(later).documents
    assert loaded.regrouped(9).groups == edited.regrouped(9).groups
    with zipfile.ZipFile(tmp_path / "may.dresult") as archive:
        assert {name.rpartition(".")[2] for name in archive.namelist()} == {"json", "npy"}


def test_other_files_are_not_taken_for_results(result, tmp_path):
    path = tmp_path / "a.dresult"
    result.save(path)
    whole = path.read_bytes()
    for data in b"", b"text", whole[:5000], whole[:-9000] + bytes(50) + whole[-8950:]:
        path.write_bytes(data)
        with pytest.raises(DocminingError, match="not a saved result"):
            docmining.load(path)


def test_a_removed_document_leaves_no_word_in_the_file(texts, tmp_path):
    secret = "Hồ sơ của xyzzyqux về khoản vay ngân hàng, xyzzyqux đã ký."
    docmining.cluster([secret, *texts[:30]]).without([0]).save(tmp_path / "a.dresult")
    assert b"xyzzyqux" not in (tmp_path / "a.dresult").read_bytes()


def test_next_months_documents_on_the_command_line(run, topics, tmp_path):
    for month, chosen in ("may", slice(10)), ("june", slice(10, None)):
        (tmp_path / month).mkdir()
        for name, each in topics.items():
            for at, text in enumerate(each[chosen]):
                (tmp_path / month / f"{name} {at}.txt").write_text(text, encoding="utf-8")
    may = json.loads(run("cluster", "may", "--save", "all.dresult", "--out", "-", cwd=tmp_path).stdout)
    arguments = "cluster", "june", "--result", "all.dresult"
    june = json.loads(run(*arguments, "--save", "all.dresult", "--out", "-", cwd=tmp_path).stdout)

    def named(listing):
        names = {group["id"]: group["title"] for group in listing["groups"]}
        return {(one["name"].split()[0], names[one["group"]]) for one in listing["documents"]}

    assert named(june) <= named(may)
    assert len(june["documents"]) == 24
    assert len(docmining.load(tmp_path / "all.dresult").documents) == 104
    assert run(*arguments, "-k", 3, cwd=tmp_path).returncode == 2


def test_a_merge_and_its_name_survive_more_groups(result):
    merged = result.merged(1, 2).renamed(1, "Việc chung")
    again = merged.regrouped(9)
    assert members(again, 1) == members(result, 1) | members(result, 2)
    assert (titles(again)[1], len(again.groups)) == ("Việc chung", 9)


def test_a_split_survives_fewer_groups(result):
    split = result.split(1)
    [new] = set(titles(split)) - set(titles(result))
    again = split.regrouped(4)
    assert members(split, 1) | members(split, new) == members(result, 1)
    assert [members(again, id) for id in (1, new)] == [members(split, id) for id in (1, new)]


def test_splitting_two_topics_parts_them(result):
    split = result.merged(result.groups[0].title, 2).split(1)
    assert {frozenset(members(split, id)) for id in titles(split)} == {
        frozenset(members(result, n)) for n in range(1, 9)
    }


@pytest.mark.parametrize("title", ["sức  khoẻ", "SỨC KHỎE", "Ungrouped", "chưa có nhóm"])
def test_a_name_that_reads_as_another_is_refused(result, title):
    with pytest.raises(DocminingError, match="another name"):
        result.renamed(1, "Sức khỏe").renamed(2, title)


def test_the_proposed_title_comes_back_but_never_twice(result):
    first = titles(result)[1]
    assert titles(result.renamed(1, "Khác").renamed(1, ""))[1] == first
    clash = titles(result.renamed(1, "Khác").renamed(2, first).renamed(1, ""))
    assert clash[2] == first != clash[1]


EDITS = st.tuples(
    st.sampled_from(["rename", "move", "merge", "split", "regroup", "follow", "promote"]), *[st.integers(0, 103)] * 2
)


@settings(max_examples=25)
@given(st.lists(EDITS, max_size=6))
def test_any_edits_leave_a_consistent_result(texts, edits):
    now, placed = coarse(tuple(texts)), {}
    for kind, one, other in edits:
        ids = list(now.arrangement.nodes)
        first, second = ids[one % len(ids)], ids[other % len(ids)]
        try:
            if kind == "move":
                now = now.moved(one, second)
                placed[one] = now.labels[one]
            elif kind in ("regroup", "follow"):
                now = now.regrouped(other % 9 + 1) if kind == "regroup" else now.followed()
            elif kind == "rename":
                now = now.renamed(first, f"Tên {other % 3}")
            else:
                now = {
                    "merge": lambda r=now, ids=(first, second): r.merged(*ids),
                    "split": lambda r=now, id=first: r.split(id),
                    "promote": lambda r=now, id=first: r.promoted(id),
                }[kind]()
                placed = {at: now.labels[at] for at in placed}
        except DocminingError:
            continue
        assert {at: now.labels[at] for at in placed} == placed
        for siblings in now.groups, *(group.subgroups for group in now.groups):
            assert len({group.title.lower() for group in siblings}) == len(siblings)
            assert all(group.size and group.title for group in siblings)
        assert {group.id: group.size for group in now.groups} == {id: now.labels.count(id) for id in now.labels if id}
        parts = {(group.id, part.id) for group in now.groups for part in group.subgroups}
        assert {(one.group, one.subgroup) for one in now.documents if one.subgroup} == parts


@cache
def coarse(texts):
    """So few groups that they have subgroups."""
    return docmining.cluster(texts, 3)


def test_the_estimator_takes_raw_text(earlier, topics, later):
    fitted = clone(docmining.TextClusterer(8)).fit([text for each in topics.values() for text in each[:10]])
    assert (fitted.labels_ + 1).tolist() == earlier.labels
    assert fitted.titles_ == [group.title for group in earlier.groups]
    assert fitted.predict(later).tolist() == np.repeat(fitted.labels_[::10], 3).tolist()


def test_a_notebook_shows_the_groups_and_the_map(result):
    shown = result.renamed(1, "<b>Tên</b>")._repr_html_()
    assert "&lt;b&gt;Tên" in shown
    assert "<svg" in shown
    assert all(max(group.weights) == 1 and len(group.weights) == len(group.terms) for group in result.groups)
