"""Documents as words: reading what the caller gave, and telling which of them have the same words."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from docmining.errors import DocminingError, UsageError
from docmining.language.pyvi_model import parts_of_speech
from docmining.language.thesaurus import thesaurus
from docmining.messages import Message
from docmining.reading import as_reading
from docmining.stages.duplicates import find_originals
from docmining.values.documents import Document, Skipped
from docmining.values.progress import Progress
from docmining.vectors.corpus import Corpus, gather
from docmining.vectors.embeddings import embed, require_semantic
from docmining.vectors.versions import text_keys

_SLIGHT_WORDS = 8  # a text has almost no words if it has fewer than this, and under an eighth of the usual number

Documents = Iterable[str | Document | Skipped]


class Distinct(NamedTuple):
    """One document for each text that has words. Only their content decides their order."""

    rows: np.ndarray
    substantial: int  # the first this many shape the groups; the others have almost no text
    point_of: np.ndarray  # for each document, the place of its text in `rows`, or -1


@dataclass(frozen=True, eq=False)
class Texts:
    """Each field has a row for each document, in the order of their ids."""

    ids: np.ndarray
    corpus: Corpus  # with accents restored
    keys: np.ndarray  # equal for the same words
    lengths: np.ndarray  # in words
    embeddings: np.ndarray | None

    @classmethod
    def of(cls, corpus: Corpus, ids: np.ndarray, embeddings: np.ndarray | None) -> "Texts":
        keys, lengths = text_keys(corpus)
        return cls(ids, corpus, keys, lengths, embeddings)

    def select(self, rows: np.ndarray) -> "Texts":
        arrays = {name: values[rows] for name, values in self._arrays().items()}
        return replace(self, corpus=self.corpus.select(rows), **arrays)

    def joined(self, other: "Texts") -> "Texts":
        arrays = {name: np.concatenate([values, getattr(other, name)]) for name, values in self._arrays().items()}
        return replace(self, corpus=self.corpus.joined(other.corpus), **arrays)

    def with_shared_records(self, earlier: Sequence[Document] = ()) -> "Texts":
        """A record may take hints from a file's name. Copies get that of an earlier copy, or else of their original."""
        entries = self.corpus.entries
        records = {one.checksum: one.record for one in (*map(entries.__getitem__, self.originals), *earlier)}
        shared = [
            replace(one, record=records[one.checksum]) if one.checksum and one.record != records[one.checksum] else one
            for one in entries
        ]
        return self if shared == entries else replace(self, corpus=replace(self.corpus, entries=shared))

    def _arrays(self) -> dict:
        names = "ids", "keys", "lengths", "embeddings"
        return {name: values for name in names if (values := getattr(self, name)) is not None}

    @cached_property
    def is_quoted(self) -> np.ndarray:
        """Whether a document is a comment or a table's row, whose text is kept whole."""
        return np.array([bool(entry.text) for entry in self.corpus.entries], bool)

    @cached_property
    def originals(self) -> np.ndarray:
        """The row of the document that each duplicates, or its own."""
        return find_originals(self.corpus.entries)

    @cached_property
    def distinct(self) -> Distinct:
        order = _by_name(self.corpus, self.keys)
        _, first, same = np.unique(self.keys[order], return_index=True, return_inverse=True)
        rows = order[first]
        lengths = self.lengths[rows]
        is_slight = lengths < min(_SLIGHT_WORDS, np.median(lengths[lengths > 0]) / 8 if lengths.any() else 0)
        kept = np.argsort(is_slight, kind="stable")
        kept = kept[lengths[kept] > 0]
        numbers, point_of = np.full(len(rows), -1), np.empty(len(order), np.intp)
        numbers[kept] = np.arange(len(kept))
        point_of[order] = numbers[same]
        return Distinct(rows[kept], int(np.count_nonzero(~is_slight[kept])), point_of)


def _by_name(corpus: Corpus, kinds: np.ndarray) -> np.ndarray:
    """Of the rows of one kind, those with shorter names come first, whatever the order of the inputs."""
    _, inverse, sizes = np.unique(kinds, return_inverse=True, return_counts=True)
    shared = np.flatnonzero(sizes[inverse] > 1).tolist()
    shared.sort(key=lambda row: (len(name := corpus.entries[row].name), name))
    return np.append(np.array(shared, np.intp), np.flatnonzero(sizes[inverse] == 1))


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
