"""Texts seldom name their own subject. The thesaurus tells that one about cầu thủ and trận đấu is about bóng đá."""

import numpy as np
from scipy import sparse

from docmining.titles.lexicon import lexicon
from docmining.titles.sample import Sample

_DOUBT = 0.3  # keeps a stray word or two from giving a document its subject


def imply_subjects(
    sample: Sample, support: sparse.csr_array, entries: np.ndarray, groups: np.ndarray
) -> sparse.csr_array:
    """Return (candidates, documents): how far each document's words belong to the subjects that a candidate names.

    Only candidates can be implied, so a group is never called by a name that none of its documents uses.
    """
    known = lexicon()
    evidence = (support.T @ known.subjects[entries]).tocsr().power(2)
    belonging = sparse.diags_array(1 / (evidence.sum(axis=1) + _DOUBT)) @ evidence

    # A subject has a column for each group, so that a candidate meets its own group's documents only.
    width = known.heads.shape[1]
    shape = len(sample.sizes) * width

    def by_group(table: sparse.csr_array, owners: np.ndarray) -> sparse.csr_array:
        columns = table.indices + width * np.repeat(owners, np.diff(table.indptr))
        return sparse.csr_array((table.data, columns, table.indptr), (len(owners), shape))

    implied = by_group(known.heads[entries], groups) @ by_group(belonging.tocsr(), sample.groups).T
    # A name that the documents hardly use is more likely a neighbour of their subject.
    mentions = support.sum(axis=1) / sample.counts[groups]
    return (sparse.diags_array(np.minimum(mentions / 0.25, 1) ** 0.35) @ implied).tocsr()
