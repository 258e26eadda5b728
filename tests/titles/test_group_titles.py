import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from titles.written import ENGLISH, OFFICE, SURVEY, name, titles

from docmining.language.normalise import fold
from docmining.language.wordlists import as_term, word_set
from docmining.titles.groups import title_groups
from docmining.vectors.corpus import gather

FOLDER_NAMES = {
    "bong-da": {"bóng đá"},
    "du-lich": {"du lịch"},
    "giao-thong": {"giao thông"},
    "nau-an": {"nấu ăn", "món ăn", "ẩm thực"},
    "ngan-hang": {"ngân hàng"},
    "nong-nghiep": {"nông nghiệp"},
    "suc-khoe": {"sức khoẻ", "y tế"},
    "truong-hoc": {"giáo dục"},
}


@pytest.fixture(scope="module")
def topics(samples):
    return [[path.read_text("utf-8") for path in sorted(samples.glob(f"{topic}-*.txt"))] for topic in FOLDER_NAMES]


def phrases(title):
    return as_term(title).split(", ")


def shown(naming):
    return fold(" | ".join([naming.title, *naming.terms[:3]]))


def test_each_sample_topic_goes_by_its_subject(topics):
    for title, expected in zip(titles(topics), FOLDER_NAMES.values(), strict=True):
        assert phrases(title)[0] in expected


def test_a_title_is_one_to_three_phrases_that_its_documents_use(topics):
    groups = [topic[start::2] for topic in topics for start in (0, 1)]
    for group, naming in zip(groups, name(groups), strict=True):
        assert naming.title not in naming.alternatives
        for title in (naming.title, *naming.alternatives):
            parts = phrases(title)
            assert 1 <= len(parts) == len(set(parts)) <= 3
            assert title[0].isupper()
            assert word_set("stopwords-vi").isdisjoint(parts)
            assert all(part in as_term(" ".join(group)) for part in parts)


def test_papers_go_by_their_kind_and_not_by_their_letterhead():
    found = [phrases(title)[0] for title in titles(OFFICE)]
    assert found[:4] == ["đơn xin nghỉ phép", "quyết định bổ nhiệm", "hợp đồng thuê nhà", "biên bản nghiệm thu"]
    assert "chữa cháy" in found[4]
    assert found[5] == "giấy mời"


def test_a_kind_does_not_end_inside_a_word():
    reports = [f"BÁO CÁO {subject}\nSố liệu ở bảng dưới." for subject in ("TÀI CHÍNH", "TÀI SẢN", "TÀI NGUYÊN")]
    assert phrases(titles([reports, OFFICE[0]])[0])[0] == "báo cáo"


@pytest.mark.parametrize(
    ("ending", "unwanted"),
    [
        ("\nNguyễn Thanh Tùng", "tung"),
        ("\nTheo Minh Khuê (Báo Sông Lam)", "song lam"),
        ("\nBản quyền thuộc tòa soạn Sông Lam, cấm sao chép dưới mọi hình thức nếu chưa được chấp thuận.", "song lam"),
        ("\nChánh Văn phòng và thủ trưởng các đơn vị chịu trách nhiệm thi hành quyết định này.", "thu truong"),
    ],
)
def test_what_closes_every_document_of_a_group_does_not_name_it(topics, ending, unwanted):
    for at in (0, 3, 5):
        groups = [[text.rstrip() + ending * (at == own) for text in topic] for own, topic in enumerate(topics)]
        assert unwanted not in shown(name(groups)[at])


def test_short_answers():
    expected = ["giao hàng", "nhân viên", "giá", "wifi", "giảng viên", "nhà vệ sinh"]
    for title, phrase in zip(titles(SURVEY), expected, strict=False):
        assert phrase in title.lower()


def test_english_titles_hold_no_stop_word():
    found = titles(ENGLISH)
    assert [phrases(found[0])[0], phrases(found[2])[0]] == ["interest rates", "machine learning"]
    for title in found + titles([group[:1] for group in ENGLISH]):
        assert word_set("stopwords-en").isdisjoint(title.lower().replace(",", "").split())


def test_text_without_accents(topics):
    found = titles([list(map(fold, topic)) for topic in topics])
    assert [phrases(title)[0] for title in found[1:3]] == ["du lich", "giao thong"]
    assert set(map(fold, word_set("stopwords-vi"))).isdisjoint(part for title in found for part in phrases(title))


def test_a_word_is_a_stop_word_only_in_its_own_language_and_case():
    coal = ["Giá than tăng.", "Mỏ hết than rồi.", "Tàu chở than cập bến."]
    machines = ["Dùng AI để dịch.", "Học về AI rất khó.", "Sợ AI lấy mất việc."]
    found = titles([coal, machines])
    assert "than" in found[0].lower()
    assert found[1].startswith("AI")


def test_the_writers_spelling_is_kept():
    for spelling in ("hóa học", "hoá học"):
        group = [f"Em thích {spelling}.", f"Đề {spelling} khó.", f"Điểm {spelling} cao."]
        assert titles([group, SURVEY[0]])[0].lower().startswith(spelling)


def test_stop_words_and_taken_titles_are_avoided(topics):
    assert "bong da" not in shown(name(topics, stop_words=["bóng đá"])[0])
    assert "đơn xin nghỉ phép" not in titles(OFFICE, stop_words=["nghỉ phép"])[0].lower()
    before = titles(topics)
    assert set(titles(topics, taken=[title.upper() for title in before])).isdisjoint(before)


@pytest.mark.parametrize("text", ["Giá vàng tăng mạnh", "và của là", "123 456", "x"])
def test_identical_groups_still_differ(text):
    found = titles([[text]] * 12)
    assert all(found)
    assert len(set(found)) == 12


def test_a_group_without_documents_and_the_background():
    corpus = gather(SURVEY[0] + SURVEY[3])
    labels = np.array([0] * 4 + [-1] + [2] * 4)
    found = [naming.title for naming in title_groups(corpus, labels, np.ones(9))]
    assert all(found)
    assert (found[0], found[2]) == ("Giao hàng", "Wifi")
    assert title_groups(corpus, np.full(9, -1), np.ones(9)) == []


def test_the_order_in_which_files_were_read_changes_nothing(topics):
    groups = topics + OFFICE + SURVEY + ENGLISH
    texts = [text for group in groups for text in group]
    labels = np.repeat(np.arange(len(groups)), list(map(len, groups)))
    for seed in range(3):
        order = random.Random(seed).sample(range(len(texts)), len(texts))
        corpus = gather([texts[at] for at in order]).select(np.argsort(order))
        assert title_groups(corpus, labels, np.ones(len(texts))) == name(groups)


_PIECES = ["bóng đá", "QUYẾT ĐỊNH", "Đơn xin", "V/v", "và", "the", "Hà Nội", "12", ",", ".", "\n", "-", "a_b", "(", ":"]
_TEXTS = st.lists(st.sampled_from(_PIECES) | st.text(max_size=4), max_size=25).map(
    lambda parts: " ".join([*parts, "a"])
)


@settings(max_examples=150)
@given(st.lists(st.lists(_TEXTS, min_size=1, max_size=4), min_size=1, max_size=5))
def test_any_groups_get_different_titles(groups):
    found = titles(groups)
    assert all(title and title == " ".join(title.split()) for title in found)
    assert len(set(map(fold, found))) == len(groups)
