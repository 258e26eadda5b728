from docmining.vectors.corpus import gather


def test_a_very_long_word_loses_no_syllable():
    text = " ".join(["Ha"] * 40 + ["Hi"])
    corpus = gather([text])
    assert "".join(corpus.vocabulary.forms[word] for word in corpus.words).replace("_", " ").split() == text.split()
