import random
import unicodedata
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docmining.categories import built_in_model, categorise, train
from docmining.categories.term_counts import OPENING_BONUS, OPENING_WORDS, Syllables
from docmining.errors import DocminingError
from docmining.language.normalise import fold
from docmining.vectors.corpus import gather

SECTIONS = {
    "Thời sự": "Quốc hội biểu quyết nghị quyết sáp nhập xã. Thủ tướng trả lời chất vấn của đại biểu và cử tri.",
    "Thế giới": "Tổng thống Nga và Ukraine bàn lệnh ngừng bắn. Nhà Trắng và NATO dọa trừng phạt, ngoại trưởng họp gấp.",
    "Kinh doanh": "Giá vàng tăng mạnh, cổ phiếu ngân hàng giảm, doanh nghiệp xuất khẩu lo lãi suất và tỷ giá.",
    "Pháp luật": "Công an khởi tố bị can lừa đảo. Tòa án xét xử, viện kiểm sát đề nghị phạt tù bị cáo.",
    "Thể thao": "Tiền đạo ghi bàn ở hiệp hai, huấn luyện viên khen thủ môn sau trận chung kết giải vô địch.",
    "Giải trí": "Nữ ca sĩ ra album mới và nhận vai diễn viên chính trong bộ phim của đạo diễn trẻ, khán giả chờ đợi.",
    "Sức khỏe": "Bác sĩ phẫu thuật cho bệnh nhân ung thư, bệnh viện khuyên điều trị sớm khi có triệu chứng.",
    "Khoa học": "Các nhà khoa học dùng kính viễn vọng phát hiện hành tinh gần hố đen ở một thiên hà xa trong vũ trụ.",
    "Công nghệ": "Apple cập nhật phần mềm iPhone, vá lỗ hổng bảo mật và thêm trí tuệ nhân tạo cho người dùng.",
    "Giáo dục": "Thí sinh xem điểm chuẩn tuyển sinh đại học. Giáo viên giúp học sinh ôn kỳ thi tốt nghiệp.",
    "Du lịch": "Du khách đặt tour và khách sạn để tham quan bãi biển, điểm đến nghỉ dưỡng đông nhất mùa hè.",
    "Đời sống": "Vợ chồng tôi cãi nhau với mẹ chồng chuyện việc nhà và nuôi con, hôn nhân không còn hạnh phúc.",
    "Xe": "Mẫu xe SUV mới của Toyota có động cơ 200 mã lực, hộp số tự động, dẫn động bốn bánh.",
    "Bất động sản": "Giá căn hộ chung cư và đất nền tăng, chủ đầu tư mở bán biệt thự, môi giới lo sổ hồng.",
}
NO_TOPIC = [
    "Trang bạn tìm không tồn tại hoặc đã bị xóa. Quay lại trang chủ.",
    "Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor incididunt ut labore.",
    "The quick brown fox jumps over the lazy dog and then goes home to sleep for the rest of the day.",
    "Xin chào, cảm ơn bạn rất nhiều, hẹn gặp lại nhé.",
    "123 456 789",
]


@pytest.fixture(params=["built in", "trained", "corrected"], scope="module")
def any_model(request, model, unseen):
    if request.param == "corrected":
        return model.corrected(unseen[0][:2], ["khác", "du-lich"])
    return model if request.param == "trained" else built_in_model()


def verdicts(texts, model=None):
    return [replace(answer, document=None) for answer in categorise(texts, model).documents]


def test_each_built_in_section_is_recognised():
    result = categorise(SECTIONS.values())
    assert result.categories == tuple(SECTIONS)
    assert [(answer.category, answer.unsure) for answer in result.documents] == [(name, False) for name in SECTIONS]


def test_an_answer_gives_its_runner_up_and_words():
    [answer] = verdicts(["Cầu thủ ghi bàn rồi vào bệnh viện. Huấn luyện viên lo cho trận chung kết."])
    assert (answer.category, answer.runner_up) == ("Thể thao", "Sức khỏe")
    assert {"cầu thủ", "ghi bàn", "huấn luyện viên"} <= set(answer.words)
    assert "bệnh viện" not in answer.words


def test_a_text_torn_between_two_categories_is_unsure():
    [answer] = verdicts(["Bác sĩ, bệnh nhân, phẫu thuật. Cầu thủ, thủ môn, tiền đạo."])
    assert answer.unsure
    assert {answer.category, answer.runner_up} == {"Sức khỏe", "Thể thao"}


