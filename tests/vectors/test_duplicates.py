"""Duplicates have the same text, and versions nearly. The form is model-written."""

import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import docmining
from docmining import Document
from docmining.language.normalise import fold, move_tones
from docmining.messages import Message
from docmining.pipeline import encode
from docmining.vectors.copies import text_keys
from docmining.vectors.corpus import gather

FORM = """CỘNG HÒA XÃ HỘI CHỦ NGHĨA VIỆT NAM
Độc lập - Tự do - Hạnh phúc
ĐƠN XIN XÁC NHẬN TẠM TRÚ
Kính gửi: Công an phường {}
Tôi tên là: {}, sinh năm {}, số căn cước {}.
Nay tôi làm đơn này kính mong quý cơ quan xác nhận cho tôi đang tạm trú tại địa chỉ nêu trên để bổ sung hồ sơ.
Tôi xin cam đoan những lời khai trên là đúng sự thật và xin chịu hoàn toàn trách nhiệm trước pháp luật.
Trong thời gian cư trú, tôi hứa chấp hành tốt mọi nội quy và quy định của địa phương. Tôi xin chân thành cảm ơn."""


def relations(documents):
    encoded = encode(documents)
    return encoded.duplicate_of.tolist(), encoded.version_of.tolist()


def are_same(one, other):
    keys, _ = text_keys(gather([one, other]))
    return keys[0] == keys[1]


def test_different_documents_are_neither(texts):
    assert relations(texts) == ([-1] * len(texts), [-1] * len(texts))


def test_copies_saved_in_other_ways(texts):
    for text in texts[::9]:
        ways = [unicodedata.normalize("NFD", text), text.replace("\n", "\r\n\r\n"), text.replace(", ", " ,  ")]
        ways += [text.upper(), text.title(), move_tones(text), "• " + text.replace("\n", "\n- ")]
        assert relations([text, *ways])[0] == [-1] + [0] * len(ways)


def test_a_key_is_the_same_in_every_collection(texts):
    assert text_keys(gather(texts))[0][50] == text_keys(gather([texts[50]]))[0][0]


@settings(max_examples=60)
@given(st.data())
def test_changing_any_one_word_or_number_ends_being_a_duplicate(texts, data):
    text = data.draw(st.sampled_from([str, str.upper, str.title]))(data.draw(st.sampled_from(texts)))
    start, end = data.draw(st.sampled_from([word.span() for word in re.finditer(r"\w+", text)]))
    word = text[start:end]
    others = [
        other
        for other in ("", "7", f"{word}0", f"không {word}", fold(word), word[::-1])
        if other.lower() != word.lower()
    ]
    assert not are_same(text, text[:start] + data.draw(st.sampled_from(others)) + text[end:])


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("1.500", "1,500"),
        ("12 3", "1 23"),
        ("-5", "5"),
        ("5%", "5"),
        ("☒ có ☐ không", "☐ có ☒ không"),
        ("👍", "👎"),
        ("5 $", "5 €"),
        ("An trả Bình", "Bình trả An"),
        ("a b a c a", "a c a b a"),
    ],
)
def test_small_differences_that_matter(one, other):
    assert not are_same(f"Kết quả là {one} rồi", f"Kết quả là {other} rồi")


def test_papers_on_one_form_are_versions_of_the_longest():
    papers = [FORM.format("Đa Kao", name, 1985, 791999) for name in ("Văn A", "Thị B, tức bà Hai", "Văn C")]
    assert relations(papers) == ([-1, -1, -1], [1, -1, 1])
    assert len(docmining.cluster(papers, 3).groups) == 3


def test_a_file_that_was_read_in_part_is_a_duplicate_only_of_the_same_bytes(texts):
    cut = Message("damaged")
    parts = [Document(str(at), texts[0], warnings=(cut,), checksum=checksum) for at, checksum in enumerate("aba")]
    assert relations([*parts, Document("whole", texts[0])]) == ([-1, -1, 0, -1], [-1, 0, -1, 0])


def test_rows_with_one_comment_are_duplicates_only_if_their_other_cells_agree(tmp_path):
    rows = (
        "ý kiến,sao",
        "Giao hàng rất nhanh,5",
        "Giao hàng rất nhanh,4",
        "Giao hàng rất nhanh,5",
        "Vải mỏng và dễ rách,1",
    )
    (tmp_path / "a.csv").write_text("\n".join(rows), encoding="utf-8")
    assert relations(docmining.read(tmp_path / "a.csv")) == ([-1, -1, 0, -1], [-1, 0, -1, -1])


def test_when_an_original_is_removed_its_copy_takes_its_place(texts):
    rest = docmining.cluster([texts[0], texts[0], texts[0], texts[20]]).without([0])
    assert [one.duplicate_of for one in rest.documents] == [None, "2", None]


def test_a_crowd_of_versions_has_one_original(texts):
    assert len(set(relations([f"{texts[0]} bản {number}" for number in range(500)])[1]) - {-1}) == 1
