import random
from contextlib import suppress

import numpy as np
import pytest
from workspace.driving import add, by_name, start, work

from docmining.clustering import partitions
from docmining.errors import ConflictError, DocminingError
from docmining.values.arrangement import UNGROUPED
from docmining.values.options import METHODS
from docmining.workspace import erasing, exporting
from docmining.workspace.database import jobs
from docmining.workspace.database.snapshot import snapshot
from docmining.workspace.editing import edits, history, registering
from docmining.workspace.queries import browsing
from docmining.workspace.queries.group_lists import fewer_and_more, shown_groups
from docmining.workspace.queries.group_lists import tree as tree_of


def state(collection):
    return shown_groups(collection), by_name(collection)


@pytest.mark.parametrize("seed", range(4))
def test_undoing_walks_back_through_every_state(workspace, collection, seed):
    chance, states = random.Random(seed), [state(collection)]
    for step in range(15):
        groups, documents = list(shown_groups(collection)), chance.sample(range(1, 31), 4)
        edit, *details = chance.choice(
            [
                (edits.move, documents, chance.choice([*groups, UNGROUPED, None])),
                (edits.merge, chance.choices(groups, k=2)),
                (edits.split, chance.choice(groups), chance.randint(2, 3)),
                (edits.rename_group, chance.choice(groups), f"Nhóm {step}"),
                (edits.rename_document, documents[0], f"Bài {step}"),
                (lambda opened, k: start(workspace, opened, "regroup", k=k), chance.randint(2, 6)),
            ]
        )
        with suppress(DocminingError):
            edit(collection, *details)
            states.append(state(collection))
        assert state(collection) == states[-1]
    assert len(states) > 8
    for earlier in reversed(states[:-1]):
        history.undo(collection)
        assert state(collection) == earlier


def test_an_earlier_edit_can_go_unless_a_later_one_builds_on_it(collection):
    title = shown_groups(collection)[1].title
    renamed = edits.rename_group(collection, 1, "Một")
    moved = edits.move(collection, [15], 3)
    edits.move(collection, [15], UNGROUPED)
    history.undo(collection, renamed)
    assert shown_groups(collection)[1].title == title
    with pytest.raises(DocminingError, match="later change"):
        history.undo(collection, moved)


def test_splitting_a_merged_group_finds_its_subjects_again(collection):
    documents = by_name(collection)
    edits.merge(collection, [documents[name].group for name in ("bong-da-01.txt", "nau-an-01.txt")])
    assert [group.size for group in shown_groups(collection).values()] == [20, 10]
    edits.split(collection, documents["bong-da-01.txt"].group)
    assert len({(name[:4], document.group) for name, document in by_name(collection).items()}) == 3
    assert len({group.title for group in shown_groups(collection).values()}) == 3


def test_two_groups_cannot_share_a_name(collection):
    edits.rename_group(collection, 1, "Hồ sơ")
    with pytest.raises(DocminingError, match="already called"):
        edits.rename_group(collection, 2, " hồ  sơ ")
    assert history.count_edits(collection) == 1


@pytest.mark.parametrize("method", METHODS)
def test_clustering_again_keeps_names_and_placed_documents(workspace, collection, method):
    before = by_name(collection)
    football, stray = before["bong-da-01.txt"].group, before["nau-an-01.txt"].id
    edits.rename_group(collection, football, "Thể thao")
    edits.move(collection, [stray], football)
    edits.move(collection, [before["nau-an-02.txt"].id], UNGROUPED)
    edits.move(collection, [before["ngan-hang-01.txt"].id], None, "Để sau")
    edits.rename_document(collection, stray, "Của tôi")
    for k in [None] if method == "dbscan" else [5, 1, 3]:
        start(workspace, collection, "regroup", k=k, method=method)
        after, groups = by_name(collection), shown_groups(collection)
        assert (groups[after["nau-an-01.txt"].group].title, after["nau-an-01.txt"].title) == ("Thể thao", "Của tôi")
        assert groups[after["ngan-hang-01.txt"].group].title == "Để sau"
        assert after["nau-an-02.txt"].group is None
        assert sum(one.group == football for name, one in after.items() if name.startswith("bong")) >= 2


def test_what_is_done_during_a_job_outlasts_it(workspace, collection):
    def meddle(stage, done, total):
        if stage == "naming" and not history.count_edits(collection):
            with workspace.open(collection.id) as tab:
                edits.move(tab, [1], None, "Giữa chừng")
                erasing.remove(tab, [2])

    start(workspace, collection, "regroup", meddle, k=4)
    documents = by_name(collection)
    assert shown_groups(collection)[documents["bong-da-01.txt"].group].title == "Giữa chừng"
    assert len(documents) == len(snapshot(collection).result.vectors) == 29


