"""Models from examples, and how well they do on examples that were held out.

The weights come from a linear support vector machine, on phrases and on the subjects that those point to.
"""

import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from scipy import sparse

from docmining.categories.confidence import Scope, fit_sharpness, measure
from docmining.categories.model import Model, attach_labels, category_names
from docmining.categories.model_file import Calibration, Confusion, Validation
from docmining.categories.term_counts import Syllables, amounts, as_phrase, subjects, weigh_counts
from docmining.errors import DocminingError
from docmining.language.wordlists import word_set
from docmining.messages import Message
from docmining.values.documents import Document, Skipped
from docmining.values.progress import Progress, no_progress
from docmining.vectors.accents import Accents
from docmining.vectors.arrays import squared_lengths, unit_rows
from docmining.vectors.corpus import Corpus, gather
from docmining.vectors.tfidf import count_terms, document_frequencies, smoothed_idf

_MOST_TERMS = 150_000  # the rarer ones would add more to a model's size than to its accuracy
_MOST_WEIGHTS = 5_000_000  # terms times categories, so that hundreds of categories still make a small model
_FRAGMENT_WEIGHT = 0.5  # for syllables and pairs of them that are not words
# The thesaurus and the stop words count for less as examples grow: for half, at this many examples a category.
_EXAMPLES_TO_HALVE_NEED = 25
_SUBJECT_WEIGHT = 0.5  # beside a document's own terms, in squared length
_STOP_WORD_DOUBT = 0.7  # the share of its weight that a stop word loses
_PAIR_HOLDERS = 2  # a pair of syllables that fewer examples have teaches nothing
_LEAST_PROFILE = 0.3  # keeps a few chance matches from being blown up where the thesaurus hardly knows the field
_EXAMPLES_AT_UNIT_COST, _COST_POWER = 80, 0.2  # the more examples, the less any one of them may bend the weights
_TOLERANCE = 0.1  # the machine stops early, since which category wins is settled long before the weights are

_MANY_EXAMPLES = 3_000  # from here on fewer folds tell as much
_FOLDS, _FOLDS_OF_MANY = 5, 3
_UNSEEN_DENSITY = 0.3  # a new text's evidence, as a share of the examples' own, if none can be held out
_LEAST_DENSITY = 1e-6  # it is a divisor


