"""Put a group's best phrases together as titles: one phrase where one will do, and at most two."""

from collections.abc import Iterator
from itertools import chain, takewhile
from typing import NamedTuple

import numpy as np

from docmining.language.casing import capitalise
from docmining.language.thesaurus import class_nouns
from docmining.titles.candidates import WORD_SYLLABLES, Candidate
from docmining.titles.phrases import MOST_SYLLABLES

_NEARLY_AS_GOOD, _NEARLY_AS_WIDE = 0.6, 0.7  # of a phrase's worth and coverage, for a longer one to replace it
_FAIR = 0.12  # of its worth, for another to join it, or to replace a vague word
_NARROW, _WIDER = 0.5, 1.25  # a phrase that fits less of its group gives way to one that fits this many times more
_FLUENT = 0.9  # and that reads this well; bodies and names are used everywhere, and fit nothing
_ENOUGH_COVERAGE = 0.65  # of its group, for a phrase to need no second for the rest
_LEAST_SECOND = 0.25  # of the group must the second fit
_FRESH = 0.9  # of a second phrase's holders must be members that the first leaves out
_FRESH_OF_SHORT = 0.6  # fewer will do for two syllables, which read well together, if the first is narrow
_PART_GAIN = 0.4  # of a narrow phrase's coverage must a subgroup's name add to it


class Offer(NamedTuple):
    title: str
    worth: float
    coverage: float
    is_clumsy: bool = False


def compose(candidates: list[Candidate], with_pairs: bool = True) -> Iterator[Offer]:
    """Yield titles, best first."""
    ranked = sorted((one for one in candidates if one.text.count(",") < 2), key=lambda one: -round(one.worth, 6))
    for core in ranked:
        first = _improved(core, ranked)
        if with_pairs and (second := _second(first, core, ranked)):
            coverage = first.coverage + _gain(second, first)
            yield Offer(capitalise(f"{first.text}, {second.text}"), core.worth, coverage, first.is_clumsy)
        yield Offer(capitalise(first.text), core.worth, max(core.coverage, first.coverage), first.is_clumsy)


def _improved(core: Candidate, ranked: list[Candidate]) -> Candidate:
    """Return the phrase that says best what this one stands for."""
    good = _down_to(_NEARLY_AS_GOOD, core, ranked)
    best = next((one for one in good if _is_wider(one, core)), core)
    best = next((one for one in good if _completes(one, best)), best)
    return next((one for one in ranked if _completes(one, best) and _is_whole_of(one, best, core.worth)), best)


def _down_to(share: float, core: Candidate, ranked: list[Candidate]) -> list[Candidate]:
    return list(takewhile(lambda one: one.worth >= share * core.worth, ranked))


def _is_wider(other: Candidate, core: Candidate) -> bool:
    """A lone word always fits more members, so it counts only as the name of their field."""
    return (
        _WIDER * core.coverage <= other.coverage
        and core.coverage < _NARROW
        and other.readability >= _FLUENT
        and not (is_pair(other.text) or (other.is_word and not other.is_field))
    )


def _completes(longer: Candidate, core: Candidate) -> bool:
    """Cúm gia cầm says more than gia cầm."""
    return core.syllables < longer.syllables and longer.coverage >= _NEARLY_AS_WIDE * core.coverage


def _is_whole_of(longer: Candidate, piece: Candidate, worth: float) -> bool:
    """Tell the whole of a fragment, (nâng) cao trình độ; of a vague word, (dịch vụ) trực tuyến; or of half a pair."""
    is_fragment = longer.folded.endswith(f" {piece.folded}") and longer.coverage >= piece.coverage
    is_vague = piece.is_word and len(piece.syllables) == WORD_SYLLABLES and not piece.is_subject
    is_phrase = len(longer.syllables) == 2 * WORD_SYLLABLES and longer.readability > 1
    return (
        (is_fragment and longer.worth >= _NEARLY_AS_GOOD * worth)
        or (is_vague and is_phrase and longer.worth >= _FAIR * worth)
        or longer.folded.startswith(f"{piece.folded} - ")
    )


def _second(first: Candidate, core: Candidate, ranked: list[Candidate]) -> Candidate | None:
    """Return a phrase for the group's other members. One that only adds a detail would spoil the title."""
    if first.coverage >= _ENOUGH_COVERAGE:
        return None
    widening = (one for one in _down_to(_FAIR, core, ranked) if one.coverage >= _LEAST_SECOND and _widens(one, first))
    parts = (one for one in ranked if one.names_part and first.coverage < _NARROW)
    seconds = chain(widening, (one for one in parts if _gain(one, first) >= _PART_GAIN * first.coverage))
    return next((one for one in seconds if _go_together(first, one)), None)


def _widens(second: Candidate, first: Candidate) -> bool:
    one, two = first.text.lower().split(), second.text.lower().split()
    is_parallel = one[0] == two[0] or one[-1] == two[-1]  # giá dầu, giá vàng
    is_one_sort = first.is_word == second.is_word  # giày, dép; but not lương, thỏa ước tập thể
    fresh = _FRESH_OF_SHORT if first.coverage < _NARROW and len(one) == len(two) == 1 else _FRESH
    is_fit = is_parallel or (is_one_sort and first.syllables.isdisjoint(second.syllables))
    return is_fit and _gain(second, first) >= fresh * second.coverage


def _gain(second: Candidate, first: Candidate) -> float:
    return float(np.maximum(second.holders - first.holders, 0).sum())


def _go_together(first: Candidate, second: Candidate) -> bool:
    is_nested = first.syllables <= second.syllables or second.syllables <= first.syllables
    both = f"{first.text} {second.text}"
    is_vaguer = second.is_field or (is_class(second.text) and not is_class(first.text))  # đơ, máy; but điện, nước
    return not (is_nested or is_pair(both) or second.is_clumsy or is_vaguer) and len(both.split()) <= MOST_SYLLABLES


def is_class(title: str) -> bool:
    return title.lower() in class_nouns()


def is_pair(title: str) -> bool:
    return "," in title or " và " in title
