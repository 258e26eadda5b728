"""How several methods did on one collection."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from docmining.messages import Message
from docmining.values.documents import Skipped
from docmining.values.results import Choice


@dataclass(frozen=True)
class Agreement:
    """How a grouping matches the documents' labels."""

    purity: float  # 0 to 1, higher is better
    entropy: float  # bits, lower is better
    nmi: float  # 0 to 1, higher is better
    ari: float  # 1 is perfect and 0 is chance
    # A row for each group from 1, then one for the ungrouped if there are any; a column for each of Comparison.labels.
    confusion: tuple[tuple[int, ...], ...] = field(repr=False)


@dataclass(frozen=True)
class Scores:
    """Taken on the documents' own vectors. Those that a method leaves out count as one more group."""

    sse: float  # lower is better
    silhouette: float | None  # -1 to 1, higher is better; None for a single group
    davies_bouldin: float | None  # lower is better; None for a single group
    agreement: Agreement | None = None  # only where the documents have labels


@dataclass(frozen=True)
class Trial:
    """One method's row of the comparison."""

    method: str
    sizes: tuple[int, ...]  # of groups 1, 2, …, largest first
    ungrouped: int
    seconds: float  # of grouping alone
    scores: Scores
    assignment: tuple[int | None, ...] = field(repr=False)  # the group of each of Comparison.names
    titles: tuple[str, ...] = ()  # of groups 1, 2, …
    notes: tuple[Message, ...] = ()

    @property
    def groups(self) -> int:
        return len(self.sizes)


@dataclass(frozen=True)
class Comparison:
    k: int  # asked of every method but dbscan, which finds its own
    trials: tuple[Trial, ...]
    # Method, then k in rising order: for k-means and for the methods with a tree to cut.
    curves: Mapping[str, Mapping[int, Scores]] = field(repr=False)
    names: tuple[str, ...] = field(repr=False)  # of the documents, in input order
    labels: tuple[str, ...] = ()  # the distinct labels, sorted; empty without labels
    skipped: tuple[Skipped, ...] = ()
    notes: tuple[Message, ...] = ()  # about the collection; each trial has its method's own
    choice: Choice | None = None  # if k was not given