def test_a_job_cancelled_at_the_last_moment_stores_nothing(workspace, collection):
    def cancel(stage, done, total):
        if stage == "saving":
            jobs.stop(collection, jobs.unfinished(collection)[0].id)

    before = state(collection)
    with pytest.raises(DocminingError, match="already ended"):
        start(workspace, collection, "regroup", cancel, k=5)
    assert state(collection) == before


def test_a_cut_follows_the_tree_that_was_shown(workspace, collection, texts):
    start(workspace, collection, "regroup", k=3, method="agnes")
    tree, leaves = tree_of(collection).merges, snapshot(collection).leaves
    add(workspace, collection, {"later.txt": texts["nau-an-12.txt"]})
    start(workspace, collection, "cut", k=9, method="agnes")
    groups = snapshot(collection).groups.tolist()
    assert len(set(zip(groups, partitions.cut(tree, 9)[leaves].tolist(), strict=False))) == len(set(groups)) == 9


def test_fewer_and_more_stop_at_their_ends(workspace, create):
    collection = add(workspace, create(), texts=["Giá vàng tăng", "Giá vàng tăng", "Đội tuyển thắng"], k=1)
    assert fewer_and_more(collection) == (None, 2)
    start(workspace, collection, "regroup", k=2)
    assert fewer_and_more(collection) == (1, None)


def test_added_documents_join_without_disturbing(workspace, collection, texts):
    edits.move(collection, [1], None, "Riêng")
    before, titles = by_name(collection), {id: group.title for id, group in shown_groups(collection).items()}
    new = {name: texts[name] for name in ("nau-an-11.txt", "ngan-hang-12.txt")} | {"b.txt": texts["bong-da-01.txt"]}
    add(workspace, collection, new | {"a.txt": new["nau-an-11.txt"] + " Hết.", "odd.txt": "Lorem ipsum dolor sit"})
    after = by_name(collection)
    assert all(after[name].group == document.group for name, document in before.items())
    assert {id: group.title for id, group in shown_groups(collection).items()} == titles
    assert after["nau-an-11.txt"].group == before["nau-an-01.txt"].group
    assert after["ngan-hang-12.txt"].group == before["ngan-hang-01.txt"].group
    assert after["odd.txt"].group is None
    assert after["bong-da-01.txt"].copies == (after["b.txt"].id,)
    assert after["a.txt"].version_of == after["nau-an-11.txt"].id


def test_undoing_a_split_takes_later_documents_along(workspace, collection, texts):
    edits.merge(collection, [1, 2, 3])
    edits.split(collection, 1, 3)
    add(workspace, collection, {name: texts[name] for name in ("bong-da-11.txt", "nau-an-11.txt", "ngan-hang-11.txt")})
    history.undo(collection)
    assert [group.size for group in shown_groups(collection).values()] == [33]


def test_copies_move_with_their_original_and_outlive_it(workspace, collection, texts):
    add(workspace, collection, dict.fromkeys(["x.txt", "y.txt"], texts["bong-da-01.txt"]))
    edits.move(collection, [1], UNGROUPED)
    assert len(snapshot(collection).members(UNGROUPED)) == 3
    erasing.remove(collection, [1])
    work(workspace, collection)
    after = by_name(collection)
    assert (after["x.txt"].duplicate_of, after["x.txt"].copies) == (None, (after["y.txt"].id,))


def test_most_added_documents_on_a_new_subject_stay_ungrouped(workspace, collection, texts):
    add(workspace, collection, {name: text for name, text in texts.items() if name.startswith("suc-khoe")})
    assert len(snapshot(collection).members(UNGROUPED)) > 13 / 2


def test_a_name_stays_with_its_documents_through_fewer_and_more_groups(workspace, collection):
    for group in shown_groups(collection):
        members = set(snapshot(collection).members(group))
        edits.rename_group(collection, group, f"Của tôi {group}")
        for k in 1, 2, 3:
            start(workspace, collection, "regroup", k=k)
            assert set(snapshot(collection).members(group)) == members
        while history.count_edits(collection):
            history.undo(collection)


def test_a_proposed_title_gives_way_to_the_users(workspace, collection):
    wanted = shown_groups(collection)[2].title
    edits.merge(collection, [3, 2])
    edits.rename_group(collection, 1, wanted)
    start(workspace, collection, "regroup", k=3)
    titles = {id: group.title for id, group in shown_groups(collection).items()}
    assert (titles[1], len(set(titles.values()))) == (wanted, 3)


def refuses(collection, edit):
    before = state(collection)
    with pytest.raises(DocminingError, match="later change"):
        history.undo(collection, edit)
    return state(collection) == before


def test_a_split_cannot_be_undone_from_under_a_document_moved_into_its_part(collection):
    split = edits.split(collection, 1)
    edits.move(collection, browsing.ordered(collection, 2)[:1], max(shown_groups(collection)))
    assert refuses(collection, split)


