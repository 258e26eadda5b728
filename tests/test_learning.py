"""Learning from answers and moves."""

import random

import numpy as np
import pytest

import docmining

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


def test_documents_that_fit_no_group_are_offered_together(topics):
    known = list(topics.values())
    both = docmining.cluster([text for each in known[:3] for text in each], 3).added(topics["nong-nghiep"])
    assert len(both.leftovers()) >= 3
    assert min(both.leftovers()) >= 39
