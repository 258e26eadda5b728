"""Giving documents their categories."""

from collections.abc import Iterable

import numpy as np

from docmining.categories.keywords import built_in_model
from docmining.categories.model import Model
from docmining.records import Answer, Categorised, Document, Progress, Skipped, no_progress
from docmining.titles.documents import title_documents
from docmining.vectors.corpus import Corpus, gather


def categorise(
    documents: Iterable[str | Document | Skipped], model: Model | None = None, progress: Progress = no_progress
) -> Categorised:
    """Put each document in one of the model's categories; without a model, in a news section."""
    return categorise_corpus(gather(documents, progress), model)


def categorise_corpus(corpus: Corpus, model: Model | None = None) -> Categorised:
    model = model or built_in_model()
    rows = model.rows(corpus)
    answers = []
    for number, (entry, title) in enumerate(zip(corpus.entries, title_documents(corpus), strict=True)):
        row = rows[[number]]
        scores = (row @ model.weights)[0]
        best, *others = np.argsort(-scores).tolist()
        share = float(scores[best] / (scores[[best, *others[:1]]].sum() or 1))
        words = tuple(model.terms[t] for t in row.indices[np.argsort(-row.data * model.weights[row.indices, best])[:5]])
        second = model.categories[others[0]] if others else None
        answers.append(
            Answer(
                entry.name, model.categories[best], share, share < 0.6, second, words, title, entry.fields, entry.origin
            )
        )
    return Categorised(model.categories, tuple(answers), corpus.skipped)
