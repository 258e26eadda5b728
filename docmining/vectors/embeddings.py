"""Sentence embeddings, from a model or from the user, joined to the topic space."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec

import numpy as np

from docmining.errors import DocminingError
from docmining.parallel import blocks
from docmining.values.progress import Progress
from docmining.vectors.arrays import CENTRING, unit_rows
from docmining.vectors.svd import principal_axes

WEIGHT = 0.6  # against 1 for the topic space
_DIMENSIONS = 50  # whitening would turn the weaker axes into noise
_OPENING = 4_000  # characters; more than these models read


def require_semantic() -> None:
    if find_spec("sentence_transformers") is None:
        raise DocminingError("semantic_not_installed")


def embed(texts: Sequence[str], model_name: str, progress: Progress) -> np.ndarray:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # or its library calls the hub even for a cached model
    from sentence_transformers import SentenceTransformer
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()
    try:
        try:
            model = SentenceTransformer(model_name, local_files_only=True)  # or it asks the hub on every run
        except (OSError, ValueError):
            model = SentenceTransformer(model_name)
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise DocminingError("semantic_model_missing", name=model_name, cause=cause) from error
    # A text's numbers vary a little with the batch that it is in, so the batches must not follow the files' order.
    distinct = sorted({text[:_OPENING] for text in texts}, key=lambda text: (len(text), text))
    found: dict[str, np.ndarray] = {}
    for block in blocks(len(distinct), 64):
        progress("comparing", block.start, len(distinct))
        found.update(zip(distinct[block], model.encode(distinct[block], show_progress_bar=False), strict=True))
    return np.array([found[text[:_OPENING]] for text in texts], np.float32)


@dataclass(frozen=True, eq=False)
class Projection:
    """Partial whitening: a few axes hold most of the embeddings' variance whatever the topics, so they are damped."""

    mean: np.ndarray
    axes: np.ndarray

    @classmethod
    def fit(cls, embeddings: np.ndarray) -> "Projection":
        rows = unit_rows(embeddings)
        mean = (CENTRING * rows.mean(axis=0, dtype=np.float64)).astype(np.float32)
        spreads, axes = principal_axes(unit_rows(rows - mean))
        return cls(mean, (axes / spreads**0.25)[:, :_DIMENSIONS])

    def join(self, vectors: np.ndarray, embeddings: np.ndarray) -> np.ndarray:
        evened = unit_rows((unit_rows(embeddings) - self.mean) @ self.axes) * embeddings.any(axis=1, keepdims=True)
        return unit_rows(np.hstack([vectors, WEIGHT * evened], dtype=np.float32))
