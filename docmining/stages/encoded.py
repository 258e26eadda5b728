"""The heavy half of a result: the documents as words and vectors, with the encoder that later ones go through."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
from scipy import sparse

from docmining.comments.discovery import discover
from docmining.comments.matcher import Comments
from docmining.comments.survey import Survey
from docmining.errors import DocminingError, NotFoundError
from docmining.stages.duplicates import find_versions
from docmining.stages.texts import Texts
from docmining.titles.documents import title_documents
from docmining.values.documents import Document
from docmining.values.results import TONES, Topic
from docmining.vectors.accents import Accents
from docmining.vectors.arrays import row_block
from docmining.vectors.corpus import Corpus
from docmining.vectors.topic_space import Encoder, Points
from docmining.vectors.versions import find_families


@dataclass(frozen=True, eq=False)
class Encoded:
    texts: Texts
    titles: list[str]  # of the documents
    accents: Accents
    encoder: Encoder
    stop_words: frozenset[str]
    semantic: str | None  # the model that gave the embeddings
    body_starts: np.ndarray
    body_ends: np.ndarray
    vectors: np.ndarray
    counts: sparse.csr_array
    families: np.ndarray  # equal for texts that are nearly the same
    is_current: bool = True  # whether the encoder was fitted to exactly these documents

    @classmethod
    def fit(cls, texts: Texts, stop_words: frozenset[str], semantic: str | None) -> "Encoded":
        texts = texts.with_shared_records()
        titles = _shared(title_documents(texts.corpus), texts)
        accents = Accents.fit(texts.corpus.select(_distinct_rows(texts)))
        texts = replace(texts, corpus=accents.restore(texts.corpus))
        return cls(texts, titles, accents, semantic=semantic, **_fitted(texts, stop_words))

    def refitted(self, stop_words: frozenset[str]) -> "Encoded":
        if self.is_current and stop_words == self.stop_words:
            return self
        return replace(self, is_current=True, **_fitted(self.texts, stop_words))

    def joined(self, new: Texts) -> "Encoded":
        new = new.with_shared_records(self.corpus.entries)
        titles = self.titles + title_documents(new.corpus)
        new = replace(new, corpus=self.accents.restore(new.corpus))
        bodies, points = self.encoder.transform(new.corpus, new.embeddings)
        texts, shift = self.texts.joined(new), len(self.corpus.words)
        return replace(
            self,
            texts=texts,
            titles=_shared(titles, texts),
            body_starts=np.append(self.body_starts, bodies.starts + shift),
            body_ends=np.append(self.body_ends, bodies.ends + shift),
            vectors=np.vstack([self.vectors, points.vectors]),
            counts=sparse.vstack([self.counts, points.counts], format="csr"),
            families=_families(texts),
            is_current=False,
        )

    def select(self, rows: np.ndarray) -> "Encoded":
        names = "body_starts", "body_ends", "vectors", "counts", "families"
        arrays = {name: getattr(self, name)[rows] for name in names}
        titles = list(map(self.titles.__getitem__, rows.tolist()))
        return replace(self, texts=self.texts.select(rows), titles=titles, is_current=False, **arrays)

    def purged(self) -> "Encoded":
        """Without the words that only removed documents had."""
        corpus, points = self.corpus.compacted(), self.points.without_unused_terms()
        gone = compress(self.accents.terms, corpus.vocabulary.find(self.accents.terms) < 0)
        return replace(
            self,
            texts=replace(self.texts, corpus=corpus),
            accents=self.accents.without(list(gone)),
            encoder=replace(self.encoder, space=points.space),
            body_starts=self.body_starts - self.corpus.starts + corpus.starts,
            body_ends=self.body_ends - self.corpus.starts + corpus.starts,
            counts=points.counts,
        )

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def ids(self) -> np.ndarray:
        return self.texts.ids

    @property
    def corpus(self) -> Corpus:
        return self.texts.corpus

    def rows(self, ids: Iterable[int]) -> np.ndarray:
        wanted = np.asarray(ids if isinstance(ids, np.ndarray) else list(ids))
        rows = np.searchsorted(self.ids, wanted)
        if len(rows) and (rows.max() >= len(self) or (self.ids[rows] != wanted).any()):
            raise NotFoundError("document_gone")
        return rows

    @cached_property
    def bodies(self) -> Corpus:
        """The documents without their letterheads and footers."""
        return replace(self.corpus, starts=self.body_starts, ends=self.body_ends)

    @cached_property
    def comments(self) -> Comments:
        return Comments(self.corpus)

    @cached_property
    def survey(self) -> Survey:
        return Survey(self.comments, self.stop_words)

    @cached_property
    def found_topics(self) -> tuple[list[Topic], np.ndarray]:
        """All that the comments raise, whatever the user has made of them since, and each comment's main one."""
        topics = [Topic(found.words) for found in discover(self.survey, ())]
        topics += [Topic(takes=(tone,)) for tone in TONES]
        return topics, self.comments.main_topics(topics)

    @cached_property
    def points(self) -> Points:
        return Points(self.encoder.space, self.vectors, self.counts)

    @cached_property
    def distinct_points(self) -> Points:
        return self.points.select(self.texts.distinct.rows)

    @cached_property
    def shaping_points(self) -> Points:
        points, count = self.distinct_points, self.texts.distinct.substantial
        if count == len(points):
            return points
        return Points(points.space, points.vectors[:count], row_block(points.counts, slice(count)))

    @property
    def originals(self) -> np.ndarray:
        return self.texts.originals

    @cached_property
    def duplicate_of(self) -> np.ndarray:
        """An id, or -1."""
        return np.where(self.originals == np.arange(len(self)), -1, self.ids[self.originals])

    @cached_property
    def versions(self) -> list[list[int]]:
        """The ids in each family of versions, the latest first. A duplicate is in none: its original may be."""
        found = find_versions(self.corpus.entries, self.originals, self.families, self.texts.lengths)
        return [self.ids[rows].tolist() for rows in found]

    @cached_property
    def version_of(self) -> np.ndarray:
        """The id of the latest version, or -1 for that one."""
        latest = {id: first for first, *others in self.versions for id in others}
        return np.array([latest.get(id, -1) for id in self.ids.tolist()], int)

    def with_entries(self, entries: list[Document], titles: list[str]) -> "Encoded":
        """The same words, with other details."""
        texts = replace(self.texts, corpus=replace(self.corpus, entries=entries))
        return replace(self, texts=texts, titles=_shared(titles, texts))

    def with_copies(self, rows: np.ndarray) -> np.ndarray:
        return np.flatnonzero(np.isin(self.originals, self.originals[rows]))

    def first_copies(self, rows: np.ndarray) -> np.ndarray:
        """Every row, but with each of these replaced by the first that has the same bytes."""
        _, first, same = np.unique(self.originals, return_index=True, return_inverse=True)
        chosen = np.arange(len(self))
        chosen[rows] = first[same[rows]]
        return chosen


