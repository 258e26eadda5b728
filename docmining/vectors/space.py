"""The topic space: a short dense vector for each term, and for each document the sum of its terms' vectors.

A term's vector joins what the collection says of it (latent semantic analysis) with what the thesaurus says.
docs/grouping.md explains the steps around it.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from docmining.language.thesaurus import thesaurus
from docmining.language.wordlists import word_set
from docmining.vectors.arrays import sample, times, unit_rows
from docmining.vectors.corpus import Corpus
from docmining.vectors.tfidf import count_listed, damp, document_frequencies, inverse_frequencies, weigh

DIMENSIONS = 100
IDF_POWER = 1.5
# The thesaurus's spread against that of the collection's own dimensions. Those are all kept for a few documents,
# which makes their spread larger.
THESAURUS_WEIGHT, THESAURUS_WEIGHT_FOR_FEW = 0.65, 0.45
# Where the thesaurus barely tells the documents apart (another language, one narrow field), that is not magnified.
_LEAST_SPREAD = 0.5
_SAMPLE = 5_000
_POWER_STEPS = 2
_CENTRING = 0.95  # a little of the mean stays, so that a lone document keeps a direction


@dataclass(frozen=True, eq=False)
class TopicSpace:
    """Plain data: store the fields, and pass them back to rebuild it."""

    terms: list[str]
    table: np.ndarray  # (terms, dimensions) float32

    @classmethod
    def fit(cls, corpus: Corpus, stop_words: frozenset[str] = frozenset()) -> "TopicSpace":
        corpus = corpus.select(sample(len(corpus), max(_SAMPLE, min(len(corpus) // 10, 6 * _SAMPLE))))
        terms, counts = _telling_terms(corpus, stop_words)
        if not terms:
            return cls([], np.zeros((0, 1), np.float32))
        weights = rarity(counts)
        rows = weigh(counts, weights)

        own = _main_directions(rows)
        at, subjects = _subjects(terms)
        placed = np.hstack([times(rows, own), (rows[:, at] @ sparse.csr_array(subjects)).toarray()])

        widths = [own.shape[1], *(view.shape[1] for view in thesaurus().views)]
        own_spread, *spreads = np.sqrt(np.add.reduceat(placed.var(axis=0), np.cumsum([0, *widths[:-1]])))
        weight = THESAURUS_WEIGHT if len(corpus) > DIMENSIONS else THESAURUS_WEIGHT_FOR_FEW
        share = weight * own_spread / np.sqrt(len(spreads))
        scales = np.repeat([1, *(share / np.maximum(spreads, _LEAST_SPREAD))], widths).astype(np.float32)
        rotation = scales[:, None] * principal_axes(unit_rows(placed * scales))[1][:, :DIMENSIONS]

        table = own @ rotation[: widths[0]]
        table[at] += subjects @ rotation[widths[0] :]
        return cls(terms, table * weights[:, None])

    def select(self, columns: np.ndarray) -> "TopicSpace":
        """Keep only these terms. A document that uses none of the others keeps its vector."""
        return TopicSpace([self.terms[column] for column in columns.tolist()], self.table[columns])

    def counts(self, corpus: Corpus) -> sparse.csr_array:
        """Return (documents, self.terms)."""
        return _count(corpus, self.terms)

    def weights(self, corpus: Corpus) -> sparse.csr_array:
        """Return how much each document uses each term. Times `table`, that places it."""
        return damp(self.counts(corpus))

    def transform(self, corpus: Corpus) -> np.ndarray:
        """Return a unit vector for each document, or zeros for one that has none of the terms."""
        return self.place(self.counts(corpus))

    def place(self, counts: sparse.csr_array) -> np.ndarray:
        return unit_rows(times(damp(counts), self.table))

    def by_subject(self, rows: sparse.csr_array) -> np.ndarray:
        """Return unit vectors of what the thesaurus alone says of some weighted rows."""
        at, subjects = _subjects(self.terms)
        return unit_rows((rows[:, at] @ sparse.csr_array(subjects)).toarray())


def centred(vectors: np.ndarray) -> np.ndarray:
    """Take away what all the rows share, which leaves their topics. A row of zeros stays as it is."""
    filled = np.any(vectors, axis=1, keepdims=True)
    return unit_rows(vectors - filled * (_CENTRING * vectors.mean(axis=0, dtype=np.float64)).astype(np.float32))


def _subjects(terms: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Return the places of the terms that the thesaurus lists, and their rows in it."""
    known = thesaurus()
    listed = np.array([known.rows.get(term, -1) for term in terms], np.intp)
    at = np.flatnonzero(listed >= 0)
    return at, np.hstack([view[listed[at]] for view in known.views])


def rarity(counts: sparse.csr_array) -> np.ndarray:
    return inverse_frequencies(document_frequencies(counts), counts.shape[0]) ** IDF_POWER


def _count(corpus: Corpus, terms: list[str]) -> sparse.csr_array:
    listed = thesaurus().rows
    return count_listed(corpus, terms, [column for column, term in enumerate(terms) if term in listed])


def _telling_terms(corpus: Corpus, stop_words: frozenset[str]) -> tuple[list[str], sparse.csr_array]:
    """Return the terms that can link documents, and their counts."""
    vocabulary, listed = corpus.vocabulary, thesaurus().rows
    used = np.zeros(len(vocabulary.terms) + 1, bool)
    used[vocabulary.term_of.take(corpus.flatten(slice(None))[0])] = True
    words = [vocabulary.terms[term] for term in np.flatnonzero(used[:-1] & ~vocabulary.is_number).tolist()]
    unwanted = word_set("stopwords-vi") | stop_words
    terms = [term for term in dict.fromkeys([*listed, *words]) if term not in unwanted]
    counts = _count(corpus, terms)
    # A word that one document alone uses links it to nothing, unless the thesaurus knows it. While there is a
    # dimension for every document it costs nothing to keep.
    least = np.where([len(corpus) <= DIMENSIONS or term in listed for term in terms], 1, 2)
    kept = np.flatnonzero(document_frequencies(counts) >= least)
    return [terms[column] for column in kept.tolist()], counts[:, kept]


def _main_directions(rows: sparse.csr_array) -> np.ndarray:
    """Return (terms, at most DIMENSIONS) orthonormal columns that span the rows best: a randomised range finder."""
    columns = rows.T.tocsr()
    probes = _orthonormal(np.random.default_rng(0).standard_normal((rows.shape[0], DIMENSIONS), np.float32))
    for _ in range(_POWER_STEPS if rows.shape[0] > DIMENSIONS else 0):
        probes = _orthonormal(times(rows, times(columns, probes)))
    return _orthonormal(times(columns, probes))


def _orthonormal(matrix: np.ndarray) -> np.ndarray:
    values, vectors = principal_axes(matrix)
    return matrix @ (vectors / np.sqrt(values))


def principal_axes(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the eigenvalues and eigenvectors of matrix.T @ matrix, largest first, down to float32's rounding."""
    wide = matrix.astype(np.float64)
    values, vectors = np.linalg.eigh(wide.T @ wide)
    real = np.flatnonzero(values > values[-1] * 1e-10)[::-1]
    return values[real].astype(np.float32), vectors[:, real].astype(np.float32)
