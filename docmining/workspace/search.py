"""Full-text search, with or without accents."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice, product

import numpy as np

from docmining.language.normalise import clean, fold, move_tones
from docmining.workspace.collection import Collection
from docmining.workspace.marking import Marked, excerpt, first_place, mark
from docmining.workspace.snapshot import snapshot

_SYLLABLE = re.compile(r"[^\W_]+")
_MOST_SYLLABLES, _MOST_SPELLINGS = 12, 16
_TONE_ON_FIRST = {move_tones(old): old for old in (a + b for a in "òóõỏọùúũủụ" for b in "aey")}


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
    return Found([], _SYLLABLE.findall(clean(query[:1000]).lower())[:_MOST_SYLLABLES], loose)


def search(collection: Collection, query: str, loose: bool = False) -> Found:
    """Find the words side by side. Typed with any accent they must match exactly; typed with none they may have any."""
    asked = parse(query, loose)
    if not (syllables := asked.syllables):
        return asked
    phrase = phrase_query(" ".join(syllables))
    if loose:
        ranked = _ranked(collection, "search_plain", " AND ".join(map(phrase_query, syllables)))
    elif asked.ignores_accents:
        ranked = _ranked(collection, "search_plain", phrase)
    else:
        ranked = _ranked(collection, "search_accented", _spellings(syllables))
    renamed = collection.rows(
        "SELECT id, own_title FROM documents JOIN placements USING (id) WHERE own_title IS NOT NULL"
    )
    titled = [id for id, title in renamed if f" {phrase[1:-1]} " in f" {phrase_query(title)[1:-1]} "]
    if ranked or titled or loose:
        return Found(list(dict.fromkeys(titled + ranked)), syllables, loose)
    return search(collection, query, loose=True)


def count_by_group(collection: Collection, ids: list[int]) -> dict[int, int]:
    now = snapshot(collection)
    return dict(Counter(now.groups[now.rows(ids)].tolist()).most_common())


def in_group(collection: Collection, ids: list[int], group: int) -> list[int]:
    now = snapshot(collection)
    rows = now.rows(ids)
    return now.ids[rows[now.groups[rows] == group]].tolist()


def _ranked(collection: Collection, index: str, match: str) -> list[int]:
    """The indexes also hold documents that are being added or erased, which are left out."""
    ids = np.array(collection.column(f"SELECT rowid FROM {index}(?) ORDER BY bm25({index}), rowid", match), np.int64)
    return ids[np.isin(ids, snapshot(collection).ids)].tolist()


def _spellings(syllables: list[str]) -> str:
    """A query for the phrase in each of its spellings: hoá is also written hóa."""
    new = list(map(move_tones, syllables))
    old = (re.sub("|".join(_TONE_ON_FIRST), lambda pair: _TONE_ON_FIRST[pair[0]], syllable) for syllable in new)
    choices = map(dict.fromkeys, zip(syllables, new, old, strict=True))
    return " OR ".join(f'"{" ".join(phrase)}"' for phrase in islice(product(*choices), _MOST_SPELLINGS))
