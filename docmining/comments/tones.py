"""Praise and blame: what the words of a clause say, with negation, and what the comment's stars say."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from docmining.comments.clause_index import Clauses, Hits
from docmining.comments.lexicon import listed
from docmining.language.normalise import fold
from docmining.language.pyvi_model import parts_of_speech
from docmining.values.documents import Document

# Blame weighs more, since people heap up words of praise but blame with one. The last three only hint at a fault.
_WEIGHTS = {"neutral": 0, "praise": 1, "blame": -1.5, "negation": -0.6, "wish": -0.7, "misfortune": -0.5}
_NEUTRAL, _PRAISE, _BLAME, _NEGATION, _WISH, _MISFORTUNE = range(len(_WEIGHTS))
_REACH = 2  # syllables that may stand between a negation and its praise, or between a hint and its topic
_LISTED_FAULTS = 3  # that one negation covers, as in không giật lag đơ ("no stutter, lag, freezing")
_NEXT_CLAUSE = 0.5  # the weight of a clause that names no topic, for the topic before it

_STARS_COLUMN = re.compile(r"\b(sao|stars?|rating|rate|score|diem|danh gia|hai long)\b")
_STARS_CELL = re.compile(r"\s*(10|\d(?:[.,]\d+)?)\s*(?:/\s*(?:5|10)|sao|stars?|điểm|\*)?\s*", re.IGNORECASE)
_LEAST_RATED = 0.9  # of a column's filled cells
# How much better the words must be at the top of the scale than at its foot, where blame is -1 and praise 1. Under it
# the numbers rate something else. A correlation would not do: it is small wherever nearly everyone gives five stars.
_LEAST_AGREEMENT = 0.5
_FEW_RATINGS = 30  # too few to measure that
# What one to five stars weigh. One cancels a word of praise, and five cancel hints but not a word of blame.
_STARS_WEIGHTS = -1.2, -0.9, -0.4, 0.2, 1.0


class Opinions(NamedTuple):
    at: np.ndarray
    weights: np.ndarray  # above 0 for praise
    is_hint: np.ndarray


def find_opinions(clauses: Clauses) -> Opinions:
    kind_of = {word: kind for kind, name in reversed(list(enumerate(_WEIGHTS))) for word in listed(name)}
    words, length = list(kind_of), len(clauses.syllables)
    is_degree = clauses.find(listed("degree")).covered(length)
    hits = clauses.find(words).joined(clauses.find(words, skipping=is_degree))
    hits = clauses.whole(hits, words, lambda _, compound: parts_of_speech().get(compound) == "A").longest()
    kinds = np.array(list(kind_of.values()))[hits.word]
    weights = np.array(list(_WEIGHTS.values()))[kinds]

    # Counted without the words that a negation reaches over.
    is_link = clauses.find(listed("links")).covered(length)
    counted = np.append(0, np.cumsum(~is_degree & ~is_link))
    strong = np.flatnonzero(kinds != _MISFORTUNE)
    clause, kind = clauses.clause_of[hits.at[strong]], kinds[strong]
    gaps = np.where(
        _previous(clause, -1) == clause, counted[hits.at[strong]] - _previous(counted[hits.end[strong]]), 99
    )
    is_denied = (_previous(kind) == _NEGATION) & (gaps <= np.select([kind == _PRAISE, kind == _BLAME], [_REACH, 0], -1))
    weights[strong[np.flatnonzero(is_denied) - 1]] = 0
    for _ in range(_LISTED_FAULTS - 1):
        is_denied |= (kind == _BLAME) & _previous(is_denied & (kind == _BLAME)) & (gaps <= 0)
    weights[strong[is_denied]] = np.where(kind[is_denied] == _PRAISE, _WEIGHTS["blame"], _WEIGHTS["praise"])

    clause = clauses.clause_of[hits.at]
    is_wished = np.maximum.accumulate(np.where(kinds == _WISH, clause, -1)) == clause
    is_judged = np.isin(clause, clause[(kinds == _PRAISE) | (kinds == _BLAME)])
    is_question = (kinds == _NEGATION) & (np.append(clauses.clause_of, -1)[hits.end] != clause)
    weights[(is_wished & (weights > 0)) | ((kinds == _MISFORTUNE) & is_judged) | is_question] = 0
    said = np.flatnonzero(weights)
    return Opinions(hits.at[said], weights[said], kinds[said] >= _NEGATION)


def judge(clauses: Clauses, opinions: Opinions, hits: Hits) -> np.ndarray:
    """Score each use of a topic's word by the opinions from it to the next, or else by its clause, or the next clause.

    Many comments have no punctuation, so one clause may praise one thing and blame another.
    """
    if not len(hits.at):
        return np.zeros(0)
    clause, said_in = clauses.clause_of[hits.at], clauses.clause_of[opinions.at]
    after = np.searchsorted(hits.at, opinions.at, "right")
    before, after = np.maximum(after - 1, 0), np.minimum(after, len(clause) - 1)
    leads = opinions.is_hint & (hits.at[after] - opinions.at <= _REACH + 1)  # as in "there is no wifi"
    owners = np.where((clause[after] == said_in) & (leads | (clause[before] != said_in)), after, before)
    own = np.bincount(owners, opinions.weights * (clause[owners] == said_in), len(clause))
    totals = np.bincount(said_in, opinions.weights, len(clauses) + 1)
    following = np.searchsorted(clauses.clause_of, clause + 1)
    goes_on = (np.append(clauses.row_of, -1)[following] == clauses.row_of[hits.at]) & ~np.isin(clause + 1, clause)
    is_last = np.diff(clause, append=-1) != 0
    return np.where(own != 0, own, totals[clause]) + _NEXT_CLAUSE * (goes_on & is_last) * totals[clause + 1]


def read_stars(entries: Sequence[Document], tones: np.ndarray) -> np.ndarray:
    """Give each comment the weight of its rating, or 0 if it has none. `tones` are those of its words."""
    stars = np.zeros(len(entries))
    columns = {name for names in {tuple(entry.fields or ()) for entry in entries} for name in names}
    for column in sorted(name for name in columns if _STARS_COLUMN.search(fold(name).replace("_", " "))):
        cells = [(entry.fields or {}).get(column, "") for entry in entries]
        number_of = {cell: float(m[1].replace(",", ".")) for cell in set(cells) if (m := _STARS_CELL.fullmatch(cell))}
        numbers = np.array([number_of.get(cell, np.nan) for cell in cells])
        rated = np.flatnonzero(~np.isnan(numbers) & (stars == 0))
        if len(rated) and len(rated) >= _LEAST_RATED * sum(map(bool, cells)) and _agree(numbers[rated], tones[rated]):
            heights = np.maximum(numbers[rated] - 1, 0) / (4 if numbers[rated].max() <= 5 else 9)
            stars[rated] = np.interp(heights, np.linspace(0, 1, len(_STARS_WEIGHTS)), _STARS_WEIGHTS)
    return stars


def _agree(numbers: np.ndarray, tones: np.ndarray) -> bool:
    if len(numbers) < _FEW_RATINGS or not numbers.std() or not np.sign(tones).std():
        return True
    return bool(np.polyfit(numbers, np.sign(tones), 1)[0] * np.ptp(numbers) >= _LEAST_AGREEMENT)


def _previous(values: np.ndarray, first: int = 0) -> np.ndarray:
    return np.append(np.array(first, values.dtype), values)[:-1]
