"""Full-text search, with or without accents.

It uses SQLite's index. While that is far behind, as after a large upload, it scans the texts, which is five times as
quick as indexing them.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from math import prod

import numpy as np

from docmining.errors import UsageError
from docmining.language.normalise import clean, fold, move_tones
from docmining.workspace.database import text_index
from docmining.workspace.database.collection import Collection
from docmining.workspace.database.snapshot import snapshot
from docmining.workspace.queries.highlighting import Marked, excerpt, first_place, mark

_SYLLABLE = re.compile(r"[^\W_]+")
_LONGEST_QUERY = 5000  # characters
_MOST_SPELLINGS = 16  # that are looked up in the index; a phrase with more is checked against the texts
_TONE_ON_FIRST = {move_tones(old): old for old in (a + b for a in "òóõỏọùúũủụ" for b in "aey")}
# What the user typed of each document, which no index holds: its title, and the words of its record.
_TYPED = """SELECT id, coalesce(own_title, '') || char(10)
    || coalesce((SELECT group_concat(value, char(10)) FROM json_tree(own_record) WHERE type = 'text'), '')
    FROM documents WHERE own_title NOTNULL OR own_record NOTNULL"""

Phrase = Sequence[Sequence[str]]  # the spellings of each syllable, in lower case

_SATURATION, _BY_LENGTH = 1.2, 0.75  # SQLite's k1 and b of BM25, so that the order is much like the index's
_LATIN = (*range(0x41, 0x250), *range(0x1E00, 0x1F00))


@dataclass(frozen=True)
class Found:
    ids: list[int]  # the best first
    syllables: list[str]
    is_loose: bool  # in any order and with any accents, since that was asked for or nothing else was found

    def excerpt(self, text: str) -> Marked:
        return excerpt(text, self._phrases(), self.ignores_accents)

    def first_place(self, text: str) -> int:
        return first_place(text, self._phrases(), self.ignores_accents)

    def mark(self, text: str) -> Marked:
        return mark(text, self._phrases(), self.ignores_accents)

    def _phrases(self) -> list[str]:
        return [" ".join(self.syllables), *(self.syllables if self.is_loose else ())]

    @property
    def ignores_accents(self) -> bool:
        return self.is_loose or all(syllable == fold(syllable) for syllable in self.syllables)


def phrase_query(text: str) -> str:
    """Only letters and digits reach SQLite, so nothing that a user types is query syntax."""
    return '"' + " ".join(_SYLLABLE.findall(fold(text))) + '"'


def parse(query: str, loose: bool = False) -> Found:
    """A query with no hits yet, which is enough to mark it in a text."""
    if len(query) > _LONGEST_QUERY:
        raise UsageError("query_too_long", most=_LONGEST_QUERY)
    return Found([], _SYLLABLE.findall(clean(query).lower()), loose)


def search(collection: Collection, query: str, loose: bool = False) -> Found:
    """Find the words side by side. Typed with any accent they must match exactly; typed with none they may have any."""
    asked = parse(query, loose)
    if not asked.syllables:
        return asked
    with Collection(collection.folder) as latest:  # the caller's transaction would not see what is indexed now
        in_texts = (
            _scanned(text_index.all_words(latest), asked)
            if text_index.is_far_behind(latest)
            else _looked_up(latest, asked)
        )
    hits = np.array([*_scanned(collection.db.execute(_TYPED), asked), *in_texts], np.int64)
    shown = hits[np.isin(hits, snapshot(collection).ids)].tolist()  # not those that are being added or erased
    if shown or loose:
        return replace(asked, ids=list(dict.fromkeys(shown)))
    return search(collection, query, loose=True)


def count_by_group(collection: Collection, ids: list[int]) -> dict[int, int]:
    now = snapshot(collection)
    return dict(Counter(now.groups[now.rows(ids)].tolist()).most_common())


def in_group(collection: Collection, ids: list[int], group: int) -> list[int]:
    now = snapshot(collection)
    rows = now.rows(ids)
    return now.ids[rows[(now.groups[rows] == group) | (now.arrangement.places[rows] == group)]].tolist()


def _scanned(among: Iterable[tuple[int, str]], asked: Found) -> list[int]:
    spellings = [[one] if asked.ignores_accents else _spellings(one) for one in asked.syllables]
    return _scan(among, [[one] for one in spellings] if asked.is_loose else [spellings], asked.ignores_accents)


def _looked_up(collection: Collection, asked: Found) -> list[int]:
    def look_up(index: str, match: str) -> list[int]:
        return collection.column(f"SELECT rowid FROM {index}(?) ORDER BY bm25({index}), rowid", match)

    while text_index.index_some(collection):
        pass
    phrase = " ".join(asked.syllables)
    if asked.is_loose:
        return look_up("search_plain", " AND ".join(map(phrase_query, asked.syllables)))
    if asked.ignores_accents:
        return look_up("search_plain", phrase_query(phrase))
    spellings = list(map(_spellings, asked.syllables))
    if prod(map(len, spellings)) <= _MOST_SPELLINGS:
        return look_up("search_accented", " OR ".join(f'"{" ".join(one)}"' for one in product(*spellings)))
    hits = look_up("search_plain", phrase_query(phrase))
    return _scanned(((id, text_index.words_of(collection, id)) for id in hits), asked)


def _spellings(syllable: str) -> list[str]:
    """Hoá is also written hóa."""
    new = move_tones(syllable)
    old = re.sub("|".join(_TONE_ON_FIRST), lambda pair: _TONE_ON_FIRST[pair[0]], new)
    return list(dict.fromkeys([syllable, new, old]))


def _scan(texts: Iterable[tuple[int, str]], phrases: Sequence[Phrase], ignores_accents: bool) -> list[int]:
    """Return the ids of the texts that have every phrase, the best first."""
    patterns = [_pattern(phrase, ignores_accents) for phrase in phrases]
    hits, sizes = [], []
    for id, words in texts:
        sizes.append(len(words))
        if all(pattern.search(words) for pattern in patterns):
            hits.append((id, len(words), [len(pattern.findall(words)) for pattern in patterns]))
    usual = sum(sizes) / (len(sizes) or 1)

    def score(size: int, counts: list[int]) -> float:
        return sum(count / (count + _SATURATION * (1 - _BY_LENGTH + _BY_LENGTH * size / usual)) for count in counts)

    return [id for _, id in sorted((-score(size, counts), id) for id, size, counts in hits)]


def _pattern(phrase: Phrase, ignores_accents: bool) -> re.Pattern[str]:
    """It starts with a set of letters and only then looks behind, which makes searching several times as fast."""

    def letters(word: str) -> str:
        sets = ((ignores_accents and _unfolded().get(fold(one))) or one + one.upper()[0] for one in word)
        return "".join(f"[{either}]" for either in sets)

    first, *rest = ("(?:{})".format("|".join(map(letters, spellings))) for spellings in phrase)
    start = rf"{first}(?<![^\W_].{{{len(phrase[0][0])}}})"
    return re.compile(r"[\W_]+".join([start, *rest]) + r"(?![^\W_])")


@cache
def _unfolded() -> dict[str, str]:
    """Each plain letter in either case and with every accent."""
    letters: defaultdict[str, str] = defaultdict(str)
    for letter in filter(str.isalpha, map(chr, _LATIN)):
        letters[fold(letter)] += letter
    return dict(letters)
