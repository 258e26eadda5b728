"""Clustering from end to end."""

from docmining.stages.describing import describe, for_documents
from docmining.stages.grouping import check_options, choose_count, find_groups
from docmining.stages.placing import place, without_strays
from docmining.stages.preparing import Prepared
from docmining.stages.seeding import groups_from_examples
from docmining.values.progress import Progress, no_progress
from docmining.values.results import Grouping, Tree
from docmining.vectors.arrays import one_blas_thread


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
