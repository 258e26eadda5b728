"""From what the caller gave to one corpus: the documents, any examples after them, and any embeddings."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from docmining.errors import DocminingError, UsageError
from docmining.messages import Message
from docmining.reading import as_reading
from docmining.values.documents import Document, Skipped
from docmining.values.progress import Progress
from docmining.vectors.corpus import Corpus, gather
from docmining.vectors.semantic import embed, require_semantic

Documents = Iterable[str | Document | Skipped]


@dataclass(frozen=True, eq=False)
class Collected:
    corpus: Corpus
    count: int  # of the documents to be sorted; the rest of the corpus is examples
    embeddings: np.ndarray | None  # a row for each entry of the corpus


def collect(
    documents: Documents,
    examples: Documents | None,
    semantic: str | None,
    embeddings: ArrayLike | None,
    progress: Progress,
) -> Collected:
    matrix = None
    if embeddings is not None:
        if semantic or examples is not None:
            raise UsageError("two_kinds_of_embeddings" if semantic else "embeddings_with_examples")
        documents = read = list(as_reading(documents))
        matrix = _rows_of_usable(embeddings, read)
    elif semantic:
        require_semantic()
        documents = list(as_reading(documents))
        examples = None if examples is None else list(as_reading(examples))

    corpus = gather(documents, progress)
    count = len(corpus)
    if examples is not None:
        corpus = corpus.joined(_labelled(gather(examples, progress)))
    if semantic:
        texts = [one.text for one in documents if isinstance(one, Document)]
        texts += [one.text for one in examples or () if isinstance(one, Document) and _has_label(one.label)]
        matrix = embed(texts, semantic, progress)
    return Collected(corpus, count, matrix)


def _rows_of_usable(embeddings: ArrayLike, read: list[Document | Skipped]) -> np.ndarray:
    """The user may have counted the inputs that were skipped, or not."""
    usable = [isinstance(one, Document) for one in read]
    try:
        matrix = np.asarray(embeddings, np.float32)
    except (TypeError, ValueError) as error:
        raise UsageError("bad_embeddings", count=len(read)) from error
    if matrix.ndim != 2 or not matrix.size or len(matrix) not in (len(read), sum(usable)):
        raise UsageError("bad_embeddings", count=len(read))
    matrix = matrix[usable] if len(matrix) == len(read) else matrix
    if not np.isfinite(matrix).all():
        raise UsageError("bad_embeddings", count=len(read))
    return matrix


def _labelled(examples: Corpus) -> Corpus:
    kept = np.flatnonzero([_has_label(entry.label) for entry in examples.entries])
    if not len(kept):
        raise DocminingError("no_labels")
    blank = (Skipped(entry.name, Message("unlabelled")) for entry in examples.entries if not _has_label(entry.label))
    return replace(examples.select(kept), skipped=(*examples.skipped, *blank))


def _has_label(label: str | None) -> bool:
    return bool(label and label.strip())
