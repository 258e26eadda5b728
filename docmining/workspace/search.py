"""Full-text search, with or without accents."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from docmining.language.normalise import clean, fold, move_tones
from docmining.workspace.collection import Collection
from docmining.workspace.marking import Marked, excerpt, mark
from docmining.workspace.snapshot import snapshot

_SYLLABLE = re.compile(r"[^\W_]+")
_MOST_SYLLABLES = 12
_MOST_RANKED = 2000  # hits. Words as common as that say little about relevance, and ranking by them is slow
_TONE_ON_FIRST = {move_tones(old): old for old in (a + b for a in "òóõỏọùúũủụ" for b in "aey")}


@dataclass(frozen=True)
class Found:
    ids: list[int]  # the best first
    syllables: list[str]
    is_loose: bool  # in any order and with any accents, since that was asked for or nothing else was found

    def excerpt(self, text: str) -> Marked:
        return excerpt(text, self._phrases(), self._ignores_accents())

    def mark(self, text: str) -> Marked:
        return mark(text, self._phrases(), self._ignores_accents())

    def _phrases(self) -> list[str]:
        return [" ".join(self.syllables), *(self.syllables if self.is_loose else ())]

    def _ignores_accents(self) -> bool:
        return self.is_loose or any(syllable == fold(syllable) for syllable in self.syllables)


def phrase_query(text: str) -> str:
    """Only letters and digits reach SQLite, so nothing that a user types is query syntax."""
    return '"' + " ".join(_SYLLABLE.findall(fold(text))) + '"'


def parse(query: str, loose: bool = False) -> Found:
    """A query with no hits yet, which is enough to mark it in a text."""
    return Found([], _SYLLABLE.findall(clean(query[:1000]).lower())[:_MOST_SYLLABLES], loose)


def search(collection: Collection, query: str, loose: bool = False) -> Found:
    """Find the words side by side. A syllable typed with accents must have those; one typed without may have any."""
    if not (syllables := parse(query).syllables):
        return Found([], [], loose)
    phrase = phrase_query(" ".join(syllables))
    match = " AND ".join(map(phrase_query, syllables)) if loose else phrase
    ids = _matches(collection, "search_plain", match)
    if not loose and (accented := [syllable for syllable in syllables if syllable != fold(syllable)]):
        ids = np.intersect1d(ids, _matches(collection, "search_accented", " AND ".join(map(_spellings, accented))))
    ranked = _rank(collection, match, ids)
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


def _matches(collection: Collection, index: str, match: str) -> np.ndarray:
    found = collection.value(f"SELECT group_concat(rowid) FROM {index} WHERE {index} MATCH ?", match)
    return np.fromstring(found or "", np.int64, sep=",")


def _rank(collection: Collection, match: str, ids: np.ndarray) -> list[int]:
    """Order the hits that are shown: by BM25, or if there are very many, the most typical documents first."""
    now = snapshot(collection)
    ids = np.intersect1d(ids, now.ids)
    if len(ids) > _MOST_RANKED:
        return ids[np.argsort(-now.fits[now.rows(ids)], kind="stable")].tolist()
    query = (
        "SELECT rowid FROM search_plain WHERE search_plain MATCH ? AND +rowid IN (SELECT value FROM json_each(?))"
        " ORDER BY bm25(search_plain), rowid"
    )
    return collection.column(query, match, str(ids.tolist())) if len(ids) else []


def _spellings(syllable: str) -> str:
    """hoá is also written hóa."""
    new = move_tones(syllable)
    old = re.sub("|".join(_TONE_ON_FIRST), lambda pair: _TONE_ON_FIRST[pair[0]], new)
    return f'("{new}" OR "{old}")'
