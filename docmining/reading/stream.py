"""The lazy stream of documents that every job starts from."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

from docmining import limits
from docmining.messages import Message
from docmining.records import Document, Origin, Progress, Skipped, no_progress
from docmining.workers import Failure, process_map

Digest = TypeVar("Digest")
BATCH_BYTES = 4 * limits.MB


@dataclass(frozen=True)
class Source:
    name: str
    path: str
    size: int


Item = Source | Document | Skipped


class Reading:
    """Documents that are read only when they are wanted. Iterating gives each input as a Document or a Skipped."""

    def __init__(self, items: Callable[[], Iterable[Item]]) -> None:
        self._items = items

    def __iter__(self) -> Iterator[Document | Skipped]:
        return chain.from_iterable(self.digest(list))

    def digest(
        self, function: Callable[[list[Document | Skipped]], Digest], progress: Progress = no_progress
    ) -> Iterator[Digest]:
        """Apply a function to batches of documents, in order, in the process that read them."""
        batches = _batches(self._items())
        first = list(islice(batches, 3))
        work = partial(_read_and_apply, function)
        if len(first) < 3:
            yield from map(work, first)
            return
        for _, outcome in process_map(work, chain(first, batches), lambda batch: limits.READING_SECONDS):
            assert not isinstance(outcome, Failure)
            yield outcome


def read(*inputs: str | os.PathLike[str]) -> Reading:
    def items() -> Iterator[Item]:
        for folder in inputs:
            for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
                yield Source(entry.name, entry.path, entry.stat().st_size)

    return Reading(items)


def as_reading(documents: Iterable[str | Document | Skipped]) -> Reading:
    if isinstance(documents, Reading):
        return documents
    return Reading(lambda: (Document(str(n), d) if isinstance(d, str) else d for n, d in enumerate(documents, 1)))


def _batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    batch: list[Item] = []
    size = 0
    for item in items:
        batch.append(item)
        size += item.size if isinstance(item, Source) else len(item.text) if isinstance(item, Document) else 0
        if size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _read_and_apply(function: Callable[[list[Document | Skipped]], Digest], batch: list[Item]) -> Digest:
    return function([_read(item) if isinstance(item, Source) else item for item in batch])


def _read(source: Source) -> Document | Skipped:
    text = Path(source.path).read_text(encoding="utf-8")
    return Document(source.name, text, origin=Origin(source.path)) if text else Skipped(source.name, Message("empty"))
