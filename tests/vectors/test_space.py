import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

import docmining
from docmining.language.wordlists import as_term
from docmining.vectors import neighbours
from docmining.vectors.arrays import centred, group_sums, unit_rows
from docmining.vectors.corpus import gather
from docmining.vectors.tfidf import count_listed, count_terms, document_frequencies, smoothed_idf, tfidf_rows
from docmining.vectors.topic_space import TopicSpace


def fitted(corpus):
    return TopicSpace.fit_counts(corpus, np.arange(len(corpus)))[0]


def vectors_of(space, corpus):
    return space.vectors(space.counts(corpus))


def test_tfidf_is_scikit_learns():
    texts = ["Giá vàng tăng, giá đô la giảm.", "Văn hóa và văn hoá Hà Nội", "giá xăng ở Hà Nội tăng 5 lần"]
    corpus = gather(texts)
    counts = count_terms(corpus)
    theirs = TfidfVectorizer(
        analyzer=lambda text: list(map(as_term, docmining.tokenize(text))),
        vocabulary=corpus.vocabulary.terms,
        sublinear_tf=True,
    ).fit_transform(texts)
    ours = tfidf_rows(counts, smoothed_idf(document_frequencies(counts), 3))
    np.testing.assert_allclose(ours.toarray(), theirs.toarray(), atol=1e-6)


def test_a_listed_phrase_counts_when_split_but_not_across_documents():
    counts = count_listed(gather(["mua vàng rẻ", "mua", "vàng rẻ"]), ["mua vàng", "rẻ"], phrases=[0])
    assert counts.toarray().tolist() == [[1, 1], [0, 0], [0, 1]]


def test_joined_corpora_count_as_one(texts):
    joined, whole = gather(texts[:3]).joined(gather(texts[3:6])), gather(texts[:6])
    assert joined.vocabulary.terms == whole.vocabulary.terms
    assert (count_terms(joined) != count_terms(whole)).nnz == 0


def test_new_documents_land_nearest_their_topic(topics):
    known = gather([text for each in topics.values() for text in each[1:]])
    space = fitted(known)
    centres = unit_rows(group_sums(vectors_of(space, known), np.arange(len(known)) // 12, len(topics)))
    new = vectors_of(space, gather([each[0] for each in topics.values()] + ["zzz qqq"]))
    assert (new[:-1] @ centres.T).argmax(axis=1).tolist() == list(range(len(topics)))
    assert not new[-1].any()


def test_the_thesaurus_links_texts_with_no_shared_word():
    corpus = gather(["thủ môn", "tiền đạo", "lãi suất", "tín dụng"])
    vectors = centred(vectors_of(fitted(corpus), corpus))
    assert (vectors @ vectors.T - 2 * np.eye(4)).argmax(axis=1).tolist() == [1, 0, 3, 2]


@pytest.mark.parametrize("landmarks", [1000, 150])
def test_averaging_draws_a_topic_together(monkeypatch, landmarks):
    monkeypatch.setattr(neighbours, "LANDMARKS", landmarks)
    labels = np.arange(600) % 3
    rows = unit_rows(np.eye(20)[labels] + np.random.default_rng(0).normal(0, 0.2, (600, 20))).astype(np.float32)
    averaged = neighbours.Neighbours.find(rows).averaged()
    assert rows[np.arange(600), labels].mean() < 0.8
    assert averaged[np.arange(600), labels].mean() > 0.93
