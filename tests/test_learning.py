"""Learning from answers and moves."""

import random
import subprocess
import sys

import numpy as np
import pytest

import docmining
from docmining.stages import learning

# A scheme that cuts across what the texts suggest.
SCHEME = ["Ngoài trời", "Trong nhà", "Ngoài trời", "Tiền bạc", "Trong nhà", "Tiền bạc", "Ngoài trời", "Trong nhà"]


@pytest.fixture(scope="module")
def result(texts):
    return docmining.cluster(texts, 8)


def titles(result):
    named = {group.id: group.title for group in result.groups}
    return [named.get(label) for label in result.labels]


@pytest.fixture(scope="module")
def taught(topics):
    """On ten texts of each topic."""
    result, asked = docmining.cluster([text for each in topics.values() for text in each[:10]]), []
    for _ in range(4):
        asked += result.questions(4)
        result = result.answered({at: SCHEME[at // 10] for at in asked[-4:]})
    assert len(set(asked)) == 16
    return result


def test_a_few_answers_teach_a_scheme(taught):
    assert np.mean(titles(taught) == np.repeat(SCHEME, 10)) >= 0.95


def test_later_documents_and_saved_forms_follow_what_was_learnt(taught, topics, tmp_path):
    later = [each[11] for each in topics.values()]
    taught.save(tmp_path / "a.dresult")
    assert titles(docmining.load(tmp_path / "a.dresult").place(later)) == SCHEME
    assert [answer.category for answer in docmining.categorise(later, taught.to_model()).documents] == SCHEME


def test_questions_run_out_and_never_repeat(texts):
    result = docmining.cluster(["", *texts[:6], texts[0]])
    asked = result.questions(20)
    assert sorted(asked) == [1, 2, 3, 4, 5, 6]
    assert result.answered(dict.fromkeys(asked, "Một")).questions(5) == []
    assert result.questions(3, skip=[1, 2, 3, 4]) in ([5, 6], [6, 5])


def test_what_the_user_placed_never_moves(result):
    draw, answers = random.Random(0), {}
    for _ in range(8):
        fresh = {at: draw.choice("ABC") for at in draw.sample(range(104), 3)}
        result, answers = result.answered(fresh), answers | fresh
        assert {at: titles(result)[at] for at in answers} == answers


def test_an_answer_may_name_a_subgroup(texts):
    result = docmining.cluster(texts, 2)
    part = next(part.id for group in result.groups for part in group.subgroups)
    outsider = next(at for at, one in enumerate(result.documents) if one.subgroup != part)
    assert result.answered({outsider: part}).documents[outsider].subgroup == part


def test_one_move_by_hand_does_not_drag_its_group_along(result):
    assert len(result.moved(0, result.labels[50]).followers()) <= 1


@pytest.mark.parametrize("others", [[], [20, 40, 60]])
def test_one_answer_cannot_swallow_a_group_but_two_can(result, others):
    group = [at for at, label in enumerate(result.labels) if label == result.labels[0]]
    once = result.answered(dict.fromkeys([0, *others], "Chung"))
    assert sum(once.labels[at] == result.labels[0] for at in group) >= (len(group) / 2 if others else len(group) - 1)
    twice = once.answered(dict.fromkeys(group[1:3], "Chung"))
    assert [titles(twice)[at] for at in group].count("Chung") > len(group) / 2


def test_a_named_group_outlasts_its_documents_until_it_is_deleted(result):
    group = result.labels[0]
    named = result.renamed(group, "Của tôi")
    with pytest.raises(docmining.DocminingError, match="still has documents"):
        named.deleted("Của tôi")
    emptied = named.answered({at: "Khác" for at, label in enumerate(result.labels) if label == group}).regrouped(5)
    assert {one.title: one.size for one in emptied.groups}["Của tôi"] == 0
    assert "Của tôi" not in [one.title for one in emptied.deleted("Của tôi").groups]


def test_a_group_that_was_answered_into_keeps_its_title_as_it_grows(result):
    group, title = result.labels[0], titles(result)[0]
    grown = result.answered(dict.fromkeys(range(13, 39), group))
    assert [titles(one)[13] for one in (grown, grown.regrouped(9), grown.regrouped(3))] == [title] * 3


def test_flows_are_accepted_one_by_one(result):
    moved = result.moved([0, 1, 2, 13, 14, 15], "Của tôi", as_answer=True)
    first, *rest = moved.flows()
    after = moved.followed(first.documents)
    assert rest
    assert [at for at, label in enumerate(after.labels) if label != moved.labels[at]] == list(first.documents)
    assert after.flows() == rest
    assert first.empties == (first.source not in after.labels)


def test_many_answers_are_averaged_and_still_teach(result, monkeypatch):
    monkeypatch.setattr(learning, "_MOST_LESSONS", 10)
    monkeypatch.setattr(learning, "_MANY_ANSWERS", 10)
    taught = result.answered({at: SCHEME[at // 13] for at in range(0, 104, 3)})
    assert np.mean(titles(taught) == np.repeat(SCHEME, 13)) >= 0.95
    assert all(at % 3 for at in taught.questions(20))


@pytest.mark.parametrize("method", ["agnes", "diana"])
def test_the_tree_stays_whole_and_cuts_count_the_users_groups(texts, method):
    result = docmining.cluster(texts, 12, method=method)
    edited = result.merged(1, 2).moved(50, "Riêng").renamed(3, "Của tôi").regrouped(12, method=method)
    assert (edited.tree.leaves >= 0).all()
    for k in 12, 11, 14, 6:
        edited = edited.cut(k)
        assert len(edited.groups) == k
        assert k in edited.tree.groups


def test_fewer_groups_works_around_named_ones_or_says_why_not(texts):
    result = docmining.cluster(texts, 12)
    for group in range(1, 8):
        result = result.renamed(group, f"Của tôi {group}")
    assert [len(result.regrouped(k).groups) for k in (11, 10, 9, 8, 7)] == [11, 10, 9, 8, 8]
    assert [note.code for note in result.regrouped(7).notes] == ["other_group_count"]


def test_agreeing_with_the_groups_leaves_them_as_they_are(result):
    assert result.answered({at: titles(result)[at] for at in result.questions(3)}).labels == result.labels


def test_the_preview_is_what_then_happens(result):
    moved = result.moved(range(5), "Của tôi")
    followers, after = moved.followers(), moved.followed()
    assert followers
    assert set(followers) <= set(range(5, 13))
    assert {at: label for at, label in enumerate(after.labels) if label != moved.labels[at]} == followers
    assert after.followers() == {}


def test_a_list_of_names_takes_the_documents_that_speak_of_them(topics, texts):
    named = docmining.cluster(texts, 2).with_names(["Ngân hàng", "Du lịch", "Thiên văn"])
    start = 13 * list(topics).index("ngan-hang")
    assert titles(named)[start : start + 13].count("Ngân hàng") >= 11
    assert titles(named).count("Ngân hàng") <= 16
    assert {group.title: group.size for group in named.groups}["Thiên văn"] == 0


@pytest.mark.parametrize("name", ["Ngân hàng", "ngan hang", "03. NGÂN HÀNG", "II.2 Tập văn bản về ngân hàng năm 2024"])
def test_a_name_takes_its_subject_however_it_is_written_and_nothing_else(result, topics, name):
    named, start = result.with_names([name]), 13 * list(topics).index("ngan-hang")
    taken = {at for at, title in enumerate(titles(named)) if title == name}
    assert len(taken ^ set(range(start, start + 13))) <= 1
    assert all(label == result.labels[at] for at, label in enumerate(named.labels) if at not in taken)


@pytest.mark.parametrize("name", ["Thiên văn", "Tập văn bản về khảo cổ", "12", "?"])
def test_a_name_that_matches_nothing_stays_empty_and_says_so(result, name):
    named = result.with_names([name])
    assert named.labels == result.labels
    assert [note.params["title"] for note in named.notes] == [name]


def test_the_command_line_takes_names(samples):
    command = [
        sys.executable,
        "-m",
        "docmining",
        "cluster",
        str(samples),
        "--name",
        "1. Ngân hàng",
        "--name",
        "Khảo cổ",
    ]
    said = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    assert "1. Ngân hàng (13)" in said
    assert "No document is about “Khảo cổ”" in said


def test_documents_that_fit_no_group_are_offered_together(topics):
    known = list(topics.values())
    both = docmining.cluster([text for each in known[:3] for text in each], 3).added(topics["nong-nghiep"])
    assert len(both.leftovers()) >= 3
    assert min(both.leftovers()) >= 39
