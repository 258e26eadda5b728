"""The topic space: a short dense vector for each term, and for each document the sum of its terms' vectors.

A term's vector joins what the collection says of it (latent semantic analysis) with what the thesaurus says.
docs/grouping.md explains the steps around it.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import repeat

import numpy as np
from scipy import sparse

from docmining.language.thesaurus import thesaurus
from docmining.language.wordlists import word_set
from docmining.vectors.arrays import centred, sample, times, unit_rows
from docmining.vectors.boilerplate import find_boilerplate, trim_boilerplate
from docmining.vectors.corpus import Corpus, picked
from docmining.vectors.embeddings import Projection
from docmining.vectors.neighbours import Neighbours
from docmining.vectors.svd import principal_axes, svd_basis
from docmining.vectors.term_weights import emphasised, find_topicality
from docmining.vectors.tfidf import count_listed, document_frequencies, smoothed_idf, sublinear_tf, tfidf_rows

DIMENSIONS = 100  # far fewer would lose the small topics
_LEAST_SAMPLE, _MOST_SAMPLE = 5_000, 30_000  # documents to learn from; between them, a tenth of the collection

# The weight of the thesaurus against the collection's own dimensions, at breadths 0 and 1. It is low within one field,
# where the thesaurus puts all the documents under the same subject.
_THESAURUS_WEIGHTS = 0.12, 1.0
_LEAST_SPREAD = 0.5  # where the thesaurus barely tells the documents apart, as in English, that is not magnified
# Breadth is measured by how much more often neighbours share one of the thesaurus's news sections than any two
# documents do. These values give breadths 0 and 1.
_AGREEMENTS = 0.3, 0.5
_BREADTH_SAMPLE = 1_000
_TOO_FEW_TO_TELL = 6, 12  # documents: up to the first number they count as broad, and from the second it is measured

_MOST_ACCENTED = 0.15  # of a foreign text's terms; Vietnamese has accents on about nine in ten
_LEAST_TERMS = 8  # fewer may all be brands and loan words
_LEAST_OF_A_LANGUAGE = 8  # rows; fewer could not make two topics


@dataclass(frozen=True, eq=False)
class TopicSpace:
    """The terms that count, and a vector for each. The fields are stored in saved results."""

    terms: list[str]
    term_vectors: np.ndarray  # (terms, dimensions) float32
    # For each term, how likely it is to be what a text is about. Empty where that is not known.
    topicality: np.ndarray = field(default_factory=lambda: np.zeros(0, np.float32))
    breadth: float = 1.0  # from 0, for documents of one field, to 1, for those of many

    @classmethod
    def fit_counts(
        cls, corpus: Corpus, shaping: np.ndarray, stop_words: frozenset[str] = frozenset()
    ) -> tuple["TopicSpace", sparse.csr_array]:
        """Learn from the rows in `shaping`, and return the `counts` of all rows too."""
        chosen = shaping[sample(len(shaping), int(np.clip(len(shaping) // 10, _LEAST_SAMPLE, _MOST_SAMPLE)))]
        terms, topicality = _telling_terms(corpus.select(chosen), stop_words)
        space = cls(terms, np.zeros((len(terms), 1), np.float32), topicality)
        counts = space.counts(corpus)
        return space._with_table(counts[chosen]) if terms else space, counts

    def _with_table(self, counts: sparse.csr_array) -> "TopicSpace":
        weights = self.term_weights(counts)
        rows = tfidf_rows(counts, weights)

        own = svd_basis(rows, DIMENSIONS)
        at, subjects = self._subjects()
        by_own, by_subject = times(rows, own), (rows[:, at] @ sparse.csr_array(subjects)).toarray()
        widths = [own.shape[1], *(view.shape[1] for view in thesaurus().views)]
        breadth = _breadth(by_own, by_subject[:, -widths[-1] :])

        both = np.hstack([by_own, by_subject])
        own_spread, *spreads = np.sqrt(np.add.reduceat(both.var(axis=0), np.cumsum([0, *widths[:-1]])))
        share = np.interp(breadth, (0, 1), _THESAURUS_WEIGHTS) * (own_spread or 1) / np.sqrt(len(spreads))
        scales = np.repeat([1, *(share / np.maximum(spreads, _LEAST_SPREAD))], widths).astype(np.float32)
        rotation = scales[:, None] * principal_axes(unit_rows(both * scales))[1][:, :DIMENSIONS]

        table = own @ rotation[: widths[0]]
        table[at] += subjects @ rotation[widths[0] :]
        return replace(self, term_vectors=table * weights[:, None], breadth=breadth)

    def select(self, columns: np.ndarray) -> "TopicSpace":
        """Keep only these terms. A document that uses none of the others keeps its vector."""
        terms = [self.terms[column] for column in columns.tolist()]
        topicality = self.topicality[columns] if len(self.topicality) else self.topicality
        return replace(self, terms=terms, term_vectors=self.term_vectors[columns], topicality=topicality)

    def counts(self, corpus: Corpus) -> sparse.csr_array:
        """Return (documents, self.terms). A word in a heading, a file's name or an opening counts as several."""
        listed = np.flatnonzero(self._subject_rows >= 0).tolist()
        return emphasised(count_listed(corpus, self.terms, listed), corpus, self.terms)

    def vectors(self, counts: sparse.csr_array) -> np.ndarray:
        """Return a unit vector for each document, or zeros for one that has none of the terms."""
        return unit_rows(times(sublinear_tf(counts), self.term_vectors))

    def term_weights(self, counts: sparse.csr_array) -> np.ndarray:
        """Return how well each term tells these documents apart: few of them use it, and it names a subject."""
        idf = smoothed_idf(document_frequencies(counts), counts.shape[0])
        return idf * self.topicality if len(self.topicality) else idf

    @cached_property
    def is_accented(self) -> np.ndarray:
        """For each term."""
        return ~np.fromiter(map(str.isascii, self.terms), bool, len(self.terms))

    def by_subject(self, rows: sparse.csr_array) -> np.ndarray:
        """Return unit vectors of what the thesaurus alone says of some weighted rows."""
        at, subjects = self._subjects()
        return unit_rows((rows[:, at] @ sparse.csr_array(subjects)).toarray())

    def _subjects(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the columns of the terms that the thesaurus lists, and what it says of them."""
        at = np.flatnonzero(self._subject_rows >= 0)
        return at, np.hstack([view[self._subject_rows[at]] for view in thesaurus().views])

    @cached_property
    def _subject_rows(self) -> np.ndarray:
        return np.fromiter(map(thesaurus().rows.get, self.terms, repeat(-1)), np.intp, len(self.terms))


def _breadth(by_own: np.ndarray, by_section: np.ndarray) -> float:
    """Documents span many fields if those that share words also share a news section, and others do not."""
    chosen = sample(len(by_own), _BREADTH_SAMPLE)
    neighbours = Neighbours.find(centred(unit_rows(by_own[chosen])))
    graph, sections = neighbours.graph(), unit_rows(by_section[chosen][neighbours.landmarks])
    agreement = np.sum(graph @ sections * sections) / (graph.sum() or 1) - np.sum(sections.mean(axis=0) ** 2)
    return float(max(np.interp(agreement, _AGREEMENTS, (0, 1)), np.interp(len(chosen), _TOO_FEW_TO_TELL, (1, 0))))


def _telling_terms(corpus: Corpus, stop_words: frozenset[str]) -> tuple[list[str], np.ndarray]:
    """Return the terms that can link documents, and their topicality."""
    vocabulary, listed = corpus.vocabulary, thesaurus().rows
    used = np.zeros(len(vocabulary.terms) + 1, bool)
    used[vocabulary.term_of.take(corpus.flatten(slice(None))[0])] = True
    words = [vocabulary.terms[term] for term in np.flatnonzero(used[:-1] & ~vocabulary.is_number).tolist()]
    unwanted = word_set("stopwords-vi") | stop_words
    terms = [term for term in listed if len(term) > 1 and term not in unwanted]
    known = len(terms)
    terms += [term for term in words if len(term) > 1 and term not in unwanted and term not in listed]
    counts = count_listed(corpus, terms, range(known))
    # A word that one document alone uses links it to nothing, unless the thesaurus knows it. While there is a
    # dimension for every document it costs nothing to keep.
    least = np.where((np.arange(len(terms)) < known) | (len(corpus) <= DIMENSIONS), 1, 2)
    kept = np.flatnonzero(document_frequencies(counts) >= least)
    terms = picked(terms, kept.tolist())
    return terms, find_topicality(terms, counts[:, kept], corpus.entries)


@dataclass(frozen=True, eq=False)
class Points:
    """Documents as the grouping methods see them, one a row. The fields are stored, and the rest is derived."""

    space: TopicSpace
    vectors: np.ndarray  # of unit length, or zeros
    counts: sparse.csr_array  # of the space's terms

    def __len__(self) -> int:
        return len(self.vectors)

    def select(self, rows: np.ndarray | slice) -> "Points":
        return Points(self.space, self.vectors[rows], self.counts[rows])

    def without_unused_terms(self) -> "Points":
        """Forget the terms that no row uses, so that nothing is left of an erased document."""
        used = np.flatnonzero(document_frequencies(self.counts))
        return Points(self.space.select(used), self.vectors, self.counts[:, used])

    @cached_property
    def words(self) -> sparse.csr_array:
        """TF-IDF rows of unit length."""
        return tfidf_rows(self.counts, self.space.term_weights(self.counts))

    @cached_property
    def is_foreign(self) -> np.ndarray:
        """Which rows are not in Vietnamese. None is marked unless both languages have enough rows for topics."""
        used, sizes = self.counts.sign(), np.diff(self.counts.indptr)
        is_foreign = (used @ self.space.is_accented < _MOST_ACCENTED * sizes) & (sizes >= _LEAST_TERMS)
        return is_foreign & (min(is_foreign.sum(), (~is_foreign).sum()) >= _LEAST_OF_A_LANGUAGE)

    @cached_property
    def centred(self) -> np.ndarray:
        return centred(self.vectors)

    @cached_property
    def neighbours(self) -> Neighbours:
        return Neighbours.find(self.centred)


@dataclass(frozen=True, eq=False)
class Encoder:
    """The fitted way from words to points. The first documents and all later ones go the same way."""

    boilerplate: np.ndarray
    space: TopicSpace
    projection: Projection | None  # of sentence embeddings, if there are any

    @classmethod
    def fit_transform(
        cls,
        corpus: Corpus,
        embeddings: np.ndarray | None,
        shaping: np.ndarray,
        heads: np.ndarray,
        stop_words: frozenset[str],
    ) -> tuple["Encoder", Corpus, Points]:
        """The rows in `shaping` hold no copies, and `heads` holds one of them for each family of versions."""
        boilerplate = find_boilerplate(corpus.select(heads))
        bodies = trim_boilerplate(corpus, boilerplate)
        space, counts = TopicSpace.fit_counts(bodies, shaping, stop_words)
        encoder = cls(boilerplate, space, None if embeddings is None else Projection.fit(embeddings[shaping]))
        return encoder, bodies, encoder._points(counts, embeddings)

    def transform(self, corpus: Corpus, embeddings: np.ndarray | None) -> tuple[Corpus, Points]:
        """Return the documents without their letterheads and footers, and their points."""
        bodies = trim_boilerplate(corpus, self.boilerplate)
        return bodies, self._points(self.space.counts(bodies), embeddings)

    def _points(self, counts: sparse.csr_array, embeddings: np.ndarray | None) -> Points:
        vectors = self.space.vectors(counts)
        if self.projection and embeddings is not None:
            vectors = self.projection.join(vectors, embeddings)
        return Points(self.space, vectors, counts)
