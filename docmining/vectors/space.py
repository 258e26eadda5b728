"""The topic space: a short dense vector for each term, and for each document the sum of its terms' vectors."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from docmining.language.wordlists import word_set
from docmining.vectors.arrays import unit_rows
from docmining.vectors.corpus import Corpus
from docmining.vectors.tfidf import count_terms, document_frequencies, inverse_frequencies, weigh


@dataclass(frozen=True, eq=False)
class TopicSpace:
    """Plain data: store the fields, and pass them back to rebuild it."""

    terms: list[str]
    table: np.ndarray  # (terms, dimensions) float32
    centre: np.ndarray  # (dimensions,)

    @classmethod
    def fit(cls, corpus: Corpus) -> "TopicSpace":
        from sklearn.utils.extmath import randomized_svd

        counts = count_terms(corpus, ~corpus.vocabulary.terms_in(word_set("stopwords-vi")))
        frequencies = document_frequencies(counts)
        kept = np.flatnonzero(frequencies >= (2 if len(corpus) > 20 else 1))
        idf = inverse_frequencies(frequencies[kept], len(corpus))
        rows = weigh(counts[:, kept], idf)
        table = randomized_svd(rows[:5000], min(100, *rows.shape), n_iter=2, random_state=0)[2].T * idf[:, None]
        centre = unit_rows(rows @ (table / idf[:, None])).mean(axis=0) * 0.95
        return cls([corpus.vocabulary.terms[term] for term in kept], table.astype(np.float32), centre)

    def weights(self, corpus: Corpus) -> sparse.csr_array:
        """Return (documents, self.terms): how much each document uses each term. Times `table`, that places it."""
        numbers = {term: number for number, term in enumerate(self.terms)}
        own = np.array([numbers.get(term, -1) for term in corpus.vocabulary.terms], np.int32)
        counts = count_terms(corpus, own >= 0)
        return sparse.csr_array(
            (1 + np.log(counts.data), own[counts.indices], counts.indptr), (len(corpus), len(numbers))
        )

    def transform(self, corpus: Corpus) -> np.ndarray:
        """Return a unit vector for each document, or zeros for one that has none of the terms."""
        vectors = unit_rows(self.weights(corpus) @ self.table)
        return unit_rows(vectors - self.centre * vectors.any(axis=1, keepdims=True)).astype(np.float32)
