"""Choosing the comments that a report quotes: typical, plain in their tone, and fit to be printed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from docmining.comments.lexicon import known_syllables, listed, read_term, reading
from docmining.comments.tones import read_stars
from docmining.language.wordlists import as_term, word_set
from docmining.reports.common import one_line
from docmining.reports.topic_counts import Tagging, TopicCount
from docmining.values.results import GIBBERISH

_MOST_QUOTES = 3
_COMMENTS_PER_QUOTE = 10  # so that a rare view is not quoted as fully as a common one
_CANDIDATES = 100
_LENGTHS = range(35, 200)  # characters; shorter says little, and of a longer comment only the clause is quoted
_LEAST_KNOWN = 0.8  # of its syllables, for it to be readable
_MOST_SHARED = 0.5  # of two quotes' syllables
_LONGEST_WORD = 4  # syllables of an entry in the word lists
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

    def best_first(topic: int, tone: int, rows: np.ndarray) -> Iterator[Quote]:
        """A flawless one is given at once, since the first few usually do."""
        # The tone of a comment with one topic is surely meant for that one.
        keys = -tagging.fits[rows].round(3), tagging.breadths[rows], ~is_whole[rows], stars[rows] * tone < 0
        candidates, flawed = rows[np.lexsort(keys)[:_CANDIDATES]].tolist(), []
        for row, mentions in zip(candidates, tagging.mentions(candidates), strict=True):
            is_plain = lengths[row] < _LENGTHS.stop and len({mention.tone for mention in mentions}) == 1
            clause = next(mention.sentence for mention in mentions if mention.group == topic)
            quote = Quote(one_line(documents[row].text if is_plain else clause), documents[row].name, row)
            if (flaws := _flaws(quote.text, tone, stars[row])) == 0:
                yield quote
            elif flaws:
                flawed.append((flaws, quote))
        yield from (quote for _count, quote in sorted(flawed, key=lambda pair: pair[0]))

    def choose(topic: int, tone: int) -> list[Quote]:
        rows, chosen = tagging.having(topic, tone), []
        for quote in best_first(topic, tone, rows):
            own = set(_syllables(as_term(quote.text)))
            if all(len(own & others) <= _MOST_SHARED * len(own | others) for others in taken):
                chosen.append(quote)
                taken.append(own)
            if len(chosen) == min(_MOST_QUOTES, 1 + len(rows) // _COMMENTS_PER_QUOTE):
                break
        return chosen

    return [
        {one.id: choose(one.id, tone) if one.id and one.role != GIBBERISH else [] for one in topics} for tone in (-1, 1)
    ]


def _flaws(text: str, tone: int, stars: float) -> int | None:
    """How much speaks against a quote, or None if it cannot be printed. No quote is better than a wrong one."""
    spelt, known = as_term(text), known_syllables()
    read = read_term(spelt)
    words = {" ".join(read[at : at + size]) for size in range(1, _LONGEST_WORD + 1) for at in range(len(read))}
    is_readable = sum(one in known or one.isdigit() for one in read) >= _LEAST_KNOWN * len(read)
    if not is_readable or len(text) >= 2 * _LENGTHS.stop or words & _unprintable() or _CONTACT.search(text):
        return None
    # The tone is a guess, so the quote has to say it. A complaint may have a word of praise, if the stars bear it out.
    praises, blames = bool(words & _listed("praise")), bool(words & _listed("blame"))
    if tone > 0 and (not praises or "?" in text or words & _listed("blame", "negation", "wish", "turns")):
        return None
    if tone < 0 and not (blames or words & _listed("negation")):
        return None
    if tone < 0 and praises and stars >= 0 and not (stars == 0 and words & _listed("negation")):
        return None
    misspelt = sum(not one.isdigit() and (len(one) == 1 or one not in known) for one in _syllables(spelt))
    grave = len(text) < _LENGTHS.start, text.isascii(), bool(stars * tone < 0), tone < 0 and praises
    return 2 * sum(grave) + misspelt + text.isupper() + ("…" in text) + (tone < 0 and not blames)


def _syllables(spelt: str) -> list[str]:
    return re.findall(r"\w+", spelt)


@cache
def _listed(*sections: str) -> frozenset[str]:
    return frozenset(word for section in sections for word in listed(section))


@cache
def _unprintable() -> frozenset[str]:
    return frozenset(map(reading, word_set("swear-words"))) | _listed("coins")
