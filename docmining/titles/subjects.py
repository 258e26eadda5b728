"""Texts seldom name their own subject. The thesaurus tells that one about cầu thủ and trận đấu is about bóng đá."""

from collections.abc import Collection
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import sparse

from docmining.language.lookups import phrase_keys, places_of
from docmining.language.thesaurus import thesaurus
from docmining.language.wordlists import as_term, word_set
from docmining.papers.kinds import KINDS
from docmining.titles.words import MOST_SYLLABLES

_ONE_SYLLABLE = 0.6  # the evidence of a word of one syllable, which has many meanings
_DOUBT = 4  # so that it takes more than one term to give a document its subject
_BELONGS = 0.1, 0.5  # the shares of a document's evidence at which it starts to belong to a subject, and wholly does


class Subjects(NamedTuple):
    """The names of the thesaurus's subjects and fields. The arrays have an item for each name."""

    names: list[str]
    keys: np.ndarray
    is_part: np.ndarray  # of a header: tín dụng is not true of all that belongs to ngân hàng và tín dụng
    owners: sparse.csr_array  # (subjects and fields, names)


@cache
def subjects() -> Subjects:
    narrow, broad = thesaurus().names
    owner_of: dict[str, int] = {}
    for owner, names in reversed(list(enumerate([*narrow, *broad]))):  # a field takes a name that a subject has too
        usable = (
            name for name in names if name.count(" ") < MOST_SYLLABLES and name not in word_set("weak-title-words")
        )
        owner_of = dict.fromkeys(usable, owner) | owner_of
    names, owners = list(owner_of), np.array(list(owner_of.values()))
    headers = {own[0] for own in [*narrow, *broad]}
    table = sparse.csr_array((np.ones(len(names), np.float32), (owners, np.arange(len(names)))))
    is_part = np.array([name not in headers for name in names])
    return Subjects(names, phrase_keys(names)[0], is_part, table)


def belonging(keys: np.ndarray, support: sparse.csr_array, stop_words: Collection[str]) -> sparse.csr_array:
    """Take the keys of some phrases and their (documents, phrases) support. Return (documents, names), from 0 to 1."""
    term_keys, strengths = _terms()
    listed = places_of(term_keys, keys)
    rows = np.flatnonzero(listed >= 0)
    uses = support[:, listed[rows]]
    uses.data *= strengths[rows][uses.indices]
    # Squared, so that a document's main subject stands out.
    evidence = [(uses @ view[rows] ** 2) ** 2 for view in thesaurus().views[: len(thesaurus().names)]]
    shares = np.hstack([each / (each.sum(axis=1, keepdims=True) + _DOUBT) for each in evidence])
    least, whole = _BELONGS
    table = sparse.csr_array(np.clip((shares - least) / (whole - least), 0, 1)) @ subjects().owners
    for word in stop_words:
        table.data *= np.array([f" {word} " not in f" {name} " for name in subjects().names])[table.indices]
    return table


def is_listed(keys: np.ndarray) -> np.ndarray:
    """Mark the keys of the thesaurus's terms."""
    listed = _sorted_keys()
    return listed.take(np.searchsorted(listed, keys), mode="clip") == keys


@cache
def _sorted_keys() -> np.ndarray:
    return np.sort(_terms()[0])


@cache
def _terms() -> tuple[np.ndarray, np.ndarray]:
    """Return the keys of the thesaurus's terms, and how strong each is as evidence."""
    terms, kinds = list(thesaurus().rows), set(map(as_term, KINDS))  # a decree may be about anything
    strengths = [0 if term in kinds else 1 if " " in term else _ONE_SYLLABLE for term in terms]
    return phrase_keys(terms)[0], np.array(strengths, np.float32)
