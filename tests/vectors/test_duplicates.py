import unicodedata

from docmining.vectors.corpus import gather
from docmining.vectors.duplicates import find_originals

FORM = """CỘNG HÒA XÃ HỘI CHỦ NGHĨA VIỆT NAM
Độc lập - Tự do - Hạnh phúc
ĐƠN XIN XÁC NHẬN TẠM TRÚ
Kính gửi: Công an phường {}
Tôi tên là: {}, sinh năm {}, số căn cước {}.
Nay tôi làm đơn này kính mong quý cơ quan xác nhận cho tôi đang tạm trú tại địa chỉ nêu trên để bổ sung hồ sơ.
Tôi xin cam đoan những lời khai trên là đúng sự thật và xin chịu hoàn toàn trách nhiệm trước pháp luật.
Trong thời gian cư trú, tôi hứa chấp hành tốt mọi nội quy và quy định của địa phương. Tôi xin chân thành cảm ơn."""


def originals(texts):
    return find_originals(gather(texts)).tolist()


def test_distinct_documents_are_their_own_originals(texts):
    assert originals(texts) == list(range(len(texts)))


def test_copies_saved_in_other_ways(texts):
    text = texts[0]
    copies = [text, unicodedata.normalize("NFD", text), text.replace("\n", "\r\n\r\n"), text.replace(",", " ,")]
    assert originals([texts[1], *copies]) == [0, 1, 1, 1, 1]


def test_the_longest_version_is_the_original(texts):
    for text in texts[::10]:
        assert originals([text, text + "\nBài được đăng lại.", texts[1]]) == [1, 1, 2]


def test_different_papers_on_one_form_are_not_duplicates():
    papers = [FORM.format("Bến Thành", "Văn A", 1990, "0790123"), FORM.format("Đa Kao", "Thị B", 1985, "0791999")]
    assert originals(papers) == [0, 1]


def test_one_word_changes_a_short_text():
    assert originals(["Tôi rất hài lòng với dịch vụ", "Tôi rất không hài lòng với dịch vụ"]) == [0, 1]


def test_a_crowd_of_versions_has_one_original(texts):
    assert len(set(originals([f"{texts[0]} bản {number}" for number in range(500)]))) == 1