def test_a_text_on_no_topic_is_unsure_but_has_a_best_guess(any_model):
    answers = verdicts(NO_TOPIC, any_model)
    assert [answer.unsure for answer in answers] == [True] * len(NO_TOPIC)
    assert {answer.category for answer in answers} <= set(any_model.categories)


@pytest.mark.parametrize("names", [("bong-da", "ngan-hang"), ("nau-an", "truong-hoc", "giao-thong")])
def test_topics_that_the_model_was_never_shown_are_unsure(names, topics, chosen):
    narrow = train(*chosen(slice(6), names))
    own, others = chosen(slice(6, None), names)[0], chosen(slice(None), sorted(set(topics) - set(names)))[0]
    assert np.mean([answer.unsure for answer in verdicts(others, narrow)]) > 0.9
    assert np.mean([answer.unsure for answer in verdicts(own, narrow)]) < 0.25


def test_a_document_gets_the_same_answer_alone_and_in_any_batch(any_model, unseen):
    texts = [*unseen[0][::9], *map(fold, unseen[0][1::30]), *NO_TOPIC]
    random.Random(0).shuffle(texts)
    together = verdicts(texts, any_model)
    assert verdicts(texts[::-1], any_model) == together[::-1]
    assert [verdicts([text], any_model)[0] for text in texts] == together


def test_text_typed_without_accents_is_categorised(model, unseen):
    texts, labels = unseen
    assert np.mean([a.category == b for a, b in zip(verdicts(map(fold, texts), model), labels, strict=True)]) > 0.9
    assert [answer.category for answer in verdicts(map(fold, SECTIONS.values()))] == list(SECTIONS)


@pytest.mark.parametrize("retyped", [str.upper, str.lower, lambda text: unicodedata.normalize("NFD", text)])
def test_case_and_decomposed_accents_do_not_change_the_category(retyped):
    assert [answer.category for answer in verdicts(map(retyped, SECTIONS.values()))] == list(SECTIONS)


@settings(max_examples=25)
@given(st.lists(st.text(max_size=40) | st.sampled_from([*SECTIONS.values(), "-", "a.b", "đ"]), min_size=1, max_size=4))
def test_any_texts_get_a_valid_answer_or_a_reason(model, texts):
    try:
        result = categorise(texts, model)
    except DocminingError as error:
        code = error.message.code
    else:
        code = None
        assert len(result.documents) + len(result.skipped) == len(texts)
        assert all(0 <= one.confidence <= 1 and one.category != one.runner_up for one in result.documents)
    assert code in (None, "input_unusable", "nothing_usable")


@given(st.lists(st.lists(st.sampled_from(["ba", "cô", "đi", ";"]), min_size=1, max_size=9), min_size=1, max_size=4))
def test_phrases_are_found_just_where_a_plain_search_finds_them(documents):
    phrases = ["ba", "ba ba", "cô đi", "đi ba cô", "vắng"]
    texts = [" ".join(["nhà", *words]) for words in documents]
    found = Syllables.of(gather(texts)).count(phrases).toarray() > 0
    assert found.tolist() == [[f" {phrase} " in f" {text} " for phrase in phrases] for text in texts]


def test_the_opening_counts_more():
    corpus = gather(["Bão, " + "và, " * OPENING_WORDS + "lũ."])
    assert Syllables.of(corpus).count(["bão", "lũ"]).toarray().tolist() == [[1 + OPENING_BONUS, 1]]


def test_a_correction_moves_its_document_and_near_copies_only(model, unseen):
    texts, labels = unseen
    taught = model.corrected([texts[0]], ["Lưu trữ"])
    same, shortened, *others = verdicts([texts[0], texts[0][:-80], *texts[8:]], taught)
    assert (same.category, same.unsure, shortened.category) == ("Lưu trữ", False, "Lưu trữ")
    assert same.words
    assert [answer.category for answer in others] == [answer.category for answer in verdicts(texts[8:], model)]
    assert verdicts(texts[:1], model)[0].category == labels[0]


def test_the_later_correction_holds_however_its_label_is_spelt():
    text = SECTIONS["Xe"]
    taught = built_in_model().corrected([text], ["Du lịch"]).corrected([text], ["sức  khoẻ"])
    assert taught.categories == built_in_model().categories
    assert verdicts([text], taught)[0].category == "Sức khỏe"


def test_a_text_without_known_words_is_unsure_and_suggests_nothing():
    blank, known = categorise(["12345", "Cầu thủ ghi bàn"]).documents
    assert (blank.unsure, blank.confidence, blank.runner_up, blank.guesses) == (True, 0, None, ())
    assert known.guesses == ("Thể thao", known.runner_up)