@dataclass(frozen=True, eq=False)
class Examples:
    terms: list[str]
    counts: sparse.csr_array  # (examples, terms)
    subjects: sparse.csr_array  # (terms, subjects)
    is_stop_word: np.ndarray
    is_word: np.ndarray

    @classmethod
    def of(cls, corpus: Corpus, categories: int, words_only: bool) -> "Examples":
        """Choose the terms: words, all that the thesaurus lists, and perhaps syllables and pairs that recur."""
        most = min(_MOST_TERMS, _MOST_WEIGHTS // categories)
        syllables = Syllables.of(corpus)
        used = document_frequencies(count_terms(corpus, ~corpus.vocabulary.is_number))
        words = {as_phrase(corpus.vocabulary.terms[word]) for word in np.flatnonzero(used).tolist()}
        listed, narrow, sections = subjects()
        found = set(words)
        if not words_only:
            passed_over = np.array([not spelling[:1].isalpha() for spelling in syllables.spellings])
            found.update(
                compress(syllables.spellings, ~passed_over), syllables.common_pairs(_PAIR_HOLDERS, most, passed_over)
            )
        terms = listed + sorted(found.difference(listed, [""]))
        counts = syllables.count(terms)
        frequencies = document_frequencies(counts)
        frequencies[: len(listed)] = len(corpus) + 1
        kept = np.sort(
            np.argsort(-frequencies, kind="stable")[: min(len(listed) + most, np.count_nonzero(frequencies))]
        )
        terms = [terms[term] for term in kept.tolist()]
        table = sparse.hstack([narrow, sections], "csr")
        table.resize((len(terms), table.shape[1]))
        is_stop_word = np.fromiter(map(word_set("stopwords-vi").__contains__, terms), bool)
        is_word = np.fromiter(map(words.union(listed).__contains__, terms), bool)
        return cls(terms, counts[:, kept], table, is_stop_word, is_word)

    def learn(self, rows: np.ndarray, labels: np.ndarray, categories: int) -> tuple[np.ndarray, np.ndarray, Scope]:
        """Return idf, weights and scope from some of the examples, among which is one of each category."""
        counts = self.counts[rows]
        frequencies = document_frequencies(counts)
        idf = smoothed_idf(frequencies, len(rows))
        idf[(frequencies == 0) & (np.diff(self.subjects.indptr) == 0)] = 0
        need = 1 / (1 + len(rows) / categories / _EXAMPLES_TO_HALVE_NEED)
        emphasis = np.where(self.is_word, 1, _FRAGMENT_WEIGHT) * (1 - _STOP_WORD_DOUBT * need * self.is_stop_word)
        vectors = unit_rows(weigh_counts(counts, idf * emphasis))
        profiles = vectors @ self.subjects
        scale = np.float32(np.sqrt(_SUBJECT_WEIGHT * need / max(squared_lengths(profiles).mean(), _LEAST_PROFILE)))
        found = _separate(sparse.hstack([vectors, profiles * scale], "csr"), labels, categories)
        # A profile is linear in the terms, so the subjects' weights can be handed down to their words.
        weights = found[: len(self.terms)] + scale * (self.subjects @ found[len(self.terms) :])
        if categories == 1:
            weights[self.is_stop_word] = 0
        return (
            idf,
            np.ascontiguousarray(weights * emphasis[:, None], np.float32),
            Scope.of(self.subjects, counts, labels),
        )


def _separate(vectors: sparse.csr_array, labels: np.ndarray, categories: int) -> np.ndarray:
    """Return (features, categories) weights, under which a feature that tells nothing adds nothing."""
    if categories == 1:
        return vectors.mean(axis=0)[:, None]
    from sklearn.svm import LinearSVC

    vectors.indices, vectors.indptr = vectors.indices.astype(np.int32), vectors.indptr.astype(np.int32)
    cost = (_EXAMPLES_AT_UNIT_COST / len(labels)) ** _COST_POWER
    # Each category is set against all the others, so its own examples must count for more than theirs.
    favour = len(labels) / categories / np.bincount(labels) * np.sqrt(categories - 1)
    machine = LinearSVC(
        C=cost, dual=True, tol=_TOLERANCE, fit_intercept=False, class_weight=dict(enumerate(favour)), random_state=0
    )
    with warnings.catch_warnings(action="ignore"):  # it remarks on many categories with few examples
        weights = machine.fit(vectors, labels).coef_.T
    return np.hstack([-weights, weights]) if categories == 2 else weights - weights.mean(axis=1, keepdims=True)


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
    idf, weights, scope = examples.learn(order, labels[order], len(categories))

    held = folds >= 0
    own = measure(examples.counts, amount, idf, weights, scope)[1]
    usual = max(_UNSEEN_DENSITY * np.median(own), np.median(density[held]) if held.any() else 0, _LEAST_DENSITY)
    calibration = Calibration(fit_sharpness(scores[held], labels[held]), float(usual))
    model = Model(tuple(categories), examples.terms, idf, weights, calibration, scope, len(labels))
    if validate and held.any():
        return replace(model, validation=_validation(categories, labels, scores.argmax(axis=1), folds))
    return model


def _deal(counts: sparse.csr_array, labels: np.ndarray, folds: int) -> tuple[np.ndarray, np.ndarray]:
    """Return an order of the examples that their content decides, and each one's fold, or -1 if it must stay in.

    Each category is dealt round the folds. Copies of one text share a fold, or they would inflate the accuracy.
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
