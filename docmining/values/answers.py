"""The categories that documents were given."""

from dataclasses import dataclass

from docmining.values.documents import AboutDocument, Document, Skipped


@dataclass(frozen=True)
class Answer(AboutDocument):
    """The category of one document."""

    document: Document
    category: str  # always the best guess
    confidence: float
    unsure: bool
    runner_up: str | None
    words: tuple[str, ...]  # those that decided it
    title: str


@dataclass(frozen=True)
class Categorised:
    categories: tuple[str, ...]
    documents: tuple[Answer, ...]
    skipped: tuple[Skipped, ...] = ()
