"""Correcting the topics of comments, and what answers teach. The comments are model-written."""

import random

import pytest
from comments.sheets import BOATS, PARKING, PRICE, STAFF, WIFI, found, made

import docmining
from docmining.errors import DocminingError
from docmining.values.arrangement import Advice, Folder

TEXTS, TRUTHS = made()


@pytest.fixture(scope="module")
def result():
    return docmining.cluster([*TEXTS, "ok", "tệ quá"])


def having(result, title):
    return [at for at, topics in enumerate(found(result)) if title in topics]


def only(title):
    return [at for at, truth in enumerate(TRUTHS) if list(truth) == [title]]


def test_words_are_added_and_struck_and_outlast_regrouping(result):
    edited = result.with_words(WIFI, add="Thuyền, NV", strike=["internet"])
    wanted = [at for at, text in enumerate(TEXTS) if any(w in text.lower() for w in ("wifi", "nv", "nhân viên"))]
    for later in edited, edited.regrouped():
        assert set(wanted) <= set(having(later, WIFI))
        assert not any(
            text.lower().startswith("internet") and len(TRUTHS[at]) == 1
            for at in having(later, WIFI)
            for text in [TEXTS[at]]
        )
    assert found(edited.with_words(WIFI, add="internet", strike=["thuyền", "nhân viên"])) == found(result)


def test_a_word_may_be_typed_without_accents(result):
    edited = result.with_words(WIFI, add="le tan").with_words(STAFF, strike="le tan")
    words = {group.title: group.words for group in edited.groups}
    assert ("lễ tân" in words[WIFI], "lễ tân" in words[STAFF]) == (True, False)


def test_edits_that_cannot_be_made_say_why(result, texts):
    plain = docmining.cluster(texts[:26], 2)
    for edit, code in [
        (lambda: result.with_words(WIFI, add=" , "), "no_topic_words"),
        (lambda: result.with_words(WIFI, add="dài " * 40), "too_many_topic_words"),
        (lambda: result.with_words("Không có", add="x"), "group_gone"),
        (lambda: result.with_complaint(only(PRICE)[0], WIFI), "topic_not_raised"),
        (lambda: result.with_words(WIFI, add="mạng").regrouped(40), "too_few_topics"),
        (lambda: plain.with_words(1, add="bóng"), "not_a_topic"),
    ]:
        with pytest.raises(DocminingError) as raised:
            edit()
        assert raised.value.message.code == code


def test_an_answer_lists_all_topics_or_none(result):
    first, second = only(PRICE)[:2]
    answered = result.answered({first: [WIFI, "Bãi tắm"], second: []})
    for later in answered, answered.regrouped(), answered.followed():
        assert list(found(later)[first]) == [WIFI, "Bãi tắm"]
        assert (later.labels[second], found(later)[second]) == (None, {})
        assert set(having(later, PRICE)) == set(having(result, PRICE)) - {first, second}


@pytest.mark.parametrize("to", ["Khen chung", ["Khen chung"], PRICE, "Mục mới"])
def test_one_answer_is_an_exception(result, to):
    [at, *_] = only(WIFI)
    changed = [
        n
        for n, pair in enumerate(zip(found(result), found(result.answered({at: to})), strict=True))
        if pair[0] != pair[1]
    ]
    assert changed == [at]


@pytest.mark.parametrize("as_list", [False, True])
def test_answers_teach_a_topic_whose_name_says_nothing(result, as_list):
    taught = result.answered({at: ["Mục A"] if as_list else "Mục A" for at in only(PARKING)[:5]})
    assert having(taught, "Mục A") == having(result, PARKING)
    assert {group.title for group in taught.groups} == {group.title for group in result.groups} - {PARKING} | {"Mục A"}


def test_an_answer_holds_for_a_comments_copies_and_counts_once():
    result = docmining.cluster([*["wifi yếu"] * 5, *TEXTS])
    for to in "Mục mới", ["Mục mới", PRICE]:
        answered = found(result.answered({0: to}))
        assert (answered[:5], answered[5:]) == ([answered[0]] * 5, TRUTHS)


def test_a_move_takes_a_comment_out_of_its_topic_and_moves_no_other(result):
    at = only(WIFI)[0]
    moved = result.moved(at, PRICE)
    assert list(found(moved)[at]) == [PRICE]
    assert found(moved)[at + 1 :] == found(result)[at + 1 :]


def test_a_corrected_complaint_is_kept_and_is_not_passed_to_new_comments(result, tmp_path):
    topic, is_blamed = next(iter(TRUTHS[0].items()))
    result.with_complaint(0, topic, not is_blamed).save(tmp_path / "a.dresult")
    loaded = docmining.load(tmp_path / "a.dresult")
    assert found(loaded.regrouped())[: len(TEXTS)] == [TRUTHS[0] | {topic: not is_blamed}, *TRUTHS[1:]]
    assert found(loaded.place(TEXTS[:1])) == TRUTHS[:1]


