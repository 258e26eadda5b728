"""Sentence embeddings, from a model or from the user, joined to the topic space."""

from collections.abc import Sequence
from importlib.util import find_spec

import numpy as np

from docmining.errors import DocminingError
from docmining.values.progress import Progress
from docmining.vectors.arrays import unit_rows
from docmining.vectors.space import centred, principal_axes
from docmining.workers import blocks

WEIGHT = 0.6  # against 1 for the topic space
_DIMENSIONS = 50
_OPENING = 4_000  # characters; more than these models read


def require_semantic() -> None:
    if find_spec("sentence_transformers") is None:
        raise DocminingError("semantic_not_installed")


def embed(texts: Sequence[str], model_name: str, progress: Progress) -> np.ndarray:
    from sentence_transformers import SentenceTransformer
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()
    try:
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


def join(vectors: np.ndarray, embeddings: np.ndarray) -> np.ndarray:
    """A few directions hold most of the embeddings' spread, whatever the topics, so those are halfway evened out."""
    rows = centred(unit_rows(embeddings))
    spreads, axes = principal_axes(rows)
    evened = unit_rows(rows @ (axes / spreads**0.25)[:, :_DIMENSIONS])
    return unit_rows(np.hstack([vectors, WEIGHT * evened], dtype=np.float32))
