"""The features of a title, each from about 0 to 1. `ranking.WEIGHTS` says what each means and what it is worth."""

import re
from itertools import chain

import numpy as np

from docmining.language.lookups import scramble
from docmining.language.normalise import fold
from docmining.language.thesaurus import class_nouns, thesaurus
from docmining.language.wordlists import parse_terms, word_set
from docmining.papers.cues import kind_length
from docmining.titles.phrases import JOINERS, LEAD_INS, PERSONS, Phrases
from docmining.titles.runs import bring_together
from docmining.titles.sample import Sample
from docmining.titles.subjects import is_listed
from docmining.titles.words import OTHER, Words, dictionary

Features = dict[str, np.ndarray]

_HARDLY = 0.02  # of a group; a title that fits less is taken to fit this much
_AS_OFTEN = 0.8  # a longer phrase with this share of the uses of its part is what the writers mean
_SHORT_TEXT = 50  # words
_FULL = 4  # syllables; a longer phrase is no more specific as a title
_MOTTO = " cong hoa xa hoi chu nghia viet nam doc lap tu do hanh phuc "
_BODIES = parse_terms("""
    cơ quan, tổ chức, đơn vị, ủy ban, ủy ban nhân dân, ubnd, hội đồng, bộ, cục, tổng cục, sở, ban, phòng, nhà nước,
    chính phủ, quốc hội, thủ tướng, chủ tịch, giám đốc, chánh, thủ trưởng, bộ trưởng, thứ trưởng, cục trưởng,
    học viện, university, institute, faculty, department, company""")
# Letters that a broken font has left without their vowel, or a code such as a student's number.
_SCRAP = re.compile(
    r"\b[B-DF-HJ-NP-TV-XĐb-df-hj-np-tv-xđ][b-df-hj-np-tv-x]\b"
    r"|[A-Za-z]\d{3}|\d[A-Za-z]+\d|[A-Za-z]\d+ [A-Za-z]+\d|[a-z]\d[a-z]"
)


def of_wording(sample: Sample, phrases: Phrases) -> Features:
    """Judge phrases by their words and by what stands beside their uses, whatever the group."""
    words, (starts, ends) = sample.words, phrases.first_uses

    def count(marked: np.ndarray) -> np.ndarray:
        return words.total(marked, starts, ends)

    is_weak, is_long = words.is_weak | words.is_stop, words.syllables > 1
    is_empty = is_weak | words.among([*_BODIES, *LEAD_INS, *class_nouns()])
    is_name = words.is_capitalised & is_long & ~words.is_upper
    is_lone = (ends - starts == 1) & (words.syllables[starts] <= 2)
    is_term = (ends - starts > 1) & is_listed(phrases.keys)
    is_person = words.where(_is_person, is_name)
    bound = _commonest_neighbour(words, phrases, -1) ** 2 + _commonest_neighbour(words, phrases, 1) ** 2
    return {
        "numbered": _numbered(words, phrases) ** 2,
        "fragment": bound + phrases.share(_cuts_term(words, phrases.starts) | _cuts_term(words, phrases.ends)),
        "says_nothing": (count(~is_empty & words.is_wordlike) == 0) & ~is_term,
        "lone_word": is_lone,
        "has_term": count(words.where(thesaurus().rows.__contains__) & is_long & ~is_weak) > 0,
        "weak_words": count(is_empty) / (ends - starts) * ~is_term,
        "in_short_text": (ends - starts == 1)
        * phrases.share((words.lengths <= _SHORT_TEXT)[sample.owner[phrases.starts]]),
        "proper_name": (count(is_name) > is_name[starts]) | is_person[starts],
        "detail": phrases.share((sample.in_label & (words.place > 0))[phrases.starts]),
        "joined": words.total(words.is_stop | words.among(",-") & ~words.is_glue, starts + 1, ends) > 0,
    }


def is_barred(sample: Sample, phrases: Phrases, texts: list[str], says_nothing: np.ndarray) -> np.ndarray:
    """Mark what is never a title: a letterhead's words, a scrap, a bare kind, a repetition, a label less its number."""
    words = sample.words
    offices = words.total(words.among(_BODIES) & words.is_capitalised, phrases.starts, phrases.ends)
    is_faulty = [
        _is_letterhead(text, sample.issuers)
        or bool(_SCRAP.search(text))
        or _repeats_itself(text)
        or (is_empty and _is_kind(text))
        for text, is_empty in zip(texts, says_nothing.tolist(), strict=True)
    ]
    starts, ends = phrases.first_uses
    lacks_number = (_numbered(words, phrases) == 1) & (ends - starts > 1) & (phrases.counts > 2)
    return np.array(is_faulty, bool) | (phrases.share(offices > 0) > 1 / 2) | lacks_number


