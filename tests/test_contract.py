"""What every method promises, from documents to titled groups."""

import random
from dataclasses import replace

import pytest

import docmining
from docmining import DocminingError, Document
from docmining.values.options import METHODS

pytestmark = [pytest.mark.parametrize("method", METHODS), pytest.mark.parametrize("space", ["topics", "tfidf"])]

UNRELATED = ["bóng đá", "lãi suất", "nước mắm", "zzz", "máy bay", "thơ", "12345"]


@pytest.fixture
def cluster(method, space):
    def checked(documents, k=None):
        k = None if method == "dbscan" else k
        result = docmining.cluster(documents, k, method=method, space=space)
        groups = [document.group for document in result.documents]
        assert len(result.documents) + len(result.skipped) == len(documents)
        assert [group.id for group in result.groups] == list(range(1, len(result.groups) + 1))
        assert [group.size for group in result.groups] == [groups.count(group.id) for group in result.groups]
        assert [group.size for group in result.groups] == sorted((group.size for group in result.groups), reverse=True)
        assert all(group.size and group.title for group in result.groups)
        assert len({group.title for group in result.groups}) == len(result.groups) > 0
        assert all(-1.001 <= document.fit <= 1.001 and document.title for document in result.documents)
        if k:
            assert len(result.groups) == k
            assert None not in groups
        return result

    return checked


def test_no_documents(cluster):
    for nothing in [], ["", " \n"]:
        with pytest.raises(DocminingError):
            cluster(nothing)


@pytest.mark.parametrize("count", [1, 2, 3, 12])
def test_a_few_documents(cluster, texts, count):
    for k in {None, 1, min(2, count), count}:
        assert len(cluster(texts[::8][:count], k).documents) == count


def test_identical_documents(cluster, texts):
    result = cluster([texts[0]] * 5)
    assert [group.size for group in result.groups] == [5]
    assert [document.duplicate_of for document in result.documents] == [None, "1", "1", "1", "1"]


@pytest.mark.parametrize("k", [None, 3, 7])
def test_no_shared_words(cluster, k):
    assert len(cluster(UNRELATED, k).documents) == len(UNRELATED)


def test_many_documents_without_a_telling_word(cluster):
    assert len(cluster([f"mã{number}x" for number in range(120)], 4).documents) == 120


def test_more_groups_than_distinct_documents(method, space, texts):
    with pytest.raises(DocminingError, match=r"finds the number|3 groups from 2 distinct"):
        docmining.cluster([texts[0], texts[0], texts[1]], 3, method=method, space=space)


def test_documents_with_almost_no_text_can_make_up_k(cluster, texts):
    assert len(cluster([*texts[:3], "Video: BBC", "Ảnh"], 5).documents) == 5


@pytest.mark.parametrize("k", [None, 5])
def test_order_does_not_matter(cluster, method, texts, k):
    def outcome(documents):
        result = cluster(documents, k)
        placements = (replace(one, fit=round(one.fit, 3)) for one in result.documents)  # sums round by their order
        return result.groups, sorted(placements, key=lambda document: document.name)

    documents = [Document(f"{number}.txt", text) for number, text in enumerate([*texts, texts[0], "Xem thêm"])]
    others = documents if method == "sequential" else random.Random(0).sample(documents, len(documents))
    assert outcome(documents) == outcome(others)