def _shared(titles: list[str], texts: Texts) -> list[str]:
    """A title may come from a file's name, and copies take that of their original."""
    return list(map(titles.__getitem__, texts.originals.tolist()))


def _fitted(texts: Texts, stop_words: frozenset[str]) -> dict[str, Any]:
    """Return the fields of Encoded that fitting decides."""
    families, shaping = _families(texts), _distinct_rows(texts)[: texts.distinct.substantial]
    heads = shaping[np.sort(np.unique(families[shaping], return_index=True)[1])]
    encoder, bodies, points = Encoder.fit_transform(texts.corpus, texts.embeddings, shaping, heads, stop_words)
    return {
        "encoder": encoder,
        "stop_words": stop_words,
        "body_starts": bodies.starts,
        "body_ends": bodies.ends,
        "vectors": points.vectors,
        "counts": points.counts,
        "families": families,
    }


def _distinct_rows(texts: Texts) -> np.ndarray:
    if not len(texts.distinct.rows):
        raise DocminingError("no_words")
    return texts.distinct.rows


def _families(texts: Texts) -> np.ndarray:
    rows, _, point_of = texts.distinct
    families = np.append(find_families(texts.corpus.select(rows)), -1)[point_of]
    return np.where(point_of < 0, -1 - np.arange(len(point_of)), families)