def syllable_table(texts: list[str]) -> np.ndarray:
    """Return (phrases, syllables): 1 where a phrase has a syllable, whatever its case."""
    syllables = [text.lower().replace(",", "").split() for text in texts]
    columns = {syllable: at for at, syllable in enumerate(dict.fromkeys(chain.from_iterable(syllables)))}
    table = np.zeros((len(texts), len(columns)))
    table[np.repeat(np.arange(len(texts)), list(map(len, syllables))), [columns[one] for one in chain(*syllables)]] = 1
    return table


def among_rivals(syllables: np.ndarray, coverage: np.ndarray, in_names: np.ndarray, is_within: np.ndarray) -> Features:
    """Judge a group's phrases by each other. `is_within` tells for each phrase those that have all its syllables."""
    is_inside = is_within & ~is_within.T
    is_cut = (is_inside * in_names).max(axis=1) >= _AS_OFTEN * np.maximum(in_names, 1 - _AS_OFTEN)
    echo = syllables @ (coverage @ syllables) / syllables.sum(axis=1) - coverage
    return {
        "central": np.sqrt(echo.round(6).clip(0) / max(coverage.sum(), 1)),
        "cut_name": in_names * is_cut * (syllables.sum(axis=1) < _FULL),
        "completed": np.minimum((is_inside * coverage).max(axis=1) / np.maximum(coverage, _HARDLY), 1) ** 2,
    }


def of_fit(fits: np.ndarray, in_names: np.ndarray, shares: np.ndarray) -> Features:
    """Judge titles by (titles, members) tables, and the share of the group that each member stands for."""
    chance = 1 / max(len(shares), 2)  # one member's use of a phrase says nothing of the others
    in_captions, in_folders = np.maximum(in_names @ shares - chance, 0)
    return {
        "coverage": np.log10(np.maximum(fits @ shares - chance, _HARDLY)),
        "in_captions": np.sqrt(in_captions),
        "in_folders": in_folders,
        "small_group": np.full(len(fits), len(shares) ** -0.5),
    }


def _is_letterhead(text: str, issuers: set[str]) -> bool:
    is_long = text.count(" ") + 1 >= _FULL  # Việt Nam and hạnh phúc are subjects too
    key = f" {fold(text)} " if issuers or is_long else ""
    return any(map(key.__contains__, issuers)) or (is_long and key in _MOTTO)


def _is_kind(text: str) -> bool:
    return kind_length(text) > 0 or text.lower() in LEAD_INS


def _repeats_itself(text: str) -> bool:
    """Ví nam, ví."""
    *others, last = (frozenset(part.split()) for part in text.lower().split(", "))
    return any(last <= other or other <= last for other in others) if others else len(last) == 1 and " " in text


def _is_person(term: str) -> bool:
    return term.partition(" ")[0] in word_set("family-names") and term not in dictionary()


def _numbered(words: Words, phrases: Phrases) -> np.ndarray:
    """Return the share of each phrase's uses that a number follows."""
    return phrases.share(words.before(words.where(str.isdigit))[phrases.ends - 1])


def _cuts_term(words: Words, cuts: np.ndarray) -> np.ndarray:
    """Mark the cuts that part two words which the thesaurus lists as one term: bảo hiểm | xã hội."""
    cuts = cuts % len(words)
    is_inside = words.place[cuts] > 0  # the last word of one text and the first of the next are no term
    return is_inside & is_listed(words.key[cuts - 1] + words.shift[cuts - 1] * words.key[cuts])


def _commonest_neighbour(words: Words, phrases: Phrases, step: int) -> np.ndarray:
    """Return the share of each phrase's uses that have one and the same word before it (-1) or after it (1)."""
    beside, edges = (words.before, phrases.ends - 1) if step > 0 else (words.after, phrases.starts)
    is_function = words.is_stop & (words.word_class == OTHER) & ~words.among(PERSONS)
    is_content = words.is_wordlike & ~is_function & ~words.among([*JOINERS, *LEAD_INS])
    is_joined = beside(words.among([*JOINERS, "-"]) & beside(is_content))[edges]
    uses = np.flatnonzero(beside(is_content)[edges] | is_joined)
    neighbours = words.key[edges[uses] + step * (1 + is_joined[uses])]
    order, kinds = bring_together(scramble(neighbours) + phrases.phrase[uses].astype(np.uint64))
    most = np.zeros(len(phrases.keys), np.intp)
    np.maximum.at(most, phrases.phrase[uses[order[kinds]]], np.diff(kinds, append=len(uses)))
    return most / (phrases.counts + 1)  # so that one use or two prove little
