"""Put a group's best phrases together as titles."""

from itertools import combinations

import numpy as np

from docmining.language.headings import capitalise
from docmining.language.normalise import fold
from docmining.titles.phrases import Phrase

_LEADS = 4  # phrases that are tried at the start of a title
_COMPANIONS = 25  # and beside the first
_LEAST_SHARES = (0.1, 0.24)  # of the first phrase's score, for a second and a third phrase
_MOST_SYLLABLES = (10, 8)  # in a title of two and of three phrases
_OWN_SHARE = 0.55  # of the documents about a phrase; a group with fewer cannot go by that phrase alone
_WIDE_SUPPORT = 0.35


def compose(phrases: list[Phrase], kind: tuple[str, np.ndarray] | None, spent: set[str]) -> list[str]:
    """Return titles, best first. `spent` holds the folded phrases of the titles that larger groups have."""
    if kind:
        phrases = _with_kind(phrases, *kind)
    best = phrases[:_LEADS]
    led = [_complete(phrases[at:], spent) for at in range(len(best))]
    pairs = [pair for pair in combinations(best, 2) if not _overlap(*pair)]
    return [capitalise(", ".join(part.text for part in parts)) for parts in (*led[:3], *zip(best), *led[3:], *pairs)]


def _with_kind(phrases: list[Phrase], text: str, holders: np.ndarray) -> list[Phrase]:
    """Lead with the kind of paper. If it is no more than that, as Quyết định is, the subject has to follow."""
    size = text.count(" ") + 1
    if size == 1 and phrases:
        return phrases
    score = (3 if size > 2 else 1) * phrases[0].score if phrases else 1
    kind = Phrase(text, score, 1.0 * holders, distinctness=1 if size > 2 else 0.6)
    return [kind, *(phrase for phrase in phrases if not phrase.syllables <= kind.syllables)]


def _complete(phrases: list[Phrase], spent: set[str]) -> list[Phrase]:
    """Add to the first phrase up to two that speak for the documents that it leaves out, or that narrow it."""
    is_shared = fold(phrases[0].text) in spent or phrases[0].distinctness < _OWN_SHARE
    is_name = phrases[0].names and len(phrases[0].syllables) > 1
    first = phrases[0] if is_name and not is_shared else _lengthen(phrases[0], phrases)
    is_shared = fold(first.text) in spent or first.distinctness < _OWN_SHARE
    chosen, covered = [first], np.maximum(first.support, phrases[0].support)
    rest = phrases[1:_COMPANIONS]
    for least, most in zip(_LEAST_SHARES, _MOST_SYLLABLES, strict=True):
        room = most - sum(len(part.syllables) for part in chosen)
        rest = [other for other in rest if len(other.syllables) <= room and not _overlap(other, chosen[-1])]
        if not rest:
            break
        gains = _gains(rest, chosen, covered)
        if is_shared and len(chosen) == 1:  # the second phrase must tell this group from the others
            gains *= [6 * other.distinctness * (0.3 if fold(other.text) in spent else 1) for other in rest]
        if gains.max() < least * phrases[0].score:
            break
        best = rest[gains.argmax()]
        fitting = [p for p in phrases if len(p.syllables) <= room and not any(_overlap(p, part) for part in chosen)]
        chosen.append(best if best.names else _lengthen(best, fitting))
        covered = np.maximum(covered, best.support)
    return _broad_first(_merge(chosen, phrases, is_shared))


def _gains(phrases: list[Phrase], chosen: list[Phrase], covered: np.ndarray) -> np.ndarray:
    support = np.array([phrase.support for phrase in phrases])
    fresh = np.maximum(np.minimum(support, 1) - covered, 0).sum(axis=1) / support.sum(axis=1)
    detail = np.array([_novelty(phrase, chosen) for phrase in phrases])
    # A detail is worth giving if the documents say it, not if it is only implied.
    detail *= np.sqrt(np.minimum([phrase.mentions for phrase in phrases] / support.mean(axis=1), 1))
    detail *= np.minimum((support > 0.2).mean(axis=1) / _WIDE_SUPPORT, 1)
    detail *= [0.5 if len(phrase.syllables) == 1 and phrase.text.islower() else 1 for phrase in phrases]
    is_lone = ((support > 0).sum(axis=1) == 1) & (len(covered) > 2)
    return (
        np.array([phrase.score for phrase in phrases]) * (detail + (1 - detail) * fresh**2) * np.where(is_lone, 0.3, 1)
    )


def _novelty(phrase: Phrase, chosen: list[Phrase]) -> float:
    """How much a phrase adds for the documents that the chosen ones cover already."""
    named = frozenset().union(*(other.names for other in chosen))
    if any(other.names and _is_broader(phrase, other) for other in chosen):
        return 0.2  # the field of a subject: thể thao after bóng đá
    if phrase.names:
        return 0.3 if phrase.names <= named and len(chosen) > 1 else 0.6
    return 0.35 if phrase.subjects & named else 0.7  # cầu thủ adds little to bóng đá


def _lengthen(phrase: Phrase, phrases: list[Phrase]) -> Phrase:
    """Prefer the longer phrase that holds most uses of this one: cúm gia cầm to gia cầm."""
    least = (0.6 if phrase.distinctness > _OWN_SHARE else 0.48) * max(phrase.mentions, phrase.support.mean())
    longer = (p for p in phrases if phrase.syllables < p.syllables and p.mentions >= least)
    fit = (p for p in longer if p.score > 0.3 * phrase.score)
    return max(fit, key=lambda other: other.score * other.distinctness, default=phrase)


def _merge(chosen: list[Phrase], phrases: list[Phrase], is_shared: bool) -> list[Phrase]:
    """Write two phrases as one where the documents do: tai nạn giao thông. That narrows the broader of the two."""
    for one, other in combinations(chosen, 2):
        least = 0.45 * (min if is_shared else max)(one.mentions, other.mentions)
        both = one.syllables | other.syllables
        for whole in phrases:
            if whole.syllables == both and whole.mentions >= least and whole.score > 0.25 * other.score:
                return [whole if part is one else part for part in chosen if part is not other]
    return chosen


def _broad_first(chosen: list[Phrase]) -> list[Phrase]:
    """Put the name of a subject before its words: Quần vợt, hạt giống."""
    return sorted(chosen, key=lambda part: not any(_is_broader(part, other) for other in chosen))


def _is_broader(one: Phrase, other: Phrase) -> bool:
    return not one.names.isdisjoint(other.subjects) and (
        other.names < one.names or other.names.isdisjoint(one.subjects)
    )


def _overlap(one: Phrase, other: Phrase) -> bool:
    return not one.syllables.isdisjoint(other.syllables)
