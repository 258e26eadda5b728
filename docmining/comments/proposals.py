"""Words for a topic that has only a name."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from docmining.comments.discovery import close_words, raised_aspects, synonyms
from docmining.comments.lexicon import Aspect, aspects, listed, reading
from docmining.comments.survey import Survey, is_telling
from docmining.language.normalise import fold

_NAME_PARTS = re.compile(r"[,;/&+()]| - | và | va | and ")
_NUMBERING = re.compile(r"^\W*(?:\d+|[ivx]+(?=[.)]))[\d.]*\W+")
# How a name stands to an aspect: it is one of its names, a part of it is, or it holds one.
_EXACT, _PART, _INSIDE = range(3)

Ranks = dict[Aspect, tuple[int, int]]  # how each stands to a name, and which of its own names that is


def words_for(survey: Survey, names: Sequence[str], is_strict: bool = False) -> list[tuple[str, ...]]:
    """An aspect goes to the closest name. If strict, it goes only to one of its very own."""
    claims = [(rank, n, aspect) for n, name in enumerate(names) for aspect, rank in _meant(name).items()]
    claims.sort(key=lambda claim: claim[:2], reverse=True)
    owners = {aspect: n for (how, _), n, aspect in claims if how == _EXACT or not is_strict}
    # A wide name, such as "Dịch vụ", takes of its many aspects only those that these comments raise.
    firsts = [min(meant, key=meant.__getitem__) for name in names for part in _parts(name) if (meant := _meant(part))]
    raised = raised_aspects(survey, (), survey.least, [aspect for aspect in firsts if aspect in owners])
    proposals = []
    for n, name in enumerate(names):
        words = [word for aspect, found in raised.items() if owners.get(aspect) == n for word in found]
        unlisted = [part for part in _parts(name) if not _meant(part) or not words]
        own = [word for part in unlisted for word in _own_words(survey, part, is_strict)]
        proposals.append([*words, *own, *close_words(survey, own), *synonyms(survey, own)])
    listed_for = {word: owners[aspect] for aspect, found in raised.items() if aspect in owners for word in found}
    return [
        survey.shortlist(word for word in words if listed_for.get(word, n) == n or word in _parts(names[n]))
        for n, words in enumerate(proposals)
    ]


def is_general(name: str) -> bool:
    """Whether a name asks for verdicts on the whole, as "Đánh giá chung" does."""
    return any(not aspect.sure and how == _EXACT for aspect, (how, _) in _meant(name).items())


def _own_words(survey: Survey, name: str, is_strict: bool) -> list[str]:
    """A name itself if comments use it, and otherwise also the words in it that could point to a topic."""
    spelt = fold if name.isascii() else str
    inside = [word for word in survey.words if f" {spelt(word)} " in f" {name} " and survey.counts[word]]
    inside = list({spelt(word): word for word in sorted(inside, key=survey.counts.__getitem__)}.values())
    whole = next((word for word in inside if spelt(word) == name), name)
    if is_strict or survey.comments.uses([whole])[0] > survey.least:
        return [whole]
    telling = [word for word in _longest(inside) if is_telling(word) and word not in listed("measures")]
    # Of several, the rarest is what sets the name apart: bãi tắm, in "Bãi tắm cho trẻ em".
    common = [word for word in telling if survey.counts[word] > survey.least]
    return [whole, *sorted(common or telling, key=survey.counts.__getitem__)[:1]]


def _parts(name: str) -> list[str]:
    return list(filter(None, map(reading, _NAME_PARTS.split(_NUMBERING.sub("", name.lower())))))


def _meant(name: str) -> Ranks:
    """The aspects that a name, or else a part of it, stands for."""
    if exact := _called([reading(_NUMBERING.sub("", name.lower()))], _EXACT):
        return exact
    found: Ranks = {}
    vague = {spelling for word in listed("measures") for spelling in (word, fold(word))}
    for part in _parts(name):
        inside = _longest([known for known in _by_name() if f" {known} " in f" {part} "])
        found = (_called([part], _PART) or _called((one for one in inside if one not in vague), _INSIDE)) | found
    return found


def _called(names: Iterable[str], how: int) -> Ranks:
    return {aspect: (how, rank) for name in names for aspect, rank in _by_name().get(name, {}).items()}


def _longest(phrases: Sequence[str]) -> list[str]:
    return [one for one in phrases if not any(one != other and f" {one} " in f" {other} " for other in phrases)]


@cache
def _by_name() -> dict[str, dict[Aspect, int]]:
    """Each name is also known without its accents."""
    found: dict[str, dict[Aspect, int]] = {}
    for aspect in aspects():
        for rank, name in enumerate(aspect.names):
            for spelling in name, fold(name):
                found.setdefault(spelling, {}).setdefault(aspect, rank)
    return found
