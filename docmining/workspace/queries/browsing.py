"""What the pages show of documents."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from docmining.errors import NotFoundError, require_one_of
from docmining.language.normalise import fold
from docmining.messages import Message
from docmining.storage import from_json
from docmining.values.documents import Document, Skipped
from docmining.values.records import Record
from docmining.values.results import BLAME, Mention
from docmining.workspace.database import originals
from docmining.workspace.database.collection import AMONG, Collection, id_list
from docmining.workspace.database.snapshot import Snapshot, snapshot
from docmining.workspace.database.stored_documents import TITLE, TITLE_SOURCE, outlines
from docmining.workspace.queries.highlighting import mark

ORDERS = ("typical", "untypical", "title", "name", "newest")
_DIGITS = re.compile("[0-9]+")
# The rows that a table passes over are listed only once the table is shown, since it may replace another.
_IS_LISTED = "(table_id ISNULL OR job NOT IN (SELECT id FROM jobs))"
_EXPLAINED_CHARACTERS = 50_000


@dataclass(frozen=True)
class Listed:
    id: int
    name: str
    title: str
    title_source: str  # heading, proposed or user
    group: int | None
    subgroup: int | None
    second_group: int | None
    fit: float
    by_user: bool
    by_assistant: bool
    duplicate_of: int | None
    copies: tuple[int, ...]  # wherever they stand
    version_of: int | None
    versions: tuple[int, ...]
    topics: tuple[Mention, ...]  # of a comment, the main one first
    mentions: tuple[Mention, ...]  # without the main one
    complaints: tuple[int, ...]
    also: tuple[int, ...]  # the other groups that it mentions
    has_file: bool
    pages: int | None
    warnings: tuple[Message, ...]
    record: Record
    fields: Mapping[str, str]


class Addition(NamedTuple):
    added: int
    copies: int  # among those
    skipped: int
    unchanged: int  # passed over, since they were here already


def describe(collection: Collection, ids: Sequence[int]) -> list[Listed]:
    now = snapshot(collection)
    rows, known = now.rows(list(ids)).tolist(), outlines(collection, ids)
    query = f"""SELECT id, {TITLE}, {TITLE_SOURCE}, file NOTNULL AND members NOTNULL
        FROM documents WHERE id {AMONG}"""
    titles = {id: columns for id, *columns in collection.rows(query, id_list(ids))}
    copies = _pointing_at(now, now.originals, ids)
    versions = {latest: earlier for latest, *earlier in version_families(collection)}
    later = latest_versions(collection)
    view, topics = (now.result.view, now.result.topics_of(ids)) if now.is_grouped else (None, {})
    listed = []
    for id, row in zip(ids, rows, strict=True):
        (title, source, has_file), document, group = titles[id], known[id], _or_none(now.groups[row])
        listed.append(
            Listed(
                *(id, document.name, title, source, group),
                subgroup=_or_none(now.subgroups[row]),
                second_group=_or_none(view.seconds[row]) if view else None,
                fit=round(float(view.fits[row]), 3) if view else 0.0,
                by_user=bool(now.by_user[row]),
                by_assistant=bool(now.arrangement.by_assistant[row]),
                duplicate_of=_or_none(now.originals[row]),
                copies=tuple(copies[id]),
                version_of=later.get(id),
                versions=tuple(versions.get(id, ())),
                topics=topics.get(id, ()),
                mentions=(others := tuple(one for one in topics.get(id, ()) if one.group != group)),
                complaints=tuple(one.group for one in topics.get(id, ()) if one.tone == BLAME),
                also=tuple(one.group for one in others),
                has_file=bool(has_file),
                pages=document.pages,
                warnings=document.warnings,
                record=document.record,
                fields=document.fields or {},
            )
        )
    return listed


def _or_none(id: np.integer) -> int | None:
    return None if id < 0 else int(id)


def _pointing_at(now: Snapshot, heads: np.ndarray, ids: Sequence[int]) -> defaultdict[int, list[int]]:
    found, rows = defaultdict(list), np.flatnonzero(np.isin(heads, ids))
    for head, id in zip(heads[rows].tolist(), now.ids[rows].tolist(), strict=True):
        found[head].append(id)
    return found


def details(collection: Collection) -> dict[int, Document]:
    """Every document by its id, without its text if that is long."""

    def update() -> dict[int, Document]:
        """Decoding them all takes longer than an edit may, so only those whose state has changed are."""
        query = "SELECT id, name, record, own_record, file, is_unfinished, is_outdated FROM documents JOIN placements"
        states = list(map(tuple, collection.rows(f"{query} USING (id) ORDER BY id")))
        last: list[dict[tuple, Document]] = collection.remember("documents by state", None, lambda: [{}])
        known = last[0]
        fresh = outlines(collection, [state[0] for state in states if state not in known])
        known = last[0] = {state: known.get(state) or fresh[state[0]] for state in states}
        return {state[0]: document for state, document in known.items()}

    with collection.reading():
        return collection.remember("details", collection["contents"], update)


def proposed_name(collection: Collection) -> str:
    return snapshot(collection).arrangement.run.title


def all_titles(collection: Collection) -> list[str]:
    """In the order of the snapshot's rows."""
    renamed = tuple(map(tuple, collection.rows("SELECT id, own_title FROM documents WHERE own_title IS NOT NULL")))
    query = f"SELECT {TITLE} FROM placements JOIN documents USING (id) ORDER BY id"
    return collection.remember("titles", (collection["contents"], renamed), lambda: collection.column(query))


