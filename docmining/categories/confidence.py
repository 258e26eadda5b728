"""From scores to the chance that each category is right."""

import numpy as np

SURE = 0.8  # an answer below this confidence is unsure

# A document belongs with even odds at this share of the usual density of evidence. On news and on laws, 19 in 20
# documents that belong lie above 0.35 of it, and 9 in 10 from the other collection lie below 0.3.
_DOUBTFUL_DENSITY = 0.3
_STEEPNESS = 5
_FEW_WORDS = 2.6  # the amount of two content words, which are seldom enough to be sure

# What a model is taken to have until its held-out examples show otherwise, and how far (in logs) models differ.
_USUAL_SHARPNESS, _SPREAD = 7.0, 0.3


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
        # The floor keeps a few wrongly filed examples from making every answer doubtful.
        return -np.log(chances + 0.001).sum() + (np.log(sharpness / _USUAL_SHARPNESS) / _SPREAD) ** 2 / 2

    return round(float(min(np.geomspace(1, 25, 50), key=cost)), 3)
