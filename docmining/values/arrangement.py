"""Which document is in which group, what the user has decided, and what a language model advises.

All of it goes by ids that never change.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from docmining.errors import NotFoundError
from docmining.messages import Message
from docmining.values.options import GroupingOptions
from docmining.values.results import Choice, Topic

UNGROUPED = -1  # the place of a document that has no group
MOVED, ANSWERED = 1, 2  # by the user: by hand, or in answer to a question
ADVISED = 3  # by a language model. It teaches as an answer does, but is a guess


@dataclass(frozen=True)
class Node:
    """A group, or with a parent a subgroup."""

    title: str = ""  # proposed
    terms: tuple[str, ...] = ()
    weights: tuple[float, ...] = ()
    alternatives: tuple[str, ...] = ()
    own_title: str | None = None  # given by the user
    parent: int | None = None
    is_shaped: bool = False  # the user merged, split or promoted it, or chose this subgroup: it stays whole
    is_listed: bool = False  # it comes from the user's own scheme
    is_advised: bool = False  # a language model proposed its title, which then stays until the next grouping
    description: str = ""  # the model's
    topic: Topic | None = None  # of comments

    @property
    def words(self) -> tuple[str, ...]:
        """A node with words is kept even when empty, since it may be a second topic of many comments."""
        return self.topic.words if self.topic else ()

    @property
    def is_users(self) -> bool:
        """The user named or made it, so only they delete it."""
        return bool(self.own_title) or self.is_shaped or self.is_listed

    @property
    def shown(self) -> str:
        return self.own_title or self.title


@dataclass(frozen=True)
class Flow:
    """Documents that would follow the user's answers from one group or subgroup to another."""

    source: int  # or UNGROUPED
    target: int
    documents: tuple[int, ...]
    empties: bool  # whether nothing is left in the source once all the flows are accepted


@dataclass(frozen=True, eq=False)
class Run:
    """The latest grouping, as it came out."""

    options: GroupingOptions = field(default_factory=GroupingOptions)
    notes: tuple[Message, ...] = ()
    choice: Choice | None = None
    merges: np.ndarray | None = None  # as in Tree
    title: str = ""  # proposed for the whole collection


