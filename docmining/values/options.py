"""The choices that a user has in how documents are grouped."""

from dataclasses import dataclass
from numbers import Integral

from docmining.errors import UsageError, require_one_of

METHODS = ("kmeans", "agnes", "kmedoids", "diana", "birch", "cure", "sequential", "dbscan", "em", "som")
LINKAGES = ("average", "ward", "single", "complete", "weighted", "centroid", "median")
SPACES = ("topics", "tfidf")
MOST_PARTS = 10  # into which a group can be split at once
SEMANTIC_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


@dataclass(frozen=True)
class GroupingOptions:
    k: int | None = None  # None: chosen from the documents
    method: str = "kmeans"
    linkage: str | None = None
    space: str = "topics"

    def __post_init__(self) -> None:
        require_one_of("method", self.method, METHODS)
        require_one_of("space", self.space, SPACES)
        if self.k is not None:
            if not isinstance(self.k, Integral) or isinstance(self.k, bool) or self.k < 1:
                raise UsageError("bad_group_count", k=repr(self.k))
            if self.method == "dbscan":
                raise UsageError("dbscan_takes_no_k")
            object.__setattr__(self, "k", int(self.k))  # numpy's whole numbers cannot be stored as JSON
        if self.linkage is not None:
            require_one_of("linkage", self.linkage, LINKAGES)
            if self.method != "agnes":
                raise UsageError("linkage_without_agnes")
