"""Groups, and where each document went."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from docmining.messages import Message
from docmining.values.documents import AboutDocument, Document, Skipped

if TYPE_CHECKING:
    import numpy as np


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


@dataclass(frozen=True)
class Mention:
    """A part of a document that is clearly about another group."""

    group: int
    sentence: str
    subgroup: int | None = None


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
    mentions: tuple[Mention, ...] = ()

    @property
    def also(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(mention.group for mention in self.mentions if mention.group != self.group))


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
