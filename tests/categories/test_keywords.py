import unicodedata

import pytest

from docmining import limits
from docmining.categories import categorise, keyword_model, load_model
from docmining.errors import DocminingError

CLEAN = "[Nhân sự]\ntuyển dụng, bổ nhiệm, nghỉ phép\n[Kế toán]\nhóa đơn, quyết toán, tạm ứng\n"
TYPED = {
    "colons": "Nhân sự: tuyển dụng, bổ nhiệm, nghỉ phép\nKế toán: hóa đơn, quyết toán, tạm ứng",
    "one line each": "[Nhân sự] tuyển dụng; bổ nhiệm; nghỉ phép.\n[Kế toán]: hoá đơn; quyết toán; tạm ứng.",
    "lists": "1. Nhân sự:\n- Tuyển dụng\n- Bổ nhiệm\n- Nghỉ phép\n\n2. Kế toán:\n1) Hóa đơn\n2) Quyết toán\n3) Tạm ứng",
    "remarks": "# của văn phòng\n" + CLEAN.replace("phép", "phép  # cả nghỉ ốm"),
    "tabs and underscores": CLEAN.replace(", ", "\t").replace("bổ nhiệm", "bổ_nhiệm"),
    "from a spreadsheet": '"Nhân sự: tuyển dụng, bổ nhiệm, nghỉ phép",\n"Kế toán: hóa đơn, quyết toán, tạm ứng",',
    "quoted": CLEAN.replace("bổ nhiệm", "“bổ nhiệm”"),
    "decomposed": unicodedata.normalize("NFD", CLEAN),
    "repeated heading": CLEAN.replace(", nghỉ phép", "") + "[NHÂN SỰ]\nnghỉ phép",
}


def weights(model):
    return model.categories, dict(zip(model.terms, (model.weights * model.idf[:, None]).round(4).tolist(), strict=True))


def best(text, model):
    return categorise([text], model).documents[0]


@pytest.mark.parametrize("style", TYPED)
def test_a_list_means_the_same_however_it_is_typed(style):
    assert weights(keyword_model(TYPED[style])) == weights(keyword_model(CLEAN))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_means_the_same_however_it_is_saved(encoding, tmp_path):
    path = tmp_path / "từ khóa.txt"
    path.write_bytes(CLEAN.replace("\n", "\r\n").encode(encoding))
    assert weights(load_model(path)) == weights(keyword_model(CLEAN))


def test_keywords_decide_and_other_topics_are_unsure(topics):
    model = keyword_model(CLEAN)
    answer = best("Đề nghị nộp hoá đơn để quyết toán khoản tạm ứng tháng ba.", model)
    assert (answer.category, answer.unsure) == ("Kế toán", False)
    assert {"hoá đơn", "quyết toán", "tạm ứng"} <= set(answer.words)
    assert all(answer.unsure for answer in categorise(topics["nau-an"] + topics["bong-da"], model).documents)


def test_words_on_the_keywords_subject_count_too():
    model = keyword_model("[Bếp]\nmón ăn, gia vị, nước mắm\n[Sân cỏ]\nbóng đá, cầu thủ, ghi bàn")
    assert best("Thủ môn và hậu vệ phạm lỗi, bị thổi phạt đền.", model).category == "Sân cỏ"


def test_keywords_without_accents_match_accented_text():
    model = keyword_model("Nhan su: tuyen dung, bo nhiem\nKe toan: hoa don, quyet toan")
    assert best("Nộp hóa đơn để quyết toán.", model).category == "Ke toan"


@pytest.mark.parametrize("written", ["COVID-19", "Covid 19", "covid19"])
def test_a_keyword_matches_across_hyphens_and_spaces(written):
    model = keyword_model("[Khác]\nxổ số\n[Dịch]\ncovid-19")
    assert best(f"Tin mới về {written} hôm nay.", model).words == ("covid 19",)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("", "no_keywords"),
        ("tuyển dụng, bổ nhiệm", "no_keywords"),
        ("[Nhân sự]\n[Kế toán]", "no_keywords"),
        ("[Nhân sự]\n...\n[Kế toán]\n???", "no_keywords"),
        ("[A]\nb\n[C]\nd", "no_keywords"),
        ("Thông báo: từ tuần sau văn phòng sẽ chuyển lên tầng ba của tòa nhà, mong lưu ý.", "no_keywords"),
        ("lương\n" + CLEAN, "keywords_before_heading"),
        (CLEAN + "[Văn thư\ncông văn", "keyword_heading_broken"),
    ],
)
def test_a_list_that_cannot_be_understood_is_refused(text, code):
    with pytest.raises(DocminingError) as caught:
        load_model(text.encode(), "mine.txt")
    assert caught.value.message.code == code
    assert "mine.txt" in str(caught.value)


@pytest.mark.parametrize("content", [b'{"format": 1, "generator": "docmining", "groups": []}', b"%PDF-1.4 [a]\nb c"])
def test_a_report_or_a_pdf_is_not_taken_for_a_list(content):
    with pytest.raises(DocminingError, match="is not a model"):
        load_model(content, "groups.json")


def test_lists_past_the_limits_are_refused():
    with pytest.raises(DocminingError, match="larger than"):
        load_model(b"[a]\n" + b"b, " * (limits.KEYWORD_FILE_BYTES // 2))
    with pytest.raises(DocminingError, match="too many keywords"):
        keyword_model("".join(f"[loại {number}]\nmã {number}\n" for number in range(3_000)))
