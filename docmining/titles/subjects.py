"""Texts seldom name their own subject. The thesaurus tells that one about cầu thủ and trận đấu is about bóng đá."""

import numpy as np
from scipy import sparse

from docmining.titles.lexicon import lexicon
from docmining.titles.sample import Sample

_DOUBT = 0.3  # keeps a stray word or two from giving a document its subject
_ENOUGH_MENTIONS = 0.25


def imply_subjects(
    sample: Sample, support: sparse.csr_array, entries: np.ndarray, groups: np.ndarray
) -> sparse.csr_array:
    """Return (candidates, documents): how far each document's words belong to the subjects that a candidate names.

    Only candidates can be implied, so a group is never called by a name that none of its documents uses.
    """
    known = lexicon()
    evidence = (support.T @ known.subjects[entries]).tocsr().power(2)
    heads = known.heads[entries]
    implied = sparse.csr_array(support.shape)
    for view in known.views:
        belonging = _scale_rows(evidence[:, view], 1 / (evidence[:, view].sum(axis=1) + _DOUBT))
        count = len(sample.sizes)
        implied = implied.maximum(
            _by_group(heads[:, view], groups, count) @ _by_group(belonging, sample.groups, count).T
        )
    # Unless the evidence is plain, a name that the documents hardly use is more likely that of a neighbouring subject.
    mentions, coverage = (table.sum(axis=1) / sample.counts[groups] for table in (support, implied))
    trust = np.maximum(np.minimum(mentions / _ENOUGH_MENTIONS, 1) ** 0.4, np.interp(coverage, [0.2, 0.5], [0, 1]))
    return _scale_rows(implied.tocsr(), trust)


def _by_group(table: sparse.csr_array, groups: np.ndarray, count: int) -> sparse.csr_array:
    """Give each group columns of its own, so that a candidate meets only its group's documents."""
    columns = table.indices + table.shape[1] * np.repeat(groups, np.diff(table.indptr))
    return sparse.csr_array((table.data, columns, table.indptr), (len(groups), table.shape[1] * count))


def _scale_rows(table: sparse.csr_array, factors: np.ndarray) -> sparse.csr_array:
    values = table.data * np.repeat(factors, np.diff(table.indptr))
    return sparse.csr_array((values, table.indices, table.indptr), table.shape)
