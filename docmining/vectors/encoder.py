"""The fitted way from words to vectors. The first documents and all later ones go the same way."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from docmining.vectors.boilerplate import find_boilerplate, trim_boilerplate
from docmining.vectors.corpus import Corpus
from docmining.vectors.points import Points
from docmining.vectors.semantic import Projection
from docmining.vectors.space import TopicSpace


@dataclass(frozen=True, eq=False)
class Encoder:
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
