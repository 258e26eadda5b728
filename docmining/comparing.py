"""Running several methods on one set of vectors, and scoring them alike."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from time import perf_counter

import numpy as np

from docmining.clustering import validity
from docmining.clustering.classical.methods import warm_up
from docmining.clustering.partitions import cut
from docmining.errors import UsageError, require_one_of
from docmining.pipeline import encode, group
from docmining.stages.encoded import Encoded
from docmining.values.comparisons import Agreement, Comparison, Scores, Trial
from docmining.values.documents import Document, Skipped
from docmining.values.options import LINKAGES, METHODS, SPACES
from docmining.values.progress import Progress, no_progress
from docmining.values.results import Grouping

CURVE_POINTS = 10  # each costs a grouping


def compare(
    documents: Iterable[str | Document | Skipped],
    k: int | None = None,
    *,
    methods: Sequence[str] = METHODS,
    linkage: str | None = None,
    space: str = "topics",
    stop_words: Collection[str] = (),
    semantic: bool | str = False,
    progress: Progress = no_progress,
) -> Comparison:
    """Group the documents by each method, as `cluster` would, and score the results.

    Without k, every method is asked for the number that `cluster` would choose. `linkage` is for agnes.
    """
    methods = tuple(dict.fromkeys([methods] if isinstance(methods, str) else methods))
    for method in methods or [""]:
        require_one_of("method", method, METHODS)
    if linkage:
        require_one_of("linkage", linkage, LINKAGES)
        if "agnes" not in methods:
            raise UsageError("linkage_not_compared")
    require_one_of("space", space, SPACES)
    if semantic and space == "tfidf":
        raise UsageError("embeddings_need_topics")
    encoded = encode(documents, stop_words=stop_words, semantic=semantic, progress=progress)
    choice = None
    if k is None:
        progress("grouping", 0, 0)
        chosen = group(encoded, space=space)
        k, choice = len(chosen.groups), chosen.choice

    judge = _Judge(encoded)
    counts = _counts_around(k, len(encoded.distinct_points))
    trials, curves = [], {}
    for done, method in enumerate(methods):
        progress("grouping", done, len(methods))
        result, seconds = _timed(encoded, k, method, linkage, space)
        trials.append(_trial(result, seconds, judge))
        if (tree := result.tree) is not None:
            cuts = {n: cut(tree.merges, n)[tree.leaves] for n in counts if n <= len(tree.merges) + 1}
            curves[method] = {n: judge.score(np.where(tree.leaves < 0, -1, labels)) for n, labels in cuts.items()}
        elif method == "kmeans":
            curves[method] = {}
            for n in counts:
                progress("grouping", done, len(methods))  # also the chance to cancel
                curves[method][n] = judge.score(_labels(result if n == k else group(encoded, n, space=space)))

    common = tuple(note for note in result.notes if all(note in trial.notes for trial in trials))
    trials = [replace(trial, notes=tuple(note for note in trial.notes if note not in common)) for trial in trials]
    names = tuple(document.name for document in result.documents)
    return Comparison(k, tuple(trials), curves, names, judge.labels, result.skipped, common, choice)


class _Judge:
    """Scores groupings of the documents. A duplicate counts once in the geometry, and each time against the labels."""

    def __init__(self, encoded: Encoded) -> None:
        self.vectors, self.document_of = encoded.distinct_points.vectors, encoded.texts.distinct.rows
        given = [entry.label for entry in encoded.corpus.entries]
        self.labels = tuple(sorted({label for label in given if label is not None}))
        numbers = {label: number for number, label in enumerate(self.labels)}
        self.truth = np.array([-1 if label is None else numbers[label] for label in given])

    def score(self, groups: np.ndarray) -> Scores:
        """`groups` holds each document's group from 0, or -1."""
        own = self.vectors, groups[self.document_of]
        geometry = validity.sse(*own), validity.silhouette(*own), validity.davies_bouldin(*own)
        return Scores(*geometry, self._agreement(groups))

    def _agreement(self, groups: np.ndarray) -> Agreement | None:
        if not self.labels:
            return None
        from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

        known = self.truth >= 0
        table = np.zeros((groups.max() + 1 + (groups.min() < 0), len(self.labels)), np.int64)
        np.add.at(table, (groups[known], self.truth[known]), 1)  # -1 lands in the last row
        confusion = tuple(map(tuple, table.tolist()))
        pair = self.truth[known], groups[known]
        nmi, ari = float(normalized_mutual_info_score(*pair)), float(adjusted_rand_score(*pair))
        return Agreement(validity.purity(table), validity.entropy(table), nmi, ari, confusion)


def _timed(encoded: Encoded, k: int, method: str, linkage: str | None, space: str) -> tuple[Grouping, float]:
    """Run a method, and time it up to the naming of its groups, which costs the same for all."""
    ends = []

    def watch(stage: str, done: int, total: int) -> None:
        if stage == "naming":
            ends.append(perf_counter())

    warm_up(method, linkage)
    start = perf_counter()
    count = None if method == "dbscan" else k
    result = group(encoded, count, method, linkage if method == "agnes" else None, space=space, progress=watch)
    return result, ends[0] - start


def _trial(result: Grouping, seconds: float, judge: _Judge) -> Trial:
    assignment = tuple(document.group for document in result.documents)
    return Trial(
        method=result.method,
        sizes=tuple(each.size for each in result.groups),
        ungrouped=assignment.count(None),
        seconds=seconds,
        scores=judge.score(_labels(result)),
        assignment=assignment,
        titles=tuple(each.title for each in result.groups),
        notes=result.notes,
    )


def _labels(result: Grouping) -> np.ndarray:
    return np.array([(document.group or 0) - 1 for document in result.documents])


def _counts_around(k: int, most: int) -> list[int]:
    """Return the numbers of groups to plot: from 2 to twice k, k itself among them."""
    top = min(max(2 * k, CURVE_POINTS + 1), most)
    return sorted({k, *np.linspace(min(2, top), top, CURVE_POINTS).round().astype(int).tolist()})
