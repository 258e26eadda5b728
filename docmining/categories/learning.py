"""Finding weights: a linear support vector machine on phrases and on the subjects that they point to."""

import warnings
from dataclasses import dataclass
from itertools import compress

import numpy as np
from scipy import sparse

from docmining.categories.features import subjects, weigh_counts
from docmining.categories.scope import Scope
from docmining.categories.syllables import Syllables, as_phrase
from docmining.language.wordlists import word_set
from docmining.vectors.arrays import squared_lengths, unit_rows
from docmining.vectors.corpus import Corpus
from docmining.vectors.tfidf import count_terms, document_frequencies, smoothed_idf

_MOST_TERMS = 150_000  # the rarer ones would add more to a model's size than to its accuracy
_MOST_WEIGHTS = 5_000_000  # terms times categories, so that hundreds of categories still make a small model
_FRAGMENT_WEIGHT = 0.5  # for syllables and pairs of them that are not words
# What we know beforehand is needed less as the examples of each category can speak for themselves.
_EXAMPLES_TO_HALVE_NEED = 25
_SUBJECT_WEIGHT = 0.5  # beside a document's own terms, in squared length
_STOP_WORD_DOUBT = 0.7  # the share of its weight that a stop word loses
_PAIR_HOLDERS = 2  # a pair of syllables that fewer examples have teaches nothing
_LEAST_PROFILE = 0.3  # keeps a few chance matches from being blown up where the thesaurus hardly knows the field
_EXAMPLES_AT_UNIT_COST, _COST_POWER = 80, 0.2  # the more examples, the less any one of them may bend the weights
_TOLERANCE = 0.1  # the machine stops early, since which category wins is settled long before the weights are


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
        """Return rarity, weights and scope from some of the examples, among which is one of each category."""
        counts = self.counts[rows]
        frequencies = document_frequencies(counts)
        rarity = smoothed_idf(frequencies, len(rows))
        rarity[(frequencies == 0) & (np.diff(self.subjects.indptr) == 0)] = 0
        need = 1 / (1 + len(rows) / categories / _EXAMPLES_TO_HALVE_NEED)
        emphasis = np.where(self.is_word, 1, _FRAGMENT_WEIGHT) * (1 - _STOP_WORD_DOUBT * need * self.is_stop_word)
        vectors = unit_rows(weigh_counts(counts, rarity * emphasis))
        profiles = vectors @ self.subjects
        scale = np.float32(np.sqrt(_SUBJECT_WEIGHT * need / max(squared_lengths(profiles).mean(), _LEAST_PROFILE)))
        found = _separate(sparse.hstack([vectors, profiles * scale], "csr"), labels, categories)
        # A profile is linear in the terms, so the subjects' weights can be handed down to their words.
        weights = found[: len(self.terms)] + scale * (self.subjects @ found[len(self.terms) :])
        if categories == 1:
            weights[self.is_stop_word] = 0
        return (
            rarity,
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
