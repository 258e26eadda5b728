"""Groups that start from the user's examples: constrained and seeded k-means."""

import numpy as np

from docmining.clustering.kmeans import kmeans
from docmining.clustering.methods import Partition
from docmining.clustering.refining import cosines_with_groups, refine
from docmining.errors import DocminingError
from docmining.stages.grouping import method_rows
from docmining.stages.preparing import Prepared
from docmining.vectors.arrays import group_sums, row_block

_ANCHOR_WEIGHT = 2  # of the examples, against all the documents that have joined them


def groups_from_examples(prepared: Prepared, k: int, seeded: bool) -> Partition:
    """Label i is category i, and the labels past the categories are new groups."""
    count, categories = prepared.substantial, len(prepared.categories)
    given = prepared.category_of[:count]
    if k < categories:
        raise DocminingError("fewer_groups_than_categories", k=k, categories=categories)
    if k > (most := categories + np.count_nonzero(given < 0)):
        raise DocminingError("too_many_new_groups", k=k, most=int(most))
    rows, pinned = method_rows(prepared, k, count), None if seeded else given
    labels = kmeans(rows, k, init=group_sums(rows, given, categories), pinned=pinned, runs=4, tolerance=0.001).labels
    if not prepared.on_words:
        views = [prepared.neighbours.vectors, rows]
        # Left to itself, k-means drifts from the user's categories to the groups that it would have found anyway.
        anchors = np.where(labels >= categories, labels, given)
        pull = _ANCHOR_WEIGHT * np.sum([cosines_with_groups(view, anchors, k) for view in views], axis=0)
        start = np.where(anchors >= 0, anchors, pull.argmax(axis=1))
        if np.bincount(start, minlength=k).all():
            labels = refine(start, views, row_block(prepared.words, slice(count)), pinned, pull)
    return Partition(np.pad(labels, (0, len(prepared.vectors) - count), constant_values=-1))
