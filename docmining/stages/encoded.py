"""The heavy half of a result: the documents as words and vectors, with the encoder that later ones go through."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
from scipy import sparse

from docmining.errors import DocminingError, NotFoundError
from docmining.stages.texts import Texts, by_name
from docmining.titles.documents import title_documents
from docmining.vectors.accents import Accents
from docmining.vectors.arrays import row_block
from docmining.vectors.corpus import Corpus
from docmining.vectors.encoder import Encoder
from docmining.vectors.points import Points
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
    families: np.ndarray  # equal for versions
    ranks: np.ndarray  # of copies and versions, the one with the lowest is the original
    is_current: bool = True  # whether the encoder was fitted to exactly these documents

    @classmethod
    def fit(cls, texts: Texts, stop_words: frozenset[str], semantic: str | None) -> "Encoded":
        titles, accents = title_documents(texts.corpus), Accents.fit(texts.corpus.select(_distinct_rows(texts)))
        texts = replace(texts, corpus=accents.restore(texts.corpus))
        fitted = _fitted(texts, stop_words)
        return cls(texts, titles, accents, semantic=semantic, ranks=_ranks(texts, fitted["families"]), **fitted)

    def refitted(self, stop_words: frozenset[str]) -> "Encoded":
        if self.is_current and stop_words == self.stop_words:
            return self
        return replace(self, is_current=True, **_fitted(self.texts, stop_words))

    def joined(self, new: Texts) -> "Encoded":
        """With more documents. An earlier document stays the original of its copies."""
        titles = self.titles + title_documents(new.corpus)
        new = replace(new, corpus=self.accents.restore(new.corpus))
        bodies, points = self.encoder.transform(new.corpus, new.embeddings)
        texts, shift = self.texts.joined(new), len(self.corpus.words)
        families = _families(texts)
        return replace(
            self,
            texts=texts,
            titles=titles,
            body_starts=np.append(self.body_starts, bodies.starts + shift),
            body_ends=np.append(self.body_ends, bodies.ends + shift),
            vectors=np.vstack([self.vectors, points.vectors]),
            counts=sparse.vstack([self.counts, points.counts], format="csr"),
            families=families,
            ranks=np.append(self.ranks, self.ranks.max(initial=0) + 1 + _ranks(new, families[len(self) :])),
            is_current=False,
        )

    def select(self, rows: np.ndarray) -> "Encoded":
        names = "body_starts", "body_ends", "vectors", "counts", "families", "ranks"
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

    @cached_property
    def originals(self) -> np.ndarray:
        """The row of the document that each duplicates, or its own."""
        return np.where(self.texts.lengths > 0, _lowest(self.texts.copy_keys, self.ranks), np.arange(len(self)))

    @cached_property
    def duplicate_of(self) -> np.ndarray:
        """An id, or -1."""
        return np.where(self.originals == np.arange(len(self)), -1, self.ids[self.originals])

    @cached_property
    def version_of(self) -> np.ndarray:
        """An id, or -1. A duplicate is a version of nothing: its original may be."""
        heads = _lowest(self.families, self.ranks)
        return np.where((heads == np.arange(len(self))) | (self.duplicate_of >= 0), -1, self.ids[heads])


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


def _ranks(texts: Texts, families: np.ndarray) -> np.ndarray:
    """The longest version comes first, and among copies the one with the shortest name."""
    order = by_name(texts.corpus, families)
    rows, _, point_of = texts.distinct
    lengths = np.append(texts.lengths[rows], 0)[point_of]  # copies may have been cut into words differently
    return np.argsort(order[np.argsort(-lengths[order], kind="stable")])


def _lowest(kinds: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    """Give each row the one of its kind that has the lowest rank."""
    order = np.argsort(ranks)
    _, first, same = np.unique(kinds[order], return_index=True, return_inverse=True)
    lowest = np.empty(len(order), np.intp)
    lowest[order] = order[first][same]
    return lowest
