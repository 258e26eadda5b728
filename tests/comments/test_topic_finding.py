"""The topics and tones of comments, with no setting and from names. The comments are model-written."""

import json
import random

import pytest
from comments.sheets import BOATS, CLAUSES, PARKING, PRICE, STAFF, WIFI, as_csv, found, made

import docmining
from docmining import reports
from docmining.language.normalise import fold
from docmining.stages.topic_finding import are_comments

TEXTS, TRUTHS = made()


@pytest.fixture(scope="module")
def result():
    return docmining.cluster(TEXTS)


@pytest.mark.parametrize("seed", range(4))
def test_a_comment_has_the_topic_and_the_tone_of_each_clause(seed):
    texts, truths = made(60 + 40 * seed, seed)
    result = docmining.cluster(texts)
    assert {group.title for group in result.groups} == set(CLAUSES)  # no list has the boats
    assert found(result) == truths


def test_the_order_of_the_comments_changes_nothing(result):
    order = random.Random(0).sample(range(len(TEXTS)), len(TEXTS))
    shuffled = docmining.cluster([TEXTS[at] for at in order])
    assert shuffled.groups == result.groups
    assert [one.topics for one in shuffled.documents] == [result.documents[at].topics for at in order]


def test_the_json_has_each_topic_with_its_clause(result):
    placed = result.place(["Nv niềm nở nhưng wifi yếu quá"])
    ids = {group.title: group.id for group in placed.groups}
    data = json.loads(json.dumps(reports.as_json(placed)))
    [comment] = data["documents"]
    assert (comment["group"], comment["also"], comment["complaints"]) == (ids[STAFF], [ids[WIFI]], [ids[WIFI]])
    clauses = [(topic["sentence"], topic["tone"]) for topic in comment["topics"]]
    assert clauses == [("Nv niềm nở", "praise"), ("wifi yếu quá", "blame")]
    assert "nhân viên" in next(group["words"] for group in data["groups"] if group["title"] == STAFF)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("nhân viên tốt wifi tệ giá ổn", {STAFF: False, WIFI: True, PRICE: False}),
        ("nhân viên và wifi đều tệ", {STAFF: True, WIFI: True}),
        ("wifi không hề bị chậm lag", {WIFI: False}),
        ("wifi k đc tốt lắm", {WIFI: True}),
        ("nhân viên lịch sự không có wifi", {STAFF: False, WIFI: True}),
        ("mong wifi nhanh hơn", {WIFI: True}),
        ("Còn wifi? Tệ.", {WIFI: True}),
        ("wifi chậmmmm", {WIFI: True}),
        ("wifi 👎", {WIFI: True}),
        ("tôi đánh giá cao nhân viên", {STAFF: False}),
        ("nhan vien coc can, gia ca phai chang", {STAFF: True, PRICE: False}),
    ],
)
def test_how_people_write(result, text, expected):
    assert found(result.place([text])) == [expected]


def test_verdicts_and_gibberish_are_set_apart():
    nothing = ["hjdhdjdkdk dhdjdj", "Hình ảnh chỉ mang tính chất nhận xu", "asdfgh qwrtpsd"]
    result = docmining.cluster(
        [*TEXTS, "ok", "Tuyệt vờiii", "tệ", "ko hài lòng", *nothing, "wifi yếu hjdhdjdkdkdhdjdj"]
    )
    groups = {group.id: (group.title, group.role) for group in result.groups}
    assert [groups[id] for id in result.labels[len(TEXTS) :]] == [
        *[("Khen chung", "general")] * 2,
        *[("Chê chung", "general")] * 2,
        *[("Không có nội dung", "gibberish")] * 3,
        (WIFI, "subject"),
    ]


def test_a_small_subject_beside_a_huge_one():
    many = [f"{clause}, lần {n}" for n in range(100) for clause in CLAUSES[STAFF][n % 2]]
    result = docmining.cluster([*many, "bãi xe chật", "gửi xe thuận tiện", "chỗ đỗ xe quá nhỏ", "giữ xe ẩu"])
    assert [(group.title, group.size) for group in result.groups] == [(STAFF, 300), (PARKING, 4)]


@pytest.mark.parametrize(("column", "is_read"), [("Số sao", True), ("rating", True), ("Tầng", False)])
def test_stars_decide_what_words_leave_open(tmp_path, column, is_read):
    texts = [*TEXTS, "về chuyện wifi", "nói về wifi", "wifi tệ"]
    stars = [1 if any(truth.values()) else 5 for truth in TRUTHS] + [1, 5, 5]
    (tmp_path / "ý kiến.csv").write_bytes(as_csv(texts, **{column: stars}))
    last = found(docmining.cluster(docmining.read(tmp_path / "ý kiến.csv")))[-3:]
    assert last == [{WIFI: is_read}, {WIFI: False}, {WIFI: True}]


def test_one_star_does_not_spoil_what_a_clause_praises(tmp_path):
    stars = [1 if any(truth.values()) else 5 for truth in TRUTHS]
    (tmp_path / "ý kiến.csv").write_bytes(as_csv(TEXTS, sao=stars))
    result = docmining.cluster(docmining.read(tmp_path / "ý kiến.csv"))
    assert found(result) == [TRUTHS[int(one.fields["STT"]) - 1] for one in result.documents]


