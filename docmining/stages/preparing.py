"""From documents to vectors: everything that does not depend on the method or the number of groups."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np

from docmining.records import Document, Progress, Skipped, no_progress
from docmining.vectors.arrays import Matrix, unit_rows
from docmining.vectors.corpus import Corpus, gather
from docmining.vectors.space import TopicSpace


@dataclass(frozen=True, eq=False)
class Prepared:
    corpus: Corpus  # every document, in input order
    row_of: np.ndarray  # each document's row below. Duplicates share one; a document without words has -1
    distinct: Corpus  # a document a row, in an order that only their content decides
    space: TopicSpace
    vectors: np.ndarray  # each row's own unit vector
    rows: Matrix  # what the methods cluster: vectors averaged with their neighbours, or sparse TF-IDF
    stop_words: frozenset[str]


def prepare(
    documents: Iterable[str | Document | Skipped],
    *,
    space: str = "topics",
    stop_words: Collection[str] = (),
    progress: Progress = no_progress,
) -> Prepared:
    corpus = gather(documents, progress)
    progress("comparing", 0, 0)
    fitted = TopicSpace.fit(corpus)
    rows = vectors = fitted.transform(corpus)
    count = min(len(rows), max(3, min(20, len(rows) // 25)))
    near = np.concatenate(
        [np.argpartition(-vectors[at : at + 512] @ vectors.T, count - 1)[:, :count] for at in range(0, len(rows), 512)]
    )
    for _ in range(2):
        rows = unit_rows(rows + rows[near].sum(axis=1))
    return Prepared(corpus, np.arange(len(corpus)), corpus, fitted, vectors, rows, frozenset(stop_words))
