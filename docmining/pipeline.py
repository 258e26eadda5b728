"""Clustering from end to end."""

from collections.abc import Collection, Iterable

import numpy as np

from docmining.clustering.methods import partition
from docmining.errors import DocminingError
from docmining.records import Document, Group, Placement, Progress, Result, Skipped, Tree, no_progress
from docmining.stages.preparing import Prepared, prepare
from docmining.titles.documents import title_documents
from docmining.titles.groups import title_groups
from docmining.vectors.arrays import group_sums, unit_rows

__all__ = ["Prepared", "cluster", "group", "prepare"]


def cluster(
    documents: Iterable[str | Document | Skipped],
    k: int | None = None,
    *,
    method: str = "kmeans",
    linkage: str | None = None,
    space: str = "topics",
    stop_words: Collection[str] = (),
    progress: Progress = no_progress,
) -> Result:
    prepared = prepare(documents, space=space, stop_words=stop_words, progress=progress)
    return group(prepared, k, method, linkage, progress=progress)


def group(
    prepared: Prepared,
    k: int | None = None,
    method: str = "kmeans",
    linkage: str | None = None,
    *,
    progress: Progress = no_progress,
) -> Result:
    count = len(prepared.distinct)
    if k is not None and k > count:
        raise DocminingError("too_many_groups", k=k, distinct=count)
    progress("grouping", 0, 0)
    found = partition(prepared.rows, k or min(8, count), method, linkage)
    sizes = np.bincount(found.labels)
    labels = np.argsort(np.argsort(-sizes, kind="stable"))[found.labels]
    fits = (prepared.vectors * unit_rows(group_sums(prepared.vectors, labels, len(sizes)))[labels]).sum(axis=1)
    progress("naming", 0, 0)
    names = title_groups(prepared.distinct, labels, fits, prepared.stop_words)
    groups = [Group(at + 1, n.title, n.terms, int((labels == at).sum()), n.alternatives) for at, n in enumerate(names)]
    documents = [
        Placement(e.name, int(label) + 1, title, "heading" if e.heading else "proposed", float(fit), None, None, *e[2:])
        for e, label, title, fit in zip(
            prepared.corpus.entries, labels, title_documents(prepared.corpus), fits, strict=True
        )
    ]
    tree = None if found.merges is None or found.leaves is None else Tree(found.merges, found.leaves)
    return Result(
        tuple(groups), tuple(documents), prepared.corpus.skipped, method, found.notes, None, tree, prepared.vectors
    )
