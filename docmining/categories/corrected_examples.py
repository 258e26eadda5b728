"""Corrected documents, which a model remembers as examples and follows for documents that are much like them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from docmining.categories.term_counts import content_words, weigh_counts
from docmining.parallel import blocks
from docmining.vectors.arrays import unit_rows
from docmining.vectors.corpus import Corpus
from docmining.vectors.tfidf import count_terms

# Cosines of content words. Articles on one subject reach about the first; reports of one event, the second.
_UNLIKE, _ALIKE = 0.2, 0.5
_SAME = 0.999  # cosines above this are ties, which rounding must not decide
_BLOCK_CELLS = 4_000_000  # documents times corrections that are compared at once


@dataclass(frozen=True)
class Correction:
    category: str
    words: dict[str, int]  # how often the document uses each content word


def _telling_words(corpus: Corpus) -> sparse.csr_array:
    """Return each document's content words or, if it has none, whatever words it has."""
    words = content_words(corpus)
    bare = np.diff(words.indptr) == 0
    return words + sparse.diags_array(bare.astype(np.float32)) @ count_terms(corpus) if bare.any() else words


def corrections_of(corpus: Corpus, labels: Sequence[str | None]) -> tuple[Correction, ...]:
    words, terms = _telling_words(corpus), corpus.vocabulary.terms
    return tuple(
        Correction(label, {terms[t]: int(n) for t, n in zip(words.indices[a:b], words.data[a:b], strict=True)})
        for label, a, b in zip(labels, words.indptr[:-1], words.indptr[1:], strict=True)
        if label is not None
    )


def nearest_corrections(corpus: Corpus, corrections: Sequence[Correction]) -> tuple[np.ndarray, np.ndarray]:
    """Return each document's most alike correction, and how much say that has, from 0 to 1."""
    columns = corpus.vocabulary.find([word for correction in corrections for word in correction.words])
    # One spare column takes the words that no document has, once they have counted in the length.
    columns[columns < 0] = absent = len(corpus.vocabulary.terms)
    counts = np.array([count for correction in corrections for count in correction.words.values()], np.float32)
    edges = np.cumsum([0, *(len(correction.words) for correction in corrections)])
    remembered = unit_rows(weigh_counts(sparse.csr_array((counts, columns, edges), (len(corrections), absent + 1))))
    remembered = remembered[:, :absent].T.tocsr()
    rows = unit_rows(weigh_counts(_telling_words(corpus)))
    nearest, likeness = np.zeros(len(corpus), np.intp), np.zeros(len(corpus))
    for block in blocks(len(corpus), _BLOCK_CELLS // len(corrections) + 1):
        cosines = np.minimum((rows[block] @ remembered).toarray(), _SAME)
        nearest[block] = len(corrections) - 1 - cosines[:, ::-1].argmax(axis=1)  # of equals, the latest
        likeness[block] = cosines.max(axis=1)
    return nearest, np.clip((likeness - _UNLIKE) / (_ALIKE - _UNLIKE), 0, 1)
