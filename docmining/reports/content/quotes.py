"""Choosing the comments that a report quotes: typical, plain in their tone, and fit to be printed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from docmining.comments.lexicon import known_syllables, listed, read_term, reading
from docmining.comments.tones import read_stars
from docmining.language.wordlists import as_term, word_set
from docmining.reports.content.topic_counts import Tagging, TopicCount
from docmining.reports.formatting import one_line
from docmining.values.results import GIBBERISH

_MOST_QUOTES = 3
_RARE = 0.15  # of a topic's comments; a rarer view gets one quote, so that it does not seem as common
_CANDIDATES = 50
_LEADING_WORDS = 3  # a quote should use one of a topic's commonest words, as rarer ones are less sure
_LENGTHS = range(35, 200)  # characters; shorter says little, and of a longer comment only the clause is quoted
_LEAST_KNOWN = 0.8  # a quote is readable if this share of its syllables are in the dictionary
_MOST_PLAIN = 0.45  # with more of its syllables unaccented it counts as sloppy; careful text has a fifth
_MOST_SHARED = 0.5  # two quotes that share more of their syllables say the same
_LONGEST_WORD = 4  # syllables of an entry in the word lists
_UNTIDY = re.compile(r"…|([^\w\s])\1{3}|\([^)]*$|[\U0001f000-\U0001ffff]")  # cut short, padded, or with emoji
_CONTACT = re.compile(r"(?:\d[ .-]?){9}|\w@\w|https?:|www\.")  # telephone and account numbers, and addresses


@dataclass(frozen=True)
class Quote:
    text: str
    name: str  # of the comment
    row: int  # its position among the result's documents


def choose_quotes(tagging: Tagging, topics: Sequence[TopicCount]) -> list[dict[int | None, list[Quote]]]:
    """The complaints and then the praise, each by topic, with the best first. No words are quoted twice."""
    documents, taken = tagging.columns.documents, list[set[str]]()
    lengths = np.array([len(document.text) for document in documents])
    stars = read_stars(documents, np.bincount(tagging.rows, tagging.tones, len(tagging)))
    is_whole = (lengths >= _LENGTHS.start) & (lengths < _LENGTHS.stop)

    leading = {group.id: set(group.words[:_LEADING_WORDS]) for group in tagging.groups}

    def best_first(topic: int, tone: int, rows: np.ndarray) -> list[Quote]:
        # The tone of a comment with one topic is surely meant for that one.
        keys = -tagging.fits[rows].round(3), tagging.breadths[rows], ~is_whole[rows], stars[rows] * tone < 0
        candidates, flawed = rows[np.lexsort(keys)[:_CANDIDATES]].tolist(), {}
        for row, mentions in zip(candidates, tagging.mentions(candidates), strict=True):
            clause = next(mention.sentence for mention in mentions if mention.group == topic)
            is_plain = lengths[row] < _LENGTHS.stop and len({mention.tone for mention in mentions}) == 1
            is_enough = len(mentions) > 1 and len(clause) in _LENGTHS
            text = documents[row].text if is_plain and not is_enough else clause
            if (flaws := _flaws(text, clause, tone, stars[row], leading[topic])) is not None:
                flawed[Quote(one_line(text), documents[row].name, row)] = flaws
        nearly_best = min(flawed.values(), default=0) + 1
        return sorted((quote for quote in flawed if flawed[quote] <= nearly_best), key=flawed.__getitem__)

    def choose(topic: TopicCount, tone: int) -> list[Quote]:
        if topic.id is None or topic.role == GIBBERISH:
            return []
        rows, chosen = tagging.having(topic.id, tone), list[Quote]()
        most = _MOST_QUOTES if len(rows) >= _RARE * topic.comments else 1
        for quote in best_first(topic.id, tone, rows):
            own = set(_syllables(quote.text.lower()))
            if len(chosen) < most and all(len(own & other) <= _MOST_SHARED * len(own | other) for other in taken):
                chosen.append(quote)
                taken.append(own)
        return chosen

    return [{topic.id: choose(topic, tone) for topic in topics} for tone in (-1, 1)]


def _flaws(text: str, clause: str, tone: int, stars: float, leading: set[str]) -> int | None:
    """How much speaks against a quote, or None if it cannot be printed. No quote is better than a wrong one."""
    known, spelt = known_syllables(), as_term(text)
    read = read_term(spelt)
    words = phrases(read)
    is_readable = sum(one in known or one.isdigit() for one in read) >= _LEAST_KNOWN * len(read)
    if not is_readable or len(text) >= 2 * _LENGTHS.stop or words & _unprintable() or _CONTACT.search(text):
        return None
    # The tone is a guess, so the quote has to say it. A complaint may have a word of praise, if the stars bear it out.
    own = _listed("praise" if tone > 0 else "blame")
    praises, denies = bool(words & _listed("praise")), bool(words & _listed("negation"))
    if tone > 0 and (not praises or "?" in text or words & _listed("blame", "negation", "wish", "turns")):
        return None
    if tone < 0 and (not (words & own or denies) or (praises and (stars > 0 or not (stars or denies)))):
        return None
    written = _syllables(spelt)
    is_unaccented = sum(map(str.isascii, written)) > _MOST_PLAIN * len(written)
    of_clause = words if clause == text else phrases(read_term(as_term(clause)))
    is_aside = bool(leading) and not of_clause & leading
    if is_aside and stars * tone < 0:  # both its topic and its tone are in doubt
        return None
    grave = (
        len(text) < _LENGTHS.start,
        is_unaccented,
        bool(stars * tone < 0),
        tone < 0 and praises,
        not of_clause & own,
    )
    slight = (
        text.isupper(),
        bool(_UNTIDY.search(text)),
        is_aside,
        len(of_clause & own) < 2,
    )
    misspelt = sum(not one.isdigit() and (len(one) == 1 or one not in known) for one in written)
    return 2 * sum(grave) + sum(slight) + misspelt


def phrases(read: list[str]) -> set[str]:
    """Every run of these syllables that could be an entry in a word list."""
    return {" ".join(read[at : at + size]) for size in range(1, _LONGEST_WORD + 1) for at in range(len(read))}


def _syllables(spelt: str) -> list[str]:
    return re.findall(r"\w+", spelt)


@cache
def _listed(*sections: str) -> frozenset[str]:
    return frozenset(word for section in sections for word in listed(section))


@cache
def _unprintable() -> frozenset[str]:
    return frozenset(map(reading, word_set("swear-words"))) | _listed("coins")
