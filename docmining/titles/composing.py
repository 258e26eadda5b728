"""Put a group's best phrases together as titles: one phrase where one will do, and at most two."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from docmining.language.casing import capitalise
from docmining.titles.candidates import Candidate
from docmining.titles.phrases import MOST_SYLLABLES
from docmining.titles.words import dictionary

_NEARLY_AS_GOOD, _NEARLY_AS_WIDE = 0.6, 0.7  # of a phrase's worth and coverage, for a longer one to replace it
_FAIR_SECOND = 0.12  # of its worth, for another to join it
_ENOUGH_COVERAGE = 0.65  # of its group, for a phrase to need no second for the rest
_LEAST_SECOND = 0.25  # of the group must the second fit
_FRESH = 0.9  # of a second phrase's holders must be members that the first leaves out
_NARROW, _FRESH_OF_SHORT = 0.5, 0.6  # fewer will do for two syllables, which read well together, if the first fits less
_WORD_SYLLABLES = 2  # at most


class Offer(NamedTuple):
    title: str
    worth: float
    coverage: float


def compose(candidates: list[Candidate]) -> Iterator[Offer]:
    """Yield titles, best first."""
    ranked = sorted((one for one in candidates if one.text.count(",") < 2), key=lambda one: -round(one.worth, 6))
    for core in ranked:
        first = next((one for one in _down_to(_NEARLY_AS_GOOD, core, ranked) if _completes(one, core)), core)
        first = next((one for one in _down_to(_NEARLY_AS_GOOD, core, ranked) if _is_whole_of(one, first)), first)
        if second := next((one for one in _down_to(_FAIR_SECOND, core, ranked) if _widens(one, first)), None):
            coverage = np.maximum(first.holders, second.holders).sum()
            yield Offer(capitalise(f"{first.text}, {second.text}"), core.worth, coverage)
        yield Offer(capitalise(first.text), core.worth, core.coverage)


def _down_to(share: float, core: Candidate, ranked: list[Candidate]) -> Iterator[Candidate]:
    return takewhile(lambda one: one.worth >= share * core.worth, ranked)


def _completes(longer: Candidate, core: Candidate) -> bool:
    """Cúm gia cầm says more than gia cầm."""
    return core.syllables < longer.syllables and longer.coverage >= _NEARLY_AS_WIDE * core.coverage


def _is_whole_of(longer: Candidate, first: Candidate) -> bool:
    """Where the documents always have more words before a phrase, it is a fragment: (nâng) cao trình độ."""
    return longer.folded.endswith(f" {first.folded}") and longer.coverage >= first.coverage


def _widens(second: Candidate, first: Candidate) -> bool:
    """Tell a phrase for the group's other members. One that only adds a detail would spoil the title."""
    one, two = first.text.lower().split(), second.text.lower().split()
    is_nested = first.syllables <= second.syllables or second.syllables <= first.syllables
    is_parallel = (one[0] == two[0] or one[-1] == two[-1]) and not is_nested  # giá dầu, giá vàng
    is_one_sort = _is_word(one) == _is_word(two)  # giày, dép; but not lương, thỏa ước tập thể
    fresh = _FRESH_OF_SHORT if first.coverage < _NARROW and len(one) == len(two) == 1 else _FRESH
    return (
        first.coverage < _ENOUGH_COVERAGE
        and (is_parallel or (is_one_sort and first.syllables.isdisjoint(second.syllables)))
        and second.coverage >= _LEAST_SECOND
        and len(one + two) <= MOST_SYLLABLES
        and not (is_pair(first.text) or is_pair(second.text))
        and np.maximum(second.holders - first.holders, 0).sum() >= fresh * second.coverage
    )


def _is_word(syllables: list[str]) -> bool:
    return len(syllables) == 1 or (len(syllables) <= _WORD_SYLLABLES and " ".join(syllables) in dictionary())


def is_pair(title: str) -> bool:
    return "," in title or " và " in title
