"""The phrases that could name each group, best first."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from docmining.language.normalise import fold, move_tones
from docmining.titles.contrast import TINY, Siblings, breadth
from docmining.titles.grammar import READABLE, readability
from docmining.titles.phrases import find_phrases, support, word_table
from docmining.titles.sample import Sample
from docmining.titles.spelling import spell
from docmining.titles.subjects import Subjects

_PHRASES, _NAMES = 30, 3  # on a group's shortlist
_CHANCE = 0.7  # this many documents' use of a phrase is put down to chance, unless the group has no more
# A document with both chào bán and cổ phiếu is about half-way to chào bán cổ phiếu. So a phrase's coverage moves this
# far, in logs, towards that of its rarest word, but it grows by no more than the second number's factor.
_APART, _MOST_GAIN_APART = 0.55, 3
_NEGLIGIBLE = 0.04  # of the coverage of a group's commonest phrase; rarer ones are not even scored
_NEARLY_ALL, _BEARABLE = 0.8, 0.15  # a coverage and a readability
_COMMON = 0.25  # the coverage from which a phrase gets the whole reward for its length


@dataclass(frozen=True, eq=False)
class Candidate:
    text: str  # as the documents spell it inside a sentence
    phrase: int  # its number in the sample, or -1 for a subject's name that no document uses
    score: float
    distinctness: float
    readability: float
    said: float  # the share of the group that uses the very phrase
    holders: np.ndarray  # for each of the group's documents, the share of the group that the phrase fits through it
    is_subject: bool = False

    @cached_property
    def coverage(self) -> float:
        return float(self.holders.sum())

    @property
    def is_plain(self) -> bool:
        """Tell a word that nearly every member uses, which will do even if it reads poorly: than, xe."""
        return self.coverage >= _NEARLY_ALL and self.readability >= _BEARABLE

    @cached_property
    def syllables(self) -> frozenset[str]:
        """Without the s of an English plural, which no Vietnamese syllable ends in."""
        return frozenset(part.removesuffix("s") for part in move_tones(self.text).lower().replace(",", "").split())


class Family(NamedTuple):
    members: list[np.ndarray]  # each sibling's documents in the sample
    wanted: Sequence[int]  # the siblings that are to be named
    has_parent: bool = False


class Ranker:
    """Reads a sample once, and then ranks its phrases for any number of ways to divide it."""

    def __init__(self, sample: Sample, stop_words: Collection[str]) -> None:
        self._sample = sample
        self._phrases = find_phrases(sample, stop_words)
        self._support = support(sample, self._phrases)
        self._overall = sample.weights @ self._support / sample.weights.sum()
        self._readability = readability(sample, self._phrases)
        self._words = word_table(self._phrases, len(sample.words))
        self._subjects = Subjects(self._phrases.keys, self._support, stop_words)

    def rank(self, families: Sequence[Family]) -> list[list[list[Candidate]]]:
        """Return the candidates of each wanted group of each family."""
        shortlists = [list(self._shortlists(family)) for family in families]
        chosen = sorted({one.phrase for family in shortlists for group in family for one in group} - {-1})
        texts = dict(zip(chosen, spell(self._sample, self._phrases, np.array(chosen, np.intp)), strict=True))
        return [[_spelt(group, texts) for group in family] for family in shortlists]

    def _shortlists(self, family: Family) -> Iterator[list[Candidate]]:
        siblings, wanted = Siblings.of(family.members, self._sample.weights), family.wanted
        used, scores, distinctness, own_leads = self._score(siblings, wanted)
        subjects = self._subjects
        name_scores, name_distinctness = subjects.score(siblings, own_leads, family.has_parent)
        bests = [_best(scores[group], _PHRASES) for group in wanted]
        # For each group: its phrases, and then their first words, their second words and so on.
        columns = [np.append(used[best], self._words[:, used[best]]) for best in bests]
        needed = np.unique(np.concatenate(columns))
        narrow = self._support[:, needed]
        for group, best, wanted_columns in zip(wanted, bests, columns, strict=True):
            own, names = siblings.members[group], _best(name_scores[group], _NAMES)
            share = self._sample.weights[own] / siblings.sizes[group]
            table = narrow[own].toarray()[:, np.searchsorted(needed, wanted_columns)]
            whole, *parts = _holders(table, share).reshape(1 + len(self._words), len(best), len(own))
            held = np.maximum(whole, np.min(parts, axis=0))
            shortlist = [
                Candidate(
                    "", used[at], scores[group, at], distinctness[group, at], self._readability[used[at]], said, row
                )
                for at, said, row in zip(best.tolist(), whole.sum(axis=1), held, strict=True)
            ]
            for at, row in zip(names.tolist(), _holders(subjects.support(own, names), share), strict=True):
                name = subjects.name(at, own) if len(family.members) > 1 else subjects.names[at]
                phrase = subjects.phrases[at] if name == subjects.names[at] else -1
                facts = phrase, name_scores[group, at], name_distinctness[group, at]
                shortlist.append(Candidate(name, *facts, 1, 0, row, is_subject=True))
            yield shortlist

    def _score(self, siblings: Siblings, wanted: Sequence[int]) -> tuple[np.ndarray, ...]:
        """Return the wanted groups' phrases, their (groups, phrases) scores and distinctness, and each widest lead."""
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
        return used, scores, distinctness, (lead * (reads >= READABLE)).max(axis=1, initial=0)


def _best(scores: np.ndarray, most: int) -> np.ndarray:
    hopeful = np.flatnonzero(scores > 0)
    return hopeful[np.argsort(-scores[hopeful].round(6), kind="stable")[:most]]


def _holders(support: np.ndarray, share: np.ndarray) -> np.ndarray:
    """The root, because a title already fits a document that is only partly about it."""
    return np.sqrt(np.minimum(support.T, 1)) * share


def _spelt(shortlist: list[Candidate], texts: dict[int, str]) -> list[Candidate]:
    """Put the best first, and make one of those that differ only in case or accents."""
    spelt = (replace(one, text=texts.get(one.phrase, one.text)) for one in shortlist)
    best: dict[str, Candidate] = {}
    for one in sorted(spelt, key=lambda one: (-round(float(one.score), 6), one.text)):
        first = best.setdefault(key := fold(one.text), one)
        if first.text.isascii() and not one.text.isascii() and " " in one.text:
            first = best[key] = replace(first, text=one.text)
        if one.is_subject and not first.is_subject:
            best[key] = replace(first, holders=one.holders, is_subject=True)
    return list(best.values())