@pytest.mark.parametrize("k", [1, 2, 5, 6, 9, 40, len(TEXTS) + 3])
def test_a_number_of_groups_is_met_exactly(k):
    result = docmining.cluster([*TEXTS, "ok", "tệ", "hôm qua trời mưa"], k)
    assert len(result.groups) == k
    assert all(group.size for group in result.groups)
    assert None not in result.labels
    assert result.has_topics == (k < 40)


def test_other_short_texts_are_no_comments(texts):
    kinds, words = ["Áo thun nam", "Nồi chiên điện", "Sữa rửa mặt"], ["chính hãng giá rẻ", "mẫu 2024", "loại 2 lít"]
    names = [f"{kind} {word} mã {n} thương hiệu Việt" for kind in kinds for word in words for n in range(4)]
    assert not docmining.cluster(names).has_topics
    assert not docmining.cluster([text[:200] for text in texts]).has_topics
    assert not docmining.cluster(TEXTS, method="agnes").has_topics


@pytest.mark.parametrize("name", ["Thái độ của nhân viên", "2. Con người", fold("Thái độ phục vụ"), "NV"])
def test_a_name_takes_what_is_about_it_and_the_other_topics_stay(result, name):
    named = result.with_names([name, "Thiên văn"])
    assert found(named) == [{name if topic == STAFF else topic: one[topic] for topic in one} for one in TRUTHS]
    for later in named, named.regrouped(), named.regrouped(3):
        assert {group.title: group.size for group in later.groups}["Thiên văn"] == 0
        assert name in [group.title for group in later.groups]


def test_a_name_with_words_has_just_those(result):
    named = result.with_names({"Chi tiêu": ["Giá", "đắt"], "Đi thuyền thúng": []})
    words = {group.title: group.words for group in named.groups}
    assert (words["Chi tiêu"], words["Đi thuyền thúng"]) == (("giá", "đắt"), ("thuyền thúng",))
    assert not {PRICE, BOATS} & words.keys()
    assert ["Chi tiêu" in one for one in found(named)] == [any(w in t.lower() for w in ("giá", "đắt")) for t in TEXTS]


@pytest.mark.parametrize("is_related", [True, False])
def test_stars_are_read_where_nearly_everyone_gives_five(tmp_path, is_related):
    texts, truths = made(600)
    angry = [at for at, truth in enumerate(truths) if all(one == is_related for one in truth.values())][:5]
    stars = [1 if at in angry else 5 for at in range(len(texts))]
    (tmp_path / "ý kiến.csv").write_bytes(as_csv([*texts, "về chuyện wifi"], sao=[*stars, 1]))
    assert found(docmining.cluster(docmining.read(tmp_path / "ý kiến.csv")))[-1] == {WIFI: is_related}


def test_fewer_groups_drops_subjects_and_keeps_the_general_groups():
    more = ["đồ ăn ngon", "vị trí thuận tiện", "giường êm", "hồ bơi đẹp", "ok", "tệ"]
    result = docmining.cluster([*TEXTS, *(f"{clause} ({n})" for clause in more for n in range(12))])
    before, after = (
        {group.title for group in one.groups} for one in (result, result.regrouped(len(result.groups) - 1))
    )
    assert {"Khen chung", "Chê chung"} < after < before


def test_a_column_of_freely_typed_headings_gets_no_breakdown_unasked(tmp_path):
    headings = [f"Chuyến đi thứ {at}" if at < 12 else "Rất hài lòng" for at in range(len(TEXTS))]
    branches = [("Hội An", "Huế")[at % 2] for at in range(len(TEXTS))]
    (tmp_path / "ý kiến.csv").write_bytes(as_csv(TEXTS, **{"Tiêu đề": headings, "Cơ sở": branches}))
    assert docmining.cluster(docmining.read(tmp_path / "ý kiến.csv")).tagging.columns.reported == ["Cơ sở"]


def test_a_complaint_against_its_stars_is_not_quoted_on_a_topics_rare_word(tmp_path):
    aside = "Tôi mắc sai lầm rất tệ là quên mang theo áo mưa"
    texts = [*(text for text, truth in zip(TEXTS, TRUTHS, strict=True) if not truth.get(PRICE)), aside]
    stars = [1 if any(truth.values()) else 5 for truth in TRUTHS if not truth.get(PRICE)]
    (tmp_path / "ý kiến.csv").write_bytes(as_csv(texts, sao=[*stars, 5]))
    result = docmining.cluster(docmining.read(tmp_path / "ý kiến.csv")).with_words(PRICE, add="mắc")
    assert found(result)[-1] == {PRICE: True}
    assert aside not in [quote.text for quotes in result.findings().complaint_quotes.values() for quote in quotes]


def test_opinions_on_all_sorts_of_things_are_grouped_by_their_wording(texts):
    opinions = [f"Quá hay, rất thích! Không tệ chút nào. {' '.join(text.split()[:25])}" for text in texts]
    result = docmining.cluster([*opinions, *TEXTS[:8]])
    assert are_comments(result.encoded)
    assert not result.arrangement.has_topics
    assert len(result.groups) > 4
