"""Duplicates have the same bytes, and versions are one paper. The texts are model-written."""

import random
import re
import unicodedata
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.sparse.csgraph import connected_components

import docmining
from docmining import Document
from docmining.language.normalise import fold, move_tones
from docmining.pipeline import encode
from docmining.values.documents import Origin
from docmining.values.records import Record
from docmining.vectors.corpus import gather
from docmining.vectors.versions import components, text_keys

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


def folder_of(tmp_path, files):
    for name, content in files.items():
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return docmining.read(tmp_path)


def families(papers):
    """`papers` maps file names to a text and a record."""
    encoded = encode([Document(name, text, origin=Origin(name), record=one) for name, (text, one) in papers.items()])
    return sorted([list(papers)[id] for id in ids] for ids in encoded.versions)


def test_a_text_saved_in_other_ways_is_a_version_and_counts_once(tmp_path, texts):
    text = texts[0]
    ways = [text, unicodedata.normalize("NFD", text), text.replace("\n", "\r\n\r\n"), text.encode("utf-16")]
    ways += [move_tones(text) + " ", "• " + text.replace("\n", "\n- ")]
    encoded = encode(folder_of(tmp_path, {f"{at}.txt": way for at, way in enumerate(ways)}))
    assert (encoded.duplicate_of.max(), len(encoded.versions[0]), len(encoded.distinct_points)) == (-1, len(ways), 1)


def test_a_key_is_the_same_in_every_collection(texts):
    assert text_keys(gather(texts))[0][50] == text_keys(gather([texts[50]]))[0][0]


@settings(max_examples=60)
@given(st.data())
def test_changing_any_one_word_or_number_makes_another_text(texts, data):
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
    ("one", "other"), [("O+", "O-"), ("-5", "5"), ("☒ có ☐ không", "☐ có ☒ không"), ("x\t\t", "\t\tx"), ("a", "a.")]
)
def test_no_difference_is_too_small_to_end_being_a_duplicate(tmp_path, one, other):
    texts = [f"{FORM}\nKết quả: {mark} rồi" for mark in (one, other, one)]
    assert relations(folder_of(tmp_path, {f"{at}.txt": text for at, text in enumerate(texts)}))[0] == [-1, -1, 0]


def test_pasted_texts_are_duplicates_only_if_they_are_the_very_same():
    assert relations(["Nhóm máu O+", "Nhóm máu O-", "Nhóm máu O+", "nhóm máu O+"]) == ([-1, -1, 0, -1], [-1] * 4)


def test_copies_take_the_title_of_the_most_readable_name(tmp_path, texts):
    names = ["0f3a9c.txt", "Copy of Lịch trực Tết.txt", "Lich truc Tet.txt", "Lịch trực Tết (1).txt", "scan0001.txt"]
    files = dict.fromkeys([*names, "Lịch trực Tết.txt"], "thứ hai\nthứ ba\nthứ tư")
    result = docmining.cluster(folder_of(tmp_path, files), 1)
    assert {one.name for one in result.documents if one.duplicate_of == "Lịch trực Tết.txt"} == set(names)
    assert {one.title for one in result.documents} == {"Lịch trực Tết"}


def test_copies_have_one_place_whichever_is_moved_and_whenever_they_come(texts):
    moved = docmining.cluster([*texts[:20], texts[0]], 2).moved(20, None).added([texts[0]])
    assert [moved.labels[at] for at in (0, 20, 21)] == [None] * 3
    assert moved.without([0, 20]).regrouped(2).labels[21] is None


def test_papers_on_one_form_are_versions_of_the_longest():
    papers = [FORM.format("Đa Kao", name, 1985, 791999) * 2 for name in ("Văn A", "Thị B, tức bà Hai", "Văn C")]
    assert relations(papers) == ([-1, -1, -1], [1, -1, 1])
    assert len(docmining.cluster(papers, 3).groups) == 3


def test_papers_with_different_numbers_or_years_are_not_versions():
    records = {
        "a.doc": Record(number="05/HĐ", year=2024),
        "a.pdf": Record(number="5/HĐ"),
        "b.doc": Record(number="6/HĐ", year=2023),
        "c.doc": Record(number="6/HĐ", year=2024),
        "blank.doc": Record(),
    }
    assert families({name: (f"{FORM} {name}", record) for name, record in records.items()}) == [["a.pdf", "a.doc"]]


def test_versions_of_one_paper_are_one_family_with_the_latest_first(texts):
    draft = Record("Quy chế", subject="Chi tiêu nội bộ", draft=True)
    issued = Record("Quy chế", "7/QC-TH", "2024-03-05", 2024, "Trường Tiểu học An Bình")
    papers = {
        "lần 2.doc": (texts[20], draft),
        "lần 10.doc": (texts[0], draft),
        "ban hành.doc": (texts[0] + " Hết.", issued),
        "bản quét.pdf": (texts[40][:200], issued),
        "lần 1.doc": (texts[60], draft),
        "khác.doc": (texts[70], Record("Quy chế", subject="Chi tiêu nội bộ")),
    }
    assert families(papers) == [["ban hành.doc", "bản quét.pdf", "lần 10.doc", "lần 2.doc", "lần 1.doc"]]


def test_components_agree_with_scipy():
    chance = random.Random(0)
    for count in range(1, 60):
        ones, others = np.array([chance.choices(range(count), k=count // 2 + 1) for _ in range(2)])
        _, labels = connected_components(sparse.csr_matrix((np.ones(len(ones)), (ones, others)), (count, count)))
        assert components(count, ones, others).tolist() == [labels.tolist().index(label) for label in labels]


def test_rows_are_respondents_and_equal_ones_get_one_place(tmp_path, texts):
    comments = ["Giao hàng rất nhanh", "Vải mỏng và dễ rách", "Giao hàng rất nhanh", *[" ".join(texts[0].split())] * 2]
    (tmp_path / "a.csv").write_text("ý kiến\n" + "\n".join(f'"{one}"' for one in comments), encoding="utf-8")
    result = docmining.cluster(docmining.read(tmp_path / "a.csv"), 3)
    assert not any(one.duplicate_of or one.version_of for one in result.documents)
    assert (result.labels[0], result.labels[3]) == (result.labels[2], result.labels[4])
    assert relations(pytest.importorskip("pandas").Series(comments[:3])) == ([-1] * 3, [-1] * 3)


def test_a_released_result_is_judged_again():
    """Its release called the second and the fourth duplicates."""
    result = docmining.load(Path(__file__).with_name("false-duplicates.dresult"))
    assert [one.duplicate_of for one in result.documents] == [None] * 4
    assert [bool(one.version_of) for one in result.documents] == [True, False, False, False]


def test_when_an_original_is_removed_its_copy_takes_its_place(texts):
    rest = docmining.cluster([texts[0], texts[0], texts[0], texts[20]]).without([0])
    assert [one.duplicate_of for one in rest.documents] == [None, "2", None]


def test_a_crowd_of_versions_has_one_original(texts):
    assert len(set(relations([f"{texts[0] * 2} bản {number}" for number in range(500)])[1]) - {-1}) == 1
