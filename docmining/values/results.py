"""Where each document went: into groups that were found, or into given categories."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from docmining.messages import Message
from docmining.values.documents import AboutDocument, Document, Skipped

if TYPE_CHECKING:
    import numpy as np

PRAISE, BLAME, NEITHER = "praise", "blame", "neither"  # the tones
TONES = NEITHER, PRAISE, BLAME  # by their signs
SUBJECT, GENERAL, GIBBERISH = "subject", "general", "gibberish"  # the roles of groups of comments


@dataclass(frozen=True)
class Topic:
    """What makes a group a topic of comments, as it is stored. Comments go by their ids."""

    words: tuple[str, ...] = ()  # the commonest first
    takes: tuple[str, ...] = ()  # of the comments with no topic's word, those that are PRAISE, BLAME or GIBBERISH
    added: tuple[str, ...] = ()  # by the user, so learning leaves them in
    struck: tuple[str, ...] = ()  # by the user, so learning leaves them out
    answered: tuple[int, ...] = ()  # the comments for which an answer listed it
    complaints: Mapping[int, bool] = field(default_factory=dict)  # whether a comment blames it, by the user's word
    advised_complaints: Mapping[int, bool] = field(default_factory=dict)  # and by a language model's
    is_found: bool = False  # we proposed it

    @property
    def role(self) -> str:
        return SUBJECT if self.words or not self.takes else GIBBERISH if self.takes == (GIBBERISH,) else GENERAL


@dataclass(frozen=True)
class Group:
    id: int
    title: str
    terms: tuple[str, ...]
    size: int
    alternatives: tuple[str, ...] = ()  # other titles that would do
    subgroups: tuple[Group, ...] = ()  # largest first; their ids are unique among all subgroups
    weights: tuple[float, ...] = ()  # of the terms; the strongest has 1
    by_assistant: bool = False  # whether a language model gave the title
    description: str = ""  # that model's
    role: str | None = None  # for comments: SUBJECT, GENERAL for bare verdicts, or GIBBERISH
    words: tuple[str, ...] = ()  # a comment that has one of them has this topic


@dataclass(frozen=True)
class Mention:
    """One topic of a comment."""

    group: int
    sentence: str  # the clause that raises it, or the whole comment if no word of the topic does
    tone: str = NEITHER


@dataclass(frozen=True)
class Placement(AboutDocument):
    """Where one document went."""

    document: Document
    group: int | None  # None: it fits nowhere
    title: str
    title_source: str  # "heading" if the document's own, "proposed" if a clause that we picked
    fit: float  # cosine with its group's centre; for an ungrouped document, with the nearest one
    duplicate_of: str | None = None
    second_group: int | None = None  # the nearest group besides its own
    subgroup: int | None = None
    version_of: str | None = None  # the latest version of the same paper
    topics: tuple[Mention, ...] = ()  # all those of a comment, the main one first

    @property
    def mentions(self) -> tuple[Mention, ...]:
        """Its topics besides the main one."""
        return tuple(topic for topic in self.topics if topic.group != self.group) if self.topics else ()

    @property
    def complaints(self) -> tuple[int, ...]:
        return tuple(topic.group for topic in self.topics if topic.tone == BLAME)

    @property
    def also(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(mention.group for mention in self.mentions))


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
    groups: np.ndarray | None = None  # how many a cut into 1, 2, 3... branches gives, as the user's own stay whole


@dataclass(frozen=True)
class Grouping:
    groups: tuple[Group, ...]
    documents: tuple[Placement, ...] = field(repr=False)
    skipped: tuple[Skipped, ...] = ()
    method: str = "kmeans"
    notes: tuple[Message, ...] = ()  # what a user should know of the run, such as that a sample was clustered
    choice: Choice | None = None
    tree: Tree | None = field(default=None, repr=False, compare=False)
    # (documents, dimensions) float32: each document's own unit vector in the topic space, zero if it has no terms.
    vectors: np.ndarray | None = field(default=None, repr=False, compare=False)
    title: str = ""  # proposed for the whole collection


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
