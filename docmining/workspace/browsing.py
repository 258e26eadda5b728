"""What the pages show of documents."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from docmining.clustering.distances import require_one_of
from docmining.language.normalise import fold
from docmining.messages import Message
from docmining.values.documents import Skipped
from docmining.vectors.corpus import gather
from docmining.workspace.collection import Collection
from docmining.workspace.database import AMONG, NotFoundError, id_list
from docmining.workspace.documents import TITLE, Stored, fields_of
from docmining.workspace.marking import mark
from docmining.workspace.snapshot import TRAY, snapshot, space

ORDERS = ("typical", "untypical", "title", "name", "newest")
_LEAST_SIMILAR = 0.1
_DIGITS = re.compile("[0-9]+")
_EXPLAINED_CHARACTERS = 50_000


@dataclass(frozen=True)
class Listed:
    id: int
    name: str
    title: str
    title_source: str  # heading, proposed or user
    group: int | None
    second_group: int | None
    fit: float
    by_user: bool
    duplicate_of: int | None
    copies: tuple[int, ...]  # folded under it
    has_file: bool


def describe(collection: Collection, ids: Sequence[int]) -> list[Listed]:
    now = snapshot(collection)
    rows = now.rows(list(ids))
    query = (
        f"SELECT id, name, {TITLE}, iif(own_title IS NULL, title_source, 'user'), file FROM documents WHERE id {AMONG}"
    )
    stored = {id: columns for id, *columns in collection.rows(query, id_list(ids))}
    copies = defaultdict(list)
    for row in np.flatnonzero(now.folded & np.isin(now.originals, ids)):
        copies[int(now.originals[row])].append(int(now.ids[row]))
    listed = []
    for id, row, second in zip(ids, rows.tolist(), now.second_groups(rows), strict=True):
        name, title, source, file = stored[id]
        group, original = int(now.groups[row]), int(now.originals[row])
        listed.append(
            Listed(
                *(id, name, title, source, None if group == TRAY else group, second),
                fit=round(float(now.fits[row]), 3),
                by_user=bool(now.by_user[row]),
                duplicate_of=None if original < 0 else original,
                copies=tuple(copies[id]),
                has_file=file is not None,
            )
        )
    return listed


def all_titles(collection: Collection) -> list[str]:
    """In the order of the snapshot's rows."""
    renamed = tuple(map(tuple, collection.rows("SELECT id, own_title FROM documents WHERE own_title IS NOT NULL")))
    query = f"SELECT {TITLE} FROM placements JOIN documents USING (id) ORDER BY id"
    return collection.remember("titles", (collection["contents"], renamed), lambda: collection.column(query))


def ordered(collection: Collection, group: int, order: str = "typical") -> list[int]:
    """The ids of a group's documents, without the copies that are folded under them."""
    require_one_of("order", order, ORDERS)
    now = snapshot(collection)
    now.members(group)
    ids = now.ids[now.listed[group]].tolist()
    if order in ("title", "name"):
        query = f"SELECT {TITLE if order == 'title' else 'name'}, id FROM documents WHERE id {AMONG}"
        return [id for _, id in sorted((_sorting_key(text), id) for text, id in collection.rows(query, id_list(ids)))]
    return sorted(ids, reverse=True) if order == "newest" else ids[::-1] if order == "untypical" else ids


def _sorting_key(text: str) -> str:
    """As a file manager sorts: 2 comes before 10."""
    return _DIGITS.sub(lambda number: number[0].zfill(12), fold(text))


def with_copies(collection: Collection) -> list[int]:
    """The ids of the documents that have copies folded under them."""
    now = snapshot(collection)
    return np.unique(now.originals[now.folded]).tolist()


def most_typical(collection: Collection, group: int, count: int = 3) -> dict[int, str]:
    """The titles of a group's most typical documents, by id. A title that is already there would say nothing new."""
    now = snapshot(collection)
    ids = now.ids[now.listed[group][: 4 * count]].tolist()
    titles = dict(map(tuple, collection.rows(f"SELECT id, {TITLE} FROM documents WHERE id {AMONG}", id_list(ids))))
    first: dict[str, int] = {}
    for id in ids:
        first.setdefault(titles[id].casefold(), id)
    return {id: titles[id] for id in list(first.values())[:count]}


