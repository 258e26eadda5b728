"""The fitted way from words to vectors. The first documents and all later ones go the same way."""

from dataclasses import dataclass

import numpy as np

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
    def fit(
        cls, corpus: Corpus, is_head: np.ndarray, embeddings: np.ndarray | None, stop_words: frozenset[str]
    ) -> "Encoder":
        """The corpus holds no copies. `is_head` marks one document of each family of versions."""
        boilerplate = find_boilerplate(corpus.select(np.flatnonzero(is_head)))
        space = TopicSpace.fit(trim_boilerplate(corpus, boilerplate), stop_words)
        return cls(boilerplate, space, None if embeddings is None else Projection.fit(embeddings))

    def transform(self, corpus: Corpus, embeddings: np.ndarray | None) -> tuple[Corpus, Points]:
        """Return the documents without their letterheads and footers, and their points."""
        bodies = trim_boilerplate(corpus, self.boilerplate)
        counts = self.space.counts(bodies)
        vectors = self.space.vectors(counts)
        if self.projection and embeddings is not None:
            vectors = self.projection.join(vectors, embeddings)
        return bodies, Points(self.space, vectors, counts)
