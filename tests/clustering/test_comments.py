import numpy as np
from scipy import sparse

from docmining.clustering.comments import join_synonyms


def test_parts_that_differ_only_in_a_word_are_joined_unless_it_names_a_subject():
    terms = ["trễ", "muộn", "wifi", "thang máy", "chán", "lâu", "chờ", "đắt", "bẩn"]
    comments = [(0, 5, 6), (1, 5, 6), (2, 5, 6), (3, 5, 6), (4, 7, 8)]  # each part's main word comes first
    rows = np.zeros((len(comments), len(terms)), np.float32)
    np.put_along_axis(rows, np.array(comments), [0.8, 0.4, 0.4], axis=1)
    parts = np.repeat(np.arange(len(comments)), 3)
    joined = join_synonyms(sparse.csr_array(rows[parts]), parts, terms)[::3]
    assert joined[0] == joined[1]
    assert len(set(joined.tolist())) == 4
