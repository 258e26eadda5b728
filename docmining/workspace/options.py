"""How a collection is to be grouped."""

from dataclasses import dataclass

from docmining.errors import UsageError
from docmining.records import LINKAGES, METHODS, SPACES


@dataclass(frozen=True)
class Options:
    k: int | None = None  # None: chosen from the documents
    method: str = "kmeans"
    linkage: str | None = None
    space: str = "topics"
    stop_words: str = ""  # as typed
    text_column: str | None = None

    def __post_init__(self) -> None:
        for setting, allowed in ("method", METHODS), ("linkage", LINKAGES), ("space", SPACES):
            if (value := getattr(self, setting)) is not None and value not in allowed:
                raise UsageError("unknown_setting", setting=setting, value=value[:40], allowed=", ".join(allowed))
        if self.k is not None and self.k < 1:
            raise UsageError("bad_number_of_groups")
