"""Full-text search, with or without accents."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import product
from math import prod

import numpy as np

from docmining.errors import UsageError
from docmining.language.normalise import clean, fold, move_tones
from docmining.workspace import texts
from docmining.workspace.collection import Collection
from docmining.workspace.marking import Marked, excerpt, first_place, mark
from docmining.workspace.sifting import sift
from docmining.workspace.snapshot import snapshot

_SYLLABLE = re.compile(r"[^\W_]+")
_LONGEST_QUERY = 5000  # characters
_MOST_SPELLINGS = 16  # that are looked up in the index; a phrase with more is checked against the texts
_TONE_ON_FIRST = {move_tones(old): old for old in (a + b for a in "òóõỏọùúũủụ" for b in "aey")}
# What the user typed of each document, which no index holds: its title, and the words of its record.
_TYPED = """SELECT id, coalesce(own_title, '') || char(10)
    || coalesce((SELECT group_concat(value, char(10)) FROM json_tree(own_record) WHERE type = 'text'), '')
    FROM documents WHERE own_title NOTNULL OR own_record NOTNULL"""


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
        in_texts = _sifted(texts.all_words(latest), asked) if texts.is_far_behind(latest) else _looked_up(latest, asked)
    hits = np.array([*_sifted(collection.db.execute(_TYPED), asked), *in_texts], np.int64)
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


def _sifted(among: Iterable[tuple[int, str]], asked: Found) -> list[int]:
    spellings = [[one] if asked.ignores_accents else _spellings(one) for one in asked.syllables]
    return sift(among, [[one] for one in spellings] if asked.is_loose else [spellings], asked.ignores_accents)


def _looked_up(collection: Collection, asked: Found) -> list[int]:
    def look_up(index: str, match: str) -> list[int]:
        return collection.column(f"SELECT rowid FROM {index}(?) ORDER BY bm25({index}), rowid", match)

    while texts.index_some(collection):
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
    return _sifted(((id, texts.words_of(collection, id)) for id in hits), asked)


def _spellings(syllable: str) -> list[str]:
    """Hoá is also written hóa."""
    new = move_tones(syllable)
    old = re.sub("|".join(_TONE_ON_FIRST), lambda pair: _TONE_ON_FIRST[pair[0]], new)
    return list(dict.fromkeys([syllable, new, old]))
