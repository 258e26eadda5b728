"""How likely each term is to be what a text is about. Rarity alone cannot tell a subject from a turn of phrase."""

import numpy as np
from scipy import sparse

from docmining.language.wordlists import word_set
from docmining.values.documents import Document
from docmining.vectors.arrays import group_sums
from docmining.vectors.tfidf import damp, document_frequencies

_REPEAT_POWER = 1.25  # at 0.7 and at 1.8, groups within one field are worse
_REPEAT_DOUBT = 2  # imagined documents that use a term once, as one or two cannot show its habit
_WEAK_WEIGHT = 0.55  # of a word that any subject may use, such as "quy định", however much it is repeated
_LEAST_OF_A_KIND = 3  # papers; fewer cannot show which of their words are formulas
_FORMULA_POWER = 4  # a term of whose use the kind explains a sixth weighs half
_FORMULA_WEIGHT = 0.15  # at least, for an office where each kind of paper has a matter of its own


def find_topicality(terms: list[str], counts: sparse.csr_array, entries: list[Document]) -> np.ndarray:
    """A text returns to its subject, and uses other words in passing."""
    repeats = (damp(counts).sum(axis=0) + _REPEAT_DOUBT) / (document_frequencies(counts) + _REPEAT_DOUBT)
    weak = word_set("weak-title-words")
    strength = np.where([term in weak for term in terms], _WEAK_WEIGHT, 1)
    return (repeats**_REPEAT_POWER * strength * _freedom_from_kind(counts, entries)).astype(np.float32)


def _freedom_from_kind(counts: sparse.csr_array, entries: list[Document]) -> np.ndarray:
    """Each kind of official paper has its formulas. A term counts less the better the kind foretells its use."""
    kinds = np.array([entry.record.kind or "" for entry in entries])
    _, kind_of, sizes = np.unique(kinds, return_inverse=True, return_counts=True)
    kind_of = np.where((kinds != "") & (sizes[kind_of] >= _LEAST_OF_A_KIND), kind_of, -1)
    if (kind_of < 0).all():
        return np.ones(counts.shape[1])
    by_kind = group_sums(counts.sign(), kind_of, len(sizes))
    users = by_kind.sum(axis=0)
    within = (by_kind * (1 - by_kind / sizes[:, None])).sum(axis=0)
    total = users * (1 - users / np.count_nonzero(kind_of >= 0))
    unexplained = np.divide(within, total, out=np.ones(len(total)), where=total > 0)
    return np.maximum(unexplained**_FORMULA_POWER, _FORMULA_WEIGHT)
