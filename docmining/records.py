"""The plain, immutable values that pass between the stages and out to users."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from docmining.messages import Message

if TYPE_CHECKING:
    import numpy as np

METHODS = ("kmeans", "agnes", "kmedoids", "diana", "birch", "cure", "sequential", "dbscan", "em", "som")
LINKAGES = ("average", "ward", "single", "complete", "weighted", "centroid", "median")
SPACES = ("topics", "tfidf")
SEMANTIC_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

# Called with a stage ("reading", "comparing", "grouping" or "naming"), the steps done, and the total or 0 if unknown.
# An exception raised in it cancels the job.
Progress = Callable[[str, int, int], None]


def no_progress(stage: str, done: int, total: int) -> None:
    """The Progress of a caller that does not watch."""


@dataclass(frozen=True)
class Origin:
    """Where a document's original file is: a path, then the member's name in each zip on the way down."""

    path: str
    members: tuple[str, ...] = ()


@dataclass(frozen=True)
class Document:
    name: str
    text: str  # as shown to people: repaired, in the writer's own spelling, one paragraph a line
    heading: str | None = None  # only where the format states one, as a web page's headline does
    label: str | None = None  # the category of a labelled example
    fields: Mapping[str, str] | None = None  # a table row's other columns
    origin: Origin | None = None  # None for table rows, links and plain strings


@dataclass(frozen=True)
class Skipped:
    name: str
    message: Message

    @property
    def reason(self) -> str:
        return self.message.text()


@dataclass(frozen=True)
class Group:
    id: int
    title: str
    terms: tuple[str, ...]
    size: int
    alternatives: tuple[str, ...] = ()  # other titles that would do


@dataclass(frozen=True)
class Placement:
    """Where one document went."""

    name: str
    group: int | None  # None: it fits nowhere
    title: str
    title_source: str  # "heading" if the document's own, "proposed" if a clause that we picked
    fit: float  # cosine with its group's centre; for an ungrouped document, with the nearest one
    duplicate_of: str | None = None
    second_group: int | None = None  # the nearest group besides its own
    label: str | None = None
    fields: Mapping[str, str] | None = None
    origin: Origin | None = None


@dataclass(frozen=True)
class Choice:
    """The evidence for a chosen number of groups."""

    k: int
    scores: Mapping[int, float]  # for each k tried; higher is better
    next_best: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Tree:
    """A hierarchy over the documents, or over a sample to whose leaves the others are attached."""

    merges: np.ndarray  # (leaves - 1, 4), scipy's linkage format; undoing the last k - 1 rows gives k groups
    leaves: np.ndarray  # each document's leaf, or -1


@dataclass(frozen=True)
class Result:
    groups: tuple[Group, ...]
    documents: tuple[Placement, ...] = field(repr=False)
    skipped: tuple[Skipped, ...] = ()
    method: str = "kmeans"
    notes: tuple[Message, ...] = ()  # what a user should know of the run, such as that a sample was clustered
    choice: Choice | None = None
    tree: Tree | None = field(default=None, repr=False, compare=False)
    # (documents, dimensions) float32: each document's own unit vector in the topic space, zero if it has no terms.
    vectors: np.ndarray | None = field(default=None, repr=False, compare=False)


@dataclass(frozen=True)
class Answer:
    """The category of one document."""

    name: str
    category: str  # always the best guess
    confidence: float
    unsure: bool
    runner_up: str | None
    words: tuple[str, ...]  # those that decided it
    title: str
    fields: Mapping[str, str] | None = None
    origin: Origin | None = None


@dataclass(frozen=True)
class Categorised:
    categories: tuple[str, ...]
    documents: tuple[Answer, ...]
    skipped: tuple[Skipped, ...] = ()
