"""The categories that documents were given."""

from dataclasses import dataclass

from docmining.values.documents import AboutDocument, Document, Skipped


@dataclass(frozen=True)
class Answer(AboutDocument):
    """The category of one document."""

    document: Document
    category: str  # always the best guess
    confidence: float | None  # None if it followed
    unsure: bool
    runner_up: str | None
    words: tuple[str, ...]  # those that decided it
    title: str
    corrected: bool = False  # in a list, the user gave it this category
    followed: bool = False  # or we guess it from their answers about other documents

    @property
    def guesses(self) -> tuple[str, ...]:
        """The categories worth offering to someone who is to decide. A text that points to none has none."""
        return tuple(filter(None, (self.category, self.runner_up))) if self.confidence else ()


@dataclass(frozen=True)
class Categorised:
    categories: tuple[str, ...]
    documents: tuple[Answer, ...]
    skipped: tuple[Skipped, ...] = ()
    title: str = ""  # a list's name
