"""What a model sees of documents, in training and in use alike."""

from dataclasses import replace
from functools import cache

import numpy as np
from scipy import sparse

from docmining.categories.syllables import OPENING_BONUS, OPENING_WORDS, as_phrase
from docmining.language.thesaurus import thesaurus
from docmining.language.wordlists import word_set
from docmining.vectors.corpus import Corpus
from docmining.vectors.tfidf import count_terms


def weigh_counts(counts: sparse.csr_array, rarity: np.ndarray | None = None) -> sparse.csr_array:
    """Return log(1 + count), times each term's rarity."""
    data = np.log1p(counts.data)
    if rarity is not None:
        data *= rarity.take(counts.indices)
    return sparse.csr_array((data, counts.indices, counts.indptr), counts.shape)


def content_words(corpus: Corpus) -> sparse.csr_array:
    """Return (documents, vocabulary.terms) counts without stop words and numbers."""
    vocabulary = corpus.vocabulary
    return count_terms(corpus, ~vocabulary.terms_in(word_set("stopwords-vi")) & ~vocabulary.is_number)


def amounts(corpus: Corpus) -> np.ndarray:
    """Return how much each document says, known to the model or not: 1.4 for a content word in its opening."""
    openings = replace(corpus, ends=np.minimum(corpus.ends, corpus.starts + OPENING_WORDS))
    return weigh_counts(content_words(corpus) + OPENING_BONUS * content_words(openings)).sum(axis=1, dtype=float)


@cache
def subjects() -> tuple[list[str], sparse.csr_array, sparse.csr_array]:
    """Return the thesaurus's phrases, with their (phrases, subjects) and (phrases, news sections) tables."""
    rows = {as_phrase(term): row for term, row in thesaurus().rows.items()}
    narrow, _, sections = (sparse.csr_array(view)[list(rows.values())] for view in thesaurus().views)
    return list(rows), narrow, sections
