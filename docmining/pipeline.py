"""Clustering from end to end."""

import os
from collections.abc import Collection

from numpy.typing import ArrayLike

from docmining.categories.training import train_on
from docmining.stages.collecting import Documents
from docmining.stages.describing import describe, for_documents
from docmining.stages.grouping import check_options, choose_count, find_groups
from docmining.stages.placing import place, without_strays
from docmining.stages.preparing import Prepared, prepare
from docmining.stages.seeding import groups_from_examples
from docmining.values.options import SEMANTIC_MODEL
from docmining.values.progress import Progress, no_progress
from docmining.values.results import Grouping, Tree
from docmining.vectors.arrays import one_blas_thread

__all__ = ["Prepared", "cluster", "group", "prepare"]


def cluster(
    documents: Documents,
    k: int | None = None,
    *,
    method: str = "kmeans",
    linkage: str | None = None,
    space: str = "topics",
    stop_words: Collection[str] = (),
    examples: Documents | None = None,
    seeded: bool = False,
    semantic: bool | str = False,
    embeddings: ArrayLike | None = None,
    save: str | os.PathLike[str] | None = None,
    progress: Progress = no_progress,
) -> Grouping:
    """Sort documents, from `read` or as strings, into titled groups: exactly k, or as many as they suggest.

    `examples` are labelled documents, as from `read_labelled`, that start and name groups; they stay in those groups
    unless `seeded`. `semantic` is True or a sentence-transformers model's name or folder, and `embeddings` a matrix
    of your own with a row for each document. `save` is a path for a model that `categorise` can apply.
    """
    check_options(k, method, linkage, examples is not None, seeded)
    prepared = prepare(
        documents,
        space=space,
        stop_words=stop_words,
        examples=examples,
        semantic=SEMANTIC_MODEL if semantic is True else os.fspath(semantic or ""),
        embeddings=embeddings,
        progress=progress,
    )
    result = group(prepared, k, method, linkage, seeded=seeded, progress=progress)
    if save is not None:
        titles = {each.id: each.title for each in result.groups}
        taught = [None if one.group is None or one.duplicate_of else titles[one.group] for one in result.documents]
        train_on(prepared.corpus, taught, progress).save(save)
    return result


def group(
    prepared: Prepared,
    k: int | None = None,
    method: str = "kmeans",
    linkage: str | None = None,
    *,
    seeded: bool = False,
    progress: Progress = no_progress,
) -> Grouping:
    """The second half of `cluster`, for those who group the same documents in several ways."""
    check_options(k, method, linkage, bool(prepared.categories), seeded)
    progress("grouping", 0, 0)
    choice = None
    with one_blas_thread():
        if prepared.categories:
            found = groups_from_examples(prepared, k or len(prepared.categories), seeded)
        else:
            choice = choose_count(prepared) if k is None and method != "dbscan" else None
            found = find_groups(prepared, choice.k if choice else k or 1, method, linkage)
        labels = found.labels
        if k is None:
            labels = without_strays(prepared.vectors, prepared.words, labels, prepared.category_of >= 0)
        places = place(prepared.vectors, labels, use_tray=k is None)
        progress("naming", 0, 0)
        groups, documents = describe(prepared, places)
    tree = None
    if found.merges is not None and found.leaves is not None:
        tree = Tree(found.merges, for_documents(found.leaves, prepared, -1))
    vectors = for_documents(prepared.vectors, prepared, 0)
    return Grouping(groups, documents, prepared.corpus.skipped, method, found.notes, choice, tree, vectors)
