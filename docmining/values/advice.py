"""The filing scheme that a language model drafts."""

from collections.abc import Mapping
from dataclasses import dataclass, field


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
