"""Giving documents their categories."""

import os
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np
from scipy import sparse

from docmining.categories.confidence import SURE, belonging, measure, shares
from docmining.categories.corrected_examples import Correction, nearest_corrections
from docmining.categories.loading import built_in_model, load_model
from docmining.categories.model import Model
from docmining.categories.term_counts import Syllables, amounts, weigh_counts
from docmining.language.wordlists import word_set
from docmining.titles.documents import title_documents
from docmining.values.documents import Document, Skipped
from docmining.values.progress import Progress, no_progress
from docmining.values.results import Answer, Categorised
from docmining.vectors.corpus import Corpus, gather

_WORDS = 5  # that are shown as the reason for an answer
_CANDIDATES = 20  # to pick them from, as many are pieces of one another
_WHOLE_WORD = 1.5  # at equal weight a whole word says more to a reader than one of its syllables


def categorise(
    documents: Iterable[str | Document | Skipped],
    model: Model | str | os.PathLike[str] | None = None,
    progress: Progress = no_progress,
) -> Categorised:
    """Put each document in one of the categories of a model, or of a model file; by default, in a news section."""
    loaded = model if model is None or isinstance(model, Model) else load_model(model)
    corpus = gather(documents, progress)
    progress("comparing", 0, 0)
    return categorise_corpus(corpus, loaded)


def categorise_corpus(corpus: Corpus, model: Model | None = None) -> Categorised:
    """Each answer depends on its own document alone."""
    model = model or built_in_model()
    read = model.with_accents(corpus)
    counts, amount, calibration = Syllables.of(read).count(model.terms), amounts(read), model.calibration
    scores, density = measure(counts, amount, model.idf, model.weights, model.scope, calibration.length_power)
    chances, trust = shares(scores, calibration.sharpness), belonging(density / calibration.usual_density, amount)
    followed: dict[int, Correction] = {}
    if model.corrections:
        nearest, say = nearest_corrections(read, model.corrections)
        wanted = np.array([model.categories.index(one.category) for one in model.corrections])[nearest]
        own = chances.argmax(axis=1)
        chances *= (1 - say)[:, None]
        chances[np.arange(len(corpus)), wanted] += say
        trust += (1 - trust) * say
        moved = np.flatnonzero((chances.argmax(axis=1) != own) | (say == 1))
        followed = {row: model.corrections[nearest[row]] for row in moved.tolist()}

    ranked = np.argsort(-chances, axis=1, kind="stable")[:, :2]
    confidences = (chances.max(axis=1) * trust).round(3).tolist()
    words = list(_deciding_words(model, weigh_counts(counts, model.idf), ranked[:, 0]))
    for row, correction in followed.items():
        words[row] = _shared_words(read, row, correction)
    answers = (
        Answer(
            document=entry,
            category=model.categories[best],
            confidence=confidence,
            unsure=confidence < SURE,
            runner_up=model.categories[second[0]] if second and confidence else None,
            words=decided,
            title=title,
        )
        for entry, (best, *second), confidence, decided, title in zip(
            corpus.entries, ranked.tolist(), confidences, words, title_documents(corpus), strict=True
        )
    )
    return Categorised(model.categories, tuple(answers), corpus.skipped)


def _deciding_words(model: Model, rows: sparse.csr_array, best: np.ndarray) -> Iterator[tuple[str, ...]]:
    """Yield the terms that gave each document's category most, leaving out pieces of one another."""
    stop_words = word_set("stopwords-vi")
    favour = np.array(
        [0 if term in stop_words else _WHOLE_WORD if " " in term else 1 for term in model.terms], np.float32
    )
    gains = rows.data * favour[rows.indices] * model.weights[rows.indices, np.repeat(best, np.diff(rows.indptr))]
    for start, end in pairwise(rows.indptr.tolist()):
        top = start + np.argsort(-gains[start:end], kind="stable")[:_CANDIDATES]
        chosen: list[str] = []
        said: set[str] = set()
        for term in map(model.terms.__getitem__, rows.indices[top[gains[top] > 0]].tolist()):
            syllables = term.split(" ")
            if said.issuperset(syllables):
                continue
            said.update(syllables)
            chosen = [*(other for other in chosen if f" {other} " not in f" {term} "), term]
            if len(chosen) == _WORDS:
                break
        yield tuple(chosen)


def _shared_words(corpus: Corpus, row: int, correction: Correction) -> tuple[str, ...]:
    vocabulary = corpus.vocabulary
    terms = np.unique(vocabulary.term_of[corpus.words[corpus.starts[row] : corpus.ends[row]]])
    shared = [word for term in terms[terms >= 0].tolist() if (word := vocabulary.terms[term]) in correction.words]
    return tuple(sorted(shared, key=lambda word: -correction.words[word])[:_WORDS])
