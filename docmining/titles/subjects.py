"""Texts seldom name their own subject. The thesaurus tells that one about cầu thủ and trận đấu is about bóng đá."""

from collections.abc import Collection
from functools import cache

import numpy as np
from scipy import sparse

from docmining.language.keys import phrase_keys
from docmining.language.lookups import places_of
from docmining.language.thesaurus import thesaurus
from docmining.language.wordlists import word_set
from docmining.titles.contrast import TINY, Siblings, breadth
from docmining.titles.phrases import MOST_SYLLABLES
from docmining.vectors.arrays import unit_rows

_ONE_SYLLABLE = 0.6  # the evidence of a word of one syllable, which has many meanings
_DOUBT = 0.5  # keeps a stray word from giving a document its subject
_BROAD_NAME, _OTHER_NAME = 0.75, 0.9  # factors for a field's or a section's name, and for any but a subject's first
_USUAL_MENTIONS = 0.35  # the share of a subject's documents that say its name, if that is the right name
_HARDLY_SAID = 0.15  # its mean support in a group

# A name that the documents do not use needs plain evidence: (leads of its subject, the factors at those leads).
_UNSAID = ([0.05, 0.25], [0, 0.55])

# The thesaurus is a good guide across fields and a poor one within one. The documents' fields are unit vectors, and
# their mean is shorter than the first of these in general news, and longer than the second within a field.
_ONE_FIELD = (0.55, 0.66)
_ACROSS_FIELDS = 2.2  # how well a name reads there, beside the factors in grammar.py
_IN_ONE_FIELD = (0.2, 1.25)  # the same for a broad name and a narrow one
_FOR_THE_WHOLE = (0.9, 1.5)  # and as the name of all the documents together, if they are of one field


class Subjects:
    """The names of the thesaurus's subjects, and how far each document of a sample is about each."""

    def __init__(self, keys: np.ndarray, support: sparse.csr_array, stop_words: Collection[str]) -> None:
        """Take the keys of the sample's phrases, and their (documents, phrases) support."""
        subjects = [names for view in thesaurus().names for names in view]
        self.names = [name for own in subjects for name in own]
        self.phrases = places_of(phrase_keys(self.names)[0], keys)  # -1 for a name that no document uses
        subject = np.repeat(np.arange(len(subjects)), list(map(len, subjects)))
        self.is_broad = subject >= len(thesaurus().names[0])
        self._is_first = np.diff(subject, prepend=-1) > 0
        weak = word_set("weak-title-words")
        self._worth = np.where(self.is_broad, _BROAD_NAME, 1) * np.where(self._is_first, 1, _OTHER_NAME)
        self._worth[[name in weak or any(f" {w} " in f" {name} " for w in stop_words) for name in self.names]] = 0

        self._implied = _belonging(keys, support).take(subject, axis=1)  # by rows, or each product would copy it
        self._said = np.zeros_like(self._implied)
        self._said[:, self.phrases >= 0] = support[:, self.phrases[self.phrases >= 0]].toarray()
        self._fields = unit_rows(np.sqrt(self._implied[:, self.is_broad & self._is_first]))
        self._overall = self._implied.mean(axis=0)

    def safer_name(self, at: int, documents: np.ndarray) -> str | None:
        """A name that the documents hardly use is a guess, and a header that goes on from it is a safer one."""
        is_guess = not self.is_broad[at] and self._said[documents, at].mean() < _HARDLY_SAID
        return _longer_headers().get(self.names[at]) if is_guess else None

    def support(self, documents: np.ndarray, names: np.ndarray) -> np.ndarray:
        return self._implied[np.ix_(documents, names)]

    def score(self, siblings: Siblings, has_parent: bool) -> np.ndarray:
        """Return each (group, name)'s score."""
        implied = siblings.shares @ self._implied
        lead, distinctness = siblings.lead(implied), siblings.distinctness(implied, self._overall)
        said = np.minimum(siblings.lead(siblings.shares @ self._said) / (_USUAL_MENTIONS * lead + TINY), 1)
        unsaid = np.interp(lead, *_UNSAID) * self._is_first
        # The thesaurus is too coarse to guess at a subgroup.
        trust = said * ~self.is_broad if has_parent else np.maximum(said, unsaid)
        mean_field = siblings.sizes @ (siblings.shares @ self._fields) / siblings.sizes.sum()
        one_field = np.interp(np.linalg.norm(mean_field), _ONE_FIELD, [0, 1])
        if np.count_nonzero(siblings.sizes) > 1:
            trust *= (1 - one_field) * _ACROSS_FIELDS + one_field * np.where(self.is_broad, *_IN_ONE_FIELD)
        else:
            trust *= one_field * np.where(self.is_broad, *_FOR_THE_WHOLE)
        return breadth(lead, implied) * distinctness * trust * self._worth


def _belonging(keys: np.ndarray, support: sparse.csr_array) -> np.ndarray:
    """Return (documents, subjects): the share of a document's words that point to each, within each view."""
    term_keys, strengths = thesaurus_terms()
    listed = places_of(term_keys, keys)
    rows = np.flatnonzero(listed >= 0)
    uses = support[:, listed[rows]]
    uses.data *= strengths[rows][uses.indices]
    evidence = [(uses @ view[rows] ** 2) ** 2 for view in thesaurus().views]  # so that its main subject stands out
    return np.hstack([each / (each.sum(axis=1, keepdims=True) + _DOUBT) for each in evidence])


@cache
def thesaurus_terms() -> tuple[np.ndarray, np.ndarray]:
    """Return the keys of the thesaurus's terms, and how strong each is as evidence."""
    terms = list(thesaurus().rows)
    return phrase_keys(terms)[0], np.array([1 if " " in term else _ONE_SYLLABLE for term in terms], np.float32)


@cache
def _longer_headers() -> dict[str, str]:
    """For điện thoại, điện thoại và máy tính."""
    halves = (header.partition(" và ") for header in thesaurus().headers if header.count(" ") < MOST_SYLLABLES)
    return {first.lower(): f"{first.lower()} và {rest}" for first, _, rest in halves if rest}