def test_a_merge_cannot_be_undone_from_under_a_document_moved_into_it(collection):
    merged = edits.merge(collection, [1, 2])
    edits.move(collection, browsing.ordered(collection, 3)[:1], 1)
    assert refuses(collection, merged)


def test_undoing_a_move_does_not_bring_back_a_group_that_was_merged_away(collection):
    moved = edits.move(collection, browsing.ordered(collection, 1)[:1], 2)
    edits.merge(collection, [3, 1])
    assert refuses(collection, moved)


def test_undoing_a_rename_never_gives_two_groups_one_name(collection):
    edits.rename_group(collection, 1, "Sức khỏe")
    renamed = edits.rename_group(collection, 1, "Khác")
    edits.rename_group(collection, 2, "Sức khoẻ")
    assert refuses(collection, renamed)


def test_undoing_a_merge_puts_a_later_document_in_its_own_half(workspace, collection, texts):
    football, kitchen = (by_name(collection)[name].group for name in ("bong-da-01.txt", "nau-an-01.txt"))
    edits.merge(collection, [football, kitchen])
    add(workspace, collection, {"later.txt": texts["nau-an-11.txt"]})
    history.undo(collection)
    assert by_name(collection)["later.txt"].group == kitchen


def test_undoing_fills_a_group_that_a_removal_had_emptied(workspace, collection):
    first, *rest = browsing.ordered(collection, 1)
    edits.move(collection, [first], 2)
    erasing.remove(collection, rest)
    work(workspace, collection)
    assert 1 not in shown_groups(collection)
    history.undo(collection)
    assert browsing.ordered(collection, 1) == [first]


@pytest.mark.parametrize("name", ["Sức khoẻ", "SỨC KHỎE", "Ungrouped"])
def test_a_name_that_reads_like_another_is_refused(collection, name):
    edits.rename_group(collection, 1, "Sức khỏe")
    with pytest.raises(ConflictError):
        edits.rename_group(collection, 2, name)
    with pytest.raises(ConflictError):
        edits.move(collection, [1], None, name)


def test_the_history_says_what_changed_from_what(collection):
    [document] = browsing.describe(collection, browsing.ordered(collection, 2)[:1])
    for group, name in (1, "A"), (2, "B"), (1, "C"):
        edits.rename_group(collection, group, name)
    edits.move(collection, [document.id], 1)
    edits.merge(collection, [2, 1])
    registering.set_record(collection, document.id, {"number": "Số: 12 / QĐ-UBND"})
    assert [(edit.kind, edit.before, edit.after, edit.document) for edit in history.edits(collection, 4)] == [
        ("record", ("",), ("12/QĐ-UBND",), document.title),
        ("merge", ("B", "C"), ("B",), None),
        ("move", ("B",), ("C",), document.title),
        ("rename_group", ("A",), ("C",), None),
    ]


def test_a_corrected_record_is_exported_and_can_be_undone(collection):
    registering.set_record(collection, 1, {"date": "5/3/2024"})
    assert exporting.as_result(collection).documents[0].record.year == 2024
    history.undo(collection)
    assert browsing.details(collection)[1].record.date is None


def test_every_copy_is_listed_and_a_version_is_not_one(workspace, collection, texts):
    text = texts["bong-da-01.txt"]
    add(workspace, collection, {f"{n}.txt": text for n in range(25)} | {"sửa.txt": text.replace("3-2", "4-2")})
    edits.move(collection, [31], UNGROUPED)
    [original] = browsing.describe(collection, browsing.with_copies(collection))
    assert (original.id, len(original.copies), original.versions) == (1, 25, (by_name(collection)["sửa.txt"].id,))
    assert erasing.remove(collection, [1]).successors == [31]
    assert erasing.remove(collection, [31], with_copies=True).successors == []
    assert collection.size() == 30


def test_sentence_embeddings_serve_added_documents_and_can_be_turned_off(workspace, create, monkeypatch):
    def embed(some, model, progress):
        """Stands in for a model, which tests/test_semantic.py tries. It knows that two words mean the same."""
        return np.array([[1, "mèo" in text or "cat" in text, "bão" in text or "storm" in text] for text in some], float)

    monkeypatch.setattr("docmining.stages.texts.embed", embed)
    monkeypatch.setattr("docmining.stages.texts.require_semantic", lambda: None)
    given = ["Con mèo nằm ngủ", "My cat likes fish", "Cơn bão đổ bộ", "A storm comes"]
    collection = add(workspace, create(), texts=given, k=2, semantic=True)
    add(workspace, collection, texts=["A cat comes"])
    groups = snapshot(collection).groups.tolist()
    assert groups in ([1, 1, 2, 2, 1], [2, 2, 1, 1, 2])
    start(workspace, collection, "regroup", k=2)
    assert snapshot(collection).result.encoded.semantic is None
