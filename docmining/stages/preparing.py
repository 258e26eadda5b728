"""From documents to vectors: everything that does not depend on the method or the number of groups."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from docmining.categories.labels import category_names
from docmining.clustering.distances import require_one_of
from docmining.errors import DocminingError, UsageError
from docmining.language.wordlists import as_term
from docmining.stages.collecting import Documents, collect
from docmining.values.options import SPACES
from docmining.values.progress import Progress, no_progress
from docmining.vectors.accents import restore_accents
from docmining.vectors.arrays import one_blas_thread
from docmining.vectors.boilerplate import trim_boilerplate
from docmining.vectors.corpus import Corpus
from docmining.vectors.duplicates import Copies, find_copies
from docmining.vectors.neighbours import Neighbours
from docmining.vectors.semantic import Projection
from docmining.vectors.space import TopicSpace, centred, rarity
from docmining.vectors.tfidf import weigh

_SLIGHT_WORDS = 8  # a text has almost no words if it has fewer than this, and under an eighth of the usual number


@dataclass(frozen=True, eq=False)
class Prepared:
    """A row stands for a document and its duplicates. Only the documents' content decides the rows' order."""

    corpus: Corpus  # every document, in input order
    row_of: np.ndarray  # for each document; -1 if it has no words
    original_of: np.ndarray  # for each document; itself unless it is a duplicate
    distinct: Corpus  # a document a row, without letterheads and footers
    substantial: int  # the first this many rows shape the groups; the others have almost no text
    space: TopicSpace
    vectors: np.ndarray  # each row's own unit vector
    words: sparse.csr_array  # each row's TF-IDF, of unit length
    neighbours: Neighbours  # among the substantial rows, centred
    on_words: bool  # whether to group `words` in place of `vectors`
    stop_words: frozenset[str]
    categories: tuple[str, ...]  # of the examples
    category_of: np.ndarray  # for each row; -1 unless it is an example


def prepare(
    documents: Documents,
    *,
    space: str = "topics",
    stop_words: Collection[str] = (),
    examples: Documents | None = None,
    semantic: str | None = None,
    embeddings: ArrayLike | None = None,
    progress: Progress = no_progress,
) -> Prepared:
    require_one_of("space", space, SPACES)
    if space == "tfidf" and (semantic or embeddings is not None):
        raise UsageError("embeddings_need_topics")
    unwanted = frozenset(map(as_term, [stop_words] if isinstance(stop_words, str) else stop_words))
    collected = collect(documents, examples, semantic, embeddings, progress)
    count = collected.count

    progress("comparing", 0, 0)
    with one_blas_thread():
        corpus = restore_accents(collected.corpus)
        copies = find_copies(corpus)
        if not copies.lengths[:count].any():
            raise DocminingError("no_words")
        chosen, substantial = _choose_rows(copies, count)
        distinct = trim_boilerplate(corpus.select(chosen))
        fitted = TopicSpace.fit(distinct.select(np.arange(substantial)), unwanted)
        progress("comparing", 0, 0)
        counts = fitted.counts(distinct)
        vectors = fitted.place(counts)
        if collected.embeddings is not None:
            vectors = Projection.fit(collected.embeddings[chosen]).join(vectors, collected.embeddings[chosen])
        neighbours = Neighbours.find(centred(vectors[:substantial]))

    row_of = np.full(len(corpus), -1)
    row_of[chosen] = np.arange(len(chosen))
    row_of = row_of[copies.originals]
    categories, category_of = _categories(
        [entry.label for entry in corpus.entries[count:]], row_of[count:], len(chosen)
    )
    return Prepared(
        corpus=corpus.select(np.arange(count)),
        row_of=row_of[:count],
        original_of=_originals_among(copies.originals[:count]),
        distinct=distinct,
        substantial=substantial,
        space=fitted,
        vectors=vectors,
        words=weigh(counts, rarity(counts)),
        neighbours=neighbours,
        on_words=space == "tfidf",
        stop_words=unwanted,
        categories=categories,
        category_of=category_of,
    )


def _choose_rows(copies: Copies, count: int) -> tuple[np.ndarray, int]:
    """Return the document of each row, and how many rows are substantial. An example always is."""
    chosen = np.flatnonzero((copies.originals == np.arange(len(copies.originals))) & (copies.lengths > 0))
    lengths = copies.lengths[chosen]
    is_slight = lengths < min(_SLIGHT_WORDS, np.median(lengths) / 8)
    is_slight &= ~np.isin(chosen, copies.originals[count:])
    return chosen[np.lexsort((copies.fingerprints[chosen], is_slight))], int(np.count_nonzero(~is_slight))


def _originals_among(originals: np.ndarray) -> np.ndarray:
    """Where the original is an example, which the result does not list, its first copy takes its place."""
    _, first, same = np.unique(originals, return_index=True, return_inverse=True)
    return np.where(originals < len(originals), originals, first[same])


def _categories(labels: list[str | None], rows: np.ndarray, count: int) -> tuple[tuple[str, ...], np.ndarray]:
    names = [name or "" for name in category_names(labels)]
    numbers = {name: number for number, name in enumerate(sorted(set(names)))}
    category_of = np.full(count, -1)
    np.maximum.at(category_of, rows[rows >= 0], np.array([numbers[name] for name in names], int)[rows >= 0])
    for name, number in numbers.items():
        if number not in category_of:
            raise DocminingError("category_of_copies", name=name)
    return tuple(numbers), category_of
