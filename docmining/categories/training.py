"""Models from examples, and how well they do on examples that were held out."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from docmining.categories.confidence import fit_sharpness, measure
from docmining.categories.contents import Calibration, Confusion, Validation
from docmining.categories.features import amounts
from docmining.categories.labels import attach_labels, category_names
from docmining.categories.learning import Examples
from docmining.categories.model import Model
from docmining.errors import DocminingError
from docmining.messages import Message
from docmining.values.documents import Document, Skipped
from docmining.values.progress import Progress, no_progress
from docmining.vectors.accents import Accents
from docmining.vectors.corpus import Corpus, gather

_MANY_EXAMPLES = 3_000  # from here on fewer folds tell as much
_FOLDS, _FOLDS_OF_MANY = 5, 3
_UNSEEN_DENSITY = 0.3  # of the examples' own, for a model that has too few of them to hold any out
_LEAST_DENSITY = 1e-6  # it is a divisor


def train(
    documents: Iterable[str | Document | Skipped],
    labels: Iterable[object] | None = None,
    progress: Progress = no_progress,
) -> Model:
    """Learn from labelled documents, or from texts and their `labels`. The model's `validation` says how well."""
    corpus = gather(documents if labels is None else attach_labels(documents, labels), progress)
    names = category_names(entry.label for entry in corpus.entries)
    sizes = Counter(filter(None, names))
    if not sizes:
        raise DocminingError("no_labels")
    if len(sizes) == 1:
        raise DocminingError("one_category", name=next(iter(sizes)))
    if lone := [name for name, size in sizes.items() if size == 1]:
        raise DocminingError("one_example", name=lone[0], count=len(lone))
    unlabelled = (
        Skipped(entry.name, Message("unlabelled"))
        for entry, name in zip(corpus.entries, names, strict=True)
        if not name
    )
    return replace(_fit(corpus, names, sorted(sizes), True, progress), skipped=(*corpus.skipped, *unlabelled))


def train_on(corpus: Corpus, labels: Sequence[str | None], progress: Progress = no_progress) -> Model:
    """Learn a grouping: a category, or None, for each document. One category will do, and one document in each."""
    categories = list(dict.fromkeys(label for label in labels if label is not None))
    if not categories:
        raise DocminingError("no_groups_to_learn")
    return _fit(corpus, labels, categories, False, progress)


def _fit(
    corpus: Corpus, names: Sequence[str | None], categories: list[str], validate: bool, progress: Progress
) -> Model:
    progress("comparing", 0, 0)
    numbers = {name: number for number, name in enumerate(categories)}
    labels = np.array([numbers[name] for name in names if name is not None])
    corpus = corpus.select(np.flatnonzero([name is not None for name in names]))
    corpus = Accents.fit(corpus).restore(corpus)
    is_many = len(labels) >= _MANY_EXAMPLES
    # A large grouping was made from words, so fragments of them would double the time for little.
    examples, amount = Examples.of(corpus, len(categories), words_only=is_many and not validate), amounts(corpus)

    order, folds = _deal(examples.counts, labels, _FOLDS_OF_MANY if is_many else _FOLDS)
    if is_many and not validate:
        folds[folds > 0] = -1  # one fold is enough to calibrate
    rounds = folds.max() + 1
    scores, density = np.zeros((len(labels), len(categories))), np.zeros(len(labels))
    for fold in range(rounds):
        progress("grouping", fold, rounds + 1)
        taught, held = order[folds[order] != fold], folds == fold
        learnt = examples.learn(taught, labels[taught], len(categories))
        scores[held], density[held] = measure(examples.counts[held], amount[held], *learnt)
    progress("grouping", rounds, rounds + 1)
    rarity, weights, scope = examples.learn(order, labels[order], len(categories))

    held = folds >= 0
    own = measure(examples.counts, amount, rarity, weights, scope)[1]
    usual = max(_UNSEEN_DENSITY * np.median(own), np.median(density[held]) if held.any() else 0, _LEAST_DENSITY)
    calibration = Calibration(fit_sharpness(scores[held], labels[held]), float(usual))
    model = Model(tuple(categories), examples.terms, rarity, weights, calibration, scope, len(labels))
    if validate and held.any():
        return replace(model, validation=_validation(categories, labels, scores.argmax(axis=1), folds))
    return model


def _deal(counts: sparse.csr_array, labels: np.ndarray, folds: int) -> tuple[np.ndarray, np.ndarray]:
    """Return an order of the examples that their content decides, and each one's fold, or -1 if it must stay in.

    Each category is dealt round the folds. Copies of one text go together, as they would vouch for each other.
    """
    marks = counts @ np.random.default_rng(0).random(counts.shape[1])
    dealt = np.full(len(labels), -1)
    for label in range(labels.max() + 1):
        members = np.flatnonzero(labels == label)
        distinct, places = np.unique(marks[members], return_inverse=True)
        if len(distinct) > 1:
            dealt[members] = places % folds
    return np.lexsort((labels, marks)), dealt


def _validation(categories: list[str], labels: np.ndarray, guesses: np.ndarray, folds: np.ndarray) -> Validation:
    held = folds >= 0
    wrong = held & (guesses != labels)
    pairs = Counter(sorted(zip(labels[wrong].tolist(), guesses[wrong].tolist(), strict=True)))
    return Validation(
        examples=int(held.sum()),
        accuracy=float(1 - wrong.sum() / held.sum()),
        confusions=tuple(Confusion(categories[a], categories[b], count) for (a, b), count in pairs.most_common()),
        folds=int(folds.max() + 1),
        sizes=tuple(np.bincount(labels).tolist()),
    )