def test_merged_topics_share_their_words_and_split_again(result):
    merged = result.merged(WIFI, PARKING)
    assert having(merged, "Wifi, chỗ để xe") == sorted({*having(result, WIFI), *having(result, PARKING)})
    assert found(merged.regrouped()) == found(merged)
    assert found(merged.split("Wifi, chỗ để xe")) == found(result)


def test_a_topic_of_one_word_is_split_by_its_comments(result):
    parts = result.split(BOATS)
    assert len(parts.groups) == len(result.groups) + 1
    assert parts.with_words(PRICE, add="xyz").labels == parts.labels


def test_advice_is_never_taken_for_the_users(result):
    staff, cost = Folder("Đội ngũ", words=("nv", "lễ tân")), Folder("Chi phí")
    mine, theirs = only(WIFI)[:2]
    advice = Advice((staff, cost), {mine: (cost,), theirs: (staff, cost)}, {theirs: (cost,)})
    advised = result.answered({mine: [WIFI]}).advised(advice)
    assert (list(found(advised)[mine]), found(advised)[theirs].keys()) == ([WIFI], {"Đội ngũ", "Chi phí", WIFI})
    assert (found(advised)[theirs]["Chi phí"], advised.arrangement.by_user.sum()) == (True, 1)
    assert having(advised, "Đội ngũ") == sorted({theirs, *having(result, STAFF)})


@pytest.mark.parametrize("seed", range(6))
def test_what_the_user_said_outlasts_any_later_edits(result, seed):
    chance = random.Random(seed)
    said = {at: chance.sample([STAFF, PRICE, "Mục riêng"], chance.randint(0, 2)) for at in chance.sample(range(100), 4)}
    now = result.with_names([STAFF, PRICE]).answered(said)
    for _ in range(8):
        ours = [group.id for group in now.groups if group.title not in (STAFF, PRICE, "Mục riêng") and group.size > 5]
        edits = [
            lambda now: now.regrouped(chance.choice([None, 4, 6])),
            lambda now: now.with_words(STAFF, add=chance.choice(["wifi", "xe"]), strike="lễ tân"),
            lambda now: now.answered({at: [PRICE] for at in now.questions(2, among=range(100, 120))}),
            lambda now: now.with_names([chance.choice(["Mạng", "Gửi xe", "Đánh giá chung"])]),
            lambda now: now.added(["giá rẻ, wifi yếu"]),
            lambda now, ours=ours: now.merged(*ours[:2]) if len(ours) > 1 else now,
        ]
        now = chance.choice(edits)(now)
        assert {at: set(found(now)[at]) for at in said} == {at: set(titles) for at, titles in said.items()}
        assert all(one.group == (one.topics[0].group if one.topics else None) for one in now.documents)
        assert len({group.title for group in now.groups}) == len(now.groups)


def test_advice_keeps_a_corrected_complaint_and_a_topic_of_the_users_that_it_does_not_use(result):
    corrected = only(WIFI)[0]
    is_blamed = not TRUTHS[corrected][WIFI]
    mine = result.with_complaint(corrected, WIFI, is_blamed).renamed(PRICE, "Tiền nong")
    cost, wifi = Folder("Chi phí", words=("giá", "rẻ")), Folder(WIFI)
    filed = {**dict.fromkeys([corrected, *only(PRICE)], (cost,)), only(WIFI)[1]: (wifi,)}
    advised = mine.advised(Advice((cost, wifi), filed))
    for later in advised, advised.followed():
        assert found(later)[corrected][WIFI] == is_blamed
        assert having(later, "Tiền nong") == having(result, PRICE)


def test_a_moved_comment_loses_the_topic_that_it_left_though_an_answer_listed_it(result):
    at, staff, price = only(WIFI)[0], Folder(STAFF), Folder(PRICE)
    advised = result.advised(Advice((staff, price), {at: (staff, price)}))
    for answered in result.with_topics(at, [STAFF, PRICE]), advised:
        assert list(found(answered.moved(at, "Bãi tắm"))[at]) == ["Bãi tắm", PRICE]
        assert list(found(answered.moved(at, PRICE))[at]) == [PRICE]


def test_regrouping_drops_a_models_lists_of_topics(result):
    at = next(at for at, truth in enumerate(TRUTHS) if list(truth) == [STAFF, WIFI])
    staff, network = Folder("Đội ngũ"), Folder("Mạng")
    mine = result.renamed(STAFF, staff.title)
    regrouped = mine.advised(Advice((staff, network), {at: (staff, network)})).regrouped()
    assert found(regrouped) == found(mine)
    assert list(found(regrouped.moved(at, staff.title))[at]) == [staff.title, WIFI]
