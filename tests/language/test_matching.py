from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from docmining.language.lookups import UNKNOWN, PhraseMatcher

WIDTH = 40
_UNITS = st.sampled_from([UNKNOWN, 0, 1, 2, 32, 33])  # the last two share their bits of the sieve with 0 and 1


@given(
    st.lists(st.lists(_UNITS, min_size=1, max_size=4).map(tuple), max_size=12, unique=True),
    st.lists(st.lists(_UNITS, max_size=12), max_size=4),
)
def test_the_matcher_finds_what_a_plain_search_does(phrases, documents):
    text = [unit for document in documents for unit in document]
    ends = np.cumsum([0, *map(len, documents)])
    expected = {
        (len(phrase), start, number)
        for number, phrase in enumerate(phrases)
        for first, end in pairwise(ends)
        for start in range(first, end - len(phrase) + 1)
        if UNKNOWN not in phrase and tuple(text[start : start + len(phrase)]) == phrase
    }
    units = np.array([unit for phrase in phrases for unit in phrase], np.intp)
    matcher = PhraseMatcher(units, np.array(list(map(len, phrases)), np.intp), WIDTH)
    found = matcher.matches(np.array(text, np.intp), ends[1:])
    assert {(size, *match) for size, *columns in found for match in zip(*columns, strict=True)} == expected
