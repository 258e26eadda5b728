"""Put a group's best phrases together as titles: one phrase where one will do, and at most two."""

from collections.abc import Iterator

import numpy as np

from docmining.language.casing import capitalise, is_syllable
from docmining.titles.grammar import READABLE
from docmining.titles.phrases import MOST_SYLLABLES
from docmining.titles.ranking import Candidate
from docmining.titles.words import dictionary

_SOME_OF_GROUP = 0.13  # must use a longer phrase word for word, if it is to replace one that it holds
# And it must keep this share of that one's coverage: of a phrase, of a short one, and of a bare word or a fragment.
_MOST_OF_IT, _MUCH_OF_IT, _PART_OF_IT = 0.72, 0.55, 0.4
_LOW_COVERAGE = 0.33  # of its group; a phrase with less leaves most of it unnamed
_BROAD_COVERAGE, _FAIR_SCORE = 0.42, 0.45  # for another to go before it; the second is a share of its score
_ENOUGH_COVERAGE = 0.67  # of its group, for a phrase to need no second for the rest
_SECOND_DISTINCTNESS, _SECOND_READABILITY = 0.55, 0.55
_FRESH = 0.55  # of a second phrase's holders must be members that the first leaves out
_SECOND_SCORE = ([0.25, 0.35, 0.6], [0.1, 0.35, 0.5])  # (the first's coverage, the share of its score that one needs)
_CLOSE_SCORE = 0.6  # one word alone is often vague, so a phrase with this share of its score may explain it
_WORD_SYLLABLES, _LONG = 2, 3  # the most syllables in a word, and in a short phrase


def compose(candidates: list[Candidate]) -> Iterator[str]:
    """Yield titles, best first."""
    candidates = [one for one in candidates if one.text.count(",") < 2]
    for core in _broad_first(candidates):
        first = _completed(core, candidates)
        if second := _second(core, first, candidates):
            yield capitalise(f"{first.text}, {second.text}")
        yield capitalise(first.text)


def _broad_first(candidates: list[Candidate]) -> list[Candidate]:
    """A phrase that reads badly or that few members have gives way to a fair one that does better."""
    fair = [one for one in candidates if one.score >= _FAIR_SCORE * candidates[0].score]
    if not fair or fair[0].is_plain:
        return candidates
    readable = [one for one in fair if one.readability >= READABLE or _completed(one, candidates) is not one]
    if readable and readable[0].coverage < _LOW_COVERAGE:
        readable = [one for one in readable if one.coverage >= _BROAD_COVERAGE and " " in one.text] or readable
    return [*readable[:1], *(one for one in candidates if one not in readable[:1])]


def _completed(core: Candidate, candidates: list[Candidate]) -> Candidate:
    """Prefer the longer phrase that many of the documents use: cúm gia cầm to gia cầm."""
    longer = (other for other in candidates if other.said >= _SOME_OF_GROUP and core.syllables < other.syllables)
    fitting = [other for other in longer if _replaces(other, core)]
    wide = [other for other in fitting if other.coverage >= _MUCH_OF_IT * core.coverage]
    return max(wide or fitting, key=lambda other: other.score, default=core)


def _replaces(longer: Candidate, core: Candidate) -> bool:
    # A subject's name may be narrowed (đào tạo cán bộ), but is not given up for a part of it (khách du lịch).
    if len(core.syllables) > _WORD_SYLLABLES or (core.is_subject and not longer.text.startswith(core.text)):
        return longer.coverage >= _MOST_OF_IT * core.coverage and longer.readability > core.readability
    is_bare = " " in core.text and core.text in dictionary() and not core.is_subject  # quan hệ, phương tiện
    gives_way = core.readability < READABLE or (is_bare and longer.score >= _PART_OF_IT * core.score)
    least = _PART_OF_IT if gives_way else _MUCH_OF_IT
    # Văn phòng giám định tư pháp is marked down as a name, and still says more than Văn phòng.
    reads_better = longer.readability > (READABLE if len(longer.syllables) > _LONG else core.readability)
    return reads_better and longer.coverage >= least * core.coverage


def _second(core: Candidate, first: Candidate, candidates: list[Candidate]) -> Candidate | None:
    """Find a phrase for the group's other members. One that only adds a detail would spoil the title."""
    least = float(np.interp(core.coverage, *_SECOND_SCORE))
    is_vague = len(first.syllables) <= _WORD_SYLLABLES and not first.is_subject
    for other in (one for one in candidates if one.score >= least * core.score and _can_follow(one, first)):
        widens = core.coverage < _ENOUGH_COVERAGE and other.holders[core.holders == 0].sum() >= _FRESH * other.coverage
        explains = is_vague and other.score >= _CLOSE_SCORE * core.score and first.syllables.isdisjoint(other.syllables)
        if widens or explains:
            return _completed(
                other, [one for one in candidates if other.syllables < one.syllables and _can_follow(one, first)]
            )
    return None


def _can_follow(other: Candidate, first: Candidate) -> bool:
    """Two phrases may share syllables only if they are of one pattern: giá dầu, giá vàng."""
    one, two = first.text.lower().split(), other.text.lower().split()
    is_nested = first.syllables <= other.syllables or other.syllables <= first.syllables
    is_parallel = (one[0] == two[0] or one[-1] == two[-1]) and not is_nested
    return (
        other.distinctness >= _SECOND_DISTINCTNESS
        and other.readability >= _SECOND_READABILITY
        and (len(one) == 1 or not is_syllable(other.text) or len(two) > 1)
        and (is_parallel or first.syllables.isdisjoint(other.syllables))
        and len(one + two) <= MOST_SYLLABLES
        and not (is_pair(first.text) or is_pair(other.text))
    )


def is_pair(title: str) -> bool:
    return "," in title or " và " in title