@dataclass(frozen=True, eq=False)
class Arrangement:
    """Each array has a row for each document."""

    places: np.ndarray  # the id of its subgroup, or else of its group, or UNGROUPED
    found: np.ndarray  # its place before any move by hand, and before anything was learnt from those
    decided: np.ndarray  # MOVED, ANSWERED or ADVISED where somebody placed it, else 0
    leaves: np.ndarray  # in the run's tree, or -1
    nodes: Mapping[int, Node]
    last_id: int = 0  # ids are never used twice
    run: Run = field(default_factory=Run)

    @classmethod
    def blank(cls, count: int) -> "Arrangement":
        return cls(np.full(count, UNGROUPED), np.full(count, UNGROUPED), np.zeros(count, int), np.full(count, -1), {})

    @property
    def by_user(self) -> np.ndarray:
        return (self.decided == MOVED) | (self.decided == ANSWERED)

    @property
    def by_assistant(self) -> np.ndarray:
        return self.decided == ADVISED

    @property
    def has_topics(self) -> bool:
        return any(node.topic for node in self.nodes.values())

    def select(self, rows: np.ndarray) -> "Arrangement":
        return replace(self, **{name: getattr(self, name)[rows] for name in _BY_ROW})

    def extended(self, count: int) -> "Arrangement":
        """With some more documents, which are ungrouped."""
        more = Arrangement.blank(count)
        grown: dict[str, Any] = {name: np.append(getattr(self, name), getattr(more, name)) for name in _BY_ROW}
        return replace(self, **grown)

    def node(self, id: int) -> Node:
        if id not in self.nodes:
            raise NotFoundError("group_gone")
        return self.nodes[id]

    def children(self, parent: int | None) -> list[int]:
        """In rising order. The children of None are the groups."""
        return sorted(id for id, node in self.nodes.items() if node.parent == parent)

    def members(self, id: int) -> np.ndarray:
        return np.flatnonzero(np.isin(self.places, [id, *self.children(id)]))

    def labels(self, siblings: list[int], places: np.ndarray | None = None) -> np.ndarray:
        """Give each document the position among the siblings of the one that holds it, or -1."""
        places = self.places if places is None else places
        positions = np.full(max([self.last_id, places.max(initial=0), *self.nodes]) + 2, -1)
        positions[siblings] = np.arange(len(siblings))
        for id, node in self.nodes.items():
            if node.parent is not None and positions[node.parent] >= 0:
                positions[id] = positions[node.parent]
        return positions[places]

    def groups(self) -> np.ndarray:
        """Each document's group, or UNGROUPED."""
        return np.array([*self.children(None), UNGROUPED])[self.labels(self.children(None))]

    def users_groups(self) -> list[int]:
        """The groups that the user has named, shaped or put something in, or done so to a subgroup of."""
        made = {node.parent or id for id, node in self.nodes.items() if node.is_users}
        return sorted(made | set(np.unique(self.groups()[self.by_user]).tolist()) - {UNGROUPED})

    def held_groups(self) -> list[int]:
        """Those of them that regrouping leaves whole. One that was only named or added to may grow and shrink."""
        nodes = self.nodes.items()
        held = {node.parent or id for id, node in nodes if node.is_shaped or node.is_listed}
        return sorted(held | {node.parent for _, node in nodes if node.parent and node.own_title})

    def fewest_groups(self) -> int:
        """The fewest that regrouping can give: the user's groups, and one more for any other documents."""
        theirs = self.users_groups()
        return max(len(theirs) + (theirs != self.children(None)), 1)

    def fixed_titles(self) -> dict[int, str]:
        """The titles that no new proposal changes: the user's own, and those that they have accepted by using them."""
        ids = {*self.users_groups(), *(id for id, node in self.nodes.items() if node.is_users)}
        return {id: self.nodes[id].shown for id in sorted(ids) if self.nodes[id].shown}

    def with_places(self, rows: np.ndarray, places: np.ndarray | int, *, as_found: bool = False) -> "Arrangement":
        changed = {name: getattr(self, name).copy() for name in ("places", "found")[: 1 + as_found]}
        for values in changed.values():
            values[rows] = places
        return replace(self, **changed)

    def with_decided(self, rows: np.ndarray, how: int) -> "Arrangement":
        decided = self.decided.astype(int)
        decided[rows] = how
        return replace(self, decided=decided)

    def with_node(self, id: int, **changes: Any) -> "Arrangement":
        return replace(self, nodes={**self.nodes, id: replace(self.node(id), **changes)})

    def with_new_nodes(self, count: int, node: Node) -> tuple["Arrangement", list[int]]:
        ids = list(range(self.last_id + 1, self.last_id + 1 + count))
        return replace(self, nodes={**self.nodes, **dict.fromkeys(ids, node)}, last_id=self.last_id + count), ids

    def poured(self, sources: Collection[int], target: int) -> "Arrangement":
        """The target takes the place of the sources, which are gone."""
        places, found = (np.where(np.isin(old, list(sources)), target, old) for old in (self.places, self.found))
        nodes = {id: node for id, node in self.nodes.items() if id not in sources}
        return replace(self, places=places, found=found, nodes=nodes)

    def tidied(self) -> "Arrangement":
        """Drop empty groups, and a subgroup that has become its whole group, unless they are the user's."""
        used = set(np.flatnonzero(np.bincount(self.places[self.places != UNGROUPED])).tolist())
        tidy = self
        for id, node in self.nodes.items():
            if node.parent is not None and id not in used and not node.own_title:
                tidy = tidy.poured([id], node.parent)
        for id in self.children(None):
            parts = tidy.children(id)
            if id not in used and len(parts) == 1 and not tidy.nodes[parts[0]].own_title:
                tidy = tidy.poured(parts, id)
            elif id not in used and not parts and not self.nodes[id].is_users and not self.nodes[id].words:
                tidy = replace(tidy, nodes={other: node for other, node in tidy.nodes.items() if other != id})
        return tidy


_BY_ROW = ("places", "found", "decided", "leaves")


@dataclass(frozen=True)
class Folder:
    """A group, a subgroup or a topic of comments. Its title and its parent's say which one it is."""

    title: str
    parent: str | None = None
    description: str = field(default="", compare=False)
    words: tuple[str, ...] = field(default=(), compare=False)  # of a topic


@dataclass(frozen=True)
class Advice:
    folders: tuple[Folder, ...] = ()  # each after its parent
    # By document id. A document has one folder, a comment several, and one that fits nowhere none.
    filed: Mapping[int, tuple[Folder, ...]] = field(default_factory=dict)
    complaints: Mapping[int, tuple[Folder, ...]] = field(default_factory=dict)

    def joined(self, later: "Advice") -> "Advice":
        folders = tuple(dict.fromkeys(self.folders + later.folders))
        return Advice(folders, {**self.filed, **later.filed}, {**self.complaints, **later.complaints})
