"""Short comments, whose groups go by wording: pin tụt, hao pin and sạc pin look like three topics, and are one."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from docmining.clustering.merging import overlaps_of
from docmining.clustering.trees import renumber
from docmining.language.thesaurus import thesaurus
from docmining.vectors.arrays import group_sums
from docmining.vectors.points import Points

COMMENT_TERMS = 25  # a usual comment has fewer
# A group is about a word that this share of it uses, if the word is among its two commonest.
_MOST_MEMBERS, _COMMONEST = 0.6, 2
_FEW_OTHERS = 0.4  # of the other comments may use it; with more, it is what the whole collection is about
_SAME_BESIDES = 0.9  # as alike across two parts as within them, without their main words: pin tụt, pin tuột


def usual_terms(points: Points) -> float:
    return float(np.median(np.diff(points.counts.indptr)))


def join_wordings(points: Points, labels: np.ndarray) -> np.ndarray:
    """Join the groups that are about one word, if the thesaurus knows it for a subject. Two groups at least remain."""
    sizes = np.bincount(labels)
    users = group_sums(points.counts.sign(), labels, len(sizes))
    is_common = users >= np.sort(users, axis=1)[:, -_COMMONEST:][:, :1]
    is_about = is_common & (users >= _MOST_MEMBERS * sizes[:, None])
    joined = np.arange(len(sizes))
    for term in np.flatnonzero(is_about.sum(axis=0) > 1).tolist():
        are_joined = np.isin(joined, joined[is_about[:, term]])
        is_particular = users[~are_joined, term].sum() < _FEW_OTHERS * sizes[~are_joined].sum()
        if is_particular and points.space.terms[term] in thesaurus().rows:
            joined[are_joined] = joined[are_joined].min()
    return renumber(joined[labels])


def join_synonyms(words: sparse.csr_array, parts: np.ndarray, terms: Sequence[str]) -> np.ndarray:
    """Join the parts that differ in nothing but their main word, unless the thesaurus knows that for a subject."""
    if not terms:
        return parts
    main = group_sums(words, parts, parts.max() + 1).argmax(axis=1)
    is_wording = np.array([terms[term] not in thesaurus().rows for term in main.tolist()])
    others = words[:, np.setdiff1d(np.arange(len(terms)), main[is_wording])]
    joined = np.arange(len(main))
    for one, two in np.argwhere((overlaps_of(others, parts) >= _SAME_BESIDES) & np.outer(is_wording, is_wording)):
        joined[joined == joined[two]] = joined[one]
    return renumber(joined[parts])
