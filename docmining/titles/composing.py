"""Put a group's best phrases together as titles: one phrase where one will do, and at most two."""

from collections.abc import Iterator

import numpy as np

from docmining.language.casing import capitalise
from docmining.titles.grammar import READABLE
from docmining.titles.phrases import MOST_SYLLABLES
from docmining.titles.ranking import Candidate

_SOME_OF_GROUP = 0.13  # must use a longer phrase word for word, if it is to replace one that it holds
# And it must keep this share of that one's coverage: of a phrase, of one word, and of what could not stand alone.
_MOST_OF_IT, _MUCH_OF_A_WORD, _PART_OF_A_FRAGMENT = 0.72, 0.55, 0.35
_LOW_COVERAGE = 0.33  # of its group; a phrase with less leaves most of it unnamed
_BROAD_COVERAGE, _FAIR_SCORE = 0.42, 0.45  # for another to go before it; the second is a share of its score
_ENOUGH_COVERAGE = 0.5  # of its group, for a phrase to stand alone
_ENOUGH_DISTINCTNESS = 0.55  # likewise, and for a phrase to come second
# What a second phrase must add, as a share of the first one's score: if that has low coverage, if it cannot stand
# alone, and if it could but is only one word.
_ANY_SECOND, _USEFUL_SECOND, _CLOSE_SECOND = 0.1, 0.2, 0.23
_DETAIL = 0.3  # what a second phrase is worth for the documents that the first covers already
_WORD_SYLLABLES, _LONG = 2, 3  # the most syllables in a word, and in a short phrase
_WHOLE_SUBJECT = 0.67  # the coverage and distinctness from which a subject's name says all there is to say


def compose(candidates: list[Candidate]) -> Iterator[str]:
    """Yield titles, best first."""
    for core in _broad_first(candidates):
        first = _completed(core, candidates)
        alone = capitalise(first.text)
        if not (seconds := _seconds(first, candidates)):
            yield alone
            continue
        gains = _gains(core, seconds)
        both = f"{alone}, {_completed(seconds[gains.argmax()], seconds).text}"
        yield from (both, alone) if gains.max() >= _gain_needed(core, first) else (alone, both)


def _broad_first(candidates: list[Candidate]) -> list[Candidate]:
    """A phrase that few members have, however prominently, gives way to a fair one that many of them have."""
    if not candidates or candidates[0].coverage >= _LOW_COVERAGE:
        return candidates
    fair = (one for one in candidates if one.score >= _FAIR_SCORE * candidates[0].score and one.said)
    broad = [one for one in fair if one.coverage >= _BROAD_COVERAGE and one.readability >= READABLE]
    return [*broad[:1], *(one for one in candidates if one not in broad[:1])]


def _completed(core: Candidate, candidates: list[Candidate]) -> Candidate:
    """Prefer the longer phrase that many of the documents use: cúm gia cầm to gia cầm."""
    longer = (other for other in candidates if other.said >= _SOME_OF_GROUP and core.syllables < other.syllables)
    return max((other for other in longer if _replaces(other, core)), key=lambda other: other.score, default=core)


def _replaces(longer: Candidate, core: Candidate) -> bool:
    # A subject's name may be narrowed (đào tạo cán bộ), but is not given up for a part of it (khách du lịch).
    if not (_is_word(core) or (len(core.syllables) <= _WORD_SYLLABLES and longer.text.startswith(core.text))):
        return longer.coverage >= _MOST_OF_IT * core.coverage and longer.readability > core.readability
    least = _MUCH_OF_A_WORD if core.readability >= READABLE else _PART_OF_A_FRAGMENT
    # Văn phòng giám định tư pháp is marked down as a name, and still says more than Văn phòng.
    reads_better = longer.readability > (READABLE if len(longer.syllables) > _LONG else core.readability)
    return reads_better and longer.coverage >= least * core.coverage


def _seconds(first: Candidate, candidates: list[Candidate]) -> list[Candidate]:
    room = MOST_SYLLABLES - len(first.text.split())
    return [
        other
        for other in candidates
        if other.distinctness >= _ENOUGH_DISTINCTNESS
        and other.readability >= READABLE
        and first.syllables.isdisjoint(other.syllables)
        and other.text.count(" ") < room
        and "," not in first.text + other.text
    ]


def _gains(core: Candidate, seconds: list[Candidate]) -> np.ndarray:
    holders = np.array([other.holders for other in seconds])
    fresh = np.maximum(holders - core.holders, 0).sum(axis=1) / holders.sum(axis=1)
    return np.array([other.score for other in seconds]) / core.score * (_DETAIL + (1 - _DETAIL) * fresh)


def _gain_needed(core: Candidate, first: Candidate) -> float:
    if core.coverage < _LOW_COVERAGE:
        return _ANY_SECOND
    if core.coverage < _ENOUGH_COVERAGE or first.distinctness < _ENOUGH_DISTINCTNESS:
        return _USEFUL_SECOND
    return _CLOSE_SECOND if _is_word(first) else np.inf


def _is_word(candidate: Candidate) -> bool:
    """One word alone is often vague, unless it is what a whole subject is called."""
    is_whole = candidate.is_subject and min(candidate.coverage, candidate.distinctness) >= _WHOLE_SUBJECT
    return len(candidate.syllables) <= _WORD_SYLLABLES and not is_whole
