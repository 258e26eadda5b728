"""pyvi's own loop is the oracle."""

import json
import lzma
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyvi import ViTokenizer

import docmining
from docmining.language import pyvi_model
from docmining.language.normalise import normalise
from docmining.language.segmenter import Segmenter
from docmining.limits import UNBROKEN_CHARACTERS

ODDITIES = "Tp. TP.HCM ThS. Mr. 1.000,5 12/3 2_3 a@b.vn http://a.vn/x?y=1 ==> -> ... >> , . ( ) “ – % \n m² Ⅳ ǅa 漢字 _"


def in_pyvi_style(text):
    own = Segmenter()
    ids, continues = own.segment([text])
    spellings = [own.syllables.spellings[number].lstrip(" ") for number in ids[1:-1]]
    return "".join(("_" if joins else " ") + word for word, joins in zip(spellings, continues[1:-1], strict=True))[1:]


def assert_same_as_pyvi(text):
    text = normalise(text)
    if text.strip():
        assert in_pyvi_style(text) == ViTokenizer.tokenize(text)


def test_samples(texts):
    assert_same_as_pyvi("\n".join(texts))


def test_real_collections(shared):
    for path in sorted((shared / "suite").glob("*.jsonl.xz")):
        with lzma.open(path) as lines:
            assert_same_as_pyvi("\n".join(json.loads(line)["text"] for line in islice(lines, 10)))


words = st.sampled_from(pyvi_model.word_list()[::7]) | st.sampled_from(ODDITIES.split(" "))
casings = st.sampled_from([str, str, str.title, str.upper, str.capitalize])


@given(st.lists(st.tuples(words, casings, st.sampled_from([" ", " ", " ", "", "  ", "\t", "\xa0"])), max_size=40))
def test_any_run_of_words(parts):
    assert_same_as_pyvi("".join(case(word) + gap for word, case, gap in parts))


@given(st.text(max_size=60))
def test_any_characters(text):
    assert_same_as_pyvi(text)


def test_words_keep_the_writers_spelling():
    assert docmining.tokenize("Trường đại học bách khoa Hà Nội") == ["Trường", "đại học", "bách khoa", "Hà Nội"]
    assert docmining.tokenize("văn hóa và văn hoá") == ["văn hóa", "và", "văn hoá"]
    assert docmining.tokenize(unicodedata.normalize("NFD", "Ðại\u200b học")) == ["Đại học"]
    assert docmining.tokenize(" \n") == []


def test_a_text_does_not_depend_on_its_batch(texts):
    together = Segmenter().segment(texts[:5])[1]
    alone = [flag for text in texts[:5] for flag in Segmenter().segment([text])[1][:-1]]
    assert together[:-1].tolist() == alone


@pytest.mark.parametrize("unit", ["a", "a.", "1,", "Đ"])
def test_a_long_unbroken_run_is_cut_and_loses_nothing(unit):
    found = docmining.tokenize(unit * 200_000)
    assert "".join(found).replace(" ", "") == unit * 200_000
    assert max(len(syllable) for word in found for syllable in word.split()) <= UNBROKEN_CHARACTERS


def test_threads_do_not_disturb_each_other(texts):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(docmining.tokenize, texts)) == list(map(docmining.tokenize, texts))