def ordered(collection: Collection, group: int | None, order: str = "typical") -> list[int]:
    """The ids of a group's documents, or with None of all, without the copies that are folded under them."""
    require_one_of("order", order, ORDERS)
    now = snapshot(collection)
    rows = np.arange(len(now.ids)) if group is None else now.members(group)
    rows = rows[~now.folded[rows]]
    ids = now.ids[rows[np.argsort(-now.result.view.fits[rows], kind="stable")] if now.is_grouped else rows].tolist()
    if order in ("title", "name"):
        query = f"SELECT {TITLE if order == 'title' else 'name'}, id FROM documents WHERE id {AMONG}"
        return [id for _, id in sorted((sorting_key(text), id) for text, id in collection.rows(query, id_list(ids)))]
    return sorted(ids, reverse=True) if order == "newest" else ids[::-1] if order == "untypical" else ids


def sorting_key(text: str) -> str:
    """As a file manager sorts: 2 comes before 10."""
    return _DIGITS.sub(lambda number: number[0].zfill(12), fold(text))


def with_copies(collection: Collection) -> list[int]:
    """The ids of the documents that have duplicates."""
    return np.setdiff1d(snapshot(collection).originals, -1).tolist()


def version_families(collection: Collection) -> list[list[int]]:
    """The ids in each, the latest first, going by the records as the user has corrected them."""

    def find() -> list[list[int]]:
        encoded = now.result.encoded
        if corrected := outlines(collection, collection.column("SELECT id FROM documents WHERE own_record NOTNULL")):
            pairs = zip(now.ids.tolist(), encoded.corpus.entries, strict=True)
            entries = [replace(one, record=corrected[id].record) if id in corrected else one for id, one in pairs]
            encoded = encoded.with_entries(entries, encoded.titles)
        return encoded.versions

    with collection.reading():
        now = snapshot(collection)
        return collection.remember("versions", collection["contents"], find) if now.is_grouped else []


def latest_versions(collection: Collection) -> dict[int, int]:
    """The id of the latest version, by that of each earlier one."""
    return {id: latest for latest, *earlier in version_families(collection) for id in earlier}


def count_duplicates(collection: Collection) -> int:
    return int(np.count_nonzero(snapshot(collection).originals >= 0))


def mentioning(collection: Collection, topic: int) -> list[int]:
    """The comments that have a topic, but not as their main one."""
    if not (now := snapshot(collection)).is_grouped:
        return []
    comments, topics, _ = now.result.tagged
    return comments[(topics == topic) & (now.groups[now.rows(comments)] != topic)].tolist()


def most_typical(collection: Collection, group: int, count: int = 3) -> dict[int, str]:
    """The titles of a group's most typical documents, by id. A title that is already there would say nothing new."""
    ids = ordered(collection, group)[: 4 * count]
    titles = collection.mapping(f"SELECT id, {TITLE} FROM documents WHERE id {AMONG}", id_list(ids))
    first: dict[str, int] = {}
    for id in ids:
        first.setdefault(titles[id].casefold(), id)
    return {id: titles[id] for id in list(first.values())[:count]}


def added_by(collection: Collection, job: int) -> Addition:
    """What the latest job that read documents has brought."""
    earlier = "SELECT 1 FROM documents JOIN placements USING (id) WHERE checksum = new.checksum AND id < new.id"
    query = f"SELECT count(*), total(EXISTS ({earlier})) FROM placements JOIN documents AS new USING (id) WHERE job = ?"
    [(added, copies)] = collection.rows(f"{query} AND past ISNULL", job)  # others only replace earlier rows
    skipped = collection.value("SELECT count(*) FROM skipped WHERE job = ?", job)
    return Addition(added, int(copies), skipped, collection["unchanged"])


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
    return snapshot(collection).result.nearest_groups(group)


def similar(collection: Collection, document: int, count: int = 5) -> list[int]:
    now = snapshot(collection)
    return now.result.similar(document, count) if now.is_grouped else []


def text_of(collection: Collection, document: int) -> str:
    text = collection.value("SELECT text FROM texts JOIN placements USING (id) WHERE id = ?", document)
    if text is None:
        raise NotFoundError("document_gone")
    return text


def original_file(collection: Collection, document: int) -> tuple[str, bytes | None]:
    """Return the document's name, and its file if it came as one."""
    query = "SELECT name, file, members FROM documents JOIN placements USING (id) WHERE id = ?"
    for name, *columns in collection.rows(query, document):
        origin = originals.origin_of(collection, *columns)
        return name, originals.content(origin) if origin else None
    raise NotFoundError("document_gone")


def deciding_words(collection: Collection, document: int, group: int, count: int = 8) -> list[str]:
    """The words of a document that pull it hardest towards a group, as the document spells them."""
    terms = snapshot(collection).result.deciding_terms(document, group, count)
    text = text_of(collection, document)[:_EXPLAINED_CHARACTERS]
    spelt = (next((piece for piece, is_marked in mark(text, [term]) if is_marked), None) for term in terms)
    return [" ".join(word.lower().split()) for word in spelt if word]


def skipped(collection: Collection, most: int = -1, offset: int = 0) -> list[Skipped]:
    """Those of the latest upload first."""
    query = (
        f"SELECT name, message, file, members FROM skipped WHERE {_IS_LISTED} ORDER BY job DESC, id LIMIT ? OFFSET ?"
    )
    return [
        Skipped(name, from_json(message, Message), originals.origin_of(collection, *columns))
        for name, message, *columns in collection.rows(query, most, offset)
    ]


def count_skipped(collection: Collection) -> int:
    return collection.value(f"SELECT count(*) FROM skipped WHERE {_IS_LISTED}")


def clear_skipped(collection: Collection, name: str | None = None) -> None:
    """Dismiss one item, or all."""
    statement = f"DELETE FROM skipped WHERE {_IS_LISTED} AND name = coalesce(?, name) RETURNING file"
    originals.sweep(collection, list(filter(None, collection.column(statement, name))))
