"""Models from examples."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from docmining.categories.model import Model
from docmining.records import Document, Progress, Skipped, no_progress
from docmining.vectors.arrays import group_sums, unit_rows
from docmining.vectors.corpus import Corpus, gather
from docmining.vectors.tfidf import count_terms, document_frequencies, inverse_frequencies, weigh


def train(
    documents: Iterable[str | Document | Skipped], labels: Iterable[str] | None = None, progress: Progress = no_progress
) -> Model:
    """Learn from labelled documents, or from texts and their `labels`."""
    corpus = gather(documents, progress)
    names = [entry.label for entry in corpus.entries] if labels is None else list(labels)
    return replace(train_on(corpus, names), skipped=corpus.skipped)


def train_on(corpus: Corpus, labels: Sequence[str | None]) -> Model:
    """Learn a grouping: a category, or None, for each document."""
    names = tuple(dict.fromkeys(label for label in labels if label is not None))
    numbers = np.array([-1 if label is None else names.index(label) for label in labels])
    counts = count_terms(corpus)
    rarity = inverse_frequencies(document_frequencies(counts), len(corpus))
    return Model(
        names, corpus.vocabulary.terms, rarity, unit_rows(group_sums(weigh(counts, rarity), numbers, len(names))).T
    )
