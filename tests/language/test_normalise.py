import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from docmining.language.lookups import KeyNumbers, scramble
from docmining.language.normalise import clean, fold, normalise
from docmining.language.wordlists import parse_sections, parse_terms


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("hóa thủy KHỎE", "hoá thuỷ KHOẺ"),
        (unicodedata.normalize("NFD", "Việt Nam"), "Việt Nam"),
        ("Ðà Nẵng, nhà nƣớc", "Đà Nẵng, nhà nước"),
        ("\ufeffkinh\u200b tế\r\n", "kinh tế\n"),
        ("12/QĐ\u2011UBND", "12/QĐ-UBND"),
        ("a\ud800b", "a b"),
        ("\x1b[1;31mGiá\x1b[0m vàng", "Giá vàng"),
    ],
)
def test_one_spelling(typed, expected):
    assert normalise(typed) == expected


def test_shown_text_keeps_its_tone_placement():
    assert clean("hóa") == "hóa"


@given(st.text())
def test_cleaning_twice_changes_nothing(text):
    assert clean(clean(text)) == clean(text)


def test_folding():
    assert fold("Đại học Bách khoa") == "dai hoc bach khoa"


@given(st.text(min_size=1))
def test_a_long_text_is_folded_as_its_parts_are(text):
    assert fold(text * 200) == "".join(map(fold, text)) * 200


def test_word_lists_as_people_type_them():
    assert parse_terms("# note\nVăn  hóa, bóng_đá;\r\nvăn hoá,") == ["văn hoá", "bóng đá"]
    assert parse_sections("[Thể thao]\r\nbóng đá\r\n [ Xe ]\nô tô") == [("Thể thao", ["bóng đá"]), ("Xe", ["ô tô"])]


def test_key_numbers_agree_with_a_dict():
    table, seen, random = KeyNumbers(), {}, np.random.default_rng(0)
    for _ in range(5):
        keys = scramble(random.integers(0, 40_000, 15_000).astype(np.uint64))
        for key, number in zip(keys.tolist(), table.number(keys)[0].tolist(), strict=True):
            assert seen.setdefault(key, number) == number
    assert sorted(seen.values()) == list(range(len(table)))
