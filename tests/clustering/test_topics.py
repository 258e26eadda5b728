"""The default method, on the sample texts and on model-written papers."""

import random
from collections import defaultdict
from itertools import product

import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

import docmining
from docmining.clustering.default_method import MOST_GROUPS, find_groups
from docmining.clustering.merging import Pieces
from docmining.clustering.subgroups import MOST_SUBGROUPS, find_subgroups, split
from docmining.vectors.arrays import unit_rows
from docmining.vectors.topic_space import Points, TopicSpace

# Each kind's formulas, which change a little from paper to paper and stand on both sides of the matter.
KINDS = {
    "QUYẾT ĐỊNH": (
        "Căn cứ Luật Tổ chức chính quyền địa phương và quy chế làm việc của {}; xét đề nghị của Chánh Văn phòng.",
        "Điều 2. Quyết định có hiệu lực kể từ ngày ký; Chánh Văn phòng, thủ trưởng {} chịu trách nhiệm thi hành.",
    ),
    "GIẤY MỜI": (
        "Trân trọng kính mời đại biểu {} đến dự cuộc họp tại hội trường tầng hai, do Phó Chủ tịch chủ trì cuộc họp.",
        "Đại biểu {} dự họp đúng giờ, đúng thành phần, mang theo giấy mời; đại biểu vắng họp phải xin phép chủ toạ.",
    ),
    "BIÊN BẢN": (
        "Hôm nay các bên có mặt gồm {} và thư ký ghi biên bản, cùng người làm chứng tiến hành lập biên bản.",
        "Biên bản lập thành hai bản, thư ký đọc lại cho {} cùng nghe, các bên nhất trí và người làm chứng cùng ký.",
    ),
}
UNITS = [f"{unit} {name}" for unit in ("tổ", "đội", "thôn", "ấp") for name in ["Đông", "Tây", "Nam", "Bắc", "Hạ"]]
ENGLISH = [
    "telescope orbit planet galaxy comet astronomer eclipse nebula gravity satellite",
    "mortgage lender borrower interest loan deposit repayment credit banker savings",
    "compiler function variable debugger syntax pointer library recursion memory thread",
]
COMMON_ENGLISH = "people often use new ways to make work better over time and many good results show this each year"


