"""How a collection is to be grouped."""

from dataclasses import dataclass

from docmining.clustering.distances import require_one_of
from docmining.stages.grouping import check_options
from docmining.values.options import SPACES


@dataclass(frozen=True)
class Options:
    k: int | None = None  # None: chosen from the documents
    method: str = "kmeans"
    linkage: str | None = None
    space: str = "topics"
    stop_words: str = ""  # as typed
    text_column: str | None = None
    labels: str | None = None  # for comparing methods: one of comparisons.label_sources

    def __post_init__(self) -> None:
        require_one_of("space", self.space, SPACES)
        check_options(self.k, self.method, self.linkage, has_examples=False, seeded=False)
