"""From scores to the chance that each category is right.

Weights only tell the categories apart: given law and health, an article on football still leans to one of them. So
a Scope also tells whether a document is on the subjects that its category's examples were on.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from docmining.categories.term_counts import weigh_counts
from docmining.vectors.arrays import group_sums, squared_lengths, unit_rows

_LEAST_FIT = 0.05  # so that in a field or language which the thesaurus lacks, all documents fit alike

SURE = 0.8  # an answer below this confidence is unsure

_DOUBTFUL_DENSITY = 0.22  # a document belongs with even odds at this share of the usual density of evidence
_STEEPNESS = 4  # so that at twice that density the odds are 16 to 1
_FEW_WORDS = 2.6  # the amount of two content words, which are seldom enough to be sure
_UNSAID, _LEAST_LENGTH = 4, 0.5  # added to a document's amount and squared length, against a stray match or two

# What a model is taken to have until its held-out examples show otherwise, and how far (in logs) models differ.
_USUAL_SHARPNESS, _SPREAD = 7.0, 0.3
_SHARPNESSES = np.geomspace(1, 25, 50)  # those that are tried; the ends are over four spreads from the usual
_MISFILED = 0.001  # keeps a few wrongly filed examples from making every answer doubtful


@dataclass(frozen=True, eq=False)
class Scope:
    subjects: sparse.csr_array  # (terms, subjects) from the thesaurus, copied so that a saved model outlives its edits
    profiles: np.ndarray  # (subjects, categories)

    @classmethod
    def of(cls, subjects: sparse.csr_array, counts: sparse.csr_array, labels: np.ndarray) -> "Scope":
        sizes = np.bincount(labels)
        means = group_sums(_profiles(counts, subjects), labels, len(sizes)) / sizes[:, None]
        # So scaled, a category's examples score 1 on average, be it as narrow as tennis or as broad as society.
        return cls(subjects, (means.T / np.maximum(squared_lengths(means), _LEAST_FIT)).astype(np.float32))

    def fit(self, counts: sparse.csr_array, categories: np.ndarray) -> np.ndarray:
        """Return how well each document fits its category's subjects: about 1 if as well as the examples."""
        likeness = (_profiles(counts, self.subjects) @ self.profiles)[np.arange(len(categories)), categories]
        return _LEAST_FIT + likeness**2


def _profiles(counts: sparse.csr_array, subjects: sparse.csr_array) -> sparse.csr_array:
    return unit_rows(weigh_counts(counts) @ subjects)


def measure(
    counts: sparse.csr_array,
    amount: np.ndarray,
    idf: np.ndarray,
    weights: np.ndarray,
    scope: Scope | None,
    length_power: float = 1.0,
) -> tuple[np.ndarray, np.ndarray]:
    """Return (documents, categories) scores, and the density of each document's evidence for its best category.

    Density is evidence per word. Unlike a cosine, it is about the same for an article's opening as for all of it.
    """
    rows = weigh_counts(counts, idf)
    evidence = (rows @ weights).astype(float)
    density = evidence.max(axis=1) / (amount + _UNSAID)
    if scope:
        density *= scope.fit(counts, evidence.argmax(axis=1))
    return evidence / ((squared_lengths(rows) + _LEAST_LENGTH) ** (length_power / 2))[:, None], density


def shares(scores: np.ndarray, sharpness: float) -> np.ndarray:
    """Return each category's chance, given that the document belongs to one of them."""
    odds = np.exp(sharpness * (scores - scores.max(axis=1, keepdims=True)))
    return odds / odds.sum(axis=1, keepdims=True)


def belonging(relative_density: np.ndarray, amount: np.ndarray) -> np.ndarray:
    """Return the chance that each document belongs to any category, and says enough to tell."""
    odds = (np.maximum(relative_density, 0) / _DOUBTFUL_DENSITY) ** _STEEPNESS
    return odds / (1 + odds) * -np.expm1(-((amount / _FEW_WORDS) ** 2))


def fit_sharpness(scores: np.ndarray, labels: np.ndarray) -> float:
    """Return the sharpness that best explains held-out examples' labels. With few of them it stays near the usual."""

    def cost(sharpness: float) -> float:
        chances = shares(scores, sharpness)[np.arange(len(labels)), labels]
        return -np.log(chances + _MISFILED).sum() + (np.log(sharpness / _USUAL_SHARPNESS) / _SPREAD) ** 2 / 2

    return round(float(min(_SHARPNESSES, key=cost)), 3)