def planted(sizes, seed=0, parts=1):
    """Points of made-up words. Each topic has words of its own, as has each of its parts, and all share the rest."""
    draw, truth = np.random.default_rng(seed), np.repeat(np.arange(len(sizes) * parts), np.repeat(sizes, parts))
    own = 20 * (len(sizes) + truth[:, None]) + draw.integers(20, size=(len(truth), 14))
    topic = 20 * (truth[:, None] // parts) + draw.integers(20, size=(len(truth), 12))
    words = np.hstack([own, topic, own.max() + 1 + draw.integers(200, size=(len(truth), 20))])
    cells = np.repeat(np.arange(len(truth)), words.shape[1]), words.ravel()
    counts = sparse.csr_array((np.ones(words.size, np.float32), cells))
    table = draw.standard_normal((counts.shape[1], 100), np.float32)
    space = TopicSpace([f"từ{number}" for number in range(len(table))], table, breadth=1.0)
    return Points(space, space.vectors(counts), counts), truth


@pytest.mark.parametrize("topics", [2, 3, 10, 18])
def test_the_choice_follows_the_data_at_one_size(topics):
    points, truth = planted([540 // topics] * topics)
    labels, choice = find_groups(points)
    assert choice.k == topics == max(choice.scores, key=choice.scores.get)
    assert len(set(choice.next_best) - {topics}) == 3
    assert adjusted_rand_score(truth, labels) == 1
    assert (find_subgroups(points, labels) == -1).all()


def test_forty_topics_are_all_found_at_one_level_or_the_other():
    points, truth = planted([15] * 40)
    labels, _ = find_groups(points)
    parts = find_subgroups(points, labels)
    assert labels.max() < MOST_GROUPS
    assert parts.max() < MOST_SUBGROUPS
    assert adjusted_rand_score(truth, labels * MOST_GROUPS + parts) > 0.98


@pytest.mark.parametrize("seed", range(3))
def test_a_dominant_topic_stays_whole(seed):
    points, truth = planted([200, 25, 20, 15], seed)
    assert adjusted_rand_score(truth, find_groups(points, 4)[0]) == 1


def test_subgroups_and_splits_follow_a_groups_own_parts():
    points, truth = planted([20, 300], parts=3)
    labels = np.where(np.arange(len(truth)) == 0, -1, truth // 3)
    parts = find_subgroups(points, labels)
    assert parts[0] == -1
    assert adjusted_rand_score(truth[1:], (labels * 3 + parts)[1:]) == 1
    rows = np.flatnonzero(labels == 1)
    assert adjusted_rand_score(truth[rows], split(points.select(rows), 3)) == 1


@pytest.mark.parametrize("count", [2, 7, 20, 45, 130])
def test_any_number_of_groups_is_given_exactly(count):
    points, _ = planted([count])
    for k in {1, 2, count // 2, count - 1, count}:
        assert len(set(find_groups(points, k)[0])) == len(set(split(points, k))) == k


def test_twenty_documents_are_never_one_group():
    assert find_groups(planted([20])[0])[1].k > 1


@pytest.mark.parametrize("seed", range(5))
def test_no_single_move_improves_what_was_improved(seed):
    pieces = Pieces.of(unit_rows(np.random.default_rng(seed).normal(size=(36, 5))), np.arange(36) % 9)
    groups = pieces.improved(pieces.merged(3)[3])
    for piece, group in product(range(9), range(3)):
        moved = np.where(np.arange(9) == piece, group, groups)
        assert len(set(moved)) < 3 or pieces.worth(moved) <= pieces.worth(groups) + 1e-6


def test_one_offices_papers_go_by_their_matter_and_not_their_kind(topics):
    draw, papers, truth = random.Random(0), [], []
    for topic, texts in enumerate(list(topics.values())[:4]):
        for number, text in enumerate(texts[:12]):
            kind, (before, after) = list(KINDS.items())[number % 3]
            lines = [
                "ỦY BAN NHÂN DÂN XÃ AN BÌNH\nCỘNG HÒA XÃ HỘI CHỦ NGHĨA VIỆT NAM\nĐộc lập - Tự do - Hạnh phúc",
                f"Số: {len(papers) + 1}/UBND\nAn Bình, ngày {number + 1} tháng 3 năm 2024\n{kind}",
                *(before.format(unit) for unit in draw.sample(UNITS, 2)),
                " ".join(text.split()[:70]),
                *(after.format(unit) for unit in draw.sample(UNITS, 2)),
            ]
            papers.append("\n".join(lines))
            truth.append(topic)
    assert adjusted_rand_score(truth, [one.group or 0 for one in docmining.cluster(papers).documents]) > 0.7


def test_a_number_of_groups_whose_score_falls_away_at_the_next_is_not_chosen(texts, monkeypatch):
    def contrast(pieces, groups):
        k = len(set(groups.tolist()))
        return {2: 1.0, 3: 0.4}.get(k, 1.2 - abs(k - 8) / 20)

    monkeypatch.setattr(Pieces, "contrast", contrast)
    assert docmining.cluster(texts).choice.k > 3


@pytest.mark.parametrize("each", [6, 25])
def test_english_documents_are_parted_by_their_own_topics(texts, each):
    draw = random.Random(0)
    english = [
        " ".join(draw.sample(draw.choices(words.split(), k=12) + draw.choices(COMMON_ENGLISH.split(), k=48), 60))
        for words in ENGLISH
        for _ in range(each)
    ]
    groups = [one.group or 0 for one in docmining.cluster([*english, *texts[:39]]).documents]
    assert adjusted_rand_score(np.arange(3 * each) // each, groups[: 3 * each]) > 0.9
    assert adjusted_rand_score(np.arange(39) // 13, groups[3 * each :]) > 0.8


def test_phone_reviews_have_a_place_for_each_main_subject(shared):
    result = docmining.cluster(docmining.read(shared / "fields" / "phone-reviews.csv"))
    places = defaultdict(list)
    for one in result.documents:
        for place in {one.group, one.subgroup and (one.group, one.subgroup)} - {None}:
            places[place].append(one.fields["label"])
    for subject in "BATTERY", "CAMERA", "PRICE", "SER&ACC":
        assert any(len(each) > 100 and np.mean([subject in label for label in each]) > 0.7 for each in places.values())


def test_wordings_of_one_complaint_are_one_group():
    wordings = ["pin tụt vèo vèo", "pin chai phồng lưng", "sạc pin mãi chưa đầy", "loa rè nghe chói", "camera mờ nhòe"]
    texts = [f"{wording}, mua hôm {day}" for wording in wordings for day in range(1, 13)]
    result = docmining.cluster(texts)
    groups = [{one.group for one in result.documents[start:end]} for start, end in ((0, 36), (36, 48), (48, 60))]
    assert list(map(len, groups)) == [1, 1, 1]
    assert len(set.union(*groups)) == len(result.groups) == 3
    assert len(docmining.cluster(texts, k=5).groups) == 5


def test_embeddings_group_documents_without_a_telling_word():
    rows = np.eye(4)[np.arange(120) % 4] + 0.05 * np.random.default_rng(0).normal(size=(120, 4))
    result = docmining.cluster([f"mã{number}x" for number in range(120)], 2, embeddings=rows)
    assert len(set(result.labels)) == 2
    assert result.labels == result.labels[:4] * 30
