"""From what the caller gave to texts: reading the documents, any examples after them, and any embeddings."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from docmining.errors import DocminingError, UsageError
from docmining.language.pyvi_model import parts_of_speech
from docmining.language.thesaurus import thesaurus
from docmining.messages import Message
from docmining.reading import as_reading
from docmining.stages.texts import Texts
from docmining.values.documents import Document, Skipped
from docmining.values.progress import Progress
from docmining.vectors.corpus import gather
from docmining.vectors.embeddings import embed, require_semantic

Documents = Iterable[str | Document | Skipped]


def read_texts(
    documents: Documents,
    ids: Sequence[int] | int,
    semantic: str | None,
    embeddings: ArrayLike | None,
    progress: Progress,
) -> Texts:
    """`ids` rise, with one for each input. A single number is the first, from which the inputs are counted."""
    if embeddings is not None and semantic:
        raise UsageError("two_kinds_of_embeddings")
    if semantic:
        require_semantic()
        documents = list(as_reading(documents))
    with ThreadPoolExecutor(1) as pool:  # while this process only waits for the workers
        pool.submit(thesaurus)
        pool.submit(parts_of_speech)
        corpus = gather(documents, progress)
    count = len(corpus) + len(corpus.skipped)
    is_read = np.ones(count, bool)
    is_read[list(corpus.skipped_at)] = False
    matrix = None if embeddings is None else _rows_of_read(embeddings, is_read)
    if semantic:
        matrix = embed([one.text for one in documents if isinstance(one, Document)], semantic, progress)
    progress("comparing", 0, 0)
    return Texts.of(corpus, (np.arange(ids, ids + count) if isinstance(ids, int) else np.array(ids))[is_read], matrix)


def only_labelled(examples: Texts) -> Texts:
    entries = examples.corpus.entries
    is_labelled = np.array([bool(entry.label and entry.label.strip()) for entry in entries])
    if not is_labelled.any():
        raise DocminingError("no_labels")
    blank = (Skipped(entries[row].name, Message("unlabelled")) for row in np.flatnonzero(~is_labelled))
    kept = examples.select(np.flatnonzero(is_labelled))
    return replace(kept, corpus=replace(kept.corpus, skipped=(*kept.corpus.skipped, *blank)))


def _rows_of_read(embeddings: ArrayLike, is_read: np.ndarray) -> np.ndarray:
    """The user may have counted the inputs that were skipped, or not."""
    try:
        matrix = np.asarray(embeddings, np.float32)
    except (TypeError, ValueError) as error:
        raise UsageError("bad_embeddings", count=len(is_read)) from error
    if matrix.ndim != 2 or not matrix.size or len(matrix) not in (len(is_read), is_read.sum()):
        raise UsageError("bad_embeddings", count=len(is_read))
    matrix = matrix[is_read] if len(matrix) == len(is_read) else matrix
    if not np.isfinite(matrix).all():
        raise UsageError("bad_embeddings", count=len(is_read))
    return matrix
