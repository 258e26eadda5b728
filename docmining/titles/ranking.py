"""The phrases that could name each group, best first."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from docmining.language.normalise import fold
from docmining.titles.candidates import Candidate, distinct, fitness
from docmining.titles.contrast import TINY, Siblings, breadth
from docmining.titles.grammar import fullness, readability
from docmining.titles.phrases import LEAD_INS, find_phrases, support, word_table
from docmining.titles.sample import Sample
from docmining.titles.spelling import spell
from docmining.titles.subjects import Subjects

_PHRASES, _NAMES = 20, 5  # on a group's shortlist
_CHANCE = 0.7  # this many documents' use of a phrase is put down to chance, unless the group has no more
# A document with both chào bán and cổ phiếu is about half-way to chào bán cổ phiếu. So a phrase's coverage moves this
# far, in logs, towards that of its rarest word, but it grows by no more than the second number's factor.
_APART, _MOST_GAIN_APART = 0.55, 3
_NEGLIGIBLE = 0.04  # of the coverage of a group's commonest phrase; rarer ones are not even scored
# (Shares of a group that its best phrase fits, the factors for a subject's name.) The documents' own words come first.
_NEED_OF_THESAURUS = ([0.55, 0.8], [1, 0.2])
_COMMON = 0.25  # the coverage from which a phrase gets the whole reward for its length
# A group that is mostly in English, among Vietnamese ones, goes by its language unless a phrase has more merit.
_IN_ENGLISH, _ENGLISH_MERIT, _MOSTLY = "tài liệu tiếng Anh", 0.06, 0.8
_ISSUER = 0.1  # the factor for a phrase that names who issued some of the papers
_NEWS = "thời sự"  # a newspaper's section for affairs of state, which is no name for official papers


class Family(NamedTuple):
    members: list[np.ndarray]  # each sibling's documents in the sample
    wanted: Sequence[int]  # the siblings that are to be named
    has_parent: bool = False


class _Shortlist(NamedTuple):
    documents: np.ndarray
    phrases: np.ndarray
    scores: np.ndarray
    names: np.ndarray  # of subjects
    name_scores: np.ndarray
    is_whole: bool  # the documents are the whole collection
    is_vietnamese: bool  # most of its family is not in English


class Ranker:
    """Reads a sample once, and then ranks its phrases for any number of ways to divide it."""

    def __init__(self, sample: Sample, stop_words: Collection[str]) -> None:
        self._sample = sample
        self._phrases = find_phrases(sample, stop_words)
        self._support = support(sample, self._phrases)
        self._overall = sample.weights @ self._support / sample.weights.sum()
        self._readability = readability(sample, self._phrases)
        self._fullness = fullness(sample, self._phrases)
        self._words = word_table(self._phrases, len(sample.words))
        self._subjects = Subjects(self._phrases.keys, self._support, [*stop_words, *[_NEWS] * bool(sample.issuers)])

    def rank(self, families: Sequence[Family]) -> list[list[list[Candidate]]]:
        """Return the candidates of each wanted group of each family."""
        shortlists = [list(self._shortlists(family)) for family in families]
        listed = [(one.phrases, self._subjects.phrases[one.names]) for family in shortlists for one in family]
        chosen = np.setdiff1d(np.concatenate([each for both in listed for each in both]), -1)
        texts = dict(zip(chosen.tolist(), spell(self._sample, self._phrases, chosen), strict=True))
        return [[distinct(list(self._candidates(one, texts))) for one in family] for family in shortlists]

    def _shortlists(self, family: Family) -> Iterator[_Shortlist]:
        siblings = Siblings.of(family.members, self._sample.weights)
        used, scores = self._score(siblings, family.wanted)
        name_scores = self._subjects.score(siblings, family.has_parent)
        english = np.average(siblings.shares @ self._sample.is_english, weights=siblings.sizes + TINY)
        for group in family.wanted:
            best, names = _best(scores[group], _PHRASES), _best(name_scores[group], _NAMES)
            own, is_whole = family.members[group], len(family.members) == 1
            yield _Shortlist(
                own, used[best], scores[group, best], names, name_scores[group, names], is_whole, english < 0.5
            )

    def _candidates(self, shortlist: _Shortlist, texts: dict[int, str]) -> Iterator[Candidate]:
        own, phrases, scores, names, name_scores, is_whole, is_vietnamese = shortlist
        weights, parts, subjects = self._sample.weights[own], self._sample.groups[own], self._subjects
        shares, reads = weights / weights.sum(), self._readability[phrases]
        held = _holders(self._used_by(own, phrases), shares)
        merits = scores * self._fullness[phrases] * fitness(held, shares, parts)
        spelt = [texts[phrase] for phrase in phrases.tolist()]
        merits *= list(map(self._as_subject, spelt))
        yield from map(Candidate, spelt, scores.tolist(), merits.tolist(), reads.tolist(), held)

        need = np.interp(held[merits.argmax()].sum(), *_NEED_OF_THESAURUS) if len(merits) else 1
        held = _holders(subjects.support(own, names), shares)
        merits = need * name_scores * fitness(held, shares, parts)
        for at, score, merit, row in zip(names.tolist(), name_scores.tolist(), merits.tolist(), held, strict=True):
            header = None if is_whole else subjects.safer_name(at, own)
            text = header or texts.get(subjects.phrases[at], subjects.names[at])
            merit *= self._as_subject(text)
            yield Candidate(text, score, merit, 1, row, is_subject=True, is_field=subjects.is_broad[at], is_said=False)

        if (english := self._sample.is_english[own] * shares).sum() >= _MOSTLY and is_vietnamese:
            yield Candidate(_IN_ENGLISH, TINY, _ENGLISH_MERIT, 1, english, is_said=False)

    def _as_subject(self, text: str) -> float:
        """Papers name their issuer, its place and some law again and again, and are about something else."""
        if not self._sample.issuers:
            return 1
        is_issuer = any(map(f" {fold(text)} ".__contains__, self._sample.issuers))
        return _ISSUER if is_issuer or text.lower() in LEAD_INS else 1

    def _used_by(self, documents: np.ndarray, phrases: np.ndarray) -> np.ndarray:
        """Return (documents, phrases): the support of each phrase or, if that is more, of its rarest word."""
        columns = np.vstack([phrases, self._words[:, phrases]])
        table = self._support[documents][:, columns.ravel()].toarray().reshape(len(documents), *columns.shape)
        return np.maximum(table[:, 0], table[:, 1:].min(axis=1))

    def _score(self, siblings: Siblings, wanted: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
        """Return the wanted groups' phrases, and their (groups, phrases) scores."""
        said = siblings.shares @ self._support
        own = said[list(wanted)].tocoo()
        most = np.zeros(len(wanted), own.dtype)
        np.maximum.at(most, own.row, own.data)
        used = np.flatnonzero(np.bincount(own.col[own.data >= _NEGLIGIBLE * most[own.row]]))
        coverage = said[:, used].toarray()
        coverage = np.maximum(coverage - _CHANCE / siblings.counts, coverage / (siblings.counts + 1) ** 2)
        lead, distinctness = siblings.lead(coverage), siblings.distinctness(coverage, self._overall[used])

        parts = np.searchsorted(used, self._words[:, used])
        apart = np.minimum.reduce([coverage.take(part, axis=1, mode="clip") for part in parts])
        gain = np.clip((apart / (coverage + TINY)) ** _APART, 1, _MOST_GAIN_APART)
        lead *= gain

        reads = self._readability[used]
        reward = np.maximum(reads - 1, 0) * np.minimum(coverage * gain / _COMMON, 1)
        scores = breadth(lead, coverage * gain) * distinctness * (np.minimum(reads, 1) + reward)
        return used, scores


def _best(scores: np.ndarray, most: int) -> np.ndarray:
    hopeful = np.flatnonzero(scores > 0)
    return hopeful[np.argsort(-scores[hopeful].round(6), kind="stable")[:most]]


def _holders(support: np.ndarray, share: np.ndarray) -> np.ndarray:
    """The root, because a title already fits a document that is only partly about it."""
    return np.sqrt(np.minimum(support.T, 1)) * share