def added_by(collection: Collection, job: int) -> tuple[int, int, int]:
    """How many documents a job added, how many of those are copies, and how many items it skipped."""
    query = "SELECT count(*), total(original >= 0) FROM placements JOIN documents USING (id) WHERE job = ?"
    [(added, copies)] = collection.rows(query, job)
    return added, int(copies), collection.value("SELECT count(*) FROM skipped WHERE job = ?", job)


def newcomers(collection: Collection) -> dict[int, int]:
    """How many documents of the latest addition each group took. Once the user has edited, they are no longer new."""
    now = snapshot(collection)
    first, last = (collection.value("SELECT job FROM documents WHERE id = ?", id) for id in now.ids[[0, -1]].tolist())
    seen = collection.value("SELECT coalesce(max(last_document), 0) FROM edits")
    if first == last:
        return {}
    ids = collection.column("SELECT id FROM documents WHERE id > ? AND job = ?", seen, last)
    return Counter(now.groups[np.isin(now.ids, ids)].tolist())


def nearest_groups(collection: Collection, group: int) -> list[int]:
    now = snapshot(collection)
    return [id for id in now.group_ids[np.argsort(-now.centres @ now.centre(group))].tolist() if id != group]


def similar(collection: Collection, document: int, count: int = 5) -> list[int]:
    now = snapshot(collection)
    [row] = now.rows([document])
    scores = now.vectors @ now.vectors[row]
    scores[now.folded | (now.ids == document) | (now.ids == now.originals[row])] = 0
    return [int(now.ids[other]) for other in np.argsort(-scores)[:count] if scores[other] >= _LEAST_SIMILAR]


def text_of(collection: Collection, document: int) -> str:
    text = collection.value("SELECT text FROM texts JOIN placements USING (id) WHERE id = ?", document)
    if text is None:
        raise NotFoundError("document_gone")
    return text


def fields(collection: Collection, document: int) -> dict[str, str]:
    return fields_of(collection.value("SELECT fields FROM texts WHERE id = ?", document)) or {}


def original_file(collection: Collection, document: int) -> tuple[str, Path | None]:
    """Return the document's name, and its file if it came as one."""
    for name, file in collection.rows(
        "SELECT name, file FROM documents JOIN placements USING (id) WHERE id = ?", document
    ):
        return name, collection.files / file if file else None
    raise NotFoundError("document_gone")


def deciding_words(collection: Collection, document: int, group: int, count: int = 8) -> list[str]:
    """The words of a document that pull it hardest towards a group's centre, as the document spells them."""
    stored, [own] = space(collection), Stored(collection, [document], _EXPLAINED_CHARACTERS)
    if stored is None:
        return []
    weights = stored.weights(gather([own]))
    pulls = weights.data * (stored.table[weights.indices] @ snapshot(collection).centre(group))
    terms = [stored.terms[weights.indices[at]] for at in np.argsort(-pulls)[: 4 * count] if pulls[at] > 0]
    # The space also holds the syllables of words, which explain nothing beside the word itself.
    whole = [term for term in terms if not any(term != other and term in other.split() for other in terms)]
    spelt = (next((piece for piece, is_marked in mark(own.text, [term]) if is_marked), None) for term in whole[:count])
    return [" ".join(word.lower().split()) for word in spelt if word]


def skipped(collection: Collection, most: int = -1, offset: int = 0) -> list[Skipped]:
    """Those of the latest upload first."""
    rows = collection.rows("SELECT name, message FROM skipped ORDER BY job DESC, id LIMIT ? OFFSET ?", most, offset)
    return [Skipped(name, Message(*json.loads(message))) for name, message in rows]


def count_skipped(collection: Collection) -> int:
    return collection.value("SELECT count(*) FROM skipped")


def clear_skipped(collection: Collection) -> None:
    collection.run("DELETE FROM skipped")
